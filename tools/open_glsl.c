/* A GLSL file, with or without a vertex shader, and the images of its channels. */
#include "subject.h"

#include "command.h"
#include "core/error.h"

#include <stdio.h>
#include <string.h>

static bool is_sampler(const frag_param *param) {
    return param->type >= FRAG_PARAM_TEXTURE && param->type <= FRAG_PARAM_VOLUME;
}

/* The number in iChannel2 or u_tex2, or -1. */
static int channel_in_name(const char *name) {
    size_t stem = strncmp(name, "iChannel", 8) == 0 ? 8 : strncmp(name, "u_tex", 5) == 0 ? 5 : 0;
    return stem && name[stem] >= '0' && name[stem] <= '3' && !name[stem + 1] ? name[stem] - '0'
                                                                             : -1;
}

static bool is_set(const request *asked, const char *name) {
    size_t length = strlen(name);
    for (int i = 0; i < asked->settings.count; i++)
        if (strncmp(asked->settings.items[i], name, length) == 0 &&
            asked->settings.items[i][length] == '=')
            return true;
    return false;
}

static frag_status bind_sampler(subject *opened, const frag_param *param, int channel,
                                const frag_texture *texture, frag_error *error) {
    bool cube = texture->shape.kind == FRAG_TEXTURE_CUBE;
    if (param->type != (cube ? FRAG_PARAM_CUBEMAP : FRAG_PARAM_TEXTURE))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "--channel%d is %s, which %s cannot take%s",
                         channel, cube ? "a cubemap" : "one image", param->name,
                         param->type == FRAG_PARAM_CUBEMAP ? "; write FILE:cube" : "");
    *(const frag_texture **)((char *)opened->params + param->offset) = texture;
    return FRAG_OK;
}

static void warn_unbound(const frag_param *param, int channel) {
    fprintf(stderr, "softfrag: %s has no image and reads as black; ", param->name);
    if (param->type == FRAG_PARAM_VOLUME)
        fputs("only a project or the library can supply its layers\n", stderr);
    else if (channel >= 0)
        fprintf(stderr, "give --channel%d FILE\n", channel);
    else
        fprintf(stderr, "give -p %s=FILE\n", param->name);
}

/* Samplers with other names count as channels in the order of their declarations. */
static frag_status bind_channels(subject *opened, const request *asked,
                                 const frag_texture *const *textures, frag_error *error) {
    for (int i = 0, unnumbered = 0; i < opened->shader->param_count; i++) {
        const frag_param *param = &opened->shader->params[i];
        if (!is_sampler(param) || is_set(asked, param->name)) continue;
        int named = channel_in_name(param->name), channel = named >= 0 ? named : unnumbered++;
        if (channel < FRAG_GLSL_CHANNELS && textures[channel])
            FRAG_TRY(bind_sampler(opened, param, channel, textures[channel], error));
        else if (asked->output)
            warn_unbound(param, named);
    }
    return FRAG_OK;
}

static void close_glsl(void *shader) { frag_glsl_free(shader); }

frag_status open_glsl(subject *opened, const request *asked, frag_error *error) {
    frag_glsl glsl = {.source.name = asked->shader,
                      .vertex.name = asked->vertex,
                      .defines = asked->defines.items,
                      .folders = asked->include_folders.items,
                      .precise = asked->precise,
                      .alpha = asked->alpha,
                      .isa = asked->job.cpu.isa,
                      .timeout = asked->job.timeout};
    const frag_texture *textures[FRAG_GLSL_CHANNELS] = {0};
    for (int i = 0; i < FRAG_GLSL_CHANNELS; i++) {
        if (!asked->channels[i]) continue;
        FRAG_TRY(subject_load_texture(opened, asked->channels[i], false, &textures[i], error));
        glsl.channels[i] = textures[i]->shape.kind;
    }

    const frag_shader *shader;
    glsl.cancel = catch_interrupts();
    FRAG_TRY(frag_glsl_compile(&shader, &glsl, error));
    FRAG_TRY(subject_adopt(opened, shader, (void *)shader, close_glsl, error));
    return bind_channels(opened, asked, textures, error);
}
