/* A shader that frag_glsl_compile has made, as its entries see it. */
#ifndef FRAG_GLSL_COMPILED_H
#define FRAG_GLSL_COMPILED_H

#include "glsl/codegen/machine.h"
#include "glsl/interpreter/bytecode.h"

#include <stdatomic.h>

enum { COMPILED_SPARES = 64 };

typedef int machine_entry(machine_run *run);

typedef struct compiled_shader {
    frag_shader shader; /* first, as callers hold a pointer to it */
    frag_isa isa;
    const struct glsl_library *library;
    struct owned_block *owned; /* all else that it has from malloc */
    const char *const *loops;
    struct inspect_pass *inspected; /* if it was compiled for an inspector */
    glsl_memory tree;               /* which holds that, and the parsed text */

    bytecode per_frame;
    const uint32_t *tables; /* for the state, after its `frame_words` */
    int frame_words, table_words;

    /* The pixels run either machine code, if there is an `executable`, or bytecode. */
    void *executable;
    machine_code machine;
    bytecode per_pixel;
    int entries[IR_ENTRIES]; /* offsets into the one, or steps of the other */
    int x_results;

    /* Scratch that is too large for the stack waits here between batches. */
    size_t scratch_size;
    _Atomic(void *) spares[COMPILED_SPARES];
} compiled_shader;

/* entries.c: gives the descriptor its functions, and the size of its state. */
void frag_compiled_connect(compiled_shader *compiled, frag_vertex_stage *stage, size_t state_size);

/* batch.c: runs machine code's requests. See machine_run. */
int frag_compiled_serve(machine_run *m, uint32_t request, uint32_t detail);

#endif
