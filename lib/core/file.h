/* Reading a whole file. Parsers and decoders work on memory. */
#ifndef FRAG_CORE_FILE_H
#define FRAG_CORE_FILE_H

#include <softfrag/files.h>

/* Zero bytes that follow the contents: they end a text, and let a decoder load whole vectors. */
enum { FRAG_FILE_PADDING = 64 };

/* Looks at this much of a file's start, and may refuse the file. */
enum { FRAG_SCREENED_SIZE = 1 << 20 };
typedef frag_status frag_screen(const char *path, frag_bytes start, frag_error *error);

/* As frag_file_read, but a large file or a pipe has to pass `screen` before the rest of it is read.
 */
frag_status frag_file_read_screened(const char *path, size_t limit, frag_screen *screen,
                                    frag_bytes *contents, frag_error *error);

const frag_read_watch *frag_current_watch(void);

/* That watch's stop, or none. */
frag_stop frag_watch_stop(void);

/* For code that opens a file itself. */
frag_status frag_note_read(const char *path, frag_bytes contents, frag_error *error);

#endif
