/* Finding a GLSL text's directives, outside comments, without preprocessing it. */
#ifndef FRAG_SHADERTOY_DIRECTIVES_H
#define FRAG_SHADERTOY_DIRECTIVES_H

#include "hosts/paths.h"

/* Start with {text, 1}. */
typedef struct toy_scan {
    const char *at;
    int line;
} toy_scan;

/* Passes over spaces, tabs and the no-break spaces of text from a web page. */
const char *frag_toy_skip_blanks(const char *at);

/* Moves to just after the next "#name", and any blanks. */
bool frag_toy_next_directive(toy_scan *scan, const char *name);

/* Reads a word of the line, or what stands in quotes. It is empty at the line's end. */
const char *frag_toy_next_word(toy_scan *scan, host_path *word);

#endif
