/* What the interpreter and machine code both leave to a function of the library. */
#ifndef FRAG_GLSL_LIBRARY_H
#define FRAG_GLSL_LIBRARY_H

#include "glsl/ir/operations.h"

#include <softfrag/lanes/run.h>

typedef struct glsl_library {
    /* A derivative, transcendental or routine, on `count` vectors that lie `stride` apart. */
    void (*apply)(ir_op op, void *result, const void *a, const void *b, int count, int stride);
    void (*look_up)(const frag_ported_run *run, frag_lookup kind, uint32_t sampler, uint32_t detail,
                    void *cells, int count);
    int vector_size;
} glsl_library;

/* For an instruction set that this machine runs. */
const glsl_library *frag_glsl_library(frag_isa isa);

static inline frag_lookup glsl_lookup_of(ir_op op) { return (frag_lookup)(op - IR_TEXTURE); }

#endif
