/* Sends a block's literals and matches. Literals are looked up and joined a vector at a time, which
 * leaves the serial bit writer one word for every four or eight of them. */
#include "image/deflate/block.h"

#include "image/byte_lanes.h"

#define FEW_LITERALS 4
#define OTHER_WORD(lane) ((lane) ^ 2)
#define neighbors(words) ((vlong)shuffle((vuint)(words), (vuint)(words), OTHER_WORD))

/* Puts every `step`th word. The empty statement sends them through memory, which is cheaper than
 * the chain of extractions that the compiler would make. */
LANE_FN void put_words(bit_writer *out, vlong bits, vlong sizes, size_t step) {
    uint64_t words[2][VBYTES / 8];
    store_bytes(words[0], bits);
    store_bytes(words[1], sizes);
    __asm__("" : "+m"(words));
#pragma GCC unroll 8
    for (size_t i = 0; i < VBYTES / 8; i += step) put_bits(out, words[0][i], words[1][i]);
}

/* Joins neighbouring codes into twos, fours and, if they all fit in a word, eights. */
LANE_FN void put_vector(bit_writer *out, vshort codes) {
    vuint both = (vuint)codes, low_size = both >> 12 & 15;
    vlong twos = (vlong)((both & 0xfff) | (both >> 16 & 0xfff) << low_size);
    vlong two_sizes = (vlong)(low_size + (both >> 28));
    vlong fours = (twos & UINT32_MAX) | twos >> 32 << (two_sizes & UINT32_MAX);
    vlong four_sizes = (two_sizes & UINT32_MAX) + (two_sizes >> 32);
    vlong eight_sizes = four_sizes + neighbors(four_sizes);
    if (any((vint)eight_sizes > MAX_PUT))
        put_words(out, fours, four_sizes, 1);
    else
        put_words(out, fours | neighbors(fours) << four_sizes, eight_sizes, 2);
}

/* Between runs there are often just a few, and a loop over them would be mispredicted. */
LANE_FN void put_few(bit_writer *out, const huffman_code *codes, const uint8_t *data,
                     size_t count) {
    uint64_t bits = 0, size = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < FEW_LITERALS; i++) {
        huffman_code code = codes[data[i]] & (i < count ? UINT16_MAX : 0);
        bits |= code_bits(code) << size;
        size += code_size(code);
    }
    put_bits(out, bits, size);
}

LANE_FN void put_literals(bit_writer *out, const lookup_table *table, const uint8_t *data,
                          size_t count) {
    vshort codes[2];
    for (; count > VBYTES; count -= VBYTES, data += VBYTES) {
        look_up(codes, table, load_bytes(data));
        put_vector(out, codes[0]);
        put_vector(out, codes[1]);
    }
    /* Past the end, codes of no size add nothing. */
    vshort index = (vshort)((vuint)lane_index() * 0x20002 + 0x10000);
    look_up(codes, table, load_bytes(data));
    put_vector(out, codes[0] & (vshort)(index < (uint16_t)count));
    if (count > VBYTES / 2)
        put_vector(out, codes[1] & (vshort)(index < (uint16_t)(count - VBYTES / 2)));
}

LANE_FN void put_match(bit_writer *out, const deflate_block *block, frag_match match) {
    split_number distance = split_distance(match.distance);
    huffman_code code = block->distances[distance.symbol];
    uint64_t tail = code_bits(code) | (uint64_t)distance.extra << code_size(code);
    uint64_t tail_size = code_size(code) + distance.extra_size;
    for (uint32_t left = match.end - match.start; left > 0; left -= next_length(left)) {
        split_number length = split_length(next_length(left));
        code = block->literals[length.symbol];
        put_bits(out,
                 code_bits(code) | (length.extra | tail << length.extra_size) << code_size(code),
                 code_size(code) + length.extra_size + tail_size);
    }
}

LANE_ENTRY(void, put_symbols, bit_writer *writer, const deflate_block *block) {
    bit_writer out = *writer; /* a copy stays in registers */
    lookup_table table;
    prepare_table(&table, block->literals);
    const uint8_t *data = block->piece->data;
    const frag_match *match = block->matches, *end = match + block->match_count;
    for (uint32_t at = block->start;; at = match++->end) {
        size_t count = (match < end ? match->start : block->end) - at;
        if (count <= FEW_LITERALS)
            put_few(&out, block->literals, data + at, count);
        else
            put_literals(&out, &table, data + at, count);
        if (match == end) break;
        put_match(&out, block, *match);
    }
    put_bits(&out, code_bits(block->literals[END_OF_BLOCK]),
             code_size(block->literals[END_OF_BLOCK]));
    *writer = out;
}

#if FRAG_LAST_TARGET
void frag_deflate_put_symbols(bit_writer *out, const deflate_block *block) {
    frag_dispatch(block->piece->isa, put_symbols)(out, block);
}
#endif
