/* The same pixels are shaded at a grid of offsets, and at several moments, and averaged. The
 * resolution stays as it is, so whatever a shader measures in pixels keeps its size. */
#include "render/supersample.h"

#include "core/error.h"
#include "core/rows.h"
#include "core/util.h"
#include "render/tile.h"
#include "system/handle.h"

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

/* The bytes of the sums for one row of a block. */
#define ROW_SUMS (BLOCK_WIDTH / FRAG_LANES * sizeof(accumulator))

/* An integer target clamps each sample, as it would have clamped the pixel. */
LANE_FN void add_samples(accumulator *sums, const frag_vec4 *samples, int count, bool clamps,
                         float weight) {
    for (int i = 0; i < count / FRAG_LANES; i++) {
        vec4 color = load_pixels(FRAG_RGBA32F, samples + i * FRAG_LANES);
        if (clamps) color = saturate4(color);
        vfloat share = color.w * weight;
        sums[i].weighted = add4(sums[i].weighted, with_alpha(scale3(rgb(color), share), share));
        sums[i].plain = add3(sums[i].plain, scale3(rgb(color), weight));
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

LANE_FN int common_divisor(int a, int b) {
    for (int rest; b; a = b, b = rest) rest = a % b;
    return a;
}

/* The grid's cells in turn. With motion blur, successive ones lie far apart, or one side of every
 * pixel would be early and the other late. */
LANE_FN frag_vec2 sample_offset(const frag_job *job, int turn) {
    const int aa = job->aa, cells = aa * aa;
    int stride = job->motion_blur > 1 ? cells * 5 / 8 : 1;
    while (common_divisor(stride, cells) != 1) stride++;
    int cell = turn * stride % cells, column = cell % aa, row = cell / aa;
    return (frag_vec2){((float)column + 0.5f) / (float)aa, ((float)row + 0.5f) / (float)aa};
}

LANE_FN int blocks_across(const frag_job *job) { return job->region.width / BLOCK_WIDTH + 2; }

/* Where the exposure keeps the sums of a block's row, which is counted from its top. */
LANE_FN char *exposed_row(const frag_moments *moments, frag_box box, int row) {
    const frag_job *job = &moments->instances->job;
    int y = job->height - job->region.y - box.y1 + row;
    int column = box.x0 / BLOCK_WIDTH - job->region.x / BLOCK_WIDTH;
    return moments->exposure + ((size_t)y * (size_t)blocks_across(job) + (size_t)column) * ROW_SUMS;
}

/* The moments and the cells each divide one line into equal parts. There is a sample wherever a
 * moment overlaps a cell, weighted by the overlap. So the two share their samples, and yet all
 * moments weigh the same, as do all cells. */
LANE_ENTRY(frag_status, supersample_block, const frag_moments *moments, frag_tile block,
           frag_error *error) {
    _Alignas(FRAG_CACHE_LINE) frag_vec4 samples[BLOCK_PIXELS] = {{0}};
    accumulator sums[BLOCK_PIXELS / FRAG_LANES] = {0};
    const frag_job *job = &moments->instances->job;
    const frag_image target = frag_tile_image(&block);
    const frag_image floats = {samples, target.width, target.height,
                               BLOCK_WIDTH * sizeof(frag_vec4), .format = FRAG_RGBA32F};
    const int count = BLOCK_WIDTH * target.height, last = moments->first + moments->count;
    const int cells = job->aa * job->aa, shared = common_divisor(cells, job->motion_blur);
    const int per_moment = cells / shared, per_cell = frag_int_max(job->motion_blur / shared, 1);
    frag_tile_aim(&block, &floats);
    for (int y = 0; moments->first > 0 && y < target.height; y++)
        memcpy((char *)sums + (size_t)y * ROW_SUMS, exposed_row(moments, block.box, y), ROW_SUMS);
    for (int at = moments->first * per_moment, next; at < last * per_moment; at = next) {
        const int moment = at / per_moment, cell = at / per_cell;
        next = frag_int_min((moment + 1) * per_moment, (cell + 1) * per_cell);
        block = frag_instance_tile(&moments->instances[moment - moments->first], block);
        block.sample = sample_offset(job, cell);
        if (job->shader->flags & FRAG_SHADER_DISCARDS || job->attachments.load_color)
            frag_rows_convert(block.isa, &floats, &target);
        FRAG_TRY(frag_tile_shade(job->shader, &block, error));
        add_samples(sums, samples, count, target.format != FRAG_RGBA32F, (float)(next - at));
    }
    for (int y = 0; last < job->motion_blur && y < target.height; y++)
        memcpy(exposed_row(moments, block.box, y), (char *)sums + (size_t)y * ROW_SUMS, ROW_SUMS);
    if (last < job->motion_blur) return FRAG_OK;
    resolve(samples, sums, count, (float)(cells * per_cell));
    frag_rows_convert(block.isa, &target, &floats);
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
size_t frag_exposure_size(const frag_job *job) {
    return (size_t)job->region.height * (size_t)blocks_across(job) * ROW_SUMS;
}

frag_status frag_tile_supersample(const frag_moments *moments, const frag_tile *tile,
                                  frag_error *error) {
    frag_box block;
    for (block.y0 = tile->box.y0; block.y0 < tile->box.y1; block.y0 = block.y1) {
        block.y1 = frag_int_min(block.y0 + BLOCK_HEIGHT, tile->box.y1);
        for (block.x0 = tile->box.x0; block.x0 < tile->box.x1; block.x0 = block.x1) {
            block.x1 = frag_int_min((block.x0 | (BLOCK_WIDTH - 1)) + 1, tile->box.x1);
            if (frag_is_stopped(tile->stop)) return FRAG_ERROR_CANCELLED;
            FRAG_TRY(frag_dispatch(tile->isa,
                                   supersample_block)(moments, frag_tile_part(tile, block), error));
        }
    }
    return FRAG_OK;
}
#endif
