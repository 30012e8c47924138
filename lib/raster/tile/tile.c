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
#include "raster/screen_triangle.h"

#include "raster/tile/setup.h"

#include "raster/tile/rasterize.h"

#include "raster/tile/blend.h"
#include "raster/tile/shade.h"

static void clear_tile(tile_context *c) {
    for (int block = 0; block < BLOCK_COUNT; block++) ((vfloat *)c->depth)[block] = lanes(1);
    memset(c->written, 0, sizeof c->written);
    c->empty = c->has_background = false;
}

static void start_layer(tile_context *c) {
    const frag_layer *layer = c->layer;
    const float one = (float)(1 << layer->viewport.bits);
    c->for_shader.params = layer->shader.params, c->for_shader.state = layer->shader.state;
    frag_box box = c->scissor = frag_box_meet(c->target.box, layer->viewport.scissor);
    c->partial_blocks =
        (box.x0 | box.x1) & (BLOCK_WIDTH - 1) || (box.y0 | box.y1) & (BLOCK_HEIGHT - 1);
    c->sample_x = (int)frag_round((c->target.sample.x - 0.5f) * one);
    c->sample_y = (int)frag_round((c->target.sample.y - 0.5f) * one);
}

/* This loop has no branch to mispredict, so its many cache misses overlap. */
static void fetch_corners(tile_context *restrict c) {
    const frag_layer *restrict layer = c->layer;
    for (int at = 0; at < c->pending; at++) {
        frag_triangle t = frag_triangle_at(layer, c->entries[at].chunk, c->entries[at].number);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            c->corners.at[i][at] = *t.points[i];
            c->planes.varyings[c->triangle_count + at][i] = t.varyings[i];
            __builtin_prefetch(t.varyings[i]);
        }
    }
}

/* Sets up the pending triangles and rasterises them, shading whenever a queue is full. */
static frag_status rasterize_group(tile_context *c, frag_error *error) {
    if (c->empty) clear_tile(c);
    if (c->triangle_count == 0) start_layer(c);
    fetch_corners(c);
    edge_table group;
    uint64_t candidates = 0;
    for (int i = 0; i < c->pending; i += FRAG_LANES)
        candidates |= (uint64_t)set_up(c, &group, i) << i;

    const frag_layer *layer = c->layer;
    const depth_state state = {layer->draw.depth, writes_depth(&layer->draw) && !may_discard(layer),
                               layer->viewport.bits};
    for (; candidates; candidates &= candidates - 1) {
        if (c->queued > MAX_QUEUED - BLOCK_COUNT) FRAG_TRY(flush_queue(c, error));
        int i = __builtin_ctzll(candidates);
        bool wide = group.x1[i] - group.x0[i] > 16;
        if (!wide && state.test == FRAG_DEPTH_LESS &&
            state.writes) /* specialised for fine meshes */
            rasterize(c, &group, i, (depth_state){FRAG_DEPTH_LESS, true, state.bits}, false);
        else if (covers_tile(&group, i))
            rasterize_whole_tile(c, i, state);
        else
            rasterize(c, &group, i, state, wide);
    }
    c->triangle_count += c->pending, c->pending = 0;
    if (c->triangle_count < MAX_TRIANGLES) return FRAG_OK;
    c->triangle_count = 0;
    return flush_queue(c, error);
}

/* Picks this tile's triangles out of its strip's, a vector of them at a time. */
LANE_FN frag_status add_bin(tile_context *c, const bin *b, frag_error *error) {
    const int column = c->x / FRAG_COLUMN_WIDTH, count = b->count;
    for (int i = 0; i < count; i += FRAG_LANES) {
        vint columns = (vint)load_lanes(b->columns + i);
        vint distances = (column - (columns & 0xffff)) | ((columns >> 16) - column);
        unsigned here = mask_bits((distances | (count - 1 - i - lane_index())) >= 0);
        for (; here; here &= here - 1) {
            const uint32_t number = b->triangles[i + __builtin_ctz(here)],
                           *indices = b->layer->draw.indices;
            if (indices && !(number & FRAG_CLIPPED)) __builtin_prefetch(indices + 3 * number);
            c->entries[c->pending++] = (bin_entry){b->chunk, number};
            if (c->pending == FRAG_GROUP) FRAG_TRY(rasterize_group(c, error));
        }
    }
    return FRAG_OK;
}

LANE_FN frag_status end_layer(tile_context *c, frag_error *error) {
    if (c->pending > 0) FRAG_TRY(rasterize_group(c, error));
    c->triangle_count = 0;
    return c->queued > 0 ? flush_queue(c, error) : FRAG_OK;
}

/* If no triangle touches the tile, it stays `empty` and the target is not written. */
LANE_ENTRY(frag_status, draw_tile, tile_context *c, frag_error *error) {
    c->empty = true;
    for (const bin *b = c->bins, *end = b + c->bin_count; b < end; b++) {
        c->layer = b->layer;
        FRAG_TRY(add_bin(c, b, error));
        if (b + 1 == end || b[1].layer != b->layer) FRAG_TRY(end_layer(c, error));
    }
    if (c->empty) return FRAG_OK;
    FRAG_TRY(apply_background(c, error));
    resolve_tile(c);
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
frag_status frag_draw_tile(tile_context *c, frag_error *error) {
    return frag_dispatch(c->target.isa, draw_tile)(c, error);
}
#endif
