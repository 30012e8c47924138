/* Coverage by half-space edge functions, and the early tests. */

/* What the loops are compiled for. Callers give constants, as far as they can. */
typedef struct raster_mode {
    int edges, samples;
    frag_tests tests;
} raster_mode;

LANE_FN vint edge_over_block(const edge_function *e, int i) {
    return e->value[i] + e->step_x[i] * lane_x(true) + e->step_y[i] * lane_y(true);
}

/* Coarse rasterisation splits the tile's width into one cell for each lane. This is the edge
 * function's maximum in each cell of the box's lowest row of blocks. */
#define CELL_WIDTH (FRAG_COLUMN_WIDTH / FRAG_LANES)

LANE_FN vint edge_max_in_cells(const edge_function *e, int i, vint left) {
    int max_gain = frag_int_max(e->step_x[i], 0) * (CELL_WIDTH - 1) +
                   frag_int_max(e->step_y[i], 0) * (BLOCK_HEIGHT - 1);
    return e->value[i] + max_gain + e->step_x[i] * left;
}

/* Trims a row of blocks to the cells that no edge rejects, which have a bit in `cells`. */
LANE_FN void trim_row(const tile_context *c, unsigned cells, int *x0, int *x1) {
    *x0 = frag_int_max(*x0, c->x + __builtin_ctz(cells | 1U << FRAG_LANES) * CELL_WIDTH);
    *x1 = frag_int_min(*x1, c->x + (31 - __builtin_clz(2 * cells + 1)) * CELL_WIDTH);
}

/* Trivial accept: no edge function is negative at its worst sample in the tile. */
LANE_FN bool covers_tile(const edge_table *b, int i, raster_mode mode) {
    if (b->x1[i] - b->x0[i] < FRAG_COLUMN_WIDTH || b->y1[i] - b->y0[i] < FRAG_STRIP_HEIGHT)
        return false;
    int signs = 0;
    for (const edge_function *e = b->edges; e < b->edges + mode.edges; e++) {
        const int least = e->value[i] + frag_int_min(e->step_x[i], 0) * (FRAG_COLUMN_WIDTH - 1) +
                          frag_int_min(e->step_y[i], 0) * (FRAG_STRIP_HEIGHT - 1);
        for (int s = 0; s < mode.samples; s++)
            signs |= least + (mode.samples > 1 ? e->to_sample[s][i] : 0);
    }
    return signs >= 0;
}

/* Tests the block at x, y against the edges, whose functions are `values`, and then against the
 * buffers. Returns the new end of the queue: a block with no coverage is overwritten by the next.
 */
LANE_FN covered_block *test_block(tile_context *c, const edge_table *b, int i, depth_plane plane,
                                  int x, int y, const vint *values, raster_mode mode,
                                  covered_block *end) {
    const int primitive = c->primitive_count + i, block = block_at(x, y);
    const vint xs = x + lane_x(true), ys = y + lane_y(true);
    vint scissor_signs = lanes_int(0);
    if (__builtin_expect(c->partial_blocks, 0))
        scissor_signs = (xs - c->scissor.x0) | (c->scissor.x1 - 1 - xs) | (ys - c->scissor.y0) |
                        (c->scissor.y1 - 1 - ys);
    const vfloat z = depth_at(plane, offset_from_vertex(plane, xs, ys));
    sample_mask mask = 0;
#pragma GCC unroll 4
    for (int s = 0; s < mode.samples; s++) {
        vint signs = scissor_signs;
#pragma GCC unroll 4
        for (int k = 0; k < mode.edges; k++)
            signs |= values[k] + (mode.samples > 1 ? b->edges[k].to_sample[s][i] : 0);
        mask |= (sample_mask)test_sample(c, mode.tests, primitive, block, s, signs >= 0,
                                         depth_at_sample(plane, z, s, mode.samples))
                << 16 * s;
    }
    const covered_block p = {(uint16_t)primitive, .block = (uint8_t)block,
                             .samples = (uint16_t)(mode.samples > 1 ? end - c->queue : 0)};
    *end = with_samples(c, p, mask, mode.samples);
    return end + (mask != 0);
}

/* Walks the bounding box. A `wide` one is trimmed row by row. */
LANE_FN void rasterize_box(tile_context *c, const edge_table *b, int i, raster_mode mode,
                           bool wide) {
    const depth_plane plane = depth_plane_of(c, c->primitive_count + i);
    const edge_function *e = b->edges;
    vint row[MAX_EDGES], cells[MAX_EDGES], values[MAX_EDGES];
#pragma GCC unroll 4
    for (int k = 0; k < mode.edges; k++) {
        row[k] = edge_over_block(e + k, i);
        if (wide)
            cells[k] = edge_max_in_cells(e + k, i, c->x - b->x0[i] + lane_index() * CELL_WIDTH);
    }
    covered_block *next = c->queue + c->queued;
    for (int y = b->y0[i]; y < b->y1[i]; y += BLOCK_HEIGHT) {
        int x = b->x0[i], end = b->x1[i];
        if (wide) {
            vint signs = lanes_int(0);
#pragma GCC unroll 4
            for (int k = 0; k < mode.edges; k++)
                signs |= cells[k], cells[k] += e[k].step_y[i] * BLOCK_HEIGHT;
            trim_row(c, mask_bits(signs >= 0), &x, &end);
        }
#pragma GCC unroll 4
        for (int k = 0; k < mode.edges; k++) {
            values[k] = row[k] + e[k].step_x[i] * (x - b->x0[i]);
            row[k] += e[k].step_y[i] * BLOCK_HEIGHT;
        }
        for (; x < end; x += BLOCK_WIDTH) {
            next = test_block(c, b, i, plane, x, y, values, mode, next);
#pragma GCC unroll 4
            for (int k = 0; k < mode.edges; k++) values[k] += e[k].step_x[i] * BLOCK_WIDTH;
        }
    }
    c->queued = (int)(next - c->queue);
}

LANE_FN void rasterize_whole_tile(tile_context *c, int i, raster_mode mode) {
    const depth_plane plane = depth_plane_of(c, c->primitive_count + i);
    covered_block *next = c->queue + c->queued;
    mode.edges = 0;
    for (int block = 0; block < BLOCK_COUNT; block++)
        next =
            test_block(c, NULL, i, plane, block_x(c, block), block_y(c, block), NULL, mode, next);
    c->queued = (int)(next - c->queue);
}

/* Queues the blocks that the candidates cover, in order, until the queue may have no room for
 * another. Returns the candidates that are left. */
LANE_FN uint64_t rasterize_as(tile_context *c, const edge_table *b, uint64_t candidates,
                              raster_mode mode) {
    for (; candidates && c->queued <= MAX_QUEUED - BLOCK_COUNT; candidates &= candidates - 1) {
        const int i = __builtin_ctzll(candidates);
        if (b->x1[i] - b->x0[i] <= 16)
            rasterize_box(c, b, i, mode, false);
        else if (covers_tile(b, i, mode))
            rasterize_whole_tile(c, i, mode);
        else
            rasterize_box(c, b, i, mode, true);
    }
    return candidates;
}

#define RASTERIZER(name, edges, samples, ...)                                              \
    static __attribute__((noinline)) uint64_t name(                                        \
        tile_context *restrict c, const edge_table *restrict b, uint64_t candidates) {     \
        return rasterize_as(c, b, candidates, (raster_mode){edges, samples, __VA_ARGS__}); \
    }
RASTERIZER(rasterize_solid, 3, 1, {FRAG_IF_LESS, .writes_depth = true})
RASTERIZER(rasterize_untested, 3, 1, {.depth = FRAG_ALWAYS})
RASTERIZER(rasterize_triangles, 3, 1, c->pipeline->early)
RASTERIZER(rasterize_quadrilaterals, 4, 1, c->pipeline->early)
RASTERIZER(multisample_triangles, 3, FRAG_MAX_SAMPLES, c->pipeline->early)
RASTERIZER(multisample_quadrilaterals, 4, FRAG_MAX_SAMPLES, c->pipeline->early)

/* The usual states get code of their own, and the rest share some. */
LANE_FN uint64_t rasterize(tile_context *c, const edge_table *b, uint64_t candidates) {
    const frag_tests t = c->pipeline->early;
    const bool triangles = c->pipeline->shape == FRAG_SHAPE_TRIANGLE;
    if (c->samples > 1)
        return (triangles ? multisample_triangles : multisample_quadrilaterals)(c, b, candidates);
    if (!triangles) return rasterize_quadrilaterals(c, b, candidates);
    if (t.depth == FRAG_IF_LESS && t.writes_depth && !t.stencil && !t.clamps_depth)
        return rasterize_solid(c, b, candidates);
    if (t.depth == FRAG_ALWAYS && !t.writes_depth && !t.stencil)
        return rasterize_untested(c, b, candidates);
    return rasterize_triangles(c, b, candidates);
}
