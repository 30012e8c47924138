/* A file's colour tag, on its way from a reader to a writer. */
#include "specimens.h"

#include <softfrag/reader.h>
#include <softfrag/writer.h>

#include "core/util.h"
#include "image/png/chunk.h"
#include "image/png/format.h"
#include "image/reader.h"

#include <stdlib.h>

static frag_color_tag tag_of(buffer file) {
    frag_color_tag tag;
    CHECK_OK(frag_color_tag_decode(&tag, file.data, file.size, &test_error));
    free(file.data);
    return tag;
}

static void check_survives_saving(frag_color_tag tag, const frag_image *picture) {
    const char *path = scratch_path("tagged.png");
    frag_color_tag back;
    frag_image image;
    CHECK_OK(frag_image_save(picture, path, &(frag_write_options){.color = tag}, &test_error));
    CHECK_OK(frag_image_load(&image, path, &test_error));
    CHECK_OK(frag_color_tag_load(&back, path, &test_error));
    CHECK(back.size == tag.size && memcmp(back.chunks, tag.chunks, tag.size) == 0);
    frag_image_free(&image);
    frag_color_tag_free(&back);
}

TEST(png_colour_chunks_are_carried_as_they_are) {
    static const struct {
        const char *type;
        size_t size;
    } kinds[] = {{"cICP", 4}, {"iCCP", 30}, {"sRGB", 1}, {"gAMA", 4}, {"cHRM", 32}};
    for (int i = 0; i < 10 * FRAG_COUNT(kinds); i++) {
        const char *type = kinds[i % FRAG_COUNT(kinds)].type;
        size_t size = kinds[i % FRAG_COUNT(kinds)].size;
        specimen made = png_specimen(4);
        bool grey = !(made.file.data[25] & FRAG_PNG_RGB);
        buffer file = with_png_chunk(&made.file, type, "thirty-two bytes of anything at all", size);
        uint8_t chunk[12 + 32];
        memcpy(chunk, file.data + 33, 12 + size);
        frag_color_tag tag = tag_of(file);
        CHECK(tag.size == (grey && !strcmp(type, "iCCP") ? 0 : 12 + size));
        if (tag.size) CHECK(memcmp(tag.chunks, chunk, tag.size) == 0);
        if (tag.size) check_survives_saving(tag, &made.picture);
        frag_color_tag_free(&tag);
        specimen_free(&made);
    }
}

TEST(a_damaged_colour_chunk_is_dropped) {
    specimen made = png_specimen(4);
    buffer file = with_png_chunk(&made.file, "gAMA", "\0\1\x86\xa0", 4);
    file.data[33 + 8] ^= 1;
    CHECK(tag_of(file).size == 0);
    CHECK(tag_of(with_png_chunk(&made.file, "gAMA", "short", 5)).size == 0);
    specimen_free(&made);
}

static buffer random_profile(const char *space) {
    buffer profile = {0};
    int size = random_int(132, 3000);
    put_be(&profile, (uint32_t)size, 4);
    put_text(&profile, "%12s%s%16sacsp", "", space, "");
    while ((int)profile.size < size) put_byte(&profile, random_int(0, 7));
    return profile;
}

/* The pieces come last first, and that with the number `left_out` not at all. */
static buffer jpeg_with(const buffer *profile, const specimen *made, int pieces, int left_out) {
    buffer file = {0};
    put_bytes(&file, made->file.data, 2);
    for (int i = pieces; i > 0; i--) {
        size_t start = profile->size * (size_t)(i - 1) / (size_t)pieces;
        size_t size = profile->size * (size_t)i / (size_t)pieces - start;
        if (i == left_out) continue;
        put_be(&file, 0xffe2U << 16 | (uint32_t)(size + 16), 4);
        put_bytes(&file, "ICC_PROFILE", 12);
        put_be(&file, (uint32_t)(i << 8 | pieces), 2);
        put_bytes(&file, profile->data + start, size);
    }
    put_bytes(&file, made->file.data + 2, made->file.size - 2);
    return file;
}

static void check_holds(frag_color_tag tag, const buffer *profile) {
    frag_cursor in = {tag.chunks, (uint8_t *)tag.chunks + tag.size};
    frag_chunk chunk;
    CHECK(frag_chunk_take(&in, &chunk) && frag_chunk_is(&chunk, "iCCP") && in.at == in.end);
    size_t start = strlen((const char *)chunk.data) + 2; /* past the name and the method */
    buffer packed = {.data = (uint8_t *)chunk.data + start};
    CHECK_OK(unpack_zlib(&packed, chunk.size - start, profile, 1));
}

TEST(a_jpeg_profile_is_put_together_if_it_is_whole_and_for_rgb) {
    for (int i = 0; i < 20; i++) {
        specimen made = jpeg_specimen(4);
        buffer profile = random_profile("RGB "), inks = random_profile("CMYK");
        int pieces = random_int(1, 5);
        frag_color_tag tag = tag_of(jpeg_with(&profile, &made, pieces, 0));
        check_holds(tag, &profile);
        check_survives_saving(tag, &made.picture);
        CHECK(tag_of(jpeg_with(&profile, &made, pieces, random_int(1, pieces))).size == 0);
        CHECK(tag_of(jpeg_with(&inks, &made, pieces, 0)).size == 0);
        frag_color_tag_free(&tag);
        free(profile.data);
        free(inks.data);
        specimen_free(&made);
    }
}

static bool is_srgb(const char *type, const char *data, size_t size) {
    buffer chunk = {0};
    put_png_chunk(&chunk, type, data, size);
    bool srgb = frag_color_tag_is_srgb(&(frag_color_tag){chunk.data, chunk.size});
    free(chunk.data);
    return srgb;
}

TEST(a_tag_that_only_says_srgb_is_known_as_that) {
    CHECK(frag_color_tag_is_srgb(&(frag_color_tag){0}) && is_srgb("sRGB", "\0", 1));
    CHECK(is_srgb("gAMA", "\0\0\xb1\x8e", 4) && !is_srgb("gAMA", "\0\1\x86\xa0", 4));
    CHECK(is_srgb("cICP", "\1\x0d\0\1", 4) && !is_srgb("cICP", "\x0c\x0d\0\1", 4));
    CHECK(!is_srgb("cHRM", (char[32]){0}, 32) && !is_srgb("iCCP", "any", 3));
}
