/* Reads and writes parts of variables. Every computed index is clamped to its array. */
#include "glsl/lower/probe.h"

enum { MOST_SELECTED = 4 }; /* places that a store may choose among without memory */

static ir_node *bounded(lowering *l, ir_node *index, glsl_base base, int length) {
    if (base == GLSL_INT) index = OP3(SELECT, OP2(ILT, index, INT(0)), INT(0), index);
    return OP3(SELECT, OP2(ULT, index, INT(length)), index, INT(length - 1));
}

static int offset_of(const lvalue *p, int scalar) {
    return p->first + (p->swizzled ? p->swizzle[scalar] : scalar);
}

/* In memory, a computed index is arithmetic on an address. */
static void index_memory(lowering *l, lvalue *p, ir_node *index, int length, int stride) {
    ir_node *offset = OP2(IMUL, index, INT(stride)), *components[4];
    if (p->swizzled) {
        for (int i = 0; i < length; i++) components[i] = INT(p->swizzle[i]);
        offset = frag_ir_pick(l->module, components, length, index);
    }
    p->choice = p->choice ? OP2(IADD, p->choice, offset) : offset;
}

/* Elsewhere it chooses among all the offsets that it could mean. */
static void index_value(lowering *l, lvalue *p, ir_node *index, int length, int stride) {
    int before = p->choice ? p->offset_count : 1;
    int *offsets = GLSL_NEW(l->context, int, length *before);
    for (int k = 0; k < before; k++)
        for (int i = 0; i < length; i++)
            offsets[k * length + i] =
                (p->choice ? p->offsets[k] : 0) + (p->swizzled ? p->swizzle[i] : i * stride);
    p->choice = p->choice ? OP2(IADD, OP2(IMUL, p->choice, INT(length)), index) : index;
    p->offsets = offsets;
    p->offset_count = before * length;
    frag_lower_spend(l, p->offset_count);
}

static void apply_index(lowering *l, lvalue *p, const glsl_expression *e) {
    int stride = e->type->size, length = p->type->size / stride;
    const glsl_expression *by = e->operands[1];
    scalars given = frag_lower_expression(l, by);
    frag_probe_index(l, (operand){by->type, given, false}, length);
    ir_node *index = bounded(l, *given, by->type->base, length);
    if (ir_is_constant(index))
        p->first = offset_of(p, index->value.i * stride);
    else
        (p->variable->memory ? index_memory : index_value)(l, p, index, length, stride);
    p->swizzled = false;
}

static void apply_swizzle(lvalue *p, const glsl_expression *e) {
    uint8_t swizzle[4] = {0};
    for (int i = 0; i < e->type->size; i++)
        swizzle[i] = p->swizzled ? p->swizzle[e->swizzle[i]] : e->swizzle[i];
    memcpy(p->swizzle, swizzle, sizeof swizzle);
    p->swizzled = true;
}

static binding *find_whole(lowering *l, const glsl_expression *e) {
    if (e->kind == GLSL_VARIABLE && l->bindings) return &l->bindings[e->variable->id];
    binding *value = GLSL_NEW(l->context, binding, 1);
    value->type = e->type;
    value->value = e->kind == GLSL_VARIABLE ? frag_lower_constant(l, e->type, e->variable->value)
                                            : frag_lower_expression(l, e);
    return value;
}

lvalue frag_lower_lvalue(lowering *l, const glsl_expression *e) {
    frag_glsl_check_support(l->context, e);
    if (e->kind != GLSL_FIELD && e->kind != GLSL_SWIZZLE && e->kind != GLSL_INDEX)
        return (lvalue){.variable = find_whole(l, e), .type = e->type};
    frag_lower_enter(l, e->at);
    lvalue p = frag_lower_lvalue(l, e->operands[0]);
    if (e->kind == GLSL_FIELD) p.first += e->field->offset;
    if (e->kind == GLSL_SWIZZLE) apply_swizzle(&p, e);
    if (e->kind == GLSL_INDEX) apply_index(l, &p, e);
    p.type = e->type;
    frag_lower_leave(l);
    return p;
}

ir_memory *frag_lower_new_memory(lowering *l, int size) {
    ir_memory *memory = GLSL_NEW(l->context, ir_memory, 1);
    *memory = (ir_memory){l->module->memories.count, l->module->memory_size, size};
    l->module->memory_size += size;
    GLSL_PUSH(l->context, l->module->memories, memory);
    return memory;
}

ir_node *frag_lower_access(lowering *l, ir_memory *memory, int offset, ir_node *index,
                           ir_node *word) {
    ir_node *operands[] = {index ? index : INT(0), word};
    return frag_lower_pin(l, &(ir_node){.op = word ? IR_STORE : IR_LOAD,
                                        .type = word ? IR_NONE : IR_INT,
                                        .rate = IR_VARYING,
                                        .count = word ? 2 : 1,
                                        .operands = operands,
                                        .value.i = offset,
                                        .memory = memory});
}

static ir_node *access_memory(lowering *l, const lvalue *p, int scalar, ir_node *word) {
    return frag_lower_access(l, p->variable->memory, offset_of(p, scalar), p->choice, word);
}

ir_node *frag_lower_from_word(lowering *l, ir_node *word, ir_type type) {
    if (type == IR_BOOL) return OP2(ULT, INT(0), word);
    return type == IR_FLOAT ? OP1(FROM_BITS, word) : word;
}

static ir_node *to_word(lowering *l, ir_node *x) {
    if (x->type == IR_BOOL) return OP3(SELECT, x, INT(1), INT(0));
    return x->type == IR_FLOAT ? OP1(TO_BITS, x) : x;
}

static ir_node *read_scalar(lowering *l, const lvalue *from, int scalar) {
    if (from->variable->memory)
        return frag_lower_from_word(l, access_memory(l, from, scalar, NULL),
                                    frag_lower_type_at(from->type, scalar));
    scalars value = from->variable->value + offset_of(from, scalar);
    if (!from->choice) return *value;
    scalars choices = frag_lower_scalars(l, from->offset_count);
    for (int k = 0; k < from->offset_count; k++) choices[k] = value[from->offsets[k]];
    ir_node *picked = frag_ir_pick(l->module, choices, from->offset_count, from->choice);
    if (picked->op == IR_LOOKUP) picked->operands[0]->name = from->variable->name;
    return picked;
}

scalars frag_lower_read(lowering *l, lvalue from) {
    if (!from.variable->memory && !from.choice && !from.swizzled)
        return from.variable->value + from.first;
    scalars value = frag_lower_scalars(l, from.type->size);
    for (int i = 0; i < from.type->size; i++) value[i] = read_scalar(l, &from, i);
    return value;
}

void frag_lower_write(lowering *l, lvalue to, scalars value) {
    binding *variable = to.variable;
    if (variable->memory) {
        for (int i = 0; i < to.type->size; i++) access_memory(l, &to, i, to_word(l, value[i]));
        return;
    }
    if (to.choice && to.offset_count > MOST_SELECTED && l->restart) {
        *l->restart = l->needs_memory[variable - l->bindings] = true;
        return;
    }
    scalars whole = frag_lower_scalars(l, variable->type->size);
    for (int i = 0; i < variable->type->size; i++) whole[i] = variable->value[i];
    for (int k = 0; k < (to.choice ? to.offset_count : 1); k++) {
        ir_node *chosen = to.choice ? OP2(IEQ, to.choice, INT(k)) : BOOL(true);
        for (int i = 0; i < to.type->size; i++) {
            ir_node **slot = &whole[offset_of(&to, i) + (to.choice ? to.offsets[k] : 0)];
            *slot = OP3(SELECT, chosen, value[i], *slot);
        }
    }
    frag_lower_assign(l, variable, whole);
}
