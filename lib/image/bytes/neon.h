/* The byte primitives of image/byte_lanes.h, for 64-bit Arm. */
LANE_FN vbyte min_bytes(vbyte a, vbyte b) { return (vbyte)vminq_u8((uint8x16_t)a, (uint8x16_t)b); }

LANE_FN uint64_t equal_bits(vbyte a, vbyte b) {
    uint8x16_t bits = (uint8x16_t)((vlong)(a == b) & 0x8040201008040201);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

LANE_FN vuint sum_bytes(vbyte a) { return (vuint)vpaddlq_u16(vpaddlq_u8((uint8x16_t)a)); }

LANE_FN vuint weigh_bytes(vbyte a, vbyte weights) {
    uint16x8_t low = vmull_u8(vget_low_u8((uint8x16_t)a), vget_low_u8((uint8x16_t)weights));
    return (vuint)vpaddlq_u16(vmlal_high_u8(low, (uint8x16_t)a, (uint8x16_t)weights));
}

LANE_FN vbyte drop_alpha(vbyte a, bool deep) {
    return (vbyte)vqtbl1q_u8((uint8x16_t)a, vld1q_u8(rgb_order(deep)));
}

/* Planes of low and high bytes. One instruction reaches a quarter of a plane. */
typedef struct lookup_table {
    uint8_t planes[2][256];
} lookup_table;

LANE_FN void prepare_table(lookup_table *table, const uint16_t entries[256]) {
    for (int i = 0; i < 256; i++) {
        table->planes[0][i] = (uint8_t)entries[i];
        table->planes[1][i] = (uint8_t)(entries[i] >> 8);
    }
}

LANE_FN uint8x16_t look_up_plane(const uint8_t *plane, vbyte a) {
    uint8x16_t found = vqtbl4q_u8(vld1q_u8_x4(plane), (uint8x16_t)a);
    found = vqtbx4q_u8(found, vld1q_u8_x4(plane + 64), (uint8x16_t)(a - 64));
    found = vqtbx4q_u8(found, vld1q_u8_x4(plane + 128), (uint8x16_t)(a - 128));
    return vqtbx4q_u8(found, vld1q_u8_x4(plane + 192), (uint8x16_t)(a - 192));
}

LANE_FN void look_up(vshort entries[2], const lookup_table *table, vbyte a) {
    uint8x16_t low = look_up_plane(table->planes[0], a), high = look_up_plane(table->planes[1], a);
    entries[0] = (vshort)vzip1q_u8(low, high);
    entries[1] = (vshort)vzip2q_u8(low, high);
}

LANE_FN vint load_shorts(const void *from) { return vmovl_s16(vld1_s16(from)); }

LANE_FN vuint pack_levels(vint a, vint b, vint c, vint d) {
    uint8x8_t ab = vqmovun_s16(vuzp1q_s16((int16x8_t)a, (int16x8_t)b));
    uint8x16_t planes = vqmovun_high_s16(ab, vuzp1q_s16((int16x8_t)c, (int16x8_t)d));
    return (vuint)vqtbl1q_u8(planes, (uint8x16_t)TRANSPOSE_BYTES);
}
