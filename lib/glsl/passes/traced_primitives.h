/* The primitives of <softfrag/lanes/one.h> and operators.h, defined anew for trace.c. */
#include <softfrag/lanes/calls.h>

#undef LANE_FN
#define LANE_FN static __attribute__((unused))

/* clang-format off */
#undef vfloat
#undef vint
#undef vuint
#undef vbool
#define vfloat traced
#define vint traced
#define vuint traced
#define vbool traced

#undef lanes
#undef as_uint
#undef as_float
#undef to_float
#undef to_index
#define lanes(x)           TRACED(x)
#define as_uint(x)         bits_as(IR_INT, TRACED(x))
#define as_float(bits)     bits_as(IR_FLOAT, TRACED(bits))
#define to_float(n)        UNARY(FROM_INT, n)
#define to_index(x)        instruction(IR_TO_INDEX, 0, x, NULL)
#define to_mask(test)      widen_mask(test)
#define to_bool(mask)      BINARY(ILT, mask, 0)
#define shuffle(x, same, from) \
    instruction(IR_SWIZZLE, from(0) | from(1) << 2 | from(2) << 4 | from(3) << 6, x, NULL)

#undef is_less
#undef is_at_most
#undef is_equal
#undef is_less_int
#undef select
#define is_less(a, b)      BINARY(LT, a, b)
#define is_at_most(a, b)   BINARY(LE, a, b)
#define is_equal(a, b)     BINARY(EQ, a, b)
#define is_less_int(a, b)  BINARY(ILT, a, b)
#define select(test, a, b) TERNARY(SELECT, test, a, b)

#undef fma
#undef sqrt
#undef floor
#undef round
#undef lesser
#undef greater
#define fma(a, b, c)       TERNARY(FMA, a, b, c)
#define sqrt(x)            UNARY(SQRT, x)
#define floor(x)           UNARY(FLOOR, x)
#define round(x)           UNARY(ROUND, x)
#define lesser(a, b)       BINARY(LESSER, a, b)
#define greater(a, b)      BINARY(GREATER, a, b)

#undef FRAG_ADD
#undef FRAG_SUB
#undef FRAG_MUL
#undef FRAG_DIV
#undef FRAG_NEG
#undef FRAG_AND
#undef FRAG_OR
#undef FRAG_XOR
#undef FRAG_SHL
#undef FRAG_SHR
#undef FRAG_SAR
#undef FRAG_UNEQUAL
#define FRAG_ADD(a, b)     for_type(IR_ADD, IR_IADD, TRACED(a), TRACED(b))
#define FRAG_SUB(a, b)     for_type(IR_SUB, IR_ISUB, TRACED(a), TRACED(b))
#define FRAG_MUL(a, b)     BINARY(MUL, a, b)
#define FRAG_DIV(a, b)     BINARY(DIV, a, b)
#define FRAG_NEG(a)        UNARY(NEG, a)
#define FRAG_AND(a, b)     BINARY(IAND, a, b)
#define FRAG_OR(a, b)      BINARY(IOR, a, b)
#define FRAG_XOR(a, b)     BINARY(IXOR, a, b)
#define FRAG_SHL(a, b)     BINARY(SHL, a, b)
#define FRAG_SHR(a, b)     BINARY(SHR, a, b)
#define FRAG_SAR(a, b)     BINARY(SAR, a, b)
#define FRAG_UNEQUAL(a, b) UNARY(NOT, BINARY(EQ, a, b))
/* clang-format on */
