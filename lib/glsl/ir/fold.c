/* Folds constants with the very functions that the interpreter calls, and applies the identities
 * that hold for every operand. So folding never shows in a pixel. */
#include "glsl/ir/ir.h"

#include <softfrag/shader.h>

#include <softfrag/lanes/operations.h>

#include "glsl/ir/evaluate.h"

static uint32_t evaluate(ir_op op, uint32_t a, uint32_t b, uint32_t c) {
#define CASE(name, ...) \
    case IR_##name: return frag_evaluate_##name(a, b, c);
    switch (op) {
        IR_PRIMITIVES(CASE)
        IR_COMPOSITES(CASE)
        IR_TRANSCENDENTALS(CASE)
        IR_ROUTINES(CASE)
    default: return 0; /* a derivative */
    }
}

/* A constant NaN may be a packed integer, so what only moves one leaves it whole. */
static ir_node *fold(ir_module *module, const ir_node *model) {
    glsl_value in[3] = {0}, out = model->operands[0]->value;
    for (int i = 0; i < model->count; i++) in[i] = model->operands[i]->value;
    if (model->op != IR_FROM_BITS && model->op != IR_TO_BITS && model->op != IR_CANONICAL) {
        out.u = evaluate(model->op, in[0].u, in[1].u, in[2].u);
        if (model->type == IR_FLOAT) out.f = frag_tidy_nan(out.f);
        if (model->type == IR_BOOL) out.u &= 1;
    }
    return frag_ir_constant(module, model->type, out);
}

enum { FLOAT_ONE = 0x3f800000, MANTISSA = 0x7fffff };
#define MINUS 0x80000000U

static bool is(const ir_node *node, uint32_t bits) {
    return ir_is_constant(node) && node->value.u == bits;
}

/* True if a value is never NaN. */
static bool is_number(const ir_node *node) {
    switch (node->op) {
    case IR_CONSTANT: return !frag_is_nan(node->value.f);
    case IR_LESSER:
    case IR_GREATER: return ir_is_constant(node->operands[1]) && is_number(node->operands[1]);
    case IR_CLAMP: return ir_is_constant(node->operands[2]) && is_number(node->operands[2]);
    default: return node->op == IR_STEP || node->op == IR_SMOOTHSTEP || node->op == IR_FROM_INT;
    }
}

/* True for a power of two, well inside the range. */
static bool has_exact_inverse(const ir_node *node) {
    float size = frag_abs(node->value.f);
    return ir_is_constant(node) && !(node->value.u & MANTISSA) && size > 0x1p-99f && size < 0x1p99f;
}

#define OP(op, a, b, c) frag_ir_operate(module, IR_##op, a, b, c)
#define CONSTANT(type, member, x) frag_ir_constant(module, type, (glsl_value){.member = (x)})

static ir_node *simplify_fma(ir_module *module, ir_node *a, ir_node *b, ir_node *c) {
    if (is(b, FLOAT_ONE)) return OP(ADD, a, c, NULL);
    if (is(b, FLOAT_ONE | MINUS)) return OP(SUB, c, a, NULL);
    return NULL;
}

/* The library's own steps, so that the logarithm of a steady base is taken once. */
static ir_node *split_power(ir_module *module, ir_node *x, ir_node *y) {
    ir_node *power = OP(EXP2, OP(MUL, y, OP(LOG2, x, NULL, NULL), NULL), NULL, NULL);
    return OP(SELECT, OP(EQ, y, CONSTANT(IR_FLOAT, f, 0), NULL), CONSTANT(IR_FLOAT, f, 1), power);
}

static ir_node *simplify_float(ir_module *module, ir_op op, ir_node *a, ir_node *b, ir_node *c) {
    switch (op) {
    case IR_ADD: return is(b, MINUS) ? a : NULL; /* adding +0 would change -0 */
    case IR_SUB: return is(b, 0) ? a : NULL;
    case IR_MUL:
        return is(b, FLOAT_ONE) ? a : is(b, FLOAT_ONE | MINUS) ? OP(NEG, a, NULL, NULL) : NULL;
    case IR_DIV:
        return has_exact_inverse(b) ? OP(MUL, a, CONSTANT(IR_FLOAT, f, 1 / b->value.f), NULL)
                                    : NULL;
    case IR_FMA: return simplify_fma(module, a, b, c);
    case IR_POW: return a->rate < b->rate ? split_power(module, a, b) : NULL;
    case IR_NEG: return a->op == IR_NEG ? a->operands[0] : NULL;
    case IR_ABS: return a->op == IR_ABS ? a : NULL;
    case IR_FLOOR: return a->op == IR_FLOOR || a->op == IR_FROM_INT ? a : NULL;
    case IR_MIN: return is_number(b) ? OP(LESSER, a, b, NULL) : NULL;
    case IR_MAX: return is_number(b) ? OP(GREATER, a, b, NULL) : NULL;
    case IR_FROM_BITS: return a->op == IR_TO_BITS ? a->operands[0] : NULL;
    case IR_DFDX:
    case IR_DFDY: return a->rate <= IR_FRAME ? CONSTANT(IR_FLOAT, f, 0) : NULL;
    default: return NULL;
    }
}

static ir_node *simplify_division(ir_module *module, ir_op op, ir_node *a, ir_node *b) {
    if (!ir_is_constant(b) || b->value.i <= 0) return NULL;
    if (b->value.i == 1) return a;
    return frag_ir_operate(module, op == IR_IDIV ? IR_IDIV_BY : IR_UDIV_BY, a, b, NULL);
}

static ir_node *simplify_int(ir_module *module, ir_op op, ir_node *a, ir_node *b) {
    switch (op) {
    case IR_IADD:
    case IR_ISUB:
    case IR_IOR:
    case IR_IXOR:
    case IR_SHL:
    case IR_SHR:
    case IR_SAR: return is(b, 0) ? a : NULL;
    case IR_IMUL: return is(b, 1) ? a : is(b, 0) ? b : NULL;
    case IR_IAND: return is(b, 0) ? b : NULL;
    case IR_IDIV:
    case IR_UDIV: return simplify_division(module, op, a, b);
    case IR_TO_BITS: return a->op == IR_FROM_BITS ? a->operands[0] : NULL;
    default: return NULL;
    }
}

/* Whether `length` is that of a vector, and `limit` a constant with an ordinary square. */
static bool can_square(const ir_node *length, const ir_node *limit) {
    return length->op == IR_SQRT && ir_is_sum_of_squares(length->operands[0]) &&
           ir_is_constant(limit) && limit->value.f > 0x1p-50f && limit->value.f < 0x1p50f;
}

/* The least float whose square root is at least `root`, or else above it. */
static ir_node *least_square(ir_module *module, float root, bool above) {
    glsl_value square = {.f = root * root};
    for (square.u -= 4; above ? frag_sqrt(square.f) <= root : frag_sqrt(square.f) < root;)
        square.u++;
    return CONSTANT(IR_FLOAT, f, square.f);
}

/* Tests such as length(z) > 2. need no square root, which takes as long as twenty additions. */
static ir_node *compare_squares(ir_module *module, ir_op op, ir_node *a, ir_node *b) {
    if (can_square(a, b))
        return OP(LT, a->operands[0], least_square(module, b->value.f, op == IR_LE), NULL);
    if (can_square(b, a))
        return OP(LE, least_square(module, a->value.f, op == IR_LT), b->operands[0], NULL);
    return NULL;
}

static ir_node *simplify_bool(ir_module *module, ir_op op, ir_node *a, ir_node *b) {
    switch (op) {
    case IR_AND: return is(b, 0) ? b : is(b, 1) || a == b ? a : NULL;
    case IR_OR: return is(b, 1) ? b : is(b, 0) || a == b ? a : NULL;
    case IR_XOR: return is(b, 0) ? a : is(b, 1) ? OP(NOT, a, NULL, NULL) : NULL;
    case IR_NOT: return a->op == IR_NOT ? a->operands[0] : NULL;
    case IR_LT:
    case IR_LE: return compare_squares(module, op, a, b);
    case IR_IEQ: return a == b ? CONSTANT(IR_BOOL, u, 1) : NULL;
    case IR_ILT:
    case IR_ULT: return a == b || (op == IR_ULT && is(b, 0)) ? CONSTANT(IR_BOOL, u, 0) : NULL;
    default: return NULL;
    }
}

static ir_node *simplify_select(ir_module *module, ir_node *test, ir_node *yes, ir_node *no) {
    if (ir_is_constant(test)) return test->value.u ? yes : no;
    if (yes == no) return yes;
    if (test->op == IR_NOT) return OP(SELECT, test->operands[0], no, yes);
    if (yes->type != IR_BOOL) return NULL;
    if (is(no, 0)) return OP(AND, test, yes, NULL);
    if (is(yes, 1)) return OP(OR, test, no, NULL);
    if (is(no, 1)) return OP(OR, OP(NOT, test, NULL, NULL), yes, NULL);
    if (is(yes, 0)) return OP(AND, OP(NOT, test, NULL, NULL), no, NULL);
    return NULL;
}

static bool commutes(ir_op op) {
    static const ir_op all[] = {IR_ADD, IR_MUL,  IR_FMA, IR_EQ,  IR_IADD, IR_IMUL, IR_IAND,
                                IR_IOR, IR_IXOR, IR_IEQ, IR_AND, IR_OR,   IR_XOR};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i] == op) return true;
    return false;
}

ir_node *frag_ir_operate(ir_module *module, ir_op op, ir_node *a, ir_node *b, ir_node *c) {
    /* The faster-changing operand goes first, so constants are found on the right. */
    if (b && commutes(op) && (b->rate > a->rate || (b->rate == a->rate && b->id < a->id)))
        return frag_ir_operate(module, op, b, a, c);

    ir_node *operands[] = {a, b, c}, *simpler;
    ir_node model = {.op = op,
                     .type = frag_ir_operations[op].result,
                     .count = !b   ? 1
                              : !c ? 2
                                   : 3,
                     .operands = operands};
    bool constant = true;
    for (int i = 0; i < model.count; i++) constant = constant && ir_is_constant(operands[i]);
    if (op == IR_SELECT && b && c) {
        model.type = b->type;
        simpler = simplify_select(module, a, b, c);
    } else if (constant) {
        simpler = fold(module, &model);
    } else {
        simpler = model.type == IR_FLOAT ? simplify_float(module, op, a, b, c)
                  : model.type == IR_INT ? simplify_int(module, op, a, b)
                                         : simplify_bool(module, op, a, b);
    }
    return simpler ? simpler : frag_ir_share(module, &model);
}

enum { LONGEST_CHAIN = 4 }; /* of selects, beyond which a table is faster */

ir_node *frag_ir_choose(ir_module *module, ir_node **values, int count, ir_node *index) {
    ir_node *picked = values[0];
    for (int i = 1; i < count; i++)
        if (values[i] != values[0])
            picked = OP(SELECT, OP(IEQ, index, CONSTANT(IR_INT, i, i), NULL), values[i], picked);
    return picked;
}

ir_node *frag_ir_pick(ir_module *module, ir_node **values, int count, ir_node *index) {
    if (ir_is_constant(index)) return values[index->value.u];
    int unlike = 0;
    for (int i = 1; i < count; i++) unlike += values[i] != values[0];
    ir_type type = values[0]->type;
    if (unlike < LONGEST_CHAIN || type == IR_BOOL || type == IR_SAMPLER)
        return frag_ir_choose(module, values, count, index);
    ir_node table = {.op = IR_TABLE, .type = type, .count = count, .operands = values};
    ir_node *operands[] = {frag_ir_share(module, &table), index};
    return frag_ir_share(
        module, &(ir_node){.op = IR_LOOKUP, .type = type, .count = 2, .operands = operands});
}
