/* What the ported C looks like, and what is refused. */
#include "check.h"
#include "glsl_run.h"

#include <stdio.h>
#include <stdlib.h>

/* Valid until the next call. */
static const char *port(frag_glsl glsl) {
    static char *text;
    free(text);
    text = NULL;
    CHECK_OK(frag_glsl_port(&text, &glsl, "ported", &test_error));
    return text;
}

static const char *port_main(const char *body) {
    char source[1024];
    snprintf(source, sizeof source, "void mainImage(out vec4 o, vec2 p) { %s }", body);
    return port((frag_glsl){.source = {"test.glsl", source, 0}});
}

TEST(the_authors_names_are_kept) {
    const char *text = port_main("vec2 ray = p * p; float _char = ray.x + ray.y; o.x = _char;");
    CHECK(strstr(text, "vfloat ray_y_") && strstr(text, "vfloat char_"));
}

TEST(a_files_name_stays_inside_its_string) {
    const char *source = "void mainImage(out vec4 o, vec2 p) { while (p.x > 0.); }";
    const char *text = port((frag_glsl){.source = {"a\"); b\\?\?/.glsl", source, 0}});
    CHECK(strstr(text, "\"a\\042); b\\134\\077\\077/.glsl:1:"));
}

static void check_refused(const char *source, frag_status status, const char *words) {
    char *text;
    frag_glsl glsl = {.source = {"test.glsl", source, 0}};
    CHECK_FAILS(frag_glsl_port(&text, &glsl, "ported", &test_error), status, words);
}

TEST(what_cannot_be_ported_is_refused) {
    check_refused("void mainImage(out vec4 o, vec2 p) { float a[20000]; a[int(p.x)] = 1.; }",
                  FRAG_ERROR_LIMIT, "more than 16384 numbers");
    check_refused("varying vec3 normal; void main() { gl_FragColor.xyz = normal; }",
                  FRAG_ERROR_DATA, "nothing sets the varying 'normal'");
    check_refused("uniform sampler2D maps[2];"
                  "void main() { int i; while (float(i) < gl_FragCoord.x) i++;"
                  "    gl_FragColor = texture2D(maps[i], vec2(0)); }",
                  FRAG_ERROR_UNSUPPORTED, "differs between pixels");
}
