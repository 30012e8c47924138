/* Loading and freeing a project. */
#include "hosts/paths.h"
#include "hosts/shadertoy/project.h"

#include "core/cpu.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* No GLSL starts with a bracket. */
bool frag_toy_is_json(const char *text) {
    char first = text[strspn(text, " \t\r\n")];
    return first == '{' || first == '[';
}

static bool is_json(const char *path, const char *text) {
    return frag_toy_is_json(text) || frag_has_extension(path, "json");
}

frag_status frag_toy_detect(const char *path, bool *is_project, frag_error *error) {
    *is_project = is_json(path, "") || frag_is_folder(path);
    if (*is_project || !frag_is_regular_file(path)) return FRAG_OK; /* a pipe would be used up */
    frag_bytes file;
    const frag_status status = frag_text_read(path, FRAG_MAX_PROJECT_FILE, &file, NULL);
    if (status != FRAG_OK) return status == FRAG_ERROR_MEMORY ? frag_fail_memory(error) : FRAG_OK;
    *is_project = is_json(path, file.data) || frag_toy_has_wiring(file.data);
    free(file.data);
    return FRAG_OK;
}

bool frag_is_project(const char *path) {
    bool is_project;
    return frag_toy_detect(path, &is_project, NULL) == FRAG_OK && is_project;
}

static frag_status read_contents(toy_description *description, const char *path, frag_bytes file,
                                 const char *pick, frag_error *error) {
    if (!is_json(path, file.data)) return frag_toy_read_files(description, path, error);
    description->folder = frag_folder_of(path);
    if (!description->folder) return frag_fail_memory(error);
    return frag_toy_read_json(description, path, file.data, file.size, pick, error);
}

static frag_status read_description(toy_description *description, const char *path,
                                    const frag_project_options *options, frag_error *error) {
    if (options->json) {
        size_t size = strlen(options->json);
        if (size > FRAG_MAX_PROJECT_FILE)
            return frag_fail(error, FRAG_ERROR_LIMIT, "%s: larger than the limit of %d MB", path,
                             FRAG_MAX_PROJECT_FILE >> 20);
        return frag_toy_read_json(description, path, options->json, size, options->pick, error);
    }
    if (frag_is_folder(path)) return frag_toy_read_files(description, path, error);
    frag_bytes file;
    FRAG_TRY(frag_text_read(path, FRAG_MAX_PROJECT_FILE, &file, error));
    frag_status status = read_contents(description, path, file, options->pick, error);
    free(file.data);
    return status;
}

static frag_status build(frag_project *project, const char *path,
                         const frag_project_options *options, frag_error *error) {
    for (int i = 0; i < TOY_CHANNELS; i++)
        FRAG_TRY(frag_toy_override(&project->description, i, options->channels[i], error));
    FRAG_TRY(frag_toy_compile(project, options, error));
    FRAG_TRY(frag_toy_load_inputs(project, options, error));
    if (project->description.notes.failed) return frag_fail_memory(error);
    frag_toy_wire_sound(project);
    return frag_toy_is_only_sound(project, options) ? FRAG_OK : frag_toy_wire(project, path, error);
}

static frag_status load(frag_project *project, const char *path,
                        const frag_project_options *options, frag_error *error) {
    FRAG_TRY(frag_cpu_resolve(&(frag_cpu){options->threads, options->glsl.isa}, error));
    if (options->media && !frag_is_folder(options->media))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: there is no such folder of media",
                         options->media);
    FRAG_TRY(read_description(&project->description, path, options, error));
    frag_status status = build(project, path, options, error);
    if (status != FRAG_OK && !project->description.from_files) frag_error_prefix(error, "%s", path);
    return status;
}

frag_status frag_project_load(frag_project **project, const char *path,
                              const frag_project_options *options, frag_error *error) {
    *project = NULL;
    if (!path) return frag_fail(error, FRAG_ERROR_ARGUMENT, "a project needs a path or a name");
    frag_project *made = calloc(1, sizeof *made);
    if (!made) return frag_fail_memory(error);
    frag_status status = load(made, path, options ? options : &(frag_project_options){0}, error);
    if (status == FRAG_OK)
        *project = made;
    else
        frag_project_free(made);
    return status;
}

const frag_shader *frag_project_shader(const frag_project *project) {
    return project->graph ? frag_graph_shader(project->graph) : project->synth.shader;
}

const char *frag_project_notes(const frag_project *project) {
    const char *notes = project->description.notes.text;
    return notes ? notes : "";
}

void frag_project_rewind(frag_project *project) {
    if (project->graph) frag_graph_rewind(project->graph);
}

void frag_project_free(frag_project *project) {
    if (!project) return;
    frag_graph_free(project->graph);
    for (int stage = 0; stage < TOY_STAGES; stage++) {
        toy_stage *each = &project->stages[stage];
        for (int i = 0; i < TOY_CHANNELS; i++) {
            frag_texture_free(&each->media[i]);
            frag_player_free(&each->players[i]);
        }
        if (stage != TOY_SOUND_STAGE) frag_glsl_free(each->shader);
    }
    frag_synth_free(&project->synth);
    frag_toy_description_free(&project->description);
    free(project);
}
