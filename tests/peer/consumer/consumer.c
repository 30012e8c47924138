/* A user's program, for any compiler. It writes starfield.png, and checks what crosses a DLL's
 * edge: a variable, a callback, structs by value, an error and memory. */
#include <softfrag.h>

static frag_status render(const frag_shader *shader, frag_image *image, frag_error *error) {
    static frag_job job;
    job.shader = shader;
    FRAG_TRY(frag_image_create(image, 64, 64, FRAG_RGBA8, error));
    return frag_render(&job, image, error);
}

static bool always(void *user) { return ++*(int *)user > 0; }

static int check_glsl(frag_error *error) {
    static frag_glsl glsl;
    const frag_shader *shader;
    frag_image image;
    char *text;
    static int asked;
    glsl.source.text = "void mainImage(out vec4 c, vec2 p) { c = vec4(floor(p) / 255., 0, 1); }";
    if (frag_glsl_compile(&shader, &glsl, error) || render(shader, &image, error)) return 3;
    if (((const uint8_t *)frag_image_row(&image, 0))[4 * 9] != 9) return 4;
    frag_image_free(&image);
    frag_glsl_free(shader);
    if (frag_glsl_port(&text, &glsl, "ramp", error)) return 5;
    frag_free(text);
    glsl.cancel.requested = always;
    glsl.cancel.user = &asked;
    return frag_glsl_compile(&shader, &glsl, error) == FRAG_ERROR_CANCELLED && asked ? 0 : 6;
}

int main(void) {
    static frag_error error;
    frag_image image;
    if (render(&frag_starfield, &image, &error)) return 1;
    if (frag_image_save(&image, "starfield.png", NULL, &error)) return 2;
    frag_image_free(&image);
    return check_glsl(&error);
}
