#include "glsl/codegen/x86.h"

/* Both calling conventions preserve these. */
int frag_x86_base(mir_base base) {
    static const int registers[] = {
        [MIR_NOWHERE] = RSP, [MIR_SCRATCH] = RBX, [MIR_CONSTANTS] = RBP, [MIR_STATE] = R13,
        [MIR_INPUTS] = R14,  [MIR_OUTPUTS] = R15, [MIR_Y_INPUTS] = R12};
    return registers[base];
}

/* Neither does with these. RSP is how the encoding says that there is no index. */
int frag_x86_index(int index) {
    static const int registers[MIR_INDICES + 1] = {RSP, RAX, RCX, R8, R9, R10, R11};
    return registers[index];
}

static unsigned bit_of(int number, int which) { return (unsigned)number >> which & 1; }

static int rm_register(mir_location rm) {
    return mir_is_memory(rm) ? frag_x86_base(rm.base) : rm.reg % MIR_FIRST_MASK;
}

/* ModRM, SIB and displacement. A short displacement counts in units of `unit` bytes. */
static void put_operands(assembler *a, int reg, mir_location rm, int vector_index, int unit) {
    enum { HAS_SIB = 4, TIMES_4 = 2 };
    const unsigned base = (unsigned)rm_register(rm) & 7, middle = ((unsigned)reg & 7) << 3;
    if (!mir_is_memory(rm)) {
        put_byte(a, 0xc0 | middle | base);
        return;
    }
    const bool sib = rm.index || vector_index || base == HAS_SIB;
    const bool small = rm.offset % unit == 0 && rm.offset / unit == (int8_t)(rm.offset / unit);
    put_byte(a, (small ? 0x40 : 0x80) | middle | (sib ? HAS_SIB : base));
    if (vector_index)
        put_byte(a, TIMES_4 << 6 | ((unsigned)(vector_index - 1) & 7) << 3 | base);
    else if (sib)
        put_byte(a, ((unsigned)frag_x86_index(rm.index) & 7) << 3 | base);
    if (small)
        put_byte(a, (unsigned)(rm.offset / unit));
    else
        put_word(a, (uint32_t)rm.offset);
}

/* Both prefixes store the registers' upper bits inverted. */
void frag_x86_vector(assembler *a, x86_vector v) {
    const int reg = v.reg % MIR_FIRST_MASK, vvvv = v.vvvv % MIR_FIRST_MASK, rm = rm_register(v.rm);
    const bool memory = mir_is_memory(v.rm), broadcast = memory && v.rm.splat && !v.one_word;
    const int index = v.vector_index ? v.vector_index - 1 : frag_x86_index(v.rm.index);
    const unsigned map = v.opcode >> 8 & 3, prefix = v.opcode >> 10;
    const unsigned x = memory ? bit_of(index, 3) : bit_of(rm, 4);
    const unsigned rxb = (bit_of(reg, 3) << 7 | x << 6 | bit_of(rm, 3) << 5) ^ 0xe0;
    const unsigned sources = (~(unsigned)vvvv & 15) << 3 | prefix;
    int unit = 1;
    if (v.length == ZMM || v.evex) {
        put_byte(a, 0x62);
        put_byte(a, rxb | bit_of(~reg, 4) << 4 | map);
        put_byte(a, (unsigned)v.quad << 7 | sources | 4);
        put_byte(a, v.length << 5 | (unsigned)broadcast << 4 | bit_of(~(vvvv | index), 4) << 3 |
                        (unsigned)v.mask % MIR_FIRST_MASK);
        unit = broadcast || v.one_word ? 4 : 16 << v.length;
    } else if ((rxb & 0x60) == 0x60 && map == X86_0F >> 8) {
        put_byte(a, 0xc5);
        put_byte(a, (rxb & 0x80) | sources | v.length << 2);
    } else {
        put_byte(a, 0xc4);
        put_byte(a, rxb | map);
        put_byte(a, sources | v.length << 2);
    }
    put_byte(a, v.opcode);
    put_operands(a, reg, v.rm, v.vector_index, unit);
}

void frag_x86_general(assembler *a, bool quad, unsigned opcode, int reg, mir_location rm) {
    const unsigned rex = (unsigned)quad << 3 | bit_of(reg, 3) << 2 |
                         bit_of(frag_x86_index(rm.index), 3) << 1 | bit_of(rm_register(rm), 3);
    if (rex) put_byte(a, 0x40 | rex);
    put_byte(a, opcode);
    put_operands(a, reg, rm, 0, 1);
}
