/* Shading the queued pieces. Read once for each instruction set. */
#define interpolate LANES(interpolate)
#define shade_batch LANES(shade_batch)
#define shade_in_batches LANES(shade_in_batches)
#define shade_as_rectangle LANES(shade_as_rectangle)
#define drop_hidden LANES(drop_hidden)
#define shade_pieces LANES(shade_pieces)

/* Fills one vector of the batch, from the piece's lane `skipped` on. What lies past its last quad
 * is marked as helpers, and the next piece writes over it. */
LANE_FN void interpolate(const canvas *c, const piece *p, int skipped, float *restrict column) {
    const triangle *t = &c->triangles[p->triangle];
    const frag_draw *draw = &c->layer->draw;
    vint x = block_x(p->block) + (vint)load_lanes(quad_x + skipped);
    vint y = block_y(p->block) + (vint)load_lanes(quad_y + skipped);
    vec2 offset = from_origin(t, c->layer->viewport.bits, x, y);

    /* Weights on the screen, over w, are proportional to the weights in space. */
    vfloat second = along(t->second, offset), third = along(t->third, offset);
    vfloat inverse_w = t->inverse_w[0] + second * (t->inverse_w[1] - t->inverse_w[0]) +
                       third * (t->inverse_w[2] - t->inverse_w[0]);
    vfloat w = 1 / inverse_w;
    second = second * t->inverse_w[1] * w, third = third * t->inverse_w[2] * w;

    store_row(column, FRAG_ROW_X, c->x + x);
    store_row(column, FRAG_ROW_Y, c->y + y);
    store_row(column, FRAG_ROW_Z, depth_at(t, offset));
    store_row(column, FRAG_ROW_W, inverse_w);
    store_row(column, FRAG_ROW_FRONT, lanes_int(t->front));
    store_row(column, FRAG_ROW_KEEP, mask_of(p->bits >> skipped));

    const float *v0 = t->varyings[0], *v1 = t->varyings[1], *v2 = t->varyings[2];
    const int count = draw->varying_count, smooth = count - draw->flat_count;
    for (int i = 0; i < smooth; i++)
        store_row(column, FRAG_ROW_VARYINGS + i,
                  v0[i] + second * (v1[i] - v0[i]) + third * (v2[i] - v0[i]));
    for (int i = smooth; i < count; i++)
        store_row(column, FRAG_ROW_VARYINGS + i, lanes_uint(frag_gather(v2, i)));
}

static frag_status shade_batch(canvas *c, const piece *begin, const piece *end, int count,
                               frag_error *error) {
    for (int i = count; i < (count + FRAG_BATCH_STEP - 1) / FRAG_BATCH_STEP * FRAG_BATCH_STEP;
         i += FRAG_LANES)
        store_row(c->batch + i, FRAG_ROW_KEEP, lanes_int(0));
    frag_tile tile = frag_instance_tile(&c->layer->shader, c->target);
    FRAG_TRY(c->layer->shade_quads(&(frag_quads){&tile, count, c->batch}, error));

    for (const piece *p = begin; p < end; p++) {
        const float *column = c->batch + p->column;
        vmask keep = mask_of(p->bits);
        if (may_discard(c->layer)) keep &= (vmask)load_row(column, FRAG_ROW_KEEP);
        vec4 color = {as_float(load_row(column, FRAG_ROW_COLOR)),
                      as_float(load_row(column, FRAG_ROW_COLOR + 1)),
                      as_float(load_row(column, FRAG_ROW_COLOR + 2)),
                      as_float(load_row(column, FRAG_ROW_COLOR + 3))};
        paint(c, p, color, keep);
    }
    return FRAG_OK;
}

/* Empty quads at either end of a piece are left out, so small triangles share a vector. */
static frag_status shade_in_batches(canvas *c, frag_error *error) {
    piece *begin = c->pieces, *end = c->pieces + c->piece_count;
    int count = 0;
    for (piece *p = begin; p < end; p++) {
        int skipped = __builtin_ctz(p->bits) & ~3, used = ((31 - __builtin_clz(p->bits)) | 3) + 1;
        if (count + used - skipped > FRAG_BATCH_SIZE) {
            FRAG_TRY(shade_batch(c, begin, p, count, error));
            begin = p, count = 0;
        }
        interpolate(c, p, skipped, c->batch + count);
        p->column = (int16_t)(count - skipped);
        count += used - skipped;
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
        paint(c, p, color, mask_of(p->bits) & (as_uint(color.w) != untouched));
    }
    return FRAG_OK;
}

/* Where depth is settled and nothing blends, a fragment shows only if the depth is still its own.
 */
static void drop_hidden(canvas *c) {
    const int bits = c->layer->viewport.bits;
    piece *kept = c->pieces;
    for (piece *p = c->pieces, *end = p + c->piece_count; p < end; p++) {
        const triangle *t = &c->triangles[p->triangle];
        vfloat z = depth_at(t, offset_in_block(t, bits, p->block));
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
    c->triangle_count = c->piece_count = 0;
    return frag_stopped(c->target.stop) ? FRAG_ERROR_CANCELLED : FRAG_OK;
}
