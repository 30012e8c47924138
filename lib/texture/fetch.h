/* texelFetch. A lookup's four vectors hold ints: x, y, the layer and the mip level. Any kind of
 * texture may be read as an array. */

LANE_FN vmask is_below(vfloat index, vint size) { return as_uint(index) < (vuint)size; }

/* The lanes that lie outside the level get zeros. `colors` may be `at`. */
LANE_FN void fetch_level(frag_format format, frag_texture_kind kind, const frag_texture *texture,
                         int index, const vec4 *at, vec4 *colors, int count) {
    const addressing how = addressing_of(format, kind, texture, NULL);
    const lane_level level = level_of(texture, index);
    lane_indices places[FRAG_MAX_LOOKUPS];
    vmask inside[FRAG_MAX_LOOKUPS];
    FOR_EACH_LOOKUP {
        inside[i] = is_below(at[i].x, level.width) & is_below(at[i].y, level.height) &
                    is_below(at[i].z, level.layers);
        places[i].together = texel_place(how, level, (vint)at[i].x & inside[i],
                                         (vint)at[i].y & inside[i], (vint)at[i].z & inside[i]);
    }
    FOR_EACH_LOOKUP {
        vec4 color = load_texels(format, texture->levels[index].texels, places + i, how.border);
        colors[i] = select4(inside[i], color, make4(0, 0, 0, 0));
    }
}

static __attribute__((noinline)) void fetch_mixed_levels(const frag_texture *texture, vec4 *io) {
    vec4 color = make4(0, 0, 0, 0), found;
    for (int index = 0; index < texture->level_count; index++) {
        vmask here = (vint)io->w == index;
        if (!any(here)) continue;
        fetch_level(texel_format(texture), FRAG_TEXTURE_ARRAY, texture, index, io, &found, 1);
        color = select4(here, found, color);
    }
    *io = color;
}

LANE_FN void fetch_as(frag_format format, frag_texture_kind kind, const frag_texture *texture,
                      vec4 *io, int count) {
    if (is_buffer(format, kind, texture)) {
        const frag_texture_level level = texture->levels[0];
        for (; index_block(&level, io); io++)
            if (--count == 0) return;
    }
    vint levels = lanes_int(0);
    FOR_EACH_LOOKUP
        levels |= (vint)io[i].w;
    if (any_bits(levels))
        FOR_EACH_LOOKUP
            fetch_mixed_levels(texture, io + i);
    else
        fetch_level(format, kind, texture, 0, io, io, count);
}
