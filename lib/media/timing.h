/* Where an input is at a given time. */
#ifndef FRAG_MEDIA_TIMING_H
#define FRAG_MEDIA_TIMING_H

#include <softfrag/clip.h>

#include <math.h>

/* From 0 up to `length`. */
static inline double frag_wrap_around(double place, double length) {
    const double rest = fmod(place, length), wrapped = rest < 0 ? rest + length : rest;
    return wrapped < length ? wrapped : 0;
}

static inline int64_t frag_sample_at(double seconds) {
    return (int64_t)round(fmax(fmin(seconds, 1e12), -1e12) * FRAG_SAMPLE_RATE);
}

/* The clip's own, where the ending is never FRAG_ENDING_USUAL. It may be changed between renders.
 */
frag_timing *frag_clip_timing(frag_clip *clip);

/* How many frames of a run from `time` come before the clip's end. It must not be streamed. */
double frag_clip_frames_left(const frag_clip *clip, double time, double fps);

#endif
