/* Bilinear filtering of RGBA8 texels: the core of the library's samplers, and of the skybox.
 *
 * As on a GPU, a position is rounded to 1/256 of a texel. Every product and sum here is then a
 * whole number below 2^24 and so exact, which lets each way of loading the texels add them in its
 * own order, fused or not, for the same bits. */
#define FRAG_SUBTEXEL_BITS 8
#define FRAG_SUBTEXELS (1 << FRAG_SUBTEXEL_BITS)

/* Indices to read one at a time. Through memory is cheaper than out of a wide register, which is
 * what a compiler would do unless they were read as volatile. */
#define lane_indices FRAG_(lane_indices)
typedef union lane_indices {
    vint together;
    int32_t each[FRAG_LANES];
} lane_indices;

/* A texel and the one to its right. Each word has two channels of the left one in its low half,
 * and the same of the right one in its high half. */
#define texel_pair FRAG_(texel_pair)
typedef struct texel_pair {
    vuint rg, ba;
} texel_pair;

#define pair_up(left, right) FRAG_(pair_up)(left, right)
/* The pairs that start at each index, which counts words. */
#define load_pairs(texels, indices) FRAG_(load_pairs)(texels, (indices)->each)
/* Only the left texels, whole. The right ones are still loaded. */
#define load_lefts(texels, indices) FRAG_(load_lefts)(texels, (indices)->each)
/* Two rows, in either order. The shares of their right texels and of the second row are in
 * subtexels. */
#define blend_bytes(first, second, right_share, second_share) \
    FRAG_(blend_bytes)(first, second, right_share, second_share)

/* wide.h describes these. */
#define load_eights(from, step) FRAG_(load_eights)(from, step)
#define permute(a, b, index) FRAG_(permute)(a, b, index)

#define vushort FRAG_(vushort)
typedef uint16_t vushort __attribute__((vector_size(sizeof(vuint))));

/* As shuffle, but `from` names both halves of lane i. */
#define FRAG_SHUFFLE_HALVES(a, b, from) \
    FRAG_SHUFFLE(vushort, (vushort)(a), (vushort)(b), FRAG_EACH_LANE(from))
#define FRAG_JOINED_HALVES(i) 2 * (i), 2 * (i) + 1 + 2 * FRAG_LANES

/* The low half of each word of a, and the high half of b's. */
LANE_FN vuint FRAG_(join_halves)(vuint a, vuint b) {
#if FRAG_TARGET == FRAG_AVX2
    return (vuint)FRAG_SHUFFLE_HALVES(a, b, FRAG_JOINED_HALVES);
#else
    return (a & 0xffff) | (b & 0xffff0000);
#endif
}

LANE_FN texel_pair FRAG_(pair_up)(vuint left, vuint right) {
    return (texel_pair){FRAG_(join_halves)(left, right << 16),
                        FRAG_(join_halves)(left >> 16, right)};
}

/* As doubles only so that they load straight into a vector register. */
LANE_FN frag_four_floats FRAG_(load_two)(const char *texels, int32_t first, int32_t second) {
    typedef double two_pairs __attribute__((vector_size(16)));
    double low, high;
    __builtin_memcpy(&low, texels + (ptrdiff_t)first * 4, sizeof low);
    __builtin_memcpy(&high, texels + (ptrdiff_t)second * 4, sizeof high);
    return (frag_four_floats)(two_pairs){low, high};
}

#define FRAG_TWO_PAIRS(quad) FRAG_(load_two)(texels, index[4 * (quad)], index[4 * (quad) + 1])

/* Two pairs for each quad of lanes: those of index[0] and index[1], of index[4] and index[5]... */
LANE_FN vuint FRAG_(load_half)(const char *texels, const volatile int32_t *index) {
    return (vuint)join_quads(FRAG_EACH_QUAD(FRAG_TWO_PAIRS));
}

/* Of the eight bytes that each lane loaded, the first four and the second four. */
#define FRAG_FIRST_WORD(i) (((i) & ~3) + (i) % 2 * 2 + ((i) >> 1 & 1) * FRAG_LANES)
#define FRAG_SECOND_WORD(i) (FRAG_FIRST_WORD(i) + 1)

/* Plain loads beat the gather instructions. */
LANE_FN vuint FRAG_(load_lefts)(const char *texels, const volatile int32_t *index) {
    return shuffle(FRAG_(load_half)(texels, index), FRAG_(load_half)(texels, index + 2),
                   FRAG_FIRST_WORD);
}

/* Halves 0 1 2 3 of each pair become 0 2 1 3. This names the two of word i. */
#define FRAG_PAIRED_HALVES(i) 2 * (i) - (i) % 2, 2 * (i) - (i) % 2 + 2

LANE_FN vfloat FRAG_(pair_halves)(vuint pairs) {
    return (vfloat)FRAG_SHUFFLE_HALVES(pairs, pairs, FRAG_PAIRED_HALVES);
}

LANE_FN texel_pair FRAG_(load_pairs)(const char *texels, const volatile int32_t *index) {
    vfloat a = FRAG_(pair_halves)(FRAG_(load_half)(texels, index));
    vfloat b = FRAG_(pair_halves)(FRAG_(load_half)(texels, index + 2));
    return (texel_pair){(vuint)shuffle(a, b, FRAG_FIRST_WORD),
                        (vuint)shuffle(a, b, FRAG_SECOND_WORD)};
}

/* The first or the second channel of a row's pair, blended. */
LANE_FN vfloat FRAG_(blend_across)(vuint pair, bool second, vint across) {
    vushort halves = (vushort)pair;
    return to_float(
        FRAG_(dot_halves)((vuint)(second ? halves >> 8 : halves & 0xff), (vuint)across));
}

LANE_FN vfloat FRAG_(blend_byte)(vuint one, vuint two, bool second, vint across, vfloat down) {
    vfloat near = FRAG_(blend_across)(one, second, across) * (FRAG_SUBTEXELS - down);
    vfloat far = FRAG_(blend_across)(two, second, across);
    vfloat sum = FRAG_TARGET == FRAG_PORTABLE ? far * down + near : fma(far, down, near);
    return sum * (1.0f / 255 / (FRAG_SUBTEXELS * FRAG_SUBTEXELS));
}

LANE_FN vec4 FRAG_(blend_bytes)(texel_pair one, texel_pair two, vint right_share, vfloat down) {
    vint across = (right_share << 16) + (FRAG_SUBTEXELS - right_share);
    return (vec4){FRAG_(blend_byte)(one.rg, two.rg, false, across, down),
                  FRAG_(blend_byte)(one.rg, two.rg, true, across, down),
                  FRAG_(blend_byte)(one.ba, two.ba, false, across, down),
                  FRAG_(blend_byte)(one.ba, two.ba, true, across, down)};
}

/* The place may lie outside the texture, which a prefetch does not mind but a pointer would. */
#define prefetch_near(texels, bytes) FRAG_(prefetch_near)(texels, bytes)

LANE_FN void FRAG_(prefetch_near)(const char *texels, ptrdiff_t bytes) {
    uintptr_t address = (uintptr_t)texels + (uintptr_t)bytes;
    __builtin_prefetch((const void *)address); /* NOLINT(performance-no-int-to-ptr) */
}

/* Logarithms of a positive number from its bits, good enough to choose a mip level. The first joins
 * the powers of two by straight lines, up to 0.09 low; the second is within 0.008. */
#define scaled_log2(x, scale) (to_float((vint)as_uint(x) - (127 << 23)) * ((scale)*0x1p-23f))
#define rough_log2(x) FRAG_(rough_log2)(lanes(x))

LANE_FN vfloat FRAG_(rough_log2)(vfloat x) {
    vfloat past = as_float((as_uint(x) & 0x7fffff) | 127 << 23) - 1;
    return scaled_log2(x, 1) + 0.3466f * past * (1 - past);
}
