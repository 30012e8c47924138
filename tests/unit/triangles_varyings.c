#include "triangles.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

LANE_FN vec4 shade(fragment *in, const void *params) {
    (void)params;
    return varying4(in, 0);
}

FRAG_SURFACE_SHADER(show_varyings, 0, .name = "varyings")

#include FRAG_NEXT_TARGET
