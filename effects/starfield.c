/* One drifting, twinkling star in each cell of a grid, and optionally finer grids behind it.
 * The // lines are docs/shaders/starfield.glsl, the same shader in GLSL. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

typedef frag_starfield_params params;

#include "starfield/layers.h"
#include "starfield/per_cell.h"

#define TURN 6.2831f

/* The star's place in its cell, and as z its brightness. */
LANE_FN vec3 star_in(vec2 cell, const layer *l, float phase, const params *p) {
    vec2 random = hash22(add2(cell, make2(l->shift, l->shift)));
    if (!p->moving) return make3(random.x, random.y, l->brightness);
    // vec2 star = 0.5 + ORBIT * sin(phase + TURN * hash22(floor(grid)));
    vfloat x = 0.5f + p->orbit * precise_sin(phase + TURN * random.x);
    vfloat y = 0.5f + p->orbit * precise_sin(phase + TURN * random.y);
    // float brightness = sin(phase + TURN * star.x);
    return make3(x, y, precise_sin(phase + TURN * x) * l->brightness);
}

LANE_FN vfloat light_of(vec2 uv, const layer *l, float phase, const star_row *row,
                        const params *p) {
    // vec2 grid = coord / iResolution.xy * CELLS;
    vec2 grid = mul2(uv, lanes2(l->cells)), place = fract2(grid);
    if (misses_every_star(row, place.y, l)) return lanes(0);
    vec3 star = cached_star_in(row, floor2(grid), l, phase, p);
    // float lit = distance(fract(grid), star) < RADIUS ? brightness : 0.0;
    vfloat distance = distance2(place, make2(star.x, star.y));
    if (p->glow > 0) star.z *= coverage(distance, place, l, p->glow);
    return select(distance < l->reach, star.z, 0);
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    const sky *s = in->state;
    const star_row *rows = in->notes;
    vfloat lit = light_of(in->uv, &s->layers[0], s->phase, &rows[0], p);
    for (int i = 1; i < p->layers; i++)
        lit = max(lit, light_of(in->uv, &s->layers[i], s->phase, &rows[i], p));
    // color = vec4(lit, lit, lit, 1.0);
    return make4(lit, lit, lit, 1);
}

FRAG_SHADER(frag_starfield, FRAG_SHADER_OPAQUE | FRAG_SHADER_SRGB, FRAG_PREPARE(sky), FRAG_PLAN,
            .name = "starfield", .summary = "Drifting, twinkling stars, one in each cell of a grid",
            FRAG_PARAMS(FRAG_PARAM(cells, "cells along each side", 1, 100000, 10),
                        FRAG_PARAM(radius, "of a star, in cells", 0, 2, 0.013),
                        FRAG_PARAM(speed, "of drift and twinkle, in radians a second", 0, 0, 0.2),
                        FRAG_PARAM(orbit, "how far a star strays from its cell's centre", 0, 0.5,
                                   0.4),
                        FRAG_PARAM(moving, "0 gives a still sky, with every star lit", 0, 1, 1),
                        FRAG_PARAM(round, "square cells, so that stars are round", 0, 1, 0),
                        FRAG_PARAM(glow, "soft edge and halo", 0, 4, 0),
                        FRAG_PARAM(layers, "grids, each finer and fainter", 1, MAX_LAYERS, 1)))
