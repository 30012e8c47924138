/* The primitives at one lane, and their names. The library is written in these alone; wide.h and
 * one header for each instruction set supply them for many lanes, with the same results.
 *
 * A comparison gives a vmask. Combine masks with &, | and none(), and use them through select():
 * true is 1 at one lane and -1 at many. A float argument may be a scalar, which every lane gets. */
#define vfloat FRAG_(vfloat)
#define vint FRAG_(vint)
#define vuint FRAG_(vuint)
#define vmask vint

typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;

/* Subtracting zero changes no value, not even -0, and widens a scalar. But unoptimised Clang really
 * subtracts, which changes the bits of a signalling NaN. */
#if defined(__clang__)
#define lanes(x) FRAG_(widen)(x)
LANE_FN __attribute__((overloadable)) float frag_widen(float x) { return x; }
#else
#define lanes(x) ((x) - (vfloat){0})
#endif
#define lanes_int(x) ((x) - (vint){0})
#define lanes_uint(x) ((x) - (vuint){0})

#define as_uint(x) FRAG_(as_uint)(lanes(x)) /* the same bits */
#define as_float(bits) FRAG_(as_float)(lanes_uint(bits))
#define to_float(n) FRAG_(to_float)(lanes_int(n))
#define to_index(x) FRAG_(to_index)(lanes(x)) /* truncates a value known to fit; see to_int */
#define first(x) FRAG_(first)(lanes(x))       /* lane 0, for a value that all lanes share */

#define none(mask) FRAG_(none)(mask) /* the opposite mask */
#define any(mask) FRAG_(any)(mask)
#define all(mask) (!any(none(mask)))
#define select(mask, yes, no) FRAG_(select)(mask, lanes(yes), lanes(no))
#define select_int(mask, yes, no) FRAG_(select_int)(mask, lanes_int(yes), lanes_int(no))
#define gather(words, index) FRAG_(gather)(words, index) /* 32-bit words, in bounds */

#include <softfrag/lanes/calls.h>
#define fma(a, b, c) FRAG_CALL3(EXACT, fma, a, b, c)
#define sqrt(x) FRAG_CALL1(EXACT, sqrt, x)
#define floor(x) FRAG_CALL1(EXACT, floor, x)
#define round(x) FRAG_CALL1(EXACT, round, x) /* halves go to the even side */
/* a < b ? a : b and a > b ? a : b, so b if either is NaN. One instruction on x86. */
#define lesser(a, b) FRAG_(lesser)(lanes(a), lanes(b))
#define greater(a, b) FRAG_(greater)(lanes(a), lanes(b))

LANE_FN vuint frag_as_uint(float x) {
    vuint bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

LANE_FN float frag_as_float(vuint bits) {
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

LANE_FN vuint frag_gather(const void *words, vint index) {
    vuint word;
    __builtin_memcpy(&word, (const char *)words + (ptrdiff_t)index * 4, sizeof word);
    return word;
}

/* A product of floats is exact as a double. Rounding the sum twice can only go wrong if its last 28
 * bits are zero, and then a step towards what the addition lost breaks the false tie. */
LANE_FN float frag_fma_in_doubles(float a, float b, float c) {
    double product = (double)a * (double)b, sum = product + (double)c;
    uint64_t bits;
    __builtin_memcpy(&bits, &sum, sizeof bits);
    if (bits << 36 != 0) return (float)sum;
    double c_part = sum - product, lost = (product - (sum - c_part)) + ((double)c - c_part);
    bits += (uint64_t)((lost * sum > 0) - (lost * sum < 0));
    __builtin_memcpy(&sum, &bits, sizeof bits);
    return (float)sum;
}

LANE_FN float frag_fma(float a, float b, float c) {
    return FRAG_HAS_EXACT_FMAF ? __builtin_fmaf(a, b, c) : frag_fma_in_doubles(a, b, c);
}

LANE_FN float frag_to_float(vint n) { return (float)n; }
LANE_FN vint frag_to_index(float x) { return (vint)x; }
LANE_FN float frag_first(float x) { return x; }
LANE_FN vmask frag_none(vmask mask) { return mask == 0; }
LANE_FN bool frag_any(vmask mask) { return mask != 0; }
LANE_FN float frag_select(vmask mask, float yes, float no) { return mask ? yes : no; }
LANE_FN vint frag_select_int(vmask mask, vint yes, vint no) { return mask ? yes : no; }
LANE_FN float frag_sqrt(float x) { return __builtin_sqrtf(x); }
LANE_FN float frag_floor(float x) { return __builtin_floorf(x); }
LANE_FN float frag_round(float x) { return __builtin_rintf(x); }
LANE_FN float frag_lesser(float a, float b) { return a < b ? a : b; }
LANE_FN float frag_greater(float a, float b) { return a > b ? a : b; }
