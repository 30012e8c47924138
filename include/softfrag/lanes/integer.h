/* Integer division that cannot trap, for ported GLSL. Words are unsigned,
 * whatever they stand for. Dividing by zero sets every bit, as on GPUs. */
#ifndef SOFTFRAG_LANES_INTEGER_H
#define SOFTFRAG_LANES_INTEGER_H
LANE_FN uint32_t frag_unsigned_quotient(uint32_t a, uint32_t b) { return b ? a / b : UINT32_MAX; }

LANE_FN uint32_t frag_signed_quotient(uint32_t a, uint32_t b) {
    return b ? (uint32_t)((int64_t)(int32_t)a / (int32_t)b) : UINT32_MAX;
}
#endif

#if FRAG_LANES > 1
#define unsigned_quotient(a, b) FRAG_(unsigned_quotient)(a, b)
#define signed_quotient(a, b) FRAG_(signed_quotient)(a, b)

/* A double has bits enough to put every quotient on the right side of a whole number. */
static __attribute__((noinline, unused)) vuint FRAG_(unsigned_quotient)(vuint a, vuint b) {
    vuint by_zero = (vuint)(b == 0);
    FRAG_(vdouble) top = FRAG_CONVERT(a, FRAG_(vdouble));
    return FRAG_CONVERT(top / FRAG_CONVERT(b | by_zero, FRAG_(vdouble)), vuint) | by_zero;
}

static __attribute__((noinline, unused)) vuint FRAG_(signed_quotient)(vuint a, vuint b) {
    vuint a_sign = (vuint)((vint)a >> 31), b_sign = (vuint)((vint)b >> 31), sign = a_sign ^ b_sign;
    vuint size = unsigned_quotient((a ^ a_sign) - a_sign, (b ^ b_sign) - b_sign);
    return ((size ^ sign) - sign) | (vuint)(b == 0);
}
#endif
