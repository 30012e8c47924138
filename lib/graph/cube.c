/* Drawing a cube target. Shaders give 32-bit floats and the faces hold 16, so each band goes
 * through a strip that stays in cache. */
#include "graph/graph.h"

#include "core/error.h"
#include "core/threads.h"
#include "render/params.h"
#include "texture/texels.h"

#include <stdlib.h>

#include <softfrag/lanes.h>

#define BAND_ROWS GRAPH_CUBE_BAND

DEFINE_HALVES(LANE_FN, to_halves, from_halves, vfloat, vint)

LANE_ENTRY(void, narrow_row, uint16_t *to, const float *from, int count) {
    typedef uint16_t shorts __attribute__((vector_size(2 * FRAG_LANES)));
    for (int i = 0; i < count; i += FRAG_LANES) {
        shorts halves = __builtin_convertvector(to_halves(as_float(load_lanes(from + i))), shorts);
        memcpy(to + i, &halves, sizeof halves);
    }
}

#if FRAG_LAST_TARGET
typedef struct face_job {
    frag_job job;
    frag_image face;
} face_job;

static void widen_row(char *to, const char *from, int width) {
    for (int x = 0; x < width; x++, to += sizeof(texel), from += sizeof(texel_shorts))
        texel_store(FRAG_RGBA32F, to, texel_load(TEXEL_HALVES, from));
}

/* The shader's row 0 is a face's top row. */
static frag_status draw_band(void *context, int band, int worker, frag_error *error) {
    (void)worker;
    const face_job *drawing = context;
    frag_job job = drawing->job;
    int side = job.width, last = side - 1 - band * BAND_ROWS;
    job.region = (frag_rect){0, band * BAND_ROWS, side, BAND_ROWS};
    frag_image strip = {malloc(sizeof(texel) * BAND_ROWS * (size_t)side), side, BAND_ROWS,
                        .format = FRAG_RGBA32F};
    if (!strip.pixels) return frag_fail_memory(error);
    for (int y = 0; y < BAND_ROWS && job.shader->flags & FRAG_SHADER_DISCARDS; y++)
        widen_row(frag_image_row(&strip, y), frag_image_row(&drawing->face, last - y), side);
    frag_status status = frag_render(&job, &strip, error);
    for (int y = 0; y < BAND_ROWS && status == FRAG_OK; y++)
        frag_dispatch(job.cpu.isa, narrow_row)(frag_image_row(&drawing->face, last - y),
                                               frag_image_row(&strip, y), 4 * side);
    free(strip.pixels);
    return status;
}

frag_status frag_draw_cube(const frag_job *job, const frag_param *number, void *params,
                           const frag_texture *cube, frag_error *error) {
    face_job drawing = {.job = *job};
    drawing.job.cpu.threads = 1;
    for (int face = 0; face < cube->shape.layers; face++) {
        if (number) frag_param_store(number, params, 0, face);
        drawing.face = frag_texture_layer(cube, face);
        FRAG_TRY(frag_parallel_for(cube->shape.height / BAND_ROWS, job->cpu.threads, draw_band,
                                   &drawing, error));
    }
    return FRAG_OK;
}
#endif
