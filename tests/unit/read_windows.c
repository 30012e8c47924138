/* The decoders see a file through windows that slide, and give its memory back behind them. These
 * files are long enough to cross those edges. */
#include "specimens.h"

#include "core/util.h"
#include "image/deflate/inflate.h"
#include "image/read/decoder.h"
#include "system/memory.h"

#include <stdlib.h>

static void flip_bit(buffer *file, int bit) { file->data[bit / 8] ^= (uint8_t)(1 << bit % 8); }

/* Stretches of noise, of zeros, and of what came before. */
static buffer random_data(size_t size) {
    buffer data = {0};
    put_byte(&data, 0);
    while (data.size < size) {
        size_t distance = chance(2) ? (size_t)random_int(1, 20) : SIZE_MAX;
        int highest = chance(4) ? 0 : 255;
        for (int left = random_int(1, 3000); left > 0; left--)
            put_byte(&data, distance <= data.size ? data.data[data.size - distance]
                                                  : random_int(0, highest));
    }
    return data;
}

TEST(a_long_zlib_stream_is_unpacked_rightly_or_refused) {
    for (int round = 0; round < 6; round++) {
        buffer plain = random_data(400000), packed = {0};
        put_zlib(&packed, &plain);
        int size = (int)packed.size, record = round % 2 ? random_int(1, 70000) : 100;
        CHECK_OK(unpack_zlib(&packed, packed.size, &plain, record));
        for (int i = 0; i < 10; i++) {
            int cut = i % 2 ? random_int(0, size - 1) : 32768 + random_int(-8, 8);
            CHECK_FAILS(unpack_zlib(&packed, (size_t)cut, &plain, record), FRAG_ERROR_DATA,
                        "early");
            int bit = random_int(0, 8 * size - 1);
            flip_bit(&packed, bit);
            unpack_zlib(&packed, packed.size, &plain, record);
            flip_bit(&packed, bit);
        }
        free(plain.data);
        free(packed.data);
    }
}

TEST(empty_blocks_may_fill_the_inflate_window) {
    static const struct {
        const char *bytes;
        size_t size;
    } fillers[] = {{"\0\0\0\xff\xff", 5}, {"\x02\x08\x20\x80\0", 5}}; /* one stored; four fixed */
    for (int i = 0; i < FRAG_COUNT(fillers); i++) {
        buffer plain = random_data(2), tail = {0}, packed = {0};
        put_zlib(&tail, &plain);
        put_bytes(&packed, tail.data, 2);
        while (packed.size < 100000) put_bytes(&packed, fillers[i].bytes, fillers[i].size);
        put_bytes(&packed, tail.data + 2, tail.size - 2);
        CHECK_OK(unpack_zlib(&packed, packed.size, &plain, 1));
        free(plain.data);
        free(tail.data);
        free(packed.data);
    }
}

enum { BLOCKS = 255 };

/* A code of 16 bits and a number of 15, which is nearly all escapes unless it is negative. */
static void put_longest_symbol(jpeg_coded *out, bool negative) {
    put_jpeg_bits(out, 0x8000, 16);
    put_jpeg_bits(out, negative ? 0 : 0x7fff, 15);
}

/* A row of grey blocks, some as long as a block can be. All but its end marker. */
static buffer dense_jpeg(const bool *is_long) {
    buffer file = {0};
    put_bytes(&file, "\xff\xd8\xff\xdb\0\x43\0", 7);
    for (int k = 0; k < 64; k++) put_byte(&file, 1);
    for (int kind = 0; kind <= 0x10; kind += 0x10) { /* 0 ends a block, and 1000... has 15 bits */
        put_be(&file, 0xffc40015, 4);
        put_bytes(&file, (uint8_t[19]){(uint8_t)kind, 1, [16] = 1, 0, 15}, 19);
    }
    put_bytes(&file, "\xff\xc0\0\x0b\x08\0\x08", 7);
    put_be(&file, 8 * BLOCKS, 2);
    put_bytes(&file, "\1\1\x11\0\xff\xda\0\x08\1\1\0\0\x3f\0", 14);
    jpeg_coded coded = {&file, 0, 0};
    for (int i = 0; i < BLOCKS; i++) {
        put_longest_symbol(&coded, i % 2);
        for (int k = 1; k < 64 && is_long[i]; k++) put_longest_symbol(&coded, false);
        if (!is_long[i]) put_jpeg_bits(&coded, 0, 1);
    }
    return file;
}

/* Ends the file after `size` bytes. */
static frag_status decode_jpeg(frag_image *image, const buffer *file, size_t size) {
    uint8_t *ended = malloc(size + 2);
    CHECK(ended);
    memcpy(ended, file->data, size);
    ended[size] = 0xff, ended[size + 1] = 0xd9;
    frag_status status = frag_image_decode(image, ended, size + 2, &test_error);
    free(ended);
    return status;
}

static frag_status try_jpeg(const buffer *file, size_t size) {
    frag_image image;
    frag_status status = decode_jpeg(&image, file, size);
    frag_image_free(&image);
    return status;
}

/* Blocks of one length and sign are equal, wherever the window's edge falls in them. */
static void check_blocks(const frag_image *image, const bool *is_long) {
    for (int i = 0; i < BLOCKS; i++) {
        int first = i % 2;
        while (is_long[first] != is_long[i]) first += 2;
        for (int y = 0; y < 8; y++)
            CHECK(memcmp(pixel_at(image, 8 * i, y), pixel_at(image, 8 * first, y), 32) == 0);
    }
}

TEST(the_longest_jpeg_blocks_cross_the_window_whole_or_damaged) {
    for (int round = 0; round < 100; round++) {
        bool is_long[BLOCKS];
        int percent = random_int(20, 100); /* any one share would favour some places */
        for (int i = 0; i < BLOCKS; i++) is_long[i] = random_int(1, 100) <= percent;
        buffer file = dense_jpeg(is_long);
        frag_image image;
        CHECK_OK(decode_jpeg(&image, &file, file.size));
        check_blocks(&image, is_long);
        frag_image_free(&image);
        for (int i = 0; i < 2; i++) {
            CHECK(try_jpeg(&file, (size_t)random_int(2, (int)file.size - 2)) == FRAG_ERROR_DATA);
            int bit = random_int(8 * 200, 8 * (int)file.size - 1);
            flip_bit(&file, bit);
            try_jpeg(&file, file.size); /* any result will do, but for a sanitizer's complaint */
            flip_bit(&file, bit);
        }
        free(file.data);
    }
}

TEST(jpeg_padding_and_camera_data_may_be_longer_than_the_window) {
    buffer file = dense_jpeg((bool[BLOCKS]){0});
    for (int i = 0; i < 30000; i++) put_byte(&file, 0);
    CHECK_OK(try_jpeg(&file, file.size));
    put_byte(&file, 1);
    CHECK_OK(try_jpeg(&file, file.size));
    free(file.data);
}

/* Each file lies across the end of the first memory to be given back, which then reads as zeros. */
TEST(no_decoder_looks_back_at_what_it_gave_up) {
    static frag_decoder *const decoders[SPECIMEN_FORMATS] = {frag_png_decode, frag_jpeg_decode,
                                                             frag_hdr_decode, frag_pfm_decode,
                                                             frag_pnm_decode, frag_tga_decode};
    uint8_t *memory = frag_aligned_alloc(FRAG_FORGOTTEN_SIZE, 2 * (size_t)FRAG_FORGOTTEN_SIZE);
    CHECK(memory);
    int crossings[SPECIMEN_FORMATS] = {0};
    for (int i = 0; i < 20 * SPECIMEN_FORMATS; i++) {
        int format = i % SPECIMEN_FORMATS;
        specimen made = specimen_formats[format].make(60);
        uint8_t *start = memory + FRAG_FORGOTTEN_SIZE - random_int(1, (int)made.file.size);
        memcpy(start, made.file.data, made.file.size);
        frag_reading reading = {0};
        frag_canvas canvas = {&reading, FRAG_ISA_PORTABLE, .file = memory};
        CHECK_OK(
            decoders[format](&canvas, (frag_cursor){start, start + made.file.size}, &test_error));
        check_picture(&reading.image, &made.picture, made.tolerance);
        crossings[format] += canvas.file != memory;
        frag_image_free(&canvas.band);
        frag_image_free(&reading.image);
        specimen_free(&made);
    }
    frag_aligned_free(memory);
    for (int format = 0; format < SPECIMEN_FORMATS; format++) CHECK(crossings[format] > 0);
}
