/* Gives the two sides of a move one register, unless either is written while the other is live.
 * A variable that goes through several phis on its way round a loop then stays where it is. */
#include "glsl/passes/coalesce.h"

enum { LONGEST_WEB = 512 }; /* in spans, which keeps the time linear */

static int find(const coalescer *c, int number) {
    while (c->webs[number].merged_into) number = c->webs[number].merged_into;
    return number;
}

/* An input stays apart, as machine code leaves it in its row. */
static bool is_candidate(const coalescer *c, const lir_instruction *in) {
    const lir_register *to = &c->registers[in->result], *from = &c->registers[in->operands[0]];
    return in->op == IR_MOVE && lir_is_local(to) && lir_is_local(from) && to->rate == from->rate &&
           c->code[from->first].op != IR_INPUT;
}

/* Whether `writer` gets some other value while `other` is live. */
static bool overwrites(const coalescer *c, int writer, int other) {
    const span *live = c->webs[other].spans;
    int live_until = 0;
    for (const span *write = c->webs[writer].spans; write; write = write->next) {
        for (; live && live->start < write->start; live = live->next)
            if (live->end > live_until) live_until = live->end;
        const lir_instruction *in = &c->code[write->start];
        bool copies = in->op == IR_MOVE && find(c, in->operands[0]) == other;
        if (write->written && write->start < live_until && !copies) return true;
    }
    return false;
}

static void merge(const coalescer *c, int into, int from) {
    web *kept = &c->webs[into], *merged = &c->webs[from];
    span *other = merged->spans;
    for (span **link = &kept->spans; other; link = &(*link)->next)
        if (!*link || other->start < (*link)->start) {
            span *rest = *link;
            *link = other, other = rest;
        }
    kept->span_count += merged->span_count;
    merged->merged_into = into;
    c->registers[into].variable = true;
}

static bool is_forward_goto(const coalescer *c, const lir_instruction *in) {
    return in->op == IR_GOTO && c->labels[in->place].live;
}

/* Once its moves are gone, a body is often empty, or nothing but a jump. This takes such jumps off
 * the end of the code so far, when the label after that body comes. */
static int drop_idle_jumps(const coalescer *c, int count, int label) {
    int at = count - 1;
    while (at >= 0 && c->code[at].op == IR_LABEL) at--;
    if (at < 1 || !is_forward_goto(c, &c->code[at])) return count;
    lir_instruction *before = &c->code[at - 1];
    const bool tests = before->op == IR_GOTO_IF || before->op == IR_GOTO_UNLESS;
    if (tests && before->place == label) {
        before->op = before->op == IR_GOTO_IF ? IR_GOTO_UNLESS : IR_GOTO_IF;
        before->place = c->code[at].place;
    } else if (c->code[at].place != label) {
        return count;
    }
    for (; at < count - 1; at++) c->code[at] = c->code[at + 1];
    return count - 1;
}

static void rename_all(const coalescer *c, lir_function *function) {
    int count = 0;
    for (int at = 0; at < function->code.count; at++) {
        lir_instruction in = c->code[at];
        in.result = find(c, in.result);
        for (int i = 0; i < 3; i++) in.operands[i] = find(c, in.operands[i]);
        if (in.op == IR_LABEL) count = drop_idle_jumps(c, count, in.place);
        if (in.op != IR_MOVE || in.result != in.operands[0]) c->code[count++] = in;
    }
    function->code.count = count;
    for (int at = 0; at < count; at++) {
        c->registers[c->code[at].result].last = at;
        for (int i = 0; i < 3; i++) c->registers[c->code[at].operands[i]].last = at;
    }
}

/* Later moves go first, as a loop's own come after the one that enters it. */
void frag_linear_coalesce(linearizer *l) {
    GLSL_RESERVE(l->context, l->webs, l->program->registers.count);
    GLSL_RESERVE(l->context, l->label_facts, l->program->label_count + 1);
    const coalescer c = {l->context, l->program->registers.items, l->function->code.items,
                         l->webs.items, l->label_facts.items};
    const int count = l->function->code.count;
    for (const lir_instruction *in = c.code; in < c.code + count; in++)
        if (is_candidate(&c, in)) c.webs[in->result].moved = c.webs[in->operands[0]].moved = true;
    frag_find_spans(&c, count);
    for (int at = count - 1; at >= 0; at--) {
        const int to = find(&c, c.code[at].result), from = find(&c, c.code[at].operands[0]);
        if (is_candidate(&c, &c.code[at]) && to != from &&
            c.webs[to].span_count + c.webs[from].span_count <= LONGEST_WEB &&
            !overwrites(&c, to, from) && !overwrites(&c, from, to))
            merge(&c, to, from);
    }
    rename_all(&c, l->function);
}
