/* JPEG files spelled out byte by byte, for what the random ones do not have. */
#include "specimens.h"

#include <softfrag/reader.h>

#include <stdlib.h>

/* One grey block of level 128, with a code of one bit in each table. */
#define ONES "\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1"
#define ONE_CODE "\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define JPEG_TABLES \
    "\xff\xdb\0\x43\0" ONES ONES ONES ONES "\xff\xc4\0\x26\0" ONE_CODE "\x10" ONE_CODE
#define JPEG_FRAME(kind, height) "\xff" kind "\0\x0b\x08\0" height "\0\3\1\1\x11\0"
#define JPEG_SCAN "\xff\xda\0\x08\1\1\0\0\x3f\0\x3f"
#define JPEG_FILE(segments) "\xff\xd8" JPEG_TABLES segments "\xff\xd9"

static frag_status refusal(const void *data, size_t size) {
    frag_image image;
    return frag_image_decode(&image, data, size, &test_error);
}
#define TRY_TEXT(literal) refusal(literal, sizeof(literal) - 1)

static void check_size(const char *data, size_t size, int width, int height) {
    frag_image image;
    CHECK_OK(frag_image_decode(&image, data, size, &test_error));
    CHECK(image.width == width && image.height == height);
    frag_image_free(&image);
}
#define CHECK_SIZE(file, width, height) check_size(file, sizeof(file) - 1, width, height)

TEST(jpeg_height_may_follow_the_first_scan) {
    CHECK_SIZE(JPEG_FILE(JPEG_FRAME("\xc0", "\0") JPEG_SCAN "\xff\xdc\0\4\0\5"), 3, 5);
    CHECK_FAILS(TRY_TEXT(JPEG_FILE(JPEG_FRAME("\xc0", "\0") JPEG_SCAN)), FRAG_ERROR_DATA, "3x0");
}

/* A block is two zero bits, so each byte of zeros is four more of them. */
TEST(jpeg_with_blocks_to_spare_is_damaged_and_one_with_camera_data_is_not) {
#define FOUR_BLOCKS JPEG_FRAME("\xc0", "\x20") "\xff\xda\0\x08\1\1\0\0\x3f\0\0"
    CHECK_SIZE(JPEG_FILE(FOUR_BLOCKS), 3, 32);
    CHECK_SIZE(JPEG_FILE(FOUR_BLOCKS "altitude 120 m \xff\x02\xff\xc0"), 3, 32);
    CHECK_FAILS(TRY_TEXT(JPEG_FILE(FOUR_BLOCKS "\0\0\0\0\0\x3f")), FRAG_ERROR_DATA, "no block");
#define ONE_BLOCK JPEG_FRAME("\xc0", "\2") "\xff\xda\0\x08\1\1\0\0\x3f\0"
    CHECK_SIZE(JPEG_FILE(ONE_BLOCK "\x3f altitude 120 m"), 3, 2);
    CHECK_FAILS(TRY_TEXT(JPEG_FILE(ONE_BLOCK "\x3e is not padding")), FRAG_ERROR_DATA, "no block");
}

TEST(jpeg_temporary_marker_is_passed_over) {
    CHECK_SIZE(JPEG_FILE("\xff\1" JPEG_FRAME("\xc0", "\2") JPEG_SCAN), 3, 2);
}

TEST(jpeg_orientation_comes_from_the_first_exif_segment) {
#define TURNED       \
    "\xff\xe1\0\x1e" \
    "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0"
#define MORE_EXIF    \
    "\xff\xe1\0\x0c" \
    "Exif\0\0more"
    CHECK_SIZE(JPEG_FILE(TURNED MORE_EXIF JPEG_FRAME("\xc0", "\2") JPEG_SCAN), 2, 3);
}

TEST(jpeg_scans_are_counted_before_any_is_decoded) {
    static const char start[] = "\xff\xd8" JPEG_TABLES JPEG_FRAME("\xc2", "\2");
    buffer file = {0};
    put_bytes(&file, start, sizeof start - 1);
    for (int i = 0; i < 257; i++) { /* each gives one bit of one coefficient */
        int shift = 4 - i / 64;
        put_bytes(&file, "\xff\xda\0\x08\1\1\0", 7);
        put_be(&file, (uint32_t)(i % 64 * 0x10100 + (i < 64 ? 0 : shift + 1) * 16 + shift), 3);
    }
    CHECK_FAILS(refusal(file.data, file.size), FRAG_ERROR_LIMIT, "more than 256 scans");
    free(file.data);
}

/* Each of its scans is longer than the window on its coded data, or as long. */
TEST(large_progressive_jpeg_keeps_every_block) {
    enum { SIDE = 2048, BLOCKS = SIDE * SIDE / 64 };
    buffer file = {0};
#define PUT(literal) put_bytes(&file, literal, sizeof(literal) - 1)
    PUT("\xff\xd8" JPEG_TABLES);
    file.data[7] = 8;              /* a DC step is a level, */
    file.data[file.size - 19] = 1; /* and the one DC code adds 1 or -1 */
    PUT("\xff\xc2\0\x0b\x08\x08\0\x08\0\1\1\x11\0\xff\xda\0\x08\1\1\0\0\0\0");
    for (int i = 0; i < BLOCKS / 4; i++) put_byte(&file, 0x44);
    PUT("\xff\xda\0\x08\1\1\0\1\x3f\0");
    for (int i = 0; i < BLOCKS / 8; i++) put_byte(&file, 0);
    PUT("\xff\xd9");
    frag_image image;
    CHECK_OK(frag_image_decode(&image, file.data, file.size, &test_error));
    for (int y = 0; y < SIDE; y += 8)
        for (int x = 0; x < SIDE; x += 8)
            CHECK(*(uint8_t *)pixel_at(&image, x, y) == 129 - x / 8 % 2);
    frag_image_free(&image);
    free(file.data);
}
