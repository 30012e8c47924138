/* The shader library's functions of x and y, callable over arrays for each number of lanes. */
#ifndef TESTS_MATH_FUNCTIONS_H
#define TESTS_MATH_FUNCTIONS_H

#include <softfrag/base.h>

/* clang-format off */
#define EACH_MATH_FUNCTION(f)                                                                      \
    f(SIN, sin(x)) f(COS, cos(x)) f(TAN, tan(x)) f(PRECISE_SIN, precise_sin(x))                    \
    f(ASIN, asin(x)) f(ACOS, acos(x)) f(ATAN, atan(x)) f(ATAN2, atan2(x, y))                       \
    f(EXP2, exp2(x)) f(EXP, exp(x)) f(LOG2, log2(x)) f(LOG, log(x)) f(POW, pow(x, y))              \
    f(SINH, sinh(x)) f(COSH, cosh(x)) f(TANH, tanh(x))                                             \
    f(ASINH, asinh(x)) f(ACOSH, acosh(x)) f(ATANH, atanh(x))                                       \
    f(SQRT, sqrt(x)) f(FLOOR, floor(x)) f(CEIL, ceil(x)) f(TRUNC, trunc(x)) f(ROUND, round(x))     \
    f(FRACT, fract(x)) f(MOD, mod(x, y)) f(MIN, min(x, y)) f(MAX, max(x, y)) f(SIGN, sign(x))      \
    f(CLAMP, clamp(x, -1, y)) f(STEP, step(x, y)) f(SMOOTHSTEP, smoothstep(1, y, x))               \
    f(MIX, mix(x, y, 0.3f)) f(FMA, fma(x, y, 1)) f(TO_INT, to_float(to_int(x)))                    \
    f(HASH21, hash21(make2(x, y))) f(NORMAL, draw_normal(as_uint(x), as_uint(y), 7U))
/* clang-format on */

#define MATH_FUNCTION_ID(id, call) MATH_##id,
typedef enum math_function { EACH_MATH_FUNCTION(MATH_FUNCTION_ID) MATH_COUNT } math_function;

#define MATH_FUNCTION_CASE(id, call) \
    case MATH_##id: return call;

enum { MATH_BATCH = 1024 };

typedef struct math_batch {
    float x[MATH_BATCH], y[MATH_BATCH], result[MATH_BATCH];
} math_batch;

void math_apply(frag_isa isa, math_function function, math_batch *batch);

#endif
