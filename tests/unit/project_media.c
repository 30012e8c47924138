/* Finding, reading and making up a project's media. */
#include "projects.h"

#include "core/util.h"
#include "hosts/shadertoy/media.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static frag_texture texture;
static bool stood_in;

static frag_status load(toy_origin origin, frag_texture_kind kind, const char *name,
                        toy_media_options options) {
    frag_texture_free(&texture);
    stood_in = false;
    toy_input input = {origin, kind, .name = (char *)name};
    return frag_toy_media_load(&texture, &(frag_player){0}, &input, &options, &stood_in,
                               &test_error);
}

static bool has_levels(frag_vec4 color, int r, int g, int b, int a) {
    return lroundf(color.x * 255) == r && lroundf(color.y * 255) == g &&
           lroundf(color.z * 255) == b && lroundf(color.w * 255) == a;
}

static const char *put_grey(const char *name, int level) {
    return put_text(name, json_text("P2 1 1 255 %d\n", level));
}

TEST(media_are_found_only_under_the_two_folders) {
    put_grey("secret.png", 9);
    toy_media_options options = {.folders = {put_folder("media"), put_folder("own")}};
    put_folder("own/a");
    put_grey("media/both.png", 1), put_grey("own/both.png", 2), put_grey("own/a/deep.png", 3);

    CHECK_OK(load(TOY_FILE, FRAG_TEXTURE_2D, "/media/a/both.png", options));
    CHECK(has_levels(frag_sample_2d(&texture, 0, 0, 0), 1, 1, 1, 255));
    CHECK_OK(load(TOY_FILE, FRAG_TEXTURE_2D, "/a/deep.png", options));
    const char *outside[] = {"../secret.png", scratch_path("secret.png"), "a/../..", ""};
    for (int i = 0; i < FRAG_COUNT(outside); i++)
        CHECK_FAILS(load(TOY_FILE, FRAG_TEXTURE_2D, outside[i], options), FRAG_ERROR_DATA,
                    "no file");
    CHECK_FAILS(load(TOY_FILE, FRAG_TEXTURE_2D, "/media/a/gone.png", options), FRAG_ERROR_DATA,
                "gone.png");

    options.stand_ins = true;
    CHECK_OK(load(TOY_FILE, FRAG_TEXTURE_2D, "both.png", options));
    CHECK(!stood_in);
}

TEST(the_grey_stock_textures_are_red) {
    toy_media_options options = {.folders = {put_folder("stock")}};
    put_grey("stock/0c7bf5fe9462d5bf.png", 7);
    CHECK_OK(load(TOY_FILE, FRAG_TEXTURE_2D, "/media/a/0c7bf5fe9462d5bf.png", options));
    CHECK(has_levels(frag_sample_2d(&texture, 0, 0, 0), 7, 0, 0, 255));
}

TEST(a_cubemap_is_six_numbered_files) {
    toy_media_options options = {.folders = {put_folder("faces")}};
    put_grey("faces/sky.png", 0);
    for (int face = 1; face < 6; face++) {
        char name[32];
        snprintf(name, sizeof name, "faces/sky_%d.png", face);
        CHECK_FAILS(load(TOY_FACES, FRAG_TEXTURE_CUBE, "/a.b/sky.png", options), FRAG_ERROR_DATA,
                    name + strlen("faces"));
        put_grey(name, face);
    }
    CHECK_OK(load(TOY_FACES, FRAG_TEXTURE_CUBE, "/a.b/sky.png", options));
    CHECK(has_levels(frag_sample_cube(&texture, 0, -1, 0, 0), 3, 3, 3, 255));
}

TEST(no_key_is_down_and_audio_is_silent) {
    CHECK_OK(load(TOY_KEYBOARD, FRAG_TEXTURE_2D, "", (toy_media_options){0}));
    CHECK(texture.shape.width == 256 && texture.shape.height == 3);
    CHECK(has_levels(frag_sample_2d(&texture, 0.3f, 0.9f, 0), 0, 0, 0, 255));
    CHECK_OK(load(TOY_AUDIO, FRAG_TEXTURE_2D, "", (toy_media_options){0}));
    CHECK(has_levels(frag_sample_2d(&texture, 0.3f, 0.25f, 0), 0, 0, 0, 255));
    CHECK(has_levels(frag_sample_2d(&texture, 0.3f, 0.75f, 0), 128, 0, 0, 255));
}

static frag_status decode_volume(const uint8_t *file, size_t size) {
    put_file("cloud.bin", file, size);
    return load(TOY_FILE, FRAG_TEXTURE_3D, "cloud.bin",
                (toy_media_options){.folders = {scratch_path("")}});
}

TEST(volumes_hold_bytes_or_floats) {
    uint8_t file[] = {'B', 'I', 'N', 0, 1, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0,    0,   2, 0, 0, 0, //
                      1,   2,   3,   4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0x20, 0x40};
    CHECK_OK(decode_volume(file, 28));
    CHECK(has_levels(frag_sample_3d(&texture, 0.5f, 0.25f, 0.75f, 0), 5, 6, 0, 255));
    for (size_t size = 0; size < 28; size++) CHECK(decode_volume(file, size) == FRAG_ERROR_DATA);

    file[16] = 1, file[18] = 10;
    CHECK_OK(decode_volume(file, sizeof file));
    CHECK(frag_sample_3d(&texture, 0.5f, 0.75f, 0.75f, 0).x == 2.5f);
    file[7] = 0x80;
    CHECK_FAILS(decode_volume(file, sizeof file), FRAG_ERROR_DATA,
                "does not hold a 2147483649x2x2");
    file[18] = 3;
    CHECK_FAILS(decode_volume(file, sizeof file), FRAG_ERROR_DATA, "bytes or floats");
}

TEST(a_volume_past_the_limit_is_refused_by_its_header) {
    const uint8_t header[20] = {'B', 'I', 'N', [5] = 4, [9] = 4, [13] = 4, [16] = 1};
    CHECK(truncate(put_file("huge.bin", header, sizeof header), 20 + (1 << 30)) == 0);
    CHECK_FAILS(load(TOY_FILE, FRAG_TEXTURE_3D, "huge.bin",
                     (toy_media_options){.folders = {scratch_path("")}}),
                FRAG_ERROR_LIMIT, "huge.bin: size 1024x1024x1024");
}

TEST(stand_ins_keep_what_shaders_assume_of_the_noise) {
    CHECK_OK(load(TOY_FILE, FRAG_TEXTURE_2D, "f735bee5b64ef988.png",
                  (toy_media_options){.stand_ins = true}));
    CHECK(stood_in && texture.shape.width == 256);
    texture.sampler = (frag_sampler){FRAG_FILTER_NEAREST, .flip = true};
    float sum = 0;
    for (int i = 0; i < 400; i++) {
        float u = ((float)random_int(0, 255) + 0.5f) / 256,
              v = ((float)random_int(0, 255) + 0.5f) / 256;
        frag_vec4 here = frag_sample_2d(&texture, u, v, 0);
        frag_vec4 next = frag_sample_2d(&texture, u + 37.0f / 256, v + 17.0f / 256, 0);
        CHECK(here.x == next.y && here.z == next.w);
        sum += fabsf(here.x - here.z);
    }
    CHECK(sum > 400 * 0.25f && sum < 400 * 0.42f); /* a third, for independent draws */
}
