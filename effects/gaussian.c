/* Dots that thin out and fade with a normal density of their distance from a centre. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

#define COLUMNS 496

typedef frag_gaussian_params params;

typedef struct scatter {
    frag_vec2 center;
    float per_pixel; /* of reach, which is 1 at half the shorter side */
    float peak;
} scatter;

typedef struct columns {
    float factors[COLUMNS];
    int left;
} columns;

_Static_assert(sizeof(columns) <= FRAG_NOTES_SIZE, "the notes fit a patch");

LANE_FN frag_status prepare(frag_setup *setup, frag_error *error) {
    (void)error;
    const params *p = setup->params;
    frag_vec2 size = {(float)setup->frame->width, (float)setup->frame->height};
    *(scatter *)setup->state = (scatter){frag_floor2(frag_mul2(p->center, size)),
                                         2 / frag_min(size.x, size.y), frag_bell(0, 0, p->sigma)};
    return FRAG_OK;
}

/* The density of a distance is a product of one factor for x and one for y, so it takes an
 * exponential for each column and each row, not for each pixel. These are the columns'. */
LANE_ENTRY(void, plan, const frag_tile *tile, frag_patch *patch) {
    const params *p = tile->params;
    const scatter *s = tile->state;
    columns *noted = patch->notes;
    noted->left = patch->box.x0;
    if (patch->box.x1 > noted->left + COLUMNS) patch->box.x1 = noted->left + COLUMNS;
    for (int x = noted->left; x < patch->box.x1; x += FRAG_LANES) {
        vfloat across = (to_float(x + lane_index()) - s->center.x) * s->per_pixel;
        store_lanes(&noted->factors[x - noted->left],
                    as_uint(normal_density(across, 0, p->sigma) / s->peak));
    }
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    const scatter *s = in->state;
    const columns *noted = in->notes;
    vec2 offset =
        scale2(sub2(make2(to_float(in->x), to_float(in->y)), lanes2(s->center)), s->per_pixel);
    vfloat density = as_float(load_lanes(&noted->factors[in->x[0] - noted->left])) *
                     normal_density(offset.y, 0, p->sigma);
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
