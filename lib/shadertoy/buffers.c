/* The buffers' memory.
 *
 * Passes run one after another, so a buffer simply holds this frame for later passes and
 * the previous frame for earlier ones. Only a pass that reads itself needs a second texture to
 * ping-pong with, and such passes share one spare. */
#include "shadertoy/project.h"

#include "core/cpu.h"
#include "core/rows.h"

enum { CUBE_SIDE = 1024 };

void frag_toy_free_buffers(frag_project *project) {
    for (toy_stage *stage = project->stages; stage < project->stages + project->buffer_count;
         stage++) {
        frag_texture_free(&stage->drawn);
        frag_texture_free(&stage->own_spare);
        stage->spare = NULL;
        frag_instance_release(&stage->tracker.instances[stage->tracker.latest]);
        stage->tracker = (toy_tracker){0};
    }
    project->valid = false;
}

static bool can_share_spare(const toy_stage *owner, const frag_texture_shape *shape) {
    return owner->spare && !frag_toy_discards(owner) && owner->drawn.shape.kind == shape->kind &&
           owner->mipmaps == shape->mipmaps;
}

/* Shadertoy swaps two textures for every buffer, so a discarded pixel keeps its value from two
 * frames before. A pass that discards therefore cannot share its spare. */
static frag_status allocate_spare(frag_project *project, toy_stage *stage, frag_error *error) {
    bool discards = frag_toy_discards(stage);
    if (!discards && !stage->reads_itself) return FRAG_OK;
    for (const toy_stage *owner = project->stages; owner < stage && !discards; owner++)
        if (can_share_spare(owner, &stage->drawn.shape)) stage->spare = owner->spare;
    if (stage->spare) return FRAG_OK;
    stage->spare = &stage->own_spare;
    return frag_texture_create(stage->spare, stage->drawn.shape, error);
}

static void clear_canvas(const toy_stage *image) {
    frag_image canvas = frag_texture_layer(&image->drawn, 0);
    if (image->shader->flags & FRAG_SHADER_OPAQUE)
        frag_rows_fill(frag_isa_best(), &canvas, &(frag_vec4){0, 0, 0, 1});
}

frag_status frag_toy_allocate_buffers(frag_project *project, int width, int height,
                                      frag_error *error) {
    frag_toy_free_buffers(project);
    for (int i = 0; i < project->buffer_count; i++) {
        toy_stage *stage = &project->stages[i];
        if (stage->history == TOY_UNREAD) continue;
        frag_texture_shape shape = {FRAG_TEXTURE_2D, width, height, .format = FRAG_RGBA32F,
                                    .mipmaps = stage->mipmaps};
        if (project->description.passes[i].role == TOY_CUBEMAP) {
            shape.kind = FRAG_TEXTURE_CUBE;
            shape.width = shape.height = CUBE_SIDE;
            shape.format = FRAG_RGBA16;
            shape.half = true;
        }
        FRAG_TRY(frag_texture_create(&stage->drawn, shape, error));
        if (i == project->image)
            clear_canvas(stage);
        else
            FRAG_TRY(allocate_spare(project, stage, error));
    }
    return FRAG_OK;
}
