/* The transcendental functions as a plain callback calls them: frag_scalar_sin and so on.
 *
 * A plain `cc -O2` on x86-64 may not assume an instruction for fma, so each step of a polynomial
 * would be a call to libm. There each function is compiled twice, and the processor picks one. */

/* One lane can branch past the special cases that vectors have to select. The bits are the same. */
LANE_FN float frag_branching_exp2(float x) {
    if (__builtin_expect(!(__builtin_fabsf(x) < 125), 0)) return frag_exp2(x);
    float whole = frag_round(x);
    return frag_reduced_exp2(x - whole) * as_float((uint32_t)((int32_t)whole + 127) << 23);
}

LANE_FN bool frag_is_positive_normal(float x) {
    return __builtin_expect(as_uint(x) - as_uint(0x1p-126f) < 254U << 23, 1);
}

LANE_FN float frag_branching_log2(float x) {
    if (!frag_is_positive_normal(x)) return frag_log2(x);
    uint32_t bits = as_uint(x) - FRAG_ROOT_HALF_BITS;
    /* Not a cast: x86's conversion can wait for a register that the previous call wrote last. */
    float whole = as_float(as_uint(FRAG_ROUNDER) + (uint32_t)((int32_t)bits >> 23)) - FRAG_ROUNDER;
    return frag_reduced_log2(as_float((bits & 0x7fffff) + FRAG_ROOT_HALF_BITS), whole);
}

LANE_FN float frag_branching_exp(float x) { return frag_branching_exp2(x * FRAG_LOG2E); }

LANE_FN float frag_branching_pow(float x, float y) {
    if (!frag_is_positive_normal(x)) return frag_pow(x, y);
    return frag_branching_exp2(y * frag_branching_log2(x));
}

#if defined(__x86_64__) && !defined(__FMA__) && FRAG_HAS_CPU_SUPPORTS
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

#define FRAG_SCALAR1(name, body) FRAG_SCALAR(name, body##name, (float x), (x))
#define FRAG_SCALAR2(name, body) FRAG_SCALAR(name, body##name, (float a, float b), (a, b))

/* clang-format off */
#define FRAG_EACH_SERIES(one, two)                                                          \
    one(sin, frag_) one(cos, frag_) one(tan, frag_) one(log, frag_)                         \
    one(asin, frag_) one(acos, frag_) one(atan, frag_) two(atan2, frag_)                    \
    one(sinh, frag_) one(cosh, frag_) one(tanh, frag_)                                      \
    one(asinh, frag_) one(acosh, frag_) one(atanh, frag_)                                   \
    one(exp, frag_branching_) one(exp2, frag_branching_) one(log2, frag_branching_)         \
    two(pow, frag_branching_)
/* clang-format on */

FRAG_EACH_SERIES(FRAG_SCALAR1, FRAG_SCALAR2)
