/* The samplers, against OpenGL's formulas in double precision and against each other. */
#include "check.h"
#include "textures.h"

#include "core/util.h"

#include <softfrag/samplers.h>

#include <math.h>

static int wrap_index(frag_wrap wrap, double index, int size) {
    if (wrap == FRAG_WRAP_CLAMP) return (int)fmin(fmax(index, 0), size - 1);
    double period = wrap == FRAG_WRAP_REPEAT ? size : 2 * size;
    int within = (int)(index - period * floor(index / period));
    return within < size ? within : 2 * size - 1 - within;
}

static double level_by_formula(const frag_texture *texture, int index, const double p[3],
                               const int offset[3], int channel) {
    const frag_texture_level *level = &texture->levels[index];
    const int sizes[3] = {level->width, level->height, level->layers};
    frag_sampler sampler = texture->sampler;
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            double position = p[axis] * sizes[axis] + offset[axis] - 0.5;
            if (sampler.filter == FRAG_FILTER_NEAREST) position = floor(position + 0.5);
            int far = corner >> axis & 1;
            weight *= far ? position - floor(position) : 1 - (position - floor(position));
            at[axis] = wrap_index(sampler.wrap, floor(position) + far, sizes[axis]);
        }
        if (texture->shape.kind == FRAG_TEXTURE_ARRAY)
            at[2] = wrap_index(FRAG_WRAP_CLAMP, rint(p[2]), sizes[2]);
        int row = sampler.flip ? at[1] : sizes[1] - 1 - at[1];
        sum += weight * texel_value(texture, index, at[2], at[0], row, channel);
    }
    return sum;
}

static double by_formula(const frag_texture *texture, const double p[3], double lod,
                         const int offset[3], int channel) {
    lod = texture->sampler.filter == FRAG_FILTER_TRILINEAR ? fmax(lod, 0) : 0;
    int last = texture->level_count - 1, level = frag_int_min((int)lod, last);
    double share = floor((lod - floor(lod)) * 256) / 256;
    return (1 - share) * level_by_formula(texture, level, p, offset, channel) +
           share * level_by_formula(texture, frag_int_min(level + 1, last), p, offset, channel);
}

static frag_texture random_texture(frag_texture_kind kind) {
    int width = random_int(1, 40), height = kind == FRAG_TEXTURE_CUBE ? width : random_int(1, 40);
    frag_format format = (frag_format)(random_int(0, 3) % 3);
    frag_texture texture = noise_texture(
        (frag_texture_shape){kind, width, height, random_int(1, 5), format, .mipmaps = true,
                             .half = format == FRAG_RGBA16 && random_int(0, 1)});
    texture.sampler = (frag_sampler){(frag_filter)random_int(0, 2), (frag_wrap)random_int(0, 2),
                                     .flip = random_int(0, 1)};
    return texture;
}

typedef struct lane_values {
    _Alignas(64) float values[10 * 16];
} lane_values;

static int lanes_of(frag_isa isa) {
    return isa == FRAG_ISA_AVX512 ? 16 : isa == FRAG_ISA_AVX2 ? 8 : 4;
}

/* Sixteen lanes of each argument, through one instruction set's sampler. */
static lane_values run(frag_sampler_entry *const *entries, frag_isa isa,
                       const frag_texture *texture, const int *offset, const lane_values *in) {
    lane_values out = {{0}}, vectors;
    int count = lanes_of(isa);
    for (int from = 0; from < 16; from += count) {
        for (int i = 0; i < 10; i++)
            memcpy(&vectors.values[i * count], &in->values[i * 16 + from], (size_t)count * 4);
        entries[isa](texture, offset, &vectors, 1);
        for (int i = 0; i < 4; i++)
            memcpy(&out.values[i * 16 + from], &vectors.values[i * count], (size_t)count * 4);
    }
    return out;
}

static bool same_bits(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

static lane_values run_on_all(frag_sampler_entry *const *entries, const frag_texture *texture,
                              const int *offset, const lane_values *in) {
    lane_values expected = run(entries, FRAG_ISA_PORTABLE, texture, offset, in);
    for (frag_isa isa = FRAG_ISA_AVX2; isa < FRAG_ISA_COUNT; isa++) {
        if (!frag_isa_supported(isa)) continue;
        lane_values got = run(entries, isa, texture, offset, in);
        CHECK_THAT(same_bits(&got, &expected, sizeof got), "%s differs", frag_isa_name(isa));
    }
    return expected;
}

/* A block of pixels, from one that sits in a single texel to one that is scattered. */
static lane_values random_block(void) {
    lane_values block;
    float spread = exp2f(random_float(-9, 1));
    for (int i = 0; i < 10; i++) {
        float center = i < 4 ? random_float(-2, 3) : 0;
        for (int lane = 0; lane < 16; lane++)
            block.values[i * 16 + lane] = center + random_float(-spread, spread);
    }
    return block;
}

TEST(samples_follow_the_formulas) {
    static const frag_texture_kind kinds[] = {FRAG_TEXTURE_2D, FRAG_TEXTURE_3D, FRAG_TEXTURE_ARRAY};
    int wrong = 0;
    for (int i = 0; i < 600; i++) {
        frag_texture texture = random_texture(kinds[i % 3]);
        int offset[3] = {0};
        for (int axis = 0; i % 2 && axis < 3; axis++) offset[axis] = random_int(-8, 7);
        lane_values in = random_block();
        lane_values out =
            run_on_all(texture.samplers->by_level, &texture, i % 2 ? offset : NULL, &in);
        for (int k = 0; k < 64; k++) {
            const float *v = &in.values[k % 16];
            const double p[3] = {(double)v[0], (double)v[16], (double)v[32]};
            double expected = by_formula(&texture, p, (double)v[48], offset, k / 16);
            if (fabs((double)out.values[k] - expected) <= 3.0 / 512) continue;
            CHECK(texture.sampler.filter == FRAG_FILTER_NEAREST); /* on a texel's very edge */
            wrong++;
        }
        frag_texture_free(&texture);
    }
    CHECK(wrong <= 32);
}

/* Eighths are exact, and many lie on an edge between texels. */
TEST(a_texel_owns_its_lower_edge_under_any_wrap_and_offset) {
    for (int i = 0; i < 200; i++) {
        frag_texture texture = random_texture(i % 3 == 1 ? FRAG_TEXTURE_2D
                                              : i % 3    ? FRAG_TEXTURE_ARRAY
                                                         : FRAG_TEXTURE_3D);
        texture.sampler.filter = FRAG_FILTER_NEAREST;
        int offset[3] = {0};
        for (int axis = 0; i % 2 && axis < 3; axis++) offset[axis] = random_int(-8, 7);
        lane_values in = {{0}};
        for (int k = 0; k < 48; k++) in.values[k] = (float)random_int(-16, 24) / 8;
        lane_values out =
            run_on_all(texture.samplers->by_level, &texture, i % 2 ? offset : NULL, &in);
        for (int k = 0; k < 16; k++) {
            const float *v = &in.values[k];
            const double p[3] = {(double)v[0], (double)v[16], (double)v[32]};
            CHECK(fabs((double)out.values[k] - by_formula(&texture, p, 0, offset, 0)) < 1e-6);
        }
        frag_texture_free(&texture);
    }
}

TEST(a_lane_does_not_feel_its_neighbors) {
    static const float odd[] = {NAN,   INFINITY, -INFINITY, 0,      -0.0f,
                                1e38f, -1e38f,   1e-44f,    -1e-9f, 1};
    for (int i = 0; i < 400; i++) {
        frag_texture texture = random_texture((frag_texture_kind)(i % 4));
        for (int turn = 0; turn < 20; turn++) {
            lane_values in = random_block();
            for (int n = turn % 2 * random_int(1, 60); n > 0; n--)
                in.values[random_int(0, 159)] = odd[random_int(0, FRAG_COUNT(odd) - 1)];
            run_on_all(texture.samplers->by_quads, &texture, NULL, &in);
            run_on_all(texture.samplers->by_gradient, &texture, NULL, &in);
            run_on_all(texture.samplers->by_index, &texture, NULL, &in);
            lane_values out = run_on_all(texture.samplers->by_level, &texture, NULL, &in);
            int lane = random_int(0, 15);
            const float *v = &in.values[lane], *got = &out.values[lane];
            frag_vec4 alone = frag_sample_3d(&texture, v[0], v[16], v[32], v[48]);
            CHECK(alone.x == got[0] && alone.y == got[16] && alone.z == got[32] &&
                  alone.w == got[48]);
        }
        frag_texture_free(&texture);
    }
}

TEST(an_image_read_in_place_samples_as_its_copy_does) {
    for (int i = 0; i < 200; i++) {
        frag_texture copy = random_texture(FRAG_TEXTURE_2D), in_place;
        frag_image image = frag_texture_layer(&copy, 0);
        CHECK_OK(frag_texture_wrap(&in_place, &image, true, &test_error));
        in_place.shape.half = copy.shape.half;
        CHECK_OK(frag_texture_update(&in_place, (frag_cpu){0}, &test_error));
        in_place.sampler = copy.sampler;
        lane_values in = random_block();
        lane_values a = run_on_all(copy.samplers->by_level, &copy, NULL, &in);
        lane_values b = run_on_all(copy.samplers->by_level, &in_place, NULL, &in);
        for (int k = 0; k < 64; k++) CHECK(fabsf(a.values[k] - b.values[k]) < 1e-6f);
        frag_texture_free(&copy), frag_texture_free(&in_place);
    }
}

TEST(fetching_gives_the_texel_or_zeros) {
    for (int i = 0; i < 100; i++) {
        frag_texture texture = random_texture((frag_texture_kind)(i % 4));
        int at[4][16];
        for (int k = 0; k < 64; k++) at[k / 16][k % 16] = random_int(-1, k < 32 ? 12 : 1 + i % 3);
        lane_values in = {{0}};
        memcpy(in.values, at, sizeof at);
        lane_values out = run_on_all(texture.samplers->by_index, &texture, NULL, &in);
        for (int k = 0; k < 64; k++) {
            int x = at[0][k % 16], y = at[1][k % 16], z = at[2][k % 16], index = at[3][k % 16];
            const frag_texture_level *level = &texture.levels[frag_int_max(index, 0)];
            bool inside = (x | y | z | index) >= 0 && x < level->width && y < level->height &&
                          z < level->layers;
            int row = texture.sampler.flip ? y : level->height - 1 - y;
            double expected = inside ? texel_value(&texture, index, z, x, row, k / 16) : 0;
            CHECK(fabs((double)out.values[k] - expected) < 1e-6);
        }
        frag_texture_free(&texture);
    }
}

/* Each level holds its own number, so a sample tells which one was chosen. */
TEST(the_level_follows_the_derivatives) {
    for (frag_texture_kind kind = FRAG_TEXTURE_2D; kind <= FRAG_TEXTURE_CUBE; kind++) {
        frag_texture texture;
        frag_texture_shape shape = {kind, 64, 64, 1, FRAG_RGBA32F, .mipmaps = true};
        CHECK_OK(frag_texture_create(&texture, shape, &test_error));
        for (int i = 1; i < texture.level_count; i++)
            for (int k = 0; k < texture.levels[i].width * texture.levels[i].width; k++)
                memcpy(texture.levels[i].texels +
                           k / texture.levels[i].width * texture.levels[i].stride +
                           k % texture.levels[i].width * 16,
                       &(float){(float)i}, 4);
        for (int turn = 0; turn < 50; turn++) {
            float lod = random_float(0, 4), bias = random_float(0, 1);
            /* The cube's +X face, at twice the distance of a face of side 2. */
            float step = exp2f(lod) / 64 * (kind == FRAG_TEXTURE_CUBE ? 4 : 1);
            lane_values in = {{0}};
            for (int lane = 0; lane < 16; lane++) {
                in.values[lane] = 2;
                in.values[16 + lane] = (float)(lane >> turn % 2 & 1) * step;
                in.values[48 + lane] = bias;
            }
            lane_values out = run_on_all(texture.samplers->by_quads, &texture, NULL, &in);
            CHECK(fabsf(out.values[0] - (lod + bias)) < 0.01f);
        }
        frag_texture_free(&texture);
    }
}

TEST(a_buffer_read_at_its_centers_gives_what_was_stored) {
    enum { WIDTH = 1921 };
    static frag_vec4 row[WIDTH];
    for (int x = 0; x < WIDTH; x++) row[x].x = x % 2 ? NAN : (float)x;
    frag_texture texture;
    CHECK_OK(frag_texture_wrap(&texture, &(frag_image){row, WIDTH, 1, .format = FRAG_RGBA32F},
                               false, &test_error));
    for (int x = 0; x < WIDTH; x += 2)
        CHECK(frag_sample_2d(&texture, ((float)x + 0.5f) / WIDTH, 0.5f, 0).x == (float)x);
    frag_texture_free(&texture);
}

TEST(a_texture_drawn_at_its_own_size_is_not_blurred) {
    enum { WIDTH = 1921, HEIGHT = 7 };
    frag_texture texture = noise_texture((frag_texture_shape){
        FRAG_TEXTURE_2D, WIDTH, HEIGHT, .format = FRAG_RGBA32F, .mipmaps = true});
    for (int left = 0; left < WIDTH - 8; left += 8) {
        lane_values in = {{0}};
        for (int i = 0; i < 16; i++) {
            int x = left + i / 4 * 2 + i % 2, y = i / 2 % 2;
            in.values[i] = ((float)x + 0.5f) / WIDTH,
            in.values[16 + i] = ((float)y + 0.5f) / HEIGHT;
        }
        lane_values out = run_on_all(texture.samplers->by_quads, &texture, NULL, &in);
        CHECK((double)out.values[0] == texel_value(&texture, 0, 0, left, HEIGHT - 1, 0));
    }
    frag_texture_free(&texture);
}

/* x86 makes negative NaNs, and Arm positive ones. */
TEST(the_sign_of_a_nan_does_not_choose_a_face) {
    frag_texture cube = compass_cube(4, FRAG_RGBA8);
    frag_vec4 a = frag_sample_cube(&cube, NAN, NAN, NAN, 0);
    frag_vec4 b = frag_sample_cube(&cube, -NAN, -NAN, -NAN, 0);
    frag_texture_free(&cube);
    CHECK(same_bits(&a, &b, sizeof a));
}

TEST(the_longest_texture_has_all_its_levels) {
    frag_texture texture =
        noise_texture((frag_texture_shape){FRAG_TEXTURE_2D, FRAG_MAX_SIDE, 1, .mipmaps = true});
    lane_values in = {{0}};
    for (int i = 0; i < 16; i++) in.values[i] = (float)i / 16, in.values[48 + i] = (float)i + 2.5f;
    lane_values out = run_on_all(texture.samplers->by_level, &texture, NULL, &in);
    for (int i = 0; i < 16; i++) {
        double expected = by_formula(&texture, (double[3]){i / 16.0}, i + 2.5, (int[3]){0}, 0);
        CHECK(fabs((double)out.values[i] - expected) < 1e-6);
    }
    frag_texture_free(&texture);
}

TEST(a_call_of_several_lookups_gives_what_each_would_alone) {
    for (int i = 0; i < 400; i++) {
        frag_texture texture = random_texture((frag_texture_kind)(i % 4));
        _Alignas(64) float together[FRAG_MAX_LOOKUPS][16], alone[FRAG_MAX_LOOKUPS][16];
        for (int k = 0; k < FRAG_MAX_LOOKUPS; k++) {
            lane_values in = random_block();
            for (int n = 0; n < 16; n++) together[k][n] = alone[k][n] = in.values[4 * n];
            texture.samplers->by_quads[FRAG_ISA_PORTABLE](&texture, NULL, alone[k], 1);
        }
        texture.samplers->by_quads[FRAG_ISA_PORTABLE](&texture, NULL, together, FRAG_MAX_LOOKUPS);
        CHECK(same_bits(together, alone, sizeof alone));
        frag_texture_free(&texture);
    }
}

TEST(no_texture_is_opaque_black) {
    frag_vec4 color = frag_sample_cube(NULL, 1, 2, 3, 0);
    CHECK(color.x == 0 && color.y == 0 && color.z == 0 && color.w == 1);
}

/* Noise is the hardest case: any texel from the wrong place is a step. */
TEST(cubemaps_have_no_seam_at_any_level) {
    for (int i = 0; i < 30; i++) {
        frag_texture cube = random_texture(FRAG_TEXTURE_CUBE);
        cube.sampler.filter = FRAG_FILTER_TRILINEAR;
        for (int turn = 0; turn < 600; turn++) {
            float d[3], lod = random_float(-1, 6);
            for (int axis = 0; axis < 3; axis++) d[axis] = random_int(0, 1) ? 1 : -1;
            int along = random_int(0, 2), across = (along + 1) % 3;
            if (turn % 10) d[along] = random_float(-1, 1);
            d[across] *= 1.00001f;
            frag_vec4 here = frag_sample_cube(&cube, d[0], d[1], d[2], lod);
            d[across] *= 0.99998f;
            frag_vec4 there = frag_sample_cube(&cube, d[0], d[1], d[2], lod);
            CHECK(fabsf(here.x - there.x) < 0.01f && fabsf(here.w - there.w) < 0.01f);
        }
        frag_texture_free(&cube);
    }
}
