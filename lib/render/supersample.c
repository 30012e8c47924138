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
#define ROW_VECTORS (4 * BLOCK_WIDTH / FRAG_LANES)

/* The sums for one row of a block, with the channels interleaved as in its samples. Colour is
 * weighted by alpha, so that transparent samples do not tint an edge. If every sample is
 * transparent the plain mean is used, as a file without alpha still shows it. For an opaque shader
 * the two are the same, and only the plain sums are kept. */
typedef struct row_sums {
    vfloat plain[ROW_VECTORS], weighted[ROW_VECTORS];
} row_sums;

#define ALPHA_OF_PIXEL(i) ((i) | 3)

/* An integer target clamps each sample, as it would have clamped the pixel. */
LANE_FN void add_samples(row_sums *sums, const vfloat *samples, bool clamps, bool opaque,
                         float weight) {
#pragma GCC unroll 2
    for (int i = 0; i < ROW_VECTORS; i++) {
        const vfloat color = clamps ? saturate(samples[i]) : samples[i], share = color * weight;
        sums->plain[i] += share;
        if (!opaque) sums->weighted[i] += color * shuffle(share, share, ALPHA_OF_PIXEL);
    }
}

LANE_FN vfloat mean_of(const row_sums *sums, int i, bool opaque, float samples) {
    const vfloat plain = sums->plain[i], alpha = shuffle(plain, plain, ALPHA_OF_PIXEL);
    if (opaque) return plain / samples;
    const vmask unweighted = (alpha == 0) | ((lane_index() & 3) == 3);
    return select(unweighted, plain, sums->weighted[i]) / select(unweighted, samples, alpha);
}

LANE_FN void resolve_row(const frag_tile *block, int y, const row_sums *sums, bool opaque,
                         float samples) {
    for (int x = block->box.x0, i = 0; x < block->box.x1; x += FRAG_LANES, i += 4) {
        vfloat means[4];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++) means[k] = mean_of(sums, i + k, opaque, samples);
        store_block(block, x, y, 0, load_pixels(FRAG_RGBA32F, means), lanes_int(-1));
    }
}

/* Blending may leave an opaque scene's alpha a rounding error short of it. */
LANE_FN bool has_alpha_of_one(const frag_shader *shader) {
    return shader->flags & FRAG_SHADER_OPAQUE &&
           !(shader->flags & (FRAG_SHADER_SCENE | FRAG_SHADER_FORWARDS));
}

LANE_FN int common_divisor(int a, int b) {
    for (int rest; b; a = b, b = rest) rest = a % b;
    return a;
}

/* The grid's cells in turn. With motion blur, successive ones lie far apart, or one side of every
 * pixel would be early and the other late. */
LANE_FN frag_vec2 sample_offset(const frag_job *job, int index) {
    const int aa = job->aa, cells = aa * aa;
    int stride = job->motion_blur > 1 ? cells * 5 / 8 : 1;
    while (common_divisor(stride, cells) != 1) stride++;
    int cell = index * stride % cells, column = cell % aa, row = cell / aa;
    return (frag_vec2){((float)column + 0.5f) / (float)aa, ((float)row + 0.5f) / (float)aa};
}

LANE_FN int blocks_across(const frag_job *job) { return job->region.width / BLOCK_WIDTH + 2; }

/* Where the exposure keeps the sums of a block's row, which is counted from its top. */
LANE_FN char *exposed_row(const frag_moments *moments, frag_box box, int row) {
    const frag_job *job = &moments->instances->job;
    int y = job->height - job->region.y - box.y1 + row;
    int column = box.x0 / BLOCK_WIDTH - job->region.x / BLOCK_WIDTH;
    return moments->exposure +
           ((size_t)y * (size_t)blocks_across(job) + (size_t)column) * sizeof(row_sums);
}

/* Motion blur and antialiasing share their samples. Think of the moments as equal parts of an
 * interval, and of the grid's cells as other equal parts of it. There is a sample wherever a moment
 * overlaps a cell, weighted by the overlap. So all moments weigh the same, as do all cells. */
LANE_ENTRY(frag_status, supersample_block, const frag_moments *moments, frag_tile block,
           frag_error *error) {
    _Alignas(FRAG_CACHE_LINE) vfloat samples[BLOCK_HEIGHT][ROW_VECTORS];
    row_sums sums[BLOCK_HEIGHT];
    const frag_job *job = &moments->instances->job;
    const frag_image target = frag_tile_image(&block);
    const frag_image floats = {samples, target.width, target.height, sizeof *samples,
                               .format = FRAG_RGBA32F};
    const bool reads_target =
        job->shader->flags & FRAG_SHADER_DISCARDS || job->attachments.load_color;
    const bool opaque = has_alpha_of_one(job->shader) && !reads_target;
    const bool clamps = target.format != FRAG_RGBA32F;
    const size_t sums_size = opaque ? sizeof sums->plain : sizeof *sums;
    const int last = moments->first + moments->count;
    const int cells = job->aa * job->aa, shared = common_divisor(cells, job->motion_blur);
    const int per_moment = cells / shared, per_cell = frag_int_max(job->motion_blur / shared, 1);
    if (target.width < BLOCK_WIDTH) memset(samples, 0, sizeof samples);
    for (int y = 0; y < target.height; y++)
        if (moments->first > 0)
            memcpy(&sums[y], exposed_row(moments, block.box, y), sums_size);
        else
            memset(&sums[y], 0, sums_size);
    frag_tile shaded = block;
    frag_tile_aim(&shaded, &floats);
    for (int at = moments->first * per_moment, next; at < last * per_moment; at = next) {
        const int moment = at / per_moment, cell = at / per_cell;
        next = frag_int_min((moment + 1) * per_moment, (cell + 1) * per_cell);
        shaded = frag_instance_tile(&moments->instances[moment - moments->first], shaded);
        shaded.sample = sample_offset(job, cell);
        if (reads_target) frag_rows_convert(block.isa, &floats, &target);
        FRAG_TRY(frag_tile_shade(job->shader, &shaded, error));
        for (int y = 0; y < target.height; y++)
            if (clamps && opaque) /* the usual case gets a loop with no branches */
                add_samples(&sums[y], samples[y], true, true, (float)(next - at));
            else
                add_samples(&sums[y], samples[y], clamps, opaque, (float)(next - at));
    }
    for (int y = 0; y < target.height; y++)
        if (last < job->motion_blur)
            memcpy(exposed_row(moments, block.box, y), &sums[y], sums_size);
        else
            resolve_row(&block, block.box.y1 - 1 - y, &sums[y], opaque, (float)(cells * per_cell));
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
size_t frag_exposure_size(const frag_job *job) {
    return (size_t)job->region.height * (size_t)blocks_across(job) * sizeof(row_sums);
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
