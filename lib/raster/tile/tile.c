/* Draws one tile of a scene. context.h describes the steps. */
#include "raster/tile/context.h"

#include "core/error.h"
#include "core/rows.h"
#include "render/tile.h"

#include <float.h>
#include <string.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

#include "raster/records.h"
#include "raster/screen.h"
#include "texture/comparison.h"

#include "raster/tile/edges.h"
#include "raster/tile/setup.h"

#include "raster/tile/depth_stencil.h"
#include "raster/tile/rasterize.h"

#include "raster/tile/blend.h"
#include "raster/tile/framebuffer.h"
#include "raster/tile/interpolate.h"
#include "raster/tile/shade.h"

static void tabulate_blocks(tile_context *c, int bits) {
    c->offset_bits = bits;
    FOR_EACH_BLOCK {
        const int x = block_x(c, block) - c->x, y = block_y(c, block) - c->y;
        c->block_offsets[block] = (frag_vec2){(float)(x << bits), (float)(y << bits)};
        c->block_xs[block] = x, c->block_ys[block] = y;
    }
}

static void start_layer(tile_context *c) {
    const frag_pipeline *pipeline = c->pipeline = &c->layer->pipeline;
    __builtin_prefetch(&c->layer->shader->params);
    const float one = (float)(1 << pipeline->viewport.bits);
    if (c->offset_bits != pipeline->viewport.bits) tabulate_blocks(c, pipeline->viewport.bits);
    c->writes_color = c->outputs > 0 && pipeline->keep_channels != FRAG_ALL_CHANNELS;
    frag_box box = c->scissor = frag_box_intersection(c->box, pipeline->viewport.scissor);
    c->partial_blocks =
        (box.x0 | box.x1) & (BLOCK_WIDTH - 1) || (box.y0 | box.y1) & (BLOCK_HEIGHT - 1);
    c->sample_x = (int)frag_round((c->for_shader.sample.x - 0.5f) * one);
    c->sample_y = (int)frag_round((c->for_shader.sample.y - 0.5f) * one);
}

/* This loop has no branch to mispredict, so its many cache misses overlap. */
LANE_FN void fetch_corners(tile_context *restrict c, frag_shape shape) {
    const frag_layer *restrict layer = c->layer;
    for (int at = 0; at < c->pending; at++) {
        frag_assembled p =
            frag_primitive_at(layer, c->entries[at].chunk, shape, c->entries[at].number);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            c->planes.varyings[c->primitive_count + at][i] = p.varyings[i];
            if (i >= (int)shape) continue;
            c->corners.at[i][at] = *p.points[i];
            __builtin_prefetch(p.varyings[i]);
        }
        if (shape == FRAG_SHAPE_POINT)
            c->corners.point_sizes[at] = p.varyings[0][layer->pipeline.varying_count];
    }
    for (int at = 0; layer->mixes_shaders && at < c->pending; at++)
        c->planes.shaders[c->primitive_count + at] =
            frag_shader_at(layer, c->entries[at].chunk, c->entries[at].number);
}

/* Returns a bit for each pending primitive that may cover a sample. */
LANE_FN uint64_t set_up_group(tile_context *c, frag_shape shape, edge_table *group) {
    fetch_corners(c, shape);
    uint64_t candidates = 0;
    for (int i = 0; i < c->pending; i += FRAG_LANES)
        candidates |= (uint64_t)set_up(c, shape, group, i) << i;
    return candidates;
}

/* Sets up the pending primitives and rasterises them, shading whenever a queue is full. */
static frag_status draw_group(tile_context *c, frag_error *error) {
    if (c->empty) begin_tile(c);
    if (c->primitive_count == 0) start_layer(c);
    edge_table group;
    uint64_t candidates;
    FRAG_WITH_SHAPE(c->pipeline->shape, candidates = set_up_group(c, shape, &group));
    while ((candidates = rasterize(c, &group, candidates))) FRAG_TRY(flush_queue(c, error));
    c->primitive_count += c->pending, c->pending = 0;
    if (c->primitive_count < MAX_PRIMITIVES) return FRAG_OK;
    c->primitive_count = 0;
    return flush_queue(c, error);
}

/* A bit for each of the first `count` entries, up to a group of them, that touches the column. */
LANE_FN uint64_t entries_in_column(const uint32_t *ranges, int count, int column) {
    uint64_t missed = 0;
#pragma GCC unroll 16
    for (int i = 0; i < FRAG_GROUP; i += FRAG_LANES) {
        if (i == FRAG_MOST_LANES && count <= i) break; /* a small draw's bin has only a few */
        vint range = (vint)load_lanes(ranges + i);
        missed |= (uint64_t)mask_bits(((range & 0xffff) > column) | (range >> 16 < column)) << i;
    }
    return count < FRAG_GROUP ? ~missed & (((uint64_t)1 << count) - 1) : ~missed;
}

/* Picks this tile's primitives out of its strip's. */
LANE_FN frag_status add_bin(tile_context *c, const bin *b, frag_error *error) {
    for (int i = 0; i < b->count; i += FRAG_GROUP)
        for (uint64_t here =
                 entries_in_column(b->columns + i, b->count - i, c->x / FRAG_COLUMN_WIDTH);
             here; here &= here - 1) {
            const uint32_t number = b->primitives[i + __builtin_ctzll(here)];
            if (b->layer->indices && !(number & FRAG_CLIPPED))
                __builtin_prefetch(b->layer->indices + b->layer->pipeline.shape * number);
            c->entries[c->pending++] = (bin_entry){b->chunk, number};
            if (c->pending == FRAG_GROUP) FRAG_TRY(draw_group(c, error));
        }
    return FRAG_OK;
}

LANE_FN frag_status end_layer(tile_context *c, frag_error *error) {
    if (c->pending > 0) FRAG_TRY(draw_group(c, error));
    c->primitive_count = 0;
    return c->queued > 0 ? flush_queue(c, error) : FRAG_OK;
}

/* Many small layers do not stay in the cache, so each is fetched while the one before is drawn. */
LANE_FN void prefetch_layer(const bin *b) {
    frag_prefetch_bytes(b->layer, sizeof *b->layer);
    __builtin_prefetch(b->columns), __builtin_prefetch(b->primitives);
    frag_prefetch_bytes(b->points, FRAG_FEW_VERTICES * sizeof *b->points);
}

/* If no primitive touches the tile, it stays `empty` and the targets are not written. */
LANE_ENTRY(frag_status, draw_tile, tile_context *c, frag_error *error) {
    c->empty = true;
    const int column = c->x / FRAG_COLUMN_WIDTH;
    for (const bin *b = c->bins, *end = b + c->bin_count; b < end; b++) {
        if ((column < b->first_column) | (column > b->last_column)) continue;
        if (b->layer != c->layer) {
            prefetch_layer(b);
            FRAG_TRY(end_layer(c, error));
        }
        c->layer = b->layer;
        FRAG_TRY(add_bin(c, b, error));
    }
    FRAG_TRY(end_layer(c, error));
    return c->empty ? FRAG_OK : end_tile(c, error);
}

#if FRAG_LAST_TARGET
frag_status frag_draw_tile(tile_context *c, frag_error *error) {
    return frag_dispatch(c->for_shader.isa, draw_tile)(c, error);
}
#endif
