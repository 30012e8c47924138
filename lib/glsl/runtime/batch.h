/* Running a compiled shader's functions on batches, as machine code or in the interpreter. */
#ifndef FRAG_GLSL_BATCH_H
#define FRAG_GLSL_BATCH_H

#include "core/util.h"
#include "glsl/runtime/compiled.h"

/* The engine hands an entry only its state, so that starts with the way back to the shader. */
typedef struct frame_state {
    compiled_shader *compiled;
    _Alignas(FRAG_CACHE_LINE) uint32_t words[];
} frame_state;

/* For the batches of one tile. The scratch memory starts with the machine_run. */
typedef struct batch_runner {
    compiled_shader *compiled;
    machine_run *scratch;
    _Alignas(FRAG_CACHE_LINE) char small[FRAG_PORTED_STACK];
} batch_runner;

/* Scratch that is too large for the stack. frag_aligned_free releases it. */
void *frag_compiled_scratch(size_t size);

frag_status frag_runner_open(batch_runner *runner, const frag_tile *tile, frag_error *error);
void frag_runner_close(batch_runner *runner);

/* Gives a frag_outcome. */
static inline int frag_runner_call(const batch_runner *runner, ir_entry entry, const float *inputs,
                                   float *outputs, int count) {
    const compiled_shader *compiled = runner->compiled;
    const int start = compiled->entries[entry];
    machine_run *m = runner->scratch;
    m->run.inputs = inputs, m->run.outputs = outputs, m->run.count = count;
    if (compiled->executable) return ((machine_entry *)((char *)compiled->executable + start))(m);
    return frag_bytecode_run(compiled->isa, &compiled->per_pixel, start, &m->run,
                             (char *)m + MACHINE_CELLS_AT);
}

static inline frag_status frag_runner_run(const batch_runner *runner, ir_entry entry,
                                          const float *inputs, float *outputs, int count,
                                          frag_error *error) {
    return frag_ported_status(frag_runner_call(runner, entry, inputs, outputs, count),
                              runner->compiled->loops, error);
}

/* axes.c: the descriptor's entries for a shader that passes/separate.c has split. */
void frag_compiled_connect_axes(compiled_shader *compiled);

#endif
