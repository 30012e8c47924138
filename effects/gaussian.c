/* Dots that thin out and fade with a normal density of their distance from a centre.
 * The // lines are docs/shaders/gaussian.glsl, the same shader in GLSL. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

typedef frag_gaussian_params params;

#include "gaussian/per_column.h"

LANE_FN vec4 shade(fragment *in, const params *p) {
    const scatter *s = in->state;
    // vec2 pixel = floor(coord);
    vec2 pixel = make2(to_float(in->x), to_float(in->y));
    // float reach = distance(pixel, floor(CENTER * iResolution.xy)) / half_side;
    vec2 offset = scale2(sub2(pixel, lanes2(s->center)), s->per_pixel);
    // float density = peak * exp(-reach * reach / (2.0 * SIGMA * SIGMA));
    vfloat density = density_at(in, offset.y, p->sigma);
    // color = uniform01(uvec2(pixel)) * peak < density ? vec4(INK, density * OPACITY) : vec4(0.0);
    vmask drawn = draw_uniform((vuint)in->x, (vuint)in->y, p->seed) * s->peak < density;
    vfloat alpha = density * p->opacity;
    if (p->edge_fade) alpha *= max(1 - length2(offset), 0);
    return select4(drawn, with_alpha(lanes3(p->color), alpha), make4(0, 0, 0, 0));
}

FRAG_SHADER(frag_gaussian, FRAG_SHADER_SRGB, FRAG_PREPARE(scatter), FRAG_PLAN, .name = "gaussian",
            .summary = "A scatter of dots with a normal density, on a transparent ground",
            FRAG_PARAMS(FRAG_PARAM(center, "in uv: x, then y upward", -1000, 1000, 0.5, 0.5),
                        FRAG_PARAM(sigma, "deviation, in halves of the shorter side", 0.001, 1000,
                                   1),
                        FRAG_PARAM(opacity, "alpha is the density times this", 0, 1000, 1),
                        FRAG_PARAM(color, "of the dots", 0, 0, 1, 0, 0),
                        FRAG_PARAM(seed, "picks the dots", 0, 0, 0),
                        FRAG_PARAM(edge_fade, "fade alpha to 0 at half the shorter side", 0, 1, 0)))
