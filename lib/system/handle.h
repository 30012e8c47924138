/* Open files, pipes and devices. They are binary, and no child process inherits them. A failure
 * sets errno, to ECANCELED if `stop` ended a wait for another process. */
#ifndef FRAG_SYSTEM_HANDLE_H
#define FRAG_SYSTEM_HANDLE_H

#include "system/path.h"

#include <stdio.h>

/* All zeros is a closed handle. */
typedef struct frag_handle {
    bool open;
    bool pipe;
    bool shared; /* other processes have it too, so it must be left in blocking mode */
    intptr_t native;
} frag_handle;

/* A request to stop comes with no signal, so a wait asks this often. */
enum { FRAG_STOP_POLL_MS = 50 };

static inline bool frag_is_stopped(frag_stop stop) {
    return stop.requested && stop.requested(stop.user);
}

/* Opens anything for reading. If `stoppable`, it is the first read that waits for a pipe's writer,
 * so every read must be given a stop. */
bool frag_handle_open(frag_handle *handle, const char *path, bool stoppable);

/* Creates a file for writing, and fails with EEXIST if the name is taken. It gets the owner and
 * permissions of the file `model`, as far as the system allows, or the usual ones for NULL. */
bool frag_handle_create(frag_handle *handle, const char *path, const char *model);

/* Opens a named pipe or a device for writing. */
bool frag_handle_connect(frag_handle *handle, const char *path, frag_stop stop);

/* Handles of the caller's own, which it closes as any other. */
bool frag_handle_standard_input(frag_handle *handle);
bool frag_handle_standard_output(frag_handle *handle);

/* As with /dev/stdout, also when that is a file that the shell has opened. */
bool frag_is_standard_output(const frag_path_info *info);

frag_path_info frag_handle_info(const frag_handle *handle);

/* Waits for some bytes, and returns how many it read: 0 at the end, and -1 on failure. */
ptrdiff_t frag_handle_read(const frag_handle *handle, void *data, size_t size, frag_stop stop);

typedef struct frag_piece {
    const void *data;
    size_t size;
} frag_piece;

/* Writes all of the pieces. A pipe that nobody reads gives EPIPE, and never a signal. */
bool frag_handle_write(const frag_handle *handle, const frag_piece pieces[], int count,
                       frag_stop stop);

bool frag_handle_seek(const frag_handle *handle, uint64_t offset);

/* Harmless if it is closed already. */
bool frag_handle_close(frag_handle *handle);

/* fopen for reading, and tmpfile. */
FILE *frag_fopen(const char *path);
FILE *frag_tmpfile(void);

#endif
