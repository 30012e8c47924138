/* Telling what a source is, and opening it. */
#include "open/open.h"

#include "core/cpu.h"
#include "core/names.h"
#include "core/text.h"
#include "hosts/hosts.h"
#include "hosts/shadertoy/project.h"
#include "system/path.h"

#include <softfrag/effects.h>
#include <softfrag/files.h>
#include <softfrag/project.h>

#include <stdlib.h>
#include <string.h>

#define refuse(error, ...) frag_fail_hinting(error, FRAG_ERROR_ARGUMENT, __VA_ARGS__)

/* Where the ID starts in FILE.json#ID, or NULL. */
static const char *pick_in(const char *path) {
    const char *found = strstr(path, ".json#");
    return found && !frag_exists(path) ? found + strlen(".json#") : NULL;
}

/* A word that names nothing counts as an effect, so that the message suggests one. */
static frag_status find_kind(const frag_glsl_source *source, frag_source_kind *kind,
                             frag_error *error) {
    const char *name = source->name;
    *kind = FRAG_SOURCE_GLSL;
    bool is_project = source->text ? frag_toy_is_json(source->text) : pick_in(name) != NULL;
    if (!source->text && !is_project) {
        if (!strpbrk(name, "." FRAG_SEPARATORS) &&
            (frag_effect_find(name, NULL) || !frag_exists(name)))
            *kind = FRAG_SOURCE_EFFECT;
        else
            FRAG_TRY(frag_toy_detect(name, &is_project, error));
    }
    if (is_project) *kind = FRAG_SOURCE_PROJECT;
    return FRAG_OK;
}

frag_source_kind frag_source_kind_of(const char *name) {
    frag_source_kind kind;
    find_kind(&(frag_glsl_source){.name = name}, &kind, NULL);
    return kind;
}

static bool has_vertex_shader(const frag_program_options *options) {
    return options->glsl.vertex.name || options->glsl.vertex.text;
}

static bool has_mesh(const frag_program_options *options) {
    return options->mesh || options->mesh_file;
}

static bool has_glsl_options(const frag_program_options *options) {
    const frag_glsl *glsl = &options->glsl;
    for (int i = 0; i < FRAG_GLSL_CHANNELS; i++)
        if (options->channels[i]) return true;
    return has_mesh(options) || has_vertex_shader(options) || (glsl->defines && *glsl->defines) ||
           (glsl->folders && *glsl->folders) || glsl->alpha || glsl->precise || options->host;
}

frag_status frag_open_start(frag_program *program, const frag_shader *shader,
                            const frag_program_options *options, frag_error *error) {
    if (options->opaque) FRAG_TRY(frag_program_make_opaque(program, &shader, error));
    return frag_program_start(program, shader, error);
}

static frag_status open_effect(frag_program *program, const frag_program_options *options,
                               frag_error *error) {
    const frag_shader *effect = frag_effect_find(options->glsl.source.name, error);
    if (!effect) return FRAG_ERROR_ARGUMENT;
    if (has_glsl_options(options))
        return refuse(
            error, FRAG_HINT_PARAMS, effect->name,
            "channels, vertex shaders, meshes, macros, include folders, hosts, alpha and precise "
            "are for GLSL; an effect takes everything as parameters");
    return frag_open_start(program, effect, options, error);
}

static void free_project(void *project) { frag_project_free(project); }

/* A channel that is set by its name replaces the same inputs as one that is given a file. An empty
 * texture holds the place of one that comes later. */
static frag_status find_channel(frag_program *program, const frag_program_options *options,
                                int channel, const frag_texture **texture, frag_error *error) {
    static const frag_texture empty[] = {{.shape.kind = FRAG_TEXTURE_2D},
                                         {.shape.kind = FRAG_TEXTURE_CUBE},
                                         {.shape.kind = FRAG_TEXTURE_3D},
                                         {.shape.kind = FRAG_TEXTURE_ARRAY}};
    const char *name = frag_channel_name(channel), *file = options->channels[channel];
    const unsigned kind = options->glsl.channels[channel];
    if (!file) file = frag_options_value(options, name);
    if (file) return frag_load_pinned_texture(program, file, texture, error);
    if (frag_options_promise(options, name) && kind <= FRAG_TEXTURE_ARRAY) *texture = &empty[kind];
    return FRAG_OK;
}

static frag_status open_project(frag_program *program, const frag_program_options *options,
                                frag_error *error) {
    const frag_glsl_source *source = &options->glsl.source;
    frag_project_options asked = {.json = source->text,
                                  .pick = pick_in(source->name),
                                  .media = options->media,
                                  .stand_ins = options->stand_ins,
                                  .glsl = options->glsl,
                                  .threads = options->threads,
                                  .audio = program->audio,
                                  .parts = options->parts};
    for (int i = 0; i < FRAG_GLSL_CHANNELS; i++)
        FRAG_TRY(find_channel(program, options, i, &asked.channels[i], error));

    char *path = strdup(source->name);
    if (!path) return frag_fail_memory(error);
    if (asked.pick) path[asked.pick - 1 - source->name] = '\0';
    frag_project *project;
    frag_status status = frag_project_load(&project, path, &asked, error);
    free(path);
    FRAG_TRY(status);
    FRAG_TRY(
        frag_program_own(program, (frag_resource){project, free_project, .pinned = true}, error));
    program->notes = frag_project_notes(project);
    program->own_sound = frag_project_sound(project);
    if (project->synth.shader) program->synth = &project->synth;
    program->host = "Shadertoy";
    return frag_open_start(program, frag_project_shader(project), options, error);
}

/* Refuses options that would have no effect, and files that are plainly not shaders. */
static frag_status check_options(frag_source_kind kind, const frag_program_options *options,
                                 frag_error *error) {
    const char *name = options->glsl.source.name;
    if ((kind == FRAG_SOURCE_EFFECT && options->media) ||
        (kind != FRAG_SOURCE_PROJECT && options->stand_ins))
        return refuse(error, FRAG_HINT_AS_IMAGE, NULL,
                      "a media folder and stand-ins are for projects; give %s each of its images",
                      name);
    if (kind == FRAG_SOURCE_EFFECT) return FRAG_OK;
    if (frag_has_extension(name, "obj"))
        return refuse(error, FRAG_HINT_AS_MESH, NULL, "%s is not a shader, but a mesh", name);
    if (frag_has_extension(name, "mp4|mov|webm|mkv|gif"))
        return refuse(error, FRAG_HINT_AS_IMAGE, NULL, "%s is not a shader, but a clip", name);
    if (frag_has_extension(name, "png|jpg|jpeg|hdr|tga|ppm|pfm|webp|exr"))
        return refuse(error, FRAG_HINT_AS_IMAGE, NULL, "%s is not a shader, but an image", name);
    if (kind == FRAG_SOURCE_PROJECT &&
        (has_mesh(options) ||
         (options->host && !frag_name_matches(options->host, (const char *[]){"shadertoy", NULL}))))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s is a Shadertoy project, so it takes no mesh and no other host", name);
    return FRAG_OK;
}

static frag_status open_source(frag_program *program, const frag_program_options *options,
                               const char *const **files, frag_error *error) {
    frag_source_kind kind;
    FRAG_TRY(find_kind(&options->glsl.source, &kind, error));
    if (kind == FRAG_SOURCE_PROJECT && has_vertex_shader(options)) kind = FRAG_SOURCE_GLSL;
    FRAG_TRY(check_options(kind, options, error));
    switch (kind) {
    case FRAG_SOURCE_EFFECT: return open_effect(program, options, error);
    case FRAG_SOURCE_PROJECT: return open_project(program, options, error);
    default: return frag_open_glsl(program, options, files, error);
    }
}

static frag_status set_text(frag_program *program, const char *name, const char *text,
                            frag_error *error) {
    const frag_param *param = frag_param_find(program->job.shader, name, error);
    if (!param && frag_uniform_role(name, NULL) >= FRAG_ROLE_RESOLUTION)
        return refuse(error, FRAG_HINT_AUTOMATIC, name,
                      "%s is no parameter: a uniform of that name follows the frame", name);
    if (!param) return FRAG_ERROR_ARGUMENT;
    if (frag_param_is_numeric(param)) return frag_program_parse(program, param, text, error);
    if (frag_param_is_sampler(param)) return frag_load_sampler(program, param, text, error);
    const frag_mesh *mesh;
    FRAG_TRY(frag_load_mesh(program, text, param, &mesh, error));
    frag_program_point(program, param, mesh);
    return FRAG_OK;
}

frag_status frag_program_set_text(frag_program *program, const char *name, const char *text,
                                  frag_error *error) {
    if (!name || !text) return frag_fail(error, FRAG_ERROR_ARGUMENT, "give a name and a text");
    frag_status status = set_text(program, name, text, error);
    const frag_param *param = frag_param_find(program->job.shader, name, NULL);
    if (status == FRAG_OK && !frag_param_is_numeric(param)) {
        frag_mark_inputs_given(program, program->resources->older);
        frag_note_new_input(program);
    }
    frag_stop_sharing_files(program);
    return status;
}

static frag_status apply_value(frag_program *program, const char *value, frag_error *error) {
    const char *equals = strchr(value, '=');
    if (!equals)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a parameter is set as NAME=VALUE, not '%s'",
                         value);
    char *name = frag_strndup(value, (size_t)(equals - value));
    if (!name) return frag_fail_memory(error);
    frag_status status = set_text(program, name, equals + 1, error);
    free(name);
    return status;
}

static frag_status fill(frag_program *program, const frag_program_options *options,
                        frag_error *error) {
    program->job = (frag_job){.aa = options->aa,
                              .fps = options->fps,
                              .cpu = {options->threads, options->glsl.isa},
                              .timeout = options->glsl.timeout,
                              .cancel = options->glsl.cancel,
                              .motion_blur = options->motion_blur,
                              .msaa = options->msaa};
    FRAG_TRY(frag_cpu_resolve(&(frag_cpu){options->threads, options->glsl.isa}, error));
    const char *const *files = NULL;
    if (options->audio) FRAG_TRY(frag_load_audio(program, options->audio, error));
    FRAG_TRY(open_source(program, options, &files, error));
    for (const char *const *value = options->values; value && *value; value++)
        FRAG_TRY(apply_value(program, *value, error));
    frag_mark_inputs_given(program, NULL);
    for (; files && *files; files++) FRAG_TRY(apply_value(program, *files, error));
    frag_stop_sharing_files(program);
    return frag_feed_sound_samplers(program, error);
}

static frag_status open_program(frag_program **program, frag_glsl_source source,
                                const frag_program_options *given, frag_error *error) {
    frag_program_options options = given ? *given : (frag_program_options){0};
    options.glsl.source = source;
    frag_program *made = calloc(1, sizeof *made);
    if (!made) return frag_fail_memory(error);
    frag_status status = fill(made, &options, error);
    if (status == FRAG_OK)
        *program = made;
    else
        frag_program_free(made);
    return status;
}

frag_status frag_program_open(frag_program **program, const char *name,
                              const frag_program_options *options, frag_error *error) {
    *program = NULL;
    if (!name) return frag_fail(error, FRAG_ERROR_ARGUMENT, "there is no name to open");
    return open_program(program, (frag_glsl_source){.name = name}, options, error);
}

frag_status frag_program_open_text(frag_program **program, const char *text,
                                   const frag_program_options *options, frag_error *error) {
    *program = NULL;
    if (!text) return frag_fail(error, FRAG_ERROR_ARGUMENT, "there is no text to open");
    const char *name = options && options->glsl.source.name ? options->glsl.source.name : "shader";
    return open_program(program, (frag_glsl_source){name, .text = text}, options, error);
}
