/* Filtering clips with the command, beside the ffmpeg on PATH doing as much by itself. */
#define _DEFAULT_SOURCE /* for wait4 */
#include <softfrag.h>

#include "program.h"
#include "system/clock.h"
#include "system/path.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern char **environ;

enum { RAW_FRAMES = 12 };

static char folder[FRAG_MAX_PATH];

#define SEPIA_GLSL                                                         \
    "void mainImage(out vec4 o, vec2 p) {\n"                               \
    "    vec3 c = texture(iChannel0, p / iResolution.xy).rgb;\n"           \
    "    o.rgb = c * mat3(.39, .77, .19, .35, .69, .17, .27, .53, .13);\n" \
    "}\n"
#define SEPIA_GEQ                                       \
    "geq=r='min(.39*r(X,Y)+.77*g(X,Y)+.19*b(X,Y),255)'" \
    ":g='min(.35*r(X,Y)+.69*g(X,Y)+.17*b(X,Y),255)'"    \
    ":b='min(.27*r(X,Y)+.53*g(X,Y)+.13*b(X,Y),255)'"

/* It changes little, so that the encoder has the same work on both sides. */
#define GRADE_GLSL                                                    \
    "void mainImage(out vec4 o, vec2 p) {\n"                          \
    "    vec2 uv = p / iResolution.xy;\n"                             \
    "    vec3 c = texture(iChannel0, uv).rgb * vec3(1.03, 1, .97);\n" \
    "    o.rgb = c * (1.02 - .1 * dot(uv - .5, uv - .5));\n"          \
    "}\n"

#define FFMPEG_LINE(line, format, ...)                                    \
    (command_line_set(line, "-v error -nostdin -y " format, __VA_ARGS__), \
     (line)->words[0] = (char *)"ffmpeg", command_line_side(line))

static void save_shader(const char *name, const char *text) {
    char path[FRAG_MAX_PATH + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    BENCH_TRY(frag_file_save(path, text, strlen(text), &error));
}

/* Each side runs once, as that takes seconds. */
static void transcode_row(bench_table *table, const char *name, int frames, const char *source) {
    if (!bench_wanted(table, name)) return;
    command_line line;
    bench_once(
        FFMPEG_LINE(&line,
                    "-f lavfi -i %s -f lavfi -i sine -frames:v %d -shortest -preset veryfast "
                    "-crf 18 -pix_fmt yuv420p %s/in.mp4",
                    source, frames, folder));
    const double peer_ms = bench_once(FFMPEG_LINE(
        &line, "-i %s/in.mp4 -c:v libx264 -crf 18 -c:a copy -movflags +faststart %s/out.mp4",
        folder, folder));
    command_line_set(&line, "render %s/grade.glsl --channel0 %s/in.mp4 -o %s/out.mp4", folder,
                     folder, folder);
    bench_row(table, name, peer_ms, bench_once(command_line_side(&line)), NULL);
}

/* The test card is about the least work that an encoder gets, and so the worst case. */
static void transcode_table(void) {
    bench_table table = {.title = "1080p H.264, through a light filter",
                         .peer = "ffmpeg, no filter"};
    transcode_row(&table, "test card, 240 frames", 240, "testsrc2=s=1920x1080:r=30");
    transcode_row(&table, "with grain, 60 frames", 60,
                  "testsrc2=s=1920x1080:r=30,noise=c0s=4:c0f=t");
    bench_finish(&table);
}

static void geq_table(void) {
    bench_table table = {.title = "12 raw frames of 1080p, through a colour filter", .peer = "geq"};
    if (!bench_wanted(&table, "sepia")) return;
    command_line theirs, ours;
    bench_once(FFMPEG_LINE(
        &theirs,
        "-f lavfi -i testsrc2=s=1920x1080 -frames:v %d -pix_fmt rgb24 -f rawvideo %s/in.rgb",
        RAW_FRAMES, folder));
    command_line_set(&ours,
                     "render %s/sepia.glsl --channel0 %s/in.rgb:size=1920x1080 --format rgb "
                     "--frames %d -o /dev/null",
                     folder, folder, RAW_FRAMES);
    const double peer_ms = bench_once(FFMPEG_LINE(
        &theirs,
        "-f rawvideo -pixel_format rgb24 -video_size 1920x1080 -i %s/in.rgb -vf " SEPIA_GEQ
        " -pix_fmt rgb24 -f rawvideo /dev/null",
        folder));
    const bench_side side = command_line_side(&ours);
    double our_ms;
    bench_time(&side, 1, &our_ms);
    bench_row(&table, "sepia", peer_ms, our_ms, NULL);
    bench_finish(&table);
}

static long peak_kb_of(pid_t process) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", (int)process);
    FILE *status = fopen(path, "r");
    long peak = 0;
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0) peak = strtol(line + 6, NULL, 10);
    if (status) fclose(status);
    return peak;
}

/* What the system reports at the end is the peak of the largest process, which is an ffmpeg. */
static void memory_row(int seconds) {
    command_line line;
    bench_once(FFMPEG_LINE(&line,
                           "-f lavfi -i testsrc2=s=64x36:r=30:d=%d -f lavfi -i sine=r=8000:d=%d "
                           "-preset ultrafast %s/in.mp4",
                           seconds, seconds, folder));
    command_line_set(&line, "render %s/grade.glsl --channel0 %s/in.mp4 -o %s/out.mp4", folder,
                     folder, folder);
    pid_t child;
    int status = -1;
    long own = 0;
    struct rusage usage;
    if (posix_spawn(&child, line.words[0], NULL, NULL, line.words, environ) != 0)
        bench_fail("cannot start %s", line.words[0]);
    for (; wait4(child, &status, WNOHANG, &usage) == 0; frag_sleep(20)) {
        const long now = peak_kb_of(child);
        if (now > own) own = now;
    }
    if (status != 0) bench_fail("filtering %d seconds failed", seconds);
    printf("| %d s | %.1f | %.1f |\n", seconds, (double)own / 1024, (double)usage.ru_maxrss / 1024);
}

static void memory_table(void) {
    const bench_table table = {.title = "Peak memory, filtering a 64x36 clip with sound"};
    if (!bench_wanted(&table, "memory")) return;
    printf("\n## %s\n\n| Length | softfrag, MB | the larger ffmpeg, MB |\n|---|--:|--:|\n",
           table.title);
    memory_row(10);
    memory_row(600);
}

static bool remove_file(void *context, const char *name) {
    char path[2 * FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s/%s", (const char *)context, name);
    return frag_remove_file(path);
}

BENCH_SUITE(video) {
    if (!frag_make_temporary_folder(folder)) bench_fail("cannot create %s", folder);
    save_shader("sepia.glsl", SEPIA_GLSL);
    save_shader("grade.glsl", GRADE_GLSL);
    memory_table();
    transcode_table();
    geq_table();
    frag_visit_folder(folder, remove_file, folder);
    frag_remove_folder(folder);
}
