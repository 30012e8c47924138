/* Reading every frame of a file: those of an APNG, or whole pictures one after another, as a writer
 * puts them in a PPM or PAM file or on standard output. Any other file has one frame. */
#ifndef FRAG_IMAGE_FRAMES_H
#define FRAG_IMAGE_FRAMES_H

#include <softfrag/reader.h>

typedef struct frag_frames {
    int count;
    bool timed; /* the file says how long its frames last */
    double fps; /* if so, and they all last equally long; otherwise 0 */
    /* The current frame. All have one size, format and set of flags. The caller may free it early.
     */
    frag_image image;
    struct frag_frame_source *source;
} frag_frames;

/* Reads the file and its first frame. `path` must outlive the frames, which frag_frames_close
 * frees, also after a failure. */
frag_status frag_frames_open(frag_frames *frames, const char *path, frag_error *error);

/* Moves to the next frame. Call it at most count - 1 times. */
frag_status frag_frames_next(frag_frames *frames, frag_error *error);

/* Zeroed frames are harmless. */
void frag_frames_close(frag_frames *frames);

#endif
