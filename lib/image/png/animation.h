/* APNG: each frame draws a rectangle over what the frames before it left. */
#ifndef FRAG_IMAGE_PNG_ANIMATION_H
#define FRAG_IMAGE_PNG_ANIMATION_H

#include "image/png/read.h"

/* Hands over a file in parts, so that only one need be in memory. The first runs from the signature
 * past the still picture's data. Each ends before an fcTL chunk, with IEND, or where the file is
 * cut, and must stay valid until the next is asked for. */
typedef struct frag_apng_parts {
    frag_status (*next)(void *user, frag_cursor *part, frag_error *error);
    void *user;
} frag_apng_parts;

/* What the frames that have been read add up to. */
typedef struct frag_apng_totals {
    int frames;
    double fps;                /* 0 if their delays differ */
    double duration, shortest; /* in seconds */
} frag_apng_totals;

typedef struct frag_apng {
    int count;
    frag_apng_totals so_far;
    bool opaque; /* the transparent background has not shown; a caller that knows may clear it */

    frag_png_file file;
    frag_isa isa;
    frag_apng_parts parts;
    frag_cursor chunks; /* those of this part that are not yet read */
    uint32_t sequence;  /* the number that the next fcTL or fdAT must have */
    bool has_gaps;      /* the background shows wherever the next frame does not draw */
    frag_image screen;
    frag_image covered; /* what takes the place of the frame being drawn, once it has been shown */
} frag_apng;

/* Whether the bytes start an animated PNG. */
bool frag_is_apng(frag_cursor in);

/* For a file in memory, which must outlive the animation. Checks all of its chunks, moves past
 * them, and gives the totals of all the frames. */
frag_status frag_apng_open(frag_apng *animation, frag_cursor *in, frag_isa isa,
                           frag_apng_totals *totals, frag_error *error);

/* For a file in parts. Reads only the first; the others are checked as their frames are read. */
frag_status frag_apng_open_parts(frag_apng *animation, frag_apng_parts parts, frag_isa isa,
                                 frag_error *error);

/* Frees what either has opened, also after a failure. */
void frag_apng_close(frag_apng *animation);

/* Checks the remaining frames and adds them to the totals, without decoding them. */
frag_status frag_apng_skip_rest(frag_apng *animation, frag_error *error);

/* Gives the canvas the next frame, whole. */
frag_status frag_apng_next(frag_apng *animation, frag_canvas *canvas, frag_error *error);

#endif
