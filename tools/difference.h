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

/* Compares every frame of two files, each within the tolerance. Images of two sizes are never the
 * same, and a NaN differs from everything. The verdict is on the first frame that differs, or else
 * on the one that is furthest off. Unless `map` is NULL or that frame's sizes differ, it gets a
 * picture of where, which the caller frees, also after a failure. `threads` is 0 for the default.
 */
frag_status judge_files(const char *a, const char *b, tolerance allowed, int threads,
                        verdict *result, frag_image *map, frag_error *error);

#endif
