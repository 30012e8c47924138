#include "specimens.h"

#include "image/png/format.h"
#include "image/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* From a block of exactly this size, so that a sanitizer sees any read past the end. */
static frag_status read_copy(frag_reading *reading, const void *data, size_t size) {
    void *copy = malloc(size ? size : 1);
    CHECK(copy);
    memcpy(copy, data, size);
    frag_status status = frag_read_memory(reading, copy, size, &test_error);
    free(copy);
    CHECK((status == FRAG_OK) == (reading->image.pixels != NULL));
    return status;
}

static frag_status try_file(const void *data, size_t size) {
    frag_reading reading = {0};
    frag_status status = read_copy(&reading, data, size);
    frag_image_free(&reading.image);
    return status;
}
#define TRY_TEXT(literal) try_file(literal, sizeof(literal) - 1)

static void check_specimens(specimen_maker *make, int count, int largest) {
    while (count-- > 0) {
        specimen made = make(largest);
        frag_reading portable = {.isa = FRAG_ISA_PORTABLE};
        CHECK_OK(read_copy(&portable, made.file.data, made.file.size));
        check_picture(&portable.image, &made.picture, made.tolerance);
        for (int isa = FRAG_ISA_PORTABLE + 1; isa < FRAG_ISA_COUNT; isa++) {
            frag_reading other = {.isa = (frag_isa)isa};
            if (!frag_isa_supported(other.isa)) continue;
            CHECK_OK(read_copy(&other, made.file.data, made.file.size));
            check_picture(&other.image, &portable.image, 0);
            frag_image_free(&other.image);
        }
        frag_image_free(&portable.image);
        specimen_free(&made);
    }
}

TEST(png_of_every_kind_is_read) { check_specimens(png_specimen, 300, 24); }
TEST(png_larger_than_the_inflate_buffer_is_read) { check_specimens(png_specimen, 10, 500); }
TEST(jpeg_of_every_kind_is_read) { check_specimens(jpeg_specimen, 200, 36); }
TEST(jpeg_wider_than_a_group_of_blocks_is_read) { check_specimens(jpeg_specimen, 6, 300); }
TEST(hdr_of_every_kind_is_read) { check_specimens(hdr_specimen, 100, 40); }
TEST(pfm_of_every_kind_is_read) { check_specimens(pfm_specimen, 40, 12); }
TEST(netpbm_of_every_kind_is_read) { check_specimens(pnm_specimen, 200, 24); }
TEST(tga_of_every_kind_is_read) { check_specimens(tga_specimen, 200, 30); }

enum { UNTOUCHED = 0xa5 };

/* A bottom-up view with a border of one pixel. */
static frag_status lend_middle(void *context, frag_image *image, frag_error *error) {
    frag_image *whole = context;
    CHECK_OK(frag_image_create(whole, image->width + 2, image->height + 2, image->format, error));
    memset(whole->pixels, UNTOUCHED, (size_t)(whole->stride * whole->height));
    image->pixels = pixel_at(whole, 1, image->height);
    image->stride = -whole->stride;
    return FRAG_OK;
}

TEST(lent_memory_is_written_only_inside_the_view) {
    for (int i = 0; i < 20 * SPECIMEN_FORMATS; i++) {
        specimen made = specimen_formats[i % SPECIMEN_FORMATS].make(20);
        frag_image whole;
        frag_reading reading = {.provide = lend_middle, .context = &whole};
        CHECK_OK(read_copy(&reading, made.file.data, made.file.size));
        check_picture(&reading.image, &made.picture, made.tolerance);
        for (int y = 0; y < made.picture.height; y++)
            memset(frag_image_row(&reading.image, y), UNTOUCHED, (size_t)made.picture.stride);
        for (ptrdiff_t at = 0; at < whole.stride * whole.height; at++)
            CHECK(((uint8_t *)whole.pixels)[at] == UNTOUCHED);
        frag_image_free(&whole);
        specimen_free(&made);
    }
}

typedef struct taker {
    frag_image lent, taken;
    int rows;
} taker;

static frag_status lend_to_take_back(void *context, frag_image *image, frag_error *error) {
    taker *from = context;
    CHECK_OK(frag_image_create(&from->lent, image->width, image->height, image->format, error));
    CHECK_OK(frag_image_create(&from->taken, image->width, image->height, image->format, error));
    from->taken.opaque = image->opaque, from->taken.linear = image->linear;
    image->pixels = from->lent.pixels;
    return FRAG_OK;
}

static void take_back(void *context, int first, int count) {
    taker *from = context;
    CHECK(first >= 0 && count > 0 && first + count <= from->lent.height);
    size_t size = (size_t)(count * from->lent.stride);
    memcpy(frag_image_row(&from->taken, first), frag_image_row(&from->lent, first), size);
    memset(frag_image_row(&from->lent, first), UNTOUCHED, size);
    from->rows += count;
}

TEST(finished_rows_may_be_taken_back) {
    int announced[SPECIMEN_FORMATS] = {0};
    for (int i = 0; i < 15 * SPECIMEN_FORMATS; i++) {
        specimen made = specimen_formats[i % SPECIMEN_FORMATS].make(50);
        taker from = {0};
        frag_reading reading = {.provide = lend_to_take_back, take_back, &from};
        CHECK_OK(read_copy(&reading, made.file.data, made.file.size));
        if (from.rows > 0) {
            announced[i % SPECIMEN_FORMATS]++;
            CHECK(from.rows == made.picture.height);
            check_picture(&from.taken, &made.picture, made.tolerance);
            for (ptrdiff_t at = 0; at < from.lent.stride * from.lent.height; at++)
                CHECK(((uint8_t *)from.lent.pixels)[at] == UNTOUCHED);
        }
        frag_image_free(&from.lent);
        frag_image_free(&from.taken);
        specimen_free(&made);
    }
    for (int i = 0; i < SPECIMEN_FORMATS; i++) CHECK(announced[i] > 0);
}

TEST(a_file_cut_anywhere_is_refused) {
    for (int i = 0; i < 10 * SPECIMEN_FORMATS; i++) {
        specimen made = specimen_formats[i % SPECIMEN_FORMATS].make(10);
        const uint8_t *data = made.file.data;
        /* A plain file's last number is still a number without its last digits, and after a CR the
         * LF may be a pixel. */
        size_t end = made.file.size - (data[0] == 'P' && data[1] >= '1' && data[1] <= '7' ? 5 : 0);
        for (size_t size = 0; size < end; size++)
            CHECK_THAT(try_file(data, size) == FRAG_ERROR_DATA, "%s: %zu bytes of %zu: %s",
                       specimen_formats[i % SPECIMEN_FORMATS].name, size, made.file.size,
                       test_error.message);
        specimen_free(&made);
    }
}

TEST(a_changed_bit_of_a_png_file_is_noticed_unless_it_is_in_text) {
    for (int with_text = 0; with_text < 3;) {
        specimen made = png_specimen(4);
        const size_t text_at = 33, text_type_at = text_at + 4, text_end = text_at + 12 + 11;
        bool has_text = memcmp(made.file.data + text_type_at, "tEXt", 4) == 0;
        for (size_t bit = 0; bit < 8 * made.file.size; bit++) {
            bool harmless = has_text && bit / 8 >= text_type_at && bit / 8 < text_end &&
                            bit != 8 * text_type_at + 5; /* that one makes the chunk critical */
            made.file.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
            frag_reading reading = {0};
            CHECK(read_copy(&reading, made.file.data, made.file.size) ==
                  (harmless ? FRAG_OK : FRAG_ERROR_DATA));
            if (harmless) check_picture(&reading.image, &made.picture, 0);
            frag_image_free(&reading.image);
            made.file.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        with_text += has_text;
        specimen_free(&made);
    }
}

TEST(png_is_turned_as_its_exif_chunk_says) {
    static const char clockwise[] = "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0";
    for (int i = 0; i < 30; i++) {
        specimen made = png_specimen(40);
        buffer file = with_png_chunk(&made.file, "eXIf", clockwise, sizeof clockwise - 1);
        frag_image image, *stored = &made.picture;
        CHECK_OK(frag_image_decode(&image, file.data, file.size, &test_error));
        CHECK(image.width == stored->height && image.height == stored->width);
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                CHECK(!memcmp(pixel_at(&image, x, y), pixel_at(stored, y, image.width - 1 - x),
                              frag_pixel_size(image.format)));
        frag_image_free(&image);
        free(file.data);
        specimen_free(&made);
    }
}

/* As tools that mend downloads leave it. Other decoders paint the rest grey, or blur it. */
TEST(a_cut_jpeg_with_an_end_marker_added_is_refused) {
    for (int i = 0; i < 100; i++) {
        specimen made = jpeg_specimen(30);
        size_t size = (size_t)random_int(2, (int)made.file.size - 8);
        memcpy(made.file.data + size, "\xff\xd9", 2);
        CHECK(try_file(made.file.data, size + 2) == FRAG_ERROR_DATA);
        specimen_free(&made);
    }
}

static frag_status refuse_to_lend(void *context, frag_image *image, frag_error *error) {
    (void)context, (void)image, (void)error;
    test_fail(__FILE__, __LINE__, "memory was asked for");
}

static frag_status try_without_memory(buffer file) {
    frag_status status =
        read_copy(&(frag_reading){.provide = refuse_to_lend}, file.data, file.size);
    free(file.data);
    return status;
}

/* A PNG file with these fields and filtered rows, and a palette of two colours. */
static buffer small_png(uint32_t side, int depth, int type, const char *rows, size_t size) {
    buffer file = {0}, header = {0}, packed = {0};
    put_bytes(&file, FRAG_PNG_SIGNATURE, FRAG_PNG_SIGNATURE_SIZE);
    for (int i = 0; i < 2; i++) put_be(&header, side, 4);
    put_byte(&header, depth);
    put_le(&header, (uint32_t)type, 4);
    put_png_chunk(&file, "IHDR", header.data, header.size);
    put_png_chunk(&file, "PLTE", "abcdef", 6);
    put_zlib(&packed, &(buffer){(uint8_t *)rows, .size = size});
    put_png_chunk(&file, "IDAT", packed.data, packed.size);
    put_png_chunk(&file, "IEND", "", 0);
    free(header.data);
    free(packed.data);
    return file;
}

/* Where the marker is first found. */
static uint8_t *find_marker(const specimen *made, int marker) {
    for (uint8_t *at = made->file.data; at + 1 < made->file.data + made->file.size; at++)
        if (at[0] == 0xff && at[1] == marker) return at;
    return NULL;
}

static buffer claim(int format, int side) {
    buffer file = {0};
    const char *name = specimen_formats[format].name;
    if (!strcmp(name, "png")) return small_png((uint32_t)side, 1, FRAG_PNG_GREY, "\0", 2);
    if (!strcmp(name, "hdr")) put_text(&file, "#?RGBE\n\n-Y %d +X %d\n", side, side);
    if (!strcmp(name, "pfm")) put_text(&file, "PF\n%d %d\n-1\n", side, side);
    if (!strcmp(name, "pnm")) put_text(&file, "P1 %d %d\n", side, side);
    if (!strcmp(name, "tga")) {
        put_bytes(&file, "\0\0\x0a\0\0\0\0\0\0\0\0\0", 12);
        put_le(&file, (uint32_t)side * 0x10001, 4);
        put_le(&file, 24, 2);
    }
    if (!strcmp(name, "jpeg")) {
        specimen made = jpeg_specimen(1);
        uint8_t *at = find_marker(&made, find_marker(&made, 0xc1) ? 0xc1 : 0xc2);
        CHECK(at);
        frag_store_be32(at + 5, (uint32_t)side * 0x10001);
        put_bytes(&file, made.file.data, made.file.size);
        specimen_free(&made);
    }
    put_bytes(&file, (char[100]){0}, 100);
    return file;
}

TEST(sizes_are_checked_before_allocating) {
    for (int format = 0; format < SPECIMEN_FORMATS; format++) {
        CHECK_FAILS(try_without_memory(claim(format, 60000)), FRAG_ERROR_LIMIT, "60000x60000");
        CHECK_FAILS(try_without_memory(claim(format, 20000)), FRAG_ERROR_DATA, "save it again");
    }
    CHECK_FAILS(TRY_TEXT("P6 262145 1 255\n"), FRAG_ERROR_LIMIT, "262144 pixels a side");
    CHECK_FAILS(TRY_TEXT("P6 0 1 255\n"), FRAG_ERROR_DATA, "its size is 0x1");
    CHECK_FAILS(TRY_TEXT("P6 99999999999 1 255\n"), FRAG_ERROR_DATA, "where the width should");
}

static frag_status try_png(int type, const char *rows, size_t size) {
    buffer file = small_png(2, 8, type, rows, size);
    frag_status status = try_file(file.data, file.size);
    free(file.data);
    return status;
}

TEST(png_with_right_checksums_and_wrong_rows_is_refused) {
    CHECK_OK(try_png(FRAG_PNG_PALETTE, "\0\0\1\0\1\0", 6));
    CHECK_OK(try_png(FRAG_PNG_GREY, "\0ab\0cd and more", 15));
    CHECK_FAILS(try_png(FRAG_PNG_GREY, "\0ab\5cd", 6), FRAG_ERROR_DATA, "row filter 5");
    CHECK_FAILS(try_png(FRAG_PNG_GREY, "\0ab\0c", 5), FRAG_ERROR_DATA, "too little data");
}

static void check_first_pixel(const char *data, size_t size, const char *rgba, bool opaque) {
    frag_image image;
    CHECK_OK(frag_image_decode(&image, data, size, &test_error));
    CHECK(memcmp(image.pixels, rgba, 4) == 0 && image.opaque == opaque);
    frag_image_free(&image);
}
#define CHECK_FIRST_PIXEL(file, rgba, opaque) \
    check_first_pixel(file, sizeof(file) - 1, rgba, opaque)

TEST(png_index_past_the_palette_is_opaque_black) {
    buffer file = small_png(1, 8, FRAG_PNG_PALETTE, "\0\2", 2);
    check_first_pixel((char *)file.data, file.size, "\0\0\0\xff", true);
    free(file.data);
}

TEST(png_transparency_after_the_pixels_is_ignored) {
    buffer file = small_png(1, 8, FRAG_PNG_PALETTE, "\0\0", 2);
    file.size -= 12;
    put_png_chunk(&file, "tRNS", "\0", 1);
    put_png_chunk(&file, "IEND", "", 0);
    check_first_pixel((char *)file.data, file.size, "abc\xff", true);
    free(file.data);
}

TEST(hdr_line_ends_are_read_or_named) {
    CHECK_OK(TRY_TEXT("#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 1\r\nabcd"));
    CHECK_FAILS(TRY_TEXT("#?RGBE\r\r-Y 1 +X 1\rabcd"), FRAG_ERROR_DATA, "CR alone");
    CHECK_FAILS(TRY_TEXT("#?RGBE\r\r-Y 1 +X 1\ra\n\nd"), FRAG_ERROR_DATA, "CR alone");
}

TEST(hdr_runs_of_either_kind_fit_a_row_of_any_length) {
    buffer file = {0};
    put_text(&file, "#?RGBE\n\n-Y 3 +X 65794\n");
    for (int y = 0; y < 3; y++) put_bytes(&file, "\x80\0\0\x82\1\1\1\1\1\1\1\1\1\1\1\1", 16);
    frag_image image;
    CHECK_OK(frag_image_decode(&image, file.data, file.size, &test_error));
    CHECK(*(float *)pixel_at(&image, 65793, 2) == 2);
    frag_image_free(&image);
    file.size--;
    CHECK_FAILS(try_without_memory(file), FRAG_ERROR_DATA, "cut short");
    CHECK_OK(TRY_TEXT("#?RGBE\n\n-Y 1 +X 2\n\2\2\0\2\x82r\x82g\2bb\x82\x80"));
}

TEST(netpbm_is_read_as_people_save_it) {
    CHECK_FIRST_PIXEL("\xef\xbb\xbfP3\r\n1 1\r\n255\r\n1 2 3", "\1\2\3\xff", true);
    CHECK_FIRST_PIXEL("\n  P3 1 1 255 1 2 3\n\n", "\1\2\3\xff", true);
    CHECK_FIRST_PIXEL("P6 1 1 255\r\n\1\2\3", "\1\2\3\xff", true);
    CHECK_FIRST_PIXEL("P6 1 1 255  \n\1  ", "\1  \xff", true);
    CHECK_FIRST_PIXEL("P6 1 1 255\r\n\2\3", "\n\2\3\xff", true);
    CHECK_FIRST_PIXEL("P6 1 1 255\n# \n", "# \n\xff", true);
    CHECK_FIRST_PIXEL("P6 1 1 255\n\1\2\3P6 1 1 255\n\4\5\6", "\1\2\3\xff", true);
    CHECK_FIRST_PIXEL("\xff\xfeP\0\61\0#\0\n\116\67\0\n\0\61\0 \0\61\0 \0\61\0", "\0\0\0\xff",
                      true);
    CHECK_FIRST_PIXEL("\xfe\xff\0P\0\61\0 \0\61\0 \0\61\0 \0\61", "\0\0\0\xff", true);
    CHECK_FIRST_PIXEL("P1 1 1 1 drawn by me", "\0\0\0\xff", true);
    CHECK_FAILS(TRY_TEXT("P7\nTUPLTYPE\t CMYK\n"), FRAG_ERROR_UNSUPPORTED, "CMYK");
    CHECK_FAILS(TRY_TEXT("P6 1 1 255\r\n\1\r\n\3"), FRAG_ERROR_DATA, "text mode");
    CHECK_FAILS(TRY_TEXT("P6 1 1 255\n\n\1\2\3"), FRAG_ERROR_DATA, "4 bytes of pixels");
    CHECK_FAILS(TRY_TEXT("P2 1 1 9 10"), FRAG_ERROR_DATA, "above the header's maximum of 9");
    CHECK_FAILS(TRY_TEXT("P2 1 1 9 0.5"), FRAG_ERROR_DATA, "\"0.5\" stands where a sample");
    CHECK_FAILS(TRY_TEXT("P2 1 1 9 1 2"), FRAG_ERROR_DATA, "more samples");
    CHECK_FAILS(TRY_TEXT("PF 1 1 0.0\n0123456789ab"), FRAG_ERROR_DATA, "where the scale should");
}

TEST(tga_padding_is_not_taken_for_alpha) {
#define ONE_PIXEL "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20"
    CHECK_FIRST_PIXEL(ONE_PIXEL "\x00\3\2\1\0", "\1\2\3\xff", true);
    CHECK_FIRST_PIXEL(ONE_PIXEL "\x00\3\2\1\4", "\1\2\3\4", false);
    CHECK_FIRST_PIXEL(ONE_PIXEL "\x08\3\2\1\0", "\1\2\3\0", false);
}

static void check_attributes(const char *start, size_t size, int type, const char *rgba,
                             bool opaque) {
    buffer file = {0};
    put_bytes(&file, start, size);
    put_bytes(&file, (uint8_t[495]){495 % 256, 495 / 256, [494] = (uint8_t)type}, 495);
    put_le(&file, (uint32_t)size, 4);
    put_bytes(&file, "\0\0\0\0TRUEVISION-XFILE.", 22);
    check_first_pixel((char *)file.data, file.size, rgba, opaque);
    free(file.data);
}
#define CHECK_ATTRIBUTES(start, ...) check_attributes(start, sizeof(start) - 1, __VA_ARGS__)

TEST(tga_extension_area_says_what_alpha_is_for) {
    CHECK_ATTRIBUTES(ONE_PIXEL "\x08\3\2\1\x33", 0, "\1\2\3\x33", false);
    CHECK_ATTRIBUTES(ONE_PIXEL "\x08\3\2\1\x33", 1, "\1\2\3\xff", true);
    CHECK_ATTRIBUTES(ONE_PIXEL "\x08\3\2\1\x33", 2, "\1\2\3\xff", true);
    CHECK_ATTRIBUTES(ONE_PIXEL "\x00\3\2\1\x00", 3, "\1\2\3\0", false);
    CHECK_ATTRIBUTES(ONE_PIXEL "\x08\3\2\x40\x33", 4, "\xff\x0a\x0f\x33", false);
    CHECK_ATTRIBUTES("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x10\1\x1f\0", 3, "\0\0\xff\0", false);
}

TEST(other_formats_are_named_with_a_way_to_convert_them) {
    CHECK_FAILS(TRY_TEXT("RIFF\15\0\0\0WEBPVP8X\1\0\0\0\2"), FRAG_ERROR_UNSUPPORTED,
                "animated WebP; convert it with");
    CHECK_FAILS(TRY_TEXT("qoif\0\0\0\1"), FRAG_ERROR_UNSUPPORTED, "QOI");
    CHECK_FAILS(TRY_TEXT("DDS |\0\0\0"), FRAG_ERROR_UNSUPPORTED, "DDS");
    CHECK_FAILS(TRY_TEXT("\xabKTX 11\xbb"), FRAG_ERROR_UNSUPPORTED, "KTX");
    CHECK_FAILS(TRY_TEXT("\xabKTX 20\xbb"), FRAG_ERROR_UNSUPPORTED, "ktx extract");
    CHECK_FAILS(TRY_TEXT("\0\0\0 ftypavif"), FRAG_ERROR_UNSUPPORTED, "AVIF");
    CHECK_FAILS(TRY_TEXT("\xff\xd8\xff\xc9\0\2"), FRAG_ERROR_UNSUPPORTED, "arithmetic");
    CHECK_FAILS(TRY_TEXT("#?RGBE\nFORMAT=32-bit_rle_xyze\n"), FRAG_ERROR_UNSUPPORTED, "XYZ");
    CHECK_FAILS(TRY_TEXT("<!DOCTYPE html>"), FRAG_ERROR_DATA, "a web page");
    CHECK_FAILS(TRY_TEXT("version https://git-lfs.github.com"), FRAG_ERROR_DATA, "git lfs pull");
    CHECK_FAILS(TRY_TEXT("a shopping list, of some length"), FRAG_ERROR_DATA, "not an image");
    CHECK_FAILS(TRY_TEXT(""), FRAG_ERROR_DATA, "empty");
}

static const char *save(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

TEST(files_are_told_by_content_and_named_in_errors) {
    specimen made = jpeg_specimen(20);
    frag_image image;
    CHECK_OK(
        frag_image_load(&image, save("liar.png", made.file.data, made.file.size), &test_error));
    check_picture(&image, &made.picture, made.tolerance);
    frag_image_free(&image);
    const char *cut = save("half.jpg", made.file.data, made.file.size - 1);
    CHECK_FAILS(frag_image_load(&image, cut, &test_error), FRAG_ERROR_DATA,
                "half.jpg: the file is cut short");
    CHECK(frag_image_load(&image, cut, NULL) == FRAG_ERROR_DATA && !image.pixels);
    CHECK_FAILS(frag_image_load(&image, scratch_path("none.png"), &test_error), FRAG_ERROR_SYSTEM,
                "none.png");
    specimen_free(&made);
}

/* The file is sparse. */
static frag_status load_padded(const char *start, off_t size) {
    const char *path = save("large", start, strlen(start));
    FILE *file = fopen(path, "r+b");
    CHECK(file && ftruncate(fileno(file), size) == 0 && fclose(file) == 0);
    frag_image image;
    frag_status status = frag_image_load(&image, path, &test_error);
    frag_image_free(&image);
    CHECK(remove(path) == 0);
    return status;
}

/* Past the limit for files, so that only its start can have given these messages. */
TEST(a_large_file_is_refused_by_its_start) {
    const off_t huge = (off_t)5 << 30;
    CHECK_FAILS(load_padded("notes", huge), FRAG_ERROR_DATA, "large: not an image");
    CHECK_FAILS(load_padded("....ftypisom", huge), FRAG_ERROR_UNSUPPORTED, "MP4");
    CHECK_FAILS(load_padded("P6 30000 30000 255\n", huge), FRAG_ERROR_LIMIT, "30000x30000");
    CHECK_FAILS(load_padded("P6 1 1 255\n", huge), FRAG_ERROR_LIMIT, "4096 MB");
    CHECK_OK(load_padded("P6 2400 2400 255\n", 17 + 3 * 2400 * 2400));
}

TEST(jpeg_with_a_wrong_restart_marker_is_refused) {
    for (int tried = 0; tried < 10;) {
        specimen made = jpeg_specimen(30);
        uint8_t *marker = find_marker(&made, 0xd0);
        if (marker) {
            marker[1]++, tried++;
            CHECK_FAILS(try_file(made.file.data, made.file.size), FRAG_ERROR_DATA,
                        "restart marker 1");
        }
        specimen_free(&made);
    }
}

/* Reads the file with `tail` in place of its end marker. If that works, the picture must be right.
 */
static frag_status try_with_tail(const specimen *made, const void *tail, size_t size) {
    buffer file = {0};
    put_bytes(&file, made->file.data, made->file.size - 2);
    while (file.data[file.size - 1] == 0xff) file.size--;
    put_bytes(&file, tail, size);
    frag_reading reading = {0};
    frag_status status = read_copy(&reading, file.data, file.size);
    if (status == FRAG_OK) check_picture(&reading.image, &made->picture, made->tolerance);
    frag_image_free(&reading.image);
    free(file.data);
    return status;
}
#define TRY_WITH_TAIL(made, literal) try_with_tail(made, literal, sizeof(literal) - 1)

TEST(jpeg_may_end_as_cameras_end_it) {
    specimen made = jpeg_specimen(20);
    CHECK_OK(TRY_WITH_TAIL(&made, "\xff\xd9 a second picture or a video"));
    CHECK_OK(TRY_WITH_TAIL(&made, "ab\xff\xd9"));
    CHECK_OK(TRY_WITH_TAIL(&made, "\0\0\0\0\0\0\0\0\0\xff\xd9"));
    CHECK_OK(TRY_WITH_TAIL(&made, "\xff\xd3\xff\xd9"));
    CHECK_FAILS(TRY_WITH_TAIL(&made, "camera data"), FRAG_ERROR_DATA, "cut short");
    specimen_free(&made);
}

/* Now and then, noise happens to be valid coded data. */
TEST(jpeg_may_have_camera_data_before_its_end) {
    int refused = 0;
    for (int i = 0; i < 100; i++) {
        specimen made = jpeg_specimen(20);
        buffer tail = {0};
        for (int size = random_int(5, 2000); size > 0; size--) put_byte(&tail, random_int(0, 255));
        put_be(&tail, 0xffd9, 2);
        refused += try_with_tail(&made, tail.data, tail.size) != FRAG_OK;
        free(tail.data);
        specimen_free(&made);
    }
    CHECK(refused <= 3);
}
