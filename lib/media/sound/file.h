/* Sound from files. */
#ifndef FRAG_MEDIA_SOUND_FILE_H
#define FRAG_MEDIA_SOUND_FILE_H

#include "media/ffmpeg/probe.h"

#include <softfrag/sound.h>

/* The sound that ffmpeg has found in a file. */
frag_status frag_sound_from_probe(frag_sound *sound, const frag_probe *probe, frag_error *error);

/* The file that ffmpeg decodes this sound from, or NULL. An encoder can read that itself. */
const frag_probe *frag_sound_probe(const frag_sound *sound);

/* Takes over the input stream if it is a WAV file that needs no ffmpeg, and otherwise leaves the
 * sound zeroed. */
frag_status frag_wav_open(frag_sound *sound, frag_istream *in, frag_error *error);

#endif
