/* Stepping the targets from frame to frame. */
#include "graph/graph.h"

#include "core/error.h"
#include "core/util.h"
#include "render/params.h"

#include <math.h>
#include <string.h>

/* Renders into the image, and into whatever else the pass has attached. */
static frag_status render(frag_graph *graph, const graph_pass *pass, frag_job job,
                          const frag_image *image, frag_error *error) {
    frag_image images[FRAG_MAX_OUTPUTS];
    job.attachments = (frag_attachments){.load_color = pass->given.load_color,
                                         .load_depth = pass->given.load_depth};
    for (int i = 0; i < FRAG_MAX_OUTPUTS; i++) {
        graph_target *target = pass->attached[i];
        if (!target) continue;
        if (frag_pass_loads(pass, target))
            FRAG_TRY(frag_target_refresh(graph, target, job.cpu, error));
        target->stale = target->blank = false, target->changed_at = ++graph->now;
        images[i] = frag_texture_layer(&target->texture, 0);
        *(i == 0 ? &job.attachments.depth : &job.attachments.colors[i - 1]) = &images[i];
    }
    FRAG_TRY(frag_render(&job, image, error));
    for (int i = 0; i < FRAG_MAX_OUTPUTS; i++)
        if (pass->attached[i])
            FRAG_TRY(frag_texture_update(&pass->attached[i]->texture, job.cpu, error));
    return FRAG_OK;
}

static frag_status draw(frag_graph *graph, graph_pass *pass, const frag_job *job,
                        frag_error *error) {
    graph_target *target = pass->target;
    frag_texture *canvas;
    FRAG_TRY(frag_pass_canvas(graph, pass, job->cpu.isa, &canvas, error));
    frag_image image = frag_texture_layer(canvas, 0);
    FRAG_TRY(target->given.cube ? frag_draw_cube(job, pass->face, pass->params, canvas, error)
                                : render(graph, pass, *job, &image, error));
    frag_texture drawn = *canvas;
    *canvas = target->texture;
    target->texture = drawn;
    target->blank = false;
    frag_pass_record_draw(graph, pass, canvas == &target->texture ? NULL : canvas);
    return frag_texture_update(&target->texture, job->cpu, error);
}

static frag_status refresh_inputs(frag_graph *graph, const graph_pass *pass, frag_cpu cpu,
                                  frag_error *error) {
    for (int i = 0; i < pass->input_count; i++)
        if (pass->inputs[i].target)
            FRAG_TRY(frag_target_refresh(graph, pass->inputs[i].target, cpu, error));
    if (!pass->target || !frag_pass_keeps_pixels(pass)) return FRAG_OK;
    return frag_target_refresh(graph, pass->target, cpu, error);
}

static frag_status run_pass(frag_graph *graph, graph_pass *pass, frag_job job, frag_error *error) {
    FRAG_TRY(refresh_inputs(graph, pass, job.cpu, error));
    if (!pass->target) return FRAG_OK; /* the engine shades the picture */
    pass->target->stale = false;
    frag_pass_bind(pass, graph->params, pass->params, pass->views);
    frag_pass_set_job(pass, pass->params, &job);
    job.width = pass->target->texture.shape.width;
    job.height = pass->target->texture.shape.height;
    bool settled;
    FRAG_TRY(frag_pass_is_settled(graph, pass, &job, &settled, error));
    return settled ? FRAG_OK : draw(graph, pass, &job, error);
}

/* Draws the passes that affect the frame to be shown, which is `ahead` frames after the job's. */
static frag_status draw_frame(frag_graph *graph, const frag_job *job, int ahead,
                              frag_error *error) {
    if (job->cancel.requested(job->cancel.user)) return FRAG_ERROR_CANCELLED;
    const frag_frame frame = frag_job_frame(job, job->first_frame, false);
    const frag_graph_state step = {&frame, &graph->shader, graph->params};
    FRAG_TRY(frag_targets_begin(graph, &step, job->cpu, error));
    for (graph_pass *pass = graph->passes; pass <= graph->last; pass++)
        if (pass->history >= ahead &&
            (!pass->given.runs || pass->given.runs(&step, pass->given.user)))
            FRAG_TRY(run_pass(graph, pass, *job, error));
    return FRAG_OK;
}

static frag_job job_for(const frag_setup *setup) {
    const frag_frame *frame = setup->frame;
    return (frag_job){.width = frame->width,
                      .height = frame->height,
                      .fps = frame->fps,
                      .cpu = setup->cpu,
                      .cancel = setup->stop,
                      .msaa = setup->job->msaa};
}

static frag_status step_through(frag_graph *graph, const frag_setup *setup, int first,
                                frag_error *error) {
    frag_job job = job_for(setup);
    int last = setup->frame->index;
    for (int n = frag_int_max(first, last - graph->history); n <= last; n++) {
        job.time = n / job.fps;
        frag_params_at(setup->job, job.time, graph->params);
        FRAG_TRY(draw_frame(graph, &job, last - n, error));
    }
    return FRAG_OK;
}

/* No pass reads an earlier frame, so any time can be drawn directly, also between two frames. */
static frag_status draw_now(frag_graph *graph, const frag_setup *setup, frag_error *error) {
    frag_job job = job_for(setup);
    job.time = setup->job->time;
    job.delay = setup->job->delay;
    job.first_frame = setup->frame->index - (int)round(job.time * job.fps);
    memcpy(graph->params, setup->params, graph->shader.params_size);
    return draw_frame(graph, &job, 0, error);
}

static bool can_resume(const frag_graph *graph, const frag_setup *setup) {
    const frag_frame *held = &graph->frame, *wanted = setup->frame;
    if (!graph->valid || held->width != wanted->width || held->height != wanted->height)
        return false;
    if (graph->history == 0) return true;
    if (held->fps != wanted->fps) return false;
    if (held->index != wanted->index) return held->index < wanted->index;
    if (graph->has_new_input || graph->msaa != frag_int_max(setup->job->msaa, 1)) return false;
    frag_params_at(setup->job, wanted->index / wanted->fps, graph->other_params);
    return memcmp(graph->params, graph->other_params, graph->shader.params_size) == 0;
}

frag_status frag_graph_step(frag_graph *graph, const frag_setup *setup, frag_error *error) {
    if (graph->history > 0 && setup->frame->index < 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "its buffers start at time 0, so there is no frame before that");
    bool resumes = can_resume(graph, setup);
    if (!resumes) frag_targets_free(graph);
    graph->valid = false;
    FRAG_TRY(graph->history == 0
                 ? draw_now(graph, setup, error)
                 : step_through(graph, setup, resumes ? graph->frame.index + 1 : 0, error));
    graph->frame = *setup->frame;
    graph->msaa = frag_int_max(setup->job->msaa, 1);
    graph->valid = true;
    graph->has_new_input = false;
    return FRAG_OK;
}
