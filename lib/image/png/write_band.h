/* Filtering and compressing one band of a PNG, apart from all others. */
#ifndef FRAG_IMAGE_PNG_WRITE_BAND_H
#define FRAG_IMAGE_PNG_WRITE_BAND_H

#include "image/write/encoder.h"

/* What frag_png_encode leaves in a band's scratch. */
typedef struct frag_png_band {
    uint32_t crc, adler; /* of the data, and of the filtered rows that it inflates to */
    size_t size, filtered_size;
    uint8_t data[]; /* a piece of the frame's deflate stream */
} frag_png_band;

void frag_png_plan(frag_encoder *encoder);
frag_status frag_png_encode(const frag_encoder *encoder, const frag_band *band, frag_error *error);

#endif
