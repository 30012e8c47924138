/* The byte primitives of image/byte_lanes.h, in vector extensions alone. */
LANE_FN vbyte min_bytes(vbyte a, vbyte b) { return select_bytes(a < b, a, b); }

/* The product adds a word's eight bytes into its top one. */
LANE_FN uint64_t equal_bits(vbyte a, vbyte b) {
    vlong bits = (vlong)(a == b) & 0x8040201008040201;
    return (bits[0] * 0x0101010101010101) >> 56 | (bits[1] * 0x0101010101010101) >> 56 << 8;
}

LANE_FN vuint sum_shorts(vshort a) { return ((vuint)a & 0xffff) + ((vuint)a >> 16); }

LANE_FN vuint sum_bytes(vbyte a) { return sum_shorts(((vshort)a & 255) + ((vshort)a >> 8)); }

LANE_FN vuint weigh_bytes(vbyte a, vbyte weights) {
    vshort x = (vshort)a, w = (vshort)weights;
    return sum_shorts((x & 255) * (w & 255) + (x >> 8) * (w >> 8));
}

/* By shifts, as a processor may have no byte shuffle. */
LANE_FN vbyte drop_alpha(vbyte a, bool deep) {
    vlong words = (vlong)a;
    vlong six = deep ? words & 0xffffffffffff : (words & 0xffffff) | (words >> 8 & 0xffffff000000);
    return (vbyte)((vlong){six[0], six[1] >> 16} | (vlong){six[1] << 48, 0});
}

typedef struct lookup_table {
    const uint16_t *entries;
} lookup_table;

LANE_FN void prepare_table(lookup_table *table, const uint16_t entries[256]) {
    table->entries = entries;
}

LANE_FN void look_up(vshort entries[2], const lookup_table *table, vbyte a) {
    const uint16_t *all = table->entries;
#pragma GCC unroll 2
    for (int half = 0, i = 0; half < 2; half++, i += 8)
        entries[half] = (vshort){all[a[i]],     all[a[i + 1]], all[a[i + 2]], all[a[i + 3]],
                                 all[a[i + 4]], all[a[i + 5]], all[a[i + 6]], all[a[i + 7]]};
}

LANE_FN vint load_shorts(const void *from) {
    return (vint)zip_shorts((i16x8){0}, (i16x8)load_half(from)) >> 16;
}

LANE_FN vuint pack_levels(vint a, vint b, vint c, vint d) {
    return (vuint)(clamp_levels((vsigned)pair_even(a, c)) | clamp_levels((vsigned)pair_even(b, d))
                                                                << 8);
}
