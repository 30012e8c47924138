#include "image/read/orient.h"

#include "core/image.h"
#include "image/read/cursor.h"

static void copy_pixels(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                        int count, ptrdiff_t size) {
    if (to_step == size && from_step == size)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 4)
        for (int i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, 4);
    else
        for (int i = 0; i < count; i++)
            memcpy(to + i * to_step, from + i * from_step, (size_t)size);
}

void frag_orient_rows(const frag_image *image, frag_orientation orientation, const frag_image *rows,
                      int first) {
    ptrdiff_t size = (ptrdiff_t)frag_pixel_size(image->format), stride = frag_image_stride(image);
    ptrdiff_t across = orientation.from_right ? -size : size;
    ptrdiff_t down = orientation.from_bottom ? -stride : stride;
    char *corner = frag_image_row(image, orientation.from_bottom ? image->height - 1 : 0);
    if (orientation.from_right) corner += (image->width - 1) * size;
    /* Either way the inner loop runs along the picture's rows, as that is kind to the cache. */
    if (orientation.by_columns)
        for (int x = 0; x < rows->width; x++)
            copy_pixels(corner + x * down + first * across, across, (char *)rows->pixels + x * size,
                        frag_image_stride(rows), rows->height, size);
    else
        for (int y = 0; y < rows->height; y++)
            copy_pixels(corner + (first + y) * down, across, frag_image_row(rows, y), size,
                        rows->width, size);
}

frag_orientation frag_exif_orientation(const uint8_t *tiff, size_t size) {
    enum { ORIENTATION_TAG = 0x112, ENTRY_SIZE = 12 };
    static const frag_orientation by_value[9] = {
        [2] = {.from_right = true},
        [3] = {.from_right = true, .from_bottom = true},
        [4] = {.from_bottom = true},
        [5] = {.by_columns = true},
        [6] = {.by_columns = true, .from_right = true},
        [7] = {.by_columns = true, .from_right = true, .from_bottom = true},
        [8] = {.by_columns = true, .from_bottom = true},
    };
    if (size < 8) return by_value[1];
    bool big = tiff[0] == 'M';
    int (*load16)(const uint8_t *) = big ? frag_load_be16 : frag_load_le16;
    uint32_t offset = (big ? frag_load_be32 : frag_load_le32)(tiff + 4);
    frag_cursor in = {tiff, tiff + size};
    if (!frag_cursor_take(&in, offset)) return by_value[1];
    const uint8_t *count = frag_cursor_take(&in, 2), *entry;
    for (int i = 0; count && i < load16(count) && (entry = frag_cursor_take(&in, ENTRY_SIZE)); i++)
        if (load16(entry) == ORIENTATION_TAG && load16(entry + 8) <= 8)
            return by_value[load16(entry + 8)];
    return by_value[1];
}
