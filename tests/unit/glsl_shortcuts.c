/* Random shaders aimed at the passes that take shortcuts: `specials`, `separate` and `scalarize`.
 */
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"

#include <math.h>

enum { VALUES = 12 };

/* `#` stands for an earlier value. */
static const char *const forms[] = {"min(#, #)",
                                    "max(#, #)",
                                    "min(#, #)",
                                    "max(#, #)",
                                    "# + #",
                                    "# - #",
                                    "# * #",
                                    "# / #",
                                    "-#",
                                    "abs(#)",
                                    "# * # + #",
                                    "# - 1.",
                                    "# * .5",
                                    "max(#, 0.)",
                                    "min(#, 0.)",
                                    "max(0., #)",
                                    "min(1., #)",
                                    "sqrt(#)",
                                    "floor(#)",
                                    "fract(#)",
                                    "sin(#)",
                                    "atan(#, #)",
                                    "pow(#, #)",
                                    "sign(#)",
                                    "exp(#)",
                                    "log(#)",
                                    "# < # ? # : #",
                                    "step(#, #)",
                                    "clamp(#, 0., #)",
                                    "cos(#)",
                                    "smoothstep(#, #, #)",
                                    "length(vec2(#, #))"};

static void add_value(char *source, int earlier) {
    for (const char *c = forms[random_int(0, FRAG_COUNT(forms) - 1)]; *c; c++) {
        if (*c == '#')
            add_source(source, "v%d", random_int(frag_int_max(earlier - 5, 0), earlier - 1));
        else
            add_source(source, "%c", *c);
    }
}

/* The interpreter takes no shortcut for a minimum. Each pixel starts from other special values. */
TEST(zeros_and_nans_go_through_minima_as_in_the_interpreter) {
    static run_pixels pixels;
    for (int trial = 0; trial < 150; trial++) {
        static char source[SOURCE_SIZE];
        source[0] = 0;
        add_source(source,
                   "float pick(int i) { return uintBitsToFloat(uint[](0u, 1u << 31, 0x80000001u,"
                   "    0x3f800000u, 0xbf800000u, 0x7f800000u, 0x7fc00000u, 0x7f800001u)[i & 7]); }"
                   "void mainImage(out vec4 o, vec2 p) { int x = int(p.x), y = int(p.y);"
                   "    float v0 = pick(x)%s, v1 = pick(y) * 2., v2 = pick(y >> 3) * 2.;"
                   "    for (int i = 0; i <= x >> 3; i++) {",
                   trial % 4 ? " * 2." : "");
        for (int i = 3; i < VALUES; i++) {
            add_source(source, "float v%d = ", i);
            add_value(source, i);
            add_source(source, ";");
        }
        add_source(source, "o.x = v%d; v0 = v%d; } }", VALUES - 1, random_int(0, VALUES - 1));
        run_glsl_every_way(source, pixels);
    }
}

/* More results than an axis may have, and some too cheap to be one. */
static void write_separable(char *source) {
    add_source(source, "#ifndef TIE\n#define TIE\n#endif\n"
                       "void mainImage(out vec4 o, vec2 p) { p = (TIE p) / 64.;");
    for (int term = random_int(1, 2 * IR_X_RESULTS); term > 0; term--) {
        add_source(source, "{ vec2 q = p + %d.;", term);
        for (int axis = 0; axis < IR_AXES; axis++) {
            add_source(source, "{ float v0 = q[%d], v1 = v0 * .3; q[%d] = ", axis, axis);
            add_value(source, 2);
            add_source(source, "; }");
        }
        add_source(source, "if (p.x < %d. * p.y) o[%d] += clamp(q.x * q.y, -9., 9.); }", term,
                   term % 4);
    }
    add_source(source, "}");
}

static void render_region(const char *source, frag_rect region, frag_image *image) {
    const frag_glsl glsl = glsl_of(source);
    frag_job job = {.width = 400, .height = 40, .region = region};
    CHECK_OK(frag_glsl_compile(&job.shader, &glsl, &test_error));
    CHECK_OK(frag_image_create(image, region.width, region.height, FRAG_RGBA32F, &test_error));
    CHECK_OK(frag_render(&job, image, &test_error));
    frag_glsl_free(job.shader);
}

/* Adding floor(p.yx / 999.), which is zero, ties each coordinate to the other. */
TEST(work_along_an_axis_gives_what_each_pixel_would) {
    for (int trial = 0; trial < 20; trial++) {
        static char apart[SOURCE_SIZE], tied[SOURCE_SIZE];
        apart[0] = tied[0] = 0;
        write_separable(apart);
        add_source(tied, "#define TIE floor(p.yx / 999.) +\n%s", apart);
        const frag_rect region = {random_int(0, 99), random_int(0, 9), random_int(1, 300),
                                  random_int(1, 30)};
        frag_image found, expected;
        render_region(apart, region, &found);
        render_region(tied, region, &expected);
        const size_t size = frag_pixel_size(FRAG_RGBA32F) * (size_t)(region.width * region.height);
        CHECK_THAT(memcmp(found.pixels, expected.pixels, size) == 0, "%s", apart);
        frag_image_free(&found);
        frag_image_free(&expected);
    }
}

/* Such a power is a constant only once it is expanded into primitives. */
TEST(work_along_an_axis_may_use_a_value_that_folded_late) {
    static run_pixels pixels;
    run_glsl_every_way("void mainImage(out vec4 o, vec2 p) { o.x = sqrt(p.x) + pow(p.y, 0.); }",
                       pixels);
    CHECK(pixels[0][0][0] == sqrtf(0.5f) + 1);
}

/* The cells' edges cross some blocks of pixels and miss others. */
TEST(work_on_cells_gives_what_each_pixel_would) {
    static run_pixels pixels;
    for (int trial = 0; trial < 60; trial++) {
        static char source[SOURCE_SIZE];
        source[0] = 0;
        add_source(source,
                   "void mainImage(out vec4 o, vec2 p) {"
                   "    for (int i = 0; i <= int(p.y) / %d; i++) {"
                   "        vec2 q = (p + p.yx * .1) / float(%d + i);"
                   "        float v0 = floor(q.x), v1 = floor(q.y), v2 = v0 + 57. * v1;",
                   random_int(20, 70), random_int(3, 40));
        for (int i = 3; i < 2 * VALUES; i++) {
            add_source(source, "float v%d = ", i);
            add_value(source, i);
            add_source(source, random_int(0, 9) ? " + sin(v2 + %d.);" : " + floor(q.x + .%d);", i);
        }
        add_source(source, "o += vec4(v%d, v%d * q.x, v%d > 0., v%d); } }", 2 * VALUES - 1,
                   random_int(3, VALUES), random_int(3, VALUES), random_int(3, VALUES));
        run_glsl_every_way(source, pixels);
    }
}
