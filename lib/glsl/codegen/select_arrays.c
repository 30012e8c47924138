/* Selects the reads and writes of arrays and tables. */
#include "glsl/codegen/select.h"

static uint8_t find_index(selector *s, int value, int shift) {
    for (int i = 0; i < MIR_INDICES; i++)
        if (s->indices[i].value == value && s->indices[i].shift == shift) return (uint8_t)(i + 1);
    const int i = s->next_index++ % MIR_INDICES;
    s->indices[i].value = value, s->indices[i].shift = shift;
    EMIT(SET_INDEX, .operands = {value}, .value = (uint32_t)shift, .detail = (uint32_t)i + 1);
    return (uint8_t)(i + 1);
}

/* The entry at an index that all the lanes share, in a list of words or of vectors. */
static int entry_at(selector *s, const lir_instruction *in, mir_location list) {
    const lir_register *index = operand_of(s, in, 0);
    const int shift = list.splat ? 2 : __builtin_ctz((unsigned)s->bytes);
    if (index->rate == IR_NEVER)
        list.offset += (int)index->value << shift;
    else
        list.index = find_index(s, operand(s, in, 0, 0), shift);
    return resident(s, list);
}

/* Each vector's arrays end with an entry for idle lanes to scatter to. */
static mir_location array_at(const selector *s, int place, int vector) {
    const int entry = vector * (s->p->linear->array_size + 1) + place;
    return (mir_location){.base = MIR_ARRAYS, .offset = entry * s->bytes};
}

/* From an entry of an array to each lane's own word in it. */
static int word_index(selector *s, int index) {
    int shifted = temporary(s), word = temporary(s);
    EMIT(SHL_BY, shifted, {index}, .value = (uint32_t)__builtin_ctz((unsigned)s->p->target->lanes));
    EMIT(IADD, word, .operands = {shifted, LANE_INDICES});
    return word;
}

void frag_select_read(selector *s, const lir_instruction *in, int result, int vector) {
    const bool words = in->op == IR_LOOKUP;
    const mir_location list =
        words ? (mir_location){.base = MIR_STATE, .splat = true, .offset = 4 * in->place}
              : array_at(s, in->place, vector);
    if (operand_of(s, in, 0)->rate != IR_VARYING) {
        EMIT(MOVE, result, .operands = {entry_at(s, in, list)});
        return;
    }
    int index = operand(s, in, 0, vector);
    if (!words) index = word_index(s, index);
    EMIT(GATHER, result, .operands = {index, resident(s, list)});
}

static int blend(selector *s, int mask, int yes, int no) {
    if (!mask) return yes;
    int blended = temporary(s);
    frag_select_blend(s, blended, mask, yes, no);
    return blended;
}

void frag_select_store(selector *s, const lir_instruction *in, int vector) {
    const mir_location list = array_at(s, in->place, vector);
    int x = operand(s, in, 1, vector), mask = operand(s, in, 2, vector);
    if (operand_of(s, in, 0)->rate != IR_VARYING) {
        if (mask) x = blend(s, mask, x, entry_at(s, in, list));
        EMIT(MOVE, entry_at(s, in, list), .operands = {x});
        return;
    }
    int index = operand(s, in, 0, vector);
    if (mask)
        index = blend(s, mask, index,
                      frag_select_constant(s, (uint32_t)(s->p->linear->array_size - in->place)));
    index = word_index(s, index);
    EMIT(SCATTER, .operands = {index, x, resident(s, list)});
}

/* A few entries are not worth a call, which loses every register. */
void frag_select_clear(selector *s, const lir_instruction *in) {
    enum { MOST_STORED = 32 };
    const int size = (int)in->value, zero = size <= MOST_STORED ? frag_select_constant(s, 0) : 0;
    for (int v = 0; v < s->p->linear->vectors; v++) {
        if (!zero)
            EMIT(SERVE, .value = MACHINE_REQUEST(IR_CLEAR, size * s->bytes),
                 .detail = (uint32_t)array_at(s, in->place, v).offset);
        for (int i = 0; zero && i < size; i++)
            EMIT(MOVE, resident(s, array_at(s, in->place + i, v)), .operands = {zero});
    }
}
