/* Reading the signatures in builtins.h. */
#ifndef FRAG_GLSL_SIGNATURE_H
#define FRAG_GLSL_SIGNATURE_H

#include "glsl/tree.h"

enum { GLSL_MOST_BUILTIN_ARGUMENTS = 5 };

/* One overload, with the sizes that the arguments imply. */
typedef struct glsl_signature {
    const glsl_type *result, *parameters[GLSL_MOST_BUILTIN_ARGUMENTS];
    char marks[GLSL_MOST_BUILTIN_ARGUMENTS]; /* '>', '=', '?' or 0 */
} glsl_signature;

const char *frag_glsl_signatures(glsl_builtin builtin);

/* Reads the signature that `text` starts with. Returns false if the number or the shapes of the
 * arguments rule it out; else the caller has still to compare their types. */
bool frag_glsl_read_signature(const char *text, glsl_expression *const *arguments, int count,
                              glsl_signature *signature);

#endif
