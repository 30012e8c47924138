/* One texel at a time, in any format: for mipmaps, borders and seams. */
#ifndef FRAG_TEXTURE_TEXELS_H
#define FRAG_TEXTURE_TEXELS_H

#include "texture/halves.h"

#include <softfrag/texture.h>

#include <string.h>

/* Four channels in their format's own units: 0 to 255 for RGBA8. */
typedef float texel __attribute__((vector_size(16)));
typedef int32_t texel_ints __attribute__((vector_size(16)));
typedef uint16_t texel_shorts __attribute__((vector_size(8)));

DEFINE_HALVES(static inline, texel_to_halves, texel_from_halves, texel, texel_ints)

/* One more format, which only textures have. */
#define TEXEL_HALVES ((frag_format)(FRAG_DEPTH32F + 1))

static inline frag_format texel_format(const frag_texture *texture) {
    return texture->shape.half ? TEXEL_HALVES : texture->shape.format;
}

static inline size_t texel_size(frag_format format) {
    return format == TEXEL_HALVES ? sizeof(texel_shorts) : FRAG_PIXEL_SIZE(format);
}

/* From a layer's first row to the next one's. */
static inline int layer_rows(const frag_texture *texture, const frag_texture_level *level) {
    return level->height + 2 * texture->border;
}

static inline char *texel_address(const frag_texture *texture, int level, int layer, int x, int y) {
    const frag_texture_level *at = &texture->levels[level];
    int row = layer * layer_rows(texture, at) + y;
    return at->texels + row * at->stride + x * (ptrdiff_t)texel_size(texture->shape.format);
}

static inline texel texel_load(frag_format format, const char *from) {
    if (format == FRAG_RGBA8) {
        const uint8_t *bytes = (const uint8_t *)from;
        return __builtin_convertvector((texel_ints){bytes[0], bytes[1], bytes[2], bytes[3]}, texel);
    }
    if (format == FRAG_DEPTH32F) return (texel){*(const float *)from};
    if (format != FRAG_RGBA32F) {
        texel_shorts shorts;
        memcpy(&shorts, from, sizeof shorts);
        texel_ints words = __builtin_convertvector(shorts, texel_ints);
        return format == TEXEL_HALVES ? texel_from_halves(words)
                                      : __builtin_convertvector(words, texel);
    }
    texel value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* For an integer format, the value must be in range. Every NaN gets the same bits: processors make
 * different ones, and a shader can see them. */
static inline void texel_store(frag_format format, char *to, texel value) {
    if (format == FRAG_RGBA32F || format == FRAG_DEPTH32F) {
        texel_ints bits = (texel_ints)value, nan = (bits & INT32_MAX) > 0x7f800000;
        bits = (bits & ~nan) | (0x7fc00000 & nan);
        memcpy(to, &bits, texel_size(format));
        return;
    }
    texel_ints rounded = format == TEXEL_HALVES ? texel_to_halves(value)
                                                : __builtin_convertvector(value + 0.5f, texel_ints);
    if (format == FRAG_RGBA8) {
        for (int c = 0; c < 4; c++) to[c] = (char)rounded[c];
    } else {
        texel_shorts shorts = __builtin_convertvector(rounded, texel_shorts);
        memcpy(to, &shorts, sizeof shorts);
    }
}

#endif
