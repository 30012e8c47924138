/* The samplers that every texture points to, for each instruction set.
 *
 * A lookup takes three steps: lod.h chooses the mip levels, locate.h finds the texels, and filter.h
 * loads and blends them. Each step serves all the vectors of a call before the next begins, so that
 * no load waits for its address. blocks.h has short cuts for float buffers, and pictures.h
 * for RGBA8. */
#include "texture/texture.h"

#include "core/cpu.h"
#include "texture/texels.h"

#include <softfrag/lanes/batch.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/cube.h>
#include <softfrag/lanes/window.h>

/* There is always one, which the compiler must see to know that arrays get filled. */
#define FOR_EACH_LOOKUP for (int i = 0; i == 0 || i < count; i++)
#define any_bits(words) (!all(is_equal_word((vuint)(words), lanes_uint(0U))))

#include "texture/locate.h"
#include "texture/lod.h"
#include "texture/wide.h"

#include "texture/filter.h"

#include "texture/blocks.h"
#include "texture/pictures.h"

#include "texture/fetch.h"

#include "texture/comparison.h"
#include "texture/shadow.h"

LANE_FN void sample_nearest(addressing how, const frag_texture *texture, vec4 *io, int count) {
    const lane_level level = level_of(texture, 0);
    lane_indices at[FRAG_MAX_LOOKUPS];
    FOR_EACH_LOOKUP
        at[i].together = locate_nearest(how, level, io + i);
    FOR_EACH_LOOKUP
        io[i] = load_texels(how.format, texture->levels[0].texels, at + i, how.border);
}

LANE_FN void sample_bilinear(addressing how, const frag_texture *texture, vec4 *io, int count) {
    const lane_level level = level_of(texture, 0);
    footprint at[FRAG_MAX_LOOKUPS];
    FOR_EACH_LOOKUP
        locate_linear(at + i, how, level, io + i);
    FOR_EACH_LOOKUP
        io[i] = filter_footprint(how, texture->levels[0].texels, at + i);
}

/* The second level is read only if some lane lies between two. */
LANE_FN void sample_trilinear(addressing how, const frag_texture *texture, vec4 *io,
                              const vint *lods, bool between, int count) {
    const char *texels = texture->levels[texture->apart].texels;
    footprint finer[FRAG_MAX_LOOKUPS], coarser[FRAG_MAX_LOOKUPS];
    FOR_EACH_LOOKUP {
        vint down = lods[i] >> FRAG_SUBTEXEL_BITS;
        vint up = (lods[i] + (FRAG_SUBTEXELS - 1)) >> FRAG_SUBTEXEL_BITS;
        locate_linear(finer + i, how, levels_at(texture, how.kind, down), io + i);
        if (between) locate_linear(coarser + i, how, levels_at(texture, how.kind, up), io + i);
    }
    FOR_EACH_LOOKUP {
        vec4 color = filter_footprint(how, texels, finer + i);
        if (between)
            color = blend_colors(how.format, color, filter_footprint(how, texels, coarser + i),
                                 lods[i]);
        io[i] = color;
    }
}

LANE_FN void sample_full_size(addressing how, const frag_texture *texture, vec4 *io, int count) {
    const bool nearest = texture->sampler.filter == FRAG_FILTER_NEAREST;
    if (is_buffer(how.format, how.kind, texture) && !how.offset) {
        const frag_texture_level level = texture->levels[0];
        for (; nearest ? nearest_block(&level, io) : filter_block(&level, io); io++)
            if (--count == 0) return;
    }
    if (nearest)
        sample_nearest(how, texture, io, count);
    else if (is_picture(how.format, how.kind, how.offset))
        sample_picture(texture, io, count);
    else
        sample_bilinear(how, texture, io, count);
}

/* From a direction to u, v and the face. */
LANE_FN void project(const frag_texture *texture, vec4 *io) {
    cube_point at = point_on_map(texture, ((vec3){io->x, io->y, io->z}));
    io->x = at.s * 0.5f + 0.5f, io->y = at.t * 0.5f + 0.5f, io->z = (vfloat)at.face;
}

/* `io` holds the coordinates and the mip level, or with `quads` its bias, and gets the colours. */
LANE_FN void sample_as(addressing how, const frag_texture *texture, vec4 *io, int count,
                       bool quads) {
    vint lods[FRAG_MAX_LOOKUPS], all_lods = lanes_int(0);
    FOR_EACH_LOOKUP {
        if (has_mipmaps(texture)) {
            vfloat level =
                quads ? io[i].w + level_in_quad(how.kind, &texture->shape, io + i) : io[i].w;
            lods[i] = rounded_level(texture, level);
            all_lods |= lods[i];
        }
        if (how.kind == FRAG_TEXTURE_CUBE) project(texture, io + i);
    }
    if (has_mipmaps(texture) && any_bits(all_lods))
        sample_trilinear(how, texture, io, lods, any_bits(all_lods & (FRAG_SUBTEXELS - 1)), count);
    else
        sample_full_size(how, texture, io, count);
}

/* The common formats and kinds each get a specialised sampler, and the rest share a general one. */
#define SAMPLER(name, format, kind, offset)                                                    \
    static __attribute__((noinline)) void name(const frag_texture *restrict texture,           \
                                               const int *given, vec4 *restrict io, int count, \
                                               bool quads) {                                   \
        (void)given;                                                                           \
        sample_as(addressing_of(format, kind, texture, offset), texture, io, count, quads);    \
    }
SAMPLER(sample_photo, FRAG_RGBA8, FRAG_TEXTURE_2D, NULL)
SAMPLER(sample_buffer, FRAG_RGBA32F, FRAG_TEXTURE_2D, NULL)
SAMPLER(sample_sky, FRAG_RGBA8, FRAG_TEXTURE_CUBE, NULL)
SAMPLER(sample_hdr_sky, FRAG_RGBA32F, FRAG_TEXTURE_CUBE, NULL)
SAMPLER(sample_half_cube, TEXEL_HALVES, FRAG_TEXTURE_CUBE, NULL)
SAMPLER(sample_volume, FRAG_RGBA8, FRAG_TEXTURE_3D, NULL)
SAMPLER(sample_other, texel_format(texture), texture->shape.kind, given)

LANE_FN void sample_any_kind(const frag_texture *texture, const int *offset, vec4 *io, int count,
                             bool quads) {
    typedef void sampler(const frag_texture *, const int *, vec4 *, int, bool);
    static sampler *const own[4][TEXEL_HALVES + 1] = {
        [FRAG_TEXTURE_2D] = {[FRAG_RGBA8] = sample_photo, [FRAG_RGBA32F] = sample_buffer},
        [FRAG_TEXTURE_CUBE] = {[FRAG_RGBA8] = sample_sky,
                               [FRAG_RGBA32F] = sample_hdr_sky,
                               [TEXEL_HALVES] = sample_half_cube},
        [FRAG_TEXTURE_3D] = {[FRAG_RGBA8] = sample_volume},
    };
    sampler *special = own[texture->shape.kind][texel_format(texture)];
    (special && !offset ? special : sample_other)(texture, offset, io, count, quads);
}

/* The full-size level may lie too far from the others for a 32-bit index. It is then sampled
 * separately, and the two results are blended. */
static __attribute__((noinline)) void sample_apart(const frag_texture *texture, const int *offset,
                                                   vec4 *io, bool quads) {
    if (quads) io->w += level_in_quad(texture->shape.kind, &texture->shape, io);
    vint lod = rounded_level(texture, io->w);
    vec4 sharp = {io->x, io->y, io->z, lanes(0)};
    io->w = greater(io->w, 1);
    if (any(lod < FRAG_SUBTEXELS)) sample_any_kind(texture, offset, &sharp, 1, false);
    if (any(lod > 0)) sample_any_kind(texture, offset, io, 1, false);
    *io = select4(lod < FRAG_SUBTEXELS, blend_colors(FRAG_RGBA32F, sharp, *io, lod), *io);
}

LANE_FN void sample_texture(const frag_texture *texture, const int *offset, vec4 *io, int count,
                            bool quads) {
    if (texture->sampler.filter == FRAG_FILTER_BILINEAR &&
        is_picture(texture->shape.format, texture->shape.kind, offset))
        sample_picture(texture, io, count);
    else if (!texture->apart || !has_mipmaps(texture))
        sample_any_kind(texture, offset, io, count, quads);
    else
        FOR_EACH_LOOKUP
            sample_apart(texture, offset, io + i, quads);
}

LANE_ENTRY(void, by_level, const frag_texture *texture, const int offset[3], void *vectors,
           int count) {
    sample_texture(texture, offset, vectors, count, false);
}

LANE_ENTRY(void, by_quads, const frag_texture *texture, const int offset[3], void *vectors,
           int count) {
    sample_texture(texture, offset, vectors, count, true);
}

LANE_ENTRY(void, by_gradient, const frag_texture *texture, const int offset[3], void *vectors,
           int count) {
    for (vfloat *v = vectors; count--; v += 10) {
        if (has_mipmaps(texture))
            v[3] += level_for(texture->shape.kind, &texture->shape, (vec3){v[0], v[1], v[2]},
                              (vec3){v[4], v[5], v[6]}, (vec3){v[7], v[8], v[9]});
        LANES(by_level)(texture, offset, v, 1);
    }
}

LANE_ENTRY(void, by_index, const frag_texture *texture, const int offset[3], void *vectors,
           int count) {
    (void)offset;
    const frag_format format = texel_format(texture);
    if (texture->shape.kind == FRAG_TEXTURE_2D && format == FRAG_RGBA32F)
        fetch_as(FRAG_RGBA32F, FRAG_TEXTURE_2D, texture, vectors, count);
    else
        fetch_as(format, FRAG_TEXTURE_ARRAY, texture, vectors, count);
}

LANE_ENTRY(void, by_comparison, const frag_texture *texture, const int offset[3], void *vectors,
           int count) {
    const frag_format format = texel_format(texture);
    const frag_texture_kind kind = texture->shape.kind;
    vec4 *io = vectors;
    for (int i = 0; i < count && kind == FRAG_TEXTURE_CUBE; i++) project(texture, io + i);
    if (format == FRAG_DEPTH32F && kind == FRAG_TEXTURE_2D)
        sample_shadow(addressing_of(FRAG_DEPTH32F, FRAG_TEXTURE_2D, texture, offset), texture, io,
                      count);
    else
        sample_shadow(addressing_of(format, kind, texture, offset), texture, io, count);
}

LANE_ENTRY(void, in_all_lanes, frag_sampler_entry *const by[], const frag_texture *texture,
           const int offset[3], float *values, int count) {
    vuint vectors[10];
    for (int i = 0; i < count; i++) vectors[i] = lanes_uint(frag_as_uint(values[i]));
    by[FRAG_TARGET](texture, offset, vectors, 1);
    texel_ints color = {(int)vectors[0][0], (int)vectors[1][0], (int)vectors[2][0],
                        (int)vectors[3][0]};
    memcpy(values, &color, sizeof color); /* whole, or a caller that reads it so would stall */
}

#if FRAG_LAST_TARGET
/* A sampler loads every lane, so AVX2 is faster than AVX-512 for a single lookup. */
static void at_one_lane(frag_sampler_entry *const by[], const frag_texture *texture,
                        const int offset[3], float *values, int count) {
    frag_isa isa = frag_isa_supported(FRAG_ISA_AVX2) ? FRAG_ISA_AVX2 : frag_isa_best();
    frag_dispatch(isa, in_all_lanes)(by, texture, offset, values, count);
}

const frag_samplers frag_library_samplers = {
    FRAG_EACH_TARGET(by_level), FRAG_EACH_TARGET(by_quads),      FRAG_EACH_TARGET(by_gradient),
    FRAG_EACH_TARGET(by_index), FRAG_EACH_TARGET(by_comparison), at_one_lane};
#endif
