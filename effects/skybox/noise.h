/* Noise for the generated skies. */
#define corner_slope LANES(corner_slope)
#define smooth_noise LANES(smooth_noise)
#define next_octave LANES(next_octave)
#define sharpness LANES(sharpness)

/* The height, at x and y from it, of a random slope through a lattice point. */
LANE_FN vfloat corner_slope(vuint point, vfloat x, vfloat y) {
    vuint bits = (point ^ point >> 15) * 0x2c1b3c6dU;
    return to_float((vint)bits) * x + to_float((vint)(bits << 12)) * y;
}

/* Gradient noise, mostly within -1..1, with features about a unit across. */
LANE_FN vfloat smooth_noise(vec2 p) {
    const uint32_t right = 0x9e3779b1U, up = 0x85ebca77U;
    vec2 cell = floor2(p), f = sub2(p, cell);
    vuint point = (vuint)to_index(cell.x) * right + (vuint)to_index(cell.y) * up + 0x3c6ef372U;
    vfloat a = corner_slope(point, f.x, f.y), b = corner_slope(point + right, f.x - 1, f.y);
    vfloat c = corner_slope(point + up, f.x, f.y - 1);
    vfloat d = corner_slope(point + (right + up), f.x - 1, f.y - 1);
    vfloat u = f.x * f.x * (3 - 2 * f.x), v = f.y * f.y * (3 - 2 * f.y);
    vfloat low = a + (b - a) * u, high = c + (d - c) * u;
    return (low + (high - low) * v) * 0x1p-30f;
}

/* Twice as fine, and turned so that the lattices never line up. */
LANE_FN vec2 next_octave(vec2 p) {
    return make2(1.6f * p.x - 1.2f * p.y + 5.3f, 1.2f * p.x + 1.6f * p.y + 1.7f);
}

/* How much to keep of an octave whose samples are `step` apart: none once it would shimmer. */
LANE_FN vfloat sharpness(vfloat step) { return saturate(1.5f - 2.5f * step); }
