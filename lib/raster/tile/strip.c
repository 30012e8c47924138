/* Walks a scene's strips tile by tile, and fills the tiles that no triangle touches. */
#include "raster/tile/context.h"

#include "core/error.h"
#include "core/rows.h"
#include "render/tile.h"
#include "system/memory.h"

#include <string.h>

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

static void find_bins(tile_context *c) {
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

/* A run of empty tiles goes to the background shader as one rectangle. */
static frag_status draw_strip(tile_context *c, const frag_tile *tile, frag_error *error) {
    frag_box rest =
        frag_box_meet(tile->box, (frag_box){0, c->y, INT32_MAX, c->y + FRAG_STRIP_HEIGHT});
    find_bins(c);
    for (c->x = rest.x0 & -FRAG_COLUMN_WIDTH; c->x < rest.x1; c->x += FRAG_COLUMN_WIDTH) {
        frag_box box =
            frag_box_meet(rest, (frag_box){c->x, 0, c->x + FRAG_COLUMN_WIDTH, INT32_MAX});
        c->target = frag_tile_part(tile, box);
        FRAG_TRY(frag_draw_tile(c, error));
        if (c->empty) continue;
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
    tile_context *c = frag_aligned_alloc(
        FRAG_CACHE_LINE,
        frag_round_up(sizeof *c + raster->chunk_count * sizeof *c->bins, FRAG_CACHE_LINE));
    if (!c) return frag_fail_memory(error);
    /* Spare lanes are computed and then dropped. Zeros keep slow denormals out of them. */
    memset(c->batch, 0,
           (FRAG_ROW_VARYINGS + frag_round_up(raster->most_varyings, 4)) * FRAG_BATCH_STRIDE *
               sizeof(float));
    memset(&c->corners, 0, sizeof c->corners);
    c->raster = raster;
    c->for_shader =
        (frag_tile){tile->frame, .sample = tile->sample, .isa = tile->isa, .stop = tile->stop};
    c->pending = c->triangle_count = c->queued = 0;
    frag_status status = FRAG_OK;
    for (c->y = box.y0 & -FRAG_STRIP_HEIGHT; c->y < box.y1 && status == FRAG_OK;
         c->y += FRAG_STRIP_HEIGHT)
        status = draw_strip(c, tile, error);
    frag_aligned_free(c);
    return status;
}
