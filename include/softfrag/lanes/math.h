/* The library's own transcendental functions, in binary32. The polynomials are minimax fits, and
 * docs/shader-library.md has the measured errors. operators.h says why the operators have names
 * here. */
#define sin(x) FRAG_CALL1(SERIES, sin, x)
#define cos(x) FRAG_CALL1(SERIES, cos, x)
#define tan(x) FRAG_CALL1(SERIES, tan, x)
#define asin(x) FRAG_CALL1(SERIES, asin, x)
#define acos(x) FRAG_CALL1(SERIES, acos, x)
#define atan(x) FRAG_CALL1(SERIES, atan, x)
#define atan2(y, x) FRAG_CALL2(SERIES, atan2, y, x)
#define exp2(x) FRAG_CALL1(SERIES, exp2, x)
#define log2(x) FRAG_CALL1(SERIES, log2, x)
#define exp(x) FRAG_CALL1(SERIES, exp, x)
#define log(x) FRAG_CALL1(SERIES, log, x)
#define pow(x, y) FRAG_CALL2(SERIES, pow, x, y)
#define sinh(x) FRAG_CALL1(SERIES, sinh, x)
#define cosh(x) FRAG_CALL1(SERIES, cosh, x)
#define tanh(x) FRAG_CALL1(SERIES, tanh, x)
#define asinh(x) FRAG_CALL1(SERIES, asinh, x)
#define acosh(x) FRAG_CALL1(SERIES, acosh, x)
#define atanh(x) FRAG_CALL1(SERIES, atanh, x)

#define FRAG_PI 3.14159274f
#define FRAG_PI_REST (-8.74227766e-8f) /* pi - FRAG_PI */
#define FRAG_INVERSE_PI 0.318309873f
#define FRAG_LN2 0.693147182f
#define FRAG_LOG2E 1.44269502f
#define FRAG_ROOT_HALF_BITS 0x3f3504f3U /* of sqrt(1/2) */

/* Adding this to |x| < 2^22 rounds it, and leaves the whole number in the low bits. */
#define FRAG_ROUNDER 0x1.8p23f

/* Unlike clamp, this lets NaN through. */
LANE_FN vfloat FRAG_(limit)(vfloat x, float low, float high) {
    return lesser(high, greater(low, x));
}

/* x + x^3 p, for an odd function whose p is a polynomial in `square`. */
LANE_FN vfloat FRAG_(odd_series)(vfloat x, vfloat square, vfloat p) {
    return fma(p, FRAG_MUL(square, x), x);
}

/* sin(x - turns * pi), negated where the low bit of `odd` is set. The limit keeps the result in
 * range even where x is too large to reduce. */
LANE_FN vfloat FRAG_(reduced_sine)(vfloat x, vfloat turns, vuint odd) {
    vfloat r = fma(turns, -FRAG_PI_REST, fma(turns, -FRAG_PI, x)), square = FRAG_MUL(r, r);
    vfloat p = fma(square, 2.6058062e-6f, -1.980967e-4f);
    p = fma(p, square, 8.333068e-3f);
    p = fma(p, square, -1.666666e-1f);
    vuint sine = as_uint(FRAG_(odd_series)(r, square, p));
    return FRAG_(limit)(as_float(FRAG_XOR(sine, FRAG_SHL(odd, 31))), -1, 1);
}

LANE_FN vfloat FRAG_(sin)(vfloat x) {
    vfloat turns = fma(x, FRAG_INVERSE_PI, FRAG_ROUNDER);
    return FRAG_(reduced_sine)(x, FRAG_SUB(turns, FRAG_ROUNDER), as_uint(turns));
}

LANE_FN vfloat FRAG_(cos)(vfloat x) {
    vfloat turns = FRAG_ADD(fma(x, FRAG_INVERSE_PI, 0.5f), FRAG_ROUNDER);
    return FRAG_(reduced_sine)(x, FRAG_SUB(FRAG_SUB(turns, FRAG_ROUNDER), 0.5f), as_uint(turns));
}

LANE_FN vfloat FRAG_(tan)(vfloat x) { return FRAG_DIV(sin(x), cos(x)); }

/* atan2(0, 0) is 0. */
LANE_FN vfloat FRAG_(atan2)(vfloat y, vfloat x) {
    vbool steep = is_less(abs(x), abs(y));
    vfloat rise = abs(select(steep, x, y)), run = abs(select(steep, y, x));
    vfloat slope = FRAG_DIV(rise, select(is_equal(run, 0), 1, run));
    vfloat square = FRAG_MUL(slope, slope);
    vfloat p = fma(square, -4.823059e-3f, 2.4736002e-2f);
    p = fma(p, square, -6.020597e-2f);
    p = fma(p, square, 9.968682e-2f);
    p = fma(p, square, -1.4041407e-1f);
    p = fma(p, square, 1.9974229e-1f);
    p = fma(p, square, -3.3332393e-1f);
    vfloat angle = FRAG_(odd_series)(slope, square, p);
    angle = select(steep, FRAG_SUB(FRAG_PI / 2, angle), angle);
    return flip_sign(select(is_less(x, 0), FRAG_SUB(FRAG_PI, angle), angle), y);
}

LANE_FN vfloat FRAG_(atan)(vfloat x) { return atan2(x, 1); }
LANE_FN vfloat FRAG_(asin)(vfloat x) { return atan2(x, sqrt(fma(x, FRAG_NEG(x), 1))); }
LANE_FN vfloat FRAG_(acos)(vfloat x) { return atan2(sqrt(fma(x, FRAG_NEG(x), 1)), x); }

/* times_power gives x * 2^whole. split_power splits x into sqrt(1/2)..sqrt(2) and 2^whole; where
 * the logarithm is not finite, `whole` is it. */
#if FRAG_LANES == 16 /* AVX-512 has instructions for them */
LANE_FN vfloat FRAG_(times_power)(vfloat x, vfloat whole) { return FRAG_(scale)(x, whole); }

LANE_FN vfloat FRAG_(split_power)(vfloat x, vfloat *whole) {
    vfloat rest = FRAG_(mantissa)(x), power = FRAG_(exponent)(x);
    vbool high = is_at_most(0x1.6a09e6p0f, rest);
    *whole = select(high, FRAG_ADD(power, 1), power);
    return select(high, FRAG_MUL(rest, 0.5f), rest);
}
#else
/* Scaling in two halves reaches 2^128 and infinity. The bias of both is added first, and the
 * shifts drop the rounder's own bits. */
LANE_FN vfloat FRAG_(times_power)(vfloat x, vfloat whole) {
    vuint both = as_uint(FRAG_ADD(whole, FRAG_ROUNDER + 2 * 127)), half = FRAG_SHR(both, 1);
    x = FRAG_MUL(x, as_float(FRAG_SHL(half, 23)));
    return FRAG_MUL(x, as_float(FRAG_SHL(FRAG_SUB(both, half), 23)));
}

LANE_FN vfloat FRAG_(split_power)(vfloat x, vfloat *whole) {
    vbool denormal = is_less(x, 0x1p-126f);
    vuint bits = FRAG_SUB(as_uint(select(denormal, FRAG_MUL(x, 0x1p23f), x)), FRAG_ROOT_HALF_BITS);
    vfloat power = FRAG_SUB(to_float(FRAG_SAR(bits, 23)), select(denormal, 23, 0));
    vfloat unusual = select(is_equal(x, 0), -FRAG_INFINITY, FRAG_NAN);
    *whole = select(is_less(0, x), select(is_less(x, FRAG_INFINITY), power, x), unusual);
    return as_float(FRAG_ADD(FRAG_AND(bits, 0x7fffff), FRAG_ROOT_HALF_BITS));
}
#endif

/* 2^f, for f within -1/2..1/2. */
LANE_FN vfloat FRAG_(reduced_exp2)(vfloat f) {
    vfloat p = fma(f, 1.3269406e-3f, 9.671294e-3f);
    p = fma(p, f, 5.5507112e-2f);
    p = fma(p, f, 2.4022247e-1f);
    p = fma(p, f, 6.93147e-1f);
    return fma(p, f, 1);
}

/* As on a GPU, what would be a denormal is 0. Shaders underflow all the time, as in pow(0., y) and
 * exp(-far), and a multiplication that does so can take a hundred cycles. */
LANE_FN vfloat FRAG_(exp2)(vfloat x) {
    vbool underflows = is_less(x, -126);
    x = FRAG_(limit)(x, -126, 129);
    vfloat whole = round(x);
    return select(underflows, 0,
                  FRAG_(times_power)(FRAG_(reduced_exp2)(FRAG_SUB(x, whole)), whole));
}

/* log2(m) + whole, for m within sqrt(1/2)..sqrt(2). */
LANE_FN vfloat FRAG_(reduced_log2)(vfloat m, vfloat whole) {
    vfloat f = FRAG_SUB(m, 1), p = fma(f, 1.2580463e-1f, -2.0678112e-1f);
    p = fma(p, f, 2.1549211e-1f);
    p = fma(p, f, -2.3901615e-1f);
    p = fma(p, f, 2.8795245e-1f);
    p = fma(p, f, -3.6070052e-1f);
    p = fma(p, f, 4.80909e-1f);
    p = fma(p, f, -7.213474e-1f);
    p = fma(p, f, 1.442695f);
    return fma(p, f, whole);
}

LANE_FN vfloat FRAG_(log2)(vfloat x) {
    vfloat whole, m = FRAG_(split_power)(x, &whole);
    return FRAG_(reduced_log2)(m, whole);
}

LANE_FN vfloat FRAG_(exp)(vfloat x) { return exp2(FRAG_MUL(x, FRAG_LOG2E)); }
LANE_FN vfloat FRAG_(log)(vfloat x) { return FRAG_MUL(log2(x), FRAG_LN2); }

/* As on a GPU, a negative base gives NaN. Anything to the power 0 is 1. */
LANE_FN vfloat FRAG_(pow)(vfloat x, vfloat y) {
    return select(is_equal(y, 0), 1, exp2(FRAG_MUL(y, log2(x))));
}

/* Near 0 the usual formulas cancel, so the odd functions switch to x + a x^3 + b x^5 there. */
LANE_FN vfloat FRAG_(series_near_zero)(vfloat x, float a, float b, vfloat elsewhere) {
    vfloat square = FRAG_MUL(x, x);
    return select(is_less(square, 0.01f), FRAG_(odd_series)(x, square, fma(square, b, a)),
                  elsewhere);
}

LANE_FN vfloat FRAG_(cosh)(vfloat x) {
    vfloat half = exp2(fma(abs(x), FRAG_LOG2E, -1));
    return FRAG_ADD(half, FRAG_DIV(0.25f, half));
}

LANE_FN vfloat FRAG_(sinh)(vfloat x) {
    vfloat half = exp2(fma(abs(x), FRAG_LOG2E, -1)), size = FRAG_SUB(half, FRAG_DIV(0.25f, half));
    return FRAG_(series_near_zero)(x, 1 / 6.f, 1 / 120.f, flip_sign(size, x));
}

LANE_FN vfloat FRAG_(tanh)(vfloat x) {
    vfloat growth = exp2(FRAG_MUL(abs(x), 2 * FRAG_LOG2E));
    vfloat size = FRAG_SUB(1, FRAG_DIV(2, FRAG_ADD(growth, 1)));
    return FRAG_(series_near_zero)(x, -1 / 3.f, 2 / 15.f, flip_sign(size, x));
}

/* log(x + sqrt(x * x + offset)), without the square's overflow. */
LANE_FN vfloat FRAG_(area)(vfloat x, float offset) {
    vbool huge = is_less(0x1p20f, x);
    vfloat sum = select(huge, x, FRAG_ADD(x, sqrt(fma(x, x, offset))));
    return FRAG_ADD(log(sum), select(huge, FRAG_LN2, 0));
}

LANE_FN vfloat FRAG_(asinh)(vfloat x) {
    return FRAG_(series_near_zero)(x, -1 / 6.f, 3 / 40.f, flip_sign(FRAG_(area)(abs(x), 1), x));
}

LANE_FN vfloat FRAG_(acosh)(vfloat x) {
    return select(is_less(x, 1), FRAG_NAN, FRAG_(area)(x, -1));
}

LANE_FN vfloat FRAG_(atanh)(vfloat x) {
    vfloat ratio = FRAG_DIV(FRAG_ADD(1, x), FRAG_SUB(1, x));
    return FRAG_(series_near_zero)(x, 1 / 3.f, 1 / 5.f, FRAG_MUL(0.5f, log(ratio)));
}
