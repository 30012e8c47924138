/* PNG of every colour type and depth. The filtered rows are random, and the picture follows. */
#include "specimens.h"

#include "core/util.h"
#include "image/checksum.h"
#include "image/png/format.h"

#include <stdlib.h>

typedef struct png_plan {
    int type, channels, depth;
    bool interlaced, transparent;
    int palette[256][4], key[3];
} png_plan;

void put_png_chunk(buffer *out, const char *type, const void *data, size_t size) {
    put_be(out, (uint32_t)size, 4);
    size_t start = out->size;
    put_bytes(out, type, 4);
    put_bytes(out, data, size);
    put_be(out, frag_crc32(FRAG_CRC32_START, out->data + start, size + 4, FRAG_ISA_BEST), 4);
}

buffer with_png_chunk(const buffer *file, const char *type, const void *data, size_t size) {
    const size_t header_end = FRAG_PNG_SIGNATURE_SIZE + 12 + FRAG_PNG_HEADER_SIZE;
    buffer longer = {0};
    put_bytes(&longer, file->data, header_end);
    put_png_chunk(&longer, type, data, size);
    put_bytes(&longer, file->data + header_end, file->size - header_end);
    return longer;
}

static void put_and_free(buffer *out, const char *type, buffer *contents) {
    put_png_chunk(out, type, contents->data, contents->size);
    free(contents->data);
    *contents = (buffer){0};
}

/* As the standard words it. */
static int predict(int filter, int a, int b, int c) {
    int p = a + b - c, pa = abs(p - a), pb = abs(p - b), pc = abs(p - c);
    int paeth = pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
    return (int[]){0, a, b, (a + b) / 2, paeth}[filter];
}

/* Stretches of noise, and stretches that repeat with some period. */
static void put_row(buffer *plain, uint8_t *row, const uint8_t *above, int size, int step) {
    int filter = random_int(0, 4), period = 0;
    put_byte(plain, filter);
    for (int i = 0; i < size; i++) {
        if (chance(period ? 300 : 30)) period = chance(2) ? 0 : random_int(1, 20);
        int byte = period && (size_t)period <= plain->size
                       ? plain->data[plain->size - (size_t)period]
                       : random_int(0, 255) >> random_int(0, 8);
        put_byte(plain, byte);
        row[i] = (uint8_t)(byte + predict(filter, i < step ? 0 : row[i - step], above[i],
                                          i < step ? 0 : above[i - step]));
    }
}

static void show_pixel(const frag_image *picture, int x, int y, const png_plan *plan,
                       const uint8_t *row, int index) {
    int samples[4] = {0}, maximum = (1 << plan->depth) - 1, channels = plan->channels;
    for (int i = 0, bit = index * channels * plan->depth; i < channels * plan->depth; i++, bit++)
        samples[i / plan->depth] =
            2 * samples[i / plan->depth] + (row[bit / 8] >> (7 - bit % 8) & 1);
    if (plan->type == FRAG_PNG_PALETTE) {
        set_pixel(picture, x, y, plan->palette[samples[0]], plan->transparent ? 4 : 3, 255);
        return;
    }
    if (plan->transparent)
        samples[channels] =
            memcmp(samples, plan->key, (size_t)channels * sizeof(int)) ? maximum : 0;
    set_pixel(picture, x, y, samples, channels + plan->transparent, maximum);
}

static void put_pass(buffer *plain, const frag_image *picture, const png_plan *plan,
                     const int pass[4]) {
    int width = frag_div_up(picture->width - pass[0], pass[2]), bits = plan->channels * plan->depth;
    int size = frag_div_up(width * bits, 8);
    uint8_t *rows = calloc(2, (size_t)size + 1);
    CHECK(rows);
    for (int y = pass[1], n = 0; width > 0 && y < picture->height; y += pass[3], n = 1 - n) {
        put_row(plain, rows + n * size, rows + (1 - n) * size, size, frag_div_up(bits, 8));
        for (int i = 0; i < width; i++)
            show_pixel(picture, pass[0] + i * pass[2], y, plan, rows + n * size, i);
    }
    free(rows);
}

static void put_pixels(specimen *made, const png_plan *plan) {
    static const int passes[8][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                     {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    buffer plain = {0}, packed = {0};
    for (int i = plan->interlaced; i < (plan->interlaced ? 8 : 1); i++)
        put_pass(&plain, &made->picture, plan, passes[i]);
    put_zlib(&packed, &plain);
    int total = (int)packed.size, longest = total > 10000 && chance(3) ? 2 : total;
    for (int at = 0, size; at < total; at += size) {
        size = frag_int_min(random_int(0, longest), total - at);
        put_png_chunk(&made->file, "IDAT", packed.data + at, (size_t)size);
    }
    free(plain.data);
    free(packed.data);
}

static void put_colors(buffer *out, png_plan *plan) {
    buffer palette = {0}, alpha = {0};
    if (plan->type == FRAG_PNG_PALETTE) {
        for (int i = 0, with_alpha = random_int(1, 1 << plan->depth); i < 1 << plan->depth; i++) {
            for (int c = 0; c < 3; c++)
                put_byte(&palette, plan->palette[i][c] = random_int(0, 255));
            plan->palette[i][3] = i < with_alpha ? random_int(0, 255) : 255;
            if (i < with_alpha) put_byte(&alpha, plan->palette[i][3]);
        }
        put_and_free(out, "PLTE", &palette);
    } else {
        for (int c = 0; c < plan->channels && plan->transparent; c++)
            put_be(&alpha, (uint32_t)(plan->key[c] = chance(4)), 2);
    }
    if (plan->transparent) put_png_chunk(out, "tRNS", alpha.data, alpha.size);
    free(alpha.data);
}

specimen png_specimen(int largest) {
    static const int kinds[15][3] = {{0, 1, 1}, {0, 1, 2},  {0, 1, 4},  {0, 1, 8}, {0, 1, 16},
                                     {2, 3, 8}, {2, 3, 16}, {3, 1, 1},  {3, 1, 2}, {3, 1, 4},
                                     {3, 1, 8}, {4, 2, 8},  {4, 2, 16}, {6, 4, 8}, {6, 4, 16}};
    const int *kind = kinds[random_int(0, 14)];
    png_plan plan = {kind[0], kind[1], kind[2], .interlaced = chance(3)};
    plan.transparent = plan.channels % 2 && chance(2);
    specimen made = blank_specimen(largest, plan.depth == 16 ? FRAG_RGBA16 : FRAG_RGBA8,
                                   plan.channels % 2 && !plan.transparent);
    put_bytes(&made.file, FRAG_PNG_SIGNATURE, FRAG_PNG_SIGNATURE_SIZE);
    buffer header = {0};
    put_be(&header, (uint32_t)made.picture.width, 4);
    put_be(&header, (uint32_t)made.picture.height, 4);
    put_bytes(&header, (uint8_t[]){(uint8_t)plan.depth, (uint8_t)plan.type, 0, 0, plan.interlaced},
              5);
    put_and_free(&made.file, "IHDR", &header);
    if (chance(2)) put_png_chunk(&made.file, "tEXt", "Title\0noise", 11);
    put_colors(&made.file, &plan);
    put_pixels(&made, &plan);
    put_png_chunk(&made.file, "IEND", "", 0);
    return made;
}
