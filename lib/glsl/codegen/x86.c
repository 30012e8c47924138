/* Vector operations in AVX2 and AVX-512. Most have one opcode for both, behind a VEX or an EVEX
 * prefix. */
#include "glsl/codegen/x86.h"

typedef enum shape {
    SPECIAL,
    UNARY,
    BINARY,
    COMMUTING,
    REVERSED, /* the instruction takes b and then a */
    FUSED,    /* the opcode is that of the form 132 */
    SHIFT,    /* `suffix` is the rest of the opcode */
    MASKED,   /* a is the mask that the instruction is under */
    ON_MASKS,
} shape;

typedef struct instruction {
    shape shape;
    unsigned opcode;
    int suffix; /* a byte that follows, plus one; or 0 */
    bool only_avx512;
} instruction;

#define PS(byte) (X86_0F | (byte))
#define INT(byte) (X86_66 | X86_0F | (byte))
#define MAP38(byte) (X86_66 | X86_0F38 | (byte))
#define MAP3A(byte) (X86_66 | X86_0F3A | (byte))
#define ROW(kind, ...) \
    { .shape = (kind), __VA_ARGS__ }
#define THEN(byte) .suffix = ((byte) + 1)

/* clang-format off */
static const instruction instructions[IR_OP_COUNT] = {
    [IR_ADD]       = ROW(COMMUTING, PS(0x58)),                        /* vaddps */
    [IR_SUB]       = ROW(BINARY,    PS(0x5c)),                        /* vsubps */
    [IR_MUL]       = ROW(COMMUTING, PS(0x59)),                        /* vmulps */
    [IR_DIV]       = ROW(BINARY,    PS(0x5e)),                        /* vdivps */
    [IR_FMA]       = ROW(FUSED,     MAP38(0x98)),                     /* vfmadd132ps */
    [IR_FMS]       = ROW(FUSED,     MAP38(0x9a)),                     /* vfmsub132ps */
    [IR_FNMA]      = ROW(FUSED,     MAP38(0x9c)),                     /* vfnmadd132ps */
    [IR_SQRT]      = ROW(UNARY,     PS(0x51)),                        /* vsqrtps */
    [IR_ROUND]     = ROW(UNARY,     MAP3A(0x08), THEN(8)),            /* vroundps, vrndscaleps */
    [IR_FLOOR]     = ROW(UNARY,     MAP3A(0x08), THEN(9)),
    [IR_CEIL]      = ROW(UNARY,     MAP3A(0x08), THEN(10)),
    [IR_TRUNC]     = ROW(UNARY,     MAP3A(0x08), THEN(11)),
    [IR_LESSER]    = ROW(BINARY,    PS(0x5d)),                        /* vminps */
    [IR_GREATER]   = ROW(BINARY,    PS(0x5f)),                        /* vmaxps */
    [IR_LT]        = ROW(BINARY,    PS(0xc2), THEN(17)),              /* vcmpps */
    [IR_LE]        = ROW(BINARY,    PS(0xc2), THEN(18)),
    [IR_EQ]        = ROW(COMMUTING, PS(0xc2), THEN(0)),
    [IR_IADD]      = ROW(COMMUTING, INT(0xfe)),                       /* vpaddd */
    [IR_ISUB]      = ROW(BINARY,    INT(0xfa)),                       /* vpsubd */
    [IR_IMUL]      = ROW(COMMUTING, MAP38(0x40)),                     /* vpmulld */
    [IR_IAND]      = ROW(COMMUTING, PS(0x54)),                        /* vandps */
    [IR_IOR]       = ROW(COMMUTING, PS(0x56)),                        /* vorps */
    [IR_IXOR]      = ROW(COMMUTING, PS(0x57)),                        /* vxorps */
    [IR_SHL]       = ROW(BINARY,    MAP38(0x47)),                     /* vpsllvd */
    [IR_SHR]       = ROW(BINARY,    MAP38(0x45)),                     /* vpsrlvd */
    [IR_SAR]       = ROW(BINARY,    MAP38(0x46)),                     /* vpsravd */
    [IR_SHL_BY]    = ROW(SHIFT,     INT(0x72), .suffix = 6),          /* vpslld */
    [IR_SHR_BY]    = ROW(SHIFT,     INT(0x72), .suffix = 2),          /* vpsrld */
    [IR_SAR_BY]    = ROW(SHIFT,     INT(0x72), .suffix = 4),          /* vpsrad */
    [IR_ILT]       = ROW(REVERSED,  INT(0x66)),                       /* vpcmpgtd */
    [IR_IEQ]       = ROW(COMMUTING, INT(0x76)),                       /* vpcmpeqd */
    [IR_IMIN]      = ROW(COMMUTING, MAP38(0x39)),                     /* vpminsd */
    [IR_IMAX]      = ROW(COMMUTING, MAP38(0x3d)),                     /* vpmaxsd */
    [IR_UMIN]      = ROW(COMMUTING, MAP38(0x3b)),                     /* vpminud */
    [IR_FROM_INT]  = ROW(UNARY,     PS(0x5b)),                        /* vcvtdq2ps */
    [IR_TO_INDEX]  = ROW(UNARY,     X86_F3 | PS(0x5b)),               /* vcvttps2dq */
    [IR_SWIZZLE]   = ROW(UNARY,     MAP3A(0x04)),                     /* vpermilps */
    [IR_FIRST_LANE] = ROW(UNARY,    MAP38(0x18)),                     /* vbroadcastss */
    [IR_AND]       = ROW(COMMUTING, PS(0x54)),
    [IR_AND_NOT]   = ROW(REVERSED,  PS(0x55)),                        /* vandnps */
    [IR_OR]        = ROW(COMMUTING, PS(0x56)),
    [IR_XOR]       = ROW(COMMUTING, PS(0x57)),
    [IR_ULT]       = ROW(BINARY,    MAP3A(0x1e), THEN(1), true),      /* vpcmpud */
    [IR_FROM_UINT] = ROW(UNARY,     X86_F2 | PS(0x7a), 0, true),      /* vcvtudq2ps */
    [IR_MIN_NUMBER] = ROW(COMMUTING, MAP3A(0x50), THEN(4), true),     /* vrangeps */
    [IR_MAX_NUMBER] = ROW(COMMUTING, MAP3A(0x50), THEN(5), true),
    [IR_SCALE]     = ROW(BINARY,    MAP38(0x2c), 0, true),            /* vscalefps */
    [IR_EXPONENT]  = ROW(UNARY,     MAP38(0x42), 0, true),            /* vgetexpps */
    [IR_MANTISSA]  = ROW(UNARY,     MAP3A(0x26), THEN(12), true),     /* vgetmantps */
    [IR_BLEND]     = ROW(MASKED,    MAP38(0x65), 0, true),            /* vblendmps */
    [IR_WIDEN_MASK] = ROW(UNARY,    X86_F3 | X86_0F38 | 0x38, 0, true), /* vpmovm2d */
    [IR_OR_MASKS]  = ROW(ON_MASKS,  PS(0x45), 0, true),               /* korw */
};
/* clang-format on */

static bool avx512_has(ir_op op) { return instructions[op].shape != SPECIAL; }
static bool avx2_has(ir_op op) { return avx512_has(op) && !instructions[op].only_avx512; }

static mir_form form_of(const machine_target *target, ir_op op) {
    enum { A = 1, B = 2, C = 4 };
    static const mir_form by_shape[] = {[UNARY] = {.in_memory = A},
                                        [BINARY] = {.in_memory = B},
                                        [COMMUTING] = {.in_memory = A | B},
                                        [REVERSED] = {.in_memory = A},
                                        [FUSED] = {.in_memory = A | B | C, .tied = A | B | C},
                                        [MASKED] = {.in_memory = B},
                                        [ON_MASKS] = {0}};
    switch (op) {
    case IR_LT:
    case IR_LE: return (mir_form){.in_memory = A | B};
    case IR_FIRST_LANE:
    case IR_WIDEN_MASK: return (mir_form){0};
    case IR_SELECT: return by_shape[machine_has_masks(target) ? FUSED : MASKED];
    case IR_GATHER: return (mir_form){.in_memory = B, .apart = A};
    case IR_SCATTER: return (mir_form){.in_memory = C};
    case IR_SET_INDEX:
    case IR_START_COUNT:
    case IR_COUNT: return (mir_form){.in_memory = A};
    default: return by_shape[instructions[op].shape];
    }
}

static x86_length length_of(const assembler *a) { return a->target->lanes == 16 ? ZMM : YMM; }
static mir_location spare(const assembler *a) { return mir_in_register(a->target->spare[0]); }

static void vector(assembler *a, unsigned opcode, int reg, int vvvv, mir_location rm) {
    frag_x86_vector(a, (x86_vector){opcode, length_of(a), reg, vvvv, .rm = rm});
}

static void shuffle(assembler *a, unsigned opcode, int reg, int vvvv, mir_location rm,
                    unsigned order) {
    vector(a, opcode, reg, vvvv, rm);
    put_byte(a, order);
}

static void move(assembler *a, mir_location to, mir_location from) {
    const bool stores = mir_is_memory(to);
    x86_vector v = {PS(stores ? 0x11 : 0x10), length_of(a), stores ? from.reg : to.reg,
                    .rm = stores ? to : from}; /* vmovups */
    if (v.reg >= MIR_FIRST_MASK)
        v.opcode = PS(stores ? 0x91 : 0x90), v.length = XMM; /* kmovw */
    else if (v.rm.splat)
        v.opcode = MAP38(0x18), v.one_word = true; /* vbroadcastss */
    frag_x86_vector(a, v);
}

/* Which of three operands the result overwrites. If it has none's register, one is moved there. */
static int tie(assembler *a, const mir_operation *o) {
    const mir_location *x = o->operands;
    const int result = o->result.reg;
    if (x[2].reg == result) return 2;
    if (x[0].reg == result || x[1].reg == result) return x[0].reg != result;
    const int tied = mir_is_memory(x[0]) ? 0 : mir_is_memory(x[1]) ? 1 : 2;
    move(a, o->result, x[tied]);
    return tied;
}

/* The result overwrites one operand, and only the last of the other two can be in memory. The
 * forms 132, 213 and 231 say in which order it, the second and the last are used. */
static void fused(assembler *a, unsigned opcode, const mir_operation *o) {
    enum { FORM_213 = 0x10, FORM_231 = 0x20 };
    const mir_location *x = o->operands;
    const int result = o->result.reg, tied = tie(a, o);
    if (tied == 2) {
        const int last = mir_is_memory(x[0]) ? 0 : 1;
        vector(a, opcode + FORM_231, result, x[!last].reg, x[last]);
    } else if (mir_is_memory(x[!tied])) {
        vector(a, opcode, result, x[2].reg, x[!tied]);
    } else {
        vector(a, opcode + FORM_213, result, x[!tied].reg, x[2]);
    }
}

static void listed(assembler *a, const instruction *how, const mir_operation *o) {
    enum { LESS_TO_GREATER = 47 }; /* a predicate from this gives its mirror image */
    const bool swapped =
        how->shape == REVERSED || (how->shape != UNARY && mir_is_memory(o->operands[0]));
    const mir_location first = o->operands[swapped], last = o->operands[!swapped];
    const int result = o->result.reg;
    if (how->shape == ON_MASKS)
        frag_x86_vector(a, (x86_vector){how->opcode, YMM, result, first.reg, .rm = last});
    else if (how->shape == UNARY)
        vector(a, how->opcode, result, 0, first);
    else
        vector(a, how->opcode, result, first.reg, last);
    const bool mirrored = swapped && (o->op == IR_LT || o->op == IR_LE);
    if (how->suffix)
        put_byte(a, (unsigned)(mirrored ? LESS_TO_GREATER - (how->suffix - 1) : how->suffix - 1));
    if (o->op == IR_SWIZZLE) put_byte(a, o->value);
}

/* Any function of three bits, given as its value on these three bytes. */
enum { VPTERNLOGD = MAP3A(0x25), TERNARY_FIRST = 0xf0, TERNARY_SECOND = 0xcc, TERNARY_LAST = 0xaa };

static void select(assembler *a, const mir_operation *o) {
    const mir_location *x = o->operands;
    if (length_of(a) == YMM) { /* vblendvps */
        shuffle(a, MAP3A(0x4a), o->result.reg, x[2].reg, x[1], (unsigned)x[0].reg << 4);
        return;
    }
    const int tied = tie(a, o), next = (tied + 1) % 3;
    const int last = mir_is_memory(x[next]) ? next : (tied + 2) % 3, second = 3 - tied - last;
    unsigned bits[3];
    bits[tied] = TERNARY_FIRST, bits[second] = TERNARY_SECOND, bits[last] = TERNARY_LAST;
    shuffle(a, VPTERNLOGD, o->result.reg, x[second].reg, x[last],
            (bits[0] & bits[1]) | (~bits[0] & bits[2]));
}

static void blend(assembler *a, unsigned opcode, const mir_operation *o) {
    const mir_location *x = o->operands;
    frag_x86_vector(a, (x86_vector){opcode, ZMM, o->result.reg, x[2].reg, x[1], .mask = x[0].reg});
}

static void set_spare_to_ones(assembler *a) {
    vector(a, INT(0x76), spare(a).reg, spare(a).reg, spare(a));
}

static void invert(assembler *a, const mir_operation *o) {
    if (length_of(a) == ZMM) {
        shuffle(a, VPTERNLOGD, o->result.reg, o->operands[0].reg, o->operands[0],
                TERNARY_LAST ^ 255);
        return;
    }
    set_spare_to_ones(a);
    vector(a, PS(0x57), o->result.reg, spare(a).reg, o->operands[0]);
}

/* vpmuludq multiplies the even lanes. The factor b is the same in all of them. */
static void multiply_high(assembler *a, const mir_operation *o) {
    enum { VPSHUFD = INT(0x70), VSHUFPS = PS(0xc6) };
    const int result = o->result.reg, odd = spare(a).reg;
    x86_vector product = {INT(0xf4), length_of(a), odd, odd, o->operands[1], .quad = true};
    shuffle(a, VPSHUFD, odd, 0, o->operands[0], 0xf5);
    frag_x86_vector(a, product);
    product.reg = result, product.vvvv = o->operands[0].reg;
    frag_x86_vector(a, product);
    shuffle(a, VSHUFPS, result, result, spare(a), 0xdd);
    shuffle(a, VPSHUFD, result, 0, o->result, 0xd8);
}

/* AVX-512's gather and scatter use up a mask, and the spare k0 cannot serve as one. */
static void under_full_mask(assembler *a, x86_vector v) {
    const mir_location k0 = mir_in_register(MIR_FIRST_MASK),
                       k1 = mir_in_register(MIR_FIRST_MASK + 1);
    move(a, k0, k1);
    frag_x86_vector(a, (x86_vector){PS(0x46), YMM, k1.reg, k0.reg, .rm = k0}); /* kxnorw */
    v.mask = k1.reg;
    frag_x86_vector(a, v);
    move(a, k1, k0);
}

static void gather(assembler *a, const mir_operation *o) {
    x86_vector v = {MAP38(0x90),
                    length_of(a),
                    o->result.reg,
                    .rm = o->operands[1],
                    .vector_index = o->operands[0].reg + 1,
                    .one_word = true};            /* vpgatherdd */
    vector(a, PS(0x57), v.reg, v.reg, o->result); /* so as not to wait for its old value */
    if (v.length == ZMM) {
        under_full_mask(a, v);
        return;
    }
    set_spare_to_ones(a);
    v.vvvv = spare(a).reg;
    frag_x86_vector(a, v);
}

static void set_index(assembler *a, const mir_operation *o) {
    const mir_location from = o->operands[0], to = mir_in_register(frag_x86_index((int)o->detail));
    if (mir_is_memory(from))
        frag_x86_general(a, false, 0x8b, to.reg, from);
    else /* vmovd */
        frag_x86_vector(a,
                        (x86_vector){INT(0x7e), XMM, from.reg, .rm = to, .evex = from.reg >= 16});
    frag_x86_general(a, false, 0xc1, 4, to); /* shl */
    put_byte(a, o->value);
}

/* AVX2 has no scatter, so each lane goes by way of the cells. */
static void scatter(assembler *a, const mir_operation *o) {
    mir_location to = o->operands[2],
                 cell = {MIR_IN_MEMORY, MIR_SCRATCH, .offset = MACHINE_SAMPLER_AT};
    if (length_of(a) == ZMM) { /* vpscatterdd */
        under_full_mask(a, (x86_vector){MAP38(0xa0), ZMM, o->operands[1].reg, .rm = to,
                                        .vector_index = o->operands[0].reg + 1, .one_word = true});
        return;
    }
    mir_location word = cell;
    word.offset += 32;
    shuffle(a, INT(0x72), 6, spare(a).reg, o->operands[0], 2); /* vpslld */
    move(a, cell, spare(a));
    move(a, word, o->operands[1]);
    to.index = 1; /* rax */
    for (int lane = 0; lane < 8; lane++, cell.offset += 4, word.offset += 4) {
        frag_x86_general(a, false, 0x8b, RAX, cell);
        frag_x86_general(a, false, 0x8b, RCX, word);
        frag_x86_general(a, false, 0x89, RCX, to);
    }
}

static void encode(assembler *a, const mir_operation *o) {
    const instruction *how = &instructions[o->op];
    const mir_location first = o->operands[0];
    switch (how->shape) {
    case SPECIAL: break;
    case FUSED: fused(a, how->opcode, o); return;
    case MASKED: blend(a, how->opcode, o); return;
    case SHIFT: shuffle(a, how->opcode, how->suffix, o->result.reg, first, o->value); return;
    default: listed(a, how, o); return;
    }
    switch (o->op) {
    case IR_MOVE: move(a, o->result, first); break;
    case IR_SELECT: select(a, o); break;
    case IR_NOT: invert(a, o); break;
    case IR_UMUL_HIGH: multiply_high(a, o); break;
    case IR_GATHER: gather(a, o); break;
    case IR_SCATTER: scatter(a, o); break;
    case IR_SET_INDEX: set_index(a, o); break;
    default: frag_x86_encode_flow(a, o);
    }
}

const machine_target frag_machine_avx2 = {.passes = {avx2_has, .inline_budget = 4000,
                                                     .separates = true, .widens = true,
                                                     .scalarizes = true},
                                          .lanes = 8,
                                          .registers = 0x7fff,
                                          .spare = {15},
                                          .run_cost = 18,
                                          .form = form_of,
                                          .encode = encode,
                                          .patch = frag_x86_patch};

const machine_target frag_machine_avx512 = {.passes = {avx512_has, .inline_budget = 4000,
                                                       .separates = true, .widens = true,
                                                       .scalarizes = true},
                                            .lanes = 16,
                                            .registers = 0xfe7fffffff,
                                            .spare = {31, MIR_FIRST_MASK},
                                            .broadcasts = true,
                                            .run_cost = 36,
                                            .early_values = 24,
                                            .form = form_of,
                                            .encode = encode,
                                            .patch = frag_x86_patch};
