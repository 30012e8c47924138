/* A graph over a module's nodes and blocks, for finding all that some of them lead to. */
#ifndef FRAG_GLSL_GRAPH_H
#define FRAG_GLSL_GRAPH_H

#include "glsl/passes/passes.h"

typedef struct ir_vertex {
    GLSL_LIST(struct ir_vertex *) followers;
    bool marked;
} ir_vertex;

typedef struct ir_graph {
    glsl_context *context;
    ir_vertex *nodes, *blocks; /* by id */
    int count;
} ir_graph;

/* Starts with an edge to each node from each of its sources that changes within a frame. */
ir_graph frag_ir_graph(const ir_module *module);

/* Marks every vertex that a marked one leads to. */
void frag_ir_spread_marks(const ir_graph *graph);

#endif
