/* The descriptor's functions for compiled GLSL, which start the interpreter or the machine code. */
#include "glsl/interpreter/library.h"
#include "glsl/runtime/compiled.h"

#include "core/util.h"
#include "system/memory.h"

#include <softfrag/render.h>

#include <string.h>

/* The engine hands an entry only its state, so that starts with the way back to the shader. */
typedef struct frame_state {
    compiled_shader *compiled;
    _Alignas(FRAG_CACHE_LINE) uint32_t words[];
} frame_state;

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

static void *allocate_scratch(size_t size) {
    return frag_aligned_alloc(FRAG_CACHE_LINE, frag_round_up(size, FRAG_CACHE_LINE));
}

static void *take_spare(compiled_shader *compiled) {
    for (int i = 0; i < COMPILED_SPARES; i++) {
        void *spare = compiled->spares[i] ? atomic_exchange(&compiled->spares[i], NULL) : NULL;
        if (spare) return spare;
    }
    return allocate_scratch(compiled->scratch_size);
}

static void return_spare(compiled_shader *compiled, void *spare) {
    for (int i = 0; i < COMPILED_SPARES && spare; i++)
        spare = atomic_exchange(&compiled->spares[i], spare);
    frag_aligned_free(spare);
}

/* Inlined, so that the run is written once, straight to where the code reads it. */
static inline __attribute__((always_inline)) frag_status
run_batch(frag_ported_run run, bool vertices, frag_error *error) {
    frame_state *state = (frame_state *)run.state;
    compiled_shader *compiled = state->compiled;
    _Alignas(FRAG_CACHE_LINE) char small[FRAG_PORTED_STACK];
    char *scratch = compiled->scratch_size <= sizeof small ? small : take_spare(compiled);
    if (!scratch) return frag_fail_memory(error);
    const int entry = vertices ? compiled->vertex : compiled->fragment;
    machine_run *m = (machine_run *)scratch;
    m->run = run;
    m->run.state = state->words;
    m->constants = compiled->machine.constants, m->arrays = scratch + compiled->machine.arrays_at;
    m->serve = frag_compiled_serve, m->library = compiled->library;
    int outcome = compiled->executable
                      ? ((machine_entry *)((char *)compiled->executable + entry))(m)
                      : frag_bytecode_run(compiled->isa, &compiled->per_pixel, entry, &m->run,
                                          scratch + MACHINE_CELLS_AT);
    if (scratch != small) return_spare(compiled, scratch);
    return frag_ported_status(outcome, compiled->loops, error);
}

static frag_status shade_quads(const frag_quads *quads, frag_error *error) {
    return run_batch(frag_ported_quads(quads), false, error);
}

static frag_status place(const frag_vertices *vertices, frag_error *error) {
    return run_batch(frag_ported_vertices(vertices), true, error);
}

static frag_status shade(const frag_tile *tile, frag_error *error) {
    const frame_state *state = tile->state;
    return tile->by_quads(tile, shade_quads, state->compiled->shader.flags, error);
}

/* Without a broadcast from memory, an instruction can take a value only as a whole vector. */
static void spread_frame_words(const compiled_shader *compiled, uint32_t *words) {
    uint32_t *to = words + compiled->machine.frame_at / 4;
    const int count = compiled->frame_words, spread = compiled->machine.spread;
    for (int i = 0; i < count; i++) {
        const uint32_t four[4] = {words[i], words[i], words[i], words[i]};
        for (int lane = 0; lane < spread; lane += 4, to += 4) memcpy(to, four, sizeof four);
    }
}

static frag_status prepare(frag_setup *setup, frag_error *error) {
    frame_state *state = setup->state;
    compiled_shader *compiled = state->compiled = setup->job->shader->data;
    _Alignas(
        FRAG_CACHE_LINE) char small[FRAG_PORTED_STACK]; /* a scene prepares each of its draws */
    const size_t size = compiled->per_frame.scratch_size;
    char *scratch = size <= sizeof small ? small : allocate_scratch(size);
    if (!scratch) return frag_fail_memory(error);
    frag_ported_run run = frag_ported_setup(setup);
    run.state = state->words;
    memcpy(run.state + compiled->frame_words, compiled->tables, 4 * (size_t)compiled->table_words);
    frag_bytecode_run(compiled->isa, &compiled->per_frame, 0, &run, scratch);
    spread_frame_words(compiled, run.state);
    if (scratch != small) frag_aligned_free(scratch);
    return FRAG_OK;
}

void frag_compiled_connect(compiled_shader *compiled, frag_vertex_stage *stage, size_t state_size) {
    frag_shader *shader = &compiled->shader;
    compiled->library = frag_glsl_library(compiled->isa);
    shader->flags |= FRAG_SHADER_PURE;
    shader->data = compiled;
    shader->state_size = sizeof(frame_state) + state_size;
    shader->prepare = prepare;
    shader->vertex = stage;
    shader->shade_quads[compiled->isa] = shade_quads;
    if (stage)
        stage->place[compiled->isa] = place;
    else
        shader->shade[compiled->isa] = shade;
}
