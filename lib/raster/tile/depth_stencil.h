/* The stencil test and the depth test, for one sample of each pixel in a block. */

/* The middles of pixels x, y, in subpixels from a primitive's first vertex. These are whole numbers
 * and exact, so where a block or a tile starts cannot show in any value. */
LANE_FN vec2 offset_from_vertex(depth_plane plane, vint x, vint y) {
    return (vec2){to_float((x << plane.bits) - plane.x), to_float((y << plane.bits) - plane.y)};
}

LANE_FN vfloat plane_delta(frag_vec2 gradient, vec2 offset) {
    return gradient.x * offset.x + gradient.y * offset.y;
}

LANE_FN vfloat depth_at(depth_plane plane, vec2 offset) {
    return plane.z + plane_delta(plane.gradient, offset);
}

/* A primitive's depth plane, with the offsets of the tile's first block. Those of any other block
 * are then one exact addition away. */
typedef struct tile_plane {
    depth_plane plane;
    vec2 first;
} tile_plane;

LANE_FN tile_plane tile_plane_of(const tile_context *c, int primitive) {
    const depth_plane plane = depth_plane_of(c, primitive);
    return (tile_plane){plane, offset_from_vertex(plane, c->x + lane_x(true), c->y + lane_y(true))};
}

LANE_FN vfloat depth_over_block(const tile_context *c, const tile_plane *t, int block) {
    return depth_at(t->plane, add2(t->first, lanes2(c->block_offsets[block])));
}

/* From the depth at the pixels' middles. */
LANE_FN vfloat depth_at_sample(depth_plane plane, vfloat z, int sample, int samples) {
    if (samples == 1) return z;
    const float eighth = (float)(1 << (plane.bits - 3));
    return z + (plane.gradient.x * ((float)sample_dx[sample] * eighth) +
                plane.gradient.y * ((float)sample_dy[sample] * eighth));
}

LANE_FN vint stencil_op(frag_stencil_op op, vint value, int reference) {
    switch (op) {
    case FRAG_STENCIL_ZERO: return lanes_int(0);
    case FRAG_STENCIL_REPLACE: return lanes_int(reference);
    case FRAG_STENCIL_INCREMENT: return int_min(value + 1, lanes_int(255));
    case FRAG_STENCIL_DECREMENT: return int_max(value - 1, lanes_int(0));
    case FRAG_STENCIL_INVERT: return value ^ 255;
    case FRAG_STENCIL_INCREMENT_WRAP: return (value + 1) & 255;
    case FRAG_STENCIL_DECREMENT_WRAP: return (value - 1) & 255;
    default: return value;
    }
}

/* Updates the covered lanes, and returns those that pass. */
static __attribute__((noinline)) vmask test_stencil(const frag_stencil *s, vint *stored,
                                                    vmask covered, vmask passes_depth) {
    const int reference = (int)s->reference, compared = (int)(~s->ignore_bits & 255);
    const vint old = *stored;
    const vmask passed =
        passes(s->test, lanes((float)(reference & compared)), to_float(old & compared));
    const vint value = select_int(passed,
                                  select_int(passes_depth, stencil_op(s->on_pass, old, reference),
                                             stencil_op(s->on_depth_fail, old, reference)),
                                  stencil_op(s->on_fail, old, reference));
    *stored = old ^ ((old ^ value) & covered & (int)(~s->keep_bits & 255));
    return covered & passed;
}

/* Returns the covered lanes that pass. */
LANE_FN unsigned test_sample(tile_context *c, frag_tests tests, int primitive, int block,
                             int sample, vmask covered, vfloat z) {
    vfloat *depth = depths_of(c, sample, block);
    if (tests.clamps_depth) z = saturate(z);
    const vmask nearer =
        tests.depth == FRAG_ALWAYS ? lanes_int(-1) : passes(tests.depth, z, *depth);
    if (tests.stencil)
        covered = test_stencil(&c->pipeline->stencils[c->planes.front[primitive] != 0],
                               stencils_of(c, sample, block), covered, nearer);
    covered &= nearer;
    if (tests.writes_depth) *depth = select(covered, z, *depth);
    return mask_bits(covered);
}

/* Tests a queued block again, at the shader's own depths unless those are NULL. */
LANE_FN covered_block retest_samples(tile_context *c, frag_tests tests, covered_block p, vmask keep,
                                     const float *own_depths, int samples) {
    const tile_plane t = tile_plane_of(c, p.primitive);
    const vfloat z =
        own_depths ? saturate(as_float(load_lanes(own_depths))) : depth_over_block(c, &t, p.block);
    const sample_mask before = samples_of(c, p, samples);
    sample_mask after = 0;
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++)
        after |= (sample_mask)test_sample(c, tests, p.primitive, p.block, s,
                                          keep & mask_of(lanes_of_sample(before, s)),
                                          own_depths ? z : depth_at_sample(t.plane, z, s, samples))
                 << 16 * s;
    return with_samples(c, p, after, samples);
}

LANE_FN covered_block retest(tile_context *c, frag_tests tests, covered_block p, vmask keep,
                             const float *own_depths) {
    return c->samples == 1 ? retest_samples(c, tests, p, keep, own_depths, 1)
                           : retest_samples(c, tests, p, keep, own_depths, FRAG_MAX_SAMPLES);
}
