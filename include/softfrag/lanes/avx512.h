/* Sixteen lanes of AVX-512 (F, BW, DQ and VL). avx2.h explains the builtins and the packing. */
FRAG_TARGET_PUSH(FRAG_FEATURES_avx512)
#define FRAG_TARGET_NAME avx512
#define FRAG_LANES 16
#include <softfrag/lanes/wide.h>

#define FRAG_USUAL_ROUNDING 4

/* Builtins that the two compilers name differently. */
#if defined(__clang__)
#define FRAG_ALL_16 0xffff
#define frag_sqrt_avx512(x) __builtin_ia32_sqrtps512(x, FRAG_USUAL_ROUNDING)
#define frag_either_avx512 __builtin_ia32_selectps_512
#define FRAG_PICK512(op, a, b) __builtin_ia32_##op##ps512(a, b, FRAG_USUAL_ROUNDING)
#define FRAG_PACK512(op, result, a, b) __builtin_ia32_##op##512(a, b)
#else
#define FRAG_ALL_16 (-1)
#define frag_sqrt_avx512(x) \
    __builtin_ia32_sqrtps512_mask(x, (vfloat){0}, FRAG_ALL_16, FRAG_USUAL_ROUNDING)
#define frag_either_avx512(test, yes, no) __builtin_ia32_blendmps_512_mask(no, yes, test)
#define FRAG_PICK512(op, a, b) \
    __builtin_ia32_##op##ps512_mask(a, b, (vfloat){0}, -1, FRAG_USUAL_ROUNDING)
#define FRAG_PACK512(op, result, a, b) __builtin_ia32_##op##512_mask(a, b, (result){0}, -1)
#pragma GCC diagnostic push /* GCC's builtins disagree on whether a mask is signed */
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

LANE_FN unsigned FRAG_(mask_bits)(vmask mask) { return __builtin_ia32_cvtd2mask512(mask); }

LANE_FN vuint FRAG_(gather)(const void *words, vint index) {
    return (vuint)__builtin_ia32_gathersiv16si(lanes_int(0), words, index, FRAG_ALL_16, 4);
}

#define frag_fma_avx512(a, b, c) \
    __builtin_ia32_vfmaddps512_mask(a, b, c, FRAG_ALL_16, FRAG_USUAL_ROUNDING)
#define FRAG_ROUND512(x, how) \
    __builtin_ia32_rndscaleps_mask(x, how, (vfloat){0}, FRAG_ALL_16, FRAG_USUAL_ROUNDING)
#define frag_round_avx512(x) FRAG_ROUND512(x, 8)
#define frag_floor_avx512(x) FRAG_ROUND512(x, 9)
#define frag_lesser_avx512(a, b) FRAG_PICK512(min, a, b)
#define frag_greater_avx512(a, b) FRAG_PICK512(max, a, b)

typedef unsigned short vbool;
#define FRAG_COMPARE512(a, b, how) \
    ((vbool)__builtin_ia32_cmpps512_mask(a, b, how, 0xffff, FRAG_USUAL_ROUNDING))
#define frag_is_less_avx512(a, b) FRAG_COMPARE512(a, b, 17)
#define frag_is_at_most_avx512(a, b) FRAG_COMPARE512(a, b, 18)
#define frag_is_equal_avx512(a, b) FRAG_COMPARE512(a, b, 0)
#define frag_is_less_int_avx512(a, b) __builtin_ia32_cmpd512_mask(a, b, 1, 0xffff)
#define frag_is_equal_word_avx512(a, b) __builtin_ia32_cmpd512_mask((vint)(a), (vint)(b), 0, 0xffff)
#define frag_to_bool_avx512 __builtin_ia32_cvtd2mask512
#define frag_to_mask_avx512 __builtin_ia32_cvtmask2d512

/* select, any and none take both forms of a mask. Arithmetic on a vbool gives an int. */
#define FRAG_BY_FORM(name, mask) \
    _Generic(+(mask), int : frag_##name##_by_bits_avx512, default : frag_##name##_by_mask_avx512)
#define frag_select_avx512(mask, yes, no) FRAG_BY_FORM(select, mask)(mask, yes, no)
#define frag_any_avx512(mask) FRAG_BY_FORM(any, mask)(mask)
#define frag_none_avx512(mask) FRAG_BY_FORM(none, mask)(mask)

LANE_FN vfloat FRAG_(select_by_bits)(vbool bits, vfloat yes, vfloat no) {
    return either(bits, yes, no);
}

LANE_FN bool FRAG_(any_by_bits)(vbool bits) { return bits != 0; }
LANE_FN bool FRAG_(any_by_mask)(vmask mask) { return mask_bits(mask) != 0; }
LANE_FN vbool FRAG_(none_by_bits)(vbool bits) { return (vbool)~bits; }
LANE_FN vmask FRAG_(none_by_mask)(vmask mask) { return mask == 0; }

/* For exp2 and log2, which otherwise work on bits: x * 2^whole, and the two parts of x. */
LANE_FN vfloat FRAG_(scale)(vfloat x, vfloat whole) {
    return __builtin_ia32_scalefps512_mask(x, whole, x, FRAG_ALL_16, FRAG_USUAL_ROUNDING);
}

LANE_FN vfloat FRAG_(mantissa)(vfloat x) {
    enum { NAN_IF_NEGATIVE = 3 << 2 };
    return __builtin_ia32_getmantps512_mask(x, NAN_IF_NEGATIVE, x, FRAG_ALL_16,
                                            FRAG_USUAL_ROUNDING);
}

LANE_FN vfloat FRAG_(exponent)(vfloat x) {
    return __builtin_ia32_getexpps512_mask(x, x, FRAG_ALL_16, FRAG_USUAL_ROUNDING);
}

LANE_FN vint FRAG_(nearest_int)(vfloat x) {
    return __builtin_ia32_cvtps2dq512_mask(x, lanes_int(0), FRAG_ALL_16, FRAG_USUAL_ROUNDING);
}

LANE_FN vuint FRAG_(pack_bytes)(vfloat r, vfloat g, vfloat b, vfloat a) {
    typedef FRAG_(halves) halves;
    typedef char bytes __attribute__((vector_size(64)));
    halves rg = FRAG_PACK512(packssdw, halves, FRAG_(nearest_int)(r), FRAG_(nearest_int)(g));
    halves ba = FRAG_PACK512(packssdw, halves, FRAG_(nearest_int)(b), FRAG_(nearest_int)(a));
    bytes planes = FRAG_PACK512(packuswb, bytes, rg, ba);
    return (vuint)FRAG_PACK512(pshufb, bytes, planes,
                               (bytes)((lane_index() & 3) * 0x01010101 + 0x0c080400));
}

/* A macro, so that each quad is inserted before the next is loaded. Otherwise GCC spills. */
#if defined(__clang__)
#define FRAG_JOIN_FOURS(a, b) __builtin_shufflevector(a, b, FRAG_LANES_8(FRAG_SAME_LANE))
#define frag_join_quads_avx512(a, b, c, d)                                \
    __builtin_shufflevector(FRAG_JOIN_FOURS(a, b), FRAG_JOIN_FOURS(c, d), \
                            FRAG_EACH_LANE(FRAG_SAME_LANE))
#else
#define frag_join_quads_avx512(a, b, c, d)                                            \
    __extension__({                                                                   \
        vfloat frag_all = __builtin_ia32_ps512_ps(a);                                 \
        frag_all = __builtin_ia32_insertf32x4_mask(frag_all, b, 1, frag_all, 0xffff); \
        frag_all = __builtin_ia32_insertf32x4_mask(frag_all, c, 2, frag_all, 0xffff); \
        __builtin_ia32_insertf32x4_mask(frag_all, d, 3, frag_all, 0xffff);            \
    })
#endif

LANE_FN vint FRAG_(dot_halves)(vuint a, vuint b) {
    return FRAG_PACK512(pmaddwd, vint, (FRAG_(halves))a, (FRAG_(halves))b);
}

LANE_FN vuint FRAG_(load_eights)(const char *from, ptrdiff_t step) {
    float __attribute__((vector_size(32))) low, high;
    __builtin_memcpy(&low, from, sizeof low);
    __builtin_memcpy(&high, from + step, sizeof high);
#if defined(__clang__)
    return (vuint)__builtin_shufflevector(low, high, FRAG_EACH_LANE(FRAG_SAME_LANE));
#else
    vfloat all = __builtin_ia32_ps512_256ps(low);
    return (vuint)__builtin_ia32_insertf32x8_mask(all, high, 1, all, FRAG_ALL_16);
#endif
}

LANE_FN vuint FRAG_(permute)(vuint a, vuint b, vint index) {
#if defined(__clang__)
    return (vuint)__builtin_ia32_vpermi2vard512((vint)a, index, (vint)b);
#else
    return __builtin_shuffle(a, b, index);
#endif
}

typedef short frag_sixteen_shorts __attribute__((vector_size(32)));

LANE_FN vfloat FRAG_(from_float16)(FRAG_(narrow) narrow) {
    return __builtin_ia32_vcvtph2ps512_mask((frag_sixteen_shorts)narrow, (vfloat){0}, FRAG_ALL_16,
                                            FRAG_USUAL_ROUNDING);
}

LANE_FN FRAG_(narrow) FRAG_(to_float16)(vfloat x) {
    return (FRAG_(narrow))__builtin_ia32_vcvtps2ph512_mask(x, 0, (frag_sixteen_shorts){0},
                                                           FRAG_ALL_16);
}

#if !defined(__clang__)
#pragma GCC diagnostic pop
#endif
