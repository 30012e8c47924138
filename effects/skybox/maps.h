/* Reading the cubemaps. */

/* The area that a pixel covers on a face goes as 1 / depth^3, so no derivatives are needed. */
LANE_FN vfloat map_lod(const sky_layer *layer, vfloat depth, vfloat lod) {
    return lod + layer->texel_lod - scaled_log2(depth, 1.5f);
}

/* Any map, through the library. Most skies are 8-bit, filtered and seen directly, and the rest of
 * this file is for those. */
SKY_STEP void sample_map(vec3 *restrict colors, const span *all, const sky_layer *layer) {
    vec4 io[SPAN_VECTORS];
    FOR_EACH_VECTOR (all->count) {
        vec3 ray = turned(&all->at[i].ray, layer);
        io[i] = with_alpha(ray, map_lod(layer, point_on_cube(ray).depth, all->at[i].lod));
    }
    for (int i = 0, left = all->count; left > 0; i += FRAG_MAX_LOOKUPS, left -= FRAG_MAX_LOOKUPS)
        layer->map.samplers->by_level[FRAG_TARGET](
            &layer->map, NULL, io + i, left < FRAG_MAX_LOOKUPS ? left : FRAG_MAX_LOOKUPS);
    FOR_EACH_VECTOR (all->count) colors[i] = (vec3){io[i].x, io[i].y, io[i].z};
}

typedef struct map_point {
    vint face;
    vfloat s, t, depth;
} map_point;

SKY_STEP void find_anywhere(map_point *restrict points, const span *all, const sky_layer *layer) {
    FOR_EACH_VECTOR (all->count) {
        cube_point at = point_on_map(&layer->map, turned(&all->at[i].ray, layer));
        points[i] = (map_point){at.face, at.s, at.t, at.depth};
    }
}

LANE_FN bool find_on_axis(map_point *restrict points, const span *all, const sky_layer *layer,
                          int axis, int face) {
    const float out = face % 2 ? -1 : 1;
    vbool inside = is_equal(0, 0);
    FOR_EACH_VECTOR (all->count) {
        vec3 d = turned(&all->at[i].ray, layer);
        vfloat depth = out * (axis == 0 ? d.x : axis == 1 ? d.y : d.z), reach = 1 / depth;
        vfloat across = axis == 0 ? -out * d.z : axis == 1 ? d.x : out * d.x;
        vfloat down = axis == 1 ? out * d.z : -d.y;
        inside &= is_less(abs(across), depth) & is_less(abs(down), depth);
        points[i] = (map_point){lanes_int(face), across * reach, down * reach, depth};
    }
    return all(inside);
}

/* A span mostly lies on one face, which spares each lane the choice. False if it does not. */
SKY_STEP bool find_on_one_face(map_point *restrict points, const span *all,
                               const sky_layer *layer) {
    int face = point_on_cube(turned(&all->at[0].ray, layer)).face[0];
    return face < 2   ? find_on_axis(points, all, layer, 0, face)
           : face < 4 ? find_on_axis(points, all, layer, 1, face)
                      : find_on_axis(points, all, layer, 2, face);
}

/* Starts fetching the texels of the block below, whose turn comes after this row's. A turned view
 * walks across rows of texels, which the processor's own prefetching does not follow. */
LANE_FN void prefetch_next_row(plane faces, const position *at) {
    /* Go on down the block's left column, from its top lane through lane 0, for three or four
     * pixels. */
    enum { TOP = FRAG_LANES == 16 ? 10 : 2, STEPS = FRAG_LANES == 16 ? 1 : 4 };
    const volatile int32_t *x = at->x.each, *y = at->y.each;
    ptrdiff_t column = (x[0] * (1 + STEPS) - x[TOP] * STEPS) >> FRAG_SUBTEXEL_BITS;
    ptrdiff_t row = (y[0] * (1 + STEPS) - y[TOP] * STEPS) >> FRAG_SUBTEXEL_BITS;
#pragma GCC unroll 4
    for (int i = -1; i < 3; i++) prefetch_near(faces.texels, (row + i) * faces.stride + column * 4);
}

/* With `lods`, each lane adds as much of this level as its own is near it. */
LANE_FN void read_level(vec3 *restrict colors, int count, const frag_texture *map, int index,
                        const map_point *points, const vfloat *lods) {
    const plane faces = plane_of(&map->levels[index]);
    position positions[SPAN_VECTORS];
    FOR_EACH_VECTOR (count)
        positions[i] = position_on(faces, points[i].face, points[i].s, points[i].t);
    window windows[SPAN_VECTORS];
    FOR_EACH_VECTOR (count) {
        find_window(&windows[i], faces, &positions[i]);
        if (i % (16 / FRAG_LANES) == 0) prefetch_next_row(faces, &positions[i]);
    }
    FOR_EACH_VECTOR (count) {
        vfloat weight = lods ? greater(1 - abs(lods[i] - (float)index), 0) : lanes(1);
        if (lods && !any(is_less(0, weight))) continue;
        vec3 color = rgb(filter_plane(faces, &positions[i], &windows[i]));
        colors[i] = lods ? add_share(colors[i], color, weight) : color;
    }
}

/* False, having done nothing, if every lane needs only the full size. */
SKY_STEP bool blend_levels(vec3 *restrict colors, const span *all, const sky_layer *layer,
                           const map_point *points) {
    vfloat lods[SPAN_VECTORS], coarsest = lanes(0), finest = lanes(FRAG_MAX_LEVELS);
    FOR_EACH_VECTOR (all->count) {
        lods[i] = clamp(map_lod(layer, points[i].depth, all->at[i].lod), 0,
                        (float)(layer->map.level_count - 1));
        coarsest = greater(coarsest, lods[i]), finest = lesser(finest, lods[i]);
    }
    if (!any(coarsest > 0)) return false;
    FOR_EACH_VECTOR (all->count) colors[i] = make3(0, 0, 0);
    for (int level = 0; any(coarsest > (float)(level - 1)); level++)
        if (any(finest < (float)(level + 1)))
            read_level(colors, all->count, &layer->map, level, points, lods);
    return true;
}

SKY_STEP void paint_map(vec3 *restrict colors, const span *all, const sky_layer *layer) {
    const frag_sampler sampler = layer->map.sampler;
    if (all->scattered || layer->map.shape.format != FRAG_RGBA8 ||
        sampler.filter == FRAG_FILTER_NEAREST) {
        sample_map(colors, all, layer);
        return;
    }
    map_point points[SPAN_VECTORS];
    if (sampler.flip || !find_on_one_face(points, all, layer)) find_anywhere(points, all, layer);
    if (sampler.filter == FRAG_FILTER_TRILINEAR && blend_levels(colors, all, layer, points)) return;
    read_level(colors, all->count, &layer->map, 0, points, NULL);
}
