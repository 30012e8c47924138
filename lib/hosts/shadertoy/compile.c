/* Compiling the passes that the picture depends on, several at once. */
#include "hosts/shadertoy/project.h"

#include "core/threads.h"
#include "glsl/inspect/pass.h"
#include "system/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct compilation {
    frag_project *project;
    frag_glsl base;
} compilation;

static frag_glsl_source source_of(const toy_code *code) {
    return (frag_glsl_source){code->name, code->text, code->size};
}

bool frag_toy_is_alias(const toy_stage *stage, const toy_pass *pass, const frag_param *param) {
    for (int i = 0; i < TOY_CHANNELS; i++)
        if (param == stage->channels[i]) return false;
    return pass->inputs[0].origin != TOY_NOTHING && frag_param_is_sampler(param) &&
           frag_param_kind(param) == pass->inputs[0].kind;
}

bool frag_toy_reads(const frag_project *project, int stage, int channel) {
    const toy_stage *reader = &project->stages[stage];
    return reader->is_read && (!reader->shader || reader->channels[channel] ||
                               (channel == 0 && reader->aliases_channel_0));
}

static void mark_read(frag_project *project, int stage) {
    if (project->stages[stage].is_read) return;
    project->stages[stage].is_read = true;
    for (int channel = 0; channel < TOY_CHANNELS; channel++) {
        const toy_input *input = &project->description.passes[stage].inputs[channel];
        if (input->origin == TOY_PASS && frag_toy_reads(project, stage, channel))
            mark_read(project, input->pass);
    }
}

static void mark_what_image_reads(frag_project *project) {
    for (int i = 0; i < TOY_MAX_PASSES; i++) project->stages[i].is_read = false;
    mark_read(project, project->description.pass_count - 1);
}

static void find_channels(toy_stage *stage, const toy_pass *pass) {
    for (int i = 0; i < TOY_CHANNELS; i++) {
        const frag_param *param = frag_param_find(stage->shader, frag_channel_name(i), NULL);
        if (param && frag_param_is_sampler(param)) stage->channels[i] = param;
    }
    for (int i = 0; i < stage->shader->param_count; i++)
        stage->aliases_channel_0 |= frag_toy_is_alias(stage, pass, &stage->shader->params[i]);
}

static frag_glsl glsl_of(const compilation *job, const toy_pass *pass) {
    const toy_description *description = &job->project->description;
    frag_glsl glsl = job->base;
    glsl.source = source_of(&pass->code);
    glsl.common = pass->includes_common ? (frag_glsl_source){0} : source_of(&description->common);
    glsl.vertex = (frag_glsl_source){0};
    glsl.cubemap = pass->role == TOY_CUBEMAP;
    glsl.alpha |= pass->role != TOY_IMAGE;
    for (int i = 0; i < TOY_CHANNELS; i++) glsl.channels[i] = pass->inputs[i].kind;
    return glsl;
}

/* A pass in a file is called by the file's name, less its extension. */
static void name_for_inspector(const compilation *job, const toy_pass *pass,
                               const frag_shader *shader) {
    char name[64];
    const bool in_file = job->project->description.from_files;
    snprintf(name, sizeof name, "%s", in_file ? frag_base_name(pass->code.name) : pass->code.name);
    char *dot = in_file ? strrchr(name, '.') : NULL;
    if (dot) *dot = '\0';
    frag_inspect_name(job->base.inspector, shader, pass->role == TOY_IMAGE ? NULL : name);
}

static frag_status compile_pass(void *context, int index, int worker, frag_error *error) {
    (void)worker;
    const compilation *job = context;
    const toy_pass *pass = &job->project->description.passes[index];
    toy_stage *stage = &job->project->stages[index];
    if (!stage->is_read || !pass->code.text) return FRAG_OK;
    const frag_glsl glsl = glsl_of(job, pass);
    FRAG_TRY(frag_glsl_compile(&stage->shader, &glsl, error));
    name_for_inspector(job, pass, stage->shader);
    find_channels(stage, pass);
    return FRAG_OK;
}

static frag_status compile_picture(compilation *job, int threads, frag_error *error) {
    frag_project *project = job->project;
    mark_what_image_reads(project);
    FRAG_TRY(frag_parallel_for(project->description.pass_count, threads, compile_pass, job, error));
    mark_what_image_reads(project);
    return FRAG_OK;
}

static frag_status compile_sound(const compilation *job, int threads, frag_error *error) {
    frag_project *project = job->project;
    const toy_pass *pass = &project->description.sound;
    toy_stage *stage = &project->stages[TOY_SOUND_STAGE];
    FRAG_TRY(frag_synth_compile(&project->synth, glsl_of(job, pass), threads, error));
    *stage = (toy_stage){.is_read = true, .shader = project->synth.shader};
    find_channels(stage, pass);
    return FRAG_OK;
}

/* The caller's include folders, after `first` if there is one. */
static const char **folder_list(const char *first, const char *const *rest) {
    size_t count = 0;
    while (rest && rest[count]) count++;
    const char **list = calloc(count + 2, sizeof *list);
    if (!list) return NULL;
    list[0] = first;
    for (size_t i = 0; i < count; i++) list[i + (first != NULL)] = rest[i];
    return list;
}

frag_status frag_toy_compile(frag_project *project, const frag_project_options *options,
                             frag_error *error) {
    const toy_description *description = &project->description;
    const char **folders =
        folder_list(description->from_files ? description->folder : NULL, options->glsl.folders);
    if (!folders) return frag_fail_memory(error);
    compilation job = {project, options->glsl};
    job.base.folders = folders;
    frag_status status = FRAG_OK;
    if (!frag_toy_is_only_sound(project, options))
        status = compile_picture(&job, options->threads, error);
    if (status == FRAG_OK && options->parts != FRAG_ONLY_PICTURE && description->sound.code.text)
        status = compile_sound(&job, options->threads, error);
    free(folders);
    return status;
}
