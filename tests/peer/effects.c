/* The built-in effects against llvmpipe drawing their GLSL. The sine hashes have no answer that
 * drivers agree on, so hash and starfield are checked against their formulas elsewhere. */
#include <softfrag/effects.h>
#include <softfrag/render.h>
#include <stdlib.h>

#include "core/util.h"
#include "llvmpipe_effects.h"
#include "tests/unit/check.h"

enum { TOLERANCE = 2 };

static int largest_difference(const frag_image *a, const frag_image *b) {
    const uint8_t *left = a->pixels, *right = b->pixels;
    int largest = 0;
    for (int i = 0; i < a->width * a->height * 4; i++)
        largest = frag_int_max(largest, abs(left[i] - right[i]));
    return largest;
}

static int brightest_color(const frag_image *image) {
    const uint8_t *bytes = image->pixels;
    int brightest = 0;
    for (int i = 0; i < image->width * image->height * 4; i++)
        if (i % 4 != 3) brightest = frag_int_max(brightest, bytes[i]);
    return brightest;
}

/* In levels, between the job's picture and the program's. */
static int difference(const frag_job *job, GLuint program) {
    frag_image ours, theirs;
    CHECK_OK(frag_image_create(&ours, job->width, job->height, FRAG_RGBA8, &test_error));
    CHECK_OK(frag_image_create(&theirs, job->width, job->height, FRAG_RGBA8, &test_error));
    CHECK_OK(frag_render(job, &ours, &test_error));
    llvmpipe_target target = llvmpipe_target_create(job->width, job->height, GL_RGBA8);
    llvmpipe_toy_draw(program, &target, job->time, 0);
    llvmpipe_read(&theirs);
    int levels = largest_difference(&ours, &theirs), brightest = brightest_color(&theirs);
    frag_image_free(&ours);
    frag_image_free(&theirs);
    CHECK_THAT(brightest > 100, "llvmpipe drew nothing, so a black frame would pass");
    return levels;
}

TEST(gradient_matches_llvmpipe) {
    CHECK_OK(llvmpipe_open(2, &test_error));
    GLuint program = 0;
    CHECK_OK(llvmpipe_effect("gradient", &program, &test_error));
    const int sizes[][2] = {{1920, 1080}, {641, 479}, {17, 3}};
    for (int i = 0; i < FRAG_COUNT(sizes); i++) {
        frag_job job = {.shader = &frag_gradient, .width = sizes[i][0], .height = sizes[i][1]};
        int levels = difference(&job, program);
        CHECK_THAT(levels <= TOLERANCE, "%d levels apart at %dx%d", levels, job.width, job.height);
    }
    llvmpipe_close();
}

TEST(skybox_matches_llvmpipe) {
    CHECK_THAT(getenv("SHARED"), "set SHARED to the folder that holds data/skies");
    CHECK_OK(llvmpipe_open(2, &test_error));
    frag_texture skies[2];
    CHECK_OK(llvmpipe_skies_load(skies, getenv("SHARED"), &test_error));
    frag_skybox_params weather;
    llvmpipe_skybox_params(&weather, skies);
    llvmpipe_skies_filter(&weather, FRAG_FILTER_BILINEAR);
    const struct {
        float yaw, pitch;
        double time;
    } views[] = {{0, 0, 0}, {45, 10, 30}, {135, 35, 0}, {-100, -40, 200}, {20, 85, 7}};
    for (int i = 0; i < FRAG_COUNT(views); i++) {
        weather.yaw = views[i].yaw;
        weather.pitch = views[i].pitch;
        GLuint program = 0;
        CHECK_OK(llvmpipe_skybox(weather.yaw, weather.pitch, &program, &test_error));
        frag_job job = {&frag_skybox, &weather, .width = 1280, .height = 720,
                        .time = views[i].time};
        int levels = difference(&job, program);
        CHECK_THAT(levels <= TOLERANCE, "%d levels apart in view %d", levels, i);
    }
    frag_texture_free(&skies[0]);
    frag_texture_free(&skies[1]);
    llvmpipe_close();
}
