#include "glsl/runtime/request.h"

#include "core/path.h"

static bool is_given(const frag_glsl_source *source) { return source->name || source->text; }

static void allow_folder_of(glsl_context *context, const char *file, glsl_strings *folders) {
    char path[FRAG_MAX_PATH];
    if (!frag_real_path(path, file)) return; /* a pipe has none */
    frag_path_cut_to_folder(path);
    GLSL_PUSH(context, *folders, frag_glsl_format(context, "%s", path));
}

glsl_source frag_glsl_load(glsl_context *context, const frag_glsl_source *source,
                           glsl_strings *folders) {
    if (source->text)
        return (glsl_source){source->name ? source->name : "shader", source->text,
                             source->size ? source->size : strlen(source->text),
                             .supplied = source->name &&
                                         strcmp(source->name, GLSL_HOSTS_VERTEX_SHADER) == 0};
    allow_folder_of(context, source->name, folders);
    return frag_glsl_read(context, (glsl_place){0}, source->name);
}

static glsl_input input_for(glsl_context *context, const frag_glsl *glsl, glsl_stage stage) {
    glsl_source *pieces = GLSL_NEW(context, glsl_source, 3);
    glsl_input input = {pieces, .stage = stage, .defines = glsl->defines,
                        .include_once = glsl->include_once};
    glsl_strings folders = {0};
    bool fragment = stage == GLSL_FRAGMENT_STAGE;
    if (fragment && is_given(&glsl->common))
        pieces[input.piece_count++] = frag_glsl_load(context, &glsl->common, &folders);
    pieces[input.piece_count++] =
        frag_glsl_load(context, fragment ? &glsl->source : &glsl->vertex, &folders);
    input.prelude = fragment ? glsl->prelude : glsl->vertex_prelude;
    input.has_epilogue = fragment && glsl->epilogue;
    if (input.has_epilogue) {
        const char *name =
            frag_glsl_format(context, "after %s", pieces[input.piece_count - 1].name);
        pieces[input.piece_count++] =
            (glsl_source){name, glsl->epilogue, strlen(glsl->epilogue), .supplied = true};
    }

    for (const char *const *folder = glsl->folders; folder && *folder; folder++) {
        if (!frag_is_folder(*folder))
            frag_glsl_fail(context, FRAG_ERROR_ARGUMENT, (glsl_place){0},
                           "there is no folder %s to include from", *folder);
        GLSL_PUSH(context, folders, *folder);
    }
    GLSL_PUSH(context, folders, NULL);
    input.folders = folders.items;
    input.cubemap = fragment && glsl->cubemap;
    for (int i = 0; i < GLSL_CHANNELS; i++) {
        if ((unsigned)glsl->channels[i] > FRAG_TEXTURE_ARRAY)
            frag_glsl_fail(context, FRAG_ERROR_ARGUMENT, (glsl_place){0},
                           "channel %d has no known kind of texture", i);
        input.channels[i] = (glsl_shape)glsl->channels[i];
    }
    return input;
}

_Static_assert((int)GLSL_CUBE == FRAG_TEXTURE_CUBE && (int)GLSL_3D == FRAG_TEXTURE_3D &&
                   (int)GLSL_2D_ARRAY == FRAG_TEXTURE_ARRAY && GLSL_CHANNELS == FRAG_GLSL_CHANNELS,
               "shapes are kinds of texture");

glsl_request frag_glsl_request(glsl_context *context, const frag_glsl *glsl) {
    if (!is_given(&glsl->source))
        frag_glsl_fail(context, FRAG_ERROR_ARGUMENT, (glsl_place){0},
                       "the GLSL source has neither a file's name nor a text");
    const int stages = 1 + is_given(&glsl->vertex);
    glsl_input *inputs = GLSL_NEW(context, glsl_input, stages);
    for (int stage = 0; stage < stages; stage++)
        inputs[stage] = input_for(context, glsl, (glsl_stage)stage);
    const glsl_source *main_piece = glsl_main_piece(&inputs[GLSL_FRAGMENT_STAGE]);
    frag_glsl_blame(context, main_piece);
    frag_glsl_limit_time(context, glsl->timeout, glsl->cancel);

    glsl_request request = {glsl, .name = main_piece->name};
    for (int stage = 0; stage < stages; stage++)
        request.programs[stage] =
            frag_glsl_parse(frag_glsl_preprocess(context, &inputs[stage]), &inputs[stage]);
    if (stages == 1) /* on triangles, a shader may be there for its depth alone */
        frag_glsl_check_color(context, request.programs[GLSL_FRAGMENT_STAGE]);
    return request;
}

static ir_shader *lower(glsl_context *context, const glsl_request *request, bool generous) {
    const frag_glsl *glsl = request->glsl;
    ir_shader *shader = GLSL_NEW(context, ir_shader, 1);
    *shader = (ir_shader){.module = {context, .probes = request->probes},
                          .options = {glsl->precise, glsl->alpha, glsl->opaque, generous}};
    frag_lower_shader(shader, request->programs[GLSL_FRAGMENT_STAGE],
                      request->programs[GLSL_VERTEX_STAGE]);
    return shader;
}

/* Longer unrolling is undone if it leaves a shader too large for four vectors, which gain more. It
 * is not tried with probes, as lowering again would list each of those twice. */
const lir_program *frag_glsl_translate(glsl_context *context, const glsl_request *request,
                                       const ir_target *target) {
    ir_shader *shader = lower(context, request, !request->probes);
    const lir_program *program = frag_ir_run_passes(shader, target);
    if (program->vectors >= 4 || !shader->unrolled_generously) return program;
    return frag_ir_run_passes(lower(context, request, false), target);
}
