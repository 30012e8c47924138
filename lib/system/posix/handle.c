#include "system/posix/native.h"

#include "system/clock.h"

#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/uio.h>

static bool may_go_on(frag_stop stop) {
    if (!frag_is_stopped(stop)) return true;
    errno = ECANCELED;
    return false;
}

#ifdef __APPLE__
/* Its poll never reports that a named pipe's other end has closed. Its select does, and takes a set
 * of any size, as _DARWIN_C_SOURCE is defined. */
static bool is_ready(const frag_handle *handle, short event, int milliseconds) {
    const int descriptor = descriptor_of(handle);
    uint32_t *bits = calloc((size_t)descriptor / 32 + 1, sizeof *bits);
    if (!bits) return false;
    bits[descriptor / 32] = 1U << descriptor % 32;
    fd_set *set = (fd_set *)bits;
    const int ready =
        select(descriptor + 1, event == POLLIN ? set : NULL, event == POLLOUT ? set : NULL, NULL,
               &(struct timeval){0, milliseconds * 1000});
    const bool failed = ready < 0 && errno != EINTR; /* the read or write will say why */
    free(bits);
    return ready > 0 || failed;
}
#else
static bool is_ready(const frag_handle *handle, short event, int milliseconds) {
    return poll(&(struct pollfd){descriptor_of(handle), event, 0}, 1, milliseconds) > 0;
}
#endif

static bool wait_for(const frag_handle *handle, short event, frag_stop stop) {
    while (may_go_on(stop))
        if (is_ready(handle, event, FRAG_STOP_POLL_MS)) return true;
    return false;
}

frag_path_info frag_handle_info(const frag_handle *handle) {
    struct stat info;
    if (fstat(descriptor_of(handle), &info) != 0) return (frag_path_info){0};
    return frag_info_from_stat(&info);
}

/* If a standard stream is closed, the next file gets its number. It would then receive messages,
 * and be overwritten when a child's standard streams are set up. */
bool frag_handle_adopt(frag_handle *handle, int descriptor) {
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        const int low = descriptor;
        descriptor = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    *handle = (frag_handle){.open = descriptor >= 0, .native = descriptor};
    handle->pipe = handle->open && frag_handle_info(handle).kind == FRAG_PATH_PIPE;
    return handle->open;
}

bool frag_handle_open(frag_handle *handle, const char *path, bool stoppable) {
    return frag_handle_adopt(handle,
                             open(path, O_RDONLY | O_CLOEXEC | (stoppable ? O_NONBLOCK : 0)));
}

/* Only root can keep another user's file theirs, but any member can keep its group. Where that
 * fails too, the new group gets no more than everyone had. */
static void inherit_access(int file, const struct stat *old) {
    mode_t mode = old->st_mode & 0777;
    if (fchown(file, old->st_uid, old->st_gid) != 0 && fchown(file, (uid_t)-1, old->st_gid) != 0)
        mode &= (mode_t)(~(unsigned)S_IRWXG | (unsigned)(mode & S_IRWXO) << 3);
    (void)fchmod(file, mode);
}

bool frag_handle_create(frag_handle *handle, const char *path, const char *model) {
    struct stat old;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, model ? 0600 : 0666);
    if (file >= 0 && model && stat(model, &old) == 0) inherit_access(file, &old);
    return frag_handle_adopt(handle, file);
}

/* A plain open of a pipe would wait for a reader, beyond the reach of `stop`. */
bool frag_handle_connect(frag_handle *handle, const char *path, frag_stop stop) {
    enum { RETRY_MS = 5 };
    struct stat info;
    bool pipe = stat(path, &info) == 0 && S_ISFIFO(info.st_mode);
    int flags = O_WRONLY | O_CLOEXEC | O_NOCTTY | (pipe ? O_NONBLOCK : 0);
    while (!frag_handle_adopt(handle, open(path, flags))) {
        if (!pipe || errno != ENXIO || !may_go_on(stop)) return false;
        frag_sleep(RETRY_MS);
    }
    return true;
}

bool frag_handle_standard_input(frag_handle *handle) {
    frag_handle_adopt(handle, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    handle->shared = true;
    return handle->open;
}

static frag_path_info standard_output_info(void) {
    return frag_handle_info(&(frag_handle){.native = STDOUT_FILENO});
}

/* On Linux a pipe is opened again, so that it can be non-blocking for this process alone. */
bool frag_handle_standard_output(frag_handle *handle) {
    bool pipe = standard_output_info().kind == FRAG_PATH_PIPE;
    int own = pipe ? open("/proc/self/fd/1", O_WRONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    frag_handle_adopt(handle, own >= 0 ? own : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    handle->shared = own < 0;
    return handle->open;
}

bool frag_is_standard_output(const frag_path_info *info) {
    frag_path_info standard = standard_output_info();
    return standard.kind && standard.device == info->device && standard.inode == info->inode;
}

/* Apple's read and write refuse more than INT_MAX bytes. */
static size_t at_most(size_t size, size_t most) { return size < most ? size : most; }

ptrdiff_t frag_handle_read(const frag_handle *handle, void *data, size_t size, frag_stop stop) {
    if (stop.requested && !wait_for(handle, POLLIN, stop)) return -1;
    return read(descriptor_of(handle), data, at_most(size, INT_MAX));
}

/* A write must not block on a full pipe, since the signal that cancels the run may go to another
 * thread. So a pipe in blocking mode gets at most PIPE_BUF bytes, once it has room for them. */
static ssize_t write_some(const frag_handle *handle, const struct iovec *pieces, int count,
                          frag_stop stop) {
    if (!handle->pipe || !handle->shared || !stop.requested)
        return writev(descriptor_of(handle), pieces, count);
    errno = EAGAIN;
    if (!is_ready(handle, POLLOUT, 0)) return -1;
    return write(descriptor_of(handle), pieces->iov_base, at_most(pieces->iov_len, PIPE_BUF));
}

enum { GATHERED = 8, LONGEST_PIECE = INT_MAX / GATHERED };

/* Fills `rest` for one writev, skipping `done` bytes of the first piece, and returns its count. */
static int gather(struct iovec rest[GATHERED], const frag_piece *pieces, int count, size_t done) {
    for (int used = 0;; done = 0) {
        size_t size = at_most(pieces[used].size - done, LONGEST_PIECE);
        rest[used] = (struct iovec){size ? (char *)pieces[used].data + done : NULL, size};
        if (++used == count || used == GATHERED || size == LONGEST_PIECE) return used;
    }
}

static bool write_all(const frag_handle *handle, const frag_piece *pieces, int count,
                      frag_stop stop) {
    for (size_t done = 0;;) {
        for (; count > 0 && done >= pieces->size; count--) done -= pieces++->size;
        if (count == 0) return true;
        struct iovec rest[GATHERED];
        ssize_t wrote = write_some(handle, rest, gather(rest, pieces, count, done), stop);
        if (wrote >= 0)
            done += (size_t)wrote;
        else if ((errno != EINTR && errno != EAGAIN) || !wait_for(handle, POLLOUT, stop))
            return false;
    }
}

#ifdef F_SETNOSIGPIPE
/* Apple sends SIGPIPE to the whole process, so blocking it in one thread would not help. */
static bool write_to_pipe(const frag_handle *handle, const frag_piece *pieces, int count,
                          frag_stop stop) {
    int before = fcntl(descriptor_of(handle), F_GETNOSIGPIPE);
    fcntl(descriptor_of(handle), F_SETNOSIGPIPE, 1);
    bool wrote = write_all(handle, pieces, count, stop);
    int cause = errno;
    fcntl(descriptor_of(handle), F_SETNOSIGPIPE, before);
    errno = cause;
    return wrote;
}
#else
static bool write_to_pipe(const frag_handle *handle, const frag_piece *pieces, int count,
                          frag_stop stop) {
    sigset_t broken, previous, pending;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &previous);
    bool wrote = write_all(handle, pieces, count, stop);
    int cause = errno, taken;
    if (!wrote && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE))
        sigwait(&broken, &taken);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = cause;
    return wrote;
}
#endif

bool frag_handle_write(const frag_handle *handle, const frag_piece pieces[], int count,
                       frag_stop stop) {
    return (handle->pipe ? write_to_pipe : write_all)(handle, pieces, count, stop);
}

bool frag_handle_seek(const frag_handle *handle, uint64_t offset) {
    return lseek(descriptor_of(handle), (off_t)offset, SEEK_SET) >= 0;
}

bool frag_handle_close(frag_handle *handle) {
    bool was_open = handle->open;
    handle->open = false;
    return !was_open || close(descriptor_of(handle)) == 0;
}

FILE *frag_fopen(const char *path) { return fopen(path, "rbe"); }

FILE *frag_tmpfile(void) {
    FILE *file = tmpfile();
    if (file) fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    return file;
}
