/* Lowers expressions. */
#include "glsl/lower/probe.h"

enum {
    MAX_RECURSION = GLSL_MAX_HEIGHT + 2 * GLSL_MAX_NESTING,
    MAX_WORK = 1 << 24 /* steps and scalars, over all that is inlined and unrolled */
};

void frag_lower_spend(lowering *l, int64_t work) {
    if ((l->work += work) > MAX_WORK)
        GLSL_LIMIT(l->context, l->at,
                   "the shader is too large once its calls and arrays are expanded");
}

void frag_lower_enter(lowering *l, glsl_place at) {
    if (++l->recursion > MAX_RECURSION)
        GLSL_LIMIT(l->context, at, "calls, statements and expressions nest more than %d deep here",
                   MAX_RECURSION);
    l->at = at;
    frag_lower_spend(l, 4);
    if (l->module->probes) frag_probe_enter(l, at);
}

void frag_lower_leave(lowering *l) {
    if (l->module->probes) l->module->at = l->module->probes->outer.items[l->recursion];
    l->recursion--;
}

/* Negative numbers wrap, as they would by way of an int. */
static ir_node *to_unsigned(lowering *l, ir_node *x) {
    ir_node *high = OP2(IXOR, OP1(TO_INT, OP2(SUB, x, FLOAT(0x1p31f))), INT(0x80000000U));
    return OP3(SELECT, OP2(LE, FLOAT(0x1p31f), x), high, OP1(TO_INT, x));
}

ir_node *frag_lower_convert(lowering *l, ir_node *x, glsl_base from, glsl_base to) {
    if (from == to) return x;
    if (from == GLSL_BOOL)
        return to == GLSL_FLOAT ? OP3(SELECT, x, FLOAT(1), FLOAT(0))
                                : OP3(SELECT, x, INT(1), INT(0));
    if (to == GLSL_BOOL)
        return OP1(NOT, from == GLSL_FLOAT ? OP2(EQ, x, FLOAT(0)) : OP2(IEQ, x, INT(0)));
    if (to == GLSL_FLOAT) return from == GLSL_INT ? OP1(FROM_INT, x) : OP1(FROM_UINT, x);
    if (from == GLSL_FLOAT) return to == GLSL_INT ? OP1(TO_INT, x) : to_unsigned(l, x);
    return x;
}

static operand lower_operand(lowering *l, const glsl_expression *e) {
    return (operand){e->type, frag_lower_expression(l, e), e->constant};
}

/* Scalar `i` of an expression that works on one operand, a scalar at a time. */
static ir_node *unary_scalar(lowering *l, const glsl_expression *e, operand a, int i) {
    int row = i % e->type->rows, column = i / e->type->rows;
    switch (e->kind) {
    case GLSL_CONVERT: return frag_lower_convert(l, a.value[i], a.type->base, e->type->base);
    case GLSL_SPLAT: return !glsl_is_matrix(e->type) || row == column ? a.value[0] : FLOAT(0);
    case GLSL_RESIZE:
        return row < a.type->rows && column < a.type->columns ? a.value[column * a.type->rows + row]
                                                              : FLOAT(row == column ? 1 : 0);
    default: return frag_lower_operator(l, e->op, a.type->base, a.value[i], NULL);
    }
}

static scalars lower_unary(lowering *l, const glsl_expression *e) {
    operand a = lower_operand(l, e->operands[0]);
    scalars result = frag_lower_scalars(l, e->type->size);
    for (int i = 0; i < e->type->size; i++) result[i] = unary_scalar(l, e, a, i);
    if (e->kind == GLSL_CONVERT) frag_probe_conversion(l, e->type, a, result);
    return result;
}

static scalars lower_construct(lowering *l, const glsl_expression *e) {
    scalars result = frag_lower_scalars(l, e->type->size);
    for (int k = 0, filled = 0; k < e->count; k++) {
        operand part = lower_operand(l, e->operands[k]);
        for (int i = 0; i < part.type->size && filled < e->type->size; i++)
            result[filled++] = part.value[i];
    }
    return result;
}

/* test ? yes : no, where a NULL side stands for the test's own value. */
static scalars lower_choice(lowering *l, const glsl_expression *e, const glsl_expression *yes,
                            const glsl_expression *no) {
    scalars test = frag_lower_expression(l, e->operands[0]);
    if (ir_is_constant(*test)) {
        const glsl_expression *side = test[0]->value.u ? yes : no;
        return side ? frag_lower_expression(l, side) : test;
    }
    binding *result = frag_lower_temporary(l, e->type);
    label end;
    frag_lower_open_scope(l, &end);
    branch taken = frag_lower_open_branch(l, *test);
    frag_lower_assign(l, result, yes ? frag_lower_expression(l, yes) : frag_lower_bool(l, true));
    frag_lower_close_branch(l, &taken, &end);
    frag_lower_assign(l, result, no ? frag_lower_expression(l, no) : frag_lower_bool(l, false));
    frag_lower_close_scope(l, &end);
    return result->value;
}

/* An operand of + or -. A product is left in its factors, so that it can be fused. */
typedef struct term {
    operand a, b;
} term;

static bool is_sum(glsl_operator op) { return op == GLSL_ADD || op == GLSL_SUBTRACT; }

static term lower_term(lowering *l, const glsl_expression *e, glsl_operator op) {
    if (!l->in.fuse || !is_sum(op) || e->kind != GLSL_BINARY || e->op != GLSL_MULTIPLY ||
        e->type->base != GLSL_FLOAT || e->constant)
        return (term){.a = lower_operand(l, e)};
    frag_lower_enter(l, e->at);
    term product = {.a = lower_operand(l, e->operands[0])};
    product.b = lower_operand(l, e->operands[1]);
    frag_lower_leave(l);
    return product;
}

static bool is_zero(const term *t, int i) {
    return is_literal_zero(t->a, i) || (t->b.type && is_literal_zero(t->b, i));
}

static ir_node *term_scalar(lowering *l, const term *t, int i) {
    if (is_zero(t, i)) return FLOAT(0);
    return t->b.type ? OP2(MUL, component(t->a, i), component(t->b, i)) : component(t->a, i);
}

static ir_node *negate_if(lowering *l, bool negate, ir_node *x) { return negate ? OP1(NEG, x) : x; }

/* One of the terms is a product. The factor with the lower rate is the cheaper one to negate. */
static ir_node *fuse(lowering *l, bool subtract, const term *left, const term *right, int i) {
    if (is_zero(right, i)) return term_scalar(l, left, i);
    if (is_zero(left, i) && !subtract) return term_scalar(l, right, i);
    if (!right->b.type && is_zero(left, i)) return OP2(SUB, FLOAT(0), component(right->a, i));
    if (!right->b.type)
        return OP3(FMA, component(left->a, i), component(left->b, i),
                   negate_if(l, subtract, component(right->a, i)));
    ir_node *a = component(right->a, i), *b = component(right->b, i);
    bool first = a->rate < b->rate;
    a = negate_if(l, subtract && first, a);
    b = negate_if(l, subtract && !first, b);
    return OP3(FMA, a, b, term_scalar(l, left, i));
}

static void probe_terms(lowering *l, const glsl_expression *e, const term *left, const term *right,
                        scalars result) {
    const int first = left->b.type ? 2 : 1;
    operand x[4] = {left->a, left->b};
    x[first] = right->a, x[first + 1] = right->b;
    frag_probe_operator(l, e, x, first, right->b.type ? 2 : 1, result);
}

/* Fusing follows the text, so an expression gives one result wherever it is inlined or folded. */
static scalars combine(lowering *l, const glsl_expression *e, const term *left, const term *right) {
    const bool fused = left->b.type || right->b.type;
    scalars result = fused ? frag_lower_scalars(l, e->type->size)
                           : frag_lower_binary(l, e->op, e->type, left->a, right->a);
    for (int i = 0; fused && i < e->type->size; i++)
        result[i] = fuse(l, e->op == GLSL_SUBTRACT, left, right, i);
    if (l->module->probes) probe_terms(l, e, left, right, result);
    return result;
}

static scalars lower_binary(lowering *l, const glsl_expression *e) {
    if (e->op == GLSL_AND) return lower_choice(l, e, e->operands[1], NULL);
    if (e->op == GLSL_OR) return lower_choice(l, e, NULL, e->operands[1]);
    term left = lower_term(l, e->operands[0], e->op), right = lower_term(l, e->operands[1], e->op);
    return combine(l, e, &left, &right);
}

static scalars lower_assignment(lowering *l, const glsl_expression *e) {
    lvalue target = frag_lower_lvalue(l, e->operands[0]);
    if (e->kind == GLSL_ASSIGN) {
        scalars value = frag_lower_expression(l, e->operands[1]);
        frag_lower_write(l, target, value);
        frag_probe_write(l, e->operands[0], target);
        return value;
    }
    /* As in GPUs' compilers, `x += f()` adds to what f leaves in x. */
    term right = lower_term(l, e->operands[1], e->op);
    term left = {.a = {target.type, frag_lower_read(l, target), false}};
    scalars value = combine(l, e, &left, &right);
    frag_lower_write(l, target, value);
    frag_probe_write(l, e->operands[0], target);
    return e->kind == GLSL_POSTFIX ? left.a.value : value;
}

static scalars lower_by_kind(lowering *l, const glsl_expression *e) {
    switch (e->kind) {
    case GLSL_CONSTANT: return frag_lower_constant(l, e->type, e->values);
    case GLSL_VARIABLE:
    case GLSL_FIELD:
    case GLSL_SWIZZLE:
    case GLSL_INDEX: return frag_lower_read(l, frag_lower_lvalue(l, e));
    case GLSL_CONSTRUCT: return lower_construct(l, e);
    case GLSL_BINARY: return lower_binary(l, e);
    case GLSL_CHOICE: return lower_choice(l, e, e->operands[1], e->operands[2]);
    case GLSL_SEQUENCE:
        frag_lower_expression(l, e->operands[0]);
        return frag_lower_expression(l, e->operands[1]);
    case GLSL_ASSIGN:
    case GLSL_UPDATE:
    case GLSL_POSTFIX: return lower_assignment(l, e);
    case GLSL_CALL: return frag_lower_call(l, e);
    case GLSL_BUILTIN: return frag_lower_builtin(l, e);
    default: return lower_unary(l, e);
    }
}

scalars frag_lower_expression(lowering *l, const glsl_expression *e) {
    frag_lower_enter(l, e->at);
    frag_glsl_check_support(l->context, e);
    bool fused = l->in.fuse;
    l->in.fuse = fused && !e->constant; /* to agree with frag_glsl_evaluate */
    scalars value = lower_by_kind(l, e);
    l->in.fuse = fused;
    frag_lower_leave(l);
    return value;
}

const glsl_value *frag_glsl_evaluate(glsl_context *context, const glsl_expression *expression) {
    if (expression->kind == GLSL_CONSTANT) return expression->values;
    lowering l = {.context = context, .module = &(ir_module){.context = context}};
    scalars folded = frag_lower_expression(&l, expression);
    glsl_value *values = GLSL_NEW(context, glsl_value, expression->type->size);
    for (int i = 0; i < expression->type->size; i++) values[i] = folded[i]->value;
    return values;
}
