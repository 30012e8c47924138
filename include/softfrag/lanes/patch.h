/* Helpers for `plan`, which cut a patch by positions in uv. They leave a quarter of a pixel for
 * rounding; a pixel that close to an edge ends up in a patch of its own. */
#ifndef SOFTFRAG_LANES_PATCH_H
#define SOFTFRAG_LANES_PATCH_H

/* Planning a patch costs about as much as shading this many pixels. */
#define FRAG_WORTH_A_PATCH 256

/* The first pixel whose sample lies at `uv` or beyond, give or take `margin` pixels. */
LANE_FN int frag_pixel_from(float uv, int size, float sample, float margin) {
    return (int)frag_clamp(frag_ceil(uv * (float)size - sample + margin), -1, (float)size);
}

LANE_FN void frag_cut(int *end, int at) { *end = at < *end ? at : *end; }

/* Cuts the patch to the cell of a grid that its first pixel is in. Where cells are too small for
 * that to pay, it leaves the patch alone and returns false. */
LANE_FN bool frag_cut_to_cell(const frag_tile *tile, frag_patch *patch, frag_vec2 cells,
                              frag_vec2 *cell) {
    int width = tile->frame->width, height = tile->frame->height;
    if (cells.x * cells.y * FRAG_WORTH_A_PATCH > (float)width * (float)height) return false;
    cell->x = frag_floor(((float)patch->box.x0 + tile->sample.x) / (float)width * cells.x);
    cell->y = frag_floor(((float)patch->box.y0 + tile->sample.y) / (float)height * cells.y);
    frag_cut(&patch->box.x1,
             frag_pixel_from((cell->x + 1) / cells.x, width, tile->sample.x, -0.25f));
    frag_cut(&patch->box.y1,
             frag_pixel_from((cell->y + 1) / cells.y, height, tile->sample.y, -0.25f));
    return true;
}

/* Cuts the patch to lie wholly inside or outside a rectangle, and returns true for inside. */
LANE_FN bool frag_cut_around(const frag_tile *tile, frag_patch *patch, frag_vec2 low,
                             frag_vec2 high) {
    int width = tile->frame->width, height = tile->frame->height;
    frag_box *box = &patch->box, around = {frag_pixel_from(low.x, width, tile->sample.x, -0.25f),
                                           frag_pixel_from(low.y, height, tile->sample.y, -0.25f),
                                           frag_pixel_from(high.x, width, tile->sample.x, 0.25f),
                                           frag_pixel_from(high.y, height, tile->sample.y, 0.25f)};
    if (box->x0 >= around.x1 || box->y0 >= around.y1) return false;
    if (box->x0 < around.x0 && box->x1 <= around.x0) return false;
    if (box->y0 < around.y0) {
        frag_cut(&box->y1, around.y0);
        return false;
    }
    frag_cut(&box->y1, around.y1);
    frag_cut(&box->x1, box->x0 < around.x0 ? around.x0 : around.x1);
    return box->x0 >= around.x0;
}

#endif
