/* Moves the work that depends on only x, or only y, into a function for that axis. The runtime
 * calls those once for many pixels, and the fragment function reads their results as its inputs. */
#include "glsl/passes/passes.h"

#include <softfrag/lanes/batch.h>

/* A set of axes. A value that varies in any other way counts as depending on both. */
enum { NO_AXIS, X_AXIS, Y_AXIS, BOTH_AXES, UNKNOWN_AXES };

#define LEAST_SAVING 2.f /* the work that pays for loading a result */

typedef struct node_facts {
    int axes;
    int uses;    /* by nodes of its own axis */
    float work;  /* that the pixels are spared if they read it as an input */
    bool read;   /* by work that depends on more, or by the control flow */
    bool needed; /* by the pixels, as an input or else by working it out */
    ir_node *copy;
} node_facts;

typedef struct separator {
    ir_module *module;
    node_facts *facts;           /* by node */
    ir_nodes separable[IR_AXES]; /* each after its operands */
} separator;

/* With no vertex shader, the only rows that are read are the coordinates. */
static int axes_of_input(const ir_node *input) {
    if (input->value.u == IR_ROW) return input->place == FRAG_ROW_X ? X_AXIS : Y_AXIS;
    return input->value.u == IR_SAMPLE_X ? X_AXIS : Y_AXIS;
}

/* This recurses only where a pass has given a node younger operands. */
static int find_axes(separator *s, ir_node *node) {
    node_facts *facts = &s->facts[node->id];
    if (facts->axes != UNKNOWN_AXES) return facts->axes;
    if (node->rate <= IR_FRAME) return facts->axes = NO_AXIS;
    if (node->op != IR_INPUT && !frag_ir_is_pointwise(node)) return facts->axes = BOTH_AXES;
    facts->axes = node->op == IR_INPUT ? axes_of_input(node) : NO_AXIS;
    for (int i = 0; i < node->count; i++) facts->axes |= find_axes(s, node->operands[i]);
    if (facts->axes == NO_AXIS) facts->axes = BOTH_AXES; /* a pass folded it, but left its rate */
    if (facts->axes == X_AXIS || facts->axes == Y_AXIS)
        GLSL_PUSH(s->module->context, s->separable[facts->axes - X_AXIS], node);
    return facts->axes;
}

static void note_read(const separator *s, const ir_node *node) {
    if (node) s->facts[node->id].read = true;
}

static void note_uses(const separator *s, const ir_node *user) {
    const int axes = s->facts[user->id].axes;
    const ir_node *source;
    for (int i = 0; user->op != IR_CALL && (source = frag_ir_source(user, i)); i++) {
        if (axes == BOTH_AXES)
            note_read(s, source);
        else
            s->facts[source->id].uses++;
    }
}

static void note_reads_in_flow(const separator *s, const ir_function *function) {
    for (int b = 0; b < function->blocks.count; b++) {
        const ir_block *block = function->blocks.items[b];
        if (!block->live) continue;
        note_read(s, block->condition);
        note_read(s, block->rest);
        if (block->flow == IR_JUMP) note_read(s, block->blend);
    }
    for (int i = 0; i < function->last->arguments.count; i++)
        note_read(s, function->last->arguments.items[i]);
}

/* Half of the pixels are taken to run each branch. */
static float frequency(const ir_node *node) {
    float share = 1;
    for (const ir_block *around = node->block->parent; around; around = around->parent)
        if (around->flow == IR_IF && around->condition) share /= 2;
    return share;
}

/* An operand's work is shared among its users, unless the pixels need the operand anyway. The
 * coordinate would take a row of its own, so that is saved too. */
static void find_work(const separator *s, const ir_nodes *nodes) {
    for (int n = 0; n < nodes->count; n++) {
        const ir_node *node = nodes->items[n];
        const bool is_coordinate = node->op == IR_INPUT && ir_is_varying(node);
        float work = is_coordinate ? LEAST_SAVING : (float)frag_ir_cost(node) * frequency(node);
        for (int i = 0; i < node->count; i++) {
            const node_facts *from = &s->facts[node->operands[i]->id];
            if (from->axes != NO_AXIS && !from->read) work += from->work / (float)from->uses;
        }
        s->facts[node->id].work = work;
    }
}

/* The results of an axis: those that the pixels need and that save enough. The pixels work out the
 * others, and so need their operands. A row holds no truth. */
static ir_nodes choose_results(const separator *s, const ir_nodes *nodes, float least) {
    ir_nodes results = {0};
    for (int n = 0; n < nodes->count; n++) {
        node_facts *facts = &s->facts[nodes->items[n]->id];
        facts->needed = facts->read;
    }
    for (int n = nodes->count - 1; n >= 0; n--) {
        ir_node *node = nodes->items[n];
        if (!s->facts[node->id].needed || node->rate != IR_VARYING) continue;
        if (node->op == IR_INPUT || (node->type != IR_BOOL && s->facts[node->id].work >= least))
            GLSL_PUSH(s->module->context, results, node);
        else
            for (int i = 0; i < node->count; i++) s->facts[node->operands[i]->id].needed = true;
    }
    return results;
}

static ir_node *copy_of(const separator *s, ir_node *node) {
    return node->rate > IR_FRAME ? s->facts[node->id].copy : node;
}

/* `live` drops the copies that no result needs. */
static void copy_nodes(const separator *s, const ir_nodes *nodes, ir_block *block) {
    for (int n = 0; n < nodes->count; n++) {
        const ir_node *node = nodes->items[n];
        ir_node *operands[3];
        const ir_node model = {.op = node->op,
                               .type = node->type,
                               .rate = node->rate,
                               .count = node->count,
                               .value = node->value,
                               .operands = operands,
                               .place = node->place,
                               .name = node->name,
                               .called = node->called};
        for (int i = 0; i < node->count; i++) operands[i] = copy_of(s, node->operands[i]);
        s->facts[node->id].copy = node->op == IR_INPUT ? frag_ir_pin(s->module, block, &model)
                                                       : frag_ir_share(s->module, &model);
    }
}

static ir_function *add_axis(const separator *s, int axis, const ir_nodes *results) {
    ir_module *module = s->module;
    ir_function *function = GLSL_NEW(module->context, ir_function, 1);
    int *rows = GLSL_NEW(module->context, int, results->count);
    *function = (ir_function){axis ? "along_y" : "along_x", .outputs = rows};
    function->first = function->last = frag_ir_block(module, NULL);
    copy_nodes(s, &s->separable[axis], function->first);
    for (int i = 0; i < results->count; i++) {
        rows[i] = i;
        GLSL_PUSH(module->context, function->last->arguments, copy_of(s, results->items[i]));
    }
    frag_ir_add_function(module, function);
    return function;
}

static void read_as_input(ir_module *module, ir_block *first, ir_node *node, ir_input table,
                          int row) {
    const ir_node input = {IR_INPUT, node->type, IR_VARYING, .value.u = table, .place = row};
    node->called = false;
    if (node->op == IR_INPUT)
        node->value.u = table, node->place = row;
    else
        frag_ir_rewrite(module, node, IR_COPY, frag_ir_pin(module, first, &input), NULL, NULL);
}

/* The runtime fills in an opaque shader's alpha, once for all the blocks of a tile. */
static void drop_alpha(ir_function *fragment) {
    enum { ALPHA = 3 };
    ir_nodes *results = &fragment->last->arguments;
    const int last = --results->count;
    results->items[ALPHA] = results->items[last];
    fragment->outputs[ALPHA] = fragment->outputs[last];
}

void frag_ir_separate(ir_shader *shader) {
    ir_module *module = &shader->module;
    const int count = module->nodes.count;
    separator *s = &(separator){module, .facts = GLSL_NEW(module->context, node_facts, count)};
    for (int n = 0; n < count; n++) s->facts[n].axes = UNKNOWN_AXES;
    for (int n = 0; n < count; n++)
        if (module->nodes.items[n]->live) find_axes(s, module->nodes.items[n]);
    for (int n = 0; n < count; n++)
        if (module->nodes.items[n]->live) note_uses(s, module->nodes.items[n]);
    note_reads_in_flow(s, shader->fragment);
    if (shader->opaque) drop_alpha(shader->fragment);

    for (int axis = 0; axis < IR_AXES; axis++) {
        find_work(s, &s->separable[axis]);
        ir_nodes results = choose_results(s, &s->separable[axis], LEAST_SAVING);
        for (float least = LEAST_SAVING; results.count > (axis ? IR_Y_RESULTS : IR_X_RESULTS);)
            results = choose_results(s, &s->separable[axis], least *= 1.5f);
        shader->axes[axis] = add_axis(s, axis, &results);
        for (int i = 0; i < results.count; i++)
            read_as_input(module, shader->fragment->first, results.items[i],
                          axis ? IR_Y_ROW : IR_ROW, i);
    }
}
