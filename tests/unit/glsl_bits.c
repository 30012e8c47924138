/* GLSL 4.00's functions of bits, on random arguments, against plain C. */
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"

#include <math.h>

typedef struct arguments {
    uint32_t a, b;
    int offset, bits;
} arguments;

static uint32_t bit(uint32_t x, int i) { return x >> i & 1; }

static uint32_t extracted(arguments x, bool sign) {
    uint32_t field = 0;
    for (int i = 0; i < 32 && x.bits; i++)
        field |= (i < x.bits ? bit(x.a, x.offset + i) : sign && bit(x.a, x.offset + x.bits - 1))
                 << i;
    return field;
}

static uint32_t inserted(arguments x) {
    for (int i = 0; i < x.bits; i++)
        x.a = (x.a & ~(1U << (x.offset + i))) | bit(x.b, i) << (x.offset + i);
    return x.a;
}

static uint32_t reversed(uint32_t x) {
    uint32_t result = 0;
    for (int i = 0; i < 32; i++) result |= bit(x, i) << (31 - i);
    return result;
}

static uint32_t highest(uint32_t x) { return x ? 31 - (uint32_t)__builtin_clz(x) : UINT32_MAX; }

static uint32_t bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static const char *const expressions[] = {
    "bitfieldExtract(a, offset, bits)",
    "bitfieldExtract(int(a), offset, bits)",
    "bitfieldInsert(a, b, offset, bits)",
    "bitfieldReverse(a)",
    "bitCount(a)",
    "findLSB(a)",
    "findMSB(a)",
    "findMSB(int(a))",
    "uaddCarry(a, b, u) + u",
    "usubBorrow(a, b, u) + u",
    "(umulExtended(a, b, u, v), u ^ v)",
    "(imulExtended(int(a), int(b), i, j), i ^ j)",
    "floatBitsToUint(frexp(f, i)) + i",
    "floatBitsToUint(ldexp(f, bits - offset))",
    "floatBitsToUint(fma(f, f, -(f * f)))",
    "packUnorm4x8(unpackUnorm4x8(a).yzwx)",
    "packSnorm4x8(-unpackSnorm4x8(a & 0x7f7f7f7fu))",
};

static uint32_t negated_bytes(uint32_t x) {
    uint32_t result = 0;
    for (int i = 0; i < 32; i += 8) result |= (-(x >> i & 127) & 255) << i;
    return result;
}

static uint32_t expected(int expression, arguments x) {
    const uint64_t product = (uint64_t)x.a * x.b;
    const uint64_t signed_product = (uint64_t)((int64_t)(int32_t)x.a * (int32_t)x.b);
    const float f = (float)(int32_t)x.a / 4096, square = f * f;
    int exponent;
    const float significand = frexpf(f, &exponent);
    const uint32_t results[FRAG_COUNT(expressions)] = {
        extracted(x, false),
        extracted(x, true),
        inserted(x),
        reversed(x.a),
        (uint32_t)__builtin_popcount(x.a),
        highest(x.a & -x.a),
        highest(x.a),
        highest(bit(x.a, 31) ? ~x.a : x.a),
        x.a + x.b + (x.a + x.b < x.a),
        x.a - x.b + (x.a < x.b),
        (uint32_t)(product ^ product >> 32),
        (uint32_t)(signed_product ^ signed_product >> 32),
        bits_of(significand) + (uint32_t)exponent,
        bits_of(ldexpf(f, x.bits - x.offset)),
        bits_of((float)((double)f * (double)f - (double)square)),
        x.a >> 8 | x.a << 24,
        negated_bytes(x.a),
    };
    return results[expression];
}

static arguments random_arguments(int column) {
    static const uint32_t edges[] = {0, 1, UINT32_MAX, 1U << 31, INT32_MAX, 0x01ffffff};
    arguments x = {random_bits() >> random_int(0, 31) << random_int(0, 31), random_bits(),
                   .bits = column < 2 ? 32 * column : random_int(0, 32)};
    if (column % 4 == 3) x.a = edges[column / 4];
    x.offset = random_int(0, 32 - x.bits);
    return x;
}

/* Red and green are the halves of the result. Blue and alpha are those of the first column's, which
 * is folded while compiling. */
TEST(functions_of_bits_agree_with_c) {
    static char source[SOURCE_SIZE];
    arguments given[RUN_WIDTH];
    add_source(source, "const uvec4 given[] = {");
    for (int x = 0; x < RUN_WIDTH; x++) {
        given[x] = random_arguments(RUN_WIDTH - 1 - x);
        add_source(source, "{%uu, %uu, %d, %d},", given[x].a, given[x].b, given[x].offset,
                   given[x].bits);
    }
    add_source(source, "};\n#define CASES(x, to) { uint a = x[0], b = x[1], u, v, r;"
                       "int offset = int(x[2]), bits = int(x[3]), i, j; float f = int(a) / 4096.;");
    for (int row = 0; row < FRAG_COUNT(expressions); row++)
        add_source(source, "if (int(p.y) == %d) r = %s;", row, expressions[row]);
    add_source(source, "to = vec2(r >> 16, r & 0xffff); }\nvoid mainImage(out vec4 o, vec2 p) {"
                       "CASES(given[int(p.x)], o.rg) CASES(given[0], o.ba) }");
    static run_pixels pixels;
    run_glsl_every_way(source, pixels);
    for (int row = 0; row < FRAG_COUNT(expressions); row++)
        for (int x = 0; x <= RUN_WIDTH; x++) {
            const float *halves = x < RUN_WIDTH ? pixels[row][x] : pixels[row][0] + 2;
            const arguments with = given[x % RUN_WIDTH];
            const uint32_t got = (uint32_t)halves[0] << 16 | (uint32_t)halves[1];
            CHECK_THAT(got == expected(row, with), "%s is %#x for %#x, %#x, %d, %d",
                       expressions[row], got, with.a, with.b, with.offset, with.bits);
        }
}
