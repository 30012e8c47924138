/* A buffered input stream over a file or a pipe, with unlimited lookahead. A failure looks like the
 * end of the input, and frag_istream_check tells the two apart. */
#ifndef FRAG_MEDIA_ISTREAM_H
#define FRAG_MEDIA_ISTREAM_H

#include "core/file.h"
#include "image/read/cursor.h"
#include "system/handle.h"

/* Small, so that little of a frame is copied twice. */
enum { FRAG_READ_AHEAD = 4096 };

/* To wrap an open handle, set `handle` and `name` and leave the rest zero. */
typedef struct frag_istream {
    frag_handle handle;
    const char *name;
    frag_stop stop;
    bool seekable;
    uint64_t size;     /* if it is seekable */
    uint64_t position; /* of the next byte */
    /* The next bytes lie from `at` up to `end` in `small`, until a longer peek needs `large`. So
     * telling a file's format takes no allocation, whose failure would look like another format. */
    uint8_t small[FRAG_READ_AHEAD + FRAG_FILE_PADDING], *large;
    size_t at, end, large_size;
    bool ended;  /* a read has found the end */
    int failure; /* a value of errno */
} frag_istream;

/* "-" is standard input. The path must outlive the input stream. */
frag_status frag_istream_open(frag_istream *in, const char *path, frag_stop stop,
                              frag_error *error);

/* Harmless if it is zeroed, or if opening it failed. */
void frag_istream_close(frag_istream *in);

/* The next `size` bytes, or all that are left. They stay valid until the next peek or read, and a
 * decoder may load past their end, as with FRAG_FILE_PADDING. */
frag_cursor frag_istream_peek(frag_istream *in, size_t size);

static inline bool frag_istream_at_end(frag_istream *in) {
    const frag_cursor next = frag_istream_peek(in, 1);
    return next.at == next.end;
}

/* Returns how many bytes it read, which is `size` unless they end first. */
size_t frag_istream_read(frag_istream *in, void *to, size_t size);

/* -1 at the end. */
int frag_istream_byte(frag_istream *in);

/* Each is false if the bytes end first. */
bool frag_istream_skip(frag_istream *in, uint64_t size);
bool frag_istream_seek(frag_istream *in, uint64_t position);

/* FRAG_OK unless reading has failed or was cancelled. */
frag_status frag_istream_check(const frag_istream *in, frag_error *error);

/* For bytes that ended too soon: that failure, or else that the input is cut short. */
frag_status frag_istream_fail_cut(const frag_istream *in, frag_error *error);

#endif
