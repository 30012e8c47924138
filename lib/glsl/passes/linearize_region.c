/* Lists a region of scalarize.c twice:
 *
 *         GOTO_IF any lane of an input differs from its first, to apart
 *         the nodes, once, on the inputs' first lanes
 *         GOTO end
 *     apart:
 *         the nodes, on every vector
 *     end:
 *
 * Idle lanes are compared too, so every lane gets the same bits either way. */
#include "glsl/passes/linearize.h"

static int combine_words(linearizer *l, ir_op op, int a, int b) {
    const int result = frag_linear_register(l, (lir_register){IR_INT, .rate = IR_VARYING});
    frag_linear_emit(l, (lir_instruction){op, result, .operands = {a, b}});
    return result;
}

static int first_lane(linearizer *l, int input) {
    const lir_register model = {register_at(l, input)->type, .rate = IR_UNIFORM};
    const int first = frag_linear_register(l, model);
    EMIT(FIRST_LANE, first, .operands = {input});
    return first;
}

static void emit_copy(linearizer *l, const ir_region *region, const int *inputs,
                      const int *outputs) {
    for (int i = 0; i < region->inputs.count; i++)
        l->registers[region->inputs.items[i]->id] = inputs[i];
    for (int n = 0; n < region->nodes.count; n++) frag_linear_node(l, region->nodes.items[n]);
    for (int i = 0; i < region->outputs.count; i++) {
        int *output = &l->registers[region->outputs.items[i]->id];
        EMIT(MOVE, outputs[i], .operands = {*output});
        *output = outputs[i];
    }
}

void frag_linear_region(linearizer *l, const ir_region *region) {
    const int count = region->inputs.count;
    int *inputs = GLSL_NEW(l->context, int, 2 * count + region->outputs.count);
    int *firsts = inputs + count, *outputs = firsts + count, differs = 0;
    for (int i = 0; i < count; i++) {
        inputs[i] = frag_linear_value(l, region->inputs.items[i]);
        firsts[i] = first_lane(l, inputs[i]);
    }
    for (int i = 0; i < count; i++) {
        const int bits = combine_words(l, IR_IXOR, inputs[i], firsts[i]);
        differs = differs ? combine_words(l, IR_IOR, differs, bits) : bits;
    }
    for (int i = 0; i < region->outputs.count; i++) {
        const ir_node *node = region->outputs.items[i];
        outputs[i] = frag_linear_register(
            l, (lir_register){node->type, IR_VARYING, .variable = true, .name = node->name});
    }
    const int apart = ++l->program->label_count, end = ++l->program->label_count;
    EMIT(GOTO_IF, .operands = {differs}, .place = apart);
    emit_copy(l, region, firsts, outputs);
    EMIT(GOTO, .place = end);
    EMIT(LABEL, .place = apart);
    emit_copy(l, region, inputs, outputs);
    EMIT(LABEL, .place = end);
}
