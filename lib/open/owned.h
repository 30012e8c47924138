/* A texture that a program owns. */
#ifndef FRAG_OPEN_OWNED_H
#define FRAG_OPEN_OWNED_H

#include "media/player.h"
#include "open/open.h"

typedef struct frag_owned_texture {
    frag_texture texture; /* first, so that a parameter points to the resource */
    char *path;           /* NULL if it is from no file */
    char *shared_as;      /* the text that named it, while the program is being opened */
    frag_player player;   /* if it moves */
    frag_analysis analysis;
    bool decodes_srgb;
    bool given; /* by the caller, and not by the shader */
} frag_owned_texture;

/* NULL if the resource is something else. */
frag_owned_texture *frag_texture_in(const frag_resource *resource);

/* Hands a texture over to the program, or frees it if making it has failed. */
frag_status frag_keep_texture(frag_program *program, frag_owned_texture *made, frag_status status,
                              frag_error *error);

/* Copies an image into a texture. For a cubemap it is a cross, a strip or a panorama, and for a 3D
 * texture or an array a row or a column of squares. `name` is for messages. */
frag_status frag_texture_of_kind(frag_texture *texture, const frag_image *image,
                                 frag_texture_kind kind, const char *name, frag_cpu cpu,
                                 frag_error *error);

/* Converts a 2D texture to linear light, for the hosts whose GPU does that before it filters. */
frag_status frag_decode_srgb(frag_texture *texture, frag_cpu cpu, frag_error *error);

/* What a sampler makes of sound; `sampler` may be NULL. */
frag_analyser_options frag_analysis_for(const frag_param *sampler);

#endif
