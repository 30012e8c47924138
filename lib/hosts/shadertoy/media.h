/* The textures behind inputs that are not passes. */
#ifndef FRAG_SHADERTOY_MEDIA_H
#define FRAG_SHADERTOY_MEDIA_H

#include "hosts/shadertoy/description.h"
#include "media/player.h"

#include <stdio.h>

typedef struct toy_media_options {
    const char *folders[2]; /* either may be NULL */
    bool stand_ins;
    frag_cpu cpu;
    const frag_sound *audio;
} toy_media_options;

/* media.c. `stood_in` is set if the texture is made-up noise. */
frag_status frag_toy_media_load(frag_texture *texture, frag_player *player, const toy_input *input,
                                const toy_media_options *options, bool *stood_in,
                                frag_error *error);

/* volume.c: a .bin file, which must be able to seek. */
frag_status frag_toy_volume_load(frag_texture *texture, const char *path, frag_cpu cpu,
                                 frag_error *error);
frag_status frag_toy_volume_read(frag_texture *texture, FILE *file, frag_cpu cpu,
                                 frag_error *error);

/* stock.c: what shaders assume of Shadertoy's own files. */
typedef struct toy_stock {
    int side;
    int channels;     /* with one, Shadertoy gives red alone */
    bool white_noise; /* rather than a picture */
} toy_stock;

toy_stock frag_toy_stock(const char *file, frag_texture_kind kind);

/* stand_in.c: noise that is the same for the same file name. */
frag_status frag_toy_stand_in(frag_texture *texture, const char *file, frag_texture_kind kind,
                              frag_cpu cpu, frag_error *error);

#endif
