/* Vector operations in NEON. */
#include "glsl/codegen/arm64.h"

typedef enum shape {
    SPECIAL,
    UNARY,
    BINARY,
    REVERSED,    /* the instruction takes b and then a */
    FUSED,       /* adds to its result */
    SHIFT_RIGHT, /* shifts left by the negated count */
} shape;

typedef struct instruction {
    shape shape;
    uint32_t opcode;
} instruction;

#define FCMGT 0x6ea0e400
#define ORR 0x4ea01c00
#define BSL 0x6e601c00
#define USHL 0x6ea04400
#define SHL 0x4f205400

/* clang-format off */
static const instruction instructions[IR_OP_COUNT] = {
    [IR_ADD]       = {BINARY,      0x4e20d400}, /* fadd */
    [IR_SUB]       = {BINARY,      0x4ea0d400}, /* fsub */
    [IR_MUL]       = {BINARY,      0x6e20dc00}, /* fmul */
    [IR_DIV]       = {BINARY,      0x6e20fc00}, /* fdiv */
    [IR_FMA]       = {FUSED,       0x4e20cc00}, /* fmla */
    [IR_FNMA]      = {FUSED,       0x4ea0cc00}, /* fmls */
    [IR_NEG]       = {UNARY,       0x6ea0f800}, /* fneg */
    [IR_ABS]       = {UNARY,       0x4ea0f800}, /* fabs */
    [IR_SQRT]      = {UNARY,       0x6ea1f800}, /* fsqrt */
    [IR_ROUND]     = {UNARY,       0x4e218800}, /* frintn */
    [IR_FLOOR]     = {UNARY,       0x4e219800}, /* frintm */
    [IR_CEIL]      = {UNARY,       0x4ea18800}, /* frintp */
    [IR_TRUNC]     = {UNARY,       0x4ea19800}, /* frintz */
    [IR_MIN_NUMBER] = {BINARY,     0x4ea0c400}, /* fminnm */
    [IR_MAX_NUMBER] = {BINARY,     0x4e20c400}, /* fmaxnm */
    [IR_LT]        = {REVERSED,    FCMGT},
    [IR_LE]        = {REVERSED,    0x6e20e400}, /* fcmge */
    [IR_EQ]        = {BINARY,      0x4e20e400}, /* fcmeq */
    [IR_IADD]      = {BINARY,      0x4ea08400}, /* add */
    [IR_ISUB]      = {BINARY,      0x6ea08400}, /* sub */
    [IR_IMUL]      = {BINARY,      0x4ea09c00}, /* mul */
    [IR_IAND]      = {BINARY,      0x4e201c00}, /* and */
    [IR_IOR]       = {BINARY,      ORR},
    [IR_IXOR]      = {BINARY,      0x6e201c00}, /* eor */
    [IR_SHL]       = {BINARY,      USHL},
    [IR_SHR]       = {SHIFT_RIGHT, USHL},
    [IR_SAR]       = {SHIFT_RIGHT, 0x4ea04400}, /* sshl */
    [IR_ILT]       = {REVERSED,    0x4ea03400}, /* cmgt */
    [IR_ULT]       = {REVERSED,    0x6ea03400}, /* cmhi */
    [IR_IEQ]       = {BINARY,      0x6ea08c00}, /* cmeq */
    [IR_IMIN]      = {BINARY,      0x4ea06c00}, /* smin */
    [IR_IMAX]      = {BINARY,      0x4ea06400}, /* smax */
    [IR_UMIN]      = {BINARY,      0x6ea06c00}, /* umin */
    [IR_FROM_INT]  = {UNARY,       0x4e21d800}, /* scvtf */
    [IR_FROM_UINT] = {UNARY,       0x6e21d800}, /* ucvtf */
    [IR_TO_INT]    = {UNARY,       0x4ea1b800}, /* fcvtzs, which saturates and takes NaN to 0 */
    [IR_AND]       = {BINARY,      0x4e201c00}, /* and */
    [IR_AND_NOT]   = {BINARY,      0x4e601c00}, /* bic */
    [IR_OR]        = {BINARY,      ORR},
    [IR_XOR]       = {BINARY,      0x6e201c00}, /* eor */
    [IR_NOT]       = {UNARY,       0x6e205800}, /* not */
};
/* clang-format on */

static bool has(ir_op op) { return instructions[op].shape != SPECIAL; }

static mir_form form_of(const machine_target *target, ir_op op) {
    enum { A = 1, B = 2, C = 4 };
    (void)target;
    switch (op) {
    case IR_FMA:
    case IR_FNMA: return (mir_form){.tied = C, .apart = A | B};
    case IR_SELECT: return (mir_form){.tied = A | B | C};
    case IR_LESSER:
    case IR_GREATER: return (mir_form){.apart = A | B};
    case IR_GATHER: return (mir_form){.in_memory = B, .apart = A};
    case IR_SCATTER: return (mir_form){.in_memory = C};
    case IR_START_COUNT:
    case IR_COUNT: return (mir_form){.in_memory = A};
    default: return (mir_form){0};
    }
}

static void copy(assembler *a, int to, int from) {
    if (to != from) arm64_put(a, ORR, to, from, from);
}

static void move(assembler *a, mir_location to, mir_location from) {
    if (mir_is_memory(to))
        frag_arm64_access(a, 0x3d800000, 16, from.reg, to); /* str */
    else if (!mir_is_memory(from))
        copy(a, to.reg, from.reg);
    else if (from.splat)
        arm64_put(a, 0x4d40c800, to.reg, frag_arm64_address(a, from), 0); /* ld1r */
    else
        frag_arm64_access(a, 0x3dc00000, 16, to.reg, from); /* ldr */
}

/* There is a form for the result to overwrite each of the three. */
static void select(assembler *a, int result, int mask, int yes, int no) {
    if (result == no) {
        arm64_put(a, 0x6ea01c00, result, yes, mask); /* bit */
    } else if (result == yes) {
        arm64_put(a, 0x6ee01c00, result, no, mask); /* bif */
    } else {
        copy(a, result, mask);
        arm64_put(a, BSL, result, yes, no);
    }
}

/* `order` is one of the six in <softfrag/lanes/derivatives.h>. */
static uint32_t swizzle_opcode(uint32_t order) {
    switch (order) {
    case 0xa0: return 0x4e802800; /* 0 0 2 2: trn1 */
    case 0xf5: return 0x4e806800; /* 1 1 3 3: trn2 */
    case 0x44: return 0x4ec03800; /* 0 1 0 1: zip1 */
    case 0xee: return 0x4ec07800; /* 2 3 2 3: zip2 */
    case 0x4e: return 0x6e004000; /* 2 3 0 1: ext */
    default: return 0;            /* 1 0 3 2: rev64, which has one operand */
    }
}

/* Loads or stores each lane of `words` at its own index. */
static void each_lane(assembler *a, uint32_t opcode, int words, int indices, mir_location list) {
    const int base = frag_arm64_address(a, list);
    for (int lane = 0; lane < 4; lane++) {
        arm64_put(a, 0x0e043c00, ARM64_WORD, indices, lane << 3); /* umov */
        arm64_put(a, 0x8b000800, ARM64_WORD, base, ARM64_WORD);   /* add, times 4 */
        arm64_put(a, opcode | (uint32_t)((lane >> 1) << 30 | (lane & 1) << 12), words, ARM64_WORD,
                  0);
    }
}

static void special(assembler *a, const mir_operation *o) {
    const int r = o->result.reg, x = o->operands[0].reg, y = o->operands[1].reg;
    const int spare = a->target->spare[0], count = (int)o->value;
    const int index = arm64_index((int)o->detail);
    switch (o->op) {
    case IR_MOVE: move(a, o->result, o->operands[0]); break;
    case IR_FIRST_LANE: arm64_put(a, 0x4e040400, r, x, 0); break; /* dup */
    case IR_SELECT: select(a, r, x, y, o->operands[2].reg); break;
    case IR_LESSER: /* fmin would give NaN, and treat the zeros differently */
    case IR_GREATER:
        arm64_put(a, FCMGT, r, o->op == IR_LESSER ? y : x, o->op == IR_LESSER ? x : y);
        arm64_put(a, BSL, r, x, y);
        break;
    case IR_UMUL_HIGH:
        arm64_put(a, 0x2ea0c000, spare, x, y); /* umull */
        arm64_put(a, 0x6ea0c000, r, x, y);     /* umull2 */
        arm64_put(a, 0x4e805800, r, spare, r); /* uzp2 */
        break;
    case IR_SHL_BY: arm64_put(a, SHL, r, x, count); break;
    /* A shift to the right is by 1 to 32, so one to the left stands in for 0. */
    case IR_SHR_BY: arm64_put(a, count ? 0x6f200400 : SHL, r, x, -count & 31); break;
    case IR_SAR_BY: arm64_put(a, count ? 0x4f200400 : SHL, r, x, -count & 31); break;
    case IR_SWIZZLE:
        if (swizzle_opcode(o->value))
            arm64_put(a, swizzle_opcode(o->value), r, x, x);
        else
            arm64_put(a, 0x4ea00800, r, x, 0);
        break;
    case IR_SET_INDEX:
        arm64_put(a, 0x1e260000, index, x, 0);                             /* fmov */
        arm64_put(a, 0x2a0003e0 | (uint32_t)count << 10, index, 0, index); /* orr, shifted */
        break;
    case IR_GATHER: each_lane(a, 0x0d408000, r, x, o->operands[1]); break;  /* ld1 */
    case IR_SCATTER: each_lane(a, 0x0d008000, y, x, o->operands[2]); break; /* st1 */
    default: frag_arm64_encode_flow(a, o);
    }
}

static void encode(assembler *a, const mir_operation *o) {
    const instruction *how = &instructions[o->op];
    const int r = o->result.reg, x = o->operands[0].reg, y = o->operands[1].reg;
    switch (how->shape) {
    case SPECIAL: special(a, o); break;
    case UNARY: arm64_put(a, how->opcode, r, x, 0); break;
    case REVERSED: arm64_put(a, how->opcode, r, y, x); break;
    case FUSED: copy(a, r, o->operands[2].reg); /* fall through */
    case BINARY: arm64_put(a, how->opcode, r, x, y); break;
    case SHIFT_RIGHT:
        arm64_put(a, 0x6ea0b800, a->target->spare[0], y, 0); /* neg */
        arm64_put(a, how->opcode, r, x, a->target->spare[0]);
        break;
    }
}

const machine_target frag_machine_neon = {
    .passes = {has, .inline_budget = 4000, .separates = true, .scalarizes = true},
    .lanes = 4,
    .registers = 0x7fffffff,
    .spare = {31},
    .run_cost = 12,
    .form = form_of,
    .encode = encode,
    .patch = frag_arm64_patch};
