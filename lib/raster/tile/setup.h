/* Primitive setup, with one primitive in each lane. */

/* Stores each sample's distance below the largest value, and returns that. `remainder` is what the
 * value at the pixel's middle lost by rounding to whole pixels. */
LANE_FN vint offset_to_samples(edge_function *to, int at, half_plane edge, vint remainder,
                               int bits) {
    vint offsets[FRAG_MAX_SAMPLES], largest = lanes_int(INT32_MIN);
#pragma GCC unroll 4
    for (int s = 0; s < FRAG_MAX_SAMPLES; s++) {
        const vint eighths = edge.normal_x * sample_dx[s] + edge.normal_y * sample_dy[s];
        offsets[s] = ((remainder >> (bits - 3)) + eighths) >> 3;
        largest = int_max(largest, offsets[s]);
    }
#pragma GCC unroll 4
    for (int s = 0; s < FRAG_MAX_SAMPLES; s++)
        store_lanes(to->to_sample[s] + at, (vuint)(offsets[s] - largest));
    return largest;
}

/* Only an edge function's sign matters, so it is kept in whole pixels and clamped to 2^30, more
 * than it can change across a tile. */
LANE_FN void set_up_edge(const tile_context *c, edge_function *to, int at, half_plane edge) {
    const int bits = c->pipeline->viewport.bits, one = 1 << bits, half = one / 2;
    const vint step_x = edge.normal_x, step_y = edge.normal_y;
    vint x = (edge.x + half) >> bits, y = (edge.y + half) >> bits;
    vint fraction = wrapped_dot(step_x, x * one - edge.x, step_y, y * one - edge.y) + edge.bias;
    vfloat estimate = float_dot(step_x, c->x - x, step_y, c->y - y);
    vint value = (fraction >> bits) + select_int(abs(estimate) < 0x1p30f,
                                                 wrapped_dot(step_x, c->x - x, step_y, c->y - y),
                                                 select_int(estimate < 0, -(1 << 30), 1 << 30));
    if (c->samples > 1) value += offset_to_samples(to, at, edge, fraction & (one - 1), bits);

    store_lanes(to->value + at, (vuint)value);
    store_lanes(to->step_x + at, (vuint)step_x);
    store_lanes(to->step_y + at, (vuint)step_y);
}

/* An edge as it climbs the tile's rows of blocks. */
typedef struct edge_walk {
    vint value, step; /* its largest in the row's first column of pixels, and to the next row */
    vfloat to_blocks; /* from that value to where the edge crosses the row */
    vmask is_right;   /* the inside is on its left */
} edge_walk;

/* A horizontal edge gets a tiny slope, so that it crosses each row far outside the tile. */
LANE_FN edge_walk start_walk(const edge_function *e, int at, vint y) {
    const vint step_x = (vint)load_lanes(e->step_x + at), step_y = (vint)load_lanes(e->step_y + at);
    return (edge_walk){(vint)load_lanes(e->value + at) + step_y * y +
                           int_max(step_y, lanes_int(0)) * (BLOCK_HEIGHT - 1),
                       step_y * BLOCK_HEIGHT, (-1.0f / BLOCK_WIDTH) / (to_float(step_x) + 0x1p-30f),
                       step_x < 0};
}

/* Coarse rasterisation, which finds the spans within `box`. They may be too long but never too
 * short: `slack` is far more than the floats can be out. Returns how many blocks they hold. */
LANE_FN vint set_up_spans(const tile_context *c, edge_table *to, int at, int edges, pixel_box box) {
    const float pixel = 1.0f / BLOCK_WIDTH, slack = 0x1p-10f;
    const vfloat box_left = to_float(box.x0 - c->x) * pixel;
    const vfloat box_right = to_float(box.x1 - 1 - c->x) * pixel;
    const vint bottom = (box.y0 - c->y) & -BLOCK_HEIGHT;
    vint height = (box.y1 - c->y - bottom) & ~is_empty(box);
    edge_walk walks[MAX_EDGES];
#pragma GCC unroll 4
    for (int k = 0; k < edges; k++)
        walks[k] = start_walk(to->edges + k, at, bottom & (FRAG_STRIP_HEIGHT - 1));
    vint total = lanes_int(0), row_start = bottom * (BLOCKS_ACROSS / BLOCK_HEIGHT);
    int row = 0;
    for (; any(height > 0); row++, height -= BLOCK_HEIGHT, row_start += BLOCKS_ACROSS) {
        vfloat left = box_left, right = box_right;
#pragma GCC unroll 4
        for (int k = 0; k < edges; k++) {
            const vfloat crossing = to_float(walks[k].value) * walks[k].to_blocks;
            left = greater(left, select(walks[k].is_right, 0, crossing));
            right = lesser(right, select(walks[k].is_right, crossing, box_right));
            walks[k].value += walks[k].step;
        }
        const vmask crossed = (left <= right + slack) & (height > 0);
        const vint first = to_index(select(crossed, left + (pixel - slack), 0));
        const vint count = to_index(select(crossed, right + (1 + slack), 0)) - first;
        store_lanes(to->spans[row].first + at, (vuint)(first + row_start));
        store_lanes(to->spans[row].count + at, (vuint)count);
        total += count;
    }
    to->span_count[at / FRAG_LANES] = row;
    store_lanes(to->block_count + at, (vuint)total);
    return total;
}

/* The gradients of the weights of vertices 1 and 2. */
typedef struct barycentrics {
    vec2 b1, b2;
} barycentrics;

LANE_FN barycentrics across_triangle(const screen_primitive *t, vfloat area) {
    vfloat scale = 1 / area;
    return (barycentrics){
        scale2(make2(to_float(t->y[2] - t->y[0]), to_float(t->x[0] - t->x[2])), scale),
        scale2(make2(to_float(t->y[0] - t->y[1]), to_float(t->x[1] - t->x[0])), scale)};
}

/* A fragment takes the values at its projection onto the line. */
LANE_FN barycentrics along_line(const screen_primitive *l) {
    vec2 direction = {to_float(l->x[1] - l->x[0]), to_float(l->y[1] - l->y[0])};
    return (barycentrics){scale2(direction, 1 / dot2(direction, direction)), make2(0, 0)};
}

LANE_FN vec2 gradient_from(barycentrics b, const vfloat values[3]) {
    return add2(scale2(b.b1, values[1] - values[0]), scale2(b.b2, values[2] - values[0]));
}

LANE_FN void store_plane(gradients *to, int at, vec2 gradient) {
    store_lanes(to->x + at, as_uint(gradient.x));
    store_lanes(to->y + at, as_uint(gradient.y));
}

/* As in OpenGL's float depth buffers, a unit is one ulp of the triangle's largest depth. */
LANE_FN vfloat polygon_offset(const frag_pipeline *pipeline, const screen_primitive *t, vec2 dz) {
    vfloat slope = greater(abs(dz.x), abs(dz.y)) * (float)(1 << pipeline->viewport.bits);
    vfloat unit = as_float(as_uint(greater(t->z[0], greater(t->z[1], t->z[2]))) & 0x7f800000);
    return slope * pipeline->polygon_offset.factor +
           unit * (pipeline->polygon_offset.units * 0x1p-23f);
}

/* Barycentrics divided by w are linear on the screen, which makes varyings perspective-correct. */
LANE_FN void set_up_planes(plane_table *to, int at, const frag_pipeline *pipeline,
                           const screen_primitive *p, barycentrics b) {
    const vec2 dz = gradient_from(b, p->z);
    if (pipeline->late.clamps_depth)
        store_lanes(to->z + at, as_uint(p->z[0] + polygon_offset(pipeline, p, dz)));
    store_plane(&to->z_gradient, at, dz);
    store_plane(&to->inverse_w_gradient, at, gradient_from(b, p->inverse_w));
    store_plane(&to->b1, at, scale2(b.b1, p->inverse_w[1]));
    store_plane(&to->b2, at, scale2(b.b2, p->inverse_w[2]));
}

/* Only gl_PointCoord changes across a point. */
LANE_FN void set_up_point_planes(plane_table *to, int at, const screen_primitive *p) {
    const vfloat step = 0.5f / to_float(p->reach);
    store_plane(&to->z_gradient, at, make2(0, 0));
    store_plane(&to->b1, at, make2(step, 0));
    store_plane(&to->b2, at, make2(0, -step));
}

/* Fills in the planes, and finds the edges. */
LANE_FN void set_up_shape(tile_context *c, frag_shape shape, const screen_primitive *p, int slot,
                          half_plane *edges) {
    const frag_pipeline *pipeline = c->pipeline;
    plane_table *to = &c->planes;
    store_lanes(to->x + slot, (vuint)p->x[0]), store_lanes(to->y + slot, (vuint)p->y[0]);
    store_lanes(to->z + slot, as_uint(p->z[0]));
    store_lanes(to->inverse_w + slot, as_uint(p->inverse_w[0]));
    vmask front = lanes_int(-1);
    if (shape == FRAG_SHAPE_TRIANGLE) {
        vfloat area = signed_area(p);
        front = area > 0;
        set_up_planes(to, slot, pipeline, p, across_triangle(p, area));
        triangle_edges(edges, p, front);
    } else if (shape == FRAG_SHAPE_LINE) {
        set_up_planes(to, slot, pipeline, p, along_line(p));
        if (c->samples > 1)
            rectangle_edges(edges, p, pipeline->line_width, pipeline->viewport.bits);
        else
            diamond_exit_edges(edges, p, pipeline->line_width, pipeline->viewport.bits);
    } else {
        set_up_point_planes(to, slot, p);
        point_edges(edges, p);
    }
    store_lanes(to->front + slot, (vuint)front);
}

LANE_FN int edge_count(frag_shape shape) { return shape == FRAG_SHAPE_TRIANGLE ? 3 : 4; }

/* Sets up the pending primitives from `at` on. Returns a bit for each that may cover a sample. */
LANE_FN unsigned set_up(tile_context *c, frag_shape shape, edge_table *to, int at) {
    const int bits = c->pipeline->viewport.bits, samples = c->samples;
    screen_primitive p = load_primitives(c->pipeline, shape, &c->corners, at);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) p.x[i] -= c->sample_x, p.y[i] -= c->sample_y;
    half_plane edges[MAX_EDGES];
    set_up_shape(c, shape, &p, c->primitive_count + at, edges);

#pragma GCC unroll 4
    for (int i = 0; i < edge_count(shape); i++) set_up_edge(c, to->edges + i, at, edges[i]);
    pixel_box box = bounding_box(&p, bits, sample_reach(samples, bits), c->scissor);
    box.y1 &= at + lane_index() < c->pending; /* which empties the boxes of spare lanes */
    const vint blocks = set_up_spans(c, to, at, edge_count(shape), box);
    return mask_bits(blocks > 0);
}
