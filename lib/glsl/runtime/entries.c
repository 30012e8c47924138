/* The descriptor's functions for compiled GLSL, which start the interpreter or the machine code. */
#include "glsl/interpreter/library.h"
#include "glsl/runtime/batch.h"

#include "core/util.h"
#include "system/memory.h"

#include <softfrag/render.h>

#include <string.h>

static frag_status run_batch(const frag_tile *tile, ir_entry entry, const float *inputs,
                             float *outputs, int count, frag_error *error) {
    batch_runner runner;
    FRAG_TRY(frag_runner_open(&runner, tile, error));
    const frag_status status = frag_runner_run(&runner, entry, inputs, outputs, count, error);
    frag_runner_close(&runner);
    return status;
}

static frag_status shade_quads(const frag_quads *quads, frag_error *error) {
    return run_batch(quads->tile, IR_FRAGMENT, quads->rows, quads->rows, quads->count, error);
}

static frag_status place(const frag_vertices *batch, frag_error *error) {
    return run_batch(batch->tile, IR_VERTEX, batch->inputs, batch->outputs, batch->count, error);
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
    /* A scene prepares each of its draws, so an allocation here would show. */
    _Alignas(FRAG_CACHE_LINE) char small[FRAG_PORTED_STACK];
    const size_t size = compiled->per_frame.scratch_size;
    char *scratch = size <= sizeof small ? small : frag_compiled_scratch(size);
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
    if (!stage) {
        frag_compiled_connect_axes(compiled);
        return;
    }
    shader->shade_quads[compiled->isa] = shade_quads;
    stage->place[compiled->isa] = place;
}
