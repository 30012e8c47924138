/* Gives each live node a block, after Click's global code motion: the common dominator of
 * all its uses, lifted out of every loop that it does not depend on. Then it adds up the costs. */
#include "glsl/passes/passes.h"

#include "core/util.h"

enum { LOOP_COST = 100 }; /* so that no loop is entered, or goes round, with no lanes */

typedef struct scheduler {
    ir_module *module;
    ir_nodes ready; /* their users all have places */
    int *waiting;   /* by node: its users that have none yet */
    bool counting;
} scheduler;

/* `at` is NULL for a use in the per-frame work. */
static void use(scheduler *s, ir_node *node, ir_block *at) {
    if (!node) return;
    if (s->counting) {
        node->uses = ++s->waiting[node->id];
    } else if (node->rate <= IR_FRAME) {
        node->kept |= at != NULL;
    } else if (!ir_is_pinned(node)) {
        node->block = node->block ? frag_ir_common_dominator(node->block, at) : at;
        if (--s->waiting[node->id] == 0) GLSL_PUSH(s->module->context, s->ready, node);
    }
}

static void use_operands(scheduler *s, const ir_node *node) {
    for (int i = 0; i < node->count; i++)
        if (node->op != IR_CALL || node->function->parameters.items[i]->live)
            use(s, node->operands[i], node->block);
}

static void use_arguments(scheduler *s, ir_block *block, const ir_block *label) {
    for (int i = 0; i < block->arguments.count; i++) {
        if (!label->phis.items[i]->live) continue;
        use(s, block->arguments.items[i], block);
        if (block != label) use(s, frag_ir_blend(block, i), block);
    }
}

static void use_in_flow(scheduler *s, const ir_function *function) {
    for (int b = 0; b < function->blocks.count; b++) {
        ir_block *block = function->blocks.items[b];
        if (!block->live) continue;
        use(s, block->condition, block);
        use(s, block->rest, block);
        if (block->flow == IR_LOOP || block->flow == IR_SCOPE) use_arguments(s, block, block);
        if (block->flow == IR_JUMP) use_arguments(s, block, block->target);
    }
    for (int i = 0; i < function->last->arguments.count; i++)
        if (function->needed[i]) use(s, function->last->arguments.items[i], function->last);
}

/* The uses whose blocks are known from the start. While counting, it is all of them. */
static void use_fixed(scheduler *s) {
    const ir_module *module = s->module;
    for (int n = 0; n < module->nodes.count; n++) {
        const ir_node *node = module->nodes.items[n];
        if (node->live && (s->counting || ir_is_pinned(node) || node->rate <= IR_FRAME))
            use_operands(s, node);
    }
    for (int f = 0; f < module->functions.count; f++)
        if (module->functions.items[f]->live) use_in_flow(s, module->functions.items[f]);
}

/* Whether `block` runs whenever its immediate dominator does. */
static bool always_follows(const ir_block *block) {
    const ir_block *before = block->dominator;
    if (!before) return false;
    if (before->next != block) return before->flow == IR_SCOPE;
    return before->flow == IR_PLAIN || (before->flow == IR_SCOPE && !before->escaped);
}

static ir_block *choose_block(const ir_node *node) {
    ir_block *best = node->block;
    for (ir_block *around = best->parent; around; around = around->parent)
        if (around->flow == IR_LOOP && around->depth >= node->early->depth) best = around;
    /* Where waiting saves no work, it only keeps the operands in registers for longer. */
    int least = frag_int_max(node->early->depth, best->certain_from);
    while (best->id >= node->born && best->depth > least)
        best = best->skip->id >= node->born && best->skip->depth >= least ? best->skip
                                                                          : best->dominator;
    return best;
}

static void forget(ir_module *module) {
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (node->block) node->block->nodes.count = 0;
        if (!ir_is_pinned(node)) node->block = NULL;
        node->kept = false;
    }
    module->frame.count = 0;
}

static void list_nodes(ir_module *module) {
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (node->live && !ir_is_constant(node))
            GLSL_PUSH(module->context, *(node->block ? &node->block->nodes : &module->frame), node);
    }
}

static void add_cost(ir_block *block, const ir_block *part, double times) {
    block->cost += part->cost * times;
    block->endless |= part->endless;
}

static void find_cost(ir_block *block) {
    block->cost = block->arguments.count;
    block->endless = block->live && block->flow == IR_LOOP && !block->trip_count;
    for (int i = 0; i < block->nodes.count; i++) {
        const ir_node *node = block->nodes.items[i];
        block->cost += frag_ir_cost(node);
        if (node->op == IR_CALL) add_cost(block, node->function->first, 1);
    }
    if (block->next) add_cost(block, block->next, 1);
    if (!block->live) return;
    if (block->body) add_cost(block, block->body, block->trip_count ? block->trip_count : 1);
    if (block->flow == IR_LOOP || (block->flow == IR_JUMP && block->target->flow == IR_LOOP))
        block->cost += LOOP_COST;
}

void frag_ir_schedule(ir_module *module) {
    forget(module);
    for (int b = 0; b < module->blocks.count; b++) {
        ir_block *block = module->blocks.items[b];
        block->certain_from = always_follows(block) ? block->dominator->certain_from : block->depth;
    }
    scheduler s = {.module = module, .counting = true};
    s.waiting = GLSL_NEW(module->context, int, module->nodes.count);
    use_fixed(&s);
    s.counting = false;
    use_fixed(&s);
    while (s.ready.count) {
        ir_node *node = s.ready.items[--s.ready.count];
        node->block = choose_block(node);
        use_operands(&s, node);
    }
    list_nodes(module);
    for (int f = 0; f < module->functions.count; f++)
        for (int b = module->functions.items[f]->blocks.count - 1; b >= 0; b--)
            find_cost(module->functions.items[f]->blocks.items[b]);
}
