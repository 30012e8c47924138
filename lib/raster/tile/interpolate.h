/* Interpolation: from the pixels in a batch's columns to the shader's inputs. */

#define UNROLL 4 /* vectors that are interpolated together */

/* Everything that is interpolated across one triangle or line. */
typedef struct interpolants {
    depth_plane depth;
    frag_vec2 b1, b2, inverse_w_gradient;
    float inverse_w;
    int32_t front;
    int smooth;                   /* how many varyings are not flat */
    const float *first;           /* the varyings of vertex 0 */
    const float *delta1, *delta2; /* those of vertices 1 and 2, less those of vertex 0 */
} interpolants;

/* True for sprites and overlays, where w is 1 and the depth is constant. */
LANE_FN bool is_2d(const interpolants *s) {
    return s->inverse_w == 1 && s->inverse_w_gradient.x == 0 && s->inverse_w_gradient.y == 0 &&
           s->depth.gradient.x == 0 && s->depth.gradient.y == 0;
}

LANE_FN vec2 offset_in_batch(depth_plane plane, const float *column) {
    return offset_from_vertex(plane, (vint)load_row(column, FRAG_ROW_X),
                              (vint)load_row(column, FRAG_ROW_Y));
}

/* Takes several vectors at once, so that they share the loads of each varying. `in_2d` skips the
 * perspective division where it would change nothing. */
LANE_FN void interpolate_vectors(const interpolants *s, float *column, int vectors, bool in_2d) {
    vfloat u[UNROLL], v[UNROLL];
#pragma GCC unroll 4
    for (int k = 0; k < vectors; k++) {
        float *at = column + k * FRAG_LANES;
        vec2 offset = offset_in_batch(s->depth, at);
        vfloat inverse_w =
            in_2d ? lanes(1) : s->inverse_w + plane_delta(s->inverse_w_gradient, offset);
        u[k] = plane_delta(s->b1, offset), v[k] = plane_delta(s->b2, offset);
        if (!in_2d) {
            vfloat w = 1 / inverse_w;
            u[k] *= w, v[k] *= w;
        }
        store_row(at, FRAG_ROW_Z, in_2d ? lanes(s->depth.z) : depth_at(s->depth, offset));
        store_row(at, FRAG_ROW_W, inverse_w);
        store_row(at, FRAG_ROW_FRONT, lanes_int(s->front));
    }
    for (int i = 0; i < s->smooth; i++) {
        const float base = s->first[i], delta1 = s->delta1[i], delta2 = s->delta2[i];
#pragma GCC unroll 4
        for (int k = 0; k < vectors; k++)
            store_row(column + k * FRAG_LANES, FRAG_ROW_VARYINGS + i,
                      base + u[k] * delta1 + v[k] * delta2);
    }
}

LANE_FN void subtract_four(float *difference, const float *a, const float *b) {
    frag_four_floats x, y;
    memcpy(&x, a, sizeof x), memcpy(&y, b, sizeof y);
    x -= y;
    memcpy(difference, &x, sizeof x);
}

LANE_FN void copy_varyings(float *column, const float *varyings, int first, int end) {
    for (int i = first; i < end; i++)
        store_row(column, FRAG_ROW_VARYINGS + i, lanes_uint(frag_gather(varyings, i)));
}

/* These two fill in a primitive's columns. The last vector may spill over, into columns that the
 * next primitive has yet to fill. */
LANE_FN void interpolate(const tile_context *c, int primitive, float *begin, const float *end) {
    const plane_table *all = &c->planes;
    const int count = c->pipeline->varying_count, smooth = count - c->pipeline->flat_count;
    const float *const *varyings = all->varyings[primitive];
    float delta1[FRAG_MAX_VARYINGS], delta2[FRAG_MAX_VARYINGS];
    for (int i = 0; i < smooth; i += 4) {
        subtract_four(delta1 + i, varyings[1] + i, varyings[0] + i);
        subtract_four(delta2 + i, varyings[2] + i, varyings[0] + i);
    }
    const interpolants s = {depth_plane_of(c, primitive),
                            gradient_of(&all->b1, primitive),
                            gradient_of(&all->b2, primitive),
                            gradient_of(&all->inverse_w_gradient, primitive),
                            all->inverse_w[primitive],
                            all->front[primitive],
                            smooth,
                            varyings[0],
                            delta1,
                            delta2};
    float *column = begin;
    for (; end - column >= UNROLL * FRAG_LANES; column += UNROLL * FRAG_LANES)
        if (is_2d(&s))
            interpolate_vectors(&s, column, UNROLL, true);
        else
            interpolate_vectors(&s, column, UNROLL, false);
    for (; column < end; column += FRAG_LANES) interpolate_vectors(&s, column, 1, false);
    for (column = begin; smooth < count && column < end; column += FRAG_LANES)
        copy_varyings(column, varyings[2], smooth, count);
}

LANE_FN void interpolate_point(const tile_context *c, int primitive, float *column,
                               const float *end) {
    const plane_table *all = &c->planes;
    const depth_plane plane = depth_plane_of(c, primitive);
    for (; column < end; column += FRAG_LANES) {
        const vec2 offset = offset_in_batch(plane, column);
        store_row(column, FRAG_ROW_Z, lanes(plane.z));
        store_row(column, FRAG_ROW_W, lanes(all->inverse_w[primitive]));
        store_row(column, FRAG_ROW_FRONT, lanes_int(-1));
        store_row(column, FRAG_ROW_POINT_COORD, 0.5f + offset.x * all->b1.x[primitive]);
        store_row(column, FRAG_ROW_POINT_COORD + 1, 0.5f + offset.y * all->b2.y[primitive]);
        copy_varyings(column, all->varyings[primitive][0], 0, c->pipeline->varying_count);
    }
}
