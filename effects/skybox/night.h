/* The generated night: stars, and a galaxy's band. */

/* What the layers of stars share. */
typedef struct star_field {
    vint face;
    vfloat s, t;
    vfloat near; /* the squared cosine of the angle from the face's centre */
    vfloat step, crowding;
} star_field;

/* Each face of the cube is cut into cells x cells, with a star in each. */
typedef struct star {
    vuint bits;
    vec2 within, gap; /* from the cell's corner and from its star, in cells */
} star;

LANE_FN star star_in_cell(const star_field *at, float cells) {
    vec2 grid = {fma(at->s, cells / 2, cells / 2), fma(at->t, cells / 2, cells / 2)},
         cell = floor2(grid);
    vuint number = (vuint)to_index(fma(cell.y, 256, cell.x + 0x1p16f * cells));
    vuint bits = scramble(number + ((vuint)at->face << 24));
    vec2 place = {fma(to_float((vint)bits & 255), 0.7f / 255, 0.15f),
                  fma(to_float((vint)bits & 0xff00), 0.7f / 0xff00, 0.15f)};
    return (star){bits, sub2(grid, cell), sub2(sub2(grid, cell), place)};
}

/* A star is never narrower than a few samples, and dims as it is widened, so it does not flicker
 * as the sky turns. */
#define STAR_SAMPLES 1.7f

LANE_FN vec3 star_light(const star_field *at, const star *found, float cells, float size) {
    /* The gap as an angle, squared, so that stars stay round towards a face's corners. */
    vfloat outward = found->gap.x * at->s + found->gap.y * at->t;
    vfloat angle2 = (dot2(found->gap, found->gap) - outward * outward * at->near) * at->near *
                    (4 / (cells * cells));
    vfloat rank = to_float((vint)(found->bits >> 16) & 255) * (1.0f / 255);
    rank *= rank, rank *= rank;
    vfloat radius = size * (0.6f + 0.6f * rank), blurred = greater(radius, STAR_SAMPLES * at->step);
    vfloat sharp = 1 / blurred, core = saturate(1 - angle2 * sharp * sharp);
    vec2 border = {lesser(found->within.x, 1 - found->within.x),
                   lesser(found->within.y, 1 - found->within.y)};
    vfloat resolved =
        saturate(1.5f - blurred * cells * 1.5f) * saturate(lesser(border.x, border.y) * 8);
    vec3 tint = mix3(make3(0.66f, 0.78f, 1), make3(1, 0.86f, 0.68f),
                     to_float((vint)(found->bits >> 24)) * (1.0f / 255));
    return scale3(tint, core * core * core * (0.1f + rank) * resolved * radius * sharp);
}

/* Their brightness is `usual`, and `crowded` more in the galaxy's band. */
SKY_STEP void add_stars(vec3 *restrict light, const star_field *field, int count, float cells,
                        float size, float usual, float crowded) {
    star stars[SPAN_VECTORS];
    chosen lit;
    lit.count = 0;
    FOR_EACH_VECTOR (count) stars[i] = star_in_cell(field + i, cells);
    FOR_EACH_VECTOR (count) {
        /* A shade more than the widest star, and the least angle that the gap can be. */
        vfloat widest = greater(1.2f * size, STAR_SAMPLES * field[i].step) * (cells * 0.501f);
        vfloat least = dot2(stars[i].gap, stars[i].gap) * (field[i].near * field[i].near);
        choose(&lit, i, is_less(least, widest * widest));
    }
    for (int k = 0; k < lit.count; k++) {
        const int i = lit.vectors[k];
        light[i] = add_share(light[i], star_light(field + i, stars + i, cells, size),
                             fma(field[i].crowding, crowded, usual));
    }
}

/* In its band, sets `crowding`, 0 to 1, for the faint stars. */
LANE_FN vec3 galaxy(vec3 d, vfloat step, vfloat *crowding) {
    vfloat off = dot3(d, make3(0.60f, 0.768f, 0.224f)); /* from the band's plane */
    vfloat band = saturate(1 - off * off * 5.2f);
    if (!any(band > 0)) return make3(0, 0, 0);
    vec2 in_plane = {dot3(d, make3(0.8f, -0.576f, -0.168f)), dot3(d, make3(0, -0.28f, 0.96f))};
    /* A stereographic map from the band's pole: seamless wherever the band shows. */
    octave at = {scale2(in_plane, 6 / greater(1 + off, 0.3f)), 6 * step};
    vfloat glow = lanes(0), dust = lanes(0);
    float height = 0.5f;
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        vfloat noise = smooth_noise(at.p) * (height * sharpness(at));
        glow += noise, dust += i % 2 ? noise : -noise;
        at = next_octave(at), height *= 0.68f;
    }
    vfloat bulge = ease(0.3f, 1, 0.8f * in_plane.y - 0.6f * in_plane.x);
    band *= band * band;
    vfloat cubed = band * band * band, spine = cubed * cubed;
    vfloat lane = off * 24 + dust * 2.6f;
    vfloat clear = 1 - 0.8f * ease(0.15f, 1.1f, 0.8f / (1 + lane * lane) + dust * 0.55f) * band;
    vfloat light = greater(0.75f + 0.5f * glow, 0) * clear;
    *crowding = band * light;
    vec3 halo = scale3(make3(0.12f, 0.13f, 0.27f), band * light);
    vec3 core = mix3(make3(0.16f, 0.20f, 0.22f), make3(0.66f, 0.50f, 0.33f), bulge * bulge);
    return add3(halo, scale3(core, spine * light));
}

SKY_STEP void paint_night(vec3 *restrict colors, const span *all, const sky_layer *layer) {
    star_field field[SPAN_VECTORS];
    FOR_EACH_VECTOR (all->count) {
        vec3 d = turned(&all->at[i].direction, layer);
        d.y = abs(d.y);
        cube_point at = point_on_cube(d);
        field[i] =
            (star_field){at.face, at.s, at.t, at.depth * at.depth, step_of(&all->at[i]), lanes(0)};
        colors[i] = galaxy(d, field[i].step, &field[i].crowding);
    }
    add_stars(colors, field, all->count, 11, 0.0036f, 2.2f, 0);
    add_stars(colors, field, all->count, 47, 0.0022f, 1.4f, 0);
    add_stars(colors, field, all->count, 131, 0.0014f, 0.3f, 1.5f);

    /* The air glows near the horizon and dims the stars there, and below it lies the same sea. */
    FOR_EACH_VECTOR (all->count) {
        vfloat y = all->at[i].direction.y, low = 1 / (1 + 7 * abs(y)), glance = 1 - saturate(-y);
        vec3 air = mix3(make3(0.004f, 0.008f, 0.035f), make3(0.09f, 0.14f, 0.26f), low);
        colors[i] = scale3(add_share(air, colors[i], 1 - low * low),
                           0.15f + 0.85f * glance * glance * glance * glance);
    }
}
