/* The shader library, read as if for one more instruction set: here a vfloat is a node of the IR,
 * and each primitive makes another. So machine code gets the very polynomials that lane shaders,
 * folding and the interpreter compute with, and none is written twice. */
#include "glsl/passes/passes.h"

#include <softfrag/shader.h>

/* A node, or else a literal, which takes the type that its place asks for. */
typedef struct traced {
    ir_module *module;
    ir_node *node;
    double number;
    ir_type bits_as; /* for as_float and as_uint of a literal word */
} traced;

static traced literal(double number) { return (traced){.number = number}; }
static traced float_literal(float number) { return literal((double)number); }
static traced itself(traced x) { return x; }
#define TRACED(x) _Generic((x), traced : itself, float : float_literal, default : literal)(x)

static ir_node *constant(ir_module *module, ir_type type, double number) {
    return frag_ir_constant(module, type,
                            type == IR_FLOAT ? (glsl_value){.f = (float)number}
                                             : (glsl_value){.u = (uint32_t)(int64_t)number});
}

static ir_node *node_of(ir_module *module, traced x, ir_type type) {
    if (x.node) return x.node;
    if (!x.bits_as) return constant(module, type, x.number);
    return frag_ir_constant(module, x.bits_as, constant(module, IR_INT, x.number)->value);
}

/* At least one operand is a node. Those that the operation lacks are ignored. */
static traced operate(ir_op op, traced a, traced b, traced c) {
    ir_module *module = a.node ? a.module : b.node ? b.module : c.module;
    const ir_type *types = frag_ir_operations[op].operands;
    ir_node *x = node_of(module, a, types[0]), *y = types[1] ? node_of(module, b, types[1]) : NULL;
    ir_node *z = types[2] ? node_of(module, c, types[2]) : NULL;
    return (traced){module, frag_ir_operate(module, op, x, y, z), 0, IR_NONE};
}

static traced for_type(ir_op on_floats, ir_op on_words, traced a, traced b) {
    const bool floats = a.node ? a.node->type == IR_FLOAT : b.node && b.node->type == IR_FLOAT;
    return operate(floats ? on_floats : on_words, a, b, b);
}

static traced bits_as(ir_type type, traced x) {
    if (!x.node) return (traced){.number = x.number, .bits_as = type};
    return operate(type == IR_FLOAT ? IR_FROM_BITS : IR_TO_BITS, x, x, x);
}

/* For an operation that has no function, and so cannot be folded. `b` may be NULL. */
static traced instruction(ir_op op, uint32_t value, traced a, ir_node *b) {
    a.node = node_of(a.module, a, IR_FLOAT);
    ir_type type = frag_ir_operations[op].result ? frag_ir_operations[op].result : a.node->type;
    ir_node model = {.op = op, .type = type, .count = b ? 2 : 1, .value.u = value};
    model.operands = (ir_node *[]){a.node, b};
    a.node = frag_ir_share(a.module, &model);
    return a;
}

static traced widen_mask(traced test) {
    traced ones = {test.module, constant(test.module, IR_INT, -1), 0, IR_NONE};
    return operate(IR_SELECT, test, ones, bits_as(IR_INT, literal(0)));
}

#define UNARY(op, a) operate(IR_##op, TRACED(a), literal(0), literal(0))
#define BINARY(op, a, b) operate(IR_##op, TRACED(a), TRACED(b), literal(0))
#define TERNARY(op, a, b, c) operate(IR_##op, TRACED(a), TRACED(b), TRACED(c))

#include "glsl/passes/traced_primitives.h"

/* Twice, as exp2 and log2 have a form of their own at sixteen lanes. */
#undef FRAG_SUFFIX
#undef FRAG_LANES
#define FRAG_SUFFIX _traced
#define FRAG_LANES 8
#include "glsl/passes/traced_library.h"

#undef FRAG_SUFFIX
#undef FRAG_LANES
#define FRAG_SUFFIX _traced_with_powers
#define FRAG_LANES 16
#define frag_scale_traced_with_powers(x, whole) instruction(IR_SCALE, 0, x, (whole).node)
#define frag_exponent_traced_with_powers(x) instruction(IR_EXPONENT, 0, x, NULL)
#define frag_mantissa_traced_with_powers(x) instruction(IR_MANTISSA, 0, x, NULL)
#include "glsl/passes/traced_library.h"

ir_node *frag_ir_trace(ir_module *module, const ir_node *node, bool powers) {
    traced x[3] = {0};
    for (int i = 0; i < node->count; i++) x[i] = (traced){module, node->operands[i], 0, IR_NONE};
    return (powers ? frag_trace_traced_with_powers : frag_trace_traced)(node->op, x).node;
}
