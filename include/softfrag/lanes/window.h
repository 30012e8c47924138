/* A block of neighbouring pixels mostly reads one small window of texels. Loading the window's rows
 * and permuting them is several times faster than a load for each lane.
 *
 * A footprint has one even row and one odd. So the even rows share two vectors and the odd rows two
 * more, and each of its four texels is one permute of two vectors. */
#define FRAG_WINDOW_WIDTH 8
#define FRAG_WINDOW_HEIGHT (FRAG_LANES / 2)

#if FRAG_TARGET == FRAG_AVX512
/* Lane i is word index[i] of a and b laid end to end. */
LANE_FN vuint FRAG_(permute)(vuint a, vuint b, vint index) {
#if defined(__clang__)
    return (vuint)__builtin_ia32_vpermi2vard512((vint)a, index, (vint)b);
#else
    return __builtin_shuffle(a, b, index);
#endif
}

/* A window's row, and then as many of every second row after it as a vector holds. */
LANE_FN vuint FRAG_(load_rows)(const char *row, ptrdiff_t stride) {
    typedef struct {
        char bytes[32];
    } half;
    vuint rows;
    __asm__("vmovdqu32 %1, %t0\n\tvinserti64x4 $1, %2, %0, %0"
            : "=&v"(rows)
            : "m"(*(const half *)row), "m"(*(const half *)(row + 2 * stride)));
    return rows;
}
#else
LANE_FN vuint FRAG_(permute)(vuint a, vuint b, vint index) {
    return (vuint)select_int(index > 7, __builtin_ia32_permvarsi256((vint)b, index),
                             __builtin_ia32_permvarsi256((vint)a, index));
}

LANE_FN vuint FRAG_(load_rows)(const char *row, ptrdiff_t stride) {
    (void)stride;
    return load_lanes(row);
}
#endif

/* Where a window of `size` texels starts, if centred on the block. The first and last lanes are at
 * opposite corners. */
LANE_FN int FRAG_(window_start)(const volatile int32_t *position, int size, int limit) {
    int sum = position[0] + position[FRAG_LANES - 1];
    int start = (sum - (size - 2) * FRAG_SUBTEXELS) >> (FRAG_SUBTEXEL_BITS + 1);
    start = start > limit - size ? limit - size : start;
    return start < 0 ? 0 : start;
}

LANE_FN FRAG_(texel_pair) FRAG_(pairs_in_window)(const char *row, ptrdiff_t stride, vint index) {
    vuint near = FRAG_(load_rows)(row, stride);
    vuint far = FRAG_(load_rows)(row + FRAG_WINDOW_HEIGHT / 2 * stride, stride);
    return (FRAG_(texel_pair)){FRAG_(permute)(near, far, index),
                               FRAG_(permute)(near, far, index + 1)};
}

/* False if some lane's texels lie outside the window. */
LANE_FN bool FRAG_(load_window)(FRAG_(footprint) * at, FRAG_(plane) plane,
                                const FRAG_(position) * position) {
    if (plane.width < FRAG_WINDOW_WIDTH || plane.height < FRAG_WINDOW_HEIGHT) return false;
    int left = FRAG_(window_start)(position->x.each, FRAG_WINDOW_WIDTH, plane.width);
    int top = FRAG_(window_start)(position->y.each, FRAG_WINDOW_HEIGHT, plane.height);
    vint x = position->x.together - left * FRAG_SUBTEXELS,
         y = position->y.together - top * FRAG_SUBTEXELS;
    vint right = (FRAG_WINDOW_WIDTH - 1) * FRAG_SUBTEXELS - 1 - x;
    vint below = (FRAG_WINDOW_HEIGHT - 1) * FRAG_SUBTEXELS - 1 - y;
    if (mask_bits(x | y | right | below) != 0) return false; /* x86 reads only the signs */

    /* Eight words for every two rows. A lane on an odd row takes the even row after it. */
    vint column = x >> FRAG_SUBTEXEL_BITS, rows = y >> (FRAG_SUBTEXEL_BITS - 2);
    const char *corner = plane.texels + top * plane.stride + left * (ptrdiff_t)4;
    at->rows[0] = FRAG_(pairs_in_window)(corner + plane.stride, plane.stride, (rows & ~7) | column);
    at->rows[1] = FRAG_(pairs_in_window)(corner, plane.stride, ((rows + 4) & ~7) | column);
    at->right_share = to_float(x & (FRAG_SUBTEXELS - 1));
    at->second_share = abs(to_float(y & (2 * FRAG_SUBTEXELS - 1)) - FRAG_SUBTEXELS);
    return true;
}
