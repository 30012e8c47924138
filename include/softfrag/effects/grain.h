/* Film grain: normally distributed noise over an image, new in each frame. */
#ifndef SOFTFRAG_EFFECTS_GRAIN_H
#define SOFTFRAG_EFFECTS_GRAIN_H

#include <softfrag/descriptor.h>
#include <softfrag/texture.h>

typedef struct frag_grain_params {
    const frag_texture *image; /* stretched over the frame, alpha and all; NULL for mid grey */
    float amount;              /* the noise's deviation */
    bool colored;              /* each channel gets noise of its own */
    uint32_t seed;
} frag_grain_params;

FRAG_API const frag_shader frag_grain;

#endif
