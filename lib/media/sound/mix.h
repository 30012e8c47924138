/* Several sounds as one. */
#ifndef FRAG_MEDIA_SOUND_MIX_H
#define FRAG_MEDIA_SOUND_MIX_H

#include <softfrag/sound.h>

enum { FRAG_MAX_TRACKS = 128 };

/* In seconds. Where the two are equal, there is no fade. */
typedef struct frag_fade {
    double start, end;
} frag_fade;

typedef struct frag_track {
    const frag_sound *sound;
    frag_timing timing;
    double period; /* of a loop, if that is not the sound's length */
    frag_fade in, out;
} frag_track;

typedef struct frag_mix {
    frag_track tracks[FRAG_MAX_TRACKS];
    int count;
    frag_sound sound;
} frag_mix;

static inline void frag_mix_add(frag_mix *mix, frag_track track) {
    if (mix->count < FRAG_MAX_TRACKS) mix->tracks[mix->count++] = track;
}

/* The sum of the tracks, which lasts until the mix moves or changes. A lone track that plays as it
 * is gives its own sound, and no track gives NULL. */
const frag_sound *frag_mix_sound(frag_mix *mix);

#endif
