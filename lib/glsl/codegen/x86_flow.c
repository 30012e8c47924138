/* Entries, calls, jumps and counters on x86-64. A function gives its frag_outcome in edx. */
#include "glsl/codegen/x86.h"

enum { ADD = 0, SUB = 5 }; /* in the `reg` field of 0x81 */
enum { IF_ZERO = 4, IF_NOT_ZERO = 5, IF_SIGN = 8, IF_NOT_SIGN = 9, IF_GREATER = 15 };
enum { STORE = 0x89, LOAD = 0x8b, CALL = 0xe8, JUMP = 0xe9, RET = 0xc3 };

/* Windows wants 32 bytes under a return address, and 8 more align the stack. */
enum { FRAME = 40, FIRST_SAVED_XMM = 6, SAVED_XMMS = 10 };

static const int *arguments(const assembler *a) {
    static const int system_v[] = {RDI, RSI, RDX}, windows[] = {RCX, RDX, R8};
    return a->abi == ABI_WINDOWS_X64 ? windows : system_v;
}

bool frag_x86_patch(uint8_t *jump, int distance) {
    for (int i = 0; i < 4; i++) jump[i] = (uint8_t)((uint32_t)(distance - 4) >> 8 * i);
    return true;
}

static void jump(assembler *a, unsigned opcode, int label) {
    put_byte(a, opcode);
    frag_put_jump(a, 0, label);
}

static void jump_if(assembler *a, unsigned condition, int label) {
    put_byte(a, 0x0f);
    jump(a, 0x80 | condition, label);
}

static void immediate(assembler *a, bool quad, int operation, mir_location to, uint32_t number) {
    frag_x86_general(a, quad, 0x81, operation, to);
    put_word(a, number);
}

static void set(assembler *a, mir_location to, uint32_t number) {
    frag_x86_general(a, false, 0xc7, 0, to);
    put_word(a, number);
}

static void push_or_pop(assembler *a, unsigned opcode, int reg) {
    if (reg >= R8) put_byte(a, 0x41);
    put_byte(a, opcode | ((unsigned)reg & 7));
}

static void test_outcome(assembler *a) {
    frag_x86_general(a, false, 0x85, RDX, mir_in_register(RDX));
}

/* Windows has the callee preserve xmm6 to xmm15. */
static void copy_saved_xmms(assembler *a, unsigned opcode) {
    for (int i = 0; a->abi == ABI_WINDOWS_X64 && i < SAVED_XMMS; i++)
        frag_x86_vector(a, (x86_vector){X86_0F | opcode, XMM, FIRST_SAVED_XMM + i,
                                        .rm = {MIR_IN_MEMORY, MIR_NOWHERE, .offset = 16 * i}});
}

static void open_batch(assembler *a) {
    put_word(a, 0xfa1e0ff3); /* endbr64, as C calls this through a pointer */
    for (mir_base base = MIR_SCRATCH; base <= MIR_LAST_BASE; base++)
        push_or_pop(a, 0x50, frag_x86_base(base));
    immediate(a, true, SUB, mir_in_register(RSP), 16 * SAVED_XMMS + 8);
    copy_saved_xmms(a, 0x11);
    frag_x86_general(a, true, STORE, arguments(a)[0], mir_in_register(RBX));
    for (mir_base base = MIR_CONSTANTS; base <= MIR_LAST_BASE; base++)
        frag_x86_general(a, true, LOAD, frag_x86_base(base), frag_machine_pointer(base));
}

static void close_batch(assembler *a) {
    frag_x86_general(a, false, STORE, RDX, mir_in_register(RAX));
    put_byte(a, 0xc5), put_byte(a, 0xf8), put_byte(a, 0x77); /* vzeroupper */
    copy_saved_xmms(a, 0x10);
    immediate(a, true, ADD, mir_in_register(RSP), 16 * SAVED_XMMS + 8);
    for (mir_base base = MIR_LAST_BASE; base >= MIR_SCRATCH; base--)
        push_or_pop(a, 0x58, frag_x86_base(base));
    put_byte(a, RET);
}

static void batch(assembler *a, const mir_operation *o) {
    const int again = o->label, done = again + 1, function = (int)o->detail;
    open_batch(a);
    put_label(a, again);
    jump(a, CALL, function);
    test_outcome(a);
    jump_if(a, IF_NOT_ZERO, done);
    for (mir_base base = MIR_INPUTS; base <= MIR_Y_INPUTS; base++)
        immediate(a, true, ADD, mir_in_register(frag_x86_base(base)), 4 * o->value);
    immediate(a, false, SUB, IN_RUN(run.count), o->value);
    jump_if(a, IF_GREATER, again);
    put_label(a, done);
    close_batch(a);
}

static void serve(assembler *a, const mir_operation *o) {
    frag_x86_general(a, true, STORE, RBX, mir_in_register(arguments(a)[0]));
    set(a, mir_in_register(arguments(a)[1]), o->value);
    set(a, mir_in_register(arguments(a)[2]), o->detail);
    frag_x86_general(a, false, 0xff, 2, IN_RUN(serve)); /* call */
    if (!o->label) return;
    frag_x86_general(a, false, STORE, RAX, mir_in_register(RDX));
    test_outcome(a);
    jump_if(a, IF_NOT_ZERO, o->label);
}

static void branch(assembler *a, const mir_operation *o) {
    enum {
        KORTESTW = X86_0F | 0x98,
        VPTEST = X86_66 | X86_0F38 | 0x17,
        VPTESTMD = X86_66 | X86_0F38 | 0x27
    };
    const mir_location lanes = o->operands[0];
    if (machine_has_masks(a->target)) {
        const int mask = lanes.reg >= MIR_FIRST_MASK ? lanes.reg : a->target->spare[1];
        if (mask != lanes.reg)
            frag_x86_vector(a, (x86_vector){VPTESTMD, ZMM, mask, lanes.reg, .rm = lanes});
        frag_x86_vector(a, (x86_vector){KORTESTW, XMM, mask, .rm = mir_in_register(mask)});
    } else {
        frag_x86_vector(a, (x86_vector){VPTEST, YMM, lanes.reg, .rm = lanes});
    }
    jump_if(a, o->op == IR_GOTO_IF ? IF_NOT_ZERO : IF_ZERO, o->label);
}

void frag_x86_encode_flow(assembler *a, const mir_operation *o) {
    switch (o->op) {
    case IR_BATCH: batch(a, o); break;
    case IR_ENTER:
        put_label(a, o->label);
        immediate(a, true, SUB, mir_in_register(RSP), FRAME);
        break;
    case IR_RETURN:
        set(a, mir_in_register(RDX), FRAG_FINISHED);
        put_label(a, o->label);
        immediate(a, true, ADD, mir_in_register(RSP), FRAME);
        put_byte(a, RET);
        break;
    case IR_CALL:
        jump(a, CALL, (int)o->value);
        test_outcome(a);
        jump_if(a, IF_NOT_ZERO, o->label);
        break;
    case IR_SERVE: serve(a, o); break;
    case IR_GOTO: jump(a, JUMP, o->label); break;
    case IR_START_COUNT: set(a, o->operands[0], FRAG_PORTED_MAX_ITERATIONS + 1); break;
    case IR_COUNT:
        set(a, mir_in_register(RDX), o->value);
        immediate(a, false, SUB, o->operands[0], 1);
        jump_if(a, IF_SIGN, o->label);
        break;
    case IR_SPEND:
    case IR_WATCH:
        immediate(a, true, SUB, IN_RUN(run.fuel), o->value);
        if (o->op == IR_WATCH) jump_if(a, IF_NOT_SIGN, o->label);
        break;
    default: branch(a, o);
    }
}
