/* Turning rows upright as they are decoded. */
#ifndef FRAG_IMAGE_READ_ORIENT_H
#define FRAG_IMAGE_READ_ORIENT_H

#include <softfrag/image.h>

/* How a file's pixels lie in the picture. All false is left to right, from the top row down. */
typedef struct frag_orientation {
    bool from_right, from_bottom; /* the corner of the first pixel */
    bool by_columns;              /* what the file calls a row is one of the picture's columns */
} frag_orientation;

/* Copies `rows`, which are the file's from row `first` on, to their places in `image`. */
void frag_orient_rows(const frag_image *image, frag_orientation orientation, const frag_image *rows,
                      int first);

/* From a JPEG file's Exif block, which is laid out as TIFF. Upright if it says nothing clear. */
frag_orientation frag_exif_orientation(const uint8_t *tiff, size_t size);

#endif
