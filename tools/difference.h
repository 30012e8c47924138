/* How two images differ, for `compare` and `test`. */
#ifndef TOOLS_DIFFERENCE_H
#define TOOLS_DIFFERENCE_H

#include <softfrag.h>

/* Differences are in levels of an 8-bit channel, 1/255, whatever the images' depth. */
typedef struct tolerance {
    double levels; /* a pixel differs if any channel, alpha too, is further off than this */
    int pixels;    /* how many may */
} tolerance;

typedef struct verdict {
    bool same;
    char text[256];
} verdict;

/* Images of two sizes are never the same, and a NaN differs from everything. Unless `map` is NULL
 * or the sizes differ, it gets a picture of where they differ, which the caller frees. */
frag_status judge_images(const frag_image *a, const frag_image *b, tolerance allowed,
                         verdict *result, frag_image *map, frag_error *error);

#endif
