/* From a phone's or a film's high dynamic range (BT.2100) to ordinary video. Include this after
 * <softfrag/lanes.h>. */

/* BT.2408's diffuse white, in cd/m2. Light is counted in units of it. */
#define REFERENCE_WHITE 203.0f

/* 0 for 0, which pow does not promise. */
LANE_FN vfloat raise_to(vfloat x, float power) {
    return select(x > 0, exp2(log2(greater(x, 1e-20f)) * power), 0);
}

LANE_FN vfloat hlg_to_scene(vfloat x) {
    const vfloat bright = (exp((x - 0.55991073f) * (1 / 0.17883277f)) + 0.28466892f) * (1 / 12.0f);
    return select(x <= 0.5f, x * x * (1 / 3.0f), bright);
}

/* As a display of 1000 cd/m2 shows it, with a system gamma of 1.2. */
LANE_FN vec3 hlg_to_light(vec3 signal) {
    const vec3 scene = {hlg_to_scene(signal.x), hlg_to_scene(signal.y), hlg_to_scene(signal.z)};
    const vfloat luminance = dot3(scene, make3(0.2627f, 0.678f, 0.0593f));
    return scale3(scene, raise_to(luminance, 0.2f) * (1000 / REFERENCE_WHITE));
}

LANE_FN vfloat pq_to_light(vfloat x) {
    const vfloat root = raise_to(x, 32 / 2523.0f);
    const vfloat ratio = greater(root - 107 / 128.0f, 0) / (2413 / 128.0f - 2392 / 128.0f * root);
    return raise_to(ratio, 8192 / 1305.0f) * (10000 / REFERENCE_WHITE);
}

/* Light up to half of white is kept, and the rest is squeezed smoothly into the other half. All
 * channels are scaled alike, which keeps the hue. */
LANE_FN vec3 roll_off(vec3 light) {
    const vfloat peak = greater(greater(light.x, light.y), greater(light.z, 0.5f));
    return scale3(light, (1 - 0.25f / peak) / peak);
}

LANE_FN vec3 to_standard_range(vec3 signal, frag_transfer transfer) {
    signal = saturate3(signal);
    const vec3 wide = transfer == FRAG_HLG ? hlg_to_light(signal)
                                           : (vec3){pq_to_light(signal.x), pq_to_light(signal.y),
                                                    pq_to_light(signal.z)};
    const vec3 light = roll_off((vec3){dot3(wide, make3(1.6605f, -0.5876f, -0.0729f)),
                                       dot3(wide, make3(-0.1246f, 1.1329f, -0.0083f)),
                                       dot3(wide, make3(-0.0182f, -0.1006f, 1.1188f))});
    return (vec3){raise_to(light.x, 1 / 2.4f), raise_to(light.y, 1 / 2.4f),
                  raise_to(light.z, 1 / 2.4f)};
}
