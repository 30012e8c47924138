/* From a name, a file or a text to a program:
 *
 *     open.c      tells what a source is, and opens effects and projects
 *     glsl.c      a GLSL shader of any host, and the images of its channels
 *     inputs.c    the textures and meshes that a program owns
 *     words.c     options as text, for bindings
 */
#ifndef FRAG_OPEN_OPEN_H
#define FRAG_OPEN_OPEN_H

#include "core/error.h"
#include "render/program.h"

#define FRAG_TEXTURE_KINDS "2d|cube|3d|array"

/* `options->glsl.source` is the fragment shader. `files` is as in frag_host_open. */
frag_status frag_open_glsl(frag_program *program, const frag_program_options *options,
                           const char *const **files, frag_error *error);

/* Starts the program with the shader, made opaque if the options ask for that. */
frag_status frag_open_start(frag_program *program, const frag_shader *shader,
                            const frag_program_options *options, frag_error *error);

/* In these three, `text` is FILE[:OPTION...]. A folder is a cubemap. Where the text names no kind,
 * `*kind` keeps its value, a pinned texture is 2D, and a sampler gets its own kind. */
frag_status frag_kind_of_file(const char *text, frag_texture_kind *kind, frag_error *error);
frag_status frag_load_pinned_texture(frag_program *program, const char *text,
                                     const frag_texture **texture, frag_error *error);
frag_status frag_load_sampler(frag_program *program, const frag_param *sampler, const char *text,
                              frag_error *error);

frag_status frag_load_mesh(frag_program *program, const char *path, bool pinned,
                           const frag_mesh **mesh, frag_error *error);

/* While a program is being opened, a file that is named twice is read once, as it may be a pipe.
 * After this, each setter reads its file anew. */
void frag_stop_sharing_files(frag_program *program);

#endif
