/* A shader that is ready to shade one frame. The engine, scenes and projects all prepare their
 * shaders through this. */
#ifndef FRAG_RENDER_INSTANCE_H
#define FRAG_RENDER_INSTANCE_H

#include <softfrag/feed.h>
#include <softfrag/render.h>

/* `prepare` may keep pointers into this, so it must not move until it is released. */
typedef struct frag_instance {
    frag_job job;
    frag_frame frame;
    void *params; /* the job's, with its keyframes applied and its moving textures resolved */
    void *state;
    void *allocated;
    bool prepared, exclusive;
    struct frag_showing *showing; /* the pictures that its moving textures show */
} frag_instance;

/* The bytes that an instance needs for its parameters and state: a multiple of the cache line. */
size_t frag_instance_size(const frag_shader *shader);

/* The job must be resolved, with its keys sorted. `memory` has frag_instance_size bytes, aligned to
 * a cache line; if it is NULL, they are allocated. After a failure there is nothing to release. */
frag_status frag_instance_prepare(frag_instance *instance, void *memory, const frag_job *job,
                                  const frag_frame *frame, frag_error *error);

/* Leaves the instance zeroed. A zeroed one is harmless. */
void frag_instance_release(frag_instance *instance);

/* The tile as this instance's shader is to see it. */
frag_tile frag_instance_tile(const frag_instance *instance, frag_tile tile);

/* The job of a shader that runs inside the one being prepared. NULL parameters are its defaults. */
frag_job frag_inner_job(const frag_setup *outer, const frag_shader *shader, const void *params);

/* The frame's time in double precision, which its own `time` has lost. */
double frag_frame_time(const frag_job *job, const frag_frame *frame);

/* Whether a moving texture has ended by this frame. */
frag_status frag_has_ended(const frag_texture *moving, const frag_job *job, const frag_frame *frame,
                           bool *ended, frag_error *error);

/* Frame n of a resolved job. */
frag_frame frag_job_frame(const frag_job *job, int n, bool linear);

#endif
