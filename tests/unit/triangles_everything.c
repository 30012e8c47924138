#include "triangles.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

LANE_FN vec4 shade(fragment *in, const void *params) {
    (void)params;
    vec4 v = varying4(in, 0);
    discard(in, fract(in->coord.x * 0.1f + v.x) < 0.2f);
    return make4(dfdx(v.x) + dfdy(v.y), coord_z(in) + coord_w(in),
                 select(front_facing(in), in->uv.x, in->uv.y), v.w);
}

FRAG_SURFACE_SHADER(show_everything, FRAG_SHADER_QUADS | FRAG_SHADER_DISCARDS, .name = "everything")

#include FRAG_NEXT_TARGET
