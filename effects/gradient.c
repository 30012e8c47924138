/* A radial blend out of the lower left corner, crossed by one band on each axis.
 * The // lines are docs/shaders/gradient.glsl, the same shader in GLSL. */
#include <softfrag/effects.h>

#include <softfrag/lanes.h>

typedef frag_gradient_params params;

// bool in_band(float t) { return t > BAND.x && t < BAND.y; }
LANE_FN vmask in_band(vfloat t, frag_vec2 band) { return (t > band.x) & (t < band.y); }

/* One fused operation a channel, where mix3 takes three to be exact at both ends. */
LANE_FN vec3 lerp3(frag_vec3 a, frag_vec3 b, vfloat t) {
    return make3(fma(b.x - a.x, t, a.x), fma(b.y - a.y, t, a.y), fma(b.z - a.z, t, a.z));
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    // color = vec4(in_band(uv.x) || in_band(uv.y) ? LINE : mix(INNER, OUTER, length(uv)), 1.0);
    vmask on_line = in_band(in->uv.x, p->band) | in_band(in->uv.y, p->band);
    vec3 blend = lerp3(p->inner, p->outer, length2(in->uv));
    /* Few vectors touch a line, so a branch is faster than selecting in all of them. */
    if (any(on_line)) blend = select3(on_line, lanes3(p->line), blend);
    return with_alpha(blend, 1);
}

FRAG_SHADER(frag_gradient, FRAG_SHADER_OPAQUE | FRAG_SHADER_SRGB, .name = "gradient",
            .summary = "A radial blend of two colours, crossed by two lines",
            FRAG_PARAMS(FRAG_PARAM(inner, "colour at the lower left corner", 0, 0, 0.93, 0.71,
                                   0.62),
                        FRAG_PARAM(outer, "colour one unit of uv away", 0, 0, 0.9, 0.44, 0.44),
                        FRAG_PARAM(line, "colour of the lines", 0, 0, 0.9, 0.91, 0.62),
                        FRAG_PARAM(band, "where the lines start and end, in uv", 0, 0, 0.98, 1)))
