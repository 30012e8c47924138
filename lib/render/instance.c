#include "render/instance.h"

#include "core/error.h"
#include "core/util.h"
#include "render/params.h"
#include "system/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int start_index(const frag_job *job) { return (int)round(job->time * job->fps); }

static double time_of(const frag_job *job, int n) { return job->time + n / job->fps + job->delay; }

frag_frame frag_job_frame(const frag_job *job, int n, bool linear) {
    return (frag_frame){job->width,           job->height, (float)time_of(job, n),
                        start_index(job) + n, job->fps,    .linear = linear};
}

double frag_frame_time(const frag_job *job, const frag_frame *frame) {
    return time_of(job, frame->index - start_index(job));
}

typedef struct frag_showing {
    frag_texture view; /* of the picture, with the moving texture's sampler */
    const frag_feed *feed;
    frag_picture picture;
    struct frag_showing *next;
} frag_showing;

static frag_status acquire(const frag_feed *feed, const frag_job *job, const frag_frame *frame,
                           frag_picture *picture, frag_error *error) {
    const frag_feed_request request = {frag_frame_time(job, frame), frame->fps, job->cpu,
                                       job->cancel};
    *picture = (frag_picture){0};
    return feed->acquire(feed->user, &request, picture, error);
}

static void release(const frag_feed *feed, const frag_picture *picture) {
    if (feed->release) feed->release(feed->user, picture->texture);
}

frag_status frag_has_ended(const frag_texture *moving, const frag_job *job, const frag_frame *frame,
                           bool *ended, frag_error *error) {
    frag_picture picture;
    FRAG_TRY(acquire(moving->feed, job, frame, &picture, error));
    *ended = picture.ended;
    release(moving->feed, &picture);
    return FRAG_OK;
}

/* Points a sampler at the picture that its moving texture shows in this frame. */
static frag_status show(frag_instance *instance, const frag_param *sampler, frag_error *error) {
    const void **pointer = frag_param_pointer(sampler, instance->params);
    const frag_texture *moving = *pointer;
    if (!moving || !moving->feed) return FRAG_OK;
    frag_picture picture;
    FRAG_TRY(acquire(moving->feed, &instance->job, &instance->frame, &picture, error));
    bool fits = picture.texture && picture.texture->shape.kind == moving->shape.kind;
    frag_showing *showing = fits ? malloc(sizeof *showing) : NULL;
    if (!showing) {
        release(moving->feed, &picture);
        return fits ? frag_fail_memory(error)
                    : frag_fail(error, FRAG_ERROR_ARGUMENT,
                                "the feed of %s gave no texture of its kind", sampler->name);
    }
    *showing = (frag_showing){*picture.texture, moving->feed, picture, instance->showing};
    showing->view.sampler = moving->sampler;
    showing->view.position = (float)picture.position;
    instance->showing = showing;
    *pointer = &showing->view;
    return FRAG_OK;
}

static frag_status prepare(frag_instance *instance, frag_error *error) {
    const frag_job *job = &instance->job;
    const frag_shader *shader = job->shader;
    frag_params_at(job, frag_frame_time(job, &instance->frame), instance->params);
    for (int i = 0; i < shader->param_count && !(shader->flags & FRAG_SHADER_FORWARDS); i++)
        if (frag_param_is_sampler(&shader->params[i]))
            FRAG_TRY(show(instance, &shader->params[i], error));

    frag_setup setup = {job,      &instance->frame,   instance->params, instance->state,
                        job->cpu, .stop = job->cancel};
    if (shader->prepare) FRAG_TRY(shader->prepare(&setup, error));
    instance->prepared = true;
    instance->exclusive = setup.exclusive || instance->showing;
    return FRAG_OK;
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
    if (!memory) memory = instance->allocated = frag_aligned_alloc(FRAG_CACHE_LINE, size);
    if (!memory) return frag_fail_memory(error);
    instance->params = memset(memory, 0, size);
    instance->state = (char *)memory + state_offset(shader);
    frag_status status = prepare(instance, error);
    if (status != FRAG_OK) frag_instance_release(instance);
    return status;
}

void frag_instance_release(frag_instance *instance) {
    if (instance->prepared && instance->job.shader->release)
        instance->job.shader->release(instance->state);
    for (frag_showing *showing; (showing = instance->showing); free(showing)) {
        instance->showing = showing->next;
        release(showing->feed, &showing->picture);
    }
    frag_aligned_free(instance->allocated);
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
    job.attachments = (frag_attachments){0};
    job.cpu = outer->cpu;
    job.cancel = outer->stop;
    return job;
}
