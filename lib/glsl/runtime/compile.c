/* From a frag_glsl to a shader that runs: as machine code where it can, and else as bytecode. */
#include "glsl/runtime/compiled.h"
#include "glsl/runtime/request.h"

#include "core/cpu.h"
#include "core/util.h"
#include "glsl/inspect/pass.h"
#include "system/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct owned_block {
    struct owned_block *next;
    _Alignas(FRAG_CACHE_LINE) char bytes[];
} owned_block;

typedef struct compilation {
    const frag_glsl *glsl;
    glsl_context *context;
    compiled_shader *compiled;
} compilation;

/* A copy that outlives the context. */
static void *keep(const compilation *c, const void *data, size_t size) {
    owned_block *block =
        frag_aligned_alloc(FRAG_CACHE_LINE, sizeof *block + frag_round_up(size, FRAG_CACHE_LINE));
    if (!block) frag_glsl_fail(c->context, FRAG_ERROR_MEMORY, (glsl_place){0}, "out of memory");
    block->next = c->compiled->owned;
    c->compiled->owned = block;
    return size ? memcpy(block->bytes, data, size) : block->bytes;
}

#define KEEP_ALL(c, items, count) keep(c, items, (size_t)(count) * sizeof *(items))

static const char *keep_text(const compilation *c, const char *text) {
    return keep(c, text, strlen(text) + 1);
}

static bytecode keep_bytecode(const compilation *c, const lir_program *program, int first,
                              int end) {
    bytecode code = frag_bytecode_assemble(c->context, program, first, end);
    code.steps.items = KEEP_ALL(c, code.steps.items, code.steps.count);
    code.entries = KEEP_ALL(c, code.entries, end);
    code.scalars.items = KEEP_ALL(c, code.scalars.items, code.scalars.count);
    return code;
}

static const frag_param *keep_params(const compilation *c, const frag_shader *from) {
    frag_param *params = KEEP_ALL(c, from->params, from->param_count);
    for (frag_param *param = params; param < params + from->param_count; param++) {
        param->name = keep_text(c, param->name);
        param->help = keep_text(c, param->help);
        if (param->initial) param->initial = KEEP_ALL(c, param->initial, param->count);
    }
    return params;
}

static frag_vertex_stage *keep_vertex_stage(const compilation *c, const frag_vertex_stage *from) {
    if (!from) return NULL;
    frag_stage_input *inputs = KEEP_ALL(c, from->inputs, from->input_count);
    for (int i = 0; i < from->input_count; i++) inputs[i].name = keep_text(c, inputs[i].name);
    frag_vertex_stage *stage = KEEP_ALL(c, from, 1);
    stage->inputs = inputs;
    return stage;
}

/* All but the code for the pixels. */
static void keep_program(const compilation *c, const lir_program *program, size_t state_size) {
    compiled_shader *compiled = c->compiled;
    const char **loops = KEEP_ALL(c, program->loops.items, program->loops.count);
    for (int i = 0; i < program->loops.count; i++) loops[i] = keep_text(c, loops[i]);
    compiled->loops = loops;
    compiled->per_frame = keep_bytecode(c, program, LIR_PREPARE, LIR_PREPARE + 1);
    compiled->tables = KEEP_ALL(c, program->tables.items, program->tables.count);
    compiled->table_words = program->tables.count;
    compiled->frame_words = program->frame_words;
    compiled->x_results = program->x_results;
    compiled->shader = program->descriptor;
    compiled->shader.params = keep_params(c, &program->descriptor);
    frag_compiled_connect(compiled, keep_vertex_stage(c, program->descriptor.vertex), state_size);
}

/* False if the system refuses executable memory. */
static bool generate(const compilation *c, const glsl_request *request,
                     const machine_target *target) {
    compiled_shader *compiled = c->compiled;
    const lir_program *program = frag_glsl_translate(c->context, request, &target->passes);
    machine_code code = frag_machine_generate(c->context, target, MACHINE_HOST_ABI, program);
    if (!(compiled->executable = frag_executable_create(code.bytes, code.size))) return false;
    compiled->machine = code;
    compiled->machine.bytes = compiled->executable;
    compiled->machine.constants = keep(c, code.constants, code.constants_size);
    memcpy(compiled->entries, code.entries, sizeof code.entries);
    compiled->scratch_size = code.scratch_size;
    keep_program(c, program, code.state_size);
    return true;
}

static void interpret(const compilation *c, const glsl_request *request) {
    compiled_shader *compiled = c->compiled;
    const lir_program *program =
        frag_glsl_translate(c->context, request, &(ir_target){.separates = true});
    compiled->per_pixel = keep_bytecode(c, program, LIR_PREPARE + 1, program->functions.count);
    for (int i = 0; i < IR_ENTRIES; i++)
        compiled->entries[i] = compiled->per_pixel.entries[program->entries[i]];
    compiled->scratch_size = MACHINE_CELLS_AT + compiled->per_pixel.scratch_size;
    keep_program(c, program, 4 * (size_t)program->state_words);
}

static void compile(glsl_context *context, void *argument) {
    compilation *c = argument;
    c->context = context;
    const glsl_request request = c->glsl->inspector
                                     ? frag_inspect_read(context, c->glsl, c->compiled)
                                     : frag_glsl_request(context, c->glsl);
    const machine_target *target = c->glsl->interpret ? NULL : frag_machine_for(c->compiled->isa);
    if (!target || !generate(c, &request, target)) interpret(c, &request);
    c->compiled->shader.name = keep_text(c, request.name);
    if (c->glsl->inspector) frag_inspect_attach(c->compiled, c->glsl->inspector);
}

frag_status frag_glsl_compile(const frag_shader **shader, const frag_glsl *glsl,
                              frag_error *error) {
    *shader = NULL;
    frag_cpu cpu = {.threads = 1, .isa = glsl->isa};
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    compilation c = {glsl, .compiled = calloc(1, sizeof *c.compiled)};
    if (!c.compiled) return frag_fail_memory(error);
    c.compiled->isa = cpu.isa;
    frag_status status = frag_glsl_run(compile, &c, error);
    if (status == FRAG_OK)
        *shader = &c.compiled->shader;
    else
        frag_glsl_free(&c.compiled->shader);
    return status;
}

void frag_glsl_free(const frag_shader *shader) {
    compiled_shader *compiled = (compiled_shader *)shader;
    if (!compiled) return;
    if (compiled->inspected) frag_inspect_detach(compiled->inspected);
    frag_glsl_release(&compiled->tree);
    frag_pages_free(compiled->executable, compiled->machine.size);
    for (int i = 0; i < COMPILED_SPARES; i++) frag_aligned_free(compiled->spares[i]);
    while (compiled->owned) {
        owned_block *next = compiled->owned->next;
        frag_aligned_free(compiled->owned);
        compiled->owned = next;
    }
    free(compiled);
}
