/* Setting triangles up, one in each lane. */

/* The function that is not negative on the inner side of the edge from vertex i, counted in whole
 * pixels from the box's corner: dropping the fraction changes no sign. Nor does clamping it, to
 * more than it can change across a tile. Returns where the whole box lies outside. */
LANE_FN vmask set_up_edge(bounds *to, int at, const outline *t, int i, vmask front, int bits,
                          pixel_box box) {
    const int j = (i + 1) % 3, one = 1 << bits, half = one / 2;
    vint per_x = t->y[i] - t->y[j], per_y = t->x[j] - t->x[i];
    per_x = select_int(front, per_x, -per_x), per_y = select_int(front, per_y, -per_y);
    /* A sample right on the edge belongs to the triangle whose top or left edge it is. */
    vint bias = (per_x < 0) | ((per_x == 0) & (per_y > 0));

    vint x = (t->x[i] + half) >> bits, y = (t->y[i] + half) >> bits;
    vint fraction =
        (wrapped_dot(per_x, x * one - t->x[i], per_y, y * one - t->y[i]) + bias) >> bits;
    vfloat rough = rough_dot(per_x, box.x0 - x, per_y, box.y0 - y);
    vint value = fraction + select_int(abs(rough) < 0x1p30f,
                                       wrapped_dot(per_x, box.x0 - x, per_y, box.y0 - y),
                                       select_int(rough < 0, -(1 << 30), 1 << 30));

    store_lanes(to->edges[i].value + at, (vuint)value);
    store_lanes(to->edges[i].per_x + at, (vuint)per_x);
    store_lanes(to->edges[i].per_y + at, (vuint)per_y);
    vint rise = wrapped_dot(int_max(per_x, lanes_int(0)), box.x1 - 1 - box.x0,
                            int_max(per_y, lanes_int(0)), box.y1 - 1 - box.y0);
    return rise < -value;
}

LANE_FN vec2 weighted(vec2 second, vec2 third, const vfloat values[3]) {
    return add2(scale2(second, values[1] - values[0]), scale2(third, values[2] - values[0]));
}

LANE_FN void store_plane(inclines *to, int at, vec2 change) {
    store_lanes(to->x + at, as_uint(change.x));
    store_lanes(to->y + at, as_uint(change.y));
}

/* The weights of the vertices on the screen, each over its w, are in proportion to those in space.
 */
LANE_FN void set_up_planes(plane_table *to, int at, const outline *t, vfloat area) {
    vfloat scale = 1 / area;
    vec2 second = scale2(make2(to_float(t->y[2] - t->y[0]), to_float(t->x[0] - t->x[2])), scale);
    vec2 third = scale2(make2(to_float(t->y[0] - t->y[1]), to_float(t->x[1] - t->x[0])), scale);
    store_lanes(to->x + at, (vuint)t->x[0]);
    store_lanes(to->y + at, (vuint)t->y[0]);
    store_lanes(to->z + at, as_uint(t->z[0]));
    store_lanes(to->inverse_w + at, as_uint(t->inverse_w[0]));
    store_lanes(to->front + at, (vuint)(area > 0));
    store_plane(&to->z_change, at, weighted(second, third, t->z));
    store_plane(&to->inverse_w_change, at, weighted(second, third, t->inverse_w));
    store_plane(&to->second, at, scale2(second, t->inverse_w[1]));
    store_plane(&to->third, at, scale2(third, t->inverse_w[2]));
}

/* Sets up the waiting triangles from `at` on. Returns a bit for each that may cover a sample. */
LANE_FN unsigned set_up(canvas *c, bounds *to, int at) {
    const int bits = c->layer->viewport.bits;
    outline t = load_outline(&c->corners, at);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) t.x[i] -= c->sample_x, t.y[i] -= c->sample_y;
    vfloat area = signed_area(&t);
    set_up_planes(&c->planes, c->triangle_count + at, &t, area);

    pixel_box box = pixels_under(&t, bits, 0, c->scissor);
    vmask misses = is_empty(box) | (at + lane_index() >= c->waiting);
    box.x0 &= -BLOCK_WIDTH, box.y0 &= -BLOCK_HEIGHT;
    store_lanes(to->x0 + at, (vuint)box.x0), store_lanes(to->y0 + at, (vuint)box.y0);
    store_lanes(to->x1 + at, (vuint)box.x1), store_lanes(to->y1 + at, (vuint)box.y1);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) misses |= set_up_edge(to, at, &t, i, area > 0, bits, box);
    return mask_bits(misses) ^ WHOLE_BLOCK;
}
