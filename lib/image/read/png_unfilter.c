/* PNG's row filters, undone. A pixel depends on the one to its left, so a vector holds one pixel,
 * of any size: the lanes past its end make rubbish, which the next pixel's store covers. */
#include "image/read/png.h"

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef int16_t shorts __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

static inline bytes load(const uint8_t *from) {
    bytes vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void store(uint8_t *to, bytes vector) { memcpy(to, &vector, sizeof vector); }

static inline shorts load_pixel(const uint8_t *from) {
    return (shorts)__builtin_shufflevector((bytes)(halves){frag_load_le64(from)}, (bytes){0}, 0, 16,
                                           1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

static inline void store_pixel(uint8_t *to, shorts pixel) {
    bytes low = __builtin_shufflevector((bytes)pixel, (bytes)pixel, 0, 2, 4, 6, 8, 10, 12, 14, 16,
                                        18, 20, 22, 24, 26, 28, 30);
    memcpy(to, &low, 8);
}

/* The high bytes stay zero, so no mask is needed. */
static inline shorts add_bytes(shorts a, shorts b) { return (shorts)((bytes)a + (bytes)b); }

static inline shorts choose(shorts mask, shorts yes, shorts no) {
    return (yes & mask) | (no & ~mask);
}

/* Paeth picks whichever neighbour is nearest to left + above - corner. Sorting left and above
 * turns its three distances into two comparisons. */
static inline shorts paeth(shorts left, shorts above, shorts corner) {
    shorts threshold = 3 * corner - above - left;
    shorts swap = (left ^ above) & (left > above), low = left ^ swap, high = above ^ swap;
    return choose(threshold > low, choose(high > threshold, corner, low), high);
}

static void undo_sub(uint8_t *row, const uint8_t *filtered, size_t size, size_t step) {
    bytes left = {0};
    for (size_t i = 0; i < size; i += step) store(row + i, left += load(filtered + i));
}

static void undo_up(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(bytes))
        store(row + i, load(filtered + i) + load(above + i));
}

static void undo_average(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                         size_t step) {
    shorts left = {0};
    for (size_t i = 0; i < size; i += step) {
        left = add_bytes(load_pixel(filtered + i), (left + load_pixel(above + i)) >> 1);
        store_pixel(row + i, left);
    }
}

static void undo_paeth(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                       size_t step) {
    shorts left = {0}, corner = {0};
    for (size_t i = 0; i < size; i += step) {
        shorts up = load_pixel(above + i);
        left = add_bytes(load_pixel(filtered + i), paeth(left, up, corner));
        store_pixel(row + i, left);
        corner = up;
    }
}

bool frag_png_unfilter(int filter, uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                       size_t size, size_t step) {
    switch (filter) {
    case FRAG_PNG_NONE: memcpy(row, filtered, size); return true;
    case FRAG_PNG_SUB: undo_sub(row, filtered, size, step); return true;
    case FRAG_PNG_UP: undo_up(row, filtered, above, size); return true;
    case FRAG_PNG_AVERAGE: undo_average(row, filtered, above, size, step); return true;
    case FRAG_PNG_PAETH: undo_paeth(row, filtered, above, size, step); return true;
    default: return false;
    }
}
