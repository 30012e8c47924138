/* The byte primitives of image/byte_lanes.h, for AVX2. */
LANE_FN vbyte min_bytes(vbyte a, vbyte b) { return (vbyte)_mm256_min_epu8((__m256i)a, (__m256i)b); }

LANE_FN uint64_t equal_bits(vbyte a, vbyte b) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)(a == b));
}

LANE_FN vuint sum_bytes(vbyte a) { return (vuint)_mm256_sad_epu8((__m256i)a, (__m256i){0}); }

LANE_FN vuint weigh_bytes(vbyte a, vbyte weights) {
    return (vuint)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)a, (__m256i)weights),
                                    _mm256_set1_epi16(1));
}

LANE_FN vbyte drop_alpha(vbyte a, bool deep) {
    return (vbyte)_mm256_shuffle_epi8(
        (__m256i)a, _mm256_broadcastsi128_si256(_mm_loadu_si128(rgb_order(deep))));
}

/* A shuffle reaches only 16 bytes. So the entries from -16 to 15, where nearly all filtered bytes
 * fall, are kept as planes of low and high bytes, and the few others are fetched one by one. */
typedef struct lookup_table {
    vbyte positive[2], negative[2];
    const uint16_t *entries;
} lookup_table;

LANE_FN void prepare_table(lookup_table *table, const uint16_t entries[256]) {
    table->entries = entries;
    for (int plane = 0; plane < 2; plane++) {
        for (int i = 0; i < 32; i++) {
            table->positive[plane][i] = (uint8_t)(entries[i % 16] >> 8 * plane);
            table->negative[plane][i] = (uint8_t)(entries[240 + i % 16] >> 8 * plane);
        }
    }
}

LANE_FN void look_up(vshort entries[2], const lookup_table *table, vbyte a) {
    /* Unpacking works within each half, so the middle quarters swap first. */
    __m256i index = _mm256_permute4x64_epi64((__m256i)a, 0xd8), planes[2];
    for (int i = 0; i < 2; i++)
        planes[i] = _mm256_shuffle_epi8((__m256i)table->positive[i], index) |
                    _mm256_shuffle_epi8((__m256i)table->negative[i], (__m256i)((vbyte)index ^ 128));
    entries[0] = (vshort)_mm256_unpacklo_epi8(planes[0], planes[1]);
    entries[1] = (vshort)_mm256_unpackhi_epi8(planes[0], planes[1]);
    uint32_t far = ~(uint32_t)equal_bits((a + 16) & 0xe0, (vbyte){0});
    for (; far; far &= far - 1) {
        int i = __builtin_ctz(far);
        memcpy((char *)entries + 2 * i, &table->entries[a[i]], 2);
    }
}

LANE_FN vint load_shorts(const void *from) {
    return (vint)_mm256_cvtepi16_epi32(_mm_loadu_si128(from));
}

LANE_FN vuint pack_levels(vint a, vint b, vint c, vint d) {
    __m256i planes = _mm256_packus_epi16(_mm256_packs_epi32((__m256i)a, (__m256i)b),
                                         _mm256_packs_epi32((__m256i)c, (__m256i)d));
    return (vuint)_mm256_shuffle_epi8(planes, (__m256i)TRANSPOSE_BYTES);
}
