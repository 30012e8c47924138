/* The primitives for which neither NEON nor portable code has an instruction. */
#include <softfrag/lanes/masks.h>

LANE_FN vfloat FRAG_(select)(vmask mask, vfloat yes, vfloat no) {
    return FRAG_(select_by_mask)(mask, yes, no);
}

LANE_FN vfloat FRAG_(either)(vbool test, vfloat yes, vfloat no) { return select(test, yes, no); }
LANE_FN vfloat FRAG_(lesser)(vfloat a, vfloat b) { return select(a < b, a, b); }
LANE_FN vfloat FRAG_(greater)(vfloat a, vfloat b) { return select(a > b, a, b); }

LANE_FN unsigned FRAG_(mask_bits)(vmask mask) {
    vint bits = mask & (vint){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

LANE_FN vuint FRAG_(gather)(const void *words, vint index) {
    return (vuint){frag_gather(words, index[0]), frag_gather(words, index[1]),
                   frag_gather(words, index[2]), frag_gather(words, index[3])};
}

/* Adding 2^23 leaves the nearest whole number in the low bits. */
LANE_FN vuint FRAG_(to_byte)(vfloat x) { return as_uint(greater(x, 0) + 0x1p23f) & 0xff; }

LANE_FN vuint FRAG_(pack_bytes)(vfloat r, vfloat g, vfloat b, vfloat a) {
    return FRAG_(to_byte)(r) | FRAG_(to_byte)(g) << 8 | FRAG_(to_byte)(b) << 16 |
           FRAG_(to_byte)(a) << 24;
}

LANE_FN vfloat FRAG_(join_quads)(frag_four_floats only) { return only; }

LANE_FN vint FRAG_(dot_halves)(vuint a, vuint b) {
    typedef uint16_t halves __attribute__((vector_size(16)));
    vuint products = (vuint)((halves)a * (halves)b);
    return (vint)((products & 0xffff) + (products >> 16));
}
