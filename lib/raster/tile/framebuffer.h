/* The tile's buffers: clearing or loading them, the background, and the resolve to the targets. */

#define FOR_EACH_BLOCK for (int block = 0; block < BLOCK_COUNT; block++)

/* Runs a shader over part of the tile. Pixels that it discards are left as `fill`. */
static frag_status shade_to_scratch(tile_context *c, const frag_instance *shader, frag_box box,
                                    frag_vec4 fill, frag_error *error) {
    frag_tile tile = frag_instance_tile(shader, c->for_shader);
    tile.box = box;
    tile.pixels = scratch_at(c, box.x0, box.y0);
    tile.stride = FRAG_COLUMN_WIDTH * sizeof *c->scratch;
    tile.format = FRAG_RGBA32F;
    if (shader->job.shader->flags & FRAG_SHADER_DISCARDS) {
        frag_image area = frag_tile_image(&tile);
        frag_rows_fill(tile.isa, &area, &fill);
    }
    return frag_tile_shade(shader->job.shader, &tile, error);
}

/* Copies the tile's part of a target, as colours or as depths, into rows of the tile's width. */
static void load_to_scratch(tile_context *c, const frag_tile *target, frag_format format) {
    const frag_tile whole = {.box = {c->x, c->y, 0, 0},
                             .pixels = c->scratch,
                             .stride = FRAG_COLUMN_WIDTH * (ptrdiff_t)FRAG_PIXEL_SIZE(format),
                             .format = format};
    const frag_tile to = frag_tile_part(&whole, c->box), from = frag_tile_part(target, c->box);
    const frag_image to_rows = frag_tile_image(&to), from_rows = frag_tile_image(&from);
    frag_rows_convert(c->for_shader.isa, &to_rows, &from_rows);
}

/* Copies a block's pixels out of those rows, and lays them end to end. */
LANE_FN void gather_block(void *to, const tile_context *c, int block, size_t size) {
    const size_t corner =
        (size_t)((block_y(c, block) - c->y) * FRAG_COLUMN_WIDTH + block_x(c, block) - c->x);
#pragma GCC unroll 4
    for (size_t y = 0; y < BLOCK_HEIGHT; y++)
        memcpy((char *)to + y * BLOCK_WIDTH * size,
               (const char *)c->scratch + (corner + y * FRAG_COLUMN_WIDTH) * size,
               BLOCK_WIDTH * size);
}

/* The shuffle from quads to rows is its own inverse. */
#define between_rows_and_quads(x) FRAG_(in_rows)(x, true)

LANE_FN vec4 scratch_block(const tile_context *c, int block) {
    frag_vec4 pixels[FRAG_LANES];
    gather_block(pixels, c, block, sizeof *pixels);
    vec4 color = load_pixels(FRAG_RGBA32F, pixels);
    return (vec4){between_rows_and_quads(color.x), between_rows_and_quads(color.y),
                  between_rows_and_quads(color.z), between_rows_and_quads(color.w)};
}

static void begin_depth(tile_context *c) {
    if (c->raster->load_depth) {
        load_to_scratch(c, &c->targets.depth, FRAG_DEPTH32F);
        FOR_EACH_BLOCK {
            vfloat rows;
            gather_block(&rows, c, block, sizeof(float));
            *depths_of(c, 0, block) = between_rows_and_quads(rows);
        }
    } else {
        const vfloat clear = lanes(c->raster->clear_depth);
        FOR_EACH_BLOCK *depths_of(c, 0, block) = clear;
    }
    for (int s = 1; s < c->samples; s++) memcpy(c->depth[s], c->depth[0], sizeof *c->depth);
}

/* The tile's rows are far apart, and are wanted only when it is done. */
LANE_FN void prefetch_target(const tile_context *c, const frag_tile *target) {
    if (!target->pixels || FRAG_PIXEL_SIZE(target->format) > 4) return;
    for (int y = c->box.y0; y < c->box.y1; y++)
        for (int x = c->box.x0; x < c->box.x1; x += FRAG_CACHE_LINE / 4)
            __builtin_prefetch(FRAG_(pixel_at)(target, x, y, 4), 1, 2);
}

/* The first colour waits for apply_background. */
static void begin_tile(tile_context *c) {
    prefetch_target(c, c->targets.colors), prefetch_target(c, &c->targets.depth);
    begin_depth(c);
    for (int s = 0; c->raster->has_stencil && s < c->samples; s++)
        FOR_EACH_BLOCK *stencils_of(c, s, block) = lanes_int(c->raster->clear_stencil);
    for (int output = 1; output < c->outputs; output++) {
        const bool loads = c->raster->load_color && c->targets.colors[output].pixels;
        if (loads) load_to_scratch(c, &c->targets.colors[output], FRAG_RGBA32F);
        FOR_EACH_BLOCK *colors_of(c, output, 0, block) =
            loads ? scratch_block(c, block) : make4(0, 0, 0, 0);
    }
    memset(c->written, 0, sizeof c->written);
    memset(c->expanded, 0, sizeof c->expanded);
    c->empty = c->has_background = false;
}

static frag_box unwritten_box(const tile_context *c) {
    frag_box box = {INT32_MAX, INT32_MAX, 0, 0};
    FOR_EACH_BLOCK {
        if (c->written[block] == WHOLE_BLOCK) continue;
        int x = block_x(c, block), y = block_y(c, block);
        box = (frag_box){frag_int_min(box.x0, x), frag_int_min(box.y0, y),
                         frag_int_max(box.x1, x + BLOCK_WIDTH), y + BLOCK_HEIGHT};
    }
    return frag_box_intersection(box, c->box);
}

/* This is put off until a draw needs what is under it, or the tile is done, so that the background
 * is not shaded where primitives hide it. */
static frag_status apply_background(tile_context *c, frag_error *error) {
    if (c->has_background) return FRAG_OK;
    c->has_background = true;
    const frag_raster *raster = c->raster;
    const bool in_scratch = raster->background_shader.prepared || raster->load_color;
    if (in_scratch) {
        frag_box box = unwritten_box(c);
        if (frag_box_empty(box)) return FRAG_OK;
        if (raster->load_color)
            load_to_scratch(c, c->targets.colors, FRAG_RGBA32F);
        else
            FRAG_TRY(
                shade_to_scratch(c, &raster->background_shader, box, raster->background, error));
    }
    FOR_EACH_BLOCK {
        if (c->written[block] == WHOLE_BLOCK) continue;
        vec4 *color = colors_of(c, 0, 0, block);
        vec4 behind = in_scratch ? scratch_block(c, block) : lanes4(raster->background);
        *color = select4(mask_of(c->written[block]), *color, behind);
    }
    return FRAG_OK;
}

LANE_FN vmask same_bits(vec4 a, vec4 b) {
    return ((as_uint(a.x) ^ as_uint(b.x)) | (as_uint(a.y) ^ as_uint(b.y)) |
            (as_uint(a.z) ^ as_uint(b.z)) | (as_uint(a.w) ^ as_uint(b.w))) == 0;
}

/* Leaves each pixel's mean in its first sample. As in supersampling, an integer target clamps each
 * sample, and the picture's colour is weighted by alpha so that transparent samples do not tint an
 * edge. A pixel whose samples agree keeps their very value, whatever its neighbours do. */
static void resolve_samples(tile_context *c, int output, int block) {
    const bool clamps = c->targets.colors[output].format != FRAG_RGBA32F;
    vec4 *first = colors_of(c, output, 0, block), sum = make4(0, 0, 0, 0);
    vec3 weighted = make3(0, 0, 0);
    vmask agree = lanes_int(-1);
#pragma GCC unroll 4
    for (int s = 0; s < FRAG_MAX_SAMPLES; s++) {
        vec4 color = *colors_of(c, output, s, block);
        agree &= same_bits(color, *first);
        if (clamps) color = saturate4(color);
        sum = add4(sum, color), weighted = add3(weighted, scale3(rgb(color), color.w));
    }
    vec4 mean = scale4(sum, 1.0f / FRAG_MAX_SAMPLES);
    if (output == 0)
        mean = with_alpha(select3(sum.w == 0, rgb(mean), scale3(weighted, 1 / sum.w)), mean.w);
    *first = select4(agree, *first, mean);
}

/* The usual case, with nothing to decide for each block. */
static void store_whole_rgba8(const frag_tile *target, const vec4 *colors) {
    const frag_tile rows = {.pixels = target->pixels, .stride = target->stride};
    for (int y = 0; y < FRAG_STRIP_HEIGHT; y += BLOCK_HEIGHT)
#pragma GCC unroll 4
        for (int x = 0; x < FRAG_COLUMN_WIDTH; x += BLOCK_WIDTH) {
            const vfloat words = between_rows_and_quads(as_float(pack_rgba8(*colors++)));
            FRAG_(store_rows)(&rows, x, y, true, 4, &words, WHOLE_BLOCK);
        }
}

LANE_FN bool is_whole_tile(frag_box box) {
    return (box.x1 - box.x0) * (box.y1 - box.y0) == TILE_PIXELS;
}

static void store_color(tile_context *c, int output) {
    for (int block = 0; c->samples > 1 && block < BLOCK_COUNT; block++)
        if (c->expanded[block]) resolve_samples(c, output, block);
    const frag_tile target = frag_tile_part(&c->targets.colors[output], c->box);
    const vec4 *colors = colors_of(c, output, 0, 0);
    if (target.format == FRAG_RGBA8 && is_whole_tile(target.box)) {
        store_whole_rgba8(&target, colors);
        return;
    }
    for (int y = target.box.y0 & -BLOCK_HEIGHT; y < target.box.y1; y += BLOCK_HEIGHT)
        for (int x = target.box.x0 & -BLOCK_WIDTH; x < target.box.x1; x += BLOCK_WIDTH)
            store_block(&target, x, y, FRAG_SHADER_QUADS, colors[block_at(x, y)], lanes_int(-1));
}

static void store_whole_depths(const frag_tile *target, const vfloat *depths) {
    const frag_tile rows = {.pixels = target->pixels, .stride = target->stride};
    for (int y = 0; y < FRAG_STRIP_HEIGHT; y += BLOCK_HEIGHT)
#pragma GCC unroll 4
        for (int x = 0; x < FRAG_COLUMN_WIDTH; x += BLOCK_WIDTH) {
            const vfloat words = between_rows_and_quads(*depths++);
            FRAG_(store_rows)(&rows, x, y, true, 4, &words, WHOLE_BLOCK);
        }
}

/* A mean of depths would lie on neither surface, so the first sample's is kept. */
static void store_depth(tile_context *c) {
    const frag_tile target = frag_tile_part(&c->targets.depth, c->box);
    const frag_box box = target.box;
    if (is_whole_tile(box)) {
        store_whole_depths(&target, depths_of(c, 0, 0));
        return;
    }
    for (int y = box.y0 & -BLOCK_HEIGHT; y < box.y1; y += BLOCK_HEIGHT)
        for (int x = box.x0 & -BLOCK_WIDTH; x < box.x1; x += BLOCK_WIDTH) {
            const vfloat rows = between_rows_and_quads(*depths_of(c, 0, block_at(x, y)));
            FRAG_(store_rows)
            (&target, x, y, true, sizeof(float), &rows,
             FRAG_(bits_to_store)(&target, x, y, true, lanes_int(-1)));
        }
}

static frag_status end_tile(tile_context *c, frag_error *error) {
    if (c->outputs > 0) FRAG_TRY(apply_background(c, error));
    for (int output = 0; output < c->outputs; output++)
        if (c->targets.colors[output].pixels) store_color(c, output);
    if (c->targets.depth.pixels) store_depth(c);
    return FRAG_OK;
}
