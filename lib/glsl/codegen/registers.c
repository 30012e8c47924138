/* The allocator's books: which value is in which register, and in which spill slot. */
#include "glsl/codegen/allocate.h"

void frag_allocator_emit(allocator *a, const mir_operation *operation) {
    GLSL_PUSH(a->p->context, *a->out, *operation);
}

void frag_allocator_move(allocator *a, mir_location to, mir_location from) {
    frag_allocator_emit(a, &(mir_operation){IR_MOVE, to, .operands = {from}});
}

mir_location frag_allocator_home(allocator *a, int value) {
    mir_location *home = &a->values[value].home;
    if (home->base) return *home;
    home->base = MIR_SCRATCH;
    home->offset = a->free_slots.count
                       ? a->free_slots.items[--a->free_slots.count]
                       : (a->p->scratch_size += 4 * a->p->target->lanes) - 4 * a->p->target->lanes;
    return *home;
}

uint64_t frag_allocator_class(const allocator *a, int value) {
    const uint64_t vectors = bit(MIR_FIRST_MASK) - 1;
    return a->p->target->registers & (a->values[value].is_mask ? ~vectors : vectors);
}

void frag_allocator_assign(allocator *a, int value, int reg, bool dirty) {
    a->allocations[value].reg = a->allocations[value].preferred = (int16_t)reg;
    a->file.holds[reg] = value;
    a->file.used |= bit(reg);
    if (dirty) a->file.dirty |= bit(reg);
}

void frag_allocator_release(allocator *a, int value) {
    const int reg = a->allocations[value].reg;
    if (reg == MIR_IN_MEMORY) return;
    a->allocations[value].reg = MIR_IN_MEMORY;
    a->file.holds[reg] = 0;
    a->file.used &= ~bit(reg);
    a->file.dirty &= ~bit(reg);
}

void frag_allocator_spill(allocator *a, uint64_t registers) {
    FOR_EACH_REGISTER (reg, registers & a->file.used) {
        const int value = a->file.holds[reg];
        if (a->file.dirty >> reg & 1)
            frag_allocator_move(a, frag_allocator_home(a, value), mir_in_register((int)reg));
        frag_allocator_release(a, value);
        a->allocations[value].evicted_at = a->position;
    }
}

/* A value that needs no store to be dropped counts as farther away. */
static int cheapest_to_evict(const allocator *a, uint64_t candidates) {
    int best = 0;
    int64_t farthest = -1;
    FOR_EACH_REGISTER (reg, candidates) {
        int64_t distance = a->allocations[a->file.holds[reg]].next - a->position;
        if (!(a->file.dirty >> reg & 1)) distance *= 4;
        if (distance > farthest) farthest = distance, best = (int)reg;
    }
    return best;
}

int frag_allocator_take(allocator *a, int value, uint64_t avoid) {
    const uint64_t candidates = frag_allocator_class(a, value) & ~avoid;
    const uint64_t empty = candidates & ~a->file.used;
    const int preferred = a->allocations[value].preferred;
    if (preferred >= 0 && empty >> preferred & 1) return preferred;
    if (empty) return lowest(empty);
    const int reg = cheapest_to_evict(a, candidates);
    frag_allocator_spill(a, bit(reg));
    return reg;
}
