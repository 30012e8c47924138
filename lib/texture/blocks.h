/* Quick ways to read a float buffer at full size. A block of pixels mostly reads a block of texels
 * of the same shape, at or near its own place, or else one texel that holds some state. The first
 * lane then says where all of them lie, so a few whole loads do. Each way returns false if it does
 * not apply, and otherwise gives the same bits as the general one. */

#define BLOCK_WIDTH FRAG_BLOCK_WIDTH(true)
#define BLOCK_HEIGHT FRAG_BLOCK_HEIGHT(true)

LANE_FN bool is_buffer(frag_format format, frag_texture_kind kind, const frag_texture *texture) {
    return format == FRAG_RGBA32F && kind == FRAG_TEXTURE_2D && !texture->sampler.flip;
}

LANE_FN const char *first_texel(const frag_texture_level *level, vint x, vint row) {
    return level->texels + row[0] * level->stride + x[0] * (ptrdiff_t)sizeof(texel);
}

/* Whether the lanes' texels form a block that lies inside the level, with `margin` more to its
 * right and below it. Rows count down, and so against the lanes. */
LANE_FN bool is_block(const frag_texture_level *level, vint x, vint row, int margin) {
    int left = x[0], bottom = row[0];
    return left >= 0 && left <= level->width - BLOCK_WIDTH - margin && bottom >= BLOCK_HEIGHT - 1 &&
           bottom < level->height - margin &&
           !any_bits((x ^ (left + lane_x(true))) | (row ^ (bottom - lane_y(true))));
}

/* A blur reads more rows at once than the processor's own prefetching follows. */
LANE_FN void prefetch_blocks(const char *start, ptrdiff_t stride) {
    enum { AHEAD = 4 * FRAG_MAX_LOOKUPS * sizeof(texel) };
#pragma GCC unroll 4
    for (int up = 0; up < BLOCK_HEIGHT; up++) prefetch_near(start - up * stride, AHEAD);
}

/* One whole texel for each quad: the one `right` and `up` from the quad's first. */
LANE_FN vfloat in_quads(const char *start, ptrdiff_t stride, int right, int up) {
    const char *near = start - up * stride + (right == 2 ? sizeof(texel) : 0);
    const char *far = FRAG_LANES == 16 ? near - 2 * stride : near + sizeof(vfloat);
    vfloat a = as_float(load_lanes(near)), b = as_float(load_lanes(far));
    return right ? shuffle(a, b, ODD_TEXELS) : shuffle(a, b, EVEN_TEXELS);
}

LANE_FN bool fetch_block(const frag_texture_level *level, vint x, vint row, vec4 *color) {
    if (is_block(level, x, row, 0)) {
        const char *start = first_texel(level, x, row);
        prefetch_blocks(start, level->stride);
        vfloat pixels[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) pixels[i] = in_quads(start, level->stride, i % 2, i / 2);
        *color = to_channels(FRAG_RGBA32F, pixels);
        return true;
    }
    if (any_bits((x ^ x[0]) | (row ^ row[0])) || (unsigned)x[0] >= (unsigned)level->width ||
        (unsigned)row[0] >= (unsigned)level->height)
        return false;
    const uint32_t *one = (const uint32_t *)first_texel(level, x, row);
    *color = (vec4){as_float(one[0]), as_float(one[1]), as_float(one[2]), as_float(one[3])};
    return true;
}

LANE_FN bool index_block(const frag_texture_level *level, vec4 *io) {
    vint row = (vint)((uint32_t)level->height - 1 - as_uint(io->y));
    return !any_bits((vint)io->z | (vint)io->w) && fetch_block(level, (vint)io->x, row, io);
}

/* The wrap mode matters only outside the level, where fetch_block refuses the index. */
LANE_FN vint unwrapped(vfloat position, int length) {
    return to_index(floor(clamp(position, -1, (float)length)));
}

LANE_FN bool nearest_block(const frag_texture_level *level, vec4 *io) {
    vint x = unwrapped(io->x * (float)level->width, level->width);
    vint y = unwrapped(io->y * (float)level->height, level->height);
    return fetch_block(level, x, level->height - 1 - y, io);
}

LANE_FN bool filter_block(const frag_texture_level *level, vec4 *io) {
    const int width = level->width * FRAG_SUBTEXELS, height = level->height * FRAG_SUBTEXELS;
    vint x = to_index(saturate(io->x) * (float)width + 0.5f) - FRAG_SUBTEXELS / 2;
    vint y = height - FRAG_SUBTEXELS / 2 - to_index(saturate(io->y) * (float)height + 0.5f);
    vint column = x >> FRAG_SUBTEXEL_BITS, row = y >> FRAG_SUBTEXEL_BITS;
    if (!any_bits((x | y) & (FRAG_SUBTEXELS - 1))) return fetch_block(level, column, row, io);
    if (!is_block(level, column, row, 1)) return false;
    const char *start = first_texel(level, column, row);
    prefetch_blocks(start, level->stride);
    vfloat pixels[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        vfloat corners[4];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            corners[k] = in_quads(start, level->stride, i % 2 + k % 2, i / 2 - k / 2);
        pixels[i] = blend_corners(FRAG_RGBA32F, corners, x, y, i);
    }
    *io = tidy_blends(FRAG_RGBA32F, to_channels(FRAG_RGBA32F, pixels), x | y);
    return true;
}
