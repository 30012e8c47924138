/* Finds where NaNs, signalling or not, and negative zeros can arise, and where the sign of a zero
 * can reach a pixel. The processors' own minimum and maximum differ from ours only on those, so
 * `expand` can often use one instruction in place of three. */
#include "glsl/passes/passes.h"

#include <math.h>

enum { MOST_SWEEPS = 8 }; /* after which nothing is taken to be known */

enum { ANY_SPECIAL = IR_MAY_SIGNAL | IR_MAY_BE_MINUS_ZERO | IR_MAY_BE_NAN };

static bool is_square(const ir_node *product) {
    return product->operands[0] == product->operands[1];
}

/* Too large for a sum with it to underflow. */
static bool is_sizeable(const ir_node *x) {
    return ir_is_constant(x) && fabsf(x->value.f) > 0x1p-60f;
}

static bool is_at_least_zero(const ir_node *x) {
    return ir_is_constant(x) && x->value.u <= 0x7f800000;
}

static bool has_minus_zero(const ir_node *x) { return x->specials & IR_MAY_BE_MINUS_ZERO; }

/* A sum is -0 only if both terms are, or if it is fused and underflows. */
static bool gives_minus_zero(const ir_node *node) {
    ir_node *const *x = node->operands;
    switch (node->op) {
    case IR_ADD: return has_minus_zero(x[0]) && has_minus_zero(x[1]);
    case IR_SUB: return has_minus_zero(x[0]) && !is_sizeable(x[1]);
    case IR_MUL: return !is_square(node);
    case IR_FMA: return !is_sizeable(x[2]) && !ir_is_sum_of_squares(node);
    case IR_SQRT: return has_minus_zero(x[0]);
    case IR_FRACT: return false;
    default: return true;
    }
}

static unsigned specials_of_sources(const ir_node *node, int first) {
    unsigned specials = 0;
    for (const ir_node *source; (source = frag_ir_source(node, first)); first++)
        specials |= source->specials & ANY_SPECIAL;
    return specials;
}

/* For a node that gives one of its operands, but a NaN only if `deciding` has one. */
static unsigned specials_of_choice(const ir_node *node, unsigned deciding) {
    return specials_of_sources(node, 0) &
           (deciding & IR_MAY_BE_NAN ? ANY_SPECIAL : IR_MAY_BE_MINUS_ZERO);
}

static unsigned specials_of(const ir_node *node) {
    ir_node *const *x = node->operands;
    switch (node->op) {
    case IR_CONSTANT:
        return isnan(node->value.f)        ? ANY_SPECIAL
               : node->value.u == 1U << 31 ? IR_MAY_BE_MINUS_ZERO
                                           : 0;
    case IR_SELECT: return specials_of_sources(node, 1);
    case IR_PHI:
    case IR_PARAMETER:
    case IR_RESULT: return specials_of_sources(node, 0);
    case IR_MIN:
    case IR_MAX: return specials_of_choice(node, x[0]->specials & x[1]->specials);
    case IR_LESSER:
    case IR_GREATER:
    case IR_CLAMP: return specials_of_choice(node, x[node->count - 1]->specials);
    case IR_NEG: return specials_of_sources(node, 0) | IR_MAY_BE_MINUS_ZERO;
    case IR_ABS: return x[0]->specials & (IR_MAY_SIGNAL | IR_MAY_BE_NAN);
    case IR_STEP:
    case IR_SIGN:
    case IR_FROM_INT:
    case IR_SMOOTHSTEP: return 0;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV:
    case IR_FMA:
    case IR_SQRT:
    case IR_FRACT:
    case IR_SIN:
    case IR_COS:
    case IR_EXP:
    case IR_POW: return IR_MAY_BE_NAN | (gives_minus_zero(node) ? IR_MAY_BE_MINUS_ZERO : 0);
    default: return ANY_SPECIAL;
    }
}

/* Whether a node's result is the same for either zero as operand `i`. */
static bool hides_zero_sign(const ir_node *node, int i) {
    ir_node *const *x = node->operands;
    switch (node->op) {
    case IR_ADD: return !has_minus_zero(x[!i]);
    case IR_SUB: return i ? !has_minus_zero(x[0]) : is_sizeable(x[1]);
    case IR_MUL: return is_square(node);
    case IR_FMA: return i < 2 && (is_square(node) || !has_minus_zero(x[2]));
    case IR_GREATER:
    case IR_CLAMP: return i == 0 && is_at_least_zero(x[1]);
    case IR_SMOOTHSTEP: return i == 2;
    case IR_LT:
    case IR_LE:
    case IR_EQ:
    case IR_ABS:
    case IR_SIGN:
    case IR_STEP:
    case IR_FRACT:
    case IR_TO_INT:
    case IR_COS:
    case IR_EXP:
    case IR_EXP2:
    case IR_LOG:
    case IR_LOG2:
    case IR_POW:
    case IR_CALL: return true; /* its operands are the sources of parameters */
    default: return false;
    }
}

/* Whether the sign of a zero as operand `i` changes at most the sign of a zero result. */
static bool passes_zero_sign(const ir_node *node, int i) {
    static const ir_op all[] = {IR_ADD,   IR_SUB, IR_MUL,    IR_FMA,    IR_NEG,       IR_SQRT,
                                IR_FLOOR, IR_SIN, IR_MIN,    IR_MAX,    IR_LESSER,    IR_GREATER,
                                IR_CLAMP, IR_PHI, IR_SELECT, IR_RESULT, IR_PARAMETER, IR_ROUND};
    for (size_t k = 0; k < sizeof all / sizeof *all; k++)
        if (all[k] == node->op) return true;
    return node->op == IR_DIV && i == 0;
}

static bool add(ir_node *node, unsigned specials) {
    const bool grows = specials & ~node->specials;
    node->specials |= specials;
    return grows;
}

/* Each sweep tells whether it found anything new. */
static bool sweep_forwards(const ir_nodes *nodes) {
    bool grew = false;
    for (int n = 0; n < nodes->count; n++) {
        ir_node *node = nodes->items[n];
        if (node->live && node->type == IR_FLOAT) grew |= add(node, specials_of(node));
    }
    return grew;
}

static bool sweep_backwards(const ir_nodes *nodes) {
    bool grew = false;
    for (int n = nodes->count - 1; n >= 0; n--) {
        const ir_node *node = nodes->items[n];
        ir_node *source;
        for (int i = 0; node->live && (source = frag_ir_source(node, i)); i++)
            if (!hides_zero_sign(node, i) &&
                (node->specials & IR_ZERO_SIGN_SHOWS || !passes_zero_sign(node, i)))
                grew |= add(source, IR_ZERO_SIGN_SHOWS);
    }
    return grew;
}

static void settle(const ir_nodes *nodes, bool (*sweep)(const ir_nodes *), unsigned unknown) {
    for (int i = 0; i < MOST_SWEEPS; i++)
        if (!sweep(nodes)) return;
    for (int n = 0; n < nodes->count; n++) add(nodes->items[n], unknown);
}

void frag_ir_find_specials(ir_module *module) {
    settle(&module->nodes, sweep_forwards, ANY_SPECIAL);
    for (int f = 0; f < module->functions.count; f++) {
        const ir_function *function = module->functions.items[f];
        for (int i = 0; function->outputs && i < function->last->arguments.count; i++)
            add(function->last->arguments.items[i], IR_ZERO_SIGN_SHOWS);
    }
    settle(&module->nodes, sweep_backwards, IR_ZERO_SIGN_SHOWS);
}
