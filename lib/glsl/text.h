/* Text that grows in a context. */
#ifndef FRAG_GLSL_TEXT_H
#define FRAG_GLSL_TEXT_H

#include "glsl/context.h"

typedef struct glsl_text {
    glsl_context *context;
    char *items; /* ends with a zero byte */
    int count, capacity;
} glsl_text;

FRAG_PRINTF(2) void frag_glsl_print(glsl_text *text, const char *format, ...);

#endif
