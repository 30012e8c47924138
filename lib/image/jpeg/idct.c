/* The inverse DCT, with a block in each lane: the flow graph of Loeffler, Ligtenberg and Moschytz
 * in 13-bit fixed point, rounded where libjpeg's "islow" rounds. The sums are unsigned, so that a
 * damaged file's wrap round alike on every machine. */
#include "image/jpeg/kernels.h"

#include "image/byte_lanes.h"

#define FIXED(x) ((uint32_t)((x)*8192 + 0.5))

/* Eight frequencies to eight values, each (value + bias) >> shift. */
LANE_FN void transform8(vint *out, int out_step, const vuint *in, uint32_t bias, int shift) {
    vuint sum = ((in[0] + in[4]) << 13) + bias, difference = ((in[0] - in[4]) << 13) + bias;
    vuint shared = (in[2] + in[6]) * FIXED(0.541196100);
    vuint outer = shared + in[2] * FIXED(0.765366865), inner = shared - in[6] * FIXED(1.847759065);
    vuint even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};

    vuint all_odd = (in[1] + in[3] + in[5] + in[7]) * FIXED(1.175875602);
    vuint by17 = (in[1] + in[7]) * FIXED(0.899976223), by35 = (in[3] + in[5]) * FIXED(2.562915447);
    vuint by37 = all_odd - (in[3] + in[7]) * FIXED(1.961570560);
    vuint by15 = all_odd - (in[1] + in[5]) * FIXED(0.390180644);
    vuint odd[4] = {
        in[1] * FIXED(1.501321110) - by17 + by15, in[3] * FIXED(3.072711026) - by35 + by37,
        in[5] * FIXED(2.053119869) - by35 + by15, in[7] * FIXED(0.298631336) - by17 + by37};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        out[i * out_step] = (vint)(even[i] + odd[i]) >> shift;
        out[(7 - i) * out_step] = (vint)(even[i] - odd[i]) >> shift;
    }
}

/* Whether a column has only its first frequency, in every block. Asking pays with four lanes,
 * where that is common and a product may take several instructions. */
LANE_FN bool is_flat(const int16_t *blocks, const uint8_t places[8]) {
    uint64_t others = FRAG_LANES > 4;
#pragma GCC unroll 8
    for (int y = 1; y < 8; y++)
        others |= frag_load_le64((const uint8_t *)(blocks + places[y] * JPEG_GROUP));
    return !others;
}

/* The results have two more bits than a sample. Returns how many columns may be other than 0. */
LANE_FN int transform_columns(vint halfway[64], const int16_t *blocks, const uint32_t *quantiser) {
    /* The place in the zigzag of each frequency, by [across][down]. */
    static const uint8_t zigzag[8][8] = {
        {0, 2, 3, 9, 10, 20, 21, 35},     {1, 4, 8, 11, 19, 22, 34, 36},
        {5, 7, 12, 18, 23, 33, 37, 48},   {6, 13, 17, 24, 32, 38, 47, 49},
        {14, 16, 25, 31, 39, 46, 50, 57}, {15, 26, 30, 40, 45, 51, 56, 58},
        {27, 29, 41, 44, 52, 55, 59, 62}, {28, 42, 43, 53, 54, 60, 61, 63}};
    int used = 0;
    for (int x = 0; x < 8; x++) {
        vuint column[8] = {(vuint)load_shorts(blocks + zigzag[x][0] * JPEG_GROUP) *
                           quantiser[zigzag[x][0]]};
        if (is_flat(blocks, zigzag[x])) {
            transform8(halfway + x, 8, column, 1 << 10, 11);
            if (any((vint)column[0] != 0)) used = x + 1;
            continue;
        }
#pragma GCC unroll 8
        for (int y = 1; y < 8; y++)
            column[y] =
                (vuint)load_shorts(blocks + zigzag[x][y] * JPEG_GROUP) * quantiser[zigzag[x][y]];
        transform8(halfway + x, 8, column, 1 << 10, 11);
        used = x + 1;
    }
    return used;
}

/* Where transform8 is given zeros that the compiler can see, their products drop out. */
LANE_FN void transform_blocks(uint8_t *samples, size_t stride, const int16_t *blocks,
                              const uint32_t *quantiser) {
    enum { BIAS = (128 << 18) + (1 << 17) };
    vint halfway[64];
    bool smooth = transform_columns(halfway, blocks, quantiser) <= 2 && FRAG_LANES == 4;
    for (int y = 0; y < 8; y++, samples += stride) {
        const vuint *in = (const vuint *)halfway + 8 * y;
        vint row[8];
        if (smooth)
            transform8(row, 1, (vuint[8]){in[0], in[1]}, BIAS, 18);
        else
            transform8(row, 1, in, BIAS, 18);
        vuint left = pack_levels(row[0], row[1], row[2], row[3]);
        vuint right = pack_levels(row[4], row[5], row[6], row[7]);
        store_lanes(samples, shuffle(left, right, FRAG_ZIP_LOW));
        store_lanes(samples + sizeof left, shuffle(left, right, FRAG_ZIP_HIGH));
    }
}

LANE_ENTRY(void, transform_row, uint8_t *samples, size_t stride, const int16_t *coefficients,
           const uint32_t *quantiser, int blocks) {
    for (int i = 0; i < blocks; i += FRAG_LANES)
        transform_blocks(samples + 8 * i, stride,
                         coefficients + i / JPEG_GROUP * JPEG_GROUP_SIZE + i % JPEG_GROUP,
                         quantiser);
}

#if FRAG_LAST_TARGET
jpeg_idct *const frag_jpeg_idct[FRAG_ISA_COUNT] = FRAG_EACH_TARGET(transform_row);
#endif
