/* Noise, tilings and Voronoi diagrams spend most of their time hashing floor(p), which is the same
 * in all the lanes unless they straddle a cell's edge. This finds such work and gathers it in
 * regions. `linearize` gives each region a test of its inputs, and a scalar copy that runs once for
 * all the vectors if those are uniform.
 *
 * A region runs as a whole, so none of its inputs may depend on one of its outputs. A node's level
 * rises wherever a value leaves stepwise work, and a region's nodes all have one level. */
#include "glsl/passes/passes.h"

#include "core/util.h"

enum {
    INPUT_COST = 8,   /* of testing an input, in each vector */
    OUTPUT_COST = 3,  /* of copying an output to each */
    BRANCH_COST = 60, /* it is hard to predict */
};

typedef struct node_facts {
    int level;         /* 0 until it has been visited */
    bool member;       /* it could be in a region */
    ir_node *leader;   /* of its set, by union and find */
    ir_node *reader;   /* the last member that read it */
    int inner_uses;    /* by members of its region */
    ir_region *region; /* a leader's */
    const ir_region *input_of;
} node_facts;

typedef struct scalarizer {
    ir_module *module;
    node_facts *facts; /* by node */
    ir_nodes members;  /* of the block in hand, each after its operands */
    int lowest_level, highest_level;
} scalarizer;

static bool is_smooth(const ir_node *node) { return ir_is_varying(node) && !node->stepwise; }

static bool is_step(const ir_node *node) {
    switch (node->op) {
    case IR_FLOOR:
    case IR_CEIL:
    case IR_ROUND:
    case IR_TRUNC:
    case IR_TO_INT:
    case IR_STEP:
    case IR_SIGN: return true;
    case IR_SELECT: return !is_smooth(node->operands[1]) && !is_smooth(node->operands[2]);
    default: return false;
    }
}

static bool follows_steps(const ir_node *node) {
    if (!ir_is_varying(node) || !frag_ir_is_pointwise(node)) return false;
    for (int i = 0; i < node->count; i++)
        if (is_smooth(node->operands[i])) return false;
    return true;
}

void frag_ir_find_steps(ir_module *module) {
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        node->stepwise = node->live && (is_step(node) || follows_steps(node));
    }
}

static ir_node *leader_of(const scalarizer *s, ir_node *node) {
    for (node_facts *facts; (facts = &s->facts[node->id])->leader != node; node = facts->leader)
        facts->leader = s->facts[facts->leader->id].leader;
    return node;
}

static void unite(const scalarizer *s, ir_node *node, ir_node *other) {
    if (other && s->facts[other->id].member &&
        s->facts[other->id].level == s->facts[node->id].level)
        s->facts[leader_of(s, node)->id].leader = leader_of(s, other);
}

/* A member joins those that it reads, and those that read the same values. */
static void add_member(scalarizer *s, ir_node *node) {
    s->facts[node->id].leader = node;
    GLSL_PUSH(s->module->context, s->members, node);
    for (int i = 0; i < node->count; i++) {
        ir_node *from = node->operands[i];
        if (!ir_is_varying(from)) continue;
        unite(s, node, from);
        unite(s, node, s->facts[from->id].reader);
        s->facts[from->id].reader = node;
    }
}

/* Calls and the uses of arrays must keep their order, so no region reaches across one. */
static void visit(scalarizer *s, ir_node *node) {
    node_facts *facts = &s->facts[node->id];
    if (facts->level) return;
    for (int i = 0; i < node->count; i++)
        if (node->operands[i]->live && node->operands[i]->block == node->block)
            visit(s, node->operands[i]);
    if (node->op >= IR_CALL) s->lowest_level = s->highest_level + 1;
    facts->member = follows_steps(node);
    node->stepwise |= facts->member;
    facts->level = s->lowest_level;
    for (int i = 0; i < node->count; i++) {
        const node_facts *from = &s->facts[node->operands[i]->id];
        facts->level = frag_int_max(facts->level, from->level + (from->member && !facts->member));
    }
    s->highest_level = frag_int_max(s->highest_level, facts->level);
    if (facts->member) add_member(s, node);
}

static void add_to_region(const scalarizer *s, ir_node *node) {
    glsl_context *context = s->module->context;
    node_facts *leader = &s->facts[leader_of(s, node)->id];
    if (!leader->region) leader->region = GLSL_NEW(context, ir_region, 1);
    GLSL_PUSH(context, leader->region->nodes, node);
    node->region = leader->region;
}

static void find_inputs_and_outputs(const scalarizer *s, ir_region *region) {
    for (int n = 0; n < region->nodes.count; n++) {
        const ir_node *node = region->nodes.items[n];
        for (int i = 0; i < node->count; i++) {
            ir_node *from = node->operands[i];
            node_facts *facts = &s->facts[from->id];
            if (from->region == region) {
                facts->inner_uses++;
            } else if (ir_is_varying(from) && facts->input_of != region) {
                facts->input_of = region;
                GLSL_PUSH(s->module->context, region->inputs, from);
            }
        }
    }
    for (int n = 0; n < region->nodes.count; n++) {
        ir_node *node = region->nodes.items[n];
        if (s->facts[node->id].inner_uses < node->uses)
            GLSL_PUSH(s->module->context, region->outputs, node);
    }
}

static bool is_worth_testing(const ir_region *region, int vectors) {
    int gain = -INPUT_COST * region->inputs.count - OUTPUT_COST * region->outputs.count;
    for (int i = 0; i < region->inputs.count; i++)
        if (region->inputs.items[i]->type == IR_BOOL) return false;
    for (int n = 0; n < region->nodes.count; n++) gain += frag_ir_cost(region->nodes.items[n]);
    return gain * (vectors - 1) > BRANCH_COST;
}

static void find_in_block(scalarizer *s, const ir_block *block) {
    s->members.count = 0;
    s->lowest_level = s->highest_level + 2;
    for (int n = 0; n < block->nodes.count; n++) visit(s, block->nodes.items[n]);
    for (int n = 0; n < s->members.count; n++) add_to_region(s, s->members.items[n]);
    for (int n = 0; n < s->members.count; n++) {
        ir_region *region = s->facts[s->members.items[n]->id].region;
        if (!region) continue;
        find_inputs_and_outputs(s, region);
        if (is_worth_testing(region, s->module->vectors)) continue;
        for (int i = 0; i < region->nodes.count; i++) region->nodes.items[i]->region = NULL;
    }
}

void frag_ir_find_regions(ir_module *module) {
    scalarizer s = {module, .facts = GLSL_NEW(module->context, node_facts, module->nodes.count)};
    for (int b = 0; b < module->blocks.count; b++) find_in_block(&s, module->blocks.items[b]);
}
