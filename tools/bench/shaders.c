/* Real one-pass shaders: frames at 720p, the time to a first small frame, and a cached start. */
#include <ftw.h>
#include <limits.h>
#include <softfrag/glsl.h>
#include <stdio.h>
#include <stdlib.h>

#include "frames.h"
#include "sample.h"
#include "tests/peer/llvmpipe_passes.h"

enum { WIDTH = 1280, HEIGHT = 720, FIRST_WIDTH = 256, FIRST_HEIGHT = 144, SECONDS = 10 };

typedef struct survey {
    bench_table table;
    char cache[32];
    peer_frame peer;
    frag_image image;
    int count, avx2_count;
    double ratios[SAMPLE_LIMIT], avx2_ratios[SAMPLE_LIMIT];
    double cold_ratios[SAMPLE_LIMIT], cached_ms[SAMPLE_LIMIT];
} survey;

static double peer_cold_start(peer_frame *peer, const char *folder) {
    double start = bench_now();
    llvmpipe_passes passes;
    BENCH_TRY(llvmpipe_passes_load(&passes, folder, FIRST_WIDTH, FIRST_HEIGHT, &error));
    llvmpipe_passes_draw(&passes, SECONDS, SECONDS * 60);
    peer->program = passes.passes[0].program;
    return bench_now() - start;
}

static frag_status our_cold_start(our_frame *ours, const frag_glsl *glsl, double *ms,
                                  frag_error *error) {
    double start = bench_now();
    frag_image small = frag_image_view(&ours->image, (frag_rect){0, 0, FIRST_WIDTH, FIRST_HEIGHT});
    frag_status status = frag_glsl_compile(&ours->job.shader, glsl, error);
    if (status == FRAG_OK) status = frag_render(&ours->job, &small, error);
    *ms = bench_now() - start;
    return status;
}

static double cached_start(our_frame *ours, const frag_glsl *glsl) {
    frag_glsl_free(ours->job.shader);
    double start = bench_now();
    BENCH_TRY(frag_glsl_compile(&ours->job.shader, glsl, &error));
    return bench_now() - start;
}

/* Fills `ms` for llvmpipe, the best instruction set and, where that is AVX-512, AVX2. */
static void time_frames(survey *run, our_frame *ours, frag_glsl glsl, double ms[3]) {
    our_frame narrow = *ours;
    narrow.job.shader = NULL;
    narrow.job.cpu.isa = glsl.isa = FRAG_ISA_AVX2;
    if (frag_isa_supported(FRAG_ISA_AVX512))
        BENCH_TRY(frag_glsl_compile(&narrow.job.shader, &glsl, &error));
    bench_side sides[] = {peer_frame_side(&run->peer), our_frame_side(ours),
                          our_frame_side(&narrow)};
    bench_time(sides, narrow.job.shader ? 3 : 2, ms);
    if (narrow.job.shader) run->avx2_ratios[run->avx2_count++] = ms[0] / ms[2];
    frag_glsl_free(narrow.job.shader);
}

static void measure(const char *folder, const char *name, void *user) {
    survey *run = user;
    if (!bench_wanted(&run->table, name)) return;
    char path[PATH_MAX], extra[128];
    snprintf(path, sizeof path, "%s/shader.glsl", folder);
    frag_glsl glsl = {.source.name = path, .cache = run->cache};
    our_frame ours = {{.time = SECONDS, .cpu.threads = BENCH_THREADS}, run->image};
    double peer_cold = peer_cold_start(&run->peer, folder), our_cold = 0, ms[3] = {0};
    frag_error error;
    if (our_cold_start(&ours, &glsl, &our_cold, &error) == FRAG_OK) {
        double cached = cached_start(&ours, &glsl);
        time_frames(run, &ours, glsl, ms);
        snprintf(extra, sizeof extra, "%.2f | %.0f | %.0f | %.2f", ms[2], peer_cold, our_cold,
                 cached);
        bench_row(&run->table, name, ms[0], ms[1], extra);
        run->ratios[run->count] = ms[0] / ms[1];
        run->cold_ratios[run->count] = our_cold / peer_cold;
        run->cached_ms[run->count++] = cached;
    } else {
        fprintf(stderr, "left out: %s\n", error.message);
    }
    frag_glsl_free(ours.job.shader);
}

static void print_summary(survey *run) {
    sample_print_head("Real shaders");
    sample_print_spread("Speed over llvmpipe's", run->ratios, run->count);
    sample_print_spread("The same with AVX2", run->avx2_ratios, run->avx2_count);
    sample_print_spread("Cold first frame over llvmpipe's", run->cold_ratios, run->count);
    sample_print_spread("Cached start, ms", run->cached_ms, run->count);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

BENCH_SUITE(shaders) {
    static survey run = {
        .table = {.title = "Real shaders at 720p",
                  .peer = "llvmpipe",
                  .extra = "AVX2, ms | llvmpipe cold, ms | Cold, ms | Cached, ms"},
        .cache = "/tmp/softfrag-bench-XXXXXX",
    };
    if (!mkdtemp(run.cache)) bench_fail("cannot make %s", run.cache);
    BENCH_TRY(llvmpipe_open(BENCH_THREADS, &error));
    run.peer = (peer_frame){0, llvmpipe_target_create(WIDTH, HEIGHT, GL_RGBA8), SECONDS};
    BENCH_TRY(frag_image_create(&run.image, WIDTH, HEIGHT, FRAG_RGBA8, &error));
    if (sample_each("CORPUS_SHADERS", measure, &run)) print_summary(&run);
    frag_image_free(&run.image);
    llvmpipe_close();
    nftw(run.cache, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
