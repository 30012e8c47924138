/* What a JPEG specimen holds: specimen_jpeg.c invents it and works out its picture in double
 * precision, and specimen_jpeg_file.c codes it. */
#ifndef TESTS_SPECIMEN_JPEG_H
#define TESTS_SPECIMEN_JPEG_H

#include "specimens.h"

typedef struct plane {
    int columns, rows; /* of blocks in an MCU */
    int width, height; /* in samples */
    int across;        /* blocks in a row of MCUs */
    int steps[64];     /* these two in zigzag order */
    int (*blocks)[64];
} plane;

typedef struct jpeg_plan {
    int width, height, count, orientation;
    bool transformed; /* to YCbCr */
    int mcus_across, mcus_down;
    plane planes[4];
} jpeg_plan;

void put_jpeg(buffer *out, const jpeg_plan *plan);

#endif
