/* Real one-pass shaders: the time to a first picture, and later frames at 720p. */
#include <limits.h>
#include <softfrag/glsl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util.h"
#include "frames.h"
#include "program.h"
#include "sample.h"
#include "tests/peer/llvmpipe_passes.h"

enum { WIDTH = 1280, HEIGHT = 720, SECONDS = 10 };
enum { BEST, AVX2, INTERPRETED, FIRST_SMALL, FIRST_LARGE, COMPILING, MEASURES };

static const char *const measure_names[MEASURES] = {
    "Later frames, speed over llvmpipe's",
    "The same with AVX2",
    "The same, interpreted with AVX2",
    "The command to a 256x144 PNG, speed over llvmpipe's",
    "The same at 1080p",
    "Source to runnable code, ms"};

typedef struct survey {
    bench_table table;
    char folder[32], picture[64];
    peer_frame peer;
    frag_image image;
    int count;
    double values[MEASURES][SAMPLE_LIMIT];
} survey;

/* llvmpipe's context is already open, and its picture is not read back. Neither side has a cache.
 */
static double first_picture(survey *run, const char *folder, int width, int height) {
    double start = bench_now();
    llvmpipe_passes passes;
    BENCH_TRY(llvmpipe_passes_load(&passes, folder, width, height, &error));
    llvmpipe_passes_draw(&passes, SECONDS, SECONDS * 60);
    const double peer = bench_now() - start;
    run->peer.program = passes.passes[0].program;

    command_line line;
    command_line_set(&line, "render %s/shader.glsl -s %dx%d --time %d --threads %d -o %s", folder,
                     width, height, SECONDS, BENCH_THREADS, run->picture);
    const double ours = bench_once(command_line_side(&line));
    unlink(run->picture);
    return peer / ours;
}

/* Fills `ms` for llvmpipe, and then for BEST, AVX2 and INTERPRETED. */
static void time_frames(survey *run, frag_glsl glsl, double ms[4]) {
    const frag_isa narrow = frag_isa_supported(FRAG_ISA_AVX2) ? FRAG_ISA_AVX2 : FRAG_ISA_BEST;
    our_frame ours[3];
    bench_side sides[4] = {peer_frame_side(&run->peer)};
    for (int i = 0; i < FRAG_COUNT(ours); i++) {
        glsl.isa = i == BEST ? FRAG_ISA_BEST : narrow;
        glsl.interpret = i == INTERPRETED;
        ours[i] = (our_frame){{.time = SECONDS, .cpu = {BENCH_THREADS, glsl.isa}}, run->image};
        BENCH_TRY(frag_glsl_compile(&ours[i].job.shader, &glsl, &error));
        sides[i + 1] = our_frame_side(&ours[i]);
    }
    bench_time(sides, FRAG_COUNT(sides), ms);
    for (int i = 0; i < FRAG_COUNT(ours); i++) frag_glsl_free(ours[i].job.shader);
}

static void measure(const char *folder, const char *name, void *user) {
    survey *run = user;
    if (!bench_wanted(&run->table, name)) return;
    char path[PATH_MAX], extra[128];
    snprintf(path, sizeof path, "%s/shader.glsl", folder);
    const frag_glsl glsl = {.source.name = path};
    const frag_shader *shader;
    frag_error error;
    double found[MEASURES], ms[4], start = bench_now();
    if (frag_glsl_compile(&shader, &glsl, &error) != FRAG_OK) {
        fprintf(stderr, "left out: %s\n", error.message);
        return;
    }
    found[COMPILING] = bench_now() - start;
    frag_glsl_free(shader);
    found[FIRST_SMALL] = first_picture(run, folder, 256, 144);
    found[FIRST_LARGE] = first_picture(run, folder, 1920, 1080);
    time_frames(run, glsl, ms);
    for (int i = BEST; i <= INTERPRETED; i++) found[i] = ms[0] / ms[i + 1];
    snprintf(extra, sizeof extra, "%.2f | %.2f | %.1f | %.1f | %.2f", ms[AVX2 + 1],
             ms[INTERPRETED + 1], found[FIRST_SMALL], found[FIRST_LARGE], found[COMPILING]);
    bench_row(&run->table, name, ms[0], ms[BEST + 1], extra);
    for (int i = 0; i < MEASURES; i++) run->values[i][run->count] = found[i];
    run->count++;
}

BENCH_SUITE(shaders) {
    static survey run = {
        .table = {.title = "Real shaders at 720p",
                  .peer = "llvmpipe",
                  .extra = "AVX2, ms | Interpreted, ms | First, ratio | At 1080p | Compiling, ms"},
        .folder = "/tmp/softfrag-bench-XXXXXX",
    };
    if (!mkdtemp(run.folder)) bench_fail("cannot make %s", run.folder);
    snprintf(run.picture, sizeof run.picture, "%s/first.png", run.folder);
    BENCH_TRY(llvmpipe_open(BENCH_THREADS, &error));
    run.peer = (peer_frame){0, llvmpipe_target_create(WIDTH, HEIGHT, GL_RGBA8), SECONDS};
    BENCH_TRY(frag_image_create(&run.image, WIDTH, HEIGHT, FRAG_RGBA8, &error));
    if (sample_each("CORPUS_SHADERS", measure, &run)) {
        sample_print_head("Real shaders");
        for (int i = 0; i < MEASURES; i++)
            sample_print_spread(measure_names[i], run.values[i], run.count);
    }
    frag_image_free(&run.image);
    llvmpipe_close();
    rmdir(run.folder);
}
