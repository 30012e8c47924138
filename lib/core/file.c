#include "core/file.h"

#include "core/error.h"
#include "system/handle.h"
#include "system/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE_SIZE = 16 << 20 };

static _Thread_local const frag_read_watch *watch;

const frag_read_watch *frag_current_watch(void) { return watch; }

frag_stop frag_watch_stop(void) { return watch ? watch->stop : (frag_stop){0}; }

const frag_read_watch *frag_watch_reads(const frag_read_watch *next) {
    const frag_read_watch *previous = watch;
    watch = next;
    return previous;
}

frag_status frag_note_read(const char *path, frag_bytes contents, frag_error *error) {
    return watch && watch->note ? watch->note(watch->user, path, contents, error) : FRAG_OK;
}

/* Reads until `contents` has `capacity` bytes, or the file ends. */
static frag_status read_until(const frag_handle *file, const char *path, size_t capacity,
                              frag_bytes *contents, frag_error *error) {
    char *grown = realloc(contents->data, capacity + FRAG_FILE_PADDING);
    if (!grown) return frag_fail_memory(error);
    contents->data = grown;
    frag_prefer_huge_pages(grown, capacity);
    const frag_stop stop = frag_watch_stop();
    for (ptrdiff_t got = -1; got != 0 && contents->size < capacity;) {
        got = frag_handle_read(file, grown + contents->size, capacity - contents->size, stop);
        if (got < 0 && errno == ECANCELED)
            return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", path);
        if (got < 0) return frag_fail_errno(error, "cannot read %s", path);
        contents->size += (size_t)got;
    }
    memset(grown + contents->size, 0, FRAG_FILE_PADDING);
    return FRAG_OK;
}

static frag_status read_to_end(const frag_handle *file, const char *path, size_t limit,
                               frag_screen *screen, frag_bytes *contents, frag_error *error) {
    const frag_path_info info = frag_handle_info(file);
    size_t size = info.size < SIZE_MAX ? (size_t)info.size : SIZE_MAX;
    if (screen && (size >= LARGE_SIZE || info.kind != FRAG_PATH_FILE)) {
        FRAG_TRY(read_until(file, path, FRAG_SCREENED_SIZE, contents, error));
        if (contents->size < FRAG_SCREENED_SIZE) return FRAG_OK;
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
    frag_handle file;
    if (!frag_handle_open(&file, path, frag_watch_stop().requested))
        return frag_fail_errno(error, "cannot read %s", path);
    frag_status status = read_to_end(&file, path, limit, screen, contents, error);
    frag_handle_close(&file);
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
