/* Numbers in a file's byte order, at any alignment. */
#ifndef FRAG_IMAGE_ENDIAN_H
#define FRAG_IMAGE_ENDIAN_H

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the codecs copy little-endian words, floats and vectors as they are");

static inline int frag_load_le16(const uint8_t *at) { return at[1] << 8 | at[0]; }

static inline uint32_t frag_load_le32(const uint8_t *at) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline uint64_t frag_load_le64(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline int frag_load_be16(const uint8_t *at) { return at[0] << 8 | at[1]; }
static inline uint32_t frag_load_be32(const uint8_t *at) {
    return __builtin_bswap32(frag_load_le32(at));
}
static inline uint64_t frag_load_be64(const uint8_t *at) {
    return __builtin_bswap64(frag_load_le64(at));
}

static inline void frag_store_be32(uint8_t *at, uint32_t value) {
    uint32_t word = __builtin_bswap32(value);
    memcpy(at, &word, sizeof word);
}

#endif
