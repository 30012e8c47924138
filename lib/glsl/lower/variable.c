/* Keeps the variables' values, and a log of their changes. The log lets a branch be undone,
 * and paths be merged, in time that depends on what they change and not on what is in scope. */
#include "glsl/lower/probe.h"

scalars frag_lower_scalars(lowering *l, int count) {
    frag_lower_spend(l, count);
    return GLSL_NEW(l->context, ir_node *, count);
}

ir_type frag_lower_type_at(const glsl_type *type, int offset) {
    switch (glsl_base_at(type, offset)) {
    case GLSL_FLOAT: return IR_FLOAT;
    case GLSL_BOOL: return IR_BOOL;
    case GLSL_SAMPLER: return IR_SAMPLER;
    default: return IR_INT;
    }
}

scalars frag_lower_constant(lowering *l, const glsl_type *type, const glsl_value *values) {
    scalars result = frag_lower_scalars(l, type->size);
    for (int i = 0; i < type->size; i++)
        result[i] = frag_ir_constant(l->module, frag_lower_type_at(type, i),
                                     values ? values[i] : (glsl_value){0});
    return result;
}

scalars frag_lower_zero(lowering *l, const glsl_type *type) {
    return frag_lower_constant(l, type, NULL);
}

scalars frag_lower_bool(lowering *l, bool value) {
    return frag_lower_constant(l, frag_glsl_type(GLSL_BOOL, 1, 1), &(glsl_value){.u = value});
}

/* Such as "ray_origin_x". */
static const char *name_at(lowering *l, const char *name, const glsl_type *type, int offset) {
    if (!name || type->size == 1 || type->base == GLSL_ARRAY || glsl_is_matrix(type)) return name;
    if (type->base != GLSL_STRUCT)
        return frag_glsl_format(l->context, "%.40s_%c", name, "xyzw"[offset]);
    const glsl_field *field = glsl_field_at(type, offset);
    return name_at(l, frag_glsl_format(l->context, "%.20s_%.20s", name, field->name), field->type,
                   offset - field->offset);
}

void frag_lower_assign(lowering *l, binding *variable, scalars value) {
    if (variable->nesting < l->nesting)
        GLSL_PUSH(l->context, l->undo_log, (change){variable, variable->value, variable->nesting});
    variable->nesting = l->nesting;
    variable->value = value;
    frag_lower_spend(l, variable->type->size);
    for (int i = 0; i < variable->type->size; i++)
        if (!value[i]->name && !ir_is_constant(value[i]))
            value[i]->name = name_at(l, variable->name, variable->type, i);
}

void frag_lower_undo(lowering *l, int mark) {
    while (l->undo_log.count > mark) {
        const change *last = &l->undo_log.items[--l->undo_log.count];
        last->variable->value = last->value;
        last->variable->nesting = last->nesting;
    }
}

binding *frag_lower_temporary(lowering *l, const glsl_type *type) {
    binding *variable = GLSL_NEW(l->context, binding, 1);
    *variable = (binding){.type = type, .value = frag_lower_zero(l, type), .nesting = l->nesting};
    return variable;
}

void frag_lower_declare(lowering *l, const glsl_variable *variable, scalars value) {
    binding *known = &l->bindings[variable->id];
    known->name = variable->name;
    known->type = variable->type;
    known->nesting = l->nesting;
    if (variable->storage == GLSL_LOCAL) frag_lower_note_if_fixed(l, variable);
    if (!value) frag_probe_unset(l, variable);
    if (!known->memory) {
        frag_lower_assign(l, known, value ? value : frag_lower_zero(l, variable->type));
    } else if (value) {
        frag_lower_write(l, frag_lower_whole(l, variable), value);
    } else {
        frag_lower_pin(l, &(ir_node){.op = IR_CLEAR, .type = IR_NONE, .memory = known->memory});
    }
}
