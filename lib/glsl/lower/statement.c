/* Lowers statements. */
#include "glsl/lower/probe.h"

static void lower_if(lowering *l, const glsl_statement *s) {
    ir_node *condition = frag_lower_scalar(l, s->expression);
    frag_probe_statement(l, s, &condition);
    if (ir_is_constant(condition)) {
        frag_lower_branch(l, condition->value.u ? s->body : s->otherwise);
        return;
    }
    label end;
    frag_lower_open_scope(l, &end);
    branch taken = frag_lower_open_branch(l, condition);
    frag_lower_branch(l, s->body);
    frag_lower_close_branch(l, &taken, &end);
    frag_lower_branch(l, s->otherwise);
    frag_lower_close_scope(l, &end);
}

static ir_node *matches(lowering *l, const glsl_statement *list, const glsl_statement *wanted,
                        ir_node *selector) {
    if (wanted->kind == GLSL_CASE) return OP2(IEQ, selector, INT(wanted->value.u));
    ir_node *any = BOOL(false);
    for (const glsl_statement *s = list; s; s = s->next)
        if (s->kind == GLSL_CASE) any = OP2(OR, any, matches(l, list, s, selector));
    return OP1(NOT, any);
}

static void lower_statement(lowering *l, const glsl_statement *s);

/* Lowers a switch's statements up to the next label, and tells whether they may run on into it. */
static bool lower_case(lowering *l, const glsl_statement *s, ir_node *runs) {
    if (ir_is_constant(runs) && !runs->value.u) return false;
    label end;
    frag_lower_open_scope(l, &end);
    branch taken = ir_is_constant(runs) ? (branch){0} : frag_lower_open_branch(l, runs);
    for (; s && !glsl_is_label(s) && !l->unreachable; s = s->next) {
        if (s->kind != GLSL_DECLARE) {
            lower_statement(l, s);
        } else if (s->variable->initializer) {
            frag_lower_write(l, frag_lower_whole(l, s->variable),
                             frag_lower_expression(l, s->variable->initializer));
            frag_probe_variable(l, s->variable);
        }
    }
    bool falls = !l->unreachable;
    if (taken.block) frag_lower_close_branch(l, &taken, &end);
    frag_lower_close_scope(l, &end);
    return falls;
}

/* A switch is a row of ifs. Its own variables outlive the case that declares them. */
static void lower_switch(lowering *l, const glsl_statement *s) {
    ir_node *selector = frag_lower_scalar(l, s->expression), *runs = BOOL(false);
    frag_probe_statement(l, s, &selector);
    label end, *outer = l->in.on_break;
    l->in.on_break = &end;
    frag_lower_open_scope(l, &end);
    for (const glsl_statement *at = s->body; at; at = at->next) {
        if (at->kind != GLSL_DECLARE) continue;
        const glsl_expression *fixed = at->variable->constant ? at->variable->initializer : NULL;
        frag_lower_declare(l, at->variable, fixed ? frag_lower_expression(l, fixed) : NULL);
    }
    for (const glsl_statement *at = s->body; at && !l->unreachable; at = at->next) {
        if (!glsl_is_label(at)) continue;
        runs = OP2(OR, runs, matches(l, s->body, at, selector));
        if (at->next && !glsl_is_label(at->next) && !lower_case(l, at->next, runs))
            runs = BOOL(false);
    }
    frag_lower_close_scope(l, &end);
    l->in.on_break = outer;
}

static void lower_statement(lowering *l, const glsl_statement *s) {
    frag_lower_enter(l, s->at);
    const glsl_expression *initializer = s->kind == GLSL_DECLARE ? s->variable->initializer : NULL;
    switch (s->kind) {
    case GLSL_BLOCK: frag_lower_statements(l, s->body); break;
    case GLSL_DECLARE:
        frag_lower_declare(l, s->variable,
                           initializer ? frag_lower_expression(l, initializer) : NULL);
        if (initializer) frag_probe_variable(l, s->variable);
        break;
    case GLSL_EVALUATE: frag_lower_expression(l, s->expression); break;
    case GLSL_IF: lower_if(l, s); break;
    case GLSL_LOOP:
    case GLSL_DO: frag_lower_loop(l, s); break;
    case GLSL_SWITCH: lower_switch(l, s); break;
    case GLSL_BREAK: frag_lower_jump(l, l->in.on_break); break;
    case GLSL_CONTINUE: frag_lower_jump(l, l->in.on_continue); break;
    case GLSL_RETURN:
        if (s->expression) {
            frag_lower_assign(l, l->in.result, frag_lower_expression(l, s->expression));
            frag_probe_statement(l, s, l->in.result->value);
        }
        frag_lower_jump(l, l->in.on_return);
        break;
    case GLSL_DISCARD:
        frag_probe_statement(l, s, NULL);
        frag_lower_assign(l, l->kept, frag_lower_zero(l, l->kept->type));
        frag_lower_jump(l, l->on_discard);
        break;
    default: break;
    }
    frag_lower_leave(l);
}

void frag_lower_statements(lowering *l, const glsl_statement *list) {
    for (; list && !l->unreachable; list = list->next) lower_statement(l, list);
}
