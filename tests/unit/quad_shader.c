#include "pictures.h"

#include <softfrag/lanes.h>

LANE_FN vec4 shade(fragment *in, const void *no_params) {
    (void)no_params;
    vfloat value = in->coord.x * in->coord.x * in->coord.y;
    discard(in, (in->x + in->y) % 7 == 0);
    return make4(dfdx(value), dfdy(value), (float)in->frame->index, in->frame->time);
}

FRAG_SHADER(quad_shader, FRAG_SHADER_QUADS | FRAG_SHADER_DISCARDS, .name = "quads")

#include FRAG_NEXT_TARGET
