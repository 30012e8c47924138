#include "check.h"

#include "image/checksum.h"

static uint32_t crc_by_bits(const uint8_t *data, size_t size) {
    uint32_t crc = ~0u;
    for (size_t bit = 0; bit < 8 * size; bit++)
        crc = crc >> 1 ^ ((crc ^ (uint32_t)data[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    return ~crc;
}

static uint32_t adler_by_bytes(const uint8_t *data, size_t size) {
    uint32_t sum = 1, sums = 0;
    for (size_t i = 0; i < size; i++) sum = (sum + data[i]) % 65521, sums = (sums + sum) % 65521;
    return sums << 16 | sum;
}

TEST(checksums_have_their_known_values) {
    CHECK(frag_crc32(FRAG_CRC32_START, "123456789", 9, FRAG_ISA_BEST) == 0xcbf43926);
    CHECK(frag_adler32(FRAG_ADLER32_START, "123456789", 9, FRAG_ISA_BEST) == 0x091e01de);
}

static void check_in_two_pieces(const uint8_t *data, size_t cut, size_t rest, frag_isa isa) {
    uint32_t crc = crc_by_bits(data, cut + rest), adler = adler_by_bytes(data, cut + rest);
    uint32_t head = frag_crc32(FRAG_CRC32_START, data, cut, isa);
    CHECK(frag_crc32(head, data + cut, rest, isa) == crc);
    CHECK(frag_crc32_join(head, frag_crc32(FRAG_CRC32_START, data + cut, rest, isa), rest) == crc);
    head = frag_adler32(FRAG_ADLER32_START, data, cut, isa);
    CHECK(frag_adler32(head, data + cut, rest, isa) == adler);
    uint32_t tail = frag_adler32(FRAG_ADLER32_START, data + cut, rest, isa);
    CHECK(frag_adler32_join(head, tail, rest) == adler);
}

TEST(checksums_continue_and_join_on_every_instruction_set) {
    static uint8_t data[1 << 18];
    for (int bits = 0; bits <= 17; bits++) {
        int most = 1 << bits; /* odd sizes are all 255, the nearest to overflow */
        for (int i = 0; i < 2 * most; i++) data[i] = bits % 2 ? 255 : (uint8_t)random_bits();
        for (frag_isa isa = FRAG_ISA_BEST; isa < FRAG_ISA_COUNT; isa++)
            if (frag_isa_supported(isa))
                check_in_two_pieces(data, (size_t)random_int(0, most), (size_t)random_int(0, most),
                                    isa);
    }
}
