/* The types that operators take and give. */
#include "glsl/front/parser.h"

static bool is_bool(const glsl_type *type) { return type == glsl_scalar(GLSL_BOOL); }

glsl_expression *frag_glsl_check_unary(glsl_parser *p, glsl_place at, char sign,
                                       glsl_expression *a) {
    if (sign == '~') frag_glsl_needs_300(p, at, "this operator");
    if (!(sign == '!' ? is_bool : sign == '~' ? glsl_is_integer : glsl_is_number)(a->type))
        REFUSE(p, at, "'%c' does not apply to %s", sign, a->type->name);
    glsl_expression *node =
        frag_glsl_node(p, sign == '+' ? GLSL_CONSTRUCT : GLSL_UNARY, a->type, at, 1, &a);
    node->op = sign == '!' ? GLSL_NOT : sign == '~' ? GLSL_BIT_NOT : GLSL_NEGATE;
    return frag_glsl_fold_literals(p, node);
}

/* Converts one of two numbers to the other's base, if that is implicit. */
static void convert_to_common_base(glsl_parser *p, glsl_expression **pair) {
    if (!glsl_is_number(pair[0]->type) || !glsl_is_number(pair[1]->type)) return;
    for (int i = 0; i < 2; i++) {
        glsl_base other = pair[1 - i]->type->base;
        if (frag_glsl_converts(p, glsl_scalar(pair[i]->type->base), glsl_scalar(other)))
            pair[i] = frag_glsl_convert(p, pair[i], other);
    }
}

static const glsl_type *componentwise_type(const glsl_type *a, const glsl_type *b) {
    if (!glsl_is_number(a) || a->base != b->base) return NULL;
    return a == b || glsl_is_scalar(b) ? a : glsl_is_scalar(a) ? b : NULL;
}

static bool is_product(const glsl_type *a, const glsl_type *b) {
    return a->base == b->base && a->rows > 1 && b->rows > 1 && (a->columns > 1 || b->columns > 1);
}

static const glsl_type *product_type(const glsl_type *a, const glsl_type *b) {
    if (glsl_is_vector(a))
        return a->rows == b->rows ? frag_glsl_type(a->base, b->columns, 1) : NULL;
    return a->columns == b->rows ? frag_glsl_type(a->base, a->rows, b->columns) : NULL;
}

/* NULL if the operator does not take these. */
static const glsl_type *result_type(glsl_operator op, const glsl_type *a, const glsl_type *b) {
    if (op <= GLSL_DIVIDE) return componentwise_type(a, b);
    if (op <= GLSL_BIT_XOR) return glsl_is_integer(a) ? componentwise_type(a, b) : NULL;
    if (op <= GLSL_SHIFT_RIGHT)
        return glsl_is_integer(a) && glsl_is_integer(b) && (b->rows == 1 || b->rows == a->rows)
                   ? a
                   : NULL;
    if (op == GLSL_PRODUCT) return product_type(a, b);
    bool fits = op <= GLSL_GREATER_EQUAL ? glsl_is_number(a) && glsl_is_scalar(a)
                : op <= GLSL_NOT_EQUAL   ? a->base != GLSL_VOID && !a->opaque
                                         : is_bool(a);
    return fits && a == b ? glsl_scalar(GLSL_BOOL) : NULL;
}

static const char *hint(glsl_operator op, const glsl_type *a, const glsl_type *b) {
    if (op == GLSL_REMAINDER && a->base == GLSL_FLOAT) return "; use mod() for floats";
    if (op >= GLSL_LESS && op <= GLSL_GREATER_EQUAL && a == b && glsl_is_vector(a))
        return "; use lessThan() and its kin for vectors";
    return "";
}

glsl_expression *frag_glsl_check_binary(glsl_parser *p, glsl_place at, glsl_operator op,
                                        glsl_expression *a, glsl_expression *b) {
    if (op >= GLSL_REMAINDER && op <= GLSL_SHIFT_RIGHT) frag_glsl_needs_300(p, at, "this operator");
    glsl_expression *pair[] = {a, b};
    if (op != GLSL_SHIFT_LEFT && op != GLSL_SHIFT_RIGHT) convert_to_common_base(p, pair);
    if (op == GLSL_MULTIPLY && is_product(pair[0]->type, pair[1]->type)) op = GLSL_PRODUCT;
    const glsl_type *type = result_type(op, pair[0]->type, pair[1]->type);
    if (!type)
        REFUSE(p, at, "'%s' does not apply to %s and %s%s", frag_glsl_operator_text(op),
               a->type->name, b->type->name, hint(op, pair[0]->type, pair[1]->type));
    glsl_expression *node = frag_glsl_node(p, GLSL_BINARY, type, at, 2, pair);
    node->op = op;
    return node;
}

glsl_expression *frag_glsl_check_assign(glsl_parser *p, glsl_place at, glsl_expression *a,
                                        glsl_expression *b) {
    frag_glsl_check_target(p, a);
    frag_glsl_mark_written(a, GLSL_ALL_COMPONENTS);
    if (a->type->base == GLSL_ARRAY) frag_glsl_needs_300(p, at, "assigning an array");
    glsl_expression *pair[] = {a, frag_glsl_coerce(p, b, a->type, "the value")};
    return frag_glsl_node(p, GLSL_ASSIGN, a->type, at, 2, pair);
}

glsl_expression *frag_glsl_check_update(glsl_parser *p, glsl_place at, glsl_operator op,
                                        glsl_expression *a, glsl_expression *b) {
    frag_glsl_check_target(p, a);
    frag_glsl_mark_written(a, GLSL_ALL_COMPONENTS);
    glsl_expression *node = frag_glsl_check_binary(p, at, op, a, b);
    if (node->type != a->type)
        REFUSE(p, at, "'%s=' gives %s here, which cannot be stored in %s",
               frag_glsl_operator_text(op), node->type->name, a->type->name);
    node->kind = GLSL_UPDATE;
    node->effects = true;
    return node;
}

glsl_expression *frag_glsl_check_choice(glsl_parser *p, glsl_place at, glsl_expression *condition,
                                        glsl_expression *a, glsl_expression *b) {
    glsl_expression *operands[] = {
        frag_glsl_coerce(p, condition, glsl_scalar(GLSL_BOOL), "a condition"), a, b};
    convert_to_common_base(p, operands + 1);
    const glsl_type *type = operands[1]->type;
    if (type != operands[2]->type)
        REFUSE(p, at, "the two choices must have one type, but are %s and %s", a->type->name,
               b->type->name);
    if (type->opaque && p->strict) REFUSE(p, at, "'?' cannot choose between samplers; use 'if'");
    return frag_glsl_node(p, GLSL_CHOICE, type, at, 3, operands);
}
