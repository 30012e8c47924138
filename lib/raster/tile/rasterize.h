/* Coverage by half-space edge functions, and the early tests. */

#define MANY_BLOCKS 24 /* a primitive with this many is faster in loops of its own */

/* What the loops are compiled for. Callers give constants, as far as they can. */
typedef struct raster_mode {
    int edges, samples;
    bool scissored; /* within blocks */
    frag_tests tests;
} raster_mode;

LANE_FN void edges_over_block(const tile_context *c, const edge_table *b, int i, int block,
                              int edges, vint *values) {
    const vint x = c->block_xs[block] + lane_x(true), y = c->block_ys[block] + lane_y(true);
#pragma GCC unroll 4
    for (int k = 0; k < edges; k++)
        values[k] = b->edges[k].value[i] + b->edges[k].step_x[i] * x + b->edges[k].step_y[i] * y;
}

/* Trivial accept: no edge function is negative at its worst sample in the tile. */
LANE_FN bool covers_tile(const edge_table *b, int i, raster_mode mode) {
    if (b->block_count[i] < BLOCK_COUNT) return false;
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
LANE_FN covered_block *test_block(tile_context *c, const edge_table *b, int i, int block,
                                  const vint *values, vfloat z, raster_mode mode,
                                  covered_block *end) {
    const int primitive = c->primitive_count + i;
    const vint scissor_signs = mode.scissored ? signs_in_scissor(c, block) : lanes_int(0);
    sample_mask mask = 0;
#pragma GCC unroll 4
    for (int s = 0; s < mode.samples; s++) {
        vint signs = scissor_signs;
#pragma GCC unroll 4
        for (int k = 0; k < mode.edges; k++)
            signs |= values[k] + (mode.samples > 1 ? b->edges[k].to_sample[s][i] : 0);
        mask |= (sample_mask)test_sample(
                    c, mode.tests, primitive, block, s, signs >= 0,
                    depth_at_sample(depth_plane_of(c, primitive), z, s, mode.samples))
                << 16 * s;
    }
    const covered_block p = {(uint16_t)primitive, .block = (uint8_t)block,
                             .samples = (uint16_t)(mode.samples > 1 ? end - c->queue : 0)};
    *end = with_samples(c, p, mask, mode.samples);
    return end + (mask != 0);
}

LANE_FN const block_span *end_of_spans(const edge_table *b, int i) {
    return b->spans + b->span_count[(unsigned)i / FRAG_LANES];
}

/* Blocks to test, each with its primitive's place in the group in its high byte. Small primitives
 * are listed first and then tested in one loop, as loops of their own would each end in a
 * mispredicted branch. */
typedef uint16_t listed_block;
typedef listed_block listed_row
    __attribute__((vector_size(BLOCKS_ACROSS * sizeof(listed_block)), aligned(2), may_alias));

static const listed_block in_order[FRAG_COLUMN_WIDTH / 2] = {
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

/* Each span is stored as a whole row in one vector, and the next span overwrites the excess. */
LANE_FN listed_block *list_blocks(listed_block *end, const edge_table *b, int i) {
    const listed_row blocks = *(const listed_row *)in_order + (listed_block)(i << 8);
    const block_span *const last = end_of_spans(b, i);
    for (const block_span *span = b->spans; span < last; span++) {
        *(listed_row *)end = blocks + (listed_block)span->first[i];
        end += span->count[i];
    }
    return end;
}

LANE_FN void rasterize_listed(tile_context *c, const edge_table *b, const listed_block *list,
                              const listed_block *end, raster_mode mode) {
    covered_block *next = c->queue + c->queued;
    for (; list < end; list++) {
        const int i = *list >> 8, block = *list & 255;
        vint values[MAX_EDGES];
        edges_over_block(c, b, i, block, mode.edges, values);
        const tile_plane plane = tile_plane_of(c, c->primitive_count + i);
        next = test_block(c, b, i, block, values, depth_over_block(c, &plane, block), mode, next);
    }
    c->queued = (int)(next - c->queue);
}

LANE_FN void rasterize_spans(tile_context *c, const edge_table *b, int i, raster_mode mode) {
    const tile_plane plane = tile_plane_of(c, c->primitive_count + i);
    covered_block *next = c->queue + c->queued;
    for (const block_span *span = b->spans; span < end_of_spans(b, i); span++) {
        const int first = span->first[i], end = first + span->count[i];
        if (first == end) continue;
        vint values[MAX_EDGES];
        edges_over_block(c, b, i, first, mode.edges, values);
        for (int block = first; block < end; block++) {
            next =
                test_block(c, b, i, block, values, depth_over_block(c, &plane, block), mode, next);
#pragma GCC unroll 4
            for (int k = 0; k < mode.edges; k++) values[k] += b->edges[k].step_x[i] * BLOCK_WIDTH;
        }
    }
    c->queued = (int)(next - c->queue);
}

LANE_FN void rasterize_whole_tile(tile_context *c, int i, raster_mode mode) {
    const tile_plane plane = tile_plane_of(c, c->primitive_count + i);
    covered_block *next = c->queue + c->queued;
    mode.edges = 0;
    for (int block = 0; block < BLOCK_COUNT; block++)
        next = test_block(c, NULL, i, block, NULL, depth_over_block(c, &plane, block), mode, next);
    c->queued = (int)(next - c->queue);
}

/* Queues the blocks that the candidates cover, in order, until the queue may have no room for
 * another. Returns the candidates that are left. */
LANE_FN uint64_t rasterize_as(tile_context *c, const edge_table *b, uint64_t candidates,
                              raster_mode mode) {
    listed_block list[MAX_QUEUED + BLOCKS_ACROSS], *end = list;
    for (; candidates && c->queued + (end - list) <= MAX_QUEUED - BLOCK_COUNT;
         candidates &= candidates - 1) {
        const int i = __builtin_ctzll(candidates);
        if (b->block_count[i] < MANY_BLOCKS) {
            end = list_blocks(end, b, i);
            continue;
        }
        rasterize_listed(c, b, list, end, mode), end = list;
        if (covers_tile(b, i, mode))
            rasterize_whole_tile(c, i, mode);
        else
            rasterize_spans(c, b, i, mode);
    }
    rasterize_listed(c, b, list, end, mode);
    return candidates;
}

#define RASTERIZER(name, edges, samples, ...)                                              \
    static __attribute__((noinline)) uint64_t name(                                        \
        tile_context *restrict c, const edge_table *restrict b, uint64_t candidates) {     \
        return rasterize_as(c, b, candidates, (raster_mode){edges, samples, __VA_ARGS__}); \
    }
RASTERIZER(rasterize_solid, 3, 1, false, {FRAG_IF_LESS, .writes_depth = true})
RASTERIZER(rasterize_solid_or_equal, 3, 1, false, {FRAG_IF_LESS_EQUAL, .writes_depth = true})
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
    if (t.depth == FRAG_IF_LESS_EQUAL && t.writes_depth && !t.clamps_depth && plain)
        return rasterize_solid_or_equal(c, b, candidates);
    if (t.depth == FRAG_ALWAYS && !t.writes_depth && plain)
        return rasterize_untested(c, b, candidates);
    return rasterize_triangles(c, b, candidates);
}
