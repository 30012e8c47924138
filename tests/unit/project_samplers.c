/* The buffers' quick samplers against the library's. */
#include "check.h"

#include "shadertoy/block_samplers.h"

#include <softfrag/texture.h>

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
        (frag_sampler){(frag_filter)random_int(0, 2), (frag_wrap)random_int(0, 2), false};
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

static void check_same(frag_sampler_entry *quick, frag_sampler_entry *usual,
                       const frag_texture *buffer, const vectors *given, int lanes) {
    vectors at = *given, expected = at;
    quick(buffer, NULL, &at, 1);
    usual(buffer, NULL, &expected, 1);
    CHECK_THAT(memcmp(at.bits, expected.bits, sizeof at.bits) == 0, "%d lanes", lanes);
}

static void check_places(const frag_texture *buffer, int isa) {
    const frag_samplers *quick = &frag_block_samplers, *usual = buffer->samplers;
    int lanes = lanes_of[isa];
    vectors at = random_places(buffer, lanes), whole = at;
    for (int i = 0; i < 4 * lanes; i++) whole.bits[i] = (int)floorf(at.values[i]);
    for (int i = 0; i < 2 * lanes; i++)
        at.values[i] /= (float)(i < lanes ? buffer->shape.width : buffer->shape.height);
    check_same(quick->by_index[isa], usual->by_index[isa], buffer, &whole, lanes);
    check_same(quick->by_level[isa], usual->by_level[isa], buffer, &at, lanes);
    check_same(quick->by_quads[isa], usual->by_quads[isa], buffer, &at, lanes);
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
