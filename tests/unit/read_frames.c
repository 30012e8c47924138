/* Every frame of a file: pictures in a row, and APNG as we and as other programs write it. */
#include "specimens.h"

#include <softfrag/writer.h>

#include "core/file.h"
#include "core/util.h"
#include "image/png/format.h"
#include <softfrag/reader.h>

#include <stdio.h>
#include <stdlib.h>

static frag_status open_bytes(frag_frames *frames, const void *data, size_t size) {
    static char path[4096]; /* it must outlive the frames */
    snprintf(path, sizeof path, "%s", scratch_path("animated"));
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return frag_frames_open(frames, path, &test_error);
}

static frag_status read_all(const void *data, size_t size) {
    frag_frames frames;
    frag_status status = open_bytes(&frames, data, size);
    for (int i = 1; status == FRAG_OK && i < frames.count; i++)
        status = frag_frames_next(&frames, &test_error);
    frag_frames_close(&frames);
    return status;
}
#define READ_TEXT(literal) read_all(literal, sizeof(literal) - 1)

TEST(a_still_of_any_format_has_one_frame) {
    for (int i = 0; i < 20 * SPECIMEN_FORMATS; i++) {
        specimen made = specimen_formats[i % SPECIMEN_FORMATS].make(10);
        frag_frames frames;
        CHECK_OK(open_bytes(&frames, made.file.data, made.file.size));
        CHECK(frames.count == 1 && !frames.timed);
        check_picture(&frames.image, &made.picture, made.tolerance);
        frag_frames_close(&frames);
        specimen_free(&made);
    }
}

static void append_file(buffer *out, const char *path) {
    frag_bytes file;
    CHECK_OK(frag_file_read(path, 1 << 20, &file, &test_error));
    put_bytes(out, file.data, file.size);
    free(file.data);
}

TEST(pictures_in_a_row_are_frames) {
    static const char *const names[] = {"one.png", "one.ppm", "one.pam", "one.pfm", "one.hdr"};
    for (int run = 0; run < 10 * FRAG_COUNT(names); run++) {
        const char *name = names[run % FRAG_COUNT(names)];
        int count = random_int(2, 4), width = random_int(1, 12), height = random_int(1, 5);
        frag_image pictures[4];
        buffer row = {0};
        for (int i = 0; i < count; i++) {
            uint8_t noise[12 * 5 * 4];
            for (int at = 0; at < FRAG_COUNT(noise); at++) noise[at] = (uint8_t)random_bits();
            const char *path = scratch_path(name);
            CHECK_OK(frag_image_save(&(frag_image){noise, .width = width, .height = height}, path,
                                     NULL, &test_error));
            CHECK_OK(frag_image_load(&pictures[i], path, &test_error));
            append_file(&row, path);
        }
        frag_frames frames;
        CHECK_OK(open_bytes(&frames, row.data, row.size));
        CHECK(frames.count == count && !frames.timed);
        for (int i = 0; i < count; i++) {
            if (i > 0) CHECK_OK(frag_frames_next(&frames, &test_error));
            check_picture(&frames.image, &pictures[i], 0);
            frag_image_free(&pictures[i]);
        }
        frag_frames_close(&frames);
        CHECK_FAILS(read_all(row.data, row.size - 1), FRAG_ERROR_DATA, "cut short");
        free(row.data);
    }
}

TEST(a_bad_frame_is_named) {
    CHECK_OK(READ_TEXT("P2 1 1 9 1\nP2 1 1 9 2\nPainted by me"));
    CHECK_FAILS(READ_TEXT("P2 1 1 9 1\nP2 1 1 9 2\nP2 1 1 9 10"), FRAG_ERROR_DATA, "frame 2: the");
    CHECK_FAILS(READ_TEXT("P5 1 1 255\naP5 2 1 255\nab"), FRAG_ERROR_UNSUPPORTED, "frame 1: its");
}

/* A frame of a picture that is 2x1, in grey and alpha. */
typedef struct patch {
    int x, width, disposal, blends, delay;
    const char *samples;
} patch;

static void put_chunk_and_free(buffer *file, const char *type, buffer contents) {
    put_png_chunk(file, type, contents.data, contents.size);
    free(contents.data);
}

static void put_samples(buffer *file, const patch *frame, int *sequence) {
    buffer row = {0}, data = {0};
    put_byte(&row, FRAG_PNG_NONE);
    put_bytes(&row, frame->samples, 2 * (size_t)frame->width);
    if (sequence) put_be(&data, (uint32_t)(*sequence)++, 4);
    buffer packed = {0};
    put_zlib(&packed, &row);
    put_bytes(&data, packed.data, packed.size);
    put_chunk_and_free(file, sequence ? "fdAT" : "IDAT", data);
    free(packed.data);
    free(row.data);
}

/* Its still picture is no part of the animation. */
static buffer animation_of(const patch *frames, int count) {
    buffer file = {0};
    put_bytes(&file, FRAG_PNG_SIGNATURE, FRAG_PNG_SIGNATURE_SIZE);
    put_png_chunk(&file, "IHDR", "\0\0\0\2\0\0\0\1\x08\4\0\0\0", FRAG_PNG_HEADER_SIZE);
    put_png_chunk(&file, "acTL", (uint8_t[8]){[3] = (uint8_t)count}, 8);
    put_samples(&file, &(patch){.width = 2, .samples = "none"}, NULL);
    for (int i = 0, sequence = 0; i < count; i++) {
        const patch *f = &frames[i];
        const int words[] = {sequence++, f->width, 1, f->x, 0, f->delay << 16};
        buffer control = {0};
        for (int w = 0; w < FRAG_COUNT(words); w++) put_be(&control, (uint32_t)words[w], 4);
        put_be(&control, (uint32_t)(f->disposal << 8 | f->blends), 2);
        put_chunk_and_free(&file, "fcTL", control);
        put_samples(&file, f, &sequence);
    }
    put_png_chunk(&file, "IEND", "", 0);
    return file;
}

enum { KEEP, CLEAR, RESTORE };
static const patch patches[] = {
    {0, 2, KEEP, false, 4, "\x64\xff\xc8\x80"},
    {0, 2, RESTORE, true, 4, "\0\x33\0\x80"},
    {0, 1, CLEAR, false, 4, "\x07\x01"},
    {1, 1, KEEP, true, 4, "\x09\0"},
};

TEST(apng_frames_are_blended_and_disposed_of) {
    static const uint8_t shown[][4] = {
        {100, 255, 200, 128}, {80, 255, 66, 192}, {7, 1, 200, 128}, {0, 0, 200, 128}};
    buffer file = animation_of(patches, FRAG_COUNT(patches));
    frag_frames frames;
    CHECK_OK(open_bytes(&frames, file.data, file.size));
    CHECK(frames.count == 4 && frames.timed && frames.fps == 25);
    for (int i = 0; i < frames.count; i++) {
        if (i > 0) CHECK_OK(frag_frames_next(&frames, &test_error));
        const uint8_t *got = frames.image.pixels;
        CHECK_THAT(!memcmp((uint8_t[]){got[0], got[3], got[4], got[7]}, shown[i], 4), "frame %d",
                   i);
    }
    frag_frames_close(&frames);
    free(file.data);
}

TEST(an_apng_with_uneven_delays_has_no_rate) {
    buffer file = animation_of((patch[]){patches[0], {0, 1, .delay = 5, .samples = "ab"}}, 2);
    frag_frames frames;
    CHECK_OK(open_bytes(&frames, file.data, file.size));
    CHECK(frames.timed && frames.fps == 0);
    frag_frames_close(&frames);
    free(file.data);
}

TEST(a_damaged_apng_is_refused) {
    buffer file = animation_of(patches, 2);
    for (size_t at = 0; at < file.size; at++) {
        uint8_t bit = (uint8_t)(1 << random_int(0, 7));
        file.data[at] ^= bit;
        CHECK_THAT(read_all(file.data, file.size) == FRAG_ERROR_DATA, "byte %zu", at);
        file.data[at] ^= bit;
    }
    free(file.data);
    file = animation_of(&(patch){1, 2, .samples = "abcd"}, 1);
    CHECK_FAILS(read_all(file.data, file.size), FRAG_ERROR_DATA, "outside the picture");
    free(file.data);
}
