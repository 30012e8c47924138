#include "image/jpeg/huffman.h"

static jpeg_entry entry_of(int length, int run, int size) {
    return (jpeg_entry)(length + size) | (jpeg_entry)length << 8 | (jpeg_entry)size << 16 |
           (jpeg_entry)run << 24;
}

static jpeg_entry look_up(const jpeg_huffman *code, int bits, int length) {
    int symbol = code->symbols[bits + code->offset[length]];
    return entry_of(length, symbol >> 4, symbol & 15);
}

static void fill_quick(jpeg_huffman *code) {
    int index = 0;
    for (int length = 1; length <= JPEG_QUICK_BITS; length++) {
        int spare = JPEG_QUICK_BITS - length;
        for (int bits = index >> spare; bits < code->end[length]; bits++)
            for (jpeg_entry entry = look_up(code, bits, length); index < (bits + 1) << spare;)
                code->quick[index++] = entry;
    }
    while (index < 1 << JPEG_QUICK_BITS) code->quick[index++] = 0;
}

bool frag_jpeg_read_huffman(jpeg_huffman *code, frag_cursor *in) {
    const uint8_t *counts = frag_cursor_take(in, JPEG_MAX_CODE_BITS);
    if (!counts) return false;
    int total = 0;
    for (int length = 1; length <= JPEG_MAX_CODE_BITS; length++) {
        int first = 2 * code->end[length - 1];
        code->offset[length] = total - first;
        code->end[length] = first + counts[length - 1];
        total += counts[length - 1];
        if (code->end[length] > 1 << length) return false;
    }
    const uint8_t *symbols = frag_cursor_take(in, (size_t)total);
    if (!symbols || total > 256) return false;
    memcpy(code->symbols, symbols, (size_t)total);
    fill_quick(code);
    code->defined = true;
    return true;
}

jpeg_entry frag_jpeg_long_code(const jpeg_huffman *code, uint64_t bits) {
    for (int length = JPEG_QUICK_BITS + 1; length <= JPEG_MAX_CODE_BITS; length++)
        if (jpeg_top_bits(bits, length) < code->end[length])
            return look_up(code, jpeg_top_bits(bits, length), length);
    return entry_of(JPEG_MAX_CODE_BITS, JPEG_NO_SUCH_CODE, 1);
}
