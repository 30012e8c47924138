/* A thread that reads a source's next pictures while the last one is shaded. */
#ifndef FRAG_MEDIA_CLIP_READAHEAD_H
#define FRAG_MEDIA_CLIP_READAHEAD_H

#include "media/clip/source.h"
#include "system/threads.h"

enum { FRAG_FRAMES_AHEAD = 2 };

/* One thread at a time may call it, and it must stay in place. */
typedef struct frag_readahead {
    frag_source *source;
    frag_thread thread;
    bool running;

    frag_mutex lock; /* guards the rest, but for the frame that is being read */
    frag_condition changed;
    frag_source_frame frames[FRAG_FRAMES_AHEAD];
    int first, count;
    bool over, quitting;
    frag_status status; /* of the read that set `over` */
    frag_error error;
    frag_stop stop; /* the caller's, while it waits */
} frag_readahead;

void frag_readahead_start(frag_readahead *ahead, frag_source *source);

/* Swaps `frame` for the next one. It is left as it is, and `*found` false, after the last. Until
 * `eager` is set there is no thread, and the picture is read here. */
frag_status frag_readahead_next(frag_readahead *ahead, frag_source_frame *frame, bool eager,
                                bool *found, frag_stop stop, frag_error *error);

/* Drops what has been read, and moves the source. */
frag_status frag_readahead_seek(frag_readahead *ahead, double position, frag_stop stop,
                                frag_error *error);

/* Leaves the source to the caller. */
void frag_readahead_end(frag_readahead *ahead);

void frag_source_frame_free(frag_source_frame *frame);

#endif
