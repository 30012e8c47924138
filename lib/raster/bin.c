/* Binning. Each chunk of primitives is culled and sorted by itself, so threads share nothing, and
 * reading the chunks in turn gives the order of submission. */
#include "raster/raster.h"

#include "core/error.h"
#include "core/threads.h"

#include <stdlib.h>
#include <string.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

#include "raster/records.h"
#include "raster/screen.h"

typedef struct binner {
    frag_raster *raster;
    frag_chunk *chunk;
    FRAG_LIST(frag_survivor) survivors;
} binner;

/* Which primitives of a group are visible or need clipping, a bit for each, and the tiles that they
 * span. */
typedef struct classification {
    uint64_t visible, needs_clipping;
    uint32_t columns[FRAG_GROUP], strips[FRAG_GROUP];
} classification;

/* A bit for each primitive that is neither degenerate nor culled by its facing. */
LANE_FN unsigned survives_culling(const screen_primitive *p, frag_shape shape, frag_cull cull) {
    if (shape == FRAG_SHAPE_POINT) return ~0U;
    if (shape == FRAG_SHAPE_LINE) return mask_bits((p->x[0] != p->x[1]) | (p->y[0] != p->y[1]));
    vfloat area = signed_area(p);
    return (cull == FRAG_CULL_FRONT ? 0 : mask_bits(area > 0)) |
           (cull == FRAG_CULL_BACK ? 0 : mask_bits(area < 0));
}

LANE_FN void classify(const binner *b, frag_shape shape, const frag_corners *corners, int start,
                      int count, classification *result) {
    const frag_pipeline *pipeline = &b->chunk->layer->pipeline;
    const screen_primitive p = load_primitives(pipeline, shape, corners, start);
    vmask out[3] = {p.x[0] == FRAG_OUTSIDE, p.x[1] == FRAG_OUTSIDE, p.x[2] == FRAG_OUTSIDE};
    unsigned present = mask_bits(start + lane_index() < count);
    unsigned any_outside = mask_bits(out[0] | out[1] | out[2]);
    /* An outside vertex has its outcode in y. If all share a plane, that is a trivial reject. */
    unsigned rejected = mask_bits((out[0] & out[1] & out[2] & p.y[0] & p.y[1] & p.y[2]) != 0);
    if (shape != FRAG_SHAPE_POINT)
        result->needs_clipping |= (uint64_t)(present & any_outside & ~rejected) << start;

    const int bits = pipeline->viewport.bits;
    int margin =
        (b->raster->supersampled ? 1 << (bits - 1) : 0) + sample_reach(b->raster->samples, bits);
    pixel_box box = bounding_box(&p, bits, margin, pipeline->viewport.scissor);
    unsigned visible = survives_culling(&p, shape, pipeline->cull) & ~mask_bits(is_empty(box));
    result->visible |= (uint64_t)(present & ~any_outside & visible) << start;

    uint32_t lowest = (uint32_t)b->raster->region.y0 / FRAG_STRIP_HEIGHT;
    store_lanes(result->columns + start,
                (vuint)box.x0 / FRAG_COLUMN_WIDTH | (vuint)(box.x1 - 1) / FRAG_COLUMN_WIDTH << 16);
    store_lanes(result->strips + start, ((vuint)box.y0 / FRAG_STRIP_HEIGHT - lowest) |
                                            ((vuint)(box.y1 - 1) / FRAG_STRIP_HEIGHT - lowest)
                                                << 16);
}

static bool clip_and_cull(binner *b, uint32_t primitive);

/* Culls `count` primitives from `number` on, and appends the rest to the survivors in order.
 * Returns false if memory ran out. */
static bool cull_group(binner *b, const frag_corners *corners, uint32_t number, int count) {
    classification result;
    result.visible = result.needs_clipping = 0;
    for (int i = 0; i < count; i += FRAG_LANES)
        FRAG_WITH_SHAPE(b->chunk->layer->pipeline.shape,
                        classify(b, shape, corners, i, count, &result));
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

static bool clip_and_cull(binner *b, uint32_t primitive) {
    const size_t start = b->chunk->sources.count, shape = b->chunk->layer->pipeline.shape;
    if (!frag_clip(b->chunk, primitive)) return false;
    frag_corners corners = {0};
    const size_t count = b->chunk->sources.count - start;
    for (size_t i = 0; i < shape * count; i++)
        corners.at[i % shape][i / shape] = b->chunk->points.items[shape * start + i];
    return cull_group(b, &corners, FRAG_CLIPPED | (uint32_t)start, (int)count);
}

/* Zeroes the vector that the last of `count` primitives leaves partly unused. */
LANE_FN void clear_corners(frag_corners *corners, int count) {
    const int last = (count - 1) & -FRAG_LANES;
    for (int k = 0; k < 3; k++) memset(corners->at[k] + last, 0, FRAG_LANES * sizeof(frag_point));
    store_lanes(corners->point_sizes + last, lanes_uint(0));
}

/* Assembled indices have been checked already, so a bad one means a layer of one part. */
LANE_FN frag_status cull_chunk(binner *b, frag_shape shape, uint32_t start, uint32_t end,
                               frag_error *error) {
    const frag_layer layer = *b->chunk->layer;
    const uint32_t vertices =
        layer.assembled ? layer.vertex_count : layer.parts->geometry.vertex_count;
    frag_corners corners;
    clear_corners(&corners, frag_int_min((int)(end - start), FRAG_GROUP));
    for (uint32_t group = start; group < end; group += FRAG_GROUP) {
        int count = frag_int_min((int)(end - group), FRAG_GROUP);
        for (uint32_t i = 0; i < (uint32_t)count; i++)
#pragma GCC unroll 3
            for (uint32_t k = 0; k < shape; k++) {
                uint32_t vertex = frag_vertex_of(&layer, shape, group + i, k);
                if (vertex >= vertices)
                    return frag_refuse_index(b->raster, layer.parts, group + i, vertex, error);
                corners.at[k][i] = layer.points[vertex];
                if (shape == FRAG_SHAPE_POINT)
                    corners.point_sizes[i] = layer.varyings[vertex * layer.pipeline.stride +
                                                            (size_t)layer.pipeline.varying_count];
            }
        if (!cull_group(b, &corners, group, count)) return frag_fail_memory(error);
    }
    return FRAG_OK;
}

LANE_ENTRY(frag_status, bin_chunk, void *context, int index, int worker, frag_error *error) {
    (void)worker;
    frag_raster *raster = context;
    if (frag_is_stopped(raster->stop)) return FRAG_ERROR_CANCELLED;
    binner b = {raster, .chunk = &raster->chunks[index]};
    const frag_layer *layer = b.chunk->layer;
    const uint32_t start = b.chunk->first_primitive;
    const uint32_t count =
        (uint32_t)frag_int_min(FRAG_CHUNK_PRIMITIVES, (int)(layer->primitive_count - start));
    /* A small layer is too short for the hardware prefetcher, so the next one is fetched here. */
    if (index + 1 < raster->chunk_count)
        frag_prefetch_bytes(b.chunk[1].layer->points, FRAG_FEW_VERTICES * sizeof(frag_point));
    if (layer->assembled)
        FRAG_TRY(frag_assemble_primitives(raster, layer, start, start + count, error));
    if (!frag_list_reserve(&b.survivors, (size_t)count + FRAG_GROUP))
        return frag_fail_memory(error);
    frag_status status;
    FRAG_WITH_SHAPE(layer->pipeline.shape,
                    status = cull_chunk(&b, shape, start, start + count, error));
    if (status == FRAG_OK &&
        !frag_sort_by_strip(raster, b.chunk, b.survivors.items, b.survivors.count))
        status = frag_fail_memory(error);
    free(b.survivors.items);
    return status;
}

#if FRAG_LAST_TARGET
frag_status frag_bin_primitives(frag_raster *raster, frag_error *error) {
    return frag_parallel_for(raster->chunk_count, raster->cpu.threads,
                             frag_dispatch(raster->cpu.isa, bin_chunk), raster, error);
}
#endif
