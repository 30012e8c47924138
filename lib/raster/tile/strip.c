/* Walks a scene's strips tile by tile, and clears the tiles that no primitive touches. */
#include "raster/tile/context.h"

#include "core/error.h"
#include "core/rows.h"
#include "render/tile.h"
#include "system/memory.h"

#include <string.h>

/* `value` is one pixel of floats: a colour, or a depth. */
static void fill(const frag_tile *target, frag_box box, const void *value) {
    if (!target->pixels) return;
    const frag_tile part = frag_tile_part(target, box);
    const frag_format format = target->format == FRAG_DEPTH32F ? FRAG_DEPTH32F : FRAG_RGBA32F;
    frag_image area = frag_tile_image(&part),
               corner = frag_image_view(&area, (frag_rect){0, 0, 1, 1});
    frag_rows_convert(target->isa, &corner, &(frag_image){(void *)value, 1, 1, .format = format});
    frag_rows_fill(target->isa, &area, corner.pixels);
}

static frag_status clear_untouched(const tile_context *c, frag_box box, frag_error *error) {
    const frag_raster *raster = c->raster;
    if (frag_box_empty(box)) return FRAG_OK;
    if (!raster->load_depth) fill(&c->targets.depth, box, &raster->clear_depth);
    if (raster->load_color || c->outputs == 0) return FRAG_OK;
    for (int output = 1; output < c->outputs; output++)
        fill(&c->targets.colors[output], box, &(frag_vec4){0});
    const frag_shader *shader = raster->background_shader.job.shader;
    if (!shader || shader->flags & FRAG_SHADER_DISCARDS)
        fill(c->targets.colors, box, &raster->background);
    frag_tile tile =
        frag_instance_tile(&raster->background_shader, frag_tile_part(c->targets.colors, box));
    return shader ? frag_tile_shade(shader, &tile, error) : FRAG_OK;
}

static void find_bins(tile_context *c) {
    const frag_raster *raster = c->raster;
    const int strip = frag_strip_at(raster, c->y);
    c->bin_count = 0;
    for (int i = 0; i < raster->chunk_count; i++) {
        const unsigned at = (unsigned)(strip - raster->spans[i].first);
        if (at >= raster->spans[i].count) continue;
        const frag_chunk *chunk = &raster->chunks[i];
        uint32_t start = chunk->starts[at], end = chunk->starts[at + 1];
        if (start < end)
            c->bins[c->bin_count++] = (bin){chunk->layer,
                                            chunk,
                                            chunk->columns + start,
                                            chunk->primitives + start,
                                            chunk->layer->points,
                                            (int)(end - start),
                                            (uint16_t)chunk->first_column,
                                            (uint16_t)chunk->last_column};
    }
}

/* A run of empty tiles goes to the background shader as one rectangle. */
static frag_status draw_strip(tile_context *c, frag_box whole, frag_error *error) {
    frag_box rest =
        frag_box_intersection(whole, (frag_box){0, c->y, INT32_MAX, c->y + FRAG_STRIP_HEIGHT});
    find_bins(c);
    for (c->x = rest.x0 & -FRAG_COLUMN_WIDTH; c->x < rest.x1; c->x += FRAG_COLUMN_WIDTH) {
        c->box =
            frag_box_intersection(rest, (frag_box){c->x, 0, c->x + FRAG_COLUMN_WIDTH, INT32_MAX});
        FRAG_TRY(frag_draw_tile(c, error));
        if (c->empty) continue;
        FRAG_TRY(clear_untouched(c, (frag_box){rest.x0, rest.y0, c->box.x0, rest.y1}, error));
        rest.x0 = c->box.x1;
    }
    return clear_untouched(c, rest, error);
}

/* An attachment has the region's size. */
static frag_tile attached(const frag_raster *raster, const frag_image *image, frag_isa isa) {
    frag_tile tile = {.box = raster->region, .isa = isa};
    if (image->pixels) frag_tile_aim(&tile, image);
    return tile;
}

static tile_targets targets_for(const frag_raster *raster, const frag_tile *tile) {
    if (tile->format == FRAG_DEPTH32F) return (tile_targets){.depth = *tile};
    tile_targets targets = {attached(raster, &raster->depth, tile->isa), {*tile}};
    for (int output = 1; output < raster->output_count; output++)
        targets.colors[output] = attached(raster, &raster->colors[output], tile->isa);
    return targets;
}

static tile_context *create_context(const frag_raster *raster, const frag_tile *tile) {
    tile_context *c;
    const int outputs = tile->format == FRAG_DEPTH32F ? 0 : raster->output_count;
    const size_t bins_at = sizeof *c + (size_t)(outputs * raster->samples) * sizeof *c->color;
    const size_t size = bins_at + (size_t)raster->chunk_count * sizeof *c->bins;
    if (!(c = frag_aligned_alloc(FRAG_CACHE_LINE, frag_round_up(size, FRAG_CACHE_LINE))))
        return NULL;
    /* Spare lanes are computed and then dropped. Zeros keep slow denormals out of them. */
    const size_t rows = FRAG_ROW_VARYINGS + frag_round_up(raster->most_varyings, 4);
    memset(c->batch, 0,
           (rows < BATCH_ROWS ? rows : BATCH_ROWS) * FRAG_BATCH_STRIDE * sizeof(float));
    memset(&c->corners, 0, sizeof c->corners);
    c->raster = raster, c->samples = raster->samples, c->outputs = outputs;
    c->targets = targets_for(raster, tile);
    c->for_shader =
        (frag_tile){tile->frame, .sample = tile->sample, .isa = tile->isa, .stop = tile->stop};
    c->pending = c->primitive_count = c->queued = c->offset_bits = 0;
    c->layer = NULL;
    c->bins = (bin *)((char *)c + bins_at);
    return c;
}

frag_status frag_raster_shade(const frag_raster *raster, const frag_tile *tile, frag_error *error) {
    frag_box box = frag_box_intersection(tile->box, raster->region);
    if (memcmp(&box, &tile->box, sizeof box) != 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the tile lies outside the job's region");
    tile_context *c = create_context(raster, tile);
    if (!c) return frag_fail_memory(error);
    frag_status status = FRAG_OK;
    for (c->y = box.y0 & -FRAG_STRIP_HEIGHT; c->y < box.y1 && status == FRAG_OK;
         c->y += FRAG_STRIP_HEIGHT)
        status = draw_strip(c, box, error);
    frag_aligned_free(c);
    return status;
}
