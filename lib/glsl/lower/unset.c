/* Finds arithmetic on a variable that has not been given a value. Ours start at zero, but a GPU's
 * hold anything. A word of memory for each such variable has a bit for each scalar that has been
 * written. Merely copying one is harmless, and common, so it does not count. */
#include "glsl/lower/probe.h"

enum { MOST_FOLLOWED = 32 }; /* scalars in a variable */

/* A load, or with `bits` a store. */
static ir_node *access_flags(lowering *l, ir_memory *flags, ir_node *bits) {
    return frag_lower_access(l, flags, 0, NULL, bits);
}

void frag_probe_unset(lowering *l, const glsl_variable *v) {
    if (!ir_seeks_hazards(l->module) || !glsl_is_users(v->at) || v->initializer || v->in ||
        v->storage == GLSL_UNIFORM || v->storage == GLSL_INPUT || v->type->size > MOST_FOLLOWED)
        return;
    binding *known = &l->bindings[v->id];
    if (!known->written_flags) known->written_flags = frag_lower_new_memory(l, 1);
    access_flags(l, known->written_flags, INT(0));
}

static uint32_t bits_of(const lvalue *p) {
    uint32_t bits = 0;
    for (int i = 0; i < p->type->size; i++)
        bits |= 1U << (p->first + (p->swizzled ? p->swizzle[i] : i));
    return bits;
}

/* A write by a computed index counts for the whole variable. */
void frag_probe_set(lowering *l, lvalue to) {
    ir_memory *flags = to.variable->written_flags;
    if (!flags) return;
    ir_node *bits = INT(to.choice ? UINT32_MAX : bits_of(&to));
    access_flags(l, flags, OP2(IOR, access_flags(l, flags, NULL), bits));
}

/* The variable that an expression is a fixed part of, or NULL. */
static const glsl_variable *variable_under(const glsl_expression *e) {
    while (e->kind == GLSL_FIELD || e->kind == GLSL_SWIZZLE ||
           (e->kind == GLSL_INDEX && e->operands[1]->kind == GLSL_CONSTANT))
        e = e->operands[0];
    return e->kind == GLSL_VARIABLE ? e->variable : NULL;
}

void frag_probe_use(lowering *l, const glsl_expression *e) {
    const bool copies = e->kind == GLSL_CONVERT || e->kind == GLSL_SPLAT || e->kind == GLSL_UNARY;
    if (copies) frag_probe_use(l, e->operands[0]);
    const glsl_variable *variable = variable_under(e);
    ir_memory *flags = variable ? l->bindings[variable->id].written_flags : NULL;
    if (!flags) return;
    const lvalue from = frag_lower_lvalue(l, e);
    ir_node *bits = INT(bits_of(&from));
    ir_node *set = OP2(IEQ, OP2(IAND, access_flags(l, flags, NULL), bits), bits);
    frag_probe_hazard(l, OP1(NOT, set), FRAG_HAZARD_UNSET, "use of an unset variable",
                      variable->name);
}
