/* Builds control flow, and follows the variables' values through it. */
#include "glsl/lower/lower.h"

enum {
    CHEAP_BRANCHES = 24, /* cost under which doing every branch beats choosing among them */
    MOST_SELECTED = 32   /* jumps that may become one chain of selects */
};

ir_node *frag_lower_pin(lowering *l, const ir_node *model) {
    l->pinned++;
    return frag_ir_pin(l->module, l->block, model);
}

/* Ends the current block with `flow`, and enters its body. */
static ir_block *open_body(lowering *l, ir_flow flow) {
    ir_block *block = l->block;
    frag_lower_spend(l, 2 * sizeof *block / sizeof(ir_node *));
    block->flow = flow;
    l->block = block->body = frag_ir_block(l->module, block);
    l->nesting++;
    return block;
}

/* What follows goes into a block that nothing leads to. */
static void become_unreachable(lowering *l) {
    l->block = frag_ir_block(l->module, l->block);
    l->unreachable = true;
}

static void resume_at(lowering *l, ir_block *block) {
    l->block = block;
    l->unreachable = false;
}

void frag_lower_open_scope(lowering *l, label *scope) {
    *scope = (label){.block = open_body(l, IR_SCOPE), .cost = l->module->cost, .pinned = l->pinned};
    scope->mark = l->undo_log.count;
    scope->nesting = l->nesting;
}

/* The present values of the variables from outside a scope that have changed in it. */
static changes changes_within(lowering *l, const label *scope) {
    changes found = {0};
    for (int i = scope->mark; i < l->undo_log.count; i++) {
        binding *variable = l->undo_log.items[i].variable;
        if (l->undo_log.items[i].nesting < scope->nesting)
            GLSL_PUSH(l->context, found, (change){variable, .value = variable->value});
    }
    frag_lower_spend(l, l->undo_log.count - scope->mark + 4L * found.count +
                            (l->nesting - scope->nesting) / 4);
    return found;
}

void frag_lower_jump(lowering *l, label *scope) {
    if (l->unreachable) return;
    frag_ir_jump(l->module, l->block, scope->block);
    GLSL_PUSH(l->context, scope->incoming, changes_within(l, scope));
    scope->jumped_last = l->nesting == scope->nesting;
    become_unreachable(l);
}

branch frag_lower_open_branch(lowering *l, ir_node *condition) {
    l->block->condition = condition;
    return (branch){open_body(l, IR_IF), l->undo_log.count, !l->unreachable};
}

void frag_lower_close_branch(lowering *l, const branch *taken, label *end) {
    frag_lower_jump(l, end);
    l->nesting--;
    frag_lower_undo(l, taken->mark);
    l->block = taken->block->next = frag_ir_block(l->module, taken->block);
    l->unreachable = !taken->reachable;
}

/* Whether a list does nothing but choose a jump to `scope`. */
static bool only_chooses(const ir_block *block, const ir_block *scope) {
    for (; block->flow == IR_PLAIN || block->flow == IR_IF; block = block->next)
        if (block->flow == IR_IF && !only_chooses(block->body, scope)) return false;
    return block->flow == IR_JUMP && block->target == scope;
}

static bool can_select(const lowering *l, const label *scope) {
    int jumps = scope->incoming.count;
    return l->pinned == scope->pinned && jumps <= MOST_SELECTED &&
           (jumps == 1 || l->module->cost - scope->cost <= CHEAP_BRANCHES) &&
           only_chooses(scope->block->body, scope->block);
}

/* What such a list chooses, given the values at its jumps. It takes them from the front. */
static ir_node *select_among(lowering *l, const ir_block *block, scalars *values) {
    while (block->flow == IR_PLAIN) block = block->next;
    if (block->flow == IR_JUMP) return *(*values)++;
    ir_node *yes = select_among(l, block->body, values);
    return OP3(SELECT, block->condition, yes, select_among(l, block->next, values));
}

/* A value that was made inside the scope needs a phi, even if every jump brings it. */
static ir_node *join(lowering *l, ir_block *scope, scalars values) {
    bool same = !values[0]->early || values[0]->early->depth <= scope->depth;
    for (int j = 1; j < scope->jumps.count; j++) same = same && values[j] == values[0];
    if (same) return values[0];
    for (int j = 0; j < scope->jumps.count; j++)
        GLSL_PUSH(l->context, scope->jumps.items[j]->arguments, values[j]);
    l->pinned++;
    return frag_ir_phi(l->module, scope, values[0]->type);
}

/* Lists the variables that any jump to a scope brings changed, and fills in their `by_jump`. */
static binding_list gather_changes(lowering *l, const label *scope) {
    binding_list changed = {0};
    int jumps = scope->incoming.count;
    for (int j = 0; j < jumps; j++)
        for (int i = 0; i < scope->incoming.items[j].count; i++) {
            const change *made = &scope->incoming.items[j].items[i];
            binding *variable = made->variable;
            if (!variable->by_jump) {
                frag_lower_spend(l, (int64_t)jumps * (variable->type->size + 1));
                variable->by_jump = GLSL_NEW(l->context, scalars, jumps);
                for (int k = 0; k < jumps; k++) variable->by_jump[k] = variable->value;
                GLSL_PUSH(l->context, changed, variable);
            }
            variable->by_jump[j] = made->value;
        }
    return changed;
}

static void merge_variables(lowering *l, const label *scope, bool by_selects) {
    binding_list changed = gather_changes(l, scope);
    scalars values = frag_lower_scalars(l, scope->incoming.count);
    for (int v = 0; v < changed.count; v++) {
        binding *variable = changed.items[v];
        scalars merged = frag_lower_scalars(l, variable->type->size);
        for (int i = 0; i < variable->type->size; i++) {
            for (int j = 0; j < scope->incoming.count; j++) values[j] = variable->by_jump[j][i];
            merged[i] = by_selects ? select_among(l, scope->block->body, &(scalars){values})
                                   : join(l, scope->block, values);
        }
        variable->by_jump = NULL;
        frag_lower_assign(l, variable, merged);
    }
}

/* For a scope whose only exit, if any, is at its end: its body joins the list around it. */
static void dissolve(lowering *l, const label *scope) {
    ir_block *block = scope->block;
    block->flow = IR_PLAIN;
    block->next = block->body;
    block->body = NULL;
    if (!scope->incoming.count) return;
    resume_at(l, block->jumps.items[0]);
    l->block->flow = IR_END;
    block->jumps.count = 0;
    const changes *made = &scope->incoming.items[0];
    for (int i = 0; i < made->count; i++)
        frag_lower_assign(l, made->items[i].variable, made->items[i].value);
}

/* Removes a scope that has no pinned nodes. Arithmetic is not placed in blocks until it is
 * scheduled. */
static void erase(lowering *l, ir_block *block) {
    block->flow = IR_END;
    block->body = block->next = NULL;
    block->jumps.count = 0;
    resume_at(l, block);
}

void frag_lower_close_scope(lowering *l, label *scope) {
    frag_lower_jump(l, scope);
    l->nesting--;
    frag_lower_undo(l, scope->mark);
    ir_block *block = scope->block;
    int jumps = scope->incoming.count;
    if (jumps == 0 || (jumps == 1 && scope->jumped_last)) {
        bool empty = jumps && block->jumps.items[0] == block->body && l->pinned == scope->pinned;
        dissolve(l, scope);
        if (empty) erase(l, block);
    } else if (can_select(l, scope)) {
        merge_variables(l, scope, true);
        erase(l, block);
    } else {
        resume_at(l, block->next = frag_ir_block(l->module, block));
        merge_variables(l, scope, false);
    }
}

ir_block *frag_lower_open_loop(lowering *l, const variable_list *written) {
    ir_block *loop = open_body(l, IR_LOOP);
    l->pinned++;
    for (int v = 0; v < written->count; v++) {
        binding *variable = &l->bindings[written->items[v]->id];
        if (variable->memory) continue;
        scalars phis = frag_lower_scalars(l, variable->type->size);
        for (int i = 0; i < variable->type->size; i++) {
            GLSL_PUSH(l->context, loop->arguments, variable->value[i]);
            phis[i] = frag_ir_phi(l->module, loop, variable->value[i]->type);
        }
        frag_lower_assign(l, variable, phis);
    }
    return loop;
}

void frag_lower_close_loop(lowering *l, ir_block *loop, const variable_list *written) {
    l->nesting--;
    if (l->unreachable) return;
    frag_ir_jump(l->module, l->block, loop);
    for (int v = 0; v < written->count; v++) {
        const binding *variable = &l->bindings[written->items[v]->id];
        for (int i = 0; i < variable->type->size && !variable->memory; i++)
            GLSL_PUSH(l->context, l->block->arguments, variable->value[i]);
    }
    become_unreachable(l);
}

ir_function *frag_lower_open_function(lowering *l, const char *name) {
    l->function = GLSL_NEW(l->context, ir_function, 1);
    l->function->name = name;
    resume_at(l, l->function->first = frag_ir_block(l->module, NULL));
    l->copies = 1;
    return l->function;
}

void frag_lower_close_function(lowering *l, ir_nodes results) {
    for (int i = 0; i < results.count && l->unreachable; i++)
        results.items[i] = frag_ir_constant(l->module, results.items[i]->type, (glsl_value){0});
    l->block->arguments = results;
    l->function->last = l->block;
    frag_ir_add_function(l->module, l->function);
}
