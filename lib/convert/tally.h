/* Counting the pixels in which two images differ. */
#ifndef FRAG_CONVERT_TALLY_H
#define FRAG_CONVERT_TALLY_H

#include <softfrag/compare.h>

/* Adds to the numbers in `sum`. The images have one size. Unless `map` is NULL, this draws the
 * differences into it, as RGBA8. */
void frag_tally(frag_difference *sum, const frag_image *a, const frag_image *b, float tolerated,
                const frag_image *map);

#endif
