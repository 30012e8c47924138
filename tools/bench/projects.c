/* Real projects with buffers or inputs. A frame's cost may depend on those before it, so both
 * sides step through the same ones. */
#include <limits.h>
#include <softfrag/project.h>
#include <stdio.h>

#include "frames.h"
#include "sample.h"
#include "tests/peer/llvmpipe_passes.h"

enum { WIDTH = 1280, HEIGHT = 720, FRAMES = 3 };

typedef struct survey {
    bench_table table;
    llvmpipe_passes passes;
    our_frame ours;
    int count;
    double ratios[SAMPLE_LIMIT];
} survey;

static void step_peer(void *user) {
    survey *run = user;
    int frame = run->ours.job.first_frame;
    llvmpipe_passes_draw(&run->passes, frame / 60.0, frame);
}

static void time_frames(survey *run, const char *name) {
    double peer_ms[FRAMES + 1], our_ms[FRAMES + 1];
    for (int frame = 0; frame <= FRAMES; frame++) {
        run->ours.job.first_frame = frame;
        peer_ms[frame] = bench_once((bench_side){step_peer, run});
        our_ms[frame] = bench_once(our_frame_side(&run->ours));
    }
    /* Frame 0 warms up: llvmpipe compiles in it. */
    double peer = bench_quantile(peer_ms + 1, FRAMES, 0.5);
    double ours = bench_quantile(our_ms + 1, FRAMES, 0.5);
    bench_row(&run->table, name, peer, ours, NULL);
    run->ratios[run->count++] = peer / ours;
}

static void measure(const char *folder, const char *name, void *user) {
    survey *run = user;
    if (!bench_wanted(&run->table, name)) return;
    char path[PATH_MAX], media[PATH_MAX];
    snprintf(path, sizeof path, "%s/project.json", folder);
    snprintf(media, sizeof media, "%s/../../media", folder);
    frag_project *project = NULL;
    frag_error failure;
    if (frag_project_load(&project, path, &(frag_project_options){.media = media}, &failure)) {
        fprintf(stderr, "left out: %s\n", failure.message);
        return;
    }
    run->ours.job.shader = frag_project_shader(project);
    BENCH_TRY(llvmpipe_open(BENCH_THREADS, &error));
    BENCH_TRY(llvmpipe_passes_load(&run->passes, folder, WIDTH, HEIGHT, &error));
    time_frames(run, name);
    llvmpipe_close();
    frag_project_free(project);
}

BENCH_SUITE(projects) {
    static survey run = {.table = {.title = "Real projects at 720p", .peer = "llvmpipe"},
                         .ours.job.cpu.threads = BENCH_THREADS};
    BENCH_TRY(frag_image_create(&run.ours.image, WIDTH, HEIGHT, FRAG_RGBA8, &error));
    if (sample_each("CORPUS_PROJECTS", measure, &run)) {
        sample_print_head("Real projects");
        sample_print_spread("Speed over llvmpipe's", run.ratios, run.count);
    }
    frag_image_free(&run.ours.image);
}
