/* <softfrag/lanes.h> with vectors of bytes, for checksums, filters, Huffman codes and JPEG's
 * samples. Like that header, this comes last. */
#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "image/vectors.h"

#include <softfrag/lanes.h>

#define VBYTES ((size_t)4 * FRAG_LANES)
typedef uint8_t vbyte __attribute__((vector_size(VBYTES)));
typedef uint16_t vshort __attribute__((vector_size(VBYTES)));
typedef int16_t vsigned __attribute__((vector_size(VBYTES)));
typedef uint64_t vlong __attribute__((vector_size(VBYTES)));

#define load_bytes(from) ((vbyte)load_lanes(from))
#define store_bytes(to, bytes) store_lanes(to, (vuint)(bytes))
#define select_bytes(mask, yes, no) ((vbyte)select_int((vmask)(mask), (vint)(yes), (vint)(no)))

/* Each instruction set supplies these:
 * min_bytes(a, b)            the lesser of each pair
 * equal_bits(a, b)           a word with bit i set where bytes i are equal
 * sum_bytes(a)               a vuint whose lanes add up to the bytes' sum
 * weigh_bytes(a, weights)    the same for the bytes' products with weights of at most 64
 * drop_alpha(a, deep)        each 16 bytes of RGBA8 or RGBA16 pixels as 12 of RGB, then any 4
 * look_up(entries, table, a) fills two vshorts with each byte's entry in a table of 256, which
 *                            prepare_table(table, entries) has laid out in a `lookup_table`
 * load_shorts(from)          FRAG_LANES int16_t, widened
 * pack_levels(a, b, c, d)    the four, each clamped to 0..255, as the bytes of a word; they must
 *                            fit 16 bits */

LANE_FN const void *rgb_order(bool deep) {
    static const uint8_t orders[2][16] = {{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14},
                                          {0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13}};
    return orders[deep];
}

LANE_FN vshort clamp_levels(vsigned x) { return (vshort)((x & (x > 0)) | (x > 255)) & 255; }

/* Of the 16-bit lanes of two vectors: the even ones in pairs, and the odd ones. */
#define pair_even(a, b) (((vuint)(a)&0xffff) | (vuint)(b) << 16)
#define pair_odd(a, b) ((vuint)(a) >> 16 | ((vuint)(b)&0xffff0000))

/* The packing instructions leave each four words as aaaa bbbb cccc dddd, for this shuffle to
 * transpose. */
#define TRANSPOSE_BYTES ((lane_index() & 3) * 0x01010101 + 0x0c080400)

#if FRAG_TARGET == FRAG_AVX512
#include "image/bytes/avx512.h"
#elif FRAG_TARGET == FRAG_AVX2
#include "image/bytes/avx2.h"
#elif FRAG_TARGET == FRAG_NEON
#include "image/bytes/neon.h"
#else
#include "image/bytes/portable.h"
#endif

LANE_FN uint64_t sum_lanes(vuint words) {
    uint64_t total = 0;
    for (int i = 0; i < FRAG_LANES; i++) total += words[i];
    return total;
}
