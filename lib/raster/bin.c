/* Binning. Each chunk of triangles is culled and sorted by itself, so threads share nothing, and
 * reading the chunks in turn gives the order of submission. */
#include "raster/raster.h"

#include "core/error.h"
#include "core/threads.h"

#include <stdlib.h>

#include <softfrag/lanes.h>

#include "raster/screen_triangle.h"

typedef struct binner {
    const frag_raster *raster;
    frag_layer *layer;
    frag_chunk *chunk;
    FRAG_LIST(frag_survivor) survivors;
} binner;

/* Which triangles of a group are visible or need clipping, a bit for each, and the tiles they span.
 */
typedef struct classification {
    uint64_t visible, needs_clipping;
    uint32_t columns[FRAG_GROUP], strips[FRAG_GROUP];
} classification;

LANE_FN void classify(const binner *b, const frag_corners *corners, int start, int count,
                      classification *result) {
    const frag_viewport *view = &b->layer->viewport;
    const screen_triangle t = load_triangles(corners, start);
    vmask out[3] = {t.x[0] == FRAG_OUTSIDE, t.x[1] == FRAG_OUTSIDE, t.x[2] == FRAG_OUTSIDE};
    unsigned present = mask_bits(start + lane_index() < count);
    unsigned any_outside = mask_bits(out[0] | out[1] | out[2]);
    /* An outside vertex has its outcode in y. Three that share a plane are a trivial reject. */
    unsigned rejected = mask_bits((out[0] & out[1] & out[2] & t.y[0] & t.y[1] & t.y[2]) != 0);
    result->needs_clipping |= (uint64_t)(present & any_outside & ~rejected) << start;

    int margin = b->raster->supersampled ? 1 << (view->bits - 1) : 0;
    pixel_box box = bounding_box(&t, view->bits, margin, view->scissor);
    vfloat area = signed_area(&t);
    frag_cull cull = b->layer->draw.cull;
    unsigned faces = (cull == FRAG_CULL_FRONT ? 0 : mask_bits(area > 0)) |
                     (cull == FRAG_CULL_BACK ? 0 : mask_bits(area < 0));
    result->visible |= (uint64_t)(present & ~any_outside & faces & ~mask_bits(is_empty(box)))
                       << start;

    uint32_t lowest = (uint32_t)b->raster->region.y0 / FRAG_STRIP_HEIGHT;
    store_lanes(result->columns + start,
                (vuint)box.x0 / FRAG_COLUMN_WIDTH | (vuint)(box.x1 - 1) / FRAG_COLUMN_WIDTH << 16);
    store_lanes(result->strips + start, ((vuint)box.y0 / FRAG_STRIP_HEIGHT - lowest) |
                                            ((vuint)(box.y1 - 1) / FRAG_STRIP_HEIGHT - lowest)
                                                << 16);
}

static bool clip_and_cull(binner *b, uint32_t triangle);

/* Culls `count` triangles from `number` on, and appends the rest to the survivors in order. Returns
 * false if memory ran out. */
LANE_ENTRY(bool, cull_group, binner *b, const frag_corners *corners, uint32_t number, int count) {
    classification result;
    result.visible = result.needs_clipping = 0;
    for (int i = 0; i < count; i += FRAG_LANES) classify(b, corners, i, count, &result);
    for (;;) {
        if (!frag_list_reserve(&b->survivors, b->survivors.count + FRAG_GROUP)) return false;
        frag_survivor *next = b->survivors.items + b->survivors.count;
        uint64_t before_clipping = (result.needs_clipping - 1) & ~result.needs_clipping;
        for (uint64_t rest = result.visible & before_clipping; rest; rest &= rest - 1) {
            int i = __builtin_ctzll(rest);
            *next++ = (frag_survivor){number + (uint32_t)i, result.columns[i], result.strips[i]};
        }
        b->survivors.count = (size_t)(next - b->survivors.items);
        if (!result.needs_clipping) return true;
        if (!clip_and_cull(b, number + (uint32_t)__builtin_ctzll(result.needs_clipping)))
            return false;
        result.visible &= ~before_clipping, result.needs_clipping &= result.needs_clipping - 1;
    }
}

static bool clip_and_cull(binner *b, uint32_t triangle) {
    size_t start = b->chunk->points.count;
    if (!frag_clip_triangle(b->layer, triangle, b->chunk)) return false;
    frag_corners corners = {{{{0}}}};
    int count = (int)(b->chunk->points.count - start) / 3;
    for (int i = 0; i < 3 * count; i++)
        corners.at[i % 3][i / 3] = b->chunk->points.items[start + (size_t)i];
    return LANES(cull_group)(b, &corners, FRAG_CLIPPED | (uint32_t)(start / 3), count);
}

#if FRAG_LAST_TARGET
static frag_status cull_chunk(binner *b, uint32_t start, uint32_t end, frag_error *error) {
    const frag_draw draw = b->layer->draw;
    const frag_point *points = b->layer->points;
    frag_corners corners = {{{{0}}}};
    for (uint32_t group = start; group < end; group += FRAG_GROUP) {
        int count = frag_int_min((int)(end - group), FRAG_GROUP);
        for (uint32_t i = 0; i < (uint32_t)count; i++)
#pragma GCC unroll 3
            for (uint32_t k = 0; k < 3; k++) {
                uint32_t vertex = frag_vertex_of(&draw, group + i, k);
                if (vertex >= (uint32_t)draw.vertex_count)
                    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                                     "triangle %u has the index %u, and there are %d vertices",
                                     group + i, vertex, draw.vertex_count);
                corners.at[k][i] = points[vertex];
            }
        if (!frag_dispatch(b->raster->cpu.isa, cull_group)(b, &corners, group, count))
            return frag_fail_memory(error);
    }
    return FRAG_OK;
}

static frag_status bin_chunk(void *context, int index, int worker, frag_error *error) {
    (void)worker;
    binner b = *(const binner *)context;
    if (frag_stopped(b.raster->stop)) return FRAG_ERROR_CANCELLED;
    b.chunk = &b.layer->chunks[index];
    int start = index * FRAG_CHUNK_TRIANGLES;
    int end = frag_int_min(start + FRAG_CHUNK_TRIANGLES, b.layer->draw.triangle_count);
    if (!frag_list_reserve(&b.survivors, (size_t)(end - start) + FRAG_GROUP))
        return frag_fail_memory(error);
    frag_status status = cull_chunk(&b, (uint32_t)start, (uint32_t)end, error);
    if (status == FRAG_OK &&
        !frag_sort_by_strip(b.raster, b.layer, b.chunk, b.survivors.items, b.survivors.count))
        status = frag_fail_memory(error);
    free(b.survivors.items);
    return status;
}

frag_status frag_bin_triangles(const frag_raster *raster, frag_layer *layer, frag_error *error) {
    int count = frag_div_up(layer->draw.triangle_count, FRAG_CHUNK_TRIANGLES);
    if (count == 0) return FRAG_OK;
    layer->chunks = calloc((size_t)count, sizeof *layer->chunks);
    if (!layer->chunks) return frag_fail_memory(error);
    layer->chunk_count = count;
    return frag_parallel_for(count, raster->cpu.threads, bin_chunk,
                             &(binner){.raster = raster, .layer = layer}, error);
}
#endif
