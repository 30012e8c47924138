/* The parser and the checker: what they accept, what they refuse and what they say. */
#include "check.h"

#include "core/util.h"
#include "glsl/parse.h"

#include <stdio.h>
#include <stdlib.h>

static glsl_role roles[16];

static void parse_and_keep_roles(glsl_context *context, void *input) {
    const glsl_program *program = frag_glsl_parse(frag_glsl_preprocess(context, input), input);
    for (int i = 0; i < FRAG_COUNT(roles); i++)
        roles[i] = i < program->globals.count ? program->globals.items[i]->role : GLSL_NO_ROLE;
}

static frag_status parse(const char *text) {
    glsl_source source = {"a.glsl", text, .size = strlen(text)};
    return frag_glsl_run(parse_and_keep_roles, &(glsl_input){&source, .piece_count = 1},
                         &test_error);
}

#define MAIN(body) "void main() {" body "}"
#define ES100 "#version 100\nprecision mediump float;"
#define ES300 "#version 300 es\nprecision highp float;"
#define HOLDS(condition) "float holds[(" condition ") ? 1 : -1];" MAIN("")

TEST(the_language_is_accepted) {
    static const char *const shaders[] = {
        "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, iTime, 1); }",
        "#version 300 es\nvoid mainImage(out vec4 c, vec2 p) {}",
        "#define mainImage(c, p) c.xy = p\n",
        "#version 300 es\n#define mainImage(c, p) c.xy = p\n",
        "#define mainImage(c, p) own(c, p); void mainImage(out vec4 a, vec2 b) { own(a, b); }"
        " void own(c, p)\nvoid mainImage(out vec4 c, vec2 p) {}",
        "uniform float iTime; float iFrame = 2.;" MAIN("gl_FragColor = vec4(iTime * iFrame);"),
        "uniform sampler2D texture; float smooth;" MAIN("texture2D(texture, vec2(smooth));"),
        "float min(vec2 v) { return min(v.x, v.y); } mat2 inverse(mat2 m) { return m; }" MAIN(
            "min(inverse(mat2(1))[0]);"),
        "struct R { vec3 o, d[2]; } r; R f(R); R f(R r) { return r; }" MAIN("f(r) == r;"),
        "layout(std140) uniform B { vec2 a; }; uniform C { int b; } c;" MAIN("a[c.b];"),
        MAIN("float x = 1, y[] = float[](x, 2); vec2 v = 2 * ivec2(1) + max(x, 0); y.length();"),
        MAIN("int i; { int i = i; } for (int i; bool b = i < 2; i++) continue; do; while (false);"),
        MAIN("switch (1) { case 0: case 1 + 1: int x; break; default: x++; } switch (2) {}"),
        MAIN("mat2x3 m; vec3 a = m * vec2(1); vec2 b = a * m; mat3 c = m * transpose(m); a *= c;"),
        MAIN("float a, b; a > b ? a = 1. : b = 2., modf(a, b); ivec3(mat3(1));"),
        ES100 MAIN("float case, uint; case = uint;"),
        ES300 "flat in ivec2 i; layout(location = 0) out vec4 c;" MAIN("c.xy = vec2(i << 1u);"),
    };
    for (int i = 0; i < FRAG_COUNT(shaders); i++)
        CHECK_THAT(parse(shaders[i]) == FRAG_OK, "%s", test_error.message);
}

TEST(constant_expressions_size_arrays) {
    CHECK_OK(parse("const int n = 7 / 2, a[] = int[](4, n);" HOLDS("a[1] * a.length() == 6")));
    CHECK_OK(parse(HOLDS("(mat2(1, 2, 3, 4) * vec2(1)).yx == vec2(6, 4) && sqrt(16.) == 4.")));
    CHECK_OK(parse(HOLDS("0xffffffff == -1 && 010 == 8 && -1 >> 1 == -1 && ~0u >> 31 == 1u")));
    CHECK_OK(parse(HOLDS("vec3(vec2(1, 2), vec2(3, 4)) == -vec3(-1, -2, -3) && -1u == ~0u")));
    CHECK_FAILS(parse(HOLDS("1 > 2")), FRAG_ERROR_DATA, "above zero");
}

TEST(mistakes_are_refused_with_the_reason) {
    static const char *const cases[][2] = {
        {"", "a.glsl: the shader does not define 'void mainImage("},
        {"void mainImage(out vec3 c, vec2 p) {}", "must have the form"},
        {MAIN("iResolutoin;"), "did you mean 'iResolution'?"},
        {MAIN("vec3 v = vec2(1);"), "the initializer must be vec3, not vec2"},
        {MAIN("int i = 1.;"), "must be int, not float"},
        {MAIN("int i; i += .5;"), "'+=' gives float here, which cannot be stored in int"},
        {MAIN("1. % 2.;"), "use mod()"},
        {MAIN("mat2(1) * vec3(1);"), "'*' does not apply to mat2 and vec3"},
        {MAIN("if (1) ;"), "a condition must be bool, not int"},
        {MAIN("vec2 v; v.xx = v;"), "repeats a component"},
        {MAIN("vec2 v; v.z;"), "vec2 has no component 'z'"},
        {MAIN("vec2 v; v.xg;"), "no swizzle"},
        {MAIN("iTime = 1.;"), "'iTime' is a uniform"},
        {MAIN("float x; +x = 1.;"), "not a variable"},
        {MAIN("vec3(1, 2);"), "needs 3 components"},
        {MAIN("vec2(1, 2, 3);"), "has all its components"},
        {MAIN("float a[2]; a[2];"), "the index 2 is outside float[2]"},
        {MAIN("float a[iFrame];"), "must be a constant"},
        {MAIN("cross(vec2(1), vec2(1));"), "no form of 'cross' takes (vec2, vec2)"},
        {MAIN("textureOffset(iChannel0, vec2(0), ivec2(iFrame));"), "offset must be constant"},
        {MAIN("sampler2D s;"), "must be a uniform or a parameter"},
        {MAIN("int x; float x;"), "already declared"},
        {MAIN("break;"), "outside any loop"},
        {MAIN("switch (1) { case 1: case 2: case 1:; }"), "already has this label"},
        {MAIN("switch (1) { case 1: { case 2:; } }"), "directly inside a switch"},
        {MAIN("4294967296;"), "does not fit"},
        {MAIN("1.5u;"), "not a number"},
        {MAIN("int x = \xe2\x88\x92"
              "1;"),
         "the character '\xe2\x88\x92' (U+2212) has no meaning"},
        {"void f(out int x) {}" MAIN("f(1);"), "not a variable"},
        {"void f(int x) {}" MAIN("f(1., 2);"), "'f' takes (int), not (float, int)"},
        {"void f(int, float) {} void f(float, int) {}" MAIN("f(1, 1);"), "more than one form"},
        {"void f();" MAIN("f();"), "never defined"},
        {"void g(); void f() { g(); } void g() { f(); }" MAIN("f();"), "no recursion"},
        {"int f() {}", "has no 'return'"},
        {ES300 "float a[2] = {1., 2.};", "write float[2](...)"},
        {"attribute vec4 position;", "only a vertex shader"},
        {"void mainimage() {}", "a.glsl:1:6: the entry is spelled 'mainImage'"},
        {ES300 MAIN("gl_FragColor;"), "declare 'out vec4 color;'"},
        {"int f() { return; }", "must return int"},
        {"void main() { if (true) {", "this '{' has no '}'"},
        {"in int i;" MAIN(""), "declare 'i' flat"},
        {"#version 300 es\nfloat x;", "no precision"},
        {ES100 MAIN("1 & 2;"), "needs '#version 300 es'"},
        {ES300 "float sin(int x) { return 0.; }", "built-in function"},
        {ES300 "float t = iTime;", "must be constant"},
    };
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        CHECK_THAT(parse(cases[i][0]) == FRAG_ERROR_DATA && strstr(test_error.message, cases[i][1]),
                   "%s: got \"%s\"", cases[i][0], test_error.message);
}

TEST(errors_show_the_line_and_a_caret) {
    CHECK_FAILS(parse("void main() {\r\n\t/* \xc3\xa9 */ no;\r\n}"), FRAG_ERROR_DATA,
                "a.glsl:2:10: 'no' is not declared\n    \t/* \xc3\xa9 */ no;\n    \t        ^");
    CHECK_FAILS(parse("void main() {\n  int x = 1\n  x++;\n}"), FRAG_ERROR_DATA,
                "a.glsl:2:11: expected ';' after this");
    CHECK_FAILS(parse("#line 50\rvoid main() { \\\n no; }"), FRAG_ERROR_DATA,
                "a.glsl:3:2: 'no' is not declared\n     no; }\n     ^");
    CHECK_FAILS(parse("#define M no\nvoid main() {\nM; }"), FRAG_ERROR_DATA, "a.glsl:3:1:");
}

TEST(errors_name_the_piece) {
    glsl_source pieces[] = {{"Common", "\n\nint x; // no end", .size = 18},
                            {"Image", "\nint x;", .size = 7}};
    CHECK_FAILS(
        frag_glsl_run(parse_and_keep_roles, &(glsl_input){pieces, .piece_count = 2}, &test_error),
        FRAG_ERROR_DATA, "Image:2:5: 'x' is already declared");
}

TEST(usual_names_have_roles_if_their_types_fit) {
    CHECK_OK(parse("uniform vec2 u_resolution, time; uniform sampler2D u_tex1; varying vec2 st;"
                   "out vec4 color;" MAIN("color.xy = st * iTime;")));
    const glsl_role expected[] = {GLSL_TIME,    GLSL_RESOLUTION, GLSL_NO_ROLE,
                                  GLSL_CHANNEL, GLSL_UV,         GLSL_COLOR};
    CHECK(memcmp(roles, expected, sizeof expected) == 0);
}

TEST(names_have_roles_however_a_host_spells_them) {
    CHECK_OK(parse("uniform vec2 u_res, RENDERSIZE, u_screen_size, res, glFragCoord;"
                   "uniform float uTime, fGlobalTime, frame, lifetime, _;" MAIN("")));
    const glsl_role expected[] = {GLSL_RESOLUTION, GLSL_RESOLUTION, GLSL_RESOLUTION, GLSL_NO_ROLE,
                                  GLSL_NO_ROLE,    GLSL_TIME,       GLSL_TIME,       GLSL_NO_ROLE,
                                  GLSL_NO_ROLE,    GLSL_NO_ROLE};
    CHECK(memcmp(roles, expected, sizeof expected) == 0);
}

/* `start`, then `step` many times. In that, @ is the count so far and $ is one more. */
static frag_status parse_repeated(const char *start, const char *step, const char *end) {
    FILE *stream = open_printout();
    fputs(start, stream);
    for (int i = 0; i < 5000; i++)
        for (const char *c = step; *c; c++)
            *c == '@' || *c == '$' ? fprintf(stream, "%d", i + (*c == '$')) : fputc(*c, stream);
    fputs(end, stream);
    char *text = close_printout(stream);
    frag_status status = parse(text);
    free(text);
    return status;
}

TEST(whatever_nests_or_grows_has_a_limit) {
    static const char *const cases[][3] = {
        {"int x = ", "(", ""},
        {"int x = ", "- ", ""},
        {"int x = ", "int(", ""},
        {"int x = ", "int[", ""},
        {"int x = ", "1 + ", ""},
        {"int x, y = ", "x = ", ""},
        {"int x = ", "true ? ", ""},
        {"int x = ", "true ? 1 : ", ""},
        {"void main() ", "{", ""},
        {"void main() {", "if (true) ", ""},
        {"void main() {", "if (true); else ", ""},
        {"void main() {", "do ", ""},
        {"#if ", "(", ""},
        {"struct S0 { int x; };", "struct S$ { S@ x; };", ""},
        {"struct S0 { int x; };", "struct S$ { S@ x, y; };", ""},
        {"void f0() {}", "void f$() { f@(); }", MAIN("f5000();")},
        {"", "struct S@ { int x; }; void f(S@);", ""},
        {"struct S { mat4 a, b, c, d, e, f, g, h; }; const mat4 m = mat4(1); const S s = S(m, m, "
         "m, m, m, m, m, m);"
         "\n#define E(x) x, x, x, x, x, x, x, x\nconst S t[] = S[](E(E(E(s))));",
         "const S t@[] = t;", ""},
        {"float a[4000000000u];", "", ""},
        {"int ", "x", ""},
    };
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        CHECK_THAT(parse_repeated(cases[i][0], cases[i][1], cases[i][2]) == FRAG_ERROR_LIMIT,
                   "%s%s: got \"%s\"", cases[i][0], cases[i][1], test_error.message);
    CHECK_OK(parse_repeated("const int c0 = 0;", "const int c$ = c@ + 1;", HOLDS("c5000 == 5000")));
}
