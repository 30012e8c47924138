#include "raster/pipeline.h"

#include "core/error.h"
#include "render/tile.h"

#include <softfrag/program.h>

#include <math.h>
#include <string.h>

#define refuse(error, ...) frag_fail(error, FRAG_ERROR_ARGUMENT, __VA_ARGS__)

const frag_shader *frag_draw_shader(const frag_draw *draw) {
    if (draw->program) return frag_program_shader(draw->program);
    return draw->callback ? &frag_surface_callback : draw->shader;
}

/* The engine's check asks for `shade` entries, which a shader for scenes can do without. */
static frag_status check_shader(const frag_shader *shader, frag_isa *isa, frag_error *error) {
    if (shader->version != FRAG_SHADER_VERSION) return frag_shader_check(shader, *isa, error);
    frag_shader probe = *shader;
    for (int i = 0; i < FRAG_ISA_COUNT; i++)
        if (shader->shade_quads[i]) probe.shade[i] = frag_callback_shader.shade[FRAG_ISA_PORTABLE];
    FRAG_TRY(frag_shader_check(&probe, *isa, error));
    *isa = frag_shader_isa(&probe, *isa);
    return FRAG_OK;
}

frag_status frag_link(frag_linkage *link, const frag_shader *shader, frag_isa isa,
                      frag_error *error) {
    *link = (frag_linkage){.shader = shader};
    if (!shader) return FRAG_OK;
    FRAG_TRY(check_shader(shader, &isa, error));
    link->flags = shader->flags;
    link->shade_quads = shader->shade_quads[isa];
    if (!link->shade_quads) link->flags &= FRAG_SHADER_DISCARDS;
    const frag_vertex_stage *stage = shader->vertex;
    if (!stage || stage->input_count > FRAG_MAX_ATTRIBUTES) return FRAG_OK;
    link->place = stage->place[isa];
    for (int i = 0; i < stage->input_count; i++)
        link->mesh_arrays[i] = (uint8_t)frag_mesh_array_named(stage->inputs[i].name);
    return FRAG_OK;
}

static frag_status check_attribute(const frag_attribute *data, frag_stage_input input,
                                   frag_error *error) {
    if (!data->values)
        return refuse(error,
                      "the attribute %s has no data: give it some, or a usual name such as "
                      "aPosition, aNormal, aTexCoord or aColor",
                      input.name);
    if (input.columns && data->size != input.size)
        return refuse(error, "the attribute %s is a matrix, and needs a size of %d", input.name,
                      input.size);
    if (!input.columns && (data->size < 1 || data->size > 4))
        return refuse(error, "the attribute %s needs a size of 1 to 4", input.name);
    if (data->stride < 0 || data->divisor < 0)
        return refuse(error, "the attribute %s has a stride or a divisor below 0", input.name);
    return FRAG_OK;
}

frag_status frag_find_attributes(const frag_pipeline *pipeline, const frag_draw *draw,
                                 frag_attribute *found, frag_error *error) {
    for (int a = 0; a < pipeline->stage->input_count; a++, found++) {
        const frag_stage_input input = pipeline->stage->inputs[a];
        *found = frag_mesh_data(draw->mesh, (frag_mesh_array)pipeline->link.mesh_arrays[a]);
        for (int i = 0; draw->attributes && i < draw->attribute_count; i++)
            if (draw->attributes[i].name && strcmp(draw->attributes[i].name, input.name) == 0)
                *found = draw->attributes[i];
        FRAG_TRY(check_attribute(found, input, error));
        if (!found->stride) found->stride = found->size;
        if (found->constant) found->stride = 0;
    }
    return FRAG_OK;
}

static frag_status set_stages(frag_pipeline *p, const frag_draw *draw, frag_error *error) {
    const int sides = !!draw->shader + !!draw->callback + !!draw->program;
    if (sides > 1 || (sides == 0 && draw->keep_channels != FRAG_ALL_CHANNELS))
        return refuse(error, "a draw needs either a shader or a callback, or else a program");
    if (!draw->place && !p->link.place)
        return refuse(error, "a draw needs `place`, or a shader with a vertex stage");
    p->stage = draw->place ? NULL : p->link.shader->vertex;
    p->varying_count = p->stage ? p->stage->varying_count : draw->varying_count;
    p->flat_count = p->stage ? p->stage->flat_count : draw->flat_count;
    if (p->varying_count > FRAG_MAX_VARYINGS)
        return frag_fail(error, FRAG_ERROR_LIMIT, "%d floats of varyings, and the limit is %d",
                         p->varying_count, FRAG_MAX_VARYINGS);
    if (p->flat_count < 0 || p->flat_count > p->varying_count)
        return refuse(error, "a draw needs 0 <= flat_count <= varying_count");
    const int floats = p->varying_count + (p->shape == FRAG_SHAPE_POINT);
    p->stride = (size_t)(floats ? frag_int_max(floats, 4) : 0); /* they move four at a time */
    return FRAG_OK;
}

static bool is_valid_stencil(const frag_stencil *s) {
    return (unsigned)s->test <= FRAG_NEVER && s->reference <= 255 &&
           ((unsigned)s->on_fail | (unsigned)s->on_depth_fail | (unsigned)s->on_pass) <=
               FRAG_STENCIL_DECREMENT_WRAP;
}

static bool is_valid_function(frag_blend_function f) {
    return (unsigned)f.src <= FRAG_SRC_ALPHA_SATURATE &&
           (unsigned)f.dst <= FRAG_SRC_ALPHA_SATURATE && (unsigned)f.equation <= FRAG_EQUATION_MAX;
}

static frag_status check_state(const frag_draw *draw, frag_error *error) {
    if ((unsigned)draw->cull > FRAG_CULL_FRONT || (unsigned)draw->depth > FRAG_DEPTH_NEVER ||
        (unsigned)draw->blend > FRAG_BLEND_FACTORS || draw->keep_channels > FRAG_ALL_CHANNELS)
        return refuse(error, "cull, depth, blend or keep_channels has an unknown value");
    if (!is_valid_stencil(&draw->stencil) || !is_valid_stencil(&draw->back_stencil))
        return refuse(error, "a stencil has an unknown test or operation, or a reference over 255");
    if (!is_valid_function(draw->blending.color) || !is_valid_function(draw->blending.alpha))
        return refuse(error, "blending has an unknown factor or equation");
    if (draw->blend != FRAG_BLEND_FACTORS && (draw->blending.color.src || draw->blending.color.dst))
        return refuse(error, "blending has factors, so blend must be FRAG_BLEND_FACTORS");
    if (!isfinite(draw->polygon_offset.factor) || !isfinite(draw->polygon_offset.units))
        return refuse(error, "the polygon offset must be finite");
    if (!(draw->line_width >= 0 && draw->line_width <= FRAG_MAX_POINT_SIZE))
        return refuse(error, "line_width must be from 0 to %d", FRAG_MAX_POINT_SIZE);
    return FRAG_OK;
}

static bool is_unset(frag_rect r) { return !r.x && !r.y && !r.width && !r.height; }

static bool is_within_reach(frag_rect r) {
    return frag_int_max(frag_int_max(r.width, r.height), frag_int_max(r.x, r.y)) <= FRAG_MAX_SIDE &&
           frag_int_min(r.x, r.y) >= -FRAG_MAX_SIDE;
}

static frag_box box_of(frag_rect r, const frag_frame *frame) {
    return (frag_box){r.x, frame->height - r.y - r.height, r.x + r.width, frame->height - r.y};
}

static float guard_for(float scale) {
    float guard = 1;
    while (2 * guard * scale < FRAG_GUARD_BAND) guard *= 2;
    return guard;
}

static frag_status set_viewport(frag_viewport *view, frag_rect r, const frag_frame *frame,
                                frag_error *error) {
    if (is_unset(r)) r = (frag_rect){0, 0, frame->width, frame->height};
    if (r.width < 1 || r.height < 1 || !is_within_reach(r))
        return refuse(error, "the viewport %d,%d,%d,%d is empty, or has a number beyond %d", r.x,
                      r.y, r.width, r.height, FRAG_MAX_SIDE);
    view->bits = 8;
    while (frag_int_max(r.width, r.height) << view->bits > FRAG_GUARD_BAND) view->bits--;
    const int half_pixel = 1 << (view->bits - 1);
    const frag_box box = view->scissor = box_of(r, frame);
    view->center_x = (box.x0 + box.x1 - 1) * half_pixel;
    view->center_y = (box.y0 + box.y1 - 1) * half_pixel;
    view->scale = (frag_vec2){(float)(r.width * half_pixel), (float)(r.height * half_pixel)};
    view->guard = (frag_vec2){guard_for(view->scale.x), guard_for(view->scale.y)};
    return FRAG_OK;
}

static frag_status add_scissor(frag_viewport *view, frag_rect r, const frag_frame *frame,
                               frag_error *error) {
    if (r.width < 0 || r.height < 0 || !is_within_reach(r))
        return refuse(error, "the scissor %d,%d,%d,%d has a side below 0, or a number beyond %d",
                      r.x, r.y, r.width, r.height, FRAG_MAX_SIDE);
    if (!is_unset(r)) view->scissor = frag_box_intersection(view->scissor, box_of(r, frame));
    return FRAG_OK;
}

/* Returns whether the stencil state tests or changes anything. */
static bool set_stencil(frag_stencil *to, const frag_stencil *given) {
    *to = *given;
    if (!to->test) to->test = FRAG_ALWAYS;
    return to->test != FRAG_ALWAYS || to->on_depth_fail || to->on_pass;
}

static void set_tests(frag_pipeline *p, const frag_draw *draw) {
    static const frag_comparison comparisons[] = {
        [FRAG_DEPTH_LESS] = FRAG_IF_LESS,
        [FRAG_DEPTH_LESS_EQUAL] = FRAG_IF_LESS_EQUAL,
        [FRAG_DEPTH_OFF] = FRAG_ALWAYS,
        [FRAG_DEPTH_GREATER] = FRAG_IF_GREATER,
        [FRAG_DEPTH_GREATER_EQUAL] = FRAG_IF_GREATER_EQUAL,
        [FRAG_DEPTH_EQUAL] = FRAG_IF_EQUAL,
        [FRAG_DEPTH_NOT_EQUAL] = FRAG_IF_NOT_EQUAL,
        [FRAG_DEPTH_ALWAYS] = FRAG_ALWAYS,
        [FRAG_DEPTH_NEVER] = FRAG_NEVER,
    };
    const bool front = set_stencil(&p->stencils[1], &draw->stencil);
    const bool back = set_stencil(&p->stencils[0],
                                  draw->two_sided_stencil ? &draw->back_stencil : &draw->stencil);
    const frag_tests all = {
        .depth = comparisons[draw->depth],
        .writes_depth = draw->depth != FRAG_DEPTH_OFF && !draw->keep_depth,
        .stencil = front || back,
        .clamps_depth = p->shape == FRAG_SHAPE_LINE || p->polygon_offset.factor != 0 ||
                        p->polygon_offset.units != 0,
    };
    const bool sets_depth = p->link.flags & FRAG_SHADER_SETS_DEPTH;
    p->early = p->late = all;
    p->tests_late =
        sets_depth || (p->link.flags & FRAG_SHADER_DISCARDS && (all.writes_depth || all.stencil));
    if (!p->tests_late) return;
    /* A fragment that fails now must still fail after those before it have been written. */
    const bool can_reject = !sets_depth && !all.stencil && all.depth != FRAG_IF_NOT_EQUAL;
    p->early = (frag_tests){can_reject ? all.depth : FRAG_ALWAYS, .clamps_depth = all.clamps_depth};
}

frag_status frag_pipeline_init(frag_pipeline *p, const frag_draw *draw, const frag_frame *frame,
                               frag_box region, frag_error *error) {
    p->shape = frag_shape_of_primitive(draw->primitive);
    FRAG_TRY(set_viewport(&p->viewport, draw->viewport, frame, error));
    FRAG_TRY(add_scissor(&p->viewport, draw->scissor, frame, error));
    p->viewport.scissor = frag_box_intersection(p->viewport.scissor, region);
    FRAG_TRY(set_stages(p, draw, error));
    FRAG_TRY(check_state(draw, error));
    p->cull = draw->cull;
    p->line_width = draw->line_width > 1 ? draw->line_width : 1;
    p->polygon_offset =
        p->shape == FRAG_SHAPE_TRIANGLE ? draw->polygon_offset : (frag_polygon_offset){0};
    set_tests(p, draw);
    p->blend = draw->blend, p->blending = draw->blending, p->keep_channels = draw->keep_channels;
    return FRAG_OK;
}

/* Comparing bytes is safe, as none of these members has padding. */
static inline bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}
#define SAME(member) same_bytes(&a->member, &b->member, sizeof a->member)

bool frag_same_pipeline(const frag_draw *a, const frag_draw *b) {
    return a->shader == b->shader && a->program == b->program && !a->callback == !b->callback &&
           !a->place == !b->place && SAME(varying_count) && SAME(flat_count) && SAME(primitive) &&
           SAME(viewport) && SAME(scissor) && SAME(cull) && SAME(line_width) && SAME(depth) &&
           SAME(keep_depth) && SAME(polygon_offset) && SAME(stencil) && SAME(back_stencil) &&
           SAME(two_sided_stencil) && SAME(blend) && SAME(blending) && SAME(keep_channels);
}
