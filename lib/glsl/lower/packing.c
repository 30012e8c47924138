/* Lowers the built-in functions that keep two floats in the halves of a word. */
#include "glsl/lower/lower.h"

static ir_node *to_fraction(lowering *l, ir_node *x, float low, float scale) {
    ir_node *scaled = OP2(MUL, OP3(CLAMP, x, FLOAT(low), FLOAT(1)), FLOAT(scale));
    return OP2(IAND, OP1(TO_INT, OP1(ROUND, scaled)), INT(0xffff));
}

static ir_node *to_half(lowering *l, ir_node *x) {
    ir_node *size = OP1(ABS, x), *bits = OP1(TO_BITS, size);
    /* Adding a half leaves a denormal's bits at the bottom. The rest round to even by hand. */
    ir_node *denormal = OP2(ISUB, OP1(TO_BITS, OP2(ADD, size, FLOAT(0.5f))), INT(0x3f000000));
    ir_node *odd = OP2(IAND, OP2(SHR, bits, INT(13)), INT(1));
    ir_node *rounded = OP2(IADD, OP2(IADD, bits, INT(0xfff - ((127 - 15) << 23))), odd);
    ir_node *half =
        OP3(SELECT, OP2(LT, size, FLOAT(0x1p-14f)), denormal, OP2(SHR, rounded, INT(13)));
    half = OP3(SELECT, OP2(LT, size, FLOAT(0x1p16f)), half, INT(0x7c00));
    ir_node *sign = OP2(IAND, OP2(SHR, OP1(TO_BITS, x), INT(16)), INT(0x8000));
    return OP3(SELECT, OP2(EQ, x, x), OP2(IOR, half, sign), INT(0x7e00));
}

/* These take their 16 bits in the top of a word. */

static ir_node *from_half(lowering *l, ir_node *top) {
    ir_node *bits = OP2(SHR, OP2(IAND, top, INT(0x7fff0000)), INT(3));
    ir_node *finite = OP1(TO_BITS, OP2(MUL, OP1(FROM_BITS, bits), FLOAT(0x1p112f)));
    bits = OP3(SELECT, OP2(ULT, bits, INT(31 << 23)), finite, OP2(IOR, bits, INT(255 << 23)));
    return OP1(FROM_BITS, OP2(IOR, bits, OP2(IAND, top, INT(0x80000000U))));
}

static ir_node *unpack(lowering *l, glsl_builtin builtin, ir_node *top) {
    if (builtin == GLSL_FN_unpackHalf2x16) return from_half(l, top);
    if (builtin == GLSL_FN_unpackUnorm2x16)
        return OP2(DIV, OP1(FROM_INT, OP2(SHR, top, INT(16))), FLOAT(65535));
    return OP2(MAX, OP2(DIV, OP1(FROM_INT, OP2(SAR, top, INT(16))), FLOAT(32767)), FLOAT(-1));
}

static ir_node *pack(lowering *l, glsl_builtin builtin, ir_node *x) {
    if (builtin == GLSL_FN_packHalf2x16) return to_half(l, x);
    return builtin == GLSL_FN_packUnorm2x16 ? to_fraction(l, x, 0, 65535)
                                            : to_fraction(l, x, -1, 32767);
}

bool frag_lower_packing(lowering *l, glsl_builtin builtin, scalars x, scalars result) {
    switch (builtin) {
    case GLSL_FN_packSnorm2x16:
    case GLSL_FN_packUnorm2x16:
    case GLSL_FN_packHalf2x16:
        *result = OP2(IOR, pack(l, builtin, x[0]), OP2(SHL, pack(l, builtin, x[1]), INT(16)));
        return true;
    case GLSL_FN_unpackSnorm2x16:
    case GLSL_FN_unpackUnorm2x16:
    case GLSL_FN_unpackHalf2x16:
        result[0] = unpack(l, builtin, OP2(SHL, *x, INT(16)));
        result[1] = unpack(l, builtin, *x);
        return true;
    default: return false;
    }
}
