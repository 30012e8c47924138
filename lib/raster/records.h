/* Transposes between a batch's rows (a structure of arrays) and records (an array of structs). */

LANE_FN vec4 load_four_rows(const float *column, int row) {
    return (vec4){as_float(load_row(column, row)), as_float(load_row(column, row + 1)),
                  as_float(load_row(column, row + 2)), as_float(load_row(column, row + 3))};
}

#define LOW_HALVES(i) (((i) & ~3) + ((i) >> 1 & 1) + ((i)&1) * FRAG_LANES)
#define HIGH_HALVES(i) (LOW_HALVES(i) + 2)

/* A 4x4 transpose in each quad of lanes. Shuffles that leave their quad would be slower. */
LANE_FN vec4 transpose_quads(vec4 v) {
    const vfloat a = shuffle(v.x, v.z, LOW_HALVES), b = shuffle(v.x, v.z, HIGH_HALVES);
    const vfloat c = shuffle(v.y, v.w, LOW_HALVES), d = shuffle(v.y, v.w, HIGH_HALVES);
    return (vec4){shuffle(a, c, LOW_HALVES), shuffle(a, c, HIGH_HALVES), shuffle(b, d, LOW_HALVES),
                  shuffle(b, d, HIGH_HALVES)};
}

typedef float four_words __attribute__((vector_size(16), aligned(4), may_alias));

#define RECORD_IN(quad)            \
    (*(const four_words *)(words + \
                           (numbers ? numbers[4 * (quad) + lane] : 4 * (quad) + lane) * stride))

LANE_FN vfloat load_in_each_quad(const float *words, size_t stride, const uint32_t *numbers,
                                 uint32_t lane) {
    return join_quads(FRAG_EACH_QUAD(RECORD_IN));
}

/* Reads four words for each lane, from records that are `stride` words apart: those with these
 * numbers, or the first ones if that is NULL. */
LANE_FN vec4 load_records(const void *from, size_t stride, const uint32_t *numbers) {
    return transpose_quads((vec4){
        load_in_each_quad(from, stride, numbers, 0), load_in_each_quad(from, stride, numbers, 1),
        load_in_each_quad(from, stride, numbers, 2), load_in_each_quad(from, stride, numbers, 3)});
}

/* Writes each lane's four words together, `stride` words after those of the lane before. */
LANE_FN void store_records(void *to, size_t stride, vec4 words) {
    const vec4 v = transpose_quads(words);
    const vfloat records[4] = {v.x, v.y, v.z, v.w};
#pragma GCC unroll 16
    for (size_t i = 0; i < FRAG_LANES; i++) {
        const vfloat r = records[i % 4];
        const size_t at = i & ~(size_t)3;
        *(four_words *)((float *)to + i * stride) =
            (four_words){r[at], r[at + 1], r[at + 2], r[at + 3]};
    }
}
