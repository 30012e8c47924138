#include "image/deflate/inflate.h"

#include "image/checksum.h"
#include "image/deflate/inflate_codes.h"
#include "image/read/decoder.h"

#include <stdlib.h>

enum {
    OVERSHOOT = 512,      /* past the output's limit: some literals, a match, and its last vector */
    LONGEST_HEADER = 512, /* of a block: 320 lengths of 7 bits and a little more, rounded up */
};

#ifdef FRAG_INSTRUMENTED /* so that a fuzzer's small files slide both buffers */
enum { INPUT_SIZE = LONGEST_HEADER + 37, PIECE = 1024 };
#else
enum { INPUT_SIZE = 32768, PIECE = 4 * WINDOW_SIZE };
#endif

typedef struct bit_reader {
    const uint8_t *next; /* the first byte not counted in `bits` */
    uint64_t bits;
    unsigned count;
} bit_reader;

typedef struct inflater {
    bit_reader in;
    const uint8_t *in_end;
    bool has_more; /* input, past that */
    uint8_t *out, *out_limit;
    uint8_t *summed;       /* output before this is in `adler` */
    const uint8_t *unread; /* and before this has been taken by the client */
    frag_inflate_client client;
    frag_isa isa;
    uint32_t adler;
    bool codes_are_fixed;
    frag_inflate_codes codes;
    uint8_t input[INPUT_SIZE + FRAG_INFLATE_PADDING];
    uint8_t buffer[];
} inflater;

/* Tops up to 56 bits or more, with no branch. */
static inline void refill(bit_reader *in) {
    in->bits |= frag_load_le64(in->next) << in->count;
    in->next += 7 - in->count / 8;
    in->count |= 56;
}

static inline uint32_t peek(const bit_reader *in, unsigned count) {
    return (uint32_t)in->bits & ((1u << count) - 1);
}

static inline void drop(bit_reader *in, unsigned count) {
    in->bits >>= count;
    in->count -= count;
}

static int read_bits(bit_reader *in, unsigned count) {
    refill(in);
    uint32_t value = peek(in, count);
    drop(in, count);
    return (int)value;
}

static inline const uint8_t *next_whole_byte(const bit_reader *in) {
    return in->next - in->count / 8;
}

static bool ran_out(const inflater *z) { return next_whole_byte(&z->in) > z->in_end; }

/* Afterwards the input holds a block's whole header, or all that there is. */
static void top_up(inflater *z) {
    const uint8_t *next = next_whole_byte(&z->in);
    if (!z->has_more || z->in_end - next >= LONGEST_HEADER) return;
    size_t size = (size_t)(z->in_end - next);
    memmove(z->input, next, size);
    size += z->client.supply(z->client.context, z->input + size, INPUT_SIZE - size);
    memset(z->input + size, 0, FRAG_INFLATE_PADDING);
    z->in.next = z->input + z->in.count / 8;
    z->in_end = z->input + size;
    z->has_more = size == INPUT_SIZE;
}

static inline uint32_t read_number(bit_reader *in, code_entry entry) {
    uint32_t extra = peek(in, entry & 31) >> (entry >> 8 & 15);
    drop(in, entry & 63);
    return (uint32_t)(entry >> 16) + extra;
}

static inline code_entry enter_subtable(bit_reader *in, const code_entry *table, code_entry entry,
                                        unsigned bits) {
    drop(in, bits);
    return table[(entry >> 16) + peek(in, CODE_MAX_BITS - bits)];
}

static inline uint8_t *put_literals(bit_reader *in, uint8_t *out, code_entry entry) {
    uint64_t literals = entry >> 16;
    memcpy(out, &literals, sizeof literals);
    drop(in, entry & 63);
    return out + (entry >> 8 & 15);
}

/* A match that overlaps itself repeats a pattern: of one pixel, more often than not. */
static inline void repeat_pattern(uint8_t *out, const uint8_t *end, size_t distance) {
    static const struct {
        uint64_t copies; /* multiplies the pattern into a whole word */
        size_t step;     /* the whole patterns in a word */
    } periods[9] = {{0},
                    {0x0101010101010101, 8},
                    {0x0001000100010001, 8},
                    {0x0001000001000001, 6},
                    {0x0000000100000001, 8},
                    {0x0000010000000001, 5},
                    {0x0001000000000001, 6},
                    {0x0100000000000001, 7},
                    {0x0000000000000001, 8}};
    uint64_t pattern = frag_load_le64(out - distance) & UINT64_MAX >> (64 - 8 * distance);
    uint64_t word = pattern * periods[distance].copies;
    size_t step = periods[distance].step;
    do {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, out += step) memcpy(out, &word, 8);
    } while (out < end);
}

static inline void copy_match(uint8_t *out, size_t length, size_t distance) {
    const uint8_t *end = out + length;
    if (distance >= 16) {
        do memcpy(out, out - distance, 16);
        while ((out += 16) < end);
    } else if (distance <= 8) {
        repeat_pattern(out, end, distance);
    } else {
        for (; out < end; out += 8) memcpy(out, out - distance, 8);
    }
}

typedef enum outcome { PAUSED, BLOCK_ENDED, BAD_CODE, BAD_DISTANCE } outcome;

/* The hot loop. Its state is in locals, which stores to the output cannot alias. */
static outcome decode_symbols(inflater *z) {
    const code_entry *symbols = z->codes.symbols, *distances = z->codes.distances;
    const uint8_t *in_limit = z->has_more ? z->in_end - 32 : z->in_end + 8,
                  *out_limit = z->out_limit;
    bit_reader in = z->in;
    uint8_t *out = z->out;
    outcome result = PAUSED;
    refill(&in);
    code_entry entry = symbols[peek(&in, CODE_SYMBOL_BITS)];
    /* An iteration uses at most 48 of the 64 bits that a refill loads, so the next look-up need not
     * wait for the next refill. */
    for (; out < out_limit && in.next < in_limit; refill(&in)) {
        if (entry & CODE_LITERALS) {
#pragma GCC unroll 4
            for (int i = 0; i < 48 / CODE_SYMBOL_BITS; i++) {
                out = put_literals(&in, out, entry);
                entry = symbols[peek(&in, CODE_SYMBOL_BITS)];
                if (!(entry & CODE_LITERALS)) break;
            }
            continue;
        }
        if (entry & CODE_SUBTABLE) entry = enter_subtable(&in, symbols, entry, CODE_SYMBOL_BITS);
        if (entry & (CODE_END | CODE_INVALID)) {
            drop(&in, entry & 63);
            result = entry & CODE_END ? BLOCK_ENDED : BAD_CODE;
            break;
        }
        if (entry & CODE_LITERALS) {
            out = put_literals(&in, out, entry);
            entry = symbols[peek(&in, CODE_SYMBOL_BITS)];
            continue;
        }
        size_t length = read_number(&in, entry);
        code_entry far = distances[peek(&in, CODE_DISTANCE_BITS)];
        if (far & CODE_SUBTABLE) far = enter_subtable(&in, distances, far, CODE_DISTANCE_BITS);
        size_t distance = read_number(&in, far); /* 0 if the code is invalid */
        if (distance - 1 >= (size_t)(out - z->buffer)) {
            result = BAD_DISTANCE;
            break;
        }
        entry = symbols[peek(&in, CODE_SYMBOL_BITS)];
        copy_match(out, length, distance);
        out += length;
    }
    z->in = in;
    z->out = out;
    return result;
}

static frag_status fail(const inflater *z, const char *fault, frag_error *error) {
    return frag_fail_damaged(error, "its compressed data %s", ran_out(z) ? "ends early" : fault);
}

static frag_status hand_over(inflater *z, frag_error *error) {
    z->adler = frag_adler32(z->adler, z->summed, (size_t)(z->out - z->summed), z->isa);
    frag_cursor piece = {z->unread, z->out};
    FRAG_TRY(z->client.take(z->client.context, &piece, error));
    z->summed = z->out;
    z->unread = piece.at;
    return FRAG_OK;
}

/* Empties a full buffer, but for what matches or the client still need. */
static frag_status make_room(inflater *z, frag_error *error) {
    if (z->out < z->out_limit) return FRAG_OK;
    FRAG_TRY(hand_over(z, error));
    size_t unread = (size_t)(z->out - z->unread),
           kept = unread > WINDOW_SIZE ? unread : WINDOW_SIZE;
    memmove(z->buffer, z->out - kept, kept);
    z->summed = z->out = z->buffer + kept;
    z->unread = z->out - unread;
    return FRAG_OK;
}

/* Leaves the bit stream for `size` whole bytes, up to LONGEST_HEADER. NULL if there are fewer. */
static const uint8_t *take_bytes(inflater *z, size_t size) {
    top_up(z);
    const uint8_t *bytes = next_whole_byte(&z->in);
    bool enough = z->in_end - bytes >= (ptrdiff_t)size;
    z->in = (bit_reader){.next = enough ? bytes + size : z->in_end + 1};
    return enough ? bytes : NULL;
}

static frag_status copy_stored_block(inflater *z, frag_error *error) {
    const uint8_t *header = take_bytes(z, 4);
    if (!header || (frag_load_le16(header) ^ frag_load_le16(header + 2)) != 0xffff)
        return fail(z, "has a stored block of two lengths", error);
    for (size_t left = (size_t)frag_load_le16(header); left > 0;) {
        FRAG_TRY(make_room(z, error));
        size_t room = (size_t)(z->out_limit - z->out), size = left < room ? left : room;
        if (size > LONGEST_HEADER) size = LONGEST_HEADER;
        const uint8_t *bytes = take_bytes(z, size);
        if (!bytes) return fail(z, "ends early", error);
        memcpy(z->out, bytes, size);
        z->out += size;
        left -= size;
    }
    return FRAG_OK;
}

static bool use_fixed_codes(inflater *z) {
    if (z->codes_are_fixed) return true;
    uint8_t lengths[CODE_SYMBOLS + CODE_DISTANCES];
    for (int i = 0; i < CODE_SYMBOLS; i++) lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : 8;
    memset(lengths + CODE_SYMBOLS, 5, CODE_DISTANCES);
    z->codes_are_fixed = true;
    return frag_inflate_build_codes(&z->codes, lengths, CODE_SYMBOLS, CODE_DISTANCES);
}

static bool read_length_code(inflater *z, code_entry *table) {
    uint8_t lengths[SIZE_SYMBOLS] = {0};
    int count = 4 + read_bits(&z->in, 4);
    for (int i = 0; i < count; i++)
        lengths[size_symbol_at((uint32_t)i)] = (uint8_t)read_bits(&z->in, 3);
    return frag_inflate_build_length_code(table, lengths);
}

static bool read_lengths(inflater *z, const code_entry *table, uint8_t *lengths, int count) {
    for (int i = 0; i < count;) {
        if (ran_out(z)) return false;
        refill(&z->in);
        code_entry entry = table[peek(&z->in, MAX_SIZE_CODE)];
        uint32_t symbol = read_number(&z->in, entry);
        if (entry & CODE_INVALID) return false;
        if (symbol < REPEAT) {
            lengths[i++] = (uint8_t)symbol;
            continue;
        }
        int run = symbol == MANY_ZEROS ? 11 + read_bits(&z->in, 7)
                                       : 3 + read_bits(&z->in, symbol == REPEAT ? 2 : 3);
        if (run > count - i || (symbol == REPEAT && i == 0)) return false;
        memset(lengths + i, symbol == REPEAT ? lengths[i - 1] : 0, (size_t)run);
        i += run;
    }
    return true;
}

static bool read_codes(inflater *z) {
    int symbols = FIRST_LENGTH + read_bits(&z->in, 5), distances = 1 + read_bits(&z->in, 5);
    code_entry table[1 << MAX_SIZE_CODE];
    uint8_t lengths[CODE_SYMBOLS + CODE_DISTANCES];
    z->codes_are_fixed = false;
    return read_length_code(z, table) && read_lengths(z, table, lengths, symbols + distances) &&
           frag_inflate_build_codes(&z->codes, lengths, symbols, distances);
}

static frag_status decode_block(inflater *z, int type, frag_error *error) {
    if (type == STORED_BLOCK) return copy_stored_block(z, error);
    if (type > DYNAMIC_BLOCK) return fail(z, "has a block of no known type", error);
    if (!(type == FIXED_BLOCK ? use_fixed_codes(z) : read_codes(z)))
        return fail(z, "has an impossible code table", error);
    outcome result = PAUSED;
    while (result == PAUSED && !ran_out(z)) {
        FRAG_TRY(make_room(z, error));
        top_up(z);
        result = decode_symbols(z);
    }
    if (result == BLOCK_ENDED && !ran_out(z)) return FRAG_OK;
    return fail(z, result == BAD_CODE ? "has an unknown code" : "refers to before its start",
                error);
}

static frag_status decode_stream(inflater *z, frag_error *error) {
    const uint8_t *header = take_bytes(z, 2);
    if (!header || (header[0] & 0x8f) != 8 || header[1] & 0x20 || frag_load_be16(header) % 31)
        return fail(z, "has no zlib header", error);
    for (bool last = false; !last;) {
        top_up(z);
        last = read_bits(&z->in, 1);
        FRAG_TRY(decode_block(z, read_bits(&z->in, 2), error));
    }
    FRAG_TRY(hand_over(z, error));
    const uint8_t *sum = take_bytes(z, 4);
    return sum && frag_load_be32(sum) == z->adler ? FRAG_OK : fail(z, "fails its checksum", error);
}

frag_status frag_inflate(frag_inflate_client client, frag_isa isa, frag_error *error) {
    size_t capacity = WINDOW_SIZE + PIECE + 2 * client.record_size;
    inflater *z = malloc(sizeof *z + capacity + OVERSHOOT);
    if (!z) return frag_fail_memory(error);
    memset(z, 0, offsetof(inflater, codes));
    z->in.next = z->in_end = z->input;
    z->has_more = true;
    z->client = client;
    z->isa = isa;
    z->adler = FRAG_ADLER32_START;
    z->unread = z->summed = z->out = z->buffer;
    z->out_limit = z->buffer + capacity;
    frag_status status = decode_stream(z, error);
    free(z);
    return status;
}
