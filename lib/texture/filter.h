/* Filtering one mip level, for samplers.c: wrapping, and loading and blending any format. */
#define axis LANES(axis)
#define texel_index LANES(texel_index)
#define load_floats LANES(load_floats)
#define to_halves LANES(to_halves)
#define from_halves LANES(from_halves)
#define from_bytes LANES(from_bytes)
#define load_texels LANES(load_texels)
#define wrapped LANES(wrapped)
#define nearest_on LANES(nearest_on)
#define nearest_texel LANES(nearest_texel)
#define axis_at LANES(axis_at)
#define position_on LANES(position_on)
#define axis_for LANES(axis_for)
#define blend LANES(blend)
#define tidy_blends LANES(tidy_blends)
#define filter_wide LANES(filter_wide)
#define within LANES(within)
#define filter_layer LANES(filter_layer)
#define filter_cube LANES(filter_cube)
#define filter_flat LANES(filter_flat)
#define needs_mipmaps LANES(needs_mipmaps)

LANE_FN bool needs_mipmaps(const frag_texture *texture, vfloat lod) {
    return texture->sampler.filter == FRAG_FILTER_TRILINEAR && any(lod > 0);
}

/* In 32-bit words from the level's first texel. Rows run on through the layers. */
LANE_FN vint texel_index(frag_format format, ptrdiff_t stride, vint x, vint row) {
    return row * (int)(stride / 4) + x * (int)(texel_size(format) / 4);
}

/* One load a texel, and then a 4x4 transpose within each group of four lanes. */
#define LOW_PAIRS(i) (((i) & ~3) + ((i) >> 1 & 1) + ((i)&1) * FRAG_LANES)
#define HIGH_PAIRS(i) (LOW_PAIRS(i) + 2)

LANE_FN vec4 load_floats(const char *texels, vint index) {
    FRAG_(indices) at = {index};
    vfloat t0 = load_every_fourth(texels, at.each), t1 = load_every_fourth(texels, at.each + 1);
    vfloat t2 = load_every_fourth(texels, at.each + 2), t3 = load_every_fourth(texels, at.each + 3);
    vfloat rg02 = shuffle(t0, t2, LOW_PAIRS), ba02 = shuffle(t0, t2, HIGH_PAIRS);
    vfloat rg13 = shuffle(t1, t3, LOW_PAIRS), ba13 = shuffle(t1, t3, HIGH_PAIRS);
    return (vec4){shuffle(rg02, rg13, LOW_PAIRS), shuffle(rg02, rg13, HIGH_PAIRS),
                  shuffle(ba02, ba13, LOW_PAIRS), shuffle(ba02, ba13, HIGH_PAIRS)};
}

DEFINE_HALVES(LANE_FN, to_halves, from_halves, vfloat, vint)

LANE_FN vec4 from_bytes(vuint word) {
    vec4 levels = {to_float((vint)word & 0xff), to_float((vint)(word >> 8) & 0xff),
                   to_float((vint)(word >> 16) & 0xff), to_float((vint)(word >> 24))};
    return scale4(levels, 1.0f / 255);
}

LANE_FN vec4 load_texels(frag_format format, const char *texels, vint index) {
    if (format == FRAG_RGBA32F) return load_floats(texels, index);
    if (format == FRAG_RGBA8) return from_bytes(gather(texels, index));
    FRAG_(indices) at = {index};
    FRAG_(texel_pair) words = FRAG_(load_pairs)(texels, at.each);
    if (format == TEXEL_HALVES)
        return (vec4){from_halves((vint)words.left), from_halves((vint)(words.left >> 16)),
                      from_halves((vint)words.right), from_halves((vint)(words.right >> 16))};
    vec4 levels = {to_float((vint)words.left & 0xffff), to_float((vint)(words.left >> 16)),
                   to_float((vint)words.right & 0xffff), to_float((vint)(words.right >> 16))};
    return scale4(levels, 1.0f / 65535);
}

/* Into 0..1, NaN included. */
LANE_FN vfloat wrapped(frag_wrap wrap, vfloat u) {
    if (wrap == FRAG_WRAP_REPEAT) return greater(fract(u), 0);
    return saturate(wrap == FRAG_WRAP_MIRROR ? abs(u - 2 * round(u * 0.5f)) : u);
}

LANE_FN vint nearest_on(vfloat unit, int size) {
    return to_index(lesser(unit * (float)size, (float)(size - 1)));
}

/* An offset or a mirror could tip a u on a texel's edge into the wrong neighbour, so they start
 * from the texel's centre. */
LANE_FN vint nearest_texel(frag_wrap wrap, vfloat u, int size, int offset) {
    if (offset || wrap == FRAG_WRAP_MIRROR)
        u = (floor(u * (float)size) + ((float)offset + 0.5f)) / (float)size;
    return nearest_on(wrapped(wrap, u), size);
}

/* The two texels around a position, and the second one's share in subtexels. */
typedef struct axis {
    vint first, second, share;
} axis;

LANE_FN axis axis_at(vint position) {
    vint index = position >> FRAG_SUBTEXEL_BITS;
    return (axis){index, index + 1, position & (FRAG_SUBTEXELS - 1)};
}

/* In subtexels from the first texel's centre. `backwards` counts from the other end. */
LANE_FN vint position_on(vfloat unit, int size, bool backwards) {
    vint from_edge = to_index(unit * ((float)size * FRAG_SUBTEXELS) + 0.5f);
    return backwards ? size * FRAG_SUBTEXELS - FRAG_SUBTEXELS / 2 - from_edge
                     : from_edge - FRAG_SUBTEXELS / 2;
}

LANE_FN axis axis_for(frag_wrap wrap, vint position, int size) {
    axis on = axis_at(position);
    bool repeats = wrap == FRAG_WRAP_REPEAT;
    on.first = select_int(on.first < 0, repeats ? size - 1 : 0, on.first);
    on.second = select_int(on.second >= size, repeats ? 0 : size - 1, on.second);
    return on;
}

/* With no share, b does not count even if it is not finite: a buffer read at its texels' centres
 * gives back what was stored. */
LANE_FN vec4 blend(vec4 a, vec4 b, vint share) {
    vec4 moved = add4(a, scale4(sub4(b, a), to_float(share) * (1.0f / FRAG_SUBTEXELS)));
#if defined(__clang__)
    /* Otherwise it moves the choice into the sum, and adding zero changes a signalling NaN. */
    moved = tidy_nan4(moved);
#endif
    return select4(share != 0, moved, a);
}

/* Processors make different NaNs, and a shader can see their bits. */
LANE_FN vec4 tidy_blends(frag_format format, vec4 color, vmask blended) {
    if (format < FRAG_RGBA32F || !any(is_nan((color.x + color.y) + (color.z + color.w))))
        return color;
    return select4(blended, tidy_nan4(color), color);
}

LANE_FN vec4 filter_wide(frag_format format, const frag_texture_level *level, axis x, axis y) {
    const char *texels = level->texels;
    vint corner = texel_index(format, level->stride, x.first, y.first);
    vec4 color = load_texels(format, texels, corner);
    if (!any((x.share | y.share) != 0)) return color;
    vint right = texel_index(format, 0, x.second - x.first, lanes_int(0));
    vint below = texel_index(format, level->stride, x.first, y.second);
    color = blend(color, load_texels(format, texels, corner + right), x.share);
    vec4 lower = blend(load_texels(format, texels, below),
                       load_texels(format, texels, below + right), x.share);
    return tidy_blends(format, blend(color, lower, y.share), (x.share | y.share) != 0);
}

/* A position held between the first and the last texel's centre. */
LANE_FN vint within(vint position, vint size) {
    position = select_int(position < 0, 0, position);
    vint last = (size - 1) * FRAG_SUBTEXELS;
    return select_int(position > last, last, position);
}

LANE_FN vec4 filter_layer(frag_format format, const frag_texture *texture,
                          const frag_texture_level *level, vint across, vint down, vint layer) {
    const frag_wrap wrap = texture->sampler.wrap;
    const int border = texture->border, rows = layer_rows(texture, level) * level->layers;
    vint top = layer * layer_rows(texture, level);
    /* Two positions must add up within an int. */
    if (format == FRAG_RGBA8 && rows < 1 << 21 &&
        (border || !any(((vuint)across >= (uint32_t)(level->width - 1) * FRAG_SUBTEXELS) |
                        ((vuint)down >= (uint32_t)(level->height - 1) * FRAG_SUBTEXELS)))) {
        if (wrap != FRAG_WRAP_REPEAT)
            across = within(across, lanes_int(level->width)),
            down = within(down, lanes_int(level->height));
        FRAG_(plane)
        plane = {level->texels - border * (level->stride + 4), level->stride,
                 level->width + 2 * border, rows};
        FRAG_(position)
        position = {{across + border * FRAG_SUBTEXELS}, {down + (top + border) * FRAG_SUBTEXELS}};
        return filter_bytes(plane, &position);
    }
    axis x = axis_for(wrap, across, level->width), y = axis_for(wrap, down, level->height);
    y.first += top, y.second += top;
    if (format != FRAG_RGBA8) return filter_wide(format, level, x, y);
    FRAG_(footprint) at = {.right_share = to_float(x.share), .second_share = to_float(y.share)};
    for (int i = 0; i < 2; i++) {
        vint row = texel_index(format, level->stride, lanes_int(0), i ? y.second : y.first);
        at.rows[i].left = gather(level->texels, row + x.first);
        at.rows[i].right = gather(level->texels, row + x.second);
    }
    return FRAG_(blend_bytes)(at);
}

LANE_FN vec4 filter_cube(frag_format format, const frag_texture *texture, int index,
                         cube_point at) {
    const frag_texture_level *level = &texture->levels[index];
    int size = level->width;
    vint top = at.face * (size + 2);
    if (texture->sampler.filter == FRAG_FILTER_NEAREST) {
        vint x = nearest_on(at.s * 0.5f + 0.5f, size), y = nearest_on(at.t * 0.5f + 0.5f, size);
        return load_texels(format, level->texels, texel_index(format, level->stride, x, top + y));
    }
    if (format == FRAG_RGBA8) {
        FRAG_(position) position = position_on_faces(level, at.face, at.s, at.t);
        return filter_bytes(plane_of_faces(level), &position);
    }
    return filter_wide(format, level, axis_at(FRAG_(face_position)(at.s, size) - FRAG_SUBTEXELS),
                       axis_at(FRAG_(face_position)(at.t, size) + (top - 1) * FRAG_SUBTEXELS));
}

/* Any kind but a cubemap. */
LANE_FN vec4 filter_flat(frag_format format, frag_texture_kind kind, const frag_texture *texture,
                         int index, vec3 p, const int *offset) {
    const frag_texture_level *level = &texture->levels[index];
    const frag_sampler sampler = texture->sampler;
    vint layer = kind == FRAG_TEXTURE_ARRAY
                     ? to_index(clamp(p.z + 0.5f, 0, (float)(level->layers - 1)))
                     : lanes_int(0);
    if (sampler.filter == FRAG_FILTER_NEAREST) {
        vint x = nearest_texel(sampler.wrap, p.x, level->width, offset ? offset[0] : 0);
        vint y = nearest_texel(sampler.wrap, p.y, level->height, offset ? offset[1] : 0);
        if (kind == FRAG_TEXTURE_3D)
            layer = nearest_texel(sampler.wrap, p.z, level->layers, offset ? offset[2] : 0);
        vint row = layer * layer_rows(texture, level) + (sampler.flip ? y : level->height - 1 - y);
        return load_texels(format, level->texels, texel_index(format, level->stride, x, row));
    }
    if (offset) {
        p.x += (float)offset[0] / (float)level->width;
        p.y += (float)offset[1] / (float)level->height;
        if (kind == FRAG_TEXTURE_3D) p.z += (float)offset[2] / (float)level->layers;
    }
    p = (vec3){wrapped(sampler.wrap, p.x), wrapped(sampler.wrap, p.y),
               kind == FRAG_TEXTURE_3D ? wrapped(sampler.wrap, p.z) : p.z};
    vint x = position_on(p.x, level->width, false),
         y = position_on(p.y, level->height, !sampler.flip);
    if (kind != FRAG_TEXTURE_3D) return filter_layer(format, texture, level, x, y, layer);
    axis z = axis_for(sampler.wrap, position_on(p.z, level->layers, false), level->layers);
    vec4 color = blend(filter_layer(format, texture, level, x, y, z.first),
                       filter_layer(format, texture, level, x, y, z.second), z.share);
    return tidy_blends(format, color, z.share != 0);
}
