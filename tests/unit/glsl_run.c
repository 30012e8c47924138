#include "glsl_run.h"

#include "check.h"

#include "core/error.h"
#include "glsl/runtime/request.h"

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

frag_glsl glsl_of(const char *source) {
    return (frag_glsl){{"test.glsl", source, 0}, .alpha = true};
}

frag_status run_shader(frag_job job, run_pixels pixels) {
    frag_image image = {pixels[RUN_HEIGHT - 1], RUN_WIDTH, RUN_HEIGHT, -(ptrdiff_t)sizeof *pixels,
                        .format = FRAG_RGBA32F};
    memset(pixels, 0, sizeof(run_pixels));
    return frag_render(&job, &image, &test_error);
}

static frag_status run(frag_glsl glsl, frag_job job, run_pixels pixels) {
    glsl.isa = job.cpu.isa;
    FRAG_TRY(frag_glsl_compile(&job.shader, &glsl, &test_error));
    frag_status status = run_shader(job, pixels);
    frag_glsl_free(job.shader);
    return status;
}

frag_status run_glsl(const char *source, frag_job job, run_pixels pixels) {
    return run(glsl_of(source), job, pixels);
}

void run_compiled_every_way(frag_glsl glsl, run_pixels pixels) {
    static run_pixels other;
    CHECK_OK(run(glsl, (frag_job){0}, pixels));
    for (int way = 2 * FRAG_ISA_PORTABLE + 1; way < 2 * FRAG_ISA_COUNT; way++) {
        const frag_isa isa = (frag_isa)(way / 2);
        if (!frag_isa_supported(isa)) continue;
        glsl.interpret = way % 2;
        CHECK_OK(run(glsl, (frag_job){.cpu.isa = isa}, other));
        for (int y = 0; y < RUN_HEIGHT; y++)
            CHECK_THAT(memcmp((char *)pixels[y], (char *)other[y], sizeof *pixels) == 0,
                       "%s: row %d differs with %s%s", glsl.source.name, y, frag_isa_name(isa),
                       way % 2 ? ", interpreted" : "");
    }
}

void run_glsl_every_way(const char *source, run_pixels pixels) {
    run_compiled_every_way(glsl_of(source), pixels);
}

typedef struct reading {
    frag_glsl glsl;
    const ir_target *target;
    linear_reader *look;
    void *user;
} reading;

static void translate(glsl_context *context, void *argument) {
    const reading *r = argument;
    glsl_request request = frag_glsl_request(context, &r->glsl);
    r->look(context, frag_glsl_translate(context, &request, r->target), r->user);
}

void read_linear_form(frag_glsl glsl, const ir_target *target, linear_reader *look, void *user) {
    CHECK_OK(frag_glsl_run(translate, &(reading){glsl, target, look, user}, &test_error));
}
