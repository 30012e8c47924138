/* Reading a whole file. Parsers and decoders work on memory. */
#ifndef FRAG_CORE_FILE_H
#define FRAG_CORE_FILE_H

#include <softfrag/descriptor.h>

/* Zero bytes that follow the contents: they end a text, and let a decoder load whole vectors. */
enum { FRAG_FILE_PADDING = 64 };

typedef struct frag_bytes {
    char *data; /* the caller frees it */
    size_t size;
} frag_bytes;

/* Reads a file or a pipe, and refuses one of more than `limit` bytes. As in fread, a signal whose
 * handler lacks SA_RESTART ends a wait on a pipe or terminal, which is how Ctrl-C gets through. */
frag_status frag_file_read(const char *path, size_t limit, frag_bytes *contents, frag_error *error);

/* Looks at a file's first MiB, and may refuse the file. */
typedef frag_status frag_screen(const char *path, frag_bytes start, frag_error *error);

/* The same, but a large file or a pipe has to pass `screen` before the rest of it is read. */
frag_status frag_file_read_screened(const char *path, size_t limit, frag_screen *screen,
                                    frag_bytes *contents, frag_error *error);

/* Sees every file that a call into the library reads, however deep the reason lies: an #include, a
 * project's media, a sky's faces. */
typedef struct frag_read_watch {
    /* Called from any thread. `contents` is empty if the file could not be read, or is streamed. */
    frag_status (*note)(void *user, const char *path, frag_bytes contents, frag_error *error);
    void *user;
    frag_stop stop; /* ends a read, also one that is waiting for a pipe */
} frag_read_watch;

/* Sets the watch, or NULL for none, for this thread and the tasks of the parallel loops that it
 * runs. Returns the one before. */
const frag_read_watch *frag_watch_reads(const frag_read_watch *next);
const frag_read_watch *frag_current_watch(void);

/* For code that opens a file itself. */
frag_status frag_note_read(const char *path, frag_bytes contents, frag_error *error);

#endif
