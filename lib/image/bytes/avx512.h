/* The byte primitives of image/byte_lanes.h, for AVX-512 without VBMI. */
LANE_FN vbyte min_bytes(vbyte a, vbyte b) { return (vbyte)_mm512_min_epu8((__m512i)a, (__m512i)b); }

LANE_FN uint64_t equal_bits(vbyte a, vbyte b) {
    return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
}

LANE_FN vuint sum_bytes(vbyte a) { return (vuint)_mm512_sad_epu8((__m512i)a, (__m512i){0}); }

LANE_FN vuint weigh_bytes(vbyte a, vbyte weights) {
    return (vuint)_mm512_madd_epi16(_mm512_maddubs_epi16((__m512i)a, (__m512i)weights),
                                    _mm512_set1_epi16(1));
}

LANE_FN vbyte drop_alpha(vbyte a, bool deep) {
    return (vbyte)_mm512_shuffle_epi8((__m512i)a,
                                      _mm512_broadcast_i32x4(_mm_loadu_si128(rgb_order(deep))));
}

typedef struct lookup_table {
    __m512i parts[8];
} lookup_table;

LANE_FN void prepare_table(lookup_table *table, const uint16_t entries[256]) {
    memcpy(table, entries, sizeof *table);
}

/* One permutation reaches 64 entries, and an index's top two bits pick among four of them. */
LANE_FN vshort look_up_half(const __m512i *parts, __m256i bytes) {
    __m512i index = _mm512_cvtepu8_epi16(bytes);
    __mmask32 odd = _mm512_test_epi16_mask(index, _mm512_set1_epi16(64));
    __m512i low = _mm512_mask_blend_epi16(odd, _mm512_permutex2var_epi16(parts[0], index, parts[1]),
                                          _mm512_permutex2var_epi16(parts[2], index, parts[3]));
    __m512i high =
        _mm512_mask_blend_epi16(odd, _mm512_permutex2var_epi16(parts[4], index, parts[5]),
                                _mm512_permutex2var_epi16(parts[6], index, parts[7]));
    return (vshort)_mm512_mask_blend_epi16(_mm256_movepi8_mask(bytes), low, high);
}

LANE_FN void look_up(vshort entries[2], const lookup_table *table, vbyte a) {
    entries[0] = look_up_half(table->parts, _mm512_castsi512_si256((__m512i)a));
    entries[1] = look_up_half(table->parts, _mm512_extracti64x4_epi64((__m512i)a, 1));
}

LANE_FN vint load_shorts(const void *from) {
    return (vint)_mm512_cvtepi16_epi32(_mm256_loadu_si256(from));
}

LANE_FN vuint pack_levels(vint a, vint b, vint c, vint d) {
    __m512i planes = _mm512_packus_epi16(_mm512_packs_epi32((__m512i)a, (__m512i)b),
                                         _mm512_packs_epi32((__m512i)c, (__m512i)d));
    return (vuint)_mm512_shuffle_epi8(planes, (__m512i)TRANSPOSE_BYTES);
}
