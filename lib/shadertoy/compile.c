/* Compiling the passes, several at once. */
#include "shadertoy/project.h"

#include "core/threads.h"
#include "glsl/program.h"

#include <stdlib.h>
#include <string.h>

typedef struct compilation {
    frag_project *project;
    frag_glsl base;
} compilation;

static frag_glsl_source source_of(const toy_code *code) {
    return (frag_glsl_source){code->name, code->text, code->size};
}

static void find_channels(toy_stage *stage, const toy_pass *pass) {
    for (int i = 0; i < TOY_CHANNELS; i++) {
        char name[] = "iChannel#";
        *strchr(name, '#') = (char)('0' + i);
        const frag_param *param = frag_param_find(stage->shader, name, NULL);
        if (param && frag_param_is_sampler(param)) stage->channels[i] = param;
    }
    for (int i = 0; i < stage->shader->param_count; i++) {
        const frag_param *param = &stage->shader->params[i];
        stage->aliases_channel_0 |=
            !frag_toy_is_channel(stage, param) && frag_toy_samples(param, &pass->inputs[0]);
    }
}

static frag_status compile_pass(void *context, int index, int worker, frag_error *error) {
    (void)worker;
    const compilation *job = context;
    const toy_description *description = &job->project->description;
    const toy_pass *pass = &description->passes[index];
    toy_stage *stage = &job->project->stages[index];
    if (stage->history == TOY_UNREAD || !pass->code.text) return FRAG_OK;

    frag_glsl glsl = job->base;
    glsl.source = source_of(&pass->code);
    glsl.common = pass->includes_common ? (frag_glsl_source){0} : source_of(&description->common);
    glsl.vertex = (frag_glsl_source){0};
    glsl.cubemap = pass->role == TOY_CUBEMAP;
    glsl.alpha |= pass->role != TOY_IMAGE;
    for (int i = 0; i < TOY_CHANNELS; i++) glsl.channels[i] = pass->inputs[i].kind;
    if (!(stage->program = calloc(1, sizeof *stage->program))) return frag_fail_memory(error);
    FRAG_TRY(frag_program_compile(stage->program, &glsl, &stage->shader, error));
    FRAG_TRY(frag_program_start(stage->program, stage->shader, error));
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
    frag_status status =
        frag_parallel_for(description->pass_count, options->threads, compile_pass, &job, error);
    free(folders);
    return status;
}
