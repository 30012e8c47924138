/* Shadow samplers, which compare each texel with a reference and then filter the results
 * (percentage-closer filtering). They read the full-size level, and of a colour its red. */

static __attribute__((noinline)) vfloat load_reds(frag_format format, const char *texels,
                                                  const lane_indices *at) {
    return load_texels(format, texels, at, false).x;
}

/* The left and right texel in one row of the taps. */
LANE_FN vec2 load_tap_row(frag_format format, const char *texels, const taps *at, int row) {
    const lane_indices *left = at->corners[row];
    lane_indices right = {at->paired ? left->together + 1 : left[1].together};
    if (format != FRAG_DEPTH32F || any(right.together != left->together + 1))
        return (vec2){load_reds(format, texels, left), load_reds(format, texels, &right)};
    vuint a = FRAG_(load_half)(texels, left->each), b = FRAG_(load_half)(texels, left->each + 2);
    return (vec2){(vfloat)shuffle(a, b, FRAG_FIRST_WORD), (vfloat)shuffle(a, b, FRAG_SECOND_WORD)};
}

/* The weights are multiples of 1/256, so every sum is exact. */
LANE_FN vfloat filter_comparisons(frag_format format, frag_comparison test, const char *texels,
                                  const taps *at, vfloat reference) {
    const vfloat across = share_of(at->x);
    vfloat rows[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        vec2 depths = load_tap_row(format, texels, at, i);
        rows[i] = select(passes(test, reference, depths.x), 1 - across, 0) +
                  select(passes(test, reference, depths.y), across, 0);
    }
    return rows[0] + (rows[1] - rows[0]) * share_of(at->y);
}

/* A shadow map is large and has no mipmaps, so most of its cost is cache misses. A scene is drawn
 * in tiles from left to right, so the first quad's gradient predicts what the next tile reads. */
LANE_FN void prefetch_next_tile(const frag_texture_level *level, const taps *at) {
    enum { AHEAD = 64 };
    const ptrdiff_t x = (at->x[0] + (ptrdiff_t)(at->x[1] - at->x[0]) * AHEAD) >> FRAG_SUBTEXEL_BITS;
    const ptrdiff_t y = (at->y[0] + (ptrdiff_t)(at->y[1] - at->y[0]) * AHEAD) >> FRAG_SUBTEXEL_BITS;
    prefetch_near(level->texels, y * level->stride + x * 4);
    prefetch_near(level->texels, (y + 1) * level->stride + x * 4);
}

/* `io` holds the coordinates and the reference, and gets the result in its x. */
LANE_FN void sample_shadow(addressing how, const frag_texture *texture, vec4 *io, int count) {
    const frag_sampler sampler = texture->sampler;
    const frag_comparison test = sampler.comparison ? sampler.comparison : FRAG_IF_LESS_EQUAL;
    const lane_level level = level_of(texture, 0);
    const char *texels = texture->levels[0].texels;
    if (sampler.filter == FRAG_FILTER_NEAREST) {
        FOR_EACH_LOOKUP {
            lane_indices at = {locate_nearest(how, level, io + i)};
            io[i].x = select(passes(test, io[i].w, load_reds(how.format, texels, &at)), 1, 0);
        }
        return;
    }
    footprint at[FRAG_MAX_LOOKUPS];
    FOR_EACH_LOOKUP {
        locate_linear(at + i, how, level, io + i);
        if (how.format == FRAG_DEPTH32F && how.kind == FRAG_TEXTURE_2D)
            prefetch_next_tile(texture->levels, at[i].layers);
    }
    FOR_EACH_LOOKUP
        io[i].x = filter_comparisons(how.format, test, texels, at[i].layers, io[i].w);
}
