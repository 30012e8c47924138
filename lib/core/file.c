#include "core/file.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static frag_status too_large(const char *path, size_t limit, frag_error *error) {
    return frag_fail(error, FRAG_ERROR_LIMIT, "%s: larger than the limit of %zu MB", path,
                     limit >> 20);
}

static frag_status read_to_end(int file, const char *path, size_t limit, frag_bytes *contents,
                               frag_error *error) {
    struct stat info;
    if (fstat(file, &info) != 0) return frag_fail_errno(error, "cannot read %s", path);
    if ((uintmax_t)info.st_size > limit) return too_large(path, limit, error);

    /* A pipe has no size, so the buffer doubles until a read finds the end. */
    for (size_t capacity = (size_t)info.st_size + 4096;; capacity *= 2) {
        char *grown = realloc(contents->data, capacity + FRAG_FILE_PADDING);
        if (!grown) return frag_fail_memory(error);
        contents->data = grown;
        while (contents->size < capacity) {
            ssize_t got = read(file, grown + contents->size, capacity - contents->size);
            if (got == 0) {
                memset(grown + contents->size, 0, FRAG_FILE_PADDING);
                return FRAG_OK;
            }
            if (got < 0 && errno != EINTR) return frag_fail_errno(error, "cannot read %s", path);
            if (got > 0) contents->size += (size_t)got;
            if (contents->size > limit) return too_large(path, limit, error);
        }
    }
}

frag_status frag_file_read(const char *path, size_t limit, frag_bytes *contents,
                           frag_error *error) {
    *contents = (frag_bytes){0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return frag_fail_errno(error, "cannot read %s", path);
    frag_status status = read_to_end(file, path, limit, contents, error);
    close(file);
    if (status != FRAG_OK) {
        free(contents->data);
        *contents = (frag_bytes){0};
    }
    return status;
}
