#include "glsl/passes/graph.h"

ir_graph frag_ir_graph(const ir_module *module) {
    ir_graph graph = {module->context, .count = module->nodes.count + module->block_count};
    graph.nodes = GLSL_NEW(graph.context, ir_vertex, graph.count);
    graph.blocks = graph.nodes + module->nodes.count;
    for (int n = 0; n < module->nodes.count; n++) {
        const ir_node *source;
        for (int i = 0; (source = frag_ir_source(module->nodes.items[n], i)); i++)
            if (source->rate > IR_FRAME)
                GLSL_PUSH(graph.context, graph.nodes[source->id].followers, &graph.nodes[n]);
    }
    return graph;
}

void frag_ir_spread_marks(const ir_graph *graph) {
    ir_vertex **pending = GLSL_NEW(graph->context, ir_vertex *, graph->count);
    int count = 0;
    for (int i = 0; i < graph->count; i++)
        if (graph->nodes[i].marked) pending[count++] = &graph->nodes[i];
    while (count) {
        const ir_vertex *from = pending[--count];
        for (int i = 0; i < from->followers.count; i++) {
            ir_vertex *to = from->followers.items[i];
            if (!to->marked) pending[count++] = to;
            to->marked = true;
        }
    }
}
