/* Filtering and compressing one band of a PNG, apart from all others. */
#ifndef FRAG_IMAGE_WRITE_PNG_BAND_H
#define FRAG_IMAGE_WRITE_PNG_BAND_H

#include "image/write/encoder.h"

/* What frag_png_encode leaves at the start of a band's scratch. */
typedef struct frag_png_band {
    uint8_t *data; /* a piece of the frame's deflate stream */
    size_t size;
    uint32_t crc;
    size_t filtered_size; /* of what the piece inflates to */
    uint32_t adler;
} frag_png_band;

void frag_png_plan(frag_encoder *encoder);
void frag_png_encode(const frag_encoder *encoder, const frag_band *band);

#endif
