/* Probes for what GLSL leaves undefined. Each is in a branch of its own, so that a pixel that meets
 * no hazard pays only for the tests. */
#include "glsl/lower/probe.h"

#include "core/util.h"

typedef struct operation {
    const char *form;
    const operand *x;
    int count;
    operand result;
    ir_node *explained; /* true in the lanes that have had a hazard reported */
} operation;

static bool seeks_hazards(const lowering *l) {
    return ir_seeks_hazards(l->module) && l->module->at && !l->unreachable;
}

static bool is_never(const ir_node *test) { return ir_is_constant(test) && !test->value.u; }

typedef struct guard {
    label end;
    branch taken;
} guard;

static void open_guard(lowering *l, guard *g, ir_node *test) {
    frag_lower_open_scope(l, &g->end);
    g->taken = frag_lower_open_branch(l, test);
}

static void close_guard(lowering *l, guard *g) {
    frag_lower_close_branch(l, &g->taken, &g->end);
    frag_lower_close_scope(l, &g->end);
}

static void report(lowering *l, operation *o, ir_node *test, frag_hazard hazard, const char *name) {
    if (is_never(test)) return;
    ir_site site = {SITE_HAZARD, *l->module->at, .name = name, .hazard = hazard, .form = o->form};
    if (ir_is_probing(l->module, PROBE_STEPS))
        site.operand_count = o->count, site.type = o->result.type;
    guard g;
    open_guard(l, &g, test);
    frag_probe_site(l, site, o->x, o->result.value);
    close_guard(l, &g);
    o->explained = o->explained ? OP2(OR, o->explained, test) : test;
}

void frag_probe_hazard(lowering *l, ir_node *test, frag_hazard hazard, const char *name,
                       const char *form) {
    report(l, &(operation){.form = form}, test, hazard, name);
}

/* ---- Values that are not finite ---- */

typedef ir_node *scalar_test(lowering *l, ir_node *x);

static ir_node *is_nan(lowering *l, ir_node *x) { return OP1(NOT, OP2(EQ, x, x)); }
static ir_node *is_infinite(lowering *l, ir_node *x) {
    return OP2(EQ, OP1(ABS, x), FLOAT(__builtin_inff()));
}

static ir_node *any_float(lowering *l, const operand *x, int count, scalar_test *test) {
    ir_node *any = BOOL(false);
    for (int k = 0; k < count; k++)
        for (int i = 0; x[k].type->base == GLSL_FLOAT && i < x[k].type->size; i++)
            any = OP2(OR, any, test(l, x[k].value[i]));
    return any;
}

/* Zero times a finite number is zero, and times any other it is NaN. */
static ir_node *any_not_finite(lowering *l, operand x) {
    ir_node *sum = FLOAT(0);
    for (int i = 0; i < x.type->size; i++) sum = OP3(FMA, x.value[i], FLOAT(0), sum);
    return is_nan(l, sum);
}

/* Reports only where such a value arises, and not where it is passed on. */
static void check_result(lowering *l, operation *o) {
    if (o->result.type->base != GLSL_FLOAT) return;
    ir_node *suspect = any_not_finite(l, o->result);
    if (o->explained) suspect = OP2(AND, suspect, OP1(NOT, o->explained));
    if (is_never(suspect)) return;
    guard g;
    open_guard(l, &g, suspect);
    ir_node *numbers = OP1(NOT, any_float(l, o->x, o->count, is_nan));
    ir_node *finite = OP2(AND, numbers, OP1(NOT, any_float(l, o->x, o->count, is_infinite)));
    report(l, o, OP2(AND, numbers, any_float(l, &o->result, 1, is_nan)), FRAG_HAZARD_NAN, "NaN");
    report(l, o, OP2(AND, finite, any_float(l, &o->result, 1, is_infinite)), FRAG_HAZARD_INFINITY,
           "infinity");
    close_guard(l, &g);
}

/* ---- Operands that an operation is not defined for ---- */

/* These test one component of each operand. */
typedef enum condition {
    NEGATIVE,
    NOT_POSITIVE,
    BELOW_ONE,
    BEYOND_ONE,
    NOT_WITHIN_ONE,
    BOTH_ZERO,
    ZERO_POWER,
    ZERO_DIVISOR,
    EDGES_NOT_RISING,
    LIMITS_CROSSED,
    EITHER_NEGATIVE,
    LONG_SHIFT,
    NO_INT,
    NO_UINT,
} condition;

static ir_node *is_zero(lowering *l, ir_node *x) {
    return x->type == IR_FLOAT ? OP2(EQ, x, FLOAT(0)) : OP2(IEQ, x, INT(0));
}

static ir_node *is_outside(lowering *l, ir_node *x, float below, float above) {
    return OP1(NOT, OP2(AND, OP2(LT, FLOAT(below), x), OP2(LT, x, FLOAT(above))));
}

static ir_node *meets(lowering *l, condition test, glsl_base base, ir_node *a, ir_node *b,
                      ir_node *c) {
    switch (test) {
    case NEGATIVE: return OP2(LT, a, FLOAT(0));
    case NOT_POSITIVE: return OP2(LE, a, FLOAT(0));
    case BELOW_ONE: return OP2(LT, a, FLOAT(1));
    case BEYOND_ONE: return OP2(LT, FLOAT(1), OP1(ABS, a));
    case NOT_WITHIN_ONE: return OP2(LE, FLOAT(1), OP1(ABS, a));
    case BOTH_ZERO: return OP2(AND, is_zero(l, a), is_zero(l, b));
    case ZERO_POWER: return OP2(AND, is_zero(l, a), OP2(LE, b, FLOAT(0)));
    case ZERO_DIVISOR: return is_zero(l, b);
    case EDGES_NOT_RISING: return OP2(LE, b, a);
    case LIMITS_CROSSED: return frag_lower_operator(l, GLSL_LESS, base, c, b);
    case EITHER_NEGATIVE: return OP2(ILT, OP2(IOR, a, b), INT(0));
    case LONG_SHIFT: return OP2(ULT, INT(31), b);
    case NO_INT: return is_outside(l, a, -0x1.000002p31f, 0x1p31f);
    default: return is_outside(l, a, -1, 0x1p32f);
    }
}

/* The last operand stands in for any that the operation lacks. */
static void check(lowering *l, operation *o, condition test, frag_hazard hazard, const char *name) {
    ir_node *any = BOOL(false);
    for (int i = 0; i < o->result.type->size; i++)
        any = OP2(OR, any,
                  meets(l, test, o->x->type->base, component(o->x[0], i),
                        component(o->x[o->count > 1], i), component(o->x[o->count - 1], i)));
    report(l, o, any, hazard, name);
}

static const struct {
    glsl_builtin builtin;
    condition test;
    frag_hazard hazard;
    const char *name;
} rules[] = {
    {GLSL_FN_pow, NEGATIVE, FRAG_HAZARD_POW, "pow of a negative"},
    {GLSL_FN_pow, ZERO_POWER, FRAG_HAZARD_POW, "pow of zero to a power of zero or less"},
    {GLSL_FN_mod, ZERO_DIVISOR, FRAG_HAZARD_DIVISION, "mod by zero"},
    {GLSL_FN_sqrt, NEGATIVE, FRAG_HAZARD_DOMAIN, "sqrt of a negative"},
    {GLSL_FN_inversesqrt, NOT_POSITIVE, FRAG_HAZARD_DOMAIN, "inversesqrt of zero or less"},
    {GLSL_FN_log, NOT_POSITIVE, FRAG_HAZARD_DOMAIN, "log of zero or less"},
    {GLSL_FN_log2, NOT_POSITIVE, FRAG_HAZARD_DOMAIN, "log2 of zero or less"},
    {GLSL_FN_asin, BEYOND_ONE, FRAG_HAZARD_DOMAIN, "asin outside -1 to 1"},
    {GLSL_FN_acos, BEYOND_ONE, FRAG_HAZARD_DOMAIN, "acos outside -1 to 1"},
    {GLSL_FN_atan, BOTH_ZERO, FRAG_HAZARD_DOMAIN, "atan of two zeros"},
    {GLSL_FN_acosh, BELOW_ONE, FRAG_HAZARD_DOMAIN, "acosh of less than 1"},
    {GLSL_FN_atanh, NOT_WITHIN_ONE, FRAG_HAZARD_DOMAIN, "atanh at or outside -1 and 1"},
    {GLSL_FN_smoothstep, EDGES_NOT_RISING, FRAG_HAZARD_EDGES, "smoothstep whose edges do not rise"},
    {GLSL_FN_clamp, LIMITS_CROSSED, FRAG_HAZARD_EDGES, "clamp whose limits are crossed"},
};

static void check_normalize(lowering *l, operation *o) {
    ir_node *all = BOOL(true);
    for (int i = 0; i < o->x->type->size; i++) all = OP2(AND, all, is_zero(l, o->x->value[i]));
    report(l, o, all, FRAG_HAZARD_NORMALIZE, "normalize of a zero vector");
}

/* A sampler with no texture has no size, and GLSL defines what it gives. */
static void check_fetch(lowering *l, operation *o) {
    const glsl_type *sampler = o->x[0].type;
    if (sampler->form > GLSL_FORM_2D_ARRAY) return;
    ir_node *texture = *o->x[0].value, *inside = BOOL(true);
    for (int i = 0; i < o->x[1].type->size; i++)
        inside =
            OP2(AND, inside,
                OP2(ULT, o->x[1].value[i], frag_lower_texture_size(l, texture, i, *o->x[2].value)));
    ir_node *bound = OP2(ILT, INT(0), frag_lower_texture_size(l, texture, 0, INT(0)));
    report(l, o, OP2(AND, bound, OP1(NOT, inside)), FRAG_HAZARD_TEXEL,
           "texelFetch outside the texture");
}

void frag_probe_builtin(lowering *l, const glsl_expression *call, const operand *x,
                        scalars result) {
    if (!seeks_hazards(l)) return;
    const glsl_builtin builtin = call->builtin;
    const int count = frag_int_min(call->count - glsl_output_count(builtin), SITE_MAX_OPERANDS);
    operation o = {frag_glsl_format(l->context, "%s(%.*s)", frag_glsl_builtin_name(builtin),
                                    3 * count - 2, "$, $, $, $, $, $"),
                   x, count, .result = {call->type, result, false}};
    for (int i = 0; i < count; i++) frag_probe_use(l, call->operands[i]);
    const bool has_rules = builtin != GLSL_FN_atan || count == 2;
    for (int i = 0; i < FRAG_COUNT(rules) && has_rules; i++)
        if (rules[i].builtin == builtin)
            check(l, &o, rules[i].test, rules[i].hazard, rules[i].name);
    if (builtin == GLSL_FN_normalize) check_normalize(l, &o);
    if (builtin == GLSL_FN_texelFetch) check_fetch(l, &o);
    check_result(l, &o);
}

void frag_probe_operator(lowering *l, const glsl_expression *e, const operand *x, int left,
                         int right, scalars result) {
    if (!seeks_hazards(l)) return;
    for (int side = 0; side < 2; side++) {
        const glsl_expression *term = e->operands[side];
        const int factors = side ? right : left;
        for (int i = 0; i < factors; i++) frag_probe_use(l, factors > 1 ? term->operands[i] : term);
    }
    if (e->op > GLSL_PRODUCT) return;
    operation o = {frag_glsl_format(l->context, "%s %s %s", left > 1 ? "$ * $" : "$",
                                    frag_glsl_operator_text(e->op), right > 1 ? "$ * $" : "$"),
                   x, left + right, .result = {e->type, result, false}};
    if (e->op == GLSL_DIVIDE || e->op == GLSL_REMAINDER)
        check(l, &o, ZERO_DIVISOR, FRAG_HAZARD_DIVISION, "division by zero");
    if (e->op == GLSL_REMAINDER && e->type->base == GLSL_INT)
        check(l, &o, EITHER_NEGATIVE, FRAG_HAZARD_REMAINDER, "% of a negative");
    if (e->op == GLSL_SHIFT_LEFT || e->op == GLSL_SHIFT_RIGHT)
        check(l, &o, LONG_SHIFT, FRAG_HAZARD_SHIFT, "shift outside 0 to 31");
    check_result(l, &o);
}

void frag_probe_conversion(lowering *l, const glsl_type *to, operand from, scalars result) {
    const bool sign = to->base == GLSL_INT;
    if (!seeks_hazards(l) || from.type->base != GLSL_FLOAT || (!sign && to->base != GLSL_UINT))
        return;
    operation o = {frag_glsl_format(l->context, "%s($)", to->name), &from, 1,
                   .result = {to, result, false}};
    check(l, &o, sign ? NO_INT : NO_UINT, FRAG_HAZARD_CONVERSION,
          sign ? "float that no int can hold" : "float that no uint can hold");
}

void frag_probe_index(lowering *l, operand index, int length) {
    if (!seeks_hazards(l)) return;
    const operand x[] = {index, {frag_glsl_type(GLSL_INT, 1, 1), &(ir_node *){INT(length)}, true}};
    report(l, &(operation){"[$] of $", x, .count = 2},
           OP1(NOT, OP2(ULT, *index.value, INT(length))), FRAG_HAZARD_INDEX, "index out of range");
}
