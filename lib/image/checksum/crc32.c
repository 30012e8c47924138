/* CRC-32. A word holds a polynomial with x^0 in its top bit. */
#include "image/checksum.h"

#include "core/cpu.h"
#include "image/checksum/crc32_x86.h"

#define POLYNOMIAL 0xedb88320u

/* A CRC is linear, so the entries for the eight single bits give a whole table. */
#define BITS1(x, a) (x), (x) ^ (a)
#define BITS2(x, a, b) BITS1(x, a), BITS1((x) ^ (b), a)
#define BITS4(x, a, b, c, d) \
    BITS2(x, a, b), BITS2((x) ^ (c), a, b), BITS2((x) ^ (d), a, b), BITS2((x) ^ (c) ^ (d), a, b)
#define BITS6(x, e, f, ...)                                                              \
    BITS4(x, __VA_ARGS__), BITS4((x) ^ (e), __VA_ARGS__), BITS4((x) ^ (f), __VA_ARGS__), \
        BITS4((x) ^ (e) ^ (f), __VA_ARGS__)
#define TABLE(a, b, c, d, e, f, g, h)                                                        \
    {                                                                                        \
        BITS6(0u, e, f, a, b, c, d), BITS6(g, e, f, a, b, c, d), BITS6(h, e, f, a, b, c, d), \
            BITS6((g) ^ (h), e, f, a, b, c, d)                                               \
    }

/* remainders[n][byte] is the remainder of that byte followed by n zero bytes. */
static const uint32_t remainders[8][256] = {
    TABLE(0x77073096, 0xee0e612c, 0x076dc419, 0x0edb8832, 0x1db71064, 0x3b6e20c8, 0x76dc4190,
          0xedb88320),
    TABLE(0x191b3141, 0x32366282, 0x646cc504, 0xc8d98a08, 0x4ac21251, 0x958424a2, 0xf0794f05,
          0x3b83984b),
    TABLE(0x01c26a37, 0x0384d46e, 0x0709a8dc, 0x0e1351b8, 0x1c26a370, 0x384d46e0, 0x709a8dc0,
          0xe1351b80),
    TABLE(0xb8bc6765, 0xaa09c88b, 0x8f629757, 0xc5b428ef, 0x5019579f, 0xa032af3e, 0x9b14583d,
          0xed59b63b),
    TABLE(0x3d6029b0, 0x7ac05360, 0xf580a6c0, 0x30704bc1, 0x60e09782, 0xc1c12f04, 0x58f35849,
          0xb1e6b092),
    TABLE(0xcb5cd3a5, 0x4dc8a10b, 0x9b914216, 0xec53826d, 0x03d6029b, 0x07ac0536, 0x0f580a6c,
          0x1eb014d8),
    TABLE(0xa6770bb4, 0x979f1129, 0xf44f2413, 0x33ef4e67, 0x67de9cce, 0xcfbd399c, 0x440b7579,
          0x8816eaf2),
    TABLE(0xccaa009e, 0x4225077d, 0x844a0efa, 0xd3e51bb5, 0x7cbb312b, 0xf9766256, 0x299dc2ed,
          0x533b85da),
};

static uint32_t divide(uint32_t remainder, const uint8_t *data, size_t size) {
    for (; size >= 8; data += 8, size -= 8) {
        uint32_t next = 0;
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            next ^= remainders[7 - i][data[i] ^ (i < 4 ? remainder >> 8 * i & 255 : 0)];
        remainder = next;
    }
    for (; size > 0; size--)
        remainder = remainder >> 8 ^ remainders[0][(remainder ^ *data++) & 255];
    return remainder;
}

uint32_t frag_crc32(uint32_t crc, const void *data, size_t size, frag_isa isa) {
    const uint8_t *bytes = data;
    uint32_t remainder = ~crc;
#ifdef __x86_64__
    if (size >= FOLD_BYTES && (isa ? isa : frag_isa_best()) != FRAG_ISA_PORTABLE) {
        uint8_t folded[FOLD_BYTES];
        size_t whole = size - size % FOLD_BYTES;
        fold(folded, remainder, bytes, whole);
        remainder = divide(0, folded, FOLD_BYTES);
        bytes += whole, size -= whole;
    }
#else
    (void)isa;
#endif
    return ~divide(remainder, bytes, size);
}

static uint32_t multiply(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (; a; a <<= 1) {
        product ^= b & -(a >> 31);
        b = b >> 1 ^ (POLYNOMIAL & -(b & 1));
    }
    return product;
}

uint32_t frag_crc32_join(uint32_t first, uint32_t second, size_t second_size) {
    /* Each byte that follows multiplies the first piece by x^8. */
    for (uint32_t power = 1u << (31 - 8); second_size; second_size >>= 1) {
        if (second_size & 1) first = multiply(first, power);
        power = multiply(power, power);
    }
    return first ^ second;
}
