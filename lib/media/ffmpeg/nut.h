/* Enough of NUT, ffmpeg's own container, to read one stream of raw frames from a pipe. It is the
 * only one in which they come with their exact times. */
#ifndef FRAG_MEDIA_FFMPEG_NUT_H
#define FRAG_MEDIA_FFMPEG_NUT_H

#include "media/istream.h"

typedef struct frag_nut_code {
    uint64_t flags, size_step, size, reserved, prefix;
    int64_t ticks;
} frag_nut_code;

/* All zeros is the start of a stream. */
typedef struct frag_nut {
    double tick; /* in seconds */
    int low_bits;
    frag_nut_code codes[256];
    uint8_t prefixes[128][1 + 16]; /* the size, and bytes that a small frame may leave out */

    /* The frame whose header has been read. */
    int64_t ticks;
    uint64_t size;
    const uint8_t *prefix;
} frag_nut;

/* Reads up to the next frame's contents. False at the end, or if the stream makes no sense. */
bool frag_nut_next(frag_nut *nut, frag_istream *in);

/* Reads those `size` bytes. */
bool frag_nut_read(const frag_nut *nut, frag_istream *in, uint8_t *frame);

#endif
