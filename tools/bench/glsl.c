/* The project's own GLSL, ported and compiled, against llvmpipe drawing the same files. */
#include <softfrag/glsl.h>
#include <stdio.h>

#include "core/util.h"
#include "frames.h"
#include "tests/peer/llvmpipe_effects.h"

static void shaders_table(const bench_setup *setup) {
    const char *names[] = {"terrain", "shapes"};
    char title[256];
    snprintf(title, sizeof title, "GLSL (%s)", setup->name);
    bench_table table = {.title = title, .peer = "llvmpipe"};
    peer_frame peer = {.target = peer_frame_target()};
    our_frame ours = {.job.cpu = setup->cpu, .image = our_frame_image()};
    for (int i = 0; i < FRAG_COUNT(names); i++) {
        if (!bench_wanted(&table, names[i])) continue;
        char path[64];
        snprintf(path, sizeof path, "docs/shaders/%s.glsl", names[i]);
        frag_glsl glsl = {.source.name = path, .isa = setup->cpu.isa};
        BENCH_TRY(frag_glsl_compile(&ours.job.shader, &glsl, &error));
        BENCH_TRY(llvmpipe_effect(names[i], &peer.program, &error));
        bench_compare(&table, names[i], peer_frame_side(&peer), our_frame_side(&ours));
        frag_glsl_free(ours.job.shader);
    }
    bench_finish(&table);
    frag_image_free(&ours.image);
}

BENCH_SUITE(glsl) { bench_each_setup(shaders_table); }
