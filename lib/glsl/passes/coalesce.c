/* Gives the two sides of a move one register, unless either is written while the other is live.
 * A variable that goes through several phis on its way round a loop then stays where it is.
 *
 * Liveness follows the order of the code, in which a loop's KEEPs stand for its next iteration. */
#include "glsl/passes/linearize.h"

enum { LONGEST_WEB = 64 }; /* spans that are compared, which keeps the time linear */

/* From a write to the last read of what it wrote, or to the next write that is `partial`. */
typedef struct span {
    int start, end;
    struct span *next;
} span;

/* Registers that have been merged. */
typedef struct web {
    int merged_into; /* or 0 */
    int live_until;  /* while walking backwards: the end of the span that is open, or 0 */
    int span_count;
    span *spans;
} web;

typedef struct coalescer {
    lir_register *registers;
    lir_instruction *code;
    web *webs; /* by register */
} coalescer;

static int find(const coalescer *c, int number) {
    while (c->webs[number].merged_into) number = c->webs[number].merged_into;
    return number;
}

static void find_spans(glsl_context *context, const coalescer *c, int count) {
    for (int at = count - 1; at >= 0; at--) {
        const lir_instruction *in = &c->code[at];
        web *result = &c->webs[in->result];
        if (in->result) {
            span *written = GLSL_NEW(context, span, 1);
            *written = (span){at, result->live_until, result->spans};
            result->spans = written, result->span_count++;
            result->live_until = in->partial ? at + 1 : 0;
        }
        for (int i = 0; i < 3 && in->operands[i]; i++)
            if (!c->webs[in->operands[i]].live_until) c->webs[in->operands[i]].live_until = at;
    }
}

/* Whether `writer` gets some other value while `other` is live. */
static bool overwrites(const coalescer *c, int writer, int other) {
    for (const span *write = c->webs[writer].spans; write; write = write->next) {
        const lir_instruction *in = &c->code[write->start];
        if (in->op == IR_MOVE && find(c, in->operands[0]) == other) continue;
        for (const span *live = c->webs[other].spans; live; live = live->next)
            if (live->start < write->start && write->start < live->end) return true;
    }
    return false;
}

/* An input stays apart, as machine code leaves it in its row. */
static bool can_merge(const coalescer *c, int a, int b) {
    const lir_register *x = &c->registers[a], *y = &c->registers[b];
    return a != b && lir_is_local(x) && lir_is_local(y) && x->rate == y->rate &&
           c->code[x->first].op != IR_INPUT && c->code[y->first].op != IR_INPUT &&
           c->webs[a].span_count + c->webs[b].span_count <= LONGEST_WEB && !overwrites(c, a, b) &&
           !overwrites(c, b, a);
}

static void merge(const coalescer *c, int into, int from) {
    web *kept = &c->webs[into], *merged = &c->webs[from];
    span **end = &merged->spans;
    while (*end) end = &(*end)->next;
    *end = kept->spans;
    kept->spans = merged->spans;
    kept->span_count += merged->span_count;
    merged->merged_into = into;
    c->registers[into].variable = true;
}

/* Drops the moves that are now idle, and finds where each register is mentioned first and last. */
static void rename_all(const coalescer *c, lir_function *function) {
    int count = 0;
    for (int at = 0; at < function->code.count; at++) {
        lir_instruction in = c->code[at];
        in.result = find(c, in.result);
        for (int i = 0; i < 3; i++) in.operands[i] = find(c, in.operands[i]);
        if (in.op == IR_MOVE && in.result == in.operands[0]) continue;
        c->registers[in.result].last = count;
        for (int i = 0; i < 3; i++) c->registers[in.operands[i]].last = count;
        c->code[count++] = in;
    }
    function->code.count = count;
}

/* Later moves go first, as a loop's own come after the one that enters it. */
void frag_linear_coalesce(linearizer *l) {
    GLSL_RESERVE(l->context, l->webs, l->program->registers.count);
    const coalescer c = {l->program->registers.items, l->function->code.items, l->webs.items};
    find_spans(l->context, &c, l->function->code.count);
    for (int at = l->function->code.count - 1; at >= 0; at--) {
        if (c.code[at].op != IR_MOVE) continue;
        const int to = find(&c, c.code[at].result), from = find(&c, c.code[at].operands[0]);
        if (can_merge(&c, to, from)) merge(&c, to, from);
    }
    rename_all(&c, l->function);
}
