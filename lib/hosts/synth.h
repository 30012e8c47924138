/* Shadertoy's mainSound as a sound. It is compiled as a picture that has a sample in each pixel. */
#ifndef FRAG_HOSTS_SYNTH_H
#define FRAG_HOSTS_SYNTH_H

#include <softfrag/glsl.h>
#include <softfrag/sound.h>

/* All zeros is none. It must stay in place. */
typedef struct frag_synth {
    frag_sound sound; /* endless */
    const frag_shader *shader;
    void *params; /* the shader's, for its owner to fill */
    frag_cpu cpu;
} frag_synth;

/* Call frag_synth_free after this, also if it fails. */
frag_status frag_synth_compile(frag_synth *synth, frag_glsl glsl, int threads, frag_error *error);

/* Gives its parameters the values of another shader's that have the same names and types. */
void frag_synth_follow(frag_synth *synth, const frag_shader *other, const void *params);

void frag_synth_free(frag_synth *synth);

#endif
