/* Replaces each operation that the processor has no instruction for by the primitives that its
 * function in the shader library is made of. As nodes, those are then folded, shared and moved out
 * of loops like any others: smoothstep's edges, say, are divided once a frame. */
#include "glsl/passes/passes.h"

/* The interpreter does the per-frame work, and needs nothing expanded. */
static bool is_per_frame(const ir_module *module, const ir_node *node) {
    return node->rate <= IR_FRAME ||
           (module->filler && node->early->id >= module->filler->first->id);
}

static bool is_quiet(const ir_node *node) {
    while (node->op == IR_COPY) node = node->operands[0];
    return (node->op >= IR_ADD && node->op <= IR_ROUND) || node->op == IR_MAX_NUMBER;
}

static bool may_swap_zeros(const ir_node *node) {
    const unsigned either = node->operands[0]->specials | node->operands[1]->specials;
    return !(either & IR_MAY_BE_MINUS_ZERO && node->specials & IR_ZERO_SIGN_SHOWS);
}

/* LESSER and GREATER give their second operand if either is a NaN, which is right if that is none.
 */
static void drop_nan_test(ir_module *module, ir_node *node) {
    ir_node *a = node->operands[0], *b = node->operands[1];
    const ir_op op = node->op == IR_MIN ? IR_LESSER : IR_GREATER;
    if (!(b->specials & IR_MAY_BE_NAN))
        frag_ir_rewrite(module, node, op, a, b, NULL);
    else if (!(a->specials & IR_MAY_BE_NAN) && may_swap_zeros(node))
        frag_ir_rewrite(module, node, op, b, a, NULL);
}

/* Whether the processor's own minimum or maximum gives the same pixels. Where LESSER takes two
 * instructions, it also serves for that with a constant bound. */
static bool can_take_number(const ir_target *target, const ir_node *node) {
    if (node->op == IR_MIN || node->op == IR_MAX)
        return !((node->operands[0]->specials | node->operands[1]->specials) & IR_MAY_SIGNAL) &&
               may_swap_zeros(node);
    if ((node->op != IR_LESSER && node->op != IR_GREATER) || target->has(node->op)) return false;
    const ir_node *bound = node->operands[1];
    const bool is_ordered =
        bound->value.f < 0 || bound->value.f > 0 || (node->op == IR_GREATER && bound->value.u == 0);
    return ir_is_constant(bound) && is_ordered && is_quiet(node->operands[0]);
}

void frag_ir_expand(ir_module *module, const ir_target *target) {
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (!node->live || node->called || is_per_frame(module, node)) continue;
        if (target->has(IR_MIN_NUMBER) && can_take_number(target, node))
            node->op = node->op == IR_MIN || node->op == IR_LESSER ? IR_MIN_NUMBER : IR_MAX_NUMBER;
        if (node->op == IR_MIN || node->op == IR_MAX) drop_nan_test(module, node);
        if (ir_family_of(node->op) <= IR_PRIMITIVE || target->has(node->op)) continue;
        int first_new = module->nodes.count;
        ir_node *traced = frag_ir_trace(module, node, target->has(IR_SCALE));
        frag_ir_replace(module, node, traced, first_new);
        frag_ir_combine(module, target, first_new);
    }
}
