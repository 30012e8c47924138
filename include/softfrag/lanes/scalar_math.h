/* The transcendental functions as a plain callback calls them: frag_scalar_sin and so on.
 *
 * A plain `cc -O2` on x86-64 may not assume an instruction for fma, so each step of a polynomial
 * would be a call to libm. There each function is compiled twice, and the processor picks one.
 * FRAG_EACH_SERIES lists all but pow, which has a body of its own. */
/* clang-format off */
#define FRAG_EACH_SERIES(one, two)                                                   \
    one(sin) one(cos) one(tan) one(asin) one(acos) one(atan) two(atan2)              \
    one(exp2) one(log2) one(exp) one(log)                                   \
    one(sinh) one(cosh) one(tanh) one(asinh) one(acosh) one(atanh)
/* clang-format on */

/* One lane can branch past the special cases that vectors have to select. The bits are the same. */
LANE_FN float frag_branching_pow(float x, float y) {
    if (__builtin_expect(as_uint(x) - as_uint(0x1p-126f) >= 254U << 23, 0)) return frag_pow(x, y);
    uint32_t bits = as_uint(x) - FRAG_ROOT_HALF_BITS;
    float m = as_float((bits & 0x7fffff) + FRAG_ROOT_HALF_BITS);
    float power = y * frag_reduced_log2(m, (float)((int32_t)bits >> 23));
    if (__builtin_expect(!(__builtin_fabsf(power) < 125), 0)) return frag_exp2(power);
    float whole = frag_round(power);
    return frag_reduced_exp2(power - whole) * as_float((uint32_t)((int32_t)whole + 127) << 23);
}

#if defined(__x86_64__) && !defined(__FMA__)
#define FRAG_SCALAR(name, body, parameters, arguments)                                          \
    static inline __attribute__((target("fma"), const)) float frag_with_fma_##name parameters { \
        return body arguments;                                                                  \
    }                                                                                           \
    static inline __attribute__((cold, const)) float frag_without_fma_##name parameters {       \
        return frag_##name arguments;                                                           \
    }                                                                                           \
    LANE_FN float frag_scalar_##name parameters {                                               \
        return __builtin_cpu_supports("fma") ? frag_with_fma_##name arguments                   \
                                             : frag_without_fma_##name arguments;               \
    }
#else
#define FRAG_SCALAR(name, body, parameters, arguments) \
    LANE_FN float frag_scalar_##name parameters { return body arguments; }
#endif

#define FRAG_SCALAR1(name) FRAG_SCALAR(name, frag_##name, (float x), (x))
#define FRAG_SCALAR2(name) FRAG_SCALAR(name, frag_##name, (float a, float b), (a, b))
FRAG_EACH_SERIES(FRAG_SCALAR1, FRAG_SCALAR2)
FRAG_SCALAR(pow, frag_branching_pow, (float x, float y), (x, y))
