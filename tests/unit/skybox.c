/* The skybox, against its formulas in double precision and against what a viewer expects. */
#include "check.h"
#include "textures.h"

#include <softfrag.h>

#include <math.h>

enum { WIDTH = 96, HEIGHT = 54, VALUES = WIDTH * HEIGHT * 4 };

typedef struct picture {
    float at[VALUES];
} picture;

static frag_skybox_params defaults(void) {
    frag_skybox_params p;
    frag_params_init(&frag_skybox, &p);
    return p;
}

static frag_skybox_params bare(const frag_texture *sky) {
    frag_skybox_params p = defaults();
    p.sky = sky, p.fancy = false, p.fog_height = -1;
    return p;
}

static picture draw_job(frag_job job) {
    picture made;
    frag_image image = {made.at, WIDTH, HEIGHT, .format = FRAG_RGBA32F};
    CHECK_OK(frag_render(&job, &image, &test_error));
    return made;
}

static picture draw(frag_skybox_params p) {
    return draw_job((frag_job){&frag_skybox, .params = &p});
}

static double mean_gap(picture a, picture b) {
    double sum = 0;
    for (int i = 0; i < VALUES; i++) sum += fabs((double)a.at[i] - (double)b.at[i]);
    return sum / VALUES;
}

/* Turns the pair of coordinates anticlockwise. */
static void turn(double *a, double *b, double degrees) {
    double sine = sin(degrees * M_PI / 180), cosine = cos(degrees * M_PI / 180), old = *a;
    *a = cosine * old - sine * *b;
    *b = sine * old + cosine * *b;
}

static void normalise(double v[3]) {
    double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (int i = 0; i < 3; i++) v[i] /= length;
}

static double part(frag_vec3 v, int i) { return (double)(i == 0 ? v.x : i == 1 ? v.y : v.z); }

/* With compass cubes for both skies. */
static double by_formula(const frag_skybox_params *p, double time, int x, int row, int channel) {
    double scale = tan((double)p->fov * M_PI / 360) / HEIGHT;
    double d[3] = {(2 * x + 1 - WIDTH) * scale, (HEIGHT - 2 * row - 1) * scale, 1};
    normalise(d);
    turn(&d[2], &d[1], (double)p->pitch);
    turn(&d[2], &d[0], (double)p->yaw);
    double one[3] = {d[0], d[1], d[2]}, two[3] = {d[0], d[1], d[2]};
    turn(&one[0], &one[2], (double)p->angle + (double)p->spin * time);
    turn(&two[0], &two[2], (double)p->angle2 + (double)p->spin2 * time);
    double color = 0.5 + 0.5 * (one[channel] + (two[channel] - one[channel]) * (double)p->fade);
    color += (part(p->fog_color, channel) - color) * fmin(fmax((double)p->fog_height - d[1], 0), 1);
    double sun[3] = {part(p->sun, 0), part(p->sun, 1), part(p->sun, 2)};
    normalise(sun);
    double distance = hypot(hypot(sun[0] - d[0], sun[1] - d[1]), sun[2] - d[2]);
    double glow = fmin(fmax(1 / (distance * (double)p->sun_falloff), 0.01), 1);
    return color + p->fancy * glow * part(p->sun_color, channel) * (double)p->sun_power;
}

TEST(the_sky_follows_its_formulas) {
    frag_texture bytes = compass_cube(64, FRAG_RGBA8), floats = compass_cube(50, FRAG_RGBA32F);
    for (int i = 0; i < 16; i++) {
        frag_skybox_params p = defaults();
        p.sky = &bytes, p.sky2 = i % 2 ? &bytes : &floats;
        p.fade = i < 2 ? (float)i : random_float(0, 1), p.fancy = i % 5 != 4;
        p.yaw = random_float(-400, 400), p.pitch = random_float(-90, 90),
        p.fov = random_float(20, 110);
        p.angle = random_float(-400, 400), p.angle2 = random_float(-400, 400), p.spin2 = -3;
        p.sun = (frag_vec3){random_float(-1, 1), random_float(-1, 1), random_float(-1, 1)};
        p.fog_height = random_float(-1, 1), p.sun_power = random_float(0, 2);
        double time = random_int(0, 100000);
        picture got = draw_job((frag_job){&frag_skybox, &p, .time = time});
        for (int k = 0; k < VALUES; k++) {
            double expected =
                k % 4 == 3 ? 1 : by_formula(&p, time, k / 4 % WIDTH, k / 4 / WIDTH, k % 4);
            CHECK_THAT(fabs((double)got.at[k] - expected) < 1.5 / 255, "%g, not %g",
                       (double)got.at[k], expected);
        }
    }
    frag_texture_free(&bytes), frag_texture_free(&floats);
}

TEST(every_instruction_set_and_region_paints_the_same_sky) {
    frag_texture noise =
        noise_texture((frag_texture_shape){FRAG_TEXTURE_CUBE, 90, 90, .mipmaps = true});
    for (int i = 0; i < 12; i++) {
        frag_skybox_params p = defaults();
        p.sky = i % 3 ? &noise : NULL, p.fade = 0.4f, p.flare = 1,
        p.projection = (frag_projection)(i < 4 ? i : 0);
        p.yaw = random_float(-40, 40), p.pitch = random_float(-60, 60),
        p.fov = random_float(10, 150);
        p.occluder = (frag_vec4){1, 0.5f, 3, 0.6f};
        picture whole = draw(p), pieced = whole;
        frag_rect region = {random_int(0, 30), random_int(0, 20), random_int(1, 60),
                            random_int(1, 30)};
        frag_image all = {pieced.at, WIDTH, HEIGHT, .format = FRAG_RGBA32F},
                   some = frag_image_view(&all, region);
        for (frag_isa isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++) {
            if (!frag_isa_supported(isa)) continue;
            frag_job job = {&frag_skybox,   &p, .width = WIDTH, .height = HEIGHT, .region = region,
                            .cpu = {1, isa}};
            *(float *)some.pixels = -1;
            CHECK_OK(frag_render(&job, &some, &test_error));
            CHECK(mean_gap(whole, pieced) == 0);
        }
    }
    frag_texture_free(&noise);
}

TEST(a_baked_sky_loads_back_unchanged) {
    frag_texture cube = noise_texture(
                     (frag_texture_shape){FRAG_TEXTURE_CUBE, 37, 37, .mipmaps = true}),
                 back;
    for (int i = 0; i < 4; i++) {
        frag_skybox_params p = bare(&cube);
        p.projection = i / 2 ? FRAG_PROJECTION_CROSS : FRAG_PROJECTION_STRIP;
        const frag_cube_layout *layout = frag_cubemap_layout(i / 2, i % 2);
        frag_image sheet;
        CHECK_OK(frag_image_create(&sheet, 37 * layout->columns, 37 * layout->rows, FRAG_RGBA8,
                                   &test_error));
        CHECK_OK(frag_render(&(frag_job){&frag_skybox, .params = &p}, &sheet, &test_error));
        CHECK_OK(frag_cubemap_from_image(&back, &sheet, (frag_cpu){0}, &test_error));
        for (int k = 0; k < 6 * 37 * 37; k++)
            CHECK(texel_value(&cube, 0, k % 6, k / 6 % 37, k / 6 / 37, 1) ==
                  texel_value(&back, 0, k % 6, k / 6 % 37, k / 6 / 37, 1));
        frag_image_free(&sheet), frag_texture_free(&back);
    }
    frag_texture_free(&cube);
}

/* The change from a turn of a fifth of a pixel. */
static double shimmer(frag_skybox_params p) {
    picture before = draw(p);
    p.yaw += 0.2f * p.fov / HEIGHT;
    return mean_gap(before, draw(p));
}

TEST(a_large_sky_in_a_small_frame_does_not_shimmer) {
    frag_texture noise =
        noise_texture((frag_texture_shape){FRAG_TEXTURE_CUBE, 400, 400, .mipmaps = true});
    frag_skybox_params p = bare(&noise);
    p.yaw = 40, p.pitch = 30, p.fov = 90;
    double filtered = shimmer(p);
    p.filter = FRAG_FILTER_BILINEAR;
    CHECK(filtered < 2.0 / 255 && filtered < shimmer(p) / 15);
    for (p = bare(NULL); p.fade <= 1; p.fade++) CHECK(shimmer(p) < 1.5 / 255);
    frag_texture_free(&noise);
}

static double flare_of(frag_skybox_params p) {
    picture without = draw(p);
    p.flare = 1;
    return mean_gap(without, draw(p));
}

TEST(the_flare_fades_as_the_occluder_covers_the_sun) {
    frag_skybox_params p = defaults();
    p.sun = (frag_vec3){0, 0, 1}, p.yaw = 10;
    double full = flare_of(p), last = full;
    CHECK(full > 0.01);
    for (int step = 8; step >= 0; step--) {
        p.occluder = (frag_vec4){1 + 0.1f * (float)(step - 4), 0, 10,
                                 1}; /* its rim is over the sun's centre at 4 */
        double now = flare_of(p);
        CHECK(now <= last * 1.0001 && (step != 4 || fabs(now / full - 0.53) < 0.05));
        last = now;
    }
    CHECK(last == 0);
    p.occluder.z = -10;
    CHECK(fabs(flare_of(p) - full) < 1e-6);
    p.yaw = 100;
    CHECK(flare_of(p) == 0);
    p.yaw = 0, p.fancy = false;
    CHECK(flare_of(p) == 0);
}

static float red_at(picture of, int x, int row) { return of.at[(row * WIDTH + x) * 4]; }

TEST(a_mesh_is_lit_reflects_and_hides_the_sun) {
    const char text[] =
        "v 0 -1 0\nv 1 -1 0\nv 1 1 0\nv 0 1 0\nv -1 -1 0\nf 1 2 3 4\nf 5 1 1\n"; /* the right half
                                                                                    of a square */
    frag_mesh mesh;
    CHECK_OK(frag_mesh_parse(&mesh, text, sizeof text - 1, "half", &test_error));
    frag_texture cube = compass_cube(16, FRAG_RGBA8);
    frag_skybox_params p = defaults();
    p.sky = &cube, p.sun = (frag_vec3){0, 0, 1};
    picture sky = draw(p);
    double full = flare_of(p);
    p.mesh = &mesh;
    picture staged = draw(p);
    CHECK(red_at(staged, 42, 27) == red_at(sky, 42, 27) &&
          red_at(staged, 54, 27) != red_at(sky, 54, 27));
    CHECK(fabs(flare_of(p) / full - 0.5) < 0.02);
    p.sun.z = -1;
    CHECK(red_at(draw(p), 54, 27) > red_at(staged, 54, 27) + 0.3f);
    p.mesh_color = (frag_vec3){0, 0, 0};
    float reflected = red_at(draw(p), 54, 27);
    p.angle = 90; /* brings +X, which is red, behind the camera */
    CHECK(red_at(draw(p), 54, 27) > reflected + 0.05f);
    frag_texture_free(&cube), frag_mesh_free(&mesh);
}

TEST(hdr_is_tone_mapped_for_display_and_kept_for_linear) {
    frag_texture cube = compass_cube(8, FRAG_RGBA32F);
    frag_skybox_params p = bare(&cube);
    picture plain = draw(p);
    p.linear = 1;
    for (int i = 0; i < 3; i++)
        CHECK(fabs((double)draw(p).at[i] - pow(((double)plain.at[i] + 0.055) / 1.055, 2.4)) < 1e-5);
    cube.shape.linear = true, p.exposure = 3;
    CHECK(mean_gap(plain, draw(p)) == 0);
    p.linear = 0, p.exposure = log2f(0.18f / plain.at[0]);
    CHECK(fabsf(draw(p).at[0] - 0.46f) < 0.02f); /* mid grey */
    p.exposure = 32;
    CHECK(fabsf(draw(p).at[0] - 1) < 1e-6f);
    frag_texture_free(&cube);
}

TEST(senseless_weather_is_refused) {
    frag_texture flat = noise_texture((frag_texture_shape){.width = 2, .height = 2});
    frag_skybox_params p = defaults();
    frag_job job = {&frag_skybox, .params = &p};
    frag_image image = {(uint32_t[1]){0}, .width = 1, .height = 1};
    p.sky2 = &flat;
    CHECK_FAILS(frag_render(&job, &image, &test_error), FRAG_ERROR_ARGUMENT, "must be cubemaps");
    p.sky2 = NULL, p.occluder.w = -1;
    CHECK_FAILS(frag_render(&job, &image, &test_error), FRAG_ERROR_ARGUMENT, "radius");
    p.occluder.w = 0, p.sun = (frag_vec3){0, 0, 0};
    CHECK_FAILS(frag_render(&job, &image, &test_error), FRAG_ERROR_ARGUMENT, "fancy=0");
    frag_texture_free(&flat);
}
