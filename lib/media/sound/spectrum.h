/* The arithmetic of the analysers, which gives the same bits on every instruction set. */
#ifndef FRAG_MEDIA_SOUND_SPECTRUM_H
#define FRAG_MEDIA_SOUND_SPECTRUM_H

#include <softfrag/base.h>

enum { FRAG_WINDOW = 2048, FRAG_BINS = FRAG_WINDOW / 2 };

typedef struct frag_fourier {
    float cosines[FRAG_BINS], sines[FRAG_BINS];
    float window[FRAG_WINDOW];
    int32_t reversed[FRAG_BINS]; /* where the transform leaves each bin */
} frag_fourier;

/* The window is Blackman's, or else flat. */
void frag_fourier_init(frag_fourier *fourier, bool blackman);

/* The magnitudes of the windowed samples' transform, divided by FRAG_WINDOW. */
void frag_magnitudes(frag_isa isa, const frag_fourier *fourier, const float samples[FRAG_WINDOW],
                     float magnitudes[FRAG_BINS]);

/* As Web Audio's analyser has them: 0 at -100 dB and 1 at -30 dB, and no further. */
void frag_decibel_levels(frag_isa isa, const float magnitudes[FRAG_BINS], float levels[FRAG_BINS]);

#endif
