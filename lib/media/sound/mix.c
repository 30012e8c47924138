#include "media/sound/mix.h"

#include "core/error.h"
#include "media/timing.h"

#include <stdlib.h>
#include <string.h>

static int64_t period_of(const frag_track *track) {
    if (track->timing.ending != FRAG_ENDING_LOOP) return 0;
    return track->period > 0 ? frag_sample_at(track->period) : track->sound->length;
}

static frag_status read_track(const frag_track *track, int64_t first, int count, frag_vec2 *samples,
                              frag_stop stop, frag_error *error) {
    const int64_t period = period_of(track);
    int64_t at = first - frag_sample_at(track->timing.start);
    for (int done = 0, part; done < count; done += part, at += part) {
        if (period) at = (at % period + period) % period;
        part = period && period - at < count - done ? (int)(period - at) : count - done;
        FRAG_TRY(frag_sound_read(track->sound, at, part, samples + done, stop, error));
    }
    return FRAG_OK;
}

static double progress_of(frag_fade fade, double time, double otherwise) {
    if (fade.end <= fade.start) return otherwise;
    return fmin(fmax((time - fade.start) / (fade.end - fade.start), 0), 1);
}

/* The square root makes a crossfade one of equal power. */
static void add_track(frag_vec2 *sum, const frag_track *track, const frag_vec2 *samples,
                      int64_t first, int count) {
    for (int i = 0; i < count; i++) {
        const double time = (double)(first + i) / FRAG_SAMPLE_RATE;
        const float gain =
            (float)sqrt(progress_of(track->in, time, 1) * (1 - progress_of(track->out, time, 0)));
        sum[i].x += gain * samples[i].x;
        sum[i].y += gain * samples[i].y;
    }
}

static frag_status read_mix(void *user, int64_t first, int count, frag_vec2 *sum, frag_stop stop,
                            frag_error *error) {
    const frag_mix *mix = user;
    frag_vec2 *samples = malloc((size_t)count * sizeof *samples);
    frag_status status = samples ? FRAG_OK : frag_fail_memory(error);
    memset(sum, 0, (size_t)count * sizeof *sum);
    for (int i = 0; status == FRAG_OK && i < mix->count; i++) {
        status = read_track(&mix->tracks[i], first, count, samples, stop, error);
        if (status == FRAG_OK) add_track(sum, &mix->tracks[i], samples, first, count);
    }
    free(samples);
    return status;
}

static bool plays_as_it_is(const frag_track *track) {
    return track->timing.start == 0 && !period_of(track) && track->in.end <= track->in.start &&
           track->out.end <= track->out.start;
}

const frag_sound *frag_mix_sound(frag_mix *mix) {
    if (mix->count == 0) return NULL;
    if (mix->count == 1 && plays_as_it_is(mix->tracks)) return mix->tracks->sound;
    mix->sound = (frag_sound){read_mix, .user = mix};
    for (const frag_track *track = mix->tracks; track < mix->tracks + mix->count; track++) {
        const int64_t end = period_of(track)
                                ? frag_sample_at(FRAG_MAX_SOUND_SECONDS)
                                : frag_sample_at(track->timing.start) + track->sound->length;
        if (end > mix->sound.length) mix->sound.length = end;
    }
    return &mix->sound;
}
