/* The tile's colour buffer: the background, blending, and the resolve to the target. */

LANE_FN vec4 *colors_of(tile_context *c, int block) { return (vec4 *)c->color + block; }

/* Runs a shader over part of the tile. Pixels that it discards are left as `fill`. */
static frag_status shade_to_scratch(tile_context *c, const frag_instance *shader, frag_box box,
                                    frag_vec4 fill, frag_error *error) {
    frag_tile tile = frag_instance_tile(shader, c->target);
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

LANE_FN vec4 scratch_block(tile_context *c, int block) {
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

static frag_box unwritten_box(const tile_context *c) {
    frag_box box = {INT32_MAX, INT32_MAX, 0, 0};
    for (int block = 0; block < BLOCK_COUNT; block++) {
        if (c->written[block] == WHOLE_BLOCK) continue;
        int x = block_x(c, block), y = block_y(c, block);
        box = (frag_box){frag_int_min(box.x0, x), frag_int_min(box.y0, y),
                         frag_int_max(box.x1, x + BLOCK_WIDTH), y + BLOCK_HEIGHT};
    }
    return frag_box_meet(box, c->target.box);
}

/* This is put off until a draw blends or the tile is done, so that the background is not shaded
 * where triangles hide it. */
static frag_status apply_background(tile_context *c, frag_error *error) {
    if (c->has_background) return FRAG_OK;
    c->has_background = true;
    const frag_raster *raster = c->raster;
    if (raster->backdrop.prepared) {
        frag_box box = unwritten_box(c);
        if (frag_box_empty(box)) return FRAG_OK;
        FRAG_TRY(shade_to_scratch(c, &raster->backdrop, box, raster->background, error));
    }
    for (int block = 0; block < BLOCK_COUNT; block++) {
        if (c->written[block] == WHOLE_BLOCK) continue;
        vec4 behind =
            raster->backdrop.prepared ? scratch_block(c, block) : lanes4(raster->background);
        *colors_of(c, block) = select4(mask_of(c->written[block]), *colors_of(c, block), behind);
    }
    return FRAG_OK;
}

/* The "over" operator for straight alpha, which divides both factors by the new alpha. Over opaque
 * pixels that alpha is exactly 1, and this is OpenGL's usual blend. */
LANE_FN vec4 blended(frag_blend blend, vec4 src, vec4 dst, bool clamps) {
    vfloat src_factor = saturate(src.w), alpha = dst.w, dst_factor = alpha;
    if (any(alpha != 1)) {
        dst_factor = alpha = saturate(alpha);
        alpha += src_factor * (1 - alpha);
        vfloat scale = 1 / greater(alpha, FLT_MIN);
        src_factor *= scale, dst_factor *= scale;
    }
    if (blend == FRAG_BLEND_ALPHA) dst_factor = 1 - src_factor;
    if (clamps) src = saturate4(src), dst = saturate4(dst);
    return with_alpha(add3(scale3(rgb(src), src_factor), scale3(rgb(dst), dst_factor)), alpha);
}

/* The late depth test. A shader that may discard writes depth only after it has run. */
LANE_FN covered_block without_discarded(tile_context *c, covered_block p, vmask keep) {
    const frag_layer *layer = c->layer;
    keep &= mask_of(p.coverage);
    if (writes_depth(&layer->draw)) {
        vfloat *depth = (vfloat *)c->depth + p.block,
               z = depth_over_block(c, layer->viewport.bits, p);
        keep &= depth_test(layer->draw.depth, z, *depth);
        *depth = select(keep, z, *depth);
    }
    p.coverage = (uint16_t)mask_bits(keep);
    return p;
}

LANE_FN void write_color(tile_context *c, covered_block p, vec4 color, frag_blend blend,
                         bool clamps) {
    vec4 *to = colors_of(c, p.block);
    if (blend)
        color = blended(blend, color, *to, clamps);
    else
        c->written[p.block] |= p.coverage;
    *to = blend && p.coverage == WHOLE_BLOCK ? color : select4(mask_of(p.coverage), color, *to);
}

static void resolve_tile(tile_context *c) {
    const frag_tile target = c->target;
    for (int y = target.box.y0 & -BLOCK_HEIGHT; y < target.box.y1; y += BLOCK_HEIGHT)
        for (int x = target.box.x0 & -BLOCK_WIDTH; x < target.box.x1; x += BLOCK_WIDTH)
            store_block(&target, x, y, FRAG_SHADER_QUADS, *colors_of(c, block_at(x, y)),
                        lanes_int(-1));
}
