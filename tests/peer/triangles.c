/* The same GLSL, vertices and state, drawn by softfrag and by llvmpipe. */
#include "scenes.h"

#include "core/util.h"
#include "raster/pipeline.h"
#include "tests/unit/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360, PIXELS = WIDTH * HEIGHT };
#define ASPECT ((float)WIDTH / HEIGHT)

typedef uint8_t pixel[4];

static void fail(const char *message) { CHECK_THAT(false, "%s", message); }

static void start(void) {
    static bool open;
    if (!open) CHECK_OK(llvmpipe_open(2, &test_error));
    open = true, mirror_fail = fail;
    mirror_free_all();
}

static mirror_pass pass_of(const frag_draw *draws, int count) {
    return (mirror_pass){
        {draws, count, .background = {0.25f, 0.5f, 0.75f, 1}}, WIDTH, .height = HEIGHT};
}

static void draw_both(const mirror_pass *pass) {
    mirror_draw_theirs(pass);
    mirror_draw_ours(pass, 0);
}

static int gap_between(const pixel a, const pixel b) {
    int gap = 0;
    for (int c = 0; c < 4; c++) gap = frag_int_max(gap, abs(a[c] - b[c]));
    return gap;
}

/* Of the pixels in which either side shows something other than the background, at most `per_mille`
 * may be more than 2 levels apart. Returns how many it shows in. */
static int compare(const char *name, const mirror_pass *pass, int output, int per_mille) {
    const pixel *ours = pass->colors[output].pixels, *theirs = mirror_read(pass, output);
    pixel behind = {0};
    for (int c = 0; c < 4 && output == 0; c++)
        behind[c] = (uint8_t)lrintf(255 * ((const float *)&pass->scene.background)[c]);
    int drawn = 0, off = 0;
    for (int i = 0; i < PIXELS; i++) {
        drawn += gap_between(ours[i], behind) > 1 || gap_between(theirs[i], behind) > 1;
        off += gap_between(ours[i], theirs[i]) > 2;
    }
    printf("%s: of %d pixels, %d differ by over 2 levels\n", name, drawn, off);
    CHECK_THAT(off <= drawn * per_mille / 1000, "%s: too many", name);
    return drawn;
}

/* The specification lets a line's pixels stray from its rule, and llvmpipe's do here and there.
 * tests/unit/primitives.c holds ours to the rule itself. */
static void check_pass(const char *name, mirror_pass *pass) {
    const bool lines = frag_shape_of_primitive(pass->scene.draws->primitive) == FRAG_SHAPE_LINE;
    mirror_open(pass);
    draw_both(pass);
    for (int output = 0; output <= pass->extra_outputs; output++)
        CHECK(compare(name, pass, output, lines ? 3 : 1) > PIXELS / 20);
}

static void check_draws(const char *name, const frag_draw *draws, int count) {
    mirror_pass pass = pass_of(draws, count);
    check_pass(name, &pass);
}

static void check_depths(const mirror_pass *pass) {
    const float *theirs = mirror_read(pass, -1);
    int drawn = 0, off = 0;
    for (int y = 0; y < pass->height; y++)
        for (int x = 0; x < pass->width; x++) {
            const float ours = ((const float *)frag_image_row(&pass->depth_image, y))[x];
            drawn += ours<1, off += fabsf(ours - theirs[y * pass->width + x])> 0x1p-12f;
        }
    printf("depth: of %d pixels, %d differ by over 1/4096\n", drawn, off);
    CHECK(drawn > PIXELS / 20 && off <= drawn / 1000);
}

/* Lit models. */

static bool is_on_outline(const pixel *pixels, int i) {
    return i >= WIDTH && i < PIXELS - WIDTH &&
           !(pixels[i - 1][3] && pixels[i + 1][3] && pixels[i - WIDTH][3] && pixels[i + WIDTH][3]);
}

/* Alpha tells the triangle. The same one must show in 99.9% of the pixels that either side drew,
 * with colour within 2 levels. With mipmaps a few may be further off: llvmpipe takes one level for
 * a quad, approximates its logarithm, and blends in 8 bits. */
static void check_model(const char *name, frag_draw draw, bool mipmaps) {
    mirror_pass pass = {{&draw, 1, .background.w = draw.blend ? 1 : 0}, WIDTH, .height = HEIGHT};
    mirror_open(&pass);
    draw_both(&pass);
    const pixel *ours = pass.colors->pixels, *theirs = mirror_read(&pass, 0);
    int drawn = 0, disputed = 0, off = 0, worst = 0;
    for (int i = 0; i < PIXELS; i++) {
        drawn += ours[i][3] || theirs[i][3];
        const int gap = gap_between(ours[i], theirs[i]);
        /* On the outline a triangle may be edge on, and snapping then moves its varyings far. */
        if (ours[i][3] != theirs[i][3] || (gap > 2 && is_on_outline(ours, i))) {
            disputed++;
            continue;
        }
        off += gap > 2;
        if (gap > worst) worst = gap;
    }
    printf("%s: of %d pixels, %d differ at an edge and %d by over 2 levels (at most %d)\n", name,
           drawn, disputed, off, worst);
    CHECK(drawn > PIXELS / 10 && disputed <= drawn / 1000);
    CHECK(mipmaps ? off <= drawn / 500 && worst <= 4 : off == 0);
}

static frag_camera ring_camera(const frag_mesh *mesh) {
    return frag_camera_framing(mesh, ASPECT, 30, 40);
}

static frag_draw ring(int around, int across, frag_filter filter, bool numbered) {
    const frag_mesh *mesh = make_ring(around, across);
    const frag_camera camera = ring_camera(mesh);
    return lit_draw(mesh, &camera, filter, numbered);
}

TEST(large_triangles) {
    start();
    check_model("large triangles", ring(25, 20, FRAG_FILTER_BILINEAR, true), false);
}

TEST(mipmaps) {
    start();
    check_model("mipmaps", ring(25, 20, FRAG_FILTER_TRILINEAR, true), true);
}

TEST(triangles_smaller_than_a_pixel) {
    start();
    frag_draw draw = ring(400, 200, FRAG_FILTER_BILINEAR, true);
    draw.cull = FRAG_CULL_BACK;
    check_model("small triangles", draw, false);
}

TEST(the_near_and_far_planes_cut_the_model_open) {
    start();
    const frag_mesh *mesh = make_ring(25, 20);
    frag_camera camera = ring_camera(mesh);
    camera.projection = frag_mat4_perspective(25, ASPECT, 2.6f, 3.4f);
    check_model("cut open", lit_draw(mesh, &camera, FRAG_FILTER_BILINEAR, true), false);
}

TEST(the_eye_is_inside_the_model) {
    start();
    const frag_camera camera = {frag_mat4_identity(),
                                frag_mat4_look_at((frag_vec3){1.2f, 0, 0.2f},
                                                  (frag_vec3){0.7f, 1, 0}, (frag_vec3){0, 0, 1}),
                                frag_mat4_perspective(80, ASPECT, 0.01f, 10)};
    check_model("from inside", lit_draw(make_ring(12, 8), &camera, FRAG_FILTER_BILINEAR, true),
                false);
}

TEST(blended_layers) {
    start();
    check_model("blended layers", layers_draw(100), false);
}

/* Primitives. */

static frag_draw scattered(frag_primitive kind, int count, float reach, const char *statements) {
    const int corners = kind == FRAG_POINTS ? 1 : kind == FRAG_LINES ? 2 : 3;
    frag_draw draw = loose_draw(scatter(count, corners, (frag_vec2){reach, reach}), count * corners,
                                "", statements);
    draw.primitive = kind;
    return draw;
}

static frag_draw tinted(int count) {
    return scattered(FRAG_TRIANGLES, count, 0.5f, "color = tint;");
}

static frag_draw sprites(const char *statements) {
    const loose_vertices v = scatter(1500, 1, (frag_vec2){0});
    for (int i = 0; i < 1500; i++) {
        v.sizes[i] = 1 + floorf(160 * v.colors[i].w) / 8;
        v.positions[i].x *= 0.95f, v.positions[i].y *= 0.95f; /* desktop OpenGL may drop the rest */
    }
    frag_draw draw = loose_draw(v, 1500, "", statements);
    draw.primitive = FRAG_POINTS;
    return draw;
}

TEST(points) {
    start();
    check_draws("points", (frag_draw[]){scattered(FRAG_POINTS, 20000, 0, "color = tint;")}, 1);
    check_draws("sprites",
                (frag_draw[]){sprites("color = vec4(gl_PointCoord, tint.b * gl_FragCoord.z, 1);")},
                1);
}

TEST(lines) {
    start();
    check_draws("lines", (frag_draw[]){scattered(FRAG_LINES, 400, 0.5f, "color = tint;")}, 1);
    frag_draw draw = scattered(FRAG_LINES, 200, 0.5f, "color = flat_tint;");
    draw.depth = FRAG_DEPTH_OFF, draw.line_width = 3;
    check_draws("wide lines", &draw, 1);
}

TEST(strips_and_fans) {
    start();
    static uint32_t indices[300];
    for (uint32_t i = 0; i < 300; i++)
        indices[i] = i % 13 == 5 || i % 50 == 7 ? FRAG_RESTART : i * 7 % 300;
    for (frag_primitive kind = FRAG_TRIANGLE_STRIP; kind <= FRAG_LINE_LOOP; kind++) {
        frag_draw draw =
            loose_draw(scatter(1, 300, (frag_vec2){0.9f, 0.9f}), 300, "", "color = flat_tint;");
        draw.primitive = kind, draw.cull = FRAG_CULL_BACK, draw.depth = FRAG_DEPTH_OFF;
        draw.indices = indices, draw.index_count = 300;
        check_draws(kind < FRAG_LINE_STRIP ? "strips or fans" : "line strips or loops", &draw, 1);
    }
}

TEST(instances) {
    start();
    check_draws("instances", (frag_draw[]){instanced_draw(20, ASPECT)}, 1);
}

/* State. */

TEST(depth_functions) {
    start();
    frag_draw draws[] = {tinted(60), scattered(FRAG_TRIANGLES, 60, 0.5f, "color = tint.gbra;"),
                         tinted(50)};
    for (frag_depth test = FRAG_DEPTH_LESS; test <= FRAG_DEPTH_NEVER; test++) {
        draws[0].depth = FRAG_DEPTH_ALWAYS, draws[1].depth = draws[2].depth = test;
        mirror_pass pass = pass_of(draws, 3);
        pass.scene.clear_depth = &(float){0.4f};
        check_pass("a depth function", &pass);
    }
}

/* The triangles stay in the frame. A unit depends on a triangle's largest depth, and llvmpipe takes
 * that from what clipping leaves. */
TEST(polygon_offset) {
    start();
    const loose_vertices v = scatter(60, 3, (frag_vec2){0.5f, 0.5f});
    for (int i = 0; i < 180; i++) v.positions[i].w *= 1.5f;
    frag_draw draws[] = {tinted(50), loose_draw(v, 180, "", "color = tint.gbra;")};
    draws[1].polygon_offset = (frag_polygon_offset){-3, -20000};
    mirror_pass pass = pass_of(draws, 2);
    pass.keeps_depth = true, pass.depth_sampler.filter = FRAG_FILTER_NEAREST;
    check_pass("polygon offset", &pass);
    check_depths(&pass);
}

TEST(the_shader_sets_the_depth) {
    start();
    const frag_draw draws[] = {
        scattered(FRAG_TRIANGLES, 80, 0.5f, "color = tint; gl_FragDepth = tint.r * 1.2 - 0.1;"),
        scattered(FRAG_TRIANGLES, 70, 0.5f,
                  "color = tint; gl_FragDepth = 1. - gl_FragCoord.z; if (tint.g < .5) discard;"),
        tinted(30)};
    mirror_pass pass = pass_of(draws, 3);
    pass.keeps_depth = true, pass.depth_sampler.filter = FRAG_FILTER_NEAREST;
    check_pass("gl_FragDepth", &pass);
    check_depths(&pass);
}

/* Every factor stands once in each of the four places. One sheet blends over others, so that
 * llvmpipe's rounding to 8 bits does not add up. */
TEST(blend_factors_and_equations) {
    start();
    enum { FACTORS = FRAG_SRC_ALPHA_SATURATE + 1 };
    frag_draw draws[] = {tinted(100), layers_draw(1)};
    draws[1].blend = FRAG_BLEND_FACTORS;
    for (int i = 0; i < FACTORS + 2; i++) {
        const frag_equation equation =
            i < FACTORS ? (frag_equation)(i % 3) : FRAG_EQUATION_MIN + (unsigned)i % 2;
        draws[1].blending = (frag_blending){
            {(frag_factor)(i % FACTORS), (frag_factor)((i + 4) % FACTORS), equation},
            {(frag_factor)((i + 7) % FACTORS), (frag_factor)((i + 9) % FACTORS),
             (frag_equation)(i % 5)},
            {0.2f, 0.9f, 0.6f, 0.7f}};
        check_draws("blending", draws, 2);
    }
}

TEST(color_mask_and_scissor) {
    start();
    frag_draw draws[] = {tinted(50), tinted(51), tinted(52), tinted(53)};
    draws[0].keep_channels = FRAG_ALL_CHANNELS;
    draws[1].keep_channels = FRAG_RED | FRAG_ALPHA,
    draws[1].scissor = (frag_rect){33, 21, 401, 203};
    draws[2].keep_channels = FRAG_GREEN, draws[2].viewport = (frag_rect){-50, 40, 500, 300};
    draws[3].scissor = (frag_rect){301, -9, 999, 170};
    check_draws("colour mask and scissor", draws, 4);
}

static frag_stencil some_stencil(int i) {
    return (frag_stencil){(frag_comparison)(1 + i % 8),
                          (unsigned)i % 4,
                          (frag_stencil_op)((i + 3) % 8),
                          (frag_stencil_op)((i * 3 + 1) % 8),
                          (frag_stencil_op)((i * 5 + 2) % 8),
                          i % 3 ? 0 : 0xf2,
                          i % 5 ? 0 : 0x0e};
}

/* The last draws show some of the stencil's bits as colours. */
TEST(stencil) {
    start();
    frag_draw draws[] = {
        tinted(80), scattered(FRAG_TRIANGLES, 70, 0.5f, "color = tint; if (tint.g < .3) discard;"),
        layers_draw(1), layers_draw(1), layers_draw(1)};
    for (int i = 0; i < 3; i++) {
        draws[2 + i].blend = FRAG_BLEND_NONE,
                  draws[2 + i].keep_channels = FRAG_ALL_CHANNELS ^ 1U << i;
        draws[2 + i].stencil =
            (frag_stencil){FRAG_IF_NOT_EQUAL, .ignore_bits = i < 2 ? ~(1U << i) : 0x7f};
    }
    for (int i = 0; i < 8; i++) {
        draws[0].stencil = some_stencil(i), draws[1].stencil = some_stencil(i + 11);
        draws[0].two_sided_stencil = true, draws[0].back_stencil = some_stencil(i + 21);
        mirror_pass pass = pass_of(draws, 5);
        pass.scene.clear_stencil = (uint8_t)(i % 2 ? 254 : 1);
        check_pass("stencil", &pass);
    }
}

/* Targets. */

static frag_draw three_outputs(void) {
    return loose_draw(
        scatter(60, 3, (frag_vec2){0.5f, 0.5f}), 180, "layout(location = 1) out vec4 more[2];",
        "color = vec4(tint.rgb, 1); more[0] = flat_tint; more[1] = vec4(gl_FragCoord.zw, 0, 1);");
}

TEST(several_outputs) {
    start();
    mirror_pass pass = pass_of((frag_draw[]){three_outputs()}, 1);
    pass.extra_outputs = 2;
    check_pass("several outputs", &pass);
}

TEST(a_scene_draws_over_another) {
    start();
    mirror_pass pass = pass_of((frag_draw[]){tinted(40)}, 1);
    pass.keeps_depth = true, pass.depth_sampler.filter = FRAG_FILTER_NEAREST;
    check_pass("underneath", &pass);
    const frag_draw second = tinted(30);
    mirror_upload(&pass, pass_of(&second, 1).scene);
    pass.loads = true;
    draw_both(&pass);
    compare("drawn over", &pass, 0, 1);
    check_depths(&pass);
}

TEST(shadow_maps) {
    start();
    const frag_sampler samplers[] = {{FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP},
                                     {FRAG_FILTER_NEAREST, .comparison = FRAG_IF_GREATER}};
    for (int i = 0; i < 2; i++) {
        mirror_pass shadow = {.width = 256, .height = 256, .depth_sampler = samplers[i]};
        mirror_pass picture = pass_of(NULL, 0);
        open_shadowed_scene(&shadow, &picture, make_ring(25, 20));
        draw_both(&shadow);
        draw_both(&picture);
        check_depths(&shadow);
        CHECK(compare("shadows", &picture, 0, 1) > PIXELS / 2);
    }
}

TEST(depth_as_a_texture) {
    start();
    mirror_pass depth = {{(frag_draw[]){tinted(40)}, .draw_count = 1},
                         64,
                         64,
                         .depth_only = true,
                         .depth_sampler.filter = FRAG_FILTER_BILINEAR};
    mirror_open(&depth);
    draw_both(&depth);
    frag_draw draw =
        loose_draw(scatter(40, 3, (frag_vec2){0.5f, 0.5f}), 120, "uniform highp sampler2D depths;",
                   "color = vec4(texture(depths, tint.xy).r, texelFetch(depths, ivec2(flat_tint.xy "
                   "* 63.), 0).r, 0, 1);");
    void *params = mirror_params(draw.shader, NULL);
    mirror_set(draw.shader, params, "depths", depth.depth);
    draw.params = params;
    check_draws("depth as a texture", &draw, 1);
}

static void check_multisampled(const char *name, frag_draw draw, int extra_outputs) {
    mirror_pass pass = pass_of(&draw, 1);
    pass.msaa = 4, pass.extra_outputs = extra_outputs;
    check_pass(name, &pass);
}

TEST(multisampling) {
    start();
    check_multisampled("multisampled outputs", three_outputs(), 2);
    /* With multisampling, Mesa 22 gives these sprites other colours than Mesa 26 does. */
    check_multisampled("multisampled points", sprites("color = vec4(tint.rgb, 1);"), 0);
    frag_draw draw =
        scattered(FRAG_TRIANGLES, 30, 0.5f, "color = flat_tint; if (tint.g < .3) discard;");
    draw.blend = FRAG_BLEND_ALPHA,
    draw.stencil = (frag_stencil){FRAG_IF_GREATER, 2, .on_pass = FRAG_STENCIL_INCREMENT};
    check_multisampled("multisampled state", draw, 0);
    check_multisampled("multisampled model", ring(25, 20, FRAG_FILTER_BILINEAR, false), 0);
    draw = scattered(FRAG_LINES, 200, 0.5f, "color = vec4(flat_tint.rgb, 1);");
    draw.depth = FRAG_DEPTH_OFF;
    check_multisampled("multisampled lines", draw, 0);
}
