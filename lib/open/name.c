#include "open/name.h"

#include "core/text.h"
#include "open/open.h"
#include "system/path.h"
#include "texture/words.h"

#include <softfrag/writer.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool take_number(const char *word, const char *key, double low, double high, double *to) {
    if (strncmp(word, key, strlen(key)) != 0) return false;
    char *end;
    *to = frag_strtod(word += strlen(key), &end);
    return end != word && !*end && *to >= low && *to <= high;
}

static bool take_size(const char *word, frag_clip_options *clip) {
    if (strncmp(word, "size=", strlen("size=")) != 0) return false;
    char *end;
    const long width = strtol(word + strlen("size="), &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > INT32_MAX || height > INT32_MAX) return false;
    clip->width = (int)width;
    clip->height = (int)height;
    return true;
}

static bool take_moving_option(frag_input_name *name, const char *word) {
    frag_clip_options *clip = &name->clip;
    enum { HOLD, LOOP, SOUND, RGBA };
    const int found = frag_find_word("hold|loop|sound|rgba|rgb", word, strlen(word));
    if (found == HOLD) clip->timing.ending = FRAG_ENDING_HOLD;
    if (found == LOOP) clip->timing.ending = FRAG_ENDING_LOOP;
    name->as_sound |= found == SOUND;
    clip->alpha |= found == RGBA;
    return found >= 0 || take_number(word, "at=", -1e9, 1e9, &clip->timing.start) ||
           take_number(word, "fps=", 1e-6, 1e6, &clip->fps) || take_size(word, clip);
}

static bool take_option(frag_input_name *name, const char *word) {
    int kind = frag_find_word(FRAG_TEXTURE_KINDS, word, strlen(word));
    if (kind >= 0) name->kind = (frag_texture_kind)kind;
    if (kind >= 0 || frag_sampler_take_word(&name->sampler, word)) return true;
    return name->only_if_moving = take_moving_option(name, word);
}

/* Options come off the end until the rest names a file, so a colon in a name does no harm. */
static frag_status take_options(frag_input_name *name, const char *text, frag_error *error) {
    char *after_drive = name->path + frag_root_length(name->path);
    for (char *colon; !frag_exists(name->path) && (colon = strrchr(after_drive, ':'));) {
        if (frag_path_is_sequence(colon)) break;
        *colon = '\0';
        if (!take_option(name, colon + 1))
            return frag_fail(error, FRAG_ERROR_ARGUMENT,
                             "there is no file %s, and '%s' is not one of " FRAG_SAMPLER_WORDS
                             ", cube, 3d and array, nor for a clip at=SECONDS, loop, hold, sound, "
                             "fps=N, size=WxH or rgba",
                             text, colon + 1);
    }
    return FRAG_OK;
}

frag_status frag_input_name_parse(frag_input_name *name, const char *text, frag_texture_kind kind,
                                  frag_sampler sampler, frag_error *error) {
    *name = (frag_input_name){.sampler = {sampler.filter, .wrap = sampler.wrap}, .kind = kind};
    snprintf(name->path, sizeof name->path, "%s", text);
    FRAG_TRY(take_options(name, text, error));
    name->sampler.flip ^= sampler.flip;
    name->clip.alpha |= frag_has_extension(name->path, "rgba");
    if (frag_is_volume_file(name->path)) name->kind = FRAG_TEXTURE_3D;
    if (frag_is_folder(name->path)) name->kind = FRAG_TEXTURE_CUBE;
    return FRAG_OK;
}
