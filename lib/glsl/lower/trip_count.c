/* Counts the iterations of loops such as `for (; i < 9 && far; t += d, i++)` and `while (i++
 * < 9.)`. A loop with a count needs no limit at run time, and may be unrolled or given tables. */
#include "glsl/lower/lower.h"

enum { MOST_COUNTED = 1 << 14 };

typedef struct counter {
    const glsl_expression *update; /* its only write, which happens once an iteration */
    glsl_operator op;              /* the loop ends unless `counter op bound` */
    const glsl_expression *bound;
    bool leads; /* the test sees it updated */
} counter;

static bool is_binary(const glsl_expression *e, glsl_operator op) {
    return e->kind == GLSL_BINARY && e->op == op;
}

/* Whether this is an update, such as i++ or i *= 2, of a variable with no other write. */
static bool is_update(const lowering *l, const glsl_expression *e) {
    return (e->kind == GLSL_UPDATE || e->kind == GLSL_POSTFIX) && glsl_is_scalar(e->type) &&
           e->operands[0]->kind == GLSL_VARIABLE &&
           l->bindings[e->operands[0]->variable->id].writes == 1;
}

static const glsl_expression *find_update(const lowering *l, const glsl_expression *step,
                                          const glsl_variable *variable) {
    for (; step && step->kind == GLSL_SEQUENCE; step = step->operands[0]) {
        const glsl_expression *found = find_update(l, step->operands[1], variable);
        if (found) return found;
    }
    return step && is_update(l, step) && step->operands[0]->variable == variable ? step : NULL;
}

/* `first` says that the comparison is reached in every iteration, whatever the rest of the test
 * gives.
 */
static counter compared(const lowering *l, const glsl_statement *loop, const glsl_expression *test,
                        bool first) {
    static const glsl_operator mirrored[] = {GLSL_GREATER, GLSL_GREATER_EQUAL, GLSL_LESS,
                                             GLSL_LESS_EQUAL};
    if (test->kind != GLSL_BINARY || test->op < GLSL_LESS || test->op > GLSL_GREATER_EQUAL)
        return (counter){0};
    for (int side = 0; side < 2; side++) {
        const glsl_expression *e = test->operands[side];
        counter found = {.op = side ? mirrored[test->op - GLSL_LESS] : test->op,
                         .bound = test->operands[!side],
                         .leads = e->kind == GLSL_UPDATE};
        if (e->kind == GLSL_VARIABLE) found.update = find_update(l, loop->step, e->variable);
        if (first && is_update(l, e)) found.update = e;
        if (found.update) return found;
    }
    return (counter){0};
}

static counter find_counter(const lowering *l, const glsl_statement *loop) {
    const glsl_expression *test = loop->expression;
    for (; is_binary(test, GLSL_AND); test = test->operands[0]) {
        counter found = compared(l, loop, test->operands[1], false);
        if (found.update) return found;
    }
    return compared(l, loop, test, true);
}

/* An expression's value, if that is one constant all through the loop; else NULL. */
static ir_node *find_fixed(lowering *l, const glsl_expression *e, const summary *loop) {
    if (e->effects) return NULL;
    variable_list used = frag_summarize(l, NULL, e).used;
    frag_lower_spend(l, (int64_t)used.count * loop->written.count / 16);
    for (int i = 0; i < used.count; i++)
        if (is_among(&loop->written, used.items[i])) return NULL;
    ir_node *node = frag_lower_scalar(l, e);
    return ir_is_constant(node) ? node : NULL;
}

static bool holds(glsl_operator op, glsl_base base, glsl_value a, glsl_value b) {
    if (op >= GLSL_GREATER)
        return holds(op == GLSL_GREATER ? GLSL_LESS : GLSL_LESS_EQUAL, base, b, a);
    if (base == GLSL_FLOAT) return op == GLSL_LESS ? a.f < b.f : a.f <= b.f;
    return (op == GLSL_LESS_EQUAL && a.u == b.u) || (base == GLSL_INT ? a.i < b.i : a.u < b.u);
}

/* Any other update leaves the counter unchanged, so the caller finds no trip count. */
static glsl_value advance(const glsl_expression *update, glsl_value at, glsl_value by) {
    bool real = update->type->base == GLSL_FLOAT;
    switch (update->op) {
    case GLSL_ADD: return real ? (glsl_value){.f = at.f + by.f} : (glsl_value){.u = at.u + by.u};
    case GLSL_SUBTRACT:
        return real ? (glsl_value){.f = at.f - by.f} : (glsl_value){.u = at.u - by.u};
    case GLSL_MULTIPLY:
        return real ? (glsl_value){.f = at.f * by.f} : (glsl_value){.u = at.u * by.u};
    case GLSL_DIVIDE: return real ? (glsl_value){.f = at.f / by.f} : at;
    default: return at;
    }
}

/* A fused `i += a * b` rounds once, where `advance` would round twice. */
static bool may_fuse(const glsl_expression *update) {
    const glsl_expression *by = update->operands[1];
    return update->type->base == GLSL_FLOAT && !by->constant && is_binary(by, GLSL_MULTIPLY);
}

int frag_lower_trip_count(lowering *l, const glsl_statement *loop, const summary *whole) {
    if (loop->kind != GLSL_LOOP || !loop->expression) return 0;
    counter found = find_counter(l, loop);
    if (!found.update || may_fuse(found.update)) return 0;
    const ir_node *from = frag_lower_scalar(l, found.update->operands[0]);
    const ir_node *to = ir_is_constant(from) ? find_fixed(l, found.bound, whole) : NULL;
    const ir_node *by = to ? find_fixed(l, found.update->operands[1], whole) : NULL;
    if (!by) return 0;

    glsl_value at = found.leads ? advance(found.update, from->value, by->value) : from->value;
    int iterations = 0;
    for (; iterations <= MOST_COUNTED && holds(found.op, found.update->type->base, at, to->value);
         iterations++)
        at = advance(found.update, at, by->value);
    frag_lower_spend(l, iterations / 16);
    return iterations > MOST_COUNTED ? 0 : iterations ? iterations : 1;
}
