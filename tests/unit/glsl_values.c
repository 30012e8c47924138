/* What ported expressions give, above all where GLSL leaves that open. */
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"

#include <math.h>
#include <softfrag/shader.h>

/* Here `one` is 1.0 and `n` is the int 1. */
static const struct {
    const char *expression;
    float expected;
} cases[] = {
    {"min(2. * one, sqrt(-one)) + max(sqrt(-one), 3.)", 5},
    {"clamp(sqrt(-one), 2., 3.)", 2},
    {"0. * sqrt(-one) + one", 1},
    {"pow(-3. * one, 2.) + pow(-one, 3.)", 8},
    {"pow(-2. * one, three - 1.)", 4},
    {"mix(0., 4., one / 4.) + mix(8., 0., one / 4.)", 7},
    {"pow(one - one, 1.5) + pow(one - one, one - one)", 1},
    {"smoothstep(4. * one, 0., 1.)", 0.84375f},
    {"atan(one - one, 0.)", 0},
    {"mod(2.5 * one, one - one) + mod(-one, 4.)", 5.5f},
    {"modf(one / 0., spare)", 0},
    {"modf(-2.5 * one, spare) + spare * 10.", -20.5f},
    {"1. / modf(-2. * one, spare) < 0.", 1},
    {"step(0., sqrt(-one))", 0},
    {"7 / (n - n) + int(7u / uint(n - n))", -2},
    {"(n << 31) / -n == n << 31", 1},
    {"-7 * n / 2 * 10 + -7 % (2 * n)", -31},
    {"(n << 33 * n) + (-8 >> n) + int(0xffffffffu >> 28 * n)", 13},
    {"(0x7fffffff + n) >> 30", -2},
    {"int(1e20 * one) - 0x7ffffff0 + int(sqrt(-one))", 15},
    {"uint(3e9 * one) / 1000000u + uint(float(uint(-n)) > 0.)", 3001},
    {"float[](1., 2., 3., 4., 5., 6.)[n * 9] + float[](1., 2., 3., 4., 5., 6.)[-n]", 7},
    {"vec3(1, 2, 3).zxy[n] + mat2(1, 2, 3, 4)[n][n]", 5},
    {"(vec2(1, 2) * mat2(1, 2, 3, 4. * one)).y + (mat2(1, 2, 3, 4) * vec2(one, 2)).x", 18},
    {"inverse(mat3(2. * one, 0, 0, 0, 4, 0, 8, 0, 1))[2][0]", -4},
    {"packHalf2x16(vec2(-2. * one, 1e9)) == 0x7c00c000u", 1},
    {"unpackHalf2x16(uint(n)).x * 16777216.", 1},
    {"floatBitsToUint(-sqrt(-one)) == 0x7fc00000u", 1},
    {"refract(vec2(one, 0), vec2(0, 1), 2.) == vec2(0)", 1},
    /* No exact value is promised for these, only the same one each way. */
    {"(one / 3.) * 3. - 1. + (1. - .1 * one * 10.)", NAN},
    {"fract(sin(dot(vec2(one, 7), vec2(12.9898, 78.233))) * 43758.5453)", NAN},
    {"log2(1e-40 * one) + pow(1.7 * one, 2.3) + tanh(one) + 1e37 * exp2(-125.3 * one)", NAN},
};

/* The four channels get each case as a constant, as per-frame work, as a scalar in a loop, and with
 * a value for each lane. */
TEST(an_expression_gives_one_value_wherever_it_is_worked_out) {
    static char source[SOURCE_SIZE];
    add_source(
        source,
        "#define CASES(channel, value) { float one = value, three = 3., spare; int n = int(one);");
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        add_source(source, "if (row == %d) o[channel] = float(%s);", i, cases[i].expression);
    add_source(source, "}\nvoid mainImage(out vec4 o, vec2 p) { int row = int(p.y);"
                       "CASES(0, 1.) CASES(1, iTime + 1.) CASES(3, sign(p.x))"
                       "for (int k = iFrame; k < 2; k++) CASES(2, float(k)) }");
    static run_pixels pixels;
    run_glsl_every_way(source, pixels);
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        for (int channel = 0; channel < 4; channel++) {
            float expected = isnan(cases[i].expected) ? pixels[i][0][0] : cases[i].expected;
            CHECK_THAT(pixels[i][0][channel] == expected, "%s is %.9g in channel %d",
                       cases[i].expression, (double)pixels[i][0][channel], channel);
        }
}

/* Clang would turn `test ? x + y : x` into `x + (test ? y : -0)`, which quietens a NaN. */
TEST(a_choice_leaves_the_bits_of_a_signalling_nan) {
    static run_pixels pixels;
    run_glsl_every_way(
        "#define KEPT(bits, change) floatBitsToUint(p.x > 99. ? "
        "    uintBitsToFloat(bits) change : uintBitsToFloat(bits)) == (bits)\n"
        "#define ALL(bits) KEPT(bits, + p.y) && KEPT(bits, - p.y) && KEPT(bits, * p.y)\n"
        "void mainImage(out vec4 o, vec2 p) {"
        "    uint own = 0x7f800001u + uint(p.x);"
        "    o = vec4(ALL(own), ALL(0x7f800001u), ALL(0xff800001u + uint(iFrame)),"
        "             uintBitsToFloat(own));"
        "    for (int i = 0; i < int(p.y); i++) o.w += p.x;"
        "}",
        pixels);
    for (uint32_t x = 0; x < RUN_WIDTH; x++) {
        const float *pixel = pixels[0][x];
        CHECK(pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1);
        CHECK(frag_as_uint(pixel[3]) == 0x7f800001 + x);
    }
}

/* The compiler spells these out in scalars, so that it can fold their parts. The shader library has
 * them for whole vectors. Calling fract keeps the GLSL unfused, as the library is by default. */
TEST(the_compiler_and_the_shader_library_agree_on_their_common_formulas) {
    static run_pixels pixels;
    run_glsl_every_way(
        "void mainImage(out vec4 o, vec2 p) {"
        "    vec3 a = vec3(p.x / 7., fract(p.x * .37), -1.3), b = vec3(.9, 3. / p.x, .1);"
        "    o = vec4[](vec4(cross(a, b), dot(a, b)), vec4(reflect(a, b), length(a)),"
        "               vec4(normalize(a), distance(a, b)), vec4(mix(a, b, a.y), 0),"
        "               vec4(mod(a, b), 0))[int(p.y)];"
        "}",
        pixels);
    for (int column = 0; column < RUN_WIDTH; column++) {
        float x = (float)column + 0.5f;
        frag_vec3 a = {x / 7, frag_fract(x * 0.37f), -1.3f}, b = {0.9f, 3 / x, 0.1f};
        const frag_vec4 expected[] = {
            frag_with_alpha(frag_cross(a, b), frag_dot3(a, b)),
            frag_with_alpha(frag_reflect3(a, b), frag_length3(a)),
            frag_with_alpha(frag_normalize3(a), frag_distance3(a, b)),
            frag_with_alpha(frag_mix3(a, b, a.y), 0),
            {frag_mod(a.x, b.x), frag_mod(a.y, b.y), frag_mod(a.z, b.z), 0}};
        for (int row = 0; row < FRAG_COUNT(expected); row++) {
            const float *found = pixels[row][column];
            frag_vec4 e = expected[row];
            CHECK_THAT(found[0] == e.x && found[1] == e.y && found[2] == e.z && found[3] == e.w,
                       "row %d differs in column %d", row, column);
        }
    }
}

/* A length is compared with a constant by its square, and with a uniform as it is. */
TEST(comparing_squares_gives_what_comparing_lengths_does) {
    static run_pixels pixels;
    run_glsl_every_way(
        "uniform float zero;"
        "vec4 tests(float a, float b) { return vec4(a < b, a <= b, a > b, a >= b); }\n"
        "#define TRY(limit) { float r = length(vec2(limit * .8, limit * .6 * near));"
        "    o.x += distance(tests(r, limit), tests(r, limit + zero));"
        "    o.y += float(r == limit); }\n"
        "void mainImage(out vec4 o, vec2 p) {"
        "    float near = 1. + (p.y - 32.5) * 6e-8;"
        "    TRY(2.) TRY(.1) TRY(1.4142135) TRY(77.7) TRY(3e-9)"
        "}",
        pixels);
    float ties = 0;
    for (int y = 0; y < RUN_HEIGHT; y++) {
        CHECK_THAT(pixels[y][0][0] == 0, "row %d differs", y);
        ties += pixels[y][0][1];
    }
    CHECK(ties >= 5 && ties < 100);
}

/* A lookup by gradient has longer rows of cells, so one vector's arguments lie over the next one's
 * results from the call before. */
TEST(a_lookup_by_gradient_spares_the_results_before_it) {
    static run_pixels pixels;
    run_glsl_every_way("void mainImage(out vec4 o, vec2 p) { int n = 840 / (int(p.x) + 1);"
                       "    o = textureGrad(iChannel0, p, p, p); o.x = float(n); }",
                       pixels);
    for (int x = 0; x < RUN_WIDTH; x++) CHECK((int)pixels[0][x][0] == 840 / (x + 1));
}
