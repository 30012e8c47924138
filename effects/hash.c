/* Each cell of a grid takes the colour of its sine hash. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

typedef frag_hash_params params;

typedef struct note {
    cell_run run;
    vec2 colors;
} note;

/* Grey is the same value twice. */
LANE_FN vec2 color_of(vec2 cell, frag_hash_mode mode) {
    if (mode == FRAG_HASH_PAIR) return hash22(cell);
    vfloat grey = mode == FRAG_HASH_COLUMNS ? hash11(cell.x) : hash21(cell);
    return make2(grey, grey);
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    const note *n = in->notes;
    vec2 grid = scale2(in->uv, p->cells), cell = floor2(grid);
    vec2 color = p->mode == FRAG_HASH_UV ? fract2(grid)
                 : n->run.known          ? make2(of_cell(&n->run, n->colors.x, cell),
                                                 of_cell(&n->run, n->colors.y, cell))
                                         : color_of(cell, p->mode);
    bool grey = p->mode == FRAG_HASH_GREY || p->mode == FRAG_HASH_COLUMNS;
    return make4(color.x, color.y, grey ? color.x : lanes(0), 1);
}

/* Hashes each cell once. A wide one is a flat patch by itself. */
LANE_ENTRY(void, plan, const frag_tile *tile, frag_patch *patch) {
    const params *p = tile->params;
    note *n = patch->notes;
    if (p->mode == FRAG_HASH_UV) return;
    bool wide = (float)tile->frame->width > 96 * p->cells;
    n->run = cut_to_cells(tile, patch, (frag_vec2){p->cells, p->cells}, wide ? 1 : FRAG_LANES);
    if (n->run.known) n->colors = color_of(cells_of(&n->run), p->mode);
    patch->flat = wide && n->run.known;
}

FRAG_SHADER(frag_hash, FRAG_SHADER_OPAQUE | FRAG_SHADER_SRGB, FRAG_PLAN, .name = "hash",
            .summary = "A grid of cells, coloured by the classic sine hashes",
            FRAG_PARAMS(FRAG_PARAM(cells, "cells along each side", 1, 100000, 10),
                        FRAG_CHOICE(mode, "hash21, hash22, hash11 of x, or the place in the cell",
                                    "grey|pair|columns|uv")))
