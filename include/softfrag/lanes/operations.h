/* The operations of compiled GLSL that the shader library has no function for: most are one of C's
 * operators. Constant folding, the interpreter and ported C all call these. Integers are unsigned
 * words, whatever they stand for. */
#define to_bool(mask) FRAG_(to_bool)(mask)
#define to_mask(test) FRAG_(to_mask)(test)
#define lanes_bool(x) to_bool(lanes_int(-(int32_t)(x)))

#include <softfrag/lanes/composites.h>

#define FRAG_OPERATION(result, name, type, meaning) \
    LANE_FN result FRAG_(name)(type a, type b) { return meaning; }

LANE_FN vuint FRAG_(either_word)(vbool test, vuint yes, vuint no) {
    return as_uint(either(test, as_float(yes), as_float(no)));
}

/* clang-format off */
FRAG_OPERATION(vfloat, add,            vfloat, a + b)
FRAG_OPERATION(vfloat, subtract,       vfloat, a - b)
FRAG_OPERATION(vfloat, multiply,       vfloat, a * b)
FRAG_OPERATION(vfloat, divide,         vfloat, a / b)
FRAG_OPERATION(vuint,  add_words,      vuint,  a + b)
FRAG_OPERATION(vuint,  subtract_words, vuint,  a - b)
FRAG_OPERATION(vuint,  multiply_words, vuint,  a * b)
FRAG_OPERATION(vuint,  and_words,      vuint,  a & b)
FRAG_OPERATION(vuint,  or_words,       vuint,  a | b)
FRAG_OPERATION(vuint,  xor_words,      vuint,  a ^ b)
FRAG_OPERATION(vuint,  shift_left,     vuint,  a << b) /* by less than 32 */
FRAG_OPERATION(vuint,  shift_right,    vuint,  a >> b)
FRAG_OPERATION(vuint,  shift_signed,   vuint,  (vuint)((vint)a >> (vint)b))
FRAG_OPERATION(vuint,  lesser_signed,   vuint, FRAG_(either_word)(is_less_int(a, b), a, b))
FRAG_OPERATION(vuint,  greater_signed,  vuint, FRAG_(either_word)(is_less_int(a, b), b, a))
FRAG_OPERATION(vuint,  lesser_unsigned, vuint, FRAG_(either_word)(FRAG_(less_unsigned)(a, b), a, b))
FRAG_OPERATION(vbool,  equal_words,    vuint,  is_equal_word(a, b))
FRAG_OPERATION(vbool,  less_signed,    vuint,  is_less_int(a, b))
FRAG_OPERATION(vbool,  both,           vbool,  a & b)
FRAG_OPERATION(vbool,  one_or_both,    vbool,  a | b)
FRAG_OPERATION(vbool,  only_one,       vbool,  a ^ b)
FRAG_OPERATION(vbool,  only_first,     vbool,  (vbool)(a & ~b))
/* clang-format on */

LANE_FN vbool FRAG_(invert)(vbool a) { return (vbool)(a ^ (FRAG_LANES == 1 ? 1 : -1)); }
LANE_FN vfloat FRAG_(fms)(vfloat a, vfloat b, vfloat c) { return fma(a, b, -c); }
LANE_FN vfloat FRAG_(fnma)(vfloat a, vfloat b, vfloat c) { return fma(-a, b, c); }
LANE_FN vfloat FRAG_(from_signed)(vuint n) { return to_float((vint)n); }

LANE_FN vuint FRAG_(multiply_high)(vuint a, vuint b) {
    return FRAG_CONVERT(FRAG_CONVERT(a, FRAG_(vulong)) * FRAG_CONVERT(b, FRAG_(vulong)) >> 32,
                        vuint);
}

/* Division cannot trap: dividing by zero sets every bit, as on GPUs. A double has bits enough to
 * put every quotient on the right side of a whole number. */
LANE_FN vuint FRAG_(unsigned_quotient)(vuint a, vuint b) {
    vuint by_zero = (vuint)select_int(b == 0, -1, 0);
    FRAG_(vdouble) top = FRAG_CONVERT(a, FRAG_(vdouble));
    return FRAG_CONVERT(top / FRAG_CONVERT(b | by_zero, FRAG_(vdouble)), vuint) | by_zero;
}

LANE_FN vuint FRAG_(signed_quotient)(vuint a, vuint b) {
    vuint a_sign = (vuint)((vint)a >> 31), b_sign = (vuint)((vint)b >> 31), sign = a_sign ^ b_sign;
    vuint size = FRAG_(unsigned_quotient)((a ^ a_sign) - a_sign, (b ^ b_sign) - b_sign);
    return ((size ^ sign) - sign) | (vuint)select_int(b == 0, -1, 0);
}
