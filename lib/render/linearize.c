/* Turning a shader's display values into linear light. As a pass over the finished tile, it costs
 * other targets nothing, and antialiased edges come out as they do in a PNG. */
#include "core/rows.h"
#include "core/util.h"
#include "render/tile.h"

#include <string.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/tone.h>

#define SPAN 256

LANE_ENTRY(void, linearize_span, const frag_image *span, frag_isa isa) {
    _Alignas(FRAG_CACHE_LINE) frag_vec4 pixels[SPAN] = {{0}};
    const frag_image floats = {pixels, span->width, 1, .format = FRAG_RGBA32F};
    frag_rows_convert(isa, &floats, span);
    for (int x = 0; x < span->width; x += FRAG_LANES) {
        vec4 color = load_pixels(FRAG_RGBA32F, pixels + x);
        vec3 light = to_linear(rgb(color));
        color = (vec4){tidy_nan(light.x), tidy_nan(light.y), tidy_nan(light.z), color.w};
        vuint words[4];
        FRAG_(encode_pixels)(FRAG_RGBA32F, color, words);
        memcpy(pixels + x, words, sizeof words);
    }
    frag_rows_convert(isa, span, &floats);
}

#if FRAG_LAST_TARGET
void frag_tile_linearize(const frag_tile *tile) {
    const frag_image image = frag_tile_image(tile);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x += SPAN) {
            frag_rect part = {x, y, frag_int_min(SPAN, image.width - x), 1};
            frag_image span = frag_image_view(&image, part);
            frag_dispatch(tile->isa, linearize_span)(&span, tile->isa);
        }
}
#endif
