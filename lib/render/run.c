#include "render/run.h"

#include "core/clock.h"
#include "core/cpu.h"
#include "core/error.h"
#include "core/util.h"
#include "render/params.h"
#include "render/tile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Threads meet only between batches, so a busy machine costs a wait per batch, not per frame. */
enum { BATCH_FRAMES = 256, BATCH_BYTES = 4 << 20 };

static bool is_late(const frag_run *run) {
    return run->job.timeout > 0 && frag_seconds() >= run->deadline;
}

static bool should_stop(void *user) {
    const frag_run *run = user;
    const frag_stop cancel = run->job.cancel;
    return is_late(run) || (cancel.requested && cancel.requested(cancel.user));
}

frag_status frag_run_begin(frag_run *run, const frag_job *job, bool linear, frag_error *error) {
    *run = (frag_run){.job = *job, .linear = linear, .deadline = frag_seconds() + job->timeout};
    FRAG_TRY(frag_job_resolve(&run->job, error));
    run->params_at = frag_round_up(sizeof(frag_frame), FRAG_CACHE_LINE);
    run->state_at = run->params_at + frag_round_up(run->job.shader->params_size, FRAG_CACHE_LINE);
    run->frame_bytes = run->state_at + frag_round_up(run->job.shader->state_size, FRAG_CACHE_LINE);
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

static char *record_of(const frag_run *run, int frame) {
    return run->batch + (size_t)(frame - run->first) * run->frame_bytes;
}

static void release_batch(frag_run *run) {
    for (int i = 0; i < run->count && run->job.shader->release; i++)
        run->job.shader->release(record_of(run, run->first + i) + run->state_at);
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

static frag_status prepare_frame(frag_run *run, bool *exclusive, frag_error *error) {
    const frag_job *job = &run->job;
    int n = job->first_frame + run->first + run->count;
    double time = job->time + n / job->fps;
    char *record = record_of(run, run->first + run->count);
    memset(record, 0, run->frame_bytes);
    frag_frame *frame = (frag_frame *)record;
    *frame =
        (frag_frame){job->width, job->height, (float)time, (int)round(job->time * job->fps) + n,
                     job->fps,   run->linear};
    frag_params_at(job, time, record + run->params_at);

    frag_setup setup = {
        job,  frame, record + run->params_at, record + run->state_at, job->cpu, {should_stop, run},
        false};
    if (job->shader->prepare) FRAG_TRY(job->shader->prepare(&setup, error));
    *exclusive = setup.exclusive;
    run->count++;
    return FRAG_OK;
}

static frag_status prepare_batch(frag_run *run, frag_error *error) {
    int count = frag_int_min(run->capacity, run->job.frames - run->first);
    for (bool exclusive = false; run->count < count && !exclusive;) {
        if (should_stop(run)) return FRAG_ERROR_CANCELLED;
        FRAG_TRY(prepare_frame(run, &exclusive, error));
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
    const char *record = record_of(run, frame);
    int left = job->region.x, above = job->height - job->region.y - top;
    frag_tile tile = {
        .frame = (const frag_frame *)record,
        .params = record + run->params_at,
        .state = record + run->state_at,
        .box = {left, above - rows->height, left + rows->width, above},
        .sample = {0.5f, 0.5f},
        .isa = job->cpu.isa,
        .stop = {should_stop, run},
    };
    frag_tile_aim(&tile, rows);
    FRAG_TRY(job->aa > 1 ? frag_tile_supersample(job->shader, &tile, job->aa, error)
                         : frag_tile_shade(job->shader, &tile, error));
    if (run->linear && job->shader->flags & FRAG_SHADER_SRGB) frag_tile_linearize(&tile);
    return FRAG_OK;
}
