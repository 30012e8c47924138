/* Finds the nodes, blocks and functions that an entry's results depend on. Stores and probes count
 * as needed, and so do loops that might not end, as those must be reported. */
#include "glsl/passes/passes.h"

typedef struct marker {
    ir_module *module;
    ir_nodes nodes; /* marked, and still to be followed */
    ir_blocks blocks;
} marker;

static void need(marker *m, ir_node *node) {
    if (!node || node->live) return;
    node->live = true;
    GLSL_PUSH(m->module->context, m->nodes, node);
}

static void need_block(marker *m, ir_block *block) {
    if (!block || block->live) return;
    block->live = true;
    GLSL_PUSH(m->module->context, m->blocks, block);
}

static bool has_effects(const ir_node *node) {
    return node->op == IR_STORE || node->op == IR_CLEAR || node->op == IR_FILL ||
           node->op == IR_PROBE || (node->op == IR_CALL && node->function->effects);
}

/* With no marker, this only tells whether there are any. */
static bool need_effects(marker *m, const ir_function *function) {
    bool any = false;
    for (int b = 0; b < function->blocks.count; b++) {
        ir_block *block = function->blocks.items[b];
        bool endless = block->flow == IR_LOOP && !block->trip_count;
        if (endless && m) need_block(m, block);
        any = any || endless;
        for (int i = 0; i < block->nodes.count; i++) {
            if (!has_effects(block->nodes.items[i])) continue;
            if (m) need(m, block->nodes.items[i]);
            any = true;
        }
    }
    return any;
}

static void need_function(marker *m, ir_function *function) {
    if (!function->live) need_effects(m, function);
    function->live = true;
}

static void follow_call(marker *m, ir_node *call) {
    ir_function *callee = call->function;
    need_function(m, callee);
    GLSL_PUSH(m->module->context, callee->calls, call);
    for (int i = 0; i < call->count; i++)
        if (callee->parameters.items[i]->live) need(m, call->operands[i]);
}

static void follow_node(marker *m, ir_node *node) {
    if (ir_is_pinned(node)) need_block(m, node->block->parent);
    if (node->op == IR_CALL) {
        follow_call(m, node);
        return;
    }
    ir_node *source;
    for (int i = 0; (source = frag_ir_source(node, i)); i++) need(m, source);
    if (node->op == IR_PHI) {
        need_block(m, node->label);
        for (int i = 0; i < node->label->jumps.count; i++)
            need(m, frag_ir_blend(node->label->jumps.items[i], node->value.i));
    } else if (node->op == IR_RESULT) {
        need(m, node->call);
        node->call->function->needed[node->value.i] = true;
    }
}

/* A scope that stays keeps every jump to it, and those keep the branches that they are in. */
static void follow_block(marker *m, const ir_block *block) {
    need_block(m, block->parent);
    need(m, block->condition);
    need(m, block->rest);
    for (int i = 0; i < block->jumps.count; i++) need_block(m, block->jumps.items[i]);
}

static void forget(ir_module *module) {
    for (int i = 0; i < module->nodes.count; i++) module->nodes.items[i]->live = false;
    for (int i = 0; i < module->blocks.count; i++) module->blocks.items[i]->live = false;
    for (int f = 0; f < module->functions.count; f++) {
        ir_function *function = module->functions.items[f];
        function->live = false;
        function->calls.count = 0;
        function->effects = need_effects(NULL, function);
    }
}

void frag_ir_find_live(ir_module *module) {
    marker m = {.module = module};
    forget(module);
    for (int f = 0; f < module->functions.count; f++) {
        ir_function *entry = module->functions.items[f];
        if (!entry->outputs && entry != module->filler) continue;
        need_function(&m, entry);
        for (int i = 0; i < entry->last->arguments.count; i++) {
            entry->needed[i] = true;
            need(&m, entry->last->arguments.items[i]);
        }
    }
    while (m.nodes.count || m.blocks.count) {
        if (m.nodes.count)
            follow_node(&m, m.nodes.items[--m.nodes.count]);
        else
            follow_block(&m, m.blocks.items[--m.blocks.count]);
    }
}
