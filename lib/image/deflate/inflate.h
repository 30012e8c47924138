/* Unpacking a zlib stream (RFC 1950 and 1951), a piece at a time so that it stays in the cache. */
#ifndef FRAG_IMAGE_DEFLATE_INFLATE_H
#define FRAG_IMAGE_DEFLATE_INFLATE_H

#include "image/read/cursor.h"

enum {
    FRAG_INFLATE_PADDING = 32,     /* readable bytes that follow the input, and each piece */
    FRAG_INFLATE_MAX_RATIO = 1032, /* two bits can stand for 258 bytes */
};

typedef struct frag_inflate_reader {
    /* Takes what it can of the piece, by moving its cursor. The rest starts the next piece. */
    frag_status (*take)(void *context, frag_cursor *piece, frag_error *error);
    void *context;
    size_t record_size; /* it leaves fewer bytes than this */
} frag_inflate_reader;

frag_status frag_inflate(frag_cursor in, frag_inflate_reader reader, frag_isa isa,
                         frag_error *error);

#endif
