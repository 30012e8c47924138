#include "convert/resample.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/tone.h>

typedef frag_resample_params params;

/* Along an axis that does not shrink, all of a pixel's samples lie at its centre. */
LANE_FN vfloat position(bool shrinks, vfloat sample, vint pixel, int size) {
    return shrinks ? sample : (to_float(pixel) + 0.5f) / (float)size;
}

LANE_FN vec4 mean_of_taps(const frag_texture *texture, vec2 at, const params *p) {
    vec4 sum = make4(0, 0, 0, 0);
    for (int i = 0; i < p->taps; i++) {
        const float steps = (float)i - (float)(p->taps - 1) / 2;
        const vec3 tap = make3(at.x + steps * p->tap_step.x, at.y + steps * p->tap_step.y, 0);
        const vec4 color = frag_texture_lod(texture, tap, p->lod, NULL);
        sum = i == 0 ? color : add4(sum, color);
    }
    const float taps = (float)p->taps;
    return make4(sum.x / taps, sum.y / taps, sum.z / taps, sum.w / taps);
}

/* Colour is weighted by alpha, or that of transparent pixels would bleed into the edges. Where all
 * are transparent the plain mean stands, since a file without alpha still shows it. */
LANE_FN vec4 shade(fragment *in, const params *p) {
    vec2 at = {position(p->shrinks_x, in->uv.x, in->x, in->frame->width),
               position(p->shrinks_y, in->uv.y, in->y, in->frame->height)};
    vec4 color = mean_of_taps(&p->image, at, p);
    if (p->premultiplied.level_count) {
        vec4 sum = mean_of_taps(&p->premultiplied, at, p);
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
