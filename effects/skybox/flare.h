/* The lens flare. Positions are from the frame's centre, in halves of its height. */
#define sun_burst LANES(sun_burst)
#define halo_ring LANES(halo_ring)
#define ghosts LANES(ghosts)
#define lens_flare LANES(lens_flare)

/* A glow, six spikes from the aperture's blades, and a level streak. */
LANE_FN vfloat sun_burst(vec2 from_sun, vfloat reach) {
    vec2 way = scale2(from_sun, 1 / (reach + 1e-6f));
    vfloat turned = 0.966f * way.x + 0.259f * way.y;
    vfloat thrice = turned * (4 * turned * turned - 3); /* the cosine of three times its angle */
    vfloat spikes = 1 / (1 + thrice * thrice * (4 + 900 * reach * reach));
    vfloat streak = 1 / (1 + 9000 * from_sun.y * from_sun.y);
    return (0.22f + 0.3f * spikes) / (1 + 14 * reach * reach) +
           0.16f * streak / (1 + 3 * reach * reach);
}

/* Each colour comes to its ring at a slightly different radius. */
LANE_FN vec3 halo_ring(vfloat reach) {
    vec3 off = {(reach - 0.56f) * 14, (reach - 0.53f) * 14, (reach - 0.50f) * 14};
    vec3 ring = saturate3(sub3(make3(1, 1, 1), mul3(off, off)));
    return scale3(mul3(ring, ring), 0.055f);
}

/* Images of the six-sided aperture, on the line from the sun through the centre. */
LANE_FN vec3 ghosts(vec2 screen, frag_vec2 sun) {
    static const struct {
        float along, radius;
        frag_vec3 color;
    } each[] = {
        {0.62f, 0.045f, {0.10f, 0.13f, 0.06f}},   {0.35f, 0.085f, {0.11f, 0.07f, 0.03f}},
        {-0.12f, 0.035f, {0.08f, 0.16f, 0.18f}},  {-0.42f, 0.130f, {0.03f, 0.09f, 0.06f}},
        {-0.58f, 0.060f, {0.16f, 0.09f, 0.04f}},  {-0.95f, 0.210f, {0.04f, 0.04f, 0.11f}},
        {-1.45f, 0.330f, {0.05f, 0.035f, 0.04f}},
    };
    vec3 sum = make3(0, 0, 0);
    for (size_t i = 0; i < sizeof each / sizeof *each; i++) {
        vec2 gap = abs2(sub2(screen, scale2(lanes2(sun), each[i].along)));
        vfloat out = greater(gap.y, 0.866f * gap.x + 0.5f * gap.y) * (1 / each[i].radius);
        if (!any(out < 1)) continue;
        vfloat light = saturate((1 - out) * 7) * (0.65f + 0.6f * out * out);
        sum = add3(sum, scale3(lanes3(each[i].color), light));
    }
    return sum;
}

SKY_STEP vec3 lens_flare(const sky_weather *weather, vec2 coord) {
    frag_vec2 centre = weather->camera.centre;
    vec2 screen = scale2(sub2(coord, lanes2(centre)), 1 / centre.y);
    vec2 from_sun = sub2(screen, lanes2(weather->flare.sun));
    vfloat reach = length2(from_sun), burst = sun_burst(from_sun, reach);
    vec3 light = add3(halo_ring(reach), ghosts(screen, weather->flare.sun));
    return mul3(add3(light, make3(burst, burst, burst)), lanes3(weather->flare.color));
}
