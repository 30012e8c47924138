/* Coverage by half-space edge functions, and the early tests. */

#define SMALL_BOX 6 /* blocks; up to this, testing them all is quicker than choosing */

/* What the loops are compiled for. Callers give constants, as far as they can. */
typedef struct raster_mode {
    int edges, samples;
    bool scissored; /* within blocks */
    frag_tests tests;
} raster_mode;

/* How an edge function changes from a block's first pixel to each of its lanes. */
LANE_FN vint edge_across_block(const edge_function *e, int i) {
    return e->step_x[i] * lane_x(true) + e->step_y[i] * lane_y(true);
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

/* Negative outside the scissor. */
LANE_FN vint signs_in_scissor(const tile_context *c, int block) {
    const vint x = block_x(c, block) + lane_x(true), y = block_y(c, block) + lane_y(true);
    return (x - c->scissor.x0) | (c->scissor.x1 - 1 - x) | (y - c->scissor.y0) |
           (c->scissor.y1 - 1 - y);
}

/* Tests a block against the edges, whose functions are `values`, and then against the
 * buffers. Returns the new end of the queue: a block with no coverage is overwritten by the next.
 */
LANE_FN covered_block *test_block(tile_context *c, const edge_table *b, int i, const tile_plane *t,
                                  int block, const vint *values, raster_mode mode,
                                  covered_block *end) {
    const int primitive = c->primitive_count + i;
    const vint scissor_signs = mode.scissored ? signs_in_scissor(c, block) : lanes_int(0);
    const vfloat z = depth_over_block(c, t, block);
    sample_mask mask = 0;
#pragma GCC unroll 4
    for (int s = 0; s < mode.samples; s++) {
        vint signs = scissor_signs;
#pragma GCC unroll 4
        for (int k = 0; k < mode.edges; k++)
            signs |= values[k] + (mode.samples > 1 ? b->edges[k].to_sample[s][i] : 0);
        mask |= (sample_mask)test_sample(c, mode.tests, primitive, block, s, signs >= 0,
                                         depth_at_sample(t->plane, z, s, mode.samples))
                << 16 * s;
    }
    const covered_block p = {(uint16_t)primitive, .block = (uint8_t)block,
                             .samples = (uint16_t)(mode.samples > 1 ? end - c->queue : 0)};
    *end = with_samples(c, p, mask, mode.samples);
    return end + (mask != 0);
}

/* Tests every block of a small bounding box. */
LANE_FN void rasterize_box(tile_context *c, const edge_table *b, int i, raster_mode mode) {
    const tile_plane plane = tile_plane_of(c, c->primitive_count + i);
    const edge_function *e = b->edges;
    const int across = frag_div_up(b->x1[i] - b->x0[i], BLOCK_WIDTH);
    vint row[MAX_EDGES], values[MAX_EDGES];
#pragma GCC unroll 4
    for (int k = 0; k < mode.edges; k++) row[k] = e[k].value[i] + edge_across_block(e + k, i);
    covered_block *next = c->queue + c->queued;
    for (int y = b->y0[i]; y < b->y1[i]; y += BLOCK_HEIGHT) {
#pragma GCC unroll 4
        for (int k = 0; k < mode.edges; k++)
            values[k] = row[k], row[k] += e[k].step_y[i] * BLOCK_HEIGHT;
        for (int block = block_at(b->x0[i], y), end = block + across; block < end; block++) {
            next = test_block(c, b, i, &plane, block, values, mode, next);
#pragma GCC unroll 4
            for (int k = 0; k < mode.edges; k++) values[k] += e[k].step_x[i] * BLOCK_WIDTH;
        }
    }
    c->queued = (int)(next - c->queue);
}

/* Coarse rasterisation takes a band of 64 blocks at a time, with one block in each lane. */
#define BAND_ROWS (64 / BLOCKS_ACROSS)
#define BAND_HEIGHT (BAND_ROWS * BLOCK_HEIGHT)
#define IN_EACH_ROW (UINT64_MAX / (((uint64_t)1 << BLOCKS_ACROSS) - 1))

/* A bit for each block of the band at height y that is in the bounding box. */
LANE_FN uint64_t blocks_in_box(const tile_context *c, const edge_table *b, int i, int y) {
    const int left = (b->x0[i] - c->x) / BLOCK_WIDTH,
              right = frag_div_up(b->x1[i] - c->x, BLOCK_WIDTH);
    const int below = frag_int_max(b->y0[i] - y, 0) / BLOCK_HEIGHT;
    const int above = frag_int_max(y + BAND_HEIGHT - b->y1[i], 0) / BLOCK_HEIGHT;
    return (((uint64_t)1 << right) - ((uint64_t)1 << left)) * IN_EACH_ROW &
           UINT64_MAX << below * BLOCKS_ACROSS & UINT64_MAX >> above * BLOCKS_ACROSS;
}

/* Finds each edge function's maximum in each block of the band. Returns a bit for each block that
 * no edge rejects. */
LANE_FN uint64_t blocks_in_edges(const tile_context *c, const edge_table *b, int i, int y,
                                 int edges, const int *max_gain, int32_t maxima[MAX_EDGES][64]) {
    vint signs[64 / FRAG_LANES] = {0};
#pragma GCC unroll 4
    for (int k = 0; k < edges; k++) {
        const int step_x = b->edges[k].step_x[i], step_y = b->edges[k].step_y[i];
        vint row = b->edges[k].value[i] + max_gain[k] + step_y * (y - b->y0[i]) +
                   step_x * (c->x - b->x0[i] + lane_index() * BLOCK_WIDTH);
#pragma GCC unroll 16
        for (int at = 0; at < 64; at += FRAG_LANES) {
            if (at > 0 && at % BLOCKS_ACROSS == 0) row += step_y * BLOCK_HEIGHT;
            const vint value = row + step_x * (at % BLOCKS_ACROSS * BLOCK_WIDTH);
            store_lanes(maxima[k] + at, (vuint)value);
            signs[at / FRAG_LANES] |= value;
        }
    }
    uint64_t rejected = 0;
#pragma GCC unroll 16
    for (int at = 0; at < 64; at += FRAG_LANES)
        rejected |= (uint64_t)mask_bits(signs[at / FRAG_LANES] < 0) << at;
    return ~rejected;
}

/* Tests only the blocks that the coarse step leaves. They make one loop, as a loop for each row
 * would end in a mispredicted branch. */
LANE_FN void rasterize_coarsely(tile_context *c, const edge_table *b, int i, raster_mode mode) {
    const tile_plane plane = tile_plane_of(c, c->primitive_count + i);
    int max_gain[MAX_EDGES];
    vint from_maximum[MAX_EDGES], values[MAX_EDGES];
#pragma GCC unroll 4
    for (int k = 0; k < mode.edges; k++) {
        max_gain[k] = frag_int_max(b->edges[k].step_x[i], 0) * (BLOCK_WIDTH - 1) +
                      frag_int_max(b->edges[k].step_y[i], 0) * (BLOCK_HEIGHT - 1);
        from_maximum[k] = edge_across_block(b->edges + k, i) - max_gain[k];
    }
    covered_block *next = c->queue + c->queued;
    for (int y = b->y0[i] & -BAND_HEIGHT; y < b->y1[i]; y += BAND_HEIGHT) {
        int32_t maxima[MAX_EDGES][64];
        uint64_t left =
            blocks_in_box(c, b, i, y) & blocks_in_edges(c, b, i, y, mode.edges, max_gain, maxima);
        for (; left; left &= left - 1) {
            const int at = __builtin_ctzll(left), block = block_at(0, y) + at;
#pragma GCC unroll 4
            for (int k = 0; k < mode.edges; k++) values[k] = maxima[k][at] + from_maximum[k];
            next = test_block(c, b, i, &plane, block, values, mode, next);
        }
    }
    c->queued = (int)(next - c->queue);
}

LANE_FN void rasterize_whole_tile(tile_context *c, int i, raster_mode mode) {
    const tile_plane plane = tile_plane_of(c, c->primitive_count + i);
    covered_block *next = c->queue + c->queued;
    mode.edges = 0;
    for (int block = 0; block < BLOCK_COUNT; block++)
        next = test_block(c, NULL, i, &plane, block, NULL, mode, next);
    c->queued = (int)(next - c->queue);
}

/* Queues the blocks that the candidates cover, in order, until the queue may have no room for
 * another. Returns the candidates that are left. */
LANE_FN uint64_t rasterize_as(tile_context *c, const edge_table *b, uint64_t candidates,
                              raster_mode mode) {
    for (; candidates && c->queued <= MAX_QUEUED - BLOCK_COUNT; candidates &= candidates - 1) {
        const int i = __builtin_ctzll(candidates);
        if ((b->x1[i] - b->x0[i]) * (b->y1[i] - b->y0[i]) <= SMALL_BOX * FRAG_LANES)
            rasterize_box(c, b, i, mode);
        else if (covers_tile(b, i, mode))
            rasterize_whole_tile(c, i, mode);
        else
            rasterize_coarsely(c, b, i, mode);
    }
    return candidates;
}

#define RASTERIZER(name, edges, samples, ...)                                              \
    static __attribute__((noinline)) uint64_t name(                                        \
        tile_context *restrict c, const edge_table *restrict b, uint64_t candidates) {     \
        return rasterize_as(c, b, candidates, (raster_mode){edges, samples, __VA_ARGS__}); \
    }
RASTERIZER(rasterize_solid, 3, 1, false, {FRAG_IF_LESS, .writes_depth = true})
RASTERIZER(rasterize_offset, 3, 1, false,
           {FRAG_IF_LESS, .writes_depth = true, .clamps_depth = true})
RASTERIZER(rasterize_solid_quadrilaterals, 4, 1, false,
           {FRAG_IF_LESS, .writes_depth = true, .clamps_depth = true})
RASTERIZER(rasterize_untested, 3, 1, false, {.depth = FRAG_ALWAYS})
RASTERIZER(rasterize_triangles, 3, 1, c->partial_blocks, c->pipeline->early)
RASTERIZER(rasterize_quadrilaterals, 4, 1, c->partial_blocks, c->pipeline->early)
RASTERIZER(multisample_triangles, 3, FRAG_MAX_SAMPLES, c->partial_blocks, c->pipeline->early)
RASTERIZER(multisample_quadrilaterals, 4, FRAG_MAX_SAMPLES, c->partial_blocks, c->pipeline->early)

/* The usual states get code of their own, and the rest share some. */
LANE_FN uint64_t rasterize(tile_context *c, const edge_table *b, uint64_t candidates) {
    const frag_tests t = c->pipeline->early;
    const bool triangles = c->pipeline->shape == FRAG_SHAPE_TRIANGLE;
    if (c->samples > 1)
        return (triangles ? multisample_triangles : multisample_quadrilaterals)(c, b, candidates);
    const bool plain = !t.stencil && !c->partial_blocks;
    const bool solid = t.depth == FRAG_IF_LESS && t.writes_depth && plain;
    if (!triangles)
        return (solid ? rasterize_solid_quadrilaterals : rasterize_quadrilaterals)(c, b,
                                                                                   candidates);
    if (solid) return (t.clamps_depth ? rasterize_offset : rasterize_solid)(c, b, candidates);
    if (t.depth == FRAG_ALWAYS && !t.writes_depth && plain)
        return rasterize_untested(c, b, candidates);
    return rasterize_triangles(c, b, candidates);
}
