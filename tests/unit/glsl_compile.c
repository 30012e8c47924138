/* frag_glsl_compile and frag_glsl_port, as a program calls them. */
#include "check.h"

#include "core/error.h"
#include "core/threads.h"

#include <softfrag/glsl.h>
#include <softfrag/render.h>

#include <stdlib.h>

static const frag_glsl_source tinted = {
    .text = "uniform float tint = .25; void main() { gl_FragColor = vec4(tint, GREEN, 0, 1); }"};

static frag_status compile_and_render(void *unused, int index, int worker, frag_error *error) {
    (void)unused, (void)worker;
    const char *defines[] = {index % 2 ? "GREEN=1" : "GREEN=0", NULL};
    const frag_shader *shader;
    FRAG_TRY(frag_glsl_compile(&shader, &(frag_glsl){tinted, .defines = defines}, error));
    uint8_t pixel[4];
    frag_image image = {.pixels = pixel, .width = 1, .height = 1, .stride = 4};
    frag_status status = frag_render(&(frag_job){.shader = shader}, &image, error);
    frag_glsl_free(shader);
    if (status == FRAG_OK && (pixel[0] != 64 || pixel[1] != index % 2 * 255))
        return frag_fail(error, FRAG_ERROR_DATA, "got %d, %d", pixel[0], pixel[1]);
    return status;
}

TEST(threads_compile_at_once) {
    CHECK_OK(frag_parallel_for(12, 3, compile_and_render, NULL, &test_error));
}

static const char black[] = "void main() { gl_FragColor = vec4(0); }";

static bool always(void *user) { return !user; }

TEST(a_cancelled_compile_gives_no_shader) {
    const frag_shader *shader;
    frag_glsl glsl = {.source.text = black, .cancel.requested = always};
    CHECK_FAILS(frag_glsl_compile(&shader, &glsl, &test_error), FRAG_ERROR_CANCELLED, "cancelled");
    CHECK(!shader);
}

TEST(the_timeout_covers_porting) {
    char *text;
    frag_glsl glsl = {{"a.glsl", black, 0}, .timeout = 1e-9};
    CHECK_FAILS(frag_glsl_port(&text, &glsl, "late", &test_error), FRAG_ERROR_TIMEOUT,
                "a.glsl: the timeout of 1e-09 s passed");
}

TEST(a_port_needs_a_source_and_a_c_name) {
    char *text;
    frag_glsl glsl = {.source.text = black};
    CHECK_FAILS(frag_glsl_port(&text, &glsl, "x; int y", &test_error), FRAG_ERROR_ARGUMENT,
                "cannot be the name");
    CHECK_FAILS(frag_glsl_port(&text, &(frag_glsl){0}, "sea", &test_error), FRAG_ERROR_ARGUMENT,
                "neither");
    CHECK_OK(frag_glsl_port(&text, &glsl, "waves", &test_error));
    CHECK(strstr(text, "const frag_shader waves"));
    free(text);
}
