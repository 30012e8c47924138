/* Triangle setup, with one triangle in each lane. */

/* Sets up the function of the edge from vertex i, which is negative outside the triangle. Only its
 * sign matters, so it is kept in whole pixels and clamped to 2^30, more than it can change across a
 * tile. Returns the triangles whose whole bounding box lies outside the edge. */
LANE_FN vmask set_up_edge(edge_table *to, int at, const screen_triangle *t, int i, vmask front,
                          int bits, pixel_box box) {
    const int j = (i + 1) % 3, one = 1 << bits, half = one / 2;
    vint step_x = t->y[i] - t->y[j], step_y = t->x[j] - t->x[i];
    step_x = select_int(front, step_x, -step_x), step_y = select_int(front, step_y, -step_y);
    /* The top-left rule: a sample exactly on an edge counts only for a top or left edge. */
    vint bias = (step_x < 0) | ((step_x == 0) & (step_y > 0));

    vint x = (t->x[i] + half) >> bits, y = (t->y[i] + half) >> bits;
    vint fraction =
        (wrapped_dot(step_x, x * one - t->x[i], step_y, y * one - t->y[i]) + bias) >> bits;
    vfloat estimate = float_dot(step_x, box.x0 - x, step_y, box.y0 - y);
    vint value = fraction + select_int(abs(estimate) < 0x1p30f,
                                       wrapped_dot(step_x, box.x0 - x, step_y, box.y0 - y),
                                       select_int(estimate < 0, -(1 << 30), 1 << 30));

    store_lanes(to->edges[i].value + at, (vuint)value);
    store_lanes(to->edges[i].step_x + at, (vuint)step_x);
    store_lanes(to->edges[i].step_y + at, (vuint)step_y);
    vint max_gain = wrapped_dot(int_max(step_x, lanes_int(0)), box.x1 - 1 - box.x0,
                                int_max(step_y, lanes_int(0)), box.y1 - 1 - box.y0);
    return max_gain < -value;
}

/* The gradient of a value, from the gradients of the barycentrics. */
LANE_FN vec2 gradient_from(vec2 b1, vec2 b2, const vfloat values[3]) {
    return add2(scale2(b1, values[1] - values[0]), scale2(b2, values[2] - values[0]));
}

LANE_FN void store_plane(gradients *to, int at, vec2 gradient) {
    store_lanes(to->x + at, as_uint(gradient.x));
    store_lanes(to->y + at, as_uint(gradient.y));
}

/* Barycentrics divided by w are linear on the screen, which makes varyings perspective-correct. */
LANE_FN void set_up_planes(plane_table *to, int at, const screen_triangle *t, vfloat area) {
    vfloat scale = 1 / area;
    vec2 b1 = scale2(make2(to_float(t->y[2] - t->y[0]), to_float(t->x[0] - t->x[2])), scale);
    vec2 b2 = scale2(make2(to_float(t->y[0] - t->y[1]), to_float(t->x[1] - t->x[0])), scale);
    store_lanes(to->x + at, (vuint)t->x[0]);
    store_lanes(to->y + at, (vuint)t->y[0]);
    store_lanes(to->z + at, as_uint(t->z[0]));
    store_lanes(to->inverse_w + at, as_uint(t->inverse_w[0]));
    store_lanes(to->front + at, (vuint)(area > 0));
    store_plane(&to->z_gradient, at, gradient_from(b1, b2, t->z));
    store_plane(&to->inverse_w_gradient, at, gradient_from(b1, b2, t->inverse_w));
    store_plane(&to->b1, at, scale2(b1, t->inverse_w[1]));
    store_plane(&to->b2, at, scale2(b2, t->inverse_w[2]));
}

/* Sets up the pending triangles from `at` on. Returns a bit for each that may cover a sample. */
LANE_FN unsigned set_up(tile_context *c, edge_table *to, int at) {
    const int bits = c->layer->viewport.bits;
    screen_triangle t = load_triangles(&c->corners, at);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) t.x[i] -= c->sample_x, t.y[i] -= c->sample_y;
    vfloat area = signed_area(&t);
    set_up_planes(&c->planes, c->triangle_count + at, &t, area);

    pixel_box box = bounding_box(&t, bits, 0, c->scissor);
    vmask misses = is_empty(box) | (at + lane_index() >= c->pending);
    box.x0 &= -BLOCK_WIDTH, box.y0 &= -BLOCK_HEIGHT;
    store_lanes(to->x0 + at, (vuint)box.x0), store_lanes(to->y0 + at, (vuint)box.y0);
    store_lanes(to->x1 + at, (vuint)box.x1), store_lanes(to->y1 + at, (vuint)box.y1);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) misses |= set_up_edge(to, at, &t, i, area > 0, bits, box);
    return mask_bits(misses) ^ WHOLE_BLOCK;
}
