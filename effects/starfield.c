/* One drifting, twinkling star in each cell of a grid, and optionally finer grids behind it. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

#define TURN 6.2831f
#define MAX_LAYERS 6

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

typedef struct note {
    cell_run run;
    vec3 stars;
} note;

_Static_assert(MAX_LAYERS * sizeof(note) <= FRAG_NOTES_SIZE, "the notes fit a patch");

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
LANE_FN vec3 star_in(vec2 cell, const layer *l, float phase, const params *p) {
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

LANE_FN vfloat light_of(vec2 grid, const sky *s, int index, const note *n, const params *p) {
    const layer *l = &s->layers[index];
    vec2 cell = floor2(grid), place = sub2(grid, cell);
    vec3 star;
    if (n->run.known) {
        /* The lanes are one row of pixels, and most rows pass all of the noted stars by. */
        if (!any(abs(place.y - n->stars.y) <= l->reach)) return lanes(0);
        star = make3(of_cell(&n->run, n->stars.x, cell), of_cell(&n->run, n->stars.y, cell),
                     of_cell(&n->run, n->stars.z, cell));
    } else {
        star = star_in(cell, l, s->phase, p);
    }
    vfloat distance = distance2(place, make2(star.x, star.y));
    if (p->glow > 0) star.z *= coverage(distance, place, l, p->glow);
    return select(distance < l->reach, star.z, 0);
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    const sky *s = in->state;
    const note *notes = in->notes;
    vfloat lit = light_of(mul2(in->uv, lanes2(s->layers[0].cells)), s, 0, &notes[0], p);
    for (int i = 1; i < p->layers; i++)
        lit = max(lit, light_of(mul2(in->uv, lanes2(s->layers[i].cells)), s, i, &notes[i], p));
    return make4(lit, lit, lit, 1);
}

/* Places each star once for its cell, not once for each pixel. */
LANE_ENTRY(void, plan, const frag_tile *tile, frag_patch *patch) {
    const params *p = tile->params;
    const sky *s = tile->state;
    for (int i = 0; i < p->layers; i++) {
        note *n = (note *)patch->notes + i;
        n->run = cut_to_cells(tile, patch, s->layers[i].cells, FRAG_LANES);
        if (n->run.known) n->stars = star_in(cells_of(&n->run), &s->layers[i], s->phase, p);
    }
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
