/* Turns a block's nodes into instructions. */
#include "glsl/passes/linearize.h"

#include <softfrag/lanes/run.h>

int frag_linear_constant(linearizer *l, ir_type type, uint32_t bits) {
    return frag_linear_register(l, (lir_register){type, IR_NEVER, .value = bits});
}

int frag_linear_value(linearizer *l, const ir_node *node) {
    if (ir_is_constant(node) && !l->registers[node->id])
        l->registers[node->id] = frag_linear_constant(
            l, node->type, node->type == IR_BOOL ? -node->value.u : node->value.u);
    return l->registers[node->id];
}

static int operand(linearizer *l, const ir_node *node, int number) {
    return number < node->count ? frag_linear_value(l, node->operands[number]) : 0;
}

static int zero(linearizer *l) { return frag_linear_constant(l, IR_INT, 0); }

static int define(linearizer *l, const ir_node *node, bool varying) {
    lir_register model = {node->type, varying ? IR_VARYING : IR_UNIFORM, .name = node->name};
    return l->registers[node->id] = frag_linear_register(l, model);
}

static void alias(linearizer *l, const ir_node *node, int number) {
    l->registers[node->id] = number;
    if (!register_at(l, number)->name) register_at(l, number)->name = node->name;
}

/* Fills a row of cells, and tells whether any argument varies. */
static bool pass_arguments(linearizer *l, const int *arguments, int count, uint32_t row) {
    bool wide = false;
    for (int i = 0; i < count; i++) wide = wide || varies(l, arguments[i]);
    for (int i = 0; i < count; i++)
        EMIT(ARGUMENT, .operands = {arguments[i]}, .place = i, .value = row, .wide = wide);
    return wide;
}

static void arithmetic(linearizer *l, const ir_node *node) {
    const int x[] = {operand(l, node, 0), operand(l, node, 1), operand(l, node, 2)};
    if (node->called) {
        bool wide = pass_arguments(l, x, x[1] ? 2 : 1, FRAG_CELLS);
        EMIT(APPLY, .value = node->op, .wide = wide);
        EMIT(PART, define(l, node, wide), .value = FRAG_CELLS);
        return;
    }
    bool wide = varies(l, x[0]) || varies(l, x[1]) || varies(l, x[2]) ||
                ir_family_of(node->op) == IR_DERIVATIVE;
    frag_linear_emit(l, (lir_instruction){node->op,
                                          define(l, node, wide),
                                          {x[0], x[1], x[2]},
                                          .value = node->op == IR_SWIZZLE ? node->value.u : 0});
}

/* The channels are read before the next lookup reuses the cells, into four registers in a row. */
static void look_up(linearizer *l, const ir_node *node) {
    const bool gradient = node->op == IR_TEXTURE_GRAD, size = node->op == IR_TEXTURE_SIZE;
    const uint32_t row = gradient ? FRAG_GRADIENT_CELLS : FRAG_CELLS;
    int arguments[FRAG_GRADIENT_CELLS], count = 0;
    for (int i = 1; i < node->count; i++) {
        if (gradient && count == 3) arguments[count++] = zero(l); /* the bias */
        arguments[count++] = operand(l, node, i);
    }
    bool wide = pass_arguments(l, arguments, count, row);
    frag_linear_emit(l, (lir_instruction){node->op, .operands = {operand(l, node, 0)},
                                          .value = node->value.u, .wide = wide});
    const lir_register channel = {size ? IR_INT : IR_FLOAT, .rate = wide ? IR_VARYING : IR_UNIFORM};
    l->registers[node->id] = l->program->registers.count;
    for (int i = 0; i < 4; i++) frag_linear_register(l, channel);
    for (int i = 0; i < 4; i++)
        if (size ? i == 0 : l->parts[node->id] >> i & 1)
            EMIT(PART, l->registers[node->id] + i, .place = i, .value = row);
}

static int place_of(const linearizer *l, const ir_node *table) {
    return l->registers[table->id] - 1;
}

/* A table that changes within a frame is one more array. */
static void fill_table(linearizer *l, const ir_node *table) {
    const bool in_state = table->rate == IR_FRAME;
    int *size = in_state ? &l->program->state_words : &l->program->array_size, index = zero(l);
    l->registers[table->id] = *size + 1;
    for (int i = 0; i < table->count; i++)
        frag_linear_emit(l, (lir_instruction){in_state ? IR_FILL : IR_STORE,
                                              .operands = {index, operand(l, table, i)},
                                              .place = *size + i, .wide = !in_state});
    *size += table->op == IR_TABLE ? table->count : table->length;
}

static void read_table(linearizer *l, const ir_node *node) {
    const ir_node *table = node->operands[0];
    int index = operand(l, node, 1);
    frag_linear_emit(l, (lir_instruction){table->rate <= IR_FRAME ? IR_LOOKUP : IR_LOAD,
                                          define(l, node, ir_is_varying(table) || varies(l, index)),
                                          {index},
                                          .place = place_of(l, table)});
}

static void call(linearizer *l, const ir_node *node) {
    const ir_nodes *parameters = &node->function->parameters;
    for (int i = 0; i < node->count; i++)
        if (parameters->items[i]->live)
            EMIT(MOVE, l->registers[parameters->items[i]->id], .operands = {operand(l, node, i)});
    EMIT(CALL, .place = l->callees[node->function->id].number);
}

void frag_linear_node(linearizer *l, const ir_node *node) {
    switch (node->op) {
    case IR_COPY:
    case IR_FROM_BITS:
    case IR_TO_BITS: alias(l, node, operand(l, node, 0)); break;
    case IR_PART: alias(l, node, operand(l, node, 0) + node->value.i); break;
    case IR_TABLE:
    case IR_TABLE_STORAGE: fill_table(l, node); break;
    case IR_LOOKUP: read_table(l, node); break;
    case IR_CALL: call(l, node); break;
    case IR_SETTING:
    case IR_INPUT:
        frag_linear_emit(l, (lir_instruction){node->op, define(l, node, ir_is_varying(node)),
                                              .place = node->place, .value = node->value.u});
        break;
    case IR_RESULT:
        EMIT(MOVE, define(l, node, ir_is_varying(node)),
             .operands = {l->callees[node->call->function->id].results[node->value.i]});
        break;
    case IR_FILL:
        EMIT(FILL, .operands = {operand(l, node, 1), operand(l, node, 2)},
             .place = place_of(l, node->operands[0]));
        break;
    case IR_LOAD:
        EMIT(LOAD, define(l, node, true), {operand(l, node, 0)},
             .place = node->memory->start + node->value.i);
        break;
    case IR_STORE:
        EMIT(STORE, .operands = {operand(l, node, 0), operand(l, node, 1), operand(l, node, 2)},
             .place = node->memory->start + node->value.i, .wide = true);
        break;
    case IR_PROBE:
        EMIT(PROBE, .operands = {operand(l, node, 0), operand(l, node, 1)}, .place = node->value.i,
             .wide = true);
        break;
    case IR_CLEAR:
        EMIT(CLEAR, .place = node->memory->start, .value = (uint32_t)node->memory->size,
             .wide = true);
        break;
    default: (lir_is_lookup(node->op) ? look_up : arithmetic)(l, node);
    }
}

static void emit_with_operands(linearizer *l, const ir_node *node);

/* Nodes come in the order that they were made, but a pass may have given one younger operands. */
static void emit_operands(linearizer *l, const ir_node *node) {
    for (int i = 0; i < node->count; i++) {
        const ir_node *from = node->operands[i];
        const bool same_region = node->region && from->region == node->region;
        if (from->live && from->block == node->block && !ir_is_constant(from) && !same_region)
            emit_with_operands(l, from);
    }
}

static void emit_with_operands(linearizer *l, const ir_node *node) {
    if (l->registers[node->id]) return;
    const ir_region *region = node->region;
    if (region) {
        for (int n = 0; n < region->nodes.count; n++) emit_operands(l, region->nodes.items[n]);
        frag_linear_region(l, region);
    } else {
        emit_operands(l, node);
        frag_linear_node(l, node);
    }
}

void frag_linear_nodes(linearizer *l, const ir_nodes *nodes) {
    for (int i = 0; i < nodes->count; i++) emit_with_operands(l, nodes->items[i]);
}
