/* Any text must port or be refused with a message, through every stage of the compiler. What ports
 * must get through every code generator, and give the same pixels as machine code and interpreted.
 * A form feed parts a fragment shader from a vertex shader. */
#include "core/cpu.h"
#include "glsl/codegen/machine.h"
#include "glsl/runtime/request.h"

#include <softfrag/scene.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { WIDTH = 5, HEIGHT = 3 };

typedef struct picture {
    frag_status status;
    uint32_t pixels[HEIGHT][WIDTH][4];
} picture;

static frag_glsl_source piece(const char *start, const char *end) {
    return (frag_glsl_source){"fuzz.glsl", start < end ? start : "", (size_t)(end - start)};
}

/* Each reader has passes of its own, so one may meet a limit that another does not. */
static bool is_within_limits(frag_status status) {
    if (status != FRAG_OK && status != FRAG_ERROR_LIMIT) abort();
    return status == FRAG_OK;
}

typedef struct generation {
    const frag_glsl *glsl;
    frag_isa isa;
} generation;

static void generate(glsl_context *context, void *argument) {
    const generation *g = argument;
    const machine_target *target = frag_machine_for(g->isa);
    const glsl_request request = frag_glsl_request(context, g->glsl);
    frag_machine_generate(context, target, g->isa == FRAG_ISA_NEON ? ABI_ARM64 : ABI_WINDOWS_X64,
                          frag_glsl_translate(context, &request, &target->passes));
}

/* With no texture, a lookup would ignore its arguments. */
static void *params_with_textures(const frag_shader *shader) {
    static uint8_t texels[4][4] = {{9, 200, 50, 255}, {0, 1, 2, 3}, {255, 0, 99, 128}, {70}};
    static frag_texture texture;
    if (!texture.samplers &&
        frag_texture_wrap(&texture, &(frag_image){texels, 2, 2, .stride = 8}, false, NULL))
        abort();
    char *params = calloc(1, shader->params_size + 1);
    if (!params) abort();
    frag_params_init(shader, params);
    for (const frag_param *p = shader->params; p < shader->params + shader->param_count; p++)
        if (p->type == FRAG_PARAM_TEXTURE) *(const frag_texture **)(params + p->offset) = &texture;
    return params;
}

/* A pair draws one triangle, with the same data for each of its attributes. */
static void draw(const frag_shader *shader, double timeout, picture *to) {
    static const float corners[] = {-1, -1, 0, 1, 3, -1, 0.5f, 1, -1, 3, 0, 1};
    frag_attribute attributes[FRAG_MAX_ATTRIBUTES];
    void *params = params_with_textures(shader);
    frag_draw triangle = {
        .vertex_count = 3, .attributes = attributes, .shader = shader, .params = params};
    for (int i = 0; shader->vertex && i < shader->vertex->input_count; i++)
        attributes[triangle.attribute_count++] =
            (frag_attribute){shader->vertex->inputs[i].name, corners, .size = 4};
    const frag_scene scene = {&triangle, .draw_count = 1};
    const frag_shader whole = shader->vertex ? frag_scene_shader(&scene) : *shader;
    const frag_job job = {&whole, shader->vertex ? NULL : params, .time = 1.25, .cpu.threads = 1,
                          .timeout = timeout};
    to->status =
        frag_render(&job, &(frag_image){to->pixels, WIDTH, HEIGHT, .format = FRAG_RGBA32F}, NULL);
    free(params);
}

/* False if a limit on size or time leaves nothing to compare. A loop's limit is a result. */
static bool render(frag_glsl glsl, bool interpret, picture *to) {
    const frag_shader *shader;
    glsl.interpret = interpret;
    if (!is_within_limits(frag_glsl_compile(&shader, &glsl, NULL))) return false;
    draw(shader, interpret ? 0.2 : 0.02, to);
    frag_glsl_free(shader);
    return to->status != FRAG_ERROR_TIMEOUT;
}

static void check_back_ends(const frag_glsl *glsl) {
    for (frag_isa isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++)
        if (frag_machine_for(isa) && isa != frag_isa_best())
            is_within_limits(frag_glsl_run(generate, &(generation){glsl, isa}, NULL));
    picture compiled = {0}, interpreted = {0};
    if (!render(*glsl, false, &compiled) || !render(*glsl, true, &interpreted)) return;
    if (compiled.status != interpreted.status) abort();
    if (compiled.status == FRAG_OK && memcmp(&compiled, &interpreted, sizeof compiled) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data, *end = text + size, *parting = memchr(text, '\f', size);
    frag_glsl glsl = {.source = piece(text, parting ? parting : end),
                      .channels = {FRAG_TEXTURE_2D, FRAG_TEXTURE_CUBE, FRAG_TEXTURE_3D},
                      .alpha = true};
    if (parting) glsl.vertex = piece(parting + 1, end);

    char *ported;
    frag_error error = {0};
    const frag_status status = frag_glsl_port(&ported, &glsl, "fuzzed", &error);
    if (status == FRAG_OK ? !*ported : !*error.message) abort();
    free(ported);
    if (status == FRAG_OK) check_back_ends(&glsl);
    return 0;
}
