/* JPEG's prefix codes. A symbol is a run of zeros and the size of the number that follows it. */
#ifndef FRAG_IMAGE_JPEG_HUFFMAN_H
#define FRAG_IMAGE_JPEG_HUFFMAN_H

#include "image/read/cursor.h"

enum { JPEG_MAX_CODE_BITS = 16, JPEG_QUICK_BITS = 10 };
enum { JPEG_NO_SUCH_CODE = 255 }; /* as a run, it leaves any block */

/* From the low byte up: the bits of code and number together, those of the code, the size, the
 * run. The first is all that the next look-up has to wait for. */
typedef uint32_t jpeg_entry;

typedef struct jpeg_huffman {
    bool defined;
    jpeg_entry quick[1 << JPEG_QUICK_BITS]; /* 0 for a longer code */
    int end[JPEG_MAX_CODE_BITS + 1];        /* by length: one past the last code */
    int offset[JPEG_MAX_CODE_BITS + 1];     /* and from a code to its place in `symbols` */
    uint8_t symbols[256];
} jpeg_huffman;

/* Reads one table of a DHT segment, from its counts on. False if it is no prefix code. */
bool frag_jpeg_read_huffman(jpeg_huffman *code, frag_cursor *in);

__attribute__((pure)) jpeg_entry frag_jpeg_long_code(const jpeg_huffman *code, uint64_t bits);

/* Reads data that has no escapes, and does not look for its end. */
typedef struct jpeg_bits {
    const uint8_t *next; /* the first byte not counted in `bits` */
    uint64_t bits;       /* from the top down; always 16 or more */
    unsigned count;
} jpeg_bits;

static inline void jpeg_refill(jpeg_bits *in) {
    in->bits |= frag_load_be64(in->next) >> in->count;
    in->next += 7 - in->count / 8;
    in->count |= 56;
}

static inline void jpeg_drop(jpeg_bits *in, unsigned count) {
    in->bits <<= count;
    in->count -= count;
}

static inline int jpeg_top_bits(uint64_t bits, int count) {
    return (int)(bits >> 1 >> (63 - count));
}

static inline int jpeg_read_bits(jpeg_bits *in, int count) {
    jpeg_refill(in);
    int value = jpeg_top_bits(in->bits, count);
    jpeg_drop(in, (unsigned)count);
    return value;
}

typedef struct jpeg_symbol {
    int run, size, value;
} jpeg_symbol;

static inline jpeg_symbol jpeg_read_symbol(jpeg_bits *in, const jpeg_huffman *code) {
    jpeg_entry entry = code->quick[in->bits >> (64 - JPEG_QUICK_BITS)];
    jpeg_refill(in);
    if (__builtin_expect(!entry, 0)) entry = frag_jpeg_long_code(code, in->bits);
    uint64_t number = in->bits << (entry >> 8 & 63);
    jpeg_drop(in, entry & 63);
    /* A number that starts with 0 is negative, and its magnitude is stored inverted. */
    int size = (int)(entry >> 16 & 63);
    int64_t sign = (int64_t)~number >> 63;
    int magnitude = jpeg_top_bits(number ^ (uint64_t)sign, size);
    return (jpeg_symbol){(int)(entry >> 24), size, (magnitude ^ (int)sign) - (int)sign};
}

#endif
