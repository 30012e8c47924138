/* Texels of 16 or 32 bits a channel, a whole one in each group of four lanes. They are blended in
 * that form, and only the results are sorted into channels. */
#define shorts FRAG_(narrow)

#define WIDE_TEXELS (FRAG_LANES / 4) /* in a vector */
#define EVEN_TEXELS(i) ((i) / 4 * 8 + (i) % 4)
#define ODD_TEXELS(i) (EVEN_TEXELS(i) + 4)

DEFINE_HALVES(LANE_FN, to_halves, from_halves, vfloat, vint)

#define NARROW_LANE(i) narrow[i]

/* RGBA16 stays in its own units. GCC 12 would convert a wide vector in two halves, but makes one
 * instruction of a list of its lanes. */
LANE_FN vfloat widen_shorts(frag_format format, shorts narrow) {
#if FRAG_LANES > 4
    if (format == TEXEL_HALVES) return FRAG_(from_float16)(narrow);
    return to_float(((vint){FRAG_EACH_LANE(NARROW_LANE)}));
#else
    vint words = __builtin_convertvector(narrow, vint);
    return format == TEXEL_HALVES ? from_halves(words) : to_float(words);
#endif
}

/* For RGBA16, the values must be in range. */
LANE_FN shorts narrow_to_shorts(frag_format format, vfloat wide) {
    if (format == FRAG_RGBA16) return __builtin_convertvector(to_index(wide + 0.5f), shorts);
#if FRAG_LANES > 4
    return FRAG_(to_float16)(tidy_nan(wide));
#else
    return __builtin_convertvector(to_halves(wide), shorts);
#endif
}

typedef float unaligned_floats __attribute__((vector_size(16), aligned(4), may_alias));

#define TEXEL_AS(type, quad) (*(const type *)(texels + (ptrdiff_t)index[4 * (quad)] * 4))
#define FLOAT_TEXEL(quad) TEXEL_AS(unaligned_floats, quad)
#define NARROW_TEXEL(quad) TEXEL_AS(unaligned_double, quad)

/* The texels at words index[0], index[4] and so on: those of one pixel of each quad. */
LANE_FN vfloat pick_texels(frag_format format, const char *texels, const volatile int32_t *index) {
    typedef double unaligned_double __attribute__((aligned(4), may_alias));
    typedef double narrow_texels __attribute__((vector_size(sizeof(shorts))));
    if (format == FRAG_RGBA32F) return join_quads(FRAG_EACH_QUAD(FLOAT_TEXEL));
    return widen_shorts(format, (shorts)(narrow_texels){FRAG_EACH_QUAD(NARROW_TEXEL)});
}

#define LOW_PAIRS(i) (((i) & ~3) + ((i) >> 1 & 1) + ((i)&1) * FRAG_LANES)
#define HIGH_PAIRS(i) (LOW_PAIRS(i) + 2)

/* From the texels of each quad's four pixels: a 4x4 transpose. */
LANE_FN vec4 to_channels(frag_format format, const vfloat pixels[4]) {
    vfloat rg02 = shuffle(pixels[0], pixels[2], LOW_PAIRS);
    vfloat ba02 = shuffle(pixels[0], pixels[2], HIGH_PAIRS);
    vfloat rg13 = shuffle(pixels[1], pixels[3], LOW_PAIRS);
    vfloat ba13 = shuffle(pixels[1], pixels[3], HIGH_PAIRS);
    vec4 color = {shuffle(rg02, rg13, LOW_PAIRS), shuffle(rg02, rg13, HIGH_PAIRS),
                  shuffle(ba02, ba13, LOW_PAIRS), shuffle(ba02, ba13, HIGH_PAIRS)};
    return format == FRAG_RGBA16 ? scale4(color, 1.0f / 65535) : color;
}
