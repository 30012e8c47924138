/* Compiled GLSL's operations that some processors have an instruction for, and others not.
 * operators.h says why the operators have names here. */
LANE_FN vfloat FRAG_(negate)(vfloat x) { return as_float(FRAG_XOR(as_uint(x), FRAG_SIGN_BIT)); }
LANE_FN vuint FRAG_(to_signed)(vfloat x) { return (vuint)to_int(x); }

/* Each half converts exactly, so only their sum is rounded. */
LANE_FN vfloat FRAG_(from_unsigned)(vuint n) {
    return fma(to_float((vint)FRAG_SHR(n, 16)), 0x1p16f, to_float((vint)FRAG_AND(n, 0xffff)));
}

LANE_FN vbool FRAG_(less_unsigned)(vuint a, vuint b) {
    return is_less_int(FRAG_XOR(a, FRAG_SIGN_BIT), FRAG_XOR(b, FRAG_SIGN_BIT));
}

#if FRAG_LANES > 1
/* A derivative must not see what an idle lane happens to hold, so those copy a neighbour. */
LANE_FN vfloat FRAG_(fill_quads)(vfloat x, vbool running) {
    vmask own = to_mask(running), in_row = FRAG_OR(own, shuffle(own, own, FRAG_BESIDE));
    x = select(running, x, shuffle(x, x, FRAG_BESIDE));
    return select(to_bool(in_row), x, shuffle(x, x, FRAG_OVER));
}
#endif
