#include "image/write/output.h"

#include "core/error.h"
#include "core/path.h"
#include "core/wait.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The helpers here fail as libc does, with errno set. */

/* Not mkstemp, whose files ignore the umask. The name is hidden, so no glob of frames finds it.
 * After a failure it is empty. */
static int create_beside(const char *target, char temporary[FRAG_MAX_PATH], mode_t mode) {
    snprintf(temporary, FRAG_MAX_PATH, "%s", target);
    for (unsigned attempt = 0;; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".softfrag-%ld-%u.tmp", (long)getpid(), attempt);
        if (!frag_path_beside(temporary, name)) break;
        int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0) return file;
        if (errno != EEXIST) break;
    }
    temporary[0] = '\0';
    return -1;
}

/* As with /dev/stdout, when that is a file that the shell has opened. */
static bool is_standard_output(const struct stat *info) {
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == info->st_dev &&
           standard.st_ino == info->st_ino;
}

/* Only root can keep another user's file theirs, but any member can keep its group. Where that
 * fails too, the new group gets no more than everyone had. */
static void inherit_access(int file, const struct stat *old) {
    mode_t mode = old->st_mode & 0777;
    if (fchown(file, old->st_uid, old->st_gid) != 0 && fchown(file, (uid_t)-1, old->st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    (void)fchmod(file, mode);
}

/* Other processes share its mode, so that must stay blocking. But Linux can open a pipe anew. */
static int open_standard_output(frag_output *output) {
    struct stat info;
    bool pipe = fstat(STDOUT_FILENO, &info) == 0 && S_ISFIFO(info.st_mode);
    int own = pipe ? open("/proc/self/fd/1", O_WRONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    output->blocks = own < 0;
    return own < 0 ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : own;
}

/* A plain open would wait for a reader, beyond the reach of `cancel`. */
static int open_named_pipe(const char *path, frag_stop cancel) {
    for (;;) {
        int file = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK);
        if (file >= 0 || errno != ENXIO || !frag_wait_briefly(cancel)) return file;
    }
}

static int open_path(frag_output *output, const char *path) {
    struct stat old;
    bool dash = strcmp(path, "-") == 0, exists = !dash && stat(path, &old) == 0;
    output->blocks = false;
    if (dash || (exists && is_standard_output(&old))) return open_standard_output(output);
    if (exists && S_ISFIFO(old.st_mode)) return open_named_pipe(path, output->cancel);
    if (exists && !S_ISREG(old.st_mode)) return open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);

    /* Renaming would get round a file's write protection. */
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) return -1;
    if (!frag_path_beside(output->target, path) || !frag_follow_links(output->target)) return -1;
    int file = create_beside(output->target, output->temporary, exists ? 0600 : 0666);
    if (file >= 0 && exists) inherit_access(file, &old);
    return file;
}

static frag_status fail(const frag_output *output, frag_error *error) {
    if (errno == ECANCELED)
        return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", output->name);
    if (errno == ENOENT)
        return frag_fail(error, FRAG_ERROR_SYSTEM,
                         "cannot write %s: no such folder; create it first", output->name);
    return frag_fail_errno(error, "cannot write %s", output->name);
}

frag_status frag_output_open(frag_output *output, const char *path, frag_error *error) {
    snprintf(output->name, sizeof output->name, "%s", strcmp(path, "-") ? path : "standard output");
    output->temporary[0] = output->target[0] = output->replaced[0] = '\0';
    output->file = open_path(output, path);
    if (output->file < 0) return fail(output, error);
    struct stat info;
    output->open = true;
    output->pipe =
        fstat(output->file, &info) == 0 && (S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode));
    if (output->pipe && !output->blocks) fcntl(output->file, F_SETFL, O_NONBLOCK);
    return FRAG_OK;
}

/* A full pipe must not block, since the signal that cancels the run may go to another thread. One
 * that would is given only what it is sure to take. */
static ssize_t write_some(const frag_output *output, const struct iovec *pieces, int count) {
    if (!output->pipe || !output->blocks || !output->cancel.requested)
        return writev(output->file, pieces, count);
    errno = EAGAIN;
    if (poll(&(struct pollfd){.fd = output->file, .events = POLLOUT}, 1, 0) <= 0) return -1;
    return write(output->file, pieces->iov_base,
                 pieces->iov_len < PIPE_BUF ? pieces->iov_len : PIPE_BUF);
}

static bool write_all(const frag_output *output, struct iovec *pieces, int count) {
    while (count > 0) {
        ssize_t wrote = write_some(output, pieces, count);
        if (wrote < 0 && errno != EINTR && errno != EAGAIN) return false;
        if (wrote < 0 && !frag_wait_for_room(output->file, output->cancel)) return false;
        size_t done = wrote < 0 ? 0 : (size_t)wrote;
        for (; count > 0 && done >= pieces->iov_len; count--) done -= pieces++->iov_len;
        if (count > 0)
            *pieces = (struct iovec){(char *)pieces->iov_base + done, pieces->iov_len - done};
    }
    return true;
}

/* A closed pipe must be an error, and not a SIGPIPE that ends the host program. */
static bool write_to_pipe(const frag_output *output, struct iovec *pieces, int count) {
    sigset_t broken, previous, pending;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &previous);
    bool wrote = write_all(output, pieces, count);
    int cause = errno, taken;
    if (!wrote && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE))
        sigwait(&broken, &taken);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = cause;
    return wrote;
}

frag_status frag_output_gather(frag_output *output, struct iovec *pieces, int count,
                               frag_error *error) {
    bool wrote = (output->pipe ? write_to_pipe : write_all)(output, pieces, count);
    return wrote ? FRAG_OK : fail(output, error);
}

frag_status frag_output_write(frag_output *output, const void *data, size_t size,
                              frag_error *error) {
    return frag_output_gather(output, &(struct iovec){(void *)data, size}, 1, error);
}

frag_status frag_output_close(frag_output *output, frag_error *error) {
    output->open = false;
    return close(output->file) == 0 ? FRAG_OK : fail(output, error);
}

static void remove_file(char *path) {
    if (*path) unlink(path);
    *path = '\0';
}

/* By renaming, as not every file system has hard links. */
static bool set_old_file_aside(frag_output *output) {
    if (!frag_is_regular_file(output->target)) return true;
    int placeholder = create_beside(output->target, output->replaced, 0600);
    return placeholder >= 0 && close(placeholder) == 0 &&
           rename(output->target, output->replaced) == 0;
}

frag_status frag_output_install(frag_output *output, bool revocable, frag_error *error) {
    if (!output->temporary[0]) return FRAG_OK;
    if (revocable && !set_old_file_aside(output)) return fail(output, error);
    if (rename(output->temporary, output->target) == 0) {
        output->temporary[0] = '\0';
        return FRAG_OK;
    }
    frag_status status = fail(output, error);
    if (output->replaced[0]) frag_output_revoke(output);
    return status;
}

/* If even this fails, the old file stays under its temporary name rather than being lost. */
void frag_output_revoke(frag_output *output) {
    if (output->replaced[0])
        rename(output->replaced, output->target);
    else
        remove_file(output->target);
    output->replaced[0] = '\0';
}

frag_status frag_output_commit(frag_output *output, frag_error *error) {
    FRAG_TRY(frag_output_close(output, error));
    return frag_output_install(output, false, error);
}

void frag_output_discard(frag_output *output) {
    if (output->open) close(output->file);
    output->open = false;
    remove_file(output->temporary);
    remove_file(output->replaced);
}

frag_status frag_file_save(const char *path, const void *data, size_t size, frag_error *error) {
    frag_output output = {0};
    frag_status status = frag_output_open(&output, path, error);
    if (status == FRAG_OK) status = frag_output_write(&output, data, size, error);
    if (status == FRAG_OK) status = frag_output_commit(&output, error);
    frag_output_discard(&output);
    return status;
}
