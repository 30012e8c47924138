/* Bonzomatic, the editor of live-coding contests. */
#include "hosts/host.h"

static bool recognizes(const host_build *b) {
    static const char *const signs[] = {"v2Resolution", "fGlobalTime",
                                        "texFFT*|texPreviousFrame|fFrameTime|out_texcoord"};
    int count = 0;
    for (int i = 0; i < 3; i++) count += frag_source_declares(&b->source, signs[i]) != NULL;
    return !b->has_vertex && count >= 2;
}

static const host_name names[] = {
    {"float", "fFrameTime", "iTimeDelta"},
    {"vec2", "out_texcoord", "gl_FragCoord.xy / iResolution.xy"},
    {0},
};

static void describe_sound(host_build *b, const char *name, const char *help, frag_role role) {
    if (!frag_source_declares(&b->source, name)) return;
    GLSL_PUSH(b->context, b->params,
              (frag_param){name, help, FRAG_PARAM_TEXTURE, 1, .role = role, .unused = true});
}

/* The editor's own settings bind texNoise to textures/noise.png, and contests follow that. */
static void find_image(host_build *b, const frag_param *sampler) {
    static const char *const extensions[] = {"png", "jpg"};
    char *stem = HOST_TEXT(b, "%s", sampler->name + strlen("tex"));
    for (char *c = stem; *c; c++) *c = frag_lower(*c);
    for (int i = 0; i < 2; i++) {
        const char *path =
            frag_host_find_media(b, HOST_TEXT(b, "textures/%s.%s", stem, extensions[i]));
        if (!path) continue;
        GLSL_PUSH(b->context, b->values, HOST_TEXT(b, "%s=%s", sampler->name, path));
        return;
    }
}

static void declare_passes(host_build *b) {
    describe_sound(b, "texFFT", "the spectrum of a sound", FRAG_ROLE_FFT);
    describe_sound(b, "texFFTSmoothed", "the same, falling slowly", FRAG_ROLE_FFT_SMOOTHED);
    describe_sound(b, "texFFTIntegrated", "the same, summed over time", FRAG_ROLE_FFT_INTEGRATED);
    frag_host_add_picture_with_feedback(b, (frag_target){"texPreviousFrame", .clear.w = 1},
                                        (frag_sampler){.filter = FRAG_FILTER_BILINEAR});
    const frag_shader *shader = b->passes.items->pass.shader;
    for (const frag_param *p = shader->params; p < shader->params + shader->param_count; p++)
        if (p->type == FRAG_PARAM_TEXTURE && !p->unused && frag_name_among(p->name, "tex*") &&
            !frag_host_is_set(b, p->name) && !frag_name_among(p->name, "texFFT*|texPreviousFrame"))
            find_image(b, p);
}

/* It uploads an image's top row first, and as sRGB, so shaders read linear light. */
const frag_host frag_host_bonzomatic = {
    "bonzomatic",      "Bonzomatic",
    recognizes,        .names = names,
    .opaque = true,    .images = {{FRAG_FILTER_BILINEAR, .flip = true}, .srgb = true},
    .has_media = true, .declare_passes = declare_passes};
