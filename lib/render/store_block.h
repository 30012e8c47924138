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

/* A strip is as many vectors side by side as it takes for each of its rows to fill one. */
#define STRIP_ROWS (FRAG_LANES / FRAG_BLOCK_WIDTH(true))
#define COLUMN_AT(x, y)                                                                   \
    (((x)&1) | ((y)&1) << 1 | ((x)&2) << 1 | ((y)&2) << 2 | ((x)&4) << 2 | ((y)&4) << 3 | \
     ((x)&8) << 3)

/* Two vectors side by side, in rows: the lower half of those, and the upper. */
#define PAIR_WIDTH (2 * FRAG_BLOCK_WIDTH(true))
#define LOWER_ROWS(i) \
    (2 * (i) / PAIR_WIDTH % 2 * FRAG_LANES + COLUMN_AT((i) % (PAIR_WIDTH / 2), (i) / PAIR_WIDTH))
#define UPPER_ROWS(i) (LOWER_ROWS(i) + COLUMN_AT(0, STRIP_ROWS / 2))

#define LOW_HALVES(i) ((i) + (i) / (FRAG_LANES / 2) * (FRAG_LANES / 2))
#define HIGH_HALVES(i) (LOW_HALVES(i) + FRAG_LANES / 2)

LANE_FN vuint bytes_at(const float *column, frag_format format, bool opaque) {
    vec4 color = color_at(column);
    if (opaque) color.w = lanes(1);
    return FRAG_(order_bytes)(format, pack_rgba8(color));
}

LANE_FN void store_strip(char *pixels, ptrdiff_t stride, const vuint *strip) {
    vuint pairs[STRIP_ROWS];
#pragma GCC unroll 2
    for (int i = 0; i < STRIP_ROWS; i += 2) {
        pairs[i] = shuffle(strip[i], strip[i + 1], LOWER_ROWS);
        pairs[i + 1] = shuffle(strip[i], strip[i + 1], UPPER_ROWS);
    }
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
#if FRAG_LANES == 16
        store_lanes(pixels + 2 * i * stride, shuffle(pairs[i], pairs[i + 2], LOW_HALVES));
        store_lanes(pixels + (2 * i + 1) * stride, shuffle(pairs[i], pairs[i + 2], HIGH_HALVES));
#else
        store_lanes(pixels + i * stride, pairs[i]);
#endif
    }
}

/* Stores a whole block in a format of four bytes. `format` and `opaque` are constants. */
LANE_FN void store_bytes(char *pixels, ptrdiff_t stride, const float *rows, frag_format format,
                         bool opaque) {
#pragma GCC unroll 4
    for (int y = 0; y < FRAG_BLOCK_ROWS; y += STRIP_ROWS, pixels += STRIP_ROWS * stride)
#pragma GCC unroll 4
        for (int x = 0; x < FRAG_BLOCK_COLUMNS; x += FRAG_LANES) {
            vuint strip[STRIP_ROWS];
#pragma GCC unroll 4
            for (int i = 0; i < STRIP_ROWS; i++)
                strip[i] =
                    bytes_at(rows + COLUMN_AT(x + i * FRAG_BLOCK_WIDTH(true), y), format, opaque);
            store_strip(pixels + 4 * x, stride, strip);
        }
}

/* The same, in 16 bits or in floats. */
LANE_FN void store_deep(char *pixels, ptrdiff_t stride, const float *rows, frag_format format,
                        unsigned flags) {
    const frag_tile tile = {.pixels = pixels, .stride = stride};
    const unsigned all_lanes = (1U << FRAG_LANES) - 1;
#pragma GCC unroll 16
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        const int x = FRAG_MORTON_X(i), y = FRAG_MORTON_Y(i);
        if (format == FRAG_RGBA32F)
            store_floats(&tile, x, y, color_at(rows + i), flags, all_lanes);
        else
            FRAG_(store_as)(format, &tile, x, y, true, color_at(rows + i), all_lanes);
    }
}

/* Stores a block that lies inside the tile and has no discarded pixel. */
typedef void block_store(char *pixels, ptrdiff_t stride, const float *rows);

#define BLOCK_STORE(name, store, ...)                                     \
    static void name(char *pixels, ptrdiff_t stride, const float *rows) { \
        store(pixels, stride, rows, __VA_ARGS__);                         \
    }

BLOCK_STORE(store_rgba8, store_bytes, FRAG_RGBA8, false)
BLOCK_STORE(store_opaque_rgba8, store_bytes, FRAG_RGBA8, true)
BLOCK_STORE(store_bgra8, store_bytes, FRAG_BGRA8, false)
BLOCK_STORE(store_rgba16, store_deep, FRAG_RGBA16, 0)
BLOCK_STORE(store_rgba32f, store_deep, FRAG_RGBA32F, 0)
BLOCK_STORE(store_tidy_rgba32f, store_deep, FRAG_RGBA32F, FRAG_SHADER_OWN_NANS)

/* NULL if blocks may have holes. */
LANE_FN block_store *store_for(frag_format format, unsigned flags) {
    if (flags & FRAG_SHADER_DISCARDS) return NULL;
    switch (format) {
    case FRAG_RGBA8: return flags & FRAG_SHADER_OPAQUE ? store_opaque_rgba8 : store_rgba8;
    case FRAG_BGRA8: return store_bgra8;
    case FRAG_RGBA16: return store_rgba16;
    default: return flags & FRAG_SHADER_OWN_NANS ? store_tidy_rgba32f : store_rgba32f;
    }
}

/* For a block on the edge of the tile, or with discarded pixels. */
static void store_ragged(const frag_tile *tile, int x, int y, const float *rows, int count,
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
