/* Opening a GLSL shader as the host that it was written for would. */
#ifndef FRAG_HOSTS_HOSTS_H
#define FRAG_HOSTS_HOSTS_H

#include "render/program.h"

/* Gives a shader for the program to start with, and sets the program's host and its rules for
 * images. `files` is "NAME=FILE" for each image that the shader brings, and ends with NULL.
 * `options->mesh` is the only mesh that counts. */
frag_status frag_host_open(frag_program *program, const frag_program_options *options,
                           const frag_shader **shader, const char *const **files,
                           frag_error *error);

/* Whether the options give a parameter a text, which is then returned, or promise it a value. */
const char *frag_options_value(const frag_program_options *options, const char *name);
bool frag_options_promise(const frag_program_options *options, const char *name);

#endif
