/* Bilinear filtering of RGBA8 texels: the core of the library's samplers, and of the skybox.
 *
 * As on a GPU, a position is rounded to 1/256 of a texel. Every product and sum here is then a
 * whole number below 2^24 and so exact, which lets each way of loading the texels add them in its
 * own order, fused or not, for the same bits. */
#define FRAG_SUBTEXEL_BITS 8
#define FRAG_SUBTEXELS (1 << FRAG_SUBTEXEL_BITS)

/* Rows of 32-bit texels. */
typedef struct FRAG_(plane) {
    const char *texels;
    ptrdiff_t stride;
    int width, height;
} FRAG_(plane);

/* Indices to read one at a time. Through memory is cheaper than out of a wide register, which is
 * what a compiler would do unless they were read as volatile. */
typedef union FRAG_(indices) {
    vint together;
    int32_t each[FRAG_LANES];
} FRAG_(indices);

/* In subtexels from the first texel's centre, and short of the last one's. */
typedef struct FRAG_(position) {
    FRAG_(indices) x, y;
} FRAG_(position);

typedef struct FRAG_(texel_pair) {
    vuint left, right;
} FRAG_(texel_pair);

/* The 2x2 texels around a position, with the rows in either order. Shares are in subtexels. */
typedef struct FRAG_(footprint) {
    FRAG_(texel_pair) rows[2];
    vfloat right_share, second_share;
} FRAG_(footprint);

LANE_FN vfloat FRAG_(exact_mad)(vfloat a, vfloat b, vfloat c) {
    return FRAG_TARGET == FRAG_PORTABLE ? a * b + c : fma(a, b, c);
}

/* A byte is masked where it lies, and the scale undoes its place. The top one is moved, to keep it
 * clear of the sign. */
LANE_FN vfloat FRAG_(blend_byte)(const FRAG_(footprint) * at, const vfloat weights[4],
                                 int channel) {
    const int shift = channel == 3 ? 24 : 0, place = 8 * channel - shift;
    const vuint texels[4] = {at->rows[0].left, at->rows[0].right, at->rows[1].left,
                             at->rows[1].right};
    vfloat sum = to_float((vint)(texels[0] >> shift) & 0xff << place) * weights[0];
#pragma GCC unroll 3
    for (int i = 1; i < 4; i++)
        sum =
            FRAG_(exact_mad)(to_float((vint)(texels[i] >> shift) & 0xff << place), weights[i], sum);
    return sum * (1.0f / 255 / (FRAG_SUBTEXELS * FRAG_SUBTEXELS) / (float)(1 << place));
}

LANE_FN vec4 FRAG_(blend_bytes)(FRAG_(footprint) at) {
    vfloat right = at.right_share, left = FRAG_SUBTEXELS - right;
    vfloat second = at.second_share, other = FRAG_SUBTEXELS - second;
    const vfloat weights[4] = {left * other, right * other, left * second, right * second};
    return (vec4){FRAG_(blend_byte)(&at, weights, 0), FRAG_(blend_byte)(&at, weights, 1),
                  FRAG_(blend_byte)(&at, weights, 2), FRAG_(blend_byte)(&at, weights, 3)};
}

LANE_FN double FRAG_(load_pair)(const char *texels, int32_t index) {
    double pair; /* only as eight bytes that load straight into a vector register */
    __builtin_memcpy(&pair, texels + (ptrdiff_t)index * 4, sizeof pair);
    return pair;
}

#define FRAG_HALF_4(f, from) f(from), f((from) + 1)
#define FRAG_HALF_8(f, from) FRAG_4_LANES(f, from)
#define FRAG_HALF_16(f, from) FRAG_4_LANES(f, from), FRAG_4_LANES(f, (from) + 4)
#define FRAG_HALF_THE_LANES(f, from) FRAG_JOIN(FRAG_HALF_, FRAG_LANES)(f, from)
#define FRAG_LOAD_PAIR(i) FRAG_(load_pair)(texels, index[i])
#define FRAG_EVEN_LANE(i) (2 * (i))
#define FRAG_ODD_LANE(i) (2 * (i) + 1)

/* Texels index and index + 1. Plain loads of both at once beat the gather instructions. */
LANE_FN FRAG_(texel_pair) FRAG_(load_pairs)(const char *texels, const volatile int32_t *index) {
    typedef double pairs __attribute__((vector_size(sizeof(vuint))));
    vuint low = (vuint)(pairs){FRAG_HALF_THE_LANES(FRAG_LOAD_PAIR, 0)};
    vuint high = (vuint)(pairs){FRAG_HALF_THE_LANES(FRAG_LOAD_PAIR, FRAG_LANES / 2)};
    return (FRAG_(texel_pair)){shuffle(low, high, FRAG_EVEN_LANE),
                               shuffle(low, high, FRAG_ODD_LANE)};
}

LANE_FN FRAG_(footprint) FRAG_(load_scattered)(FRAG_(plane) plane, vint x, vint y) {
    FRAG_(indices)
    index = {(y >> FRAG_SUBTEXEL_BITS) * (int)(plane.stride / 4) + (x >> FRAG_SUBTEXEL_BITS)};
    return (FRAG_(footprint)){{FRAG_(load_pairs)(plane.texels, index.each),
                               FRAG_(load_pairs)(plane.texels + plane.stride, index.each)},
                              to_float(x & (FRAG_SUBTEXELS - 1)),
                              to_float(y & (FRAG_SUBTEXELS - 1))};
}

#if FRAG_LANES > 4
#include <softfrag/lanes/window.h>
#endif

#define filter_bytes(plane, position) FRAG_(filter_bytes)(plane, position)

LANE_FN vec4 FRAG_(filter_bytes)(FRAG_(plane) plane, const FRAG_(position) * position) {
    FRAG_(footprint) at;
#if FRAG_LANES > 4
    if (!__builtin_expect(FRAG_(load_window)(&at, plane, position), 1))
#endif
        at = FRAG_(load_scattered)(plane, position->x.together, position->y.together);
    return FRAG_(blend_bytes)(at);
}

/* Logarithms of a positive number from its bits, good enough to choose a mip level. The first joins
 * the powers of two by straight lines, up to 0.09 low; the second is within 0.008. */
#define scaled_log2(x, scale) (to_float((vint)as_uint(x) - (127 << 23)) * ((scale)*0x1p-23f))
#define rough_log2(x) FRAG_(rough_log2)(lanes(x))

LANE_FN vfloat FRAG_(rough_log2)(vfloat x) {
    vfloat past = as_float((as_uint(x) & 0x7fffff) | 127 << 23) - 1;
    return scaled_log2(x, 1) + 0.3466f * past * (1 - past);
}
