/* Users' text: its encodings, numbers and names. */
#ifndef FRAG_CORE_TEXT_H
#define FRAG_CORE_TEXT_H

#include "core/file.h"
#include "system/text.h"

/* Writes the one to four bytes of a character, and returns their end. */
char *frag_put_utf8(char *to, uint32_t character);

/* strndup, which Windows lacks. */
char *frag_strndup(const char *text, size_t most);

/* Not tolower, which in a Turkish locale does not take I to i. */
static inline char frag_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

static inline bool frag_same_letters(const char *a, const char *b) {
    for (; *a && frag_lower(*a) == frag_lower(*b); a++) b++;
    return !*a && !*b;
}

/* The place of a word in "first|second", or -1. */
int frag_find_word(const char *words, const char *word, size_t length);

#endif
