/* Transposes between a batch's rows (a structure of arrays) and records (an array of structures).
 */

LANE_FN vec4 load_four_rows(const float *column, int row) {
    return (vec4){as_float(load_row(column, row)), as_float(load_row(column, row + 1)),
                  as_float(load_row(column, row + 2)), as_float(load_row(column, row + 3))};
}

/* Writes each lane's four words together, `stride` words after those of the lane before. */
LANE_FN void store_records(void *to, size_t stride, vec4 words) {
    vuint records[4];
    FRAG_(encode_floats)(words, records);
#pragma GCC unroll 16
    for (size_t i = 0; i < FRAG_LANES; i++)
        memcpy((uint32_t *)to + i * stride, (char *)records + 16 * i, 16);
}
