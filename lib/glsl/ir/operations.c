#include "glsl/ir/operations.h"

#define ARITHMETIC(family, name, function, cost, result, a, b, c) \
    [IR_##name] = {#name, #function, family, cost, IR_##result, {IR_##a, IR_##b, IR_##c}},
#define PRIMITIVE(...) ARITHMETIC(IR_PRIMITIVE, __VA_ARGS__)
#define COMPOSITE(...) ARITHMETIC(IR_COMPOSITE, __VA_ARGS__)
#define DERIVATIVE(...) ARITHMETIC(IR_DERIVATIVE, __VA_ARGS__)
#define TRANSCENDENTAL(...) ARITHMETIC(IR_TRANSCENDENTAL, __VA_ARGS__)
#define ROUTINE(...) ARITHMETIC(IR_ROUTINE, __VA_ARGS__)
#define NODE(op, instructions, type) [IR_##op] = {#op, .cost = (instructions), .result = IR_##type},
#define INSTRUCTION(op) [IR_##op] = {.name = #op},

/* clang-format off */
const ir_operation frag_ir_operations[IR_OP_COUNT] = {
    IR_PRIMITIVES(PRIMITIVE)
    IR_COMPOSITES(COMPOSITE)
    IR_DERIVATIVES(DERIVATIVE)
    IR_TRANSCENDENTALS(TRANSCENDENTAL)
    IR_ROUTINES(ROUTINE)
    IR_SHARED_NODES(NODE)
    IR_PINNED_NODES(NODE)
    IR_INSTRUCTIONS(INSTRUCTION)
};
/* clang-format on */
