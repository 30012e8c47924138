/* From a request to the library's program and job. */
#ifndef TOOLS_PROGRAM_H
#define TOOLS_PROGRAM_H

#include "request.h"

/* Opens the request's shader, fills in what the request leaves to the shader's clips, and prints
 * the library's notes. */
frag_status open_program(frag_program **program, request *asked, frag_error *error);

/* The request's job with the program filled in, resolved. */
frag_status make_job(const frag_program *program, const request *asked, frag_job *job,
                     frag_error *error);

/* The path of the first 2D image that was loaded, or NULL. `texture` may be NULL. */
const char *first_image(const frag_program *program, const frag_texture **texture);

/* Whether an option names this file itself as an image. */
bool is_named_image(const frag_program *program, const char *path);

#endif
