#include "check.h"

#include <softfrag/reader.h>
#include <softfrag/writer.h>

#include "core/file.h"
#include "core/image.h"
#include "core/util.h"
#include "image/png/format.h"

#include <stdio.h>
#include <stdlib.h>

/* Stretches of noise, of one byte, of gentle slopes and of copies, to reach every kind of code. */
static void paint(uint8_t *bytes, int size, int stride) {
    int kinds = random_int(1, 31), longest = 1 << random_int(2, 13);
    for (int at = 0; at < size;) {
        int kind = random_int(0, 4), end = frag_int_min(at + random_int(1, longest), size);
        int back = kind == 3 ? stride : random_int(1, 1 << random_int(2, 16)),
            flat = random_int(0, 1) * random_int(0, 255);
        for (; kinds >> kind & 1 && at < end; at++) {
            if (kind == 0)
                bytes[at] = (uint8_t)random_bits();
            else if (kind == 1)
                bytes[at] = (uint8_t)flat;
            else if (kind == 2 && at >= 4)
                bytes[at] = (uint8_t)(bytes[at - 4] + __builtin_ctz(random_bits() | 1u << 31));
            else if (at >= back)
                bytes[at] = bytes[at - back];
        }
    }
}

static frag_image random_picture(int width, int height, bool deep, bool opaque) {
    frag_image image;
    CHECK_OK(
        frag_image_create(&image, width, height, deep ? FRAG_RGBA16 : FRAG_RGBA8, &test_error));
    int stride = (int)frag_image_stride(&image), sample = deep ? 2 : 1;
    uint8_t *bytes = image.pixels;
    paint(bytes, stride * height, stride);
    for (int at = 3 * sample; opaque && at < stride * height; at += 4 * sample)
        memset(bytes + at, 255, (size_t)sample);
    image.opaque = opaque;
    return image;
}

static frag_bytes encode(const frag_image *image, frag_write_options options) {
    frag_bytes file;
    const char *path = scratch_path("picture.png");
    options.depth = image->format == FRAG_RGBA16 ? 16 : 8;
    CHECK_OK(frag_image_save(image, path, &options, &test_error));
    CHECK_OK(frag_file_read(path, 1 << 26, &file, &test_error));
    CHECK(remove(path) == 0);
    return file;
}

static void check_decodes_to(frag_bytes file, const frag_image *image) {
    frag_image back;
    CHECK_OK(frag_image_decode(&back, file.data, file.size, &test_error));
    CHECK(back.width == image->width && back.height == image->height);
    CHECK(back.format == image->format && back.opaque == image->opaque);
    CHECK(memcmp(back.pixels, image->pixels, (size_t)(image->stride * image->height)) == 0);
    frag_image_free(&back);
}

/* Returns the file's size. */
static size_t check_everywhere(const frag_image *image, frag_compression compression) {
    frag_write_options options = {.compression = compression, .cpu = {1, FRAG_ISA_PORTABLE}};
    frag_bytes file = encode(image, options);
    check_decodes_to(file, image);
    for (frag_isa isa = FRAG_ISA_AVX2; isa < FRAG_ISA_COUNT; isa++) {
        if (!frag_isa_supported(isa)) continue;
        options.cpu = (frag_cpu){random_int(1, 3), isa};
        frag_bytes other = encode(image, options);
        CHECK_THAT(other.size == file.size && memcmp(other.data, file.data, file.size) == 0,
                   "%s differs at %dx%d", frag_isa_name(isa), image->width, image->height);
        free(other.data);
    }
    free(file.data);
    return file.size;
}

static void check_random_picture(int width, int height, int variant) {
    frag_image image = random_picture(width, height, variant & 1, variant & 2);
    check_everywhere(&image, FRAG_COMPRESSION_FAST);
    check_everywhere(&image, FRAG_COMPRESSION_BEST);
    frag_image_free(&image);
}

TEST(small_pngs_come_back_exactly_and_are_the_same_everywhere) {
    for (int i = 0; i < 120; i++)
        check_random_picture(random_int(1, 1 << random_int(0, 9)),
                             random_int(1, 1 << random_int(0, 5)), i);
}

TEST(pngs_of_several_bands_come_back_exactly_and_are_the_same_everywhere) {
    check_random_picture(601, 500, 1);
    check_random_picture(20001, 9, 2);
    check_random_picture(3, 50001, 0);
}

TEST(noise_hardly_grows_and_black_nearly_vanishes) {
    enum { SIDE = 400, SIZE = 4 * SIDE * SIDE };
    frag_image image;
    CHECK_OK(frag_image_create(&image, SIDE, SIDE, FRAG_RGBA8, &test_error));
    for (frag_compression how = FRAG_COMPRESSION_FAST; how <= FRAG_COMPRESSION_BEST; how++) {
        memset(image.pixels, 0, SIZE);
        CHECK(check_everywhere(&image, how) < SIZE / 800);
        for (int i = 0; i < SIZE / 4; i++) ((uint32_t *)image.pixels)[i] = random_bits();
        CHECK(check_everywhere(&image, how) < SIZE + SIZE / 1000);
    }
    frag_image_free(&image);
}

static frag_bytes animate(const frag_image *image, int frames, double fps) {
    frag_write_options options = {
        .width = image->width, .height = image->height, .frames = frames, .fps = fps};
    frag_writer *writer;
    CHECK_OK(frag_writer_open(&writer, scratch_path("movie.png"), &options, &test_error));
    for (int i = 0; i < frames; i++)
        CHECK_OK(frag_sink_feed(frag_writer_sink(writer), image, options.cpu, &test_error));
    CHECK_OK(frag_writer_finish(writer, &test_error));
    frag_bytes file;
    CHECK_OK(frag_file_read(scratch_path("movie.png"), 1 << 26, &file, &test_error));
    return file;
}

static void check_animation(frag_bytes file, uint32_t frames, uint32_t delay) {
    uint32_t sequence = 0, announced = 0, seen = 0;
    for (size_t at = FRAG_PNG_SIGNATURE_SIZE; at < file.size;) {
        const uint8_t *chunk = (const uint8_t *)file.data + at;
        bool control = memcmp(chunk + 4, "fcTL", 4) == 0;
        if (memcmp(chunk + 4, "acTL", 4) == 0) announced = frag_load_be32(chunk + 8);
        if (control || memcmp(chunk + 4, "fdAT", 4) == 0)
            CHECK(frag_load_be32(chunk + 8) == sequence++);
        if (control) CHECK(frag_load_be32(chunk + 28) == delay);
        seen += control;
        at += 12 + frag_load_be32(chunk);
    }
    CHECK(announced == frames && seen == frames);
}

TEST(several_frames_to_one_png_are_an_animation_with_exact_delays) {
    const double rates[] = {30, 30000.0 / 1001, 0.25, 12.5};
    const uint32_t delays[] = {1 << 16 | 30, 1001 << 16 | 30000, 4 << 16 | 1, 2 << 16 | 25};
    frag_image image = random_picture(500, 300, false, false);
    for (int i = 0; i < FRAG_COUNT(rates); i++) {
        frag_bytes file = animate(&image, 3, rates[i]);
        check_animation(file, 3, delays[i]);
        check_decodes_to(file, &image);
        free(file.data);
    }
    frag_image_free(&image);
}

TEST(runs_of_every_length_come_back) {
    enum { LONGEST = 2 * 258 + 20, WIDTH = LONGEST * (LONGEST + 1) / 2 / 4 + 1 };
    frag_image image;
    CHECK_OK(frag_image_create(&image, WIDTH, 1, FRAG_RGBA8, &test_error));
    /* The Sub filter turns this back into runs of zeros with single bytes between. */
    uint8_t *bytes = image.pixels;
    for (int length = 1, at = 0; length <= LONGEST; at += length++) bytes[at] = 99;
    for (int at = 4; at < 4 * WIDTH; at++) bytes[at] += bytes[at - 4];
    CHECK(check_everywhere(&image, FRAG_COMPRESSION_FAST) < 4 * LONGEST);
    check_everywhere(&image, FRAG_COMPRESSION_BEST);
    frag_image_free(&image);
}
