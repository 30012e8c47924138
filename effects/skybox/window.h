/* Filtering RGBA8 faces. A block of neighbouring pixels mostly reads one small window of texels,
 * and loading the window's rows and permuting them is faster than a load for each lane.
 *
 * Of any two rows one is even and one is odd. So the even rows share two vectors and the odd rows
 * two more, and each of a lane's four texels is one permute of two vectors. */

#define WINDOW_WIDTH 8
#define WINDOW_HEIGHT (FRAG_LANES / 2)

/* A mip level as one tall picture of six faces, each in its border. */
typedef struct plane {
    const char *texels;
    ptrdiff_t stride;
    int width, height;
} plane;

LANE_FN plane plane_of(const frag_texture_level *level) {
    int side = level->width + 2;
    return (plane){level->texels - level->stride - 4, level->stride, side, 6 * side};
}

/* In subtexels from the centre of a plane's first texel. */
typedef struct position {
    lane_indices x, y;
} position;

LANE_FN vint face_position(vfloat s, int size) {
    float half = (float)size * (FRAG_SUBTEXELS / 2.0f);
    return to_index(fma(s, half, half + (FRAG_SUBTEXELS + 1) / 2.0f));
}

LANE_FN position position_on(plane faces, vint face, vfloat s, vfloat t) {
    return (position){{face_position(s, faces.width - 2)},
                      {face_position(t, faces.width - 2) + face * (faces.width * FRAG_SUBTEXELS)}};
}

#if FRAG_LANES > 4
/* Where a window of `size` texels starts, if centred on the block. The first and last lanes are at
 * opposite corners. */
LANE_FN int window_start(const volatile int32_t *positions, int size) {
    int sum = positions[0] + positions[FRAG_LANES - 1];
    return (sum - (size - 2) * FRAG_SUBTEXELS) >> (FRAG_SUBTEXEL_BITS + 1);
}

/* Among `row` and every second row after it. */
LANE_FN texel_pair pairs_in_window(const char *row, ptrdiff_t stride, vint index) {
    vuint near = load_eights(row, 2 * stride);
    vuint far = load_eights(row + WINDOW_HEIGHT / 2 * stride, 2 * stride);
    return pair_up(permute(near, far, index), permute(near, far, index + 1));
}
#endif

/* With four lanes there is no gain, and none is ever found. */
typedef struct window {
    const char *corner; /* NULL if some lane's texels lie outside it */
    vint odd, even;     /* each lane's left texels, among those rows */
    vint right_share;
    vfloat even_share;
} window;

/* It may reach past a row's end, but not past the plane's. */
LANE_FN void find_window(window *to, plane faces, const position *at) {
    to->corner = NULL;
#if FRAG_LANES > 4
    int left = window_start(at->x.each, WINDOW_WIDTH);
    int top = window_start(at->y.each, WINDOW_HEIGHT);
    vint x = at->x.together - left * FRAG_SUBTEXELS, y = at->y.together - top * FRAG_SUBTEXELS;
    vint to_right = (WINDOW_WIDTH - 1) * FRAG_SUBTEXELS - 1 - x;
    vint to_bottom = (WINDOW_HEIGHT - 1) * FRAG_SUBTEXELS - 1 - y;
    ptrdiff_t start = top * faces.stride + left * (ptrdiff_t)4;
    ptrdiff_t last =
        (faces.height - WINDOW_HEIGHT) * faces.stride + (faces.width - WINDOW_WIDTH) * 4;
    /* x86 reads only the signs. */
    if (!mask_bits(x | y | to_right | to_bottom) && (size_t)start <= (size_t)last)
        to->corner = faces.texels + start;
    /* Eight words for every two rows. A lane on an odd row takes the even row after it. */
    vint column = x >> FRAG_SUBTEXEL_BITS, rows = y >> (FRAG_SUBTEXEL_BITS - 2);
    to->odd = (rows & ~7) | column, to->even = ((rows + 4) & ~7) | column;
    to->right_share = x & (FRAG_SUBTEXELS - 1);
    to->even_share = abs(to_float(y & (2 * FRAG_SUBTEXELS - 1)) - FRAG_SUBTEXELS);
#else
    (void)faces, (void)at;
#endif
}

LANE_FN vec4 filter_plane(plane faces, const position *at, const window *in) {
#if FRAG_LANES > 4
    if (__builtin_expect(in->corner != NULL, 1))
        return blend_bytes(pairs_in_window(in->corner + faces.stride, faces.stride, in->odd),
                           pairs_in_window(in->corner, faces.stride, in->even), in->right_share,
                           in->even_share);
#endif
    (void)in;
    vint x = at->x.together, y = at->y.together;
    lane_indices index = {(y >> FRAG_SUBTEXEL_BITS) * (int)(faces.stride / 4) +
                          (x >> FRAG_SUBTEXEL_BITS)};
    return blend_bytes(load_pairs(faces.texels, &index),
                       load_pairs(faces.texels + faces.stride, &index), x & (FRAG_SUBTEXELS - 1),
                       to_float(y & (FRAG_SUBTEXELS - 1)));
}
