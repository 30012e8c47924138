/* Where a clip's pictures come from:
 *
 *     clip.c        opens a source, and finds the picture for a time
 *     readahead.c   the thread that keeps a few pictures waiting
 *     movie.c       video and GIF, through ffmpeg
 *     raw.c         Y4M, and frames with no header
 *     pictures.c    image files end to end, as on a pipe
 *     animation.c   APNG
 *     sequence.c    numbered files
 */
#ifndef FRAG_MEDIA_CLIP_SOURCE_H
#define FRAG_MEDIA_CLIP_SOURCE_H

#include "core/error.h"
#include "image/reader.h"
#include "media/istream.h"
#include "media/planes/planes.h"

#include <softfrag/clip.h>

/* One picture as it was read. Its memory is reused for a later one. */
typedef struct frag_source_frame {
    double start, end;    /* of the time that it is shown, in the source's units */
    uint8_t *planes;      /* if the source has planes; they are converted only if they are shown */
    frag_texture texture; /* otherwise; its mipmaps are not yet built */
} frag_source_frame;

typedef struct frag_source frag_source;

/* Each kind's struct starts with this one. Only one thread at a time calls it. */
struct frag_source {
    /* Sets the frame's times, or leaves them equal if there are no more pictures. */
    frag_status (*read)(frag_source *source, frag_source_frame *frame, frag_error *error);
    /* Goes to a picture that starts at or before `position`, which is less than the length, also
     * after a failure. NULL for a pipe. */
    frag_status (*seek)(frag_source *source, double position, frag_error *error);
    void (*close)(frag_source *source); /* optional; it frees neither `in` nor the struct */

    frag_istream in;
    frag_clip_info info; /* the size may be left to the first picture */
    frag_planes planes;  /* zeros if pictures are decoded into textures */
    bool timed;          /* its unit is the second, and not the picture */
    bool loops;          /* by default */
    double length;       /* in those units; INFINITY for a pipe */
    double seek_cost;    /* a skip shorter than this is quicker by reading on */
    frag_sound sound;
    char name[FRAG_MAX_PATH];
};

/* Allocates a kind's zeroed struct, and moves the input stream into it. NULL if memory runs out. */
void *frag_source_create(frag_source **source, size_t size, frag_istream *in);
void frag_source_free(frag_source *source);

/* Each leaves `*source` for the caller to free, also after a failure. */
frag_status frag_movie_open(frag_source **source, frag_istream *in, frag_error *error);
frag_status frag_y4m_open(frag_source **source, frag_istream *in, frag_error *error);
frag_status frag_raw_open(frag_source **source, frag_istream *in, const frag_clip_options *options,
                          frag_error *error);
frag_status frag_pictures_open(frag_source **source, frag_istream *in, frag_error *error);
frag_status frag_animation_open(frag_source **source, frag_istream *in, frag_error *error);
frag_status frag_sequence_open(frag_source **source, const char *pattern, frag_error *error);

/* These look at a file's start. The last reads on, so it is not for pipes. */
bool frag_starts_y4m(frag_istream *in);
bool frag_starts_animation(frag_istream *in);
bool frag_has_several_pictures(frag_istream *in);

/* Moves to the image file that follows another, if there is one. */
bool frag_find_next_picture(frag_istream *in);

/* For a decoder to put its picture into the frame's texture. */
frag_reading frag_reading_into(frag_source_frame *frame);

/* Leaves the texture as it is if it suits such an image, and otherwise replaces it. */
frag_status frag_texture_fit(frag_texture *texture, const frag_image *image, frag_error *error);

/* Gives the frame memory for the source's planes, unless it has some. */
frag_status frag_source_frame_reserve(const frag_source *source, frag_source_frame *frame,
                                      frag_error *error);

#endif
