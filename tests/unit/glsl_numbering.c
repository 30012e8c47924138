/* Random shaders whose values are often equal, and sometimes only for the first turns of a loop. */
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"

static void add_part(char *source, int size) {
    const int first = random_int(0, 3);
    add_source(source, "%c.", "ab"[random_int(0, 1)]);
    for (int i = 0; i < size; i++) add_source(source, "%c", "xyzw"[(first + i) % 4]);
}

static void add_assignment(char *source) {
    static const char *const rests[] = {"", "", "", " + 1", " + x", " * 3 + iFrame"};
    const int size = random_int(1, 4);
    add_part(source, size);
    add_source(source, " = ");
    add_part(source, size);
    add_source(source, "%s;", rests[random_int(0, FRAG_COUNT(rests) - 1)]);
}

static void add_statements(char *source, int depth) {
    for (int count = random_int(1, 3); count > 0; count--) {
        const int kind = random_int(0, depth < 3 ? 6 : 3);
        if (kind < 3) add_assignment(source);
        if (kind == 3) add_source(source, "a = stir(a, b);");
        if (kind < 4) continue;
        if (kind == 4) add_source(source, "if ((a.x + y) %% 3 == 1) {");
        if (kind > 4) add_source(source, "for (int i = 0; i < (x + y) %% 5; i++) {");
        add_statements(source, depth + 1);
        add_source(source, "TIE %s }", kind == 6 ? "if (b.y == y) break;" : "");
    }
}

static void write_shader(char *source) {
    add_source(source, "ivec4 zeros; ivec4 stir(ivec4 a, ivec4 b) { TIE ");
    for (int i = 0; i < 30; i++) add_source(source, "a = a * 5 + (b ^ a >> 2);"); /* stays a call */
    add_source(source, "return a; }"
                       "void mainImage(out vec4 o, vec2 p) { int x = int(p.x), y = int(p.y);"
                       "    zeros = x / ivec4(996, 997, 998, 999); ivec4 a, b = ivec4(y); TIE ");
    add_statements(source, 0);
    add_source(source, "o = vec4((a * 31 + b) & 0xffff); }");
}

/* The zeros are unknown to the compiler, so adding them leaves it nothing to merge. */
TEST(merging_equal_values_changes_no_pixel) {
    static run_pixels found, expected;
    for (int trial = 0; trial < 200; trial++) {
        static char body[SOURCE_SIZE], plain[SOURCE_SIZE], tied[SOURCE_SIZE];
        body[0] = plain[0] = tied[0] = 0;
        write_shader(body);
        add_source(plain, "#define TIE\n%s", body);
        add_source(tied, "#define TIE a += zeros; b -= zeros;\n%s", body);
        run_glsl_every_way(plain, found);
        CHECK_OK(run_glsl(tied, (frag_job){0}, expected));
        CHECK_THAT(memcmp((void *)found, (void *)expected, sizeof found) == 0, "%s", plain);
    }
}
