/* Global value numbering, for the equal values that sharing nodes as they are made cannot see: the
 * channels of a grey that has been through a branch, a loop or a call.
 *
 * It is optimistic, as Simpson's RPO algorithm is: values that come round a loop count as equal
 * until a round shows that they differ. */
#include "glsl/passes/passes.h"

enum { MOST_ROUNDS = 10 }; /* a chain of assignments in a loop takes a round for each link */

typedef struct numbering {
    ir_module *module;
    ir_node **leaders; /* by node: the oldest that equals it, or NULL before its first round */
    ir_node **table;   /* the leaders, hashed */
    size_t table_size;
} numbering;

static bool only_passes_on(const ir_node *node) {
    return node->op == IR_PHI || node->op == IR_PARAMETER || node->op == IR_RESULT;
}

/* What tells a node from another with its op and sources. */
static uint32_t tag(const ir_node *node) {
    if (node->op == IR_RESULT) return (uint32_t)node->call->id;
    return only_passes_on(node) ? (uint32_t)node->block->id : node->value.u;
}

static uint32_t hash(const numbering *s, const ir_node *node) {
    uint32_t sum = node->op + tag(node) * 0x85ebca6bU;
    const ir_node *source;
    for (int i = 0; (source = frag_ir_source(node, i)); i++)
        if (s->leaders[source->id])
            sum = (sum + (uint32_t)s->leaders[source->id]->id) * 0x9e3779b1U;
    return sum ^ sum >> 15;
}

static bool are_congruent(const numbering *s, const ir_node *a, const ir_node *b) {
    if (a->op != b->op || a->type != b->type || a->count != b->count || tag(a) != tag(b))
        return false;
    const ir_node *source;
    for (int i = 0; (source = frag_ir_source(a, i)); i++)
        if (s->leaders[source->id] != s->leaders[frag_ir_source(b, i)->id]) return false;
    return true;
}

static ir_node *find_leader(numbering *s, ir_node *node) {
    if (!node->live || (!only_passes_on(node) && (ir_is_pinned(node) || !node->count))) return node;
    for (size_t i = hash(s, node);; i++) {
        ir_node **slot = &s->table[i & (s->table_size - 1)];
        if (!*slot) return *slot = node;
        if (are_congruent(s, *slot, node)) return *slot;
    }
}

/* Returns whether any node's leader changed. */
static bool run_round(numbering *s) {
    bool changed = false;
    for (size_t i = 0; i < s->table_size; i++) s->table[i] = NULL;
    for (int n = 0; n < s->module->nodes.count; n++) {
        ir_node *leader = find_leader(s, s->module->nodes.items[n]);
        changed |= leader != s->leaders[n];
        s->leaders[n] = leader;
    }
    return changed;
}

static void use_leaders(const numbering *s, ir_node **uses, int count) {
    for (int i = 0; i < count; i++)
        if (uses[i]) uses[i] = s->leaders[uses[i]->id];
}

void frag_ir_number_values(ir_module *module) {
    numbering s = {module, GLSL_NEW(module->context, ir_node *, module->nodes.count), NULL, 2};
    while (s.table_size < 2 * (size_t)module->nodes.count) s.table_size *= 2;
    s.table = GLSL_NEW(module->context, ir_node *, s.table_size);
    for (int round = 1; run_round(&s); round++)
        if (round == MOST_ROUNDS) return;

    for (int n = 0; n < module->nodes.count; n++)
        use_leaders(&s, module->nodes.items[n]->operands, module->nodes.items[n]->count);
    for (int b = 0; b < module->blocks.count; b++) {
        ir_block *block = module->blocks.items[b];
        use_leaders(&s, &block->condition, 1);
        use_leaders(&s, block->arguments.items, block->arguments.count);
    }
    frag_ir_find_live(module);
}
