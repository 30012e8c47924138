/* Textures for tests to sample. */
#ifndef TESTS_TEXTURES_H
#define TESTS_TEXTURES_H

#include <softfrag/texture.h>

frag_texture noise_texture(frag_texture_shape shape);

/* One channel of a stored texel, in 0..1 for the integer formats. */
double texel_value(const frag_texture *texture, int level, int layer, int x, int y, int channel);

/* A cubemap whose colour is 0.5 + 0.5 times the unit direction, by OpenGL's table of faces. */
frag_texture compass_cube(int size, frag_format format);

#endif
