#include "check.h"

#include <softfrag.h>

#include <math.h>
#include <stdlib.h>

#define IMAGE(body) "void mainImage(out vec4 o, vec2 p) {\n" body "\n}\n"

typedef struct subject {
    frag_inspector *inspector;
    frag_program *program;
    frag_job job;
} subject;

static subject open_subject(const char *text, int width, int height) {
    subject s;
    CHECK_OK(frag_inspector_create(&s.inspector, &test_error));
    char *copy = strdup(text); /* which the inspector must not keep */
    CHECK_OK(frag_program_open_text(
        &s.program, copy, &(frag_program_options){.glsl.inspector = s.inspector}, &test_error));
    free(copy);
    s.job = frag_program_job(s.program);
    s.job.width = width, s.job.height = height;
    return s;
}

static void close_subject(subject s) {
    frag_program_free(s.program);
    frag_inspector_free(s.inspector);
}

static const frag_trace *trace_of(const subject *s, frag_trace_options options) {
    const frag_trace *trace;
    CHECK_OK(frag_inspect_pixel(&trace, s->inspector, &s->job, &options, &test_error));
    return trace;
}

/* Each step as "name=value", "name(", "xN" for a loop or "#N" for an iteration. */
static void check_steps(const frag_trace *trace, const char *expected) {
    FILE *out = open_printout();
    CHECK(trace->invocation_count == 1);
    for (int i = 0; i < trace->invocations->step_count; i++) {
        const frag_trace_step *step = &trace->invocations->steps[i];
        fputs(i ? " " : "", out);
        if (step->kind == FRAG_STEP_LOOP || step->kind == FRAG_STEP_ITERATION)
            fprintf(out, "%c%d", step->kind == FRAG_STEP_LOOP ? 'x' : '#', step->number);
        else if (step->kind == FRAG_STEP_HAZARD)
            fprintf(out, "!%s", step->operation);
        else
            fprintf(out, "%s%s%s", step->name ? step->name : "", step->value.type ? "=" : "(",
                    step->value.type ? step->value.text : "");
    }
    char *text = close_printout(out);
    CHECK_THAT(strcmp(text, expected) == 0, "expected %s, got %s", expected, text);
    free(text);
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(steps_name_the_parts_that_they_write) {
    subject s = open_subject("struct Hit { float t; vec2 n; };\n"
                             "float twice(float x, out int k) { k = 7; return 2. * x; }\n" IMAGE(
                                 "Hit hits[9]; int k; mat2 m; uint u = 3u;\n"
                                 "hits[int(p.x)].n.y = twice(p.y, k);\n"
                                 "m[1][0] = .1; bool b = k > 2; o = vec4(hits[2].n, m[1]);"),
                             4, 4);
    const frag_trace *trace = trace_of(&s, (frag_trace_options){.x = 2, .y = 0});
    check_steps(trace, "p=(2.5, 3.5) u=3u twice( x=3.5 k=7 twice=7 k=7 hits[2].n=(0, 7) "
                       "m[1].x=0.1 b=true o=(0, 7, 0.1, 0)");
    const frag_trace_step *steps = trace->invocations->steps;
    CHECK(steps[2].line.number == 5 && steps[3].line.number == 2 && steps[3].depth == 1);
    CHECK(strcmp(trace->color.text, "(0, 7, 0.1, 1)") == 0 && trace->rgba8[2] == 26);
    close_subject(s);
}

TEST(a_loop_keeps_its_ends_for_any_length) {
    subject s = open_subject(
        "uniform int count;\n" IMAGE("int last; for (int i = 1; i <= count; i++) last = i;"), 1, 1);
    for (int round = 0; round < 60; round++) {
        const int count = random_int(0, 24), kept = random_int(1, 5);
        CHECK_OK(frag_program_set_number(s.program, "count", count, &test_error));
        char expected[400] = "";
        int length = count ? snprintf(expected, sizeof expected, "x%d", count) : 0;
        for (int i = 1; i <= count; i++)
            if (i <= kept || i > count - kept || count == 2 * kept + 1)
                length += snprintf(expected + length, sizeof expected - (size_t)length,
                                   " #%d last=%d", i, i);
        check_steps(trace_of(&s, (frag_trace_options){.names = LIST("last"), .iterations = kept}),
                    expected);
    }
    close_subject(s);
}

TEST(the_iteration_that_makes_a_nan_is_kept) {
    subject s = open_subject(IMAGE("o = vec4(0); for (float i = 0.; i < 100.; i++)\n"
                                   "    o.x += sqrt(49.5 - i) * 0.5;"),
                             1, 1);
    const frag_trace *trace = trace_of(&s, (frag_trace_options){.lines = LIST("3")});
    check_steps(trace, "x100 #1 o=(3.5178118, 0, 0, 0) #51 !sqrt(-0.5) o=(nan, 0, 0, 0) #100 "
                       "!sqrt(-49.5) o=(nan, 0, 0, 0)");
    const frag_trace_step *nan = trace->first_nan;
    CHECK(nan->line.number == 3 && nan->operand_count == 1 && nan->operands->numbers[0] == -0.5);
    CHECK(!trace->first_infinity);
    close_subject(s);
}

TEST(returns_and_discards_leave_loops) {
    subject s = open_subject(
        "int find(float x) { for (int i = 0;; i++) if (float(i) > x) return i; }\n" IMAGE(
            "int n = find(p.x); while (n > 1) discard;"),
        2, 1);
    check_steps(trace_of(&s, (frag_trace_options){.names = LIST("find", "n")}),
                "find( x2 #2 find=1 n=1");
    const frag_trace *trace = trace_of(&s, (frag_trace_options){.x = 1, .lines = LIST("3")});
    check_steps(trace, "find( n=2 x1 #1 (");
    CHECK(!trace->invocations->result.type && trace->rgba8[3] == 255);
    close_subject(s);
}

TEST(each_hazard_is_found_in_the_pixels_that_meet_it) {
    static const struct {
        const char *expression;
        frag_hazard hazard;
        int count, first; /* of x = -3 to 4 */
    } cases[] = {{"sin(x > 0. ? iTime + 1e39 : 0.)", FRAG_HAZARD_NAN, 4, 1},
                 {"exp(40. * x)", FRAG_HAZARD_INFINITY, 2, 3},
                 {"x * 1e38 + 1.", FRAG_HAZARD_INFINITY, 1, 4},
                 {"1. / x", FRAG_HAZARD_DIVISION, 1, 0},
                 {"7 / int(x)", FRAG_HAZARD_DIVISION, 1, 0},
                 {"mod(1., x)", FRAG_HAZARD_DIVISION, 1, 0},
                 {"pow(x, 2.)", FRAG_HAZARD_POW, 3, -3},
                 {"pow(0., x + 2.)", FRAG_HAZARD_POW, 2, -3},
                 {"sqrt(x)", FRAG_HAZARD_DOMAIN, 3, -3},
                 {"log(x)", FRAG_HAZARD_DOMAIN, 4, -3},
                 {"acos(x)", FRAG_HAZARD_DOMAIN, 5, -3},
                 {"atan(x, x)", FRAG_HAZARD_DOMAIN, 1, 0},
                 {"normalize(vec2(x, 0)).x", FRAG_HAZARD_NORMALIZE, 1, 0},
                 {"smoothstep(x, 3., 1.)", FRAG_HAZARD_EDGES, 2, 3},
                 {"clamp(1., x, 3.)", FRAG_HAZARD_EDGES, 1, 4},
                 {"clamp(1, int(x), 3)", FRAG_HAZARD_EDGES, 1, 4},
                 {"p[int(x)]", FRAG_HAZARD_INDEX, 6, -3},
                 {"uint(x)", FRAG_HAZARD_CONVERSION, 3, -3},
                 {"int(x * 1e9)", FRAG_HAZARD_CONVERSION, 3, -3},
                 {"int(x) % 2", FRAG_HAZARD_REMAINDER, 3, -3},
                 {"1 << int(x) + 30", FRAG_HAZARD_SHIFT, 3, 2},
                 {"x > 0. ? sqrt(x) / x : atan(x)", FRAG_HAZARD_NAN, 0, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[200];
        snprintf(text, sizeof text, IMAGE("float x = p.x - 3.5;\no = vec4(%s);"),
                 cases[i].expression);
        subject s = open_subject(text, 8, 3);
        s.job.aa = strchr(text, '?') ? 2 : 1;
        const frag_findings *found;
        CHECK_OK(frag_inspect_frame(&found, s.inspector, &s.job, NULL, &test_error));
        const frag_finding *f = found->items;
        const int count = cases[i].count + (i == 0), first = cases[i].first - (i == 0);
        CHECK_THAT(found->count == (count > 0), "%s: %d", cases[i].expression, found->count);
        CHECK_THAT(!count || (f->hazard == cases[i].hazard && f->count == 3 * count &&
                              f->x == first + 3 && f->y == 0 && f->line.number == 3),
                   "%s: %s in %d from %d", cases[i].expression, f->what, (int)f->count, f->x);
        close_subject(s);
    }
}

TEST(arithmetic_on_an_unset_variable_is_found) {
    subject s = open_subject("void fill(inout vec2 v, out float w) { v.x = 1.; w = 2.; }\n" IMAGE(
                                 "vec2 v; float w, sum; fill(v, w); o.xy = v * w;\n"
                                 "if (p.x < 3.) sum = o.y;\n"
                                 "o.x += 2. * sum;\n"
                                 "for (int i = 0; i < 3; i++) { vec2 q; q.x = 1.; o.x += q.x; }\n"
                                 "o.zw = sin(o.yz);"),
                             5, 1);
    const frag_findings *found;
    CHECK_OK(frag_inspect_frame(&found, s.inspector, &s.job, NULL, &test_error));
    const frag_finding *f = found->items;
    CHECK(found->count == 2 && f[0].hazard == FRAG_HAZARD_UNSET);
    CHECK(f[0].line.number == 5 && f[0].count == 2 && f[0].x == 3);
    CHECK(f[1].line.number == 7 && f[1].count == 5);
    close_subject(s);
}

static const char wandering[] =
    "float f(vec2 q) { for (int i = 0; i < 5; i++) q = abs(q) / dot(q, q) - .7; return q.x; "
    "}\n" IMAGE("float t = 0.;\n"
                "for (int i = 0; i < int(p.x); i++) {\n"
                "    if (t > p.y) break;\n"
                "    t += abs(f(p * .1 + t)) + dFdx(p.x * p.y) * 1e-3;\n"
                "}\n"
                "if (t > 9.) discard;\n"
                "o = vec4(t * .1, f(p.yx), fwidth(t), 1);");

TEST(a_trace_ends_in_the_rendered_colour) {
    for (int round = 0; round < 12; round++) {
        subject s = open_subject(wandering, random_int(1, 40), random_int(1, 20));
        s.job.aa = random_int(1, 2);
        frag_program *plain;
        CHECK_OK(frag_program_open_text(&plain, wandering, &(frag_program_options){.aa = s.job.aa},
                                        &test_error));
        frag_image image;
        CHECK_OK(frag_image_create(&image, s.job.width, s.job.height, FRAG_RGBA32F, &test_error));
        CHECK_OK(frag_program_render(plain, 0, &image, &test_error));
        const int x = random_int(0, image.width - 1), y = random_int(0, image.height - 1);
        const frag_trace *trace = trace_of(&s, (frag_trace_options){x, .y = y});
        const float *pixel = (const float *)frag_image_row(&image, y) + 4 * x;
        const frag_value *result = &trace->invocations->result;
        CHECK(trace->invocation_count == s.job.aa * s.job.aa);
        for (int i = 0; i < 3 && s.job.aa == 1; i++)
            CHECK(trace->color.numbers[i] == (double)pixel[i] &&
                  (!result->type || result->numbers[i] == (double)pixel[i]));
        frag_image_free(&image);
        frag_program_free(plain);
        close_subject(s);
    }
}

TEST(a_profile_is_the_same_on_any_machine) {
    double costs[2];
    for (int i = 0; i < 2; i++) {
        frag_program_options options = {.glsl.isa = i ? FRAG_ISA_PORTABLE : FRAG_ISA_BEST};
        frag_program *program;
        const frag_profile *profile;
        CHECK_OK(frag_inspector_create(&options.glsl.inspector, &test_error));
        CHECK_OK(frag_program_open_text(&program, wandering, &options, &test_error));
        frag_job job = frag_program_job(program);
        job.width = 37, job.height = 21, job.cpu.threads = 1 + 2 * i;
        CHECK_OK(frag_profile_frame(&profile, options.glsl.inspector, &job, NULL, &test_error));
        double sum = 0;
        for (int k = 0; k < 37 * 21; k++) sum += (double)profile->pixels[k];
        CHECK(sum == profile->cost && profile->lines->line.number == 1);
        costs[i] = sum;
        frag_inspector_free(options.glsl.inspector); /* either may go first */
        frag_program_free(program);
    }
    CHECK(costs[0] == costs[1]);
}

TEST(a_profile_counts_only_what_pixels_pay_for) {
    subject s = open_subject(IMAGE("float steady = sin(iTime), dead = tan(p.x);\n"
                                   "for (int i = 0; i < int(p.x); i++)\n"
                                   "    o.x = cos(o.x + steady * p.y);\n"
                                   "for (int i = 0; i < 2; i++) o.y += p.y;"),
                             5, 3);
    const frag_profile *profile;
    CHECK_OK(frag_profile_frame(&profile, s.inspector, &s.job, NULL, &test_error));
    for (int i = 0; i < profile->line_count; i++) CHECK(profile->lines[i].line.number != 2);
    CHECK(profile->lines->line.number == 4 && profile->loop_count == 2);
    const frag_loop_count *a = &profile->loops[0], *b = &profile->loops[1];
    CHECK(a->line.number == 3 && a->entries == 15 && a->iterations == 30 && a->most == 4);
    CHECK(b->line.number == 5 && b->entries == 15 && b->iterations == 30 && b->most == 2);
    const float *pixels = profile->pixels, step = pixels[1] - pixels[0];
    CHECK(step > 10 && pixels[4] == pixels[0] + 4 * step && profile->most == pixels[4]);
    frag_image heat;
    CHECK_OK(frag_profile_paint(&heat, profile, &test_error));
    const uint8_t *row = heat.pixels;
    CHECK(heat.height > 3 && row[0] < row[4 * 4]);
    frag_image_free(&heat);
    close_subject(s);
}

TEST(a_buffer_can_be_asked_about_again) {
    subject s = open_subject("uniform sampler2D backbuffer; uniform vec2 resolution;\n"
                             "void main() {\n"
                             "    float was = texture2D(backbuffer, vec2(.5)).x;\n"
                             "    gl_FragColor = vec4(was + .2);\n"
                             "}",
                             3, 3);
    s.job.first_frame = 3;
    for (int i = 0; i < 3; i++) {
        const frag_trace *trace = trace_of(&s, (frag_trace_options){.names = LIST("was")});
        CHECK(trace->invocation_count == 1 && trace->rgba8[0] == 204);
        CHECK(fabs(trace->invocations->steps->value.numbers[0] - 0.6) < 1e-6);
    }
    close_subject(s);
}

TEST(mistakes_are_refused) {
    subject s = open_subject(IMAGE("float height = p.y; o = vec4(height);"), 4, 4);
    const frag_trace *trace;
#define REFUSES(words, ...)                                                          \
    CHECK_FAILS(frag_inspect_pixel(&trace, s.inspector, &s.job,                      \
                                   &(frag_trace_options){__VA_ARGS__}, &test_error), \
                FRAG_ERROR_ARGUMENT, words)
    REFUSES("outside the 4x4 frame", .x = 4);
    REFUSES("the shader has image", .pass = "sky");
    REFUSES("did you mean height?", .names = LIST("hieght"));
    REFUSES("no step is on line 9", .lines = LIST("9"));
    REFUSES("no vertex shader", .of_vertex = true);
    frag_program_free(s.program);
    s.job = (frag_job){&frag_starfield, .width = 4, .height = 4};
    REFUSES("not GLSL", .x = 0);
    frag_inspector_free(s.inspector);
}
