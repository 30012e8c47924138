/* Lowers statements. */
#include "glsl/back/lower.h"

enum {
    MOST_COUNTED = 1 << 14,  /* turns of a loop that needs no limit */
    PER_FRAME_WEIGHT = 1000, /* as below, where that is per-frame work */
    UNROLLED_WEIGHT = 130    /* that the copies of a loop's body may come to */
};

void frag_lower_declare(lowering *l, const glsl_variable *variable, scalars value) {
    binding *known = &l->bindings[variable->id];
    known->name = variable->name;
    known->type = variable->type;
    if (!known->memory) {
        frag_lower_bind(l, known, value ? value : frag_lower_zero(l, variable->type));
        if (variable->written) GLSL_PUSH(l->context, l->stack, known);
    } else if (value) {
        frag_lower_write(l, &(place){.variable = known, .type = variable->type}, value);
    } else {
        frag_lower_pin(l, &(ir_node){.op = IR_CLEAR, .type = IR_NO_TYPE, .memory = known->memory});
    }
}

static ir_node *lower_scalar(lowering *l, const glsl_expression *expression) {
    return frag_lower_expression(l, expression)[0];
}

static void lower_if(lowering *l, const glsl_statement *s) {
    ir_node *condition = lower_scalar(l, s->expression);
    if (ir_is_constant(condition)) {
        frag_lower_statements(l, condition->value.u ? s->body : s->otherwise);
        return;
    }
    label end;
    frag_lower_open_scope(l, &end);
    branch taken = frag_lower_open_branch(l, condition);
    frag_lower_statements(l, s->body);
    frag_lower_close_branch(l, &taken, &end);
    frag_lower_statements(l, s->otherwise);
    frag_lower_close_scope(l, &end);
}

static void break_unless(lowering *l, const glsl_expression *test) {
    if (!test || l->unreachable) return;
    ir_node *done = OP1(NOT, lower_scalar(l, test));
    if (!ir_is_constant(done)) {
        branch taken = frag_lower_open_branch(l, done);
        frag_lower_close_branch(l, &taken, l->in.on_break);
    } else if (done->value.u) {
        frag_lower_jump(l, l->in.on_break);
    }
}

static void lower_turn(lowering *l, const glsl_statement *loop) {
    if (loop->kind == GLSL_LOOP) break_unless(l, loop->expression);
    if (l->unreachable) return;
    label next;
    l->in.on_continue = &next;
    frag_lower_open_scope(l, &next);
    frag_lower_statements(l, loop->body);
    frag_lower_close_scope(l, &next);
    l->in.on_continue = NULL;
    if (loop->step && !l->unreachable) frag_lower_expression(l, loop->step);
    if (loop->kind == GLSL_DO) break_unless(l, loop->expression);
}

static bool contains(const variable_list *list, const glsl_variable *variable) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == variable) return true;
    return false;
}

/* An expression's value, if that is a constant while only `written` changes; else NULL. */
static const ir_node *find_fixed(lowering *l, const glsl_expression *e,
                                 const variable_list *written) {
    if (e->effects) return NULL;
    variable_list used = frag_survey(l, NULL, e).used;
    for (int i = 0; i < used.count; i++)
        if (contains(written, used.items[i])) return NULL;
    const ir_node *node = lower_scalar(l, e);
    return ir_is_constant(node) ? node : NULL;
}

/* The counter of `for (; i < a; i += b)` and its like, or NULL. */
static const glsl_expression *find_counter(const glsl_statement *loop) {
    const glsl_expression *test = loop->expression, *step = loop->step;
    if (!test || !step || test->kind != GLSL_BINARY || test->op < GLSL_LESS ||
        test->op > GLSL_GREATER_EQUAL || test->operands[0]->kind != GLSL_VARIABLE)
        return NULL;
    bool steps = (step->kind == GLSL_UPDATE || step->kind == GLSL_POSTFIX) &&
                 (step->op == GLSL_ADD || step->op == GLSL_SUBTRACT) &&
                 step->operands[0]->kind == GLSL_VARIABLE &&
                 step->operands[0]->variable == test->operands[0]->variable;
    return steps ? test->operands[0] : NULL;
}

static bool holds(glsl_operator op, glsl_base base, glsl_value a, glsl_value b) {
    if (op >= GLSL_GREATER)
        return holds(op == GLSL_GREATER ? GLSL_LESS : GLSL_LESS_EQUAL, base, b, a);
    if (base == GLSL_FLOAT) return op == GLSL_LESS ? a.f < b.f : a.f <= b.f;
    return (op == GLSL_LESS_EQUAL && a.u == b.u) || (base == GLSL_INT ? a.i < b.i : a.u < b.u);
}

/* How many times a loop runs at most, but at least 1; or 0 if that is not known or too many. */
static int count_turns(lowering *l, const glsl_statement *loop, const variable_list *written) {
    const glsl_expression *counter = find_counter(loop);
    if (!counter) return 0;
    variable_list in_body = frag_survey(l, loop->body, NULL).written;
    const ir_node *from = find_fixed(l, counter, &in_body);
    const ir_node *to = from ? find_fixed(l, loop->expression->operands[1], written) : NULL;
    const ir_node *by = to ? find_fixed(l, loop->step->operands[1], written) : NULL;
    if (!by) return 0;

    bool rises = loop->step->op == GLSL_ADD;
    glsl_value at = from->value;
    int turns = 0;
    for (; holds(loop->expression->op, counter->type->base, at, to->value); turns++) {
        if (turns == MOST_COUNTED) return 0;
        if (from->type == IR_FLOAT)
            at.f += rises ? by->value.f : -by->value.f;
        else
            at.u += rises ? by->value.u : -by->value.u;
    }
    frag_lower_spend(l, turns / 16);
    return turns ? turns : 1;
}

/* Whether all that a loop reads is known once a frame, so that its copies cost pixels nothing. */
static bool is_per_frame(const lowering *l, const survey *loop) {
    for (int v = 0; v < loop->used.count; v++) {
        const binding *variable = &l->bindings[loop->used.items[v]->id];
        if (variable->memory) return false;
        for (int i = 0; i < variable->type->size; i++)
            if (variable->value[i]->rate > IR_FRAME) return false;
    }
    return true;
}

static bool should_unroll(const lowering *l, const survey *loop, int turns) {
    long weight = (long)turns * l->copies * loop->weight;
    return turns && (turns == 1 || weight <= UNROLLED_WEIGHT ||
                     (weight <= PER_FRAME_WEIGHT && is_per_frame(l, loop)));
}

static void lower_loop(lowering *l, const glsl_statement *s) {
    glsl_statement alone = *s;
    alone.next = NULL;
    survey whole = frag_survey(l, &alone, NULL);
    int turns = count_turns(l, s, &whole.written), copies = l->copies;

    activation outer = l->in;
    label end;
    l->in.on_break = &end;
    frag_lower_open_scope(l, &end);
    if (should_unroll(l, &whole, turns)) {
        l->copies *= turns;
        while (!l->unreachable) lower_turn(l, s);
        l->copies = copies;
    } else {
        ir_block *loop = frag_lower_open_loop(l, &whole.written);
        loop->turns = turns;
        loop->at = s->at;
        lower_turn(l, s);
        frag_lower_close_loop(l, loop, &whole.written);
    }
    frag_lower_close_scope(l, &end);
    l->in = outer;
}

static bool is_label(const glsl_statement *s) {
    return s->kind == GLSL_CASE || s->kind == GLSL_DEFAULT;
}

static ir_node *matches(lowering *l, const glsl_statement *list, const glsl_statement *wanted,
                        ir_node *chooser) {
    if (wanted->kind == GLSL_CASE) return OP2(IEQ, chooser, INT(wanted->value.u));
    ir_node *any = BOOL(false);
    for (const glsl_statement *s = list; s; s = s->next)
        if (s->kind == GLSL_CASE) any = OP2(OR, any, matches(l, list, s, chooser));
    return OP1(NOT, any);
}

static void lower_statement(lowering *l, const glsl_statement *s);

/* Lowers a switch's statements up to the next label, and tells whether they may run on into it. */
static bool lower_case(lowering *l, const glsl_statement *s, ir_node *runs) {
    if (ir_is_constant(runs) && !runs->value.u) return false;
    label end;
    frag_lower_open_scope(l, &end);
    branch taken = ir_is_constant(runs) ? (branch){0} : frag_lower_open_branch(l, runs);
    for (; s && !is_label(s) && !l->unreachable; s = s->next) {
        if (s->kind != GLSL_DECLARE) {
            lower_statement(l, s);
        } else if (s->variable->initializer) {
            place whole = {.variable = &l->bindings[s->variable->id], .type = s->variable->type};
            frag_lower_write(l, &whole, frag_lower_expression(l, s->variable->initializer));
        }
    }
    bool falls = !l->unreachable;
    if (taken.block) frag_lower_close_branch(l, &taken, &end);
    frag_lower_close_scope(l, &end);
    return falls;
}

/* A switch is a row of ifs. Its own variables outlive the case that declares them. */
static void lower_switch(lowering *l, const glsl_statement *s) {
    ir_node *chooser = lower_scalar(l, s->expression), *runs = BOOL(false);
    label end, *outer = l->in.on_break;
    l->in.on_break = &end;
    frag_lower_open_scope(l, &end);
    for (const glsl_statement *at = s->body; at; at = at->next) {
        if (at->kind != GLSL_DECLARE) continue;
        at->variable->written |= !at->variable->constant;
        const glsl_expression *fixed = at->variable->constant ? at->variable->initializer : NULL;
        frag_lower_declare(l, at->variable, fixed ? frag_lower_expression(l, fixed) : NULL);
    }
    for (const glsl_statement *at = s->body; at && !l->unreachable; at = at->next) {
        if (!is_label(at)) continue;
        runs = OP2(OR, runs, matches(l, s->body, at, chooser));
        if (at->next && !is_label(at->next) && !lower_case(l, at->next, runs)) runs = BOOL(false);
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
        break;
    case GLSL_EVALUATE: frag_lower_expression(l, s->expression); break;
    case GLSL_IF: lower_if(l, s); break;
    case GLSL_LOOP:
    case GLSL_DO: lower_loop(l, s); break;
    case GLSL_SWITCH: lower_switch(l, s); break;
    case GLSL_BREAK: frag_lower_jump(l, l->in.on_break); break;
    case GLSL_CONTINUE: frag_lower_jump(l, l->in.on_continue); break;
    case GLSL_RETURN:
        if (s->expression) l->in.result->value = frag_lower_expression(l, s->expression);
        frag_lower_jump(l, l->in.on_return);
        break;
    case GLSL_DISCARD:
        l->kept->value = frag_lower_zero(l, l->kept->type);
        frag_lower_jump(l, l->on_discard);
        break;
    default: break;
    }
    frag_lower_leave(l);
}

void frag_lower_statements(lowering *l, const glsl_statement *list) {
    int height = l->stack.count;
    for (; list && !l->unreachable; list = list->next) lower_statement(l, list);
    l->stack.count = height;
}
