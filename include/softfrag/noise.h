/* The shader library's hashes and generator as real symbols, for callers in any language. C shaders
 * get them inline from <softfrag/shader.h>, with the same results. */
#ifndef SOFTFRAG_NOISE_H
#define SOFTFRAG_NOISE_H

#include <softfrag/base.h>

/* The classic sine hashes, in 0..1. They keep only five or six bits. */
FRAG_API float frag_hash11(float x);
FRAG_API float frag_hash21(float x, float y);
FRAG_API frag_vec2 frag_hash22(float x, float y);

/* A good generator with no state: the draw depends on the pixel and the seed alone. */
FRAG_API float frag_random_uniform(uint32_t x, uint32_t y, uint32_t seed); /* 0 <= draw < 1 */
FRAG_API float frag_random_normal(uint32_t x, uint32_t y, uint32_t seed);  /* deviation 1 */

FRAG_API float frag_normal_density(float x, float mean, float deviation);

#endif
