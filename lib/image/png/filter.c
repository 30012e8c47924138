#include "image/png/filter.h"

#include "image/png/format.h"

#include "image/byte_lanes.h"

#define SAMPLE_SIZE 64 /* the same for every instruction set, so that all choose alike */

LANE_FN vbyte excess(vbyte a, vbyte b) { return a - min_bytes(a, b); }

/* Paeth's predictor within eight bits. Split the range between left and above in three: a corner in
 * the middle third is the prediction, and one nearer to an end predicts the other end. */
LANE_FN vbyte paeth(vbyte left, vbyte above, vbyte corner) {
    vbyte low = min_bytes(left, above), high = left ^ above ^ low;
    vbyte to_low = excess(corner, low), to_high = excess(high, corner);
    return select_bytes(to_low <= excess(to_high, to_low), high,
                        select_bytes(to_high <= excess(to_low, to_high), low, corner));
}

LANE_FN vbyte residual(frag_filter_rows rows, size_t at, frag_png_filter filter) {
    const uint8_t *row = rows.row + at, *above = rows.above + at;
    vbyte bytes = load_bytes(row), left = load_bytes(row - rows.pixel_size);
    switch (filter) {
    case FRAG_PNG_SUB: return bytes - left;
    case FRAG_PNG_UP: return bytes - load_bytes(above);
    case FRAG_PNG_AVERAGE:
        return bytes - ((left & load_bytes(above)) + ((left ^ load_bytes(above)) >> 1));
    case FRAG_PNG_PAETH:
        return bytes - paeth(left, load_bytes(above), load_bytes(above - rows.pixel_size));
    default: return bytes;
    }
}

/* Roughly the bits that Huffman codes will take, which grow as the logarithm of the size. */
LANE_FN vuint cost(vbyte residuals) {
    vbyte size = min_bytes(residuals, -residuals), zero = {0};
    vbyte one = min_bytes(size, zero + 1);
    return sum_bytes(min_bytes(size, zero + 24) + min_bytes(size, zero + 6) +
                     min_bytes(size, zero + 2) + one + one);
}

static frag_png_filter choose(frag_filter_rows rows, frag_png_filter last) {
    size_t samples = rows.size / SAMPLE_SIZE,
           step = samples >= 4 * rows.sampling ? rows.sampling : 1;
    if (samples == 0) return last;
    vuint costs[FRAG_PNG_FILTERS] = {{0}};
    for (size_t sample = rows.y % step; sample < samples; sample += step) {
        for (size_t at = 0; at < SAMPLE_SIZE; at += VBYTES) {
#pragma GCC unroll 5
            for (frag_png_filter filter = 0; filter < FRAG_PNG_FILTERS; filter++)
                costs[filter] += cost(residual(rows, sample * SAMPLE_SIZE + at, filter));
        }
    }
    uint64_t least = UINT64_MAX;
    frag_png_filter best = last;
    for (frag_png_filter filter = 0; filter <= last; filter++) {
        uint64_t total = sum_lanes(costs[filter]);
        if (total < least) least = total, best = filter;
    }
    return best;
}

LANE_FN void apply(uint8_t *filtered, frag_filter_rows rows, frag_png_filter filter) {
    *filtered++ = (uint8_t)filter;
    for (size_t at = 0; at < rows.size; at += VBYTES)
        store_bytes(filtered + at, residual(rows, at, filter));
}

LANE_ENTRY(void, filter_row, uint8_t *filtered, const frag_filter_rows *given) {
    frag_filter_rows rows = *given;
    if (rows.above && memcmp(rows.row, rows.above, rows.size) == 0) {
        /* Unfiltered, rows of zeros make one long run with their filters' numbers. */
        bool zeros = memcmp(rows.row - 1, rows.row, rows.size) == 0;
        memset(filtered, 0, 1 + rows.size);
        filtered[0] = zeros ? FRAG_PNG_NONE : FRAG_PNG_UP;
        return;
    }
    if (!rows.above) rows.above = rows.row;
    switch (choose(rows, given->above ? FRAG_PNG_PAETH : FRAG_PNG_SUB)) {
    case FRAG_PNG_SUB: apply(filtered, rows, FRAG_PNG_SUB); break;
    case FRAG_PNG_UP: apply(filtered, rows, FRAG_PNG_UP); break;
    case FRAG_PNG_AVERAGE: apply(filtered, rows, FRAG_PNG_AVERAGE); break;
    case FRAG_PNG_PAETH: apply(filtered, rows, FRAG_PNG_PAETH); break;
    default: apply(filtered, rows, FRAG_PNG_NONE);
    }
}

#if FRAG_LAST_TARGET
void frag_filter_row(uint8_t *filtered, const frag_filter_rows *rows, frag_isa isa) {
    frag_dispatch(isa, filter_row)(filtered, rows);
}
#endif
