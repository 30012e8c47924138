#include "core/image.h"

#include "core/cpu.h"
#include "core/error.h"
#include "core/rows.h"
#include "core/util.h"
#include "system/memory.h"

#include <stdlib.h>

size_t frag_pixel_size(frag_format format) { return FRAG_PIXEL_SIZE(format); }

frag_status frag_size_check(int width, int height, frag_error *error) {
    if (width >= 1 && height >= 1 && width <= FRAG_MAX_SIDE && height <= FRAG_MAX_SIDE)
        return FRAG_OK;
    return frag_fail(error, width < 1 || height < 1 ? FRAG_ERROR_ARGUMENT : FRAG_ERROR_LIMIT,
                     "size %dx%d: each side must be 1 to %d pixels", width, height, FRAG_MAX_SIDE);
}

frag_status frag_image_check_layout(const frag_image *image, frag_error *error) {
    if (!image || !image->pixels)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the image has no pixels");
    FRAG_TRY(frag_size_check(image->width, image->height, error));
    if ((unsigned)image->format > FRAG_DEPTH32F)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the image has an unknown format");
    size_t pixel = frag_pixel_size(image->format), stride = (size_t)llabs(frag_image_stride(image));
    if (stride < pixel * (size_t)image->width)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a stride of %zu bytes cannot hold %d pixels",
                         stride, image->width);
    size_t channel = image->format == FRAG_DEPTH32F ? pixel : pixel / 4;
    if (((uintptr_t)image->pixels | stride) % channel != 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "the image's pixels and stride must be aligned to %zu bytes", channel);
    return FRAG_OK;
}

frag_status frag_image_check(const frag_image *image, frag_error *error) {
    FRAG_TRY(frag_image_check_layout(image, error));
    if (image->format != FRAG_DEPTH32F) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "the image holds depths, and colours are needed: copy it to another format");
}

void *frag_zeroed(size_t size) {
    void *block = calloc(size, 1);
    frag_prefer_huge_pages(block, size);
    return block;
}

/* calloc gets fresh pages without touching them, but does not align to a cache line. So the pixels
 * start a little way into the block, and the byte before them says how far. */
frag_status frag_image_create(frag_image *image, int width, int height, frag_format format,
                              frag_error *error) {
    *image = (frag_image){0};
    FRAG_TRY(frag_size_check(width, height, error));
    if ((int64_t)width * height > FRAG_MAX_PIXELS)
        return frag_fail(error, FRAG_ERROR_LIMIT,
                         "size %dx%d: an image in memory may have at most %d pixels", width, height,
                         FRAG_MAX_PIXELS);
    size_t stride = (size_t)width * frag_pixel_size(format);
    unsigned char *block = frag_zeroed(stride * (size_t)height + 2 * FRAG_CACHE_LINE);
    if (!block) return frag_fail_memory(error);
    size_t skip = FRAG_CACHE_LINE - (uintptr_t)block % FRAG_CACHE_LINE;
    block[skip - 1] = (unsigned char)skip;
    *image = (frag_image){block + skip, width, height, (ptrdiff_t)stride, .format = format};
    return FRAG_OK;
}

void frag_image_free(frag_image *image) {
    unsigned char *pixels = image->pixels;
    if (pixels) free(pixels - pixels[-1]);
    *image = (frag_image){0};
}

ptrdiff_t frag_image_stride(const frag_image *image) {
    return image->stride ? image->stride : image->width * (ptrdiff_t)frag_pixel_size(image->format);
}

void *frag_image_row(const frag_image *image, int y) {
    return (char *)image->pixels + y * frag_image_stride(image);
}

frag_image frag_image_view(const frag_image *image, frag_rect part) {
    frag_image view = *image;
    view.pixels =
        (char *)frag_image_row(image, part.y) + (size_t)part.x * frag_pixel_size(image->format);
    view.width = part.width;
    view.height = part.height;
    view.stride = frag_image_stride(image);
    return view;
}

frag_status frag_image_copy(const frag_image *to, const frag_image *from, frag_error *error) {
    FRAG_TRY(frag_image_check_layout(from, error));
    FRAG_TRY(
        (from->format == FRAG_DEPTH32F ? frag_image_check_layout : frag_image_check)(to, error));
    if (to->width != from->width || to->height != from->height)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "cannot copy a %dx%d image into one of %dx%d",
                         from->width, from->height, to->width, to->height);
    frag_floats saved = frag_floats_enter();
    frag_rows_convert(frag_isa_best(), to, from);
    frag_floats_leave(&saved);
    return FRAG_OK;
}
