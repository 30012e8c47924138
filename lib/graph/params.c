/* The graph's parameters are its passes', merged by name. */
#include "graph/graph.h"

#include "core/error.h"
#include "core/util.h"
#include "render/program.h"

#include <string.h>

static size_t size_of(const frag_param *param) {
    if (!frag_param_is_numeric(param)) return sizeof(void *);
    return (size_t)param->count * (param->type == FRAG_PARAM_BOOL ? sizeof(bool) : sizeof(int));
}

static frag_param *find(const frag_graph *graph, const char *name) {
    frag_param *table = (frag_param *)graph->shader.params;
    for (int i = 0; i < graph->shader.param_count; i++)
        if (strcmp(table[i].name, name) == 0) return &table[i];
    return NULL;
}

static frag_param *add(frag_graph *graph, const frag_param *param) {
    frag_shader *shader = &graph->shader;
    frag_param *added = (frag_param *)&shader->params[shader->param_count++];
    *added = *param;
    added->offset = shader->params_size;
    shader->params_size += frag_round_up(size_of(param), sizeof(void *));
    return added;
}

static frag_status add_given(frag_graph *graph, const frag_param *given, frag_error *error) {
    if (!given->name || given->count < 1 || find(graph, given->name))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "each of a graph's parameters needs a count, and a name of its own");
    frag_arena *arena = &graph->arena;
    frag_param *param = add(graph, given);
    param->name = frag_arena_text(arena, given->name);
    param->help = frag_arena_text(arena, given->help);
    param->choices = frag_arena_text(arena, given->choices);
    param->initial = frag_arena_copy(arena, given->initial, (size_t)given->count * sizeof(double));
    return arena->failed ? frag_fail_memory(error) : FRAG_OK;
}

static frag_status link_param(frag_param *merged, const graph_pass *pass, const frag_param *param,
                              frag_error *error) {
    merged->unused &= param->unused;
    if (merged->type == param->type && merged->count == param->count) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_DATA,
                     "%s: the uniform %s has another type in another pass; rename one",
                     pass->shader->name ? pass->shader->name : "a pass", param->name);
}

graph_input *frag_pass_input_for(const graph_pass *pass, const frag_param *param) {
    for (int i = 0; i < pass->input_count; i++)
        if (pass->inputs[i].param == param) return &pass->inputs[i];
    return NULL;
}

static frag_status link_replacement(const frag_graph *graph, const graph_pass *pass,
                                    graph_input *input, frag_error *error) {
    frag_param *replacement = find(graph, input->given.replaced_by);
    if (!replacement)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the graph has no parameter '%s'",
                         input->given.replaced_by);
    input->replaced_by = replacement;
    return link_param(replacement, pass, input->param, error);
}

static frag_status link_pass(frag_graph *graph, graph_pass *pass, frag_error *error) {
    pass->links = FRAG_ARENA_NEW(&graph->arena, const frag_param *, pass->shader->param_count);
    if (!pass->links) return frag_fail_memory(error);
    for (int i = 0; i < pass->shader->param_count; i++) {
        const frag_param *param = &pass->shader->params[i];
        graph_input *input = frag_pass_input_for(pass, param);
        if (input && input->given.replaced_by)
            FRAG_TRY(link_replacement(graph, pass, input, error));
        if (input ? !input->given.optional : pass->given.program || param == pass->face) continue;
        frag_param *merged = find(graph, param->name);
        if (!merged) merged = add(graph, param);
        FRAG_TRY(link_param(merged, pass, param, error));
        if (input) {
            input->own = merged;
            merged->role = FRAG_ROLE_WIRED;
        } else {
            pass->links[i] = merged;
        }
    }
    return FRAG_OK;
}

frag_status frag_graph_merge_params(frag_graph *graph, const frag_graph_options *options,
                                    frag_error *error) {
    size_t most = (size_t)options->param_count;
    for (const graph_pass *pass = graph->passes; pass <= graph->last; pass++)
        most += (size_t)pass->shader->param_count;
    graph->shader.params = FRAG_ARENA_NEW(&graph->arena, frag_param, most);
    if (!graph->shader.params) return frag_fail_memory(error);
    for (int i = 0; i < options->param_count; i++)
        FRAG_TRY(add_given(graph, &options->params[i], error));
    for (int i = options->pass_count - 1; i >= 0; i--)
        if (graph->passes[i].history != GRAPH_UNREAD)
            FRAG_TRY(link_pass(graph, &graph->passes[i], error));

    graph->params = FRAG_ARENA_NEW(&graph->arena, char, graph->shader.params_size);
    graph->other_params = FRAG_ARENA_NEW(&graph->arena, char, graph->shader.params_size);
    return graph->arena.failed ? frag_fail_memory(error) : FRAG_OK;
}

static const frag_texture *texture_in(const frag_param *param, const void *params) {
    return param ? *frag_param_pointer(param, (void *)params) : NULL;
}

const frag_texture *frag_input_replacement(const graph_input *input, const void *graph_params) {
    const frag_texture *own = texture_in(input->own, graph_params);
    return own ? own : texture_in(input->replaced_by, graph_params);
}

static const frag_texture *view_of(const graph_input *input, const void *graph_params,
                                   frag_texture *view) {
    const frag_texture *replacement = frag_input_replacement(input, graph_params);
    if (replacement && (replacement->sampler.filter || replacement->sampler.wrap ||
                        replacement->sampler.flip || texture_in(input->own, graph_params)))
        return replacement;
    const frag_texture *source = replacement     ? replacement
                                 : input->target ? &input->target->texture
                                                 : input->given.texture;
    if (!source) return NULL;
    *view = *source;
    view->sampler = input->given.sampler;
    return view;
}

void frag_pass_bind(const graph_pass *pass, const void *graph_params, void *params,
                    frag_texture *views) {
    const frag_shader *shader = pass->shader;
    if (pass->given.program)
        memcpy(params, pass->given.program->params, shader->params_size);
    else
        frag_params_init(shader, params);
    for (int i = 0; i < shader->param_count; i++)
        if (pass->links[i])
            memcpy((char *)params + shader->params[i].offset,
                   (const char *)graph_params + pass->links[i]->offset, size_of(pass->links[i]));
    for (int i = 0; i < pass->input_count; i++) {
        const graph_input *input = &pass->inputs[i];
        if (frag_param_is_sampler(input->param))
            *frag_param_pointer(input->param, params) = view_of(input, graph_params, &views[i]);
        for (int c = 0; frag_param_is_numeric(input->param) && c < input->param->count; c++)
            frag_param_store(input->param, params, c, input->given.value);
    }
}

void frag_pass_set_job(const graph_pass *pass, const void *params, frag_job *job) {
    const frag_program *program = pass->given.program;
    job->shader = pass->shader;
    job->params = params;
    job->keys = program ? program->keys : NULL;
    job->key_count = program ? program->job.key_count : 0;
}
