#include "image/read/canvas.h"

#include "core/error.h"
#include "core/image.h"
#include "core/util.h"
#include "system/memory.h"

#include <string.h>

enum { BAND_ROWS = 16 }; /* turned on its side, a band fills whole cache lines */

static frag_status allocate(frag_reading *reading, frag_image shape, frag_error *error) {
    frag_image *image = &reading->image;
    if (reading->provide) {
        *image = shape;
        return reading->provide(reading->context, image, error);
    }
    FRAG_TRY(frag_image_create(image, shape.width, shape.height, shape.format, error));
    image->opaque = shape.opaque;
    image->linear = shape.linear;
    return FRAG_OK;
}

frag_status frag_canvas_open(frag_canvas *canvas, frag_image shape, frag_orientation orientation,
                             frag_error *error) {
    if (canvas->reading->find_end_only && canvas->reading->end) return FRAG_ERROR_CANCELLED;
    int length = shape.width, rows = shape.height;
    canvas->orientation = orientation;
    canvas->rows = rows;
    if (orientation.by_columns || orientation.from_right)
        FRAG_TRY(frag_image_create(&canvas->band, length, frag_int_min(rows, BAND_ROWS),
                                   shape.format, error));
    if (orientation.by_columns) shape.width = rows, shape.height = length;
    return allocate(canvas->reading, shape, error);
}

void *frag_canvas_row(const frag_canvas *canvas) {
    int y = canvas->done;
    if (canvas->band.pixels) return frag_image_row(&canvas->band, y % BAND_ROWS);
    return frag_image_row(&canvas->reading->image,
                          canvas->orientation.from_bottom ? canvas->rows - 1 - y : y);
}

static void copy_pixels(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                        int count, ptrdiff_t size) {
    if (size == 4)
        for (int i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, 4);
    else
        for (int i = 0; i < count; i++)
            memcpy(to + i * to_step, from + i * from_step, (size_t)size);
}

/* Copies the band, which has `count` of the file's rows from `first` on, to its place. */
static void turn_band(const frag_canvas *canvas, int first, int count) {
    const frag_image *image = &canvas->reading->image, *band = &canvas->band;
    frag_orientation orientation = canvas->orientation;
    ptrdiff_t size = (ptrdiff_t)frag_pixel_size(image->format), stride = frag_image_stride(image);
    ptrdiff_t across = orientation.from_right ? -size : size;
    ptrdiff_t down = orientation.from_bottom ? -stride : stride;
    char *corner = frag_image_row(image, orientation.from_bottom ? image->height - 1 : 0);
    if (orientation.from_right) corner += (image->width - 1) * size;
    /* Either way the inner loop runs along the picture's rows, as that is kind to the cache. */
    if (orientation.by_columns)
        for (int x = 0; x < band->width; x++)
            copy_pixels(corner + x * down + first * across, across, (char *)band->pixels + x * size,
                        frag_image_stride(band), count, size);
    else
        for (int y = 0; y < count; y++)
            copy_pixels(corner + (first + y) * down, across, frag_image_row(band, y), size,
                        band->width, size);
}

/* Releases the pages of the file that have been decoded, so that file and picture are never both
 * whole in memory. */
void frag_canvas_forget(frag_canvas *canvas, const uint8_t *unread) {
    if (!canvas->file) return;
    size_t skip = -(uintptr_t)canvas->file % FRAG_FORGOTTEN_SIZE;
    size_t size = (size_t)(unread - canvas->file);
    if (size < skip + FRAG_FORGOTTEN_SIZE) return;
    size = (size - skip) / FRAG_FORGOTTEN_SIZE * FRAG_FORGOTTEN_SIZE;
    frag_pages_discard(canvas->file + skip, size);
    canvas->file += skip + size;
}

void frag_canvas_advance(frag_canvas *canvas, const uint8_t *unread) {
    int count = canvas->done % BAND_ROWS + 1, end = ++canvas->done;
    if (count < BAND_ROWS && end < canvas->rows) return;
    if (canvas->band.pixels) turn_band(canvas, end - count, count);
    const frag_reading *reading = canvas->reading;
    if (reading->finished && !canvas->orientation.by_columns)
        reading->finished(reading->context,
                          canvas->orientation.from_bottom ? canvas->rows - end : end - count,
                          count);
    frag_canvas_forget(canvas, unread);
}

frag_status frag_canvas_copy(frag_canvas *canvas, const frag_image *image,
                             frag_orientation orientation, frag_error *error) {
    frag_image shape = *image;
    shape.pixels = NULL, shape.stride = 0;
    FRAG_TRY(frag_canvas_open(canvas, shape, orientation, error));
    for (int y = 0; y < image->height; y++) {
        memcpy(frag_canvas_row(canvas), frag_image_row(image, y),
               (size_t)image->width * frag_pixel_size(image->format));
        frag_canvas_advance(canvas, canvas->file);
    }
    return FRAG_OK;
}
