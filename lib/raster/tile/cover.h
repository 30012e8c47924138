/* Coverage and depth. */

/* The samples of pixels x, y, in subpixels from a triangle's first vertex. These are whole numbers
 * and exact, so where a block or a tile starts cannot show in any value. */
LANE_FN vec2 from_origin(ramp r, int bits, vint x, vint y) {
    return (vec2){to_float((x << bits) - r.x), to_float((y << bits) - r.y)};
}

LANE_FN vfloat along(frag_vec2 change, vec2 offset) {
    return change.x * offset.x + change.y * offset.y;
}

LANE_FN vfloat depth_at(ramp r, vec2 offset) { return r.z + along(r.change, offset); }

LANE_FN vfloat depth_of_piece(const canvas *c, int bits, piece p) {
    ramp r = ramp_of(&c->planes, p.triangle);
    return depth_at(r, from_origin(r, bits, block_x(c, p.block) + lane_x(true),
                                   block_y(c, p.block) + lane_y(true)));
}

LANE_FN vmask passes(frag_depth test, vfloat z, vfloat before) {
    return test == FRAG_DEPTH_LESS ? z < before : z <= before;
}

LANE_FN vint edge_over_block(const edges *e, int i) {
    return e->value[i] + e->per_x[i] * lane_x(true) + e->per_y[i] * lane_y(true);
}

/* The edge's greatest value in each cell of the box's row `up`. The cells span the tile. */
#define CELL_WIDTH (FRAG_COLUMN_WIDTH / FRAG_LANES)

LANE_FN vint best_in_cells(const edges *e, int i, vint left, int up) {
    int rise = frag_int_max(e->per_x[i], 0) * (CELL_WIDTH - 1) +
               frag_int_max(e->per_y[i], 0) * (BLOCK_HEIGHT - 1);
    return e->value[i] + e->per_y[i] * up + rise + e->per_x[i] * left;
}

/* Cuts a row of blocks down to the cells that the triangle may reach. */
LANE_FN void narrow_row(const canvas *c, const bounds *b, int i, int up, int *x0, int *x1) {
    vint left = c->x - b->x0[i] + lane_index() * CELL_WIDTH;
    unsigned cells =
        mask_bits((best_in_cells(b->edges, i, left, up) | best_in_cells(b->edges + 1, i, left, up) |
                   best_in_cells(b->edges + 2, i, left, up)) >= 0);
    *x0 = frag_int_max(*x0, c->x + __builtin_ctz(cells | 1U << FRAG_LANES) * CELL_WIDTH);
    *x1 = frag_int_min(*x1, c->x + (31 - __builtin_clz(2 * cells + 1)) * CELL_WIDTH);
}

/* The lanes of the block at x, y that are inside all the edges and pass the depth test. */
LANE_FN unsigned test_block(canvas *c, ramp r, int x, int y, vint margin, depth_rule rule) {
    vint xs = x + lane_x(true), ys = y + lane_y(true);
    if (__builtin_expect(c->ragged, 0))
        margin |= (xs - c->scissor.x0) | (c->scissor.x1 - 1 - xs) | (ys - c->scissor.y0) |
                  (c->scissor.y1 - 1 - ys);
    if (rule.test == FRAG_DEPTH_OFF) return mask_bits(margin >= 0);
    vfloat *depth = (vfloat *)c->depth + block_at(x, y),
           z = depth_at(r, from_origin(r, rule.bits, xs, ys));
    vmask shows = (margin >= 0) & passes(rule.test, z, *depth);
    if (rule.writes) *depth = select(shows, z, *depth);
    return mask_bits(shows);
}

/* Queues the pieces of waiting triangle i. The queue has room. */
LANE_FN void cover(canvas *c, const bounds *b, int i, depth_rule rule, bool wide) {
    const int number = c->triangle_count + i;
    const ramp r = ramp_of(&c->planes, number);
    const edges *e = b->edges;
    vint row[3] = {edge_over_block(e, i), edge_over_block(e + 1, i), edge_over_block(e + 2, i)};
    piece *next = c->pieces + c->piece_count;
    for (int y = b->y0[i]; y < b->y1[i]; y += BLOCK_HEIGHT) {
        int x = b->x0[i], end = b->x1[i];
        if (wide) narrow_row(c, b, i, y - b->y0[i], &x, &end);
        const int skipped = x - b->x0[i];
        vint d0 = row[0] + e[0].per_x[i] * skipped, d1 = row[1] + e[1].per_x[i] * skipped;
        vint d2 = row[2] + e[2].per_x[i] * skipped;
        for (; x < end; x += BLOCK_WIDTH) {
            unsigned covered = test_block(c, r, x, y, d0 | d1 | d2, rule);
            next = add_piece(next, number, block_at(x, y), covered);
            d0 += e[0].per_x[i] * BLOCK_WIDTH, d1 += e[1].per_x[i] * BLOCK_WIDTH;
            d2 += e[2].per_x[i] * BLOCK_WIDTH;
        }
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) row[k] += e[k].per_y[i] * BLOCK_HEIGHT;
    }
    c->piece_count = (int)(next - c->pieces);
}

/* The same for a triangle that fills the tile, so that no edge matters. */
LANE_FN void cover_whole_tile(canvas *c, int i, depth_rule rule) {
    const int number = c->triangle_count + i;
    const ramp r = ramp_of(&c->planes, number);
    const bool tests = c->ragged || rule.test != FRAG_DEPTH_OFF;
    piece *next = c->pieces + c->piece_count;
    for (int block = 0; block < BLOCK_COUNT; block++)
        next = add_piece(
            next, number, block,
            tests ? test_block(c, r, block_x(c, block), block_y(c, block), lanes_int(0), rule)
                  : WHOLE_BLOCK);
    c->piece_count = (int)(next - c->pieces);
}
