/* How two images differ. Distances are in levels of an 8-bit channel, 1/255, whatever the images'
 * formats, and alpha counts. Images of two sizes are never the same, and a NaN differs from
 * everything. */
#ifndef SOFTFRAG_COMPARE_H
#define SOFTFRAG_COMPARE_H

#include <softfrag/image.h>

/* All zeros asks for equal pixels. */
typedef struct frag_tolerance {
    double levels; /* a pixel differs if any channel is further off than this */
    int pixels;    /* how many may */
} frag_tolerance;

/* The numbers are zeros if the sizes differ. */
typedef struct frag_difference {
    bool same;              /* within the tolerance */
    int different, unequal; /* pixels that are past the tolerance, and that differ at all */
    float worst;            /* the greatest distance; infinite for a NaN */
    int worst_x, worst_y;   /* from the top left */
    int frame;              /* that the numbers are about */
    char text[256];         /* all this as a sentence */
} frag_difference;

/* Unless `map` is NULL or the sizes differ, it gets a picture of `a` in grey, with the differences
 * in red to yellow, or in blue where they are within the tolerance. The caller releases it with
 * frag_image_free, also after a failure. */
FRAG_API frag_status frag_image_compare(frag_difference *result, const frag_image *a,
                                        const frag_image *b, frag_tolerance allowed,
                                        frag_image *map, frag_error *error);

/* The same for every frame of two files, each within the tolerance. The result is about the first
 * frame that differs, or else the one that is furthest off. `threads` is 0 for the default. */
FRAG_API frag_status frag_file_compare(frag_difference *result, const char *a, const char *b,
                                       frag_tolerance allowed, int threads, frag_image *map,
                                       frag_error *error);

#endif
