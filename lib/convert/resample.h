/* The shader that resizes an image and converts between linear light and display values. */
#ifndef FRAG_CONVERT_RESAMPLE_H
#define FRAG_CONVERT_RESAMPLE_H

#include <softfrag/convert.h>

typedef struct frag_resample_params {
    frag_texture image;
    frag_texture premultiplied; /* only if the image is resized, and some of it is transparent */
    float lod, gain;
    int taps;           /* lookups that make one sample, in a line */
    frag_vec2 tap_step; /* in uv */
    bool shrinks_x, shrinks_y;
    frag_tone tone;
} frag_resample_params;

extern const frag_shader frag_resample;

#endif
