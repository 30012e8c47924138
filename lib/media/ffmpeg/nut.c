#include "media/ffmpeg/nut.h"

#include "core/util.h"

enum {
    CODED_TIME = 8,
    CODED_STREAM = 16,
    CODED_SIZE = 32,
    CHECKSUM = 64,
    CODED_RESERVED = 128,
    CODED_PREFIX = 1024,
    CODED_MATCH = 2048,
    CODED_FLAGS = 4096,
    INVALID = 8192,
};

/* Above SHORT bytes, a packet's header has a checksum, and a frame has no elided prefix. */
enum { SHORT = 4096, MOST_FIELDS = 64 };

/* Seven bits a byte, highest first. The end of the stream reads as zeros. */
static uint64_t number(frag_istream *in) {
    uint64_t value = 0;
    for (int byte = 128; byte >= 128 && (byte = frag_istream_byte(in)) >= 0;)
        value = value << 7 | (uint64_t)(byte & 127);
    return value;
}

static int64_t signed_number(frag_istream *in) {
    const uint64_t value = number(in) + 1;
    return value & 1 ? -(int64_t)(value >> 1) : (int64_t)(value >> 1);
}

static void skip_numbers(frag_istream *in, uint64_t count) {
    for (uint64_t i = 0; i < count && i < MOST_FIELDS; i++) number(in);
}

/* Each entry gives a run of codes, and keeps some of the last one's fields unless it has its own.
 */
static bool read_codes(frag_nut *nut, frag_istream *in) {
    frag_nut_code code = {.size_step = 1};
    for (int i = 0; i < 256;) {
        code.flags = number(in);
        const uint64_t fields = number(in);
        if (fields > 0) code.ticks = signed_number(in);
        if (fields > 1) code.size_step = number(in);
        if (fields > 2) number(in); /* the stream */
        code.size = fields > 3 ? number(in) : 0;
        code.reserved = fields > 4 ? number(in) : 0;
        uint64_t count = fields > 5 ? number(in) : code.size_step - code.size;
        if (fields > 6) number(in);
        if (fields > 7) code.prefix = number(in);
        skip_numbers(in, fields > 8 ? fields - 8 : 0);
        if (count == 0) return false;
        for (; count > 0 && i < 256; count--, code.size++) {
            if (i == 'N') i++; /* starts a packet */
            nut->codes[i++] = code;
        }
    }
    return true;
}

static bool read_main_header(frag_nut *nut, frag_istream *in) {
    if (number(in) > 3) number(in); /* the version, and the minor one */
    const uint64_t streams = number(in);
    number(in);
    if (streams != 1 || number(in) != 1) return false;
    nut->tick = (double)number(in);
    nut->tick /= (double)number(in);
    if (!read_codes(nut, in)) return false;
    const uint64_t count = number(in);
    for (uint64_t i = 1; i <= count; i++) {
        const uint64_t size = number(in);
        if (i >= FRAG_COUNT(nut->prefixes) || size >= sizeof *nut->prefixes) return false;
        nut->prefixes[i][0] = (uint8_t)frag_istream_read(in, nut->prefixes[i] + 1, (size_t)size);
    }
    return true;
}

static bool read_stream_header(frag_nut *nut, frag_istream *in) {
    skip_numbers(in, 2);
    frag_istream_skip(in, number(in)); /* the codec's tag */
    number(in);
    nut->low_bits = (int)(number(in) & 63);
    return nut->low_bits < 48;
}

static bool read_packet(frag_nut *nut, frag_istream *in) {
    const int kind = frag_istream_byte(in);
    frag_istream_skip(in, 6);
    const uint64_t size = number(in);
    if (size > SHORT) frag_istream_skip(in, 4);
    const uint64_t end = in->position + size;
    if (kind == 'M' && !read_main_header(nut, in)) return false;
    if (kind == 'S' && !read_stream_header(nut, in)) return false;
    if (kind == 'K') nut->ticks = (int64_t)(number(in) & INT64_MAX / 4); /* a sync point */
    return in->position <= end && frag_istream_skip(in, end - in->position);
}

/* A small number is only the low bits of a time near the last. */
static int64_t time_from(const frag_nut *nut, uint64_t coded) {
    const uint64_t mask = (UINT64_C(1) << nut->low_bits) - 1;
    const uint64_t lowest = (uint64_t)nut->ticks - mask / 2;
    return (int64_t)(coded > mask ? coded - mask - 1 : ((coded - lowest) & mask) + lowest);
}

static bool read_frame_header(frag_nut *nut, frag_istream *in, frag_nut_code code) {
    if (code.flags & CODED_FLAGS) code.flags ^= number(in);
    if (code.flags & CODED_STREAM) number(in);
    nut->ticks = code.flags & CODED_TIME ? time_from(nut, number(in))
                                         : (int64_t)((uint64_t)nut->ticks + (uint64_t)code.ticks);
    nut->size = code.size + (code.flags & CODED_SIZE ? code.size_step * number(in) : 0);
    if (code.flags & CODED_MATCH) number(in);
    if (code.flags & CODED_PREFIX) code.prefix = number(in);
    skip_numbers(in, code.flags & CODED_RESERVED ? number(in) : code.reserved);
    if (code.flags & CHECKSUM) frag_istream_skip(in, 4);
    if (code.flags & INVALID || code.prefix >= FRAG_COUNT(nut->prefixes)) return false;
    nut->prefix = nut->prefixes[nut->size > SHORT ? 0 : code.prefix];
    return nut->tick > 0 && nut->prefix[0] <= nut->size;
}

bool frag_nut_next(frag_nut *nut, frag_istream *in) {
    static const char signature[] = "nut/multimedia container";
    if (in->position == 0) {
        frag_cursor start = frag_istream_peek(in, sizeof signature);
        if (!frag_cursor_match(&start, signature, sizeof signature)) return false;
        frag_istream_skip(in, sizeof signature);
    }
    int byte;
    while ((byte = frag_istream_byte(in)) == 'N')
        if (!read_packet(nut, in)) return false;
    return byte >= 0 && read_frame_header(nut, in, nut->codes[byte]);
}

bool frag_nut_read(const frag_nut *nut, frag_istream *in, uint8_t *frame) {
    const size_t known = nut->prefix[0], rest = (size_t)nut->size - known;
    memcpy(frame, nut->prefix + 1, known);
    return frag_istream_read(in, frame + known, rest) == rest;
}
