/* Preparing a shader that runs inside a scene. */
#include "raster/raster.h"

#include "core/error.h"
#include "render/params.h"

#include <stdlib.h>
#include <string.h>

frag_status frag_instance_prepare(frag_instance *instance, const frag_shader *shader,
                                  const void *params, const frag_setup *setup, frag_error *error) {
    if (params) FRAG_TRY(frag_params_check(shader, params, error));
    size_t state_at = frag_round_up(shader->params_size, FRAG_CACHE_LINE);
    size_t size = frag_round_up(state_at + shader->state_size + 1, FRAG_CACHE_LINE);
    instance->memory = aligned_alloc(FRAG_CACHE_LINE, size);
    if (!instance->memory) return frag_fail_memory(error);
    memset(instance->memory, 0, size);
    instance->state = (char *)instance->memory + state_at;

    frag_job *job = &instance->job;
    *job = *setup->job;
    job->shader = shader, job->params = params, job->key_count = 0;
    frag_params_at(job, 0, instance->memory);
    job->params = instance->memory;

    frag_setup inner = *setup;
    inner.job = job, inner.params = job->params, inner.state = instance->state;
    if (shader->prepare) FRAG_TRY(shader->prepare(&inner, error));
    instance->prepared = true;
    return FRAG_OK;
}

void frag_instance_release(frag_instance *instance) {
    if (instance->prepared && instance->job.shader->release)
        instance->job.shader->release(instance->state);
    free(instance->memory);
}

frag_tile frag_instance_tile(const frag_instance *instance, frag_tile tile) {
    tile.params = instance->job.params;
    tile.state = instance->state;
    tile.notes = NULL;
    return tile;
}
