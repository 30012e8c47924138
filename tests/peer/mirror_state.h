/* softfrag's state, as OpenGL's. */
#ifndef PEER_MIRROR_STATE_H
#define PEER_MIRROR_STATE_H

#include <softfrag/scene.h>

bool mirror_has_stencil(const frag_draw *draw);

/* For a target of this size. */
void mirror_state(const frag_draw *draw, int width, int height);

/* For the bound 2D texture. */
void mirror_sampler(frag_sampler sampler);

#endif
