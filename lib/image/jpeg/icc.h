#ifndef FRAG_IMAGE_JPEG_ICC_H
#define FRAG_IMAGE_JPEG_ICC_H

#include "image/read/cursor.h"

/* Puts together the ICC profile of the JPEG file at `in`, and returns its size: 0 if there is none,
 * or a piece is missing. With `to` NULL it only measures. */
size_t frag_jpeg_profile(uint8_t *to, frag_cursor in);

#endif
