/* Processors disagree on the bits of a NaN that arithmetic makes, so IR_CANONICAL replaces them
 * wherever bits can be seen. But shaders also pack integers into floats, which may then be NaNs,
 * and those must get through whole. So where a value may be of either kind, the arithmetic that
 * feeds it is made canonical instead, before the two meet.
 *
 * Nodes that only move a value along are gathered in sets, by union and find. */
#include "glsl/passes/passes.h"

typedef struct move_set {
    int parent;
    bool packed; /* bits that matter flow into it */
    bool seen;   /* it flows into an IR_CANONICAL */
} move_set;

typedef struct inflow {
    int set;
    ir_node *from;
} inflow;

typedef struct mover {
    ir_module *module;
    move_set *sets; /* one for each node, and then for each memory */
    GLSL_LIST(inflow) arithmetic;
} mover;

static int find(const mover *m, int set) {
    for (move_set *sets = m->sets; sets[set].parent != set; set = sets[set].parent)
        sets[set].parent = sets[sets[set].parent].parent;
    return set;
}

static void unite(const mover *m, int a, int b) {
    move_set *kept = &m->sets[find(m, a)], *merged = &m->sets[find(m, b)];
    kept->packed |= merged->packed;
    kept->seen |= merged->seen;
    merged->parent = kept->parent;
}

static bool moves(const ir_node *node) {
    static const ir_op all[] = {IR_SELECT,    IR_FROM_BITS,     IR_TO_BITS, IR_IN_QUAD,
                                IR_TABLE,     IR_TABLE_STORAGE, IR_LOOKUP,  IR_PHI,
                                IR_PARAMETER, IR_RESULT,        IR_LOAD};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i] == node->op) return true;
    return false;
}

/* The samplers make what they blend canonical, so a texel's bits can be trusted. */
static bool may_be_packed(const ir_node *node) {
    if (ir_is_constant(node)) return (node->value.u & 0x7fffffff) > 0x7f800000;
    return node->type == IR_INT || node->op == IR_PART || node->op == IR_CANONICAL;
}

static void flow(mover *m, int set, ir_node *from) {
    if (!from->live || (from->type != IR_FLOAT && from->type != IR_INT)) return;
    if (moves(from))
        unite(m, set, from->id);
    else if (may_be_packed(from))
        m->sets[find(m, set)].packed = true;
    else if (!ir_is_constant(from))
        GLSL_PUSH(m->module->context, m->arithmetic, (inflow){set, from});
}

static void follow(mover *m, const ir_node *node) {
    const int id = node->id, memories = m->module->nodes.count;
    ir_node **operands = node->operands;
    switch (node->op) {
    case IR_LOAD: unite(m, id, memories + node->memory->id); break;
    case IR_STORE: flow(m, memories + node->memory->id, operands[1]); break;
    case IR_FILL: flow(m, operands[0]->id, operands[2]); break;
    case IR_IN_QUAD:
    case IR_LOOKUP: flow(m, id, operands[0]); break;
    case IR_CANONICAL:
        m->sets[find(m, id)].seen = true;
        flow(m, id, operands[0]);
        break;
    default:
        for (int i = 0; moves(node) && frag_ir_source(node, i); i++)
            flow(m, id, frag_ir_source(node, i));
    }
}

/* The node's work moves to a new one, so that all its users get the canonical value. */
static void make_canonical(ir_module *module, ir_node *node) {
    if (node->op == IR_CANONICAL) return;
    const ir_node model = *node;
    node->op = IR_CANONICAL; /* so that sharing does not find it */
    ir_node *work = ir_is_pinned(&model) ? frag_ir_pin(module, model.block, &model)
                                         : frag_ir_share(module, &model);
    work->born = node->born;
    node->called = false;
    frag_ir_rewrite(module, node, IR_CANONICAL, work, NULL, NULL);
}

void frag_ir_canonicalize_nans(ir_module *module) {
    int count = module->nodes.count + module->memories.count;
    mover m = {module, .sets = GLSL_NEW(module->context, move_set, count)};
    for (int i = 0; i < count; i++) m.sets[i].parent = i;
    for (int i = 0; i < module->nodes.count; i++)
        if (module->nodes.items[i]->live) follow(&m, module->nodes.items[i]);

    for (int i = 0; i < module->nodes.count; i++) {
        ir_node *node = module->nodes.items[i];
        if (node->op == IR_CANONICAL && m.sets[find(&m, i)].packed) node->op = IR_COPY;
    }
    for (int i = 0; i < m.arithmetic.count; i++) {
        const move_set *set = &m.sets[find(&m, m.arithmetic.items[i].set)];
        if (set->packed && set->seen) make_canonical(module, m.arithmetic.items[i].from);
    }
}
