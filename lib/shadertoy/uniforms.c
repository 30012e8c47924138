/* The project's parameters are its passes' uniforms, merged by name. */
#include "shadertoy/project.h"

#include "core/util.h"
#include "render/params.h"

#include <stdlib.h>
#include <string.h>

/* Always there, so that one command line suits any project. */
static const frag_param mouse = {"iMouse", "the pointer in pixels, and where its press began",
                                 FRAG_PARAM_FLOAT, .count = 4, .role = FRAG_ROLE_MOUSE};

static size_t size_of(const frag_param *param) {
    if (!frag_param_is_numeric(param)) return sizeof(void *);
    return (size_t)param->count * (param->type == FRAG_PARAM_BOOL ? sizeof(bool) : sizeof(int));
}

static bool is_wired(const frag_project *project, int stage, const frag_param *param) {
    return frag_toy_is_channel(&project->stages[stage], param) ||
           (project->description.passes[stage].role == TOY_CUBEMAP &&
            strcmp(param->name, "iFace") == 0);
}

static int find_or_add(frag_shader *shader, frag_param *table, const frag_param *param) {
    for (int i = 0; i < shader->param_count; i++)
        if (strcmp(table[i].name, param->name) == 0) return i;
    table[shader->param_count] = *param;
    table[shader->param_count].offset = shader->params_size;
    shader->params_size += frag_round_up(size_of(param), sizeof(void *));
    return shader->param_count++;
}

static frag_status link_stage(frag_project *project, int index, frag_param *table,
                              frag_error *error) {
    toy_stage *stage = &project->stages[index];
    stage->links = calloc((size_t)stage->shader->param_count + 1, sizeof *stage->links);
    if (!stage->links) return frag_fail_memory(error);
    for (int i = 0; i < stage->shader->param_count; i++) {
        const frag_param *param = &stage->shader->params[i];
        int link =
            is_wired(project, index, param) ? -1 : find_or_add(&project->shader, table, param);
        stage->links[i] = link;
        if (link < 0) continue;
        if (frag_toy_samples(param, &project->description.passes[index].inputs[0]))
            table[link].role = FRAG_ROLE_WIRED;
        table[link].unused &= param->unused;
        if (table[link].type != param->type || table[link].count != param->count)
            return frag_fail(error, FRAG_ERROR_DATA,
                             "%s: the uniform %s has another type in another pass; rename one",
                             project->description.passes[index].code.name, param->name);
    }
    return FRAG_OK;
}

static bool is_drawn(const toy_stage *stage) {
    return stage->shader && stage->history != TOY_UNREAD;
}

frag_status frag_toy_merge_uniforms(frag_project *project, frag_error *error) {
    size_t most = 1;
    for (int i = 0; i <= project->image; i++)
        if (is_drawn(&project->stages[i])) most += (size_t)project->stages[i].shader->param_count;
    frag_param *table = calloc(most, sizeof *table);
    if (!table) return frag_fail_memory(error);
    project->shader.params = table;
    table[0] = mouse;
    project->shader.param_count = 1;
    project->shader.params_size = size_of(&mouse);
    for (int i = project->image; i >= 0; i--)
        if (is_drawn(&project->stages[i])) FRAG_TRY(link_stage(project, i, table, error));

    project->params = malloc(project->shader.params_size);
    project->stepped_params = malloc(project->shader.params_size);
    return project->params && project->stepped_params ? FRAG_OK : frag_fail_memory(error);
}

void frag_toy_bind(const frag_project *project, int stage, const void *project_params, void *params,
                   frag_texture views[TOY_CHANNELS]) {
    const toy_stage *bound = &project->stages[stage];
    const toy_input *inputs = project->description.passes[stage].inputs;
    frag_params_init(bound->shader, params);
    for (int i = 0; i < TOY_CHANNELS; i++) {
        if (!bound->sources[i]) continue;
        views[i] = *bound->sources[i];
        views[i].sampler = inputs[i].sampler;
        if (bound->channels[i]) *frag_param_pointer(bound->channels[i], params) = &views[i];
    }
    for (int i = 0; i < bound->shader->param_count; i++) {
        if (bound->links[i] < 0) continue;
        const frag_param *from = &project->shader.params[bound->links[i]],
                         *to = &bound->shader->params[i];
        memcpy((char *)params + to->offset, (const char *)project_params + from->offset,
               size_of(from));
        /* As in OpenGL, a sampler that nobody has set reads the first texture. */
        if (frag_toy_samples(to, &inputs[0]) && !*frag_param_pointer(to, params))
            *frag_param_pointer(to, params) = &views[0];
    }
}
