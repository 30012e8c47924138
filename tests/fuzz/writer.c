/* The writers. The first bytes choose a picture's shape, its bands and the kind of file, and the
 * rest paint it. The portable and the fastest code must write one file, which reads back equal. */
#include <softfrag/reader.h>
#include <softfrag/writer.h>

#include "core/file.h"
#include "core/util.h"
#include "image/read/cursor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_PIXELS = 40000 }; /* room for a row that is too long for Radiance's runs */

static void require(bool condition) {
    if (!condition) abort();
}

/* A number below `limit`, or 0 once the input has run out. */
static int draw(frag_cursor *in, int limit) {
    const uint8_t *bytes = frag_cursor_take(in, limit > 256 ? 2 : 1);
    return !bytes ? 0 : (limit > 256 ? frag_load_le16(bytes) : *bytes) % limit;
}

/* Stretches of the input, of noise and of copies from earlier, so that a few bytes fill it. */
static void paint(uint8_t *bytes, int size, frag_cursor *in) {
    for (int at = 0; at < size && in->at < in->end;) {
        int kind = draw(in, 4), mask = draw(in, 256), back = 1 + draw(in, 1 << draw(in, 17));
        int end = frag_int_min(at + 1 + draw(in, kind ? 1 << draw(in, 17) : 16), size);
        for (uint32_t noise = (uint32_t)back; at < end; at++) {
            int earlier = kind >= 2 && at >= back ? bytes[at - back] : 0;
            noise = noise * 1664525 + 1013904223;
            int added = kind == 0 ? draw(in, 256) : kind == 3 ? 0 : (int)(noise >> 24) & mask;
            bytes[at] = (uint8_t)(earlier + added);
        }
    }
}

/* A writer's bands may be cut shorter than it planned, as its scratch is then large enough. */
static frag_bytes encode(const frag_image *image, frag_write_options options, int band_rows) {
    char path[64];
    snprintf(path, sizeof path, "/tmp/softfrag-fuzz-%ld", (long)getpid());
    frag_writer *writer;
    require(frag_writer_open(&writer, path, &options, NULL) == FRAG_OK);
    frag_sink *sink = (frag_sink *)frag_writer_sink(writer);
    sink->band_rows = frag_int_min(sink->band_rows, band_rows);
    for (int i = 0; i < options.frames; i++)
        require(frag_sink_feed(sink, image, options.cpu, NULL) == FRAG_OK);
    frag_bytes file;
    require(frag_writer_finish(writer, NULL) == FRAG_OK);
    require(frag_file_read(path, FRAG_MAX_IMAGE_FILE, &file, NULL) == FRAG_OK && !unlink(path));
    return file;
}

/* Raw samples are a PAM file but for its header. */
static void add_header(frag_bytes *file, const frag_write_options *options) {
    char *whole = malloc(file->size + 100);
    int size = sprintf(whole, "P7\nWIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %d\nENDHDR\n",
                       options->width, options->height, options->format == FRAG_FILE_RGB ? 3 : 4,
                       (1 << options->depth) - 1);
    memcpy(whole + size, file->data, file->size);
    free(file->data);
    *file = (frag_bytes){whole, file->size + (size_t)size};
}

static bool is_near_in_rgbe(const float *read, const float *given) {
    float kept[3], largest = 0;
    for (int c = 0; c < 3; c++) {
        kept[c] = given[c] > 0 ? fminf(given[c], 0x1.fep126f) : 0;
        largest = fmaxf(largest, kept[c]);
    }
    for (int c = 0; c < 3; c++)
        if (!(fabsf(read[c] - kept[c]) <= fmaxf(largest * 0.004f, 0x1p-106f))) return false;
    return true;
}

static void compare(const frag_image *read, const frag_image *given, frag_file_format format) {
    frag_image expected;
    require(frag_image_create(&expected, read->width, read->height, read->format, NULL) == FRAG_OK);
    require(frag_image_copy(&expected, given, NULL) == FRAG_OK);
    size_t step = frag_pixel_size(read->format), stored = read->opaque ? step / 4 * 3 : step;
    for (size_t at = 0; at < step * (size_t)(read->width * read->height); at += step) {
        const void *a = (char *)read->pixels + at, *b = (char *)expected.pixels + at;
        require(format == FRAG_FILE_HDR ? is_near_in_rgbe(a, b) : memcmp(a, b, stored) == 0);
    }
    frag_image_free(&expected);
}

static void check_round_trip(const frag_image *image, frag_write_options options, int band_rows) {
    frag_bytes file = encode(image, options, band_rows);
    options.cpu.isa = FRAG_ISA_PORTABLE;
    frag_bytes portable = encode(image, options, band_rows);
    require(portable.size == file.size && memcmp(portable.data, file.data, file.size) == 0);
    free(portable.data);

    if (options.format >= FRAG_FILE_RGB) add_header(&file, &options);
    frag_image read;
    require(frag_image_decode(&read, file.data, file.size, NULL) == FRAG_OK);
    compare(&read, image, options.format);
    frag_image_free(&read);
    free(file.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    frag_cursor in = {data, data + size};
    frag_write_options options = {.format = FRAG_FILE_PNG};
    options.format += (frag_file_format)draw(&in, FRAG_FILE_RGBA); /* any but video */
    options.frames = options.format == FRAG_FILE_APNG ? 2 : 1;
    options.depth = 8 << draw(&in, 2);
    options.compression = (frag_compression)draw(&in, 2);
    options.opaque = draw(&in, 2);
    options.width = 1 + draw(&in, 1 << draw(&in, 17)) % MOST_PIXELS;
    options.height = 1 + draw(&in, 1 << draw(&in, 9)) % (MOST_PIXELS / options.width);
    int band_rows = 1 + draw(&in, 256);

    /* Not frag_image_create, whose spare bytes would hide a read past the last pixel. */
    frag_image image = {.width = options.width, options.height};
    image.format = (frag_format)draw(&in, FRAG_BGRA8 + 1);
    int bytes = image.width * image.height * (int)frag_pixel_size(image.format);
    image.pixels = calloc((size_t)bytes, 1);
    paint(image.pixels, bytes, &in);
    check_round_trip(&image, options, band_rows);
    free(image.pixels);
    return 0;
}
