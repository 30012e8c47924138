/* Peephole rewrites, late so that no earlier pass need know the operations that they make. Each
 * keeps every bit but a NaN's sign, which `nans` has already hidden. */
#include "glsl/passes/passes.h"

#define OP(op, a, b) frag_ir_operate(module, IR_##op, a, b, NULL)
#define INT(x) frag_ir_constant(module, IR_INT, (glsl_value){.u = (uint32_t)(x)})

static ir_node *inside(const ir_node *node, ir_op op) {
    return node->op == op ? node->operands[0] : NULL;
}

static void absorb_negation(ir_module *module, ir_node *node, bool has_fms) {
    ir_node *a = node->operands[0], *b = node->operands[1];
    ir_node *less_a = inside(a, IR_NEG), *less_b = inside(b, IR_NEG);
    if (node->op == IR_FMA) {
        ir_node *c = node->operands[2];
        if (less_a || less_b)
            frag_ir_rewrite(module, node, IR_FNMA, less_a ? less_a : a, less_a ? b : less_b, c);
        else if (c->op == IR_NEG && has_fms)
            frag_ir_rewrite(module, node, IR_FMS, a, b, c->operands[0]);
    } else if (less_b) {
        frag_ir_rewrite(module, node, node->op == IR_ADD ? IR_SUB : IR_ADD, a, less_b, NULL);
    } else if (less_a && node->op == IR_ADD) {
        frag_ir_rewrite(module, node, IR_SUB, b, less_a, NULL);
    }
}

static void absorb_inversion(ir_module *module, ir_node *node) {
    for (int i = 1; i >= 0 && node->op == IR_AND; i--)
        if (node->operands[i]->op == IR_NOT)
            frag_ir_rewrite(module, node, IR_AND_NOT, node->operands[!i],
                            node->operands[i]->operands[0], NULL);
}

/* Integer min() and max(), and the clamping of an index, which ends in a < n ? a : n - 1. */
static void absorb_comparison(ir_module *module, ir_node *node) {
    const ir_node *test = node->operands[0];
    if (test->op != IR_ILT && test->op != IR_ULT) return;
    ir_node *a = test->operands[0], *b = test->operands[1];
    ir_node *yes = node->operands[1], *no = node->operands[2];
    bool last = ir_is_constant(b) && b->value.i > 0 && no == INT(b->value.i - 1);
    if (yes == a && (no == b || last))
        frag_ir_rewrite(module, node, test->op == IR_ILT ? IR_IMIN : IR_UMIN, a, no, NULL);
    else if (yes == b && no == a && test->op == IR_ILT)
        frag_ir_rewrite(module, node, IR_IMAX, a, b, NULL);
}

static bool lacks_top_bit(const ir_node *n) {
    return (n->op == IR_IAND || n->op == IR_SHR) && ir_is_constant(n->operands[1]) &&
           n->operands[1]->value.i > 0;
}

/* Granlund and Montgomery's division by multiplication. `bits` is 31 if n is at most 2^31. */
static ir_node *divide(ir_module *module, ir_node *n, uint32_t divisor, int bits) {
    int shift = 32 - __builtin_clz(divisor - 1);
    if (!(divisor & (divisor - 1))) return OP(SHR, n, INT(shift));
    ir_node *high = OP(UMUL_HIGH, n, INT(((uint64_t)1 << (bits + shift)) / divisor + 1));
    /* For 32 bits the multiplier has a 33rd, which adds n itself, halved so as not to overflow. */
    if (bits == 32) high = OP(IADD, high, OP(SHR, OP(ISUB, n, high), INT(1)));
    return OP(SHR, high, INT(shift - 1));
}

static ir_node *divide_signed(ir_module *module, ir_node *n, uint32_t divisor) {
    ir_node *sign = OP(SAR, n, INT(31)), *size = OP(ISUB, OP(IXOR, n, sign), sign);
    return OP(ISUB, OP(IXOR, divide(module, size, divisor, 31), sign), sign);
}

/* A node that does the same in other operations, or NULL. */
static ir_node *substitute(ir_module *module, const ir_node *node) {
    ir_node **x = node->operands;
    switch (node->op) {
    case IR_UDIV_BY: return divide(module, x[0], x[1]->value.u, 32);
    case IR_IDIV_BY: return divide_signed(module, x[0], x[1]->value.u);
    case IR_IN_QUAD: return node->count == 1 ? x[0] : NULL;
    case IR_SELECT: /* no processor blends its masks */
        if (node->type != IR_BOOL) return NULL;
        return OP(OR, OP(AND, x[0], x[1]), OP(AND, OP(NOT, x[0], NULL), x[2]));
    default: return NULL;
    }
}

void frag_ir_combine(ir_module *module, const ir_target *target, int first_node) {
    const bool has_fms = !target->has || target->has(IR_FMS);
    for (int n = first_node; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (!node->live) continue;
        if (node->op == IR_ADD || node->op == IR_SUB || node->op == IR_FMA)
            absorb_negation(module, node, has_fms);
        absorb_inversion(module, node);
        if (node->op == IR_SELECT) absorb_comparison(module, node);
        if (node->op == IR_FROM_UINT && lacks_top_bit(node->operands[0])) node->op = IR_FROM_INT;
        int first_new = module->nodes.count;
        ir_node *other = substitute(module, node);
        if (other) frag_ir_replace(module, node, other, first_new);
    }
    for (int b = 0; b < module->blocks.count && first_node == 0; b++) {
        ir_block *block = module->blocks.items[b];
        if (block->splits || !block->condition || block->condition->op != IR_NOT) continue;
        block->condition = block->condition->operands[0];
        block->inverted = true;
    }
}
