/* The built-in effects against llvmpipe drawing their GLSL. */
#include <softfrag/effects.h>
#include <stdio.h>

#include "core/util.h"
#include "frames.h"
#include "program.h"
#include "tests/peer/llvmpipe_effects.h"

typedef struct stage {
    peer_frame peer;
    our_frame ours;
    frag_texture skies[2];
    frag_skybox_params weather;
} stage;

static void stage_open(stage *s, frag_cpu cpu) {
    *s = (stage){.peer.target = peer_frame_target(), .ours.image = our_frame_image()};
    s->ours.job.cpu = cpu;
    BENCH_TRY(llvmpipe_skies_load(s->skies, bench_setting("SHARED"), &error));
    llvmpipe_skybox_params(&s->weather, s->skies);
}

static void stage_close(stage *s) {
    frag_texture_free(&s->skies[0]);
    frag_texture_free(&s->skies[1]);
    frag_image_free(&s->ours.image);
}

static void compare(stage *s, bench_table *table, const char *name) {
    bench_compare(table, name, peer_frame_side(&s->peer), our_frame_side(&s->ours));
}

/* A run of frames, with the start of the process included. */
enum { RUN_FRAMES = 120 };

static void draw_run(void *peer) {
    for (int i = 0; i < RUN_FRAMES; i++) peer_frame_side(peer).run(peer);
}

static void command_table(stage *s, const bench_setup *setup) {
    char title[256];
    snprintf(title, sizeof title, "%d raw frames through the command (%s)", RUN_FRAMES,
             setup->name);
    bench_table table = {.title = title, .peer = "llvmpipe"};
    command_line line;
    command_line_set(
        &line,
        "render gradient -s %dx%d --frames %d --threads %d --isa %s --format rgba -o /dev/null",
        bench_frame().width, bench_frame().height, RUN_FRAMES, setup->cpu.threads,
        frag_isa_name(setup->cpu.isa));
    BENCH_TRY(llvmpipe_effect("gradient", &s->peer.program, &error));
    bench_compare(&table, "gradient", (bench_side){draw_run, &s->peer}, command_line_side(&line));
}

static void effects_table(const bench_setup *setup) {
    const frag_shader *effects[] = {&frag_gradient, &frag_hash, &frag_starfield, &frag_gaussian,
                                    &frag_skybox};
    char title[256];
    snprintf(title, sizeof title, "Effects (%s)", setup->name);
    bench_table table = {.title = title, .peer = "llvmpipe"};
    stage s;
    stage_open(&s, setup->cpu);
    llvmpipe_skies_filter(&s.weather, FRAG_FILTER_BILINEAR);
    for (int i = 0; i < FRAG_COUNT(effects); i++) {
        s.ours.job.shader = effects[i];
        s.ours.job.params = effects[i] == &frag_skybox ? &s.weather : NULL;
        BENCH_TRY(llvmpipe_effect(effects[i]->name, &s.peer.program, &error));
        compare(&s, &table, effects[i]->name);
    }
    bench_finish(&table);
    command_table(&s, setup);
    stage_close(&s);
}

BENCH_SUITE(effects) { bench_each_setup(effects_table); }

static void views_table(stage *s, const char *title, frag_filter filter) {
    /* Ahead, across an edge, at a corner, and down at a pole. */
    const frag_vec2 views[] = {{0, 0}, {45, 0}, {135, 35}, {20, -85}};
    bench_table table = {.title = title, .peer = "llvmpipe"};
    llvmpipe_skies_filter(&s->weather, filter);
    for (int i = 0; i < FRAG_COUNT(views); i++) {
        s->weather.yaw = views[i].x;
        s->weather.pitch = views[i].y;
        BENCH_TRY(llvmpipe_skybox(views[i].x, views[i].y, &s->peer.program, &error));
        char name[64];
        snprintf(name, sizeof name, "yaw %g, pitch %g", (double)views[i].x, (double)views[i].y);
        compare(s, &table, name);
    }
    bench_finish(&table);
}

BENCH_SUITE(skybox) {
    BENCH_TRY(llvmpipe_open(BENCH_THREADS, &error));
    stage s;
    stage_open(&s, (frag_cpu){.threads = BENCH_THREADS});
    s.ours.job.shader = &frag_skybox;
    s.ours.job.params = &s.weather;
    views_table(&s, "Skybox, bilinear", FRAG_FILTER_BILINEAR);
    views_table(&s, "Skybox, trilinear", FRAG_FILTER_TRILINEAR);
    /* At 1080p these skies are magnified. Here each pixel blends two mip levels. */
    s.ours.image.width /= 4;
    s.ours.image.height /= 4;
    s.peer.target = llvmpipe_target_create(s.ours.image.width, s.ours.image.height, GL_RGBA8);
    views_table(&s, "Skybox at a quarter of the size, trilinear", FRAG_FILTER_TRILINEAR);
    stage_close(&s);
    llvmpipe_close();
}
