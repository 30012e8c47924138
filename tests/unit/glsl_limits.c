/* Compiled GLSL at its largest. */
#include "check.h"
#include "glsl_run.h"

#include "glsl/codegen/machine.h"
#include "system/threads.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct errand {
    frag_glsl glsl;
    frag_status status;
    run_pixels pixels;
} errand;

static void compile_and_render(void *argument) {
    errand *e = argument;
    frag_job job = {.cpu.threads = 1};
    e->status = frag_glsl_compile(&job.shader, &e->glsl, &test_error);
    if (e->status == FRAG_OK) e->status = run_shader(job, e->pixels);
    frag_glsl_free(job.shader);
}

static void run_on_small_stack(errand *e) {
    frag_thread thread = {.run = compile_and_render, .context = e};
    CHECK(frag_thread_start(&thread, 512 << 10));
    frag_thread_join(&thread);
}

/* Every value lives through a loop, and so nearly all are spilled. */
static frag_glsl large_shader(int length, int values) {
    static char source[SOURCE_SIZE];
    source[0] = 0;
    add_source(source, "void mainImage(out vec4 o, vec2 p) { int a[%d], x = int(p.x), v0 = x;",
               length);
    for (int i = 1; i < values; i++) add_source(source, "int v%d=v%d+x;", i, i - 1);
    add_source(source, "for (int i = 0; i < x; i++) { a[a.length() - 1 - i * x] += x;");
    for (int i = 0; i < values; i++) add_source(source, "v%d++;", i);
    add_source(source, "} int sum;");
    for (int i = 0; i < values; i++) add_source(source, "sum+=v%d;", i);
    add_source(source, "o.xy = vec2(sum, a[a.length() - 1 - x]); }");
    return glsl_of(source);
}

TEST(the_largest_arrays_and_many_spills_fit_a_small_stack) {
    enum { LENGTH = 16384, VALUES = 800 };
    static errand e;
    for (int interpret = 0; interpret < 2; interpret++) {
        e.glsl = large_shader(LENGTH, VALUES), e.glsl.interpret = interpret;
        run_on_small_stack(&e);
        CHECK_OK(e.status);
        for (int x = 0; x < RUN_WIDTH; x++) {
            const int sum = x * VALUES * (VALUES + 3) / 2;
            CHECK(e.pixels[9][x][0] == (float)sum && e.pixels[9][x][1] == (float)(x > 1 ? x : 0));
        }
    }
    e.glsl = large_shader(LENGTH + 1, VALUES);
    CHECK_FAILS((run_on_small_stack(&e), e.status), FRAG_ERROR_LIMIT, "hold more than");
}

static void measure_for_neon(glsl_context *context, const lir_program *program, void *size) {
    *(size_t *)size = frag_machine_generate(context, &frag_machine_neon, ABI_ARM64, program).size;
}

/* NEON gathers and scatters a lane at a time, which makes the most code from the least source. The
 * branch, the loop's exit and its count all jump across it. */
TEST(jumps_cross_more_than_a_megabyte_of_code) {
    enum { STEPS = 7000 };
    const char *source = "#define TEN(x) x x x x x x x x x x\n"
                         "#define STEPS(x) TEN(TEN(TEN(x x x x x x x)))\n"
                         "void mainImage(out vec4 o, vec2 p) {"
                         "    int a[8], to = int(p.x) & 3, from = to + 4; a[from] = int(p.x);"
                         "    if (p.y < 2.) while (o.y++ < float(to)) { STEPS(a[to] += a[from];) }"
                         "    o.x = float(a[to]); }";
    size_t size;
    read_linear_form(glsl_of(source), &frag_machine_neon.passes, measure_for_neon, &size);
    CHECK_THAT(size > 1100000, "the code has only %zu bytes", size);
    static run_pixels pixels;
    run_glsl_every_way(source, pixels);
    for (int x = 0; x < RUN_WIDTH; x++)
        CHECK(pixels[1][x][0] == (float)(x % 4 * x * STEPS) && pixels[2][x][0] == 0);
}
