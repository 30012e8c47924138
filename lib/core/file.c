#include "core/file.h"

#include "core/error.h"
#include "core/image.h"
#include "core/wait.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { START_SIZE = 1 << 20, LARGE_SIZE = 16 << 20 };

static _Thread_local const frag_read_watch *watch;

const frag_read_watch *frag_current_watch(void) { return watch; }

const frag_read_watch *frag_watch_reads(const frag_read_watch *next) {
    const frag_read_watch *previous = watch;
    watch = next;
    return previous;
}

frag_status frag_note_read(const char *path, frag_bytes contents, frag_error *error) {
    return watch ? watch->note(watch->user, path, contents, error) : FRAG_OK;
}

/* Reads until `contents` has `capacity` bytes, or the file ends. */
static frag_status read_until(int file, const char *path, size_t capacity, frag_bytes *contents,
                              frag_error *error) {
    char *grown = realloc(contents->data, capacity + FRAG_FILE_PADDING);
    if (!grown) return frag_fail_memory(error);
    contents->data = grown;
    frag_prefer_huge_pages(grown, capacity);
    for (ssize_t got = -1; got != 0 && contents->size < capacity;) {
        if (watch && !frag_wait_for_data(file, watch->stop))
            return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", path);
        got = read(file, grown + contents->size, capacity - contents->size);
        if (got < 0) return frag_fail_errno(error, "cannot read %s", path);
        contents->size += (size_t)got;
    }
    memset(grown + contents->size, 0, FRAG_FILE_PADDING);
    return FRAG_OK;
}

static frag_status read_to_end(int file, const char *path, size_t limit, frag_screen *screen,
                               frag_bytes *contents, frag_error *error) {
    struct stat info;
    if (fstat(file, &info) != 0) return frag_fail_errno(error, "cannot read %s", path);
    size_t size = (size_t)info.st_size;
    if (screen && (size >= LARGE_SIZE || !S_ISREG(info.st_mode))) {
        FRAG_TRY(read_until(file, path, START_SIZE, contents, error));
        if (contents->size < START_SIZE) return FRAG_OK;
        FRAG_TRY(screen(path, *contents, error));
    }
    /* A pipe has no size, so the buffer doubles until a read finds the end. */
    for (size_t capacity = size + contents->size + 4096; size <= limit; capacity *= 2) {
        if (capacity > limit) capacity = limit + 1;
        FRAG_TRY(read_until(file, path, capacity, contents, error));
        size = contents->size;
        if (size < capacity) return FRAG_OK;
    }
    return frag_fail(error, FRAG_ERROR_LIMIT, "%s: larger than the limit of %zu MB", path,
                     limit >> 20);
}

static frag_status open_and_read(const char *path, size_t limit, frag_screen *screen,
                                 frag_bytes *contents, frag_error *error) {
    /* Opening a named pipe would wait for a writer, beyond the reach of the watch. */
    int file = open(path, O_RDONLY | O_CLOEXEC | (watch ? O_NONBLOCK : 0));
    if (file < 0) return frag_fail_errno(error, "cannot read %s", path);
    frag_status status = read_to_end(file, path, limit, screen, contents, error);
    close(file);
    return status;
}

frag_status frag_file_read_screened(const char *path, size_t limit, frag_screen *screen,
                                    frag_bytes *contents, frag_error *error) {
    *contents = (frag_bytes){0};
    frag_status status = open_and_read(path, limit, screen, contents, error);
    if (status == FRAG_OK) status = frag_note_read(path, *contents, error);
    if (status != FRAG_OK) {
        free(contents->data);
        *contents = (frag_bytes){0};
        frag_note_read(path, *contents, NULL);
    }
    return status;
}

frag_status frag_file_read(const char *path, size_t limit, frag_bytes *contents,
                           frag_error *error) {
    return frag_file_read_screened(path, limit, NULL, contents, error);
}
