/* Checking a draw, and taking it as far as the bins. */
#include "raster/raster.h"

#include "core/error.h"
#include "core/image.h"
#include "raster/names.h"
#include "render/tile.h"
#include "system/memory.h"

#include <stdlib.h>
#include <string.h>

#define refuse(error, ...) frag_fail(error, FRAG_ERROR_ARGUMENT, __VA_ARGS__)

static frag_status resolve_geometry(frag_draw *draw, frag_error *error) {
    if (draw->mesh) {
        draw->vertex_count = draw->mesh->vertex_count;
        draw->triangle_count = draw->mesh->triangle_count;
        draw->indices = draw->mesh->indices;
    }
    if (draw->vertex_count < 0 || draw->triangle_count < 0)
        return refuse(error, "vertices and triangles cannot be counted below 0");
    if (!draw->indices && !draw->triangle_count) draw->triangle_count = draw->vertex_count / 3;
    if (!draw->indices && !draw->vertex_count) /* kept from overflowing, and refused below */
        draw->vertex_count = 3 * frag_int_min(draw->triangle_count, FRAG_MAX_TRIANGLES);
    if (draw->vertex_count > FRAG_MAX_TRIANGLES || draw->triangle_count > FRAG_MAX_TRIANGLES)
        return frag_fail(error, FRAG_ERROR_LIMIT,
                         "a draw may have at most %d vertices, and as many triangles",
                         FRAG_MAX_TRIANGLES);
    return FRAG_OK;
}

static frag_status check_settings(const frag_draw *draw, frag_error *error) {
    if ((unsigned)draw->cull > FRAG_CULL_FRONT || (unsigned)draw->depth > FRAG_DEPTH_OFF ||
        (unsigned)draw->blend > FRAG_BLEND_ADD)
        return refuse(error, "cull, depth or blend has an unknown value");
    if (draw->varying_count > FRAG_MAX_VARYINGS)
        return frag_fail(error, FRAG_ERROR_LIMIT, "%d floats of varyings, and the limit is %d",
                         draw->varying_count, FRAG_MAX_VARYINGS);
    if (draw->flat_count < 0 || draw->flat_count > draw->varying_count)
        return refuse(error, "a draw needs 0 <= flat_count <= varying_count");
    return FRAG_OK;
}

static float guard_for(float scale) {
    float guard = 1;
    while (2 * guard * scale < FRAG_GUARD_BAND) guard *= 2;
    return guard;
}

static frag_status resolve_viewport(frag_viewport *view, frag_rect r, const frag_raster *raster,
                                    frag_error *error) {
    if (!r.x && !r.y && !r.width && !r.height)
        r = (frag_rect){0, 0, raster->frame.width, raster->frame.height};
    int longest = frag_int_max(r.width, r.height);
    if (r.width < 1 || r.height < 1 || longest > FRAG_MAX_SIDE ||
        frag_int_min(r.x, r.y) < -FRAG_MAX_SIDE || frag_int_max(r.x, r.y) > FRAG_MAX_SIDE)
        return refuse(error, "the viewport %d,%d,%d,%d is empty, or has a number beyond %d", r.x,
                      r.y, r.width, r.height, FRAG_MAX_SIDE);
    view->bits = 8;
    while (longest << view->bits > FRAG_GUARD_BAND) view->bits--;
    int half_pixel = 1 << (view->bits - 1), bottom = raster->frame.height - r.y - r.height;
    view->center_x = (2 * r.x + r.width - 1) * half_pixel;
    view->center_y = (2 * bottom + r.height - 1) * half_pixel;
    view->scale = (frag_vec2){(float)(r.width * half_pixel), (float)(r.height * half_pixel)};
    view->guard = (frag_vec2){guard_for(view->scale.x), guard_for(view->scale.y)};
    view->scissor =
        frag_box_meet((frag_box){r.x, bottom, r.x + r.width, bottom + r.height}, raster->region);
    return FRAG_OK;
}

static frag_status find_attribute(const frag_draw *draw, const char *name, frag_attribute *found,
                                  frag_error *error) {
    *found = draw->mesh ? frag_mesh_attribute(draw->mesh, name) : (frag_attribute){0};
    for (int i = 0; draw->attributes && i < draw->attribute_count; i++)
        if (draw->attributes[i].name && strcmp(draw->attributes[i].name, name) == 0)
            *found = draw->attributes[i];
    if (!found->values)
        return refuse(error,
                      "the attribute %s has no data: give it some, or a usual name such as "
                      "aPosition, aNormal, aTexCoord or aColor",
                      name);
    if (found->size < 1 || found->size > 4 || found->stride < 0)
        return refuse(error, "the attribute %s needs a size of 1 to 4, and a stride >= 0", name);
    if (!found->stride) found->stride = found->size;
    if (found->constant) found->stride = 0;
    return FRAG_OK;
}

static frag_status link_vertex_stage(frag_layer *layer, frag_isa isa, frag_error *error) {
    frag_draw *draw = &layer->draw;
    const frag_vertex_stage *stage = draw->shader->vertex;
    if (!stage || !stage->place[isa] || stage->input_count > FRAG_MAX_ATTRIBUTES)
        return refuse(error, "a draw needs `place`, or a shader with a vertex stage");
    layer->place = stage->place[isa];
    layer->input_count = stage->input_count;
    draw->varying_count = stage->varying_count, draw->flat_count = stage->flat_count;
    for (int i = 0; i < stage->input_count; i++)
        FRAG_TRY(find_attribute(draw, stage->inputs[i].name, &layer->inputs[i], error));
    return FRAG_OK;
}

/* The engine's check asks for `shade` entries, which a shader for triangles can do without. */
static frag_status check_shader(const frag_shader *shader, frag_isa *isa, frag_error *error) {
    if (shader->version != FRAG_SHADER_VERSION) return frag_shader_check(shader, *isa, error);
    frag_shader probe = *shader;
    for (int i = 0; i < FRAG_ISA_COUNT; i++)
        if (shader->shade_quads[i]) probe.shade[i] = frag_callback_shader.shade[FRAG_ISA_PORTABLE];
    FRAG_TRY(frag_shader_check(&probe, *isa, error));
    *isa = frag_shader_isa(&probe, *isa);
    return FRAG_OK;
}

static frag_status link_shaders(frag_layer *layer, frag_isa isa, frag_error *error) {
    frag_draw *draw = &layer->draw;
    if (!!draw->shader + !!draw->callback + !!draw->program != 1)
        return refuse(error, "a draw needs either a shader or a callback, or else a program");
    if (draw->program) draw->shader = frag_program_shader(draw->program);
    if (draw->callback) draw->shader = &frag_surface_callback, draw->params = draw;
    FRAG_TRY(check_shader(draw->shader, &isa, error));
    layer->shade_quads = draw->shader->shade_quads[isa];
    return draw->place ? FRAG_OK : link_vertex_stage(layer, isa, error);
}

/* A large mesh's arrays are new in each frame, and faulting them in by small pages would take
 * longer than drawing it. So they are one block, which malloc can hand out again. */
static frag_status allocate_arrays(frag_layer *layer, frag_error *error) {
    /* Whole vectors are stored, and varyings are moved four at a time. */
    size_t room = frag_round_up((size_t)layer->draw.vertex_count + 1, FRAG_GROUP);
    int count = layer->draw.varying_count;
    layer->stride = (size_t)(count ? frag_int_max(count, 4) : 0);
    layer->pool_size = 2 * (size_t)layer->draw.triangle_count;
    uint64_t size = (uint64_t)room * (sizeof(frag_point) + layer->stride * sizeof(float)) +
                    (uint64_t)layer->pool_size * sizeof *layer->pool + sizeof(frag_vec4);
    if (size > SIZE_MAX / 2) return frag_fail_memory(error);

    layer->points = malloc((size_t)size);
    layer->outside = malloc(room * sizeof *layer->outside); /* and seldom touched */
    if (!layer->points || !layer->outside) return frag_fail_memory(error);
    frag_prefer_huge_pages(layer->points, (size_t)size);
    layer->varyings = (float *)(layer->points + room);
    layer->pool = (uint32_t *)(layer->varyings + room * layer->stride);
    return FRAG_OK;
}

frag_status frag_layer_prepare(frag_layer *layer, const frag_raster *raster, frag_draw draw,
                               const frag_setup *setup, frag_error *error) {
    layer->draw = draw;
    FRAG_TRY(resolve_geometry(&layer->draw, error));
    FRAG_TRY(resolve_viewport(&layer->viewport, draw.viewport, raster, error));
    FRAG_TRY(link_shaders(layer, raster->cpu.isa, error));
    FRAG_TRY(check_settings(&layer->draw, error));
    FRAG_TRY(frag_prepare_in_scene(&layer->shader, draw.program, layer->draw.shader,
                                   layer->draw.params, setup, error));
    FRAG_TRY(allocate_arrays(layer, error));
    FRAG_TRY(frag_place_vertices(raster, layer, error));
    return frag_bin_triangles(raster, layer, error);
}

void frag_layer_release(frag_layer *layer) {
    for (int i = 0; i < layer->chunk_count; i++) {
        free(layer->chunks[i].memory);
        free(layer->chunks[i].points.items);
        free(layer->chunks[i].varyings.items);
    }
    free(layer->chunks);
    free(layer->points);
    free(layer->outside);
    frag_instance_release(&layer->shader);
}
