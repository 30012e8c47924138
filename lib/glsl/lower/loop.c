/* Lowers loops. Short ones are unrolled, and the branches that leave the rest are moved out. */
#include "glsl/lower/probe.h"

enum {
    UNROLLED_WEIGHT = 130,   /* that the copies of a loop's body may come to */
    PER_FRAME_WEIGHT = 6000, /* the same, where they are per-frame work */
    WORTH_PUTTING_OFF = 12,  /* the weight of a way out */
    MOST_PUT_OFF = 8
};

/* A branch that ends in `break` or `return`, as in `if (hit) { shade(); break; }`. Lanes take it in
 * different iterations, so it is put off until the loop is over, and then runs once for them all.
 */
typedef struct way_out {
    const glsl_statement *list;
    label start;
    variable_list carried; /* those that it uses and the loop declares */
    binding **copies;
} way_out;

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
static bool is_per_frame(const lowering *l, const survey *loop) {
    for (int v = 0; v < loop->used.count; v++) {
        const binding *variable = &l->bindings[loop->used.items[v]->id];
        if (variable->memory) return false;
        for (int i = 0; i < variable->type->size; i++)
            if (variable->value[i]->rate > IR_FRAME) return false;
    }
    return true;
}

static bool should_unroll(const lowering *l, const survey *loop, int iterations) {
    int64_t weight = (int64_t)iterations * l->copies * loop->weight;
    return iterations && (iterations == 1 || weight <= UNROLLED_WEIGHT ||
                          (weight <= PER_FRAME_WEIGHT && is_per_frame(l, loop)));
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

static bool put_off(lowering *l, const glsl_statement *list, const survey *loop) {
    if (l->in.way_count == MOST_PUT_OFF || !ends_by_leaving(list) || continues(list)) return false;
    survey taken = frag_survey(l, list, NULL);
    if (taken.weight < WORTH_PUTTING_OFF) return false;
    frag_lower_spend(l, (int64_t)taken.used.count * loop->used.count / 16);
    way_out way = {.list = list};
    for (int i = 0; i < taken.used.count; i++) {
        const glsl_variable *variable = taken.used.items[i];
        if (is_among(&loop->used, variable)) continue;
        if (l->bindings[variable->id].memory) return false; /* the next iteration would clear it */
        GLSL_PUSH(l->context, way.carried, variable);
    }
    way.copies = GLSL_NEW(l->context, binding *, way.carried.count);
    for (int i = 0; i < way.carried.count; i++)
        way.copies[i] = frag_lower_temporary(l, way.carried.items[i]->type);
    l->in.ways_out[l->in.way_count] = way;
    frag_lower_open_scope(l, &l->in.ways_out[l->in.way_count++].start);
    return true;
}

static void find_ways_out(lowering *l, const glsl_statement *list, const survey *loop) {
    for (const glsl_statement *s = list; s; s = s->next) {
        if (s->kind == GLSL_BLOCK) find_ways_out(l, s->body, loop);
        if (s->kind != GLSL_IF) continue;
        if (!put_off(l, s->body, loop)) find_ways_out(l, s->body, loop);
        if (!put_off(l, s->otherwise, loop)) find_ways_out(l, s->otherwise, loop);
    }
}

void frag_lower_branch(lowering *l, const glsl_statement *list) {
    for (int w = 0; w < l->in.way_count; w++) {
        way_out *way = &l->in.ways_out[w];
        if (way->list != list) continue;
        for (int i = 0; i < way->carried.count; i++)
            frag_lower_assign(l, way->copies[i], l->bindings[way->carried.items[i]->id].value);
        frag_lower_jump(l, &way->start);
        return;
    }
    frag_lower_statements(l, list);
}

static void take_ways_out(lowering *l) {
    while (l->in.way_count) {
        way_out *way = &l->in.ways_out[--l->in.way_count];
        frag_lower_close_scope(l, &way->start);
        for (int i = 0; i < way->carried.count; i++)
            frag_lower_declare(l, way->carried.items[i], way->copies[i]->value);
        frag_lower_statements(l, way->list);
    }
}

static void lower_rolled(lowering *l, const glsl_statement *s, const survey *whole,
                         int iterations) {
    l->in.ways_out = GLSL_NEW(l->context, way_out, MOST_PUT_OFF);
    find_ways_out(l, s->body, whole);
    ir_block *loop = frag_lower_open_loop(l, &whole->written);
    loop->trip_count = iterations;
    loop->at = s->at;
    lower_iteration(l, s);
    frag_lower_close_loop(l, loop, &whole->written);
    take_ways_out(l);
}

void frag_lower_loop(lowering *l, const glsl_statement *s) {
    glsl_statement alone = *s;
    alone.next = NULL;
    survey whole = frag_survey(l, &alone, NULL);
    int iterations = frag_lower_trip_count(l, s, &whole), copies = l->copies;

    activation outer = l->in;
    label end;
    l->in.on_break = &end;
    l->in.way_count = 0;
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
