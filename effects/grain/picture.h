/* The picture under the grain, in whichever colour space it and the target have. */
#include <softfrag/lanes/tone.h>

/* The image covers the frame once, so its edges must not wrap round into each other. */
LANE_FN frag_status prepare(frag_setup *setup, frag_error *error) {
    (void)error;
    const params *p = setup->params;
    frag_texture *image = setup->state;
    if (p->image) *image = *p->image;
    image->sampler.wrap = FRAG_WRAP_CLAMP;
    return FRAG_OK;
}

LANE_FN vec4 picture(const fragment *in) {
    const frag_texture *image = in->state;
    if (image->level_count == 0) return make4(0.5f, 0.5f, 0.5f, 1);
    float shrink = frag_max((float)image->shape.width / (float)in->frame->width,
                            (float)image->shape.height / (float)in->frame->height);
    return frag_texture_lod(image, make3(in->uv.x, in->uv.y, 0), frag_log2(shrink), NULL);
}

/* Grain is added to display values, so that it is as strong whatever the files hold. From HDR to
 * HDR only the change goes through the curve, so that no grain changes nothing. */
LANE_FN vec3 add_grain(vec3 color, vec3 grain, bool from_linear, bool into_linear) {
    if (!into_linear) return add3(from_linear ? to_display(color) : color, grain);
    if (!from_linear) return to_linear(saturate3(add3(color, grain)));
    vec3 shown = to_srgb(color);
    return add3(color, sub3(to_linear(add3(shown, grain)), to_linear(shown)));
}
