/* The lens flare. Positions are from the frame's centre, in halves of its height. */

/* A glow, six spikes from the aperture's blades, and a level streak. */
LANE_FN vfloat sun_burst(vec2 from_sun) {
    vfloat far = dot2(from_sun, from_sun), aside = 0.966f * from_sun.x + 0.259f * from_sun.y;
    vfloat cosine2 = aside * aside / (far + 1e-12f), factor = 4 * cosine2 - 3;
    vfloat thrice = cosine2 * factor * factor; /* the squared cosine of three times the angle */
    /* What each part is divided by. */
    vfloat spikes = 1 + thrice * (4 + 900 * far), glow = 1 + 14 * far;
    vfloat streak = (1 + 9000 * from_sun.y * from_sun.y) * (1 + 3 * far);
    return (0.22f * spikes + 0.3f) / (spikes * glow) + 0.16f / streak;
}

/* Each colour comes to its ring at a slightly different radius. */
LANE_FN vec3 halo_ring(vfloat reach) {
    vec3 off = {(reach - 0.56f) * 14, (reach - 0.53f) * 14, (reach - 0.50f) * 14};
    vec3 ring = saturate3(sub3(make3(1, 1, 1), mul3(off, off)));
    return scale3(mul3(ring, ring), 0.055f);
}

/* Images of the six-sided aperture, on the line from the sun through the centre. */
static const struct {
    float along, radius;
    frag_vec3 color;
} ghosts[] = {
    {0.62f, 0.045f, {0.10f, 0.13f, 0.06f}},   {0.35f, 0.085f, {0.11f, 0.07f, 0.03f}},
    {-0.12f, 0.035f, {0.08f, 0.16f, 0.18f}},  {-0.42f, 0.130f, {0.03f, 0.09f, 0.06f}},
    {-0.58f, 0.060f, {0.16f, 0.09f, 0.04f}},  {-0.95f, 0.210f, {0.04f, 0.04f, 0.11f}},
    {-1.45f, 0.330f, {0.05f, 0.035f, 0.04f}},
};
#define GHOST_COUNT (int)(sizeof ghosts / sizeof *ghosts)
#define ALL_GHOSTS ((1U << GHOST_COUNT) - 1)

/* 0 at a ghost's centre, and 1 on its edge. */
LANE_FN vfloat ghost_outline(int ghost, vec2 screen, frag_vec2 sun) {
    vec2 gap = abs2(sub2(screen, scale2(lanes2(sun), ghosts[ghost].along)));
    return greater(gap.y, 0.866f * gap.x + 0.5f * gap.y) * (1 / ghosts[ghost].radius);
}

LANE_FN vec2 on_screen(const sky_weather *weather, vec2 coord) {
    return scale2(sub2(coord, lanes2(weather->camera.center)), 1 / weather->camera.center.y);
}

/* `shown` has a bit for each ghost that may reach here. */
LANE_FN vec3 lens_flare(const sky_weather *weather, vec2 coord, unsigned shown) {
    vec2 screen = on_screen(weather, coord), from_sun = sub2(screen, lanes2(weather->flare.sun));
    vfloat reach = length2(from_sun), burst = sun_burst(from_sun);
    vec3 light = add3(halo_ring(reach), make3(burst, burst, burst));
    for (; shown; shown &= shown - 1) {
        int ghost = __builtin_ctz(shown);
        vfloat out = ghost_outline(ghost, screen, weather->flare.sun);
        light = add_share(light, lanes3(ghosts[ghost].color),
                          saturate((1 - out) * 7) * (0.65f + 0.6f * out * out));
    }
    return mul3(light, lanes3(weather->flare.color));
}

/* Tries each ghost where the span's rows come nearest to it. */
LANE_FN unsigned ghosts_near(const span *all, const sky_weather *weather) {
    vec2 left = on_screen(weather, coord_of(all, 0));
    vec2 right = on_screen(weather, coord_of(all, all->count - 1));
    unsigned near = 0;
#pragma GCC unroll 7
    for (int i = 0; i < GHOST_COUNT; i++) {
        vec2 nearest = {clamp(weather->flare.sun.x * ghosts[i].along, left.x, right.x), left.y};
        near |= (unsigned)any(is_less(ghost_outline(i, nearest, weather->flare.sun), 1)) << i;
    }
    return near;
}

SKY_STEP void add_flare(span *restrict all, const sky_weather *restrict weather) {
    const unsigned near = ghosts_near(all, weather);
    FOR_EACH_VECTOR (all->count)
        all->color[i] = add3(all->color[i], lens_flare(weather, coord_of(all, i), near));
}
