/* Shades a tile through a shader's entry for quads. GLSL comes this way, so that no shader's
 * code need hold the loop and the pixel formats.
 *
 * A batch is a block of 16 x 8 pixels in Morton order. Any run of 4, 8, 16, 32 or 64 lanes is then
 * near to square, which is where pixels most often take the same branches. */
#include "render/tile.h"
#include "system/handle.h"

#include <softfrag/lanes/batch.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

#define BLOCK_WIDTH 16
#define BLOCK_HEIGHT 8
/* Batches between checks for cancellation. A shader with long loops also checks inside them. */
#define CANCEL_INTERVAL 32

/* Without triangles, depth, w and facing are the same for every pixel. */
LANE_FN void set_constant_rows(float *rows) {
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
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

LANE_FN vec4 color_at(const float *column) {
    return (vec4){as_float(load_row(column, FRAG_ROW_COLOR)),
                  as_float(load_row(column, FRAG_ROW_COLOR + 1)),
                  as_float(load_row(column, FRAG_ROW_COLOR + 2)),
                  as_float(load_row(column, FRAG_ROW_COLOR + 3))};
}

LANE_FN vmask keep_at(const float *column, unsigned flags) {
    return flags & FRAG_SHADER_DISCARDS ? (vmask)load_row(column, FRAG_ROW_KEEP) : lanes_int(-1);
}

LANE_FN void store_floats(const frag_tile *tile, int x, int y, vec4 color, unsigned flags,
                          unsigned bits) {
    if (!(flags & FRAG_SHADER_OWN_NANS)) color = tidy_nan4(color);
    color = (vec4){FRAG_(in_rows)(color.x, true), FRAG_(in_rows)(color.y, true),
                   FRAG_(in_rows)(color.z, true), FRAG_(in_rows)(color.w, true)};
    vuint words[4];
    FRAG_(encode_floats)(color, words);
    FRAG_(store_rows)(tile, x, y, true, 16, words, bits);
}

/* Stores a block that lies inside the tile and has no discarded pixel. `format` is a constant. */
LANE_FN void store_whole(const frag_tile *given, int x, int y, const float *rows,
                         frag_format format, unsigned flags) {
    const frag_tile tile = {.box = given->box, .pixels = given->pixels, .stride = given->stride};
    const unsigned all_lanes = (1U << FRAG_LANES) - 1;
#pragma GCC unroll 16
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        if (format != FRAG_RGBA32F) {
            vuint pixels = FRAG_(order_bytes)(format, pack_rgba8(color_at(rows + i)));
            vfloat words = FRAG_(in_rows)(as_float(pixels), true);
            FRAG_(store_rows)
            (&tile, x + FRAG_MORTON_X(i), y + FRAG_MORTON_Y(i), true, 4, &words, all_lanes);
        } else {
            store_floats(&tile, x + FRAG_MORTON_X(i), y + FRAG_MORTON_Y(i), color_at(rows + i),
                         flags, all_lanes);
        }
    }
}

LANE_FN void store_batch(const frag_tile *tile, int x, int y, const float *rows, int count,
                         unsigned flags) {
    for (int i = 0; i < count; i += FRAG_LANES) {
        int left = x + FRAG_MORTON_X(i), bottom = y + FRAG_MORTON_Y(i);
        vmask keep = keep_at(rows + i, flags);
        if (tile->format != FRAG_RGBA32F)
            store_block(tile, left, bottom, FRAG_SHADER_QUADS | FRAG_SHADER_DISCARDS,
                        color_at(rows + i), keep);
        else if (any(keep))
            store_floats(tile, left, bottom, color_at(rows + i), flags,
                         FRAG_(bits_to_store)(tile, left, bottom, true, keep));
    }
}

/* A batch writes more rows at once than the processor's own prefetching follows. */
LANE_FN void prefetch_pixels(const frag_tile *tile, int x, int y) {
    const char *first = FRAG_(pixel_at)(tile, x, y, FRAG_PIXEL_SIZE(tile->format));
#pragma GCC unroll 8
    for (int row = 0; row < BLOCK_HEIGHT; row++) __builtin_prefetch(first + row * tile->stride, 1);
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

LANE_ENTRY(frag_status, by_quads_loop, const frag_tile *tile, frag_quads_entry *entry,
           unsigned flags, frag_error *error) {
    _Alignas(64) float rows[FRAG_ROW_VARYINGS * FRAG_BATCH_STRIDE];
    const frag_box box = tile->box;
    /* Only derivatives tie quads to even coordinates, at the cost of a further row of blocks. */
    const int even = flags & FRAG_SHADER_NO_HELPERS ? ~0 : ~1;
    unsigned batches = 0;
    set_constant_rows(rows);
    for (int y = box.y0 & even; y < box.y1; y += BLOCK_HEIGHT)
        for (int x = box.x0 & even; x < box.x1; x += BLOCK_WIDTH) {
            bool inside = x >= box.x0 && x + BLOCK_WIDTH <= box.x1 && y >= box.y0 &&
                          y + BLOCK_HEIGHT <= box.y1;
            bool whole = inside && !(flags & FRAG_SHADER_DISCARDS);
            int count = box.x1 - x > BLOCK_WIDTH / 2 ? FRAG_BATCH_SIZE : FRAG_BATCH_SIZE / 2;
            if (inside)
                set_coordinates(rows, box, x, y, true, flags);
            else
                set_coordinates(rows, box, x, y, false, flags);
            if (++batches % CANCEL_INTERVAL == 0 && frag_is_stopped(tile->stop))
                return FRAG_ERROR_CANCELLED;
            if (inside && x + 3 * BLOCK_WIDTH <= box.x1)
                prefetch_pixels(tile, x + 2 * BLOCK_WIDTH, y);
            const frag_quads quads = {tile, count, rows};
            frag_status status = entry(&quads, error);
            if (status == FRAG_ERROR_LIMIT) status = retry_in_frame(&quads, entry, error);
            if (status != FRAG_OK) return status;
            if (whole && tile->format == FRAG_RGBA8)
                store_whole(tile, x, y, rows, FRAG_RGBA8, flags);
            else if (whole && tile->format == FRAG_BGRA8)
                store_whole(tile, x, y, rows, FRAG_BGRA8, flags);
            else if (whole && tile->format == FRAG_RGBA32F)
                store_whole(tile, x, y, rows, FRAG_RGBA32F, flags);
            else
                store_batch(tile, x, y, rows, count, flags);
        }
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
frag_status frag_tile_by_quads(const frag_tile *tile, frag_quads_entry *entry, unsigned flags,
                               frag_error *error) {
    return frag_dispatch(tile->isa, by_quads_loop)(tile, entry, flags, error);
}
#endif
