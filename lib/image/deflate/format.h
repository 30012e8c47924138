/* What deflating and inflating share: the numbers of RFC 1951. */
#ifndef FRAG_IMAGE_DEFLATE_FORMAT_H
#define FRAG_IMAGE_DEFLATE_FORMAT_H

#include "image/endian.h"

enum { STORED_BLOCK, FIXED_BLOCK, DYNAMIC_BLOCK };

enum { MIN_MATCH = 3, MAX_MATCH = 258, WINDOW_SIZE = 32768 };

enum {
    END_OF_BLOCK = 256,
    FIRST_LENGTH = 257,
    LONGEST_LENGTH = 285,
    LITERAL_SYMBOLS = 286, /* with the lengths */
    DISTANCE_SYMBOLS = 30,
};

/* A dynamic block's header sends its codes' sizes, with runs shortened, in a small code. */
enum { REPEAT = 16, FEW_ZEROS, MANY_ZEROS, SIZE_SYMBOLS, MAX_SIZE_CODE = 7 };

/* The symbol of that code whose own size is sent in this place. */
static inline int size_symbol_at(uint32_t place) {
    static const uint8_t order[SIZE_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                11, 4,  12, 3, 13, 2, 14, 1, 15};
    return order[place];
}

#endif
