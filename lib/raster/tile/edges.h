/* Each primitive is a convex region, bounded by half-planes. This finds them, with one primitive in
 * each lane. */

/* The edge function is normal . (sample - point) + bias, and is negative outside. So a bias of -1
 * leaves out the samples that lie exactly on the edge. */
typedef struct half_plane {
    vint x, y, normal_x, normal_y, bias;
} half_plane;

/* The top-left rule: a sample exactly on an edge counts only for a top or left edge. */
LANE_FN half_plane by_top_left_rule(vint x, vint y, vint normal_x, vint normal_y) {
    return (half_plane){x, y, normal_x, normal_y,
                        (normal_x < 0) | ((normal_x == 0) & (normal_y > 0))};
}

LANE_FN vint negated_where(vmask mask, vint n) { return (n ^ mask) - mask; }

LANE_FN void triangle_edges(half_plane edges[3], const screen_primitive *t, vmask front) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        edges[i] = by_top_left_rule(t->x[i], t->y[i], negated_where(~front, t->y[i] - t->y[j]),
                                    negated_where(~front, t->x[j] - t->x[i]));
    }
}

/* A point owns its left and bottom edges, as in Mesa. */
LANE_FN void point_edges(half_plane edges[4], const screen_primitive *p) {
    const vint x = p->x[0], y = p->y[0], zero = lanes_int(0), one = lanes_int(1);
    edges[0] = (half_plane){x - p->reach, y, one, zero, zero};
    edges[1] = (half_plane){x + p->reach, y, -one, zero, -one};
    edges[2] = (half_plane){x, y - p->reach, zero, one, zero};
    edges[3] = (half_plane){x, y + p->reach, zero, -one, -one};
}

/* With multisampling, a line is a rectangle around its segment. */
LANE_FN void rectangle_edges(half_plane edges[4], const screen_primitive *l, float width,
                             int bits) {
    const vint dx = l->x[1] - l->x[0], dy = l->y[1] - l->y[0];
    const vfloat scale =
        width * (float)(1 << (bits - 1)) / greater(sqrt(float_dot(dx, dx, dy, dy)), 1);
    const vint left_x = to_index(round(to_float(-dy) * scale));
    const vint left_y = to_index(round(to_float(dx) * scale));
    edges[0] = by_top_left_rule(l->x[0] - left_x, l->y[0] - left_y, -dy, dx);
    edges[1] = by_top_left_rule(l->x[0] + left_x, l->y[0] + left_y, dy, -dx);
    edges[2] = by_top_left_rule(l->x[0], l->y[0], dx, dy);
    edges[3] = by_top_left_rule(l->x[1], l->y[1], -dx, -dy);
}

/* Along a line's major axis, the first pixel whose diamond it has not left by the time that it
 * reaches x, y. OpenGL breaks ties by moving the line by (-e, -e * e) for a tiny e. */
LANE_FN vint next_diamond(vint x, vint y, vmask steep, vmask backwards, int bits) {
    const int32_t one = 1 << bits, half = one / 2, center = -one;
    const vint center_x = (x + half - 1) & center, center_y = (y + half - 1) & center;
    const vint dx = x - center_x, dy = y - center_y;
    const vmask inside = int_abs(dx) + int_abs(dy) + (dx > 0) < half;
    const vmask past = (select_int(steep, dy, dx) > 0) ^ backwards;
    return select_int(steep, center_y, center_x) + negated_where(backwards, past & ~inside & one);
}

/* The diamond-exit rule. A line that is wider than it is tall crosses one diamond in each column,
 * that of the pixel within half a pixel above or below it. So its fragments are those of a
 * parallelogram, cut off at the first and the last column whose diamond it leaves. A wide line
 * starts lower, and repeats each fragment upwards. Steep lines exchange x and y. */
LANE_FN void diamond_exit_edges(half_plane edges[4], const screen_primitive *l, float width,
                                int bits) {
    const int one = 1 << bits, pixels = (int)frag_round(width);
    const vint dx = l->x[1] - l->x[0], dy = l->y[1] - l->y[0];
    const vmask steep = int_abs(dy) > int_abs(dx), backwards = select_int(steep, dy, dx) < 0;
    const vint minor_x = steep & 1, minor_y = ~steep & 1;

    const vint normal_x = negated_where(backwards ^ ~steep, dy);
    const vint normal_y = negated_where(backwards ^ steep, dx);
    const vint side_x = minor_x * (pixels * one / 2), side_y = minor_y * (pixels * one / 2);
    const vmask rises = normal_x < 0;
    edges[0] = (half_plane){l->x[0] - side_x, l->y[0] - side_y, normal_x, normal_y, rises};
    edges[1] = (half_plane){l->x[0] + side_x, l->y[0] + side_y, -normal_x, -normal_y, ~rises};

    const vint shift_x = minor_x * ((pixels - 1) * one / 2),
               shift_y = minor_y * ((pixels - 1) * one / 2);
    const vint first = next_diamond(l->x[0] - shift_x, l->y[0] - shift_y, steep, backwards, bits);
    const vint end = next_diamond(l->x[1] - shift_x, l->y[1] - shift_y, steep, backwards, bits);
    const vint ahead_x = negated_where(backwards, minor_y),
               ahead_y = negated_where(backwards, minor_x);
    edges[2] = (half_plane){first, first, ahead_x, ahead_y, lanes_int(0)};
    edges[3] = (half_plane){end, end, -ahead_x, -ahead_y, lanes_int(-1)};
}
