/* Instruction selection. A register that varies becomes a value for each vector. Whatever is in
 * memory becomes a resident value, so that loads and stores are moves, and the allocator can leave
 * an operand where it is. */
#ifndef FRAG_GLSL_SELECT_H
#define FRAG_GLSL_SELECT_H

#include "glsl/codegen/machine.h"

typedef struct selector {
    mir_program *p;
    int exit;        /* the function's label for failures */
    const int bytes; /* in a vector */
    struct {
        int value, shift;
    } indices[MIR_INDICES]; /* what SET_INDEX has put in each */
    int next_index;         /* to replace */
    int zeros, ones;        /* those constants, once they are needed */
} selector;

enum { LANE_INDICES = 1 }; /* the first value, and the first constant */

/* select_values.c */

void frag_select_emit(selector *s, mir_instruction instruction);
#define EMIT(opcode, ...) frag_select_emit(s, (mir_instruction){IR_##opcode, __VA_ARGS__})

int frag_mir_value(mir_program *p, mir_value value);
int frag_select_constant(selector *s, uint32_t bits);

/* Of a register of the linear form; 0 for none. */
int frag_select_value(selector *s, int number, int vector);

static inline int temporary(selector *s) { return frag_mir_value(s->p, (mir_value){0}); }

static inline int resident(selector *s, mir_location home) {
    return frag_mir_value(s->p, (mir_value){home, .resident = true});
}

static inline int vector_at(selector *s, mir_base base, int offset) {
    return resident(s, (mir_location){.base = (uint8_t)base, .offset = offset});
}

static inline int word_at(selector *s, mir_base base, size_t offset) {
    return resident(s, (mir_location){.base = (uint8_t)base, .splat = true, .offset = (int)offset});
}

static inline const lir_register *operand_of(const selector *s, const lir_instruction *in, int i) {
    return &s->p->linear->registers.items[in->operands[i]];
}

static inline int operand(selector *s, const lir_instruction *in, int i, int vector) {
    return frag_select_value(s, in->operands[i], vector);
}

/* select_arrays.c */

void frag_select_read(selector *s, const lir_instruction *in, int result, int vector);
void frag_select_store(selector *s, const lir_instruction *in, int vector);
void frag_select_clear(selector *s, const lir_instruction *in);

/* select_truths.c */

void frag_select_comparison(selector *s, const lir_instruction *in, int result, int vector);
void frag_select_logic(selector *s, const lir_instruction *in, int result, int vector);
void frag_select_move(selector *s, int result, int value);
void frag_select_blend(selector *s, int result, int test, int yes, int no);
void frag_select_choice(selector *s, const lir_instruction *in, int result, int vector);
void frag_select_branch(selector *s, const lir_instruction *in);

#endif
