/* What the passes make of a shader, read from the dump of its linear form. */
#include "check.h"
#include "glsl_run.h"

#include "glsl/codegen/machine.h"

#include <stdio.h>

enum { DUMP_SIZE = 1 << 16 };

static void copy_dump(glsl_context *context, const lir_program *program, void *text) {
    snprintf(text, DUMP_SIZE, "%s", frag_lir_dump(context, program));
}

/* Valid until the next call. */
static const char *dump(frag_glsl glsl, const ir_target *target) {
    static char text[DUMP_SIZE];
    read_linear_form(glsl, target, copy_dump, text);
    return text;
}

static const char *dump_for(const ir_target *target, const char *body) {
    char source[1024];
    snprintf(source, sizeof source, "void mainImage(out vec4 o, vec2 p) { %s }", body);
    return dump((frag_glsl){.source = {"test.glsl", source, 0}}, target);
}

static const char *dump_main(const char *body) { return dump_for(&(ir_target){0}, body); }

static const char *per_pixel(const char *text) { return strstr(text, "mainImage:"); }

static bool is_per_frame(const char *text, const char *words) {
    return strstr(text, words) && !strstr(per_pixel(text), words);
}

static int count(const char *text, const char *words) {
    int found = 0;
    while ((text = strstr(text, words))) found++, text++;
    return found;
}

TEST(the_dump_has_an_instruction_a_line) {
    const char *text = dump_main("float ramp = p.x * iTime; o.x = ramp;");
    CHECK(strncmp(text, "prepare:\n    u", 14) == 0 && strstr(text, " = SETTING"));
    CHECK(strstr(per_pixel(text), ".ramp = MUL v") &&
          strstr(per_pixel(text), "OUTPUT 1.00000000 [11, 0]\n"));
}

TEST(what_all_pixels_share_is_done_once_a_frame) {
    CHECK(is_per_frame(dump_main("o.x = p.x * (iTime > 1. ? tan(iTime) : 2.);"), "TAN"));
    CHECK(is_per_frame(dump_main("for (float i; i < 99.; i++) o += p.x * tan(i + iTime);"), "TAN"));
    CHECK(!strstr(dump_main("o.x = p.x * tan(2.); o.y = tan(p.y); o.y = 0.;"), "TAN"));
}

TEST(a_loop_that_all_pixels_share_needs_no_mask) {
    const char *text =
        dump_main("for (int i = 0; i < iFrame; i++) if (i % 3 == 1) break; else o += p.x;");
    CHECK(strstr(text, "GOTO_UNLESS u") && !strstr(text, "GOTO_UNLESS v") &&
          !strstr(text, "SELECT"));
}

TEST(a_loops_variable_is_updated_in_place) {
    const char *text = dump_main("for (int i = 0; i < 99; i++) p.x = sqrt(p.x); o.x = p.x;");
    CHECK(count(strstr(text, "HEADER"), "MOVE") == 0);
}

TEST(the_channels_of_a_grey_are_worked_out_once) {
    CHECK(count(dump_main("if (p.x > 9.) o = vec4(sin(p.y) * cos(p.x)); o = tan(o);"), "TAN") == 1);
    CHECK(count(dump_main("while (o.x < p.x) o = tan(o) + p.y;"), "TAN") == 1);
    CHECK(count(dump_main("o.y = 1.; while (o.x < p.x) o = tan(o) + p.y;"), "TAN") == 2);
    CHECK(count(dump_main("while (o.x < p.x) o = tan(o.yzww) + vec4(0, 0, 0, p.y);"), "TAN") == 3);
}

TEST(a_large_function_with_several_callers_is_written_once) {
    const char *source =
        "vec4 field(vec4 v) { v = sin(v) + cos(v) + exp(v) + log(v); return tan(v) * tanh(v); }"
        "void mainImage(out vec4 o, vec2 p) { o = field(field(field(field(p.xyyx)))); }";
    const char *text = dump((frag_glsl){.source = {"test.glsl", source, 0}}, &(ir_target){0});
    CHECK(count(text, "field:") == 1 && count(text, "CALL field") == 4);
}

TEST(fusing_follows_the_text_and_spares_hashes) {
    CHECK(strstr(dump_main("o.x = p.x * p.y + 1.;"), "FMA"));
    CHECK(strstr(dump_main("o.x = 1. - p.x * p.y;"), "FNMA"));
    CHECK(!strstr(dump_main("float product = p.x * p.y; o.x = product + 1.;"), "FMA"));
    CHECK(!strstr(dump_main("o.x = fract(p.x * p.y + 1.);"), "FMA"));
    const char *source = "void mainImage(out vec4 o, vec2 p) { o.x = sin(dot(p, p) * p.x + 1.); }";
    const char *text =
        dump((frag_glsl){.source = {"test.glsl", source, 0}, .precise = true}, &(ir_target){0});
    CHECK(!strstr(text, "FMA") && strstr(text, "PRECISE_SIN"));
}

TEST(division_by_a_constant_multiplies) {
    const char *text = dump_main("o.x = float(int(p.x) / 7);");
    CHECK(strstr(text, "UMUL_HIGH") && !strstr(text, "DIV"));
}

TEST(machine_code_gets_the_librarys_functions_as_primitives) {
    const char *text = dump_for(&frag_machine_avx2.passes, "o.x = sin(p.x);");
    CHECK(!strstr(text, "SIN") && strstr(text, " 0.318309873 "));
    CHECK(is_per_frame(dump_for(&frag_machine_neon.passes, "o.x = smoothstep(0., iTime, p.x);"),
                       "DIV"));
    CHECK(strstr(dump_for(&frag_machine_avx512.passes, "o.x = exp2(p.x);"), "SCALE"));
    CHECK(!strstr(dump_for(&frag_machine_avx2.passes, "o.x = exp2(p.x);"), "SCALE"));
}

TEST(what_depends_on_one_axis_is_done_apart) {
    const char *text =
        dump_for(&(ir_target){.separates = true}, "o.x = tan(p.x) * asin(p.y * iTime);");
    const char *x = strstr(text, "along_x:"), *y = strstr(text, "along_y:");
    CHECK(x && y && strstr(text, "TAN") > x && strstr(text, "TAN") < y && strstr(text, "ASIN") > y);
}

static int lanes_tested(const char *body) {
    return count(dump_for(&frag_machine_avx2.passes, body), "FIRST_LANE");
}

TEST(costly_work_on_a_cell_is_tested_for_uniformity) {
    CHECK(lanes_tested("float c = floor(p.x * p.y); o.x = sin(c) * sin(c + 1.) * cos(c + 2.);") ==
          1);
    CHECK(lanes_tested("float c = p.x * p.y; o.x = sin(c) * sin(c + 1.) * cos(c + 2.);") == 0);
    CHECK(lanes_tested("o.x = floor(p.x * p.y) * 2.;") == 0);
}

static bool takes_number(const char *body) {
    return strstr(dump_for(&frag_machine_avx512.passes, body), "MIN_NUMBER");
}

TEST(a_minimum_is_one_instruction_where_no_pixel_could_tell) {
    CHECK(takes_number("o.x = min(length(p) - 1., abs(p.x * p.y));"));
    CHECK(takes_number("o.x = min(p.x * p.y, p.x / p.y) + 1.;"));
    CHECK(!takes_number("o.x = min(p.x * p.y, p.x / p.y);"));
    CHECK(!takes_number("o.x = 1. + 1. / min(p.x * p.y, p.x / p.y);"));
    CHECK(!takes_number("o.x = 1. + min(p.x, intBitsToFloat(int(p.y)));"));
}

static bool tests_for_nan(const char *body) {
    return strstr(dump_for(&frag_machine_avx2.passes, body), "SELECT");
}

TEST(a_minimum_with_a_number_needs_no_test_for_nan) {
    CHECK(!tests_for_nan(
        "o.x = 9.; for (int i = 0; i < iFrame; i++) o.x = min(o.x, length(p += p.yx));"));
    CHECK(tests_for_nan(
        "o.x = p.x; for (int i = 0; i < iFrame; i++) o.x = min(o.x, length(p += p.yx));"));
    CHECK(tests_for_nan("o.x = max(float(iFrame), p.x * p.y);")); /* which could be -0 */
}

TEST(a_longer_loop_is_unrolled_unless_a_derivative_could_show_it) {
    CHECK(!strstr(dump_main("for (int i = 0; i < 20; i++) p = sin(p); o.x = p.x;"), "HEADER"));
    CHECK(strstr(dump_main("for (int i = 0; i < 20; i++) p = sin(p); o.x = dFdx(p.x);"), "HEADER"));
    CHECK(strstr(dump_main("for (int i = 0; i < 20; i++) p = sin(p); o = texture(iChannel0, p);"),
                 "HEADER"));
}

TEST(longer_unrolling_is_undone_where_it_would_cost_vectors) {
    const char *loop = "for (int i = 0; i < 50; i++) p = abs(p) * p.yx;";
    char body[256];
    snprintf(body, sizeof body, "%s o.xy = p;", loop);
    CHECK(!strstr(dump_main(body), "HEADER"));
    snprintf(body, sizeof body, "%s %s %s %s o.xy = p;", loop, loop, loop, loop);
    CHECK(count(dump_main(body), "HEADER") == 4);
}
