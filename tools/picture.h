/* Writing an image at another size, or in another kind of light. */
#ifndef TOOLS_PICTURE_H
#define TOOLS_PICTURE_H

#include <softfrag.h>

/* What happens between linear light and display values. */
typedef enum tone {
    TONE_AUTO,   /* filmic if anything is brighter than white, else srgb */
    TONE_FILMIC, /* a tone map, and sRGB's curve */
    TONE_SRGB,   /* the curve alone, which a way there and back undoes */
    TONE_NONE,
} tone;

typedef struct picture_options {
    frag_write_options writing; /* with the size */
    tone tone;                  /* not TONE_AUTO */
    float exposure;             /* stops added to linear light on its way to display values */
    frag_stop cancel;
} picture_options;

tone tone_for(const frag_image *image, float exposure);

frag_status write_picture(const frag_image *image, const char *path, const picture_options *options,
                          frag_error *error);

#endif
