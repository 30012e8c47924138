/* Moving textures and motion blur, in the engine. */
#include "check.h"

#include <softfrag.h>

#include <math.h>

/* Its one texel is the time, and it ends at 1 s. */
typedef struct clock_feed {
    frag_feed feed;
    frag_texture moving, picture;
    int held, most_held;
} clock_feed;

static frag_status acquire(void *user, const frag_feed_request *request, frag_picture *picture,
                           frag_error *error) {
    clock_feed *clock = user;
    if (request->time < 0) return frag_fail(error, FRAG_ERROR_DATA, "too early");
    *(frag_vec4 *)frag_texture_layer(&clock->picture, 0).pixels =
        (frag_vec4){(float)request->time, 0, 0, 1};
    if (++clock->held > clock->most_held) clock->most_held = clock->held;
    *picture = (frag_picture){&clock->picture, 2 * request->time, request->time >= 1};
    return FRAG_OK;
}

static void release(void *user, const frag_texture *texture) {
    (void)texture;
    ((clock_feed *)user)->held--;
}

static frag_program *open_with_clock(clock_feed *clock, const char *color) {
    *clock = (clock_feed){{acquire, release, clock}, .moving.feed = &clock->feed};
    const frag_texture_shape shape = {.width = 1, .height = 1, .format = FRAG_RGBA32F};
    CHECK_OK(frag_texture_create(&clock->picture, shape, &test_error));
    char text[400] = "void main() { vec2 p = gl_FragCoord.xy; gl_FragColor = ";
    strncat(strncat(text, color, 300), "; }", 4);
    frag_program *program;
    CHECK_OK(frag_program_open_text(&program, text, NULL, &test_error));
    if (strstr(color, "iChannel"))
        CHECK_OK(frag_program_set_texture(program, "iChannel1", &clock->moving, &test_error));
    return program;
}

static void close_with_clock(clock_feed *clock, frag_program *program) {
    CHECK(clock->held == 0);
    frag_program_free(program);
    frag_texture_free(&clock->picture);
}

typedef struct pixel_list {
    frag_vec4 pixels[16];
    int count;
} pixel_list;

static frag_status keep_pixel(void *user, const frag_band *band, frag_error *error) {
    (void)error;
    pixel_list *list = user;
    list->pixels[list->count++] = *(frag_vec4 *)band->image.pixels;
    return FRAG_OK;
}

static pixel_list run_of(frag_job job) {
    pixel_list list = {0};
    job.width = job.height = 1;
    const frag_sink sink = {FRAG_RGBA32F, .write = keep_pixel, .user = &list};
    CHECK_OK(frag_render_frames(&job, &sink, &test_error));
    return list;
}

TEST(each_frame_gets_the_picture_of_its_time) {
    clock_feed clock;
    frag_program *program =
        open_with_clock(&clock, "vec4(texture2D(iChannel1, p).r, iChannelTime[1], 0, 1)");
    frag_job job = frag_program_job(program);
    job.fps = 4, job.first_frame = 1, job.frames = 6;
    pixel_list run = run_of(job);
    CHECK(run.count == 6 && clock.most_held == 1);
    for (int n = 0; n < 6; n++)
        CHECK(run.pixels[n].x == (float)(n + 1) / 4 && run.pixels[n].y == (float)(n + 1) / 2);
    job.until = &clock.moving;
    CHECK(run_of(job).count == 3);
    job.motion_blur = 3;
    CHECK(run_of(job).count == 3);
    frag_vec4 pixel;
    CHECK_FAILS(frag_program_render_pixels(program, -1, &pixel, 1, 1, 0, FRAG_RGBA32F, &test_error),
                FRAG_ERROR_DATA, "too early");
    close_with_clock(&clock, program);
}

TEST(a_channel_has_a_time_even_if_it_is_not_sampled) {
    clock_feed clock;
    frag_program *program = open_with_clock(&clock, "vec4(iChannelTime[1], iChannelTime[0], 0, 1)");
    frag_job job = frag_program_job(program);
    job.time = 3;
    CHECK(run_of(job).pixels[0].x == 6 && run_of(job).pixels[0].y == 0);
    close_with_clock(&clock, program);
}

TEST(all_moments_weigh_the_same_and_so_do_all_cells) {
    clock_feed clock;
    frag_program *program = open_with_clock(&clock, "vec4(iTime, p.x * p.x, p.y, 1)");
    for (int i = 0; i < 40; i++) {
        frag_job job = frag_program_job(program);
        job.fps = 1, job.time = 2, job.aa = random_int(1, 6);
        const frag_vec4 sharp = run_of(job).pixels[0];
        job.motion_blur = random_int(1, 40);
        const frag_vec4 blurred = run_of(job).pixels[0];
        const float later = 0.25f * (1 - 1 / (float)job.motion_blur);
        CHECK(fabsf(blurred.x - 2 - later) < 1e-5f);
        CHECK(fabsf(blurred.y - sharp.y) < 1e-5f && fabsf(blurred.z - sharp.z) < 1e-5f);
    }
    close_with_clock(&clock, program);
}

/* The first shader's moments are all prepared at once, and the second's one by one. */
TEST(blur_is_the_same_however_its_moments_are_prepared) {
    clock_feed unused, clock;
    frag_program *programs[] = {
        open_with_clock(&unused, "vec4(fract(p * .13 + iTime * 9.), iTime, fract(p.x * .07))"),
        open_with_clock(&clock, "vec4(fract(p * .13 + iTime * 9.), texture2D(iChannel1, p).r, "
                                "fract(p.x * .07))")};
    for (int i = 0; i < 10; i++) {
        const frag_rect region = {random_int(0, 70), random_int(0, 20), random_int(1, 130),
                                  random_int(1, 40)};
        const int aa = random_int(1, 3), moments = random_int(2, 7);
        frag_image images[2];
        for (int j = 0; j < 2; j++) {
            frag_job job = frag_program_job(programs[j]);
            job.width = 200, job.height = 60, job.region = region;
            job.aa = aa, job.motion_blur = moments, job.cpu.threads = random_int(1, 3);
            CHECK_OK(frag_image_create(&images[j], region.width, region.height, FRAG_RGBA32F,
                                       &test_error));
            CHECK_OK(frag_render(&job, &images[j], &test_error));
        }
        CHECK(!memcmp(images[0].pixels, images[1].pixels,
                      (size_t)(region.width * region.height) * sizeof(frag_vec4)));
        for (int j = 0; j < 2; j++) frag_image_free(&images[j]);
    }
    CHECK(clock.most_held == 1);
    close_with_clock(&unused, programs[0]);
    close_with_clock(&clock, programs[1]);
}
