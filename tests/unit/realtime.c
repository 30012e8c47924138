/* What a real-time host needs: BGRA8 pixels, and a texture that changes in every frame. */
#include "pictures.h"
#include "projects.h"
#include "triangles.h"

#include "core/cpu.h"
#include "core/util.h"

static frag_image random_bytes(int width, int height, frag_format format) {
    frag_image image;
    CHECK_OK(frag_image_create(&image, width, height, format, &test_error));
    for (ptrdiff_t i = 0; i < image.stride * height; i++)
        ((uint8_t *)image.pixels)[i] = (uint8_t)random_bits();
    return image;
}

/* A byte at a time, so as to share nothing with the library's conversion. */
static frag_image as_bgra(const frag_image *rgba) {
    frag_image bgra;
    CHECK_OK(frag_image_create(&bgra, rgba->width, rgba->height, FRAG_BGRA8, &test_error));
    for (int y = 0; y < rgba->height; y++) {
        const uint8_t *from = frag_image_row(rgba, y);
        uint8_t *to = frag_image_row(&bgra, y);
        for (int i = 0; i < 4 * rgba->width; i++) to[i] = from[i % 2 ? i : i ^ 2];
    }
    return bgra;
}

/* The targets start with the same noise, which shows wherever a pixel is discarded. */
static void check_bgra_render(frag_job job) {
    const frag_cpu given = job.cpu;
    for (int round = 0; round < 8; round++) {
        job.cpu = given.isa ? given : random_cpu();
        job.aa = random_int(1, 2);
        frag_image rgba = random_bytes(random_int(1, 150), random_int(1, 40), FRAG_RGBA8);
        frag_image bgra = as_bgra(&rgba);
        rgba.linear = bgra.linear = random_int(0, 3) == 0;
        CHECK_OK(frag_render(&job, &rgba, &test_error));
        CHECK_OK(frag_render(&job, &bgra, &test_error));
        frag_image expected = as_bgra(&rgba);
        CHECK_THAT(same_pixels(&bgra, &expected), "%s", job.shader ? job.shader->name : "callback");
        frag_image_free(&rgba), frag_image_free(&bgra), frag_image_free(&expected);
    }
}

static bool ramp_with_gaps(const frag_input *in, void *user, float rgba[4]) {
    (void)user;
    rgba[0] = in->u, rgba[2] = in->v, rgba[3] = 0.5f;
    return (int)in->x % 37 != 0;
}

TEST(effects_lane_shaders_and_callbacks_render_into_bgra) {
    const frag_shader *shaders[] = {&frag_hash,  &frag_starfield, &frag_gradient, &frag_gaussian,
                                    &frag_grain, &frag_skybox,    &quad_shader};
    for (int i = 0; i < FRAG_COUNT(shaders); i++)
        check_bgra_render((frag_job){.shader = shaders[i]});
    check_bgra_render((frag_job){.callback = ramp_with_gaps});
}

TEST(glsl_renders_into_bgra) {
    const char *const sources[] = {
        "void mainImage(out vec4 c, vec2 p) { c = fract(p.xyxy / vec4(9, 7, 5, 3)); }",
        "void mainImage(out vec4 c, vec2 p) { if (p.x < p.y) discard; c = p.xyyx / 99.; }"};
    for (int i = 0; i < 4 * FRAG_COUNT(sources); i++) {
        const frag_shader *shader;
        const frag_cpu cpu = random_cpu();
        const frag_glsl glsl = {
            .source = {"a.glsl", sources[i % 2], 0}, .alpha = true, .isa = cpu.isa};
        CHECK_OK(frag_glsl_compile(&shader, &glsl, &test_error));
        check_bgra_render((frag_job){.shader = shader, .cpu = cpu});
        frag_glsl_free(shader);
    }
}

TEST(a_project_renders_its_last_pass_into_bgra) {
    put_folder("bgra");
    put_text("bgra/a.glsl",
             "void mainImage(out vec4 c, vec2 p) { c = p.xyyx / vec4(99, 50, 9, 1); }");
    const char *path = put_text("bgra/image.glsl", "#pragma iChannel0 a.glsl\n"
                                                   "void mainImage(out vec4 c, vec2 p) {\n"
                                                   "    if (p.x < p.y) discard;\n"
                                                   "    c = texelFetch(iChannel0, ivec2(p), 0);\n"
                                                   "}");
    frag_program *project;
    CHECK_OK(frag_program_open(&project, path, NULL, &test_error));
    frag_job job = frag_program_job(project);
    CHECK_OK(frag_cpu_resolve(&job.cpu, &test_error));
    check_bgra_render(job);
    frag_program_free(project);
}

TEST(blended_triangles_render_into_bgra) {
    for (int round = 0; round < 6; round++) {
        test_vertex vertices[9];
        for (int i = 0; i < FRAG_COUNT(vertices); i++)
            vertices[i] = (test_vertex){
                {random_float(-2, 2), random_float(-2, 2), 0, 1},
                {random_float(0, 1), random_float(0, 1), random_float(0, 1), random_float(0, 1)}};
        frag_draw draw = draw_of(vertices, FRAG_COUNT(vertices));
        draw.depth = FRAG_DEPTH_OFF;
        draw.blend = (frag_blend)(round % 3);
        const frag_scene scene = {&draw, 1, .background = {0.9f, 0.5f, 0.1f, 0.7f},
                                  .background_shader = round % 2 ? &frag_gradient : NULL};
        const frag_shader shader = frag_scene_shader(&scene);
        check_bgra_render((frag_job){.shader = &shader});
    }
}

TEST(bgra_converts_to_and_from_every_format_and_is_saved_as_rgba) {
    for (frag_format format = FRAG_RGBA8; format <= FRAG_RGBA32F; format++) {
        frag_image rgba = random_bytes(random_int(1, 99), 3, FRAG_RGBA8), bgra = as_bgra(&rgba);
        frag_image a = random_bytes(rgba.width, 3, format), b = random_bytes(rgba.width, 3, format);
        frag_image back = random_bytes(rgba.width, 3, FRAG_BGRA8), loaded;
        CHECK_OK(frag_image_copy(&a, &rgba, &test_error));
        CHECK_OK(frag_image_copy(&b, &bgra, &test_error));
        CHECK_OK(frag_image_copy(&back, &a, &test_error));
        CHECK_OK(frag_image_save(&bgra, scratch_path("bgra.png"), NULL, &test_error));
        CHECK_OK(frag_image_load(&loaded, scratch_path("bgra.png"), &test_error));
        CHECK(same_pixels(&a, &b) && same_pixels(&back, &bgra) && same_pixels(&loaded, &rgba));
        frag_image *all[] = {&rgba, &bgra, &a, &b, &back, &loaded};
        for (int i = 0; i < FRAG_COUNT(all); i++) frag_image_free(all[i]);
    }
}

static bool sample_alike(const frag_texture *a, const frag_texture *b) {
    for (int i = 0; i < 300; i++) {
        float x = random_float(-1, 1), y = random_float(-1, 1), z = random_float(-1, 1);
        float lod = random_float(-1, 8);
        bool cube = a->shape.kind == FRAG_TEXTURE_CUBE;
        frag_vec4 p = cube ? frag_sample_cube(a, x, y, z, lod) : frag_sample_2d(a, x, y, lod);
        frag_vec4 q = cube ? frag_sample_cube(b, x, y, z, lod) : frag_sample_2d(b, x, y, lod);
        if (p.x != q.x || p.y != q.y || p.z != q.z || p.w != q.w) return false;
    }
    return true;
}

TEST(a_texture_may_copy_bgra_but_not_read_it_in_place) {
    for (int height = 16; height <= 24; height += 8) { /* a panorama and a cross */
        frag_image rgba = random_bytes(32, height, FRAG_RGBA8), bgra = as_bgra(&rgba);
        frag_texture a, b;
        CHECK_FAILS(frag_texture_wrap(&a, &bgra, false, &test_error), FRAG_ERROR_UNSUPPORTED,
                    "cannot be kept as BGRA8");
        CHECK_OK(frag_cubemap_from_image(&a, &rgba, random_cpu(), &test_error));
        CHECK_OK(frag_cubemap_from_image(&b, &bgra, random_cpu(), &test_error));
        CHECK(sample_alike(&a, &b));
        frag_texture_free(&a), frag_texture_free(&b);
        frag_image_free(&rgba), frag_image_free(&bgra);
    }
}

TEST(an_updated_texture_is_the_same_as_a_new_one) {
    for (int round = 0; round < 12; round++) {
        frag_texture_shape shape = {
            .width = random_int(1, 400), random_int(1, 400), .mipmaps = true};
        frag_texture kept, fresh;
        CHECK_OK(frag_texture_create(&kept, shape, &test_error));
        const frag_image texels = frag_texture_layer(&kept, 0);
        for (int frame = 0; frame < 2; frame++) {
            frag_image image =
                random_bytes(shape.width, shape.height, frame ? FRAG_BGRA8 : FRAG_RGBA8);
            CHECK_OK(frag_image_copy(&texels, &image, &test_error));
            CHECK_OK(frag_texture_update(&kept, random_cpu(), &test_error));
            CHECK_OK(frag_texture_from_images(&fresh, FRAG_TEXTURE_2D, &image, 1, random_cpu(),
                                              &test_error));
            CHECK(sample_alike(&kept, &fresh));
            frag_texture_free(&fresh);
            frag_image_free(&image);
        }
        frag_texture_free(&kept);
    }
}
