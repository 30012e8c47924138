/* The readers against libpng, libjpeg-turbo and stb_image, on the files under $SHARED/data and on
 * random ones. */
#include "decoders.h"
#include "tests/unit/specimens.h"

#include "core/file.h"
#include "image/reader.h"

#include <glob.h>
#include <stb/stb_image.h>
#include <stdio.h>
#include <stdlib.h>

static void for_each_file(const char *pattern, size_t expected, void (*check)(const char *path)) {
    const char *shared = getenv("SHARED");
    CHECK_THAT(shared, "set SHARED to the folder that holds data/");
    char full[4096];
    snprintf(full, sizeof full, "%s/data/%s", shared, pattern);
    glob_t found = {0};
    glob(full, 0, NULL, &found);
    CHECK_THAT(found.gl_pathc == expected, "%s: %zu files, not %zu", full, found.gl_pathc,
               expected);
    for (size_t i = 0; i < found.gl_pathc; i++) check(found.gl_pathv[i]);
    globfree(&found);
}

static void check_same(const char *name, const void *data, size_t size,
                       const frag_image *expected) {
    for (int isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++) {
        if (!frag_isa_supported((frag_isa)isa)) continue;
        frag_reading reading = {.isa = (frag_isa)isa};
        frag_image *image = &reading.image;
        CHECK_THAT(frag_read_memory(&reading, data, size, &test_error) == FRAG_OK, "%s: %s", name,
                   test_error.message);
        CHECK_THAT(image->width == expected->width && image->height == expected->height &&
                       image->format == expected->format && image->opaque == expected->opaque,
                   "%s: another size or format", name);
        for (int y = 0; y < image->height; y++)
            CHECK_THAT(!memcmp(frag_image_row(image, y), frag_image_row(expected, y),
                               (size_t)image->stride),
                       "%s: row %d differs with %s", name, y, frag_isa_name((frag_isa)isa));
        frag_image_free(image);
    }
}

static void check_against(peer_decoder *peer, const char *name, const void *data, size_t size) {
    frag_image expected;
    CHECK_THAT(peer(&expected, data, size), "%s: the peer refuses it", name);
    check_same(name, data, size, &expected);
    frag_image_free(&expected);
}

static void check_file(peer_decoder *peer, const char *path) {
    frag_bytes file;
    CHECK_OK(frag_file_read(path, SIZE_MAX, &file, &test_error));
    check_against(peer, path, file.data, file.size);
    free(file.data);
}

static void check_png(const char *path) { check_file(libpng_decode, path); }

TEST(valid_png_files_decode_as_with_libpng) {
    for_each_file("pngsuite/[!x]*.png", 161, check_png);
    for_each_file("skies/*/*.png", 1, check_png);
}

/* libjpeg leaves turning the picture to its caller. */
static bool libjpeg_decode_clockwise(frag_image *image, const void *data, size_t size) {
    frag_image stored;
    CHECK(libjpeg_decode(&stored, data, size));
    CHECK_OK(frag_image_create(image, stored.height, stored.width, FRAG_RGBA8, &test_error));
    image->opaque = true;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            ((uint32_t *)frag_image_row(image, y))[x] =
                ((uint32_t *)frag_image_row(&stored, stored.height - 1 - x))[y];
    frag_image_free(&stored);
    return true;
}

static void check_jpeg(const char *path) {
    check_file(strstr(path, "Portrait_6") ? libjpeg_decode_clockwise : libjpeg_decode, path);
}

static void check_refused(const char *path) {
    static const char *const causes[][2] = {
        {"/xc1", "colour type 1"},    {"/xc9", "colour type 9"}, {"/xcr", "signature"},
        {"/xcs", "IDAT chunk fails"}, {"/xd0", "depth of 0"},    {"/xd3", "depth of 3"},
        {"/xd9", "depth of 99"},      {"/xdt", "no IDAT"},       {"/xhd", "IHDR chunk fails"},
        {"/xlf", "signature"},        {"/xs", "signature"}};
    size_t i = 0;
    while (!strstr(strrchr(path, '/'), causes[i][0])) CHECK(++i < sizeof causes / sizeof *causes);
    frag_image image;
    CHECK_FAILS(frag_image_load(&image, path, &test_error), FRAG_ERROR_DATA, causes[i][1]);
    CHECK(strstr(test_error.message, path) && !image.pixels);
}

TEST(jpeg_files_decode_exactly_as_with_libjpeg_turbo) {
    for_each_file("jpeg/*.jp*g", 18, check_jpeg);
    for_each_file("skies/*/*.jp*g", 32, check_jpeg);
}

TEST(invalid_png_files_are_refused_with_the_cause) {
    for_each_file("pngsuite/x*.png", 14, check_refused);
}

static void check_specimens(peer_decoder *peer, specimen_maker *make) {
    for (int i = 0; i < 600; i++) {
        specimen made = make(i % 50 ? 40 : 300);
        check_against(peer, "a specimen", made.file.data, made.file.size);
        specimen_free(&made);
    }
}

static specimen upright_jpeg(int largest) { return oriented_jpeg_specimen(largest, 1); }

TEST(random_png_decodes_as_with_libpng) { check_specimens(libpng_decode, png_specimen); }
TEST(random_jpeg_decodes_as_with_libjpeg_turbo) { check_specimens(libjpeg_decode, upright_jpeg); }

static bool stb_decode_hdr(frag_image *image, const void *data, size_t size) {
    int width, height, channels;
    float *pixels = stbi_loadf_from_memory(data, (int)size, &width, &height, &channels, 4);
    if (!pixels) return false;
    CHECK_OK(frag_image_create(image, width, height, FRAG_RGBA32F, &test_error));
    memcpy(image->pixels, pixels, (size_t)(image->stride * height));
    image->opaque = true;
    stbi_image_free(pixels);
    return true;
}

static void check_hdr(const char *path) { check_file(stb_decode_hdr, path); }

TEST(hdr_decodes_as_with_stb_image) { for_each_file("skies/*/*.hdr", 1, check_hdr); }
