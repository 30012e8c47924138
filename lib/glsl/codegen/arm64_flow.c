/* Addresses, entries, calls, jumps and counters on arm64. A function gives its frag_outcome in w0.
 * The code suits both Arm's calling convention and Apple's, which also wants a frame record in
 * every function. */
#include "glsl/codegen/arm64.h"

enum { FRAME_POINTER = 29, STACK = 31 };
enum { IF_MINUS = 4, IF_PLUS = 5, IF_GREATER = 12 };

#define LOAD_32 0xb9400000
#define STORE_32 0xb9000000
#define LOAD_64 0xf9400000
#define STORE_64 0xf9000000
#define ADD_IMMEDIATE 0x91000000
#define ADD_64 0x8b000000
#define MOVE_64 0xaa0003e0
#define BRANCH 0x14000000
#define BRANCH_AND_LINK 0x94000000
#define BRANCH_IF 0x54000000
#define BRANCH_IF_ZERO 0xb4000000   /* and with bit 24, if not */
#define BRANCH_IF_FAILED 0x35000000 /* cbnz w0 */

bool frag_arm64_patch(uint8_t *jump, int distance) {
    const bool conditional = (jump[3] & 0x7c) != BRANCH >> 24;
    const int words = distance / 4, reach = conditional ? 1 << 18 : 1 << 25;
    const uint32_t field = ((uint32_t)words & (2U * (unsigned)reach - 1)) << (conditional ? 5 : 0);
    for (int i = 0; i < 4; i++) jump[i] |= (uint8_t)(field >> 8 * i);
    return words >= -reach && words < reach;
}

/* Past a megabyte, the opposite condition skips a jump that reaches farther. */
static void branch_if(assembler *a, uint32_t instruction, int label) {
    if (a->far)
        put_word(a, (instruction ^ (instruction >> 24 == BRANCH_IF >> 24 ? 1 : 1 << 24)) | 2 << 5);
    frag_put_jump(a, a->far ? BRANCH : instruction, label);
}

static void set(assembler *a, int reg, uint32_t number) {
    arm64_put(a, 0x52800000, reg, (int)(number & 0xffff), 0);                /* movz */
    if (number >> 16) arm64_put(a, 0x72a00000, reg, (int)(number >> 16), 0); /* movk */
}

static void add_immediate(assembler *a, int to, int from, uint32_t number) {
    arm64_put(a, ADD_IMMEDIATE | number << 10, to, from, 0);
}

int frag_arm64_address(assembler *a, mir_location at) {
    int reg = arm64_base(at.base);
    if (at.offset >= 1 << 12) {
        set(a, ARM64_ADDRESS, (uint32_t)at.offset);
        arm64_put(a, ADD_64, ARM64_ADDRESS, reg, ARM64_ADDRESS);
    } else if (at.offset) {
        add_immediate(a, ARM64_ADDRESS, reg, (uint32_t)at.offset);
    }
    if (at.offset) reg = ARM64_ADDRESS;
    if (at.index) arm64_put(a, ADD_64, ARM64_ADDRESS, reg, arm64_index(at.index));
    return at.index ? ARM64_ADDRESS : reg;
}

void frag_arm64_access(assembler *a, uint32_t opcode, int size, int reg, mir_location at) {
    const int near = at.offset % (size << 12);
    at.offset -= near;
    arm64_put(a, opcode | (uint32_t)(near / size) << 10, reg, frag_arm64_address(a, at), 0);
}

/* Takes a number from a word or two of memory, and sets the flags. */
static void subtract(assembler *a, mir_location from, int size, uint32_t number) {
    frag_arm64_access(a, size == 8 ? LOAD_64 : LOAD_32, size, ARM64_WORD, from);
    set(a, ARM64_ADDRESS, number);
    arm64_put(a, size == 8 ? 0xeb000000 : 0x6b000000, ARM64_WORD, ARM64_WORD,
              ARM64_ADDRESS); /* subs */
    frag_arm64_access(a, size == 8 ? STORE_64 : STORE_32, size, ARM64_WORD, from);
}

/* stp or ldp of two registers in a row, at a number of bytes from the stack pointer. */
static void pair(assembler *a, uint32_t opcode, int first, int offset) {
    put_word(a, opcode | ((uint32_t)(offset / 8) & 127) << 15 | (uint32_t)(first + 1) << 10 |
                    STACK << 5 | (uint32_t)first);
}

static void open_frame(assembler *a, int size) {
    pair(a, 0xa9800000, FRAME_POINTER, -size);
    add_immediate(a, FRAME_POINTER, STACK, 0);
}

static void close_frame(assembler *a, int size) {
    pair(a, 0xa8c00000, FRAME_POINTER, size);
    put_word(a, 0xd65f03c0); /* ret */
}

/* The callee preserves the bases, and the lower halves of v8 to v15. */
static void copy_saved(assembler *a, bool load) {
    const uint32_t direction = load ? 1 << 22 : 0;
    for (int i = 0; i < 6; i += 2)
        pair(a, 0xa9000000 | direction, arm64_base(MIR_SCRATCH) + i, 16 + 8 * i);
    for (int i = 0; i < 8; i += 2) pair(a, 0x6d000000 | direction, 8 + i, 64 + 8 * i);
}

static void batch(assembler *a, const mir_operation *o) {
    const int again = o->label, done = again + 1, frame = 128;
    open_frame(a, frame);
    copy_saved(a, false);
    arm64_put(a, MOVE_64, arm64_base(MIR_SCRATCH), 0, 0);
    for (mir_base base = MIR_CONSTANTS; base <= MIR_LAST_BASE; base++)
        frag_arm64_access(a, LOAD_64, 8, arm64_base(base), frag_machine_pointer(base));
    put_label(a, again);
    frag_put_jump(a, BRANCH_AND_LINK, (int)o->detail);
    branch_if(a, BRANCH_IF_FAILED, done);
    for (mir_base base = MIR_INPUTS; base <= MIR_Y_INPUTS; base++)
        add_immediate(a, arm64_base(base), arm64_base(base), 4 * o->value);
    subtract(a, IN_RUN(run.count), 4, o->value);
    branch_if(a, BRANCH_IF | IF_GREATER, again);
    put_label(a, done);
    copy_saved(a, true);
    close_frame(a, frame);
}

static void serve(assembler *a, const mir_operation *o) {
    arm64_put(a, MOVE_64, 0, 0, arm64_base(MIR_SCRATCH));
    set(a, 1, o->value);
    set(a, 2, o->detail);
    frag_arm64_access(a, LOAD_64, 8, ARM64_WORD, IN_RUN(serve));
    arm64_put(a, 0xd63f0000, 0, ARM64_WORD, 0); /* blr */
    if (o->label) branch_if(a, BRANCH_IF_FAILED, o->label);
}

static void branch(assembler *a, const mir_operation *o) {
    const int lanes = o->operands[0].reg, spare = a->target->spare[0];
    arm64_put(a, 0x6ea0a400, spare, lanes, lanes);  /* umaxp */
    arm64_put(a, 0x9e660000, ARM64_WORD, spare, 0); /* fmov */
    branch_if(a, BRANCH_IF_ZERO | (o->op == IR_GOTO_IF ? 1 << 24 : 0) | ARM64_WORD, o->label);
}

void frag_arm64_encode_flow(assembler *a, const mir_operation *o) {
    switch (o->op) {
    case IR_BATCH: batch(a, o); break;
    case IR_ENTER:
        put_label(a, o->label);
        open_frame(a, 16);
        break;
    case IR_RETURN:
        set(a, 0, FRAG_FINISHED);
        put_label(a, o->label);
        close_frame(a, 16);
        break;
    case IR_CALL:
        frag_put_jump(a, BRANCH_AND_LINK, (int)o->value);
        branch_if(a, BRANCH_IF_FAILED, o->label);
        break;
    case IR_SERVE: serve(a, o); break;
    case IR_GOTO: frag_put_jump(a, BRANCH, o->label); break;
    case IR_START_COUNT:
        set(a, ARM64_WORD, FRAG_PORTED_MAX_ITERATIONS + 1);
        frag_arm64_access(a, STORE_32, 4, ARM64_WORD, o->operands[0]);
        break;
    case IR_COUNT:
        set(a, 0, o->value);
        subtract(a, o->operands[0], 4, 1);
        branch_if(a, BRANCH_IF | IF_MINUS, o->label);
        break;
    case IR_SPEND:
    case IR_WATCH:
        subtract(a, IN_RUN(run.fuel), 8, o->value);
        if (o->op == IR_WATCH) branch_if(a, BRANCH_IF | IF_PLUS, o->label);
        break;
    default: branch(a, o);
    }
}
