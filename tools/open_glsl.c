/* A GLSL file, with or without a vertex shader, and the images of its channels. */
#include "subject.h"

#include "command.h"
#include "core/error.h"
#include "glsl/parse.h"
#include "raster/names.h"

#include <stdio.h>
#include <string.h>

const char *option_for_uniform(const char *name) {
    switch (frag_glsl_role_named(name, &(int){0})) {
    case GLSL_RESOLUTION: return "-s";
    case GLSL_TIME: return "--time";
    case GLSL_TIME_DELTA:
    case GLSL_FRAME_RATE: return "--fps";
    case GLSL_FRAME: return "--first-frame";
    default: return NULL;
    }
}

static bool is_sampler(const frag_param *param) { return param->type >= FRAG_PARAM_TEXTURE; }

/* The value of the last -p for this name, or NULL. */
static const char *setting_of(const request *asked, const char *name) {
    size_t length = strlen(name);
    for (int i = asked->settings.count - 1; i >= 0; i--) {
        const char *setting = asked->settings.items[i];
        if (strncmp(setting, name, length) == 0 && setting[length] == '=')
            return setting + length + 1;
    }
    return NULL;
}

/* The number in iChannel2 or u_tex2, or -1. */
static int channel_in_name(const char *name) {
    int channel;
    return frag_glsl_role_named(name, &channel) == GLSL_CHANNEL ? channel : -1;
}

/* What an iChannel is declared as follows from what is bound to it. */
static frag_status find_kinds(frag_glsl *glsl, const request *asked, frag_error *error) {
    for (int i = 0; i < FRAG_GLSL_CHANNELS; i++) {
        char name[] = "iChannel#";
        name[strlen(name) - 1] = (char)('0' + i);
        const char *text = asked->channels[i] ? asked->channels[i] : setting_of(asked, name);
        if (text) FRAG_TRY(texture_kind_of(text, &glsl->channels[i], error));
    }
    return FRAG_OK;
}

/* Samplers with other names count as channels in the order of their declarations. */
static frag_status bind_channel(subject *opened, const request *asked, int channel,
                                frag_error *error) {
    const char *option = asked->channels[channel], *rival = NULL;
    bool taken = false;
    for (int i = 0, unnumbered = 0; i < opened->shader->param_count; i++) {
        const frag_param *param = &opened->shader->params[i];
        if (!is_sampler(param)) continue;
        int named = channel_in_name(param->name);
        if ((named >= 0 ? named : unnumbered++) != channel) continue;
        const char *setting = setting_of(asked, param->name), *text = setting ? setting : option;
        if (text) FRAG_TRY(subject_bind_texture(opened, param, text, error));
        taken |= !setting;
        if (setting) rival = param->name;
    }
    if (!option || taken) return FRAG_OK;
    if (rival)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s is channel %d, so give either -p %s or --channel%d", rival, channel,
                         rival, channel);
    const frag_texture *unread; /* but `-s input` may want its size */
    return subject_load_texture(opened, option, &unread, error);
}

static void note_if_unbound(const subject *opened, const frag_param *param) {
    if (*(const frag_texture **)((char *)opened->params + param->offset)) return;
    int channel = channel_in_name(param->name);
    fprintf(stderr, "softfrag: %s has no image and reads as black; ", param->name);
    if (channel >= 0)
        fprintf(stderr, "give --channel%d FILE\n", channel);
    else
        fprintf(stderr, "give -p %s=FILE\n", param->name);
}

/* Some shaders rely on OpenGL's zero, but more often a host was meant to supply a value. */
static bool lacks_value(const request *asked, const frag_param *param) {
    glsl_role role = frag_glsl_role_named(param->name, &(int){0});
    return !param->initial && role != GLSL_MOUSE && role != GLSL_UNIT_MOUSE &&
           !(asked->vertex && frag_camera_supplies(param));
}

static void note_zero(const request *asked, const frag_param *param) {
    fprintf(stderr, "softfrag: %s is not set and reads as zero; give -p %s=VALUE", param->name,
            param->name);
    if (asked->vertex && strncmp(param->help, "mat", 3) == 0 &&
        (param->count == 9 || param->count == 16))
        fprintf(stderr, ", or a camera matrix's usual name, as in -D %s=%s", param->name,
                param->count == 9 ? "uNormalMatrix" : "uMVPMatrix");
    fputc('\n', stderr);
}

/* A uniform with a name such as `time` is a parameter only if it has an initializer. */
static void note_if_initializer_kept(const frag_param *param) {
    const char *option = option_for_uniform(param->name);
    if (option && param->initial)
        fprintf(stderr, "softfrag: %s keeps its initializer; remove that to have it follow %s\n",
                param->name, option);
}

void note_unset(const subject *opened, const request *asked) {
    enum { MOST_NAMED = 6 };
    int count = 0;
    for (int i = 0; asked->output && i < opened->shader->param_count; i++) {
        const frag_param *param = &opened->shader->params[i];
        if (!param->help || strstr(param->help, "unused") || setting_of(asked, param->name))
            continue;
        note_if_initializer_kept(param);
        if (is_sampler(param))
            note_if_unbound(opened, param);
        else if (lacks_value(asked, param) && ++count <= MOST_NAMED)
            note_zero(asked, param);
    }
    if (count > MOST_NAMED)
        fprintf(stderr, "softfrag: nor are %d more; `softfrag list` shows them\n",
                count - MOST_NAMED);
}

static void close_glsl(void *shader) { frag_glsl_free(shader); }

frag_status open_glsl(subject *opened, const request *asked, frag_error *error) {
    frag_glsl glsl = {.source.name = asked->shader,
                      .vertex.name = asked->vertex,
                      .defines = asked->defines.items,
                      .folders = asked->include_folders.items,
                      .precise = asked->precise,
                      .interpret = asked->interpret,
                      .alpha = asked->alpha,
                      .timeout = asked->job.timeout,
                      .cancel = catch_interrupts(),
                      .isa = asked->job.cpu.isa};
    FRAG_TRY(find_kinds(&glsl, asked, error));
    const frag_shader *shader;
    FRAG_TRY(frag_glsl_compile(&shader, &glsl, error));
    FRAG_TRY(subject_adopt(opened, shader, (void *)shader, close_glsl, error));

    /* In the channels' order, whichever option names them, as `-s input` takes the first. */
    for (int channel = 0; channel < FRAG_GLSL_CHANNELS; channel++)
        FRAG_TRY(bind_channel(opened, asked, channel, error));
    note_unset(opened, asked);
    return FRAG_OK;
}
