/* Reading what users type, as the library does. */
#ifndef SOFTFRAG_TEXT_H
#define SOFTFRAG_TEXT_H

#include <softfrag/base.h>

/* strtod with a decimal point, whatever the locale. */
FRAG_API double frag_strtod(const char *text, char **end);

/* Finds the name that a mistyped word most likely means. Start with {.word = typed}. */
typedef struct frag_suggestion {
    const char *word;
    const char *nearest; /* NULL while no candidate is close */
    int distance;
} frag_suggestion;

FRAG_API void frag_suggest(frag_suggestion *suggestion, const char *candidate);

#endif
