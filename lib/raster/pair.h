#ifndef FRAG_RASTER_PAIR_H
#define FRAG_RASTER_PAIR_H

#include "render/program.h"

/* Gives a shader, which the program owns, that draws a mesh with a GLSL pair. With no mesh it draws
 * a quad that fills the frame. `vertex_name` is for messages, and may be NULL. */
frag_status frag_pair_shader(frag_program *program, const frag_shader *pair, const frag_mesh *mesh,
                             const char *vertex_name, const frag_shader **shader,
                             frag_error *error);

#endif
