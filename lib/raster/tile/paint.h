/* The canvas's colours: the background, blending, and storing them. */

LANE_FN vec4 *colors_of(canvas *c, int block) { return (vec4 *)c->color + block; }

/* Runs a shader over part of the tile. What it discards is `under`. */
static frag_status shade_scratch(canvas *c, const frag_instance *shader, frag_box box,
                                 frag_vec4 under, frag_error *error) {
    frag_tile tile = frag_instance_tile(shader, c->target);
    tile.box = box;
    tile.pixels = scratch_at(c, box.x0, box.y0);
    tile.stride = FRAG_COLUMN_WIDTH * sizeof *c->scratch;
    tile.format = FRAG_RGBA32F;
    if (shader->job.shader->flags & FRAG_SHADER_DISCARDS) {
        frag_image area = frag_tile_image(&tile);
        frag_rows_fill(tile.isa, &area, &under);
    }
    return frag_tile_shade(shader->job.shader, &tile, error);
}

LANE_FN vec4 scratch_block(canvas *c, int block) {
    const frag_vec4 *corner = scratch_at(c, block_x(c, block), block_y(c, block));
    frag_vec4 rows[BLOCK_HEIGHT][BLOCK_WIDTH];
#pragma GCC unroll 4
    for (int y = 0; y < BLOCK_HEIGHT; y++)
        memcpy(rows[y], corner + y * FRAG_COLUMN_WIDTH, sizeof *rows);
    vec4 color = load_pixels(FRAG_RGBA32F, rows);
    /* The shuffle from quads to rows is its own inverse. */
    return (vec4){FRAG_(in_rows)(color.x, true), FRAG_(in_rows)(color.y, true),
                  FRAG_(in_rows)(color.z, true), FRAG_(in_rows)(color.w, true)};
}

static frag_box unpainted_box(const canvas *c) {
    frag_box box = {INT32_MAX, INT32_MAX, 0, 0};
    for (int block = 0; block < BLOCK_COUNT; block++) {
        if (c->painted[block] == WHOLE_BLOCK) continue;
        int x = block_x(c, block), y = block_y(c, block);
        box = (frag_box){frag_int_min(box.x0, x), frag_int_min(box.y0, y),
                         frag_int_max(box.x1, x + BLOCK_WIDTH), y + BLOCK_HEIGHT};
    }
    return frag_box_meet(box, c->target.box);
}

/* This waits until a draw blends or the tile is done, so what triangles hide is never shaded. */
static frag_status paint_background(canvas *c, frag_error *error) {
    if (c->backed) return FRAG_OK;
    c->backed = true;
    const frag_raster *raster = c->raster;
    if (raster->backdrop.prepared) {
        frag_box box = unpainted_box(c);
        if (frag_box_empty(box)) return FRAG_OK;
        FRAG_TRY(shade_scratch(c, &raster->backdrop, box, raster->background, error));
    }
    for (int block = 0; block < BLOCK_COUNT; block++) {
        if (c->painted[block] == WHOLE_BLOCK) continue;
        vec4 behind =
            raster->backdrop.prepared ? scratch_block(c, block) : lanes4(raster->background);
        *colors_of(c, block) = select4(mask_of(c->painted[block]), *colors_of(c, block), behind);
    }
    return FRAG_OK;
}

/* With straight alpha, the fragment's part in the colour is its part in the new alpha. Over opaque
 * pixels that alpha is exactly 1, and this is OpenGL's usual blend. */
LANE_FN vec4 blended(frag_blend blend, vec4 top, vec4 under, bool clamps) {
    vfloat share = saturate(top.w), alpha = under.w, rest = alpha;
    if (any(alpha != 1)) {
        rest = alpha = saturate(alpha);
        alpha += share * (1 - alpha);
        vfloat scale = 1 / greater(alpha, FLT_MIN);
        share *= scale, rest *= scale;
    }
    if (blend == FRAG_BLEND_ALPHA) rest = 1 - share;
    if (clamps) top = saturate4(top), under = saturate4(under);
    return with_alpha(add3(scale3(rgb(top), share), scale3(rgb(under), rest)), alpha);
}

/* For a shader that may discard, depth is written only now, so it is tested again. */
LANE_FN piece without_discarded(canvas *c, piece p, vmask keep) {
    const frag_layer *layer = c->layer;
    keep &= mask_of(p.bits);
    if (writes_depth(&layer->draw)) {
        vfloat *depth = (vfloat *)c->depth + p.block,
               z = depth_of_piece(c, layer->viewport.bits, p);
        keep &= passes(layer->draw.depth, z, *depth);
        *depth = select(keep, z, *depth);
    }
    p.bits = (uint16_t)mask_bits(keep);
    return p;
}

LANE_FN void paint(canvas *c, piece p, vec4 color, frag_blend blend, bool clamps) {
    vec4 *to = colors_of(c, p.block);
    if (blend)
        color = blended(blend, color, *to, clamps);
    else
        c->painted[p.block] |= p.bits;
    *to = blend && p.bits == WHOLE_BLOCK ? color : select4(mask_of(p.bits), color, *to);
}

static void store_canvas(canvas *c) {
    const frag_tile target = c->target;
    for (int y = target.box.y0 & -BLOCK_HEIGHT; y < target.box.y1; y += BLOCK_HEIGHT)
        for (int x = target.box.x0 & -BLOCK_WIDTH; x < target.box.x1; x += BLOCK_WIDTH)
            store_block(&target, x, y, FRAG_SHADER_QUADS, *colors_of(c, block_at(x, y)),
                        lanes_int(-1));
}
