/* A deflater that makes every choice at random. */
#include "specimens.h"

#include "core/util.h"
#include "image/checksum.h"
#include "image/deflate/inflate.h"

static void put_bits(buffer *out, int value, int count) {
    for (int i = 0; i < count; i++) {
        if (out->bits == 0) put_byte(out, 0);
        out->data[out->size - 1] |= (uint8_t)((value >> i & 1) << out->bits);
        out->bits = (out->bits + 1) % 8;
    }
}

static void put_symbol(buffer *out, const prefix_code *code, int symbol) {
    for (int i = code->lengths[symbol] - 1; i >= 0; i--) put_bits(out, code->codes[symbol] >> i, 1);
}

/* After the first two groups of symbols, each group has one more extra bit. */
static void put_number(buffer *out, const prefix_code *code, int first, int group, int number) {
    int index = 0, extra = 0;
    for (; number >= 1 << extra; extra = frag_int_max(++index / group - 1, 0)) number -= 1 << extra;
    put_symbol(out, code, first + index);
    put_bits(out, number, extra);
}

static void put_symbols(buffer *out, const prefix_code codes[2], const uint8_t *plain, int at,
                        int end) {
    while (at < end) {
        int distance = random_int(1, chance(4) ? frag_int_clamp(at, 1, 32768) : 20), length = 0;
        while (distance <= at && length < 258 && at + length < end &&
               plain[at + length] == plain[at + length - distance])
            length++;
        if (length < 3) {
            put_symbol(out, &codes[0], plain[at++]);
            continue;
        }
        if (length == 258)
            put_symbol(out, &codes[0], 285);
        else
            put_number(out, &codes[0], 257, 4, length - 3);
        put_number(out, &codes[1], 0, 2, distance - 1);
        at += length;
    }
    put_symbol(out, &codes[0], 256);
}

static void put_codes(buffer *out, const prefix_code codes[2]) {
    static const int order[19] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    prefix_code code = random_code(19, 7);
    put_bits(out, (286 - 257) | (30 - 1) << 5 | (19 - 4) << 10, 14);
    for (int i = 0; i < 19; i++) put_bits(out, code.lengths[order[i]], 3);
    for (int i = 0; i < 286; i++) put_symbol(out, &code, codes[0].lengths[i]);
    for (int i = 0; i < 30; i++) put_symbol(out, &code, codes[1].lengths[i]);
}

static void put_block(buffer *out, const uint8_t *plain, int at, int end) {
    int type = random_int(0, 2);
    put_bits(out, type, 2);
    if (type == 0) {
        put_le(out, (uint32_t)(end - at) | ~(uint32_t)(end - at) << 16, 4);
        put_bytes(out, plain + at, (size_t)(end - at));
        return;
    }
    prefix_code codes[2] = {random_code(286, 15), random_code(30, 15)};
    if (type == 1) {
        for (int i = 0; i < 288; i++) {
            codes[0].lengths[i] = 8 + (i >= 144 && i < 256) - (i >= 256 && i < 280);
            codes[1].lengths[i] = 5;
        }
        assign_codes(&codes[0], 288);
        assign_codes(&codes[1], 32);
    } else {
        put_codes(out, codes);
    }
    put_symbols(out, codes, plain, at, end);
}

void put_zlib(buffer *out, const buffer *plain) {
    put_be(out, 0x789c, 2);
    int size = (int)plain->size, longest = frag_int_min(size, 65535);
    if (size > 10000 && chance(2)) longest /= 64; /* a small file stays small */
    for (int at = 0, end = -1; end < size; at = end) {
        end = frag_int_min(at + random_int(0, longest), size);
        put_bits(out, end == size, 1);
        put_block(out, plain->data, at, end);
    }
    put_be(out, frag_adler32(FRAG_ADLER32_START, plain->data, plain->size, FRAG_ISA_BEST), 4);
}

typedef struct unpacking {
    frag_cursor packed, expected;
    size_t record_size;
    bool differs;
} unpacking;

static size_t supply(void *context, uint8_t *to, size_t size) {
    frag_cursor *packed = &((unpacking *)context)->packed;
    if (size > frag_cursor_left(packed)) size = frag_cursor_left(packed);
    memcpy(to, frag_cursor_take(packed, size), size);
    return size;
}

static frag_status take(void *context, frag_cursor *piece, frag_error *error) {
    (void)error;
    unpacking *run = context;
    for (const uint8_t *record; (record = frag_cursor_take(piece, run->record_size));)
        run->differs |= !frag_cursor_match(&run->expected, record, run->record_size);
    return FRAG_OK;
}

frag_status unpack_zlib(const buffer *packed, size_t size, const buffer *plain, int record_size) {
    unpacking run = {{packed->data, packed->data + size},
                     {plain->data, plain->data + plain->size},
                     (size_t)record_size,
                     false};
    frag_status status = frag_inflate((frag_inflate_client){supply, take, &run, run.record_size},
                                      FRAG_ISA_PORTABLE, &test_error);
    CHECK(status != FRAG_OK || (!run.differs && frag_cursor_left(&run.expected) < run.record_size));
    return status;
}
