/* The procedural effects against their formulas, worked out here in double precision. */
#include "check.h"
#include "pictures.h"

#include "core/util.h"

#include <math.h>

enum { WIDTH = 643, HEIGHT = 361 }; /* no sample lies on a cell's edge, but the middle ones */

/* Fills `rgba`, or returns false for a pixel too near an edge to call. */
typedef bool formula(const void *params, double u, double v, double time, double rgba[4]);

static bool matches(const frag_image *image, formula *expected, const void *params, double time) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double rgba[4] = {0, 0, 0, 1};
            if (!expected(params, (x + 0.5) / WIDTH, (y + 0.5) / HEIGHT, time, rgba)) continue;
            for (int c = 0; c < 4; c++)
                if (!(fabs((double)color_at(image, x, y)[c] - rgba[c]) < 1e-4)) return false;
        }
    return true;
}

static bool black(const frag_input *input, void *user, float rgba[4]) {
    (void)input, (void)user, (void)rgba;
    return true;
}

static void check_formula(const frag_shader *effect, const char *settings, formula *expected,
                          double time) {
    any_params params = params_from(effect, settings);
    frag_job job = {effect, &params, .width = WIDTH, .height = HEIGHT, .time = time};
    frag_image image = rendered(job, FRAG_RGBA32F);
    CHECK_THAT(matches(&image, expected, &params, time), "%s %s", effect->name, settings);
    CHECK_OK(frag_render(&(frag_job){.callback = black}, &image, &test_error));
    CHECK_THAT(!matches(&image, expected, &params, time), "black passes for %s", effect->name);
    frag_image_free(&image);
}

static bool near_whole(double x) { return fabs(x - round(x)) < 1e-4; }

static bool hash_formula(const void *params, double u, double v, double time, double rgba[4]) {
    (void)time;
    const frag_hash_params *p = params;
    u *= (double)p->cells, v *= (double)p->cells;
    float x = (float)floor(u), y = (float)floor(v);
    if (p->mode == FRAG_HASH_UV) {
        rgba[0] = u - floor(u), rgba[1] = v - floor(v);
    } else if (p->mode == FRAG_HASH_PAIR) {
        frag_vec2 pair = frag_hash22(x, y);
        rgba[0] = (double)pair.x, rgba[1] = (double)pair.y;
    } else {
        rgba[0] = rgba[1] = rgba[2] =
            (double)(p->mode == FRAG_HASH_GREY ? frag_hash21(x, y) : frag_hash11(x));
    }
    return !near_whole(u) && !near_whole(v);
}

TEST(hash_follows_its_formula) {
    const char *cases[] = {"", "mode=pair cells=4.5", "mode=columns", "mode=uv", "cells=500"};
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        check_formula(&frag_hash, cases[i], hash_formula, 0);
}

static double star_at(const frag_starfield_params *p, double x, double y, double time,
                      double star[2]) {
    frag_vec2 random = frag_hash22((float)x, (float)y);
    star[0] = (double)random.x, star[1] = (double)random.y;
    if (!p->moving) return 1;
    double phase = time * (double)p->speed;
    for (int i = 0; i < 2; i++) star[i] = 0.5 + (double)p->orbit * sin(phase + 6.2831 * star[i]);
    return sin(phase + 6.2831 * star[0]);
}

static bool starfield_formula(const void *params, double u, double v, double time, double rgba[4]) {
    const frag_starfield_params *p = params;
    u *= (double)p->cells * (p->round ? (double)WIDTH / HEIGHT : 1), v *= (double)p->cells;
    double star[2], brightness = star_at(p, floor(u), floor(v), time, star);
    double outside = hypot(u - floor(u) - star[0], v - floor(v) - star[1]) - (double)p->radius;
    rgba[0] = rgba[1] = rgba[2] = outside < 0 ? brightness : 0;
    return fabs(outside) > 1e-4 && !near_whole(u) && !near_whole(v);
}

TEST(starfield_follows_its_formula) {
    const char *cases[] = {"", "moving=0 radius=0.2",
                           "round=1 cells=23 radius=0.1 orbit=0.3 speed=2", "cells=300 radius=0.3"};
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        check_formula(&frag_starfield, cases[i], starfield_formula, i * 1.7);
}

TEST(starfield_has_41_stars_lit_at_time_0) {
    frag_image image =
        rendered((frag_job){&frag_starfield, .width = 1280, .height = 720}, FRAG_RGBA32F);
    bool lit[100] = {false};
    int count = 0;
    for (int y = 0; y < 720; y++)
        for (int x = 0; x < 1280; x++)
            lit[y / 72 * 10 + x / 128] |= color_at(&image, x, y)[0] > 0.5f / 255;
    for (int i = 0; i < 100; i++) count += lit[i];
    frag_image_free(&image);
    CHECK(count == 41);
}

static bool gradient_formula(const void *params, double u, double v, double time, double rgba[4]) {
    (void)time;
    const frag_gradient_params *p = params;
    const float inner[] = {p->inner.x, p->inner.y, p->inner.z},
                outer[] = {p->outer.x, p->outer.y, p->outer.z};
    const float line[] = {p->line.x, p->line.y, p->line.z};
    double from = (double)p->band.x, to = (double)p->band.y, t = hypot(u, v);
    bool on_line = (u > from && u < to) || (v > from && v < to);
    for (int c = 0; c < 3; c++)
        rgba[c] = on_line ? (double)line[c] : (double)inner[c] * (1 - t) + (double)outer[c] * t;
    return true;
}

TEST(gradient_follows_its_formula) {
    check_formula(&frag_gradient, "", gradient_formula, 0);
    check_formula(&frag_gradient, "band=0.09,0.11 inner=2,-1,0 outer=#102030", gradient_formula, 0);
}

/* Each dot has the formula's alpha, and each ring as many dots as the density says. */
static bool is_scatter(const frag_image *image, const frag_gaussian_params *p) {
    enum { RINGS = 24 };
    double dots[RINGS] = {0}, expected[RINGS] = {0}, variance[RINGS] = {0},
           sigma = (double)p->sigma;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double reach = hypot(x - floor((double)p->center.x * WIDTH),
                                 y - floor((double)p->center.y * HEIGHT)) /
                           (HEIGHT / 2.0);
            double chance = exp(-reach * reach / (2 * sigma * sigma));
            double alpha = chance * 0.3989423 / sigma * (double)p->opacity *
                           (p->edge_fade ? fmax(1 - reach, 0) : 1);
            const float *pixel = color_at(image, x, y);
            bool drawn = pixel[0] == 1;
            if (fabs((double)pixel[3] - drawn * alpha) > 1e-5 || pixel[0] != drawn || pixel[1] != 0)
                return false;
            int ring = frag_int_min((int)(reach * 10), RINGS - 1);
            dots[ring] += drawn, expected[ring] += chance, variance[ring] += chance * (1 - chance);
        }
    for (int ring = 0; ring < RINGS; ring++)
        if (fabs(dots[ring] - expected[ring]) > 4 * sqrt(variance[ring]) + 1) return false;
    return true;
}

TEST(gaussian_has_the_normal_density_ring_by_ring) {
    const char *cases[] = {"", "center=0.3,0.2 seed=5", "sigma=0.4 opacity=0.5 edge_fade=1"};
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        any_params params = params_from(&frag_gaussian, cases[i]);
        frag_gaussian_params typed;
        memcpy(&typed, &params, sizeof typed);
        frag_image image = rendered(
            (frag_job){&frag_gaussian, &typed, .width = WIDTH, .height = HEIGHT}, FRAG_RGBA32F);
        CHECK_THAT(is_scatter(&image, &typed), "%s", cases[i]);
        memset(image.pixels, 0, (size_t)image.stride * HEIGHT);
        CHECK(!is_scatter(&image, &typed));
        frag_image_free(&image);
    }
}
