/* Lowers the built-in functions that work a component at a time, and hands on the rest. */
#include "glsl/lower/probe.h"

/* Those that are one operation on floats, plus one so that 0 means none. */
static const uint8_t direct[GLSL_BUILTIN_COUNT] = {
#define DIRECT(builtin, op) [GLSL_FN_##builtin] = (IR_##op + 1)
    DIRECT(cos, COS),
    DIRECT(tan, TAN),
    DIRECT(asin, ASIN),
    DIRECT(acos, ACOS),
    DIRECT(sinh, SINH),
    DIRECT(cosh, COSH),
    DIRECT(tanh, TANH),
    DIRECT(asinh, ASINH),
    DIRECT(acosh, ACOSH),
    DIRECT(atanh, ATANH),
    DIRECT(exp, EXP),
    DIRECT(log, LOG),
    DIRECT(exp2, EXP2),
    DIRECT(log2, LOG2),
    DIRECT(sqrt, SQRT),
    DIRECT(abs, ABS),
    DIRECT(sign, SIGN),
    DIRECT(floor, FLOOR),
    DIRECT(trunc, TRUNC),
    DIRECT(round, ROUND),
    DIRECT(roundEven, ROUND),
    DIRECT(ceil, CEIL),
    DIRECT(fract, FRACT),
    DIRECT(clamp, CLAMP),
    DIRECT(step, STEP),
    DIRECT(matrixCompMult, MUL),
    DIRECT(smoothstep, SMOOTHSTEP)};

ir_node *frag_lower_in_quad(lowering *l, ir_node *x) {
    if (x->rate <= IR_FRAME) return x;
    return frag_ir_share(
        l->module,
        &(ir_node){
            .op = IR_IN_QUAD, .type = IR_FLOAT, .rate = IR_VARYING, .count = 1, .operands = &x});
}

/* GPUs' compilers multiply out small whole powers, so authors rely on those of a negative base. */
static ir_node *power(lowering *l, ir_node *x, ir_node *y, bool fixed) {
    float exponent = fixed && ir_is_constant(y) ? y->value.f : 0;
    if (exponent == 0.5f) return OP1(SQRT, x);
    if (!(exponent >= 1 && exponent <= 64) || exponent != (float)(int)exponent)
        return OP2(POW, x, y);
    ir_node *product = FLOAT(1);
    for (int bits = (int)exponent; bits; bits /= 2, x = OP2(MUL, x, x))
        if (bits % 2) product = OP2(MUL, product, x);
    return product;
}

/* A zero divisor gives x, which authors use to repeat space along only some axes. */
static ir_node *modulo(lowering *l, ir_node *x, ir_node *y) {
    ir_node *divisor = OP3(SELECT, OP2(EQ, y, FLOAT(0)), FLOAT(1), y);
    return frag_lower_multiply_add(l, OP1(NEG, y), OP1(FLOOR, OP2(DIV, x, divisor)), x);
}

/* As in a product, a literal zero drops out. */
static ir_node *mix(lowering *l, const operand *x, int i) {
    ir_node *a = component(x[0], i), *b = component(x[1], i), *share = component(x[2], i);
    if (share->type == IR_BOOL) return OP3(SELECT, share, b, a);
    if (is_literal_zero(x[0], i)) return OP2(MUL, b, share);
    ir_node *rest = OP2(MUL, a, OP2(SUB, FLOAT(1), share));
    return is_literal_zero(x[1], i) ? rest : frag_lower_multiply_add(l, b, share, rest);
}

/* It has the sign of x even where it is zero, as it is for an infinity. */
static ir_node *fraction(lowering *l, ir_node *x) {
    ir_node *whole = OP1(TRUNC, x), *zero = OP2(MUL, OP3(CLAMP, x, FLOAT(-1), FLOAT(1)), FLOAT(0));
    return OP3(SELECT, OP2(EQ, x, whole), zero, OP2(SUB, x, whole));
}

static ir_node *float_builtin(lowering *l, const glsl_expression *call, ir_node *a, ir_node *b,
                              ir_node *c) {
    switch (call->builtin) {
    case GLSL_FN_radians: return OP2(MUL, a, FLOAT(0.017453292f));
    case GLSL_FN_degrees: return OP2(MUL, a, FLOAT(57.29578f));
    case GLSL_FN_sin: return l->precise ? OP1(PRECISE_SIN, a) : OP1(SIN, a);
    case GLSL_FN_atan: return OP2(ATAN2, a, call->count > 1 ? b : FLOAT(1));
    case GLSL_FN_pow: return power(l, a, b, frag_lower_is_fixed(l, call->operands[1]));
    case GLSL_FN_inversesqrt: return OP2(DIV, FLOAT(1), OP1(SQRT, a));
    case GLSL_FN_mod: return modulo(l, a, b);
    /* A literal is cheaper as the second operand. */
    case GLSL_FN_min: return call->operands[0]->constant ? OP2(MIN, b, a) : OP2(MIN, a, b);
    case GLSL_FN_max: return call->operands[0]->constant ? OP2(MAX, b, a) : OP2(MAX, a, b);
    case GLSL_FN_isnan: return OP1(NOT, OP2(EQ, a, a));
    case GLSL_FN_isinf: return OP2(EQ, OP1(ABS, a), FLOAT(__builtin_inff()));
    case GLSL_FN_floatBitsToInt:
    case GLSL_FN_floatBitsToUint: return OP1(TO_BITS, OP1(CANONICAL, a));
    case GLSL_FN_interpolateAtCentroid:
    case GLSL_FN_interpolateAtSample: return a;
    case GLSL_FN_dFdx: return OP1(DFDX, frag_lower_in_quad(l, a));
    case GLSL_FN_dFdy: return OP1(DFDY, frag_lower_in_quad(l, a));
    case GLSL_FN_fwidth:
        a = frag_lower_in_quad(l, a);
        return OP2(ADD, OP1(ABS, OP1(DFDX, a)), OP1(ABS, OP1(DFDY, a)));
    default:
        return frag_ir_operate(l->module, (ir_op)(direct[call->builtin] - 1), a,
                               call->count > 1 ? b : NULL, call->count > 2 ? c : NULL);
    }
}

static ir_node *int_builtin(lowering *l, glsl_builtin builtin, glsl_base base, ir_node *a,
                            ir_node *b, ir_node *c) {
    switch (builtin) {
    case GLSL_FN_abs: return OP3(SELECT, OP2(ILT, a, INT(0)), OP2(ISUB, INT(0), a), a);
    case GLSL_FN_sign: return int_builtin(l, GLSL_FN_clamp, base, a, INT(-1), INT(1));
    case GLSL_FN_min: return OP3(SELECT, frag_lower_operator(l, GLSL_LESS, base, a, b), a, b);
    case GLSL_FN_max: return OP3(SELECT, frag_lower_operator(l, GLSL_LESS, base, a, b), b, a);
    case GLSL_FN_clamp:
        return int_builtin(l, GLSL_FN_min, base, int_builtin(l, GLSL_FN_max, base, a, b, NULL), c,
                           NULL);
    case GLSL_FN_not: return OP1(NOT, a);
    default: return OP1(FROM_BITS, a);
    }
}

/* Exact where a varying is linear in the window, and otherwise right to first order. */
static ir_node *interpolate_at(lowering *l, ir_node *x, scalars offset) {
    ir_node *quad = frag_lower_in_quad(l, x);
    return OP3(FMA, OP1(DFDY, quad), offset[1], OP3(FMA, OP1(DFDX, quad), offset[0], x));
}

static ir_node *scalar_builtin(lowering *l, const glsl_expression *call, const operand *arguments,
                               int i) {
    static const glsl_operator comparisons[] = {
        GLSL_LESS, GLSL_LESS_EQUAL, GLSL_GREATER, GLSL_GREATER_EQUAL, GLSL_EQUAL, GLSL_NOT_EQUAL};
    if (glsl_is_noise(call->builtin)) return FLOAT(0); /* as GLSL 4.40 defines it */
    if (call->builtin == GLSL_FN_interpolateAtOffset)
        return interpolate_at(l, arguments[0].value[i], arguments[1].value);
    /* The last argument stands in for any that the function lacks. */
    ir_node *a = component(arguments[0], i), *b = component(arguments[call->count > 1], i);
    ir_node *c = component(arguments[call->count - 1], i);
    glsl_base base = arguments[0].type->base;
    if (call->builtin == GLSL_FN_mix) return mix(l, arguments, i);
    if (call->builtin >= GLSL_FN_lessThan && call->builtin <= GLSL_FN_notEqual)
        return frag_lower_operator(l, comparisons[call->builtin - GLSL_FN_lessThan], base, a, b);
    return base == GLSL_FLOAT ? float_builtin(l, call, a, b, c)
                              : int_builtin(l, call->builtin, base, a, b, c);
}

/* Those that may have `out` parameters, which come last. */
static void lower_with_outputs(lowering *l, const glsl_expression *call, const operand *arguments,
                               const lvalue *lvalues, scalars result) {
    const glsl_type *type = arguments[0].type;
    const int outputs = glsl_output_count(call->builtin), inputs = call->count - outputs;
    scalars values = frag_lower_scalars(l, outputs * type->size);
    for (int i = 0; i < type->size; i++) {
        ir_node *x[4] = {0}, *results[3] = {0};
        for (int k = 0; k < inputs; k++) x[k] = component(arguments[k], i);
        if (call->builtin == GLSL_FN_modf)
            results[0] = fraction(l, x[0]), results[1] = OP1(TRUNC, x[0]);
        else
            frag_lower_bits(l, call->builtin, type->base, x, results);
        if (call->type->size) result[i] = results[0];
        for (int k = 0; k < outputs; k++) values[k * type->size + i] = results[1 + k];
    }
    if (call->builtin == GLSL_FN_frexp) type = frag_glsl_type(GLSL_INT, type->size, 1);
    for (int k = 0; k < outputs; k++) {
        frag_lower_write_back(l, lvalues[inputs + k],
                              (operand){type, values + k * type->size, false});
        frag_probe_write(l, call->operands[inputs + k], lvalues[inputs + k]);
    }
}

scalars frag_lower_builtin(lowering *l, const glsl_expression *call) {
    const glsl_builtin builtin = call->builtin;
    operand *arguments = GLSL_NEW(l->context, operand, call->count);
    lvalue *lvalues = GLSL_NEW(l->context, lvalue, call->count);
    for (int i = 0; i < call->count; i++) {
        lvalues[i] = frag_lower_lvalue(l, call->operands[i]);
        arguments[i] =
            (operand){lvalues[i].type, frag_lower_read(l, lvalues[i]), call->operands[i]->constant};
    }
    scalars result = frag_lower_scalars(l, call->type->size);
    if (glsl_is_lookup(builtin))
        frag_lower_lookup(l, call, arguments, result);
    else if (builtin == GLSL_FN_modf || (builtin >= GLSL_FN_fma && builtin <= GLSL_FN_findMSB))
        lower_with_outputs(l, call, arguments, lvalues, result);
    else if (!frag_lower_geometry(l, builtin, arguments, result) &&
             !frag_lower_packing(l, builtin, arguments[0].value, result))
        for (int i = 0; i < call->type->size; i++)
            result[i] = scalar_builtin(l, call, arguments, i);
    frag_probe_builtin(l, call, arguments, result);
    return result;
}
