/* Writing an image at another size, or in another kind of light. */
#ifndef TOOLS_PICTURE_H
#define TOOLS_PICTURE_H

#include "image/frames.h"

#include <softfrag.h>

/* What happens between linear light and display values. */
typedef enum tone {
    TONE_AUTO,   /* filmic if anything is brighter than white, else srgb */
    TONE_FILMIC, /* a tone map, and sRGB's curve */
    TONE_SRGB,   /* the curve alone, which a way there and back undoes */
    TONE_NONE,
} tone;

typedef struct picture_options {
    frag_write_options writing; /* a size of 0 is the image's */
    tone tone;                  /* TONE_AUTO only where both have one kind of light */
    float exposure;             /* stops added to linear light on its way to display values */
} picture_options;

tone tone_for(const frag_image *image, float exposure);

/* These two leave the file for close_outputs to finish. The second starts from the first frame. */
frag_status write_picture(const frag_image *image, const char *path, picture_options options,
                          frag_error *error);
frag_status write_frames(frag_frames *frames, const char *path, picture_options options,
                         frag_error *error);

/* Writes an image as it is, and finishes the file. */
frag_status save_picture(const frag_image *image, const char *path, frag_cpu cpu,
                         frag_error *error);

#endif
