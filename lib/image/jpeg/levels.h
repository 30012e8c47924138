/* <softfrag/lanes.h> with the two steps between narrow and wide lanes that compilers do not find
 * from vector extensions. Like that header, this comes last and is read for each instruction set.
 *
 * load_shorts(from)        FRAG_LANES int16_t, widened
 * pack_levels(a, b, c, d)  the four, each clamped to 0..255, as the bytes of a word; they must fit
 *                          16 bits */
#include "image/read/vectors.h"

#include "image/bytes.h"

#define vsigned LANES(vsigned)
#define clamp_levels LANES(clamp_levels)
#define load_shorts LANES(load_shorts)
#define pack_levels LANES(pack_levels)

typedef int16_t vsigned __attribute__((vector_size(VBYTES)));

LANE_FN vshort clamp_levels(vsigned x) { return (vshort)((x & (x > 0)) | (x > 255)) & 255; }

/* Of the 16-bit lanes of two vectors: the even ones in pairs, and the odd ones. */
#define pair_even(a, b) (((vuint)(a)&0xffff) | (vuint)(b) << 16)
#define pair_odd(a, b) ((vuint)(a) >> 16 | ((vuint)(b)&0xffff0000))

/* The packing instructions leave each four words as aaaa bbbb cccc dddd, for this shuffle to
 * transpose. */
#define TRANSPOSE_BYTES ((lane_index() & 3) * 0x01010101 + 0x0c080400)

#if FRAG_TARGET == FRAG_AVX512
LANE_FN vint load_shorts(const void *from) {
    return (vint)_mm512_cvtepi16_epi32(_mm256_loadu_si256(from));
}

LANE_FN vuint pack_levels(vint a, vint b, vint c, vint d) {
    __m512i planes = _mm512_packus_epi16(_mm512_packs_epi32((__m512i)a, (__m512i)b),
                                         _mm512_packs_epi32((__m512i)c, (__m512i)d));
    return (vuint)_mm512_shuffle_epi8(planes, (__m512i)TRANSPOSE_BYTES);
}
#elif FRAG_TARGET == FRAG_AVX2
LANE_FN vint load_shorts(const void *from) {
    return (vint)_mm256_cvtepi16_epi32(_mm_loadu_si128(from));
}

LANE_FN vuint pack_levels(vint a, vint b, vint c, vint d) {
    __m256i planes = _mm256_packus_epi16(_mm256_packs_epi32((__m256i)a, (__m256i)b),
                                         _mm256_packs_epi32((__m256i)c, (__m256i)d));
    return (vuint)_mm256_shuffle_epi8(planes, (__m256i)TRANSPOSE_BYTES);
}
#elif FRAG_TARGET == FRAG_NEON
LANE_FN vint load_shorts(const void *from) { return vmovl_s16(vld1_s16(from)); }

LANE_FN vuint pack_levels(vint a, vint b, vint c, vint d) {
    uint8x8_t ab = vqmovun_s16(vuzp1q_s16((int16x8_t)a, (int16x8_t)b));
    uint8x16_t planes = vqmovun_high_s16(ab, vuzp1q_s16((int16x8_t)c, (int16x8_t)d));
    return (vuint)vqtbl1q_u8(planes, (uint8x16_t)TRANSPOSE_BYTES);
}
#else
LANE_FN vint load_shorts(const void *from) {
    return (vint)zip_shorts((i16x8){0}, (i16x8)load_half(from)) >> 16;
}

LANE_FN vuint pack_levels(vint a, vint b, vint c, vint d) {
    return (vuint)(clamp_levels((vsigned)pair_even(a, c)) | clamp_levels((vsigned)pair_even(b, d))
                                                                << 8);
}
#endif
