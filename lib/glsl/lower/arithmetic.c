/* Lowers GLSL's operators. */
#include "glsl/lower/lower.h"

ir_node *frag_lower_multiply_add(lowering *l, ir_node *a, ir_node *b, ir_node *c) {
    return l->in.fuse ? OP3(FMA, a, b, c) : OP2(ADD, OP2(MUL, a, b), c);
}

ir_node *frag_lower_dot(lowering *l, scalars a, int a_stride, scalars b, int count) {
    ir_node *sum = OP2(MUL, a[0], b[0]);
    for (int i = 1; i < count; i++) sum = frag_lower_multiply_add(l, a[i * a_stride], b[i], sum);
    return sum;
}

static ir_node *float_operator(lowering *l, glsl_operator op, ir_node *a, ir_node *b) {
    switch (op) {
    case GLSL_ADD: return OP2(ADD, a, b);
    case GLSL_SUBTRACT: return OP2(SUB, a, b);
    case GLSL_MULTIPLY: return OP2(MUL, a, b);
    case GLSL_DIVIDE: return OP2(DIV, a, b);
    case GLSL_LESS: return OP2(LT, a, b);
    case GLSL_LESS_EQUAL: return OP2(LE, a, b);
    case GLSL_EQUAL: return OP2(EQ, a, b);
    default: return OP1(NEG, a);
    }
}

static ir_node *int_operator(lowering *l, glsl_operator op, bool sign, ir_node *a, ir_node *b) {
    switch (op) {
    case GLSL_ADD: return OP2(IADD, a, b);
    case GLSL_SUBTRACT: return OP2(ISUB, a, b);
    case GLSL_MULTIPLY: return OP2(IMUL, a, b);
    case GLSL_DIVIDE: return sign ? OP2(IDIV, a, b) : OP2(UDIV, a, b);
    case GLSL_REMAINDER:
        return OP2(ISUB, a, OP2(IMUL, int_operator(l, GLSL_DIVIDE, sign, a, b), b));
    case GLSL_BIT_AND: return OP2(IAND, a, b);
    case GLSL_BIT_OR: return OP2(IOR, a, b);
    case GLSL_BIT_XOR: return OP2(IXOR, a, b);
    case GLSL_SHIFT_LEFT: return OP2(SHL, a, OP2(IAND, b, INT(31)));
    case GLSL_SHIFT_RIGHT:
        return frag_ir_operate(l->module, sign ? IR_SAR : IR_SHR, a, OP2(IAND, b, INT(31)), NULL);
    case GLSL_LESS: return sign ? OP2(ILT, a, b) : OP2(ULT, a, b);
    case GLSL_LESS_EQUAL: return OP1(NOT, int_operator(l, GLSL_LESS, sign, b, a));
    case GLSL_EQUAL: return OP2(IEQ, a, b);
    case GLSL_BIT_NOT: return OP2(IXOR, a, INT(-1));
    default: return OP2(ISUB, INT(0), a);
    }
}

ir_node *frag_lower_operator(lowering *l, glsl_operator op, glsl_base base, ir_node *a,
                             ir_node *b) {
    switch (op) {
    case GLSL_GREATER: return frag_lower_operator(l, GLSL_LESS, base, b, a);
    case GLSL_GREATER_EQUAL: return frag_lower_operator(l, GLSL_LESS_EQUAL, base, b, a);
    case GLSL_NOT_EQUAL: return OP1(NOT, frag_lower_operator(l, GLSL_EQUAL, base, a, b));
    case GLSL_NOT: return OP1(NOT, a);
    case GLSL_XOR: return OP2(XOR, a, b);
    default: break;
    }
    if (a->type == IR_BOOL) return OP1(NOT, OP2(XOR, a, b));
    return a->type == IR_FLOAT ? float_operator(l, op, a, b)
                               : int_operator(l, op, base == GLSL_INT, a, b);
}

/* A vector is a row on the left and a column on the right. */
static void multiply_matrices(lowering *l, operand a, operand b, scalars result) {
    int inner = b.type->rows, rows = a.type->size / inner;
    for (int column = 0; column < b.type->columns; column++)
        for (int row = 0; row < rows; row++)
            result[column * rows + row] =
                frag_lower_dot(l, a.value + row, rows, b.value + column * inner, inner);
}

static ir_node *compare_whole(lowering *l, glsl_operator op, operand a, operand b) {
    ir_node *equal = BOOL(true);
    frag_lower_spend(l, 2L * a.type->size);
    for (int i = 0; i < a.type->size; i++)
        equal = OP2(AND, equal,
                    frag_lower_operator(l, GLSL_EQUAL, a.type->base, a.value[i], b.value[i]));
    return op == GLSL_EQUAL ? equal : OP1(NOT, equal);
}

/* A literal zero drops out, with no regard for NaN or the sign of zero. NULL if there is none. */
static ir_node *drop_zero(lowering *l, glsl_operator op, operand a, operand b, int i) {
    if (a.type->base != GLSL_FLOAT || a.literal == b.literal ||
        (!is_literal_zero(a, i) && !is_literal_zero(b, i)))
        return NULL;
    return op == GLSL_MULTIPLY ? FLOAT(0) : op == GLSL_ADD ? component(a.literal ? b : a, i) : NULL;
}

scalars frag_lower_binary(lowering *l, glsl_operator op, const glsl_type *type, operand a,
                          operand b) {
    scalars result = frag_lower_scalars(l, type->size);
    if (op == GLSL_PRODUCT) {
        multiply_matrices(l, a, b, result);
    } else if (op == GLSL_EQUAL || op == GLSL_NOT_EQUAL) {
        result[0] = compare_whole(l, op, a, b);
    } else {
        for (int i = 0; i < type->size; i++)
            if (!(result[i] = drop_zero(l, op, a, b, i)))
                result[i] =
                    frag_lower_operator(l, op, a.type->base, component(a, i), component(b, i));
    }
    return result;
}
