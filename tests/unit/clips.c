/* Clips that need no ffmpeg. Picture n of each is a flat grey of level 10 + 8n. */
#include "check.h"

#include "core/threads.h"
#include "core/util.h"

#include <softfrag.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 6, HEIGHT = 4, COUNT = 24 };

static bool paint_number(const frag_input *input, void *user, float rgba[4]) {
    (void)user;
    rgba[0] = rgba[1] = rgba[2] = (float)(10 + 8 * input->frame->index) / 255;
    return true;
}

static const char *write_clip(const char *name, double fps) {
    const frag_write_options options = {
        .width = WIDTH, .height = HEIGHT, .frames = COUNT, .first_frame = 7, .fps = fps};
    const frag_job job = {
        .callback = paint_number, .width = WIDTH, .height = HEIGHT, .frames = COUNT};
    frag_writer *writer;
    CHECK_OK(frag_writer_open(&writer, scratch_path(name), &options, &test_error));
    CHECK_OK(frag_render_frames(&job, frag_writer_sink(writer), &test_error));
    CHECK_OK(frag_writer_finish(writer, &test_error));
    return scratch_path(name);
}

static frag_status look_at(const frag_clip *clip, double time, double fps, int *number,
                           frag_picture *picture, frag_error *error) {
    const frag_feed *feed = frag_clip_texture(clip)->feed;
    const frag_feed_request request = {time, fps, .cpu = {1, FRAG_ISA_PORTABLE}};
    FRAG_TRY(feed->acquire(feed->user, &request, picture, error));
    *number = (int)roundf((frag_sample_2d(picture->texture, 0.5f, 0.5f, 9).y * 255 - 10) / 8);
    feed->release(feed->user, picture->texture);
    return FRAG_OK;
}

static void check_any_order(const char *path, frag_clip_options options, bool loops) {
    const int rate = 12, fps = random_int(1, 60), start = random_int(-30, 30);
    options.timing.start = (double)start / fps;
    frag_clip *clip;
    CHECK_OK(frag_clip_open(&clip, path, &options, &test_error));
    const frag_clip_info *info = frag_clip_describe(clip);
    CHECK(info->width == WIDTH && info->height == HEIGHT && info->fps == rate && !info->still);
    CHECK(fabs(frag_clip_duration(clip, fps) - 2) < 1e-9);
    for (int i = 0, frame = 0; i < 60; i++) {
        frame = random_int(0, 3) ? frame + 1 : random_int(-fps, 5 * fps);
        const int due = (int)floor((double)(frame - start) * rate / fps);
        int number;
        frag_picture picture;
        CHECK_OK(look_at(clip, (double)frame / fps, fps, &number, &picture, &test_error));
        CHECK_THAT(number ==
                       (loops ? (due % COUNT + COUNT) % COUNT : frag_int_clamp(due, 0, COUNT - 1)),
                   "%s: frame %d at %d fps from %d shows %d", path, frame, fps, start, number);
        CHECK(picture.ended == (due >= COUNT));
        CHECK(picture.position * rate > number - 1e-6 &&
              picture.position * rate < number + 1 + 1e-6);
    }
    frag_clip_free(clip);
}

TEST(every_kind_of_clip_shows_the_picture_of_the_time_in_any_order) {
    const struct {
        const char *name;
        frag_clip_options options;
    } kinds[] = {{"clip.apng", {.fps = 0}},
                 {"clip.y4m", {.fps = 0}},
                 {"clip.ppm", {.fps = 12}},
                 {"clip.pam", {.fps = 12}},
                 {"clip%02d0.png", {.fps = 12}},
                 {"clip%d.pfm", {.fps = 12}},
                 {"clip.rgb", {.fps = 12, .width = WIDTH, .height = HEIGHT}},
                 {"clip.rgba", {.fps = 12, .width = WIDTH, .height = HEIGHT, .alpha = true}}};
    for (int i = 0; i < FRAG_COUNT(kinds); i++) {
        const char *path = write_clip(kinds[i].name, 12);
        frag_clip_options options = kinds[i].options;
        CHECK(frag_is_clip(path) || options.width);
        for (frag_ending ending = FRAG_ENDING_USUAL; ending <= FRAG_ENDING_LOOP; ending++) {
            options.timing.ending = ending;
            check_any_order(path, options, ending ? ending == FRAG_ENDING_LOOP : i == 0);
        }
    }
}

static frag_status look_from_a_thread(void *clip, int index, int worker, frag_error *error) {
    (void)worker;
    int number;
    frag_picture picture;
    const int frame = index * 7 % COUNT;
    FRAG_TRY(look_at(clip, frame / 50.0, 50, &number, &picture, error));
    return number == frame ? FRAG_OK : frag_fail(error, FRAG_ERROR_DATA, "got %d", number);
}

TEST(pictures_without_times_go_one_to_a_frame_for_several_threads) {
    frag_clip *clip;
    CHECK_OK(frag_clip_open(&clip, write_clip("shared.ppm", 0), NULL, &test_error));
    CHECK(frag_clip_describe(clip)->fps == 0 && frag_clip_duration(clip, 8) == 3);
    CHECK_OK(frag_parallel_for(200, 4, look_from_a_thread, clip, &test_error));
    frag_clip_free(clip);
}

TEST(a_cut_clip_is_refused_and_a_damaged_one_does_no_harm) {
    const char *const names[] = {"cut.apng", "cut.y4m", "cut.ppm"};
    for (int i = 0; i < FRAG_COUNT(names); i++) {
        frag_bytes file;
        frag_clip *clip;
        const char *path = write_clip(names[i], 12);
        CHECK_OK(frag_file_read(path, 1 << 20, &file, &test_error));
        CHECK_OK(frag_file_save(path, file.data, file.size - 20, &test_error));
        CHECK_FAILS(frag_clip_open(&clip, path, NULL, &test_error), FRAG_ERROR_DATA, "cut short");
        for (int trial = 0, number; trial < 100; trial++) {
            char *byte = file.data + random_int(0, trial % 2 ? 70 : (int)file.size - 1),
                 old = *byte;
            *byte = (char)random_bits();
            CHECK_OK(frag_file_save(path, file.data, file.size, &test_error));
            *byte = old;
            test_error.message[0] = '\0';
            frag_status status = frag_clip_open(&clip, path, NULL, &test_error);
            for (int n = 0; n < COUNT && status == FRAG_OK; n++)
                status = look_at(clip, n / 12.0, 12, &number, &(frag_picture){0}, &test_error);
            CHECK(status == FRAG_OK || strstr(test_error.message, names[i]));
            frag_clip_free(clip);
        }
        free(file.data);
    }
}

TEST(a_gap_in_a_sequence_is_named) {
    frag_clip *clip;
    const char *pattern = write_clip("gap%03d.ppm", 0);
    CHECK(remove(scratch_path("gap012.ppm")) == 0);
    CHECK_FAILS(frag_clip_open(&clip, pattern, NULL, &test_error), FRAG_ERROR_DATA,
                "gap012.ppm is missing from a sequence that runs from 7 to 30");
    CHECK_FAILS(frag_clip_open(&clip, scratch_path("none%d.png"), NULL, &test_error),
                FRAG_ERROR_SYSTEM, "no file is named like");
    CHECK(!frag_is_clip(scratch_path("gap011.ppm")));
}
