/* Finds the nodes, blocks and functions that an entry's results depend on. Stores count as needed,
 * and so do loops that might not end, as those must be reported. */
#include "glsl/back/ir.h"

typedef struct marker {
    ir_module *module;
    ir_nodes nodes; /* marked, and still to be followed */
    GLSL_LIST(ir_block *) blocks;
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
           (node->op == IR_CALL && node->function->effects);
}

/* With no marker, this only tells whether there are any. */
static bool need_effects(marker *m, const ir_function *function) {
    bool any = false;
    for (int b = 0; b < function->blocks.count; b++) {
        ir_block *block = function->blocks.items[b];
        bool endless = block->flow == IR_LOOP && !block->turns;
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

static void need_result(marker *m, ir_function *function, int number) {
    function->needed[number] = true;
    need(m, function->last->arguments.items[number]);
}

static void follow_call(marker *m, ir_node *call) {
    ir_function *callee = call->function;
    need_function(m, callee);
    GLSL_PUSH(m->module->context, callee->calls, call);
    for (int i = 0; i < call->count; i++)
        if (callee->parameters.items[i]->live) need(m, call->operands[i]);
}

static void follow_parameter(marker *m, const ir_node *parameter) {
    const ir_function *function = parameter->function;
    int position = 0;
    while (function->parameters.items[position] != parameter) position++;
    for (int i = 0; i < function->calls.count; i++)
        need(m, function->calls.items[i]->operands[position]);
}

static void follow_phi(marker *m, const ir_node *phi) {
    ir_block *label = phi->label;
    need_block(m, label);
    if (label->flow == IR_LOOP) need(m, label->arguments.items[phi->value.i]);
    for (int i = 0; i < label->jumps.count; i++) {
        need(m, label->jumps.items[i]->arguments.items[phi->value.i]);
        need(m, label->jumps.items[i]->blend);
    }
}

static void follow_node(marker *m, ir_node *node) {
    if (ir_is_pinned(node)) need_block(m, node->block->parent);
    switch (node->op) {
    case IR_CALL: follow_call(m, node); break;
    case IR_PARAMETER: follow_parameter(m, node); break;
    case IR_PHI: follow_phi(m, node); break;
    case IR_RESULT:
        need(m, node->call);
        need_result(m, node->call->function, node->value.i);
        break;
    default:
        for (int i = 0; i < node->count; i++) need(m, node->operands[i]);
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
    for (int f = 0; f < module->functions.count; f++) {
        ir_function *function = module->functions.items[f];
        function->live = false;
        function->calls.count = 0;
        function->effects = need_effects(NULL, function);
        for (int b = 0; b < function->blocks.count; b++) function->blocks.items[b]->live = false;
    }
}

void frag_ir_find_live(ir_module *module) {
    marker m = {.module = module};
    forget(module);
    for (int f = 0; f < module->functions.count; f++) {
        ir_function *entry = module->functions.items[f];
        if (!entry->outputs && entry != module->filler) continue;
        need_function(&m, entry);
        for (int i = 0; i < entry->last->arguments.count; i++) need_result(&m, entry, i);
    }
    while (m.nodes.count || m.blocks.count) {
        if (m.nodes.count)
            follow_node(&m, m.nodes.items[--m.nodes.count]);
        else
            follow_block(&m, m.blocks.items[--m.blocks.count]);
    }
}
