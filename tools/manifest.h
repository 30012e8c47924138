/* Splits a manifest into lines of words. Quotes keep spaces in a word, and a # that starts a word
 * starts a comment. */
#ifndef TOOLS_MANIFEST_H
#define TOOLS_MANIFEST_H

#include <softfrag.h>

enum { MANIFEST_MAX_BYTES = 16 << 20, MANIFEST_MAX_WORDS = 1024 };

typedef struct manifest {
    char *text, *rest;
    int line;
    char *words[MANIFEST_MAX_WORDS + 1]; /* of the current line, then NULL */
    int count;
} manifest;

/* The caller frees `text`, also after a failure. */
frag_status manifest_open(manifest *m, const char *path, frag_error *error);

/* Moves to the next line that has words; `count` is 0 at the end. It can go on after a failure. */
frag_status manifest_next(manifest *m, frag_error *error);

#endif
