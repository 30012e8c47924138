/* The samplers that every texture points to, for each instruction set. They choose the mip levels,
 * and filter.h reads one. */
#include "texture/samplers.h"

#include "texture/texels.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/cube.h>

#include "texture/quarters.h"

#include "texture/filter.h"

#include "texture/photo.h"

#define level_walk LANES(level_walk)
#define walk_levels LANES(walk_levels)
#define next_level LANES(next_level)
#define add_level LANES(add_level)
#define sample_as LANES(sample_as)
#define squared_step LANES(squared_step)
#define level_for LANES(level_for)
#define has_mipmaps LANES(has_mipmaps)
#define fetch_level LANES(fetch_level)
#define fetch LANES(fetch)

/* Visits the mip levels that any lane needs, in order, so that a level is the same for all lanes:
 *     for (walk = walk_levels(t, lod); next_level(&walk);) add_level(...); */
typedef struct level_walk {
    vfloat lod, weight;
    int level;
    vec4 sum;
} level_walk;

LANE_FN level_walk walk_levels(const frag_texture *texture, vfloat lod) {
    lod = clamp(lod, 0, (float)(texture->level_count - 1));
    int level = (int)first(lod);
    while (any(lod < (float)level)) level--;
    return (level_walk){lod, lanes(0), level - 1, make4(0, 0, 0, 0)};
}

LANE_FN bool next_level(level_walk *walk) {
    while (any(walk->lod > (float)walk->level)) {
        walk->weight = 1 - abs(walk->lod - (float)++walk->level);
        if (any(walk->weight > 0)) return true;
    }
    return false;
}

/* A lane that needs one level gets just its bits. */
LANE_FN void add_level(frag_format format, level_walk *walk, vec4 color) {
    vec4 sum = tidy_blends(format, add4(walk->sum, scale4(color, walk->weight)), lanes_int(-1));
    walk->sum = select4(walk->weight > 0, select4(walk->weight == 1, color, sum), walk->sum);
}

/* `io` holds the position and the mip level, and gets the colour. */
LANE_FN void sample_as(frag_format format, frag_texture_kind kind, const frag_texture *texture,
                       const int *offset, vec4 *io) {
    vec3 p = {io->x, io->y, io->z}; /* GCC would copy the whole struct in 16-byte pieces */
    cube_point at = {0};
    if (kind == FRAG_TEXTURE_CUBE) at = point_on_map(texture, p);
    bool blends = needs_mipmaps(texture, io->w);
    level_walk walk = {0};
    if (blends) {
        walk = walk_levels(texture, io->w);
        next_level(&walk);
    }
    do {
        vec4 color = kind == FRAG_TEXTURE_CUBE
                         ? filter_cube(format, texture, walk.level, at)
                         : filter_flat(format, kind, texture, walk.level, p, offset);
        if (!blends) {
            *io = color;
            return;
        }
        add_level(format, &walk, color);
    } while (next_level(&walk));
    *io = walk.sum;
}

/* The usual textures get code of their own, and the rest share some. */
#define SAMPLER(name, format, kind)                                                  \
    static __attribute__((noinline)) void LANES(name)(const frag_texture *texture,   \
                                                      const int *offset, vec4 *io) { \
        sample_as(format, kind, texture, offset, io);                                \
    }
SAMPLER(sample_2d_bytes, FRAG_RGBA8, FRAG_TEXTURE_2D)
SAMPLER(sample_2d_floats, FRAG_RGBA32F, FRAG_TEXTURE_2D)
SAMPLER(sample_cube_bytes, FRAG_RGBA8, FRAG_TEXTURE_CUBE)
SAMPLER(sample_cube_floats, FRAG_RGBA32F, FRAG_TEXTURE_CUBE)
SAMPLER(sample_3d_bytes, FRAG_RGBA8, FRAG_TEXTURE_3D)
SAMPLER(sample_cube_halves, TEXEL_HALVES, FRAG_TEXTURE_CUBE)
SAMPLER(sample_any, texel_format(texture), texture->shape.kind)

static void LANES(by_level)(const frag_texture *texture, const int offset[3], void *vectors,
                            int count) {
    vec4 *io = vectors;
    if (is_photo(texture) && !offset) {
        sample_photo(texture, io, count);
        return;
    }
    static void (*const own[][4])(const frag_texture *, const int *, vec4 *) = {
        [FRAG_TEXTURE_2D] = {LANES(sample_2d_bytes), LANES(sample_any), LANES(sample_2d_floats),
                             LANES(sample_any)},
        [FRAG_TEXTURE_CUBE] = {LANES(sample_cube_bytes), LANES(sample_any),
                               LANES(sample_cube_floats), LANES(sample_cube_halves)},
        [FRAG_TEXTURE_3D] = {LANES(sample_3d_bytes), LANES(sample_any), LANES(sample_any),
                             LANES(sample_any)},
        [FRAG_TEXTURE_ARRAY] = {LANES(sample_any), LANES(sample_any), LANES(sample_any),
                                LANES(sample_any)},
    };
    for (int i = 0; i < count; i++)
        own[texture->shape.kind][texel_format(texture)](texture, offset, io + i);
}

/* How many full-size texels a step from p crosses, squared. */
LANE_FN vfloat squared_step(const frag_texture *texture, vec3 p, vec3 by) {
    const frag_texture_shape *shape = &texture->shape;
    if (shape->kind == FRAG_TEXTURE_CUBE) {
        /* Take out the part of the step that is along p, which leaves the part in the face. */
        cube_point at = point_on_cube(p);
        vfloat along = select(at.on_z, flip_sign(by.z, p.z),
                              select(at.on_x, flip_sign(by.x, p.x), flip_sign(by.y, p.y)));
        by = scale3(sub3(by, scale3(p, along * at.reach)), at.reach * ((float)shape->width / 2));
        return dot3(by, by);
    }
    vec2 across = {by.x * (float)shape->width, by.y * (float)shape->height};
    if (shape->kind != FRAG_TEXTURE_3D) return dot2(across, across);
    vfloat deep = by.z * (float)shape->layers;
    return dot2(across, across) + deep * deep;
}

LANE_FN vfloat level_for(const frag_texture *texture, vec3 p, vec3 dx, vec3 dy) {
    vfloat longest = greater(squared_step(texture, p, dx), squared_step(texture, p, dy));
    return 0.5f * rough_log2(greater(longest, 0));
}

LANE_FN bool has_mipmaps(const frag_texture *texture) {
    return texture->sampler.filter == FRAG_FILTER_TRILINEAR && texture->level_count > 1;
}

static void LANES(by_gradient)(const frag_texture *texture, const int offset[3], void *vectors,
                               int count) {
    for (vfloat *v = vectors; count--; v += 10) {
        if (has_mipmaps(texture))
            v[3] += level_for(texture, (vec3){v[0], v[1], v[2]}, (vec3){v[4], v[5], v[6]},
                              (vec3){v[7], v[8], v[9]});
        LANES(by_level)(texture, offset, v, 1);
    }
}

static void LANES(by_quads)(const frag_texture *texture, const int offset[3], void *vectors,
                            int count) {
    vfloat *v = vectors;
    for (int i = 0; i < count && has_mipmaps(texture); i++, v += 4)
        v[3] +=
            level_for(texture, (vec3){v[0], v[1], v[2]}, (vec3){dfdx(v[0]), dfdx(v[1]), dfdx(v[2])},
                      (vec3){dfdy(v[0]), dfdy(v[1]), dfdy(v[2])});
    LANES(by_level)(texture, offset, vectors, count);
}

/* The lanes in `wanted` that lie inside the level get its texels, and the rest keep `color`. */
LANE_FN vec4 fetch_level(const frag_texture *texture, int index, const vuint at[3], vmask wanted,
                         vec4 color) {
    const frag_texture_level *level = &texture->levels[index];
    wanted &= (at[0] < (uint32_t)level->width) & (at[1] < (uint32_t)level->height) &
              (at[2] < (uint32_t)level->layers);
    vint x = (vint)at[0] & wanted, y = (vint)at[1] & wanted, layer = (vint)at[2] & wanted;
    vint row =
        layer * layer_rows(texture, level) + (texture->sampler.flip ? y : level->height - 1 - y);
    frag_format format = texel_format(texture);
    return select4(wanted,
                   load_texels(format, level->texels, texel_index(format, level->stride, x, row)),
                   color);
}

LANE_FN vec4 fetch(const frag_texture *texture, const vec4 *place) {
    const vuint at[4] = {as_uint(place->x), as_uint(place->y), as_uint(place->z),
                         as_uint(place->w)};
    vec4 color = make4(0, 0, 0, 0);
    if (!any(at[3] != 0)) {
        color = fetch_level(texture, 0, at, lanes_int(-1), color);
    } else {
        for (int i = 0; i < texture->level_count; i++)
            if (any((vint)at[3] == i)) color = fetch_level(texture, i, at, (vint)at[3] == i, color);
    }
    return color;
}

static void LANES(by_index)(const frag_texture *texture, const int offset[3], void *vectors,
                            int count) {
    (void)offset;
    for (vec4 *io = vectors; count--; io++) *io = fetch(texture, io);
}

FRAG_ONCE(const frag_samplers frag_library_samplers = {
              FRAG_EACH_TARGET(by_level), FRAG_EACH_TARGET(by_quads), FRAG_EACH_TARGET(by_gradient),
              FRAG_EACH_TARGET(by_index)};)

#include FRAG_NEXT_TARGET
