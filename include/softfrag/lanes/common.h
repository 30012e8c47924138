/* GLSL's common functions. Where GLSL leaves a result open, these give what GPUs mostly give.
 * operators.h says why the operators have names here. */
#define abs(x) FRAG_CALL1(ORDER, abs, x)
#define sign(x) FRAG_CALL1(GLSL, sign, x)
#define flip_sign(x, by) FRAG_(flip_sign)(lanes(x), lanes(by))
#define is_nan(x) FRAG_(is_nan)(lanes(x))
#define tidy_nan(x) FRAG_(tidy_nan)(lanes(x))
#define ceil(x) FRAG_CALL1(EXACT, ceil, x)
#define trunc(x) FRAG_CALL1(EXACT, trunc, x)
#define fract(x) FRAG_CALL1(GLSL, fract, x)
#define mod(x, y) FRAG_CALL2(GLSL, mod, x, y)
#define min(a, b) FRAG_CALL2(ORDER, min, a, b)
#define max(a, b) FRAG_CALL2(ORDER, max, a, b)
#define clamp(x, low, high) FRAG_CALL3(ORDER, clamp, x, low, high)
#define saturate(x) clamp(x, 0, 1)
#define mix(a, b, t) FRAG_CALL3(GLSL, mix, a, b, t)
#define step(edge, x) FRAG_CALL2(GLSL, step, edge, x)
#define smoothstep(from, to, x) FRAG_CALL3(GLSL, smoothstep, from, to, x)
#define inversesqrt(x) (1 / sqrt(x))
#define radians(x) (lanes(x) * 0.017453292f)
#define degrees(x) (lanes(x) * 57.29578f)
#define to_int(x) FRAG_(to_int)(lanes(x))

/* a * b + c, rounded twice, unless the file defines FRAG_FUSE before it includes the library. */
#ifdef FRAG_FUSE
#define mad(a, b, c) fma(a, b, c)
#else
#define mad(a, b, c) FRAG_ADD(FRAG_MUL(lanes(a), b), c)
#endif

#define FRAG_SIGN_BIT 0x80000000U
#define FRAG_INFINITY __builtin_inff()
#define FRAG_NAN __builtin_nanf("")

LANE_FN vfloat FRAG_(abs)(vfloat x) { return as_float(FRAG_AND(as_uint(x), ~FRAG_SIGN_BIT)); }
LANE_FN vfloat FRAG_(sign)(vfloat x) {
    return select(is_less(0, x), 1, select(is_less(x, 0), -1, 0));
}

/* -x where `by` has its sign bit set. */
LANE_FN vfloat FRAG_(flip_sign)(vfloat x, vfloat by) {
    return as_float(FRAG_XOR(as_uint(x), FRAG_AND(as_uint(by), FRAG_SIGN_BIT)));
}

LANE_FN vmask FRAG_(is_nan)(vfloat x) { return FRAG_UNEQUAL(x, x); }

/* Processors disagree on the bits of a NaN, so call this wherever those bits could be seen. */
LANE_FN vfloat FRAG_(tidy_nan)(vfloat x) { return select(is_equal(x, x), x, FRAG_NAN); }

LANE_FN vfloat FRAG_(ceil)(vfloat x) { return FRAG_NEG(floor(FRAG_NEG(x))); }
LANE_FN vfloat FRAG_(trunc)(vfloat x) { return flip_sign(floor(abs(x)), x); }
LANE_FN vfloat FRAG_(fract)(vfloat x) { return FRAG_SUB(x, floor(x)); }
LANE_FN vfloat FRAG_(mod)(vfloat x, vfloat y) { return mad(FRAG_NEG(y), floor(FRAG_DIV(x, y)), x); }

/* A NaN loses to a number. With a constant b the test folds away. */
LANE_FN vfloat FRAG_(min)(vfloat a, vfloat b) { return select(is_equal(b, b), lesser(a, b), a); }
LANE_FN vfloat FRAG_(max)(vfloat a, vfloat b) { return select(is_equal(b, b), greater(a, b), a); }

/* NaN gives `low`. */
LANE_FN vfloat FRAG_(clamp)(vfloat x, vfloat low, vfloat high) {
    return lesser(greater(x, low), high);
}

/* Exact at both ends. */
LANE_FN vfloat FRAG_(mix)(vfloat a, vfloat b, vfloat t) {
    return mad(b, t, FRAG_MUL(a, FRAG_SUB(1, t)));
}

LANE_FN vfloat FRAG_(step)(vfloat edge, vfloat x) { return select(is_at_most(edge, x), 1, 0); }

/* With the edges swapped it falls instead of rising. With constant edges it divides nothing. */
LANE_FN vfloat FRAG_(smoothstep)(vfloat from, vfloat to, vfloat x) {
    vfloat t = saturate(FRAG_MUL(FRAG_SUB(x, from), FRAG_DIV(1, FRAG_SUB(to, from))));
    return FRAG_MUL(FRAG_MUL(t, t), mad(t, -2, 3));
}

/* Truncates. Values past an int's range give its nearest end, and NaN gives 0. */
LANE_FN vint FRAG_(to_int)(vfloat x) {
    vint fitted = to_index(clamp(select(is_equal(x, x), x, 0), -0x1p31f, 0x1.fffffep30f));
    return (vint)as_uint(
        select(is_at_most(0x1p31f, x), as_float((uint32_t)INT32_MAX), as_float((vuint)fitted)));
}
