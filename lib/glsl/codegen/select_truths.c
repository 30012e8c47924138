/* Selects comparisons, logic and choices. A truth is a vector of all ones or zeros, except that
 * AVX-512 compares into a mask register. Those are few, and logic on them runs at a third of the
 * rate of vectors. So a mask serves only to blend by, and all that is made of it is a vector. */
#include "glsl/codegen/select.h"

static bool is_mask(const selector *s, int value) { return s->p->values.items[value].is_mask; }

static int new_mask(selector *s) { return frag_mir_value(s->p, (mir_value){.is_mask = true}); }

static int zeros(selector *s) {
    return s->zeros ? s->zeros : (s->zeros = frag_select_constant(s, 0));
}
static int ones(selector *s) {
    return s->ones ? s->ones : (s->ones = frag_select_constant(s, ~0U));
}

void frag_select_move(selector *s, int result, int value) {
    if (!is_mask(s, value)) {
        EMIT(MOVE, result, .operands = {value});
        return;
    }
    const int vector = temporary(s); /* as the result may be in memory */
    EMIT(WIDEN_MASK, vector, .operands = {value});
    EMIT(MOVE, result, .operands = {vector});
}

static int as_vector(selector *s, int value) {
    if (!is_mask(s, value)) return value;
    const int vector = temporary(s);
    EMIT(WIDEN_MASK, vector, .operands = {value});
    return vector;
}

void frag_select_comparison(selector *s, const lir_instruction *in, int result, int vector) {
    const int a = operand(s, in, 0, vector), b = operand(s, in, 1, vector);
    const bool masks = machine_has_masks(s->p->target);
    const bool variable = s->p->linear->registers.items[in->result].variable;
    const int truth = masks && variable ? new_mask(s) : result;
    s->p->values.items[truth].is_mask = masks;
    frag_select_emit(s, (mir_instruction){in->op, truth, .operands = {a, b}});
    if (truth != result) EMIT(WIDEN_MASK, result, .operands = {truth});
}

/* With a mask as its last operand, logic is a blend. */
void frag_select_logic(selector *s, const lir_instruction *in, int result, int vector) {
    const bool swapped =
        in->op != IR_AND_NOT && in->op != IR_NOT && is_mask(s, operand(s, in, 0, vector));
    const int a = as_vector(s, operand(s, in, swapped, vector)),
              b = operand(s, in, !swapped, vector);
    if (!is_mask(s, b) || in->op == IR_XOR)
        frag_select_emit(s, (mir_instruction){in->op, result, .operands = {a, as_vector(s, b)}});
    else if (in->op == IR_AND)
        EMIT(BLEND, result, .operands = {b, a, zeros(s)});
    else
        EMIT(BLEND, result, .operands = {b, in->op == IR_OR ? ones(s) : zeros(s), a});
}

void frag_select_blend(selector *s, int result, int test, int yes, int no) {
    const ir_op op = is_mask(s, test) ? IR_BLEND : IR_SELECT;
    frag_select_emit(s, (mir_instruction){op, result, .operands = {test, yes, no}});
}

static bool is_zero(const lir_register *r) { return r->rate == IR_NEVER && r->value == 0; }

/* By a vector, choosing zero is a bitwise operation. */
void frag_select_choice(selector *s, const lir_instruction *in, int result, int vector) {
    const int test = operand(s, in, 0, vector);
    if (!is_mask(s, test) && is_zero(operand_of(s, in, 2)))
        EMIT(AND, result, .operands = {test, operand(s, in, 1, vector)});
    else if (!is_mask(s, test) && is_zero(operand_of(s, in, 1)))
        EMIT(AND_NOT, result, .operands = {operand(s, in, 2, vector), test});
    else
        frag_select_blend(s, result, test, operand(s, in, 1, vector), operand(s, in, 2, vector));
}

/* The bits that are set in any of `count` vectors. A tree has less latency than a chain. */
static int in_any_vector(selector *s, const lir_instruction *in, int first, int count) {
    if (count == 1) return operand(s, in, 0, first);
    const int a = in_any_vector(s, in, first, count / 2);
    const int b = in_any_vector(s, in, first + count / 2, count / 2);
    const int either = is_mask(s, a) ? new_mask(s) : temporary(s);
    frag_select_emit(
        s, (mir_instruction){is_mask(s, a) ? IR_OR_MASKS : IR_OR, either, .operands = {a, b}});
    return either;
}

void frag_select_branch(selector *s, const lir_instruction *in) {
    const int lanes = in_any_vector(s, in, 0, in->wide ? s->p->linear->vectors : 1);
    frag_select_emit(s, (mir_instruction){in->op, .operands = {lanes}, .label = in->place});
}
