/* The files that ffmpeg is given to read. They are told by their first bytes, and never left for
 * ffmpeg to guess, since it would follow a playlist to other files and hosts. */
#ifndef FRAG_MEDIA_FFMPEG_CONTAINER_H
#define FRAG_MEDIA_FFMPEG_CONTAINER_H

#include "media/ffmpeg/truncation.h"

typedef struct frag_container {
    const char *demuxers;
    bool sound_only;
    bool indexed;                    /* ffmpeg can seek to a key frame in it */
    bool declares_length;            /* its header has the sound's exact duration */
    frag_truncation_check *is_whole; /* optional */
} frag_container;

/* NULL if it is none of them. */
const frag_container *frag_container_of(frag_istream *in);

#endif
