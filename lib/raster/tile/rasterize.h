/* Coverage and the early depth test, by half-space edge functions. */

/* The samples of pixels x, y, in subpixels from a triangle's first vertex. These are whole numbers
 * and exact, so where a block or a tile starts cannot show in any value. */
LANE_FN vec2 offset_from_vertex(depth_plane plane, int bits, vint x, vint y) {
    return (vec2){to_float((x << bits) - plane.x), to_float((y << bits) - plane.y)};
}

LANE_FN vfloat plane_delta(frag_vec2 gradient, vec2 offset) {
    return gradient.x * offset.x + gradient.y * offset.y;
}

LANE_FN vfloat depth_at(depth_plane plane, vec2 offset) {
    return plane.z + plane_delta(plane.gradient, offset);
}

LANE_FN vfloat depth_over_block(const tile_context *c, int bits, covered_block p) {
    depth_plane plane = depth_plane_of(&c->planes, p.triangle);
    return depth_at(plane, offset_from_vertex(plane, bits, block_x(c, p.block) + lane_x(true),
                                              block_y(c, p.block) + lane_y(true)));
}

LANE_FN vmask depth_test(frag_depth test, vfloat z, vfloat stored) {
    return test == FRAG_DEPTH_LESS ? z < stored : z <= stored;
}

LANE_FN vint edge_over_block(const edge_function *e, int i) {
    return e->value[i] + e->step_x[i] * lane_x(true) + e->step_y[i] * lane_y(true);
}

/* Coarse rasterisation splits the tile's width into one cell for each lane. This is the edge
 * function's maximum in each cell of the row that is `up` pixels above the box's corner. */
#define CELL_WIDTH (FRAG_COLUMN_WIDTH / FRAG_LANES)

LANE_FN vint edge_max_in_cells(const edge_function *e, int i, vint left, int up) {
    int max_gain = frag_int_max(e->step_x[i], 0) * (CELL_WIDTH - 1) +
                   frag_int_max(e->step_y[i], 0) * (BLOCK_HEIGHT - 1);
    return e->value[i] + e->step_y[i] * up + max_gain + e->step_x[i] * left;
}

/* Trims a row of blocks to the cells that no edge rejects. */
LANE_FN void trim_row(const tile_context *c, const edge_table *b, int i, int up, int *x0, int *x1) {
    vint left = c->x - b->x0[i] + lane_index() * CELL_WIDTH;
    unsigned cells = mask_bits((edge_max_in_cells(b->edges, i, left, up) |
                                edge_max_in_cells(b->edges + 1, i, left, up) |
                                edge_max_in_cells(b->edges + 2, i, left, up)) >= 0);
    *x0 = frag_int_max(*x0, c->x + __builtin_ctz(cells | 1U << FRAG_LANES) * CELL_WIDTH);
    *x1 = frag_int_min(*x1, c->x + (31 - __builtin_clz(2 * cells + 1)) * CELL_WIDTH);
}

/* Returns the lanes of the block at x, y that are covered and pass the depth test. `edge_signs`
 * is the OR of the three edge functions, so it is negative outside the triangle. */
LANE_FN unsigned test_block(tile_context *c, depth_plane plane, int x, int y, vint edge_signs,
                            depth_state state) {
    vint xs = x + lane_x(true), ys = y + lane_y(true);
    if (__builtin_expect(c->partial_blocks, 0))
        edge_signs |= (xs - c->scissor.x0) | (c->scissor.x1 - 1 - xs) | (ys - c->scissor.y0) |
                      (c->scissor.y1 - 1 - ys);
    if (state.test == FRAG_DEPTH_OFF) return mask_bits(edge_signs >= 0);
    vfloat *depth = (vfloat *)c->depth + block_at(x, y),
           z = depth_at(plane, offset_from_vertex(plane, state.bits, xs, ys));
    vmask visible = (edge_signs >= 0) & depth_test(state.test, z, *depth);
    if (state.writes) *depth = select(visible, z, *depth);
    return mask_bits(visible);
}

/* Queues the blocks that pending triangle i covers. The caller has made room for them. */
LANE_FN void rasterize(tile_context *c, const edge_table *b, int i, depth_state state, bool wide) {
    const int number = c->triangle_count + i;
    const depth_plane plane = depth_plane_of(&c->planes, number);
    const edge_function *e = b->edges;
    vint row[3] = {edge_over_block(e, i), edge_over_block(e + 1, i), edge_over_block(e + 2, i)};
    covered_block *next = c->queue + c->queued;
    for (int y = b->y0[i]; y < b->y1[i]; y += BLOCK_HEIGHT) {
        int x = b->x0[i], end = b->x1[i];
        if (wide) trim_row(c, b, i, y - b->y0[i], &x, &end);
        const int skipped = x - b->x0[i];
        vint d0 = row[0] + e[0].step_x[i] * skipped, d1 = row[1] + e[1].step_x[i] * skipped;
        vint d2 = row[2] + e[2].step_x[i] * skipped;
        for (; x < end; x += BLOCK_WIDTH) {
            unsigned covered = test_block(c, plane, x, y, d0 | d1 | d2, state);
            next = enqueue(next, number, block_at(x, y), covered);
            d0 += e[0].step_x[i] * BLOCK_WIDTH, d1 += e[1].step_x[i] * BLOCK_WIDTH;
            d2 += e[2].step_x[i] * BLOCK_WIDTH;
        }
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) row[k] += e[k].step_y[i] * BLOCK_HEIGHT;
    }
    c->queued = (int)(next - c->queue);
}

/* As rasterize, for a triangle that covers the whole tile and so needs no edge tests. */
LANE_FN void rasterize_whole_tile(tile_context *c, int i, depth_state state) {
    const int number = c->triangle_count + i;
    const depth_plane plane = depth_plane_of(&c->planes, number);
    const bool tests = c->partial_blocks || state.test != FRAG_DEPTH_OFF;
    covered_block *next = c->queue + c->queued;
    for (int block = 0; block < BLOCK_COUNT; block++)
        next = enqueue(
            next, number, block,
            tests ? test_block(c, plane, block_x(c, block), block_y(c, block), lanes_int(0), state)
                  : WHOLE_BLOCK);
    c->queued = (int)(next - c->queue);
}
