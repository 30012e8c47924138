/* A clip or a piece of music as it plays on a sampler. */
#ifndef FRAG_MEDIA_PLAYER_H
#define FRAG_MEDIA_PLAYER_H

#include "media/sound/mix.h"

#include <softfrag/clip.h>

/* Makes the texture that a sampler wants from a picture, such as a cubemap from a panorama. */
typedef frag_status frag_remake(void *context, frag_texture *texture, const frag_image *picture,
                                frag_cpu cpu, frag_error *error);

/* All zeros is a player with nothing in it. One that has something must stay in place. */
typedef struct frag_player {
    frag_clip *clip;
    frag_analyser *analyser;
    frag_sound own_music;
    frag_track music;

    frag_feed remade; /* from the clip's pictures */
    frag_remake *remake;
    void *context;
} frag_player;

/* Each gives a moving texture that lasts as long as the player. Call frag_player_free after any of
 * them, also if it fails. */
frag_status frag_play_clip(frag_player *player, frag_texture *texture, const char *path,
                           frag_clip_options options, frag_error *error);
frag_status frag_play_music(frag_player *player, frag_texture *texture, const char *path,
                            const frag_analyser_options *options, frag_error *error);
frag_status frag_play_sound(frag_player *player, frag_texture *texture, const frag_sound *sound,
                            const frag_analyser_options *options, frag_error *error);

/* Changes a clip's texture into one of this kind, whose pictures go through `remake`. */
void frag_player_remake(frag_player *player, frag_texture *texture, frag_texture_kind kind,
                        frag_remake *remake, void *context);

/* Replaces the moving texture of a clip that has one picture with a plain one, and frees the clip.
 */
frag_status frag_player_freeze(frag_player *player, frag_texture *texture, frag_cpu cpu,
                               frag_error *error);

void frag_player_free(frag_player *player);

/* The `release` of a feed that allocates a texture for each picture. */
void frag_release_picture(void *user, const frag_texture *texture);

/* Whether a texture is an analyser's. */
bool frag_shows_sound(const frag_texture *texture);

#endif
