#include "check.h"

#include "image/deflate/block.h"

static void check_code(const huffman_code *codes, const uint32_t *counts, int symbols, int limit) {
    uint8_t claims[1 << MAX_CODE_SIZE] = {0};
    for (int i = 0; i < symbols; i++) {
        uint64_t size = code_size(codes[i]);
        CHECK(size <= (uint64_t)limit && (size > 0 || counts[i] == 0));
        for (uint64_t bits = code_bits(codes[i]); size > 0 && bits < sizeof claims;
             bits += 1u << size)
            claims[bits]++;
    }
    for (size_t bits = 0; bits < sizeof claims; bits++) CHECK(claims[bits] == 1);
}

TEST(any_bits_start_with_exactly_one_huffman_code) {
    for (int round = 0; round < 300; round++) {
        uint32_t counts[LITERAL_SYMBOLS] = {0};
        huffman_code codes[LITERAL_SYMBOLS];
        int symbols = round % 2 ? 19 : LITERAL_SYMBOLS, limit = round % 2 ? 7 : MAX_CODE_SIZE;
        for (int left = random_int(0, 1 << random_int(0, 10)); left > 0; left--)
            counts[random_int(0, symbols - 1)] = random_bits() >> random_int(0, 31);
        frag_huffman_build(codes, counts, symbols, limit);
        check_code(codes, counts, symbols, limit);
    }
}

TEST(a_limit_lengthens_the_cheapest_codes) {
    const uint32_t counts[] = {1, 1, 2, 4, 8, 16};
    const uint64_t unlimited[] = {5, 5, 4, 3, 2, 1}, limited[] = {3, 3, 3, 3, 2, 2};
    huffman_code codes[6];
    frag_huffman_build(codes, counts, 6, MAX_CODE_SIZE);
    for (int i = 0; i < 6; i++) CHECK(code_size(codes[i]) == unlimited[i]);
    frag_huffman_build(codes, counts, 6, 3);
    for (int i = 0; i < 6; i++) CHECK(code_size(codes[i]) == limited[i]);
}
