/* Gives each block the mask of the lanes that run it, as more nodes.
 *
 * Idle lanes compute too, and nobody looks at their values. So a mask costs something only where a
 * value leaves a divergent scope, in a store, and in the tests that skip work that no lane needs.
 * This needs the costs that a first `schedule` finds. */
#include "glsl/passes/passes.h"

enum {
    WORTH_A_BRANCH = 12, /* the cost of a body that is skipped when no lane takes it */
    WORTH_A_CHECK = 40   /* the same for what follows lanes leaving; fewer of those are skipped */
};

static ir_node *or_all(ir_module *module, ir_node *mask) {
    return mask ? mask : frag_ir_constant(module, IR_BOOL, (glsl_value){.u = true});
}

static ir_node *narrow(ir_module *module, ir_node *mask, ir_node *condition) {
    return frag_ir_operate(module, IR_AND, or_all(module, mask), condition, NULL);
}

static void mask_if(ir_module *module, ir_block *block) {
    ir_node *fails = frag_ir_operate(module, IR_NOT, block->condition, NULL, NULL);
    block->body->mask = narrow(module, block->mask, block->condition);
    block->next->mask = narrow(module, block->mask, fails);
    block->condition = block->body->cost > WORTH_A_BRANCH ? block->body->mask : NULL;
}

/* A constant is better left to its jump, unless that would have to blend it. */
static bool is_at_hand(const ir_block *scope, const ir_node *value, int jump) {
    if (value->rate <= IR_FRAME) return scope->divergent && jump > 0;
    return value->block->depth <= scope->depth;
}

/* Where some jumps bring a value from before the scope, the phi starts as that and they do nothing.
 * So a branch that no lane takes costs no blend. An argument that is its own phi stands for none.
 */
static void start_phis(ir_module *module, ir_block *scope) {
    ir_block **jumps = scope->jumps.items;
    for (int i = 0; i < scope->phis.count; i++) {
        ir_node *phi = scope->phis.items[i], *initial = phi;
        for (int j = 0; phi->live && j < scope->jumps.count; j++)
            if (is_at_hand(scope, jumps[j]->arguments.items[i], j))
                initial = jumps[j]->arguments.items[i];
        for (int j = 0; j < scope->jumps.count; j++)
            if (jumps[j]->arguments.items[i] == initial) jumps[j]->arguments.items[i] = phi;
        GLSL_PUSH(module->context, scope->arguments, initial);
    }
}

static void mask_label(ir_module *module, ir_block *label) {
    label->lanes = frag_ir_phi(module, label, IR_BOOL);
    label->lanes->rate = IR_VARYING;
    label->lanes->block->mask = label->lanes;
    GLSL_PUSH(module->context, label->arguments,
              label->flow == IR_LOOP ? or_all(module, label->mask)
                                     : frag_ir_constant(module, IR_BOOL, (glsl_value){0}));
}

/* Whether every jump to a scope writes all its phis, so that none has a value to lose. */
static bool is_always_written(const ir_block *scope) {
    if (scope->flow != IR_SCOPE || scope->lanes) return false;
    for (int i = 0; i < scope->phis.count; i++)
        if (scope->arguments.items[i] != scope->phis.items[i]) return false;
    return true;
}

/* In `if (hit) break;`, the lanes that go on may be written too, as their own jumps will write them
 * again. Then nothing needs the mask of those that leave. */
static void mask_jump(ir_module *module, ir_block *jump) {
    const ir_block *label = jump->target, *test = jump->parent;
    const bool in_cheap_if = test->splits && !test->condition && test->body == jump;
    jump->blend = in_cheap_if && is_always_written(label) ? test->mask : jump->mask;
    if (label->lanes) GLSL_PUSH(module->context, jump->arguments, or_all(module, jump->mask));
}

static void mask_flow(ir_module *module, ir_block *block) {
    if (!block->mask && block->dominator) block->mask = block->dominator->mask;
    if (!block->live) return;
    if (block->flow == IR_JUMP) mask_jump(module, block);
    if (block->flow == IR_SCOPE) start_phis(module, block);
    if (block->splits) mask_if(module, block);
    if (block->narrowed && block->flow != IR_IF) mask_label(module, block);
    bool narrows = block->splits || (block->narrowed && block->flow == IR_SCOPE);
    if (narrows && block->next->cost > WORTH_A_CHECK) block->rest = block->next->mask;
}

static void add_operand(ir_node *node, ir_node *mask) {
    if (mask) node->operands[node->count++] = mask;
}

/* A function takes a mask if any call to it has one. */
static void mask_calls(ir_module *module, ir_function *function) {
    bool masked = false;
    for (int i = 0; i < function->calls.count; i++)
        masked = masked || function->calls.items[i]->block->mask;
    if (!masked) return;
    function->first->mask = frag_ir_parameter(module, function, IR_BOOL);
    function->first->mask->rate = IR_VARYING;
    for (int i = 0; i < function->calls.count; i++)
        add_operand(function->calls.items[i],
                    or_all(module, function->calls.items[i]->block->mask));
}

void frag_ir_add_masks(ir_module *module) {
    for (int f = module->functions.count - 1; f >= 0; f--) {
        ir_function *function = module->functions.items[f];
        mask_calls(module, function);
        for (int b = 0; b < function->blocks.count; b++)
            mask_flow(module, function->blocks.items[b]);
    }
    /* A value is right in every lane that ran the first block that could have had it. */
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (node->live && (node->op == IR_STORE || node->op == IR_PROBE || node->op == IR_IN_QUAD))
            add_operand(node, node->early->mask);
    }
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (node->type == IR_BOOL && !node->live && !node->name) node->name = "mask";
    }
}
