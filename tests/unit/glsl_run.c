#include "glsl_run.h"

#include "check.h"

#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void add_source(char *source, const char *format, ...) {
    size_t size = strlen(source);
    va_list arguments;
    va_start(arguments, format);
    int added = vsnprintf(source + size, SOURCE_SIZE - size, format, arguments);
    va_end(arguments);
    CHECK(size + (size_t)added < SOURCE_SIZE);
}

static frag_status run(const char *source, frag_job job, bool interpret, run_pixels pixels) {
    frag_glsl glsl = {
        {"test.glsl", source, 0}, .alpha = true, .isa = job.cpu.isa, .interpret = interpret};
    FRAG_TRY(frag_glsl_compile(&job.shader, &glsl, &test_error));
    frag_image image = {pixels[RUN_HEIGHT - 1], RUN_WIDTH, RUN_HEIGHT, -(ptrdiff_t)sizeof *pixels,
                        .format = FRAG_RGBA32F};
    memset(pixels, 0, sizeof(run_pixels));
    frag_status status = frag_render(&job, &image, &test_error);
    frag_glsl_free(job.shader);
    return status;
}

frag_status run_glsl(const char *source, frag_job job, run_pixels pixels) {
    return run(source, job, false, pixels);
}

void run_glsl_every_way(const char *source, run_pixels pixels) {
    static run_pixels other;
    CHECK_OK(run_glsl(source, (frag_job){0}, pixels));
    for (int way = 2 * FRAG_ISA_PORTABLE + 1; way < 2 * FRAG_ISA_COUNT; way++) {
        const frag_isa isa = (frag_isa)(way / 2);
        if (!frag_isa_supported(isa)) continue;
        CHECK_OK(run(source, (frag_job){.cpu.isa = isa}, way % 2, other));
        for (int y = 0; y < RUN_HEIGHT; y++)
            CHECK_THAT(memcmp((char *)pixels[y], (char *)other[y], sizeof *pixels) == 0,
                       "row %d differs with %s%s", y, frag_isa_name(isa),
                       way % 2 ? ", interpreted" : "");
    }
}
