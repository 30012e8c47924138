/* The one thing that a picture needs of its Exif block, which is laid out as TIFF. */
#ifndef FRAG_IMAGE_READ_EXIF_H
#define FRAG_IMAGE_READ_EXIF_H

#include "image/read/canvas.h"
#include "image/read/cursor.h"

/* Upright if the block says nothing clear. */
frag_orientation frag_exif_orientation(frag_cursor in);

#endif
