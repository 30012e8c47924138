/* Finds the passes that the picture depends on, in this frame and in earlier ones. */
#include "graph/graph.h"

#include "core/util.h"

/* Finds the last pass to draw into a target before `reader` runs, raises that pass's history to
 * what the reader needs, and returns whether it grew. A path longer than the number of passes is a
 * cycle, which needs every frame. */
static bool need_target(const frag_graph *graph, const graph_pass *reader, graph_target *target) {
    const int count = (int)(graph->last - graph->passes) + 1, at = (int)(reader - graph->passes);
    const int reach = target->given.persistence == FRAG_TRANSIENT ? at : count;
    target->needed = true;
    for (int back = 1; back <= reach; back++) {
        graph_pass *writer = &graph->passes[(at - back + count) % count];
        if (writer->target != target && !frag_pass_attaches(writer, target)) continue;
        int needed = reader->history;
        if (needed != GRAPH_ALL_FRAMES) needed += back > at;
        if (needed > count) needed = GRAPH_ALL_FRAMES;
        if (needed <= writer->history) return false;
        writer->history = needed;
        return true;
    }
    return false;
}

static bool need_inputs(const frag_graph *graph, const graph_pass *pass) {
    bool grew = false;
    for (const graph_input *input = pass->inputs; input < pass->inputs + pass->input_count;
         input++) {
        if (!input->target) continue;
        input->target->mipmaps |= input->given.sampler.filter == FRAG_FILTER_TRILINEAR &&
                                  !frag_holds_depths(input->target);
        grew |= need_target(graph, pass, input->target);
    }
    if (!pass->target) return grew;
    pass->target->needed = true;
    pass->target->keeps_spare |=
        frag_pass_keeps_pixels(pass) && pass->target->given.persistence == FRAG_DOUBLE_BUFFERED;
    /* What it may leave undrawn shows the target as it was. */
    if (frag_pass_keeps_pixels(pass) || pass->given.runs)
        grew |= need_target(graph, pass, pass->target);
    for (int i = 0; i < FRAG_MAX_OUTPUTS; i++) {
        graph_target *target = pass->attached[i];
        if (target) target->needed = true;
        if (target && (frag_pass_loads(pass, target) || pass->given.runs))
            grew |= need_target(graph, pass, target);
    }
    return grew;
}

void frag_graph_schedule(frag_graph *graph) {
    for (graph_pass *pass = graph->passes; pass < graph->last; pass++) pass->history = GRAPH_UNREAD;
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = (int)(graph->last - graph->passes); i >= 0; i--)
            if (graph->passes[i].history != GRAPH_UNREAD)
                grew |= need_inputs(graph, &graph->passes[i]);
    }
    for (const graph_pass *pass = graph->passes; pass <= graph->last; pass++)
        graph->history = frag_int_max(graph->history, pass->history);
    for (int i = 0; i < graph->target_count; i++) graph->has_targets |= graph->targets[i].needed;
}
