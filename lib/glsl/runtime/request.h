/* A caller's frag_glsl, with its files read and checked. */
#ifndef FRAG_GLSL_REQUEST_H
#define FRAG_GLSL_REQUEST_H

#include "glsl/parse.h"
#include "glsl/passes/passes.h"

#include <softfrag/glsl.h>

typedef struct glsl_request {
    const frag_glsl *glsl;
    const char *name;                /* of the fragment shader's file */
    const glsl_program *programs[2]; /* by glsl_stage; the vertex shader may be NULL */
    struct ir_probes *probes;        /* to put in, or NULL */
} glsl_request;

glsl_request frag_glsl_request(glsl_context *context, const frag_glsl *glsl);

/* Lowers it and runs the passes. This may be done again, for another target. */
const lir_program *frag_glsl_translate(glsl_context *context, const glsl_request *request,
                                       const ir_target *target);

#endif
