/* A program's internals. This part knows no file format: lib/open/ fills programs from names and
 * files, and hands over what it makes as resources. */
#ifndef FRAG_RENDER_PROGRAM_H
#define FRAG_RENDER_PROGRAM_H

#include "render/params.h"

#include <softfrag/program.h>

/* Something that a program owns. Unless it is pinned, it is freed once no parameter points to it.
 */
typedef struct frag_resource {
    void *object;
    void (*free)(void *object);
    bool pinned;
    struct frag_resource *older;
} frag_resource;

/* How a host binds images. */
typedef struct frag_image_rules {
    frag_sampler sampler; /* unless an image's options say otherwise */
    bool srgb;            /* display values are decoded to linear light */
} frag_image_rules;

/* All zeros is a valid program with no shader yet. */
struct frag_program {
    frag_job job; /* its `params` and `keys` are the two below */
    void *params;
    frag_key *keys; /* by name and then by time */
    int key_capacity;
    bool *is_set; /* for each parameter */
    const char *notes, *host;
    frag_image_rules images;
    const frag_sound *audio,
        *own_sound;           /* the caller's file, and what the shader makes or brings */
    struct frag_synth *synth; /* a mainSound that shares the shader's parameters */
    struct frag_mix *mix;
    frag_resource *resources; /* the newest, which is freed first */
};

/* Gives the program its shader, with default parameters. */
frag_status frag_program_start(frag_program *program, const frag_shader *shader, frag_error *error);

/* The program takes the resource, and frees it at once if this fails. */
frag_status frag_program_own(frag_program *program, frag_resource resource, frag_error *error);

/* Replaces a shader with one whose alpha is 1, which the program owns. */
frag_status frag_program_make_opaque(frag_program *program, const frag_shader **shader,
                                     frag_error *error);

/* Frees the resources that are neither pinned nor pointed to. */
void frag_program_collect(frag_program *program);

/* Points a texture or mesh parameter at an object, which has been checked. */
void frag_program_point(frag_program *program, const frag_param *param, const void *object);

/* The sampler of this name, or NULL. */
const frag_param *frag_program_sampler(const frag_program *program, const char *name,
                                       frag_error *error);

/* Refuses a texture of the wrong kind. `what` names it in the message. */
frag_status frag_sampler_check(const frag_param *sampler, frag_texture_kind kind, const char *what,
                               frag_error *error);

/* Sets numbers or adds a keyframe from text. */
frag_status frag_program_parse(frag_program *program, const frag_param *param, const char *text,
                               frag_error *error);

/* As frag_inner_job, with the program's values and keyframes. */
frag_job frag_program_inner_job(const frag_setup *outer, const frag_program *program);

#endif
