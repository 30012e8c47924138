#include "glsl/runtime/batch.h"

#include "core/util.h"
#include "glsl/interpreter/library.h"
#include "system/memory.h"

#include <string.h>

int frag_compiled_serve(machine_run *m, uint32_t request, uint32_t detail) {
    const ir_op op = (ir_op)(request & 255);
    const int count = (int)(request >> 8);
    char *scratch = (char *)m, *cells = scratch + MACHINE_CELLS_AT;
    if (op == IR_WATCH) return frag_ported_refuel(&m->run);
    if (op == IR_CLEAR)
        memset((char *)m->arrays + detail, 0, (size_t)count);
    else if (op == IR_APPLY)
        m->library->apply((ir_op)detail, cells, cells, cells + m->library->vector_size, count,
                          FRAG_CELLS);
    else
        m->library->look_up(&m->run, glsl_lookup_of(op),
                            frag_ported_word(scratch + MACHINE_SAMPLER_AT), detail, cells, count);
    return FRAG_FINISHED;
}

void *frag_compiled_scratch(size_t size) {
    return frag_aligned_alloc(FRAG_CACHE_LINE, frag_round_up(size, FRAG_CACHE_LINE));
}

static void *take_spare(compiled_shader *compiled) {
    for (int i = 0; i < COMPILED_SPARES; i++) {
        void *spare = compiled->spares[i] ? atomic_exchange(&compiled->spares[i], NULL) : NULL;
        if (spare) return spare;
    }
    return frag_compiled_scratch(compiled->scratch_size);
}

static void return_spare(compiled_shader *compiled, void *spare) {
    for (int i = 0; i < COMPILED_SPARES && spare; i++)
        spare = atomic_exchange(&compiled->spares[i], spare);
    frag_aligned_free(spare);
}

frag_status frag_runner_open(batch_runner *runner, const frag_tile *tile, frag_error *error) {
    frame_state *state = (frame_state *)tile->state;
    compiled_shader *compiled = runner->compiled = state->compiled;
    char *scratch =
        compiled->scratch_size <= sizeof runner->small ? runner->small : take_spare(compiled);
    if (!scratch) return frag_fail_memory(error);
    machine_run *m = runner->scratch = (machine_run *)scratch;
    m->run = frag_ported_batch(tile, NULL, NULL, 0);
    m->run.state = state->words;
    m->constants = compiled->machine.constants, m->arrays = scratch + compiled->machine.arrays_at;
    m->serve = frag_compiled_serve, m->library = compiled->library;
    return FRAG_OK;
}

void frag_runner_close(batch_runner *runner) {
    if ((char *)runner->scratch != runner->small) return_spare(runner->compiled, runner->scratch);
}
