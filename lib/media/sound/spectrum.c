#include "media/sound/spectrum.h"

#include <softfrag/lanes.h>

enum { STAGES = 11 };
_Static_assert(1 << STAGES == FRAG_WINDOW, "a stage for each halving");

typedef struct complex_row {
    float real[FRAG_WINDOW], imaginary[FRAG_WINDOW];
} complex_row;

LANE_FN vfloat load_floats(const float *from) { return as_float(load_lanes(from)); }

LANE_FN void store_zipped(float *to, vfloat even, vfloat odd) {
    vuint both[2];
    FRAG_(zip)(as_uint(even), as_uint(odd), both);
    store_lanes(to, both[0]);
    store_lanes(to + FRAG_LANES, both[1]);
}

/* Pease's form of the FFT. Every stage pairs the two halves and interleaves the results, so each is
 * the same loop over whole vectors. */
LANE_FN void run_stage(complex_row *to, const complex_row *from, const frag_fourier *fourier,
                       int stage) {
    for (int i = 0; i < FRAG_BINS; i += FRAG_LANES) {
        const vint twiddle = (i + lane_index()) >> stage << stage;
        const bool uniform = 1 << stage >= FRAG_LANES;
        const vfloat c = uniform ? lanes(fourier->cosines[twiddle[0]])
                                 : as_float(gather(fourier->cosines, twiddle));
        const vfloat s =
            uniform ? lanes(fourier->sines[twiddle[0]]) : as_float(gather(fourier->sines, twiddle));
        const vec2 a = {load_floats(from->real + i), load_floats(from->imaginary + i)};
        const vec2 b = {load_floats(from->real + FRAG_BINS + i),
                        load_floats(from->imaginary + FRAG_BINS + i)};
        const vec2 sum = add2(a, b), rest = sub2(a, b);
        store_zipped(to->real + 2 * i, sum.x, rest.x * c + rest.y * s);
        store_zipped(to->imaginary + 2 * i, sum.y, rest.y * c - rest.x * s);
    }
}

LANE_ENTRY(void, transform, const frag_fourier *fourier, const float *samples, float *magnitudes) {
    complex_row rows[2];
    for (int i = 0; i < FRAG_WINDOW; i += FRAG_LANES) {
        store_lanes(rows->real + i,
                    as_uint(load_floats(samples + i) * load_floats(fourier->window + i)));
        store_lanes(rows->imaginary + i, lanes_uint(0U));
    }
    for (int stage = 0; stage < STAGES; stage++)
        run_stage(&rows[~stage & 1], &rows[stage & 1], fourier, stage);
    const complex_row *result = &rows[STAGES & 1];
    for (int i = 0; i < FRAG_BINS; i += FRAG_LANES) {
        const vint at = (vint)load_lanes(fourier->reversed + i);
        const vec2 bin = {as_float(gather(result->real, at)),
                          as_float(gather(result->imaginary, at))};
        store_lanes(magnitudes + i, as_uint(length2(bin) / FRAG_WINDOW));
    }
}

LANE_ENTRY(void, to_levels, const float *magnitudes, float *levels) {
    const float decibels_per_doubling = 6.02059991f;
    for (int i = 0; i < FRAG_BINS; i += FRAG_LANES) {
        const vfloat decibels =
            log2(greater(load_floats(magnitudes + i), 1e-9f)) * decibels_per_doubling;
        store_lanes(levels + i, as_uint(saturate((decibels + 100) / 70)));
    }
}

#if FRAG_LAST_TARGET
void frag_fourier_init(frag_fourier *fourier, bool blackman) {
    for (int i = 0; i < FRAG_WINDOW; i += FRAG_LANES) {
        const vfloat angle = to_float(i + lane_index()) * (2 * FRAG_PI / FRAG_WINDOW);
        const vfloat window = 0.42f - 0.5f * cos(angle) + 0.08f * cos(2 * angle);
        store_lanes(fourier->window + i, as_uint(blackman ? window : lanes(1)));
        if (i >= FRAG_BINS) continue;
        store_lanes(fourier->cosines + i, as_uint(cos(angle)));
        store_lanes(fourier->sines + i, as_uint(sin(angle)));
    }
    for (int bin = 0; bin < FRAG_BINS; bin++)
        fourier->reversed[bin] = bin ? fourier->reversed[bin / 2] / 2 + bin % 2 * FRAG_BINS : 0;
}

void frag_magnitudes(frag_isa isa, const frag_fourier *fourier, const float samples[FRAG_WINDOW],
                     float magnitudes[FRAG_BINS]) {
    frag_dispatch(isa, transform)(fourier, samples, magnitudes);
}

void frag_decibel_levels(frag_isa isa, const float magnitudes[FRAG_BINS], float levels[FRAG_BINS]) {
    frag_dispatch(isa, to_levels)(magnitudes, levels);
}
#endif
