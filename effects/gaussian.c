/* Dots that thin out and fade with a normal density of their distance from a centre. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

#define scatter LANES(scatter)

typedef frag_gaussian_params params;

typedef struct scatter {
    frag_vec2 center;
    float per_pixel; /* of reach, which is 1 at half the shorter side */
    float peak;
} scatter;

LANE_FN frag_status prepare(frag_setup *setup, frag_error *error) {
    (void)error;
    const params *p = setup->params;
    frag_vec2 size = {(float)setup->frame->width, (float)setup->frame->height};
    *(scatter *)setup->state = (scatter){frag_floor2(frag_mul2(p->center, size)),
                                         2 / frag_min(size.x, size.y), frag_bell(0, 0, p->sigma)};
    return FRAG_OK;
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    const scatter *s = in->state;
    vec2 pixel = make2(to_float(in->x), to_float(in->y));
    vfloat reach = distance2(pixel, lanes2(s->center)) * s->per_pixel;
    vfloat density = normal_density(reach, 0, p->sigma);
    vmask drawn = draw_uniform((vuint)in->x, (vuint)in->y, p->seed) * s->peak < density;
    vfloat alpha = density * p->opacity;
    if (p->edge_fade) alpha *= max(1 - reach, 0);
    return select4(drawn, with_alpha(lanes3(p->color), alpha), make4(0, 0, 0, 0));
}

FRAG_SHADER(frag_gaussian, 0, FRAG_PREPARE(scatter), .name = "gaussian",
            .summary = "A scatter of dots with a normal density, on a transparent ground",
            FRAG_PARAMS(FRAG_PARAM(center, "in uv: x, then y upward", -1000, 1000, 0.5, 0.5),
                        FRAG_PARAM(sigma, "deviation, in halves of the shorter side", 0.001, 1000,
                                   1),
                        FRAG_PARAM(opacity, "alpha is the density times this", 0, 1000, 1),
                        FRAG_PARAM(color, "of the dots", 0, 0, 1, 0, 0),
                        FRAG_PARAM(seed, "picks the dots", 0, 0, 0),
                        FRAG_PARAM(edge_fade, "fade alpha to 0 at half the shorter side", 0, 1, 0)))

#include FRAG_NEXT_TARGET
