/* From a name, a file or a text to a program:
 *
 *     open.c      tells what a source is, and opens effects and projects
 *     glsl.c      a GLSL shader of any host, and the images of its channels
 *     inputs.c    the textures and meshes that a program loads from files
 *     images.c    the textures that it owns, and those that it copies from memory
 *     name.c      the options after a file's name
 *     timeline.c  the size, length and sound that its clips and music give it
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

/* A mesh that is for no parameter is pinned. */
frag_status frag_load_mesh(frag_program *program, const char *path, const frag_param *param,
                           const frag_mesh **mesh, frag_error *error);

/* Call this after replacing a texture or a mesh. A graph compares parameters by their bytes, and
 * the new one may have the old one's address. */
void frag_note_new_input(const frag_program *program);

/* Loads the program's `audio`. */
frag_status frag_load_audio(frag_program *program, const char *path, frag_error *error);

/* Gives that, or else the first music file, to the samplers for sound that are not set. */
frag_status frag_feed_sound_samplers(frag_program *program, frag_error *error);

/* Says that the files loaded since `oldest`, which may be NULL, are the caller's choice. */
void frag_mark_inputs_given(frag_program *program, const frag_resource *oldest);

/* While a program is being opened, a file that is named twice is read once, as it may be a pipe.
 * After this, each setter reads its file anew. */
void frag_stop_sharing_files(frag_program *program);

#endif
