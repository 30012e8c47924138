/* Shading the queued pieces. Read once for each instruction set. */
#define interpolate LANES(interpolate)
#define add_to_batch LANES(add_to_batch)
#define pad_batch LANES(pad_batch)
#define paint_batch LANES(paint_batch)
#define shade_batch LANES(shade_batch)
#define shade_in_batches LANES(shade_in_batches)
#define shade_as_rectangle LANES(shade_as_rectangle)
#define drop_hidden LANES(drop_hidden)
#define shade_pieces LANES(shade_pieces)

/* Fills in a triangle's columns of the batch from their pixels. The last vector may spill over,
 * into columns that the next triangle has yet to fill. */
LANE_FN void interpolate(const frag_layer *layer, const plane_table *all, int triangle,
                         float *column, const float *end) {
    const int bits = layer->viewport.bits, count = layer->draw.varying_count;
    const int smooth = count - layer->draw.flat_count;
    const float *base = all->varyings[triangle][0], *last = all->varyings[triangle][2];
    float to_second[FRAG_MAX_VARYINGS], to_third[FRAG_MAX_VARYINGS];
    for (int i = 0; i < smooth; i += 4) {
        subtract_four(to_second + i, all->varyings[triangle][1] + i, base + i);
        subtract_four(to_third + i, last + i, base + i);
    }
    const ramp r = ramp_of(all, triangle);
    const frag_vec2 second = incline_of(&all->second, triangle),
                    third = incline_of(&all->third, triangle);
    const frag_vec2 sum = incline_of(&all->inverse_w_change, triangle);
    const float w0 = all->inverse_w[triangle];
    const bool in_perspective = sum.x != 0 || sum.y != 0;
    const vint front = lanes_int(all->front[triangle]);

    for (; column < end; column += FRAG_LANES) {
        vec2 offset = from_origin(r, bits, (vint)load_row(column, FRAG_ROW_X),
                                  (vint)load_row(column, FRAG_ROW_Y));
        vfloat inverse_w = lanes(w0), w = lanes(1 / w0);
        if (in_perspective) inverse_w += along(sum, offset), w = 1 / inverse_w;
        vfloat u = along(second, offset) * w, v = along(third, offset) * w;
        store_row(column, FRAG_ROW_Z, depth_at(r, offset));
        store_row(column, FRAG_ROW_W, inverse_w);
        store_row(column, FRAG_ROW_FRONT, front);
        for (int i = 0; i < smooth; i++)
            store_row(column, FRAG_ROW_VARYINGS + i, base[i] + u * to_second[i] + v * to_third[i]);
        for (int i = smooth; i < count; i++)
            store_row(column, FRAG_ROW_VARYINGS + i, lanes_uint(frag_gather(last, i)));
    }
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
    for (; p < end; p++) {
        const float *from = in_batch(c, p, FRAG_ROW_COLOR);
        paint(c, *p,
              (vec4){as_float(load_row(from, 0)), as_float(load_row(from, 1)),
                     as_float(load_row(from, 2)), as_float(load_row(from, 3))},
              blend);
    }
}

static frag_status shade_batch(canvas *c, piece *begin, piece *end, int count, frag_error *error) {
    const frag_layer *layer = c->layer;
    for (const piece *p = begin; p < end;) {
        const piece *run = p;
        while (p < end && p->triangle == run->triangle) p++;
        interpolate(layer, &c->planes, run->triangle, c->batch + first_column(run),
                    c->batch + (p < end ? first_column(p) : count));
    }
    pad_batch(c->batch, count, layer->draw.varying_count);
    FRAG_TRY(layer->shade_quads(&(frag_quads){&c->for_shader, count, c->batch}, error));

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

/* Empty quads at either end of a piece are left out, so small triangles share a vector. */
static frag_status shade_in_batches(canvas *c, frag_error *error) {
    piece *begin = c->pieces, *end = c->pieces + c->piece_count;
    int count = 0;
    for (piece *next = begin; next < end; next++) {
        const piece p = *next;
        int skipped = lanes_before(p), used = ((31 - __builtin_clz(p.bits)) | 3) + 1 - skipped;
        if (count + used > FRAG_BATCH_SIZE) {
            FRAG_TRY(shade_batch(c, begin, next, count, error));
            begin = next, count = 0;
        }
        add_to_batch(c, p, skipped, c->batch + count);
        next->column = (int16_t)(count - skipped);
        count += used;
    }
    return shade_batch(c, begin, end, count, error);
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
        paint(c, kept, color, c->layer->draw.blend);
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
        *kept = (piece){p->triangle, p->block, (uint16_t)shows, 0};
        kept += shows != 0;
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
