/* What a request renders: a shader of any kind, with its parameters set and its files loaded. */
#ifndef TOOLS_SUBJECT_H
#define TOOLS_SUBJECT_H

#include "request.h"

typedef struct subject {
    const frag_shader *shader;
    void *params;
    frag_key *keys;
    int key_count;
    frag_cpu cpu;
    struct input *inputs; /* in the order loaded */
    void *owner;          /* of the shader, if it is not built in */
    void (*close)(void *owner);
} subject;

/* An effect's name means the effect, even beside a file of that name. */
bool names_a_file(const char *shader);

/* Call subject_close after this, also if it fails. */
frag_status subject_open(subject *opened, const request *asked, frag_error *error);
void subject_close(subject *opened);

/* The request's job with the subject filled in, resolved. */
frag_status subject_job(const subject *opened, const request *asked, frag_job *job,
                        frag_error *error);

/* One opener for each kind of shader. It calls subject_adopt, and may then set parameters, before
 * the request's -p options are applied. */
frag_status open_glsl(subject *opened, const request *asked, frag_error *error);
frag_status open_project(subject *opened, const request *asked, frag_error *error);
frag_status open_scene(subject *opened, const request *asked, frag_error *error);
bool is_project(const char *path);

/* Takes the shader, with its default parameters. subject_close calls `close`, even if this fails.
 */
frag_status subject_adopt(subject *opened, const frag_shader *shader, void *owner,
                          void (*close)(void *owner), frag_error *error);

/* If the request has an output: names the uniforms and samplers that are read, but that nothing
 * sets. */
void note_unset(const subject *opened, const request *asked);

/* The option that sets a uniform which softfrag fills in, or NULL. */
const char *option_for_uniform(const char *name);

/* `text` is FILE[:OPTION...], where the options name a filter, a wrap, a kind or `flip`. A folder
 * is a cubemap. The subject owns what is loaded. A parameter's own kind needs no option. */
#define TEXTURE_KINDS "2d|cube|3d|array"
frag_status texture_kind_of(const char *text, frag_texture_kind *kind, frag_error *error);
frag_status subject_load_texture(subject *opened, const char *text, const frag_texture **texture,
                                 frag_error *error);
frag_status subject_bind_texture(subject *opened, const frag_param *param, const char *text,
                                 frag_error *error);
frag_status subject_load_mesh(subject *opened, const char *path, const frag_mesh **mesh,
                              frag_error *error);

/* The first 2D image that was loaded, or NULL. */
const frag_texture *subject_first_image(const subject *opened);
const char *subject_first_image_path(const subject *opened);

/* Whether an option names this file itself as an image. */
bool subject_names_image(const subject *opened, const char *path);
void subject_free_inputs(subject *opened);

#endif
