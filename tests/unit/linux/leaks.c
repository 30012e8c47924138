/* Compiled GLSL in a host that runs for long. */
#include "tests/unit/check.h"
#include "tests/unit/glsl_run.h"

#include <stdio.h>
#include <stdlib.h>

/* A sanitizer keeps freed memory for a while, and looks for leaks itself. */
#if defined(__GLIBC__) && !defined(FRAG_INSTRUMENTED)
#include <malloc.h>

static size_t heap_size(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

static size_t mapped_size(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    size_t total = 0;
    for (char line[4096], *end; fgets(line, sizeof line, maps);) {
        const size_t start = strtoull(line, &end, 16);
        total += strtoull(end + 1, NULL, 16) - start;
    }
    fclose(maps);
    return total;
}

/* Some shaders are refused, and some rendered, which leaves scratch memory for the next batch. */
static void compile_and_free(int cycles) {
    static run_pixels pixels;
    for (int i = 0; i < cycles; i++) {
        frag_glsl glsl =
            glsl_of("uniform float u = 1.; void main() {"
                    "int a[600]; a[int(gl_FragCoord.x)]++; gl_FragColor.x = u * a[0]; }");
        glsl.interpret = i % 5 == 0;
        glsl.source.size = i % 7 == 0 ? 50 : 0;
        frag_job job = {.cpu.threads = 1};
        CHECK((frag_glsl_compile(&job.shader, &glsl, &test_error) == FRAG_OK) == !glsl.source.size);
        if (job.shader && i % 16 == 0) CHECK_OK(run_shader(job, pixels));
        frag_glsl_free(job.shader);
    }
}

/* malloc's caches vary a little, but by less than the least leak in one cycle of ten. */
TEST(ten_thousand_shaders_leave_no_memory_behind) {
    enum { CYCLES = 10000 };
    compile_and_free(CYCLES / 20);
    const size_t mapped = mapped_size(), heap = heap_size();
    compile_and_free(CYCLES);
    CHECK_THAT(heap_size() < heap + CYCLES / 10 * 16, "the heap grew by %zu", heap_size() - heap);
    CHECK_THAT(mapped_size() < mapped + CYCLES / 10 * 4096, "the mappings grew by %zu",
               mapped_size() - mapped);
}
#endif
