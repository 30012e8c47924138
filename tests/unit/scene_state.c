/* A draw's fixed-function state, a job's attachments, and multisampling. */
#include "triangles.h"

#include <softfrag/effects.h>

static const frag_vec4 red = {1, 0, 0, 1}, green = {0, 1, 0, 1}, nothing = {0, 0, 0, 0};

static frag_status render_pixel(frag_scene scene, frag_job job, void *pixel, frag_format format) {
    const frag_shader shader = frag_scene_shader(&scene);
    job.shader = &shader;
    return frag_render(&job, &(frag_image){pixel, 1, 1, .format = format}, &test_error);
}

static bool gives(frag_scene scene, frag_vec4 expected) {
    frag_vec4 color;
    CHECK_OK(render_pixel(scene, (frag_job){0}, &color, FRAG_RGBA32F));
    return is_near(color, expected, 1e-6f);
}

static float depth_of(frag_draw draw) {
    float depth;
    CHECK_OK(
        render_pixel((frag_scene){&draw, .draw_count = 1}, (frag_job){0}, &depth, FRAG_DEPTH32F));
    return depth;
}

TEST(each_depth_function_compares_with_the_clear_value) {
    /* For a fragment that is nearer, level and further. */
    static const char *const passes[] = {"100", "110", "111", "001", "011",
                                         "010", "101", "111", "000"};
    test_vertex v[3];
    for (frag_depth test = FRAG_DEPTH_LESS; test <= FRAG_DEPTH_NEVER; test++)
        for (int i = 0; i < 3; i++) {
            frag_draw draw = sheet(v, 0.5f * (float)(i - 1), red);
            draw.depth = test;
            CHECK(gives((frag_scene){&draw, 1, .clear_depth = &(float){0.5f}},
                        passes[test][i] == '1' ? red : nothing));
        }
}

TEST(polygon_offset_adds_slope_and_units) {
    test_vertex v[3];
    frag_draw draw = sheet(v, 0, red);
    draw.shader = NULL, draw.keep_channels = FRAG_ALL_CHANNELS;
    draw.polygon_offset = (frag_polygon_offset){1, 3};
    CHECK(depth_of(draw) == 0.5f + 3 * 0x1p-24f);
    v[1].position.z = 0.5f, draw.polygon_offset.units = 0;
    CHECK(depth_of(draw) == 0.5625f + 0.125f);
    draw.polygon_offset.factor = -100;
    CHECK(depth_of(draw) == 0);
}

TEST(blend_factors_and_the_color_mask) {
    test_vertex v[3];
    frag_draw draw = sheet(v, 0, (frag_vec4){0.5f, 0.25f, 1, 0.5f});
    const frag_scene scene = {&draw, 1, .background = {0.5f, 1, 0.25f, 0.75f}};
    draw.blend = FRAG_BLEND_FACTORS;
    draw.blending = (frag_blending){
        {FRAG_DST_COLOR, FRAG_ONE_MINUS_CONSTANT_ALPHA, FRAG_EQUATION_REVERSE_SUBTRACT},
        {.equation = FRAG_EQUATION_MIN},
        {0, 0, 0, 0.25f}};
    CHECK(gives(scene, (frag_vec4){0.125f, 0.5f, 0, 0.5f}));
    draw.keep_channels = FRAG_GREEN | FRAG_ALPHA;
    CHECK(gives(scene, (frag_vec4){0.125f, 1, 0, 0.75f}));
}

TEST(each_stencil_operation_changes_the_value) {
    static const unsigned from_255[] = {255, 0, 9, 255, 254, 0, 0, 254},
                          from_0[] = {0, 0, 9, 1, 0, 255, 1, 255};
    test_vertex a[3], b[3];
    frag_draw draws[] = {sheet(a, 0, red), sheet(b, -0.5f, green)};
    for (frag_stencil_op op = FRAG_STENCIL_KEEP; op <= FRAG_STENCIL_DECREMENT_WRAP; op++)
        for (int start = 0; start < 256; start += 255) {
            const frag_scene scene = {draws, 2, .clear_stencil = (uint8_t)start};
            draws[0].stencil = (frag_stencil){.reference = 9, .on_pass = op};
            draws[1].stencil =
                (frag_stencil){FRAG_IF_EQUAL, .reference = (start ? from_255 : from_0)[op]};
            CHECK(gives(scene, green));
            draws[1].stencil.reference ^= 4;
            CHECK(gives(scene, red));
            draws[1].stencil.ignore_bits = 4;
            CHECK(gives(scene, green));
        }
}

TEST(a_scene_hands_back_its_depth_and_draws_over_it) {
    test_vertex v[3];
    frag_draw draw = sheet(v, 0, red);
    const frag_scene scene = {&draw, .draw_count = 1};
    float depth = 0;
    frag_vec4 color;
    frag_job job = {.attachments.depth = &(frag_image){&depth, 1, 1, .format = FRAG_DEPTH32F}};
    CHECK_OK(render_pixel(scene, job, &color, FRAG_RGBA32F));
    job.attachments.load_color = job.attachments.load_depth = true;
    sheet(v, 0.5f, green);
    CHECK_OK(render_pixel(scene, job, &color, FRAG_RGBA32F));
    CHECK(depth == 0.5f && is_near(color, red, 0));
    sheet(v, -0.5f, (frag_vec4){0, 1, 0, 0.25f}), draw.blend = FRAG_BLEND_ALPHA;
    CHECK_OK(render_pixel(scene, job, &color, FRAG_RGBA32F));
    CHECK(depth == 0.25f && is_near(color, (frag_vec4){0.75f, 0.25f, 0, 1}, 0));
    CHECK_OK(frag_image_copy(&(frag_image){&color, 1, 1, .format = FRAG_RGBA32F},
                             job.attachments.depth, &test_error));
    CHECK(is_near(color, (frag_vec4){0.25f, 0.25f, 0.25f, 1}, 0));
}

static bool count_calls(const frag_input *input, void *user, float rgba[4]) {
    (void)input;
    rgba[0] = ++((test_vertex *)user)->color.w;
    return true;
}

TEST(multisampling_covers_each_sample_and_shades_once) {
    for (int covered = 1; covered <= 4; covered++) {
        const float edge = (float)covered / 2 - 1;
        test_vertex v[] = {
            {{edge, -9, 0, 1}, nothing}, {{edge, 9, 0, 1}, nothing}, {{-9, 0, 0, 1}, nothing}};
        frag_draw draw = draw_of(v, 3);
        draw.shader = NULL, draw.callback = count_calls;
        frag_vec4 color;
        CHECK_OK(render_pixel((frag_scene){&draw, .draw_count = 1}, (frag_job){.msaa = 4}, &color,
                              FRAG_RGBA32F));
        CHECK(v->color.w == 1 && is_near(color, (frag_vec4){1, 0, 0, (float)covered / 4}, 0));
    }
}

TEST(wrong_attachments_and_state_are_refused) {
    test_vertex v[6] = {0}; /* for two instances */
    frag_draw draw = sheet(v, 0, red);
    const frag_scene scene = {&draw, .draw_count = 1};
    float memory[4];
    const frag_image depth = {memory, 1, 1, .format = FRAG_DEPTH32F},
                     wide = {memory, 2, .height = 1};
#define CHECK_JOB(words, ...)                                                     \
    CHECK_FAILS(render_pixel(scene, (frag_job){__VA_ARGS__}, memory, FRAG_RGBA8), \
                FRAG_ERROR_ARGUMENT, words)
    CHECK_JOB("msaa must be 1 or 4", .msaa = 2);
    CHECK_JOB("must be FRAG_DEPTH32F", .attachments.depth = &wide);
    CHECK_JOB("holds depths", .attachments.colors = {&depth});
    CHECK_JOB("into a 2x1 attachment", .attachments.colors = {NULL, &wide});
    CHECK_JOB("cannot average depths", .aa = 2, .attachments.depth = &depth);
    CHECK_JOB("load_depth needs", .attachments.load_depth = true);
    CHECK_FAILS(frag_render(&(frag_job){.shader = &frag_hash}, &depth, &test_error),
                FRAG_ERROR_ARGUMENT, "only a scene");
    draw.blending.color.src = FRAG_ONE;
    CHECK_JOB("must be FRAG_BLEND_FACTORS", .aa = 1);
    draw = sheet(v, 0, red), draw.primitive = FRAG_LINES, draw.triangle_count = 1;
    CHECK_JOB("give index_count alone", .aa = 1);
    draw = sheet(v, 0, red), draw.instance_count = 2, draw.indices = (uint32_t[]){0, 1, 3},
    draw.index_count = 3;
    CHECK_JOB("triangle 0 has the index 3", .aa = 1);
}
