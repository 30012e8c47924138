/* Selects each instruction of a function. select.h describes it. */
#include "glsl/codegen/select.h"

static int row_offset(const selector *s, int row, int vector) {
    return 4 * row * FRAG_BATCH_STRIDE + vector * s->bytes;
}

static void select_input(selector *s, const lir_instruction *in, int result, int vector) {
    const size_t sample = offsetof(machine_run, run.sample);
    if (in->value == IR_ROW || in->value == IR_Y_ROW) { /* it is loaded when it is needed */
        mir_value *value = &s->p->values.items[result];
        value->resident = true;
        value->home.base = in->value == IR_ROW ? MIR_INPUTS : MIR_Y_INPUTS;
        value->home.offset = row_offset(s, in->place, vector);
    } else {
        EMIT(MOVE, result,
             .operands = {word_at(s, MIR_SCRATCH, sample + (in->value == IR_SAMPLE_Y ? 4 : 0))});
    }
}

static int cell(selector *s, const lir_instruction *in, int vector) {
    return vector_at(s, MIR_SCRATCH,
                     MACHINE_CELLS_AT + (vector * (int)in->value + in->place) * s->bytes);
}

static int counter(selector *s, const lir_instruction *in) {
    const int cells = FRAG_GRADIENT_CELLS * s->p->linear->vectors * s->bytes;
    return word_at(s, MIR_SCRATCH, MACHINE_CELLS_AT + (size_t)cells + 4 * (size_t)in->place);
}

static void select_service(selector *s, const lir_instruction *in) {
    const int count = in->wide ? s->p->linear->vectors : 1;
    if (in->op != IR_APPLY) {
        int sampler = operand(s, in, 0, 0);
        EMIT(MOVE, vector_at(s, MIR_SCRATCH, MACHINE_SAMPLER_AT), .operands = {sampler});
    }
    EMIT(SERVE, .value = MACHINE_REQUEST(in->op, count), .detail = in->value);
}

static void select_arithmetic(selector *s, const lir_instruction *in, int result, int vector) {
    const lir_register *b = operand_of(s, in, 1);
    mir_instruction out = {in->op, result, .value = in->value};
    int count = 3;
    if (in->op >= IR_SHL && in->op <= IR_SAR && b->rate == IR_NEVER)
        out.op = (ir_op)(IR_SHL_BY + (in->op - IR_SHL)), out.value = b->value, count = 1;
    for (int i = 0; i < count; i++) out.operands[i] = operand(s, in, i, vector);
    frag_select_emit(s, out);
}

static void select_operation(selector *s, const lir_instruction *in, int result, int vector) {
    if (in->op == IR_APPLY || lir_is_lookup(in->op))
        select_service(s, in);
    else if (in->op >= IR_AND && in->op <= IR_NOT)
        frag_select_logic(s, in, result, vector);
    else if (frag_ir_operations[in->op].result == IR_BOOL)
        frag_select_comparison(s, in, result, vector);
    else
        select_arithmetic(s, in, result, vector);
}

static void select_instruction(void *user, const lir_instruction *in, int vector) {
    selector *s = user;
    const int result = frag_select_value(s, in->result, vector);
    switch (in->op) {
    case IR_MOVE: frag_select_move(s, result, operand(s, in, 0, vector)); break;
    case IR_SELECT: frag_select_choice(s, in, result, vector); break;
    case IR_INPUT: select_input(s, in, result, vector); break;
    case IR_OUTPUT:
    case IR_ARGUMENT: {
        int x = operand(s, in, 0, vector);
        int to = in->op == IR_ARGUMENT
                     ? cell(s, in, vector)
                     : vector_at(s, MIR_OUTPUTS, row_offset(s, in->place, vector));
        EMIT(MOVE, to, .operands = {x});
        break;
    }
    case IR_PART: EMIT(MOVE, result, .operands = {cell(s, in, vector)}); break;
    case IR_LOOKUP:
    case IR_LOAD: frag_select_read(s, in, result, vector); break;
    case IR_STORE: frag_select_store(s, in, vector); break;
    case IR_CLEAR: frag_select_clear(s, in); break;
    case IR_GOTO_IF:
    case IR_GOTO_UNLESS: frag_select_branch(s, in); break;
    case IR_LABEL:
    case IR_HEADER:
    case IR_GOTO: frag_select_emit(s, (mir_instruction){in->op, .label = in->place}); break;
    case IR_CALL:
        EMIT(CALL, .label = s->exit, .value = (uint32_t)(s->p->functions_label + in->place));
        break;
    case IR_RETURN:
    case IR_SPEND:
    case IR_WATCH:
        frag_select_emit(s, (mir_instruction){in->op, .label = s->exit, .value = in->value});
        break;
    case IR_START_COUNT:
    case IR_COUNT:
        frag_select_emit(s,
                         (mir_instruction){in->op, .operands = {counter(s, in)}, .label = s->exit,
                                           .value = (uint32_t)(FRAG_FIRST_LOOP + in->place)});
        break;
    default: select_operation(s, in, result, vector);
    }
}

void frag_mir_select(mir_program *p, int function) {
    selector *s = &(selector){p, .exit = p->label_count++, .bytes = 4 * p->target->lanes};
    p->code.count = 0;
    EMIT(ENTER, .label = p->functions_label + function);
    frag_lir_interleave(p->linear, &p->linear->functions.items[function], p->target->run_cost,
                        select_instruction, s);
}
