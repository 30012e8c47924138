#include "check.h"

#include <softfrag/reader.h>
#include <softfrag/writer.h>

#include "core/file.h"
#include "core/util.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static uint8_t two_pixels[] = {1, 2, 3, 4, 5, 6, 7, 8};
static const frag_image tiny = {two_pixels, 2, 1, .format = FRAG_RGBA8};

static void check_contents(const char *path, const char *expected, size_t size) {
    frag_bytes file;
    CHECK_OK(frag_file_read(path, 1 << 20, &file, &test_error));
    bool same = file.size == size && memcmp(file.data, expected, size) == 0;
    free(file.data);
    CHECK_THAT(same, "%s has the wrong contents", path);
}
#define CHECK_CONTENTS(name, text) check_contents(scratch_path(name), text, sizeof(text) - 1)

static void save(const frag_image *image, const char *name, frag_write_options options) {
    CHECK_OK(frag_image_save(image, scratch_path(name), &options, &test_error));
}

static int count_files(const char *name) {
    DIR *folder = opendir(scratch_path(name));
    CHECK(folder);
    int count = -2;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static frag_writer *open_and_feed(const char *name, frag_write_options options, int frames) {
    frag_writer *writer;
    options.width = tiny.width, options.height = tiny.height;
    CHECK_OK(frag_writer_open(&writer, scratch_path(name), &options, &test_error));
    while (frames-- > 0)
        CHECK_OK(frag_sink_feed(frag_writer_sink(writer), &tiny, options.cpu, &test_error));
    return writer;
}

TEST(plain_formats_hold_the_bytes_that_their_definitions_say) {
    save(&tiny, "a.ppm", (frag_write_options){0});
    CHECK_CONTENTS("a.ppm", "P6\n2 1\n255\n\1\2\3\5\6\7");
    save(&tiny, "a.PAM", (frag_write_options){0});
    CHECK_CONTENTS("a.PAM", "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE "
                            "RGB_ALPHA\nENDHDR\n\1\2\3\4\5\6\7\10");
    save(&tiny, "a.data", (frag_write_options){.format = FRAG_FILE_RGBA});
    CHECK_CONTENTS("a.data", "\1\2\3\4\5\6\7\10");
    uint16_t deep[] = {0x0102, 0x0304, 0x0506, 0x0708};
    save(&(frag_image){deep, 1, 1, .format = FRAG_RGBA16}, "a.rgb",
         (frag_write_options){.depth = 16});
    CHECK_CONTENTS("a.rgb", "\1\2\3\4\5\6");
}

TEST(float_formats_hold_the_bytes_that_their_definitions_say) {
    frag_vec4 pixels[] = {{1, 0.5f, 0, 1},
                          {2, -2, 8, 1},
                          {NAN, -1, 1e-38f, 1},
                          {INFINITY, 0, 0, 1},
                          {0.9999f, 0, 0, 1}};
    save(&(frag_image){pixels, 1, 2, .format = FRAG_RGBA32F}, "a.pfm", (frag_write_options){0});
    CHECK_CONTENTS("a.pfm",
                   "PF\n1 2\n-1.0\n\0\0\0\x40\0\0\0\xc0\0\0\0\x41\0\0\x80\x3f\0\0\0\x3f\0\0\0\0");
    save(&(frag_image){pixels, 5, 1, .format = FRAG_RGBA32F}, "a.hdr", (frag_write_options){0});
    CHECK_CONTENTS("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 5\n"
                            "\x80\x40\0\x81\x20\0\x80\x84\0\0\0\0\xff\0\0\xff\x80\0\0\x81");
}

static frag_image random_light(int width, int height) {
    frag_image image;
    CHECK_OK(frag_image_create(&image, width, height, FRAG_RGBA32F, &test_error));
    frag_vec4 *pixels = image.pixels, color = {0};
    for (int i = 0, left = 0; i < width * height; i++) {
        if (left-- == 0) {
            float scale = ldexpf(1, random_int(-20, 20));
            color = (frag_vec4){random_float(0, scale), random_float(0, scale), scale / 3, 1};
            left = random_int(0, 200) ? 0 : random_int(0, 1 << random_int(1, 9));
        }
        pixels[i] = color;
    }
    return image;
}

static void check_close(const frag_image *image, const char *name, float share) {
    frag_image back;
    CHECK_OK(frag_image_load(&back, scratch_path(name), &test_error));
    CHECK(back.width == image->width && back.height == image->height);
    const frag_vec4 *a = image->pixels, *b = back.pixels;
    for (int i = 0; i < image->width * image->height; i++) {
        float limit = share * fmaxf(a[i].x, fmaxf(a[i].y, a[i].z));
        CHECK(fabsf(a[i].x - b[i].x) <= limit && fabsf(a[i].y - b[i].y) <= limit &&
              fabsf(a[i].z - b[i].z) <= limit);
    }
    frag_image_free(&back);
}

TEST(pfm_comes_back_exactly_and_hdr_within_a_step) {
    const int sizes[][2] = {{1, 1}, {7, 3}, {8, 2}, {333, 130}, {32768, 1}};
    for (int i = 0; i < FRAG_COUNT(sizes); i++) {
        frag_image image = random_light(sizes[i][0], sizes[i][1]);
        for (frag_isa isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++) {
            if (!frag_isa_supported(isa)) continue;
            save(&image, "light.hdr", (frag_write_options){.cpu.isa = isa});
            check_close(&image, "light.hdr", 1.0f / 127);
        }
        save(&image, "light.pfm", (frag_write_options){0});
        check_close(&image, "light.pfm", 0);
        frag_image_free(&image);
    }
}

/* Saves with `file` as standard output. */
static frag_status save_to(int file, const frag_image *image, frag_write_options options) {
    fflush(stdout);
    int usual = dup(STDOUT_FILENO);
    CHECK(dup2(file, STDOUT_FILENO) >= 0 && close(file) == 0);
    frag_status status = frag_image_save(image, "-", &options, &test_error);
    CHECK(dup2(usual, STDOUT_FILENO) >= 0 && close(usual) == 0);
    return status;
}

TEST(pfm_is_bottom_up_on_standard_output_too) {
    frag_image image = random_light(333, 130);
    CHECK_OK(save_to(creat(scratch_path("piped.pfm"), 0600), &image,
                     (frag_write_options){.format = FRAG_FILE_PFM}));
    check_close(&image, "piped.pfm", 0);
    frag_image_free(&image);
}

TEST(a_closed_pipe_is_an_error_and_not_a_signal) {
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    CHECK_FAILS(save_to(ends[1], &tiny, (frag_write_options){0}), FRAG_ERROR_SYSTEM,
                "standard output: Broken pipe");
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
    save(&tiny, "100%%-%d.rgb", (frag_write_options){0});
    CHECK_CONTENTS("100%%-%d.rgb", "\1\2\3\5\6\7");
    frag_write_options literal = {.literal_path = true, .frames = 2};
    CHECK_OK(frag_writer_finish(open_and_feed("%d.rgb", literal, 2), &test_error));
    CHECK_CONTENTS("%d.rgb", "\1\2\3\5\6\7\1\2\3\5\6\7");
}

TEST(an_unfinished_sequence_keeps_its_whole_files_and_no_others) {
    CHECK(mkdir(scratch_path("frames"), 0700) == 0);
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
    frag_image narrow = {two_pixels, 1, 1, .format = FRAG_RGBA8};
    CHECK_FAILS(frag_sink_feed(frag_writer_sink(writer), &narrow, (frag_cpu){0}, &test_error),
                FRAG_ERROR_ARGUMENT, "2x1");
    CHECK_OK(frag_writer_finish(writer, &test_error));
    CHECK_CONTENTS("two.rgb", "\1\2\3\5\6\7\1\2\3\5\6\7");
}

TEST(a_failed_write_leaves_the_old_file_alone) {
    CHECK(mkdir(scratch_path("kept"), 0700) == 0);
    save(&tiny, "kept/a.rgb", (frag_write_options){0});
    frag_writer_abandon(open_and_feed("kept/a.rgb", (frag_write_options){.frames = 2}, 2));

    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max}) == 0);
    frag_status status =
        frag_image_save(&tiny, scratch_path("kept/a.rgb"),
                        &(frag_write_options){.format = FRAG_FILE_PNG}, &test_error);
    CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK(status == FRAG_ERROR_SYSTEM && strstr(test_error.message, "kept/a.rgb"));
    CHECK(count_files("kept") == 1);
    CHECK_CONTENTS("kept/a.rgb", "\1\2\3\5\6\7");
}

TEST(links_are_followed_and_modes_and_owners_are_kept) {
    struct stat info;
    CHECK(symlink("target", scratch_path("link.rgb")) == 0);
    save(&tiny, "link.rgb", (frag_write_options){0});
    CHECK(chmod(scratch_path("target"), 0640) == 0);
    uid_t owner = chown(scratch_path("target"), 1, 1) == 0 ? 1 : geteuid(); /* only root can */
    save(&tiny, "link.rgb", (frag_write_options){.format = FRAG_FILE_RGBA});
    CHECK(lstat(scratch_path("link.rgb"), &info) == 0 && S_ISLNK(info.st_mode));
    CHECK(stat(scratch_path("target"), &info) == 0 && (info.st_mode & 0777) == 0640);
    CHECK(info.st_uid == owner);
    CHECK_CONTENTS("target", "\1\2\3\4\5\6\7\10");
}

TEST(a_named_pipe_is_written_directly) {
    char got[16];
    CHECK(mkfifo(scratch_path("pipe.rgb"), 0600) == 0);
    int reader = open(scratch_path("pipe.rgb"), O_RDONLY | O_NONBLOCK);
    save(&tiny, "pipe.rgb", (frag_write_options){0});
    CHECK(read(reader, got, sizeof got) == 6 && memcmp(got, "\1\2\3\5\6\7", 6) == 0);
    close(reader);
}

static bool on_third_asking(void *asked) { return ++*(int *)asked >= 3; }

TEST(a_wait_for_a_stalled_reader_can_be_cancelled) {
    int asked = 0;
    frag_image large;
    frag_write_options options = {.cancel = {on_third_asking, &asked}};
    CHECK_OK(frag_image_create(&large, 1024, 1024, FRAG_RGBA8, &test_error));
    CHECK(mkfifo(scratch_path("stalled.rgb"), 0600) == 0);
    int reader = open(scratch_path("stalled.rgb"), O_RDONLY | O_NONBLOCK);
    CHECK_FAILS(frag_image_save(&large, scratch_path("stalled.rgb"), &options, &test_error),
                FRAG_ERROR_CANCELLED, "cancelled");
    close(reader);
    frag_image_free(&large);
}

static bool note_output_mode(void *mode) {
    *(int *)mode = fcntl(STDOUT_FILENO, F_GETFL);
    return true;
}

/* Other processes that write to it would fail with EAGAIN. */
TEST(a_stalled_standard_output_keeps_its_mode_and_can_be_cancelled) {
    int ends[2], mode = O_NONBLOCK;
    frag_image large;
    CHECK(pipe(ends) == 0);
    CHECK_OK(frag_image_create(&large, 1024, 1024, FRAG_RGBA8, &test_error));
    frag_write_options options = {FRAG_FILE_RGB, .cancel = {note_output_mode, &mode}};
    CHECK_FAILS(save_to(ends[1], &large, options), FRAG_ERROR_CANCELLED, "cancelled");
    CHECK(!(mode & O_NONBLOCK));
    close(ends[0]);
    frag_image_free(&large);
}

TEST(a_wait_for_a_named_pipe_to_get_a_reader_can_be_cancelled) {
    frag_write_options options = {.cancel = {on_third_asking, &(int){0}}};
    CHECK(mkfifo(scratch_path("unread.rgb"), 0600) == 0);
    CHECK_FAILS(frag_image_save(&tiny, scratch_path("unread.rgb"), &options, &test_error),
                FRAG_ERROR_CANCELLED, "cancelled");
}

/* Saves bin/a.mp4 with these shell commands standing in for ffmpeg. $out is the file to write. */
static frag_status save_through(const char *commands, frag_write_options options) {
    char usual[8192];
    snprintf(usual, sizeof usual, "%s", getenv("PATH") ? getenv("PATH") : "");
    mkdir(scratch_path("bin"), 0700);
    int file = creat(scratch_path("bin/ffmpeg"), 0700);
    dprintf(file, "#!/bin/sh\nPATH='%s'\nfor out; do :; done\nout=${out#file:}\n%s\n", usual,
            commands);
    CHECK(close(file) == 0);
    setenv("PATH", scratch_path("bin"), 1);
    frag_status status = frag_image_save(&tiny, scratch_path("bin/a.mp4"), &options, &test_error);
    setenv("PATH", usual, 1);
    return status;
}

TEST(a_wait_for_ffmpeg_can_be_cancelled_without_a_signal) {
    frag_write_options options = {.cancel = {on_third_asking, &(int){0}}};
    CHECK_FAILS(save_through("exec sleep 20", options), FRAG_ERROR_CANCELLED, "cancelled");
    CHECK(count_files("bin") == 1);
}

TEST(a_host_that_ignores_sigchld_still_learns_whether_ffmpeg_finished) {
    const frag_write_options usual = {0};
    signal(SIGCHLD, SIG_IGN);
    frag_status whole = save_through("cat >\"$out\"; echo progress=end >&2", usual);
    frag_status killed = save_through("cat >/dev/null; echo part >\"$out\"; kill -9 $$", usual);
    signal(SIGCHLD, SIG_DFL);
    CHECK(whole == FRAG_OK && killed == FRAG_ERROR_SYSTEM);
    CHECK_CONTENTS("bin/a.mp4", "\1\2\3\5\6\7");
    CHECK(remove(scratch_path("bin/a.mp4")) == 0);
}

TEST(bad_paths_and_options_are_refused_at_once) {
    const struct {
        const char *name, *words;
        frag_write_options options;
    } cases[] = {
        {"a.jpg", "use png", {0}},
        {"missing/a.png", "no such folder", {0}},
        {"loop.png", "loop.png", {0}},
        {".", "directory", {.format = FRAG_FILE_PNG}},
        {"a.png", "unknown file format", {.format = (frag_file_format)99}},
        {"a.png", "8 or 16", {.depth = 12}},
        {"a.mp4", "8 bits", {.depth = 16}},
        {"a.png", "at least one", {.frames = -1}},
        {"%d.png", "end by", {.frames = 2, .first_frame = INT_MAX}},
        {"a.png", "frames a second", {.frames = 2, .fps = (double)NAN}},
        {"a.hdr", "f%04d.hdr", {.frames = 2}},
        {"%d.gif", "one file", {0}},
    };
    CHECK(symlink("loop.png", scratch_path("loop.png")) == 0);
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
