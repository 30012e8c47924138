/* The site's volume files: a header of 20 bytes, and then the texels, x fastest. */
#include "shadertoy/media.h"

#include "texture/texture.h"

#include <string.h>

enum { HEADER_SIZE = 20, BYTES = 0, FLOATS = 10 };

static uint32_t little_endian(const uint8_t *at, int size) {
    uint32_t value = 0;
    while (size--) value = value << 8 | at[size];
    return value;
}

/* As in OpenGL, missing colours are 0 and a missing alpha is 1, and the first row is v = 0. */
static void fill(const frag_texture *texture, const uint8_t *from, size_t given_size) {
    const frag_texture_shape *shape = &texture->shape;
    const void *blank = shape->format == FRAG_RGBA8 ? (const void *)(const uint8_t[]){0, 0, 0, 255}
                                                    : (const float[]){0, 0, 0, 1};
    size_t size = frag_pixel_size(shape->format);
    for (int z = 0; z < shape->layers; z++) {
        frag_image layer = frag_texture_layer(texture, z);
        for (int y = layer.height - 1; y >= 0; y--) {
            char *to = frag_image_row(&layer, y);
            for (int x = 0; x < layer.width; x++, to += size, from += given_size)
                memcpy(memcpy(to, blank, size), from, given_size);
        }
    }
}

frag_status frag_toy_volume_decode(frag_texture *texture, const void *data, size_t size,
                                   frag_cpu cpu, frag_error *error) {
    const uint8_t *header = data;
    *texture = (frag_texture){0};
    if (size < HEADER_SIZE)
        return frag_fail(error, FRAG_ERROR_DATA, "too short to be a volume file");
    uint32_t x = little_endian(header + 4, 4), y = little_endian(header + 8, 4);
    uint32_t z = little_endian(header + 12, 4), format = little_endian(header + 18, 2);
    size_t channels = header[16], texel_size = channels * (format == FLOATS ? sizeof(float) : 1);
    if (channels < 1 || channels > 4 || (format != BYTES && format != FLOATS))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "not a volume file with 1 to 4 channels of bytes or floats");
    if (!x || !y || !z || x > FRAG_MAX_SIDE || y > FRAG_MAX_SIDE || z > FRAG_MAX_SIDE ||
        (uint64_t)x * y * z * texel_size > size - HEADER_SIZE)
        return frag_fail(error, FRAG_ERROR_DATA, "the file does not hold a %ux%ux%u volume", x, y,
                         z);
    frag_texture_shape shape = {
        FRAG_TEXTURE_3D, (int)x, (int)y, (int)z, format == FLOATS ? FRAG_RGBA32F : FRAG_RGBA8,
        .mipmaps = true};
    FRAG_TRY(frag_texture_create(texture, shape, error));
    fill(texture, header + HEADER_SIZE, texel_size);
    return frag_texture_finish(texture, FRAG_OK, cpu, error);
}
