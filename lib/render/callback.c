/* The descriptor behind plain callbacks. Only the call itself is scalar: coordinates are worked out
 * and colours converted a vector at a time. */
#include "core/util.h"
#include "render/tile.h"

#include <softfrag/lanes.h>

/* Pixels whose callbacks run before any colour is loaded. A vector load right after the callback's
 * scalar stores would stall on store forwarding. */
#define RUN 128

LANE_FN void shade_run(const frag_tile *tile, int x, int y, int count) {
    const frag_callback_state user = *(const frag_callback_state *)tile->state;
    _Alignas(FRAG_CACHE_LINE) float xs[RUN], us[RUN], colors[RUN][4];
    _Alignas(FRAG_CACHE_LINE) int32_t kept[RUN];
    for (int i = 0; i < count; i += FRAG_LANES) {
        fragment in = fragment_at(tile, x + i + lane_index(), y);
        store_lanes(xs + i, as_uint(in.coord.x));
        store_lanes(us + i, as_uint(in.uv.x));
        store_lanes(kept + i, lanes_uint(0));
        for (int j = 0; j < FRAG_LANES; j += FRAG_LANES / 4)
            store_lanes(colors[i + j], as_uint(select((lane_index() & 3) == 3, 1, 0)));
    }

    fragment row = fragment_at(tile, x, y);
    frag_input input = {0, first(row.coord.y), 0, first(row.uv.y), tile->frame, NULL};
    for (int i = 0; i < count; i++) {
        input.x = xs[i];
        input.u = us[i];
        kept[i] = -(int32_t)user.callback(&input, user.user, colors[i]);
    }

    for (int i = 0; i < count; i += FRAG_LANES)
        store_block(tile, x + i, y, FRAG_SHADER_DISCARDS, load_pixels(FRAG_RGBA32F, colors[i]),
                    (vmask)load_lanes(kept + i));
}

LANE_ENTRY(frag_status, shade_tile, const frag_tile *tile, frag_error *error) {
    (void)error;
    for (int y = tile->box.y1 - 1; y >= tile->box.y0; y--)
        for (int x = tile->box.x0; x < tile->box.x1; x += RUN)
            shade_run(tile, x, y, frag_int_min(RUN, tile->box.x1 - x));
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
static frag_status remember_callback(frag_setup *setup, frag_error *error) {
    (void)error;
    *(frag_callback_state *)setup->state =
        (frag_callback_state){setup->job->callback, setup->job->user};
    return FRAG_OK;
}

const frag_shader frag_callback_shader = {
    .version = FRAG_SHADER_VERSION,
    .name = "the callback",
    .flags = FRAG_SHADER_DISCARDS,
    .state_size = sizeof(frag_callback_state),
    .prepare = remember_callback,
    .shade = FRAG_EACH_TARGET(shade_tile),
};
#endif
