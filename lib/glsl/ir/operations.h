/* The IR's operations. Every one has a result for any operands, so any may run early, or in a lane
 * that does not need it.
 *
 * An arithmetic operation means what its function in <softfrag/lanes/> does. Those lists are
 * X(name, function, cost in instructions, result, three operands). */
#ifndef FRAG_GLSL_OPERATIONS_H
#define FRAG_GLSL_OPERATIONS_H

/* An integer has no sign: the operations that care come in two kinds. */
typedef enum ir_type { IR_NONE, IR_FLOAT, IR_INT, IR_BOOL, IR_SAMPLER } ir_type;

/* clang-format off */

/* Every code generator has an instruction for these, or two. */
#define IR_PRIMITIVES(X) \
    X(ADD,           add,               1,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(SUB,           subtract,          1,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(MUL,           multiply,          1,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(DIV,           divide,            3,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(FMA,           fma,               1,   FLOAT, FLOAT, FLOAT, FLOAT) \
    X(FNMA,          fnma,              1,   FLOAT, FLOAT, FLOAT, FLOAT) \
    X(FMS,           fms,               1,   FLOAT, FLOAT, FLOAT, FLOAT) \
    X(SQRT,          sqrt,              4,   FLOAT, FLOAT, NONE,  NONE)  \
    X(FLOOR,         floor,             1,   FLOAT, FLOAT, NONE,  NONE)  \
    X(ROUND,         round,             1,   FLOAT, FLOAT, NONE,  NONE)  \
    X(LESSER,        lesser,            1,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(GREATER,       greater,           1,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(LT,            is_less,           1,   BOOL,  FLOAT, FLOAT, NONE)  \
    X(LE,            is_at_most,        1,   BOOL,  FLOAT, FLOAT, NONE)  \
    X(EQ,            is_equal,          1,   BOOL,  FLOAT, FLOAT, NONE)  \
    X(SELECT,        either,            1,   FLOAT, BOOL,  FLOAT, FLOAT) /* or any other words */ \
    X(IADD,          add_words,         1,   INT,   INT,   INT,   NONE)  \
    X(ISUB,          subtract_words,    1,   INT,   INT,   INT,   NONE)  \
    X(IMUL,          multiply_words,    1,   INT,   INT,   INT,   NONE)  \
    X(UMUL_HIGH,     multiply_high,     5,   INT,   INT,   INT,   NONE)  /* by a constant */ \
    X(IAND,          and_words,         1,   INT,   INT,   INT,   NONE)  \
    X(IOR,           or_words,          1,   INT,   INT,   INT,   NONE)  \
    X(IXOR,          xor_words,         1,   INT,   INT,   INT,   NONE)  \
    X(SHL,           shift_left,        1,   INT,   INT,   INT,   NONE)  \
    X(SHR,           shift_right,       1,   INT,   INT,   INT,   NONE)  \
    X(SAR,           shift_signed,      1,   INT,   INT,   INT,   NONE)  \
    X(ILT,           less_signed,       1,   BOOL,  INT,   INT,   NONE)  \
    X(IEQ,           equal_words,       1,   BOOL,  INT,   INT,   NONE)  \
    X(IMIN,          lesser_signed,     1,   INT,   INT,   INT,   NONE)  \
    X(IMAX,          greater_signed,    1,   INT,   INT,   INT,   NONE)  \
    X(UMIN,          lesser_unsigned,   1,   INT,   INT,   INT,   NONE)  \
    X(FROM_INT,      from_signed,       1,   FLOAT, INT,   NONE,  NONE)  \
    X(AND,           both,              1,   BOOL,  BOOL,  BOOL,  NONE)  \
    X(AND_NOT,       only_first,        1,   BOOL,  BOOL,  BOOL,  NONE)  \
    X(OR,            one_or_both,       1,   BOOL,  BOOL,  BOOL,  NONE)  \
    X(XOR,           only_one,          1,   BOOL,  BOOL,  BOOL,  NONE)  \
    X(NOT,           invert,            1,   BOOL,  BOOL,  NONE,  NONE)

/* Where there is no instruction for one of these, its function is traced into primitives. */
#define IR_COMPOSITES(X) \
    X(NEG,           negate,            1,   FLOAT, FLOAT, NONE,  NONE)  \
    X(ABS,           abs,               1,   FLOAT, FLOAT, NONE,  NONE)  \
    X(SIGN,          sign,              4,   FLOAT, FLOAT, NONE,  NONE)  \
    X(CEIL,          ceil,              3,   FLOAT, FLOAT, NONE,  NONE)  \
    X(TRUNC,         trunc,             3,   FLOAT, FLOAT, NONE,  NONE)  \
    X(FRACT,         fract,             2,   FLOAT, FLOAT, NONE,  NONE)  \
    X(MIN,           min,               3,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(MAX,           max,               3,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(STEP,          step,              2,   FLOAT, FLOAT, FLOAT, NONE)  \
    X(CLAMP,         clamp,             2,   FLOAT, FLOAT, FLOAT, FLOAT) \
    X(SMOOTHSTEP,    smoothstep,        10,  FLOAT, FLOAT, FLOAT, FLOAT) \
    X(CANONICAL,     tidy_nan,          2,   FLOAT, FLOAT, NONE,  NONE)  /* see nans.c */ \
    X(TO_INT,        to_signed,         6,   INT,   FLOAT, NONE,  NONE)  \
    X(FROM_UINT,     from_unsigned,     2,   FLOAT, INT,   NONE,  NONE)  \
    X(ULT,           less_unsigned,     1,   BOOL,  INT,   INT,   NONE)

/* The same, but they read across a quad, so they have no form at one lane. */
#define IR_DERIVATIVES(X) \
    X(DFDX,          dfdx,              3,   FLOAT, FLOAT, NONE,  NONE)  \
    X(DFDY,          dfdy,              3,   FLOAT, FLOAT, NONE,  NONE)  \
    X(IN_QUAD,       fill_quads,        0,   FLOAT, FLOAT, BOOL,  NONE)  /* `mask` adds the BOOL */

/* These are traced in hot loops, and called elsewhere. */
#define IR_TRANSCENDENTALS(X) \
    X(SIN,           sin,               12,  FLOAT, FLOAT, NONE,  NONE)  \
    X(COS,           cos,               13,  FLOAT, FLOAT, NONE,  NONE)  \
    X(TAN,           tan,               28,  FLOAT, FLOAT, NONE,  NONE)  \
    X(ASIN,          asin,              32,  FLOAT, FLOAT, NONE,  NONE)  \
    X(ACOS,          acos,              32,  FLOAT, FLOAT, NONE,  NONE)  \
    X(ATAN2,         atan2,             28,  FLOAT, FLOAT, FLOAT, NONE)  \
    X(EXP2,          exp2,              17,  FLOAT, FLOAT, NONE,  NONE)  \
    X(EXP,           exp,               18,  FLOAT, FLOAT, NONE,  NONE)  \
    X(LOG2,          log2,              26,  FLOAT, FLOAT, NONE,  NONE)  \
    X(LOG,           log,               27,  FLOAT, FLOAT, NONE,  NONE)  \
    X(POW,           pow,               46,  FLOAT, FLOAT, FLOAT, NONE)  \
    X(SINH,          sinh,              30,  FLOAT, FLOAT, NONE,  NONE)  \
    X(COSH,          cosh,              24,  FLOAT, FLOAT, NONE,  NONE)  \
    X(TANH,          tanh,              30,  FLOAT, FLOAT, NONE,  NONE)  \
    X(ASINH,         asinh,             45,  FLOAT, FLOAT, NONE,  NONE)  \
    X(ACOSH,         acosh,             40,  FLOAT, FLOAT, NONE,  NONE)  \
    X(ATANH,         atanh,             40,  FLOAT, FLOAT, NONE,  NONE)

/* These work in doubles, so they are always called. */
#define IR_ROUTINES(X) \
    X(PRECISE_SIN,   precise_sin,       150, FLOAT, FLOAT, NONE,  NONE)  \
    X(IDIV,          signed_quotient,   16,  INT,   INT,   INT,   NONE)  \
    X(UDIV,          unsigned_quotient, 16,  INT,   INT,   INT,   NONE)

/* The rest are X(name, cost, result). Nodes of these float free, and equal ones are shared. */
#define IR_SHARED_NODES(X) \
    X(CONSTANT,      0,  NONE)  /* `value` */ \
    X(SETTING,       0,  NONE)  /* the frag_setting `value`, with the offset `place` */ \
    X(COPY,          0,  NONE)  \
    X(FROM_BITS,     0,  FLOAT) \
    X(TO_BITS,       0,  INT)   \
    X(IDIV_BY,       8,  INT)   /* a constant above 1; `combine` makes these multiply */ \
    X(UDIV_BY,       6,  INT)   \
    X(TABLE,         0,  NONE)  /* its operands, for lookups */ \
    X(TABLE_STORAGE, 0,  NONE)  /* a per-frame table of `length` entries, which FILL writes */ \
    X(LOOKUP,        8,  NONE)  /* table[index] */ \
    X(TEXTURE,       60, NONE)  /* sampler, x, y, z, bias; in the order of frag_lookup */ \
    X(TEXTURE_LOD,   60, NONE)  /* sampler, x, y, z, level */ \
    X(TEXTURE_GRAD,  60, NONE)  /* sampler, x, y, z, d/dx of those three, d/dy */ \
    X(TEXTURE_SHADOW, 40, NONE) /* sampler, x, y, z, reference */ \
    X(TEXEL,         30, NONE)  /* sampler, x, y, z, level */ \
    X(TEXTURE_SIZE,  10, INT)   /* sampler, level; `value` is the axis */ \
    X(PART,          0,  NONE)  /* channel `value` of a texel */ \
    /* Tracing makes these, so only machine code meets them. */ \
    X(TO_INDEX,      1,  INT)   /* truncates a float that fits */ \
    X(SWIZZLE,       1,  NONE)  /* in each quad, lane i takes lane `value` >> 2 i & 3 */ \
    X(MIN_NUMBER,    1,  FLOAT) /* as MIN, but -0 is less than 0, and a signalling NaN wins */ \
    X(MAX_NUMBER,    1,  FLOAT) \
    X(SCALE,         1,  FLOAT) /* AVX-512's own */ \
    X(EXPONENT,      1,  FLOAT) \
    X(MANTISSA,      1,  FLOAT)

/* These stay in the block where they are made. */
#define IR_PINNED_NODES(X) \
    X(PARAMETER,     0,   NONE) /* number `value` of `function` */ \
    X(INPUT,         0,   NONE) /* an entry's: the ir_input `value`, in row `place` */ \
    X(PHI,           0,   NONE) /* takes argument `value` of each jump to `label` */ \
    X(CALL,          200, NONE) /* `function`; `mask` adds a last operand */ \
    X(RESULT,        0,   NONE) /* result `value` of `call` */ \
    X(LOAD,          8,   NONE) /* memory[index + value] */ \
    X(STORE,         8,   NONE) /* memory[index + value] = second operand; `mask` adds a third */ \
    X(FILL,          0,   NONE) /* storage[index] = third operand */ \
    X(PROBE,         20,  NONE) /* shows its operand to site `value`; `mask` adds a second */ \
    X(CLEAR,         20,  NONE) /* zeroes `memory` */

/* No node has these: linear.h describes the first lines, and codegen/machine.h the last two. */
#define IR_INSTRUCTIONS(X) \
    X(MOVE) X(DECLARE) X(KEEP) X(OUTPUT) X(ARGUMENT) X(APPLY) X(FIRST_LANE) \
    X(LABEL) X(HEADER) X(GOTO) X(GOTO_IF) X(GOTO_UNLESS) X(RETURN) \
    X(START_COUNT) X(COUNT) X(SPEND) X(WATCH) \
    X(BATCH) X(ENTER) X(SERVE) X(SET_INDEX) X(GATHER) X(SCATTER) \
    X(SHL_BY) X(SHR_BY) X(SAR_BY) X(BLEND) X(WIDEN_MASK) X(OR_MASKS)

#define IR_ARITHMETIC(X) \
    IR_PRIMITIVES(X) IR_COMPOSITES(X) IR_DERIVATIVES(X) IR_TRANSCENDENTALS(X) IR_ROUTINES(X)

#define IR_NAME_OF(name) IR_##name,
#define IR_FIRST_OF(name, ...) IR_##name,
typedef enum ir_op {
    IR_ARITHMETIC(IR_FIRST_OF)
    IR_SHARED_NODES(IR_FIRST_OF)
    IR_PINNED_NODES(IR_FIRST_OF)
    IR_INSTRUCTIONS(IR_NAME_OF)
    IR_OP_COUNT
} ir_op;

/* clang-format on */

/* Which of the lists above an operation is in. */
typedef enum ir_family {
    IR_STRUCTURAL,
    IR_PRIMITIVE,
    IR_COMPOSITE,
    IR_DERIVATIVE,
    IR_TRANSCENDENTAL,
    IR_ROUTINE,
} ir_family;

typedef struct ir_operation {
    const char *name, *function;
    ir_family family;
    int cost;
    ir_type result, operands[3];
} ir_operation;

extern const ir_operation frag_ir_operations[IR_OP_COUNT];

/* IR_Y_ROW is among the results of the function for y. */
typedef enum ir_input { IR_ROW, IR_Y_ROW, IR_SAMPLE_X, IR_SAMPLE_Y } ir_input;

#endif
