/* Lowers GLSL 4.00's functions of a number's bits. Each is a few integer operations, so they fold,
 * and the code generators need nothing for them. */
#include "glsl/lower/lower.h"

static ir_node *extract(lowering *l, glsl_base base, ir_node *x, ir_node *offset, ir_node *bits) {
    ir_node *spare = OP2(ISUB, INT(32), bits);
    ir_node *top = frag_lower_operator(l, GLSL_SHIFT_LEFT, base, x, OP2(ISUB, spare, offset));
    return OP3(SELECT, OP2(IEQ, bits, INT(0)), INT(0),
               frag_lower_operator(l, GLSL_SHIFT_RIGHT, base, top, spare));
}

static ir_node *insert(lowering *l, ir_node *x, ir_node *field, ir_node *offset, ir_node *bits) {
    ir_node *ones = extract(l, GLSL_UINT, INT(-1), INT(0), bits);
    ir_node *mask = frag_lower_operator(l, GLSL_SHIFT_LEFT, GLSL_UINT, ones, offset);
    field = frag_lower_operator(l, GLSL_SHIFT_LEFT, GLSL_UINT, field, offset);
    return OP2(IXOR, x, OP2(IAND, OP2(IXOR, x, field), mask));
}

/* The lower half of every group of 2, 4, 8, 16 and 32 bits. */
static const uint32_t halves[] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};

static ir_node *reverse(lowering *l, ir_node *x) {
    for (int i = 0; i < 5; i++)
        x = OP2(IOR, OP2(SHL, OP2(IAND, x, INT(halves[i])), INT(1 << i)),
                OP2(IAND, OP2(SHR, x, INT(1 << i)), INT(halves[i])));
    return x;
}

/* Sums within each byte, and then the bytes with one product. */
static ir_node *count(lowering *l, ir_node *x) {
    for (int i = 0; i < 3; i++)
        x = OP2(IADD, OP2(IAND, x, INT(halves[i])),
                OP2(IAND, OP2(SHR, x, INT(1 << i)), INT(halves[i])));
    return OP2(SHR, OP2(IMUL, x, INT(0x01010101)), INT(24));
}

static ir_node *biased_exponent(lowering *l, ir_node *x) {
    return OP2(SHR, OP1(TO_BITS, OP1(ABS, x)), INT(23));
}

/* The exponent of x as a float. With the next bit cleared, rounding cannot raise it. */
static ir_node *highest_bit(lowering *l, ir_node *x) {
    ir_node *sparse = OP2(IAND, x, OP2(IXOR, OP2(SHR, x, INT(1)), INT(-1)));
    ir_node *exponent = OP2(ISUB, biased_exponent(l, OP1(FROM_UINT, sparse)), INT(127));
    return OP3(SELECT, OP2(IEQ, x, INT(0)), INT(-1), exponent);
}

static void split_float(lowering *l, ir_node *x, scalars results) {
    ir_node *size = OP1(ABS, x), *denormal = OP2(LT, size, FLOAT(0x1p-126f));
    ir_node *normal = OP3(SELECT, denormal, OP2(MUL, x, FLOAT(0x1p24f)), x);
    ir_node *bits = OP2(IOR, OP2(IAND, OP1(TO_BITS, normal), INT(0x807fffffU)), INT(126 << 23));
    ir_node *bias = OP3(SELECT, denormal, INT(126 + 24), INT(126));
    ir_node *splits = OP2(AND, OP2(LT, FLOAT(0), size), OP2(LT, size, FLOAT(__builtin_inff())));
    results[0] = OP3(SELECT, splits, OP1(FROM_BITS, bits), x);
    results[1] = OP3(SELECT, splits, OP2(ISUB, biased_exponent(l, normal), bias), INT(0));
}

static ir_node *power_of_two(lowering *l, ir_node *exponent) {
    return OP1(FROM_BITS, OP2(SHL, OP2(IADD, exponent, INT(127)), INT(23)));
}

/* In three steps, as no two floats hold every factor that gives a result. As on GPUs, a result
 * below 2^-126 is zero. */
static ir_node *scale(lowering *l, ir_node *x, ir_node *exponent) {
    exponent = OP2(IMIN, OP2(IMAX, exponent, INT(-280)), INT(280));
    ir_node *part = OP2(SAR, OP2(IMUL, exponent, INT(3)), INT(3)), *factor = power_of_two(l, part);
    ir_node *rest = power_of_two(l, OP2(ISUB, exponent, OP2(IADD, part, part)));
    x = OP2(MUL, OP2(MUL, OP2(MUL, x, rest), factor), factor);
    return OP2(MUL, x, OP3(SELECT, OP2(LT, OP1(ABS, x), FLOAT(0x1p-126f)), FLOAT(0), FLOAT(1)));
}

/* From 16-bit halves, as IR_UMUL_HIGH needs one factor that all lanes share. */
static ir_node *high_product(lowering *l, glsl_base base, ir_node *a, ir_node *b) {
    ir_node *mask = INT(0xffff), *by = INT(16);
    ir_node *a0 = OP2(IAND, a, mask), *a1 = OP2(SHR, a, by), *b0 = OP2(IAND, b, mask),
            *b1 = OP2(SHR, b, by);
    ir_node *first = OP2(IADD, OP2(IMUL, a1, b0), OP2(SHR, OP2(IMUL, a0, b0), by));
    ir_node *second = OP2(IADD, OP2(IMUL, a0, b1), OP2(IAND, first, mask));
    ir_node *high =
        OP2(IADD, OP2(IMUL, a1, b1), OP2(IADD, OP2(SHR, first, by), OP2(SHR, second, by)));
    if (base == GLSL_UINT) return high;
    /* As unsigned, a negative factor is 2^32 too large. */
    high = OP2(ISUB, high, OP2(IAND, OP2(SAR, a, INT(31)), b));
    return OP2(ISUB, high, OP2(IAND, OP2(SAR, b, INT(31)), a));
}

static ir_node *one_if_less(lowering *l, ir_node *a, ir_node *b) {
    return OP3(SELECT, OP2(ULT, a, b), INT(1), INT(0));
}

void frag_lower_bits(lowering *l, glsl_builtin builtin, glsl_base base, scalars x,
                     scalars results) {
    switch (builtin) {
    case GLSL_FN_fma: *results = OP3(FMA, x[0], x[1], x[2]); break;
    case GLSL_FN_frexp: split_float(l, x[0], results); break;
    case GLSL_FN_ldexp: *results = scale(l, x[0], x[1]); break;
    case GLSL_FN_uaddCarry:
        results[0] = OP2(IADD, x[0], x[1]);
        results[1] = one_if_less(l, results[0], x[0]);
        break;
    case GLSL_FN_usubBorrow:
        results[0] = OP2(ISUB, x[0], x[1]);
        results[1] = one_if_less(l, x[0], x[1]);
        break;
    case GLSL_FN_umulExtended:
    case GLSL_FN_imulExtended:
        results[1] = high_product(l, base, x[0], x[1]);
        results[2] = OP2(IMUL, x[0], x[1]);
        break;
    case GLSL_FN_bitfieldExtract: *results = extract(l, base, x[0], x[1], x[2]); break;
    case GLSL_FN_bitfieldInsert: *results = insert(l, x[0], x[1], x[2], x[3]); break;
    case GLSL_FN_bitfieldReverse: *results = reverse(l, x[0]); break;
    case GLSL_FN_bitCount: *results = count(l, x[0]); break;
    case GLSL_FN_findLSB:
        *results = highest_bit(l, OP2(IAND, x[0], OP2(ISUB, INT(0), x[0])));
        break;
    default:
        *results =
            highest_bit(l, base == GLSL_INT ? OP2(IXOR, x[0], OP2(SAR, x[0], INT(31))) : x[0]);
    }
}
