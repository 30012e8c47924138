/* From coordinates to the places of texels, in any format. Places count 32-bit words, and each lane
 * may be on a mip level of its own. */

typedef struct lane_level {
    vint width, height, layers;
    vint start, stride;
} lane_level;

/* One level for all lanes, with places that count from its own first texel. */
LANE_FN lane_level level_of(const frag_texture *texture, int index) {
    const frag_texture_level *level = &texture->levels[index];
    return (lane_level){lanes_int(level->width), lanes_int(level->height), lanes_int(level->layers),
                        lanes_int(0), lanes_int(texture->strides[index])};
}

LANE_FN vint look_up(const int32_t table[FRAG_MAX_LEVELS], int count, vint index) {
#if FRAG_LANES > 4
    if (__builtin_expect(count <= 16, 1))
        return (vint)permute(load_lanes(table), load_lanes(table + 16 - FRAG_LANES), index);
#endif
    (void)count;
    return (vint)gather(table, index);
}

LANE_FN vint halved(int size, vint times) {
    vint left = lanes_int(size) >> times;
    return select_int(left == 0, 1, left);
}

LANE_FN lane_level levels_at(const frag_texture *texture, frag_texture_kind kind, vint index) {
    const frag_texture_shape *shape = &texture->shape;
    vint width = halved(shape->width, index);
    return (lane_level){width, kind == FRAG_TEXTURE_CUBE ? width : halved(shape->height, index),
                        kind == FRAG_TEXTURE_3D ? halved(shape->layers, index)
                                                : lanes_int(shape->layers),
                        look_up(texture->starts, texture->level_count, index),
                        look_up(texture->strides, texture->level_count, index)};
}

/* What is the same on all levels. */
typedef struct addressing {
    frag_format format;
    frag_texture_kind kind;
    frag_wrap wrap;
    bool upright; /* rows count against v */
    int border;   /* in texels */
    const int *offset;
} addressing;

/* A cubemap is read as an array whose borders hold what lies past each edge. */
LANE_FN addressing addressing_of(frag_format format, frag_texture_kind kind,
                                 const frag_texture *texture, const int *offset) {
    const frag_sampler sampler = texture->sampler;
    if (kind == FRAG_TEXTURE_CUBE)
        return (addressing){format, kind, FRAG_WRAP_REPEAT, false, 1, NULL};
    /* Of 2D textures only RGBA8 ones have a border. A constant 0 makes the others' code shorter. */
    int border = kind == FRAG_TEXTURE_2D && format != FRAG_RGBA8 ? 0 : texture->border;
    return (addressing){format, kind, sampler.wrap, !sampler.flip, border, offset};
}

LANE_FN vint in_words(addressing how, vint texels) {
    return (vint)((vuint)texels << __builtin_ctzll(texel_size(how.format) / 4));
}

LANE_FN vint layer_start(addressing how, lane_level level, vint layer) {
    if (how.kind == FRAG_TEXTURE_2D) return level.start;
    return level.start + layer * ((level.height + 2 * how.border) * level.stride);
}

/* Repeating and mirroring bring a finite u into 0..1. The callers clamp. */
LANE_FN vfloat wrapped(addressing how, vfloat u) {
    if (how.kind == FRAG_TEXTURE_CUBE || how.wrap == FRAG_WRAP_CLAMP) return u;
    return how.wrap == FRAG_WRAP_REPEAT ? fract(u) : abs(u - 2 * round(u * 0.5f));
}

/* An offset or a mirror could tip a u on a texel's edge into the wrong neighbour, so they start
 * from the texel's centre. */
LANE_FN vint nearest_on(addressing how, int which, vfloat u, vint texels) {
    vfloat size = to_float(texels);
    int offset = how.offset ? how.offset[which] : 0;
    if (offset || how.wrap == FRAG_WRAP_MIRROR)
        u = (floor(u * size) + ((float)offset + 0.5f)) / size;
    return to_index(clamp(wrapped(how, u) * size, 0, size - 1));
}

LANE_FN vint array_layer(addressing how, lane_level level, vfloat z) {
    if (how.kind == FRAG_TEXTURE_CUBE) return (vint)z; /* the face, as an int */
    return to_index(clamp(round(z), 0, to_float(level.layers - 1)));
}

LANE_FN vint texel_place(addressing how, lane_level level, vint x, vint y, vint layer) {
    vint row = how.upright ? level.height - 1 - y : y;
    return layer_start(how, level, layer) + row * level.stride + in_words(how, x);
}

LANE_FN vint locate_nearest(addressing how, lane_level level, const vec4 *at) {
    vint layer = how.kind == FRAG_TEXTURE_3D ? nearest_on(how, 2, at->z, level.layers)
                                             : array_layer(how, level, at->z);
    return texel_place(how, level, nearest_on(how, 0, at->x, level.width),
                       nearest_on(how, 1, at->y, level.height), layer);
}

/* In subtexels from the centre of the first texel in memory. Only repeating goes past the outer
 * texels' centres. */
LANE_FN vint position_on(addressing how, int which, vfloat u, vint size) {
    enum { HALF = FRAG_SUBTEXELS / 2 };
    if (how.offset) u += (float)how.offset[which] / to_float(size);
    vint length = size * FRAG_SUBTEXELS;
    vfloat far = wrapped(how, u) * to_float(length) + 0.5f;
    vint from_edge = to_index(
        how.wrap == FRAG_WRAP_REPEAT ? greater(far, 0) : clamp(far, HALF, to_float(length - HALF)));
    return which == 1 && how.upright ? length - HALF - from_edge : from_edge - HALF;
}

/* The two texels around a position, where there is no border. */
typedef struct axis {
    vint first, second;
} axis;

LANE_FN axis axis_at(frag_wrap wrap, vint position, vint size) {
    vint index = position >> FRAG_SUBTEXEL_BITS, next = index + 1;
    if (wrap != FRAG_WRAP_REPEAT) return (axis){index, select_int(next < size, next, index)};
    return (axis){select_int(index < 0, size - 1, index), select_int(next < size, next, 0)};
}

/* The 2x2 texels around a position. */
typedef struct taps {
    lane_indices corners[2][2]; /* by row, and then by column */
    vint x, y;                  /* the position */
    bool paired;                /* each right texel follows the left one in memory */
} taps;

LANE_FN void locate_in_layer(taps *to, addressing how, lane_level level, vint x, vint y,
                             vint layer) {
    const vint start = layer_start(how, level, layer);
    vint upper, lower, to_right = in_words(how, lanes_int(1));
    if (how.border) {
        upper = (y >> FRAG_SUBTEXEL_BITS) * level.stride +
                (start + in_words(how, x >> FRAG_SUBTEXEL_BITS));
        lower = upper + level.stride;
    } else {
        axis across = axis_at(how.wrap, x, level.width), down = axis_at(how.wrap, y, level.height);
        vint left = start + in_words(how, across.first);
        upper = down.first * level.stride + left, lower = down.second * level.stride + left;
        to_right = in_words(how, across.second - across.first);
    }
    to->x = x, to->y = y;
    to->corners[0][0].together = upper, to->corners[1][0].together = lower;
    to->paired = how.format == FRAG_RGBA8 && (how.border || !any(to_right != 1));
    if (to->paired) return;
    to->corners[0][1].together = upper + to_right, to->corners[1][1].together = lower + to_right;
}

/* Only a 3D texture has a second layer to read. */
typedef struct footprint {
    taps layers[2];
    vint z;
} footprint;

LANE_FN void locate_linear(footprint *to, addressing how, lane_level level, const vec4 *at) {
    vint x = position_on(how, 0, at->x, level.width), y = position_on(how, 1, at->y, level.height);
    if (how.kind != FRAG_TEXTURE_3D) {
        locate_in_layer(to->layers, how, level, x, y, array_layer(how, level, at->z));
        return;
    }
    to->z = position_on(how, 2, at->z, level.layers);
    axis deep = axis_at(how.wrap, to->z, level.layers);
    locate_in_layer(to->layers, how, level, x, y, deep.first);
    locate_in_layer(to->layers + 1, how, level, x, y, deep.second);
}
