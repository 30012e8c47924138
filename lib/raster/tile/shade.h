/* Shading of the queued blocks. */

/* The pixel of each lane, with room to load a vector from any quad on. */
static const int32_t quad_x[2 * FRAG_MOST_LANES] = {0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3};
static const int32_t quad_y[2 * FRAG_MOST_LANES] = {0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};

/* The lanes before the first covered quad, and the lanes up to the end of the last. */
LANE_FN int lanes_before(covered_block p) { return __builtin_ctz(p.coverage) & ~3; }
LANE_FN int lanes_through(covered_block p) {
    int count = 4; /* counting leading zeros is slow on AMD processors */
#pragma GCC unroll 3
    for (int lane = 4; lane < FRAG_LANES; lane += 4) count += p.coverage >> lane ? 4 : 0;
    return count;
}
LANE_FN int first_column(const covered_block *p) { return p->column + lanes_before(*p); }

/* A block's column can be negative, so `row` must not be the batch's first. */
LANE_FN const float *in_batch(const tile_context *c, const covered_block *p, int row) {
    return c->batch + (row * FRAG_BATCH_STRIDE + p->column);
}

/* A shader's loop might never end on arbitrary inputs. So a quad with no fragment, here or in the
 * padding, is a copy of one that has a fragment. */
#define QUAD_BITS(i) (15 << ((i) & ~3))
#define IN_FIRST_QUAD(i) ((i)&3)

LANE_FN void add_to_batch(const tile_context *c, covered_block p, int skipped, float *column) {
    vint x = (vint)load_lanes(quad_x + skipped), y = (vint)load_lanes(quad_y + skipped);
    const int bits = p.coverage >> skipped;
    if (FRAG_LANES > 8) { /* only then can an empty quad lie between two others */
        vmask has_fragment = ((vint){FRAG_EACH_LANE(QUAD_BITS)} & bits) != 0;
        x = select_int(has_fragment, x, shuffle(x, x, IN_FIRST_QUAD));
        y = select_int(has_fragment, y, shuffle(y, y, IN_FIRST_QUAD));
    }
    store_row(column, FRAG_ROW_X, c->block_xs[p.block] + (c->x + x));
    store_row(column, FRAG_ROW_Y, c->block_ys[p.block] + (c->y + y));
    store_row(column, FRAG_ROW_KEEP, mask_of(bits));
}

LANE_FN void add_whole_block(const tile_context *c, int block, float *column) {
    store_row(column, FRAG_ROW_X, block_x(c, block) + lane_x(true));
    store_row(column, FRAG_ROW_Y, block_y(c, block) + lane_y(true));
    store_row(column, FRAG_ROW_KEEP, lanes_int(-1));
}

LANE_FN void pad_rows(float *batch, int count, int first_row, int end_row) {
    const int end = (int)frag_round_up((size_t)count, FRAG_BATCH_STEP);
    for (int row = first_row; count < end && row < end_row; row++) {
        vuint words = row == FRAG_ROW_KEEP ? lanes_uint(0) : load_row(batch, row);
        for (int i = count; i < end; i += FRAG_LANES)
            store_row(batch + i, row, shuffle(words, words, IN_FIRST_QUAD));
    }
}

/* Fills in the inputs of the blocks, whose pixels are in the first `count` columns. */
LANE_FN void fill_batch(tile_context *c, const covered_block *p, const covered_block *end,
                        int count) {
    const bool points = c->pipeline->shape == FRAG_SHAPE_POINT;
    while (p < end) {
        const covered_block *run = p;
        if (end[-1].primitive == run->primitive) p = end;
        while (p < end && p->primitive == run->primitive) p++;
        float *first = c->batch + first_column(run),
              *last = c->batch + (p < end ? first_column(p) : count);
        if (points)
            interpolate_point(c, run->primitive, first, last);
        else
            interpolate(c, run->primitive, first, last);
    }
    pad_rows(c->batch, count, 0, FRAG_ROW_COLOR);
    pad_rows(c->batch, count, FRAG_ROW_VARYINGS, FRAG_ROW_VARYINGS + c->pipeline->varying_count);
}

/* Takes out what the shader discarded, and runs the late tests if there are any. */
static __attribute__((noinline)) covered_block finish_tests(tile_context *c, covered_block p,
                                                            vmask keep, const float *own_depths) {
    if (c->pipeline->tests_late) return retest(c, c->pipeline->late, p, keep, own_depths);
    const sample_mask kept = in_all_samples(mask_bits(keep), c->samples);
    return with_samples(c, p, samples_of(c, p, c->samples) & kept, c->samples);
}

LANE_FN vec4 color_in_batch(const tile_context *c, const covered_block *p, int output) {
    return load_four_rows(in_batch(c, p, FRAG_ROW_COLOR + 4 * output), 0);
}

LANE_FN void write_batch_simple(tile_context *c, const covered_block *p, const covered_block *end,
                                frag_blend blend) {
    const bool clamps = blends_clamp(c, 0);
    for (; p < end; p++) write_simple(c, *p, color_in_batch(c, p, 0), blend, clamps);
}

LANE_FN bool has_simple_writes(const tile_context *c) {
    return c->samples == 1 && !c->pipeline->keep_channels &&
           c->pipeline->blend != FRAG_BLEND_FACTORS && c->pipeline->link.shade_quads;
}

static __attribute__((noinline)) void write_output(tile_context *c, const covered_block *p,
                                                   const covered_block *end, int output) {
    for (; p < end; p++) write_color(c, *p, output, color_in_batch(c, p, output));
}

LANE_FN void write_batch(tile_context *c, const covered_block *begin, const covered_block *end) {
    if (!has_simple_writes(c))
        write_output(c, begin, end, 0);
    else if (c->pipeline->blend == FRAG_BLEND_ALPHA)
        write_batch_simple(c, begin, end, FRAG_BLEND_ALPHA);
    else if (c->pipeline->blend == FRAG_BLEND_ADD)
        write_batch_simple(c, begin, end, FRAG_BLEND_ADD);
    else
        write_batch_simple(c, begin, end, FRAG_BLEND_NONE);
    for (int output = 1; output < c->outputs; output++)
        if (c->pipeline->link.flags & FRAG_SHADER_OUTPUT(output))
            write_output(c, begin, end, output);
}

static frag_status shade_batch(tile_context *c, covered_block *begin, covered_block *end, int count,
                               frag_error *error) {
    const frag_linkage *link = &c->pipeline->link;
    fill_batch(c, begin, end, count);
    const frag_quads quads = {&c->for_shader, count, c->batch};
    frag_status status = link->shade_quads(&quads, error);
    if (status == FRAG_ERROR_LIMIT)
        status = frag_quads_retry(&quads, link->shade_quads, c->pipeline->varying_count, error);
    FRAG_TRY(status);

    const bool discards = link->flags & FRAG_SHADER_DISCARDS;
    const bool sets_depth = link->flags & FRAG_SHADER_SETS_DEPTH;
    for (covered_block *p = begin; (discards || sets_depth) && p < end; p++)
        *p = finish_tests(
            c, *p, discards ? (vmask)load_lanes(in_batch(c, p, FRAG_ROW_KEEP)) : lanes_int(-1),
            sets_depth ? in_batch(c, p, FRAG_ROW_DEPTH) : NULL);
    if (c->writes_color) write_batch(c, begin, end);
    return FRAG_OK;
}

static __attribute__((noinline)) bool passes_again(tile_context *c, covered_block *p) {
    *p = retest(c, c->pipeline->early, *p, lanes_int(-1), NULL);
    return p->coverage != 0;
}

/* Empty quads at either end of a block are left out, so that small primitives share a vector. With
 * late tests, each batch can occlude blocks of the next, so the early test is run again. */
static __attribute__((noinline)) frag_status
shade_in_batches(tile_context *c, const frag_instance *shader, covered_block *begin,
                 const covered_block *end, frag_error *error) {
    const bool tests_again = c->pipeline->tests_late && c->pipeline->early.depth != FRAG_ALWAYS;
    c->for_shader.params = shader->params, c->for_shader.state = shader->state;
    covered_block *batched = begin;
    int count = 0;
    for (covered_block *p = begin; p < end; p++) {
        if (tests_again && !passes_again(c, p)) continue;
        const bool whole = p->coverage == WHOLE_BLOCK;
        const int skipped = whole ? 0 : lanes_before(*p);
        const int used = whole ? FRAG_LANES : lanes_through(*p) - skipped;
        if (count + used > FRAG_BATCH_SIZE) {
            FRAG_TRY(shade_batch(c, begin, batched, count, error));
            batched = begin, count = 0;
        }
        if (whole)
            add_whole_block(c, p->block, c->batch + count);
        else
            add_to_batch(c, *p, skipped, c->batch + count);
        *batched = *p;
        batched++->column = (int8_t)(count - skipped);
        count += used;
    }
    return count > 0 ? shade_batch(c, begin, batched, count, error) : FRAG_OK;
}

/* A shader with no entry for quads is run over the whole scissor box, and the primitives only mask
 * the result. No shader stores this NaN, so it marks the pixels that were discarded. */
static frag_status shade_as_rectangle(tile_context *c, const frag_instance *shader,
                                      const covered_block *p, const covered_block *end,
                                      frag_error *error) {
    const uint32_t sentinel = 0x7fc0d15c;
    FRAG_TRY(
        shade_to_scratch(c, shader, c->scissor, (frag_vec4){.w = frag_as_float(sentinel)}, error));
    for (; p < end; p++) {
        vec4 color = scratch_block(c, p->block);
        covered_block kept = c->pipeline->link.flags & FRAG_SHADER_DISCARDS
                                 ? finish_tests(c, *p, as_uint(color.w) != sentinel, NULL)
                                 : *p;
        if (c->writes_color) write_color(c, kept, 0, color);
    }
    return FRAG_OK;
}

/* Shades each run of blocks whose draws share their parameters. */
static frag_status shade_queue(tile_context *c, covered_block *first, frag_error *error) {
    const frag_instance *const *shaders = c->planes.shaders;
    covered_block *const end = c->queue + c->queued;
    for (covered_block *run = first, *next = end; run < end; run = next) {
        const frag_instance *shader = c->layer->shader;
        if (c->layer->mixes_shaders)
            for (shader = shaders[run->primitive], next = run + 1;
                 next < end && shaders[next->primitive] == shader;)
                next++;
        FRAG_TRY(c->pipeline->link.shade_quads ? shade_in_batches(c, shader, run, next, error)
                                               : shade_as_rectangle(c, shader, run, next, error));
    }
    return FRAG_OK;
}

/* Without blending or discarding, a fragment that passed its tests hides all that were queued for
 * its samples before it. So the queue is read backwards, and what is left moves to its end. */
LANE_FN covered_block *drop_occluded(tile_context *c, int samples) {
    sample_mask hidden[BLOCK_COUNT] = {0};
    covered_block *kept = c->queue + c->queued;
    for (int i = c->queued; i-- > 0;) {
        const covered_block p = c->queue[i];
        const sample_mask covered = samples_of(c, p, samples), visible = covered & ~hidden[p.block];
        hidden[p.block] |= covered;
        kept[-1] = c->queue[i];
        kept[-1].coverage = with_samples(c, p, visible, samples).coverage;
        kept -= visible != 0;
    }
    return kept;
}

/* With no colour to write and no late tests, the early ones have done all that there is to do. */
static frag_status flush_queue(tile_context *c, frag_error *error) {
    const frag_pipeline *pipeline = c->pipeline;
    if (c->writes_color && (pipeline->blend || !has_simple_writes(c)))
        FRAG_TRY(apply_background(c, error));
    const bool overwrites =
        !pipeline->blend && !pipeline->tests_late && !(pipeline->link.flags & FRAG_SHADER_DISCARDS);
    covered_block *first = c->queue;
    if (c->writes_color && overwrites)
        first = c->samples == 1 ? drop_occluded(c, 1) : drop_occluded(c, FRAG_MAX_SAMPLES);
    if (c->writes_color || pipeline->tests_late) FRAG_TRY(shade_queue(c, first, error));
    c->queued = 0;
    return frag_is_stopped(c->for_shader.stop) ? FRAG_ERROR_CANCELLED : FRAG_OK;
}
