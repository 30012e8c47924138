#include "check.h"

#include <softfrag.h>

#include <math.h>

static frag_image noise(int width, int height) {
    frag_image image;
    CHECK_OK(frag_image_create(&image, width, height, FRAG_RGBA8, &test_error));
    for (int i = 0; i < 4 * width * height; i++)
        ((uint8_t *)image.pixels)[i] = (uint8_t)random_bits();
    return image;
}

static frag_difference difference(const frag_image *a, const frag_image *b, double levels) {
    frag_difference found;
    CHECK_OK(
        frag_image_compare(&found, a, b, (frag_tolerance){.levels = levels}, NULL, &test_error));
    return found;
}

TEST(one_changed_channel_is_found_in_any_format) {
    for (int round = 0; round < 50; round++) {
        frag_image a = noise(random_int(1, 40), random_int(1, 5)), b;
        CHECK_OK(frag_image_create(&b, a.width, a.height,
                                   (frag_format)random_int(FRAG_RGBA8, FRAG_BGRA8), &test_error));
        CHECK_OK(frag_image_convert(&b, &a, NULL, &test_error));
        CHECK(difference(&a, &b, 0.01).same);

        int x = random_int(0, a.width - 1), y = random_int(0, a.height - 1);
        ((uint8_t *)frag_image_row(&a, y))[4 * x + random_int(0, 3)] ^= 4;
        frag_difference found = difference(&a, &b, 3);
        CHECK(!found.same && found.different == 1 && found.worst_x == x && found.worst_y == y);
        CHECK(lroundf(found.worst) == 4 && difference(&a, &b, 4).same);
        frag_image_free(&a);
        frag_image_free(&b);
    }
}

TEST(a_map_shows_where_unless_the_sizes_differ) {
    uint8_t a[8] = {0}, b[8] = {[4] = 255};
    frag_image map, left = {a, .width = 2, .height = 1}, right = {b, .width = 2, .height = 1};
    frag_difference found;
    CHECK_OK(frag_image_compare(&found, &left, &right, (frag_tolerance){.pixels = 1}, &map,
                                &test_error));
    CHECK(found.same && memcmp(map.pixels, "\0\0\0\377\377\377\0\377", 8) == 0);
    frag_image_free(&map);
    right.width = 1;
    CHECK_OK(frag_image_compare(&found, &left, &right, (frag_tolerance){0}, &map, &test_error));
    CHECK(!found.same && !map.pixels && strstr(found.text, "2x1 and 1x1"));
}

TEST(shrinking_weights_colour_by_alpha) {
    frag_vec4 from[2] = {{1, 0, 0, 1}, {0, 1, 0, 0}}, to[2];
    frag_image wide = {from, 2, 1, .format = FRAG_RGBA32F},
               one = {to, 1, 1, .format = FRAG_RGBA32F};
    CHECK_OK(frag_image_convert(&one, &wide, NULL, &test_error));
    CHECK(to->x == 1 && to->y == 0 && to->w == 0.5f);
}

/* Stripes one pixel wide, which run along the axis that shrinks. Along them, one pixel in 64 is
 * green, which the mean must not miss. */
TEST(shrinking_one_axis_leaves_the_other_sharp) {
    enum { LONG = 256, STRIPES = 6, SHRUNK = 4 };
    static frag_vec4 from[LONG * STRIPES], to[SHRUNK * STRIPES];
    for (int tall = 0; tall < 2; tall++) {
        for (int i = 0; i < LONG * STRIPES; i++) {
            const int stripe = tall ? i % STRIPES : i / LONG, along = tall ? i / STRIPES : i % LONG;
            from[i] = (frag_vec4){(float)(stripe % 2), along % 64 == 5, 0, 1};
        }
        const frag_image large = {from, tall ? STRIPES : LONG, tall ? LONG : STRIPES,
                                  .format = FRAG_RGBA32F};
        const frag_image small = {to, tall ? STRIPES : SHRUNK, tall ? SHRUNK : STRIPES,
                                  .format = FRAG_RGBA32F};
        CHECK_OK(frag_image_convert(&small, &large, NULL, &test_error));
        for (int i = 0; i < SHRUNK * STRIPES; i++)
            CHECK(to[i].x == (float)((tall ? i : i / SHRUNK) % 2) && to[i].y == 1.0f / 64);
    }
}

TEST(bgra_is_resized_as_rgba_is) {
    frag_image from[2] = {noise(50, 31), noise(50, 31)}, to[2] = {noise(7, 5), noise(7, 5)};
    from[1].format = to[1].format = FRAG_BGRA8;
    CHECK_OK(frag_image_copy(&from[1], &from[0], &test_error));
    for (int i = 0; i < 2; i++) CHECK_OK(frag_image_convert(&to[i], &from[i], NULL, &test_error));
    CHECK(difference(&to[0], &to[1], 0).same);
    for (int i = 0; i < 2; i++) frag_image_free(&from[i]), frag_image_free(&to[i]);
}

TEST(light_is_converted_there_and_back) {
    frag_image shown = noise(16, 16), back = noise(16, 16), light;
    CHECK_OK(frag_image_create(&light, 16, 16, FRAG_RGBA32F, &test_error));
    light.linear = true;
    CHECK_OK(frag_image_convert(&light, &shown, NULL, &test_error));
    CHECK_OK(frag_image_convert(&back, &light, NULL, &test_error));
    CHECK(difference(&shown, &back, 0).same && !difference(&shown, &light, 20).same);
    CHECK(frag_tone_for(&light, 2) == FRAG_TONE_FILMIC);
    CHECK_FAILS(
        frag_image_convert(&back, &shown, &(frag_convert_options){.exposure = 1}, &test_error),
        FRAG_ERROR_ARGUMENT, "exposure");
    frag_image_free(&shown);
    frag_image_free(&back);
    frag_image_free(&light);
}

TEST(a_cubemap_survives_an_upright_cross) {
    frag_image strip = noise(24, 4), cross;
    frag_texture cubes[2];
    const frag_cpu cpu = {0};
    CHECK_OK(frag_cubemap_from_image(&cubes[0], &strip, cpu, &test_error));
    CHECK_FAILS(frag_cubemap_to_image(&cross, &cubes[0], FRAG_SKY_CROSS, 16, 11, cpu, &test_error),
                FRAG_ERROR_ARGUMENT, "try 16x12");
    CHECK_OK(frag_cubemap_to_image(&cross, &cubes[0], FRAG_SKY_CROSS, 12, 16, cpu, &test_error));
    CHECK_OK(frag_cubemap_from_image(&cubes[1], &cross, cpu, &test_error));
    for (int face = 0; face < 6; face++) {
        frag_image a = frag_texture_layer(&cubes[0], face), b = frag_texture_layer(&cubes[1], face);
        CHECK_THAT(difference(&a, &b, 0).same, "face %d differs", face);
    }
    for (int i = 0; i < 2; i++) frag_texture_free(&cubes[i]);
    frag_image_free(&strip);
    frag_image_free(&cross);
}
