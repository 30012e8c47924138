/* Sends a block's literals and matches. Literals are looked up and joined a vector at a time, which
 * leaves the serial bit writer one word for every four or eight of them. */
#include "image/deflate/block.h"

#include "image/bytes.h"

#define FEW_LITERALS 4
#define put_vector LANES(put_vector)
#define put_few LANES(put_few)
#define put_literals LANES(put_literals)
#define put_match LANES(put_match)
#define put_symbols LANES(put_symbols)

LANE_FN void put_vector(bit_writer *out, vshort codes) {
    vuint two = (vuint)codes, low_size = two >> 12 & 15;
    vlong pairs = (vlong)((two & 0xfff) | (two >> 16 & 0xfff) << low_size);
    vlong pair_sizes = (vlong)(low_size + (two >> 28));
    vlong bits = (pairs & UINT32_MAX) | pairs >> 32 << (pair_sizes & UINT32_MAX);
    vlong sizes = (pair_sizes & UINT32_MAX) + (pair_sizes >> 32);

#define OTHER_WORD(lane) ((lane) ^ 2)
    vlong eights = bits | (vlong)shuffle((vuint)bits, (vuint)bits, OTHER_WORD) << sizes;
    vlong eight_sizes = sizes + (vlong)shuffle((vuint)sizes, (vuint)sizes, OTHER_WORD);
    uint64_t words[VBYTES / 8], counts[VBYTES / 8];
    if (any((vint)eight_sizes > MAX_PUT)) {
        store_bytes(words, bits), store_bytes(counts, sizes);
        __asm__("" : "+m"(words), "+m"(counts));
#pragma GCC unroll 8
        for (size_t i = 0; i < VBYTES / 8; i++) put_bits(out, words[i], counts[i]);
    } else {
        store_bytes(words, eights), store_bytes(counts, eight_sizes);
        __asm__("" : "+m"(words), "+m"(counts));
#pragma GCC unroll 4
        for (size_t i = 0; i < VBYTES / 8; i += 2) put_bits(out, words[i], counts[i]);
    }
}

/* Between runs there are often just a few, and a loop over them would be mispredicted. */
LANE_FN void put_few(bit_writer *out, const huffman_code *codes, const uint8_t *data,
                     size_t count) {
    uint64_t bits = 0, size = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < FEW_LITERALS; i++) {
        huffman_code code = codes[data[i]] & (huffman_code) - (i < count);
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

LANE_FN void put_match(bit_writer *out, const deflate_block *block, deflate_match match) {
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

static void put_symbols(bit_writer *writer, const deflate_block *block) {
    bit_writer out = *writer; /* a copy stays in registers */
    lookup_table table;
    prepare_table(&table, block->literals);
    const uint8_t *data = block->piece->data;
    const deflate_match *match = block->matches, *end = match + block->match_count;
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
    static void (*const put[])(bit_writer *, const deflate_block *) = FRAG_EACH_TARGET(put_symbols);
    put[block->piece->isa](out, block);
}
#endif
#include FRAG_NEXT_TARGET
