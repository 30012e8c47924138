/* Appends instructions, and follows where each register is needed. */
#include "glsl/passes/linearize.h"

int frag_linear_register(linearizer *l, lir_register model) {
    model.first = -1;
    GLSL_PUSH(l->context, l->program->registers, model);
    GLSL_PUSH(l->context, l->facts, (register_facts){0});
    return l->facts.count - 1;
}

static void note_read(linearizer *l, int number) {
    if (!l->loop || register_at(l, number)->first > l->loop->header ||
        l->facts.items[number].needed_by == l->loop)
        return;
    l->facts.items[number].needed_by = l->loop;
    GLSL_PUSH(l->context, l->loop->needed, number);
}

void frag_linear_emit(linearizer *l, lir_instruction in) {
    for (int i = 0; i < 3 && in.operands[i]; i++) {
        note_read(l, in.operands[i]);
        in.wide |= varies(l, in.operands[i]);
    }
    lir_register *result = register_at(l, in.result);
    if (result->first < 0 && lir_is_local(result)) result->first = l->function->code.count;
    l->facts.items[in.result].written_at = l->function->code.count;
    in.wide = in.op != IR_FIRST_LANE && (in.wide || varies(l, in.result));
    GLSL_PUSH(l->context, l->function->code, in);
}

void frag_linear_open_loop(linearizer *l, open_loop *loop, int label) {
    *loop = (open_loop){l->loop, .header = l->function->code.count};
    EMIT(HEADER, .place = label);
    l->loop = loop;
}

void frag_linear_advance(linearizer *l, const int *phis, int *values, int count) {
    /* A variable may be another of these phis, so it is copied before any of them changes. */
    for (int i = 0; i < count; i++) {
        const lir_register from = *register_at(l, values[i]);
        if (values[i] == phis[i] || !from.variable || from.first > l->loop->header) continue;
        int copy = frag_linear_register(l, (lir_register){from.type, from.rate, .name = from.name});
        EMIT(MOVE, copy, .operands = {values[i]});
        values[i] = copy;
    }
    for (int i = 0; i < count; i++) EMIT(MOVE, phis[i], .operands = {values[i]});
}

/* Each KEEP is a read in the loop round this one, which so learns what its inner loops need.
 * It need not hold their constants, which can always be loaded again. */
void frag_linear_close_loop(linearizer *l) {
    const open_loop *loop = l->loop;
    const open_loop listed = {0};
    for (int i = 0; i < loop->needed.count; i++)
        l->facts.items[loop->needed.items[i]].needed_by = &listed;
    for (int i = 0; i < loop->needed.count; i++) {
        int number = loop->needed.items[i];
        register_facts *facts = &l->facts.items[number];
        if (facts->needed_by != &listed) continue; /* an inner loop made it come twice */
        facts->needed_by = NULL;
        l->loop = lir_is_local(register_at(l, number)) ? loop->outer : NULL;
        EMIT(KEEP, .operands = {number}, .value = facts->written_at > loop->header);
    }
    l->loop = loop->outer;
}

void frag_linear_open_function(linearizer *l, const char *name) {
    GLSL_PUSH(l->context, l->program->functions, (lir_function){.name = name});
    l->function = &l->program->functions.items[l->program->functions.count - 1];
}
