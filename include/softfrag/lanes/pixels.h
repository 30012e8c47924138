/* Which pixel each lane holds, and storing the lanes' colours there.
 *
 * A vector covers a row of pixels, or a block of 2x2 quads (4x4 pixels at 16 lanes, 4x2 at 8).
 * A quad is four adjacent lanes: lower left, lower right, upper left, upper right. */
#define FRAG_QUAD_X(i) (((i)&1) | ((i) >> 1 & 2))
#define FRAG_QUAD_Y(i) (((i) >> 1 & 1) | ((i) >> 2 & 2))
#define FRAG_BLOCK_WIDTH(quads) (!(quads) ? FRAG_LANES : FRAG_LANES == 4 ? 2 : 4)
#define FRAG_BLOCK_HEIGHT(quads) (FRAG_LANES / FRAG_BLOCK_WIDTH(quads))
#define lane_x(quads) ((quads) ? (vint){FRAG_EACH_LANE(FRAG_QUAD_X)} : lane_index())
#define lane_y(quads) ((quads) ? (vint){FRAG_EACH_LANE(FRAG_QUAD_Y)} : lanes_int(0))

#include <softfrag/lanes/derivatives.h>

#define pack_rgba8(color) FRAG_(pack_rgba8)(color)

LANE_FN vuint FRAG_(pack_rgba8)(vec4 color) {
    return pack_bytes(lesser(255, color.x * 255), lesser(255, color.y * 255),
                      lesser(255, color.z * 255), lesser(255, color.w * 255));
}

/* From RGBA8 to `format`, which is that or BGRA8; or back again. */
LANE_FN vuint FRAG_(order_bytes)(frag_format format, vuint pixels) {
    if (format == FRAG_RGBA8) return pixels;
    vuint red_blue = pixels & 0x00ff00ff;
    return (pixels ^ red_blue) | red_blue << 16 | red_blue >> 16;
}

/* Two channels of RGBA16. */
LANE_FN vuint FRAG_(pack_shorts)(vfloat low, vfloat high) {
    return (as_uint(saturate(low) * 65535 + 0x1p23f) & 0xffff) |
           as_uint(saturate(high) * 65535 + 0x1p23f) << 16;
}

#define FRAG_ZIP_LOW(i) ((i) / 2 + (i) % 2 * FRAG_LANES)
#define FRAG_ZIP_HIGH(i) (FRAG_ZIP_LOW(i) + FRAG_LANES / 2)

LANE_FN void FRAG_(zip)(vuint a, vuint b, vuint both[2]) {
    both[0] = shuffle(a, b, FRAG_ZIP_LOW);
    both[1] = shuffle(a, b, FRAG_ZIP_HIGH);
}

#define tidy_nan4(color) FRAG_(tidy_nan4)(color)

LANE_FN vec4 FRAG_(tidy_nan4)(vec4 color) {
    return (vec4){tidy_nan(color.x), tidy_nan(color.y), tidy_nan(color.z), tidy_nan(color.w)};
}

/* RGBA32F with every bit as given. */
LANE_FN void FRAG_(encode_floats)(vec4 color, vuint words[4]) {
    vuint rb[2], ga[2];
    FRAG_(zip)(as_uint(color.x), as_uint(color.z), rb);
    FRAG_(zip)(as_uint(color.y), as_uint(color.w), ga);
    FRAG_(zip)(rb[0], ga[0], words);
    FRAG_(zip)(rb[1], ga[1], words + 2);
}

/* The lanes' pixels as they lie in memory, in one, two or four vectors. */
LANE_FN void FRAG_(encode_pixels)(frag_format format, vec4 color, vuint words[4]) {
    if (FRAG_PIXEL_SIZE(format) == 4) {
        words[0] = FRAG_(order_bytes)(format, pack_rgba8(color));
    } else if (format == FRAG_RGBA16) {
        vuint rg = FRAG_(pack_shorts)(color.x, color.y), ba = FRAG_(pack_shorts)(color.z, color.w);
        FRAG_(zip)(rg, ba, words);
    } else {
        FRAG_(encode_floats)(tidy_nan4(color), words);
    }
}

#define FRAG_EVEN(i) (2 * (i))
#define FRAG_ODD(i) (2 * (i) + 1)

/* FRAG_LANES pixels from memory. The second form reads at most `count`, and fills up with zeros. */
#define load_pixels(format, from) FRAG_(load_pixels)(format, from)
#define load_some_pixels(format, from, count) FRAG_(load_some_pixels)(format, from, count)

LANE_FN vec4 FRAG_(load_pixels)(frag_format format, const void *from) {
    const char *at = from;
    vuint a = load_lanes(at);
    if (FRAG_PIXEL_SIZE(format) == 4) {
        a = FRAG_(order_bytes)(format, a);
        return (vec4){to_float((vint)(a & 255)) / 255, to_float((vint)(a >> 8 & 255)) / 255,
                      to_float((vint)(a >> 16 & 255)) / 255, to_float((vint)(a >> 24)) / 255};
    }
    vuint b = load_lanes(at + sizeof a);
    vuint even = shuffle(a, b, FRAG_EVEN), odd = shuffle(a, b, FRAG_ODD);
    if (format == FRAG_RGBA16)
        return (vec4){to_float((vint)(even & 65535)) / 65535, to_float((vint)(even >> 16)) / 65535,
                      to_float((vint)(odd & 65535)) / 65535, to_float((vint)(odd >> 16)) / 65535};
    vuint c = load_lanes(at + 2 * sizeof a), d = load_lanes(at + 3 * sizeof a);
    vuint even2 = shuffle(c, d, FRAG_EVEN), odd2 = shuffle(c, d, FRAG_ODD);
    return (vec4){(vfloat)shuffle(even, even2, FRAG_EVEN), (vfloat)shuffle(odd, odd2, FRAG_EVEN),
                  (vfloat)shuffle(even, even2, FRAG_ODD), (vfloat)shuffle(odd, odd2, FRAG_ODD)};
}

LANE_FN vec4 FRAG_(load_some_pixels)(frag_format format, const void *from, int count) {
    if (__builtin_expect(count >= FRAG_LANES, 1)) return load_pixels(format, from);
    vuint words[4] = {0};
    __builtin_memcpy(words, from, (size_t)count * FRAG_PIXEL_SIZE(format));
    return load_pixels(format, words);
}

/* From quads to rows, lowest first. A block four pixels wide swaps two bits of the lane's index. */
#define FRAG_QUADS_TO_ROWS(i) (FRAG_LANES == 4 ? (i) : ((i)&9) | ((i)&2) << 1 | ((i)&4) >> 1)

LANE_FN vfloat FRAG_(in_rows)(vfloat x, bool quads) {
    return quads ? shuffle(x, x, FRAG_QUADS_TO_ROWS) : x;
}

LANE_FN char *FRAG_(pixel_at)(const frag_tile *tile, int x, int y, size_t size) {
    return (char *)tile->pixels + (y - tile->box.y0) * tile->stride +
           (x - tile->box.x0) * (ptrdiff_t)size;
}

/* A vector at a time. GCC would move more than one through the stack, in pieces of 16 bytes. */
LANE_FN void FRAG_(copy_pixels)(void *to, const void *from, size_t bytes) {
    const size_t piece = bytes < sizeof(vuint) ? bytes : sizeof(vuint);
#pragma GCC unroll 4
    for (size_t at = 0; at < bytes; at += piece)
        __builtin_memcpy((char *)to + at, (const char *)from + at, piece);
}

/* Stores the encoded pixels whose bit in `keep` is set: a whole row at once where all are. */
LANE_FN void FRAG_(store_rows)(const frag_tile *tile, int x, int y, bool quads, size_t size,
                               const void *pixels, unsigned keep) {
    const int width = FRAG_BLOCK_WIDTH(quads), height = FRAG_BLOCK_HEIGHT(quads);
#pragma GCC unroll 4
    for (int row = 0; row < height; row++) {
        const unsigned whole = ((1U << width) - 1) << row * width;
        if ((keep & whole) != whole) continue;
        keep &= ~whole;
        FRAG_(copy_pixels)
        (FRAG_(pixel_at)(tile, x, y + row, size),
         (const char *)pixels + (size_t)(row * width) * size, (size_t)width * size);
    }
    for (; keep; keep &= keep - 1) {
        int i = __builtin_ctz(keep);
        __builtin_memcpy(FRAG_(pixel_at)(tile, x + i % width, y + i / width, size),
                         (const char *)pixels + (size_t)i * size, size);
    }
}

/* The lanes in `keep` that lie in the tile, in the order of rows. */
LANE_FN unsigned FRAG_(bits_to_store)(const frag_tile *tile, int x, int y, bool quads, vmask keep) {
    vint xs = x + lane_x(quads), ys = y + lane_y(quads);
    keep &= (xs >= tile->box.x0) & (xs < tile->box.x1) & (ys >= tile->box.y0) & (ys < tile->box.y1);
    return mask_bits((vmask)FRAG_(in_rows)((vfloat)keep, quads));
}

LANE_FN bool FRAG_(is_inside)(frag_box box, int x, int y, bool quads) {
    return x + FRAG_BLOCK_WIDTH(quads) <= box.x1 &&
           (!quads || (x >= box.x0 && y >= box.y0 && y + FRAG_BLOCK_HEIGHT(quads) <= box.y1));
}

/* `format` is a constant. */
LANE_FN void FRAG_(store_as)(frag_format format, const frag_tile *tile, int x, int y, bool quads,
                             vec4 color, unsigned bits) {
    vuint words[4];
    if (FRAG_PIXEL_SIZE(format) == 4) { /* one shuffle after packing, in place of four before */
        FRAG_(encode_pixels)(format, color, words);
        words[0] = as_uint(FRAG_(in_rows)(as_float(words[0]), quads));
    } else {
        vec4 rows = {FRAG_(in_rows)(color.x, quads), FRAG_(in_rows)(color.y, quads),
                     FRAG_(in_rows)(color.z, quads), FRAG_(in_rows)(color.w, quads)};
        FRAG_(encode_pixels)(format, rows, words);
    }
    FRAG_(store_rows)(tile, x, y, quads, FRAG_PIXEL_SIZE(format), words, bits);
}

/* Any format, ragged edges and discarded pixels: out of line, to keep the shader's loop small. */
LANE_FN void FRAG_(store_any)(const frag_tile *tile, int x, int y, bool quads, vec4 color,
                              vmask keep) {
    unsigned bits = FRAG_(bits_to_store)(tile, x, y, quads, keep);
    if (tile->format == FRAG_BGRA8) color = (vec4){color.z, color.y, color.x, color.w};
    if (FRAG_PIXEL_SIZE(tile->format) == 4)
        FRAG_(store_as)(FRAG_RGBA8, tile, x, y, quads, color, bits);
    else if (tile->format == FRAG_RGBA16)
        FRAG_(store_as)(FRAG_RGBA16, tile, x, y, quads, color, bits);
    else
        FRAG_(store_as)(FRAG_RGBA32F, tile, x, y, quads, color, bits);
}

#define FRAG_STORE_ANY(name, quads)                                                                \
    static __attribute__((noinline, unused)) void FRAG_(name)(                                     \
        const frag_tile *tile, int x, int y, vfloat r, vfloat g, vfloat b, vfloat a, vmask keep) { \
        FRAG_(store_any)(tile, x, y, quads, (vec4){r, g, b, a}, keep);                             \
    }
FRAG_STORE_ANY(store_any_row, false)
FRAG_STORE_ANY(store_any_quads, true)

/* Stores the vector whose lower left pixel is (x, y): the lanes in `keep` that lie in the tile.
 * `flags` are the shader's, and constant. */
#define store_block(tile, x, y, flags, color, keep) \
    FRAG_(store_block)(tile, x, y, flags, color, keep)

/* The usual case, with no call: every lane is stored. Otherwise it returns false. */
LANE_FN bool FRAG_(store_whole)(frag_format format, const frag_tile *tile, int x, int y,
                                unsigned flags, vec4 color, vmask keep) {
    const bool quads = flags & FRAG_SHADER_QUADS;
    bool whole =
        FRAG_(is_inside)(tile->box, x, y, quads) && (!(flags & FRAG_SHADER_DISCARDS) || all(keep));
    if (__builtin_expect(!whole, 0)) return false;
    if (flags & FRAG_SHADER_OPAQUE) color.w = lanes(1);
    FRAG_(store_as)(format, tile, x, y, quads, color, (1U << FRAG_LANES) - 1);
    return true;
}

LANE_FN void FRAG_(store_by_call)(const frag_tile *tile, int x, int y, unsigned flags, vec4 color,
                                  vmask keep) {
    (flags & FRAG_SHADER_QUADS ? FRAG_(store_any_quads) : FRAG_(store_any_row))(
        tile, x, y, color.x, color.y, color.z, flags & FRAG_SHADER_OPAQUE ? lanes(1) : color.w,
        flags & FRAG_SHADER_DISCARDS ? keep : lanes_int(-1));
}

LANE_FN void FRAG_(store_block)(const frag_tile *tile, int x, int y, unsigned flags, vec4 color,
                                vmask keep) {
    if (tile->format != FRAG_RGBA8 ||
        !FRAG_(store_whole)(FRAG_RGBA8, tile, x, y, flags, color, keep))
        FRAG_(store_by_call)(tile, x, y, flags, color, keep);
}
