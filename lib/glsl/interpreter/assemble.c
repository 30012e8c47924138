/* Gives each register a place in scratch memory. Vectors take the place that was freed last, so
 * that they stay in the nearest cache. */
#include "glsl/interpreter/bytecode.h"

#include "core/util.h"

enum { SPARE_VECTORS = 3 }; /* the first ones, for scalar operands that must be widened */

typedef struct assembler {
    glsl_context *context;
    const lir_program *program;
    bytecode code;
    int *places;  /* by register: its offset plus one, once it has one */
    int *labels;  /* the step that each stands before */
    int *returns; /* by function: the scalar that holds where to go back to */
    int counters; /* the first loop's scalar */
    int vectors;
    GLSL_LIST(int) freed;
} assembler;

static int add_scalar(assembler *a, uint32_t initial) {
    GLSL_PUSH(a->context, a->code.scalars, initial);
    return 4 * (a->code.scalars.count - 1);
}

static bool varies(const assembler *a, int number) {
    return a->program->registers.items[number].rate == IR_VARYING;
}

static int place_of(assembler *a, int number) {
    const lir_register *r = &a->program->registers.items[number];
    if (!number || r->rate == IR_FRAME) return 4 * (int)r->value;
    if (a->places[number]) return a->places[number] - 1;
    int place = r->rate != IR_VARYING          ? add_scalar(a, r->value)
                : a->freed.count && !r->shared ? a->freed.items[--a->freed.count]
                                               : BYTECODE_WIDE * a->vectors++;
    a->places[number] = place + 1;
    return place;
}

static void free_if_last(assembler *a, int number, int position) {
    const lir_register *r = &a->program->registers.items[number];
    if (r->rate != IR_VARYING || r->shared || r->last != position || !a->places[number]) return;
    GLSL_PUSH(a->context, a->freed, a->places[number] - 1);
    a->places[number] = 0;
}

/* Only short arithmetic has a step for each mix of scalars and vectors, and an index or a test may
 * be either. Other steps that are wide take vectors. */
static bool needs_vector(const lir_instruction *in, int operand, unsigned form) {
    ir_family family = ir_family_of(in->op);
    if (family == IR_STRUCTURAL) return in->op == IR_PROBE || (in->op == IR_STORE && operand > 0);
    return family > IR_COMPOSITE || (operand == 0 && form == BYTECODE_SCALAR);
}

static bytecode_step take_operands(assembler *a, const lir_instruction *in) {
    bytecode_step step = {.wide = in->wide, .place = in->place, .value = in->value};
    unsigned form = 0;
    for (int i = 0; i < 3; i++) form |= (unsigned)!varies(a, in->operands[i]) << i;
    for (int i = 0; i < 3 && in->operands[i]; i++) {
        step.operands[i] = place_of(a, in->operands[i]);
        if (!in->wide || varies(a, in->operands[i]) || !needs_vector(in, i, form)) continue;
        bytecode_step widen = {BYTECODE(IR_MOVE, BYTECODE_SCALAR), true, BYTECODE_WIDE * i,
                               .operands = {step.operands[i]}};
        GLSL_PUSH(a->context, a->code.steps, widen);
        step.operands[i] = widen.result;
        form &= ~(1U << i);
    }
    step.code = (uint16_t)BYTECODE((unsigned)in->op, form);
    return step;
}

static void add_step(assembler *a, int function, const lir_instruction *in, int position) {
    bytecode_step step = take_operands(a, in);
    for (int i = 0; i < 3; i++)
        if (in->operands[i] != in->result) free_if_last(a, in->operands[i], position);
    step.result = place_of(a, in->result);
    free_if_last(a, in->result, position);
    switch (in->op) {
    case IR_DECLARE:
    case IR_KEEP: return;
    case IR_LABEL:
    case IR_HEADER: a->labels[in->place] = a->code.steps.count; return;
    case IR_START_COUNT:
    case IR_COUNT: step.result = a->counters + 4 * in->place; break;
    case IR_RETURN: step.result = a->returns[function]; break;
    case IR_CALL:
        step.result = a->returns[in->place];
        step.place = a->code.entries[in->place];
        break;
    default: break;
    }
    GLSL_PUSH(a->context, a->code.steps, step);
}

static void resolve_labels(const assembler *a) {
    for (int i = 0; i < a->code.steps.count; i++) {
        bytecode_step *step = &a->code.steps.items[i];
        ir_op op = (ir_op)(step->code >> 3);
        if (lir_is_jump(op)) step->place = a->labels[step->place];
    }
}

bytecode frag_bytecode_assemble(glsl_context *context, const lir_program *program, int first,
                                int end) {
    assembler *a = &(assembler){.context = context,
                                .program = program,
                                .places = GLSL_NEW(context, int, program->registers.count),
                                .labels = GLSL_NEW(context, int, program->label_count + 1),
                                .returns = GLSL_NEW(context, int, end),
                                .vectors = SPARE_VECTORS};
    bytecode *code = &a->code;
    code->entries = GLSL_NEW(context, int, end);
    const bool per_pixel = first != LIR_PREPARE;
    code->frame_words = per_pixel ? program->frame_words : 0;
    code->array_size = program->array_size;
    a->counters = 4 * code->frame_words;
    for (int i = 0; i < code->frame_words + program->loops.count; i++) add_scalar(a, 0);
    for (int f = first; f < end; f++) {
        const lir_function *function = &program->functions.items[f];
        code->entries[f] = code->steps.count;
        a->returns[f] = add_scalar(a, 0);
        a->freed.count = 0; /* a callee's vectors are its own */
        for (int i = 0; i < function->code.count; i++) add_step(a, f, &function->code.items[i], i);
    }
    resolve_labels(a);
    code->cells_at = frag_round_up(4 * (size_t)code->scalars.count, FRAG_CACHE_LINE);
    code->vectors_at = code->cells_at + (size_t)FRAG_GRADIENT_CELLS * BYTECODE_WIDE;
    code->arrays_at = code->vectors_at + (size_t)a->vectors * BYTECODE_WIDE;
    code->scratch_size = code->arrays_at + (size_t)code->array_size * BYTECODE_WIDE;
    return *code;
}
