/* Reading a whole file. Parsers and decoders work on memory. */
#ifndef FRAG_CORE_FILE_H
#define FRAG_CORE_FILE_H

#include <softfrag/base.h>

/* Zero bytes that follow the contents: they end a text, and let a decoder load whole vectors. */
enum { FRAG_FILE_PADDING = 64 };

typedef struct frag_bytes {
    char *data; /* the caller frees it */
    size_t size;
} frag_bytes;

/* Reads a file or a pipe, and refuses one of more than `limit` bytes. */
frag_status frag_file_read(const char *path, size_t limit, frag_bytes *contents, frag_error *error);

#endif
