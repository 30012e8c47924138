#include "core/rows.h"

#include "core/image.h"

#include <string.h>

#include <softfrag/lanes.h>

/* The two formats must differ. */
LANE_FN void convert_lanes(void *to, frag_format to_format, const void *from,
                           frag_format from_format) {
    vuint words[4] = {0};
    if (from_format == FRAG_DEPTH32F) {
        vfloat depth = as_float(load_lanes(from));
        FRAG_(encode_pixels)(to_format, make4(depth, depth, depth, 1), words);
    } else if (FRAG_PIXEL_SIZE(to_format) == 4 && FRAG_PIXEL_SIZE(from_format) == 4) {
        words[0] = FRAG_(order_bytes)(FRAG_BGRA8, load_lanes(from));
    } else {
        FRAG_(encode_pixels)(to_format, load_pixels(from_format, from), words);
    }
    for (size_t i = 0; i < FRAG_PIXEL_SIZE(to_format) / 4; i++)
        store_lanes((char *)to + i * sizeof(vuint), words[i]);
}

LANE_ENTRY(void, convert_row, char *to, frag_format to_format, const char *from,
           frag_format from_format, size_t count) {
    size_t to_size = frag_pixel_size(to_format), from_size = frag_pixel_size(from_format), x = 0;
    for (; x + FRAG_LANES <= count; x += FRAG_LANES)
        convert_lanes(to + x * to_size, to_format, from + x * from_size, from_format);
    if (x == count) return;
    char tail[4 * sizeof(vuint)] = {0};
    memcpy(tail, from + x * from_size, (count - x) * from_size);
    convert_lanes(tail, to_format, tail, from_format);
    memcpy(to + x * to_size, tail, (count - x) * to_size);
}

/* Every format's pixel divides a vector, so the last store may overlap the one before. */
LANE_ENTRY(void, fill_rows, const frag_image *image, const void *pixel) {
    size_t size = frag_pixel_size(image->format), length = size * (size_t)image->width;
    vuint pattern = gather(pixel, lane_index() & (int)(size / 4 - 1));
    ptrdiff_t stride = frag_image_stride(image);
    for (int y = 0; y < image->height; y++) {
        char *row = (char *)image->pixels + y * stride;
        if (length < sizeof pattern) {
            memcpy(row, &(vuint[]){pattern}, length);
            continue;
        }
        /* After the first store, the rest are aligned if whole pixels allow it. */
        size_t at = (sizeof pattern - (uintptr_t)row % sizeof pattern) & ~(size - 1);
        store_lanes(row, pattern);
        for (; at + sizeof pattern < length; at += sizeof pattern) store_lanes(row + at, pattern);
        store_lanes(row + length - sizeof pattern, pattern);
    }
}

#if FRAG_LAST_TARGET
void frag_rows_convert(frag_isa isa, const frag_image *to, const frag_image *from) {
    for (int y = 0; y < to->height; y++) {
        char *to_row = frag_image_row(to, y), *from_row = frag_image_row(from, y);
        if (to->format == from->format)
            memmove(to_row, from_row, (size_t)to->width * frag_pixel_size(to->format));
        else
            frag_dispatch(isa, convert_row)(to_row, to->format, from_row, from->format,
                                            (size_t)to->width);
    }
}

void frag_rows_fill(frag_isa isa, const frag_image *image, const void *pixel) {
    frag_dispatch(isa, fill_rows)(image, pixel);
}
#endif
