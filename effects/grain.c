/* Film grain: normally distributed noise over an image, new in each frame. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/tone.h>

typedef frag_grain_params params;

/* The image covers the frame once, so its edges must not wrap round into each other. */
LANE_FN frag_status prepare(frag_setup *setup, frag_error *error) {
    (void)error;
    const params *p = setup->params;
    frag_texture *image = setup->state;
    if (p->image) *image = *p->image;
    image->sampler.wrap = FRAG_WRAP_CLAMP;
    return FRAG_OK;
}

LANE_FN vec4 picture(const fragment *in) {
    const frag_texture *image = in->state;
    if (image->level_count == 0) return make4(0.5f, 0.5f, 0.5f, 1);
    float shrink = frag_max((float)image->shape.width / (float)in->frame->width,
                            (float)image->shape.height / (float)in->frame->height);
    return frag_texture_lod(image, make3(in->uv.x, in->uv.y, 0), frag_log2(shrink), NULL);
}

/* Grain is added to display values, so that it is as strong whatever the files hold. From HDR to
 * HDR only the change goes through the curve, so that no grain changes nothing. */
LANE_FN vec3 add_grain(vec3 color, vec3 grain, bool from_linear, bool into_linear) {
    if (!into_linear) return add3(from_linear ? to_display(color) : color, grain);
    if (!from_linear) return to_linear(saturate3(add3(color, grain)));
    vec3 shown = to_srgb(color);
    return add3(color, sub3(to_linear(add3(shown, grain)), to_linear(shown)));
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    vuint x = (vuint)in->x, y = (vuint)in->y;
    uint32_t seed = frag_draw_bits((uint32_t)in->frame->index, 0, p->seed);
    vfloat noise = draw_normal(x, y, seed);
    vec3 grain = p->colored ? make3(noise, draw_normal(x, y, seed + 1), draw_normal(x, y, seed + 2))
                            : make3(noise, noise, noise);
    const frag_texture *image = in->state;
    vec4 color = picture(in);
    return with_alpha(
        add_grain(rgb(color), scale3(grain, p->amount), image->shape.linear, in->frame->linear),
        color.w);
}

FRAG_SHADER(frag_grain, FRAG_SHADER_QUADS, .name = "grain", .summary = "Film grain over an image",
            FRAG_PREPARE(frag_texture),
            FRAG_PARAMS(FRAG_INPUT(image, "the picture; else mid grey", TEXTURE),
                        FRAG_PARAM(amount, "the noise's standard deviation", 0, 100, 0.05),
                        FRAG_PARAM(colored, "each channel gets noise of its own", 0, 1, 0),
                        FRAG_PARAM(seed, "picks another grain", 0, 0, 0)))
