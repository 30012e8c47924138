/* A radial blend out of the lower left corner, crossed by one band on each axis. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

typedef frag_gradient_params params;

LANE_FN vbool in_band(vfloat t, frag_vec2 band) { return is_less(band.x, t) & is_less(t, band.y); }

/* The blend is one fused operation, where mix() takes three to be exact at both ends. */
LANE_FN vfloat channel(float inner, float outer, float line, vfloat t, vbool on_line) {
    return select(on_line, line, fma(outer - inner, t, inner));
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    vfloat t = length2(in->uv);
    vbool on_line = in_band(in->uv.x, p->band) | in_band(in->uv.y, p->band);
    return make4(channel(p->inner.x, p->outer.x, p->line.x, t, on_line),
                 channel(p->inner.y, p->outer.y, p->line.y, t, on_line),
                 channel(p->inner.z, p->outer.z, p->line.z, t, on_line), 1);
}

FRAG_SHADER(frag_gradient, FRAG_SHADER_OPAQUE | FRAG_SHADER_SRGB, .name = "gradient",
            .summary = "A radial blend of two colours, crossed by two lines",
            FRAG_PARAMS(FRAG_PARAM(inner, "colour at the lower left corner", 0, 0, 0.93, 0.71,
                                   0.62),
                        FRAG_PARAM(outer, "colour one unit of uv away", 0, 0, 0.9, 0.44, 0.44),
                        FRAG_PARAM(line, "colour of the lines", 0, 0, 0.9, 0.91, 0.62),
                        FRAG_PARAM(band, "where the lines start and end, in uv", 0, 0, 0.98, 1)))
