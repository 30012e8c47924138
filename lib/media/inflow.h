/* Reading a file or a pipe from front to back, with a look at the bytes to come. A failure counts
 * as the end of the bytes, and frag_inflow_check tells the two apart. */
#ifndef FRAG_MEDIA_INFLOW_H
#define FRAG_MEDIA_INFLOW_H

#include "image/read/cursor.h"
#include "system/handle.h"

/* Zeros, a handle and a name are an inflow at its start. */
typedef struct frag_inflow {
    frag_handle handle;
    const char *name;
    frag_stop stop;
    bool seekable;
    uint64_t size;     /* if it is seekable */
    uint64_t position; /* of the next byte */
    uint8_t *buffer;   /* holds the next bytes, from `at` up to `end` */
    size_t at, end, capacity;
    bool ended;  /* a read has found the end */
    int failure; /* a value of errno */
} frag_inflow;

/* "-" is standard input. The path must outlive the inflow. */
frag_status frag_inflow_open(frag_inflow *in, const char *path, frag_stop stop, frag_error *error);

/* Harmless if it is zeroed, or if opening it failed. */
void frag_inflow_close(frag_inflow *in);

/* The next `size` bytes, or all that are left. They stay valid until the next look or read, and a
 * decoder may load past their end, as with FRAG_FILE_PADDING. */
frag_cursor frag_inflow_peek(frag_inflow *in, size_t size);

static inline bool frag_inflow_is_over(frag_inflow *in) {
    const frag_cursor next = frag_inflow_peek(in, 1);
    return next.at == next.end;
}

/* Returns how many bytes it read, which is `size` unless they end first. */
size_t frag_inflow_read(frag_inflow *in, void *to, size_t size);

/* -1 at the end. */
int frag_inflow_byte(frag_inflow *in);

/* Each is false if the bytes end first. */
bool frag_inflow_skip(frag_inflow *in, uint64_t size);
bool frag_inflow_seek(frag_inflow *in, uint64_t position);

/* FRAG_OK unless reading has failed or was cancelled. */
frag_status frag_inflow_check(const frag_inflow *in, frag_error *error);

/* For bytes that ended too soon: that failure, or else that the input is cut short. */
frag_status frag_inflow_fail_cut(const frag_inflow *in, frag_error *error);

#endif
