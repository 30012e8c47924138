/* The commonest lookup, for samplers.c: a 2D RGBA8 texture with its border.
 *
 * Here each lane reads its own two mip levels. With nothing to branch on, the processor overlaps
 * them, and it costs no more when a block's lanes are far apart or on many levels. */
#define is_photo LANES(is_photo)
#define look_up LANES(look_up)
#define photo_position LANES(photo_position)
#define photo_taps LANES(photo_taps)
#define locate LANES(locate)
#define locate_on_level LANES(locate_on_level)
#define load_taps LANES(load_taps)
#define wrapped_place LANES(wrapped_place)
#define sample_nearest LANES(sample_nearest)
#define sample_bilinear LANES(sample_bilinear)
#define sample_trilinear LANES(sample_trilinear)
#define sample_photo LANES(sample_photo)

LANE_FN bool is_photo(const frag_texture *texture) {
    return texture->shape.kind == FRAG_TEXTURE_2D && texture->border &&
           texture->level_count <= FRAG_TABLED_LEVELS;
}

LANE_FN vint look_up(const int32_t table[FRAG_TABLED_LEVELS], vint level) {
#if FRAG_LANES > 4
    const int32_t *rest = table + FRAG_TABLED_LEVELS - FRAG_LANES;
    return (vint)FRAG_(permute)(load_lanes(table), load_lanes(rest), level);
#else
    return (vint)gather(table, level);
#endif
}

/* In subtexels from the first texel's centre; `unit` is 0 to 1. */
LANE_FN vint photo_position(frag_wrap wrap, vfloat unit, vint size, bool backwards) {
    vint length = size * FRAG_SUBTEXELS, from_edge = to_index(unit * to_float(length) + 0.5f);
    vint position = (backwards ? length - from_edge : from_edge) - FRAG_SUBTEXELS / 2;
    return wrap == FRAG_WRAP_REPEAT ? position : within(position, size);
}

typedef struct photo_taps {
    FRAG_(indices) upper, lower;
    vint x, y;
} photo_taps;

/* `start` and `stride` count words from the full-size level's first texel. */
LANE_FN void locate(photo_taps *taps, frag_sampler sampler, vec2 uv, vint width, vint height,
                    vint start, vint stride) {
    taps->x = photo_position(sampler.wrap, uv.x, width, false);
    taps->y = photo_position(sampler.wrap, uv.y, height, !sampler.flip);
    vint index =
        (taps->y >> FRAG_SUBTEXEL_BITS) * stride + (start + (taps->x >> FRAG_SUBTEXEL_BITS));
    taps->upper.together = index;
    taps->lower.together = index + stride;
}

LANE_FN void locate_on_level(photo_taps *taps, const frag_texture *texture, vec2 uv, vint level) {
    vint width = lanes_int(texture->shape.width) >> level,
         height = lanes_int(texture->shape.height) >> level;
    locate(taps, texture->sampler, uv, select_int(width == 0, 1, width),
           select_int(height == 0, 1, height), look_up(texture->starts, level),
           look_up(texture->strides, level));
}

LANE_FN FRAG_(footprint) load_taps(const frag_texture *texture, const photo_taps *taps) {
    const char *texels = texture->levels[0].texels;
    return (FRAG_(footprint)){
        {FRAG_(load_pairs)(texels, taps->upper.each), FRAG_(load_pairs)(texels, taps->lower.each)},
        to_float(taps->x & (FRAG_SUBTEXELS - 1)),
        to_float(taps->y & (FRAG_SUBTEXELS - 1))};
}

LANE_FN vec2 wrapped_place(const frag_texture *texture, const vec4 *io) {
    return (vec2){wrapped(texture->sampler.wrap, io->x), wrapped(texture->sampler.wrap, io->y)};
}

LANE_FN void sample_nearest(const frag_texture *texture, vec4 *io, int count) {
    FRAG_(indices) at[FRAG_MAX_LOOKUPS];
    for (int i = 0; i < count; i++) {
        vint x = nearest_texel(texture->sampler.wrap, io[i].x, texture->shape.width, 0);
        vint y = nearest_texel(texture->sampler.wrap, io[i].y, texture->shape.height, 0);
        vint row = texture->sampler.flip ? y : texture->shape.height - 1 - y;
        at[i].together = row * texture->strides[0] + x;
    }
    for (int i = 0; i < count; i++)
        io[i] = from_bytes(FRAG_(load_pairs)(texture->levels[0].texels, at[i].each).left);
}

LANE_FN void sample_bilinear(const frag_texture *texture, vec4 *io, int count) {
    photo_taps taps[FRAG_MAX_LOOKUPS];
    for (int i = 0; i < count; i++)
        locate(&taps[i], texture->sampler, wrapped_place(texture, io + i),
               lanes_int(texture->shape.width), lanes_int(texture->shape.height), lanes_int(0),
               lanes_int(texture->strides[0]));
    for (int i = 0; i < count; i++) io[i] = FRAG_(blend_bytes)(load_taps(texture, &taps[i]));
}

LANE_FN void sample_trilinear(const frag_texture *texture, vec4 *io, int count) {
    const int last = texture->level_count - 1;
    photo_taps taps[FRAG_MAX_LOOKUPS][2];
    for (int i = 0; i < count; i++) {
        vec2 uv = wrapped_place(texture, io + i);
        vfloat lod = clamp(io[i].w, 0, (float)last);
        vint level = to_index(lod);
        locate_on_level(&taps[i][0], texture, uv, level);
        locate_on_level(&taps[i][1], texture, uv, select_int(level < last, level + 1, last));
        io[i].w = lod - to_float(level);
    }
    for (int i = 0; i < count; i++) {
        vec4 finer = FRAG_(blend_bytes)(load_taps(texture, &taps[i][0]));
        vec4 coarser = FRAG_(blend_bytes)(load_taps(texture, &taps[i][1]));
        io[i] = add4(finer, scale4(sub4(coarser, finer), io[i].w));
    }
}

/* Each works out all its addresses before it loads from any, so that no load waits. */
LANE_FN void sample_photo(const frag_texture *texture, vec4 *io, int count) {
    bool minified = false;
    for (int i = 0; i < count; i++) minified |= needs_mipmaps(texture, io[i].w);
    if (texture->sampler.filter == FRAG_FILTER_NEAREST)
        sample_nearest(texture, io, count);
    else if (minified)
        sample_trilinear(texture, io, count);
    else
        sample_bilinear(texture, io, count);
}
