/* What a pixel costs through each interface, from a thumbnail to 8K. It should stay level. */
#include "frames.h"
#include "rings.h"
#include "subject.h"

#include "core/util.h"

#include <softfrag.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SHADERS "tools/bench/shaders/"
#define PICTURE "docs/pictures/lantern.png"

typedef struct dimensions {
    int width, height;
} dimensions;

static const bench_table by_size = {.title = "By size"};

enum { SIZES = 3 };
static const dimensions sizes[SIZES] = {{64, 64}, {1920, 1080}, {7680, 4320}};

static frag_image image_of(dimensions size) {
    frag_image image;
    BENCH_TRY(frag_image_create(&image, size.width, size.height, FRAG_RGBA8, &error));
    return image;
}

static double median_ms(bench_side side) {
    double ms;
    bench_time(&side, 1, &ms);
    return ms;
}

static void print_per_pixel(bench_side side, dimensions size) {
    printf(" %.2f |", median_ms(side) * 1e6 / size.width / size.height);
}

/* A new frame each time, as a project would otherwise have nothing to do. */
static void render_next(void *user) {
    our_frame *frame = user;
    BENCH_TRY(frag_render(&frame->job, &frame->image, &error));
    frame->job.first_frame++;
}

static void print_library_cells(frag_job job) {
    job.cpu.threads = BENCH_THREADS;
    for (int i = 0; i < SIZES; i++) {
        our_frame frame = {job, image_of(sizes[i])};
        print_per_pixel((bench_side){render_next, &frame}, sizes[i]);
        frag_image_free(&frame.image);
    }
}

static void print_library_row(const char *name, frag_job job) {
    if (!bench_wanted(&by_size, name)) return;
    printf("| %s |", name);
    print_library_cells(job);
    puts(" | | |");
}

static void print_shader_row(const subject *shader) {
    if (!bench_wanted(&by_size, shader->name)) return;
    frag_program *program = subject_open(shader, FRAG_ISA_BEST);
    printf("| %s |", shader->name);
    print_library_cells(frag_program_job(program));
    frag_program_free(program);
    for (int i = 0; i < SIZES; i++) {
        command_line line;
        printf(" %.1f |", median_ms(subject_command(&line, shader, "-s %dx%d --format png",
                                                    sizes[i].width, sizes[i].height)));
    }
    puts("");
}

static void print_clip_row(void) {
    char path[] = "/tmp/softfrag-bench-XXXXXX", channel[64];
    if (close(mkstemp(path)) != 0) bench_fail("cannot create %s", path);
    command_line line;
    command_line_set(&line, "render grain -s 640x360 --frames 30 --format y4m -o %s", path);
    bench_once(command_line_side(&line));
    snprintf(channel, sizeof channel, "channel0=%s:loop", path);
    print_shader_row(&(subject){"a 640x360 clip", SHADERS "copy.glsl", {channel}});
    unlink(path);
}

static void print_python_row(void) {
    if (!bench_wanted(&by_size, "Python")) return;
    command_line line;
    command_line_set(&line, "-B tools/bench/sizes.py %d", BENCH_THREADS);
    line.words[0] = (char *)bench_setting("PYTHON");
    bench_once(command_line_side(&line));
}

static bool nothing(const frag_input *input, void *user, float rgba[4]) {
    (void)input, (void)user, (void)rgba;
    return true;
}

BENCH_SUITE(sizes) {
    /* The other suites time the defaults, so these settings are different. */
    static const subject rows[] = {
        {"hash", "hash", {"set=cells=23", "set=mode=pair"}},
        {"starfield", "starfield", {"set=cells=17", "set=glow=0.7", "set=layers=2"}},
        {"gradient", "gradient", {"set=band=0.3,0.4"}},
        {"gaussian", "gaussian", {"set=sigma=0.3", "set=edge_fade=1"}},
        {"grain", "grain", {"set=colored=1"}},
        {"skybox, generated", "skybox", {"set=yaw=70", "set=pitch=12", "set=flare=1"}},
        {"skybox with a mesh", "skybox", {"set=mesh=docs/triangles/star.obj"}},
        {"model", "model", {"set=mesh=docs/triangles/lantern.obj"}},
        {"GLSL, shapes", "docs/shaders/shapes.glsl", {0}},
        {"project, coral", "docs/shaders/coral", {0}},
        {"GLSL pair with a mesh",
         "docs/triangles/model.frag",
         {"vertex=docs/triangles/model.vert", "mesh=docs/triangles/star.obj"}},
        {"ISF", SHADERS "isf.fs", {"channel0=" PICTURE}},
        {"gl-transitions",
         SHADERS "transition.glsl",
         {"channel0=" PICTURE, "channel1=" PICTURE ":flip", "set=progress=0.4"}},
        {"glslViewer, with a buffer", SHADERS "glslviewer.frag", {0}},
        {"Bonzomatic", SHADERS "bonzomatic.glsl", {0}},
        {"glslsandbox, with feedback", SHADERS "glslsandbox.glsl", {0}},
        {"twigl", SHADERS "twigl.glsl", {0}},
    };
    printf("\n## %s: the library in ns a pixel, then the command to PNG in ms\n\n"
           "| | 64x64 | 1080p | 8K | 64x64 | 1080p | 8K |\n|---|--:|--:|--:|--:|--:|--:|\n",
           by_size.title);
    print_library_row("empty callback", (frag_job){.callback = nothing});
    print_library_row("a lane shader", (frag_job){.shader = &bench_rings});
    for (int i = 0; i < FRAG_COUNT(rows); i++) print_shader_row(&rows[i]);
    print_clip_row();
    print_python_row();
}

typedef struct file_kind {
    const char *name;
    frag_write_options writing;
    bool unread;
    int (*peer_writes)(const char *path, int width, int height, int channels, const void *pixels);
} file_kind;

typedef struct file_work {
    file_kind kind;
    frag_image image;
    char path[64];
} file_work;

static int write_jpeg(const char *path, int width, int height, int channels, const void *pixels) {
    return stbi_write_jpg(path, width, height, channels, pixels, 90);
}

static void save(void *user) {
    const file_work *w = user;
    BENCH_TRY(frag_image_save(&w->image, w->path, &w->kind.writing, &error));
}

static void load(void *user) {
    frag_image image;
    BENCH_TRY(frag_image_load(&image, ((const file_work *)user)->path, &error));
    frag_image_free(&image);
}

/* Writing goes to /dev/null, and reading comes from the system's cache, to leave the disk out. */
static void print_file_row(file_kind kind, const frag_image *images) {
    kind.writing.cpu.threads = BENCH_THREADS;
    printf("| %s |", kind.name);
    for (int i = 0; i < SIZES; i++)
        if (kind.peer_writes)
            printf(" |");
        else
            print_per_pixel((bench_side){save, &(file_work){kind, images[i], "/dev/null"}},
                            sizes[i]);
    for (int i = 0; i < SIZES && !kind.unread; i++) {
        file_work w = {kind, images[i], "/tmp/softfrag-bench-XXXXXX"};
        if (close(mkstemp(w.path)) != 0) bench_fail("cannot create %s", w.path);
        if (!kind.peer_writes)
            save(&w);
        else if (!kind.peer_writes(w.path, w.image.width, w.image.height, 4, w.image.pixels))
            bench_fail("cannot write %s", w.path);
        print_per_pixel((bench_side){load, &w}, sizes[i]);
        unlink(w.path);
    }
    puts(kind.unread ? " | | |" : "");
}

BENCH_SUITE(files) {
    const file_kind kinds[] = {
        {"PNG", .writing = {FRAG_FILE_PNG}},
        {"PNG, best", .writing = {FRAG_FILE_PNG, .compression = FRAG_COMPRESSION_BEST}},
        {"PNG, 16 bits", .writing = {FRAG_FILE_PNG, .depth = 16}},
        {"APNG", .writing = {FRAG_FILE_APNG}},
        {"PPM", .writing = {FRAG_FILE_PPM}},
        {"PAM", .writing = {FRAG_FILE_PAM}},
        {"raw RGB", .writing = {FRAG_FILE_RGB}, .unread = true},
        {"HDR", .writing = {FRAG_FILE_HDR}},
        {"PFM", .writing = {FRAG_FILE_PFM}},
        {"JPEG", .peer_writes = write_jpeg},
        {"TGA", .peer_writes = stbi_write_tga},
    };
    frag_image skies[SIZES];
    for (int i = 0; i < SIZES; i++) {
        skies[i] = image_of(sizes[i]);
        skies[i].opaque = true;
        BENCH_TRY(frag_render(&(frag_job){.shader = &frag_skybox}, &skies[i], &error));
    }
    puts("\n## Files of the generated sky, in ns a pixel: writing, then reading\n\n"
         "| | 64x64 | 1080p | 8K | 64x64 | 1080p | 8K |\n|---|--:|--:|--:|--:|--:|--:|");
    for (int i = 0; i < FRAG_COUNT(kinds); i++) print_file_row(kinds[i], skies);
    for (int i = 0; i < SIZES; i++) frag_image_free(&skies[i]);
}
