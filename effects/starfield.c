/* One drifting, twinkling star in each cell of a grid, and optionally finer grids behind it. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

#define TURN 6.2831f
#define MAX_LAYERS 6

#define layer LANES(layer)
#define sky LANES(sky)
#define star_in LANES(star_in)
#define coverage LANES(coverage)

typedef frag_starfield_params params;

typedef struct layer {
    frag_vec2 cells;
    float shift;         /* of the cells' numbers, so that no two layers match */
    float radius, reach; /* of the star and of its halo, in cells */
    float brightness;
} layer;

typedef struct sky {
    float phase;
    layer layers[MAX_LAYERS];
} sky;

LANE_FN frag_status prepare(frag_setup *setup, frag_error *error) {
    (void)error;
    const params *p = setup->params;
    const frag_frame *frame = setup->frame;
    float aspect = p->round ? (float)frame->width / (float)frame->height : 1;
    layer next = {{p->cells * aspect, p->cells}, 0, p->radius, p->radius * (1 + 6 * p->glow), 1};
    sky *s = setup->state;
    s->phase = frame->time * p->speed;
    for (int i = 0; i < p->layers; i++) {
        s->layers[i] = next;
        next = (layer){frag_scale2(next.cells, 1.6f), next.shift + 17, next.radius * 1.25f,
                       next.reach * 1.1f + next.radius * 0.15f, next.brightness * 0.7f};
    }
    return FRAG_OK;
}

/* The star's place in its cell, and as z its brightness. */
static vec3 star_in(vec2 cell, const layer *l, float phase, const params *p) {
    vec2 random = hash22(add2(cell, make2(l->shift, l->shift)));
    if (!p->moving) return make3(random.x, random.y, l->brightness);
    vfloat x = 0.5f + p->orbit * precise_sin(phase + TURN * random.x);
    vfloat y = 0.5f + p->orbit * precise_sin(phase + TURN * random.y);
    return make3(x, y, precise_sin(phase + TURN * x) * l->brightness);
}

/* A soft disc in a halo, which fades towards the cell's edge because it ends there. */
LANE_FN vfloat coverage(vfloat distance, vec2 place, const layer *l, float glow) {
    float soft = l->radius * frag_min(glow, 1);
    vfloat disc = saturate((l->radius + soft - distance) * (0.5f / soft));
    vfloat near = 1 - distance * (1 / l->reach);
    vfloat edge = 0.5f - max(abs(place.x - 0.5f), abs(place.y - 0.5f));
    return mix(0.5f * near * near * near * saturate(edge * (4 / l->reach)), 1, disc);
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    const sky *s = in->state;
    vfloat lit = lanes(0);
    for (int i = 0; i < p->layers; i++) {
        const layer *l = &s->layers[i];
        const float *note = &in->notes[4 * i];
        vec2 grid = mul2(in->uv, lanes2(l->cells)), place = fract2(grid);
        vec3 star =
            note[3] != 0 ? make3(note[0], note[1], note[2]) : star_in(floor2(grid), l, s->phase, p);
        vfloat distance = distance2(place, make2(star.x, star.y));
        if (p->glow > 0) star.z *= coverage(distance, place, l, p->glow);
        vfloat light = select(distance < l->reach, star.z, 0);
        lit = i == 0 ? light : max(lit, light);
    }
    return make4(lit, lit, lit, 1);
}

/* Places each star once for its cell. Away from the stars the sky is plain black. */
static void plan(const frag_tile *tile, frag_patch *patch) {
    const params *p = tile->params;
    const sky *s = tile->state;
    patch->flat = true;
    for (int i = 0; i < p->layers; i++) {
        const layer *l = &s->layers[i];
        float *note = &patch->notes[4 * i];
        frag_vec2 cell;
        note[3] = frag_cut_to_cell(tile, patch, l->cells, &cell);
        if (note[3] == 0) {
            patch->flat = false;
            continue;
        }
        vec3 star = star_in(lanes2(cell), l, s->phase, p);
        note[0] = first(star.x), note[1] = first(star.y), note[2] = first(star.z);
        frag_vec2 center = {cell.x + note[0], cell.y + note[1]}, reach = {l->reach, l->reach};
        if (frag_cut_around(tile, patch, frag_div2(frag_sub2(center, reach), l->cells),
                            frag_div2(frag_add2(center, reach), l->cells)))
            patch->flat = false;
    }
}

FRAG_SHADER(frag_starfield, FRAG_SHADER_OPAQUE, FRAG_PREPARE(sky), FRAG_PLAN, .name = "starfield",
            .summary = "Drifting, twinkling stars, one in each cell of a grid",
            FRAG_PARAMS(FRAG_PARAM(cells, "cells along each side", 1, 100000, 10),
                        FRAG_PARAM(radius, "of a star, in cells", 0, 2, 0.013),
                        FRAG_PARAM(speed, "of drift and twinkle, in radians a second", 0, 0, 0.2),
                        FRAG_PARAM(orbit, "how far a star strays from its cell's centre", 0, 0.5,
                                   0.4),
                        FRAG_PARAM(moving, "0 gives a still sky, with every star lit", 0, 1, 1),
                        FRAG_PARAM(round, "square cells, so that stars are round", 0, 1, 0),
                        FRAG_PARAM(glow, "soft edge and halo", 0, 4, 0),
                        FRAG_PARAM(layers, "grids, each finer and fainter", 1, MAX_LAYERS, 1)))

#include FRAG_NEXT_TARGET
