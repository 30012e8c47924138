/* What desktop GLSL and Vulkan's dialect add to the language, within one stage. */
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"

static const char *shader_with(const char *globals, const char *body) {
    static char source[SOURCE_SIZE];
    *source = 0;
    add_source(source,
               "#version 460\n%s\nout vec4 o;"
               "void main() { float one = sign(gl_FragCoord.x), x; int n = int(one);\n%s;"
               " o = vec4(x); }",
               globals, body);
    return source;
}

/* Here `one` is 1.0 and `n` is the int 1, though the compiler cannot know it. */
TEST(desktop_constructs_give_their_values) {
    static const struct {
        const char *globals, *body;
        float expected;
    } cases[] = {
        {"struct S { vec2 v; int i[2]; };",
         "S s[] = {{{1, 2}, {3, 4}}, {vec2(5), {6, 7,}},}; x = s[n].i[n] + s.length()", 9},
        {"const mat2 m = {{1, 2}, vec2(3, 4)};", "x = m[n][0]", 3},
        {"",
         "float a[][] = {{1, 2, 3}, {4, 5, 6}}; x = a[n][n + 1] + 10 * a.length() + 100 * "
         "a[0].length()",
         326},
        {"", "int[3] a[2]; a[n][2 * n] = 7; x = a[1][2] + float(a == int[][](a[0], a[1]))", 8},
        {"float a[];", "a[1] = 2.; a[5] = one; x = a[1] + a[5]", 3},
        {"float a[]; void f() { a[1] = 4.; } float a[3];", "f(); x = a[n]", 4},
        {"const uniform float u = 3.;", "x = u", 3},
        {"", "float a[]; a[1] = 4.; float a[3]; x = a[n]", 4},
        {"", "float a[], y = 2. * one, a[1] = {y}; x = a[0]", 2},
        {"void f(out int i) { i = -3; }", "f(x)", -3},
        {"int f(float) { return 1; } int f(double) { return 2; }", "x = f(n)", 1},
        {"", "x = mix(ivec2(1), ivec2(5), bvec2(n, 0)).x / 2", 2},
        {"", "float a = one + 1. / 4096.; x = (a * a - 1.) * 16777216.", 8193},
        {"", "float a = one + 1. / 4096.; precise float p = a * a - 1.; x = p * 16777216.", 8192},
        {"", "x = ldexp(one, -127 * n) + frexp(1e-40 * one, n) * 0. + n", -132},
        {"", "x = dFdxFine(3. * gl_FragCoord.x) + fwidthCoarse(gl_FragCoord.y)", 4},
        {"layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;",
         "x = gl_FragCoord.y; one = 1.", RUN_HEIGHT - 1},
        {"layout(push_constant) uniform P { vec2 resolution; } pc;", "x = pc.resolution.x",
         RUN_WIDTH},
        {"layout(constant_id = 3) const int N = 5; float a[N];", "x = a.length()", 5},
        {"subroutine float T(float); subroutine(T) float f(float a) { return a + 1.; }"
         "subroutine(T) float g(float a) { return a + 2.; } subroutine uniform T u[2];",
         "x = u[n](one)", 2},
        {"", "float sample = 2., buffer = 3., image2D = 4.; x = sample * buffer * image2D", 24},
        {"vec3 fma(vec3 a, float b) { return fma(a, a, vec3(b)); }", "x = fma(vec3(3), one).x", 10},
        {"", "[[unroll]] for (int i = 0; i < 3; i++) x++; debugPrintfEXT(\"%f :)\", x)", 3},
        {"", "x = gl_LightSource[0].diffuse.r + gl_FrontLightProduct[n].diffuse.a + gl_MaxLights",
         10},
        {"", "x = 0.5.xxx.z + 2u.xx.y + 1e1.x + 0x10.x", 28.5f},
        {"void f(in out float a, out in float b) { a++, b += a; }", "x = 2.; f(one, x)", 4},
        {"precision highp texture2D; layout(constant_id = 1) gl_MaxClipDistances;",
         "x = gl_MaxClipDistances + gl_MaxInputAttachments + gl_MaxViewports", 13},
    };
    static run_pixels pixels;
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        run_glsl_every_way(shader_with(cases[i].globals, cases[i].body), pixels);
        CHECK_THAT(pixels[0][0][0] == cases[i].expected, "%s gives %.9g", cases[i].body,
                   (double)pixels[0][0][0]);
    }
}

/* Each use is in a function, which is refused at its line only if the entry calls it. */
TEST(anything_may_be_declared_and_only_its_use_is_refused) {
    static const char *const cases[][3] = {
        {"layout(r32ui) uniform coherent uimage2D[3] t;", "imageAtomicAdd(t[0], ivec2(0), 1)",
         "'imageAtomicAdd' cannot be used: images"},
        {"layout(rgba8) writeonly uniform image3D t;", "imageStore(t, imageSize(t), vec4(0))",
         "'imageStore' cannot be used: images"},
        {"buffer B { uint count; vec4 data[]; };",
         "for (int i = iFrame; i < 9; i++) data[i] = vec4(data.length())",
         "'data' cannot be used: storage buffers"},
        {"readonly buffer B { float data[1000000]; } b[2];", "b[0].data[7]",
         "'b' cannot be used: storage buffers"},
        {"buffer B { uint count; };", "atomicAdd(count, 1)", "'atomicAdd' cannot be used: atomics"},
        {"layout(binding = 0) uniform atomic_uint c;", "atomicCounterIncrement(c)",
         "cannot be used: atomic counters"},
        {"const double pi = 3.14lf; dmat2 m = dmat2(pi);", "float(pi)",
         "'pi' cannot be used: doubles"},
        {"uniform U { dvec2 centre; float zoom; } u;", "u.zoom * length(u.centre)",
         "cannot be used: doubles"},
        {"struct S { double d; int i; }; S s = S(1, 2);", "double d = 1; d++",
         "cannot be used: doubles"},
    };
    static run_pixels pixels;
    static char globals[SOURCE_SIZE];
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        *globals = 0;
        add_source(globals, "%s\nvoid f() { %s; }", cases[i][0], cases[i][1]);
        CHECK_OK(run_glsl(shader_with(globals, "if (false) f()"), (frag_job){0}, pixels));
        CHECK_FAILS(run_glsl(shader_with(globals, "if (n > 5) f()"), (frag_job){0}, pixels),
                    FRAG_ERROR_UNSUPPORTED, cases[i][2]);
        CHECK_THAT(strstr(test_error.message, ":3:"), "%s", test_error.message);
    }
}

TEST(desktop_mistakes_are_refused_with_the_reason) {
    static const char *const cases[][3] = {
        {"", "vec3 v = {1, 2}", "vec3 takes 3 values, not 2"},
        {"", "vec2 v = {1, 2, 3}", "vec2 has all its 2 values before this one"},
        {"", "vec4 v = {vec2(1), 2, 3, 4}", "must be float, not vec2"},
        {"", "float v = {1}", "float has no parts"},
        {"", "float a[][] = {{1, 2}, {3}}", "must be float[2], not float[1]"},
        {"float a[];", "a[n]", "'a' needs a size"},
        {"float a[]; void f() { a[4]; } float a[2];", "", "'a' is float[5], not float[2]"},
        {"float a[], y = iTime, a[1] = {y};", "", "cannot have this initializer"},
        {"in B { int gl_i; } b;", "", "'gl_i' is reserved"},
        {"void T(); void f() { T(); } subroutine void T();", "", "a name of its own"},
        {"in vec3 gl_FragCoord;", "", "'gl_FragCoord' is vec4, not vec3"},
        {"out B { vec4 c; };", "", "only uniforms, buffers and varyings"},
        {"in B { int i; };", "", "declare 'i' flat"},
        {"uniform B { sampler2D s; };", "", "cannot hold a sampler"},
        {"layout(triangles) in;", "", "'triangles' is not supported"},
        {"layout(origin_upper_left) in vec2 uv;", "", "only gl_FragCoord"},
        {"void f(inout int i) {}", "f(x)", "'f' takes (int), not (float)"},
        {"subroutine void T(); subroutine(T) void f(int) {}", "", "does not have the form of 'T'"},
        {"", "textureGather(iChannel0, vec2(0), 4)", "from 0 to 3"},
        {"", "imageLoad(iChannel0, ivec2(0))", "no form of 'imageLoad'"},
    };
    static run_pixels pixels;
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        CHECK_FAILS(run_glsl(shader_with(cases[i][0], cases[i][1]), (frag_job){0}, pixels),
                    FRAG_ERROR_DATA, cases[i][2]);
}
