/* Sound through ffmpeg. It never seeks, as a decoder that starts midway gives slightly other
 * samples, and even an hour is decoded in seconds. */
#include "media/sound/file.h"

#include "core/file.h"
#include "core/util.h"
#include "media/timing.h"
#include "system/threads.h"

#include <stdlib.h>

/* Samples that are kept, since analysers read windows that overlap. */
enum { HISTORY = 1 << 15, CHUNK = 1 << 12 };

typedef struct decoded_sound {
    frag_probe probe;
    frag_mutex lock; /* guards the rest */
    frag_ffmpeg run;
    bool running, over;
    int64_t decoded; /* how many samples, in whole chunks */
    frag_vec2 recent[HISTORY];
} decoded_sound;

/* Sample 0 is at the origin, and gaps become silence. ffmpeg would make mono quieter in stereo. */
static frag_status start(decoded_sound *sound, frag_stop stop, frag_error *error) {
    const frag_probe *probe = &sound->probe;
    frag_ffmpeg *run = &sound->run;
    frag_ffmpeg_release(run);
    frag_ffmpeg_begin(run, probe->name, stop, false);
    frag_ffmpeg_add(run, "-copyts");
    frag_ffmpeg_add_input(run, probe->path, probe->container->demuxers);
    frag_ffmpeg_add(run,
                    "-map 0:a:0 -af asetpts=PTS-round(%lld/1000000/TB),%s"
                    "aresample=%d:async=1:min_comp=0.0001:first_pts=0:rematrix_maxval=1",
                    frag_microseconds(probe->origin), probe->mono ? "pan=stereo|c0=c0|c1=c0," : "",
                    FRAG_SAMPLE_RATE);
    frag_ffmpeg_add(run, "-ac 2 -f f32le pipe:1");
    sound->decoded = 0;
    sound->over = false;
    return frag_ffmpeg_start(run, NULL, error);
}

static frag_status decode_chunk(decoded_sound *sound, frag_error *error) {
    frag_vec2 *chunk = sound->recent + sound->decoded % HISTORY;
    const size_t size = CHUNK * sizeof *chunk;
    const size_t got = sound->over ? 0 : frag_istream_read(&sound->run.out, chunk, size);
    memset((char *)chunk + got, 0, size - got);
    sound->decoded += CHUNK;
    if (got == size || sound->over) return FRAG_OK;
    sound->over = true;
    return frag_ffmpeg_finish(&sound->run, error);
}

static frag_status copy_samples(decoded_sound *sound, int64_t first, int count, frag_vec2 *samples,
                                frag_stop stop, frag_error *error) {
    if (!sound->running || first < sound->decoded - HISTORY) FRAG_TRY(start(sound, stop, error));
    sound->run.stop = sound->run.out.stop = stop;
    for (int i = 0; i < count; i++) {
        while (first + i >= sound->decoded) FRAG_TRY(decode_chunk(sound, error));
        samples[i] = sound->recent[(first + i) % HISTORY];
    }
    return FRAG_OK;
}

static frag_status read_samples(void *user, int64_t first, int count, frag_vec2 *samples,
                                frag_stop stop, frag_error *error) {
    decoded_sound *sound = user;
    frag_mutex_lock(&sound->lock);
    frag_status status = copy_samples(sound, first, count, samples, stop, error);
    sound->running = status == FRAG_OK;
    frag_mutex_unlock(&sound->lock);
    return status;
}

static void free_sound(void *user) {
    decoded_sound *sound = user;
    frag_ffmpeg_release(&sound->run);
    frag_mutex_destroy(&sound->lock);
    free(sound);
}

frag_status frag_sound_from_probe(frag_sound *sound, const frag_probe *probe, frag_error *error) {
    decoded_sound *made = calloc(1, sizeof *made);
    if (!made) return frag_fail_memory(error);
    made->probe = *probe;
    made->lock = (frag_mutex)FRAG_MUTEX_INIT;
    *sound = (frag_sound){read_samples, free_sound, made,
                          frag_sample_at(fmax(probe->sound_duration, 0))};
    return FRAG_OK;
}

const frag_probe *frag_sound_probe(const frag_sound *sound) {
    return sound->read == read_samples ? &((const decoded_sound *)sound->user)->probe : NULL;
}

bool frag_is_sound(const char *path) {
    if (!frag_is_regular_file(path)) return false;
    frag_istream in;
    const frag_container *container = frag_istream_open(&in, path, (frag_stop){0}, NULL) == FRAG_OK
                                          ? frag_container_of(&in)
                                          : NULL;
    frag_istream_close(&in);
    return container &&
           (container->sound_only || frag_has_extension(path, "m4a|m4b|mka|weba|ogg|oga|opus|wma"));
}

static frag_status open_sound(frag_sound *sound, frag_istream *in, frag_error *error) {
    if (!in->seekable)
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                         "%s: sound must be a file, as it is read more than once", in->name);
    FRAG_TRY(frag_note_read(in->name, (frag_bytes){0}, error));
    const frag_container *container = frag_container_of(in);
    if (!container)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s has no sound that softfrag reads: give WAV, MP3, FLAC, Ogg, AAC, "
                         "AIFF, or a video with sound",
                         in->name);
    FRAG_TRY(frag_wav_open(sound, in, error));
    if (sound->read) return FRAG_OK;
    frag_probe probe;
    frag_istream_seek(in, 0);
    FRAG_TRY(frag_probe_file(&probe, in, container, error));
    if (*probe.sound_codec) return frag_sound_from_probe(sound, &probe, error);
    return frag_fail(error, FRAG_ERROR_DATA, "%s has no sound, only pictures", in->name);
}

frag_status frag_sound_open(frag_sound *sound, const char *path, frag_stop stop,
                            frag_error *error) {
    *sound = (frag_sound){0};
    if (!path) return frag_fail(error, FRAG_ERROR_ARGUMENT, "no sound file was named");
    frag_istream in;
    frag_status status = frag_istream_open(&in, path, stop, error);
    if (status == FRAG_OK) status = open_sound(sound, &in, error);
    frag_istream_close(&in);
    return status;
}
