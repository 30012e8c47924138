#include "render/run.h"

#include "core/cpu.h"
#include "core/error.h"
#include "core/threads.h"
#include "core/util.h"
#include "render/params.h"
#include "render/tile.h"
#include "system/clock.h"
#include "system/handle.h"
#include "system/memory.h"

#include <stdlib.h>

/* Threads synchronise only between batches, so a busy machine costs one wait a batch, not one a
 * frame. */
enum { BATCH_FRAMES = 256, BATCH_BYTES = 4 << 20 };

enum { EXPOSED_ROWS = 16 };

static bool is_late(const frag_run *run) {
    return run->job.timeout > 0 && frag_seconds() >= run->deadline;
}

static bool should_stop(void *user) {
    const frag_run *run = user;
    return is_late(run) || frag_is_stopped(run->cancel);
}

frag_status frag_run_begin(frag_run *run, const frag_job *job, const frag_image *target,
                           frag_error *error) {
    *run = (frag_run){.job = *job, .target = *target, .deadline = frag_seconds() + job->timeout};
    FRAG_TRY(frag_job_resolve(&run->job, error));
    run->cancel = job->cancel;
    run->job.cancel = (frag_stop){should_stop, run};
    size_t each = frag_instance_size(run->job.shader);
    int wanted = run->job.motion_blur > 1 ? run->job.motion_blur : run->job.frames;
    run->capacity =
        frag_int_clamp((int)(BATCH_BYTES / each), 1, frag_int_min(wanted, BATCH_FRAMES));
    size_t capacity = (size_t)run->capacity;
    run->memory = frag_aligned_alloc(
        FRAG_CACHE_LINE, frag_round_up(capacity * (each + sizeof(frag_instance)), FRAG_CACHE_LINE));
    if (!run->memory) return frag_fail_memory(error);
    run->instances = (frag_instance *)(run->memory + capacity * each);
    if (job->key_count <= 0) return FRAG_OK;
    run->job.keys = run->keys = frag_keys_sorted(job->keys, job->key_count);
    return run->keys ? FRAG_OK : frag_run_end(run, frag_fail_memory(error), error);
}

static void release_instances(frag_run *run) {
    for (int i = 0; i < run->held; i++) frag_instance_release(&run->instances[i]);
    run->held = 0;
}

frag_status frag_run_end(frag_run *run, frag_status status, frag_error *error) {
    release_instances(run);
    frag_aligned_free(run->memory);
    free(run->exposure);
    free(run->keys);
    if (status != FRAG_ERROR_CANCELLED) return status;
    if (is_late(run))
        return frag_fail(error, FRAG_ERROR_TIMEOUT,
                         "rendering took longer than its timeout of %g s", run->job.timeout);
    return frag_fail(error, status, "rendering was cancelled");
}

static frag_status shade_rows(frag_run *run, int frame, int top, const frag_image *rows,
                              frag_tile *tile, frag_error *error) {
    if (should_stop(run)) return FRAG_ERROR_CANCELLED;
    const frag_job *job = &run->job;
    const frag_instance *instance = &run->instances[frame - run->first];
    int left = job->region.x, above = job->height - job->region.y - top;
    *tile = (frag_tile){
        .box = {left, above - rows->height, left + rows->width, above},
        .sample = {0.5f, 0.5f},
        .isa = job->cpu.isa,
        .stop = job->cancel,
    };
    *tile = frag_instance_tile(instance, *tile);
    frag_tile_aim(tile, rows);
    if (job->aa == 1 && job->motion_blur == 1) return frag_tile_shade(job->shader, tile, error);
    const frag_moments moments = {instance, run->first_moment, job->motion_blur > 1 ? run->held : 1,
                                  run->exposure};
    return frag_tile_supersample(&moments, tile, error);
}

frag_status frag_run_shade(frag_run *run, int frame, int top, const frag_image *rows,
                           frag_error *error) {
    frag_tile tile;
    FRAG_TRY(shade_rows(run, frame, top, rows, &tile, error));
    if (run->target.linear && run->job.shader->flags & FRAG_SHADER_SRGB) frag_tile_linearize(&tile);
    return FRAG_OK;
}

static frag_status expose_strip(void *context, int strip, int worker, frag_error *error) {
    (void)worker;
    frag_run *run = context;
    const frag_job *job = &run->job;
    const int top = strip * EXPOSED_ROWS;
    const frag_rect part = {0, top, job->region.width,
                            frag_int_min(EXPOSED_ROWS, job->region.height - top)};
    frag_tile tile;
    frag_image rows;
    if (run->target.pixels) {
        rows = frag_image_view(&run->target, part);
        return shade_rows(run, run->first, top, &rows, &tile, error);
    }
    FRAG_TRY(frag_image_create(&rows, part.width, part.height, run->target.format, error));
    frag_clear_for_discards(job->shader, job->cpu.isa, &rows);
    frag_status status = shade_rows(run, run->first, top, &rows, &tile, error);
    frag_image_free(&rows);
    return status;
}

/* Adds the prepared moments to the exposure and releases them, so that more can be prepared. */
static frag_status expose(frag_run *run, frag_error *error) {
    const frag_job *job = &run->job;
    if (!run->exposure) run->exposure = malloc(frag_exposure_size(job));
    if (!run->exposure) return frag_fail_memory(error);
    FRAG_TRY(frag_parallel_for(frag_div_up(job->region.height, EXPOSED_ROWS), job->cpu.threads,
                               expose_strip, run, error));
    run->first_moment += run->held;
    release_instances(run);
    return FRAG_OK;
}

static bool is_full(const frag_run *run) {
    return run->held == run->capacity || (run->held && run->instances[run->held - 1].exclusive);
}

/* Prepares a moment of the batch's next frame. The shutter is open for half of a frame's time. */
static frag_status prepare_moment(frag_run *run, int moment, frag_error *error) {
    if (should_stop(run)) return FRAG_ERROR_CANCELLED;
    frag_job job = run->job;
    job.delay += 0.5 * moment / job.motion_blur / job.fps;
    const int n = job.first_frame + run->first + run->count;
    const frag_frame frame = frag_job_frame(&job, n, run->target.linear);
    char *memory = run->memory + (size_t)run->held * frag_instance_size(job.shader);
    FRAG_TRY(frag_instance_prepare(&run->instances[run->held], memory, &job, &frame, error));
    run->held++;
    return FRAG_OK;
}

/* The shader is prepared before the input is asked whether it has ended, as the shader may still
 * need the input's earlier frames. */
static frag_status prepare_frame(frag_run *run, frag_error *error) {
    frag_job *job = &run->job;
    bool ended = false;
    FRAG_TRY(prepare_moment(run, 0, error));
    if (job->until)
        FRAG_TRY(
            frag_has_ended(job->until, job, &run->instances[run->held - 1].frame, &ended, error));
    for (int moment = 1; !ended && moment < job->motion_blur; moment++) {
        if (is_full(run)) FRAG_TRY(expose(run, error));
        FRAG_TRY(prepare_moment(run, moment, error));
    }
    if (ended)
        job->frames = run->first + run->count;
    else
        run->count++;
    return FRAG_OK;
}

static frag_status prepare_batch(frag_run *run, frag_error *error) {
    while (run->first + run->count < run->job.frames && !is_full(run)) {
        FRAG_TRY(prepare_frame(run, error));
        if (run->job.motion_blur > 1) break;
    }
    return FRAG_OK;
}

frag_status frag_run_advance(frag_run *run, frag_error *error) {
    release_instances(run);
    run->first += run->count;
    run->count = run->first_moment = 0;
    frag_floats hosts = frag_floats_enter();
    frag_status status = prepare_batch(run, error);
    frag_floats_leave(&hosts);
    return status;
}
