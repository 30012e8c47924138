/* A compiled project as a pass graph. */
#include "hosts/shadertoy/project.h"

#include "core/arena.h"

#include <stdio.h>
#include <string.h>

enum { CUBE_SIDE = 1024 };

typedef struct wiring {
    const frag_project *project;
    frag_arena arena;
    char target_names[TOY_MAX_PASSES][sizeof "buffer -2147483648"];
    frag_target targets[TOY_MAX_PASSES];
    frag_pass passes[TOY_MAX_PASSES];
    frag_param params[1 + TOY_CHANNELS];
    frag_graph_options graph;
} wiring;

/* The site swaps two textures for every buffer, and never clears its canvas. So only an Image pass
 * that discards needs a target. */
static const char *add_target(wiring *w, int index) {
    const frag_shader *shader = w->project->stages[index].shader;
    const toy_role role = w->project->description.passes[index].role;
    frag_target target = {w->target_names[index], FRAG_RGBA32F,
                          .persistence = FRAG_DOUBLE_BUFFERED};
    if (role == TOY_CUBEMAP) target.cube = true, target.width = CUBE_SIDE;
    if (role == TOY_IMAGE) {
        if (!(shader->flags & FRAG_SHADER_DISCARDS)) return NULL;
        target.persistence = FRAG_PERSISTENT;
        target.clear.w = shader->flags & FRAG_SHADER_OPAQUE ? 1.0f : 0.0f;
    }
    w->targets[w->graph.target_count++] = target;
    return target.name;
}

/* The parameter through which a channel takes the caller's texture, if it suits this sampler. */
static const char *channel_param(wiring *w, int channel, const frag_param *sampler) {
    const char *name = frag_channel_name(channel);
    frag_param *param = w->params, *end = w->params + w->graph.param_count;
    while (param < end && strcmp(param->name, name) != 0) param++;
    if (param == end)
        w->params[w->graph.param_count++] =
            (frag_param){name, "takes the place of this channel's media", sampler->type, .count = 1,
                         .role = FRAG_ROLE_WIRED};
    return param->type == sampler->type ? param->name : NULL;
}

static frag_pass_input input_for(wiring *w, int stage, int channel, const frag_param *sampler) {
    const toy_input *input = &w->project->description.passes[stage].inputs[channel];
    return (frag_pass_input){
        .name = sampler->name,
        .target = input->origin == TOY_PASS ? w->target_names[input->pass] : NULL,
        .texture = w->project->stages[stage].sources[channel],
        .sampler = input->sampler,
        .constant = input->origin != TOY_OVERRIDE,
        .replaced_by = input->replaceable ? channel_param(w, channel, sampler) : NULL};
}

static frag_status add_pass(wiring *w, int index, const char *target, frag_error *error) {
    const toy_stage *stage = &w->project->stages[index];
    const toy_pass *written = &w->project->description.passes[index];
    const frag_shader *shader = stage->shader;
    frag_pass_input *inputs = FRAG_ARENA_NEW(&w->arena, frag_pass_input, shader->param_count);
    if (!inputs) return frag_fail_memory(error);
    frag_pass pass = {shader, target, .inputs = inputs};
    for (int i = 0; i < TOY_CHANNELS; i++)
        if (stage->channels[i])
            inputs[pass.input_count++] = input_for(w, index, i, stage->channels[i]);
    for (int i = 0; i < shader->param_count; i++) {
        if (!frag_toy_is_alias(stage, written, &shader->params[i])) continue;
        inputs[pass.input_count] = input_for(w, index, 0, &shader->params[i]);
        inputs[pass.input_count++].optional = true;
    }
    if (written->role == TOY_CUBEMAP && frag_param_find(shader, "iFace", NULL)) pass.face = "iFace";
    w->passes[w->graph.pass_count++] = pass;
    return FRAG_OK;
}

static frag_status wire(wiring *w, frag_graph **graph, frag_error *error) {
    const int count = w->project->description.pass_count;
    for (int i = 0; i < count; i++)
        snprintf(w->target_names[i], sizeof w->target_names[i], "buffer %d", i);
    for (int i = 0; i < count; i++) {
        const toy_stage *stage = &w->project->stages[i];
        if (!stage->is_read) continue;
        const char *target = add_target(w, i);
        if (stage->shader) FRAG_TRY(add_pass(w, i, target, error));
    }
    return frag_graph_create(graph, &w->graph, error);
}

frag_status frag_toy_wire(frag_project *project, const char *name, frag_error *error) {
    const char *title = project->description.title;
    /* The mouse is always there, so that one command line suits any project. */
    wiring w = {project, .params = {{"iMouse", "the pointer in pixels, and where its press began",
                                     FRAG_PARAM_FLOAT, .count = 4, .role = FRAG_ROLE_MOUSE}}};
    w.graph = (frag_graph_options){.targets = w.targets,
                                   .passes = w.passes,
                                   .params = w.params,
                                   .param_count = 1,
                                   .name = name,
                                   .summary = title && *title ? title : NULL};
    frag_status status = wire(&w, &project->graph, error);
    frag_arena_free(&w.arena);
    return status;
}
