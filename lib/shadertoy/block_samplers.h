#ifndef FRAG_SHADERTOY_BLOCK_SAMPLERS_H
#define FRAG_SHADERTOY_BLOCK_SAMPLERS_H

#include <softfrag/samplers.h>

/* For 2D RGBA32F textures that are not flipped. They give the same bits as the library's. */
extern const frag_samplers frag_block_samplers;

#endif
