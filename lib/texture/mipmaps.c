/* Each texel of a mip level is the level above, filtered linearly at its centre: the mean of 2x2
 * texels where the sides are even, and for odd sides what OpenGL drivers do. */
#include "texture/texture.h"

#include "texture/texels.h"

#include <softfrag/lanes.h>

#include "texture/wide.h"

/* For floats and for vectors of them, so that both round alike. */
#define BETWEEN(a, b, share) ((a) * (1 - (share)) + (b) * (share))
/* In a row of odd length, the samples drift by one texel from its start to its end. */
#define ODD_SHARE(index, smaller) (0.5f + ((index) + 0.5f) / (float)(smaller))

/* Two neighbours in the larger level, and the second one's share. */
typedef struct taps {
    int first, second;
    float share;
} taps;

/* One row of the smaller level, and the rows that it is made from, by layer and then by height. */
typedef struct row_job {
    char *to;
    const char *from[2][2];
    int width, larger_width;
    taps y, z;
} row_job;

LANE_FN taps taps_for(int index, int smaller, int larger) {
    if (larger == smaller) return (taps){index, index, 0};
    if (larger == 2 * smaller) return (taps){2 * index, 2 * index + 1, 0.5f};
    float share = ODD_SHARE((float)index, smaller);
    int first = 2 * index + (share >= 1);
    return (taps){first, first + 1, share >= 1 ? share - 1 : share};
}

LANE_FN texel blend_along(frag_format format, const char *row, taps x) {
    size_t size = texel_size(format);
    return BETWEEN(texel_load(format, row + (size_t)x.first * size),
                   texel_load(format, row + (size_t)x.second * size), x.share);
}

LANE_FN texel blend_layer(frag_format format, const row_job *job, int layer, taps x) {
    return BETWEEN(blend_along(format, job->from[layer][0], x),
                   blend_along(format, job->from[layer][1], x), job->y.share);
}

LANE_FN void shrink_texel(frag_format format, const row_job *job, int index) {
    taps x = taps_for(index, job->width, job->larger_width);
    texel value = blend_layer(format, job, 0, x);
    if (job->z.share > 0) value = BETWEEN(value, blend_layer(format, job, 1, x), job->z.share);
    texel_store(format, job->to + (size_t)index * texel_size(format), value);
}

/* The mean of four, with two channels in each word. */
LANE_FN vuint halve_bytes(const vuint texels[4]) {
    vuint even = lanes_uint(0x00020002U), odd = even;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) even += texels[i] & 0x00ff00ff, odd += texels[i] >> 8 & 0x00ff00ff;
    return (even >> 2 & 0x00ff00ff) | (odd << 6 & 0xff00ff00);
}

LANE_FN vuint shrink_channel(const vuint texels[4], int shift, vfloat across, float down) {
    vfloat c[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) c[i] = to_float((vint)(texels[i] >> shift & 0xff));
    vfloat value = BETWEEN(BETWEEN(c[0], c[1], across), BETWEEN(c[2], c[3], across), down);
    return (vuint)to_index(value + 0.5f) << shift;
}

LANE_FN void shrink_bytes(char *to, const char *const from[2], vfloat across, const row_job *job) {
    vuint texels[4], words = lanes_uint(0U);
#pragma GCC unroll 2
    for (int y = 0; y < 2; y++) {
        vuint a = load_lanes(from[y]), b = load_lanes(from[y] + sizeof a);
        texels[2 * y] = shuffle(a, b, FRAG_EVEN), texels[2 * y + 1] = shuffle(a, b, FRAG_ODD);
    }
    if (job->larger_width % 2 == 0 && job->y.share == 0.5f)
        words = halve_bytes(texels);
    else
        for (int shift = 0; shift < 32; shift += 8)
            words |= shrink_channel(texels, shift, across, job->y.share);
    store_lanes(to, words);
}

LANE_FN vfloat load_wide(frag_format format, const char *from) {
    if (format == FRAG_RGBA32F) return as_float(load_lanes(from));
    shorts narrow;
    memcpy(&narrow, from, sizeof narrow);
    return widen_shorts(format, narrow);
}

LANE_FN void shrink_wide(frag_format format, char *to, const char *const from[2], vfloat across,
                         float down) {
    vfloat rows[2];
#pragma GCC unroll 2
    for (int y = 0; y < 2; y++) {
        vfloat a = load_wide(format, from[y]);
        vfloat b = load_wide(format, from[y] + WIDE_TEXELS * texel_size(format));
        rows[y] = BETWEEN(shuffle(a, b, EVEN_TEXELS), shuffle(a, b, ODD_TEXELS), across);
    }
    vfloat value = BETWEEN(rows[0], rows[1], down);
    if (format == FRAG_RGBA32F) {
        store_lanes(to, as_uint(tidy_nan(value)));
    } else {
        shorts narrow = narrow_to_shorts(format, value);
        memcpy(to, &narrow, sizeof narrow);
    }
}

/* Makes a vector of texels from `index` on, as shrink_texel would, and returns how many. It makes
 * none unless they come from consecutive pairs of texels. */
LANE_FN int shrink_vector(frag_format format, const row_job *job, int index) {
    const int count = format == FRAG_RGBA8 ? FRAG_LANES : WIDE_TEXELS;
    if (index + count > job->width || job->larger_width == 1 || job->z.share > 0) return 0;
    vfloat across = lanes(0.5f);
    int skip = 0;
    if (job->larger_width % 2) {
        across = ODD_SHARE(to_float(index + lane_index() / (FRAG_LANES / count)), job->width);
        skip = across[0] >= 1;
        if (skip != (across[FRAG_LANES - 1] >= 1)) return 0;
        across -= (float)skip;
    }
    size_t size = texel_size(format), start = (size_t)(2 * index + skip) * size;
    const char *from[2] = {job->from[0][0] + start, job->from[0][1] + start};
    char *to = job->to + (size_t)index * size;
    if (format == FRAG_RGBA8)
        shrink_bytes(to, from, across, job);
    else
        shrink_wide(format, to, from, across, job->y.share);
    return count;
}

LANE_FN void shrink_row(frag_format format, const row_job *job) {
    for (int index = 0; index < job->width;) {
        int made = shrink_vector(format, job, index);
        index += made;
        if (!made) shrink_texel(format, job, index++);
    }
}

LANE_ENTRY(void, make_row, const frag_texture *texture, int level, int layer, int y) {
    const frag_texture_level *smaller = &texture->levels[level], *larger = smaller - 1;
    const taps down = taps_for(y, smaller->height, larger->height);
    const taps deep = taps_for(layer, smaller->layers, larger->layers);
    const row_job job = {texel_address(texture, level, layer, 0, y),
                         {{texel_address(texture, level - 1, deep.first, 0, down.first),
                           texel_address(texture, level - 1, deep.first, 0, down.second)},
                          {texel_address(texture, level - 1, deep.second, 0, down.first),
                           texel_address(texture, level - 1, deep.second, 0, down.second)}},
                         smaller->width,
                         larger->width,
                         down,
                         deep};
    switch ((int)texel_format(texture)) {
    case FRAG_RGBA8: shrink_row(FRAG_RGBA8, &job); break;
    case FRAG_RGBA16: shrink_row(FRAG_RGBA16, &job); break;
    case FRAG_RGBA32F: shrink_row(FRAG_RGBA32F, &job); break;
    default: shrink_row(TEXEL_HALVES, &job);
    }
}

FRAG_ONCE(void (*const frag_mipmap_row[])(const frag_texture *, int, int,
                                          int) = FRAG_EACH_TARGET(make_row);)
