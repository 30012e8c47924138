#include "render/instance.h"

#include "core/error.h"
#include "core/util.h"
#include "render/params.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int start_index(const frag_job *job) { return (int)round(job->time * job->fps); }

static double time_of(const frag_job *job, int n) { return job->time + n / job->fps; }

frag_frame frag_job_frame(const frag_job *job, int n, bool linear) {
    return (frag_frame){job->width,           job->height, (float)time_of(job, n),
                        start_index(job) + n, job->fps,    linear};
}

static size_t state_offset(const frag_shader *shader) {
    return frag_round_up(shader->params_size, FRAG_CACHE_LINE);
}

/* Never 0, for which aligned_alloc may return NULL. */
size_t frag_instance_size(const frag_shader *shader) {
    return frag_round_up(state_offset(shader) + shader->state_size + 1, FRAG_CACHE_LINE);
}

frag_status frag_instance_prepare(frag_instance *instance, void *memory, const frag_job *job,
                                  const frag_frame *frame, frag_error *error) {
    const frag_shader *shader = job->shader;
    size_t size = frag_instance_size(shader);
    *instance = (frag_instance){.job = *job, .frame = *frame};
    if (!memory) memory = instance->allocated = aligned_alloc(FRAG_CACHE_LINE, size);
    if (!memory) return frag_fail_memory(error);
    instance->params = memset(memory, 0, size);
    instance->state = (char *)memory + state_offset(shader);
    /* Keyframes take the time in double precision, which the frame has lost. */
    frag_params_at(job, time_of(job, frame->index - start_index(job)), instance->params);

    frag_setup setup = {&instance->job,  &instance->frame, instance->params,
                        instance->state, job->cpu,         .stop = job->cancel};
    frag_status status = shader->prepare ? shader->prepare(&setup, error) : FRAG_OK;
    instance->prepared = status == FRAG_OK;
    instance->exclusive = setup.exclusive;
    if (status != FRAG_OK) frag_instance_release(instance);
    return status;
}

void frag_instance_release(frag_instance *instance) {
    if (instance->prepared && instance->job.shader->release)
        instance->job.shader->release(instance->state);
    free(instance->allocated);
    *instance = (frag_instance){0};
}

frag_tile frag_instance_tile(const frag_instance *instance, frag_tile tile) {
    tile.frame = &instance->frame;
    tile.params = instance->params;
    tile.state = instance->state;
    tile.notes = NULL;
    return tile;
}

frag_job frag_inner_job(const frag_setup *outer, const frag_shader *shader, const void *params) {
    frag_job job = *outer->job;
    job.shader = shader;
    job.params = params;
    job.key_count = 0;
    job.cpu = outer->cpu;
    job.cancel = outer->stop;
    return job;
}
