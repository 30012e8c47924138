/* The targets' memory.
 *
 * Passes run one after another, so a target simply holds this frame for later passes and the
 * previous frame for earlier ones. Only a pass that reads its own target needs a second texture to
 * ping-pong with, and targets of one shape share that spare. */
#include "graph/graph.h"

#include "core/error.h"
#include "core/rows.h"
#include "core/util.h"

#include <string.h>

static void free_target(graph_target *target) {
    frag_texture_free(&target->texture);
    frag_texture_free(&target->spare);
}

void frag_targets_free(frag_graph *graph) {
    for (int i = 0; i < graph->target_count; i++) free_target(&graph->targets[i]);
    for (graph_pass *pass = graph->passes; pass <= graph->last; pass++) frag_pass_forget(pass);
    graph->valid = false;
}

static frag_texture_shape shape_for(const graph_target *target, const frag_graph_state *step) {
    const frag_target *given = &target->given;
    if (given->cube)
        return (frag_texture_shape){FRAG_TEXTURE_CUBE,     given->width,    given->width,
                                    .format = FRAG_RGBA16, target->mipmaps, .half = true};
    int width = given->width ? given->width : step->frame->width;
    int height = given->height ? given->height : step->frame->height;
    if (given->resize) given->resize(step, given->user, &width, &height);
    return (frag_texture_shape){FRAG_TEXTURE_2D, frag_int_max(width, 1), frag_int_max(height, 1),
                                .format = given->format, target->mipmaps};
}

static bool same_shape(const frag_texture_shape *a, const frag_texture_shape *b) {
    return a->kind == b->kind && a->width == b->width && a->height == b->height &&
           a->format == b->format && a->mipmaps == b->mipmaps;
}

static frag_vec4 clear_color(const graph_target *target) {
    if (frag_holds_depths(target)) return (frag_vec4){.x = 1};
    return target->given.cube ? (frag_vec4){0} : target->given.clear;
}

void frag_target_clear_image(const graph_target *target, const frag_image *image, frag_isa isa) {
    frag_vec4 color = clear_color(target);
    frag_image corner = frag_image_view(image, (frag_rect){0, 0, 1, 1});
    const frag_format given = image->format == FRAG_DEPTH32F ? image->format : FRAG_RGBA32F;
    frag_rows_convert(isa, &corner, &(frag_image){&color, 1, 1, .format = given});
    frag_rows_fill(isa, image, corner.pixels);
}

static void clear_layers(const graph_target *target, const frag_texture *texture, frag_isa isa) {
    for (int layer = 0; layer < texture->shape.layers; layer++) {
        const frag_image image = frag_texture_layer(texture, layer);
        frag_target_clear_image(target, &image, isa);
    }
}

static frag_status clear(const graph_target *target, const frag_texture *texture, frag_cpu cpu,
                         frag_error *error) {
    clear_layers(target, texture, cpu.isa);
    return frag_texture_update(texture, cpu, error);
}

/* New memory is zeros already, and costs nothing until it is touched. */
static frag_status allocate(const graph_target *target, frag_texture *texture,
                            frag_texture_shape shape, frag_cpu cpu, frag_error *error) {
    FRAG_TRY(frag_texture_create(texture, shape, error));
    frag_vec4 color = clear_color(target);
    bool zeros = color.x == 0 && color.y == 0 && color.z == 0 && color.w == 0;
    return zeros ? FRAG_OK : clear(target, texture, cpu, error);
}

static frag_status resize(frag_graph *graph, graph_target *target, frag_texture_shape shape,
                          frag_cpu cpu, frag_error *error) {
    free_target(target);
    target->blank = true;
    target->changed_at = ++graph->now;
    FRAG_TRY(allocate(target, &target->texture, shape, cpu, error));
    return target->keeps_spare ? allocate(target, &target->spare, shape, cpu, error) : FRAG_OK;
}

frag_status frag_targets_begin(frag_graph *graph, const frag_graph_state *step, frag_cpu cpu,
                               frag_error *error) {
    for (int i = 0; i < graph->target_count; i++) {
        graph_target *target = &graph->targets[i];
        if (!target->needed) continue;
        target->stale = target->given.persistence == FRAG_TRANSIENT;
        frag_texture_shape shape = shape_for(target, step);
        if (same_shape(&shape, &target->texture.shape)) continue;
        frag_status status = resize(graph, target, shape, cpu, error);
        if (status != FRAG_OK) frag_error_prefix(error, "the target '%s'", target->given.name);
        FRAG_TRY(status);
    }
    return FRAG_OK;
}

frag_status frag_target_refresh(frag_graph *graph, graph_target *target, frag_cpu cpu,
                                frag_error *error) {
    bool dirty = target->stale && !target->blank;
    target->stale = false;
    if (!dirty) return FRAG_OK;
    target->blank = true;
    target->changed_at = ++graph->now;
    return clear(target, &target->texture, cpu, error);
}

static frag_status borrow_spare(const frag_graph *graph, graph_target *target, frag_texture **spare,
                                frag_error *error) {
    for (graph_target *owner = graph->targets; owner < graph->targets + graph->target_count;
         owner++)
        if (!owner->keeps_spare && same_shape(&owner->spare.shape, &target->texture.shape)) {
            *spare = &owner->spare;
            return FRAG_OK;
        }
    *spare = &target->spare;
    return frag_texture_create(*spare, target->texture.shape, error);
}

static void copy_texels(const frag_texture *to, const frag_texture *from) {
    for (int layer = 0; layer < to->shape.layers; layer++) {
        frag_image a = frag_texture_layer(to, layer), b = frag_texture_layer(from, layer);
        for (int y = 0; y < a.height; y++)
            memcpy(frag_image_row(&a, y), frag_image_row(&b, y),
                   (size_t)a.width * frag_pixel_size(a.format));
    }
}

frag_status frag_pass_canvas(frag_graph *graph, const graph_pass *pass, frag_isa isa,
                             frag_texture **canvas, frag_error *error) {
    graph_target *target = pass->target;
    *canvas = target->keeps_spare ? &target->spare : &target->texture;
    if (!target->keeps_spare && pass->reads_own_target) {
        FRAG_TRY(borrow_spare(graph, target, canvas, error));
        if (frag_pass_keeps_pixels(pass)) copy_texels(*canvas, &target->texture);
    }
    if (frag_pass_needs_clear(pass)) clear_layers(target, *canvas, isa);
    return FRAG_OK;
}
