/* Between linear light and display values. Include this after <softfrag/lanes.h>, or for one lane
 * after <softfrag/shader.h>. */
#define to_linear(color) FRAG_(to_linear)(color) /* undoes sRGB's curve */
#define to_srgb(color) FRAG_(to_srgb)(color)
#define to_display(color) FRAG_(to_display)(color) /* a tone map, and then sRGB's curve */

/* In two steps, which a loop over many values runs faster apart. */
LANE_FN vfloat FRAG_(srgb_exponent)(vfloat x) { return 2.4f * log2((x + 0.055f) / 1.055f); }

LANE_FN vfloat FRAG_(srgb_power)(vfloat x, vfloat exponent) {
    return select(x <= 0.04045f, x * (1 / 12.92f), exp2(exponent));
}

LANE_FN vfloat FRAG_(decode_srgb)(vfloat x) {
    return FRAG_(srgb_power)(x, FRAG_(srgb_exponent)(x));
}

LANE_FN vfloat FRAG_(encode_srgb)(vfloat x) {
    return select(x <= 0.0031308f, x * 12.92f, 1.055f * exp2(log2(x) * (1 / 2.4f)) - 0.055f);
}

/* Krzysztof Narkowicz's fit of the ACES film curve, scaled so that mid grey stays mid grey. */
LANE_FN vfloat FRAG_(tone_map)(vfloat light) {
    vfloat x = clamp(light * 0.72f, 0, 16);
    return lesser(x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f), 1);
}

LANE_FN vec3 FRAG_(to_linear)(vec3 a) {
    return (vec3){FRAG_EACH_3(FRAG_UNARY, FRAG_(decode_srgb))};
}

LANE_FN vec3 FRAG_(to_srgb)(vec3 a) { return (vec3){FRAG_EACH_3(FRAG_UNARY, FRAG_(encode_srgb))}; }

LANE_FN vec3 FRAG_(to_display)(vec3 a) {
    return to_srgb(((vec3){FRAG_EACH_3(FRAG_UNARY, FRAG_(tone_map))}));
}
