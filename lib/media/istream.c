#include "media/istream.h"

#include "core/error.h"

#include <errno.h>
#include <stdlib.h>

static size_t at_most(uint64_t size, size_t most) { return size < most ? (size_t)size : most; }

static bool never(void *user) { return (void)user, false; }

frag_status frag_istream_open(frag_istream *in, const char *path, frag_stop stop,
                              frag_error *error) {
    bool standard = strcmp(path, "-") == 0;
    *in = (frag_istream){.name = standard ? "standard input" : path, .stop = stop};
    if (!(standard ? frag_handle_standard_input(&in->handle)
                   : frag_handle_open(&in->handle, path, true)))
        return frag_fail_errno(error, "cannot read %s", in->name);
    frag_path_info info = frag_handle_info(&in->handle);
    in->seekable = !standard && info.kind == FRAG_PATH_FILE;
    in->size = info.size;
    return FRAG_OK;
}

/* Where /dev/stdin is a file, some systems give all its readers one position. */
void frag_istream_close(frag_istream *in) {
    if (in->seekable) frag_handle_seek(&in->handle, 0);
    frag_handle_close(&in->handle);
    free(in->large);
    *in = (frag_istream){0};
}

/* A handle that was opened as stoppable waits for bytes only if it is given a stop. The end is
 * remembered, because a terminal and macOS's named pipes report it only once. */
static size_t read_some(frag_istream *in, void *to, size_t size) {
    const frag_stop stop = in->stop.requested ? in->stop : (frag_stop){never, NULL};
    while (!in->failure && !in->ended) {
        ptrdiff_t got = frag_handle_read(&in->handle, to, size, stop);
        in->ended = got == 0;
        if (got >= 0) return (size_t)got;
        if (errno != EINTR && errno != EAGAIN) in->failure = errno;
    }
    return 0;
}

static uint8_t *buffer_of(frag_istream *in) { return in->large ? in->large : in->small; }

static size_t capacity_of(const frag_istream *in) {
    return in->large ? in->large_size : FRAG_READ_AHEAD;
}

/* The buffer grows only as bytes arrive, so a header cannot claim memory. Its contents move to the
 * front only once as many have been consumed, so no byte is moved over and over. */
static bool make_room(frag_istream *in) {
    if (in->at > 0 && in->at >= in->end - in->at) {
        memmove(buffer_of(in), buffer_of(in) + in->at, in->end - in->at);
        in->end -= in->at;
        in->at = 0;
    }
    if (in->end < capacity_of(in)) return true;
    const size_t size = in->end + in->end / 2 + FRAG_READ_AHEAD;
    uint8_t *grown = realloc(in->large, size + FRAG_FILE_PADDING);
    if (!grown) return in->failure = ENOMEM, false;
    if (!in->large) memcpy(grown, in->small, in->end);
    in->large = grown;
    in->large_size = size;
    return true;
}

frag_cursor frag_istream_peek(frag_istream *in, size_t size) {
    while (in->end - in->at < size && !in->ended && !in->failure && make_room(in)) {
        const uint64_t missing = size - (in->end - in->at);
        const size_t wanted = at_most(missing + FRAG_READ_AHEAD, capacity_of(in) - in->end);
        in->end += read_some(in, buffer_of(in) + in->end, wanted);
        memset(buffer_of(in) + in->end, 0, FRAG_FILE_PADDING);
    }
    const uint8_t *next = buffer_of(in) + in->at;
    return (frag_cursor){next, next + at_most(size, in->end - in->at)};
}

static size_t drop_buffered(frag_istream *in, uint64_t size) {
    size_t dropped = at_most(size, in->end - in->at);
    in->at += dropped;
    in->position += dropped;
    return dropped;
}

size_t frag_istream_read(frag_istream *in, void *to, size_t size) {
    size_t done = drop_buffered(in, size);
    if (done) memcpy(to, buffer_of(in) + in->at - done, done);
    for (size_t got; done < size && (got = read_some(in, (char *)to + done, size - done));) {
        done += got;
        in->position += got;
    }
    return done;
}

int frag_istream_byte(frag_istream *in) {
    if (in->at == in->end && frag_istream_at_end(in)) return -1;
    in->position++;
    return buffer_of(in)[in->at++];
}

bool frag_istream_seek(frag_istream *in, uint64_t position) {
    in->at = in->end = 0;
    in->ended = false;
    in->position = position < in->size ? position : in->size;
    in->failure = frag_handle_seek(&in->handle, in->position) ? 0 : errno;
    return !in->failure && position <= in->size;
}

bool frag_istream_skip(frag_istream *in, uint64_t size) {
    size -= drop_buffered(in, size);
    if (size && in->seekable) return frag_istream_seek(in, in->position + size);
    while (size && !frag_istream_at_end(in)) size -= drop_buffered(in, size);
    return size == 0;
}

frag_status frag_istream_check(const frag_istream *in, frag_error *error) {
    if (!in->failure) return FRAG_OK;
    if (in->failure == ENOMEM) return frag_fail_memory(error);
    if (in->failure == ECANCELED)
        return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", in->name);
    errno = in->failure;
    return frag_fail_errno(error, "cannot read %s", in->name);
}

frag_status frag_istream_fail_cut(const frag_istream *in, frag_error *error) {
    FRAG_TRY(frag_istream_check(in, error));
    return frag_fail(error, FRAG_ERROR_DATA, "%s is cut short: %s", in->name,
                     in->seekable ? "it lacks its end; fetch or save it again"
                                  : "it stops in the middle of a frame");
}
