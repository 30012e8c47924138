/* The buffers' memory, and stepping them from frame to frame.
 *
 * Passes run one after another, so a buffer simply holds this frame for those that come later and
 * the last frame for those that come earlier. Only a pass that reads itself needs somewhere else to
 * draw, and such passes hand one spare texture along. */
#include "shadertoy/project.h"

#include "core/util.h"
#include "render/params.h"
#include "shadertoy/block_samplers.h"

#include <math.h>
#include <string.h>

enum { CUBE_SIDE = 1024, CUBE_FACES = 6 };

void frag_toy_free_buffers(frag_project *project) {
    for (toy_stage *stage = project->stages; stage < project->stages + project->image; stage++) {
        frag_texture_free(&stage->drawn);
        frag_texture_free(&stage->own_spare);
        stage->spare = NULL;
    }
    project->valid = false;
}

static frag_status create(frag_texture *buffer, frag_texture_shape shape, frag_error *error) {
    FRAG_TRY(frag_texture_create(buffer, shape, error));
    if (shape.kind == FRAG_TEXTURE_2D) buffer->samplers = &frag_block_samplers;
    return FRAG_OK;
}

static bool can_lend_spare(const toy_stage *lender, const frag_texture_shape *shape) {
    return lender->spare && !(lender->shader->flags & FRAG_SHADER_DISCARDS) &&
           lender->drawn.shape.kind == shape->kind && lender->mipmaps == shape->mipmaps;
}

/* The site gives every buffer two textures in turn, which shows where a pass discards: that pixel
 * keeps its value of two frames before. */
static frag_status allocate_spare(frag_project *project, toy_stage *stage, frag_error *error) {
    bool discards = stage->shader && stage->shader->flags & FRAG_SHADER_DISCARDS;
    if (!discards && !stage->reads_itself) return FRAG_OK;
    for (const toy_stage *lender = project->stages; lender < stage && !discards; lender++)
        if (can_lend_spare(lender, &stage->drawn.shape)) stage->spare = lender->spare;
    if (stage->spare) return FRAG_OK;
    stage->spare = &stage->own_spare;
    return create(stage->spare, stage->drawn.shape, error);
}

static frag_status allocate(frag_project *project, const frag_frame *frame, frag_error *error) {
    frag_toy_free_buffers(project);
    for (int i = 0; i < project->image; i++) {
        toy_stage *stage = &project->stages[i];
        if (stage->history == TOY_UNREAD) continue;
        frag_texture_shape shape = {FRAG_TEXTURE_2D, frame->width, frame->height,
                                    .format = FRAG_RGBA32F, .mipmaps = stage->mipmaps};
        if (project->outline.passes[i].role == TOY_CUBEMAP) {
            shape.kind = FRAG_TEXTURE_CUBE;
            shape.width = shape.height = CUBE_SIDE;
            shape.half = true;
        }
        FRAG_TRY(create(&stage->drawn, shape, error));
        FRAG_TRY(allocate_spare(project, stage, error));
    }
    return FRAG_OK;
}

/* A face's first row is its top one, so it is drawn upside down. */
static frag_status draw_faces(const frag_job *job, void *params, const frag_texture *cube,
                              frag_error *error) {
    const frag_param *number = frag_param_find(job->shader, "iFace", NULL);
    for (int face = 0; face < CUBE_FACES; face++) {
        if (number) frag_param_store(number, params, 0, face);
        frag_image image = frag_texture_layer(cube, face);
        image.pixels = frag_image_row(&image, image.height - 1);
        image.stride = -image.stride;
        FRAG_TRY(frag_render(job, &image, error));
    }
    return FRAG_OK;
}

/* `job` says when, and how to run. */
static frag_status draw(frag_project *project, int index, frag_job job, const void *params,
                        frag_error *error) {
    toy_stage *stage = &project->stages[index];
    frag_texture views[TOY_CHANNELS], *target = stage->spare ? stage->spare : &stage->drawn;
    frag_toy_bind(project, index, params, stage->params, views);
    job.shader = stage->shader;
    job.params = stage->params;
    frag_image image = frag_texture_layer(target, 0);
    FRAG_TRY(target->shape.kind == FRAG_TEXTURE_CUBE
                 ? draw_faces(&job, stage->params, target, error)
                 : frag_render(&job, &image, error));
    frag_texture fresh = *target;
    *target = stage->drawn;
    stage->drawn = fresh;
    return frag_texture_update(&stage->drawn, job.cpu, error);
}

/* Draws the passes that still matter `ahead` frames later. */
static frag_status draw_frame(frag_project *project, const frag_job *job, const void *params,
                              int ahead, frag_error *error) {
    for (int i = 0; i < project->image; i++)
        if (project->stages[i].shader && project->stages[i].history >= ahead)
            FRAG_TRY(draw(project, i, *job, params, error));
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
        FRAG_TRY(draw_frame(project, &job, project->params, last - n, error));
    }
    return FRAG_OK;
}

/* With no history, time is as free as a lone shader's. */
static frag_status draw_now(frag_project *project, const frag_setup *setup, frag_error *error) {
    frag_job job = job_for(setup);
    job.time = setup->job->time;
    job.first_frame = setup->frame->index - (int)round(job.time * job.fps);
    memcpy(project->params, setup->params, project->shader.params_size);
    return draw_frame(project, &job, project->params, 0, error);
}

static bool can_go_on(const frag_project *project, const frag_setup *setup) {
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
    bool goes_on = can_go_on(project, setup);
    if (!goes_on) FRAG_TRY(allocate(project, setup->frame, error));
    project->valid = false;
    FRAG_TRY(project->history == 0
                 ? draw_now(project, setup, error)
                 : step_through(project, setup, goes_on ? project->frame.index + 1 : 0, error));
    project->frame = *setup->frame;
    project->valid = true;
    return FRAG_OK;
}
