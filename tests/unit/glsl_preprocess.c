/* The lexer and the preprocessor. */
#include "check.h"

#include "glsl/parse.h"
#include "system/path.h"

#include <stdio.h>
#include <stdlib.h>

static char spelled[4096];

static void spell(glsl_context *context, void *input) {
    glsl_tokens tokens = frag_glsl_preprocess(context, input)->tokens;
    size_t used = 0;
    spelled[0] = 0;
    for (int i = 0; i + 1 < tokens.count && used < sizeof spelled; i++)
        used += (size_t)snprintf(spelled + used, sizeof spelled - used, i ? " %s" : "%s",
                                 tokens.items[i].word->text);
}

static frag_status preprocess_with(const char *text, glsl_input input) {
    glsl_source source = {"a.glsl", text, .size = strlen(text)};
    input.pieces = &source;
    input.piece_count = 1;
    return frag_glsl_run(spell, &input, &test_error);
}

static frag_status preprocess(const char *text) { return preprocess_with(text, (glsl_input){0}); }

#define CHECK_SPELLED(tokens) CHECK_THAT(strcmp(spelled, tokens) == 0, "got '%s'", spelled)
#define CHECK_GIVES(text, tokens) (CHECK_OK(preprocess(text)), CHECK_SPELLED(tokens))
#define CHECK_REFUSED(text, words) CHECK_FAILS(preprocess(text), FRAG_ERROR_DATA, words)

TEST(tokens_are_as_long_as_they_can_be) {
    CHECK_GIVES("a+++b<<=c^^d>=-e", "a ++ + b <<= c ^^ d >= - e");
    CHECK_GIVES("1e-3+.5.x 0xe+1 2.f", "1e-3 + .5 . x 0xe + 1 2.f");
    CHECK_GIVES("a/*/ b */c // d\ne", "a c e");
}

TEST(files_read_alike_however_they_were_saved) {
    CHECK_GIVES("\xef\xbb\xbf#define A \\\r\n 1\r\nA\r\n#define B 2\rB", "1 2");
    CHECK_GIVES("fl\\\noat\xc2\xa0x // \xe2\x86\x92 \\\n hidden\n;", "float x ;");
    glsl_source counted = {"a.glsl", "with its end", .size = sizeof "with its end"};
    CHECK_OK(frag_glsl_run(spell, &(glsl_input){&counted, .piece_count = 1}, &test_error));
    CHECK_SPELLED("with its end");
    CHECK_REFUSED("\xff\xfev", "UTF-16");
    CHECK_REFUSED("x\n /* y", "a.glsl:2:2: this comment has no end");
}

TEST(macros_follow_the_rules_of_c) {
    CHECK_GIVES("#define F(a, b) b - a\nF((1, 2), F(x, y))", "y - x - ( 1 , 2 )");
    CHECK_GIVES("#define x x + y\n#define y x\nx", "x + x");
    CHECK_GIVES("#define F(a) [a]\n#define G F\nG(1) F G\n(2)", "[ 1 ] F [ 2 ]");
    CHECK_GIVES("#define F (a)\n#define N() n\n#define E(a) <a>\nF N() E()", "( a ) n < >");
    CHECK_GIVES("#define F(a) a\n#define R F(R)\nF(R)", "R");
    CHECK_GIVES("#define F(a) a\nF(1\n#if 0\n,2\n#endif\n)", "1");
    CHECK_GIVES("#define F(a, b) <a b>\nF(F(1, 2), F(F(3, 4), 5))", "< < 1 2 > < < 3 4 > 5 > >");
    CHECK_REFUSED("#define F(a) a\nF(1, 2)", "takes 1 argument, not 2");
    CHECK_REFUSED("#define F(a) a\nF(1", "have no ')'");
    CHECK_REFUSED("#define A 1\n#define A 1\n#define A 2", "a.glsl:3:9: 'A' is already defined");
}

TEST(pasting_joins_tokens_as_written) {
    CHECK_GIVES("#define N 3\n#define J(a, b) a##b\n#define K(a, b) J(a, b)\nJ(v, N) K(v, N)",
                "vN v3");
    CHECK_GIVES("#define J(a, b, c) x a##b##c\nJ(, , z) J(y, , z) J(, , )", "x z x yz x");
    CHECK_REFUSED("#define J(a, b) a##b\nJ(+, x)", "not a token");
    CHECK_REFUSED("#define J(a, b) a##b\nJ(/, *)", "not a token");
}

TEST(conditions_choose_one_branch) {
    CHECK_GIVES("#if 1 + 2 * 3 == 7 && !defined X && defined(GL_ES)\na\n#else\nb\n#endif", "a");
    CHECK_GIVES("#if 0\n#if 1 / 0\n#junk '\n#endif\n#elif X\na\n#elif -1 < 0\nb\n#else\nc\n#endif",
                "b");
    CHECK_GIVES("#if (1 || 1 / 0) && (-2147483647 - 1) / -1 && ~0 << 33\na\n#endif", "a");
    CHECK_GIVES("#if 0\n#ifdef A B\n#else C\n#endif\n#endif A\nx", "x");
    CHECK_REFUSED("#ifdef A || B\n#endif", "1:10: expected the end of the line, not '||'");
    CHECK_REFUSED("#if 0\n#else if 0\n#endif", "not 'if'");
    CHECK_REFUSED("#if 1 % 0\n#endif", "divides by zero");
    CHECK_REFUSED("#if 1.5\n#endif", "a whole number");
    CHECK_REFUSED("#ifdef A\n", "a.glsl:1:2: this #if has no #endif");
    CHECK_REFUSED("#if 1\n#else\n#else\n#endif", "#else after #else");
    CHECK_REFUSED("#version 300 es\n#if X\n#endif", "'X' is not a macro");
}

TEST(other_directives_are_obeyed) {
    CHECK_GIVES("#version 100\n__VERSION__ __LINE__\n#line 40\n__LINE__\n#pragma x \"\n#\n",
                "100 2 40");
    CHECK_GIVES("#version 330 core\nGL_ES HW_PERFORMANCE", "GL_ES 1");
    CHECK_GIVES("#define N 7\n#line N 3\n\n__LINE__ __FILE__", "8 3");
    CHECK_GIVES("#define F(a) a __LINE__\nF(__LINE__\n)", "2 3");
    CHECK_REFUSED("#line 90\n#error too  slow", "a.glsl:2:2: #error too slow");
    CHECK_REFUSED("x\n#version 100", "must come before");
    CHECK_FAILS(preprocess("#extension GL_NV_x : require"), FRAG_ERROR_UNSUPPORTED, "GL_NV_x");
}

TEST(an_extension_has_a_macro_where_its_functions_exist) {
    CHECK_GIVES("GL_EXT_shader_texture_lod GL_OES_texture_3D", "1 1");
    CHECK_GIVES("#version 100\nGL_EXT_shader_texture_lod", "1");
    CHECK_GIVES("#version 300 es\nGL_EXT_shader_texture_lod", "GL_EXT_shader_texture_lod");
}

TEST(the_callers_definitions_win) {
    const char *defines[] = {"AA=4", "ON", "F(x)=x x", NULL};
    CHECK_OK(preprocess_with("#define AA 1\nAA ON F(y)", (glsl_input){.defines = defines}));
    CHECK_SPELLED("4 1 y y");
}

TEST(macros_cannot_grow_without_bound) {
    CHECK_FAILS(preprocess("#define D(x) x x x x x x x x\n#define E(x) D(D(D(x)))\nE(E(E(E(1))))"),
                FRAG_ERROR_LIMIT, "macros grow past the limit");
}

static void save(const char *name, const char *text) {
    FILE *file = fopen(scratch_path(name), "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

TEST(includes_stay_under_their_folders) {
    CHECK(frag_make_folder(scratch_path("inc")) && frag_make_folder(scratch_path("inc/sub")));
    save("inc/sub/a.glsl", "#pragma once\n#include \"../b.glsl\" // beside\na");
    save("inc/b.glsl", "b");
    save("inc/self.glsl", "#include \"self.glsl\"");
    save("inc/bad.glsl", "\n#bad");
    save("include.glsl", "secret");

    const char *folders[] = {scratch_path("inc"), NULL};
    glsl_input input = {.folders = folders};
    CHECK_OK(preprocess_with("#include <sub/a.glsl>\n#include \"sub/a.glsl\"\nc", input));
    CHECK_SPELLED("b a c");
    CHECK_FAILS(preprocess_with("#include \"../include.glsl\"", input), FRAG_ERROR_DATA, "no file");
    CHECK_FAILS(preprocess_with("#include \"self.glsl\"", input), FRAG_ERROR_LIMIT, "itself");
    CHECK_FAILS(preprocess_with("#include \"bad.glsl\"", input), FRAG_ERROR_DATA, "bad.glsl:2:2");
    CHECK_REFUSED("#include \"Makefile\"", "no file 'Makefile'");
}
