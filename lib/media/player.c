#include "media/player.h"

#include "core/cpu.h"
#include "core/error.h"
#include "core/file.h"

#include <stdlib.h>

frag_status frag_play_clip(frag_player *player, frag_texture *texture, const char *path,
                           frag_clip_options options, frag_error *error) {
    options.stop = frag_watch_stop();
    FRAG_TRY(frag_clip_open(&player->clip, path, &options, error));
    *texture = *frag_clip_texture(player->clip);
    return FRAG_OK;
}

frag_status frag_play_sound(frag_player *player, frag_texture *texture, const frag_sound *sound,
                            const frag_analyser_options *options, frag_error *error) {
    FRAG_TRY(frag_analyser_create(&player->analyser, sound, options, error));
    player->music = (frag_track){sound, .timing = options->timing};
    *texture = *frag_analyser_texture(player->analyser);
    return FRAG_OK;
}

frag_status frag_play_music(frag_player *player, frag_texture *texture, const char *path,
                            const frag_analyser_options *options, frag_error *error) {
    FRAG_TRY(frag_sound_open(&player->own_music, path, frag_watch_stop(), error));
    return frag_play_sound(player, texture, &player->own_music, options, error);
}

static frag_status remake_picture(const frag_player *player, const frag_feed_request *request,
                                  frag_texture *texture, frag_picture *picture, frag_error *error) {
    const frag_feed *feed = frag_clip_texture(player->clip)->feed;
    FRAG_TRY(feed->acquire(feed->user, request, picture, error));
    const frag_image image = frag_texture_layer(picture->texture, 0);
    frag_status status = player->remake(player->context, texture, &image, request->cpu, error);
    feed->release(feed->user, picture->texture);
    picture->texture = texture;
    return status;
}

void frag_release_picture(void *user, const frag_texture *texture) {
    (void)user;
    frag_texture_free((frag_texture *)texture);
    free((void *)texture);
}

static frag_status acquire(void *user, const frag_feed_request *request, frag_picture *picture,
                           frag_error *error) {
    frag_texture *texture = calloc(1, sizeof *texture);
    if (!texture) return frag_fail_memory(error);
    frag_status status = remake_picture(user, request, texture, picture, error);
    if (status != FRAG_OK) frag_release_picture(user, texture);
    return status;
}

void frag_player_remake(frag_player *player, frag_texture *texture, frag_texture_kind kind,
                        frag_remake *remake, void *context) {
    player->remade = (frag_feed){acquire, frag_release_picture, player};
    player->remake = remake;
    player->context = context;
    texture->feed = &player->remade;
    texture->shape.kind = kind;
}

static frag_status copy_picture(void *context, frag_texture *texture, const frag_image *picture,
                                frag_cpu cpu, frag_error *error) {
    (void)context;
    return frag_texture_from_images(texture, FRAG_TEXTURE_2D, picture, 1, cpu, error);
}

frag_status frag_player_freeze(frag_player *player, frag_texture *texture, frag_cpu cpu,
                               frag_error *error) {
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    if (!player->remake) player->remake = copy_picture;
    const frag_feed_request request = {0, 1, cpu, frag_watch_stop()};
    frag_status status = remake_picture(player, &request, texture, &(frag_picture){0}, error);
    frag_player_free(player);
    return status;
}

void frag_player_free(frag_player *player) {
    frag_clip_free(player->clip);
    frag_analyser_free(player->analyser);
    frag_sound_free(&player->own_music);
    *player = (frag_player){0};
}
