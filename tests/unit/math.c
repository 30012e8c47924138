/* The shader library against libm's doubles, and against itself at every number of lanes.
 * MATH_SAMPLES=N tries N thousand arguments for each bound, and prints the worst errors. */
#include "check.h"
#include "math_functions.h"

#include "core/cpu.h"
#include "core/util.h"

#include <softfrag/noise.h>

#include <float.h>
#include <stdio.h>

#include <softfrag/shader.h>

static float at_one_lane(math_function function, float x, float y) {
    switch (function) {
        EACH_MATH_FUNCTION(MATH_FUNCTION_CASE)
    default: return x;
    }
}

static bool same_bits(float a, float b) { return as_uint(tidy_nan(a)) == as_uint(tidy_nan(b)); }

static float awkward_float(void) {
    static const float edges[] = {0,   0.5f,   1,       1.5f,      2.5f,    0x1p23f,  0x1p31f,
                                  128, 149.5f, FLT_MIN, 0x1p-149f, FLT_MAX, INFINITY, NAN};
    switch (random_int(0, 2)) {
    case 0: return edges[random_int(0, FRAG_COUNT(edges) - 1)] * (random_int(0, 1) ? 1.f : -1.f);
    case 1: return random_float(-4, 4);
    default: return tidy_nan(as_float(random_bits()));
    }
}

TEST(every_instruction_set_computes_the_same_bits) {
    static math_batch batch;
    for (int turn = 0; turn < 4; turn++) {
        for (int i = 0; i < MATH_BATCH; i++)
            batch.x[i] = awkward_float(), batch.y[i] = awkward_float();
        for (frag_isa isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++)
            for (math_function f = 0; f < MATH_COUNT && frag_isa_supported(isa); f++) {
                math_apply(isa, f, &batch);
                for (int i = 0; i < MATH_BATCH; i++)
                    CHECK_THAT(same_bits(batch.result[i], at_one_lane(f, batch.x[i], batch.y[i])),
                               "function %d of %a, %a on %s", f, (double)batch.x[i],
                               (double)batch.y[i], frag_isa_name(isa));
            }
    }
}

/* In a callback these branch at the ends of the normal range. */
TEST(a_callbacks_powers_have_the_bits_of_the_lanes) {
    for (int i = 0; i < 200000; i++) {
        float x = i % 2 ? awkward_float() : random_float(0, 2);
        float y = i % 3 ? random_float(-130, 130) / frag_log2(x) : awkward_float();
        CHECK_THAT(same_bits(pow(x, y), frag_pow(x, y)), "pow(%a, %a)", (double)x, (double)y);
        CHECK_THAT(same_bits(log2(x), frag_log2(x)), "log2(%a)", (double)x);
        CHECK_THAT(same_bits(exp2(y), frag_exp2(y)), "exp2(%a)", (double)y);
        CHECK_THAT(same_bits(exp(y), frag_exp(y)), "exp(%a)", (double)y);
    }
}

#define HAS_TYPE(x, type) _Generic(x, type : true, default : false) /* NOLINT: a type */

TEST(the_librarys_names_keep_integers_and_doubles) {
    CHECK(abs(-7) / 2 == 3 && min(7, 9) / 2 == 3 && clamp(12, 0, 9) / 2 == 4);
    CHECK(max(INT64_MAX - 1, 0) == INT64_MAX - 1 && min(SIZE_MAX, (size_t)3) == 3);
    CHECK(HAS_TYPE(abs(-7), int) && HAS_TYPE(max(1U, 2U), unsigned));

    CHECK(floor(16777217.5) == 16777217 && abs(-1e300) == 1e300 && round(2.5) == 3);
    CHECK(sin(1e9) == (sin)(1e9) && pow(2, 0.1) == (pow)(2, 0.1));
    CHECK(fract(1e9 + 0.25) == 0.25 && mod(1e9 + 1, 2) == 1 && mix(0, 1e300, 0.5) == 5e299);
    CHECK(step(1 + 1e-12, 1) == 0 && sign(-1e-300) == -1 && smoothstep(0, 4e300, 2e300) == 0.5);
    CHECK(min(1e300, (double)NAN) == 1e300 && clamp((double)NAN, 0.1, 1) == 0.1);

    CHECK(round(2.5f) == 2 && sin(3) == frag_sin(3));
    CHECK(HAS_TYPE(pow(2.f, 3), float) && HAS_TYPE(max(1.f, 0), float) && HAS_TYPE(sqrt(2), float));
}

/* Sums that lie a hair from halfway between two floats show any second rounding. */
TEST(a_fused_multiply_add_rounds_once) {
    static math_batch batch;
    int rounded_twice = 0;
    for (int turn = 0; turn < 20; turn++) {
        for (int i = 0; i < MATH_BATCH; i++) {
            batch.x[i] = random_float(1, 2);
            batch.y[i] = (float)random_int(-7, 7) * 0x1p-25f / batch.x[i];
        }
        math_apply(FRAG_ISA_PORTABLE, MATH_FMA, &batch);
        for (int i = 0; i < MATH_BATCH; i++) {
            CHECK(batch.result[i] == frag_fma(batch.x[i], batch.y[i], 1));
            CHECK(batch.result[i] == frag_fma_in_doubles(batch.x[i], batch.y[i], 1));
            rounded_twice +=
                batch.result[i] != (float)((double)batch.x[i] * (double)batch.y[i] + 1);
        }
    }
    CHECK(rounded_twice > 50);
}

/* Any bits, and products that all but cancel or that end among the denormals. */
TEST(a_fused_multiply_add_in_doubles_is_exact) {
    for (int i = 0; i < 300000; i++) {
        const uint32_t kept = ~0U << random_int(0, 22);
        float a = frag_as_float(random_bits() & kept), b = frag_as_float(random_bits() & kept);
        float c = i % 3 == 0   ? frag_as_float(random_bits())
                  : i % 3 == 1 ? frag_as_float(random_bits() >> 8)
                               : a * b * ldexpf(-1, random_int(-60, 26));
        float ours = frag_fma_in_doubles(a, b, c), exact = frag_fma(a, b, c);
        CHECK_THAT(frag_as_uint(ours) == frag_as_uint(exact) || (ours != ours && exact != exact),
                   "%a * %a + %a", (double)a, (double)b, (double)c);
    }
}

typedef struct bound {
    const char *name;
    math_function function;
    double (*exact)(double);
    double (*exact2)(double, double);
    float low, high;
    double ulps, absolute; /* one of the two */
} bound;

static const bound bounds[] = {
    {"sin", MATH_SIN, sin, NULL, -1e5f, 1e5f, 0, 1.5e-7},
    {"cos", MATH_COS, cos, NULL, -1e5f, 1e5f, 0, 1.5e-7},
    {"tan", MATH_TAN, tan, NULL, -1.5f, 1.5f, 4, 0},
    {"asin", MATH_ASIN, asin, NULL, -1, 1, 5, 0},
    {"acos", MATH_ACOS, acos, NULL, -1, 1, 5, 0},
    {"atan", MATH_ATAN, atan, NULL, -FLT_MAX, FLT_MAX, 4, 0},
    {"atan2", MATH_ATAN2, NULL, atan2, -1e3f, 1e3f, 4, 0},
    {"exp2", MATH_EXP2, exp2, NULL, -126, 127.9f, 2.5, 0},
    {"exp", MATH_EXP, exp, NULL, -10, 10, 12, 0},
    {"log2", MATH_LOG2, log2, NULL, 0x1p-149f, FLT_MAX, 2.5, 0},
    {"log", MATH_LOG, log, NULL, 0x1p-149f, FLT_MAX, 3, 0},
    {"pow", MATH_POW, NULL, pow, 0.01f, 4, 40, 0},
    {"sinh", MATH_SINH, sinh, NULL, -10, 10, 28, 0},
    {"cosh", MATH_COSH, cosh, NULL, -10, 10, 12, 0},
    {"tanh", MATH_TANH, tanh, NULL, -FLT_MAX, FLT_MAX, 24, 0},
    {"asinh", MATH_ASINH, asinh, NULL, -FLT_MAX, FLT_MAX, 24, 0},
    {"acosh", MATH_ACOSH, acosh, NULL, 1, FLT_MAX, 0, 1e-5},
    {"atanh", MATH_ATANH, atanh, NULL, -0.999f, 0.999f, 16, 0},
};

/* Some spread over the exponents, some over the range, and some near 0. */
static float argument_within(const bound *b) {
    float x = as_float(random_bits());
    if (random_int(0, 1) && x >= b->low && x <= b->high) return x;
    float reach = random_int(0, 1) ? 1e5f : 4;
    return random_float(max(b->low, -reach), min(b->high, reach));
}

static double error_of(const bound *b, float x, float y, float result) {
    double exact = b->exact ? b->exact((double)x) : b->exact2((double)x, (double)y);
    double ulp = ldexp(1, frag_int_max(ilogb(exact), FLT_MIN_EXP - 1) - 23);
    return fabs((double)result - exact) / (b->ulps > 0 ? ulp : 1);
}

TEST(errors_stay_within_the_documented_bounds) {
    static math_batch batch;
    const char *asked = getenv("MATH_SAMPLES");
    long rounds = asked ? strtol(asked, NULL, 10) : 16;
    for (const bound *b = bounds; b < bounds + FRAG_COUNT(bounds); b++) {
        double worst = 0;
        for (long turn = 0; turn < rounds; turn++) {
            for (int i = 0; i < MATH_BATCH; i++)
                batch.x[i] = argument_within(b), batch.y[i] = argument_within(b);
            math_apply(frag_isa_best(), b->function, &batch);
            for (int i = 0; i < MATH_BATCH; i++) {
                double error = error_of(b, batch.x[i], batch.y[i], batch.result[i]);
                CHECK_THAT(!isnan(error), "%s(%a) is NaN", b->name, (double)batch.x[i]);
                worst = fmax(worst, error);
            }
        }
        if (asked)
            printf("%s, %g to %g: %.3g%s\n", b->name, (double)b->low, (double)b->high, worst,
                   b->ulps > 0 ? " ulp" : "");
        CHECK_THAT(worst <= b->ulps + b->absolute, "%s is off by %g", b->name, worst);
    }
}

/* A libm that uses the x87's sine, as MinGW's does, is itself wrong for large angles. */
TEST(the_precise_sine_is_the_double_one_rounded) {
    const volatile double huge = 1e22;
    const float trusted = (fabs)((sin)(huge) + 0.8522008497671888) < 1e-15 ? INFINITY : 1e5f;
    for (int i = 0; i < 100000; i++) {
        float x = i % 2 ? as_float(random_bits()) : random_float(-1e7f, 1e7f);
        if (fabsf(x) > trusted) x = fmodf(x, trusted);
        CHECK_THAT(same_bits(precise_sin(x), (float)(sin)((double)x)), "at %a", (double)x);
    }
}

TEST(sine_and_cosine_stay_in_range_for_any_finite_argument) {
    for (int i = 0; i < 100000; i++) {
        float x = as_float(random_bits());
        CHECK_THAT(!isfinite(x) || (abs(sin(x)) <= 1 && abs(cos(x)) <= 1), "at %a", (double)x);
    }
}

TEST(edge_cases_have_their_defined_values) {
    CHECK(sin(0) == 0 && cos(0) == 1 && sin(FRAG_PI / 2) == 1 && atan2(0, 0) == 0);
    CHECK(exp2(10) == 1024 && exp2(-INFINITY) == 0 && isinf(exp2(128)));
    CHECK(exp2(-126) == 0x1p-126f && exp2(-126.01f) == 0);
    CHECK(log2(1) == 0 && log2(0x1p-149f) == -149 && log2(0) == -INFINITY && isnan(log2(-1)));
    CHECK(pow(0, 2) == 0 && pow(0, 0) == 1 && pow(1, 99) == 1 && pow(4, 0.5f) == 2);
    CHECK(min(NAN, 1) == 1 && min(1, NAN) == 1 && max(NAN, 1) == 1 && max(1, NAN) == 1);
    CHECK(saturate(NAN) == 0 && tanh(INFINITY) == 1 && round(2.5f) == 2);
    CHECK(to_int(NAN) == 0 && to_int(1e20f) == INT32_MAX && to_int(-1e20f) == INT32_MIN);
    for (int i = 0; i < 1000; i++) {
        float a = random_float(-9, 9), b = random_float(-9, 9);
        CHECK(mix(a, b, 0) == a && mix(a, b, 1) == b);
    }
}

TEST(the_sine_hashes_have_their_known_values) {
    static const float known[][5] = {{0, 0, 0, 0, 0},
                                     {1, 0, 0.763671875f, 0.375f, 0.9296875f},
                                     {0, 1, 0.59375f, 0.875f, 0.3203125f},
                                     {3, 7, 0.796875f, 0.3515625f, 0.21875f},
                                     {9, 9, 0.390625f, 0.265625f, 0.65625f}};
    for (int i = 0; i < FRAG_COUNT(known); i++) {
        frag_vec2 pair = frag_hash22(known[i][0], known[i][1]);
        CHECK(frag_hash21(known[i][0], known[i][1]) == known[i][2]);
        CHECK(pair.x == known[i][3] && pair.y == known[i][4]);
    }
    CHECK(frag_hash11(0.5f) == 0.6875f && frag_hash11(100) == 0.953125f);
    CHECK(frag_hash21(9, 1) == 0.544921875f && frag_hash21(2, 7) == 0.84375f); /* not if fused */
}

TEST(draws_have_their_moments_and_no_correlation) {
    enum { SIDE = 400 };
    double mean = 0, normal[3] = {0}, neighbors[3] = {0}, count = SIDE * SIDE;
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            double u = (double)frag_random_uniform(x, y, 0),
                   n = (double)frag_random_normal(x, y, 0);
            CHECK(u >= 0 && u < 1);
            mean += u / count;
            normal[0] += n / count, normal[1] += n * n / count, normal[2] += n * n * n * n / count;
            for (uint32_t i = 0; i < 3; i++)
                neighbors[i] +=
                    12 * (u - 0.5) / count *
                    ((double)frag_random_uniform(x + (i == 0), y + (i == 1), i == 2) - 0.5);
        }
    CHECK(fabs(mean - 0.5) < 0.003 && fabs(normal[0]) < 0.01);
    CHECK(fabs(normal[1] - 1) < 0.015 && fabs(normal[2] - 3) < 0.1);
    for (int i = 0; i < 3; i++) CHECK(fabs(neighbors[i]) < 0.01);
    CHECK(fabs((double)frag_normal_density(3, 1, 2) - 0.12098536) < 1e-7);
}
