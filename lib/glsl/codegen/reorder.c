/* List scheduling. A processor looks only some dozens of instructions ahead, which is too few to
 * overlap long chains such as polynomials. So this runs each stretch of straight code on a model of
 * one that looks further, and lists the instructions in the order that they issue. */
#include "glsl/codegen/machine.h"

#include "core/util.h"

/* A task has at most ten links, and all of those must have 16-bit numbers. */
enum { LONGEST_STRETCH = 1024 };

enum { LOOKAHEAD = 400, ISSUE_WIDTH = 4, UNIT_WIDTH = 2 };

typedef enum unit { ANY_UNIT, MULTIPLIER, ADDER, DIVIDER, UNITS } unit;

typedef struct timing {
    uint8_t unit, latency;
} timing;

/* About as on AMD's Zen 4 and Zen 5. */
static timing timing_of(ir_op op) {
    switch (op) {
    case IR_FMA:
    case IR_FMS:
    case IR_FNMA: return (timing){MULTIPLIER, 4};
    case IR_MUL:
    case IR_IMUL: return (timing){MULTIPLIER, 3};
    case IR_ADD:
    case IR_SUB:
    case IR_LESSER:
    case IR_GREATER:
    case IR_MIN_NUMBER:
    case IR_MAX_NUMBER: return (timing){ADDER, 2};
    case IR_FLOOR:
    case IR_FROM_INT: return (timing){ADDER, 3};
    case IR_DIV: return (timing){DIVIDER, 10};
    case IR_SQRT: return (timing){DIVIDER, 14};
    case IR_MOVE: return (timing){ANY_UNIT, 0};
    case IR_LT:
    case IR_LE:
    case IR_EQ:
    case IR_ILT:
    case IR_IEQ: return (timing){ADDER, 4};
    default: return (timing){ANY_UNIT, 2};
    }
}

/* Links and tasks go by their numbers in the stretch, from 1. */
typedef struct link {
    int16_t task, latency, next;
} link;

typedef struct task {
    mir_instruction instruction;
    timing timing;
    int ready;          /* from this cycle on */
    int16_t waiting;    /* for so many others */
    int16_t followers;  /* the first link to those that wait for it */
    int16_t sources[3]; /* the tasks that give its operands */
    int16_t readers;    /* of its result that have not issued */
    int8_t registers;   /* that it took by issuing, less those that it freed */
    bool issued;
} task;

/* The last write of a value in a stretch, and the reads since. */
typedef struct history {
    int stretch;
    int16_t writer, readers;
} history;

typedef struct scheduler {
    mir_program *p;
    GLSL_LIST(task) tasks;
    GLSL_LIST(link) links;
    GLSL_LIST(history) histories; /* by value */
    int stretch;
    uint64_t unblocked[LONGEST_STRETCH / 64 + 1]; /* the tasks that wait for no other to issue */
    mir_instruction *out;
    int oldest;   /* the first task that has not issued */
    int borrowed; /* the registers that those after it have taken */
    int cycle, divider_free;
} scheduler;

static void prepend(scheduler *s, int16_t *list, int to, int latency) {
    GLSL_PUSH(s->p->context, s->links, (link){(int16_t)to, (int16_t)latency, *list});
    *list = (int16_t)(s->links.count - 1);
}

static void order(scheduler *s, int before, int after, int latency) {
    if (!before || before == after) return;
    prepend(s, &s->tasks.items[before].followers, after, latency);
    s->tasks.items[after].waiting++;
}

static bool is_read_only(const mir_value *v) {
    return v->resident && !v->home.index && v->home.base != MIR_SCRATCH &&
           v->home.base != MIR_OUTPUTS && v->home.base != MIR_ARRAYS;
}

/* All memory counts as value 0, and so do the indices, which SET_INDEX writes. */
static history *history_of(const scheduler *s, int value) {
    history *known = &s->histories.items[s->p->values.items[value].resident ? 0 : value];
    if (known->stretch != s->stretch) *known = (history){.stretch = s->stretch};
    return known;
}

static void flip_unblocked(scheduler *s, int at) {
    s->unblocked[at / 64] ^= (uint64_t)1 << at % 64;
}

static void add_task(scheduler *s, const mir_instruction *in) {
    const int at = s->tasks.count;
    GLSL_PUSH(s->p->context, s->tasks, (task){*in, .timing = timing_of(in->op)});
    task *tasks = s->tasks.items;
    for (int i = 0; i < 3 && in->operands[i]; i++) {
        if (is_read_only(&s->p->values.items[in->operands[i]])) continue;
        history *read = history_of(s, in->operands[i]);
        order(s, read->writer, at, tasks[read->writer].timing.latency);
        prepend(s, &read->readers, at, 0);
        if (read != s->histories.items && read->writer)
            tasks[tasks[at].sources[i] = read->writer].readers++;
    }
    history *written = history_of(s, in->result);
    order(s, written->writer, at, 0);
    for (int reader = written->readers; reader; reader = s->links.items[reader].next)
        order(s, s->links.items[reader].task, at, 0);
    written->writer = (int16_t)at, written->readers = 0;
    if (!tasks[at].waiting) flip_unblocked(s, at);
}

static int registers_taken(const scheduler *s, const task *t) {
    int taken = t->readers > 0;
    for (int i = 0; i < 3; i++)
        taken -= t->sources[i] && s->tasks.items[t->sources[i]].readers == 1;
    return taken;
}

static void issue(scheduler *s, int at) {
    task *t = &s->tasks.items[at];
    *s->out++ = t->instruction;
    t->issued = true;
    flip_unblocked(s, at);
    s->borrowed += t->registers = (int8_t)registers_taken(s, t);
    if (t->timing.unit == DIVIDER) s->divider_free = s->cycle + t->timing.latency * 3 / 10;
    for (int i = 0; i < 3; i++) s->tasks.items[t->sources[i]].readers--;
    for (int i = t->followers; i; i = s->links.items[i].next) {
        const link after = s->links.items[i];
        task *follower = &s->tasks.items[after.task];
        follower->ready = frag_int_max(follower->ready, s->cycle + after.latency);
        if (--follower->waiting == 0) flip_unblocked(s, after.task);
    }
}

/* Going ahead takes registers, so only so many values may be made early. */
static bool can_issue(const scheduler *s, int at, const int busy[UNITS]) {
    const task *t = &s->tasks.items[at];
    if (t->ready > s->cycle) return false;
    if (t->timing.unit == DIVIDER && s->divider_free > s->cycle) return false;
    if (t->timing.unit != ANY_UNIT && busy[t->timing.unit] == UNIT_WIDTH) return false;
    return at == s->oldest || s->borrowed < s->p->target->early_values ||
           registers_taken(s, t) <= 0;
}

/* The first unblocked task from `at` on, or one that is not before `end`. */
static int next_unblocked(const scheduler *s, int at, int end) {
    for (; at < end; at = (at | 63) + 1) {
        const uint64_t bits = s->unblocked[at / 64] >> at % 64;
        if (bits) return at + __builtin_ctzll(bits);
    }
    return end;
}

static void run_cycle(scheduler *s) {
    const task *tasks = s->tasks.items;
    const int end = frag_int_min(s->tasks.count, s->oldest + LOOKAHEAD);
    int busy[UNITS] = {0}, count = 0;
    for (int at = s->oldest; at < end && count < ISSUE_WIDTH; at = next_unblocked(s, at + 1, end)) {
        if (!can_issue(s, at, busy)) continue;
        issue(s, at);
        busy[tasks[at].timing.unit]++;
        count += tasks[at].timing.latency > 0;
    }
    for (; s->oldest < s->tasks.count && tasks[s->oldest].issued; s->oldest++)
        s->borrowed -= tasks[s->oldest].registers;
    s->cycle++;
}

static void reorder_stretch(scheduler *s, mir_instruction *code, int count) {
    s->stretch++;
    s->tasks.count = s->links.count = s->oldest = 1;
    s->out = code;
    for (int i = 0; i < count; i++) add_task(s, &code[i]);
    while (s->oldest < s->tasks.count) run_cycle(s);
}

static bool can_move(ir_op op) {
    return op < IR_PARAMETER || op == IR_MOVE || op == IR_DECLARE || op == IR_SET_INDEX ||
           op == IR_FIRST_LANE || op == IR_GATHER || op >= IR_SHL_BY;
}

void frag_mir_reorder(mir_program *p) {
    if (!p->scheduler) {
        p->scheduler = GLSL_NEW(p->context, scheduler, 1);
        p->scheduler->p = p;
    }
    scheduler *s = p->scheduler;
    GLSL_RESERVE(p->context, s->tasks, frag_int_min(p->code.count, LONGEST_STRETCH + 1));
    GLSL_RESERVE(p->context, s->links, 4 * s->tasks.capacity);
    GLSL_RESERVE(p->context, s->histories, p->values.count);
    for (int first = 0, end = 0; end < p->code.count; end++) {
        if (can_move(p->code.items[end].op) && end - first < LONGEST_STRETCH) continue;
        reorder_stretch(s, p->code.items + first, end - first);
        first = end + 1;
    }
}
