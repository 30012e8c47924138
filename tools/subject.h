/* What a request renders: its options as the library takes them, and notes on the result. */
#ifndef TOOLS_SUBJECT_H
#define TOOLS_SUBJECT_H

#include "request.h"

/* Opens the request's shader, fills in what the request leaves to the shader's clips, and prints
 * the library's notes. */
frag_status subject_open(frag_program **program, request *asked, frag_error *error);

/* The request's job with the program filled in, resolved. */
frag_status subject_job(const frag_program *program, const request *asked, frag_job *job,
                        frag_error *error);

/* The path of the first 2D image that was loaded, or NULL. `texture` may be NULL. */
const char *subject_first_image(const frag_program *program, const frag_texture **texture);

/* Whether an option names this file itself as an image. */
bool subject_names_image(const frag_program *program, const char *path);

#endif
