/* The project as the engine sees it: `prepare` runs the buffers, and `shade` is the Image pass. */
#include "shadertoy/project.h"

#include "core/rows.h"
#include "core/util.h"
#include "render/tile.h"

/* One frame's state. The memory of the Image pass's instance follows it, and then that pass's
 * parameters as they are bound. */
typedef struct frame_state {
    _Alignas(FRAG_CACHE_LINE) frag_project *project;
    frag_instance image;
    frag_texture views[TOY_CHANNELS];
} frame_state;

static const frag_shader *image_of(const frag_project *project) {
    return project->stages[project->image].shader;
}

static frag_status prepare_passes(frag_project *project, frag_setup *setup, frag_error *error) {
    const frag_shader *image = image_of(project);
    FRAG_TRY(frag_shader_check(image, setup->cpu.isa, error));
    if (project->has_buffers) FRAG_TRY(frag_toy_step(project, setup, error));

    frame_state *now = setup->state;
    now->project = project;
    char *memory = (char *)(now + 1), *bound = memory + frag_instance_size(image);
    frag_toy_bind(project, project->image, project->has_buffers ? project->params : setup->params,
                  bound, now->views);

    frag_frame frame = *setup->frame;
    if (project->history > 0) frame.time = (float)(frame.index / frame.fps);
    frag_job job = frag_inner_job(setup, image, bound);
    FRAG_TRY(frag_instance_prepare(&now->image, memory, &job, &frame, error));
    setup->exclusive = now->image.exclusive || project->has_buffers;
    return FRAG_OK;
}

static frag_status prepare(frag_setup *setup, frag_error *error) {
    frag_project *project = setup->job->shader->data;
    if (project->has_buffers && atomic_flag_test_and_set(&project->in_use))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: another render is using its buffers; load it once for each",
                         project->name);
    frag_status status = prepare_passes(project, setup, error);
    if (status == FRAG_OK) return FRAG_OK;
    atomic_flag_clear(&project->in_use);
    frag_error_prefix(error, "%s", project->name);
    return status;
}

static void release(void *state) {
    frame_state *now = state;
    frag_instance_release(&now->image);
    atomic_flag_clear(&now->project->in_use);
}

static void show_canvas(const frag_texture *canvas, const frag_tile *tile) {
    frag_image whole = frag_texture_layer(canvas, 0), to = frag_tile_image(tile);
    frag_image from = frag_image_view(
        &whole, (frag_rect){tile->box.x0, whole.height - tile->box.y1, to.width, to.height});
    frag_rows_convert(tile->isa, &to, &from);
}

static frag_status shade(const frag_tile *tile, frag_error *error) {
    const frame_state *now = tile->state;
    const toy_stage *image = &now->project->stages[now->project->image];
    if (frag_toy_discards(image)) {
        show_canvas(&image->drawn, tile);
        if (tile->sample.x == 0.5f && tile->sample.y == 0.5f)
            return FRAG_OK; /* not supersampling */
    }
    frag_tile inner = frag_instance_tile(&now->image, *tile);
    return frag_tile_shade(image->shader, &inner, error);
}

void frag_toy_finish_descriptor(frag_project *project) {
    const frag_shader *image = image_of(project);
    const char *title = project->description.title;
    frag_shader *shader = &project->shader;
    shader->version = FRAG_SHADER_VERSION;
    shader->name = project->name;
    shader->summary = title && *title ? title : NULL;
    shader->flags = (image->flags & ~(unsigned)FRAG_SHADER_DISCARDS) |
                    (project->history == TOY_ALL_FRAMES ? FRAG_SHADER_STEPPED : 0);
    shader->state_size = sizeof(frame_state) + frag_instance_size(image) + image->params_size;
    shader->data = project;
    shader->prepare = prepare;
    shader->release = release;
    for (int isa = 0; isa < FRAG_ISA_COUNT; isa++)
        shader->shade[isa] = image->shade[isa] ? shade : NULL;
}
