/* For a profile: gives each block a probe, whose site says what the block costs on each line. This
 * follows the first `schedule`, which has dropped dead work and moved the rest out of loops. */
#include "glsl/ir/probes.h"
#include "glsl/passes/passes.h"

enum { CALL_COST = 4 }; /* beside its arguments; the scheduler's figure is meant to deter */

/* A phi is a blend where lanes arrive at different times, and otherwise shares a register. */
static int instructions_for(const ir_node *node) {
    switch (node->op) {
    case IR_CALL: return CALL_COST + node->count;
    case IR_RESULT: return 1;
    case IR_PHI: return node->label->divergent;
    default: return frag_ir_cost(node);
    }
}

static int cost_of(const ir_node *node) {
    return instructions_for(node) * (ir_is_varying(node) ? SITE_COST_UNIT : 1);
}

static void tally_block(ir_module *module, ir_block *block) {
    ir_site site = {SITE_BLOCK, .words = 1};
    for (int i = 0; i < block->nodes.count; i++) {
        const ir_node *node = block->nodes.items[i];
        const int cost = node->live && node->at ? cost_of(node) : 0;
        if (cost) GLSL_PUSH(module->context, site.charges, (ir_charge){node->at, cost});
        site.cost += cost;
    }
    if (!site.charges.count) return;
    ir_node *operands[] = {frag_ir_constant(module, IR_INT, (glsl_value){0}), block->mask};
    frag_ir_pin(module, block,
                &(ir_node){.op = IR_PROBE,
                           .type = IR_NONE,
                           .rate = IR_VARYING,
                           .count = block->mask ? 2 : 1,
                           .operands = operands,
                           .value.i = ir_add_site(module, site)});
}

void frag_ir_tally(ir_module *module) {
    for (int f = 0; f < module->functions.count; f++) {
        const ir_function *function = module->functions.items[f];
        for (int b = 0; function != module->filler && b < function->blocks.count; b++)
            tally_block(module, function->blocks.items[b]);
    }
}
