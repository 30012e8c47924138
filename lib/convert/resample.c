#include "convert/resample.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/tone.h>

typedef frag_resample_params params;

/* Colour is weighted by alpha, or that of transparent pixels would bleed into the edges. Where all
 * are transparent the plain mean stands, since a file without alpha still shows it. */
LANE_FN vec4 shade(fragment *in, const params *p) {
    vec3 at = make3(in->uv.x, in->uv.y, 0);
    vec4 color = frag_texture_lod(&p->image, at, p->lod, NULL);
    if (p->premultiplied.level_count) {
        vec4 sum = frag_texture_lod(&p->premultiplied, at, p->lod, NULL);
        vec3 mean = make3(sum.x / sum.w, sum.y / sum.w, sum.z / sum.w);
        color = with_alpha(select3(sum.w > 0, mean, rgb(color)), sum.w);
    }
    if (p->tone == FRAG_TONE_NONE) return color;
    if (!p->image.shape.linear) return with_alpha(to_linear(rgb(color)), color.w);
    vec3 light = scale3(rgb(color), p->gain);
    return with_alpha(p->tone == FRAG_TONE_FILMIC ? to_display(light) : to_srgb(light), color.w);
}

FRAG_SHADER(frag_resample, FRAG_SHADER_QUADS, .name = "the conversion",
            .params_size = sizeof(params))
