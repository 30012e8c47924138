/* What ported expressions give, above all where GLSL leaves that open. */
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"

#include <math.h>

/* Here `one` is 1.0 and `n` is the int 1. */
static const struct {
    const char *expression;
    float expected;
} cases[] = {
    {"min(2. * one, sqrt(-one)) + max(sqrt(-one), 3.)", 5},
    {"clamp(sqrt(-one), 2., 3.)", 2},
    {"0. * sqrt(-one) + one", 1},
    {"pow(-3. * one, 2.) + pow(-one, 3.)", 8},
    {"pow(one - one, 1.5) + pow(one - one, one - one)", 1},
    {"smoothstep(4. * one, 0., 1.)", 0.84375f},
    {"atan(one - one, 0.)", 0},
    {"mod(2.5 * one, one - one) + mod(-one, 4.)", 5.5f},
    {"modf(one / 0., spare)", 0},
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
    {"log2(1e-40 * one) + pow(1.7 * one, 2.3) + tanh(one) + 1e38 * exp2(-140.3 * one)", NAN},
};

/* The four channels get each case as a constant, as per-frame work, as a scalar in a loop, and with
 * a value for each lane. */
TEST(an_expression_gives_one_value_wherever_it_is_worked_out) {
    static char source[SOURCE_SIZE];
    add_source(source,
               "#define CASES(channel, value) { float one = value, spare; int n = int(one);");
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        add_source(source, "if (row == %d) o[channel] = float(%s);", i, cases[i].expression);
    add_source(source, "}\nvoid mainImage(out vec4 o, vec2 p) { int row = int(p.y);"
                       "CASES(0, 1.) CASES(1, iTime + 1.) CASES(3, sign(p.x))"
                       "for (int k = iFrame; k < 2; k++) CASES(2, float(k)) }");
    static run_pixels pixels;
    run_glsl_twice(source, pixels);
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        for (int channel = 0; channel < 4; channel++) {
            float expected = isnan(cases[i].expected) ? pixels[i][0][0] : cases[i].expected;
            CHECK_THAT(pixels[i][0][channel] == expected, "%s is %.9g in channel %d",
                       cases[i].expression, (double)pixels[i][0][channel], channel);
        }
}
