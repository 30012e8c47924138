/* Triangles on the screen, one in each lane. */

typedef struct screen_triangle {
    vint x[3], y[3];
    vfloat z[3], inverse_w[3];
} screen_triangle;

typedef struct pixel_box {
    vint x0, y0, x1, y1;
} pixel_box;

LANE_FN screen_triangle load_triangles(const frag_corners *corners, int start) {
    screen_triangle t;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vec4 words = load_pixels(FRAG_RGBA32F, corners->at[i] + start);
        t.x[i] = (vint)words.x, t.y[i] = (vint)words.y, t.z[i] = words.z, t.inverse_w[i] = words.w;
    }
    return t;
}

LANE_FN vint int_min(vint a, vint b) { return select_int(a < b, a, b); }
LANE_FN vint int_max(vint a, vint b) { return select_int(a > b, a, b); }

/* The pixels of `scissor` whose centres are within `margin` subpixels of the bounding box. */
LANE_FN pixel_box bounding_box(const screen_triangle *t, int bits, int margin, frag_box scissor) {
    vint left = int_min(t->x[0], int_min(t->x[1], t->x[2])) - margin;
    vint bottom = int_min(t->y[0], int_min(t->y[1], t->y[2])) - margin;
    vint right = int_max(t->x[0], int_max(t->x[1], t->x[2])) + margin;
    vint top = int_max(t->y[0], int_max(t->y[1], t->y[2])) + margin;
    return (pixel_box){int_max(((left - 1) >> bits) + 1, lanes_int(scissor.x0)),
                       int_max(((bottom - 1) >> bits) + 1, lanes_int(scissor.y0)),
                       int_min((right >> bits) + 1, lanes_int(scissor.x1)),
                       int_min((top >> bits) + 1, lanes_int(scissor.y1))};
}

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
LANE_FN vfloat signed_area(const screen_triangle *t) {
    vint a = t->x[1] - t->x[0], b = t->y[2] - t->y[0], c = t->y[0] - t->y[1], d = t->x[2] - t->x[0];
    vfloat estimate = float_dot(a, b, c, d);
    return select(abs(estimate) < 0x1p30f, to_float(wrapped_dot(a, b, c, d)), estimate);
}
