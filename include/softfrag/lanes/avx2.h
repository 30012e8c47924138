/* Eight lanes of AVX2. Builtins spare every shader the 170 ms that <immintrin.h> takes to parse. */
FRAG_TARGET_PUSH(FRAG_FEATURES_avx2)
#define FRAG_TARGET_NAME avx2
#define FRAG_LANES 8
#include <softfrag/lanes/wide.h>

LANE_FN unsigned FRAG_(mask_bits)(vmask mask) {
    return (unsigned)__builtin_ia32_movmskps256((vfloat)mask);
}

LANE_FN bool FRAG_(any)(vmask mask) { return mask_bits(mask) != 0; }

LANE_FN vuint FRAG_(gather)(const void *words, vint index) {
#if defined(__clang__)
    return (vuint)__builtin_ia32_gatherd_d256(lanes_int(0), words, index, lanes_int(-1), 4);
#else
    return (vuint)__builtin_ia32_gathersiv8si(lanes_int(0), words, index, lanes_int(-1), 4);
#endif
}

#include <softfrag/lanes/masks.h>

/* Macros, as the C compiler takes longer to inline a function than to compile its instruction. */
#define frag_either_avx2(test, yes, no) __builtin_ia32_blendvps256(no, yes, (vfloat)(test))
#define frag_select_avx2 frag_either_avx2
#define frag_round_avx2(x) __builtin_ia32_roundps256(x, 8)
#define frag_floor_avx2(x) __builtin_ia32_roundps256(x, 9)
#define frag_lesser_avx2 __builtin_ia32_minps256
#define frag_greater_avx2 __builtin_ia32_maxps256
#if FRAG_HAS_GENERIC(fma) && FRAG_HAS_GENERIC(sqrt)
#define frag_fma_avx2 __builtin_elementwise_fma
#define frag_sqrt_avx2 __builtin_elementwise_sqrt
#else
#define frag_fma_avx2 __builtin_ia32_vfmaddps256
#define frag_sqrt_avx2 __builtin_ia32_sqrtps256
#endif

/* NaN converts to the most negative integer, which the saturating packs turn into 0. They leave
 * each four pixels as rrrr gggg bbbb aaaa, for a shuffle to transpose. */
LANE_FN vuint FRAG_(pack_bytes)(vfloat r, vfloat g, vfloat b, vfloat a) {
    typedef char bytes __attribute__((vector_size(32)));
    bytes planes = __builtin_ia32_packuswb256(
        __builtin_ia32_packssdw256(__builtin_ia32_cvtps2dq256(r), __builtin_ia32_cvtps2dq256(g)),
        __builtin_ia32_packssdw256(__builtin_ia32_cvtps2dq256(b), __builtin_ia32_cvtps2dq256(a)));
    return (vuint)__builtin_ia32_pshufb256(planes,
                                           (bytes)((lane_index() & 3) * 0x01010101 + 0x0c080400));
}

LANE_FN vfloat FRAG_(join_quads)(frag_four_floats low, frag_four_floats high) {
#if defined(__clang__)
    return __builtin_shufflevector(low, high, FRAG_EACH_LANE(FRAG_SAME_LANE));
#else /* given a shuffle, GCC does not insert straight from memory */
    return __builtin_ia32_vinsertf128_ps256(__builtin_ia32_ps256_ps(low), high, 1);
#endif
}

LANE_FN vint FRAG_(dot_halves)(vuint a, vuint b) {
    return __builtin_ia32_pmaddwd256((FRAG_(halves))a, (FRAG_(halves))b);
}

LANE_FN vuint FRAG_(load_eights)(const char *from, ptrdiff_t step) {
    (void)step;
    return load_lanes(from);
}

LANE_FN vuint FRAG_(permute)(vuint a, vuint b, vint index) {
    return (vuint)either(index << 28, (vfloat)__builtin_ia32_permvarsi256((vint)b, index),
                         (vfloat)__builtin_ia32_permvarsi256((vint)a, index));
}

/* Every processor with AVX2 has F16C too. Clang has no builtin to widen with. */
LANE_FN vfloat FRAG_(from_float16)(FRAG_(narrow) narrow) {
    vfloat x;
    __asm__("vcvtph2ps %1, %0" : "=x"(x) : "x"(narrow));
    return x;
}

LANE_FN FRAG_(narrow) FRAG_(to_float16)(vfloat x) {
    FRAG_(narrow) narrow;
    __asm__("vcvtps2ph $0, %1, %0" : "=x"(narrow) : "x"(x));
    return narrow;
}
