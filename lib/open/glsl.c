/* A GLSL shader of any host, and the images of its channels. */
#include "open/open.h"

#include "hosts/hosts.h"
#include "hosts/shadertoy/description.h"

/* What an iChannel is declared as follows from what is bound to it. */
static frag_status find_kinds(frag_glsl *glsl, const frag_program_options *options,
                              frag_error *error) {
    for (int i = 0; i < FRAG_GLSL_CHANNELS; i++) {
        const char *text = options->channels[i] ? options->channels[i]
                                                : frag_options_value(options, frag_channel_name(i));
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
        if (!frag_param_is_sampler(param) || (param->role && param->role != FRAG_ROLE_CHANNEL))
            continue;
        if ((param->role == FRAG_ROLE_CHANNEL ? param->channel : unnumbered++) != channel) continue;
        const char *value = frag_options_value(options, param->name), *text = value ? value : file;
        if (text) FRAG_TRY(frag_load_sampler(program, param, text, error));
        taken |= !value;
        if (value) set_by_name = param->name;
    }
    if (!file || taken) return FRAG_OK;
    if (set_by_name) return refuse_two_images(set_by_name, channel, error);
    const frag_texture *unread; /* no sampler reads it, but the caller may want its size */
    return frag_load_pinned_texture(program, file, &unread, error);
}

frag_status frag_open_glsl(frag_program *program, const frag_program_options *options,
                           const char *const **files, frag_error *error) {
    frag_program_options asked = *options;
    const frag_shader *shader;
    FRAG_TRY(find_kinds(&asked.glsl, options, error));
    if (options->mesh_file)
        FRAG_TRY(frag_load_mesh(program, options->mesh_file, NULL, &asked.mesh, error));
    FRAG_TRY(frag_host_open(program, &asked, &shader, files, error));
    FRAG_TRY(frag_open_start(program, shader, options, error));
    /* frag_program_image_file promises the channels' order, even for those that are set by name. */
    for (int channel = 0; channel < FRAG_GLSL_CHANNELS; channel++)
        FRAG_TRY(bind_channel(program, options, channel, error));
    return FRAG_OK;
}
