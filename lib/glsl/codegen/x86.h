/* The formats of x86-64 instructions, as in volume 2 of Intel's manual. */
#ifndef FRAG_GLSL_X86_H
#define FRAG_GLSL_X86_H

#include "glsl/codegen/machine.h"

enum x86_register { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };

/* An opcode's byte, its map and its implied prefix. */
enum { X86_0F = 1 << 8, X86_0F38 = 2 << 8, X86_0F3A = 3 << 8 };
enum { X86_66 = 1 << 10, X86_F3 = 2 << 10, X86_F2 = 3 << 10 };

typedef enum x86_length { XMM, YMM, ZMM } x86_length;

/* A vector instruction. Of the operands, `reg` is mostly the result and `rm` the last. */
typedef struct x86_vector {
    unsigned opcode;
    x86_length length;
    int reg, vvvv; /* an unused `vvvv` is 0 */
    mir_location rm;
    int mask;         /* AVX-512's k1 to k7, or 0 */
    int vector_index; /* one more than the register of a gather's indices, or 0 */
    bool one_word;    /* the memory operand is one word by nature, and needs no broadcast */
    bool quad;        /* its elements have 64 bits, which only EVEX needs to be told */
    bool evex;        /* even though it is not ZMM */
} x86_vector;

int frag_x86_base(mir_base base);
int frag_x86_index(int index);
void frag_x86_vector(assembler *a, x86_vector v);

/* An instruction on general registers. Its opcode is one byte; `reg` may be more of it. */
void frag_x86_general(assembler *a, bool quad, unsigned opcode, int reg, mir_location rm);

/* x86_flow.c: all that is not a vector operation. */
void frag_x86_encode_flow(assembler *a, const mir_operation *o);
bool frag_x86_patch(uint8_t *jump, int distance);

#endif
