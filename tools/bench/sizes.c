/* What a pixel costs through each interface, from a thumbnail to 8K. It should stay level. */
#include <softfrag.h>

#include "core/util.h"
#include "frames.h"

#include <stdio.h>
#include <unistd.h>

static const frag_rect sizes[] = {{0, 0, 64, 64}, {0, 0, 1920, 1080}, {0, 0, 7680, 4320}};

typedef struct work {
    our_frame frame;
    frag_write_options writing;
    const char *path;
} work;

static void print_heading(const char *title) {
    printf("\n## %s\n\n| Nanoseconds a pixel, two threads | 64x64 | 1080p | 8K "
           "|\n|---|--:|--:|--:|\n",
           title);
}

/* `set_up`, if there is one, runs before each size is timed. */
static void print_row(const char *name, work *w, void (*set_up)(work *), bench_side side) {
    printf("| %s |", name);
    for (int i = 0; i < FRAG_COUNT(sizes); i++) {
        frag_image *image = &w->frame.image;
        BENCH_TRY(frag_image_create(image, sizes[i].width, sizes[i].height, FRAG_RGBA8, &error));
        w->frame.job.cpu.threads = w->writing.cpu.threads = BENCH_THREADS;
        if (set_up) set_up(w);
        double ms;
        bench_time(&side, 1, &ms);
        printf(" %.2f |", ms * 1e6 / image->width / image->height);
        frag_image_free(image);
    }
    printf("\n");
    fflush(stdout);
}

static void shader_row(const char *name, frag_job job) {
    work w = {.frame.job = job};
    print_row(name, &w, NULL, our_frame_side(&w.frame));
}

static bool nothing(const frag_input *input, void *user, float rgba[4]) {
    (void)input, (void)user, (void)rgba;
    return true;
}

static void step_project(void *user) {
    our_frame *frame = user;
    BENCH_TRY(frag_render(&frame->job, &frame->image, &error));
    frame->job.first_frame++;
}

static void rewind_project(work *w) { w->frame.job.first_frame = 0; }

static void project_row(void) {
    frag_project *project;
    BENCH_TRY(
        frag_project_load(&project, "docs/shaders/coral", &(frag_project_options){0}, &error));
    work w = {.frame.job.shader = frag_project_shader(project)};
    print_row("project, coral", &w, rewind_project, (bench_side){step_project, &w.frame});
    frag_project_free(project);
}

static void shaders_table(void) {
    print_heading("Rendering, by size");
    shader_row("empty callback", (frag_job){.callback = nothing});
    const frag_shader *shader;
    for (int i = 0; (shader = frag_effect_at(i)); i++)
        shader_row(shader->name, (frag_job){.shader = shader});
    BENCH_TRY(frag_glsl_compile(&shader, &(frag_glsl){.source.name = "docs/shaders/shapes.glsl"},
                                &error));
    shader_row("GLSL, shapes", (frag_job){.shader = shader});
    frag_glsl_free(shader);
    project_row();

    frag_mesh star;
    frag_skybox_params weather;
    BENCH_TRY(frag_mesh_load(&star, "docs/triangles/star.obj", &error));
    frag_params_init(&frag_skybox, &weather);
    weather.mesh = &star;
    shader_row("skybox with a mesh", (frag_job){&frag_skybox, .params = &weather});
    frag_mesh_free(&star);
}

static void draw_sky(work *w) {
    w->frame.image.opaque = true;
    BENCH_TRY(frag_render(&(frag_job){.shader = &frag_skybox}, &w->frame.image, &error));
}

static void save(void *user) {
    const work *w = user;
    BENCH_TRY(frag_image_save(&w->frame.image, w->path, &w->writing, &error));
}

static void save_sky(work *w) {
    draw_sky(w);
    save(w);
}

static void load(void *user) {
    frag_image image;
    BENCH_TRY(frag_image_load(&image, ((const work *)user)->path, &error));
    frag_image_free(&image);
}

static void files_table(void) {
    print_heading("Files of the generated sky, by size (reading uses one thread)");
    const char *formats[] = {"png", "ppm", "hdr", "pfm"};
    for (int i = 0; i < FRAG_COUNT(formats); i++) {
        char name[32], path[64];
        work w = {.path = path};
        BENCH_TRY(frag_file_format_from_name(&w.writing.format, formats[i], &error));
        snprintf(path, sizeof path, "/tmp/softfrag-bench-%ld", (long)getpid());
        snprintf(name, sizeof name, "write %s", formats[i]);
        print_row(name, &w, draw_sky, (bench_side){save, &w});
        snprintf(name, sizeof name, "read %s", formats[i]);
        print_row(name, &w, save_sky, (bench_side){load, &w});
        remove(path);
    }
}

BENCH_SUITE(sizes) {
    shaders_table();
    files_table();
}
