/* Stepping the buffers from frame to frame. */
#include "shadertoy/project.h"

#include "core/util.h"
#include "render/params.h"

#include <math.h>
#include <string.h>

static frag_status draw(toy_stage *stage, frag_job job, frag_error *error) {
    frag_texture *target = stage->spare ? stage->spare : &stage->drawn;
    frag_image image = frag_texture_layer(target, 0);
    FRAG_TRY(target->shape.kind == FRAG_TEXTURE_CUBE
                 ? frag_toy_draw_cube(&job, stage->program->params, target, error)
                 : frag_render(&job, &image, error));
    frag_texture fresh = *target;
    *target = stage->drawn;
    stage->drawn = fresh;
    return frag_texture_update(&stage->drawn, job.cpu, error);
}

static frag_job job_of_stage(const toy_stage *stage, frag_job job) {
    job.shader = stage->shader;
    job.params = stage->program->params;
    job.width = stage->drawn.shape.width;
    job.height = stage->drawn.shape.height;
    return job;
}

/* Draws the passes that affect the frame to be shown, which is `ahead` frames after the job's. */
static frag_status draw_frame(frag_project *project, const frag_job *job, int ahead,
                              frag_error *error) {
    if (job->cancel.requested(job->cancel.user)) return FRAG_ERROR_CANCELLED;
    for (int i = 0; i < project->buffer_count; i++) {
        toy_stage *stage = &project->stages[i];
        if (!stage->shader || stage->history < ahead) continue;
        frag_toy_bind(project, i, project->params, stage->program->params, stage->views);
        frag_job pass = job_of_stage(stage, *job);
        bool settled;
        FRAG_TRY(frag_toy_is_settled(project, i, &pass, &settled, error));
        if (settled) continue;
        FRAG_TRY(draw(stage, pass, error));
        frag_toy_record_draw(project, i);
    }
    return FRAG_OK;
}

static frag_job job_for(const frag_setup *setup) {
    return (frag_job){.fps = setup->frame->fps, .cpu = setup->cpu, .cancel = setup->stop};
}

static frag_status step_through(frag_project *project, const frag_setup *setup, int first,
                                frag_error *error) {
    frag_job job = job_for(setup);
    int last = setup->frame->index;
    for (int n = frag_int_max(first, last - project->history); n <= last; n++) {
        job.time = n / job.fps;
        frag_params_at(setup->job, job.time, project->params);
        FRAG_TRY(draw_frame(project, &job, last - n, error));
    }
    return FRAG_OK;
}

/* No pass reads an earlier frame, so any time can be drawn directly, also between two frames. */
static frag_status draw_now(frag_project *project, const frag_setup *setup, frag_error *error) {
    frag_job job = job_for(setup);
    job.time = setup->job->time;
    job.first_frame = setup->frame->index - (int)round(job.time * job.fps);
    memcpy(project->params, setup->params, project->shader.params_size);
    return draw_frame(project, &job, 0, error);
}

static bool can_resume(const frag_project *project, const frag_setup *setup) {
    const frag_frame *held = &project->frame, *wanted = setup->frame;
    if (!project->valid || held->width != wanted->width || held->height != wanted->height)
        return false;
    if (project->history == 0) return true;
    if (held->fps != wanted->fps) return false;
    if (held->index != wanted->index) return held->index < wanted->index;
    frag_params_at(setup->job, wanted->index / wanted->fps, project->stepped_params);
    return memcmp(project->params, project->stepped_params, project->shader.params_size) == 0;
}

frag_status frag_toy_step(frag_project *project, const frag_setup *setup, frag_error *error) {
    if (project->history > 0 && setup->frame->index < 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "its buffers start at time 0, so there is no frame before that");
    bool resumes = can_resume(project, setup);
    if (!resumes)
        FRAG_TRY(
            frag_toy_allocate_buffers(project, setup->frame->width, setup->frame->height, error));
    project->valid = false;
    FRAG_TRY(project->history == 0
                 ? draw_now(project, setup, error)
                 : step_through(project, setup, resumes ? project->frame.index + 1 : 0, error));
    project->frame = *setup->frame;
    project->valid = true;
    return FRAG_OK;
}
