/* A faster way to the bits of texels.h, where a block of neighbouring pixels reads one small window
 * of RGBA8 texels: loading the window's rows and permuting them beats a load for each lane.
 * Filtering needs more than four lanes. Include this after texels.h.
 *
 * Of any two rows one is even and one is odd. So the even rows share two vectors and the odd rows
 * two more, and each of a lane's four texels is one permute of two vectors. */
#define FRAG_WINDOW_WIDTH 8
#define FRAG_WINDOW_HEIGHT (FRAG_LANES / 2)

#define texel_window FRAG_(texel_window)
typedef struct texel_window {
    int left, top;  /* in texels */
    vint outside;   /* negative in each lane whose texels are not all in the window */
    vint odd, even; /* each lane's left texels, among those rows */
    vint right_share;
    vfloat even_share;
} texel_window;

/* `x` and `y` are in subtexels from the centre of the first texel. The caller must see that no lane
 * is outside the window, and that it may read all of the window's texels. */
#define window_around(x, y) FRAG_(window_around)(x, y)
#define filter_window(texels, stride, window) FRAG_(filter_window)(texels, stride, window)

/* The first and last lanes are at opposite corners of the block. */
LANE_FN int FRAG_(window_start)(const volatile int32_t *positions, int size) {
    int sum = positions[0] + positions[FRAG_LANES - 1];
    return (sum - (size - 2) * FRAG_SUBTEXELS) >> (FRAG_SUBTEXEL_BITS + 1);
}

LANE_FN texel_window FRAG_(window_around)(const lane_indices *xs, const lane_indices *ys) {
    int left = FRAG_(window_start)(xs->each, FRAG_WINDOW_WIDTH);
    int top = FRAG_(window_start)(ys->each, FRAG_WINDOW_HEIGHT);
    vint x = xs->together - left * FRAG_SUBTEXELS, y = ys->together - top * FRAG_SUBTEXELS;
    vint to_right = (FRAG_WINDOW_WIDTH - 1) * FRAG_SUBTEXELS - 1 - x;
    vint to_bottom = (FRAG_WINDOW_HEIGHT - 1) * FRAG_SUBTEXELS - 1 - y;
    /* Eight words for every two rows. A lane on an odd row takes the even row after it. */
    vint column = x >> FRAG_SUBTEXEL_BITS, rows = y >> (FRAG_SUBTEXEL_BITS - 2);
    return (texel_window){left,
                          top,
                          x | y | to_right | to_bottom,
                          (rows & ~7) | column,
                          ((rows + 4) & ~7) | column,
                          x & (FRAG_SUBTEXELS - 1),
                          abs(to_float(y & (2 * FRAG_SUBTEXELS - 1)) - FRAG_SUBTEXELS)};
}

#if FRAG_LANES > 4
/* Among `row` and every second row after it. */
LANE_FN texel_pair FRAG_(pairs_in_window)(const char *row, ptrdiff_t stride, vint index) {
    vuint near = load_eights(row, 2 * stride);
    vuint far = load_eights(row + FRAG_WINDOW_HEIGHT / 2 * stride, 2 * stride);
    return pair_up(permute(near, far, index), permute(near, far, index + 1));
}

LANE_FN vec4 FRAG_(filter_window)(const char *texels, ptrdiff_t stride, const texel_window *in) {
    const char *corner = texels + in->top * stride + in->left * (ptrdiff_t)4;
    return blend_bytes(FRAG_(pairs_in_window)(corner + stride, stride, in->odd),
                       FRAG_(pairs_in_window)(corner, stride, in->even), in->right_share,
                       in->even_share);
}
#endif
