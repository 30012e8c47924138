/* Reporting failure. Most of it is public. */
#ifndef FRAG_CORE_ERROR_H
#define FRAG_CORE_ERROR_H

#include <softfrag/error.h>

/* Adds a hint to a message that has just been set. `subject` may be NULL. */
void frag_error_hint(frag_error *error, frag_hint hint, const char *subject);

#define frag_fail_hinting(error, status, hint, subject, ...) \
    (frag_error_set(error, __VA_ARGS__), frag_error_hint(error, hint, subject), (status))

#endif
