/* Sixteen lanes of AVX-512 (F, BW, DQ and VL). avx2.h explains the builtins and the packing. */
FRAG_TARGET_PUSH("avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,bmi,bmi2,pclmul")
#define FRAG_TARGET_NAME avx512
#define FRAG_LANES 16
#include <softfrag/lanes/wide.h>

#define FRAG_USUAL_ROUNDING 4

/* Builtins that the two compilers name differently. */
#if defined(__clang__)
#define FRAG_ALL_16 0xffff
#define FRAG_SQRT512(x) __builtin_ia32_sqrtps512(x, FRAG_USUAL_ROUNDING)
#define FRAG_PICK512(op, a, b) __builtin_ia32_##op##ps512(a, b, FRAG_USUAL_ROUNDING)
#define FRAG_PACK512(op, result, a, b) __builtin_ia32_##op##512(a, b)
#else
#define FRAG_ALL_16 (-1)
#define FRAG_SQRT512(x) __builtin_ia32_sqrtps512_mask(x, x, -1, FRAG_USUAL_ROUNDING)
#define FRAG_PICK512(op, a, b) __builtin_ia32_##op##ps512_mask(a, b, a, -1, FRAG_USUAL_ROUNDING)
#define FRAG_PACK512(op, result, a, b) __builtin_ia32_##op##512_mask(a, b, (result){0}, -1)
#pragma GCC diagnostic push /* GCC's builtins disagree on whether a mask is signed */
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

LANE_FN unsigned FRAG_(mask_bits)(vmask mask) { return __builtin_ia32_cvtd2mask512(mask); }
LANE_FN bool FRAG_(any)(vmask mask) { return mask_bits(mask) != 0; }

LANE_FN vuint FRAG_(gather)(const void *words, vint index) {
    return (vuint)__builtin_ia32_gathersiv16si(lanes_int(0), words, index, FRAG_ALL_16, 4);
}

LANE_FN vfloat FRAG_(fma)(vfloat a, vfloat b, vfloat c) {
    return __builtin_ia32_vfmaddps512_mask(a, b, c, FRAG_ALL_16, FRAG_USUAL_ROUNDING);
}

LANE_FN vfloat FRAG_(round)(vfloat x) {
    return __builtin_ia32_rndscaleps_mask(x, 8, x, FRAG_ALL_16, FRAG_USUAL_ROUNDING);
}

LANE_FN vfloat FRAG_(floor)(vfloat x) {
    return __builtin_ia32_rndscaleps_mask(x, 9, x, FRAG_ALL_16, FRAG_USUAL_ROUNDING);
}

LANE_FN vfloat FRAG_(sqrt)(vfloat x) { return FRAG_SQRT512(x); }
LANE_FN vfloat FRAG_(lesser)(vfloat a, vfloat b) { return FRAG_PICK512(min, a, b); }
LANE_FN vfloat FRAG_(greater)(vfloat a, vfloat b) { return FRAG_PICK512(max, a, b); }

LANE_FN vint FRAG_(nearest_int)(vfloat x) {
    return __builtin_ia32_cvtps2dq512_mask(x, lanes_int(0), FRAG_ALL_16, FRAG_USUAL_ROUNDING);
}

LANE_FN vuint FRAG_(pack_bytes)(vfloat r, vfloat g, vfloat b, vfloat a) {
    typedef short shorts __attribute__((vector_size(64)));
    typedef char bytes __attribute__((vector_size(64)));
    shorts rg = FRAG_PACK512(packssdw, shorts, FRAG_(nearest_int)(r), FRAG_(nearest_int)(g));
    shorts ba = FRAG_PACK512(packssdw, shorts, FRAG_(nearest_int)(b), FRAG_(nearest_int)(a));
    bytes planes = FRAG_PACK512(packuswb, bytes, rg, ba);
    return (vuint)FRAG_PACK512(pshufb, bytes, planes,
                               (bytes)((lane_index() & 3) * 0x01010101 + 0x0c080400));
}

#if !defined(__clang__)
#pragma GCC diagnostic pop
#endif
