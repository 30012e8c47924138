/* What a draw's settings do, and what its shaders are given. */
#include "triangles.h"

#include <softfrag/camera.h>
#include <softfrag/lanes/batch.h>

#include <math.h>

static const frag_vec4 red = {1, 0, 0, 1}, green = {0, 1, 0, 1}, nothing = {0, 0, 0, 0};

static bool gives(const frag_draw *draws, int count, frag_vec4 expected) {
    frag_image image =
        render_scene((frag_scene){draws, .draw_count = count}, (frag_job){.width = 1, .height = 1});
    frag_vec4 color = pixel_of(&image, 0, 0);
    frag_image_free(&image);
    return is_near(color, expected, 1e-6f);
}

TEST(the_depth_test_follows_its_settings) {
    test_vertex a[3], b[3];
    frag_draw draws[] = {sheet(a, 0, red), sheet(b, -0.5f, green)};
    CHECK(gives(draws, 2, green));
    sheet(b, 0, green);
    CHECK(gives(draws, 2, red));
    draws[1].depth = FRAG_DEPTH_LESS_EQUAL;
    CHECK(gives(draws, 2, green));
    sheet(b, 0.5f, green);
    CHECK(gives(draws, 2, red));
    draws[0].keep_depth = true;
    CHECK(gives(draws, 2, green));
    draws[0].keep_depth = false, draws[1].depth = FRAG_DEPTH_OFF;
    CHECK(gives(draws, 2, green));
}

TEST(culling_removes_one_side) {
    test_vertex v[3];
    frag_draw draw = sheet(v, 0, red);
    const uint32_t reversed[] = {0, 2, 1};
    draw.triangle_count = 1;
    for (int back = 0; back < 2; back++) {
        draw.indices = back ? reversed : NULL;
        draw.cull = FRAG_CULL_BACK;
        CHECK(gives(&draw, 1, back ? nothing : red));
        draw.cull = FRAG_CULL_FRONT;
        CHECK(gives(&draw, 1, back ? red : nothing));
    }
}

TEST(blending_keeps_alpha_straight) {
    test_vertex a[3], b[3];
    frag_draw draws[] = {sheet(a, 0, red), sheet(b, -0.5f, (frag_vec4){0, 1, 0, 0.25f})};
    draws[1].blend = FRAG_BLEND_ALPHA;
    CHECK(gives(draws, 2, (frag_vec4){0.75f, 0.25f, 0, 1}));
    CHECK(gives(draws + 1, 1, (frag_vec4){0, 1, 0, 0.25f}));
    draws[1].blend = FRAG_BLEND_ADD;
    CHECK(gives(draws, 2, (frag_vec4){1, 0.25f, 0, 1}));
    sheet(a, 0, (frag_vec4){1, 0, 0, 0.5f});
    draws[1].blend = FRAG_BLEND_ALPHA;
    CHECK(gives(draws, 2, (frag_vec4){0.6f, 0.4f, 0, 0.625f}));
}

TEST(blending_clamps_colors_unless_the_target_is_linear) {
    test_vertex a[3], b[3], c[3];
    frag_draw draws[] = {sheet(a, 0.5f, (frag_vec4){3, -2, 0.75f, 1}),
                         sheet(b, 0, (frag_vec4){0, 0.5f, 0.75f, 1}),
                         sheet(c, -0.5f, (frag_vec4){-1, 4, 0, 0.5f})};
    draws[1].blend = FRAG_BLEND_ADD, draws[2].blend = FRAG_BLEND_ALPHA;
    CHECK(gives(draws, 3, (frag_vec4){1, 1.25f, 0.75f, 1}));
    frag_image image = render_scene_as((frag_scene){draws, .draw_count = 3},
                                       (frag_job){.width = 1, .height = 1}, false);
    CHECK(is_near(pixel_of(&image, 0, 0), (frag_vec4){0.5f, 0.75f, 0.5f, 1}, 0));
    frag_image_free(&image);
}

static bool discard_red(const frag_input *input, void *user, float rgba[4]) {
    (void)user;
    memcpy(rgba, input->surface->varyings, 4 * sizeof *rgba);
    return rgba[0] == 0;
}

TEST(a_discarded_fragment_hides_nothing) {
    test_vertex v[9];
    sheet(v, -0.5f, red), sheet(v + 3, 0, green), sheet(v + 6, 0.5f, (frag_vec4){0, 0, 1, 1});
    frag_draw draw = draw_of(v, 9);
    draw.shader = NULL, draw.callback = discard_red;
    CHECK(gives(&draw, 1, green));
}

TEST(flat_varyings_come_from_the_last_vertex_even_if_it_is_clipped) {
    test_vertex v[3];
    frag_draw draw = sheet(v, 0, (frag_vec4){1, 2, 3, 4});
    v[2].color = (frag_vec4){5, 2, 7, 8}, v[2].position.z = -2;
    draw.flat_count = 2;
    CHECK(gives(&draw, 1, (frag_vec4){2, 2, 7, 8}));
}

/* On a floor one unit below the eye, the varyings are x and the distance ahead. */
static frag_vec2 floor_seen_at(float x, float y) {
    float ahead = -1 / (y / 32 - 1);
    return (frag_vec2){(x / 32 - 1) * ahead, ahead};
}

static bool floor_errors(const frag_input *input, void *user, float rgba[4]) {
    (void)user;
    const frag_surface *s = input->surface;
    frag_vec2 here = floor_seen_at(input->x, input->y);
    float lower = floorf(input->y / 2) * 2 + 0.5f;
    float step = floor_seen_at(0, lower + 1).y - floor_seen_at(0, lower).y;
    rgba[0] = (fabsf(s->varyings[0] - here.x) + fabsf(s->varyings[1] - here.y)) / here.y;
    rgba[1] = fabsf(s->dx[0] * 32 / here.y - 1) + fabsf(s->dy[1] / step - 1);
    rgba[2] = fabsf(s->w * here.y - 1) + fabsf(s->z - (1 - 0.5f / here.y) * 8 / 7.5f);
    return s->front_facing;
}

TEST(varyings_are_right_in_perspective_between_the_near_and_far_planes) {
    const frag_mat4 lens = frag_mat4_perspective(90, 1, 0.5f, 8);
    const frag_vec2 corners[] = {{-90, -9}, {90, -9}, {0, 50}};
    test_vertex v[3];
    for (int i = 0; i < 3; i++)
        v[i] =
            (test_vertex){frag_mat4_apply(&lens, (frag_vec3){corners[i].x, -1, -corners[i].y}, 1),
                          {corners[i].x, corners[i].y, 0, 0}};
    frag_draw draw = draw_of(v, 3);
    draw.shader = NULL, draw.callback = floor_errors;
    frag_image image =
        render_scene((frag_scene){&draw, .draw_count = 1}, (frag_job){.width = 64, .height = 64});
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64; x++)
            CHECK(is_near(pixel_of(&image, x, y), (frag_vec4){0, 0, 0, y < 28 ? 1 : 0}, 0.003f));
    frag_image_free(&image);
}

TEST(a_viewport_bounds_a_draw_and_any_shader_can_fill_it) {
    frag_shader plain = show_everything;
    memset(plain.shade_quads, 0, sizeof plain.shade_quads);
    const frag_job job = {.width = 150, .height = 40};
    frag_image alone = render_scene((frag_scene){.background_shader = &plain}, job);
    test_vertex a[3], b[3];
    frag_draw draws[] = {sheet(a, 0, red), sheet(b, -0.5f, green)};
    draws[0].viewport = draws[1].viewport = (frag_rect){61, 3, 20, 30};
    frag_image over = render_scene((frag_scene){draws, 1, .background_shader = &plain}, job);
    draws[1].shader = &plain;
    frag_image masked = render_scene((frag_scene){draws, .draw_count = 2}, job);
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 150; x++) {
            bool inside = x >= 61 && x < 81 && y >= 7 && y < 37;
            frag_vec4 shaded = pixel_of(&alone, x, y), on_red = shaded.y == 0 ? red : shaded;
            CHECK(is_near(pixel_of(&over, x, y), inside ? red : shaded, 0));
            CHECK(is_near(pixel_of(&masked, x, y), inside ? on_red : nothing, 0));
        }
    frag_image_free(&alone), frag_image_free(&over), frag_image_free(&masked);
}

TEST(supersampling_finds_a_triangle_that_misses_every_center) {
    const test_vertex v[] = {
        {{-1, -1, 0, 1}, red}, {{-0.1f, -1, 0, 1}, red}, {{-0.5f, -0.1f, 0, 1}, red}};
    frag_draw draw = draw_of(v, 3);
    frag_image image = render_scene((frag_scene){&draw, .draw_count = 1},
                                    (frag_job){.width = 1, .height = 1, .aa = 2});
    CHECK(is_near(pixel_of(&image, 0, 0), (frag_vec4){1, 0, 0, 0.25f}, 0));
    frag_image_free(&image);
}

/* A vertex stage as the compiler would write it, but a column at a time. */
static frag_status place_columns(const frag_vertices *v, frag_error *error) {
    (void)error;
    for (int row = 0; row < 8; row++)
        for (int i = 0; i < v->count; i++)
            v->outputs[row * FRAG_BATCH_STRIDE + i] =
                v->inputs[(FRAG_ROW_ATTRIBUTES + row) * FRAG_BATCH_STRIDE + i];
    return FRAG_OK;
}

TEST(attributes_are_fed_by_name_from_a_mesh_or_arrays) {
    const frag_stage_input inputs[] = {{"a_Position", 4, 0}, {"inColor", 4, 0}};
    frag_vertex_stage stage = {inputs, 2, .varying_count = 4};
    for (int isa = 0; isa < FRAG_ISA_COUNT; isa++) stage.place[isa] = place_columns;
    frag_shader shader = show_varyings;
    shader.vertex = &stage;
    frag_mesh mesh = {3, 1, .positions = (frag_vec3[]){{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}};
    frag_draw draw = {.mesh = &mesh, .shader = &shader};
    CHECK(gives(&draw, 1, (frag_vec4){1, 1, 1, 1}));

    frag_attribute color = {"inColor", (const float[]){4, 0, 9, 0, 4, 9, 0, 8}, 2, .stride = 3};
    draw.attributes = &color, draw.attribute_count = 1;
    CHECK(gives(&draw, 1, (frag_vec4){2, 3, 0, 1}));
    color.constant = true;
    CHECK(gives(&draw, 1, (frag_vec4){4, 0, 0, 1}));
}

static bool after_so_many(void *left) { return --*(int *)left < 0; }

TEST(a_scene_can_be_cancelled_at_every_step) {
    test_vertex v[3];
    uint32_t pixel;
    frag_draw draw = sheet(v, 0, red);
    frag_scene scene = {&draw, .draw_count = 1};
    frag_shader shader = frag_scene_shader(&scene);
    for (int step = 0, left = 0; step < 5; left = ++step)
        CHECK_FAILS(frag_render(&(frag_job){.shader = &shader, .cancel = {after_so_many, &left}},
                                &(frag_image){&pixel, 1, .height = 1}, &test_error),
                    FRAG_ERROR_CANCELLED, "cancelled");
}

static frag_status try_draw(frag_draw draw) {
    uint32_t pixel;
    frag_scene scene = {&draw, .draw_count = 1};
    frag_shader shader = frag_scene_shader(&scene);
    return frag_render(&(frag_job){.shader = &shader}, &(frag_image){&pixel, 1, .height = 1},
                       &test_error);
}

#define CHECK_REFUSED(change, status, words)        \
    do {                                            \
        frag_draw draw = sheet(v, 0, red);          \
        (change);                                   \
        CHECK_FAILS(try_draw(draw), status, words); \
    } while (0)

TEST(a_wrong_draw_is_refused) {
    test_vertex v[3];
    const uint32_t indices[] = {0, 1, 3};
    CHECK_REFUSED((draw.indices = indices, draw.triangle_count = 1), FRAG_ERROR_ARGUMENT,
                  "triangle 0 has the index 3");
    CHECK_REFUSED(draw.triangle_count = 2, FRAG_ERROR_ARGUMENT, "there are 3 vertices");
    CHECK_REFUSED(draw.vertex_count = -1, FRAG_ERROR_ARGUMENT, "below 0");
    CHECK_REFUSED(draw.vertex_count = FRAG_MAX_TRIANGLES + 1, FRAG_ERROR_LIMIT, "at most");
    CHECK_REFUSED((draw.vertex_count = 0, draw.triangle_count = FRAG_MAX_TRIANGLES / 2),
                  FRAG_ERROR_LIMIT, "at most");
    CHECK_REFUSED(draw.varying_count = FRAG_MAX_VARYINGS + 1, FRAG_ERROR_LIMIT, "the limit is 64");
    CHECK_REFUSED(draw.flat_count = 5, FRAG_ERROR_ARGUMENT, "flat_count");
    CHECK_REFUSED(draw.place = NULL, FRAG_ERROR_ARGUMENT, "vertex stage");
    CHECK_REFUSED(draw.shader = NULL, FRAG_ERROR_ARGUMENT, "either a shader or a callback");
    CHECK_REFUSED(draw.viewport.x = 1, FRAG_ERROR_ARGUMENT, "the viewport 1,0,0,0 is empty");
    CHECK_REFUSED(draw.blend = (frag_blend)9, FRAG_ERROR_ARGUMENT, "unknown value");
}
