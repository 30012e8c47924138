/* Blending, and the colour mask. */

/* The "over" operator for straight alpha, which divides both factors by the new alpha. Over opaque
 * pixels that alpha is exactly 1, and this is OpenGL's usual blend. */
LANE_FN vec4 blend_straight(frag_blend blend, vec4 src, vec4 dst, bool clamps) {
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

LANE_FN vec4 in_all_channels(vfloat x) { return (vec4){x, x, x, x}; }

LANE_FN vec4 blend_factor(frag_factor factor, vec4 src, vec4 dst, vec4 constant) {
    vec4 f;
    switch (factor & ~1U) {
    case FRAG_ZERO: f = in_all_channels(lanes(0)); break;
    case FRAG_SRC_COLOR: f = src; break;
    case FRAG_DST_COLOR: f = dst; break;
    case FRAG_SRC_ALPHA: f = in_all_channels(src.w); break;
    case FRAG_DST_ALPHA: f = in_all_channels(dst.w); break;
    case FRAG_CONSTANT_COLOR: f = constant; break;
    case FRAG_CONSTANT_ALPHA: f = in_all_channels(constant.w); break;
    default: f = with_alpha(rgb(in_all_channels(min(src.w, 1 - dst.w))), 1);
    }
    return factor & 1 ? sub4(in_all_channels(lanes(1)), f) : f;
}

LANE_FN vec4 blend_equation(frag_blend_function f, vec4 src, vec4 dst, vec4 constant) {
    if (f.equation == FRAG_EQUATION_MIN) return min4(src, dst);
    if (f.equation == FRAG_EQUATION_MAX) return max4(src, dst);
    const vec4 a = mul4(src, blend_factor(f.src, src, dst, constant));
    const vec4 b = mul4(dst, blend_factor(f.dst, src, dst, constant));
    return f.equation == FRAG_EQUATION_ADD        ? add4(a, b)
           : f.equation == FRAG_EQUATION_SUBTRACT ? sub4(a, b)
                                                  : sub4(b, a);
}

LANE_FN vec4 blend_by_factors(const frag_blending *how, vec4 src, vec4 dst, bool clamps) {
    vec4 constant = lanes4(how->constant);
    if (clamps) src = saturate4(src), dst = saturate4(dst), constant = saturate4(constant);
    const vec4 color = with_alpha(rgb(blend_equation(how->color, src, dst, constant)),
                                  blend_equation(how->alpha, src, dst, constant).w);
    return clamps ? saturate4(color) : color;
}

/* As in OpenGL, colours are kept to 0..1 while blending, unless the target has a high range. */
LANE_FN bool blends_clamp(const tile_context *c, int output) {
    return !(output == 0 ? c->raster->frame.linear : c->raster->colors[output].linear);
}

/* The usual case: one sample, every channel, and a constant `blend` that needs no factors. */
LANE_FN void write_simple(tile_context *c, covered_block p, vec4 color, frag_blend blend,
                          bool clamps) {
    vec4 *to = colors_of(c, 0, 0, p.block);
    if (blend)
        color = blend_straight(blend, color, *to, clamps);
    else
        c->written[p.block] |= p.coverage;
    *to = blend && p.coverage == WHOLE_BLOCK ? color : select4(mask_of(p.coverage), color, *to);
}

LANE_FN void write_sample(const frag_pipeline *pipeline, vec4 *to, vec4 color, vmask covered,
                          bool clamps) {
    const vec4 old = {to->x, to->y, to->z, to->w};
    if (pipeline->blend == FRAG_BLEND_FACTORS)
        color = blend_by_factors(&pipeline->blending, color, old, clamps);
    else if (pipeline->blend)
        color = blend_straight(pipeline->blend, color, old, clamps);
    const unsigned kept = pipeline->keep_channels;
    if (!(kept & FRAG_RED)) to->x = select(covered, color.x, old.x);
    if (!(kept & FRAG_GREEN)) to->y = select(covered, color.y, old.y);
    if (!(kept & FRAG_BLUE)) to->z = select(covered, color.z, old.z);
    if (!(kept & FRAG_ALPHA)) to->w = select(covered, color.w, old.w);
}

/* Gives each sample of a block its own colour, the first time that an edge cuts a pixel. */
static void expand_block(tile_context *c, int block) {
    c->expanded[block] = true;
    for (int output = 0; output < c->outputs; output++)
        for (int s = 1; s < FRAG_MAX_SAMPLES; s++)
            *colors_of(c, output, s, block) = *colors_of(c, output, 0, block);
}

/* The general case. The background must have been applied. */
LANE_FN void write_color(tile_context *c, covered_block p, int output, vec4 color) {
    const sample_mask mask = samples_of(c, p, c->samples);
    if (!c->expanded[p.block] && mask != in_all_samples(p.coverage, c->samples))
        expand_block(c, p.block);
    for (int s = 0; s < (c->expanded[p.block] ? FRAG_MAX_SAMPLES : 1); s++)
        write_sample(c->pipeline, colors_of(c, output, s, p.block), color,
                     mask_of(lanes_of_sample(mask, s)), blends_clamp(c, output));
}
