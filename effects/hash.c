/* Each cell of a grid takes the colour of its sine hash.
 * The // lines are docs/shaders/hash.glsl, the same shader in GLSL. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

typedef frag_hash_params params;

#include "hash/per_cell.h"

/* Red and green. Grey is the same value twice. */
LANE_FN vec2 hash_of(vec2 cell, frag_hash_mode mode) {
    if (mode == FRAG_HASH_PAIR) return hash22(cell);
    vfloat grey = mode == FRAG_HASH_COLUMNS ? hash11(cell.x) : hash21(cell);
    return make2(grey, grey);
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    // vec2 grid = coord / iResolution.xy * CELLS;
    vec2 grid = scale2(in->uv, p->cells), cell = floor2(grid);
    // color = vec4(vec3(hash21(floor(grid))), 1.0);
    vec2 color = p->mode == FRAG_HASH_UV ? fract2(grid) : cached_hash_of(in->notes, cell, p->mode);
    bool grey = p->mode == FRAG_HASH_GREY || p->mode == FRAG_HASH_COLUMNS;
    return make4(color.x, color.y, grey ? color.x : lanes(0), 1);
}

FRAG_SHADER(frag_hash, FRAG_SHADER_OPAQUE | FRAG_SHADER_SRGB, FRAG_PLAN, .name = "hash",
            .summary = "A grid of cells, coloured by the classic sine hashes",
            FRAG_PARAMS(FRAG_PARAM(cells, "cells along each side", 1, 100000, 10),
                        FRAG_CHOICE(mode, "hash21, hash22, hash11 of x, or the place in the cell",
                                    "grey|pair|columns|uv")))
