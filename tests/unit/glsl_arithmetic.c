/* Every arithmetic operation gives the same bits as machine code, interpreted and folded. */
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"

#include <softfrag/shader.h>

/* The same three words are the uints a, b and c, the ints i and j, the floats x, y and z, and by
 * their last bits the truths p and q. */
/* clang-format off */
static const char *const expressions[IR_OP_COUNT] = {
    [IR_ADD] = "x + y", [IR_SUB] = "x - y", [IR_MUL] = "x * y", [IR_DIV] = "x / y",
    [IR_FMA] = "x * y + z", [IR_FNMA] = "z - x * y", [IR_FMS] = "x * y - z",
    [IR_SQRT] = "sqrt(x)", [IR_FLOOR] = "floor(x)", [IR_ROUND] = "round(x)",
    [IR_LESSER] = "min(x, float(j))", [IR_GREATER] = "max(x, float(j))",
    [IR_LT] = "x < y", [IR_LE] = "x <= y", [IR_EQ] = "x == y", [IR_SELECT] = "p ? b : c",
    [IR_IADD] = "a + b", [IR_ISUB] = "a - b", [IR_IMUL] = "a * b", [IR_UMUL_HIGH] = "a / 7u",
    [IR_IAND] = "a & b", [IR_IOR] = "a | b", [IR_IXOR] = "a ^ b",
    [IR_SHL] = "a << b", [IR_SHR] = "a >> b", [IR_SAR] = "i >> j",
    [IR_ILT] = "i < j", [IR_IEQ] = "i == j", [IR_ULT] = "a < b",
    [IR_IMIN] = "min(i, j)", [IR_IMAX] = "max(i, j)", [IR_UMIN] = "min(a, b)",
    [IR_FROM_INT] = "float(i)", [IR_FROM_UINT] = "float(a)", [IR_TO_INT] = "int(x) ^ int(uint(x))",
    [IR_AND] = "all(bvec2(p, q))", [IR_AND_NOT] = "all(bvec2(p, !q))",
    [IR_OR] = "any(bvec2(p, q))", [IR_XOR] = "p ^^ q", [IR_NOT] = "any(bvec2(p, !q))",
    [IR_NEG] = "-x", [IR_ABS] = "abs(x)", [IR_SIGN] = "sign(x)", [IR_CEIL] = "ceil(x)",
    [IR_TRUNC] = "trunc(x)", [IR_FRACT] = "fract(x)", [IR_MIN] = "min(x, y)",
    [IR_MAX] = "max(x, y)", [IR_STEP] = "step(x, y)", [IR_CLAMP] = "clamp(x, y, z)",
    [IR_SMOOTHSTEP] = "smoothstep(x, y, z)", [IR_CANONICAL] = "floatBitsToInt(x * y)",
    [IR_DFDX] = "dFdx(x)", [IR_DFDY] = "dFdy(x)", [IR_IN_QUAD] = "in_loop(x, b)",
    [IR_SIN] = "sin(x)", [IR_COS] = "cos(x)", [IR_TAN] = "tan(x)", [IR_ASIN] = "asin(x)",
    [IR_ACOS] = "acos(x)", [IR_ATAN2] = "atan(x, y)", [IR_EXP2] = "exp2(x)", [IR_EXP] = "exp(x)",
    [IR_LOG2] = "log2(x)", [IR_LOG] = "log(x)", [IR_POW] = "pow(x, y)", [IR_SINH] = "sinh(x)",
    [IR_COSH] = "cosh(x)", [IR_TANH] = "tanh(x)", [IR_ASINH] = "asinh(x)", [IR_ACOSH] = "acosh(x)",
    [IR_ATANH] = "atanh(x)", [IR_PRECISE_SIN] = "sin(x)", [IR_IDIV] = "i / j", [IR_UDIV] = "a / b",
};

static const uint32_t edges[] = {
    0, 1, 2, 31, 32, 0x007fffff, 0x00800000,                    /* denormals, and the least normal */
    0x3effffff, 0x3f000000, 0x3f800000, 0x3fc00000, 0x40200000, /* under 0.5, 0.5, 1, 1.5, 2.5 */
    0x43000000, 0x4affffff, 0x4b000001, 0x4f000000, 0x4f800000, /* 128, about 2^23, 2^31, 2^32 */
    0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fffffff,             /* the largest, infinity, NaNs */
    0x80000000, 0x80000001, 0xbf000000, 0xbf800000, 0xc3150000, /* -0, -0.5, -1, -149 */
    0xcf000000, 0xff800000, 0xffc00000, 0xffffffff};
/* clang-format on */

/* The pixels have every pair of the words as their first two operands. */
enum { WORDS = 39, PIXELS = RUN_WIDTH * RUN_HEIGHT, SAMPLES = 24 };
_Static_assert(WORDS > FRAG_COUNT(edges) && WORDS * WORDS <= PIXELS, "every pair has a pixel");

typedef struct trial {
    ir_op op;
    uint32_t words[WORDS];
    char source[SOURCE_SIZE];
} trial;

static uint32_t operand(const trial *t, int pixel, int which) {
    const int indices[] = {pixel, pixel / WORDS, pixel * 7 + pixel / WORDS};
    return t->words[indices[which] % WORDS];
}

/* The operands are assigned, as the language has shortcuts for literals and for fixed exponents. */
static void start_source(trial *t) {
    t->source[0] = 0;
    add_source(
        t->source,
        "uint bits(float x) { return isnan(x) ? 0x7fc00000u : floatBitsToUint(x); }"
        "uint bits(int i) { return uint(i); } uint bits(uint a) { return a; }"
        "uint bits(bool p) { return uint(p); }"
        "float in_loop(float x, uint n) { for (n &= 3u; n-- > 0u;) x += fwidth(x); return x; }\n"
        "#define WORK(to, first, second, third) { uint a, b, c; a = first; b = second;"
        "    c = third; int i = int(a), j = int(b); bool p = a %% 2u > 0u, q = b %% 2u > 0u;"
        "    float x = uintBitsToFloat(a), y = uintBitsToFloat(b), z = uintBitsToFloat(c);"
        "    to = uintBitsToFloat(bits(%s)); }\nconst uint words[] = uint[](",
        expressions[t->op]);
    for (int i = 0; i < WORDS; i++) add_source(t->source, "%s%uu", i ? "," : "", t->words[i]);
    add_source(
        t->source,
        "); void mainImage(out vec4 o, vec2 at) { int n = int(at.y) * %d + int(at.x), w = %d;"
        "uint A = words[n %% w], B = words[n / w %% w], C = words[(n * 7 + n / w) %% w];",
        RUN_WIDTH, WORDS);
}

static frag_glsl finish_source(trial *t) {
    add_source(t->source, "}");
    return (frag_glsl){
        {expressions[t->op], t->source, 0}, .alpha = true, .precise = t->op == IR_PRECISE_SIN};
}

static void count_operations(glsl_context *context, const lir_program *program, void *counts) {
    (void)context;
    const lir_function *entry = &program->functions.items[program->entries[IR_FRAGMENT]];
    for (int i = 0; i < entry->code.count; i++) ((int *)counts)[entry->code.items[i].op]++;
}

static void run_on_all_pairs(trial *t, run_pixels pixels) {
    start_source(t);
    add_source(t->source, "WORK(o.x, A, B, C)");
    const frag_glsl glsl = finish_source(t);
    int counts[IR_OP_COUNT] = {0};
    read_linear_form(glsl, &(ir_target){0}, count_operations, counts);
    CHECK_THAT(counts[t->op], "%s has no %s", expressions[t->op], frag_ir_operations[t->op].name);
    run_compiled_every_way(glsl, pixels);
}

/* Some pixels get their operands again: all constant, with one constant, with one for the frame,
 * and with one that a loop's lanes share. */
static void add_sample(trial *t, int pixel) {
    const uint32_t a = operand(t, pixel, 0), b = operand(t, pixel, 1), c = operand(t, pixel, 2);
    add_source(t->source, "if (n == %d) { WORK(o.x, %uu, %uu, %uu)", pixel, a, b, c);
    static const char *const channels[] = {"y", "z", "w"};
    static const char *const additions[] = {"", " + uint(iFrame)", " + uint(k)"};
    for (int form = 0; form < FRAG_COUNT(channels); form++) {
        const int steady = random_int(0, 2);
        add_source(t->source, "WORK(o.%s", channels[form]);
        for (int i = 0; i < 3; i++)
            if (i == steady)
                add_source(t->source, ", %uu%s", operand(t, pixel, i), additions[form]);
            else
                add_source(t->source, ", %c", 'A' + i);
        add_source(t->source, ")");
    }
    add_source(t->source, "}");
}

static void check_samples(trial *t, run_pixels varying) {
    static run_pixels steady;
    int samples[SAMPLES];
    start_source(t);
    add_source(t->source, "for (int k = 0; k <= iFrame; k++) {");
    for (int i = 0; i < SAMPLES; i++) add_sample(t, samples[i] = random_int(0, PIXELS - 1));
    add_source(t->source, "}");
    run_compiled_every_way(finish_source(t), steady);
    for (int i = 0; i < 4 * SAMPLES; i++) {
        const int n = samples[i / 4], x = n % RUN_WIDTH, y = n / RUN_WIDTH;
        const uint32_t found = frag_as_uint(steady[y][x][i % 4]);
        CHECK_THAT(found == frag_as_uint(varying[y][x][0]),
                   "%s of %08x, %08x and %08x is %08x in channel %d, and %08x when all vary",
                   expressions[t->op], operand(t, n, 0), operand(t, n, 1), operand(t, n, 2), found,
                   i % 4, frag_as_uint(varying[y][x][0]));
    }
}

TEST(every_operation_gives_one_result_for_edge_values) {
    static trial t;
    static run_pixels pixels;
    for (t.op = 0; t.op < IR_OP_COUNT; t.op++) {
        const ir_operation *operation = &frag_ir_operations[t.op];
        if (operation->family == IR_STRUCTURAL) continue;
        CHECK_THAT(expressions[t.op], "%s has no expression", operation->name);
        memcpy(t.words, edges, sizeof edges);
        for (int i = FRAG_COUNT(edges); i < WORDS; i++)
            t.words[i] = i % 2 ? random_bits() : frag_as_uint(random_float(-4, 4));
        run_on_all_pairs(&t, pixels);
        if (operation->family != IR_DERIVATIVE) check_samples(&t, pixels);
    }
}

/* A multiplier that is slightly off first shows just under the last multiples of the divisor. */
static uint32_t dividend(uint32_t divisor, uint32_t column) {
    const uint32_t ends[] = {0,
                             divisor,
                             0x7fffffff / divisor * divisor,
                             0x80000000,
                             UINT32_MAX / divisor * divisor,
                             -(0x80000000 / divisor * divisor)};
    return ends[column / 4] + column % 4 - 2;
}

static void check_divisors(const uint32_t divisors[RUN_HEIGHT]) {
    static char source[SOURCE_SIZE];
    static run_pixels pixels;
    source[0] = 0;
    add_source(
        source,
        "#define ROW(r, d) if (int(p.y) == r) { uint n = uint[](0u, d, 0x7fffffffu / d * d,"
        "    0x80000000u, ~0u / d * d, -(0x80000000u / d * d))[x / 4u] + x %% 4u - 2u;"
        "    o = uintBitsToFloat(uvec4(n / d, n %% d, int(n) / int(d), int(n) %% int(d))); }\n"
        "void mainImage(out vec4 o, vec2 p) { uint x = uint(p.x);");
    for (int y = 0; y < RUN_HEIGHT; y++) add_source(source, "ROW(%d, %uu)", y, divisors[y]);
    add_source(source, "}");
    run_glsl_every_way(source, pixels);
    for (int y = 0; y < RUN_HEIGHT; y++)
        for (uint32_t x = 0; x < RUN_WIDTH; x++) {
            const uint32_t d = divisors[y], n = dividend(d, x);
            const int64_t signed_n = (int32_t)n, signed_d = (int32_t)d;
            const uint32_t expected[] = {n / d, n % d, (uint32_t)(signed_n / signed_d),
                                         (uint32_t)(signed_n % signed_d)};
            CHECK_THAT(memcmp((char *)pixels[y][x], expected, sizeof expected) == 0,
                       "%u is divided wrongly by %u", n, d);
        }
}

TEST(division_by_a_constant_is_exact) {
    enum { SMALL = 160, NEAR_POWERS = 96, COUNT = 8 * RUN_HEIGHT };
    uint32_t divisors[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t k = i - SMALL;
        divisors[i] = i < SMALL         ? i + 1
                      : k < NEAR_POWERS ? (2U << k / 3) + k % 3 - 1
                                        : random_bits() >> random_int(0, 24);
        divisors[i] += !divisors[i];
    }
    for (int i = 0; i < COUNT; i += RUN_HEIGHT) check_divisors(divisors + i);
}
