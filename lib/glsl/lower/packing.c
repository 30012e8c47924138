/* Lowers the built-in functions that keep two or four floats in a word. */
#include "glsl/lower/lower.h"

#include "core/util.h"

typedef enum encoding { UNORM, SNORM, HALF } encoding;

static const struct {
    glsl_builtin packs, unpacks;
    encoding as;
    int bits;
} formats[] = {
    {GLSL_FN_packUnorm2x16, GLSL_FN_unpackUnorm2x16, UNORM, 16},
    {GLSL_FN_packSnorm2x16, GLSL_FN_unpackSnorm2x16, SNORM, 16},
    {GLSL_FN_packHalf2x16, GLSL_FN_unpackHalf2x16, HALF, 16},
    {GLSL_FN_packUnorm4x8, GLSL_FN_unpackUnorm4x8, UNORM, 8},
    {GLSL_FN_packSnorm4x8, GLSL_FN_unpackSnorm4x8, SNORM, 8},
};

/* The level that stands for 1. */
static float full_scale(encoding as, int bits) {
    return (float)((1 << (bits - (as == SNORM))) - 1);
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

/* These take their bits in the top of a word. */

static ir_node *from_half(lowering *l, ir_node *top) {
    ir_node *bits = OP2(SHR, OP2(IAND, top, INT(0x7fff0000)), INT(3));
    ir_node *finite = OP1(TO_BITS, OP2(MUL, OP1(FROM_BITS, bits), FLOAT(0x1p112f)));
    bits = OP3(SELECT, OP2(ULT, bits, INT(31 << 23)), finite, OP2(IOR, bits, INT(255 << 23)));
    return OP1(FROM_BITS, OP2(IOR, bits, OP2(IAND, top, INT(0x80000000U))));
}

static ir_node *unpack(lowering *l, encoding as, int bits, ir_node *top) {
    if (as == HALF) return from_half(l, top);
    ir_node *by = INT(32 - bits), *level = as == SNORM ? OP2(SAR, top, by) : OP2(SHR, top, by);
    ir_node *x = OP2(DIV, OP1(FROM_INT, level), FLOAT(full_scale(as, bits)));
    return as == SNORM ? OP2(MAX, x, FLOAT(-1)) : x;
}

static ir_node *pack(lowering *l, encoding as, int bits, ir_node *x) {
    if (as == HALF) return to_half(l, x);
    x = OP3(CLAMP, x, FLOAT(as == SNORM ? -1 : 0), FLOAT(1));
    ir_node *level = OP1(TO_INT, OP1(ROUND, OP2(MUL, x, FLOAT(full_scale(as, bits)))));
    return OP2(IAND, level, INT((1 << bits) - 1));
}

bool frag_lower_packing(lowering *l, glsl_builtin builtin, scalars x, scalars result) {
    for (int f = 0; f < FRAG_COUNT(formats); f++) {
        const encoding as = formats[f].as;
        const int bits = formats[f].bits;
        if (builtin == formats[f].packs) {
            *result = INT(0);
            for (int i = 0; i < 32 / bits; i++)
                *result = OP2(IOR, *result, OP2(SHL, pack(l, as, bits, x[i]), INT(i * bits)));
            return true;
        }
        if (builtin != formats[f].unpacks) continue;
        for (int i = 0; i < 32 / bits; i++)
            result[i] = unpack(l, as, bits, OP2(SHL, *x, INT(32 - (i + 1) * bits)));
        return true;
    }
    return false;
}
