/* Spells out the built-in functions of whole vectors and matrices in scalars, so that the parts
 * that are constant, unused or the same for all pixels can be told apart. A call to
 * <softfrag/lanes/vector.h> would hide those; a test holds the two to the same bits. */
#include "glsl/lower/lower.h"

static ir_node *dot(lowering *l, operand a, operand b) {
    return frag_lower_dot(l, a.value, 1, b.value, a.type->size);
}

static ir_node *length(lowering *l, operand a) {
    return a.type->size == 1 ? OP1(ABS, a.value[0]) : OP1(SQRT, dot(l, a, a));
}

/* Not fused, so that it is zero for parallel vectors. */
static ir_node *cross_term(lowering *l, scalars a, scalars b, int i, int j) {
    return OP2(SUB, OP2(MUL, a[i], b[j]), OP2(MUL, a[j], b[i]));
}

static void scale(lowering *l, operand a, ir_node *by, scalars result) {
    for (int i = 0; i < a.type->size; i++) result[i] = OP2(MUL, a.value[i], by);
}

static void reflect(lowering *l, operand ray, operand normal, scalars result) {
    ir_node *push = OP2(MUL, dot(l, normal, ray), FLOAT(-2));
    for (int i = 0; i < ray.type->size; i++)
        result[i] = frag_lower_multiply_add(l, push, normal.value[i], ray.value[i]);
}

static void refract(lowering *l, operand ray, operand normal, ir_node *ratio, scalars result) {
    ir_node *cosine = dot(l, normal, ray), *sine2 = OP2(SUB, FLOAT(1), OP2(MUL, cosine, cosine));
    ir_node *k = OP2(SUB, FLOAT(1), OP2(MUL, ratio, OP2(MUL, ratio, sine2)));
    ir_node *push = OP1(NEG, frag_lower_multiply_add(l, ratio, cosine, OP1(SQRT, k)));
    scale(l, ray, ratio, result);
    for (int i = 0; i < ray.type->size; i++)
        result[i] = OP3(SELECT, OP2(LT, k, FLOAT(0)), FLOAT(0),
                        frag_lower_multiply_add(l, push, normal.value[i], result[i]));
}

/* The determinant of the rows and columns whose bits are set. Equal minors are shared. */
static ir_node *minor_of(lowering *l, operand m, unsigned rows, unsigned columns) {
    if (!columns) return FLOAT(1);
    int column = __builtin_ctz(columns);
    ir_node *sum = NULL;
    bool odd = false;
    for (int row = 0; row < m.type->rows; row++) {
        if (!(rows >> row & 1)) continue;
        ir_node *rest = minor_of(l, m, rows & ~(1U << row), columns & (columns - 1));
        ir_node *term = OP2(MUL, m.value[column * m.type->rows + row], rest);
        sum = !sum ? term : odd ? OP2(SUB, sum, term) : OP2(ADD, sum, term);
        odd = !odd;
    }
    return sum;
}

static ir_node *determinant(lowering *l, operand m) {
    unsigned all = (1U << m.type->rows) - 1;
    return minor_of(l, m, all, all);
}

static void invert(lowering *l, operand m, scalars result) {
    int size = m.type->rows;
    unsigned all = (1U << size) - 1;
    ir_node *inverse = OP2(DIV, FLOAT(1), determinant(l, m));
    for (int column = 0; column < size; column++)
        for (int row = 0; row < size; row++)
            result[column * size + row] =
                OP2(MUL, minor_of(l, m, all & ~(1U << column), all & ~(1U << row)),
                    (row + column) % 2 ? OP1(NEG, inverse) : inverse);
}

static ir_node *reduce(lowering *l, ir_op op, operand a) {
    ir_node *so_far = a.value[0];
    for (int i = 1; i < a.type->size; i++)
        so_far = frag_ir_operate(l->module, op, so_far, a.value[i], NULL);
    return so_far;
}

bool frag_lower_geometry(lowering *l, glsl_builtin builtin, const operand *x, scalars result) {
    operand a = x[0];
    int size = a.type->size, rows = a.type->rows;
    switch (builtin) {
    case GLSL_FN_dot: *result = dot(l, a, x[1]); break;
    case GLSL_FN_length: *result = length(l, a); break;
    case GLSL_FN_distance:
        a.value = frag_lower_binary(l, GLSL_SUBTRACT, a.type, a, x[1]);
        *result = length(l, a);
        break;
    case GLSL_FN_normalize:
        if (size == 1)
            *result = OP1(SIGN, a.value[0]);
        else
            scale(l, a, OP2(DIV, FLOAT(1), length(l, a)), result);
        break;
    case GLSL_FN_cross:
        for (int i = 0; i < 3; i++)
            result[i] = cross_term(l, a.value, x[1].value, (i + 1) % 3, (i + 2) % 3);
        break;
    case GLSL_FN_faceforward:
        scale(l, a, OP3(SELECT, OP2(LT, dot(l, x[2], x[1]), FLOAT(0)), FLOAT(1), FLOAT(-1)),
              result);
        break;
    case GLSL_FN_reflect: reflect(l, a, x[1], result); break;
    case GLSL_FN_refract: refract(l, a, x[1], x[2].value[0], result); break;
    case GLSL_FN_outerProduct:
        for (int i = 0; i < x[1].type->size; i++) scale(l, a, x[1].value[i], result + i * size);
        break;
    case GLSL_FN_transpose:
        for (int i = 0; i < size; i++) result[i % rows * a.type->columns + i / rows] = a.value[i];
        break;
    case GLSL_FN_determinant: *result = determinant(l, a); break;
    case GLSL_FN_inverse: invert(l, a, result); break;
    case GLSL_FN_any: *result = reduce(l, IR_OR, a); break;
    case GLSL_FN_all: *result = reduce(l, IR_AND, a); break;
    default: return false;
    }
    return true;
}
