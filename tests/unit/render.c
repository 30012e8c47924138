/* The engine: how a frame is cut up, stored and streamed must never show in its pixels. */
#include "check.h"
#include "pictures.h"

#include "core/util.h"
#include "system/threads.h"

#include <fenv.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static bool stripes(const frag_input *in, void *user, float rgba[4]) {
    (void)user;
    rgba[0] = in->u, rgba[1] = in->v * 3 - 1, rgba[2] = in->frame->time;
    return (int)in->x % 5 != 0;
}

static frag_job random_job(any_params *params) {
    frag_job job = {.width = random_int(1, 600),
                    .height = random_int(1, 70),
                    .params = params,
                    .time = random_int(0, 9),
                    .aa = random_int(0, 5) ? 1 : random_int(2, 3),
                    .cpu = {1, FRAG_ISA_PORTABLE}};
    const frag_shader *shaders[] = {&frag_hash,     &frag_starfield, &frag_gradient,
                                    &frag_gaussian, &quad_shader,    NULL};
    job.shader = shaders[random_int(0, FRAG_COUNT(shaders) - 1)];
    char settings[128] = "";
    double cells = exp((double)random_float(0, 6));
    if (job.shader == &frag_hash) snprintf(settings, sizeof settings, "cells=%.1f", cells);
    if (job.shader == &frag_starfield)
        snprintf(settings, sizeof settings, "cells=%.0f radius=0.1 glow=%d layers=%d", cells,
                 random_int(0, 1), random_int(1, 3));
    if (job.shader)
        *params = params_from(job.shader, settings);
    else
        job.callback = stripes;
    return job;
}

static frag_rect random_region(const frag_job *job) {
    int x = random_int(0, job->width - 1), y = random_int(0, job->height - 1);
    return (frag_rect){x, y, random_int(1, job->width - x), random_int(1, job->height - y)};
}

TEST(a_region_on_any_processor_is_that_part_of_the_frame) {
    for (int i = 0; i < 200; i++) {
        any_params params;
        frag_job job = random_job(&params);
        frag_format format = (frag_format)random_int(FRAG_RGBA8, FRAG_BGRA8);
        frag_image whole = rendered(job, format);
        job.region = random_region(&job);
        job.cpu = random_cpu();
        frag_image part = rendered(job, format), expected = frag_image_view(&whole, job.region);
        CHECK_THAT(same_pixels(&part, &expected), "case %d", i);
        frag_image_free(&whole);
        frag_image_free(&part);
    }
}

typedef struct collector {
    frag_image frames; /* one below the other */
    int next_row, height, fail_at;
} collector;

static frag_status note_place(void *user, const frag_band *band, frag_error *error) {
    (void)error;
    *(int *)band->scratch = band->frame * ((collector *)user)->height + band->y;
    return FRAG_OK;
}

static frag_status collect(void *user, const frag_band *band, frag_error *error) {
    collector *c = user;
    bool ends = (c->next_row + band->image.height) % c->height == 0;
    if (*(int *)band->scratch != c->next_row || band->last != ends) return FRAG_ERROR_DATA;
    if (c->fail_at && c->next_row >= c->fail_at) {
        snprintf(error->message, sizeof error->message, "the sink is full");
        return FRAG_ERROR_SYSTEM;
    }
    frag_image rows = frag_image_view(
        &c->frames, (frag_rect){0, c->next_row, band->image.width, band->image.height});
    c->next_row += rows.height;
    return frag_image_copy(&rows, &band->image, error);
}

TEST(a_sink_gets_in_order_what_single_renders_give) {
    for (int i = 0; i < 60; i++) {
        any_params params;
        frag_job job = random_job(&params);
        job.region = random_region(&job);
        job.cpu = random_cpu();
        job.first_frame = random_int(0, 9);
        job.frames = job.region.width * job.region.height < 200 ? 300 : random_int(1, 4);
        collector c = {.height = job.region.height};
        frag_sink sink = {(frag_format)random_int(FRAG_RGBA8, FRAG_BGRA8),
                          false,
                          random_int(0, 9),
                          sizeof(int),
                          note_place,
                          collect,
                          .user = &c,
                          .short_first = i % 2};
        CHECK_OK(frag_image_create(&c.frames, job.region.width, c.height * job.frames, sink.format,
                                   &test_error));
        CHECK_OK(frag_render_frames(&job, &sink, &test_error));
        CHECK(c.next_row == c.frames.height);

        int n = random_int(0, job.frames - 1);
        job.first_frame += n;
        frag_image single = rendered(job, sink.format);
        frag_image streamed =
            frag_image_view(&c.frames, (frag_rect){0, n * c.height, single.width, c.height});
        CHECK_THAT(same_pixels(&single, &streamed), "case %d", i);
        frag_image_free(&single);
        frag_image_free(&c.frames);
    }
}

TEST(a_failing_sink_ends_the_run_with_its_message) {
    for (int threads = 1; threads <= 8; threads++) {
        collector c = {.height = 50, .fail_at = 70};
        CHECK_OK(frag_image_create(&c.frames, 9, 100, FRAG_RGBA8, &test_error));
        frag_sink sink = {FRAG_RGBA8, false, 1, sizeof(int), note_place, collect, .user = &c};
        frag_job job = {&frag_hash, .width = 9, .height = 50, .frames = 100000,
                        .cpu.threads = threads};
        CHECK_FAILS(frag_render_frames(&job, &sink, &test_error), FRAG_ERROR_SYSTEM,
                    "the sink is full");
        frag_image_free(&c.frames);
    }
}

TEST(quads_are_anchored_at_the_lower_left_and_time_is_rounded_once) {
    frag_job job = {&quad_shader, .width = 21, .height = 11,
                    .time = 0.1,  .fps = 30,   .first_frame = 7};
    frag_image image = rendered(job, FRAG_RGBA32F);
    for (int y = 0; y < 11; y++)
        for (int x = 0; x < 21; x++) {
            float left = (float)(x & ~1) + 0.5f, at = (float)x + 0.5f;
            float kept[4] = {(2 * left + 1) * ((float)y + 0.5f), at * at, 10,
                             (float)(0.1 + 7 / 30.0)};
            for (int c = 0; c < 4; c++)
                CHECK(color_at(&image, x, y)[c] == ((x + y) % 7 ? kept[c] : 0));
        }
    frag_image_free(&image);
}

static bool constant(const frag_input *in, void *user, float rgba[4]) {
    (void)in;
    memcpy(rgba, user, 4 * sizeof(float));
    return true;
}

TEST(integer_targets_clamp_and_round_to_nearest) {
    float colors[2][4] = {{0.5f, NAN, INFINITY, -3}, {0.002f, 0.0019f, 1e30f, -INFINITY}};
    const uint8_t bytes[2][4] = {{128, 0, 255, 0}, {1, 0, 255, 0}};
    const uint16_t shorts[2][4] = {{32768, 0, 65535, 0}, {131, 125, 65535, 0}};
    for (int i = 0; i < 16; i++) {
        frag_job job = {.callback = constant,
                        .user = colors[i % 2],
                        .width = 40,
                        .height = 1,
                        .cpu = random_cpu()};
        frag_image narrow = rendered(job, FRAG_RGBA8), wide = rendered(job, FRAG_RGBA16);
        CHECK(memcmp(narrow.pixels, bytes[i % 2], 4) == 0 &&
              memcmp(wide.pixels, shorts[i % 2], 8) == 0);
        frag_image_free(&narrow);
        frag_image_free(&wide);
    }
}

TEST(any_stride_is_honoured_and_nothing_else_is_touched) {
    enum { WIDTH = 37, HEIGHT = 9, STRIDE = 4 * WIDTH + 3 };
    frag_job job = {&frag_hash, .width = WIDTH, .height = HEIGHT};
    frag_image expected = rendered(job, FRAG_RGBA8);
    uint8_t memory[HEIGHT * STRIDE + 1];
    memset(memory, 0xab, sizeof memory);
    frag_image upward = {memory + 1 + (HEIGHT - 1) * STRIDE, WIDTH, HEIGHT, .stride = -STRIDE};
    CHECK_OK(frag_render(&job, &upward, &test_error));
    CHECK(same_pixels(&upward, &expected));
    for (int i = 0; i < (int)sizeof memory; i++)
        CHECK(memory[i] == 0xab || (i > 0 && (i - 1) % STRIDE < 4 * WIDTH));
    frag_image_free(&expected);
}

static bool left_part(const frag_input *in, void *user, float rgba[4]) {
    (void)user;
    bool inside = in->x < 1.25f;
    rgba[0] = inside, rgba[1] = !inside, rgba[3] = inside;
    return true;
}

TEST(supersampling_weights_color_by_alpha) {
    frag_image image =
        rendered((frag_job){.callback = left_part, .width = 3, .height = 1, .aa = 4}, FRAG_RGBA8);
    CHECK(memcmp(image.pixels, (uint8_t[]){255, 0, 0, 255, 255, 0, 0, 64, 0, 255, 0, 0}, 12) == 0);
    frag_image_free(&image);
}

TEST(the_callers_rounding_mode_changes_nothing_and_is_kept) {
    for (int i = 0; i < 20; i++) {
        any_params params;
        frag_job job = random_job(&params);
        job.cpu = random_cpu();
        job.first_frame = 1;
        frag_image expected = rendered(job, FRAG_RGBA32F);
        fesetround(FE_UPWARD);
        frag_image image = rendered(job, FRAG_RGBA32F);
        int mode = fegetround();
        fesetround(FE_TONEAREST);
        CHECK(mode == FE_UPWARD && same_pixels(&image, &expected));
        frag_image_free(&image);
        frag_image_free(&expected);
    }
}

static bool after_a_while(void *user) { return ++*(atomic_int *)user > 50; }

static frag_status ignore(void *user, const frag_band *band, frag_error *error) {
    (void)user, (void)band, (void)error;
    return FRAG_OK;
}

TEST(a_run_can_be_cancelled_or_time_out) {
    atomic_int asked = 0;
    frag_job job = {&frag_gradient, .width = 64, .height = 64, .frames = FRAG_MAX_FRAMES,
                    .timeout = 0.01};
    const frag_sink sink = {.write = ignore};
    CHECK_FAILS(frag_render_frames(&job, &sink, &test_error), FRAG_ERROR_TIMEOUT, "0.01 s");
    job.timeout = 0;
    job.cancel = (frag_stop){after_a_while, &asked};
    CHECK_FAILS(frag_render_frames(&job, &sink, &test_error), FRAG_ERROR_CANCELLED, "cancelled");
}

static bool dead_canary(void) { return false; }

TEST(a_bad_job_is_refused_with_its_cause) {
    frag_shader old = frag_hash, fused = frag_hash;
    old.version++;
    for (int isa = 0; isa < FRAG_ISA_COUNT; isa++) fused.canary[isa] = dead_canary;
    const struct {
        frag_job job;
        frag_status status;
        const char *words;
    } cases[] = {
        {{0}, FRAG_ERROR_ARGUMENT, "either a shader or a callback"},
        {{&frag_hash, .callback = stripes}, FRAG_ERROR_ARGUMENT, "either a shader or a callback"},
        {{.shader = &old}, FRAG_ERROR_UNSUPPORTED, "rebuild"},
        {{.shader = &fused}, FRAG_ERROR_UNSUPPORTED, "-ffp-contract=off"},
        {{&frag_hash, .params = &(frag_hash_params){.cells = NAN}}, FRAG_ERROR_ARGUMENT, "cells"},
        {{&frag_hash, .params = &(frag_hash_params){1, 9}}, FRAG_ERROR_ARGUMENT, "mode"},
        {{&frag_hash, .width = 5, .height = 4}, FRAG_ERROR_ARGUMENT, "5x4 pixels into a 4x4"},
        {{&frag_hash, .width = 1 << 20, .height = 4}, FRAG_ERROR_LIMIT, "each side"},
        {{&frag_hash, .region = {1, 0, 4, 4}}, FRAG_ERROR_ARGUMENT, "outside"},
        {{&frag_hash, .time = (double)NAN}, FRAG_ERROR_ARGUMENT, "time"},
        {{&frag_hash, .fps = -1}, FRAG_ERROR_ARGUMENT, "fps"},
        {{&frag_hash, .aa = 17}, FRAG_ERROR_ARGUMENT, "aa"},
        {{&frag_hash, .cpu.threads = -1}, FRAG_ERROR_ARGUMENT, "threads"},
    };
    uint8_t pixels[64];
    frag_image image = {pixels, .width = 4, .height = 4};
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        CHECK_FAILS(frag_render(&cases[i].job, &image, &test_error), cases[i].status,
                    cases[i].words);
    image.stride = 15;
    CHECK_FAILS(frag_render(&(frag_job){.shader = &frag_hash}, &image, &test_error),
                FRAG_ERROR_ARGUMENT, "stride");
}

typedef struct caller {
    frag_job job;
    frag_image image;
    frag_status status;
} caller;

static void call(void *context) {
    caller *c = context;
    for (int i = 0; i < 10 && c->status == FRAG_OK; i++)
        c->status = frag_render(&c->job, &c->image, NULL);
}

TEST(several_threads_may_render_at_once) {
    enum { CALLERS = 8 };
    const frag_job job = {&frag_gaussian, .width = 200, .height = 100};
    frag_image expected = rendered(job, FRAG_RGBA8);
    caller callers[CALLERS];
    frag_thread threads[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = (caller){.job = job};
        callers[i].job.cpu.threads = random_int(0, 6);
        CHECK_OK(frag_image_create(&callers[i].image, 200, 100, FRAG_RGBA8, &test_error));
        threads[i] = (frag_thread){.run = call, .context = &callers[i]};
        CHECK(frag_thread_start(&threads[i], 1 << 20));
    }
    for (int i = 0; i < CALLERS; i++) {
        frag_thread_join(&threads[i]);
        CHECK(callers[i].status == FRAG_OK && same_pixels(&callers[i].image, &expected));
        frag_image_free(&callers[i].image);
    }
    frag_image_free(&expected);
}
