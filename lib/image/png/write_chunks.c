/* The chunks of PNG and APNG files. Each band is a chunk, and one write with those around it. */
#include "core/util.h"
#include "image/checksum.h"
#include "image/png/format.h"
#include "image/png/write_band.h"

#include <math.h>
#include <string.h>

typedef struct chunks {
    uint8_t bytes[160];
    size_t size;
} chunks;

static void add_bytes(chunks *out, const void *bytes, size_t size) {
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void add_word(chunks *out, uint32_t word) {
    frag_store_be32(out->bytes + out->size, word);
    out->size += 4;
}

/* Returns where the part that the CRC covers starts. */
static size_t begin_chunk(chunks *out, const char *type, size_t size) {
    add_word(out, (uint32_t)size);
    add_bytes(out, type, 4);
    return out->size - 4;
}

static uint32_t sum_from(const chunks *out, size_t start, uint32_t crc) {
    return frag_crc32(crc, out->bytes + start, out->size - start, FRAG_ISA_PORTABLE);
}

static void end_chunk(chunks *out, size_t start) {
    add_word(out, sum_from(out, start, FRAG_CRC32_START));
}

static void add_header(chunks *out, const frag_encoder *encoder) {
    const frag_write_options *options = &encoder->options;
    uint8_t coding[5] = {(uint8_t)options->depth,
                         encoder->channels == 4 ? FRAG_PNG_RGBA : FRAG_PNG_RGB};
    add_bytes(out, FRAG_PNG_SIGNATURE, FRAG_PNG_SIGNATURE_SIZE);
    size_t start = begin_chunk(out, "IHDR", FRAG_PNG_HEADER_SIZE);
    add_word(out, (uint32_t)options->width);
    add_word(out, (uint32_t)options->height);
    add_bytes(out, coding, sizeof coding);
    end_chunk(out, start);
}

static void add_animation_control(chunks *out, const frag_encoder *encoder) {
    size_t start = begin_chunk(out, "acTL", 8);
    add_word(out, (uint32_t)encoder->options.frames);
    add_word(out, 0); /* loop for ever */
    end_chunk(out, start);
}

/* A frame's seconds, as the last step of their continued fraction that fits in 16 bits over 16. */
static uint32_t delay_fraction(double fps) {
    double top[2] = {0, 1}, bottom[2] = {1, 0};
    for (double rest = 1 / fps; rest <= UINT16_MAX;) {
        double whole = floor(rest);
        double next_top = whole * top[1] + top[0], next_bottom = whole * bottom[1] + bottom[0];
        if (next_top > UINT16_MAX || next_bottom > UINT16_MAX) break;
        top[0] = top[1], top[1] = next_top;
        bottom[0] = bottom[1], bottom[1] = next_bottom;
        if (rest == whole) break;
        rest = 1 / (rest - whole);
    }
    return (uint32_t)top[1] << 16 | (uint32_t)bottom[1];
}

static void add_frame_control(chunks *out, frag_encoder *encoder) {
    static const uint8_t corner[8] = {0}, keep_and_replace[2] = {0};
    size_t start = begin_chunk(out, "fcTL", 26);
    add_word(out, encoder->png.sequence++);
    add_word(out, (uint32_t)encoder->options.width);
    add_word(out, (uint32_t)encoder->options.height);
    add_bytes(out, corner, sizeof corner);
    add_word(out, delay_fraction(encoder->options.fps));
    add_bytes(out, keep_and_replace, sizeof keep_and_replace);
    end_chunk(out, start);
}

/* Wraps a band in a chunk, with the zlib stream's header and checksum if it is first or last. */
static void add_data(chunks *before, chunks *after, frag_encoder *encoder, const frag_band *band,
                     bool numbered) {
    static const uint8_t zlib_header[] = {0x78, 0x01};
    const frag_png_band *coded = band->scratch;
    bool first = band->y == 0;
    encoder->png.adler = frag_adler32_join(first ? FRAG_ADLER32_START : encoder->png.adler,
                                           coded->adler, coded->filtered_size);
    if (band->last) add_word(after, encoder->png.adler);

    size_t size = (numbered ? 4 : 0) + (first ? sizeof zlib_header : 0) + coded->size + after->size;
    size_t start = begin_chunk(before, numbered ? "fdAT" : "IDAT", size);
    if (numbered) add_word(before, encoder->png.sequence++);
    if (first) add_bytes(before, zlib_header, sizeof zlib_header);
    uint32_t crc =
        frag_crc32_join(sum_from(before, start, FRAG_CRC32_START), coded->crc, coded->size);
    add_word(after, sum_from(after, 0, crc));
}

static frag_status write_band(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    bool animated = encoder->options.format == FRAG_FILE_APNG;
    bool first_frame = !animated || encoder->frame == 0;
    bool last_frame = !animated || encoder->frame == encoder->options.frames - 1;
    bool starts_file = first_frame && band->y == 0;
    frag_color_tag color = starts_file ? encoder->options.color : (frag_color_tag){0};
    chunks header = {0}, before = {0}, after = {0};
    if (starts_file) add_header(&header, encoder);
    if (starts_file && animated) add_animation_control(&before, encoder);
    if (band->y == 0 && animated) add_frame_control(&before, encoder);
    add_data(&before, &after, encoder, band, !first_frame);
    if (band->last && last_frame) end_chunk(&after, begin_chunk(&after, "IEND", 0));

    frag_png_band *coded = band->scratch;
    const frag_piece pieces[] = {{header.bytes, header.size},
                                 {color.chunks, color.size},
                                 {before.bytes, before.size},
                                 {coded->data, coded->size},
                                 {after.bytes, after.size}};
    return frag_output_gather(&encoder->output, pieces, FRAG_COUNT(pieces), error);
}

const frag_codec frag_png_codec = {
    .plan = frag_png_plan, .encode = frag_png_encode, .write = write_band};
