/* Bilinear filtering of an RGBA8 picture at full size, which is most of the work of image filters
 * and transitions. There are three ways to the same bits, tried in turn. The lanes may read a block
 * of texels shaped like their block of pixels, so that whole rows can be loaded; or each vector may
 * read one small window; or else each lane loads its own texels. */

typedef struct byte_block {
    const char *first;  /* the first lane's texel */
    ptrdiff_t up, down; /* bytes to the texel of the pixel above, and to the next row in memory */
    bool centered;      /* every lane is on its texel's centre */
} byte_block;

/* Where a vector lies in its call's block of pixels. */
#define VECTOR_X(i) FRAG_MORTON_X((i)*FRAG_LANES)
#define VECTOR_Y(i) FRAG_MORTON_Y((i)*FRAG_LANES)

/* `x` and `y` are positions, as position_on gives them. */
LANE_FN bool find_byte_block(byte_block *block, addressing how, const frag_texture_level *level,
                             const vint *x, const vint *y, int count) {
    enum { LONGEST_SIDE = 8 };
    const int column = x[0][0] >> FRAG_SUBTEXEL_BITS, row = y[0][0] >> FRAG_SUBTEXEL_BITS;
    const int up = how.upright ? -1 : 1;
    const vint across = (column + lane_x(true)) * FRAG_SUBTEXELS;
    const vint rows = (how.upright ? row - lane_y(true) : row + lane_y(true)) * FRAG_SUBTEXELS;
    vint astray = lanes_int(0);
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        astray |= ((x[i] - VECTOR_X(i) * FRAG_SUBTEXELS) ^ across) |
                  ((y[i] - VECTOR_Y(i) * up * FRAG_SUBTEXELS) ^ rows);
    if (any_bits(astray & -FRAG_SUBTEXELS)) return false;
    *block = (byte_block){level->texels + row * level->stride + column * (ptrdiff_t)4,
                          up * level->stride, level->stride, !any_bits(astray)};
    return block->centered || how.border ||
           (column >= 0 && column < level->width - LONGEST_SIDE && row >= LONGEST_SIDE &&
            row < level->height - LONGEST_SIDE);
}

#define ROW_OF_BYTES(row) (*(const unaligned_floats *)(first + (row)*up))

/* One vector's texels. */
LANE_FN vuint load_byte_block(const char *first, ptrdiff_t up) {
#if FRAG_LANES == 4
    return (vuint)FRAG_(load_two)(first, 0, (int32_t)(up / 4));
#else
    return (vuint)FRAG_(in_rows)(join_quads(FRAG_EACH_QUAD(ROW_OF_BYTES)), true);
#endif
}

LANE_FN texel_pair load_block_pairs(const char *first, ptrdiff_t up) {
    return pair_up(load_byte_block(first, up), load_byte_block(first + 4, up));
}

LANE_FN vec4 filter_byte_block(const byte_block *block, int vector, vint x, vint y) {
    const ptrdiff_t up = block->up;
    const char *first = block->first + VECTOR_X(vector) * (ptrdiff_t)4 + VECTOR_Y(vector) * up;
    if (VECTOR_X(vector) == 0) prefetch_blocks(first, -up);
    if (block->centered) return unpack_bytes(load_byte_block(first, up));
    return blend_bytes(load_block_pairs(first, up), load_block_pairs(first + block->down, up),
                       x & (FRAG_SUBTEXELS - 1), to_float(y & (FRAG_SUBTEXELS - 1)));
}

/* A warped picture is still read mostly from left to right. */
LANE_FN void prefetch_taps(const char *texels, const taps *at) {
    enum { AHEAD = 128 };
    const volatile int32_t *upper = at->corners[0][0].each, *lower = at->corners[1][0].each;
    prefetch_near(texels, upper[0] * (ptrdiff_t)4 + AHEAD);
    prefetch_near(texels, lower[2] * (ptrdiff_t)4 + AHEAD);
}

#if FRAG_LANES == 16
/* False, having done nothing, unless each vector reads one window inside the level. With eight
 * lanes a permute takes three instructions, and plain loads are faster. */
LANE_FN bool filter_windows(const frag_texture_level *level, const vint *x, const vint *y, vec4 *io,
                            int count) {
    texel_window windows[FRAG_MAX_LOOKUPS];
    vint outside = lanes_int(0);
    int margins = 0;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        const texel_window w = windows[i] =
            window_around(&(lane_indices){x[i]}, &(lane_indices){y[i]});
        outside |= w.outside;
        margins |= w.left | w.top | (level->width - FRAG_WINDOW_WIDTH - w.left) |
                   (level->height - FRAG_WINDOW_HEIGHT - w.top);
    }
    if (margins < 0 || any(outside < 0)) return false;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        io[i] = filter_window(level->texels, level->stride, &windows[i]);
    return true;
}
#endif

LANE_FN void filter_picture(frag_wrap wrap, const frag_texture *texture, vec4 *io, int count) {
    addressing how = addressing_of(FRAG_RGBA8, FRAG_TEXTURE_2D, texture, NULL);
    how.wrap = wrap;
    const lane_level level = level_of(texture, 0);
    vint x[FRAG_MAX_LOOKUPS], y[FRAG_MAX_LOOKUPS];
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        x[i] = position_on(how, 0, io[i].x, level.width);
        y[i] = position_on(how, 1, io[i].y, level.height);
    }
    byte_block block;
    if (find_byte_block(&block, how, texture->levels, x, y, count)) {
#pragma GCC unroll 4
        for (int i = 0; i < count; i++) io[i] = filter_byte_block(&block, i, x[i], y[i]);
        return;
    }
#if FRAG_LANES == 16
    if (filter_windows(texture->levels, x, y, io, count)) return;
#endif
    taps at[FRAG_MAX_LOOKUPS];
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) locate_in_layer(at + i, how, level, x[i], y[i], lanes_int(0));
    for (int i = 0; i < count; i += 2) prefetch_taps(texture->levels[0].texels, at + i);
    for (int i = 0; i < count; i++) io[i] = filter_bytes(texture->levels[0].texels, at + i);
}

/* A copy for each count, so that the positions stay in registers. */
#define PICTURE_SAMPLER(name, wrap, count)                                           \
    static __attribute__((noinline)) void name(const frag_texture *restrict texture, \
                                               vec4 *restrict io) {                  \
        filter_picture(wrap, texture, io, count);                                    \
    }
PICTURE_SAMPLER(filter_one, texture->sampler.wrap, 1)
PICTURE_SAMPLER(filter_two, texture->sampler.wrap, 2)
PICTURE_SAMPLER(filter_four, texture->sampler.wrap, FRAG_MAX_LOOKUPS)
PICTURE_SAMPLER(filter_four_clamped, FRAG_WRAP_CLAMP, FRAG_MAX_LOOKUPS)

LANE_FN bool is_picture(frag_format format, frag_texture_kind kind, const int *offset) {
    return format == FRAG_RGBA8 && kind == FRAG_TEXTURE_2D && !offset;
}

LANE_FN void sample_picture(const frag_texture *texture, vec4 *io, int count) {
    if (count == FRAG_MAX_LOOKUPS) {
        (texture->sampler.wrap == FRAG_WRAP_CLAMP ? filter_four_clamped : filter_four)(texture, io);
        return;
    }
    if (count & 2) filter_two(texture, io);
    if (count & 1) filter_one(texture, io + count - 1);
}
