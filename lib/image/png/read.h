/* The PNG decoder's parts: read_chunks.c reads the chunks, read_rows.c turns their data into
 * pixels, and unfilter.c undoes each row's prediction. */
#ifndef FRAG_IMAGE_PNG_READ_H
#define FRAG_IMAGE_PNG_READ_H

#include "image/png/format.h"
#include "image/read/decoder.h"

typedef struct frag_png_header {
    int width, height;
    int depth, channels; /* bits a sample, and samples a pixel */
    bool indexed, interlaced;
    int colours;
    uint8_t palette[256][4];
    bool transparent; /* by the palette's alpha, or where a pixel equals `key` */
    uint16_t key[3];
} frag_png_header;

/* `data` is all the IDAT chunks' contents, with the padding that frag_inflate needs. */
frag_status frag_png_read_rows(frag_reading *reading, const frag_png_header *header,
                               frag_cursor data, frag_error *error);

enum { FRAG_UNFILTER_PADDING = 16 }; /* bytes past each row's end that it reads and writes */

/* `step` is the bytes in a pixel, rounded up. False if there is no such filter. */
bool frag_png_unfilter(int filter, uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                       size_t size, size_t step);

#endif
