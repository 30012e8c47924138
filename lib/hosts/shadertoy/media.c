#include "hosts/shadertoy/media.h"
#include "hosts/faces.h"

#include "texture/texture.h"

#include <stdio.h>
#include <string.h>

static frag_status missing(const toy_media_options *options, const char *name, frag_error *error) {
    const char *media = options->folders[0], *own = options->folders[1];
    return frag_fail_hinting(
        error, FRAG_ERROR_DATA, FRAG_HINT_MEDIA, NULL,
        "no file '%.300s'%s%s%s%s, and a project may read nowhere else; put it there, "
        "or allow stand-ins",
        name, media || own ? " under " : "", media ? media : "", media && own ? " or " : "",
        own ? own : "");
}

static void keep_red(const frag_image *image) {
    for (int y = 0; y < image->height; y++) {
        uint8_t *pixel = frag_image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel += 4) pixel[1] = pixel[2] = 0, pixel[3] = 255;
    }
}

static frag_status load_image(frag_texture *texture, const char *path, const char *name,
                              frag_cpu cpu, frag_error *error) {
    FRAG_TRY(frag_texture_load(texture, path, cpu, error));
    if (frag_toy_stock(name, FRAG_TEXTURE_2D).channels > 1 || texture->shape.format != FRAG_RGBA8)
        return FRAG_OK;
    frag_image image = frag_texture_layer(texture, 0);
    keep_red(&image);
    return frag_texture_finish(texture, FRAG_OK, cpu, error);
}

/* The files are name.ext, and name_1.ext to name_5.ext. */
static frag_status load_faces(frag_texture *texture, const toy_media_options *options,
                              const char *first, frag_error *error) {
    const char *dot = strrchr(frag_base_name(first), '.');
    if (!dot) dot = strchr(first, '\0');
    host_path name, paths[HOST_FACES];
    for (int face = 0; face < HOST_FACES; face++) {
        snprintf(name.text, sizeof name.text, "%.*s%s%s", (int)(dot - first), first,
                 face ? (char[]){'_', (char)('0' + face), '\0'} : "", dot);
        if (!frag_find_media(&paths[face], options->folders, name.text))
            return missing(options, name.text, error);
    }
    return frag_load_faces(texture, paths, options->cpu, error);
}

/* A keyboard with no key down, or silence: a row of zeros for the spectrum and one of 128 for the
 * waveform. */
static frag_status make_device(frag_texture *texture, bool audio, frag_cpu cpu, frag_error *error) {
    frag_texture_shape shape = {
        .width = audio ? 512 : 256, .height = audio ? 2 : 3, .mipmaps = true};
    FRAG_TRY(frag_texture_create(texture, shape, error));
    frag_image image = frag_texture_layer(texture, 0);
    if (audio) memset(image.pixels, 128, 4 * (size_t)image.width);
    keep_red(&image);
    return frag_texture_finish(texture, FRAG_OK, cpu, error);
}

/* A project's own clips and music loop, as on the site. */
static frag_status load_music(frag_texture *texture, frag_player *player, const char *path,
                              const toy_media_options *options, frag_error *error) {
    const frag_analyser_options once = {0}, looping = {.timing.ending = FRAG_ENDING_LOOP};
    if (options->audio) return frag_play_sound(player, texture, options->audio, &once, error);
    if (path) return frag_play_music(player, texture, path, &looping, error);
    return make_device(texture, true, options->cpu, error);
}

static frag_status load_clip(frag_texture *texture, frag_player *player, const char *path,
                             frag_cpu cpu, frag_error *error) {
    const frag_clip_options looping = {.timing.ending = FRAG_ENDING_LOOP};
    FRAG_TRY(frag_play_clip(player, texture, path, looping, error));
    if (!frag_clip_describe(player->clip)->still) return FRAG_OK;
    return frag_player_freeze(player, texture, cpu, error);
}

/* For a webcam or a microphone, the site's file name is an icon's, and must not be loaded. */
frag_status frag_toy_media_load(frag_texture *texture, frag_player *player, const toy_input *input,
                                const toy_media_options *options, bool *stood_in,
                                frag_error *error) {
    if (input->origin == TOY_KEYBOARD) return make_device(texture, false, options->cpu, error);
    host_path path;
    const bool found = frag_find_media(&path, options->folders, input->name);
    if (input->origin == TOY_AUDIO) {
        const bool is_music = found && frag_has_extension(input->name, TOY_MUSIC_EXTENSIONS);
        return load_music(texture, player, is_music ? path.text : NULL, options, error);
    }
    if (found && input->kind == FRAG_TEXTURE_2D && frag_is_clip(path.text))
        return load_clip(texture, player, path.text, options->cpu, error);
    if (input->origin == TOY_VIDEO && !options->stand_ins)
        return frag_fail_hinting(
            error, FRAG_ERROR_UNSUPPORTED, FRAG_HINT_STILL, NULL,
            "this is a webcam, or a video that is not among the media ('%.300s'), "
            "so it needs a clip, a still or a stand-in",
            input->name);
    if (input->origin != TOY_VIDEO && found) {
        if (input->origin == TOY_FACES) return load_faces(texture, options, input->name, error);
        if (input->kind == FRAG_TEXTURE_2D)
            return load_image(texture, path.text, input->name, options->cpu, error);
        return (input->kind == FRAG_TEXTURE_3D ? frag_toy_volume_load : frag_cubemap_load)(
            texture, path.text, options->cpu, error);
    }
    if (!options->stand_ins) return missing(options, input->name, error);
    *stood_in = true;
    return frag_toy_stand_in(texture, input->name, input->kind, options->cpu, error);
}
