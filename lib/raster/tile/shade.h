/* Shading the queued pieces. */

/* Takes several vectors at once, which then share the loads of each varying. `in_2d` only
 * leaves out work that would change nothing. */
LANE_FN void interpolate_vectors(const slopes *s, float *column, int vectors, bool in_2d) {
    vfloat u[MOST_AT_ONCE], v[MOST_AT_ONCE];
#pragma GCC unroll 4
    for (int k = 0; k < vectors; k++) {
        float *at = column + k * FRAG_LANES;
        vec2 offset = from_origin(s->depth, s->bits, (vint)load_row(at, FRAG_ROW_X),
                                  (vint)load_row(at, FRAG_ROW_Y));
        vfloat inverse_w = in_2d ? lanes(1) : s->inverse_w + along(s->inverse_w_change, offset);
        u[k] = along(s->second, offset), v[k] = along(s->third, offset);
        if (!in_2d) {
            vfloat w = 1 / inverse_w;
            u[k] *= w, v[k] *= w;
        }
        store_row(at, FRAG_ROW_Z, in_2d ? lanes(s->depth.z) : depth_at(s->depth, offset));
        store_row(at, FRAG_ROW_W, inverse_w);
        store_row(at, FRAG_ROW_FRONT, lanes_int(s->front));
    }
    for (int i = 0; i < s->smooth; i++) {
        const float base = s->first[i], to_second = s->to_second[i], to_third = s->to_third[i];
#pragma GCC unroll 4
        for (int k = 0; k < vectors; k++)
            store_row(column + k * FRAG_LANES, FRAG_ROW_VARYINGS + i,
                      base + u[k] * to_second + v[k] * to_third);
    }
}

/* Fills in a triangle's columns of the batch from their pixels. The last vector may spill over,
 * into columns that the next triangle has yet to fill. */
LANE_FN void interpolate(const frag_layer *layer, const plane_table *all, int triangle,
                         float *begin, const float *end) {
    const int count = layer->draw.varying_count, smooth = count - layer->draw.flat_count;
    const float *const *varyings = all->varyings[triangle];
    float to_second[FRAG_MAX_VARYINGS], to_third[FRAG_MAX_VARYINGS];
    for (int i = 0; i < smooth; i += 4) {
        subtract_four(to_second + i, varyings[1] + i, varyings[0] + i);
        subtract_four(to_third + i, varyings[2] + i, varyings[0] + i);
    }
    const slopes s = {ramp_of(all, triangle),
                      incline_of(&all->second, triangle),
                      incline_of(&all->third, triangle),
                      incline_of(&all->inverse_w_change, triangle),
                      all->inverse_w[triangle],
                      all->front[triangle],
                      layer->viewport.bits,
                      smooth,
                      varyings[0],
                      to_second,
                      to_third};
    float *column = begin;
    for (; end - column >= MOST_AT_ONCE * FRAG_LANES; column += MOST_AT_ONCE * FRAG_LANES)
        if (is_2d(&s))
            interpolate_vectors(&s, column, MOST_AT_ONCE, true);
        else
            interpolate_vectors(&s, column, MOST_AT_ONCE, false);
    for (; column < end; column += FRAG_LANES) interpolate_vectors(&s, column, 1, false);
    for (int i = smooth; i < count; i++)
        for (column = begin; column < end; column += FRAG_LANES)
            store_row(column, FRAG_ROW_VARYINGS + i, lanes_uint(frag_gather(varyings[2], i)));
}

/* A shader's loop may not end on made-up values. So a quad that has no fragment, here or in the
 * padding, is a copy of one that has. */
#define QUAD_BITS(i) (15 << ((i) & ~3))
#define IN_FIRST_QUAD(i) ((i)&3)

LANE_FN void add_to_batch(const canvas *c, piece p, int skipped, float *column) {
    vint x = (vint)load_lanes(quad_x + skipped), y = (vint)load_lanes(quad_y + skipped);
    const int bits = p.bits >> skipped;
    vmask real = ((vint){FRAG_EACH_LANE(QUAD_BITS)} & bits) != 0;
    store_row(column, FRAG_ROW_X,
              block_x(c, p.block) + select_int(real, x, shuffle(x, x, IN_FIRST_QUAD)));
    store_row(column, FRAG_ROW_Y,
              block_y(c, p.block) + select_int(real, y, shuffle(y, y, IN_FIRST_QUAD)));
    store_row(column, FRAG_ROW_KEEP, mask_of(bits));
}

LANE_FN void add_whole_block(const canvas *c, int block, float *column) {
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

LANE_FN void paint_batch(canvas *c, const piece *p, const piece *end, frag_blend blend) {
    const bool clamps = blends_clamp(c);
    for (; p < end; p++)
        paint(c, *p, load_four_rows(in_batch(c, p, FRAG_ROW_COLOR), 0), blend, clamps);
}

static frag_status shade_batch(canvas *c, piece *begin, piece *end, int count, frag_error *error) {
    const frag_layer *layer = c->layer;
    for (const piece *p = begin; p < end;) {
        const piece *run = p;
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
        for (piece *p = begin; p < end; p++)
            *p = without_discarded(c, *p, (vmask)load_lanes(in_batch(c, p, FRAG_ROW_KEEP)));
    switch (layer->draw.blend) {
    case FRAG_BLEND_NONE: paint_batch(c, begin, end, FRAG_BLEND_NONE); break;
    case FRAG_BLEND_ALPHA: paint_batch(c, begin, end, FRAG_BLEND_ALPHA); break;
    case FRAG_BLEND_ADD: paint_batch(c, begin, end, FRAG_BLEND_ADD); break;
    }
    return FRAG_OK;
}

LANE_FN uint16_t still_in_front(const canvas *c, piece p) {
    vfloat z = depth_of_piece(c, c->layer->viewport.bits, p);
    return p.bits & (uint16_t)mask_bits(
                        passes(c->layer->draw.depth, z, ((const vfloat *)c->depth)[p.block]));
}

/* Empty quads at either end of a piece are left out, so small triangles share a vector. A shader
 * that may discard writes depth as it goes, and each batch can hide pieces of the next. */
static frag_status shade_in_batches(canvas *c, frag_error *error) {
    const bool tests_again = may_discard(c->layer) && writes_depth(&c->layer->draw);
    piece *batched = c->pieces;
    int count = 0;
    for (const piece *next = c->pieces, *end = next + c->piece_count; next < end; next++) {
        piece p = *next;
        if (tests_again && !(p.bits = still_in_front(c, p))) continue;
        const bool whole = p.bits == WHOLE_BLOCK;
        const int skipped = whole ? 0 : lanes_before(p);
        const int used = whole ? FRAG_LANES : lanes_through(p) - skipped;
        if (count + used > FRAG_BATCH_SIZE) {
            FRAG_TRY(shade_batch(c, c->pieces, batched, count, error));
            batched = c->pieces, count = 0;
        }
        if (whole)
            add_whole_block(c, p.block, c->batch + count);
        else
            add_to_batch(c, p, skipped, c->batch + count);
        p.column = (int16_t)(count - skipped);
        *batched++ = p;
        count += used;
    }
    return count > 0 ? shade_batch(c, c->pieces, batched, count, error) : FRAG_OK;
}

/* A shader with no entry for quads knows nothing of triangles, which then only mask it. No shader
 * stores this NaN, so it marks what was discarded. */
static frag_status shade_as_rectangle(canvas *c, frag_error *error) {
    const uint32_t untouched = 0x7fc0d15c;
    FRAG_TRY(shade_scratch(c, &c->layer->shader, c->scissor,
                           (frag_vec4){.w = frag_as_float(untouched)}, error));
    for (const piece *p = c->pieces; p < c->pieces + c->piece_count; p++) {
        vec4 color = scratch_block(c, p->block);
        piece kept =
            may_discard(c->layer) ? without_discarded(c, *p, as_uint(color.w) != untouched) : *p;
        paint(c, kept, color, c->layer->draw.blend, blends_clamp(c));
    }
    return FRAG_OK;
}

/* With depth settled and no blending, a fragment shows only if the depth is still its own. */
static void drop_hidden(canvas *c) {
    const int bits = c->layer->viewport.bits;
    piece *kept = c->pieces;
    for (piece *p = c->pieces, *end = p + c->piece_count; p < end; p++) {
        vfloat z = depth_of_piece(c, bits, *p);
        unsigned shows = p->bits & mask_bits(z == ((vfloat *)c->depth)[p->block]);
        kept = add_piece(kept, p->triangle, p->block, shows);
    }
    c->piece_count = (int)(kept - c->pieces);
}

static frag_status shade_pieces(canvas *c, frag_error *error) {
    const frag_layer *layer = c->layer;
    if (layer->draw.blend)
        FRAG_TRY(paint_background(c, error));
    else if (writes_depth(&layer->draw) && !may_discard(layer))
        drop_hidden(c);
    if (c->piece_count > 0)
        FRAG_TRY(layer->shade_quads ? shade_in_batches(c, error) : shade_as_rectangle(c, error));
    c->piece_count = 0;
    return frag_stopped(c->target.stop) ? FRAG_ERROR_CANCELLED : FRAG_OK;
}
