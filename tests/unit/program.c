#include "check.h"

#include <softfrag.h>

#include <math.h>

#define COLOR(declarations, value) declarations " void main() { gl_FragColor = vec4(" value "); }"

static frag_program *open_text(const char *text) {
    frag_program *program;
    CHECK_OK(frag_program_open_text(&program, text, NULL, &test_error));
    return program;
}

static frag_vec4 pixel_at(const frag_program *program, double time) {
    frag_vec4 pixel = {-1, -1, -1, -1};
    CHECK_OK(frag_program_render_pixels(program, time, &pixel, 1, 1, 0, FRAG_RGBA32F, &test_error));
    return pixel;
}

static const frag_param *param_of(const frag_program *program, const char *name) {
    const frag_param *param = frag_param_find(frag_program_shader(program), name, &test_error);
    CHECK_THAT(param, "%s", test_error.message);
    return param;
}

static const char *save_grey(const char *name, int level) {
    char file[] = {'P', '5', ' ', '1', ' ', '1', ' ', '2', '5', '5', '\n', (char)level};
    CHECK_OK(frag_file_save(scratch_path(name), file, sizeof file, &test_error));
    return scratch_path(name);
}

TEST(numbers_reach_uniforms_of_every_type) {
    frag_program *p = open_text(COLOR(
        "uniform bool b; uniform mat2 m; uniform ivec2 i; uniform uint u;", "b, m[1][0], i.y, u"));
    CHECK(!frag_program_is_set(p, "b"));
    CHECK_OK(frag_program_set_text(p, "b", "on", &test_error));
    CHECK_OK(frag_program_set_floats(p, "m", (float[]){1, 2, 3, 4}, 4, &test_error));
    CHECK_OK(frag_program_set_numbers(p, "i", (double[]){5, -6}, 2, &test_error));
    CHECK_OK(frag_program_set_number(p, "u", 4e9, &test_error));
    frag_vec4 pixel = pixel_at(p, 0);
    CHECK(pixel.x == 1 && pixel.y == 3 && pixel.z == -6 && pixel.w == 4e9f);
    CHECK(frag_program_is_set(p, "b") && !frag_program_is_set(p, "nothing"));
    frag_program_free(p);
}

TEST(a_wrong_value_is_refused_and_changes_nothing) {
    frag_program *p = open_text(COLOR("uniform ivec2 n = ivec2(7); uniform samplerCube sky;",
                                      "vec2(n), texture(sky, vec3(1)).xy"));
    frag_texture flat;
    CHECK_OK(
        frag_texture_create(&flat, (frag_texture_shape){.width = 1, .height = 1}, &test_error));
    frag_error *e = &test_error;
    const frag_status no = FRAG_ERROR_ARGUMENT;
    CHECK_FAILS(frag_program_set_numbers(p, "n", (double[]){1, 1.5}, 2, e), no, "whole number");
    CHECK_FAILS(frag_program_set_numbers(p, "n", (double[]){1, 2, 3}, 3, e), no,
                "2 numbers, not 3");
    CHECK_FAILS(frag_program_set_number(p, "sky", 1, e), no, "type cubemap");
    CHECK_FAILS(frag_program_set_texture(p, "n", &flat, e), no, "takes no texture");
    CHECK_FAILS(frag_program_set_texture(p, "sky", &flat, e), no, "takes a cubemap");
    CHECK_FAILS(frag_program_set_mesh(p, "sky", NULL, e), no, "takes no mesh");
    CHECK_FAILS(frag_program_add_key(p, "n", (double)NAN, &(double){1}, 1, e), no, "finite time");
    CHECK_FAILS(frag_program_set_text(p, "iTime", "1", e), no, "follows the frame");
    CHECK(e->hint == FRAG_HINT_AUTOMATIC && strcmp(e->subject, "iTime") == 0);
    CHECK_FAILS(frag_program_set_number(p, "sly", 1, e), no, "did you mean 'sky'");
    CHECK(e->hint == FRAG_HINT_NONE);
    CHECK(pixel_at(p, 0).x == 7 && !frag_program_is_set(p, "n"));
    frag_texture_free(&flat);
    frag_program_free(p);
}

TEST(keys_added_in_any_order_render_as_a_jobs_do) {
    for (int round = 0; round < 30; round++) {
        frag_program *p = open_text(COLOR("uniform float a, b, c;", "a, b, c, 1"));
        frag_key keys[20];
        int count = random_int(1, 20);
        for (int i = 0; i < count; i++) {
            keys[i] =
                (frag_key){random_int(0, 1) ? "a" : "c", random_int(0, 5), {random_int(-9, 9)}};
            CHECK_OK(
                frag_program_add_key(p, keys[i].name, keys[i].time, keys[i].value, 1, &test_error));
            CHECK_OK(frag_program_add_key(p, "b", i, keys[i].value, 1, &test_error));
        }
        CHECK_FAILS(frag_program_set_number(p, "b", 1, &test_error), FRAG_ERROR_ARGUMENT,
                    "keyframes");
        CHECK_OK(frag_program_clear_keys(p, "b", &test_error));

        frag_vec4 expected;
        frag_job job = {frag_program_shader(p), NULL, keys, count, .time = random_int(-2, 12) / 2.};
        CHECK_OK(
            frag_render(&job, &(frag_image){&expected, 1, 1, .format = FRAG_RGBA32F}, &test_error));
        frag_vec4 got = pixel_at(p, job.time);
        double c;
        CHECK_OK(frag_program_get_numbers(p, "c", job.time, &c, 1, &test_error));
        CHECK(got.x == expected.x && got.y == 0 && got.z == expected.z && (float)c == got.z);
        frag_program_free(p);
    }
}

TEST(parameters_have_a_type_a_shape_and_a_role) {
    frag_program *p =
        open_text(COLOR("uniform mat2x3 m[5]; uniform sampler2DArray layers; uniform vec2 u_mouse; "
                        "uniform float time = 2., spare;",
                        "m[1][0] + time, texture(iChannel2, u_mouse).x"));
    const frag_param *m = param_of(p, "m"), *channel = param_of(p, "iChannel2");
    CHECK(m->count == 30 && m->columns == 2 && m->length == 5 && frag_param_rows(m) == 3);
    CHECK(!m->unused && param_of(p, "spare")->unused);
    CHECK(channel->role == FRAG_ROLE_CHANNEL && channel->channel == 2);
    CHECK(param_of(p, "layers")->type == FRAG_PARAM_TEXTURE_ARRAY);
    CHECK(param_of(p, "time")->role == FRAG_ROLE_TIME);
    CHECK(strcmp(frag_param_text(param_of(p, "u_mouse"), "role"), "mouse") == 0);
    CHECK(frag_param_number(m, "length") == 5 && isnan(frag_param_number(m, "size")));
    CHECK(!frag_program_param(p, frag_program_shader(p)->param_count) &&
          !frag_program_param(p, -1));
    frag_program_free(p);
}

/* The sanitizers see a texture that is freed too early, or never. */
TEST(a_sampler_reads_whatever_it_was_given_last) {
    frag_program *p = open_text(
        COLOR("uniform sampler2D a, b;", "texture(a, vec2(.5)).x, texture(b, vec2(.5)).x, 0, 1"));
    uint8_t texels[2][4] = {{200}, {200}};
    frag_image image = {texels, .width = 1, .height = 1};
    frag_texture lent;
    CHECK_OK(
        frag_texture_from_images(&lent, FRAG_TEXTURE_2D, &image, 1, (frag_cpu){0}, &test_error));
    int levels[2] = {0};
    for (int step = 0; step < 200; step++) {
        int side = random_int(0, 1), way = random_int(0, 3), level = random_int(0, 255);
        const char *name = side ? "b" : "a";
        texels[0][0] = texels[1][0] = (uint8_t)level;
        image.width = random_int(1, 2);
        if (way == 0) CHECK_OK(frag_program_set_image(p, name, &image, "nearest", &test_error));
        if (way == 1)
            CHECK_OK(frag_program_set_text(p, name, save_grey("a.pgm", level), &test_error));
        if (way > 1)
            CHECK_OK(frag_program_set_texture(p, name, way == 2 ? &lent : NULL, &test_error));
        levels[side] = way < 2 ? level : way == 2 ? 200 : 0;
        frag_vec4 pixel = pixel_at(p, 0);
        CHECK(lroundf(pixel.x * 255) == levels[0] && lroundf(pixel.y * 255) == levels[1]);
        CHECK(!frag_program_image_file(p, 2, NULL));
    }
    frag_program_free(p);
    frag_texture_free(&lent);
}

TEST(a_new_image_shows_in_a_frame_with_feedback_that_is_rendered_again) {
    static const char sum[] = COLOR("uniform sampler2D backbuffer, image;",
                                    "texture(backbuffer, vec2(0.5)) + texture(image, vec2(0.5))");
    for (int opaque = 0; opaque < 2; opaque++) {
        frag_program *p;
        CHECK_OK(frag_program_open_text(
            &p, sum, &(frag_program_options){.opaque = opaque, .fps = 1}, &test_error));
        for (int level = 10; level <= 30; level += 10) {
            CHECK_OK(frag_program_set_pixels(p, "image", (uint8_t[4]){(uint8_t)level}, 1, 1, 0,
                                             FRAG_RGBA8, NULL, &test_error));
            CHECK(lroundf(255 * pixel_at(p, 1).x) == 2 * level);
        }
        frag_program_free(p);
    }
}

TEST(a_file_that_options_name_twice_is_read_once) {
    const char *path = save_grey("twice.pgm", 255);
    frag_program *p;
    CHECK_OK(frag_program_open_text(
        &p, COLOR("", "texture(iChannel0, vec2(0)) + texture(iChannel3, vec2(0))"),
        &(frag_program_options){.channels = {path, [3] = path}}, &test_error));
    CHECK(pixel_at(p, 0).x == 2);
    CHECK(strcmp(frag_program_image_file(p, 0, NULL), path) == 0 &&
          !frag_program_image_file(p, 1, NULL));
    frag_program_free(p);
}

TEST(a_name_is_an_effect_a_file_or_a_project) {
    const char text[] = COLOR("", "K");
    const char *path = scratch_path("{k}.glsl");
    CHECK_OK(frag_file_save(path, text, strlen(text), &test_error));
    CHECK(frag_source_kind_of("hash") == FRAG_SOURCE_EFFECT);
    CHECK(frag_source_kind_of(path) == FRAG_SOURCE_GLSL);
    CHECK(frag_source_kind_of("all.json#abc") == FRAG_SOURCE_PROJECT);

    const char *sources[] = {text, path,
                             "{\"renderpass\": [{\"type\": \"image\", \"code\": "
                             "\"void mainImage(out vec4 c, vec2 p) { c = vec4(K); }\"}]}"};
    frag_program *p;
    for (int i = 0; i < 3; i++) {
        CHECK_OK(frag_program_open_with(
            &p, sources[i], (const char *[]){"define=K=iFrameRate", "fps=24", NULL}, &test_error));
        CHECK(pixel_at(p, 0).x == 24);
        frag_program_free(p);
    }
    CHECK_FAILS(frag_program_open_with(&p, text, (const char *[]){"aa=99", NULL}, &test_error),
                FRAG_ERROR_ARGUMENT, "aa must be from 1 to 16");
    CHECK(!p);
    CHECK_FAILS(
        frag_program_open(&p, "hash", &(frag_program_options){.glsl.alpha = true}, &test_error),
        FRAG_ERROR_ARGUMENT, "are for GLSL");
}

TEST(a_mesh_in_memory_gets_a_camera) {
    frag_mesh mesh;
    const char obj[] = "v 90 5 7\nv 91 5 7\nv 91 6 7\nv 90 6 7\nf 1 2 3 4\n";
    CHECK_OK(frag_mesh_parse(&mesh, obj, strlen(obj), "square", &test_error));
    frag_program_options options = {
        .glsl.vertex.text =
            "attribute vec4 pos; uniform mat4 mvp; void main() { gl_Position = mvp * pos; }",
        .mesh = &mesh,
        .values = (const char *[]){"scene.cull=back", NULL}};
    frag_program *p;
    CHECK_OK(frag_program_open_text(&p, COLOR("", "1"), &options, &test_error));
    CHECK(param_of(p, "mvp")->role == FRAG_ROLE_CAMERA && pixel_at(p, 0).x == 1);
    CHECK_OK(frag_program_set_number(p, "scene.yaw", 180, &test_error));
    CHECK(pixel_at(p, 0).x == 0);
    frag_program_free(p);
    frag_mesh_free(&mesh);
}

static frag_vec4 cover_frame(int vertex, const frag_frame *frame, void *user, float *varyings) {
    (void)frame, (void)user, (void)varyings;
    return (frag_vec4){vertex == 1 ? 3 : -1, vertex == 2 ? 3 : -1, 0, 1};
}

TEST(a_scene_draws_programs_with_their_own_keys) {
    frag_program *layers[2], *whole;
    for (int i = 0; i < 2; i++) {
        layers[i] = open_text(COLOR("uniform vec4 k;", "k"));
        double end[4] = {[3] = 1};
        end[i] = 1;
        CHECK_OK(frag_program_add_key(layers[i], "k", 0, (double[]){0, 0, 0, 1}, 4, &test_error));
        CHECK_OK(frag_program_add_key(layers[i], "k", 2 + 2 * i, end, 4, &test_error));
    }
    frag_draw draw = {
        .vertex_count = 3, .place = cover_frame, .blend = FRAG_BLEND_ADD, .program = layers[1]};
    frag_scene scene = {&draw, 1, .background_program = layers[0]};
    frag_shader shader = frag_scene_shader(&scene);
    CHECK_OK(frag_program_create(&whole, &shader, &test_error));
    frag_vec4 pixel = pixel_at(whole, 1);
    CHECK(pixel.x == 0.5f && pixel.y == 0.25f);
    frag_program_free(whole);
    for (int i = 0; i < 2; i++) frag_program_free(layers[i]);
}
