/* The back end: from a checked program to a lane shader in C. back/ir.h describes its stages. */
#ifndef FRAG_GLSL_EMIT_H
#define FRAG_GLSL_EMIT_H

#include "glsl/tree.h"

enum { GLSL_MAX_TURNS = 1 << 20 }; /* of a loop, each time that a pixel enters it */

typedef struct glsl_emit_options {
    const char *symbol; /* a C identifier, for the frag_shader */
    bool precise;       /* take the hashes' sine, and fuse nothing */
    bool alpha;         /* keep the alpha that mainImage gives */
    frag_isa isa;       /* the only one to compile for, or FRAG_ISA_BEST for all */
} glsl_emit_options;

/* C text that defines `const frag_shader <symbol>` and includes only <softfrag/...> headers.
 * `vertex` may be NULL. */
const char *frag_glsl_emit(glsl_context *context, const glsl_program *fragment,
                           const glsl_program *vertex, const glsl_emit_options *options);

/* The flags that compile that text soonest. GCC and Clang both take them. */
#define GLSL_C_FLAGS                                                                       \
    "-std=c11", "-O1", "-w", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", \
        "-fno-stack-protector", "-fno-asynchronous-unwind-tables"

#endif
