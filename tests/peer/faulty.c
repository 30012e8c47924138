/* Linked into a copy of the command with --wrap. FAULT=N makes the Nth allocation, write, rename or
 * thread fail, and creates the file FAULT_NOTE to say that it came to that. */
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

/* A loop's later iterations meet the same error path as its first, so only the first few calls
 * through each chain of callers count. There are enough for every face of a cube. */
static bool is_routine(void) {
    enum { COUNTED = 6, DEEPEST = 32, SLOTS = 1 << 20 };
    static atomic_int seen[SLOTS];
    void *callers[DEEPEST];
    uint64_t hash = 0;
    for (int i = backtrace(callers, DEEPEST); i-- > 0;)
        hash = (hash ^ (uintptr_t)callers[i] ^ hash >> 29) * 0x9e3779b97f4a7c15U;
    return ++seen[(hash >> 32) % SLOTS] > COUNTED;
}

static bool fails(int cause) {
    static atomic_long calls;
    const char *fault = getenv("FAULT"), *note = getenv("FAULT_NOTE");
    if (!fault || !note || is_routine() || ++calls != strtol(fault, NULL, 10)) return false;
    close(open(note, O_WRONLY | O_CREAT, 0600));
    errno = cause;
    return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are parameter lists */
#define WRAP(type, name, parameters, arguments, cause, failure) \
    type __real_##name parameters;                              \
    type __wrap_##name parameters;                              \
    type __wrap_##name parameters { return fails(cause) ? (failure) : __real_##name arguments; }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
WRAP(void *, malloc, (size_t size), (size), ENOMEM, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), ENOMEM, NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), ENOMEM, NULL)
WRAP(void *, aligned_alloc, (size_t unit, size_t size), (unit, size), ENOMEM, NULL)
WRAP(char *, strdup, (const char *text), (text), ENOMEM, NULL)
WRAP(char *, strndup, (const char *text, size_t size), (text, size), ENOMEM, NULL)
WRAP(ssize_t, write, (int file, const void *data, size_t size), (file, data, size), ENOSPC, -1)
WRAP(ssize_t, writev, (int file, const struct iovec *parts, int n), (file, parts, n), ENOSPC, -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), ENOSPC, -1)
WRAP(int, pthread_create, (pthread_t *id, const pthread_attr_t *how, void *(*run)(void *), void *arg),
     (id, how, run, arg), EAGAIN, EAGAIN)
/* clang-format on */
