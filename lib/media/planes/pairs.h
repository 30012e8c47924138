/* Both converters give each lane two neighbouring samples. Subsampled chroma then has one sample a
 * lane, and bytes need no widening. Include this after image/byte_lanes.h. */

#define PAIRS (2 * FRAG_LANES)

/* Pixels that are converted at a time, so that the rows in between fit on the stack. */
enum { SPAN = 512 };

typedef struct pair {
    vfloat even, odd;
} pair;

LANE_FN pair load_samples(const uint8_t *row, int x, bool deep) {
    const vint both = deep ? (vint)load_lanes(row + 2 * x) : load_shorts(row + x);
    const int bits = deep ? 16 : 8, mask = (1 << bits) - 1;
    return (pair){to_float(both & mask), to_float(both >> bits & mask)};
}

/* The levels must be in range. */
LANE_FN void store_samples(uint8_t *row, int x, bool deep, pair levels) {
    const vuint even = (vuint)to_index(levels.even + 0.5f),
                odd = (vuint)to_index(levels.odd + 0.5f);
    if (deep) {
        store_lanes(row + 2 * x, even | odd << 16);
    } else {
        const FRAG_(narrow) bytes = __builtin_convertvector(even | odd << 8, FRAG_(narrow));
        memcpy(row + x, &bytes, sizeof bytes);
    }
}

LANE_FN vfloat load_floats(const float *from) { return as_float(load_lanes(from)); }

LANE_FN pair load_pair(const float *from) {
    const vfloat a = load_floats(from), b = load_floats(from + FRAG_LANES);
    return (pair){shuffle(a, b, FRAG_EVEN), shuffle(a, b, FRAG_ODD)};
}

LANE_FN void store_zipped(void *to, vuint even, vuint odd) {
    store_lanes(to, shuffle(even, odd, FRAG_ZIP_LOW));
    store_lanes((char *)to + sizeof even, shuffle(even, odd, FRAG_ZIP_HIGH));
}

LANE_FN void store_pair(float *to, pair both) {
    store_zipped(to, as_uint(both.even), as_uint(both.odd));
}
