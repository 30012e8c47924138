/* Turning a shader's display values into linear light. As a pass over the finished tile, it costs
 * other targets nothing, and antialiased edges come out as they do in a PNG. */
#include "render/tile.h"

#include "core/util.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/tone.h>

#define SPAN 16 /* vectors */

/* A power is one long chain of dependent operations. The processor overlaps more of them when each
 * half of the chain has a loop of its own. */
LANE_FN void linearize_span(const frag_tile *tile, int left, int y, int count) {
    vfloat values[3 * SPAN], exponents[3 * SPAN], alphas[SPAN];
    for (int i = 0, x = left; i < count; i++, x += FRAG_LANES) {
        const char *from = FRAG_(pixel_at)(tile, x, y, FRAG_PIXEL_SIZE(tile->format));
        const vec4 color = load_some_pixels(tile->format, from, tile->box.x1 - x);
        values[3 * i] = color.x, values[3 * i + 1] = color.y, values[3 * i + 2] = color.z;
        alphas[i] = color.w;
    }
    for (int i = 0; i < 3 * count; i++) exponents[i] = FRAG_(srgb_exponent)(values[i]);
    for (int i = 0; i < 3 * count; i++) values[i] = FRAG_(srgb_power)(values[i], exponents[i]);
    for (int i = 0; i < count; i++) {
        const vec4 light = {values[3 * i], values[3 * i + 1], values[3 * i + 2], alphas[i]};
        store_block(tile, left + i * FRAG_LANES, y, 0, light, lanes_int(-1));
    }
}

LANE_ENTRY(void, linearize, const frag_tile *tile) {
    for (int y = tile->box.y0; y < tile->box.y1; y++)
        for (int x = tile->box.x0; x < tile->box.x1; x += SPAN * FRAG_LANES)
            linearize_span(tile, x, y,
                           frag_int_min(frag_div_up(tile->box.x1 - x, FRAG_LANES), SPAN));
}

#if FRAG_LAST_TARGET
void frag_tile_linearize(const frag_tile *tile) { frag_dispatch(tile->isa, linearize)(tile); }
#endif
