/* The generated day: fair-weather clouds over a still sea. Where the density is above zero there is
 * cloud. Each step drops the vectors that can have none. */

/* The clouds lie on a shallow dome, so that they shrink towards the horizon but reach it. */
typedef struct on_dome {
    vec2 p;
    vfloat step, height, far;
} on_dome;

/* A sum of octaves, for some of a span's vectors. */
typedef struct clouds {
    octave last[SPAN_VECTORS];
    vfloat density[SPAN_VECTORS];
} clouds;

/* The two coarsest octaves, at `scale` times the distance from the zenith. */
SKY_STEP void add_shapes(clouds *restrict sum, const on_dome *dome, const chosen *list,
                         float scale) {
    for (int k = 0; k < list->count; k++) {
        const int i = list->vectors[k];
        octave at = {{fma(dome[i].p.x, scale, 7.4f), fma(dome[i].p.y, scale, 3.1f)}, dome[i].step};
        sum->density[i] = fma(smooth_noise(at.p), 0.5f * sharpness(at), -0.012f);
        sum->last[i] = next_octave(at);
    }
    for (int k = 0; k < list->count; k++) {
        const int i = list->vectors[k];
        sum->density[i] =
            fma(smooth_noise(sum->last[i].p), 0.265f * sharpness(sum->last[i]), sum->density[i]);
    }
}

#define MOST_PUFF 0.113f /* that all five of their octaves can add */

SKY_STEP void add_puffs(clouds *restrict sum, const chosen *list, int octaves) {
    static const float heights[] = {0.32f, 0.22f, 0.135f, 0.08f, 0.045f};
    for (int n = 0; n < octaves; n++) {
        for (int k = 0; k < list->count; k++) {
            const int i = list->vectors[k];
            sum->last[i] = next_octave(sum->last[i]);
            vfloat puff = puffs(sum->last[i], sum->density[i] * (float)(5 + 2 * n));
            sum->density[i] = fma(puff, heights[n], sum->density[i]);
        }
    }
}

LANE_FN void keep_denser(chosen *list, const clouds *sum, float density) {
    const int count = list->count;
    list->count = 0;
    for (int k = 0; k < count; k++)
        choose(list, list->vectors[k], is_less(density, sum->density[list->vectors[k]]));
}

LANE_FN void add_clouds(vec3 *restrict colors, const on_dome *dome, int count) {
    clouds here, above;
    chosen list;
    FOR_EACH_VECTOR (count) list.vectors[i] = i;
    list.count = count;
    add_shapes(&here, dome, &list, 1);
    keep_denser(&list, &here, -MOST_PUFF);
    add_puffs(&here, &list, 5);
    keep_denser(&list, &here, 0);
    add_shapes(&above, dome, &list, 0.955f);
    add_puffs(&above, &list, 1);
    for (int k = 0; k < list.count; k++) {
        const int i = list.vectors[k];
        vfloat cover = ease(0, 0.17f, here.density[i]) * ease(0, 0.14f, dome[i].height);
        /* Light comes from above, so cloud with more cloud above it is in shade. */
        vfloat shadow = ease(-0.08f, 0.62f, 1.5f * above.density[i] - 0.45f * here.density[i]);
        vec3 cloud = mix3(make3(1, 0.985f, 0.96f), make3(0.50f, 0.57f, 0.70f), shadow);
        colors[i] = mix3(colors[i], cloud, cover * (1.08f - 0.1f * dome[i].far));
    }
}

/* `low` is 1 at the horizon. */
LANE_FN vec3 clear_sky(vfloat low) {
    vec3 blue = mix3(make3(0.07f, 0.24f, 0.64f), make3(0.45f, 0.72f, 0.97f), low);
    return mix3(blue, make3(0.88f, 0.90f, 0.92f), 0.85f * low * low * low);
}

SKY_STEP void paint_day(vec3 *restrict colors, const span *all, const sky_layer *layer) {
    on_dome dome[SPAN_VECTORS];
    FOR_EACH_VECTOR (all->count) {
        vec3 d = turned(&all->at[i].direction, layer);
        vfloat height = abs(d.y), far = 1 / (height + 0.22f);
        dome[i] = (on_dome){scale2(make2(d.x, d.z), 1.5f * far),
                            step_of(&all->at[i]) * (1.5f * far * far), height, far};
        colors[i] = clear_sky(0.22f * far);
    }
    add_clouds(colors, dome, all->count);
    /* Water mirrors the sky at a glance, and shows its own colour from above. */
    FOR_EACH_VECTOR (all->count) {
        vfloat glance = 1 - saturate(-all->at[i].direction.y);
        colors[i] = mix3(make3(0.04f, 0.16f, 0.30f), colors[i],
                         fma(0.85f * glance, glance * glance, 0.15f));
    }
}
