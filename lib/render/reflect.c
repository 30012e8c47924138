/* A parameter's description, for callers that do not know the layout of frag_param. */
#include "render/params.h"

#include "core/util.h"

#include <math.h>
#include <string.h>

static const char *const type_names[] = {
    [FRAG_PARAM_FLOAT] = "float",
    [FRAG_PARAM_INT] = "int",
    [FRAG_PARAM_UINT] = "uint",
    [FRAG_PARAM_BOOL] = "bool",
    [FRAG_PARAM_CHOICE] = "choice",
    [FRAG_PARAM_TEXTURE] = "texture",
    [FRAG_PARAM_CUBEMAP] = "cubemap",
    [FRAG_PARAM_VOLUME] = "volume",
    [FRAG_PARAM_TEXTURE_ARRAY] = "texture array",
    [FRAG_PARAM_MESH] = "mesh",
};

static const char *const role_names[] = {
    [FRAG_ROLE_NONE] = "none",
    [FRAG_ROLE_CHANNEL] = "channel",
    [FRAG_ROLE_WIRED] = "wired",
    [FRAG_ROLE_MOUSE] = "mouse",
    [FRAG_ROLE_DATE] = "date",
    [FRAG_ROLE_CAMERA] = "camera",
    [FRAG_ROLE_ATTRIBUTE] = "attribute",
    [FRAG_ROLE_SCENE] = "scene",
    [FRAG_ROLE_PROGRESS] = "progress",
    [FRAG_ROLE_WAVEFORM] = "waveform",
    [FRAG_ROLE_SPECTRUM] = "spectrum",
    [FRAG_ROLE_FFT] = "fft",
    [FRAG_ROLE_FFT_SMOOTHED] = "smoothed fft",
    [FRAG_ROLE_FFT_INTEGRATED] = "integrated fft",
    [FRAG_ROLE_RESOLUTION] = "resolution",
    [FRAG_ROLE_TIME] = "time",
    [FRAG_ROLE_TIME_DELTA] = "time delta",
    [FRAG_ROLE_FRAME_RATE] = "frame rate",
    [FRAG_ROLE_FRAME] = "frame",
    [FRAG_ROLE_MODEL] = "model",
};

int frag_param_rows(const frag_param *param) {
    return param->count / frag_int_max(param->columns, 1) / frag_int_max(param->length, 1);
}

const char *frag_param_text(const frag_param *param, const char *field) {
    const struct {
        const char *name, *text;
    } fields[] = {{"name", param->name},
                  {"help", param->help},
                  {"choices", param->choices},
                  {"type", type_names[param->type]},
                  {"role", role_names[param->role]}};
    for (int i = 0; i < FRAG_COUNT(fields); i++)
        if (strcmp(fields[i].name, field) == 0) return fields[i].text ? fields[i].text : "";
    return NULL;
}

double frag_param_number(const frag_param *param, const char *field) {
    const struct {
        const char *name;
        double number;
    } fields[] = {{"count", param->count},     {"rows", frag_param_rows(param)},
                  {"columns", param->columns}, {"length", param->length},
                  {"channel", param->channel}, {"min", param->min},
                  {"max", param->max},         {"unused", param->unused}};
    for (int i = 0; i < FRAG_COUNT(fields); i++)
        if (strcmp(fields[i].name, field) == 0) return fields[i].number;
    return (double)NAN;
}
