/* Shortens a message by carry-less multiplication, keeping its CRC. */
#ifndef FRAG_IMAGE_CHECKSUM_CRC32_X86_H
#define FRAG_IMAGE_CHECKSUM_CRC32_X86_H
#ifdef __x86_64__

#include <stdint.h>
#include <string.h>
#include <wmmintrin.h>

enum { FOLD_BYTES = 64 };

/* `size` is a multiple of FOLD_BYTES, and `remainder` is that of whatever came before. */
__attribute__((target("pclmul"))) static inline void
fold(uint8_t folded[FOLD_BYTES], uint32_t remainder, const uint8_t *data, size_t size) {
    /* The remainders of x^543 and x^479, which move a pair's halves 512 bits along. */
    const __m128i along = {0x8f352d95, 0x1d9513d7};
    __m128i sums[4], next;
    memcpy(sums, data, FOLD_BYTES);
    sums[0] ^= (__m128i){remainder, 0};
    for (size_t at = FOLD_BYTES; at < size; at += FOLD_BYTES) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            memcpy(&next, data + at + i * sizeof next, sizeof next);
            sums[i] = next ^ _mm_clmulepi64_si128(sums[i], along, 0x00) ^
                      _mm_clmulepi64_si128(sums[i], along, 0x11);
        }
    }
    memcpy(folded, sums, FOLD_BYTES);
}

#endif
#endif
