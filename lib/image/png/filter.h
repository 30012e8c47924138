/* PNG's row filters. */
#ifndef FRAG_IMAGE_PNG_FILTER_H
#define FRAG_IMAGE_PNG_FILTER_H

#include <softfrag/base.h>

/* Rows need this many zeros before them, and as much room after them, as does the result. */
enum { FRAG_FILTER_MARGIN = 64 };

typedef struct frag_filter_rows {
    const uint8_t *row;
    const uint8_t *above; /* NULL for a band's first row, as the one above is on another thread */
    size_t size, pixel_size;
    size_t sampling; /* the filters are tried on one part in this many */
    size_t y;        /* moves the sample from row to row */
} frag_filter_rows;

/* Writes the number of the filter that seems best, and then the filtered row. */
void frag_filter_row(uint8_t *filtered, const frag_filter_rows *rows, frag_isa isa);

#endif
