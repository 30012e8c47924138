/* What the compiler and the hosts tell an inspector. */
#ifndef FRAG_GLSL_INSPECT_PASS_H
#define FRAG_GLSL_INSPECT_PASS_H

#include "glsl/runtime/request.h"

#include <softfrag/inspect.h>

struct compiled_shader;
typedef struct inspect_pass inspect_pass;

/* As frag_glsl_request, but the shader keeps the tree and a copy of the text. */
glsl_request frag_inspect_read(glsl_context *context, const frag_glsl *glsl,
                               struct compiled_shader *compiled);

/* Makes a finished shader one of the inspector's passes, until it is freed. */
void frag_inspect_attach(struct compiled_shader *compiled, frag_inspector *inspector);
void frag_inspect_detach(inspect_pass *pass);

/* Names a shader's pass, or with NULL the newest if it has no name yet. A NULL name says that it
 * draws the picture. With no inspector this does nothing. */
void frag_inspect_name(frag_inspector *inspector, const frag_shader *shader, const char *name);

#endif
