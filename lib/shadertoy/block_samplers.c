/* Quick ways to read a buffer. A block of pixels mostly reads a block of texels of the same shape,
 * at or near its own place, or else one texel that holds some state. The first lane then says where
 * all of them lie, so four whole loads do, and none waits for the other lanes' addresses. Mip
 * levels and offsets are left to the library's samplers. */
#include "shadertoy/block_samplers.h"

#include "texture/samplers.h"
#include "texture/texels.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/cube.h>

#include "texture/quarters.h"

#include "texture/filter.h"

#define first_texel LANES(first_texel)
#define is_block LANES(is_block)
#define corners LANES(corners)
#define to_channels LANES(to_channels)
#define fetch_block LANES(fetch_block)
#define blend_texels LANES(blend_texels)
#define blend_corner LANES(blend_corner)
#define filter_block LANES(filter_block)
#define sample_nearest LANES(sample_nearest)
#define sample_bilinear LANES(sample_bilinear)

#define TEXEL_SIZE ((ptrdiff_t)sizeof(frag_vec4))
#define BLOCK_WIDTH FRAG_BLOCK_WIDTH(true)
#define BLOCK_HEIGHT FRAG_BLOCK_HEIGHT(true)
#define EVEN_TEXELS(i) ((i) / 4 * 8 + (i) % 4)
#define ODD_TEXELS(i) (EVEN_TEXELS(i) + 4)

LANE_FN const char *first_texel(const frag_texture_level *level, vint x, vint row) {
    return level->texels + row[0] * level->stride + x[0] * TEXEL_SIZE;
}

/* Whether the lanes' texels form a block that lies inside the level, with `margin` more to its
 * right and below it. Rows count down, and so against the lanes. */
LANE_FN bool is_block(const frag_texture_level *level, vint x, vint row, int margin) {
    int left = x[0], bottom = row[0];
    return left >= 0 && left <= level->width - BLOCK_WIDTH - margin && bottom >= BLOCK_HEIGHT - 1 &&
           bottom < level->height - margin &&
           !any((x != left + lane_x(true)) | (row != bottom - lane_y(true)));
}

/* One whole texel for each quad: the one `right` and `up` from the quad's first. */
LANE_FN vfloat corners(const char *start, ptrdiff_t stride, int right, int up) {
    const char *near = start - up * stride + (right == 2 ? TEXEL_SIZE : 0);
    const char *far = FRAG_LANES == 16 ? near - 2 * stride : near + sizeof(vfloat);
    vfloat a = as_float(load_lanes(near)), b = as_float(load_lanes(far));
    return right ? shuffle(a, b, ODD_TEXELS) : shuffle(a, b, EVEN_TEXELS);
}

/* From a texel of each quad, for each of its four pixels. */
LANE_FN vec4 to_channels(vfloat t0, vfloat t1, vfloat t2, vfloat t3) {
    vfloat rg02 = shuffle(t0, t2, LOW_PAIRS), ba02 = shuffle(t0, t2, HIGH_PAIRS);
    vfloat rg13 = shuffle(t1, t3, LOW_PAIRS), ba13 = shuffle(t1, t3, HIGH_PAIRS);
    return (vec4){shuffle(rg02, rg13, LOW_PAIRS), shuffle(rg02, rg13, HIGH_PAIRS),
                  shuffle(ba02, ba13, LOW_PAIRS), shuffle(ba02, ba13, HIGH_PAIRS)};
}

LANE_FN bool fetch_block(const frag_texture_level *level, vint x, vint row, vec4 *color) {
    if (is_block(level, x, row, 0)) {
        const char *start = first_texel(level, x, row);
        ptrdiff_t stride = level->stride;
        *color = to_channels(corners(start, stride, 0, 0), corners(start, stride, 1, 0),
                             corners(start, stride, 0, 1), corners(start, stride, 1, 1));
        return true;
    }
    if ((unsigned)x[0] >= (unsigned)level->width || (unsigned)row[0] >= (unsigned)level->height ||
        any((x != x[0]) | (row != row[0])))
        return false;
    const frag_vec4 *one = (const frag_vec4 *)first_texel(level, x, row);
    *color = make4(one->x, one->y, one->z, one->w);
    return true;
}

LANE_FN vfloat blend_texels(vfloat a, vfloat b, vfloat share) {
    return select(share != 0, a + (b - a) * share, a);
}

/* The filtered texel for one pixel of each quad. Its shares go to all four channels. */
#define OF_PIXEL_0(i) ((i) & ~3)
#define OF_PIXEL_1(i) (OF_PIXEL_0(i) + 1)
#define OF_PIXEL_2(i) (OF_PIXEL_0(i) + 2)
#define OF_PIXEL_3(i) (OF_PIXEL_0(i) + 3)
#define BLEND_PIXEL(n)                                                                          \
    blend_corner(start, level->stride, (n) % 2, (n) / 2, shuffle(across, across, OF_PIXEL_##n), \
                 shuffle(down, down, OF_PIXEL_##n))

LANE_FN vfloat blend_corner(const char *start, ptrdiff_t stride, int right, int up, vfloat across,
                            vfloat down) {
    return blend_texels(blend_texels(corners(start, stride, right, up),
                                     corners(start, stride, right + 1, up), across),
                        blend_texels(corners(start, stride, right, up - 1),
                                     corners(start, stride, right + 1, up - 1), across),
                        down);
}

LANE_FN bool filter_block(const frag_texture_level *level, axis x, axis y, vec4 *color) {
    if (!any((x.share | y.share) != 0)) return fetch_block(level, x.first, y.first, color);
    if (!is_block(level, x.first, y.first, 1)) return false;
    const char *start = first_texel(level, x.first, y.first);
    vfloat across = to_float(x.share) * (1.0f / FRAG_SUBTEXELS);
    vfloat down = to_float(y.share) * (1.0f / FRAG_SUBTEXELS);
    vec4 blended = to_channels(BLEND_PIXEL(0), BLEND_PIXEL(1), BLEND_PIXEL(2), BLEND_PIXEL(3));
    *color = tidy_blends(FRAG_RGBA32F, blended, (x.share | y.share) != 0);
    return true;
}

LANE_FN void sample_nearest(const frag_texture_level *level, vfloat u, vfloat v, vec4 *color) {
    vint x = nearest_on(u, level->width), row = level->height - 1 - nearest_on(v, level->height);
    if (!fetch_block(level, x, row, color))
        *color = load_floats(level->texels, texel_index(FRAG_RGBA32F, level->stride, x, row));
}

LANE_FN void sample_bilinear(const frag_texture_level *level, frag_wrap wrap, vfloat u, vfloat v,
                             vec4 *color) {
    vint across = position_on(u, level->width, false), down = position_on(v, level->height, true);
    if (!filter_block(level, axis_at(across), axis_at(down), color))
        *color = filter_wide(FRAG_RGBA32F, level, axis_for(wrap, across, level->width),
                             axis_for(wrap, down, level->height));
}

static void LANES(by_level)(const frag_texture *texture, const int offset[3], void *vectors,
                            int count) {
    const frag_sampler sampler = texture->sampler;
    const frag_texture_level level = texture->levels[0];
    for (vec4 *io = vectors; count--; io++) {
        vfloat u = wrapped(sampler.wrap, io->x), v = wrapped(sampler.wrap, io->y);
        if (offset || (sampler.filter == FRAG_FILTER_TRILINEAR && any(io->w > 0)))
            frag_library_samplers.by_level[FRAG_TARGET](texture, offset, io, 1);
        else if (sampler.filter == FRAG_FILTER_NEAREST)
            sample_nearest(&level, u, v, io);
        else
            sample_bilinear(&level, sampler.wrap, u, v, io);
    }
}

static void LANES(by_quads)(const frag_texture *texture, const int offset[3], void *vectors,
                            int count) {
    (texture->sampler.filter == FRAG_FILTER_TRILINEAR
         ? frag_library_samplers.by_quads[FRAG_TARGET]
         : LANES(by_level))(texture, offset, vectors, count);
}

static void LANES(by_gradient)(const frag_texture *texture, const int offset[3], void *vectors,
                               int count) {
    frag_library_samplers.by_gradient[FRAG_TARGET](texture, offset, vectors, count);
}

static void LANES(by_index)(const frag_texture *texture, const int offset[3], void *vectors,
                            int count) {
    vec4 *io = vectors;
    for (; count && !any((as_uint(io->z) | as_uint(io->w)) != 0); io++, count--) {
        vuint row = (uint32_t)texture->levels->height - 1 - as_uint(io->y);
        if (!fetch_block(texture->levels, (vint)as_uint(io->x), (vint)row, io)) break;
    }
    if (count) frag_library_samplers.by_index[FRAG_TARGET](texture, offset, io, count);
}

FRAG_ONCE(const frag_samplers frag_block_samplers = {
              FRAG_EACH_TARGET(by_level), FRAG_EACH_TARGET(by_quads), FRAG_EACH_TARGET(by_gradient),
              FRAG_EACH_TARGET(by_index)};)

#include FRAG_NEXT_TARGET
