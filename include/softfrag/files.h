/* Files as the library reads and writes them, for programs that should behave the same way. */
#ifndef SOFTFRAG_FILES_H
#define SOFTFRAG_FILES_H

#include <softfrag/descriptor.h>

#define FRAG_MAX_PATH 4096

/* Paths are UTF-8. On Windows they may also have a drive letter and backslashes. */

/* What follows the last slash. */
FRAG_API const char *frag_base_name(const char *path);

/* Leaves the folder that holds it: "a" of "a/b", "/" of "/b", and "." of "b". */
FRAG_API void frag_path_cut_to_folder(char path[FRAG_MAX_PATH]);

/* Whether it ends in a dot and one of "first|second", in either case. */
FRAG_API bool frag_has_extension(const char *path, const char *extensions);

FRAG_API bool frag_is_folder(const char *path);
FRAG_API bool frag_is_regular_file(const char *path);

/* A text that is equal for two paths if they lead to one file, whether through links, dots or
 * another letter case. A file that does not exist yet is known by where it would be. */
FRAG_API void frag_file_identity(char identity[FRAG_MAX_PATH], const char *path);

typedef struct frag_bytes {
    char *data; /* followed by a zero byte; the caller releases it with frag_free */
    size_t size;
} frag_bytes;

/* Reads a file or a pipe, and refuses one of more than `limit` bytes. As in fread, a signal whose
 * handler lacks SA_RESTART ends a wait on a pipe or terminal, which is how Ctrl-C gets through. */
FRAG_API frag_status frag_file_read(const char *path, size_t limit, frag_bytes *contents,
                                    frag_error *error);

/* The same for a text file as editors save it. The result is UTF-8 with no byte-order mark, also
 * where the file is UTF-16 with one. Line ends are left as they are. */
FRAG_API frag_status frag_text_read(const char *path, size_t limit, frag_bytes *text,
                                    frag_error *error);

/* Writes a file that appears whole or not at all. "-" is standard output. */
FRAG_API frag_status frag_file_save(const char *path, const void *data, size_t size,
                                    frag_error *error);

/* Sees every file that a call into the library reads, such as an #include, a project's media or a
 * sky's faces. With it a program can list dependencies, or avoid writing over them. */
typedef struct frag_read_watch {
    /* Optional, and called from any thread. `contents` is empty if the file could not be read, or
     * is streamed. */
    frag_status (*note)(void *user, const char *path, frag_bytes contents, frag_error *error);
    void *user;
    frag_stop stop; /* ends a read, also one that is waiting for a pipe */
} frag_read_watch;

/* Sets the watch, or NULL for none, for the calls that this thread makes. It is not copied. Returns
 * the one before. */
FRAG_API const frag_read_watch *frag_watch_reads(const frag_read_watch *next);

#endif
