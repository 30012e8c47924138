/* Reporting failure as the library does, for sinks, shaders and programs of your own:
 *
 *     return frag_fail(error, FRAG_ERROR_DATA, "%s: ...", path);
 */
#ifndef SOFTFRAG_ERROR_H
#define SOFTFRAG_ERROR_H

#include <softfrag/base.h>

#include <errno.h>

/* Returns from the calling function if `call` fails. */
#define FRAG_TRY(call)                      \
    do {                                    \
        frag_status tried = (call);         \
        if (tried != FRAG_OK) return tried; \
    } while (0)

/* Sets the message, unless `error` is NULL. The arguments may include the message itself, to add
 * context to it. Control characters but newline and tab become '?', as do bytes that are not
 * UTF-8, so that users' text cannot drive a terminal. */
FRAG_API FRAG_PRINTF(2) void frag_error_set(frag_error *error, const char *format, ...);

/* Puts "context: " before the message, and keeps the hint. */
FRAG_API FRAG_PRINTF(2) void frag_error_prefix(frag_error *error, const char *format, ...);

/* Sets the message and appends ": " and the text for `cause`, which is a value of errno. */
FRAG_API FRAG_PRINTF(3) void frag_error_set_errno(frag_error *error, int cause, const char *format,
                                                  ...);

/* These are macros so that the compiler and the analyser see which status comes back. */
#define frag_fail(error, status, ...) (frag_error_set(error, __VA_ARGS__), (frag_status)(status))
#define frag_fail_errno(error, ...) \
    (frag_error_set_errno(error, errno, __VA_ARGS__), FRAG_ERROR_SYSTEM)
#define frag_fail_memory(error) frag_fail(error, FRAG_ERROR_MEMORY, "out of memory")

#endif
