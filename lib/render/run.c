#include "render/run.h"

#include "core/clock.h"
#include "core/cpu.h"
#include "core/error.h"
#include "core/util.h"
#include "core/wait.h"
#include "render/params.h"
#include "render/tile.h"

#include <stdlib.h>

/* Threads synchronise only between batches, so a busy machine costs one wait a batch, not one a
 * frame. */
enum { BATCH_FRAMES = 256, BATCH_BYTES = 4 << 20 };

#define INSTANCE_BYTES frag_round_up(sizeof(frag_instance), FRAG_CACHE_LINE)

static bool is_late(const frag_run *run) {
    return run->job.timeout > 0 && frag_seconds() >= run->deadline;
}

static bool should_stop(void *user) {
    const frag_run *run = user;
    return is_late(run) || frag_is_stopped(run->cancel);
}

frag_status frag_run_begin(frag_run *run, const frag_job *job, bool linear, frag_error *error) {
    *run = (frag_run){.job = *job, .linear = linear, .deadline = frag_seconds() + job->timeout};
    FRAG_TRY(frag_job_resolve(&run->job, error));
    run->cancel = job->cancel;
    run->job.cancel = (frag_stop){should_stop, run};
    run->frame_bytes = INSTANCE_BYTES + frag_instance_size(run->job.shader);
    run->capacity = frag_int_clamp((int)(BATCH_BYTES / run->frame_bytes), 1,
                                   frag_int_min(run->job.frames, BATCH_FRAMES));
    run->batch = aligned_alloc(FRAG_CACHE_LINE, (size_t)run->capacity * run->frame_bytes);
    if (!run->batch) return frag_fail_memory(error);
    if (job->key_count <= 0) return FRAG_OK;
    run->job.keys = run->keys = frag_keys_sorted(job->keys, job->key_count);
    if (run->keys) return FRAG_OK;
    free(run->batch);
    return frag_fail_memory(error);
}

static frag_instance *instance_of(const frag_run *run, int frame) {
    return (frag_instance *)(run->batch + (size_t)(frame - run->first) * run->frame_bytes);
}

static void release_batch(frag_run *run) {
    for (int i = 0; i < run->count; i++) frag_instance_release(instance_of(run, run->first + i));
    run->first += run->count;
    run->count = 0;
}

frag_status frag_run_end(frag_run *run, frag_status status, frag_error *error) {
    release_batch(run);
    free(run->batch);
    free(run->keys);
    if (status != FRAG_ERROR_CANCELLED) return status;
    if (is_late(run))
        return frag_fail(error, FRAG_ERROR_TIMEOUT,
                         "rendering took longer than its timeout of %g s", run->job.timeout);
    return frag_fail(error, status, "rendering was cancelled");
}

static frag_status prepare_batch(frag_run *run, frag_error *error) {
    const frag_job *job = &run->job;
    int count = frag_int_min(run->capacity, job->frames - run->first);
    for (bool exclusive = false; run->count < count && !exclusive; run->count++) {
        if (should_stop(run)) return FRAG_ERROR_CANCELLED;
        int n = run->first + run->count;
        frag_frame frame = frag_job_frame(job, job->first_frame + n, run->linear);
        frag_instance *instance = instance_of(run, n);
        FRAG_TRY(
            frag_instance_prepare(instance, (char *)instance + INSTANCE_BYTES, job, &frame, error));
        exclusive = instance->exclusive;
    }
    return FRAG_OK;
}

frag_status frag_run_advance(frag_run *run, frag_error *error) {
    release_batch(run);
    fenv_t hosts = frag_floats_enter();
    frag_status status = prepare_batch(run, error);
    frag_floats_leave(&hosts);
    return status;
}

frag_status frag_run_shade(frag_run *run, int frame, int top, const frag_image *rows,
                           frag_error *error) {
    if (should_stop(run)) return FRAG_ERROR_CANCELLED;
    const frag_job *job = &run->job;
    int left = job->region.x, above = job->height - job->region.y - top;
    frag_tile tile = {
        .box = {left, above - rows->height, left + rows->width, above},
        .sample = {0.5f, 0.5f},
        .isa = job->cpu.isa,
        .stop = job->cancel,
    };
    tile = frag_instance_tile(instance_of(run, frame), tile);
    frag_tile_aim(&tile, rows);
    FRAG_TRY(job->aa > 1 ? frag_tile_supersample(job->shader, &tile, job->aa, error)
                         : frag_tile_shade(job->shader, &tile, error));
    if (run->linear && job->shader->flags & FRAG_SHADER_SRGB) frag_tile_linearize(&tile);
    return FRAG_OK;
}
