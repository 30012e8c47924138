/* The effects' GLSL in docs/shaders, on llvmpipe. Programs run from the project's top folder. */
#ifndef PEER_LLVMPIPE_EFFECTS_H
#define PEER_LLVMPIPE_EFFECTS_H

#include <softfrag/effects/skybox.h>
#include <softfrag/texture.h>

#include "llvmpipe.h"

/* Compiles docs/shaders/NAME.glsl, which keeps its alpha. */
frag_status llvmpipe_effect(const char *name, GLuint *program, frag_error *error);

/* The same for the skybox, seen by a camera turned by these degrees. */
frag_status llvmpipe_skybox(float yaw, float pitch, GLuint *program, frag_error *error);

/* Loads two photographed skies from under `shared`, and gives llvmpipe the same texels. */
frag_status llvmpipe_skies_load(frag_texture skies[2], const char *shared, frag_error *error);

/* The built-in skybox's parameters that match the GLSL's constants. */
void llvmpipe_skybox_params(frag_skybox_params *params, const frag_texture skies[2]);

/* Sets the filter on both sides. */
void llvmpipe_skies_filter(frag_skybox_params *params, frag_filter filter);

#endif
