#include <softfrag/sound.h>

#include "core/error.h"

#include <string.h>

/* Clamps a sample and makes NaN silence, so that mixers and analysers see only finite numbers. */
static float sanitized(float x) { return x > 16 ? 16 : x < -16 ? -16 : x == x ? x : 0; }

frag_status frag_sound_read(const frag_sound *sound, int64_t first, int count, frag_vec2 *samples,
                            frag_stop stop, frag_error *error) {
    if (count <= 0) return FRAG_OK;
    memset(samples, 0, (size_t)count * sizeof *samples);
    if (!sound->read || first >= sound->length || first <= -(int64_t)count) return FRAG_OK;
    const int64_t from = first > 0 ? first : 0;
    const int64_t end = first < sound->length - count ? first + count : sound->length;
    if (from >= end) return FRAG_OK;
    frag_error unwanted;
    FRAG_TRY(sound->read(sound->user, from, (int)(end - from), samples + (from - first), stop,
                         error ? error : &unwanted));
    for (int i = 0; i < count; i++)
        samples[i] = (frag_vec2){sanitized(samples[i].x), sanitized(samples[i].y)};
    return FRAG_OK;
}

void frag_sound_free(frag_sound *sound) {
    if (sound->free) sound->free(sound->user);
    *sound = (frag_sound){0};
}
