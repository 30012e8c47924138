/* Interpolation and shading of the queued blocks. */

/* Takes several vectors at once, so that they share the loads of each varying. `in_2d` skips the
 * perspective division where it would change nothing. */
LANE_FN void interpolate_vectors(const interpolants *s, float *column, int vectors, bool in_2d) {
    vfloat u[UNROLL], v[UNROLL];
#pragma GCC unroll 4
    for (int k = 0; k < vectors; k++) {
        float *at = column + k * FRAG_LANES;
        vec2 offset = offset_from_vertex(s->depth, s->bits, (vint)load_row(at, FRAG_ROW_X),
                                         (vint)load_row(at, FRAG_ROW_Y));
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

/* Fills in a triangle's columns of the batch from their pixels. The last vector may spill over,
 * into columns that the next triangle has yet to fill. */
LANE_FN void interpolate(const frag_layer *layer, const plane_table *all, int triangle,
                         float *begin, const float *end) {
    const int count = layer->draw.varying_count, smooth = count - layer->draw.flat_count;
    const float *const *varyings = all->varyings[triangle];
    float delta1[FRAG_MAX_VARYINGS], delta2[FRAG_MAX_VARYINGS];
    for (int i = 0; i < smooth; i += 4) {
        subtract_four(delta1 + i, varyings[1] + i, varyings[0] + i);
        subtract_four(delta2 + i, varyings[2] + i, varyings[0] + i);
    }
    const interpolants s = {depth_plane_of(all, triangle),
                            gradient_of(&all->b1, triangle),
                            gradient_of(&all->b2, triangle),
                            gradient_of(&all->inverse_w_gradient, triangle),
                            all->inverse_w[triangle],
                            all->front[triangle],
                            layer->viewport.bits,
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
    for (int i = smooth; i < count; i++)
        for (column = begin; column < end; column += FRAG_LANES)
            store_row(column, FRAG_ROW_VARYINGS + i, lanes_uint(frag_gather(varyings[2], i)));
}

/* A shader's loop might never end on arbitrary inputs. So a quad with no fragment, here or in the
 * padding, is a copy of one that has a fragment. */
#define QUAD_BITS(i) (15 << ((i) & ~3))
#define IN_FIRST_QUAD(i) ((i)&3)

LANE_FN void add_to_batch(const tile_context *c, covered_block p, int skipped, float *column) {
    vint x = (vint)load_lanes(quad_x + skipped), y = (vint)load_lanes(quad_y + skipped);
    const int bits = p.coverage >> skipped;
    vmask has_fragment = ((vint){FRAG_EACH_LANE(QUAD_BITS)} & bits) != 0;
    store_row(column, FRAG_ROW_X,
              block_x(c, p.block) + select_int(has_fragment, x, shuffle(x, x, IN_FIRST_QUAD)));
    store_row(column, FRAG_ROW_Y,
              block_y(c, p.block) + select_int(has_fragment, y, shuffle(y, y, IN_FIRST_QUAD)));
    store_row(column, FRAG_ROW_KEEP, mask_of(bits));
}

LANE_FN void add_whole_block(const tile_context *c, int block, float *column) {
    store_row(column, FRAG_ROW_X, block_x(c, block) + lane_x(true));
    store_row(column, FRAG_ROW_Y, block_y(c, block) + lane_y(true));
    store_row(column, FRAG_ROW_KEEP, lanes_int(-1));
}

LANE_FN void pad_batch(float *batch, int count, int varying_count) {
    const int end = (int)frag_round_up((size_t)count, FRAG_BATCH_STEP);
    for (int row = 0; count < end && row < FRAG_ROW_VARYINGS + varying_count; row++) {
        if (row >= FRAG_ROW_COLOR && row < FRAG_ROW_VARYINGS) continue;
        vuint words = row == FRAG_ROW_KEEP ? lanes_uint(0) : load_row(batch, row);
        for (int i = count; i < end; i += FRAG_LANES)
            store_row(batch + i, row, shuffle(words, words, IN_FIRST_QUAD));
    }
}

LANE_FN void write_batch(tile_context *c, const covered_block *p, const covered_block *end,
                         frag_blend blend) {
    const bool clamps = blends_clamp(c);
    for (; p < end; p++)
        write_color(c, *p, load_four_rows(in_batch(c, p, FRAG_ROW_COLOR), 0), blend, clamps);
}

static frag_status shade_batch(tile_context *c, covered_block *begin, covered_block *end, int count,
                               frag_error *error) {
    const frag_layer *layer = c->layer;
    for (const covered_block *p = begin; p < end;) {
        const covered_block *run = p;
        if (end[-1].triangle == run->triangle) p = end;
        while (p < end && p->triangle == run->triangle) p++;
        interpolate(layer, &c->planes, run->triangle, c->batch + first_column(run),
                    c->batch + (p < end ? first_column(p) : count));
    }
    pad_batch(c->batch, count, layer->draw.varying_count);
    const frag_quads quads = {&c->for_shader, count, c->batch};
    frag_status status = layer->shade_quads(&quads, error);
    if (status == FRAG_ERROR_LIMIT)
        status = frag_quads_retry(&quads, layer->shade_quads, layer->draw.varying_count, error);
    FRAG_TRY(status);

    if (may_discard(layer))
        for (covered_block *p = begin; p < end; p++)
            *p = without_discarded(c, *p, (vmask)load_lanes(in_batch(c, p, FRAG_ROW_KEEP)));
    switch (layer->draw.blend) {
    case FRAG_BLEND_NONE: write_batch(c, begin, end, FRAG_BLEND_NONE); break;
    case FRAG_BLEND_ALPHA: write_batch(c, begin, end, FRAG_BLEND_ALPHA); break;
    case FRAG_BLEND_ADD: write_batch(c, begin, end, FRAG_BLEND_ADD); break;
    }
    return FRAG_OK;
}

LANE_FN uint16_t retest_depth(const tile_context *c, covered_block p) {
    vfloat z = depth_over_block(c, c->layer->viewport.bits, p);
    return p.coverage & (uint16_t)mask_bits(depth_test(c->layer->draw.depth, z,
                                                       ((const vfloat *)c->depth)[p.block]));
}

/* Empty quads at either end of a block are left out, so that small triangles share a vector. A
 * shader that may discard writes depth late, so each batch can occlude blocks of the next. */
static frag_status shade_in_batches(tile_context *c, frag_error *error) {
    const bool tests_again = may_discard(c->layer) && writes_depth(&c->layer->draw);
    covered_block *batched = c->queue;
    int count = 0;
    for (const covered_block *next = c->queue, *end = next + c->queued; next < end; next++) {
        covered_block p = *next;
        if (tests_again && !(p.coverage = retest_depth(c, p))) continue;
        const bool whole = p.coverage == WHOLE_BLOCK;
        const int skipped = whole ? 0 : lanes_before(p);
        const int used = whole ? FRAG_LANES : lanes_through(p) - skipped;
        if (count + used > FRAG_BATCH_SIZE) {
            FRAG_TRY(shade_batch(c, c->queue, batched, count, error));
            batched = c->queue, count = 0;
        }
        if (whole)
            add_whole_block(c, p.block, c->batch + count);
        else
            add_to_batch(c, p, skipped, c->batch + count);
        p.column = (int16_t)(count - skipped);
        *batched++ = p;
        count += used;
    }
    return count > 0 ? shade_batch(c, c->queue, batched, count, error) : FRAG_OK;
}

/* A shader with no entry for quads is run over the whole scissor box, and the triangles only mask
 * the result. No shader stores this NaN, so it marks the pixels that were discarded. */
static frag_status shade_as_rectangle(tile_context *c, frag_error *error) {
    const uint32_t sentinel = 0x7fc0d15c;
    FRAG_TRY(shade_to_scratch(c, &c->layer->shader, c->scissor,
                              (frag_vec4){.w = frag_as_float(sentinel)}, error));
    for (const covered_block *p = c->queue; p < c->queue + c->queued; p++) {
        vec4 color = scratch_block(c, p->block);
        covered_block kept =
            may_discard(c->layer) ? without_discarded(c, *p, as_uint(color.w) != sentinel) : *p;
        write_color(c, kept, color, c->layer->draw.blend, blends_clamp(c));
    }
    return FRAG_OK;
}

/* Every queued triangle has written its depth by now. Without blending, a fragment is visible only
 * if the depth buffer still holds its depth, so the rest need no shading. */
static void drop_occluded(tile_context *c) {
    const int bits = c->layer->viewport.bits;
    covered_block *kept = c->queue;
    for (covered_block *p = c->queue, *end = p + c->queued; p < end; p++) {
        vfloat z = depth_over_block(c, bits, *p);
        unsigned visible = p->coverage & mask_bits(z == ((vfloat *)c->depth)[p->block]);
        kept = enqueue(kept, p->triangle, p->block, visible);
    }
    c->queued = (int)(kept - c->queue);
}

static frag_status flush_queue(tile_context *c, frag_error *error) {
    const frag_layer *layer = c->layer;
    if (layer->draw.blend)
        FRAG_TRY(apply_background(c, error));
    else if (writes_depth(&layer->draw) && !may_discard(layer))
        drop_occluded(c);
    if (c->queued > 0)
        FRAG_TRY(layer->shade_quads ? shade_in_batches(c, error) : shade_as_rectangle(c, error));
    c->queued = 0;
    return frag_stopped(c->target.stop) ? FRAG_ERROR_CANCELLED : FRAG_OK;
}
