/* Drawing a scene's tiles. canvas.h describes the steps. */
#include "raster/tile/canvas.h"

#include "core/error.h"
#include "core/rows.h"
#include "render/tile.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

#include "raster/outline.h"
#include "raster/records.h"

#include "raster/tile/setup.h"

#include "raster/tile/cover.h"
#include "raster/tile/paint.h"
#include "raster/tile/shade.h"

static void clear_canvas(canvas *c) {
    for (int block = 0; block < BLOCK_COUNT; block++) ((vfloat *)c->depth)[block] = lanes(1);
    memset(c->painted, 0, sizeof c->painted);
    c->blank = c->backed = false;
}

static void start_layer(canvas *c) {
    const frag_layer *layer = c->layer;
    const float one = (float)(1 << layer->viewport.bits);
    c->for_shader.params = layer->shader.job.params, c->for_shader.state = layer->shader.state;
    frag_box box = c->scissor = frag_box_meet(c->target.box, layer->viewport.scissor);
    c->ragged = (box.x0 | box.x1) & (BLOCK_WIDTH - 1) || (box.y0 | box.y1) & (BLOCK_HEIGHT - 1);
    c->sample_x = (int)frag_round((c->target.sample.x - 0.5f) * one);
    c->sample_y = (int)frag_round((c->target.sample.y - 0.5f) * one);
}

/* A loop with nothing to mispredict, so that its many cache misses overlap. */
static void fetch_corners(canvas *restrict c) {
    const frag_layer *restrict layer = c->layer;
    for (int at = 0; at < c->waiting; at++) {
        frag_triangle t = frag_triangle_at(layer, c->entries[at].chunk, c->entries[at].number);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            c->corners.at[i][at] = *t.points[i];
            c->planes.varyings[c->triangle_count + at][i] = t.varyings[i];
            __builtin_prefetch(t.varyings[i]);
        }
    }
}

/* Sets up the waiting triangles and queues their pieces, shading whenever a queue is full. */
static frag_status cover_group(canvas *c, frag_error *error) {
    if (c->blank) clear_canvas(c);
    if (c->triangle_count == 0) start_layer(c);
    fetch_corners(c);
    bounds group;
    uint64_t near = 0;
    for (int i = 0; i < c->waiting; i += FRAG_LANES) near |= (uint64_t)set_up(c, &group, i) << i;

    const frag_layer *layer = c->layer;
    const depth_rule rule = {layer->draw.depth, writes_depth(&layer->draw) && !may_discard(layer),
                             layer->viewport.bits};
    for (; near; near &= near - 1) {
        if (c->piece_count > MOST_PIECES - BLOCK_COUNT) FRAG_TRY(shade_pieces(c, error));
        int i = __builtin_ctzll(near);
        bool wide = group.x1[i] - group.x0[i] > 16;
        if (!wide && rule.test == FRAG_DEPTH_LESS && rule.writes) /* a fine mesh's own loop */
            cover(c, &group, i, (depth_rule){FRAG_DEPTH_LESS, true, rule.bits}, false);
        else if (fills_tile(&group, i))
            cover_whole_tile(c, i, rule);
        else
            cover(c, &group, i, rule, wide);
    }
    c->triangle_count += c->waiting, c->waiting = 0;
    if (c->triangle_count < MOST_TRIANGLES) return FRAG_OK;
    c->triangle_count = 0;
    return shade_pieces(c, error);
}

/* Picks this tile's triangles out of its strip's, a vector of them at a time. */
LANE_FN frag_status add_bin(canvas *c, const bin *b, frag_error *error) {
    const int column = c->x / FRAG_COLUMN_WIDTH, count = b->count;
    for (int i = 0; i < count; i += FRAG_LANES) {
        vint columns = (vint)load_lanes(b->columns + i);
        vint margins = (column - (columns & 0xffff)) | ((columns >> 16) - column);
        unsigned here = mask_bits((margins | (count - 1 - i - lane_index())) >= 0);
        for (; here; here &= here - 1) {
            const uint32_t number = b->triangles[i + __builtin_ctz(here)],
                           *indices = b->layer->draw.indices;
            if (indices && !(number & FRAG_CLIPPED)) __builtin_prefetch(indices + 3 * number);
            c->entries[c->waiting++] = (binned){b->chunk, number};
            if (c->waiting == FRAG_GROUP) FRAG_TRY(cover_group(c, error));
        }
    }
    return FRAG_OK;
}

LANE_FN frag_status end_layer(canvas *c, frag_error *error) {
    if (c->waiting > 0) FRAG_TRY(cover_group(c, error));
    c->triangle_count = 0;
    return c->piece_count > 0 ? shade_pieces(c, error) : FRAG_OK;
}

/* Leaves the canvas blank, and the target alone, if no triangle comes near. */
LANE_ENTRY(frag_status, draw_tile, canvas *c, frag_error *error) {
    c->blank = true;
    for (const bin *b = c->bins, *end = b + c->bin_count; b < end; b++) {
        c->layer = b->layer;
        FRAG_TRY(add_bin(c, b, error));
        if (b + 1 == end || b[1].layer != b->layer) FRAG_TRY(end_layer(c, error));
    }
    if (c->blank) return FRAG_OK;
    FRAG_TRY(paint_background(c, error));
    store_canvas(c);
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
static frag_status fill_with_background(const frag_raster *raster, const frag_tile *whole,
                                        frag_box box, frag_error *error) {
    if (frag_box_empty(box)) return FRAG_OK;
    frag_tile tile = frag_instance_tile(&raster->backdrop, frag_tile_part(whole, box));
    const frag_shader *shader = raster->backdrop.job.shader;
    if (!shader || shader->flags & FRAG_SHADER_DISCARDS) {
        frag_vec4 color = raster->background;
        frag_image area = frag_tile_image(&tile),
                   corner = frag_image_view(&area, (frag_rect){0, 0, 1, 1});
        frag_rows_convert(tile.isa, &corner, &(frag_image){&color, 1, 1, .format = FRAG_RGBA32F});
        frag_rows_fill(tile.isa, &area, corner.pixels);
    }
    return shader ? frag_tile_shade(shader, &tile, error) : FRAG_OK;
}

static void find_bins(canvas *c) {
    const frag_raster *raster = c->raster;
    const int strip = frag_strip_at(raster, c->y);
    c->bin_count = 0;
    for (const frag_layer *layer = raster->layers; layer < raster->layers + raster->layer_count;
         layer++)
        for (int i = 0; i < layer->chunk_count; i++) {
            const frag_chunk *chunk = &layer->chunks[i];
            if (!chunk->starts) continue;
            uint32_t start = chunk->starts[strip], end = chunk->starts[strip + 1];
            if (start < end)
                c->bins[c->bin_count++] = (bin){layer, chunk, chunk->columns + start,
                                                chunk->triangles + start, (int)(end - start)};
        }
}

/* A run of tiles without triangles goes to the background in one piece. */
static frag_status draw_strip(canvas *c, const frag_tile *tile, frag_error *error) {
    frag_box rest =
        frag_box_meet(tile->box, (frag_box){0, c->y, INT32_MAX, c->y + FRAG_STRIP_HEIGHT});
    find_bins(c);
    for (c->x = rest.x0 & -FRAG_COLUMN_WIDTH; c->x < rest.x1; c->x += FRAG_COLUMN_WIDTH) {
        frag_box box =
            frag_box_meet(rest, (frag_box){c->x, 0, c->x + FRAG_COLUMN_WIDTH, INT32_MAX});
        c->target = frag_tile_part(tile, box);
        FRAG_TRY(frag_dispatch(tile->isa, draw_tile)(c, error));
        if (c->blank) continue;
        FRAG_TRY(fill_with_background(c->raster, tile,
                                      (frag_box){rest.x0, rest.y0, box.x0, rest.y1}, error));
        rest.x0 = box.x1;
    }
    return fill_with_background(c->raster, tile, rest, error);
}

frag_status frag_raster_shade(const frag_raster *raster, const frag_tile *tile, frag_error *error) {
    frag_box box = frag_box_meet(tile->box, raster->region);
    if (memcmp(&box, &tile->box, sizeof box) != 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the tile lies outside the job's region");
    canvas *c = aligned_alloc(
        FRAG_CACHE_LINE,
        frag_round_up(sizeof *c + raster->chunk_count * sizeof *c->bins, FRAG_CACHE_LINE));
    if (!c) return frag_fail_memory(error);
    /* Lanes past the end of these are worked on and dropped; let them hold plain numbers. */
    memset(c->batch, 0,
           (FRAG_ROW_VARYINGS + frag_round_up(raster->most_varyings, 4)) * FRAG_BATCH_STRIDE *
               sizeof(float));
    memset(&c->corners, 0, sizeof c->corners);
    c->raster = raster;
    c->for_shader =
        (frag_tile){tile->frame, .sample = tile->sample, .isa = tile->isa, .stop = tile->stop};
    c->waiting = c->triangle_count = c->piece_count = 0;
    frag_status status = FRAG_OK;
    for (c->y = box.y0 & -FRAG_STRIP_HEIGHT; c->y < box.y1 && status == FRAG_OK;
         c->y += FRAG_STRIP_HEIGHT)
        status = draw_strip(c, tile, error);
    free(c);
    return status;
}
#endif
