/* A lane shader as a user builds one: it includes itself for each instruction set. */
#include "rings.h"

#include <softfrag/lanes.h>

typedef void params;

LANE_FN vec4 shade(fragment *in, const params *p) {
    (void)p;
    vfloat away = distance2(in->uv, make2(0.5f, 0.5f));
    vfloat light = select(away < 0.45f, 0.5f + 0.5f * cos(75 * away - in->frame->time), 0);
    return with_alpha(scale3(make3(1, 0.6f, 0.2f), light), 1);
}

FRAG_SHADER(bench_rings, FRAG_SHADER_OPAQUE, .name = "rings")

#include FRAG_NEXT_TARGET
