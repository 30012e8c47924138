/* Real ISF filters and transitions at 1080p, where sampling is most of the work. A frame's cost may
 * depend on those before it, so both sides step through the same ones. */
#include <limits.h>
#include <softfrag/program.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/file.h"
#include "frames.h"
#include "sample.h"
#include "tests/peer/llvmpipe_script.h"

/* These three are as in tests/corpus/hosts.py. */
enum { WIDTH = 1920, HEIGHT = 1080, FRAMES = 4 };
enum { MAX_LINES = 64, FILE_LIMIT = 1 << 20 };

typedef struct survey {
    bench_table table;
    llvmpipe_script script;
    our_frame ours;
    int count;
    double ratios[SAMPLE_LIMIT];
} survey;

/* softfrag.args has the shader's file, and then a line for each channel and each value. */
static frag_status open_program(const char *folder, frag_program **program, frag_error *error) {
    char path[PATH_MAX], *rest = NULL;
    snprintf(path, sizeof path, "%s/softfrag.args", folder);
    frag_bytes text;
    FRAG_TRY(frag_file_read(path, FILE_LIMIT, &text, error));
    const char *file = strtok_r(text.data, "\n", &rest), *options[MAX_LINES + 1] = {0};
    for (int i = 0; i < MAX_LINES; i++) options[i] = strtok_r(NULL, "\n", &rest);
    frag_status status = frag_program_open_with(program, file, options, error);
    free(text.data);
    return status;
}

static void step_peer(void *user) {
    survey *run = user;
    BENCH_TRY(llvmpipe_script_frame(&run->script, &error));
}

/* Frame 0 warms up, and llvmpipe has drawn it. */
static void time_frames(survey *run, const char *name) {
    double peer_ms[FRAMES], our_ms[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        run->ours.job.first_frame = frame;
        if (frame) peer_ms[frame] = bench_once((bench_side){step_peer, run});
        our_ms[frame] = bench_once(our_frame_side(&run->ours));
    }
    const double peer = bench_quantile(peer_ms + 1, FRAMES - 1, 0.5);
    const double ours = bench_quantile(our_ms + 1, FRAMES - 1, 0.5);
    bench_row(&run->table, name, peer, ours, NULL);
    run->ratios[run->count++] = peer / ours;
}

static void measure(const char *folder, const char *name, void *user) {
    survey *run = user;
    if (!bench_wanted(&run->table, name)) return;
    BENCH_TRY(llvmpipe_open(BENCH_THREADS, &error));
    BENCH_TRY(llvmpipe_script_open(&run->script, folder, &error));
    frag_program *program = NULL;
    frag_error failure;
    if (llvmpipe_script_frame(&run->script, &failure) || open_program(folder, &program, &failure)) {
        fprintf(stderr, "left out: %s: %s\n", name, failure.message);
    } else {
        run->ours.job = frag_program_job(program);
        run->ours.job.cpu.threads = BENCH_THREADS;
        time_frames(run, name);
    }
    frag_program_free(program);
    llvmpipe_script_close(&run->script);
    llvmpipe_close();
}

static void run_survey(const char *title, const char *variable) {
    static survey run;
    run = (survey){.table = {.title = title, .peer = "llvmpipe"}};
    BENCH_TRY(frag_image_create(&run.ours.image, WIDTH, HEIGHT, FRAG_RGBA8, &error));
    if (sample_each(variable, measure, &run)) {
        sample_print_head(title);
        sample_print_spread("Speed over llvmpipe's", run.ratios, run.count);
    }
    frag_image_free(&run.ours.image);
}

BENCH_SUITE(hosts) {
    run_survey("ISF filters at 1080p", "CORPUS_FILTERS");
    run_survey("Transitions at 1080p", "CORPUS_TRANSITIONS");
}
