/* Film grain: normally distributed noise over an image, new in each frame. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

typedef frag_grain_params params;

#include "grain/picture.h"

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
