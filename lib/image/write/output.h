/* A file that appears whole or not at all, or a pipe or device that is written directly. */
#ifndef FRAG_IMAGE_WRITE_OUTPUT_H
#define FRAG_IMAGE_WRITE_OUTPUT_H

#include "system/handle.h"

#include <softfrag/writer.h>

/* All zeros is a closed output. */
typedef struct frag_output {
    frag_handle file;
    frag_stop cancel;              /* ends a wait for a pipe */
    char name[FRAG_MAX_PATH];      /* for messages */
    char target[FRAG_MAX_PATH];    /* past any symbolic links */
    char temporary[FRAG_MAX_PATH]; /* empty when writing directly */
    char replaced[FRAG_MAX_PATH];  /* the old file, while it may still be wanted back */
} frag_output;

/* "-" is standard output. */
frag_status frag_output_open(frag_output *output, const char *path, frag_error *error);

frag_status frag_output_write(frag_output *output, const void *data, size_t size,
                              frag_error *error);

/* Writes several pieces in one go. */
frag_status frag_output_gather(frag_output *output, const frag_piece pieces[], int count,
                               frag_error *error);

/* Closes the output and gives the file its name. */
frag_status frag_output_commit(frag_output *output, frag_error *error);

/* The same in two steps, for files that belong together: close them all, and then install each. If
 * one fails, frag_output_revoke undoes those that were installed as `revocable`. */
frag_status frag_output_close(frag_output *output, frag_error *error);
frag_status frag_output_install(frag_output *output, bool revocable, frag_error *error);
void frag_output_revoke(frag_output *output);

/* Closes the output, if it is open, and removes its temporary files. Call this last. */
void frag_output_discard(frag_output *output);

#endif
