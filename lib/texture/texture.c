/* A texture's memory: allocating it, filling it from images, and releasing it. */
#include "texture/texture.h"

#include "core/cpu.h"
#include "core/error.h"
#include "core/image.h"
#include "core/threads.h"
#include "core/util.h"
#include "texture/texels.h"

#include <stdlib.h>

static frag_status check_shape(const frag_texture_shape *shape, int border, frag_error *error) {
    if (shape->format == FRAG_BGRA8)
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                         "a texture cannot be kept as BGRA8; copy the image into one of RGBA8");
    if ((unsigned)shape->kind > FRAG_TEXTURE_ARRAY || (unsigned)shape->format > FRAG_DEPTH32F)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the texture has an unknown kind or format");
    if (shape->format == FRAG_DEPTH32F && shape->mipmaps)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a texture of depths cannot have mipmaps");
    if (shape->half && shape->format != FRAG_RGBA16)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "a texture of 16-bit floats needs FRAG_RGBA16");
    FRAG_TRY(frag_size_check(shape->width, shape->height, error));
    if (shape->layers < 1 || shape->layers > FRAG_MAX_SIDE)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%d layers: a texture has 1 to %d",
                         shape->layers, FRAG_MAX_SIDE);
    if (shape->kind == FRAG_TEXTURE_CUBE && shape->width != shape->height)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "size %dx%d: a cubemap's faces are square",
                         shape->width, shape->height);
    /* Samplers count a level's 32-bit words in an int. */
    int64_t borders = 2 * border;
    if ((shape->width + borders) * (shape->height + borders) * shape->layers <= FRAG_MAX_PIXELS)
        return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_LIMIT,
                     "size %dx%dx%d: a texture may have at most %d texels%s; scale it down",
                     shape->width, shape->height, shape->layers, FRAG_MAX_PIXELS,
                     shape->kind == FRAG_TEXTURE_CUBE ? ", so faces of up to 9457x9457" : "");
}

static int halved(int size) { return frag_int_max(size / 2, 1); }

/* Rows a multiple of 1 kB apart fight over the same few cache sets, so they get a cache line of
 * padding. */
static ptrdiff_t stride_for(const frag_texture_shape *shape, int width) {
    size_t bytes = (size_t)width * texel_size(shape->format);
    bool room = (int64_t)shape->width * shape->height * shape->layers <= FRAG_MAX_PIXELS / 2;
    return (ptrdiff_t)(bytes % 1024 == 0 && room ? bytes + FRAG_CACHE_LINE : bytes);
}

static void measure_levels(frag_texture *texture) {
    const frag_texture_shape *shape = &texture->shape;
    bool volume = shape->kind == FRAG_TEXTURE_3D;
    int width = shape->width, height = shape->height, layers = shape->layers;
    for (;;) {
        texture->levels[texture->level_count++] = (frag_texture_level){
            NULL, stride_for(shape, width + 2 * texture->border), width, height, layers};
        if (!shape->mipmaps || (width == 1 && height == 1 && (layers == 1 || !volume))) return;
        width = halved(width), height = halved(height);
        if (volume) layers = halved(layers);
    }
}

static size_t level_bytes(const frag_texture_level *level, int border) {
    size_t rows = (size_t)(level->height + 2 * border) * (size_t)level->layers;
    return frag_round_up(rows * (size_t)level->stride, FRAG_CACHE_LINE);
}

static void tabulate_levels(frag_texture *texture) {
    const frag_texture_level *levels = texture->levels;
    for (int i = 0; i < texture->level_count; i++)
        texture->strides[i] = (int32_t)(levels[i].stride / 4);
    for (int i = texture->apart; i < texture->level_count; i++)
        texture->starts[i] = (int32_t)((levels[i].texels - levels[texture->apart].texels) / 4);
}

/* Allocates the levels in one block. With an image, that is the full-size level. */
static frag_status allocate(frag_texture *texture, frag_texture_shape shape,
                            const frag_image *image, frag_error *error) {
    const int first = image != NULL;
    *texture = (frag_texture){0};
    if (shape.kind == FRAG_TEXTURE_2D) shape.layers = 1;
    if (shape.kind == FRAG_TEXTURE_CUBE) shape.layers = 6;
    /* Cubemaps filter across edges through a border, and for RGBA8 one makes wrapping faster. A
     * caller's image has no room for one. */
    int border = shape.kind == FRAG_TEXTURE_CUBE || (shape.format == FRAG_RGBA8 && !image);
    FRAG_TRY(check_shape(&shape, border, error));
    frag_texture made = {.shape = shape, .border = border, .samplers = &frag_library_samplers};
    measure_levels(&made);

    size_t size = FRAG_CACHE_LINE;
    for (int i = first; i < made.level_count; i++) size += level_bytes(&made.levels[i], border);
    made.memory = frag_zeroed(size); /* for huge pages, as each row lies in another small one */
    if (!made.memory) return frag_fail_memory(error);
    char *next = (char *)made.memory + -(uintptr_t)made.memory % FRAG_CACHE_LINE;
    for (int i = first; i < made.level_count; i++) {
        frag_texture_level *level = &made.levels[i];
        level->texels = next + border * (level->stride + (ptrdiff_t)texel_size(shape.format));
        next += level_bytes(level, border);
    }
    if (image)
        made.levels[0].texels = image->pixels, made.levels[0].stride = frag_image_stride(image);
    made.apart = image || size / 4 > INT32_MAX;
    tabulate_levels(&made);
    *texture = made;
    return FRAG_OK;
}

frag_status frag_texture_create(frag_texture *texture, frag_texture_shape shape,
                                frag_error *error) {
    return allocate(texture, shape, NULL, error);
}

/* The format of a texture that holds a copy of the image. */
static frag_format format_for(const frag_image *image) {
    return image->format == FRAG_BGRA8 ? FRAG_RGBA8 : image->format;
}

frag_texture_shape frag_shape_of(const frag_image *image, frag_texture_kind kind) {
    return (frag_texture_shape){kind,
                                image->width,
                                image->height,
                                1,
                                format_for(image),
                                .mipmaps = true,
                                .opaque = image->opaque,
                                .linear = image->linear};
}

frag_status frag_texture_wrap(frag_texture *texture, const frag_image *image, bool mipmaps,
                              frag_error *error) {
    *texture = (frag_texture){0};
    FRAG_TRY(frag_image_check_layout(image, error));
    ptrdiff_t stride = frag_image_stride(image);
    if (((uintptr_t)image->pixels | (uintptr_t)stride) % 4 != 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "a texture's pixels and stride must be aligned to 4 bytes");
    if (llabs(stride) / 4 > INT32_MAX / image->height)
        return frag_fail(error, FRAG_ERROR_LIMIT, "a texture's rows must span less than 8 GB");
    frag_texture_shape shape = frag_shape_of(image, FRAG_TEXTURE_2D);
    shape.format = image->format;
    shape.mipmaps = mipmaps;
    return allocate(texture, shape, image, error);
}

frag_image frag_texture_layer(const frag_texture *texture, int layer) {
    const frag_texture_shape *shape = &texture->shape;
    return (frag_image){texel_address(texture, 0, layer, 0, 0),
                        shape->width,
                        shape->height,
                        texture->levels[0].stride,
                        shape->format,
                        shape->opaque,
                        shape->linear};
}

static frag_status shape_of_layers(frag_texture_shape *shape, frag_texture_kind kind,
                                   const frag_image *images, int count, frag_error *error) {
    int needed = kind == FRAG_TEXTURE_2D ? 1 : kind == FRAG_TEXTURE_CUBE ? 6 : count;
    if (count < 1 || count != needed)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%d images: a 2D texture takes 1, a cubemap 6 and the rest at least 1",
                         count);
    for (int i = 0; i < count; i++) FRAG_TRY(frag_image_check(&images[i], error));
    *shape = frag_shape_of(images, kind);
    shape->layers = count;
    for (int i = 1; i < count; i++) {
        if (images[i].width != shape->width || images[i].height != shape->height)
            return frag_fail(error, FRAG_ERROR_ARGUMENT, "image %d is %dx%d, but image 0 is %dx%d",
                             i, images[i].width, images[i].height, shape->width, shape->height);
        if (format_for(&images[i]) > shape->format) shape->format = format_for(&images[i]);
        shape->opaque &= images[i].opaque;
    }
    return FRAG_OK;
}

typedef struct layer_copy {
    const frag_texture *texture;
    const frag_image *images;
} layer_copy;

static frag_status copy_layer(void *context, int layer, int worker, frag_error *error) {
    (void)worker;
    const layer_copy *copy = context;
    frag_image to = frag_texture_layer(copy->texture, layer);
    return frag_image_copy(&to, &copy->images[layer], error);
}

frag_status frag_texture_from_images(frag_texture *texture, frag_texture_kind kind,
                                     const frag_image *images, int count, frag_cpu cpu,
                                     frag_error *error) {
    *texture = (frag_texture){0};
    frag_texture_shape shape;
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    FRAG_TRY(shape_of_layers(&shape, kind, images, count, error));
    FRAG_TRY(frag_texture_create(texture, shape, error));
    layer_copy copy = {texture, images};
    return frag_texture_finish(
        texture, frag_parallel_for(count, cpu.threads, copy_layer, &copy, error), cpu, error);
}

frag_status frag_texture_finish(frag_texture *texture, frag_status filled, frag_cpu cpu,
                                frag_error *error) {
    frag_status status = filled == FRAG_OK ? frag_texture_update(texture, cpu, error) : filled;
    if (status != FRAG_OK) frag_texture_free(texture);
    return status;
}

void frag_texture_free(frag_texture *texture) {
    free(texture->memory);
    *texture = (frag_texture){0};
}
