/* Where a decoder puts its rows, in the file's order. The canvas turns them upright, tells whoever
 * lent the memory, and gives back the part of the file that has been read. */
#ifndef FRAG_IMAGE_READ_CANVAS_H
#define FRAG_IMAGE_READ_CANVAS_H

#include "image/reader.h"

/* The file is given back by whole huge pages, as splitting one is slow. */
enum { FRAG_FORGOTTEN_SIZE = 2 << 20 };

/* How a file's pixels lie in the picture. All false is left to right, from the top row down. */
typedef struct frag_orientation {
    bool from_right, from_bottom; /* the corner of the first pixel */
    bool by_columns;              /* what the file calls a row is one of the picture's columns */
} frag_orientation;

typedef struct frag_canvas {
    frag_reading *reading;
    frag_isa isa;  /* not FRAG_ISA_BEST */
    uint8_t *file; /* what is left of it, or NULL if its memory is the caller's */
    frag_orientation orientation;
    int rows, done;  /* of the file's rows */
    frag_image band; /* rows on their way to being turned, if they need that */
} frag_canvas;

/* Makes the picture. `shape` has the size of the file's rows, before they are turned. Call this
 * only once the file has proved able to fill it, so that a few bytes cannot claim gigabytes. */
frag_status frag_canvas_open(frag_canvas *canvas, frag_image shape, frag_orientation orientation,
                             frag_error *error);

/* Opens the canvas and gives it all the rows of `image`. */
frag_status frag_canvas_copy(frag_canvas *canvas, const frag_image *image,
                             frag_orientation orientation, frag_error *error);

/* The memory for the file's next row. */
void *frag_canvas_row(const frag_canvas *canvas);

/* Says that the row is complete, and that no byte of the file before `unread` is needed again. */
void frag_canvas_advance(frag_canvas *canvas, const uint8_t *unread);

/* The second half of that alone, for a decoder that fills reading->image in an order of its own. */
void frag_canvas_forget(frag_canvas *canvas, const uint8_t *unread);

#endif
