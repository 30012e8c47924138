/* Register allocation where paths part and meet. */
#include "glsl/codegen/allocate.h"

static register_file *copy_of(allocator *a, const register_file *file) {
    register_file *copy = GLSL_NEW(a->p->context, register_file, 1);
    *copy = *file;
    return copy;
}

static int find(const register_file *file, int value) {
    FOR_EACH_REGISTER (reg, file->used)
        if (file->holds[reg] == value) return (int)reg;
    return MIR_IN_MEMORY;
}

static void drop(register_file *file, uint64_t reg) {
    file->holds[reg] = 0;
    file->used &= ~bit((int)reg);
    file->dirty &= ~bit((int)reg);
}

/* `source` has, for each register in `pending`, the register that it is to be copied from. A cycle
 * is broken through the spare register. */
static void copy_all_at_once(allocator *a, int source[MIR_REGISTERS], uint64_t pending) {
    while (pending) {
        uint64_t read = 0;
        FOR_EACH_REGISTER (to, pending) read |= bit(source[to]);
        if (!(pending & ~read)) {
            const int to = lowest(pending), spare = a->p->target->spare[to >= MIR_FIRST_MASK];
            frag_allocator_move(a, mir_in_register(spare), mir_in_register(source[to]));
            source[to] = spare;
            continue;
        }
        FOR_EACH_REGISTER (to, pending & ~read)
            frag_allocator_move(a, mir_in_register((int)to), mir_in_register(source[to]));
        pending &= read;
    }
}

/* Emits the moves from one state of the registers to another. Values that are last mentioned
 * before `position` are dead. Unless `to` is `settled`, it learns what arrives dirty. */
static void reconcile(allocator *a, const register_file *from, register_file *to, int position,
                      bool settled) {
    int source[MIR_REGISTERS];
    uint64_t copied = 0, filled = 0;
    FOR_EACH_REGISTER (reg, from->used) {
        const int value = from->holds[reg];
        const int there = to->holds[reg] == value ? (int)reg : find(to, value);
        const uint64_t place = there < 0 ? 0 : bit(there);
        if (from->dirty >> reg & 1 && a->allocations[value].last >= position) {
            if (!settled) to->dirty |= place;
            if (!(to->dirty & place))
                frag_allocator_move(a, frag_allocator_home(a, value), mir_in_register((int)reg));
        }
        filled |= place;
        if (there >= 0 && there != (int)reg) source[there] = (int)reg, copied |= place;
    }
    copy_all_at_once(a, source, copied);
    FOR_EACH_REGISTER (reg, to->used & ~filled)
        frag_allocator_move(a, mir_in_register((int)reg), frag_allocator_home(a, to->holds[reg]));
}

static void adopt(allocator *a, const register_file *file) {
    FOR_EACH_REGISTER (reg, a->file.used) frag_allocator_release(a, a->file.holds[reg]);
    FOR_EACH_REGISTER (reg, file->used)
        if (a->allocations[file->holds[reg]].next != NEVER)
            frag_allocator_assign(a, file->holds[reg], (int)reg, file->dirty >> reg & 1);
    a->reachable = true;
}

/* Brings a path to a label that is still ahead. */
static void arrive(allocator *a, const register_file *from, label_state *label) {
    if (label->file) {
        reconcile(a, from, label->file, label->position, false);
        return;
    }
    label->file = copy_of(a, from);
    FOR_EACH_REGISTER (reg, from->used)
        if (a->allocations[from->holds[reg]].last < label->position) drop(label->file, reg);
}

/* What is in registers as a loop's body ends, but for what it has only loaded again: that would be
 * evicted once more before its next use. */
static register_file *survivors(allocator *a, const label_state *loop) {
    register_file *file = copy_of(a, &a->file);
    FOR_EACH_REGISTER (reg, file->used & ~file->dirty)
        if (a->allocations[file->holds[reg]].evicted_at > loop->header) drop(file, reg);
    return file;
}

void frag_allocator_jump(allocator *a, const mir_operation *jump) {
    label_state *label = &a->labels[jump->label];
    if (!a->reachable) return;
    if (jump->op != IR_GOTO) {
        edge *waiting = GLSL_NEW(a->p->context, edge, 1);
        *waiting = (edge){a->file, a->out->count, label->edges};
        label->edges = waiting;
    } else if (label->keeps) {
        label->end = survivors(a, label);
        reconcile(a, &a->file, label->file, a->position, true);
    } else {
        arrive(a, &a->file, label);
    }
    frag_allocator_emit(a, jump);
    if (jump->op != IR_GOTO) return;
    adopt(a, &(register_file){0});
    a->reachable = false;
}

/* A conditional jump that needs moves goes by way of them, out of line. */
static void finish_edge(allocator *a, const edge *waiting, int label) {
    mir_operations *hot = a->out;
    const int start = a->cold.count, detour = a->p->label_count;
    a->out = &a->cold;
    frag_allocator_emit(a, &(mir_operation){IR_LABEL, .label = detour});
    arrive(a, &waiting->from, &a->labels[label]);
    if (a->cold.count == start + 1) {
        a->cold.count = start;
    } else {
        frag_allocator_emit(a, &(mir_operation){IR_GOTO, .label = label});
        hot->items[waiting->operation].label = a->p->label_count++;
    }
    a->out = hot;
}

void frag_allocator_label(allocator *a, int label) {
    label_state *state = &a->labels[label];
    if (a->reachable) arrive(a, &a->file, state);
    for (const edge *waiting = state->edges; waiting; waiting = waiting->next)
        finish_edge(a, waiting, label);
    frag_allocator_emit(a, &(mir_operation){IR_LABEL, .label = label});
    if (state->file) adopt(a, state->file);
    state->file = NULL, state->edges = NULL;
}

static void give_register(const allocator *a, register_file *file, int value) {
    const uint64_t empty = frag_allocator_class(a, value) & ~file->used;
    if (!empty || find(file, value) >= 0) return;
    const int now = a->allocations[value].reg;
    const int chosen = now >= 0 && empty >> now & 1 ? now : lowest(empty);
    file->holds[chosen] = value;
    file->used |= bit(chosen);
}

/* The trial starts a loop with all that fits, its variables first. What is in registers when the
 * body ends has earned them, and the second walk starts the loop with just that. */
static register_file choose_for_loop(const allocator *a, const label_state *loop, int label) {
    const mir_instruction *keeps = a->p->code.items + loop->keeps;
    register_file file = {0};
    if (loop->end) {
        file = *loop->end;
        file.dirty = 0;
        FOR_EACH_REGISTER (reg, file.used)
            if (a->allocations[file.holds[reg]].kept_by != label) drop(&file, reg);
        return file;
    }
    for (int written = 1; written >= 0; written--)
        for (const mir_instruction *keep = keeps; keep->op == IR_KEEP; keep++)
            if (keep->value == (uint32_t)written) give_register(a, &file, keep->operands[0]);
    return file;
}

/* What a loop only reads is stored before it, so that the body can drop it at no cost. Each value
 * gets its slot now, as one that was free halfway through the body may be in use at its start. */
void frag_allocator_loop(allocator *a, int label) {
    label_state *loop = &a->labels[label];
    const mir_instruction *keeps = a->p->code.items + loop->keeps;
    loop->header = a->position;
    if (loop->keeps) {
        for (const mir_instruction *keep = keeps; keep->op == IR_KEEP; keep++) {
            a->allocations[keep->operands[0]].kept_by = label;
            frag_allocator_home(a, keep->operands[0]);
        }
        register_file file = choose_for_loop(a, loop, label);
        for (const mir_instruction *keep = keeps; keep->op == IR_KEEP; keep++) {
            int reg = keep->value ? find(&file, keep->operands[0]) : MIR_IN_MEMORY;
            if (reg >= 0) file.dirty |= bit(reg);
        }
        reconcile(a, &a->file, loop->file = copy_of(a, &file), a->position, true);
        adopt(a, &file);
    }
    frag_allocator_emit(a, &(mir_operation){IR_LABEL, .label = label});
}
