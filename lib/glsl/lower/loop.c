/* Lowers loops. Short ones are unrolled, and the branches that leave the rest are moved out. */
#include "glsl/lower/probe.h"

enum {
    UNROLLED_WEIGHT = 130,   /* that the copies of a loop's body may come to */
    GENEROUS_WEIGHT = 800,   /* the same, while the shader is small */
    PER_FRAME_WEIGHT = 6000, /* the same, where they are per-frame work */
    SMALL_SHADER = 4000,     /* the cost up to which it counts as that */
    WORTH_DEFERRING = 12,    /* the least weight of an exit that is worth deferring */
    MOST_DEFERRED = 8
};

/* A branch that ends in `break` or `return`, as in `if (hit) { shade(); break; }`. Lanes take it in
 * different iterations, so it is deferred until the loop is over, and then runs once for them all.
 */
typedef struct deferred_exit {
    const glsl_statement *list;
    label start;
    variable_list carried; /* those that it uses and the loop declares */
    binding **copies;
} deferred_exit;

static void break_unless(lowering *l, const glsl_expression *test) {
    if (!test || l->unreachable) return;
    ir_node *done = OP1(NOT, frag_lower_scalar(l, test));
    if (!ir_is_constant(done)) {
        branch taken = frag_lower_open_branch(l, done);
        frag_lower_close_branch(l, &taken, l->in.on_break);
    } else if (done->value.u) {
        frag_lower_jump(l, l->in.on_break);
    }
}

static void lower_iteration(lowering *l, const glsl_statement *loop) {
    if (loop->kind == GLSL_LOOP) break_unless(l, loop->expression);
    if (l->unreachable) return;
    frag_probe_passage(l, l->in.loop_site, PASSAGE_ITERATION);
    label next;
    l->in.on_continue = &next;
    frag_lower_open_scope(l, &next);
    frag_lower_statements(l, loop->body);
    frag_lower_close_scope(l, &next);
    l->in.on_continue = NULL;
    if (loop->step && !l->unreachable) frag_lower_expression(l, loop->step);
    if (loop->kind == GLSL_DO) break_unless(l, loop->expression);
}

/* Whether all that a loop reads is known once a frame, so that its copies cost pixels nothing. */
static bool is_per_frame(const lowering *l, const summary *loop) {
    for (int v = 0; v < loop->used.count; v++) {
        const binding *variable = &l->bindings[loop->used.items[v]->id];
        if (variable->memory) return false;
        for (int i = 0; i < variable->type->size; i++)
            if (variable->value[i]->rate > IR_FRAME) return false;
    }
    return true;
}

/* Unrolling changes which lanes have a value, and a derivative can show that. So a shader with one
 * is never given more, and its pixels stay as they are. */
static bool can_be_generous(const lowering *l) {
    return l->shader->options.generous && l->module->cost < SMALL_SHADER && !l->reads_quads;
}

static bool should_unroll(const lowering *l, const summary *loop, int iterations) {
    const int64_t weight = (int64_t)iterations * l->copies * loop->weight;
    if (iterations < 2 || weight <= UNROLLED_WEIGHT) return iterations;
    if (weight <= PER_FRAME_WEIGHT && is_per_frame(l, loop)) return true;
    if (weight > GENEROUS_WEIGHT || !can_be_generous(l)) return false;
    return l->shader->unrolled_generously = true;
}

static bool continues(const glsl_statement *list) {
    for (const glsl_statement *s = list; s; s = s->next)
        if (s->kind == GLSL_CONTINUE || (s->kind != GLSL_LOOP && s->kind != GLSL_DO &&
                                         (continues(s->body) || continues(s->otherwise))))
            return true;
    return false;
}

static bool ends_by_leaving(const glsl_statement *list) {
    while (list && list->next) list = list->next;
    if (list && list->kind == GLSL_BLOCK) return ends_by_leaving(list->body);
    return list && (list->kind == GLSL_BREAK || list->kind == GLSL_RETURN);
}

static bool defer_exit(lowering *l, const glsl_statement *list, const summary *loop) {
    if (l->in.exit_count == MOST_DEFERRED || !ends_by_leaving(list) || continues(list))
        return false;
    summary taken = frag_summarize(l, list, NULL);
    if (taken.weight < WORTH_DEFERRING) return false;
    frag_lower_spend(l, (int64_t)taken.used.count * loop->used.count / 16);
    deferred_exit deferred = {.list = list};
    for (int i = 0; i < taken.used.count; i++) {
        const glsl_variable *variable = taken.used.items[i];
        if (is_among(&loop->used, variable)) continue;
        if (l->bindings[variable->id].memory) return false; /* the next iteration would clear it */
        GLSL_PUSH(l->context, deferred.carried, variable);
    }
    deferred.copies = GLSL_NEW(l->context, binding *, deferred.carried.count);
    for (int i = 0; i < deferred.carried.count; i++)
        deferred.copies[i] = frag_lower_temporary(l, deferred.carried.items[i]->type);
    l->in.exits[l->in.exit_count] = deferred;
    frag_lower_open_scope(l, &l->in.exits[l->in.exit_count++].start);
    return true;
}

static void find_exits(lowering *l, const glsl_statement *list, const summary *loop) {
    for (const glsl_statement *s = list; s; s = s->next) {
        if (s->kind == GLSL_BLOCK) find_exits(l, s->body, loop);
        if (s->kind != GLSL_IF) continue;
        if (!defer_exit(l, s->body, loop)) find_exits(l, s->body, loop);
        if (!defer_exit(l, s->otherwise, loop)) find_exits(l, s->otherwise, loop);
    }
}

void frag_lower_branch(lowering *l, const glsl_statement *list) {
    for (int w = 0; w < l->in.exit_count; w++) {
        deferred_exit *deferred = &l->in.exits[w];
        if (deferred->list != list) continue;
        for (int i = 0; i < deferred->carried.count; i++)
            frag_lower_assign(l, deferred->copies[i],
                              l->bindings[deferred->carried.items[i]->id].value);
        frag_lower_jump(l, &deferred->start);
        return;
    }
    frag_lower_statements(l, list);
}

static void lower_exits(lowering *l) {
    while (l->in.exit_count) {
        deferred_exit *deferred = &l->in.exits[--l->in.exit_count];
        frag_lower_close_scope(l, &deferred->start);
        for (int i = 0; i < deferred->carried.count; i++)
            frag_lower_declare(l, deferred->carried.items[i], deferred->copies[i]->value);
        frag_lower_statements(l, deferred->list);
    }
}

static void lower_rolled(lowering *l, const glsl_statement *s, const summary *whole,
                         int iterations) {
    l->in.exits = GLSL_NEW(l->context, deferred_exit, MOST_DEFERRED);
    find_exits(l, s->body, whole);
    ir_block *loop = frag_lower_open_loop(l, &whole->written);
    loop->trip_count = iterations;
    loop->at = s->at;
    lower_iteration(l, s);
    frag_lower_close_loop(l, loop, &whole->written);
    lower_exits(l);
}

void frag_lower_loop(lowering *l, const glsl_statement *s) {
    glsl_statement alone = *s;
    alone.next = NULL;
    summary whole = frag_summarize(l, &alone, NULL);
    int iterations = frag_lower_trip_count(l, s, &whole), copies = l->copies;

    activation outer = l->in;
    label end;
    l->in.on_break = &end;
    l->in.exit_count = 0;
    l->in.loop_site = frag_probe_loop(l, s);
    frag_lower_open_scope(l, &end);
    if (should_unroll(l, &whole, iterations)) {
        l->copies *= iterations;
        while (!l->unreachable) lower_iteration(l, s);
        l->copies = copies;
    } else {
        lower_rolled(l, s, &whole, iterations);
    }
    frag_lower_close_scope(l, &end);
    frag_probe_passage(l, l->in.loop_site, PASSAGE_END);
    l->in = outer;
}
