/* The quick ways to read a float buffer or a picture, against the general one. */
#include "check.h"

#include <softfrag/lanes/batch.h>
#include <softfrag/samplers.h>

#include <math.h>

enum { MOST_LANES = 16 };
static const int lanes_of[FRAG_ISA_COUNT] = {
    [FRAG_ISA_PORTABLE] = 4, [FRAG_ISA_AVX2] = 8, [FRAG_ISA_AVX512] = 16, [FRAG_ISA_NEON] = 4};

typedef union vectors {
    _Alignas(64) float values[4 * MOST_LANES];
    int32_t bits[4 * MOST_LANES];
} vectors;

static frag_texture random_buffer(void) {
    frag_texture buffer;
    frag_texture_shape shape = {FRAG_TEXTURE_2D, random_int(1, 20), random_int(1, 20),
                                .format = FRAG_RGBA32F, .mipmaps = true};
    CHECK_OK(frag_texture_create(&buffer, shape, &test_error));
    frag_image image = frag_texture_layer(&buffer, 0);
    for (int y = 0; y < image.height; y++)
        for (int i = 0; i < 4 * image.width; i++)
            ((float *)frag_image_row(&image, y))[i] = random_int(0, 50)  ? random_float(-9, 9)
                                                      : random_int(0, 1) ? INFINITY
                                                                         : -NAN;
    CHECK_OK(frag_texture_update(&buffer, (frag_cpu){.threads = 1}, &test_error));
    buffer.sampler =
        (frag_sampler){(frag_filter)random_int(0, 2), (frag_wrap)random_int(0, 2), .flip = false};
    return buffer;
}

/* In texels: a block or a point, on centres or between them, perhaps with one value astray. */
static vectors random_places(const frag_texture *buffer, int lanes) {
    float x = (float)random_int(-3, buffer->shape.width) + 0.5f;
    float y = (float)random_int(-3, buffer->shape.height) + 0.5f;
    float x_spread = (float)random_int(0, 1), y_spread = (float)random_int(0, 1);
    int step = random_int(0, 3) > 0;
    vectors at = {{0}};
    for (int i = 0; i < lanes; i++) {
        int right = step * (i % 2 + i / 4 % 2 * 2), up = step * (i / 2 % 2 + i / 8 * 2);
        at.values[i] = x + (float)right + x_spread * random_float(0, 0.9f);
        at.values[lanes + i] = y + (float)up + y_spread * random_float(0, 0.9f);
    }
    if (random_int(0, 3) == 0) at.values[random_int(0, 4 * lanes - 1)] += 1;
    return at;
}

/* An offset, even of zero, takes the general way. */
static void check_sampling(frag_sampler_entry *entry, const frag_texture *buffer,
                           const vectors *given) {
    vectors at = *given, expected = at;
    entry(buffer, NULL, &at, 1);
    entry(buffer, (const int[3]){0}, &expected, 1);
    CHECK(memcmp(at.bits, expected.bits, sizeof at.bits) == 0);
}

/* So does a view that is upside down. */
static void check_fetching(int isa, const frag_texture *buffer, const vectors *given) {
    const int lanes = lanes_of[isa];
    vectors at = *given, expected = at;
    frag_texture flipped = *buffer;
    flipped.sampler.flip = true;
    for (int i = 0; i < lanes; i++)
        expected.bits[lanes + i] =
            buffer->levels[at.bits[3 * lanes + i]].height - 1 - at.bits[lanes + i];
    buffer->samplers->by_index[isa](buffer, NULL, &at, 1);
    buffer->samplers->by_index[isa](&flipped, NULL, &expected, 1);
    CHECK(memcmp(at.bits, expected.bits, sizeof at.bits) == 0);
}

static void check_places(const frag_texture *buffer, int isa) {
    int lanes = lanes_of[isa];
    vectors at = random_places(buffer, lanes), whole = at;
    for (int i = 0; i < 4 * lanes; i++) whole.bits[i] = (int)floorf(at.values[i]);
    for (int i = 0; i < 2 * lanes; i++)
        at.values[i] /= (float)(i < lanes ? buffer->shape.width : buffer->shape.height);
    check_fetching(isa, buffer, &whole);
    check_sampling(buffer->samplers->by_level[isa], buffer, &at);
    check_sampling(buffer->samplers->by_quads[isa], buffer, &at);
}

TEST(blocks_of_texels_read_as_scattered_ones_do) {
    for (int round = 0; round < 200; round++) {
        frag_texture buffer = random_buffer();
        for (int isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++)
            for (int i = 0; i < 50 && frag_isa_supported((frag_isa)isa); i++)
                check_places(&buffer, isa);
        frag_texture_free(&buffer);
    }
}

typedef union call {
    _Alignas(64) float values[FRAG_MAX_LOOKUPS * 4 * MOST_LANES];
    int32_t bits[FRAG_MAX_LOOKUPS * 4 * MOST_LANES];
} call;

/* A call's block of pixels, shifted by whole texels or not, perhaps with one value astray. */
static call random_call(const frag_texture *picture, int lanes, int count) {
    const int width = picture->shape.width, height = picture->shape.height;
    const float shift = (float)random_int(0, 1);
    const float x = (float)random_int(-9, width) + 0.5f + shift * random_float(0, 1);
    const float y = (float)random_int(-9, height) + 0.5f + shift * random_float(0, 1);
    call at = {{0}};
    for (int i = 0; i < lanes * count; i++) {
        float *u = at.values + i / lanes * 4 * lanes + i % lanes;
        u[0] = (x + (float)FRAG_MORTON_X(i)) / (float)width;
        u[lanes] = (y + (float)FRAG_MORTON_Y(i)) / (float)height;
    }
    if (random_int(0, 3) == 0)
        at.values[random_int(0, count - 1) * 4 * lanes + random_int(0, 2 * lanes - 1)] += 0.03f;
    return at;
}

static void check_picture(frag_texture *picture, int isa) {
    picture->sampler = (frag_sampler){(frag_filter)random_int(0, 1), (frag_wrap)random_int(0, 2),
                                      .flip = random_int(0, 1)};
    const int count = random_int(1, FRAG_MAX_LOOKUPS);
    call at = random_call(picture, lanes_of[isa], count), expected = at;
    picture->samplers->by_quads[isa](picture, NULL, &at, count);
    picture->samplers->by_quads[isa](picture, (const int[3]){0}, &expected, count);
    CHECK(memcmp(at.bits, expected.bits, sizeof at.bits) == 0);
}

/* A copy has a border, and a texture that wraps the image has none. */
TEST(blocks_of_a_picture_filter_as_scattered_texels_do) {
    const frag_cpu cpu = {.threads = 1};
    for (int round = 0; round < 100; round++) {
        frag_image image;
        CHECK_OK(frag_image_create(&image, random_int(1, 40), random_int(1, 40), FRAG_RGBA8,
                                   &test_error));
        for (int y = 0; y < image.height; y++)
            for (int i = 0; i < 4 * image.width; i++)
                ((uint8_t *)frag_image_row(&image, y))[i] = (uint8_t)random_int(0, 255);
        frag_texture picture;
        CHECK_OK(round % 2 ? frag_texture_wrap(&picture, &image, false, &test_error)
                           : frag_texture_from_images(&picture, FRAG_TEXTURE_2D, &image, 1, cpu,
                                                      &test_error));
        for (int isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++)
            for (int i = 0; i < 100 && frag_isa_supported((frag_isa)isa); i++)
                check_picture(&picture, isa);
        frag_texture_free(&picture);
        frag_image_free(&image);
    }
}
