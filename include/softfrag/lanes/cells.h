/* For shaders on a grid, where cell = floor(uv * cells). `plan` cuts its patch to a run of cells in
 * one row and works out something for each, a cell a lane; `shade` then looks its cell's up. */
#ifndef SOFTFRAG_LANES_CELLS_H
#define SOFTFRAG_LANES_CELLS_H

#define cut_to_cells(tile, patch, ...) FRAG_(cut_to_cells)(tile, patch, __VA_ARGS__)
#define cells_of(run) make2((run)->start.x + to_float(lane_index()), (run)->start.y)
#define of_cell(run, values, cell) FRAG_(lookup)(values, to_index((cell).x - (run)->start.x))

typedef struct cell_run {
    bool known; /* false where the cells are so small that `shade` had better do the work itself */
    frag_vec2 start;
} cell_run;

#endif

/* Ends a span of pixels before `edge`, which is in uv. A quarter of a pixel is left for rounding: a
 * sample that near the edge ends up in a patch of its own. */
LANE_FN void FRAG_(cut_span)(int *end, float edge, int size, float sample) {
    float limit = edge * (float)size - sample - 0.25f;
    if (limit < (float)(*end - 1)) *end = (int)(limit + 1);
}

LANE_FN cell_run FRAG_(cut_to_cells)(const frag_tile *tile, frag_patch *patch, frag_vec2 cells,
                                     int count) {
    const float worth_a_patch =
        2 * FRAG_LANES; /* pixels: a patch costs about two vectors of them */
    int width = tile->frame->width, height = tile->frame->height;
    if (cells.x * cells.y * worth_a_patch > (float)count * (float)width * (float)height)
        return (cell_run){false, {0, 0}};
    frag_vec2 start = {
        (float)(int)(((float)patch->box.x0 + tile->sample.x) / (float)width * cells.x),
        (float)(int)(((float)patch->box.y0 + tile->sample.y) / (float)height * cells.y)};
    FRAG_(cut_span)(&patch->box.x1, (start.x + (float)count) / cells.x, width, tile->sample.x);
    FRAG_(cut_span)(&patch->box.y1, (start.y + 1) / cells.y, height, tile->sample.y);
    return (cell_run){true, start};
}

/* Lane i gets lane index[i] of `values`. The index wraps. */
LANE_FN vfloat FRAG_(lookup)(vfloat values, vint index) {
#if defined(__clang__)
    return __builtin_shufflevector(values, index);
#else
    return __builtin_shuffle(values, index);
#endif
}
