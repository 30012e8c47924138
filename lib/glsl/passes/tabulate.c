/* Moves what depends only on a loop's iteration and on the frame, such as the places of a hundred
 * particles, into tables. Copies of the loops fill those once a frame; the pixels look them up. */
#include "glsl/passes/graph.h"

enum {
    LONGEST_SELECTED = 12,
    MOST_ITERATIONS = 4096,
    MOST_ENTRIES = 1 << 16, /* in all the tables */
    WORTH_A_TABLE = 8       /* the cost of an iteration's work that does not depend on the pixel */
};

typedef struct node_facts {
    ir_block *loop; /* whose iteration alone decides its value, or NULL */
    ir_node *copy;  /* in the loop that fills that one's tables */
    bool tabled;
} node_facts;

typedef struct loop_facts {
    ir_nodes decided; /* by its iteration alone */
    ir_nodes tabled;  /* those of them that other work reads */
} loop_facts;

/* The facts are by id, and cover what there was before this pass. */
typedef struct tabulator {
    ir_module *module;
    node_facts *nodes;
    loop_facts *loops;
} tabulator;

static ir_block *loop_of(const tabulator *t, const ir_node *node) {
    return t->nodes[node->id].loop;
}

static bool is_candidate(const ir_node *phi) {
    const ir_block *loop = phi->label;
    return loop->flow == IR_LOOP && loop->trip_count && loop->trip_count <= MOST_ITERATIONS &&
           loop->jumps.count && loop->arguments.items[phi->value.i]->rate <= IR_FRAME;
}

/* The loop whose iteration alone decides a node's value, or NULL. */
static ir_block *deciding_loop(const tabulator *t, const ir_node *node) {
    if (!node->live || node->rate != IR_UNIFORM) return NULL;
    if (ir_is_pinned(node)) return node->op == IR_PHI && is_candidate(node) ? node->label : NULL;
    ir_block *loop = NULL;
    for (int i = 0; i < node->count; i++) {
        const ir_node *operand = node->operands[i];
        if (operand->rate <= IR_FRAME) continue;
        if (!loop_of(t, operand) || (loop && loop != loop_of(t, operand))) return NULL;
        loop = loop_of(t, operand);
    }
    return loop;
}

static ir_node *next_value(const ir_node *phi) {
    return phi->label->jumps.items[0]->arguments.items[phi->value.i];
}

/* Supposes that every phi that starts out right stays so, and then drops those that do not, with
 * all that depends on them. */
static void find_decided(const tabulator *t) {
    const ir_nodes *nodes = &t->module->nodes;
    for (int n = 0; n < nodes->count; n++) t->nodes[n].loop = deciding_loop(t, nodes->items[n]);
    ir_graph graph = frag_ir_graph(t->module);
    for (int n = 0; n < nodes->count; n++) {
        const ir_node *phi = nodes->items[n];
        graph.nodes[n].marked = phi->op == IR_PHI && loop_of(t, phi) &&
                                next_value(phi)->rate > IR_FRAME &&
                                loop_of(t, next_value(phi)) != loop_of(t, phi);
    }
    frag_ir_spread_marks(&graph);
    for (int n = 0; n < nodes->count; n++)
        if (graph.nodes[n].marked) t->nodes[n].loop = NULL;
}

static void offer(const tabulator *t, ir_node *node, const ir_block *user_loop) {
    ir_block *loop = loop_of(t, node);
    if (!loop || loop == user_loop || t->nodes[node->id].tabled || node->op == IR_PHI ||
        node->op == IR_TABLE || (node->type != IR_FLOAT && node->type != IR_INT))
        return;
    t->nodes[node->id].tabled = true;
    GLSL_PUSH(t->module->context, t->loops[loop->id].tabled, node);
}

/* Lists, for each loop, its nodes and those among them that other work reads. */
static void find_edges(const tabulator *t) {
    const ir_module *module = t->module;
    for (int n = 0; n < module->nodes.count; n++) {
        ir_node *node = module->nodes.items[n];
        if (!node->live) continue;
        const ir_block *loop = loop_of(t, node);
        if (loop) GLSL_PUSH(module->context, t->loops[loop->id].decided, node);
        ir_node *source;
        for (int i = 0; (source = frag_ir_source(node, i)); i++) offer(t, source, loop);
    }
}

static ir_node *integer(ir_module *module, int value) {
    return frag_ir_constant(module, IR_INT, (glsl_value){.i = value});
}

/* A phi that counts a loop's iterations from 0. The author has usually written one. */
static ir_node *find_counter(ir_module *module, ir_block *loop) {
    for (int i = 0; i < loop->phis.count; i++) {
        const ir_node *next = next_value(loop->phis.items[i]);
        if (loop->arguments.items[i] == integer(module, 0) && next->op == IR_IADD &&
            next->operands[0] == loop->phis.items[i] && next->operands[1] == integer(module, 1))
            return loop->phis.items[i];
    }
    ir_node *iteration = frag_ir_phi(module, loop, IR_INT);
    iteration->name = "iteration";
    GLSL_PUSH(module->context, loop->arguments, integer(module, 0));
    GLSL_PUSH(module->context, loop->jumps.items[0]->arguments,
              frag_ir_operate(module, IR_IADD, iteration, integer(module, 1), NULL));
    return iteration;
}

/* Appends a loop whose first block runs `iterations` times. */
static ir_block *add_loop(ir_module *module, ir_function *filler, int iterations,
                          ir_node **iteration) {
    ir_block *scope = filler->last, *loop = scope->body = frag_ir_block(module, scope);
    ir_block *test = loop->body = frag_ir_block(module, loop);
    scope->flow = IR_SCOPE;
    loop->flow = IR_LOOP;
    loop->trip_count = iterations;
    test->flow = IR_IF;
    frag_ir_jump(module, test->body = frag_ir_block(module, test), scope);
    frag_ir_jump(module, test->next = frag_ir_block(module, test), loop);
    *iteration = find_counter(module, loop);
    test->condition =
        frag_ir_operate(module, IR_IEQ, *iteration, integer(module, iterations - 1), NULL);
    filler->last = scope->next = frag_ir_block(module, scope);
    return loop;
}

static ir_node *copy_of(const tabulator *t, ir_node *node) {
    return t->nodes[node->id].copy ? t->nodes[node->id].copy : node;
}

static void copy_nodes(const tabulator *t, const ir_nodes *nodes, ir_block *loop) {
    ir_module *module = t->module;
    for (int n = 0; n < nodes->count; n++) {
        ir_node *node = nodes->items[n];
        ir_node model = {.op = node->op, .type = node->type, .value = node->value};
        model.count = node->count;
        model.operands = GLSL_NEW(module->context, ir_node *, node->count);
        for (int i = 0; i < node->count; i++) model.operands[i] = copy_of(t, node->operands[i]);
        ir_node *copy = node->op == IR_PHI ? frag_ir_phi(module, loop, node->type)
                                           : frag_ir_share(module, &model);
        copy->name = node->name;
        t->nodes[node->id].copy = copy;
    }
    for (int n = 0; n < nodes->count; n++) {
        const ir_node *phi = nodes->items[n];
        if (phi->op != IR_PHI) continue;
        GLSL_PUSH(module->context, loop->arguments, phi->label->arguments.items[phi->value.i]);
        GLSL_PUSH(module->context, loop->jumps.items[0]->arguments, copy_of(t, next_value(phi)));
    }
}

/* A loop's test runs once more than its body, so a table has one more entry than it has iterations.
 */
static void tabulate_loop(const tabulator *t, ir_function *filler, ir_block *loop) {
    ir_module *module = t->module;
    const loop_facts *facts = &t->loops[loop->id];
    ir_node *iteration = find_counter(module, loop), *filled;
    ir_block *copy = add_loop(module, filler, loop->trip_count + 1, &filled);
    copy_nodes(t, &facts->decided, copy);
    for (int i = 0; i < facts->tabled.count; i++) {
        ir_node *node = facts->tabled.items[i];
        ir_node storage = {
            .op = IR_TABLE_STORAGE, .type = node->type, .rate = IR_FRAME, .name = node->name};
        storage.value.i = node->id;
        ir_node *table = frag_ir_share(module, &storage),
                *fill[] = {table, filled, copy_of(t, node)};
        table->length = copy->trip_count;
        frag_ir_pin(module, copy->body,
                    &(ir_node){.op = IR_FILL, .type = IR_NONE, .count = 3, .operands = fill});
        node->op = IR_LOOKUP;
        node->count = 2;
        node->operands[0] = table;
        node->operands[1] = iteration;
    }
}

static bool is_worth_it(const loop_facts *facts) {
    int cost = 0;
    for (int i = 0; i < facts->decided.count; i++) cost += frag_ir_cost(facts->decided.items[i]);
    return facts->tabled.count && cost >= WORTH_A_TABLE;
}

/* Gathering from a short table is slower than choosing among its entries. */
static void select_from_short_tables(ir_module *module) {
    for (int n = 0, count = module->nodes.count; n < count; n++) {
        ir_node *node = module->nodes.items[n];
        if (!node->live || node->op != IR_LOOKUP || !ir_is_varying(node->operands[1])) continue;
        const ir_node *table = node->operands[0];
        if (table->count > LONGEST_SELECTED) continue;
        ir_node *chain = frag_ir_choose(module, table->operands, table->count, node->operands[1]);
        if (chain == table->operands[0]) continue; /* `number` found all the entries equal */
        node->op = chain->op;
        node->count = chain->count;
        node->operands = chain->operands;
    }
}

static void tabulate_loops(ir_module *module) {
    const tabulator t = {module, GLSL_NEW(module->context, node_facts, module->nodes.count),
                         GLSL_NEW(module->context, loop_facts, module->block_count)};
    find_decided(&t);
    find_edges(&t);
    ir_function *filler = GLSL_NEW(module->context, ir_function, 1);
    filler->name = "fill_tables";
    filler->first = filler->last = frag_ir_block(module, NULL);
    int entries = 0;
    for (int b = 0; b < module->blocks.count; b++) {
        ir_block *loop = module->blocks.items[b];
        const loop_facts *facts = &t.loops[loop->id];
        if (!is_worth_it(facts) ||
            facts->tabled.count > (MOST_ENTRIES - entries) / (loop->trip_count + 1))
            continue;
        entries += facts->tabled.count * (loop->trip_count + 1);
        tabulate_loop(&t, filler, loop);
    }
    if (!entries) return;
    module->filler = filler;
    frag_ir_add_function(module, filler);
}

void frag_ir_tabulate(ir_module *module) {
    tabulate_loops(module);
    select_from_short_tables(module);
    frag_ir_find_live(module);
}
