/* Ported control flow, where neighbouring pixels take different paths. */
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"

static const char helpers[] =
    "int total, seen[9]; struct Pair { int a; ivec2 b; };"
    "int bump(inout int k, out int was) { was += k; total += k; return ++k; }"
    /* This one is long enough to stay a function. */
    "int halvings(int k) { int steps = 0; while (k > 1) { k /= 2; steps++; total++; }"
    "    vec4 v = vec4(k); v = sin(v) + cos(v) + exp(v) + log(v) + tan(v) + sinh(v) + tanh(v);"
    "    return v.x == 12345. ? seen[8] : steps; }";

/* Each is the body of a function of the pixel's column, x. */
static const struct {
    const char *body;
    int expected[8];
} cases[] = {
    {"if (x < 2) return 1; if (x > 5) return 2; else if (x == 3) x = 9; return x;",
     {1, 1, 2, 9, 4, 5, 2, 2}},
    {"int i, s; for (i = 0; i < 50; i++) { if (i == x) break; if (i % 2 == 0) continue; s += i; }"
     "return s * 10 + i;",
     {0, 1, 12, 13, 44, 45, 96, 97}},
    {"for (int i = 0; i < 40; i++) for (int j = 0; j <= i; j++) if (i * j > x) return i * 10 + j;"
     "return -1;",
     {11, 21, 22, 22, 32, 32, 33, 33}},
    {"int a = 0, b = 1; do { int t = a; a = b; b = t; } while (x-- > 0); return a;",
     {1, 0, 1, 0, 1, 0, 1, 0}},
    {"int s; switch (x) { case 1: s += 1; case 2: s += 2; break; default: int k = 7; s += k;"
     "case 5: if (x == 6) break; s += 10; break; case 7: return -1; } return s;",
     {17, 3, 2, 17, 17, 10, 7, -1}},
    {"int k = x; bool b = x > 3 && ++k > 6 || k++ == 0; return (b ? k++ : k--) * 10 + k;",
     {12, 21, 32, 43, 65, 76, 78, 89}},
    {"int r = x; return ++r * r + r++ * r;", {3, 10, 21, 36, 55, 78, 105, 136}},
    {"total = 0; Pair p; p.b[x % 2] = x; int was = 99; bump(p.b.y, was);"
     "return p.b.x * 100 + p.b.y * 10 + was + total;",
     {10, 22, 210, 46, 410, 70, 610, 94}},
    {"total = 0; int s = x > 2 ? halvings(x) : 0; return s + halvings(4 * x) * 10 + total * 100;",
     {0, 220, 330, 431, 642, 642, 642, 642}},
    {"int a[20]; for (int i = 0; i < x; i++) a[i * 2] = i + 1; if (x > 4) a[x * 9] = 50;"
     "return a[x] + a[19] + a[-x];",
     {0, 1, 3, 1, 4, 51, 55, 51}},
    /* A global array turns out to need memory between two calls that pass it. */
    {"for (int i = 0; i < 30; i++) total = halvings(x); seen[x] = 5; int s;"
     "for (int i = 0; i < 30; i++) { seen[0] += 1; s = halvings(2); } return seen[x] + s;",
     {36, 6, 6, 6, 6, 6, 6, 6}},
    /* A way out of a loop that is put off until after it, with the turn's own variables. */
    {"for (int i = 0; i < 60; i++) { int t = i * 3; if (t >= x) { ivec4 v = ivec4(t, i, x, 1);"
     "v = v * v + v * 2 + 1; return v.x + v.y; } } return -1;",
     {2, 20, 20, 20, 58, 58, 58, 116}},
    /* Work that only the turn decides, which comes from a table. */
    {"int s, seed = iFrame + 1; for (int i = 0; i < 90; i++) { seed = seed * 5 % 17;"
     "if (i > x) break; s += seed * 2; } return s;",
     {10, 26, 38, 64, 92, 96, 116, 148}},
    /* Loops whose turns are counted, and some that only look so. */
    {"int s; for (float i; i++ < 3.;) s += int(i) * x; for (int i; 3 > ++i; s++); return s;",
     {2, 8, 14, 20, 26, 32, 38, 44}},
    {"int s; for (int i = 1; s < x * 9 && i < 40; s += i * i % 7 * 3, i *= 2); return s;",
     {0, 15, 21, 36, 36, 42, 42, 42}},
    {"int s, i; for (; x > s && i++ < 2; s++); for (int k; k < 4; k++, s++) k -= int(s == x);"
     "return s * 10 + i;",
     {50, 61, 72, 73, 73, 73, 63, 63}},
    {"int s, i; while (i++ < 50 && i != x) s += i * i % 5 + i / 3; return s + i;",
     {559, 1, 3, 8, 14, 17, 19, 23}},
    {"float whole, s; for (int i = 0; i < x; i++) { s += whole; modf(float(i) + 1.5, whole); }"
     "return int(s);",
     {0, 0, 1, 3, 6, 10, 15, 21}},
    /* Idle lanes neither divide by zero nor keep a loop going. */
    {"int s; if (x > 0) for (int k = 0; k != 840; k += 840 / x) s++; return s;",
     {0, 1, 2, 3, 4, 5, 6, 7}},
    {"float v = float(x); for (int i = 0; i < x / 2; i++) v *= 2.; return int(dFdx(v));",
     {1, 1, 2, 2, 4, 4, 8, 8}},
    /* Where a neighbour is idle, a value from before the branch still has its derivative. */
    {"float v = gl_FragCoord.x * 3.; if (x % 2 == 0) return 0; float w = v;"
     "for (int i = 0; i < x; i++) w *= 2.; return int(dFdx(v) + dFdx(w));",
     {0, 3, 0, 3, 0, 3, 0, 3}},
};

TEST(each_pixel_takes_its_own_path) {
    static char source[SOURCE_SIZE];
    add_source(source, "%s", helpers);
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        add_source(source, "int case%d(int x) { %s }\n", i, cases[i].body);
    add_source(source, "void mainImage(out vec4 o, vec2 p) { int x = int(p.x) & 7;");
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        add_source(source, "if (int(p.y) / 2 == %d) o.x = float(case%d(x));", i, i);
    add_source(source, "if (p.x > 9.) discard; o.y = 1.; }");

    static run_pixels pixels;
    run_glsl_every_way(source, pixels);
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        for (int x = 0; x < 8; x++)
            CHECK_THAT(pixels[2 * i][x][0] == (float)cases[i].expected[x], "%s gives %g at x = %d",
                       cases[i].body, (double)pixels[2 * i][x][0], x);
    CHECK(pixels[0][8][1] == 1 && pixels[0][9][0] == 0 && pixels[0][9][1] == 0);
}

TEST(an_endless_loop_is_an_error_that_names_it) {
    static run_pixels pixels;
    const char *source = "void mainImage(out vec4 o, vec2 p) {\n"
                         "    while (p.x > 24.) p.y++;\n" /* only outside the frame */
                         "    for (float unused; p == vec2(3.5); unused++);\n}";
    CHECK_FAILS(run_glsl(source, (frag_job){0}, pixels), FRAG_ERROR_LIMIT,
                "test.glsl:3:5: this loop has not ended");
}

TEST(loops_that_end_too_late_meet_the_timeout) {
    static run_pixels pixels;
    const char *source =
        "#define TURNS(i) for (int i = 0; i < 9999; i++)\n"
        "void mainImage(out vec4 o, vec2 p) { TURNS(i) TURNS(j) TURNS(k) o.xy += p; }";
    CHECK(run_glsl(source, (frag_job){.timeout = 0.02}, pixels) == FRAG_ERROR_TIMEOUT);
}

TEST(calls_that_double_at_each_level_are_refused) {
    static char source[SOURCE_SIZE];
    add_source(source, "void f0(inout float x) { x++; }\n");
    for (int i = 1; i < 40; i++)
        add_source(source, "void f%d(inout float x) { f%d(x); f%d(x); }\n", i, i - 1, i - 1);
    add_source(source, "void mainImage(out vec4 o, vec2 p) { f39(o.x); }");
    static run_pixels pixels;
    CHECK_FAILS(run_glsl(source, (frag_job){0}, pixels), FRAG_ERROR_LIMIT,
                "'f25' comes to more than 67108864 operations");
}
