/* The generated day: fair-weather clouds over a still sea. */
#define cloud_density LANES(cloud_density)
#define with_clouds LANES(with_clouds)
#define clear_sky LANES(clear_sky)
#define day_sky LANES(day_sky)

/* Sums some octaves, and leaves `at` on the next. Above zero there is cloud. */
LANE_FN vfloat cloud_density(octave *at, int from, int to) {
    static const float heights[] = {0.5f, 0.265f, 0.14f, 0.074f, 0.04f, 0.021f, 0.011f};
    vfloat sum = lanes(0);
#pragma GCC unroll 4
    for (int i = from; i < to; i++, *at = next_octave(*at)) {
        vfloat noise = smooth_noise(at->p);
        if (i >= 2) noise = fma(sqrt(fma(noise, noise, 0.01f)), 1.5f, -0.5f); /* billows */
        sum = fma(noise, heights[i] * sharpness(*at), sum);
    }
    return sum;
}

/* The clouds lie on a shallow dome, so that they shrink towards the horizon but reach it. */
LANE_FN vec3 with_clouds(vec3 color, vec3 d, vfloat step) {
    vfloat height = abs(d.y), far = 1 / (height + 0.22f);
    vec2 p = scale2(make2(d.x, d.z), 1.5f * far), origin = make2(7.4f, 3.1f);
    step *= 1.5f * far * far;
    octave here = {add2(p, origin), step}, above = {add2(scale2(p, 0.955f), origin), step};
    vfloat bulk = cloud_density(&here, 0, 4);
    vmask near_cloud = bulk > -0.04f;
    if (!any(near_cloud)) return color;
    vfloat density = bulk + cloud_density(&here, 4, 7);
    vfloat cover = smoothstep(0, 0.17f, density) * smoothstep(0, 0.14f, height);
    /* Light comes from above, so cloud with more cloud above it is in shade. */
    vfloat shadow = smoothstep(-0.08f, 0.62f,
                               1.5f * cloud_density(&above, 0, 4) - 0.8f * bulk + 0.35f * density);
    vec3 cloud = mix3(make3(1, 0.985f, 0.96f), make3(0.50f, 0.57f, 0.70f), shadow);
    return select3(near_cloud, mix3(color, cloud, cover * (1.08f - 0.1f * far)), color);
}

LANE_FN vec3 clear_sky(vfloat height) {
    vfloat low = 1 / (1 + 5 * height), lower = low * low * low;
    vec3 blue = mix3(make3(0.07f, 0.24f, 0.64f), make3(0.45f, 0.72f, 0.97f), low);
    return mix3(blue, make3(0.88f, 0.90f, 0.92f), 0.85f * lower);
}

SKY_STEP vec3 day_sky(vec3 ray, vfloat lod) {
    vfloat length = length3(ray);
    vec3 d = scale3(ray, 1 / length);
    vec3 color = with_clouds(clear_sky(abs(d.y)), d, step_of(lod, length));
    /* Water mirrors the sky at a glance, and shows its own colour from above. */
    vfloat glance = 1 - saturate(-d.y);
    return mix3(make3(0.04f, 0.16f, 0.30f), color, 0.15f + 0.85f * glance * glance * glance);
}
