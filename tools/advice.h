/* What the command tells the user beyond the library's messages, in terms of its own options. */
#ifndef TOOLS_ADVICE_H
#define TOOLS_ADVICE_H

#include <softfrag.h>

/* The error's message, and a line for its hint if it has one. */
frag_error with_hint(const frag_error *error);

void print_notes(const frag_program *program);

/* Warns of a long wait, and of uniforms and samplers that GLSL reads but nothing sets. */
void advise_before_render(const frag_program *program, frag_job job);

#endif
