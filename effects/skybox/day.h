/* The generated day: fair-weather clouds over a still sea. */
#define cloud_layer LANES(cloud_layer)
#define cloud_at LANES(cloud_at)
#define clear_sky LANES(clear_sky)
#define day_sky LANES(day_sky)

/* Above zero there is cloud. */
typedef struct cloud_layer {
    vfloat bulk;    /* from the coarse octaves, which cast the shade */
    vfloat density; /* from all */
} cloud_layer;

LANE_FN cloud_layer cloud_at(vec2 p, vfloat step, int octaves) {
    enum { COARSE = 4 };
    cloud_layer sum = {lanes(0), lanes(0)};
    float height = 0.5f;
    for (int i = 0; i < octaves; i++) {
        vfloat noise = smooth_noise(p);
        if (i >= 2) noise = 1.5f * sqrt(noise * noise + 0.01f) - 0.5f; /* creases between billows */
        sum.density += noise * (height * sharpness(step));
        if (i < COARSE) sum.bulk = sum.density;
        p = next_octave(p), step *= 2, height *= 0.53f;
    }
    return sum;
}

LANE_FN vec3 clear_sky(vfloat height) {
    vfloat low = 1 / (1 + 5 * height), lower = low * low * low;
    vec3 blue = mix3(make3(0.07f, 0.24f, 0.64f), make3(0.45f, 0.72f, 0.97f), low);
    return mix3(blue, make3(0.88f, 0.90f, 0.92f), 0.85f * lower);
}

SKY_RARE vec3 day_sky(vec3 ray, vfloat lod) {
    vfloat length = length3(ray);
    vec3 d = scale3(ray, 1 / length);
    /* The clouds lie on a shallow dome, so that they shrink towards the horizon but reach it. */
    vfloat height = abs(d.y), far = 1 / (height + 0.22f);
    vec2 p = scale2(make2(d.x, d.z), 1.5f * far), origin = make2(7.4f, 3.1f);
    vfloat step = step_of(lod, length) * 1.5f * far * far;
    cloud_layer here = cloud_at(add2(p, origin), step, 7);

    vec3 color = clear_sky(height);
    vfloat cover = smoothstep(0, 0.17f, here.density) * smoothstep(0, 0.14f, height);
    if (any(cover > 0)) {
        /* Light comes from above, so cloud with more cloud above it is in shade. */
        cloud_layer above = cloud_at(add2(scale2(p, 0.955f), origin), step, 4);
        vfloat shadow =
            smoothstep(-0.08f, 0.62f, 1.5f * above.bulk - 0.8f * here.bulk + 0.35f * here.density);
        vec3 cloud = mix3(make3(1, 0.985f, 0.96f), make3(0.50f, 0.57f, 0.70f), shadow);
        color = select3(cover > 0, mix3(color, cloud, cover * (1.08f - 0.1f * far)), color);
    }
    /* Water mirrors the sky at a glance, and shows its own colour from above. */
    vfloat glance = 1 - saturate(-d.y);
    return mix3(make3(0.04f, 0.16f, 0.30f), color, 0.15f + 0.85f * glance * glance * glance);
}
