/* A radial blend out of the lower left corner, crossed by one band on each axis. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

#define in_band LANES(in_band)

typedef frag_gradient_params params;

LANE_FN vmask in_band(vfloat t, frag_vec2 band) { return (t > band.x) & (t < band.y); }

LANE_FN vec4 shade(fragment *in, const params *p) {
    vec3 color = mix3(lanes3(p->inner), lanes3(p->outer), length2(in->uv));
    vmask down = in_band(in->uv.x, p->band), across = in_band(in->uv.y, p->band);
    if (any(across) || any(down)) color = select3(down | across, lanes3(p->line), color);
    return with_alpha(color, 1);
}

FRAG_SHADER(frag_gradient, FRAG_SHADER_OPAQUE, .name = "gradient",
            .summary = "A radial blend of two colours, crossed by two lines",
            FRAG_PARAMS(FRAG_PARAM(inner, "colour at the lower left corner", 0, 0, 0.93, 0.71,
                                   0.62),
                        FRAG_PARAM(outer, "colour one unit of uv away", 0, 0, 0.9, 0.44, 0.44),
                        FRAG_PARAM(line, "colour of the lines", 0, 0, 0.9, 0.91, 0.62),
                        FRAG_PARAM(band, "where the lines start and end, in uv", 0, 0, 0.98, 1)))

#include FRAG_NEXT_TARGET
