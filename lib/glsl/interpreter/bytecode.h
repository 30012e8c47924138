/* The interpreter runs the linear form where there is no machine code, does every shader's
 * per-frame work, and is the reference for the other readers. Each step works on a whole batch,
 * which spreads the cost of choosing what to do over several vectors. */
#ifndef FRAG_GLSL_BYTECODE_H
#define FRAG_GLSL_BYTECODE_H

#include "glsl/ir/linear.h"

#include <softfrag/lanes/run.h>

enum { BYTECODE_LANES = FRAG_BATCH_SIZE, BYTECODE_WIDE = 4 * BYTECODE_LANES };

/* Bit i of a form is set unless operand i varies. With all three set, arithmetic gives a scalar. */
enum { BYTECODE_UNARY = 6, BYTECODE_SCALAR = 7 };
#define BYTECODE(op, form) ((op) << 3 | (form))

/* An instruction, whose registers are offsets in bytes: into the scalars, or for those that vary
 * into the vectors. A label has become the index of a step. */
typedef struct bytecode_step {
    uint16_t code;
    bool wide;
    int result, operands[3];
    int place;
    uint32_t value;
} bytecode_step;

/* Scratch memory has the scalars, the cells, the vectors and the arrays, in that order. */
typedef struct bytecode {
    GLSL_LIST(bytecode_step) steps;
    GLSL_LIST(uint32_t) scalars; /* as a batch starts; the first are the state's `frame_words` */
    int frame_words, array_size;
    int *entries; /* the first step of each function */
    size_t cells_at, vectors_at, arrays_at, scratch_size;
} bytecode;

/* The run of code with probes is the start of one of these. `probe` gets a word and a mask for each
 * of BYTECODE_LANES; a NULL mask stands for all. */
typedef struct probed_run {
    frag_ported_run run;
    void (*probe)(struct probed_run *run, int site, const uint32_t *words, const uint32_t *mask);
} probed_run;

/* For the functions from `first` up to `end`. */
bytecode frag_bytecode_assemble(glsl_context *context, const lir_program *program, int first,
                                int end);

/* Runs the function that starts at step `entry` on a whole batch, and gives a frag_outcome. */
int frag_bytecode_run(frag_isa isa, const bytecode *code, int entry, frag_ported_run *run,
                      void *scratch);

#endif
