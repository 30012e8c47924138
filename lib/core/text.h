/* Numbers and names in users' text. */
#ifndef FRAG_CORE_TEXT_H
#define FRAG_CORE_TEXT_H

#include <locale.h>
#include <stddef.h>

/* Gives this thread the C locale, so that strtod and printf use a decimal point whatever the host
 * program has set. Pass the result to frag_locale_leave. */
locale_t frag_locale_enter(void);
void frag_locale_leave(locale_t previous);

/* strtod with a decimal point, whatever the locale. */
double frag_strtod(const char *text, char **end);

/* Finds the name that a mistyped word most likely means. Start with {.word = typed}. */
typedef struct frag_suggestion {
    const char *word;
    const char *nearest; /* NULL while no candidate is close */
    int distance;
} frag_suggestion;

void frag_suggest(frag_suggestion *suggestion, const char *candidate);

#endif
