/* The allocator's walk over a function's instructions. allocate.h describes it. */
#include "glsl/codegen/allocate.h"

static allocation *note(allocator *a, int value, int position) {
    allocation *known = &a->allocations[value];
    if (known->pass != a->p->pass)
        *known = (allocation){NEVER, position, a->p->pass, 0, 0, 0, MIR_IN_MEMORY, MIR_IN_MEMORY};
    return known;
}

/* A variable is dead before a write, unless a jump passes over that to where it is still used. */
static void revive(allocator *a, int label_at) {
    int dead = 0;
    for (int i = 0; i < a->rewritten.count; i++) {
        const int at = a->rewritten.items[i];
        allocation *known = &a->allocations[a->p->code.items[at].result];
        if (known->next != NEVER || known->written_at != at) continue;
        if (at < label_at && label_at <= known->last)
            known->next = label_at;
        else
            a->rewritten.items[dead++] = at;
    }
    a->rewritten.count = dead;
}

/* Walks backwards to find each use's next one. The KEEPs after a loop stand for the uses in its
 * next iteration. Gives whether there is any loop. */
static bool find_next_uses(allocator *a) {
    const mir_instruction *code = a->p->code.items;
    bool loops = false;
    a->p->pass++;
    a->rewritten.count = 0;
    for (int at = a->p->code.count - 1; at >= 0; at--) {
        const mir_instruction *in = &code[at];
        if (in->op == IR_LABEL) a->labels[in->label].position = at;
        if (lir_is_jump(in->op) && a->labels[in->label].position) {
            revive(a, a->labels[in->label].position);
        } else if (lir_is_jump(in->op)) {
            a->labels[in->label].keeps = at + 1;
            loops = true;
        }
        if (in->result) {
            allocation *result = note(a, in->result, at);
            a->next[at][3] = result->next;
            result->next = NEVER, result->written_at = at;
            if (in->rewrites) GLSL_PUSH(a->p->context, a->rewritten, at);
        }
        for (int i = 0; i < 3 && in->operands[i]; i++)
            a->next[at][i] = note(a, in->operands[i], at)->next;
        for (int i = 0; i < 3 && in->operands[i]; i++) a->allocations[in->operands[i]].next = at;
    }
    return loops;
}

static int register_of(const allocator *a, int value) { return a->allocations[value].reg; }

static mir_location locate(allocator *a, int value) {
    const int reg = register_of(a, value);
    return reg >= 0 ? mir_in_register(reg) : frag_allocator_home(a, value);
}

static int load(allocator *a, int value, uint64_t avoid) {
    if (register_of(a, value) >= 0) return register_of(a, value);
    const int reg = frag_allocator_take(a, value, avoid);
    frag_allocator_move(a, mir_in_register(reg), frag_allocator_home(a, value));
    frag_allocator_assign(a, value, reg, false);
    return reg;
}

/* Of the operands that could stay in memory, the one that is not needed again for longest. */
static int choose_memory_operand(const allocator *a, const mir_instruction *in, mir_form form) {
    const int *x = in->operands, *next = a->next[a->position];
    int best = -1;
    for (int i = 0; i < 3 && x[i]; i++) {
        bool twice = x[i] == x[(i + 1) % 3] || x[i] == x[(i + 2) % 3];
        if (form.in_memory >> i & 1 && register_of(a, x[i]) < 0 && !twice &&
            (best < 0 || next[i] > next[best]))
            best = i;
    }
    return best;
}

/* A value that is soon read again is loaded once, as loads are scarcer than arithmetic. */
static bool is_worth_loading(const allocator *a, int operand) {
    enum { SOON = 12 }; /* instructions */
    return a->next[a->position][operand] - a->position <= SOON;
}

static void fetch_operands(allocator *a, const mir_instruction *in, mir_form form,
                           mir_operation *out) {
    const int *x = in->operands;
    int stays = choose_memory_operand(a, in, form);
    if (stays >= 0 && is_worth_loading(a, stays)) stays = -1;
    uint64_t locked = 0;
    for (int i = 0; i < 3 && x[i]; i++)
        if (register_of(a, x[i]) >= 0) locked |= bit(register_of(a, x[i]));
    for (int i = 0; i < 3 && x[i]; i++) {
        if (i != stays) locked |= bit(load(a, x[i], locked));
        out->operands[i] = locate(a, x[i]);
    }
}

/* Frees the registers of the operands that die here, and of what the result held before. */
static void retire_operands(allocator *a, const mir_instruction *in) {
    for (int i = 0; i < 3 && in->operands[i]; i++)
        if ((a->allocations[in->operands[i]].next = a->next[a->position][i]) == NEVER)
            frag_allocator_release(a, in->operands[i]);
    if (in->result) frag_allocator_release(a, in->result);
}

static void define(allocator *a, int value, int reg) {
    if ((a->allocations[value].next = a->next[a->position][3]) != NEVER)
        frag_allocator_assign(a, value, reg, true);
}

static int place_result(allocator *a, int value, mir_form form, const mir_operation *out) {
    uint64_t avoid = 0, tied = 0;
    for (int i = 0; i < 3; i++) {
        if (mir_is_memory(out->operands[i])) continue;
        if (form.apart >> i & 1) avoid |= bit(out->operands[i].reg);
        if (form.tied >> i & 1) tied |= bit(out->operands[i].reg);
    }
    tied &= ~a->file.used & ~avoid;
    return frag_allocator_take(a, value, tied ? ~tied : avoid);
}

static void allocate_operation(allocator *a, const mir_instruction *in) {
    const mir_form form = a->p->target->form(a->p->target, in->op);
    mir_operation out = {in->op, .label = in->label, .value = in->value, .detail = in->detail};
    fetch_operands(a, in, form, &out);
    retire_operands(a, in);
    if (in->result) {
        out.result = mir_in_register(place_result(a, in->result, form, &out));
        define(a, in->result, out.result.reg);
    }
    if (lir_is_jump(in->op))
        frag_allocator_jump(a, &out);
    else
        frag_allocator_emit(a, &out);
}

/* A move from a register that dies only renames it. */
static void allocate_move(allocator *a, const mir_instruction *in) {
    const int to = in->result, from = in->operands[0];
    const bool to_memory = a->values[to].resident;
    if (to_memory) load(a, from, 0);
    const mir_location source = locate(a, from);
    retire_operands(a, in);
    if (to_memory) {
        frag_allocator_move(a, a->values[to].home, source);
    } else if (!mir_is_memory(source) && !a->file.holds[source.reg]) {
        define(a, to, source.reg);
    } else {
        const int reg = frag_allocator_take(a, to, 0);
        if (reg != source.reg) frag_allocator_move(a, mir_in_register(reg), source);
        define(a, to, reg);
    }
}

/* When the fuel runs out, the registers are saved round a call, and so nothing changes for the
 * usual path. */
static void allocate_watch(allocator *a, const mir_instruction *in) {
    const register_file before = a->file;
    const int go_on = a->p->label_count++;
    frag_allocator_emit(a, &(mir_operation){IR_WATCH, .label = go_on, .value = in->value});
    frag_allocator_spill(a, before.used);
    frag_allocator_emit(
        a, &(mir_operation){IR_SERVE, .label = in->label, .value = MACHINE_REQUEST(IR_WATCH, 0)});
    FOR_EACH_REGISTER (reg, before.used) {
        frag_allocator_move(a, mir_in_register((int)reg),
                            frag_allocator_home(a, before.holds[reg]));
        frag_allocator_assign(a, before.holds[reg], (int)reg, before.dirty >> reg & 1);
    }
    frag_allocator_emit(a, &(mir_operation){IR_LABEL, .label = go_on});
}

static void free_slot_if_last(allocator *a, int value) {
    mir_value *v = &a->values[value];
    if (v->resident || !v->home.base || a->allocations[value].last != a->position) return;
    GLSL_PUSH(a->p->context, a->free_slots, v->home.offset);
    v->home.base = MIR_NOWHERE;
}

static void allocate_instruction(allocator *a, const mir_instruction *in) {
    switch (in->op) {
    case IR_MOVE: allocate_move(a, in); break;
    case IR_DECLARE:
        retire_operands(a, in);
        a->allocations[in->result].next = a->next[a->position][3];
        break;
    case IR_KEEP: retire_operands(a, in); break;
    case IR_LABEL: frag_allocator_label(a, in->label); break;
    case IR_HEADER: frag_allocator_loop(a, in->label); break;
    case IR_WATCH: allocate_watch(a, in); break;
    case IR_CALL:
    case IR_SERVE: frag_allocator_spill(a, a->file.used); /* fall through */
    default: allocate_operation(a, in);
    }
    for (int i = 0; i < 3 && in->operands[i]; i++) free_slot_if_last(a, in->operands[i]);
    if (in->result) free_slot_if_last(a, in->result);
}

static void walk(allocator *a) {
    a->file = (register_file){0};
    a->reachable = true;
    a->cold.count = a->free_slots.count = 0;
    for (a->position = 0; a->position < a->p->code.count; a->position++)
        allocate_instruction(a, &a->p->code.items[a->position]);
}

void frag_mir_allocate(mir_program *p) {
    allocator *a = &(allocator){.p = p, .values = p->values.items, .out = &p->operations};
    GLSL_RESERVE(p->context, p->allocations, p->values.count);
    a->allocations = p->allocations.items;
    if (!p->labels) p->labels = GLSL_NEW(p->context, label_state, p->functions_label);
    a->labels = p->labels;
    a->next = frag_glsl_alloc(p->context, (size_t)p->code.count, sizeof *a->next);
    GLSL_RESERVE(p->context, p->operations, p->operations.count + 3 * p->code.count / 2);
    if (find_next_uses(a)) { /* a trial, for the loops to learn from */
        const int operations = p->operations.count, scratch = p->scratch_size;
        walk(a);
        p->operations.count = operations, p->scratch_size = scratch;
        find_next_uses(a);
    }
    walk(a);
    for (int i = 0; i < a->cold.count; i++) frag_allocator_emit(a, &a->cold.items[i]);
}
