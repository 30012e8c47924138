/* Shades a tile through a shader's entry for quads. GLSL comes this way, so that no shader's
 * code need hold the loop and the pixel formats.
 *
 * A batch is a block of 16 x 8 pixels in Morton order. Any run of 4, 8, 16, 32 or 64 lanes is then
 * near to square, which is where pixels most often take the same branches. */
#include "render/blocks.h"

#include "core/error.h"
#include "core/util.h"
#include "render/tile.h"
#include "system/handle.h"

#include <softfrag/lanes/batch.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

#include "render/store_block.h"

/* Columns between checks for cancellation. A shader with long loops also checks inside them. */
#define CANCEL_INTERVAL 128

/* Without triangles, depth, w and facing are the same for every pixel. So is the alpha of an
 * opaque shader, which `shade_inside` need not write. */
LANE_FN void set_constant_rows(float *rows) {
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        store_row(rows + i, FRAG_ROW_COLOR + 3, lanes(1));
        store_row(rows + i, FRAG_ROW_Z, lanes(0.5f));
        store_row(rows + i, FRAG_ROW_W, lanes(1));
        store_row(rows + i, FRAG_ROW_FRONT, lanes_int(-1));
    }
}

/* Quads past the tile's edge repeat its last quad, as a shader's loop might never end outside the
 * frame. Without derivatives, single pixels are clamped in the same way. */
LANE_FN vint clamp_to_tile(vint at, int end, unsigned flags) {
    vint last = flags & FRAG_SHADER_NO_HELPERS ? lanes_int(end - 1) : (at & 1) + ((end - 1) & ~1);
    return select_int(at > last, last, at);
}

LANE_FN void set_coordinates(float *rows, frag_box box, int x, int y, bool inside, unsigned flags) {
#pragma GCC unroll 16
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        vint xs = x + (FRAG_MORTON_X(i) + lane_x(true)), ys = y + (FRAG_MORTON_Y(i) + lane_y(true));
        store_row(rows + i, FRAG_ROW_X, inside ? xs : clamp_to_tile(xs, box.x1, flags));
        store_row(rows + i, FRAG_ROW_Y, inside ? ys : clamp_to_tile(ys, box.y1, flags));
        if (flags & FRAG_SHADER_DISCARDS) store_row(rows + i, FRAG_ROW_KEEP, lanes_int(-1));
    }
}

/* A batch writes more rows at once than the processor's own prefetching follows. */
LANE_FN void prefetch_block(const char *pixels, ptrdiff_t stride, size_t width) {
    for (const char *line = pixels; line < pixels + width; line += FRAG_CACHE_LINE)
#pragma GCC unroll 8
        for (int row = 0; row < FRAG_BLOCK_ROWS; row++) __builtin_prefetch(line + row * stride, 1);
}

/* A quad on the last column or row of an odd size has helper lanes past the frame's edge. */
static frag_status retry_in_frame(const frag_quads *quads, frag_quads_entry *entry,
                                  frag_error *error) {
    const frag_frame *frame = quads->tile->frame;
    for (float *column = quads->rows; column < quads->rows + quads->count; column += FRAG_LANES)
        store_row(column, FRAG_ROW_KEEP,
                  ((vint)load_row(column, FRAG_ROW_X) < frame->width) &
                      ((vint)load_row(column, FRAG_ROW_Y) < frame->height));
    return frag_quads_retry(quads, entry, 0, error);
}

/* The shader's results for a block, in `count` columns of `rows`. */
LANE_FN frag_status shade_quads(const frag_tile *tile, const frag_block_shader *shader, int x,
                                int y, bool inside, float *rows, int count, frag_error *error) {
    set_coordinates(rows, tile->box, x, y, inside, shader->flags);
    const frag_quads quads = {tile, count, rows};
    const frag_status status = shader->entry(&quads, error);
    return status == FRAG_ERROR_LIMIT ? retry_in_frame(&quads, shader->entry, error) : status;
}

static frag_status edge_block(const frag_tile *tile, const frag_block_shader *shader, int x, int y,
                              float *rows, frag_error *error) {
    if (frag_is_stopped(tile->stop)) return FRAG_ERROR_CANCELLED;
    const int count =
        tile->box.x1 - x > FRAG_BLOCK_COLUMNS / 2 ? FRAG_BATCH_SIZE : FRAG_BATCH_SIZE / 2;
    FRAG_TRY(shade_quads(tile, shader, x, y, false, rows, count, error));
    store_ragged(tile, x, y, rows, count, shader->flags);
    return FRAG_OK;
}

/* For a strip of whole blocks, which all lie inside the tile. */
static frag_status shade_strip(const frag_tile *tile, const frag_block_shader *shader,
                               frag_box strip, float *rows, frag_error *error) {
    const size_t size = FRAG_PIXEL_SIZE(tile->format), width = FRAG_BLOCK_COLUMNS * size;
    const ptrdiff_t stride = tile->stride;
    block_store *store = store_for(tile->format, shader->flags);
    for (int x = strip.x0; x < strip.x1; x += FRAG_BLOCK_COLUMNS) {
        if ((x - strip.x0) % CANCEL_INTERVAL == 0 && frag_is_stopped(tile->stop))
            return FRAG_ERROR_CANCELLED;
        char *pixels = FRAG_(pixel_at)(tile, x, strip.y0, size);
        for (int y = strip.y0; y < strip.y1;
             y += FRAG_BLOCK_ROWS, pixels += FRAG_BLOCK_ROWS * stride) {
            if (x + 2 * FRAG_BLOCK_COLUMNS < strip.x1)
                prefetch_block(pixels + 2 * width, stride, width);
            FRAG_TRY(shader->shade_inside
                         ? shader->shade_inside(shader->user, x, y, rows, error)
                         : shade_quads(tile, shader, x, y, true, rows, FRAG_BATCH_SIZE, error));
            if (store)
                store(pixels, stride, rows);
            else
                store_ragged(tile, x, y, rows, FRAG_BATCH_SIZE, shader->flags);
        }
    }
    return FRAG_OK;
}

/* The blocks from x, y on that lie inside the box. */
LANE_FN frag_box whole_blocks(frag_box box, int x, int y) {
    if (x < box.x0) x += FRAG_BLOCK_COLUMNS;
    if (y < box.y0) y += FRAG_BLOCK_ROWS;
    return (frag_box){x, y, box.x1 - (box.x1 - x) % FRAG_BLOCK_COLUMNS,
                      box.y1 - (box.y1 - y) % FRAG_BLOCK_ROWS};
}

LANE_ENTRY(frag_status, by_blocks, const frag_tile *tile, const frag_block_shader *shader,
           frag_error *error) {
    _Alignas(64) float rows[FRAG_ROW_VARYINGS * FRAG_BATCH_STRIDE];
    const frag_box box = tile->box;
    /* Only derivatives tie quads to even coordinates, at the cost of a further row of blocks. */
    const int even = shader->flags & FRAG_SHADER_NO_HELPERS ? ~0 : ~1;
    const frag_box whole = whole_blocks(box, box.x0 & even, box.y0 & even);
    set_constant_rows(rows);
    for (frag_box strip = whole; strip.y0 < whole.y1; strip.y0 = strip.y1) {
        strip.y1 = frag_int_min(strip.y0 + FRAG_STRIP_BLOCKS * FRAG_BLOCK_ROWS, whole.y1);
        FRAG_TRY(shade_strip(tile, shader, strip, rows, error));
    }
    for (int y = box.y0 & even; y < box.y1; y += FRAG_BLOCK_ROWS)
        for (int x = box.x0 & even; x < box.x1; x += FRAG_BLOCK_COLUMNS) {
            if (x == whole.x0 && y >= whole.y0 && y < whole.y1) x = whole.x1;
            if (x < box.x1) FRAG_TRY(edge_block(tile, shader, x, y, rows, error));
        }
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
frag_status frag_tile_by_blocks(const frag_tile *tile, const frag_block_shader *shader,
                                frag_error *error) {
    return frag_dispatch(tile->isa, by_blocks)(tile, shader, error);
}

frag_status frag_tile_by_quads(const frag_tile *tile, frag_quads_entry *entry, unsigned flags,
                               frag_error *error) {
    return frag_tile_by_blocks(tile, &(frag_block_shader){entry, .flags = flags}, error);
}
#endif
