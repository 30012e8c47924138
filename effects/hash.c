/* Each cell of a grid takes the colour of its sine hash. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

typedef frag_hash_params params;

LANE_FN vec4 shade(fragment *in, const params *p) {
    vec2 grid = scale2(in->uv, p->cells), cell = floor2(grid);
    if (p->mode == FRAG_HASH_UV || p->mode == FRAG_HASH_PAIR) {
        vec2 pair = p->mode == FRAG_HASH_UV ? fract2(grid) : hash22(cell);
        return make4(pair.x, pair.y, 0, 1);
    }
    vfloat grey = p->mode == FRAG_HASH_COLUMNS ? hash11(cell.x) : hash21(cell);
    return make4(grey, grey, grey, 1);
}

/* A cell has one colour, so one pixel of it is enough. */
static void plan(const frag_tile *tile, frag_patch *patch) {
    const params *p = tile->params;
    frag_vec2 cells = {p->cells, p->cells}, cell;
    patch->flat = p->mode != FRAG_HASH_UV && frag_cut_to_cell(tile, patch, cells, &cell);
}

FRAG_SHADER(frag_hash, FRAG_SHADER_OPAQUE, FRAG_PLAN, .name = "hash",
            .summary = "A grid of cells, coloured by the classic sine hashes",
            FRAG_PARAMS(FRAG_PARAM(cells, "cells along each side", 1, 100000, 10),
                        FRAG_CHOICE(mode, "hash21, hash22, hash11 of x, or the place in the cell",
                                    "grey|pair|columns|uv")))

#include FRAG_NEXT_TARGET
