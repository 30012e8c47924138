/* A query about one pixel or vertex. */
#ifndef FRAG_GLSL_INSPECT_TRACE_H
#define FRAG_GLSL_INSPECT_TRACE_H

#include "glsl/inspect/record.h"

enum { MOST_INVOCATIONS = 4096 };

typedef struct invocation {
    const inspect_twin *twin;
    int first, end; /* its records */
    frag_vec2 sample;
    uint32_t result[4];
    bool has_result;
    bool provisional; /* its batch failed, and may be tried again */
} invocation;

typedef struct tracer {
    inspect_query query; /* first, as a twin points to it */
    frag_trace_options options;
    recorder recorder;
    int lane;
    invocation invocations[MOST_INVOCATIONS];
    int invocation_count;
    int width, height;  /* of the pass, once it has shaded */
    frag_error endless; /* from the last invocation, or empty */
    uint32_t color[4];
    frag_trace trace;
    const frag_trace *answer;
} tracer;

static inline const char *main_file(const tracer *t, const inspect_pass *pass) {
    return pass->files[t->options.of_vertex ? GLSL_VERTEX_STAGE : GLSL_FRAGMENT_STAGE];
}

/* filter.c: gives a twin its site_notes; and refuses a line or a name that no twin has. */
void frag_trace_filter(glsl_context *context, inspect_twin *twin);
frag_status frag_trace_check_lists(const tracer *t, frag_error *error);

/* steps.c: gives a tracer its `answer`. */
void frag_trace_report(glsl_context *context, void *argument);

#endif
