/* Walking through a file in memory without leaving it. */
#ifndef FRAG_IMAGE_READ_CURSOR_H
#define FRAG_IMAGE_READ_CURSOR_H

#include <softfrag/base.h>

#include "image/endian.h"

typedef struct frag_cursor {
    const uint8_t *at, *end;
} frag_cursor;

static inline size_t frag_cursor_left(const frag_cursor *in) { return (size_t)(in->end - in->at); }

/* The next `size` bytes, or NULL if there are fewer. */
static inline const uint8_t *frag_cursor_take(frag_cursor *in, size_t size) {
    if (frag_cursor_left(in) < size) return NULL;
    in->at += size;
    return in->at - size;
}

/* Steps over these bytes if they come next. */
static inline bool frag_cursor_match(frag_cursor *in, const void *bytes, size_t size) {
    return frag_cursor_left(in) >= size && memcmp(in->at, bytes, size) == 0 &&
           frag_cursor_take(in, size);
}
#define FRAG_CURSOR_MATCH(in, literal) frag_cursor_match(in, "" literal, sizeof(literal) - 1)

#endif
