/* A GLSL shader, with or without a vertex shader, and the images of its channels. */
#include "open/open.h"

#include "glsl/program.h"

#include <string.h>

/* The text of the last value that the options give to this name, or NULL. */
static const char *value_of(const frag_program_options *options, const char *name) {
    size_t length = strlen(name);
    const char *found = NULL;
    for (const char *const *value = options->values; value && *value; value++)
        if (strncmp(*value, name, length) == 0 && (*value)[length] == '=')
            found = *value + length + 1;
    return found;
}

/* What an iChannel is declared as follows from what is bound to it. */
static frag_status find_kinds(frag_glsl *glsl, const frag_program_options *options,
                              frag_error *error) {
    for (int i = 0; i < FRAG_GLSL_CHANNELS; i++) {
        char name[] = "iChannel#";
        name[strlen(name) - 1] = (char)('0' + i);
        const char *text = options->channels[i] ? options->channels[i] : value_of(options, name);
        if (text) FRAG_TRY(frag_kind_of_file(text, &glsl->channels[i], error));
    }
    return FRAG_OK;
}

static frag_status refuse_two_images(const char *sampler, int channel, frag_error *error) {
    frag_error_set(error, "%s is channel %d, and has an image under both names", sampler, channel);
    frag_error_hint(error, FRAG_HINT_CHANNEL_TWICE, sampler);
    if (error) error->channel = channel;
    return FRAG_ERROR_ARGUMENT;
}

/* Samplers with other names count as channels in the order of their declarations. */
static frag_status bind_channel(frag_program *program, const frag_program_options *options,
                                int channel, frag_error *error) {
    const char *file = options->channels[channel], *set_by_name = NULL;
    const frag_param *param;
    bool taken = false;
    for (int i = 0, unnumbered = 0; (param = frag_program_param(program, i)); i++) {
        if (!frag_param_is_sampler(param)) continue;
        if ((param->role == FRAG_ROLE_CHANNEL ? param->channel : unnumbered++) != channel) continue;
        const char *value = value_of(options, param->name), *text = value ? value : file;
        if (text) FRAG_TRY(frag_load_sampler(program, param, text, error));
        taken |= !value;
        if (value) set_by_name = param->name;
    }
    if (!file || taken) return FRAG_OK;
    if (set_by_name) return refuse_two_images(set_by_name, channel, error);
    const frag_texture *unread; /* but the caller may want its size */
    return frag_load_pinned_texture(program, file, &unread, error);
}

frag_status frag_open_glsl(frag_program *program, const frag_program_options *options,
                           frag_error *error) {
    frag_glsl glsl = options->glsl;
    const frag_shader *shader;
    FRAG_TRY(find_kinds(&glsl, options, error));
    FRAG_TRY(frag_program_compile(program, &glsl, &shader, error));
    FRAG_TRY(shader->vertex ? frag_start_model(program, shader, options, error)
                            : frag_program_start(program, shader, error));
    /* In the channels' order, however they are named, which frag_program_image_file promises. */
    for (int channel = 0; channel < FRAG_GLSL_CHANNELS; channel++)
        FRAG_TRY(bind_channel(program, options, channel, error));
    return FRAG_OK;
}
