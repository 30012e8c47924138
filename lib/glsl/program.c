#include "glsl/program.h"

#include "core/error.h"

static void free_shader(void *shader) { frag_glsl_free(shader); }

frag_status frag_program_compile(frag_program *program, const frag_glsl *glsl,
                                 const frag_shader **shader, frag_error *error) {
    FRAG_TRY(frag_glsl_compile(shader, glsl, error));
    return frag_program_own(program, (frag_resource){(void *)*shader, free_shader, .pinned = true},
                            error);
}
