/* The generated night: stars, and a galaxy's band. */
#define star_layer LANES(star_layer)
#define galaxy LANES(galaxy)
#define night_sky LANES(night_sky)

/* Each face of the cube is cut into cells x cells, with a star in each. A star is never narrower
 * than a few samples, and dims as it is widened, so it does not flicker as the sky turns. */
LANE_FN vec3 star_layer(cube_point at, vfloat step, float cells, float size, vfloat brightness) {
    vec2 grid = {(at.s + 1) * (cells / 2), (at.t + 1) * (cells / 2)}, cell = floor2(grid);
    vuint bits = draw_bits((vuint)to_index(cell.x), (vuint)to_index(cell.y),
                           (vuint)at.face + (uint32_t)cells);
    vec2 place = {to_float((vint)bits & 255), to_float((vint)(bits >> 8) & 255)};
    vec2 gap = sub2(sub2(grid, cell), add2(scale2(place, 0.7f / 255), make2(0.15f, 0.15f)));
    vec2 border = min2(sub2(grid, cell), sub2(make2(1, 1), sub2(grid, cell)));

    /* The gap as an angle, squared, so that stars stay round towards a face's corners. */
    vfloat near = 1 / (1 + at.s * at.s + at.t * at.t), outward = gap.x * at.s + gap.y * at.t;
    vfloat angle2 = (dot2(gap, gap) - outward * outward * near) * near * (4 / (cells * cells));
    vfloat rank = to_float((vint)(bits >> 16) & 255) * (1.0f / 255);
    rank *= rank, rank *= rank;
    vfloat radius = size * (0.6f + 0.6f * rank), blurred = greater(radius, 1.7f * step);
    vfloat core = saturate(1 - angle2 / (blurred * blurred));
    vfloat resolved =
        saturate(1.5f - blurred * cells * 1.5f) * saturate(lesser(border.x, border.y) * 8);
    vec3 tint = mix3(make3(0.66f, 0.78f, 1), make3(1, 0.86f, 0.68f),
                     to_float((vint)(bits >> 24)) * (1.0f / 255));
    return scale3(tint,
                  core * core * core * (0.1f + rank) * brightness * resolved * radius / blurred);
}

/* Sets `crowding`, 0 to 1, for the faint stars. */
LANE_FN vec3 galaxy(vec3 d, vfloat step, vfloat *crowding) {
    vfloat off = dot3(d, make3(0.60f, 0.768f, 0.224f)); /* from the band's plane */
    vfloat band = saturate(1 - off * off * 4);
    *crowding = lanes(0);
    if (!any(band > 0)) return make3(0, 0, 0);
    vec2 in_plane = {dot3(d, make3(0.8f, -0.576f, -0.168f)), dot3(d, make3(0, -0.28f, 0.96f))};
    /* A stereographic map from the band's pole: seamless wherever the band shows. */
    octave at = {scale2(in_plane, 6 / greater(1 + off, 0.3f)), 6 * step};
    vfloat glow = lanes(0), dust = lanes(0);
    float height = 0.5f;
#pragma GCC unroll 2
    for (int i = 0; i < 6; i++) {
        vfloat noise = smooth_noise(at.p) * (height * sharpness(at));
        glow += noise, dust += i % 2 ? noise : -noise;
        at = next_octave(at), height *= 0.68f;
    }
    vfloat bulge = smoothstep(0.3f, 1, 0.8f * in_plane.y - 0.6f * in_plane.x);
    band *= band, band *= band;
    vfloat spine = band * band * band * band * band * band;
    vfloat lane = off * 24 + dust * 2.6f;
    vfloat clear =
        1 - 0.8f * smoothstep(0.15f, 1.1f, 0.8f / (1 + lane * lane) + dust * 0.55f) * band;
    vfloat light = greater(0.75f + 0.5f * glow, 0) * clear;
    *crowding = band * light;
    vec3 halo = scale3(make3(0.12f, 0.13f, 0.27f), band * light);
    vec3 core = mix3(make3(0.16f, 0.20f, 0.22f), make3(0.66f, 0.50f, 0.33f), bulge * bulge);
    return add3(halo, scale3(core, spine * light));
}

SKY_STEP vec3 night_sky(vec3 ray, vfloat lod) {
    vfloat length = length3(ray), step = step_of(lod, length), crowding;
    vec3 d = scale3(make3(ray.x, abs(ray.y), ray.z), 1 / length);
    vec3 light = galaxy(d, step, &crowding);
    cube_point at = point_on_cube(d);
    light = add3(light, star_layer(at, step, 11, 0.0036f, lanes(2.2f)));
    light = add3(light, star_layer(at, step, 47, 0.0022f, lanes(1.4f)));
    light = add3(light, star_layer(at, step, 131, 0.0014f, 0.3f + 1.5f * crowding));

    /* The air glows near the horizon and dims the stars there, and below it lies the same sea. */
    vfloat low = 1 / (1 + 7 * d.y);
    vec3 air = mix3(make3(0.004f, 0.008f, 0.035f), make3(0.09f, 0.14f, 0.26f), low);
    vfloat glance = 1 - saturate(-ray.y / length);
    return scale3(add3(air, scale3(light, 1 - low * low)),
                  0.15f + 0.85f * glance * glance * glance * glance);
}
