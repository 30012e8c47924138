/* Shadertoy's volume files: a header of 20 bytes, and then the texels, x fastest. */
#include "hosts/shadertoy/media.h"

#include "core/file.h"
#include "system/handle.h"
#include "texture/texture.h"

#include <string.h>

enum { HEADER_SIZE = 20, BYTES = 0, FLOATS = 10 };

static uint32_t little_endian(const uint8_t *at, int size) {
    uint32_t value = 0;
    while (size--) value = value << 8 | at[size];
    return value;
}

typedef struct volume {
    frag_texture_shape shape;
    size_t texel_size; /* in the file */
} volume;

static frag_status read_header(volume *v, FILE *file, frag_error *error) {
    uint8_t header[HEADER_SIZE];
    off_t size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
    if (size < HEADER_SIZE || fseeko(file, 0, SEEK_SET) != 0 ||
        !fread(header, HEADER_SIZE, 1, file))
        return frag_fail(error, FRAG_ERROR_DATA, "too short to be a volume file");
    uint32_t x = little_endian(header + 4, 4), y = little_endian(header + 8, 4);
    uint32_t z = little_endian(header + 12, 4), format = little_endian(header + 18, 2);
    size_t channels = header[16];
    if (channels < 1 || channels > 4 || (format != BYTES && format != FLOATS))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "not a volume file with 1 to 4 channels of bytes or floats");
    v->texel_size = channels * (format == FLOATS ? sizeof(float) : 1);
    if (!x || !y || !z || x > FRAG_MAX_SIDE || y > FRAG_MAX_SIDE || z > FRAG_MAX_SIDE ||
        (uint64_t)x * y * z * v->texel_size > (uint64_t)size - HEADER_SIZE)
        return frag_fail(error, FRAG_ERROR_DATA, "the file does not hold a %ux%ux%u volume", x, y,
                         z);
    v->shape = (frag_texture_shape){
        FRAG_TEXTURE_3D, (int)x, (int)y, (int)z, format == FLOATS ? FRAG_RGBA32F : FRAG_RGBA8,
        .mipmaps = true};
    return FRAG_OK;
}

/* Expands a row to RGBA in place, from its end. As in OpenGL, missing colours are 0 and a missing
 * alpha is 1. */
static void widen_row(char *row, const volume *v) {
    const void *blank = v->shape.format == FRAG_RGBA8
                            ? (const void *)(const uint8_t[]){0, 0, 0, 255}
                            : (const float[]){0, 0, 0, 1};
    const size_t given = v->texel_size, size = frag_pixel_size(v->shape.format);
    for (size_t x = (size_t)v->shape.width; given < size && x-- > 0;) {
        memmove(row + x * size, row + x * given, given);
        memcpy(row + x * size + given, (const char *)blank + given, size - given);
    }
}

/* The first row is v = 0. */
static frag_status read_texels(const frag_texture *texture, const volume *v, FILE *file,
                               frag_error *error) {
    for (int z = 0; z < v->shape.layers; z++) {
        frag_image layer = frag_texture_layer(texture, z);
        for (int y = layer.height - 1; y >= 0; y--) {
            if (!fread(frag_image_row(&layer, y), v->texel_size * (size_t)layer.width, 1, file))
                return frag_fail_errno(error, "cannot read its texels");
            widen_row(frag_image_row(&layer, y), v);
        }
    }
    return FRAG_OK;
}

frag_status frag_toy_volume_read(frag_texture *texture, FILE *file, frag_cpu cpu,
                                 frag_error *error) {
    volume v;
    *texture = (frag_texture){0};
    FRAG_TRY(read_header(&v, file, error));
    FRAG_TRY(frag_texture_create(texture, v.shape, error));
    return frag_texture_finish(texture, read_texels(texture, &v, file, error), cpu, error);
}

frag_status frag_toy_volume_load(frag_texture *texture, const char *path, frag_cpu cpu,
                                 frag_error *error) {
    FRAG_TRY(frag_note_read(path, (frag_bytes){0}, error));
    if (frag_exists(path) && !frag_is_regular_file(path)) /* opening a pipe would wait */
        return frag_fail(error, FRAG_ERROR_DATA, "%s: a volume must be a regular file", path);
    FILE *file = frag_fopen(path);
    if (!file) return frag_fail_errno(error, "cannot read %s", path);
    frag_status status = frag_toy_volume_read(texture, file, cpu, error);
    fclose(file);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", path);
    return status;
}
