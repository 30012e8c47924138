/* APNG: each frame draws a rectangle over what the frames before it left. */
#ifndef FRAG_IMAGE_PNG_ANIMATION_H
#define FRAG_IMAGE_PNG_ANIMATION_H

#include "image/png/read.h"

typedef struct frag_apng {
    int count;
    double fps; /* 0 if the frames' delays differ */
    /* In seconds: of all the frames, of the shortest, and of the last that was given. */
    double duration, shortest, delay;

    frag_png_file file;
    frag_isa isa;
    frag_cursor chunks; /* those not yet read */
    uint32_t sequence;  /* the number that the next fcTL or fdAT must have */
    frag_image screen;
    frag_image covered; /* what takes the place of the frame being drawn, once it has been shown */
} frag_apng;

/* Whether the bytes start an animated PNG. */
bool frag_is_apng(frag_cursor in);

/* Checks all of the file's chunks, and moves past them. Their bytes must outlive the animation,
 * which frag_apng_close frees, also after a failure. */
frag_status frag_apng_open(frag_apng *animation, frag_cursor *in, frag_isa isa, frag_error *error);
void frag_apng_close(frag_apng *animation);

/* Gives the canvas the next frame, whole. */
frag_status frag_apng_next(frag_apng *animation, frag_canvas *canvas, frag_error *error);

#endif
