/* Primitives on the screen, one in each lane. */

/* A line or a point repeats its last vertex. */
typedef struct screen_primitive {
    vint x[3], y[3];
    vfloat z[3], inverse_w[3];
    vint reach; /* how far past its vertices it may cover a sample, in subpixels */
} screen_primitive;

typedef struct pixel_box {
    vint x0, y0, x1, y1;
} pixel_box;

/* `shape` is the pipeline's, as a constant. */
LANE_FN screen_primitive load_primitives(const frag_pipeline *pipeline, frag_shape shape,
                                         const frag_corners *corners, int start) {
    screen_primitive p;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vec4 words = load_records(corners->at[frag_int_min(i, (int)shape - 1)] + start, 4, NULL);
        p.x[i] = (vint)words.x, p.y[i] = (vint)words.y, p.z[i] = words.z, p.inverse_w[i] = words.w;
    }
    p.reach = lanes_int(0);
    if (shape == FRAG_SHAPE_TRIANGLE) return p;
    /* A line may end half a pixel further, and half a pixel to the side of that. */
    vfloat size =
        shape == FRAG_SHAPE_LINE
            ? lanes(pipeline->line_width + 1.5f)
            : clamp(as_float(load_lanes(corners->point_sizes + start)), 1, FRAG_MAX_POINT_SIZE);
    p.reach = to_index(round(size * (float)(1 << (pipeline->viewport.bits - 1))));
    return p;
}

LANE_FN vint int_min(vint a, vint b) { return select_int(a < b, a, b); }
LANE_FN vint int_max(vint a, vint b) { return select_int(a > b, a, b); }
LANE_FN vint int_abs(vint a) { return int_max(a, -a); }

/* The pixels of `scissor` whose centres are within `margin` subpixels of the bounding box. */
LANE_FN pixel_box bounding_box(const screen_primitive *p, int bits, int margin, frag_box scissor) {
    const vint reach = p->reach + margin;
    vint left = int_min(p->x[0], int_min(p->x[1], p->x[2])) - reach;
    vint bottom = int_min(p->y[0], int_min(p->y[1], p->y[2])) - reach;
    vint right = int_max(p->x[0], int_max(p->x[1], p->x[2])) + reach;
    vint top = int_max(p->y[0], int_max(p->y[1], p->y[2])) + reach;
    return (pixel_box){int_max(((left - 1) >> bits) + 1, lanes_int(scissor.x0)),
                       int_max(((bottom - 1) >> bits) + 1, lanes_int(scissor.y0)),
                       int_min((right >> bits) + 1, lanes_int(scissor.x1)),
                       int_min((top >> bits) + 1, lanes_int(scissor.y1))};
}

/* How far from its pixel's middle a sample of multisampling may be, in subpixels. */
LANE_FN int sample_reach(int samples, int bits) { return samples > 1 ? 3 << (bits - 3) : 0; }

LANE_FN vmask is_empty(pixel_box box) {
    return ((box.x1 - 1 - box.x0) | (box.y1 - 1 - box.y0)) < 0;
}

/* a * b + c * d can need 48 bits, and lanes have 32. So it is worked out twice: in floats, to see
 * if it fits, and modulo 2^32, which is exact if it does. */
LANE_FN vint wrapped_dot(vint a, vint b, vint c, vint d) {
    return (vint)((vuint)a * (vuint)b + (vuint)c * (vuint)d);
}

LANE_FN vfloat float_dot(vint a, vint b, vint c, vint d) {
    return to_float(a) * to_float(b) + to_float(c) * to_float(d);
}

/* Twice the area. Its sign is exact, and positive for a triangle that is seen from its front. */
LANE_FN vfloat signed_area(const screen_primitive *t) {
    vint a = t->x[1] - t->x[0], b = t->y[2] - t->y[0], c = t->y[0] - t->y[1], d = t->x[2] - t->x[0];
    vfloat estimate = float_dot(a, b, c, d);
    return select(abs(estimate) < 0x1p30f, to_float(wrapped_dot(a, b, c, d)), estimate);
}
