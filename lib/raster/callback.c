/* The descriptor behind a draw's plain callback. Helper lanes give the varyings' derivatives, so
 * the callback runs only for pixels that are covered. */
#include "raster/raster.h"

#include <string.h>

static int32_t word_at(const float *column, int row) {
    int32_t word;
    memcpy(&word, column + row * FRAG_BATCH_STRIDE, sizeof word);
    return word;
}

static void call_for_column(const frag_quads *quads, int i) {
    const frag_tile *tile = quads->tile;
    const frag_draw *draw = tile->params;
    float varyings[FRAG_MAX_VARYINGS], dx[FRAG_MAX_VARYINGS], dy[FRAG_MAX_VARYINGS];
    for (int k = 0; k < draw->varying_count; k++) {
        const float *row = quads->rows + (FRAG_ROW_VARYINGS + k) * FRAG_BATCH_STRIDE;
        varyings[k] = row[i];
        dx[k] = row[i | 1] - row[i & ~1];
        dy[k] = row[i | 2] - row[i & ~2];
    }
    float *column = quads->rows + i;
    frag_surface surface = {column[FRAG_ROW_Z * FRAG_BATCH_STRIDE],
                            column[FRAG_ROW_W * FRAG_BATCH_STRIDE],
                            word_at(column, FRAG_ROW_FRONT) != 0,
                            varyings,
                            dx,
                            dy};
    float x = (float)word_at(column, FRAG_ROW_X) + tile->sample.x;
    float y = (float)word_at(column, FRAG_ROW_Y) + tile->sample.y;
    frag_input input = {
        x, y, x / (float)tile->frame->width, y / (float)tile->frame->height, tile->frame, &surface};
    float rgba[4] = {0, 0, 0, 1};
    if (!draw->callback(&input, draw->user, rgba)) column[FRAG_ROW_KEEP * FRAG_BATCH_STRIDE] = 0;
    for (int c = 0; c < 4; c++) column[(FRAG_ROW_COLOR + c) * FRAG_BATCH_STRIDE] = rgba[c];
}

static frag_status call_for_quads(const frag_quads *quads, frag_error *error) {
    (void)error;
    for (int i = 0; i < quads->count; i++)
        if (word_at(quads->rows + i, FRAG_ROW_KEEP)) call_for_column(quads, i);
    return FRAG_OK;
}

const frag_shader frag_surface_callback = {
    .version = FRAG_SHADER_VERSION,
    .name = "the callback",
    .flags = FRAG_SHADER_DISCARDS,
    .params_size = sizeof(frag_draw),
    .shade_quads[FRAG_ISA_PORTABLE] = call_for_quads,
};
