#include "writing.h"

#include "core/file.h"
#include "core/util.h"
#include "system/path.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

TEST(plain_formats_hold_the_bytes_that_their_definitions_say) {
    save_as(&tiny, "a.ppm", (frag_write_options){0});
    CHECK_CONTENTS("a.ppm", "P6\n2 1\n255\n\1\2\3\5\6\7");
    save_as(&tiny, "a.PAM", (frag_write_options){0});
    CHECK_CONTENTS("a.PAM", "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE "
                            "RGB_ALPHA\nENDHDR\n\1\2\3\4\5\6\7\10");
    save_as(&tiny, "a.data", (frag_write_options){.format = FRAG_FILE_RGBA});
    CHECK_CONTENTS("a.data", "\1\2\3\4\5\6\7\10");
    uint16_t deep[] = {0x0102, 0x0304, 0x0506, 0x0708};
    save_as(&(frag_image){deep, 1, 1, .format = FRAG_RGBA16}, "a.rgb",
            (frag_write_options){.depth = 16});
    CHECK_CONTENTS("a.rgb", "\1\2\3\4\5\6");
}

TEST(float_formats_hold_the_bytes_that_their_definitions_say) {
    frag_vec4 pixels[] = {{1, 0.5f, 0, 1},
                          {2, -2, 8, 1},
                          {NAN, -1, 1e-38f, 1},
                          {INFINITY, 0, 0, 1},
                          {0.9999f, 0, 0, 1}};
    save_as(&(frag_image){pixels, 1, 2, .format = FRAG_RGBA32F}, "a.pfm", (frag_write_options){0});
    CHECK_CONTENTS("a.pfm",
                   "PF\n1 2\n-1.0\n\0\0\0\x40\0\0\0\xc0\0\0\0\x41\0\0\x80\x3f\0\0\0\x3f\0\0\0\0");
    save_as(&(frag_image){pixels, 5, 1, .format = FRAG_RGBA32F}, "a.hdr", (frag_write_options){0});
    CHECK_CONTENTS("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 5\n"
                            "\x80\x40\0\x81\x20\0\x80\x84\0\0\0\0\xff\0\0\xff\x80\0\0\x81");
}

TEST(pfm_comes_back_exactly_and_hdr_within_a_step) {
    const int sizes[][2] = {{1, 1}, {7, 3}, {8, 2}, {333, 130}, {32768, 1}};
    for (int i = 0; i < FRAG_COUNT(sizes); i++) {
        frag_image image = random_light(sizes[i][0], sizes[i][1]);
        for (frag_isa isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++) {
            if (!frag_isa_supported(isa)) continue;
            save_as(&image, "light.hdr", (frag_write_options){.cpu.isa = isa});
            check_close(&image, "light.hdr", 1.0f / 127);
        }
        save_as(&image, "light.pfm", (frag_write_options){0});
        check_close(&image, "light.pfm", 0);
        frag_image_free(&image);
    }
}

TEST(frame_numbers_go_where_the_pattern_says) {
    const char *cases[][2] = {{"f%04d.png", "f0012.png"}, {"%d", "12"},
                              {"%03d/%s%n", "012/%s%n"},  {"100%.png", "100%.png"},
                              {"%%d%%%d", "%d%12"},       {"%", "%"}};
    char path[FRAG_MAX_PATH], long_name[FRAG_MAX_PATH] = "%099d";
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        CHECK_OK(frag_frame_path(path, cases[i][0], 12, &test_error));
        CHECK_THAT(strcmp(path, cases[i][1]) == 0, "%s gave %s", cases[i][0], path);
        CHECK(frag_path_is_sequence(cases[i][0]) == (strstr(path, "12") != NULL));
    }
    CHECK_FAILS(frag_frame_path(path, "%d-%d.png", 0, &test_error), FRAG_ERROR_ARGUMENT,
                "only one");
    memset(long_name + 5, 'x', FRAG_MAX_PATH - 6);
    CHECK_FAILS(frag_frame_path(path, long_name, 0, &test_error), FRAG_ERROR_LIMIT, "at most");
}

TEST(ordinary_names_with_a_percent_sign_are_no_patterns) {
    CHECK(!frag_path_is_sequence("my%20dog.png") && !frag_path_is_sequence("50%dark.png"));
    CHECK(frag_path_is_sequence("f%d_left.png") && frag_path_is_sequence("f%04dleft.png"));
    save_as(&tiny, "100%%-%d.rgb", (frag_write_options){0});
    CHECK_CONTENTS("100%%-%d.rgb", "\1\2\3\5\6\7");
    frag_write_options literal = {.literal_path = true, .frames = 2};
    CHECK_OK(frag_writer_finish(open_and_feed("%d.rgb", literal, 2), &test_error));
    CHECK_CONTENTS("%d.rgb", "\1\2\3\5\6\7\1\2\3\5\6\7");
}

TEST(an_unfinished_sequence_keeps_its_whole_files_and_no_others) {
    CHECK(frag_make_folder(scratch_path("frames")));
    frag_writer *writer =
        open_and_feed("frames/%02d.rgb", (frag_write_options){.frames = 3, .first_frame = 9}, 2);
    CHECK_FAILS(frag_writer_finish(writer, &test_error), FRAG_ERROR_ARGUMENT, "only 2 of 3");
    CHECK(count_files("frames") == 2);
    CHECK_CONTENTS("frames/09.rgb", "\1\2\3\5\6\7");
    CHECK_CONTENTS("frames/10.rgb", "\1\2\3\5\6\7");
}

TEST(raw_frames_follow_one_another_up_to_the_number_announced) {
    frag_writer *writer = open_and_feed("two.rgb", (frag_write_options){.frames = 2}, 2);
    CHECK_FAILS(frag_sink_feed(frag_writer_sink(writer), &tiny, (frag_cpu){0}, &test_error),
                FRAG_ERROR_ARGUMENT, "more frames");
    frag_image narrow = {tiny.pixels, 1, 1, .format = FRAG_RGBA8};
    CHECK_FAILS(frag_sink_feed(frag_writer_sink(writer), &narrow, (frag_cpu){0}, &test_error),
                FRAG_ERROR_ARGUMENT, "2x1");
    CHECK_OK(frag_writer_finish(writer, &test_error));
    CHECK_CONTENTS("two.rgb", "\1\2\3\5\6\7\1\2\3\5\6\7");
}

TEST(bad_paths_and_options_are_refused_at_once) {
    const struct {
        const char *name, *words;
        frag_write_options options;
    } cases[] = {
        {"a.bmp", "use png", {0}},
        {"a.wav", "holds sound", {0}},
        {"a.png", "takes no quality", {.quality = 50}},
        {"a.jpg", "1 to 100", {.quality = 101}},
        {"a.apng", "number of frames", {.open_ended = true}},
        {"missing/a.png", "no such folder", {0}},
        {".", "directory", {.format = FRAG_FILE_PNG}},
        {"a.png", "unknown file format", {.format = (frag_file_format)99}},
        {"a.png", "8 or 16", {.depth = 12}},
        {"a.gif", "8 bits", {.depth = 16}},
        {"a.png", "at least one", {.frames = -1}},
        {"%d.png", "end by", {.frames = 2, .first_frame = INT_MAX}},
        {"a.png", "frames a second", {.frames = 2, .fps = (double)NAN}},
        {"a.hdr", "f%04d.hdr", {.frames = 2}},
        {"%d.gif", "one file", {0}},
    };
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        frag_write_options options = cases[i].options;
        options.width = options.height = 1;
        frag_writer *writer;
        CHECK(frag_writer_open(&writer, scratch_path(cases[i].name), &options, &test_error) !=
              FRAG_OK);
        CHECK_THAT(!writer && strstr(test_error.message, cases[i].words), "got %s",
                   test_error.message);
    }
}
