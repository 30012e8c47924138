#include "hosts/synth.h"

#include "core/error.h"
#include "core/util.h"
#include "render/params.h"

#include <stdlib.h>
#include <string.h>

enum { ROW = 512 };

/* iFrame carries the number of the first row, as it is the one integer uniform that every shader
 * has. */
#define ENTRY(arguments)                                                        \
    "out vec4 sound_;\n"                                                        \
    "void main() {\n"                                                           \
    "    int n = (iFrame + int(gl_FragCoord.y)) * 512 + int(gl_FragCoord.x);\n" \
    "    sound_ = vec4(mainSound(" arguments "), 0, 1);\n"                      \
    "}\n"

static frag_status read_samples(void *user, int64_t first, int count, frag_vec2 *samples,
                                frag_stop stop, frag_error *error) {
    const frag_synth *synth = user;
    const int skipped = (int)(first % ROW), rows = (int)(((int64_t)skipped + count - 1) / ROW + 1);
    frag_job job = {synth->shader,
                    synth->params,
                    .fps = (double)FRAG_SAMPLE_RATE / ROW,
                    .first_frame = (int)(first / ROW),
                    .cpu = synth->cpu,
                    .cancel = stop};
    job.delay = -job.first_frame / job.fps; /* so that no sample depends on where a read starts */
    frag_image image;
    FRAG_TRY(frag_image_create(&image, ROW, rows, FRAG_RGBA32F, error));
    const frag_image upwards = {frag_image_row(&image, rows - 1), ROW, rows, -image.stride,
                                .format = FRAG_RGBA32F};
    frag_status status = frag_render(&job, &upwards, error);
    const frag_vec4 *pixel = (const frag_vec4 *)image.pixels + skipped;
    for (int i = 0; i < count; i++) samples[i] = (frag_vec2){pixel[i].x, pixel[i].y};
    frag_image_free(&image);
    return status;
}

/* Older shaders take only the time. If that form does not compile either, the message is the one
 * for today's form, which `error` holds already. */
static frag_status compile_older_form(frag_synth *synth, frag_glsl glsl, frag_error *error) {
    frag_error why = {0};
    glsl.epilogue = ENTRY("float(n) / iSampleRate");
    const frag_status status = frag_glsl_compile(&synth->shader, &glsl, &why);
    if (status != FRAG_OK && status != FRAG_ERROR_DATA && error) *error = why;
    return status;
}

frag_status frag_synth_compile(frag_synth *synth, frag_glsl glsl, int threads, frag_error *error) {
    *synth = (frag_synth){.cpu = {threads, glsl.isa}};
    glsl.vertex = (frag_glsl_source){0};
    glsl.epilogue = ENTRY("n, float(n) / iSampleRate");
    glsl.inspector = NULL; /* which looks at pictures */
    frag_status status = frag_glsl_compile(&synth->shader, &glsl, error);
    if (status == FRAG_ERROR_DATA) status = compile_older_form(synth, glsl, error);
    FRAG_TRY(status);
    if (!(synth->params = malloc(synth->shader->params_size))) return frag_fail_memory(error);
    frag_params_init(synth->shader, synth->params);
    synth->sound = (frag_sound){read_samples, .user = synth,
                                .length = (int64_t)FRAG_MAX_SOUND_SECONDS * FRAG_SAMPLE_RATE};
    return FRAG_OK;
}

void frag_synth_follow(frag_synth *synth, const frag_shader *other, const void *params) {
    for (int i = 0; i < synth->shader->param_count; i++) {
        const frag_param *to = &synth->shader->params[i];
        const frag_param *from = frag_param_find(other, to->name, NULL);
        if (!from || from->type != to->type || from->count != to->count ||
            from->role == FRAG_ROLE_WIRED)
            continue;
        if (frag_param_is_sampler(to) && *frag_param_pointer(from, (void *)params))
            *frag_param_pointer(to, synth->params) = *frag_param_pointer(from, (void *)params);
        for (int c = 0; frag_param_is_numeric(to) && c < to->count; c++)
            frag_param_store(to, synth->params, c, frag_param_load(from, params, c));
    }
}

void frag_synth_free(frag_synth *synth) {
    frag_glsl_free(synth->shader);
    free(synth->params);
    *synth = (frag_synth){0};
}
