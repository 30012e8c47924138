/* What the tests of projects share. */
#ifndef TESTS_PROJECTS_H
#define TESTS_PROJECTS_H

#include "check.h"

/* JSON with ' for ", which spares the backslashes. Valid until the next call. */
FRAG_PRINTF(1) const char *json_text(const char *format, ...);

/* Writes a scratch file, and returns its path. */
const char *put_file(const char *name, const void *data, size_t size);
#define put_text(name, text) put_file(name, text, strlen(text))
const char *put_folder(const char *name);

#endif
