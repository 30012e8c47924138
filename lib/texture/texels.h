/* One texel at a time, in any format: for mipmaps, borders and seams. */
#ifndef FRAG_TEXTURE_TEXELS_H
#define FRAG_TEXTURE_TEXELS_H

#include <softfrag/texture.h>

#include <string.h>

/* Four channels in their format's own units: 0 to 255 for RGBA8. */
typedef float texel __attribute__((vector_size(16)));
typedef int32_t texel_ints __attribute__((vector_size(16)));
typedef uint16_t texel_shorts __attribute__((vector_size(8)));

static inline size_t texel_size(frag_format format) { return (size_t)4 << format; }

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
    if (format == FRAG_RGBA16) {
        texel_shorts shorts;
        memcpy(&shorts, from, sizeof shorts);
        return __builtin_convertvector(__builtin_convertvector(shorts, texel_ints), texel);
    }
    texel value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* For an integer format, the value must be in range. */
static inline void texel_store(frag_format format, char *to, texel value) {
    if (format == FRAG_RGBA32F) {
        memcpy(to, &value, sizeof value);
        return;
    }
    texel_ints rounded = __builtin_convertvector(value + 0.5f, texel_ints);
    if (format == FRAG_RGBA8) {
        for (int c = 0; c < 4; c++) to[c] = (char)rounded[c];
    } else {
        texel_shorts shorts = __builtin_convertvector(rounded, texel_shorts);
        memcpy(to, &shorts, sizeof shorts);
    }
}

#endif
