/* Where each register of a function is live, found in one walk backwards. A loop's KEEPs stand for
 * its next iteration. */
#include "glsl/passes/coalesce.h"

typedef GLSL_LIST(int) register_list;

typedef struct walker {
    const coalescer *c;
    register_list live;
    int at;
} walker;

static void open_span(walker *w, int number) {
    web *own = &w->c->webs[number];
    if (own->live_until || !own->moved || w->c->registers[number].first > w->at) return;
    own->live_until = w->at + 1;
    own->place = w->live.count;
    GLSL_PUSH(w->c->context, w->live, number);
}

static void add_span(const walker *w, int number, int end, bool written) {
    web *own = &w->c->webs[number];
    span *added = GLSL_NEW(w->c->context, span, 1);
    *added = (span){w->at, end, written, own->spans};
    own->spans = added, own->span_count++;
}

static void close_span(walker *w, int number, bool written) {
    web *own = &w->c->webs[number];
    add_span(w, number, own->live_until - 1, written);
    if (!own->live_until) return;
    own->live_until = 0;
    const int moved = w->live.items[own->place] = w->live.items[--w->live.count];
    w->c->webs[moved].place = own->place;
}

static void save(const walker *w, label_facts *label) {
    label->count = w->live.count;
    label->live = GLSL_NEW(w->c->context, int, label->count);
    for (int i = 0; i < label->count; i++) label->live[i] = w->live.items[i];
}

/* Nothing falls through a GOTO, so only what its label needs is live before it. */
static void follow_jump(walker *w, const label_facts *label, bool always) {
    for (int i = 0; i < label->count; i++) w->c->webs[label->live[i]].needed_at = w->at;
    for (int i = w->live.count - 1; always && i >= 0; i--)
        if (w->c->webs[w->live.items[i]].needed_at != w->at) close_span(w, w->live.items[i], false);
    for (int i = 0; i < label->count; i++) open_span(w, label->live[i]);
}

/* What a loop never reads but one of its exits needs is live all the way round. */
static void cover_loop(walker *w, int end) {
    for (int i = 0; i < w->live.count; i++) {
        web *own = &w->c->webs[w->live.items[i]];
        if (own->read_at > end && own->live_until <= end) own->live_until = end + 1;
    }
}

static void follow_flow(walker *w, const lir_instruction *in) {
    label_facts *label = &w->c->labels[in->place];
    if (in->op == IR_HEADER) {
        cover_loop(w, label->position);
    } else if (in->op == IR_LABEL) {
        label->position = w->at;
        save(w, label);
    } else if (label->live) {
        follow_jump(w, label, in->op == IR_GOTO);
    } else {
        label->position = w->at; /* a loop's end */
    }
}

void frag_find_spans(const coalescer *c, int count) {
    walker *w = &(walker){.c = c};
    GLSL_RESERVE(c->context, w->live, 64);
    for (w->at = count - 1; w->at >= 0; w->at--) {
        const lir_instruction *in = &c->code[w->at];
        if (in->op >= IR_LABEL && in->op <= IR_GOTO_UNLESS) follow_flow(w, in);
        if (in->op == IR_KEEP && in[1].op != IR_KEEP) /* nothing falls out of a loop */
            while (w->live.count) close_span(w, w->live.items[0], false);
        if (c->webs[in->result].moved) close_span(w, in->result, true);
        for (int i = 0; i < 3 && in->operands[i]; i++) {
            open_span(w, in->operands[i]);
            c->webs[in->operands[i]].read_at = w->at;
        }
    }
}
