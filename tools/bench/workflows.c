/* Whole runs of the command, each beside what it ought to cost. */
#include <softfrag.h>

#include "core/file.h"
#include "program.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAMES = 300, WIDTH = 1920, HEIGHT = 1080 };

static bench_side render_side(command_line *line, const char *shader, const char *size, int frames,
                              const char *output) {
    command_line_set(line, "render %s -s %s --frames %d --threads %d --format png -o %s", shader,
                     size, frames, BENCH_THREADS, output);
    return command_line_side(line);
}

/* The three parts of a run to files, each by itself. The middle frame stands for all. */
typedef struct parts {
    frag_job job;
    frag_image frame;
    frag_bytes encoded;
    char folder[32], pattern[64];
} parts;

static void render_alone(void *user) {
    parts *p = user;
    for (p->job.first_frame = 0; p->job.first_frame < FRAMES; p->job.first_frame++)
        BENCH_TRY(frag_render(&p->job, &p->frame, &error));
}

static void encode_alone(void *user) {
    const parts *p = user;
    const frag_write_options options = {FRAG_FILE_PNG, .cpu = p->job.cpu};
    for (int i = 0; i < FRAMES; i++)
        BENCH_TRY(frag_image_save(&p->frame, "/dev/null", &options, &error));
}

static void write_alone(void *user) {
    const parts *p = user;
    for (int i = 0; i < FRAMES; i++) {
        char path[FRAG_MAX_PATH];
        BENCH_TRY(frag_frame_path(path, p->pattern, i, &error));
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(p->encoded.data, p->encoded.size, 1, file) != 1 || fclose(file) != 0)
            bench_fail("cannot write %s", path);
    }
}

static void remove_frames(const parts *p) {
    for (int i = 0; i < FRAMES; i++) {
        char path[FRAG_MAX_PATH];
        BENCH_TRY(frag_frame_path(path, p->pattern, i, &error));
        unlink(path);
    }
}

/* The median of three, each into an empty folder. A run comes before them, as a virtual machine
 * can take ten times as long to touch memory that has lain idle. */
static double time_thrice(const parts *p, bench_side side) {
    double times[4];
    for (int i = 0; i < 4; i++) {
        remove_frames(p);
        times[i] = bench_once(side);
    }
    return bench_quantile(times + 1, 3, 0.5);
}

static void sequence_row(bench_table *table, parts *p, const frag_shader *effect) {
    p->job = (frag_job){effect, .cpu.threads = BENCH_THREADS};
    p->frame.opaque = effect->flags & FRAG_SHADER_OPAQUE;
    double rendering = time_thrice(p, (bench_side){render_alone, p});
    char first[FRAG_MAX_PATH];
    p->job.first_frame = FRAMES / 2;
    BENCH_TRY(frag_render(&p->job, &p->frame, &error));
    BENCH_TRY(frag_frame_path(first, p->pattern, 0, &error));
    BENCH_TRY(frag_image_save(&p->frame, first, NULL, &error));
    BENCH_TRY(frag_file_read(first, FRAG_MAX_IMAGE_FILE, &p->encoded, &error));
    double encoding = time_thrice(p, (bench_side){encode_alone, p});
    double writing = time_thrice(p, (bench_side){write_alone, p});
    free(p->encoded.data);

    command_line line;
    double whole =
        time_thrice(p, render_side(&line, effect->name, "1920x1080", FRAMES, p->pattern));
    char extra[64];
    snprintf(extra, sizeof extra, "%.0f + %.0f + %.0f", rendering, encoding, writing);
    bench_row(table, effect->name, rendering + encoding + writing, whole, extra);
}

static void sequence_table(parts *p) {
    bench_table table = {.title = "300 frames at 1080p to PNG files",
                         .peer = "its parts",
                         .extra = "render + encode + write"};
    BENCH_TRY(frag_image_create(&p->frame, WIDTH, HEIGHT, FRAG_RGBA8, &error));
    const frag_shader *effect;
    for (int i = 0; (effect = frag_effect_at(i)); i++)
        if (bench_wanted(&table, effect->name)) sequence_row(&table, p, effect);
    frag_image_free(&p->frame);
    bench_finish(&table);
}

static double time_beside_a_busy_process(const parts *p, bench_side side) {
    pid_t busy = fork();
    if (busy < 0) bench_fail("cannot start a busy process");
    if (busy == 0)
        for (alarm(120);;) {
        }
    double time = time_thrice(p, side);
    kill(busy, SIGKILL);
    waitpid(busy, NULL, 0);
    return time;
}

static void busy_row(bench_table *table, const parts *p, const char *shader, const char *size) {
    if (!bench_wanted(table, shader)) return;
    command_line line;
    bench_side side = render_side(&line, shader, size, FRAMES, p->pattern);
    double alone = time_thrice(p, side);
    bench_row(table, shader, alone, time_beside_a_busy_process(p, side), NULL);
}

/* A small project makes the threads meet most often. */
static void busy_table(const parts *p) {
    bench_table table = {.title = "The same beside one busy process", .peer = "alone"};
    const frag_shader *effect;
    for (int i = 0; (effect = frag_effect_at(i)); i++)
        busy_row(&table, p, effect->name, "1920x1080");
    busy_row(&table, p, "docs/shaders/coral", "320x180");
    bench_finish(&table);
}

static void start_table(const parts *p) {
    const double target_ms = 10;
    bench_table table = {.title = "A 64x64 frame, from process start to file", .peer = "target"};
    const frag_shader *effect;
    for (int i = 0; (effect = frag_effect_at(i)); i++) {
        if (!bench_wanted(&table, effect->name)) continue;
        command_line line;
        bench_side side = render_side(&line, effect->name, "64x64", 1, p->pattern);
        double time;
        bench_time(&side, 1, &time);
        bench_row(&table, effect->name, target_ms, time, NULL);
    }
    bench_finish(&table);
}

static void huge_table(void) {
    bench_table table = {.title = "A 32768x32768 PNG, to /dev/null",
                         .peer = "as many pixels at 1080p",
                         .extra = "peak, MB"};
    const frag_shader *effect;
    for (int i = 0; (effect = frag_effect_at(i)); i++) {
        if (!bench_wanted(&table, effect->name)) continue;
        command_line small, huge;
        double small_ms =
            bench_once(render_side(&small, effect->name, "1920x1080", 518, "/dev/null"));
        double huge_ms =
            bench_once(render_side(&huge, effect->name, "32768x32768", 1, "/dev/null"));
        char peak[32];
        snprintf(peak, sizeof peak, "%ld", huge.peak_kb >> 10);
        bench_row(&table, effect->name, small_ms, huge_ms, peak);
    }
    bench_finish(&table);
}

BENCH_SUITE(workflows) {
    parts p = {.folder = "/tmp/softfrag-bench-XXXXXX"};
    if (!mkdtemp(p.folder)) bench_fail("cannot create %s", p.folder);
    snprintf(p.pattern, sizeof p.pattern, "%s/%%d.png", p.folder);
    huge_table(); /* a child's peak memory starts from this process's, so run this suite alone */
    start_table(&p);
    sequence_table(&p);
    busy_table(&p);
    remove_frames(&p);
    rmdir(p.folder);
}
