/* What the two halves of the arm64 encoder share. Every instruction is one word, as in Arm's
 * Architecture Reference Manual. */
#ifndef FRAG_GLSL_ARM64_H
#define FRAG_GLSL_ARM64_H

#include "glsl/codegen/machine.h"

/* General registers that any operation may use. None is x18, which Apple and Windows reserve. */
enum { ARM64_WORD = 10, ARM64_ADDRESS = 11 };

static inline int arm64_index(int index) { return 2 + index; }

/* The bases are x19 and up, which a callee preserves. */
static inline int arm64_base(mir_base base) { return 18 + (int)base; }

static inline void arm64_put(assembler *a, uint32_t opcode, int d, int n, int m) {
    put_word(a, opcode | (uint32_t)m << 16 | (uint32_t)n << 5 | (uint32_t)d);
}

/* arm64_flow.c */

/* Gives a register that holds a location's address. */
int frag_arm64_address(assembler *a, mir_location at);

/* A load or a store of `size` bytes, whose opcode takes an unsigned offset. */
void frag_arm64_access(assembler *a, uint32_t opcode, int size, int reg, mir_location at);

void frag_arm64_encode_flow(assembler *a, const mir_operation *o);
bool frag_arm64_patch(uint8_t *jump, int distance);

#endif
