#ifndef FRAG_GLSL_PROGRAM_H
#define FRAG_GLSL_PROGRAM_H

#include "render/program.h"

/* Compiles a shader for the program to own. */
frag_status frag_program_compile(frag_program *program, const frag_glsl *glsl,
                                 const frag_shader **shader, frag_error *error);

#endif
