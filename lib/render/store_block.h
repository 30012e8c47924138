/* For blocks.c: from the colours in a batch to the pixels of its block. */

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

/* Two vectors side by side, in rows: the lower half of those, and the upper. */
#define PAIR_WIDTH (2 * FRAG_BLOCK_WIDTH(true))
#define PAIR_ROWS (FRAG_LANES / PAIR_WIDTH)
#define RIGHT_OF_PAIR (FRAG_LANES == 4 ? 4 : 16)
#define LANE_AT(x, y) (((x)&1) | ((y)&1) << 1 | ((x)&2) << 1 | ((y)&2) << 2)
#define LOWER_ROWS(i) \
    (2 * (i) / PAIR_WIDTH % 2 * FRAG_LANES + LANE_AT((i) % (PAIR_WIDTH / 2), (i) / PAIR_WIDTH))
#define UPPER_ROWS(i) (LOWER_ROWS(i) + LANE_AT(0, PAIR_ROWS))

LANE_FN vuint bytes_at(const float *column, frag_format format, bool opaque) {
    vec4 color = color_at(column);
    if (opaque) color.w = lanes(1);
    return FRAG_(order_bytes)(format, pack_rgba8(color));
}

/* Stores a whole block in a format of four bytes. `format` and `opaque` are constants. */
LANE_FN void store_bytes(char *pixels, ptrdiff_t stride, const float *rows, frag_format format,
                         bool opaque) {
#pragma GCC unroll 32
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        if (i & RIGHT_OF_PAIR) continue;
        const vuint left = bytes_at(rows + i, format, opaque);
        const vuint right = bytes_at(rows + i + RIGHT_OF_PAIR, format, opaque);
        const vuint pair[] = {shuffle(left, right, LOWER_ROWS), shuffle(left, right, UPPER_ROWS)};
#pragma GCC unroll 4
        for (int row = 0; row < 2 * PAIR_ROWS; row++)
            __builtin_memcpy(pixels + (FRAG_MORTON_Y(i) + row) * stride + 4 * FRAG_MORTON_X(i),
                             (const uint32_t *)pair + row * PAIR_WIDTH, 4 * PAIR_WIDTH);
    }
}

/* Stores a block that lies inside the tile and has no discarded pixel. Inlined, its addresses would
 * be worked out ahead of the loop and spilled. */
static __attribute__((noinline)) void store_whole(const frag_tile *given, int x, int y,
                                                  const float *rows, unsigned flags) {
    char *pixels = FRAG_(pixel_at)(given, x, y, 4);
    if (given->format == FRAG_BGRA8)
        store_bytes(pixels, given->stride, rows, FRAG_BGRA8, false);
    else if (flags & FRAG_SHADER_OPAQUE)
        store_bytes(pixels, given->stride, rows, FRAG_RGBA8, true);
    else
        store_bytes(pixels, given->stride, rows, FRAG_RGBA8, false);
}

/* The same, in 16 bits or in floats. */
static __attribute__((noinline)) void store_whole_deep(const frag_tile *given, int x, int y,
                                                       const float *rows, unsigned flags) {
    const frag_tile tile = {.box = {.x0 = x, .y0 = y},
                            .pixels = FRAG_(pixel_at)(given, x, y, FRAG_PIXEL_SIZE(given->format)),
                            .stride = given->stride};
    const bool floats = given->format == FRAG_RGBA32F;
    const unsigned all_lanes = (1U << FRAG_LANES) - 1;
#pragma GCC unroll 16
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        const int left = x + FRAG_MORTON_X(i), bottom = y + FRAG_MORTON_Y(i);
        if (floats)
            store_floats(&tile, left, bottom, color_at(rows + i), flags, all_lanes);
        else
            FRAG_(store_as)(FRAG_RGBA16, &tile, left, bottom, true, color_at(rows + i), all_lanes);
    }
}

/* For a block on the edge of the tile, or with discarded pixels. */
LANE_FN void store_ragged(const frag_tile *tile, int x, int y, const float *rows, int count,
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

LANE_FN void store_results(const frag_tile *tile, int x, int y, bool inside, const float *rows,
                           int count, unsigned flags) {
    if (!inside || flags & FRAG_SHADER_DISCARDS)
        store_ragged(tile, x, y, rows, count, flags);
    else if (FRAG_PIXEL_SIZE(tile->format) == 4)
        store_whole(tile, x, y, rows, flags);
    else
        store_whole_deep(tile, x, y, rows, flags);
}
