/* Checking a graph's description, and resolving its names. */
#include "graph/graph.h"

#include "core/error.h"
#include "render/program.h"

#include <stdlib.h>
#include <string.h>

#define refuse(error, ...) frag_fail(error, FRAG_ERROR_ARGUMENT, __VA_ARGS__)

static graph_target *find_target(const frag_graph *graph, const char *name, frag_error *error) {
    for (int i = 0; i < graph->target_count; i++)
        if (strcmp(graph->targets[i].given.name, name) == 0) return &graph->targets[i];
    frag_error_set(error, "there is no target called '%s'", name);
    return NULL;
}

static frag_status add_target(frag_graph *graph, frag_target given, frag_error *error) {
    if (!given.name) return refuse(error, "a target needs a name");
    if (find_target(graph, given.name, NULL))
        return refuse(error, "two targets are called '%s'", given.name);
    if (given.width < 0 || given.height < 0)
        return refuse(error, "the target '%s' has a size below 0", given.name);
    if (given.cube && (!given.width || given.width % GRAPH_CUBE_BAND))
        return refuse(error, "the cube '%s' needs a width that is a multiple of %d", given.name,
                      GRAPH_CUBE_BAND);
    if (!(given.name = frag_arena_text(&graph->arena, given.name))) return frag_fail_memory(error);
    graph->targets[graph->target_count++].given = given;
    return FRAG_OK;
}

static frag_status check_input(const graph_input *input, frag_error *error) {
    const frag_pass_input *given = &input->given;
    const frag_param *param = input->param;
    if (!frag_param_is_sampler(param)) {
        if (frag_param_is_numeric(param) && !given->target && !given->texture &&
            !given->replaced_by && !given->optional)
            return frag_param_check(param, given->value, error);
        return refuse(error, "%s is not a sampler", param->name);
    }
    if (!input->target) return FRAG_OK;
    return frag_sampler_check(param,
                              input->target->given.cube ? FRAG_TEXTURE_CUBE : FRAG_TEXTURE_2D,
                              given->target, error);
}

static frag_status add_input(frag_graph *graph, graph_pass *pass, const frag_pass_input *given,
                             frag_error *error) {
    graph_input *input = &pass->inputs[pass->input_count++];
    input->given = *given;
    input->param = frag_param_find(pass->shader, given->name ? given->name : "", error);
    if (!input->param) return FRAG_ERROR_ARGUMENT;
    if (given->target && !(input->target = find_target(graph, given->target, error)))
        return FRAG_ERROR_ARGUMENT;
    if (input->target && frag_pass_attaches(pass, input->target))
        return refuse(error, "it cannot read '%s' while it draws into it", given->target);
    pass->reads_own_target |= input->target && input->target == pass->target;
    return check_input(input, error);
}

static frag_status resolve_target(const frag_graph *graph, graph_pass *pass, frag_error *error) {
    const frag_pass *given = &pass->given;
    bool last = pass == graph->last;
    if (last && given->runs) return refuse(error, "the last pass must run in every frame");
    if (!given->target) return last ? FRAG_OK : refuse(error, "only the last pass needs no target");
    if (!(pass->target = find_target(graph, given->target, error))) return FRAG_ERROR_ARGUMENT;
    const frag_target *target = &pass->target->given;
    if (last && (target->width || target->height || target->resize))
        return refuse(error, "the last pass's target must have the frame's size");
    if (!given->face) return FRAG_OK;
    pass->face = frag_param_find(pass->shader, given->face, error);
    if (!pass->face) return FRAG_ERROR_ARGUMENT;
    return frag_param_is_numeric(pass->face) ? FRAG_OK
                                             : refuse(error, "%s takes no number", given->face);
}

static frag_status attach(const frag_graph *graph, graph_pass *pass, int place, const char *name,
                          frag_error *error) {
    graph_target *target = find_target(graph, name, error);
    if (!target) return FRAG_ERROR_ARGUMENT;
    if (target == pass->target || frag_pass_attaches(pass, target))
        return refuse(error, "it draws into '%s' twice", name);
    if (frag_holds_depths(target) != (place == 0))
        return refuse(error, "'%s' must hold %s", name, place == 0 ? "depths" : "colours");
    if (target->given.cube || target->given.persistence == FRAG_DOUBLE_BUFFERED)
        return refuse(error, "'%s' is a cube or double-buffered, so it can only be a `target`",
                      name);
    pass->attached[place] = target;
    return FRAG_OK;
}

static frag_status attach_all(const frag_graph *graph, graph_pass *pass, frag_error *error) {
    const frag_pass *given = &pass->given;
    const bool depth_only = pass->target && frag_holds_depths(pass->target);
    bool attaches = false;
    for (int place = 0; place < FRAG_MAX_OUTPUTS; place++) {
        const char *name = place == 0 ? given->depth : given->outputs[place - 1];
        if (name) FRAG_TRY(attach(graph, pass, place, name, error));
        attaches |= name != NULL;
    }
    if (!attaches && !depth_only && !given->load_color && !given->load_depth) return FRAG_OK;
    if (!(pass->shader->flags & FRAG_SHADER_SCENE))
        return refuse(error, "only a scene can draw depths or several colours, or load them");
    if (!pass->target || pass->target->given.cube || (depth_only && attaches))
        return refuse(error, "to attach or load targets, it needs a 2D `target` of colours");
    return FRAG_OK;
}

static frag_status add_pass(frag_graph *graph, graph_pass *pass, frag_error *error) {
    const frag_pass *given = &pass->given;
    pass->shader = given->program ? given->program->job.shader : given->shader;
    if (!pass->shader) return refuse(error, "it has no shader");
    if (pass->shader->version != FRAG_SHADER_VERSION)
        return refuse(error, "its shader is for another version of softfrag");
    if (given->input_count < 0 || (given->input_count && !given->inputs))
        return refuse(error, "its inputs are missing");
    FRAG_TRY(resolve_target(graph, pass, error));
    FRAG_TRY(attach_all(graph, pass, error));
    pass->inputs = FRAG_ARENA_NEW(&graph->arena, graph_input, given->input_count);
    pass->views = FRAG_ARENA_NEW(&graph->arena, frag_texture, given->input_count);
    pass->params = FRAG_ARENA_NEW(&graph->arena, char, pass->shader->params_size);
    if (graph->arena.failed) return frag_fail_memory(error);
    for (int i = 0; i < given->input_count; i++)
        FRAG_TRY(add_input(graph, pass, &given->inputs[i], error));
    return FRAG_OK;
}

static frag_status build(frag_graph *graph, const frag_graph_options *options, frag_error *error) {
    frag_arena *arena = &graph->arena;
    graph->targets = FRAG_ARENA_NEW(arena, graph_target, options->target_count);
    graph->passes = FRAG_ARENA_NEW(arena, graph_pass, options->pass_count);
    graph->shader.name = frag_arena_text(arena, options->name ? options->name : "the graph");
    graph->shader.summary = frag_arena_text(arena, options->summary);
    if (arena->failed) return frag_fail_memory(error);
    graph->last = &graph->passes[options->pass_count - 1];
    for (int i = 0; i < options->target_count; i++)
        FRAG_TRY(add_target(graph, options->targets[i], error));
    for (int i = 0; i < options->pass_count; i++) {
        graph->passes[i].given = options->passes[i];
        frag_status status = add_pass(graph, &graph->passes[i], error);
        if (status != FRAG_OK) frag_error_prefix(error, "pass %d", i);
        FRAG_TRY(status);
    }
    frag_graph_schedule(graph);
    FRAG_TRY(frag_graph_merge_params(graph, options, error));
    frag_graph_describe(graph);
    return FRAG_OK;
}

static frag_status check_counts(const frag_graph_options *options, frag_error *error) {
    if (!options || options->pass_count < 1 || !options->passes)
        return refuse(error, "a graph needs a pass");
    if (options->target_count < 0 || (options->target_count && !options->targets) ||
        options->param_count < 0 || (options->param_count && !options->params))
        return refuse(error, "the graph's targets or parameters are missing");
    if (options->pass_count > FRAG_MAX_PASSES || options->target_count > FRAG_MAX_PASSES)
        return frag_fail(error, FRAG_ERROR_LIMIT, "there may be at most %d passes, and %d targets",
                         FRAG_MAX_PASSES, FRAG_MAX_PASSES);
    return FRAG_OK;
}

frag_status frag_graph_create(frag_graph **graph, const frag_graph_options *options,
                              frag_error *error) {
    *graph = NULL;
    FRAG_TRY(check_counts(options, error));
    frag_graph *made = calloc(1, sizeof *made);
    if (!made) return frag_fail_memory(error);
    frag_status status = build(made, options, error);
    if (status == FRAG_OK)
        *graph = made;
    else
        frag_graph_free(made);
    return status;
}

const frag_shader *frag_graph_shader(const frag_graph *graph) { return &graph->shader; }

void frag_graph_rewind(frag_graph *graph) { graph->valid = false; }

void frag_graph_free(frag_graph *graph) {
    if (!graph) return;
    if (graph->has_targets) frag_targets_free(graph);
    frag_arena_free(&graph->arena);
    free(graph);
}
