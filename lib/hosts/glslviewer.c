/* glslViewer, whose names The Book of Shaders and LYGIA's examples share. The compiler knows
 * u_time, u_resolution, u_mouse and u_tex0 as it knows other usual names. */
#include "hosts/glslviewer/viewer.h"

/* Whether the shader has a sampler or a macro that only glslViewer supplies. */
static bool is_certain(const host_build *b) {
    static const char own[] = "u_buffer#|u_doubleBuffer#|u_pyramid#|u_flood#|u_scene|u_sceneDepth|"
                              "u_sceneNormal|u_scenePosition|u_lightShadowMap";
    static const char macros[] = "GLSLVIEWER|MODEL_VERTEX_*|LIGHT_SHADOWMAP";
    return frag_source_declares(&b->source, own) || frag_words_have(b->source.tested, macros) ||
           frag_words_have(b->vertex.tested, macros);
}

/* Names such as u_time are also common in pairs that were written for other programs, which expect
 * another camera. So they count only if there is no vertex shader. */
static bool recognizes(const host_build *b) {
    static const char usual[] =
        "u_resolution|u_time|u_mouse|u_tex#|u_camera|u_light|u_SH|v_texcoord|v_position";
    return is_certain(b) || (!b->has_vertex && frag_source_declares(&b->source, usual) &&
                             !frag_source_mentions(&b->source, "mainImage"));
}

/* These mean something only to a pyramid's or a flood's own passes, so they are not parameters. */
static void hide_internal_uniforms(const host_build *b) {
    static const char *const names[] = {
        "u_pyramidTex0",  "u_pyramidTex1",       "u_pyramidUpscaling",
        "u_pyramidDepth", "u_pyramidTotalDepth", "u_floodSrc",
        "u_floodIndex",   "u_floodTotal",        NULL};
    for (int i = 0; i < b->passes.count; i++)
        for (const char *const *name = names; *name; name++)
            if (!frag_host_is_set(b, *name))
                frag_host_add_input(b, &b->passes.items[i], (frag_pass_input){.name = *name});
}

static void declare_passes(host_build *b) {
    b->glsl.include_once |=
        b->options->host || is_certain(b) || frag_source_mentions(&b->source, "lygia");
    frag_viewer_add_buffers(b);
    const char *scene = NULL;
    if (frag_words_have(b->source.tested, "POSTPROCESSING") && !frag_host_is_set(b, "u_scene"))
        frag_host_add_target(b, (frag_target){scene = "u_scene", .persistence = FRAG_PERSISTENT},
                             viewer_linear);
    if (b->options->mesh)
        frag_viewer_add_scene(b, scene);
    else
        frag_host_add_pass(b, frag_host_compile(b, frag_viewer_glsl(b, VIEWER_FLAT, NULL), NULL),
                           scene);
    if (scene)
        frag_host_add_pass(
            b, frag_host_compile(b, frag_viewer_glsl(b, VIEWER_FLAT, "POSTPROCESSING"), NULL),
            NULL);
    hide_internal_uniforms(b);
}

const frag_host frag_host_glslviewer = {"glslviewer", "glslViewer", recognizes,
                                        .declare_passes = declare_passes};
