/* From the places of texels to colours, for any kind of texture. */

LANE_FN vfloat share_of(vint position) {
    return to_float(position & (FRAG_SUBTEXELS - 1)) * (1.0f / FRAG_SUBTEXELS);
}

/* With a share of 0 the result is a, even if b is not finite. So a buffer that is read at its
 * texels' centres gives back what was stored. */
LANE_FN vfloat blend(frag_format format, vfloat a, vfloat b, vfloat share) {
    vfloat moved = a + (b - a) * share;
    if (format < FRAG_RGBA32F) return moved;
#if defined(__clang__)
    /* Otherwise it moves the choice into the sum, and adding zero changes a signalling NaN. */
    moved = tidy_nan(moved);
#endif
    return select(is_equal(share, 0), a, moved);
}

/* Processors make different NaNs, and a shader can see their bits. */
LANE_FN vec4 tidy_blends(frag_format format, vec4 color, vint position) {
    if (format < FRAG_RGBA32F || !any(is_nan((color.x + color.y) + (color.z + color.w))))
        return color;
    return select4((position & (FRAG_SUBTEXELS - 1)) != 0, tidy_nan4(color), color);
}

/* Between two layers, or two mip levels. */
LANE_FN vec4 blend_colors(frag_format format, vec4 a, vec4 b, vint position) {
    vfloat share = share_of(position);
    vec4 color = {blend(format, a.x, b.x, share), blend(format, a.y, b.y, share),
                  blend(format, a.z, b.z, share), blend(format, a.w, b.w, share)};
    return tidy_blends(format, color, position);
}

#define OF_PIXEL_0(i) ((i) & ~3)
#define OF_PIXEL_1(i) (OF_PIXEL_0(i) + 1)
#define OF_PIXEL_2(i) (OF_PIXEL_0(i) + 2)
#define OF_PIXEL_3(i) (OF_PIXEL_0(i) + 3)

/* One pixel's value in all four lanes of each quad. */
LANE_FN vfloat of_pixel(vfloat v, int pixel) {
    return pixel < 2 ? (pixel == 0 ? shuffle(v, v, OF_PIXEL_0) : shuffle(v, v, OF_PIXEL_1))
                     : (pixel == 2 ? shuffle(v, v, OF_PIXEL_2) : shuffle(v, v, OF_PIXEL_3));
}

/* Whole texels, for one pixel of each quad: the upper left and right, and the lower ones. */
LANE_FN vfloat blend_corners(frag_format format, const vfloat corners[4], vint x, vint y,
                             int pixel) {
    vfloat across = of_pixel(share_of(x), pixel);
    return blend(format, blend(format, corners[0], corners[1], across),
                 blend(format, corners[2], corners[3], across), of_pixel(share_of(y), pixel));
}

LANE_FN vec4 unpack_bytes(vuint word) {
    vec4 levels = {to_float((vint)word & 0xff), to_float((vint)(word >> 8) & 0xff),
                   to_float((vint)(word >> 16) & 0xff), to_float((vint)(word >> 24))};
    return scale4(levels, 1.0f / 255);
}

/* `paired` says that the next texel may be read too, which allows faster loads than a gather. */
LANE_FN vec4 load_bytes(const char *texels, const lane_indices *at, bool paired) {
    return unpack_bytes(paired ? load_lefts(texels, at) : gather(texels, at->together));
}

LANE_FN vec4 load_wide(frag_format format, const char *texels, const lane_indices *at) {
    vfloat pixels[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) pixels[i] = pick_texels(format, texels, at->each + i);
    return to_channels(format, pixels);
}

LANE_FN vec4 filter_bytes(const char *texels, const taps *at) {
    texel_pair rows[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++)
        rows[i] = __builtin_expect(at->paired, 1)
                      ? load_pairs(texels, at->corners[i])
                      : pair_up(gather(texels, at->corners[i][0].together),
                                gather(texels, at->corners[i][1].together));
    return blend_bytes(rows[0], rows[1], at->x & (FRAG_SUBTEXELS - 1),
                       to_float(at->y & (FRAG_SUBTEXELS - 1)));
}

LANE_FN vec4 filter_wide(frag_format format, const char *texels, const taps *at) {
    if (!any_bits((at->x | at->y) & (FRAG_SUBTEXELS - 1)))
        return load_wide(format, texels, at->corners[0]);
    vfloat pixels[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        vfloat corners[4];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            corners[k] = pick_texels(format, texels, at->corners[k / 2][k % 2].each + i);
        pixels[i] = blend_corners(format, corners, at->x, at->y, i);
    }
    return tidy_blends(format, to_channels(format, pixels), at->x | at->y);
}

LANE_FN vec4 load_depths(const char *texels, const lane_indices *at) {
    return make4(as_float(gather(texels, at->together)), 0, 0, 1);
}

LANE_FN vec4 filter_depths(const char *texels, const taps *at) {
    vec4 rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = blend_colors(FRAG_DEPTH32F, load_depths(texels, at->corners[i]),
                               load_depths(texels, at->corners[i] + 1), at->x);
    return blend_colors(FRAG_DEPTH32F, rows[0], rows[1], at->y);
}

LANE_FN vec4 load_texels(frag_format format, const char *texels, const lane_indices *at,
                         bool paired) {
    switch ((int)format) {
    case FRAG_RGBA8: return load_bytes(texels, at, paired);
    case FRAG_RGBA16: return load_wide(FRAG_RGBA16, texels, at);
    case FRAG_RGBA32F: return load_wide(FRAG_RGBA32F, texels, at);
    case FRAG_DEPTH32F: return load_depths(texels, at);
    default: return load_wide(TEXEL_HALVES, texels, at);
    }
}

/* One copy of the wide formats' code, which is long enough to be worth a call. */
static __attribute__((noinline)) void filter_other(vec4 *color, frag_format format,
                                                   const char *texels, const taps *at) {
    switch ((int)format) {
    case FRAG_RGBA16: *color = filter_wide(FRAG_RGBA16, texels, at); break;
    case FRAG_RGBA32F: *color = filter_wide(FRAG_RGBA32F, texels, at); break;
    case FRAG_DEPTH32F: *color = filter_depths(texels, at); break;
    default: *color = filter_wide(TEXEL_HALVES, texels, at);
    }
}

LANE_FN vec4 filter_taps(frag_format format, const char *texels, const taps *at) {
    if (format == FRAG_RGBA8) return filter_bytes(texels, at);
    vec4 color;
    filter_other(&color, format, texels, at);
    return (vec4){color.x, color.y, color.z, color.w};
}

LANE_FN vec4 filter_footprint(addressing how, const char *texels, const footprint *at) {
    vec4 color = filter_taps(how.format, texels, at->layers);
    if (how.kind != FRAG_TEXTURE_3D) return color;
    return blend_colors(how.format, color, filter_taps(how.format, texels, at->layers + 1), at->z);
}
