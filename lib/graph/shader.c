/* The graph as the engine sees it: `prepare` draws the targets, and `shade` is the last pass. */
#include "graph/graph.h"

#include "core/error.h"
#include "core/rows.h"
#include "core/util.h"
#include "render/tile.h"

/* One frame's state. The memory of the last pass's instance follows it, then that pass's views, and
 * then its parameters as they are bound. */
typedef struct frame_state {
    _Alignas(FRAG_CACHE_LINE) frag_graph *graph;
    frag_instance last;
} frame_state;

static size_t views_at(const graph_pass *last) {
    return sizeof(frame_state) + frag_instance_size(last->shader);
}

static size_t params_at(const graph_pass *last) {
    return frag_round_up(views_at(last) + (size_t)last->input_count * sizeof(frag_texture),
                         FRAG_CACHE_LINE);
}

/* A last pass with a target has been drawn already. It keeps the bindings of that draw, so if it
 * reads its own target it still finds the previous frame there. */
static const void *bind_last(const frag_graph *graph, const frag_setup *setup) {
    const graph_pass *last = graph->last;
    if (last->target) return last->params;
    char *state = setup->state;
    frag_pass_bind(last, graph->has_targets ? graph->params : setup->params,
                   state + params_at(last), (frag_texture *)(state + views_at(last)));
    return state + params_at(last);
}

/* A scene that starts from its targets, or gives depths, cannot be shaded over its own result. */
static bool can_shade_again(const graph_pass *last) {
    return !last->given.load_color && !last->given.load_depth &&
           !(last->target && frag_holds_depths(last->target));
}

static frag_status prepare_passes(frag_graph *graph, frag_setup *setup, frag_error *error) {
    const graph_pass *last = graph->last;
    FRAG_TRY(frag_shader_check(last->shader, setup->cpu.isa, error));
    if (graph->has_targets) FRAG_TRY(frag_graph_step(graph, setup, error));

    frame_state *now = setup->state;
    now->graph = graph;
    frag_frame frame = *setup->frame;
    frag_job job = frag_inner_job(setup, last->shader, NULL);
    if (graph->history > 0) { /* steps fall on whole frames */
        job.time = 0;
        frame.time = (float)frag_frame_time(&job, &frame);
    }
    frag_pass_set_job(last, bind_last(graph, setup), &job);
    if (can_shade_again(last))
        FRAG_TRY(frag_instance_prepare(&now->last, now + 1, &job, &frame, error));
    setup->exclusive = now->last.exclusive || graph->has_targets;
    return FRAG_OK;
}

static frag_status prepare(frag_setup *setup, frag_error *error) {
    frag_graph *graph = setup->job->shader->data;
    if (graph->has_targets && atomic_flag_test_and_set(&graph->in_use))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: another render is using its buffers; load it once for each",
                         graph->shader.name);
    frag_status status = prepare_passes(graph, setup, error);
    if (status == FRAG_OK) return FRAG_OK;
    atomic_flag_clear(&graph->in_use);
    frag_error_prefix(error, "%s", graph->shader.name);
    return status;
}

static void release(void *state) {
    frame_state *now = state;
    frag_instance_release(&now->last);
    atomic_flag_clear(&now->graph->in_use);
}

static void show(const frag_texture *target, const frag_tile *tile) {
    frag_image whole = frag_texture_layer(target, 0), to = frag_tile_image(tile);
    frag_image from = frag_image_view(
        &whole, (frag_rect){tile->box.x0, whole.height - tile->box.y1, to.width, to.height});
    frag_rows_convert(tile->isa, &to, &from);
}

/* The target has one sample of each pixel: its centre, at the time of the frame that was stepped.
 */
static bool target_has_sample(const frame_state *now, const frag_tile *tile) {
    const bool on_time = now->graph->history == 0 || now->last.job.delay == 0;
    return on_time && tile->sample.x == 0.5f && tile->sample.y == 0.5f;
}

/* Any other sample is shaded again, over what a discarded pixel is to show. */
static frag_status shade(const frag_tile *tile, frag_error *error) {
    const frame_state *now = tile->state;
    const graph_pass *last = now->graph->last;
    if (last->target) {
        const bool is_drawn = !can_shade_again(last) || target_has_sample(now, tile);
        const frag_image image = frag_tile_image(tile);
        if (is_drawn || !frag_pass_needs_clear(last))
            show(&last->target->texture, tile);
        else
            frag_target_clear_image(last->target, &image, tile->isa);
        if (is_drawn) return FRAG_OK;
    }
    frag_tile inner = frag_instance_tile(&now->last, *tile);
    return frag_tile_shade(last->shader, &inner, error);
}

void frag_graph_describe(frag_graph *graph) {
    const graph_pass *last = graph->last;
    frag_shader *shader = &graph->shader;
    shader->version = FRAG_SHADER_VERSION;
    shader->flags = (last->shader->flags | FRAG_SHADER_FORWARDS) &
                    ~(unsigned)(FRAG_SHADER_PURE | FRAG_SHADER_SCENE);
    if (last->target) shader->flags &= ~(unsigned)FRAG_SHADER_DISCARDS;
    if (graph->history == GRAPH_ALL_FRAMES) shader->flags |= FRAG_SHADER_STEPPED;
    shader->state_size = params_at(last) + last->shader->params_size;
    shader->data = graph;
    shader->prepare = prepare;
    shader->release = release;
    for (int isa = 0; isa < FRAG_ISA_COUNT; isa++)
        shader->shade[isa] = last->shader->shade[isa] ? shade : NULL;
}

void frag_graph_note_new_input(const frag_shader *shader) {
    if (shader->prepare == prepare) ((frag_graph *)shader->data)->has_new_input = true;
}
