/* Loops over a row of pixels. `isa` is one that this machine runs, not FRAG_ISA_BEST. */
#ifndef FRAG_CORE_ROWS_H
#define FRAG_CORE_ROWS_H

#include <softfrag/image.h>

/* Copies between two valid images of one size, converting the format. */
void frag_rows_convert(frag_isa isa, const frag_image *to, const frag_image *from);

/* Sets every pixel to `pixel`, which is in the image's format and may lie in the image. */
void frag_rows_fill(frag_isa isa, const frag_image *image, const void *pixel);

#endif
