/* Antialiasing: the same pixels are shaded at a grid of offsets and averaged. The resolution stays
 * as it is, so whatever a shader measures in pixels keeps its size. */
#include "core/error.h"
#include "core/rows.h"
#include "core/util.h"
#include "render/tile.h"

#include <string.h>

#include <softfrag/lanes.h>

#define BLOCK_WIDTH 64
#define BLOCK_HEIGHT 16
#define BLOCK_PIXELS (BLOCK_WIDTH * BLOCK_HEIGHT)

/* Colour is weighted by alpha, so that transparent samples do not tint an edge. If every sample is
 * transparent the plain mean is used, as a file without alpha still shows it. */
typedef struct accumulator {
    vec4 weighted;
    vec3 plain;
} accumulator;

/* An integer target clamps each sample, as it would have clamped the pixel. */
LANE_FN void add_samples(accumulator *sums, const frag_vec4 *samples, int count, bool clamps) {
    for (int i = 0; i < count / FRAG_LANES; i++) {
        vec4 color = load_pixels(FRAG_RGBA32F, samples + i * FRAG_LANES);
        if (clamps) color = saturate4(color);
        sums[i].weighted = add4(sums[i].weighted, with_alpha(scale3(rgb(color), color.w), color.w));
        sums[i].plain = add3(sums[i].plain, rgb(color));
    }
}

LANE_FN void resolve(frag_vec4 *pixels, const accumulator *sums, int count, float samples) {
    for (int i = 0; i < count / FRAG_LANES; i++) {
        vfloat alpha = sums[i].weighted.w, weight = select(alpha == 0, samples, alpha);
        vec3 color = select3(alpha == 0, sums[i].plain, rgb(sums[i].weighted));
        vec4 mean = {tidy_nan(color.x / weight), tidy_nan(color.y / weight),
                     tidy_nan(color.z / weight), tidy_nan(alpha / samples)};
        vuint words[4];
        FRAG_(encode_pixels)(FRAG_RGBA32F, mean, words);
        memcpy(pixels + i * FRAG_LANES, words, sizeof words);
    }
}

LANE_ENTRY(frag_status, supersample_block, const frag_shader *shader, frag_tile block, int aa,
           frag_error *error) {
    _Alignas(FRAG_CACHE_LINE) frag_vec4 samples[BLOCK_PIXELS] = {{0}};
    accumulator sums[BLOCK_PIXELS / FRAG_LANES] = {0};
    const frag_image target = frag_tile_image(&block);
    const frag_image floats = {samples, target.width, target.height,
                               BLOCK_WIDTH * sizeof(frag_vec4), .format = FRAG_RGBA32F};
    const int count = BLOCK_WIDTH * target.height;
    frag_tile_aim(&block, &floats);
    for (int i = 0; i < aa * aa; i++) {
        int column = i % aa, row = i / aa;
        block.sample =
            (frag_vec2){((float)column + 0.5f) / (float)aa, ((float)row + 0.5f) / (float)aa};
        if (shader->flags & FRAG_SHADER_DISCARDS) frag_rows_convert(block.isa, &floats, &target);
        FRAG_TRY(frag_tile_shade(shader, &block, error));
        add_samples(sums, samples, count, target.format != FRAG_RGBA32F);
    }
    resolve(samples, sums, count, (float)(aa * aa));
    frag_rows_convert(block.isa, &target, &floats);
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
frag_status frag_tile_supersample(const frag_shader *shader, const frag_tile *tile, int aa,
                                  frag_error *error) {
    frag_box block;
    for (block.y0 = tile->box.y0; block.y0 < tile->box.y1; block.y0 = block.y1) {
        block.y1 = frag_int_min(block.y0 + BLOCK_HEIGHT, tile->box.y1);
        for (block.x0 = tile->box.x0; block.x0 < tile->box.x1; block.x0 = block.x1) {
            block.x1 = frag_int_min((block.x0 | (BLOCK_WIDTH - 1)) + 1, tile->box.x1);
            if (tile->stop.requested && tile->stop.requested(tile->stop.user))
                return FRAG_ERROR_CANCELLED;
            FRAG_TRY(frag_dispatch(tile->isa, supersample_block)(
                shader, frag_tile_part(tile, block), aa, error));
        }
    }
    return FRAG_OK;
}
#endif
