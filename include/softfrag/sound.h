/* Sound: reading it, showing it to shaders, and writing it. All of it is stereo at 44,100 Hz. */
#ifndef SOFTFRAG_SOUND_H
#define SOFTFRAG_SOUND_H

#include <softfrag/feed.h>

#define FRAG_SAMPLE_RATE 44100
/* The most that is written or generated, so that a sample's number fits an int. */
#define FRAG_MAX_SOUND_SECONDS 43200

typedef enum frag_ending {
    FRAG_ENDING_USUAL, /* a GIF or APNG file loops, and all else holds */
    FRAG_ENDING_HOLD,  /* the last picture stays, and sound falls silent */
    FRAG_ENDING_LOOP,
} frag_ending;

/* When an input plays. */
typedef struct frag_timing {
    double start; /* in seconds; a negative one skips the input's beginning */
    frag_ending ending;
} frag_timing;

/* Fill one in to use samples of your own. A sample's x is left and its y is right, from -1 to 1. */
typedef struct frag_sound {
    /* Is asked only for samples from 0 up to `length`: mostly in order, and from any thread. */
    frag_status (*read)(void *user, int64_t first, int count, frag_vec2 *samples, frag_stop stop,
                        frag_error *error);
    void (*free)(void *user); /* optional */
    void *user;
    int64_t length;
} frag_sound;

/* Whether the file holds sound and no pictures, as its first bytes or its extension say. */
FRAG_API bool frag_is_sound(const char *path);

/* Opens a music file, or a video's sound. Anything but a plain WAV file at FRAG_SAMPLE_RATE needs
 * the ffmpeg on PATH. After a failure the sound is zeroed. */
FRAG_API frag_status frag_sound_open(frag_sound *sound, const char *path, frag_stop stop,
                                     frag_error *error);

/* Reads any range. There is silence before the sound and after it. */
FRAG_API frag_status frag_sound_read(const frag_sound *sound, int64_t first, int count,
                                     frag_vec2 *samples, frag_stop stop, frag_error *error);

/* Calls its `free`, and zeroes it. A zeroed sound is silence, and harmless. */
FRAG_API void frag_sound_free(frag_sound *sound);

/* Zero is the default of every field. */
typedef struct frag_wav_options {
    double start, duration; /* in seconds; by default, all of the sound */
    int depth;              /* 16 bits a sample, or 32 for floats (16) */
    frag_stop cancel;
} frag_wav_options;

/* Writes a WAV file that appears whole or not at all, or "-". `options` may be NULL. */
FRAG_API frag_status frag_sound_save(const frag_sound *sound, const char *path,
                                     const frag_wav_options *options, frag_error *error);

/* ---- Sound as a moving texture; docs/sound.md defines each kind ---- */

typedef enum frag_analysis {
    FRAG_ANALYSIS_SHADERTOY, /* a row of spectrum, and above it one of waveform */
    FRAG_ANALYSIS_WAVEFORM,  /* these two are ISF's audio and audioFFT, with a row a channel */
    FRAG_ANALYSIS_SPECTRUM,
    FRAG_ANALYSIS_FFT, /* these three are Bonzomatic's */
    FRAG_ANALYSIS_FFT_SMOOTHED,
    FRAG_ANALYSIS_FFT_INTEGRATED,
} frag_analysis;

/* Zero is the default of every field. */
typedef struct frag_analyser_options {
    frag_analysis analysis;
    int width; /* of ISF's textures: at most 1024 (that for the waveform, and 512 bands) */
    frag_timing timing;
} frag_analyser_options;

typedef struct frag_analyser frag_analyser;

/* The sound must outlive the analyser. `options` may be NULL. On failure `*analyser` is NULL. */
FRAG_API frag_status frag_analyser_create(frag_analyser **analyser, const frag_sound *sound,
                                          const frag_analyser_options *options, frag_error *error);

/* It lasts as long as the analyser, and has the host's sampler. */
FRAG_API const frag_texture *frag_analyser_texture(const frag_analyser *analyser);

/* NULL is harmless. */
FRAG_API void frag_analyser_free(frag_analyser *analyser);

#endif
