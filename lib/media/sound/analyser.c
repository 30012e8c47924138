/* Sound as the textures that hosts make of it.
 *
 * A host smooths the spectrum once for each frame that it draws, which is 60 times a second. So
 * here it is smoothed at each such tick from the sound's start, and once more at the time that is
 * asked for. The picture then depends on that time alone, and not on the rate or the first frame.
 */
#include "core/cpu.h"
#include "core/error.h"
#include "core/util.h"
#include "media/player.h"
#include "media/sound/spectrum.h"
#include "media/timing.h"
#include "system/handle.h"
#include "system/threads.h"

#include <stdlib.h>
#include <string.h>

enum {
    TICK = FRAG_SAMPLE_RATE / 60,
    DECAY_SAMPLES = 2000 * TICK, /* after so much silence nothing changes any more */
    SHADERTOY_WIDTH = 512,
};

typedef struct layout {
    int width, max_width, height;
    float smoothing; /* the share of the last tick's spectrum */
    bool stereo;
} layout;

static const layout layouts[] = {
    [FRAG_ANALYSIS_SHADERTOY] = {SHADERTOY_WIDTH, 0, 2, 0.8f, false},
    [FRAG_ANALYSIS_WAVEFORM] = {FRAG_BINS, FRAG_BINS, 2, 0, true},
    [FRAG_ANALYSIS_SPECTRUM] = {FRAG_BINS / 2, FRAG_BINS, 2, 0.8f, true},
    [FRAG_ANALYSIS_FFT] = {FRAG_BINS, 0, 1, 0, false},
    [FRAG_ANALYSIS_FFT_SMOOTHED] = {FRAG_BINS, 0, 1, 0.9f, false},
    [FRAG_ANALYSIS_FFT_INTEGRATED] = {FRAG_BINS, 0, 1, 0.6f, false},
};

typedef struct levels {
    float smoothed[2][FRAG_BINS], integral[FRAG_BINS];
} levels;

struct frag_analyser {
    frag_texture texture;
    frag_feed feed;
    const frag_sound *sound;
    frag_analyser_options options;
    frag_fourier fourier;

    frag_mutex lock; /* guards the rest */
    int64_t ticks;   /* steps of smoothing that `past` includes */
    levels past, now;
    frag_vec2 window[FRAG_WINDOW]; /* the samples up to the last step */
};

static bool is_bonzomatic(frag_analysis analysis) { return analysis >= FRAG_ANALYSIS_FFT; }

static float mono(frag_vec2 sample) { return 0.5f * (sample.x + sample.y); }

/* Advances the smoothing by one step, with the window that ends just before sample `end`. */
static frag_status step(frag_analyser *a, levels *state, int64_t end,
                        const frag_feed_request *request, frag_error *error) {
    const frag_analysis analysis = a->options.analysis;
    const layout *kind = &layouts[analysis];
    const float gain = (1 - kind->smoothing) * (is_bonzomatic(analysis) ? 4.0f : 1.0f);
    if (frag_is_stopped(request->stop)) return frag_fail(error, FRAG_ERROR_CANCELLED, "cancelled");
    FRAG_TRY(
        frag_sound_read(a->sound, end - FRAG_WINDOW, FRAG_WINDOW, a->window, request->stop, error));
    for (int c = 0; c <= kind->stereo && analysis != FRAG_ANALYSIS_WAVEFORM; c++) {
        float samples[FRAG_WINDOW], magnitudes[FRAG_BINS], *smoothed = state->smoothed[c];
        for (int i = 0; i < FRAG_WINDOW; i++)
            samples[i] = !kind->stereo ? mono(a->window[i]) : c ? a->window[i].y : a->window[i].x;
        frag_magnitudes(request->cpu.isa, &a->fourier, samples, magnitudes);
        for (int i = 0; i < FRAG_BINS; i++) {
            smoothed[i] = kind->smoothing * smoothed[i] + gain * magnitudes[i];
            if (smoothed[i] < 1e-20f) smoothed[i] = 0; /* denormals are slow */
        }
    }
    for (int i = 0; i < FRAG_BINS && analysis == FRAG_ANALYSIS_FFT_INTEGRATED; i++) {
        state->integral[i] += state->smoothed[0][i];
        if (state->integral[i] > 1024) state->integral[i] -= 1024;
    }
    return FRAG_OK;
}

static frag_status analyse(frag_analyser *a, int64_t sample, const frag_feed_request *request,
                           frag_error *error) {
    const bool remembers = layouts[a->options.analysis].smoothing > 0;
    const int64_t ticks = remembers && sample > 0 ? (sample - 1) / TICK : 0;
    if (ticks < a->ticks) {
        a->ticks = 0;
        a->past = (levels){0};
    }
    for (; a->ticks < ticks; a->ticks++)
        FRAG_TRY(step(a, &a->past, (a->ticks + 1) * TICK, request, error));
    a->now = a->past;
    return step(a, &a->now, sample, request, error);
}

static uint8_t byte_of(float level) { return (uint8_t)(level < 0 ? 0 : level > 255 ? 255 : level); }

/* Shadertoy passes Web Audio an array that is shorter than the window, and so gets the oldest
 * samples. */
static void paint_shadertoy(const frag_analyser *a, frag_isa isa, const frag_image *image) {
    float spectrum[FRAG_BINS];
    frag_decibel_levels(isa, a->now.smoothed[0], spectrum);
    uint8_t *above = frag_image_row(image, 0), *below = frag_image_row(image, 1);
    for (int x = 0; x < SHADERTOY_WIDTH; x++) {
        memcpy(above + 4 * x, (uint8_t[]){byte_of(128 * (1 + mono(a->window[x]))), 0, 0, 255}, 4);
        memcpy(below + 4 * x, (uint8_t[]){byte_of(255 * spectrum[x]), 0, 0, 255}, 4);
    }
}

/* A column is the mean of its bins, or of its share of as many latest samples. The left channel is
 * the lower row. */
static void paint_isf(const frag_analyser *a, frag_isa isa, const frag_image *image) {
    const frag_vec2 *latest = a->window + FRAG_WINDOW - FRAG_BINS;
    for (int c = 0; c < 2; c++) {
        float values[FRAG_BINS];
        if (a->options.analysis == FRAG_ANALYSIS_SPECTRUM)
            frag_decibel_levels(isa, a->now.smoothed[c], values);
        else
            for (int i = 0; i < FRAG_BINS; i++)
                values[i] = 0.5f + 0.5f * (c ? latest[i].y : latest[i].x);
        frag_vec4 *row = frag_image_row(image, 1 - c);
        for (int x = 0; x < image->width; x++) {
            const int first = x * FRAG_BINS / image->width,
                      end = (x + 1) * FRAG_BINS / image->width;
            float sum = 0;
            for (int i = first; i < end; i++) sum += values[i];
            const float mean = sum / (float)(end - first);
            row[x] = (frag_vec4){mean, mean, mean, 1};
        }
    }
}

static void paint_bonzomatic(const frag_analyser *a, const frag_image *image) {
    const bool sums = a->options.analysis == FRAG_ANALYSIS_FFT_INTEGRATED;
    frag_vec4 *row = frag_image_row(image, 0);
    for (int x = 0; x < FRAG_BINS; x++)
        row[x] = (frag_vec4){sums ? a->now.integral[x] : a->now.smoothed[0][x], 0, 0, 1};
}

static frag_status draw(frag_analyser *a, frag_texture *texture, int64_t sample,
                        const frag_feed_request *request, frag_error *error) {
    FRAG_TRY(analyse(a, sample, request, error));
    FRAG_TRY(frag_texture_create(texture, a->texture.shape, error));
    const frag_image image = frag_texture_layer(texture, 0);
    if (a->options.analysis == FRAG_ANALYSIS_SHADERTOY)
        paint_shadertoy(a, request->cpu.isa, &image);
    else if (is_bonzomatic(a->options.analysis))
        paint_bonzomatic(a, &image);
    else
        paint_isf(a, request->cpu.isa, &image);
    return frag_texture_update(texture, (frag_cpu){1, request->cpu.isa}, error);
}

static frag_status acquire(void *user, const frag_feed_request *request, frag_picture *picture,
                           frag_error *error) {
    frag_analyser *a = user;
    const int64_t length = a->sound->length;
    const double seconds = (double)length / FRAG_SAMPLE_RATE;
    const double played = request->time - a->options.timing.start;
    const bool loops = a->options.timing.ending == FRAG_ENDING_LOOP && length > 0;
    const double place = loops ? frag_wrap_around(played, seconds) : fmax(played, 0);
    const int64_t due = length ? frag_sample_at(place) : 0, last = length + DECAY_SAMPLES;
    frag_texture *texture = calloc(1, sizeof *texture);
    if (!texture) return frag_fail_memory(error);
    frag_mutex_lock(&a->lock);
    frag_status status = draw(a, texture, due < last ? due : last, request, error);
    frag_mutex_unlock(&a->lock);
    *picture = (frag_picture){texture, fmin(place, seconds), played >= seconds};
    if (status != FRAG_OK) frag_release_picture(user, texture);
    return status;
}

frag_status frag_analyser_create(frag_analyser **analyser, const frag_sound *sound,
                                 const frag_analyser_options *given, frag_error *error) {
    const frag_analyser_options options = given ? *given : (frag_analyser_options){0};
    *analyser = NULL;
    if (!sound || (unsigned)options.analysis >= FRAG_COUNT(layouts) || options.width < 0 ||
        !isfinite(options.timing.start))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "an analyser needs a sound, a known analysis, a width from 0 up and a "
                         "finite start");
    frag_analyser *a = *analyser = calloc(1, sizeof *a);
    if (!a) return frag_fail_memory(error);
    const layout *kind = &layouts[options.analysis];
    const int width = frag_int_min(options.width, kind->max_width);
    const bool bytes = options.analysis == FRAG_ANALYSIS_SHADERTOY;
    a->sound = sound;
    a->options = options;
    a->lock = (frag_mutex)FRAG_MUTEX_INIT;
    a->feed = (frag_feed){acquire, frag_release_picture, a};
    a->texture = (frag_texture){
        .sampler = {FRAG_FILTER_BILINEAR,
                    .wrap = is_bonzomatic(options.analysis) ? FRAG_WRAP_REPEAT : FRAG_WRAP_CLAMP},
        .shape = {FRAG_TEXTURE_2D, width ? width : kind->width, kind->height, 1,
                  bytes ? FRAG_RGBA8 : FRAG_RGBA32F, .mipmaps = bytes},
        .feed = &a->feed};
    const frag_floats saved = frag_floats_enter();
    frag_fourier_init(&a->fourier, !is_bonzomatic(options.analysis));
    frag_floats_leave(&saved);
    return FRAG_OK;
}

const frag_texture *frag_analyser_texture(const frag_analyser *analyser) {
    return &analyser->texture;
}

bool frag_shows_sound(const frag_texture *texture) {
    return texture->feed && texture->feed->acquire == acquire;
}

void frag_analyser_free(frag_analyser *analyser) {
    if (analyser) frag_mutex_destroy(&analyser->lock);
    free(analyser);
}
