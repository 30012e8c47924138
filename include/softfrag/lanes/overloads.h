/* The library's names in a plain callback, which shares its file with ordinary C. As in <tgmath.h>,
 * the arguments' common type picks the function:
 *
 *   kind     names                          float          double    integer
 *   SERIES   sin, exp, pow and their kin    the library's  libm's    as a float
 *   EXACT    floor, round, sqrt, fma...     the library's  libm's    as a float
 *   GLSL     fract, mix, smoothstep...      the library's  below     as a float
 *   ORDER    abs, min, max, clamp           the library's  below     below */
#include <softfrag/lanes/scalar_math.h>

LANE_FN double frag_sign_double(double x) { return (x > 0) - (x < 0); }
LANE_FN double frag_fract_double(double x) { return x - (floor)(x); }
LANE_FN double frag_mod_double(double x, double y) { return x - y * (floor)(x / y); }
LANE_FN double frag_mix_double(double a, double b, double t) { return a * (1 - t) + b * t; }
LANE_FN double frag_step_double(double edge, double x) { return edge <= x; }

LANE_FN double frag_smoothstep_double(double from, double to, double x) {
    double t = fmin(fmax((x - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

#undef FRAG_CALL1
#undef FRAG_CALL2
#undef FRAG_CALL3

#ifdef __cplusplus
#include <softfrag/lanes/overloads_cxx.h>
#else
/* As with floats, a NaN loses to a number. */
/* NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression) */
#define FRAG_ORDER_FUNCTIONS(type, tag)                                             \
    LANE_FN type frag_abs_##tag(type x) { return x > 0 ? x : 0 - x; }               \
    LANE_FN type frag_min_##tag(type a, type b) { return a < b || b != b ? a : b; } \
    LANE_FN type frag_max_##tag(type a, type b) { return a > b || b != b ? a : b; } \
    LANE_FN type frag_clamp_##tag(type x, type low, type high) {                    \
        return frag_min_##tag(frag_max_##tag(x, low), high);                        \
    }
FRAG_ORDER_FUNCTIONS(int, int)
FRAG_ORDER_FUNCTIONS(long, long)
FRAG_ORDER_FUNCTIONS(long long, llong)
FRAG_ORDER_FUNCTIONS(unsigned, uint)
FRAG_ORDER_FUNCTIONS(unsigned long, ulong)
FRAG_ORDER_FUNCTIONS(unsigned long long, ullong)
FRAG_ORDER_FUNCTIONS(double, double)
FRAG_ORDER_FUNCTIONS(long double, ldouble)

/* clang-format off */
#define FRAG_SERIES(name) double: name, long double: name##l, default: frag_scalar_##name
#define FRAG_EXACT(name) double: name, long double: name##l, default: frag_##name
#define FRAG_GLSL(name) \
    double: frag_##name##_double, long double: frag_##name##_double, default: frag_##name
#define FRAG_ORDER(name)                                                                  \
    int: frag_##name##_int, long: frag_##name##_long, long long: frag_##name##_llong,     \
    unsigned: frag_##name##_uint, unsigned long: frag_##name##_ulong,                     \
    unsigned long long: frag_##name##_ullong, double: frag_##name##_double,               \
    long double: frag_##name##_ldouble, default: frag_##name

#define FRAG_CALL1(kind, name, a) _Generic(+(a), FRAG_##kind(name))(a)
#define FRAG_CALL2(kind, name, a, b) _Generic((a) + (b), FRAG_##kind(name))(a, b)
#define FRAG_CALL3(kind, name, a, b, c) _Generic((a) + (b) + (c), FRAG_##kind(name))(a, b, c)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression) */
#endif
