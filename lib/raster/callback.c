/* The descriptor behind a draw's plain callback. Only the call itself is scalar. Helper lanes give
 * the varyings' derivatives, so the callback runs only for pixels that are covered. */
#include "raster/pipeline.h"

#include <string.h>

#define RUN 32

/* RUN columns of the batch, transposed into the layout that a callback reads. */
typedef struct run_inputs {
    frag_vec4 coords[RUN]; /* x, y, u and v */
    float varyings[RUN * FRAG_MAX_VARYINGS], dx[RUN * FRAG_MAX_VARYINGS],
        dy[RUN * FRAG_MAX_VARYINGS];
    size_t stride;
    uint32_t kept, fronts; /* a bit for each */
} run_inputs;

/* Not inlined, so that no vector register has to be saved around each call. */
static __attribute__((noinline)) void call_for_run(const frag_tile *tile, const run_inputs *r,
                                                   float *column, frag_vec4 *colors) {
    const frag_surface_call *call = tile->params;
    frag_surface surface;
    frag_input input = {.frame = tile->frame, .surface = &surface};
    for (uint32_t left = r->kept; left; left &= left - 1) {
        const size_t i = (size_t)__builtin_ctz(left), at = i * r->stride;
        memcpy(&input, r->coords + i, sizeof *r->coords);
        surface = (frag_surface){column[FRAG_ROW_Z * FRAG_BATCH_STRIDE + i],
                                 column[FRAG_ROW_W * FRAG_BATCH_STRIDE + i],
                                 r->fronts >> i & 1,
                                 r->varyings + at,
                                 r->dx + at,
                                 r->dy + at,
                                 {0, 0}};
        if (call->on_points)
            surface.point_coord =
                (frag_vec2){column[FRAG_ROW_POINT_COORD * FRAG_BATCH_STRIDE + i],
                            column[(FRAG_ROW_POINT_COORD + 1) * FRAG_BATCH_STRIDE + i]};
        if (!call->callback(&input, call->user, (float *)(colors + i)))
            column[FRAG_ROW_KEEP * FRAG_BATCH_STRIDE + i] = 0;
    }
}

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

#include "raster/records.h"

LANE_FN void gather_run(run_inputs *r, const frag_tile *tile, const float *column) {
    const size_t stride = r->stride;
    r->kept = r->fronts = 0;
    for (size_t i = 0; i < RUN; i += FRAG_LANES) {
        const fragment in = FRAG_(fragment_in_batch)(tile, column + i);
        store_records(r->coords + i, 4, (vec4){in.coord.x, in.coord.y, in.uv.x, in.uv.y});
        r->kept |= mask_bits(in.keep) << i;
        r->fronts |= mask_bits((vmask)load_row(column + i, FRAG_ROW_FRONT)) << i;
        for (size_t k = 0, at = i * stride; k < stride; k += 4, at += 4) {
            vec4 v = load_four_rows(column + i, FRAG_ROW_VARYINGS + (int)k);
            store_records(r->varyings + at, stride, v);
            store_records(r->dx + at, stride, (vec4){dfdx(v.x), dfdx(v.y), dfdx(v.z), dfdx(v.w)});
            store_records(r->dy + at, stride, (vec4){dfdy(v.x), dfdy(v.y), dfdy(v.z), dfdy(v.w)});
        }
    }
}

/* Colours are loaded only at the end. A vector load right after the callback's scalar stores would
 * stall on store forwarding. */
LANE_ENTRY(frag_status, call_for_quads, const frag_quads *quads, frag_error *error) {
    (void)error;
    frag_vec4 colors[FRAG_BATCH_SIZE];
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES / 4)
        store_lanes(colors + i, as_uint(select((lane_index() & 3) == 3, 1, 0)));
    run_inputs r;
    r.stride =
        frag_round_up((size_t)((const frag_surface_call *)quads->tile->params)->varying_count, 4);
    for (int i = 0; i < quads->count; i += RUN) {
        gather_run(&r, quads->tile, quads->rows + i);
        call_for_run(quads->tile, &r, quads->rows + i, colors + i);
    }
    for (int i = 0; i < quads->count; i += FRAG_LANES) {
        vec4 color = load_records(colors + i, 4, NULL);
        FRAG_(store_in_batch)(quads->rows + i, 0, color, lanes_int(-1));
    }
    return FRAG_OK;
}

FRAG_ONCE(const frag_shader frag_surface_callback = {
              .version = FRAG_SHADER_VERSION,
              .name = "the callback",
              .flags = FRAG_SHADER_DISCARDS,
              .params_size = sizeof(frag_surface_call),
              .shade_quads = FRAG_EACH_TARGET(call_for_quads),
          };)
