/* Randomness with no state: the classic sine hashes, and a good integer generator for new work. */
#define hash11(x) FRAG_(sine_hash11)(lanes(x))
#define hash21(cell) FRAG_(sine_hash21)(cell)
#define hash22(cell) FRAG_(sine_hash22)(cell)
#define scramble(bits) FRAG_(scramble)(lanes_uint(bits))
#define draw_bits(x, y, seed) FRAG_(draw_bits)(lanes_uint(x), lanes_uint(y), lanes_uint(seed))
#define draw_uniform(x, y, seed) FRAG_(unit_from_bits)(draw_bits(x, y, seed))
#define draw_normal(x, y, seed) FRAG_(normal_from_bits)(draw_bits(x, y, seed))
#define normal_density(x, mean, deviation) FRAG_(bell)(lanes(x), lanes(mean), lanes(deviation))

/* Every operation is binary32, in the order written, and none is fused. */
LANE_FN vfloat FRAG_(sine_hash11)(vfloat x) { return fract(precise_sin(x) * 323434.34344f); }

LANE_FN vfloat FRAG_(sine_hash21)(vec2 cell) {
    return hash11(cell.x * 565656.233f + cell.y * 123123.2033f);
}

LANE_FN vec2 FRAG_(sine_hash22)(vec2 cell) {
    return make2(hash11(cell.x * 234234.1f + cell.y * 54544.7f),
                 hash11(precise_sin(cell.x * 33332.5f + cell.y * 18563.3f)));
}

/* A permutation in which each input bit flips half of the output bits. The constants are those of
 * Chris Wellons's lowbias32. */
LANE_FN vuint FRAG_(scramble)(vuint bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

/* The hashes are nested, so that no seed or row is a shifted copy of another. The inner ones are
 * the same along a row, so the compiler hoists them. */
LANE_FN vuint FRAG_(draw_bits)(vuint x, vuint y, vuint seed) {
    return scramble(x * 0x9e3779b1U ^ scramble(y * 0x85ebca77U ^ scramble(seed + 0x9e3779b9U)));
}

/* 0 <= draw < 1. */
LANE_FN vfloat FRAG_(unit_from_bits)(vuint bits) { return to_float((vint)(bits >> 8)) * 0x1p-24f; }

/* Box and Muller's transform: mean 0, deviation 1. */
LANE_FN vfloat FRAG_(normal_from_bits)(vuint bits) {
    vfloat radius = sqrt(-2 * FRAG_LN2 * log2(1 - FRAG_(unit_from_bits)(bits)));
    return radius * sin(2 * FRAG_PI * FRAG_(unit_from_bits)(scramble(bits + 0x9e3779b9U)));
}

/* If the deviation is the same for all pixels, the compiler hoists the division. */
LANE_FN vfloat FRAG_(bell)(vfloat x, vfloat mean, vfloat deviation) {
    vfloat sharpness = 1 / deviation, z = (x - mean) * sharpness;
    return 0.3989423f * sharpness * exp2(z * z * (-FRAG_LOG2E / 2));
}
