/* Finds the values that differ between lanes, and the places where lanes part ways. Each leads to
 * the other: a varying condition splits an `if`, lanes that jump out of it reach their target at
 * different times, and then the target's phis vary. */
#include "glsl/passes/graph.h"

/* Lanes that part anywhere on a jump's way are apart at its target. */
static void link_jump(const ir_graph *graph, const ir_block *jump) {
    ir_vertex *target = &graph->blocks[jump->target->id];
    for (const ir_block *around = jump->parent; around != jump->target; around = around->parent) {
        ir_vertex *from = &graph->blocks[around->id];
        if (from->followers.count && from->followers.items[from->followers.count - 1] == target)
            return; /* an earlier jump has linked the rest of the way */
        GLSL_PUSH(graph->context, from->followers, target);
    }
}

static void link_block(const ir_graph *graph, const ir_block *block) {
    ir_vertex *vertex = &graph->blocks[block->id];
    if (block->flow == IR_JUMP) link_jump(graph, block);
    if (block->flow == IR_IF)
        GLSL_PUSH(graph->context, graph->nodes[block->condition->id].followers, vertex);
    for (int i = 0; block->flow == IR_SCOPE && i < block->phis.count; i++)
        GLSL_PUSH(graph->context, vertex->followers, &graph->nodes[block->phis.items[i]->id]);
}

static void mark_way(const ir_block *jump) {
    bool others_wait = false;
    for (ir_block *around = jump->parent; around != jump->target; around = around->parent) {
        others_wait = others_wait || around->splits || around->divergent;
        around->escaped = true;
        around->narrowed |= others_wait;
    }
}

/* A block comes after all those that are round it. */
static void mark_block(const ir_graph *graph, ir_block *block) {
    bool apart = graph->blocks[block->id].marked;
    block->splits = apart && block->flow == IR_IF;
    block->divergent = apart && block->flow == IR_SCOPE;
    if (block->flow == IR_JUMP) mark_way(block);
}

void frag_ir_find_divergence(ir_module *module) {
    ir_graph graph = frag_ir_graph(module);
    for (int b = 0; b < module->blocks.count; b++)
        if (module->blocks.items[b]->live) link_block(&graph, module->blocks.items[b]);
    for (int n = 0; n < module->nodes.count; n++)
        graph.nodes[n].marked = ir_is_varying(module->nodes.items[n]);
    frag_ir_spread_marks(&graph);

    for (int b = 0; b < module->blocks.count; b++)
        if (module->blocks.items[b]->live) mark_block(&graph, module->blocks.items[b]);
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (graph.nodes[n].marked) node->rate = IR_VARYING;
        if (node->live && node->type == IR_SAMPLER && ir_is_varying(node))
            frag_glsl_fail(module->context, FRAG_ERROR_UNSUPPORTED, (glsl_place){0},
                           "the choice of a sampler differs between pixels, which GLSL does not "
                           "allow; choose between the samples instead");
    }
}
