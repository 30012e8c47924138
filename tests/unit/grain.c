#include "check.h"
#include "textures.h"

#include <softfrag.h>

#include <math.h>

enum { SIDE = 200, PIXELS = SIDE * SIDE };

static void draw(frag_vec4 *pixels, frag_grain_params p, int frame) {
    frag_image image = {pixels, SIDE, SIDE, .format = FRAG_RGBA32F};
    CHECK_OK(frag_render(&(frag_job){&frag_grain, &p, .first_frame = frame}, &image, &test_error));
}

/* Of one picture's red with another's green, for a grain of 0.1. */
static double correlation(const frag_vec4 *a, const frag_vec4 *b) {
    double sum = 0;
    for (int i = 0; i < PIXELS; i++) sum += (double)((a[i].x - 0.5f) * (b[i].y - 0.5f));
    return sum / PIXELS / 0.01;
}

TEST(grain_is_normal_and_new_in_each_frame) {
    static frag_vec4 first[PIXELS], other[PIXELS];
    frag_grain_params p = {.amount = 0.1f};
    draw(first, p, 0);
    int above = 0, within_one = 0, within_two = 0;
    for (int i = 0; i < PIXELS; i++) {
        float noise = first[i].x - 0.5f;
        CHECK(first[i].y == first[i].x && first[i].z == first[i].x && first[i].w == 1);
        above += noise > 0, within_one += fabsf(noise) < 0.1f, within_two += fabsf(noise) < 0.2f;
    }
    CHECK(fabs((double)above / PIXELS - 0.5) < 0.01);
    CHECK(fabs((double)within_one / PIXELS - 0.6827) < 0.01);
    CHECK(fabs((double)within_two / PIXELS - 0.9545) < 0.005);
    CHECK(fabs(correlation(first, first) - 1) < 0.03);
    draw(other, p, 1);
    CHECK(fabs(correlation(first, other)) < 0.02);
    p.seed = 1;
    draw(first, p, 0);
    CHECK(fabs(correlation(first, other)) < 0.02);
    p.colored = true;
    draw(first, p, 0);
    CHECK(fabs(correlation(first, first)) < 0.02);
}

TEST(no_grain_leaves_the_image_as_it_is) {
    static frag_vec4 pixels[PIXELS];
    frag_texture image =
        noise_texture((frag_texture_shape){.width = SIDE, .height = SIDE, .mipmaps = true});
    draw(pixels, (frag_grain_params){.image = &image}, 0);
    for (int i = 0; i < PIXELS; i++) {
        CHECK(fabs((double)pixels[i].x - texel_value(&image, 0, 0, i % SIDE, i / SIDE, 0)) < 1e-6);
        CHECK(fabs((double)pixels[i].w - texel_value(&image, 0, 0, i % SIDE, i / SIDE, 3)) < 1e-6);
    }
    frag_texture_free(&image);
}
