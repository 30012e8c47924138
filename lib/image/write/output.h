/* A file that appears whole or not at all, or a pipe or device that is written directly. */
#ifndef FRAG_IMAGE_WRITE_OUTPUT_H
#define FRAG_IMAGE_WRITE_OUTPUT_H

#include "image/names.h"

#include <sys/uio.h>

/* All zeros is a closed output. */
typedef struct frag_output {
    bool open;
    int file;
    bool pipe;
    bool blocks; /* when the pipe is full: other processes have it too, so its mode must stay */
    frag_stop cancel;              /* ends a wait for the pipe */
    char name[FRAG_MAX_PATH];      /* for messages */
    char target[FRAG_MAX_PATH];    /* past any symbolic links */
    char temporary[FRAG_MAX_PATH]; /* empty when writing directly */
} frag_output;

/* "-" is standard output. */
frag_status frag_output_open(frag_output *output, const char *path, frag_error *error);

frag_status frag_output_write(frag_output *output, const void *data, size_t size,
                              frag_error *error);

/* Writes several pieces in one go, and uses the array up. */
frag_status frag_output_gather(frag_output *output, struct iovec *pieces, int count,
                               frag_error *error);

/* Closes the output and gives the file its name. */
frag_status frag_output_commit(frag_output *output, frag_error *error);

/* Closes the output, if it is open, and removes the temporary file. */
void frag_output_discard(frag_output *output);

#endif
