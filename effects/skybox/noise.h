/* Noise for the generated skies. */

/* smoothstep between constants, with no division. */
#define ease(from, to, x) eased(fma(x, 1.0f / ((to) - (from)), -(from) / ((to) - (from))))

LANE_FN vfloat eased(vfloat t) {
    t = saturate(t);
    return t * t * fma(t, -2, 3);
}

/* The height, at x and y from it, of a random slope through a lattice point. */
LANE_FN vfloat corner_slope(vuint point, vfloat x, vfloat y) {
    vuint bits = (point ^ point >> 15) * 0x2c1b3c6dU;
    return fma(to_float((vint)bits), x, to_float((vint)(bits << 12)) * y);
}

/* Gradient noise, mostly within -1..1, with features about a unit across. */
LANE_FN vfloat smooth_noise(vec2 p) {
    const uint32_t right = 0x9e3779b1U, up = 0x85ebca77U;
    vec2 cell = floor2(p), f = sub2(p, cell);
    vuint point = (vuint)to_index(cell.x) * right + (vuint)to_index(cell.y) * up + 0x3c6ef372U;
    vfloat a = corner_slope(point, f.x, f.y), b = corner_slope(point + right, f.x - 1, f.y);
    vfloat c = corner_slope(point + up, f.x, f.y - 1);
    vfloat d = corner_slope(point + (right + up), f.x - 1, f.y - 1);
    vfloat u = f.x * f.x * fma(f.x, -2, 3), v = f.y * f.y * fma(f.y, -2, 3);
    vfloat low = fma(b - a, u, a), high = fma(d - c, u, c);
    return fma(high - low, v, low) * 0x1p-30f;
}

typedef struct octave {
    vec2 p;
    vfloat step; /* from one sample's p to the next's */
} octave;

/* Twice as fine, and turned so that the lattices never line up. */
LANE_FN octave next_octave(octave at) {
    vec2 p = {fma(at.p.x, 1.6f, fma(at.p.y, -1.2f, 5.3f)),
              fma(at.p.x, 1.2f, fma(at.p.y, 1.6f, 1.7f))};
    return (octave){p, 2 * at.step};
}

/* How much of an octave to keep: none once it would shimmer. */
LANE_FN vfloat sharpness(octave at) { return saturate(fma(at.step, -2.5f, 1.5f)); }

/* A grid of domes, from -0.2 to 0.14, at a fraction of smooth_noise's cost. For fine detail, where
 * the coarser octaves' sum bends the grid out of sight. */
LANE_FN vfloat puffs(octave at, vfloat bend) {
    vec2 p = {fma(bend, 0.8f, at.p.x), fma(bend, -0.6f, at.p.y)};
    vec2 f = {p.x - round(p.x), p.y - round(p.y)};
    vfloat far = dot2(f, f);
    return fma(far - 1.17f, far, 0.14f) * sharpness(at);
}
