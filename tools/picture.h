/* Writing an image, resized and tone-mapped if the options ask. */
#ifndef TOOLS_PICTURE_H
#define TOOLS_PICTURE_H

#include <softfrag.h>

typedef struct picture_options {
    frag_write_options writing; /* a size of 0 is the image's */
    frag_tone tone;
    float exposure;
} picture_options;

/* These two leave the file for close_outputs to finish. The second starts from the first frame. */
frag_status write_picture(const frag_image *image, const char *path, picture_options options,
                          frag_error *error);
frag_status write_frames(frag_frames *frames, const char *path, picture_options options,
                         frag_error *error);

/* Writes an image as it is, and finishes the file. */
frag_status save_picture(const frag_image *image, const char *path, frag_cpu cpu,
                         frag_error *error);

#endif
