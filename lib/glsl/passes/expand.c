/* Replaces each operation that the processor has no instruction for by the primitives that its
 * function in the shader library is made of. As nodes, those are then folded, shared and moved out
 * of loops like any others: smoothstep's edges, say, are divided once a frame. */
#include "glsl/passes/passes.h"

/* The interpreter does the per-frame work, and needs nothing expanded. */
static bool is_per_frame(const ir_module *module, const ir_node *node) {
    return node->rate <= IR_FRAME ||
           (module->filler && node->early->id >= module->filler->first->id);
}

void frag_ir_expand(ir_module *module, const ir_target *target) {
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (!node->live || ir_family_of(node->op) <= IR_PRIMITIVE || node->called ||
            target->has(node->op) || is_per_frame(module, node))
            continue;
        int first_new = module->nodes.count;
        ir_node *traced = frag_ir_trace(module, node, target->has(IR_SCALE));
        frag_ir_replace(module, node, traced, first_new);
        frag_ir_combine(module, target, first_new);
    }
}
