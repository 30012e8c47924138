/* Which pixels lines and points cover, and how primitives are assembled. */
#include "triangles.h"

#include <softfrag/glsl.h>

#include <stdlib.h>

enum { SIDE = 128 };

static const frag_vec4 white = {1, 1, 1, 1};

static test_vertex at_pixel(float x, float y, frag_vec4 color) {
    return (test_vertex){{2 * x / SIDE - 1, 2 * y / SIDE - 1, 0, 1}, color};
}

/* Colours add up, so that a pixel that is drawn twice shows. */
static frag_image add_up(frag_draw draw, int msaa) {
    const frag_isa isa = (frag_isa)random_int(1, FRAG_ISA_COUNT - 1);
    draw.depth = FRAG_DEPTH_OFF, draw.blend = FRAG_BLEND_ADD;
    return render_scene((frag_scene){&draw, 1, .background.w = 1},
                        (frag_job){.width = SIDE,
                                   .height = SIDE,
                                   .msaa = msaa,
                                   .cpu = {1, frag_isa_supported(isa) ? isa : FRAG_ISA_BEST}});
}

static float total_red(frag_draw draw, int msaa) {
    frag_image image = add_up(draw, msaa);
    float sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) sum += pixel_of(&image, i % SIDE, i / SIDE).x;
    frag_image_free(&image);
    return sum;
}

/* The rule in the specification's own terms. Turned by 45 degrees, a diamond is a square. */
static bool exits_diamond(frag_vec2 a, frag_vec2 b, int column, int row) {
    const double epsilon = 1e-5;
    const double x = (double)a.x - epsilon - (column + 0.5),
                 y = (double)a.y - epsilon * epsilon - (row + 0.5);
    const double dx = (double)(b.x - a.x), dy = (double)(b.y - a.y);
    double enters = -HUGE_VAL, leaves = HUGE_VAL;
    for (int sign = -1; sign <= 1; sign += 2) {
        const double from = x + sign * y, by = dx + sign * dy;
        if (by == 0 && fabs(from) >= 0.5) return false;
        if (by == 0) continue;
        const double t0 = (-0.5 - from) / by, t1 = (0.5 - from) / by;
        enters = fmax(enters, fmin(t0, t1)), leaves = fmin(leaves, fmax(t0, t1));
    }
    return enters < leaves && leaves > 0 && leaves < 1;
}

/* Coarse grids put the ends on the diamonds' corners and sides, where ties must be broken. */
TEST(lines_follow_the_diamond_exit_rule) {
    for (int i = 0; i < 400; i++) {
        const int grid = 1 << random_int(0, 3), reach = random_int(0, 3) ? 3 * grid : 70 * grid;
        const frag_vec2 a = {(float)random_int(58 * grid, 70 * grid) / (float)grid,
                             (float)random_int(58 * grid, 70 * grid) / (float)grid};
        const frag_vec2 b = {a.x + (float)random_int(-reach, reach) / (float)grid,
                             a.y + (float)random_int(-reach, reach) / (float)grid};
        const test_vertex v[] = {at_pixel(a.x, a.y, white), at_pixel(b.x, b.y, white)};
        frag_draw draw = draw_of(v, 2);
        draw.primitive = FRAG_LINES;
        frag_image image = add_up(draw, 1);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                CHECK_THAT((pixel_of(&image, x, y).x > 0.5f) == exits_diamond(a, b, x, y),
                           "pixel %d, %d of the line from %g, %g to %g, %g", x, y, (double)a.x,
                           (double)a.y, (double)b.x, (double)b.y);
        frag_image_free(&image);
    }
}

TEST(wide_lines_and_points_cover_their_area) {
    const test_vertex v[] = {at_pixel(10.5f, 20.5f, white), at_pixel(90.5f, 80.5f, white)};
    frag_draw draw = draw_of(v, 2);
    draw.primitive = FRAG_LINES, draw.line_width = 4;
    CHECK(total_red(draw, 1) == 80 * 4);
    CHECK(fabsf(total_red(draw, 4) - 100 * 4) < 8);
    draw.primitive = FRAG_POINTS;
    CHECK(total_red(draw, 1) == 2 && total_red(draw, 4) == 2);
    draw.point_size = 6;
    CHECK(total_red(draw, 1) == 2 * 36 && total_red(draw, 4) == 2 * 36);
    draw.point_size = INFINITY;
    CHECK(total_red(draw, 1) == 2 * SIDE * SIDE);
}

TEST(a_line_is_clipped_by_the_near_plane_and_the_guard_band) {
    test_vertex v[] = {at_pixel(0.5f, 7.5f, white), at_pixel(100.5f, 7.5f, white)};
    frag_draw draw = draw_of(v, 2);
    draw.primitive = FRAG_LINES;
    v[1].position.z = -2;
    CHECK(total_red(draw, 1) == 50);
    v[1] = at_pixel(1e9f, 7.5f, white);
    CHECK(total_red(draw, 1) == SIDE);
}

static bool show_point_coord(const frag_input *input, void *user, float rgba[4]) {
    (void)user;
    rgba[0] = input->surface->point_coord.x, rgba[1] = input->surface->point_coord.y;
    return true;
}

static frag_vec4 place_sized_point(int vertex, const frag_frame *frame, void *user,
                                   float *varyings) {
    (void)vertex, (void)frame, (void)user;
    varyings[0] = 4;
    return (frag_vec4){0, 0, 0, 1};
}

TEST(a_callback_sizes_a_point_and_knows_where_it_is_in_it) {
    frag_image image = add_up((frag_draw){.vertex_count = 1,
                                          .place = place_sized_point,
                                          .callback = show_point_coord,
                                          .primitive = FRAG_POINTS},
                              1);
    CHECK(is_near(pixel_of(&image, 62, 65), (frag_vec4){0.125f, 0.125f, 0, 1}, 0));
    CHECK(is_near(pixel_of(&image, 65, 62), (frag_vec4){0.875f, 0.875f, 0, 1}, 0));
    CHECK(is_near(pixel_of(&image, 66, 62), (frag_vec4){0, 0, 0, 1}, 0));
    frag_image_free(&image);
}

static void check_same(frag_draw a, frag_draw b) {
    frag_image x = add_up(a, 1), y = add_up(b, 1);
    CHECK(total_red(a, 1) > 0 && memcmp(x.pixels, y.pixels, SIDE * SIDE * sizeof(frag_vec4)) == 0);
    frag_image_free(&x), frag_image_free(&y);
}

static frag_draw indexed(frag_draw draw, frag_primitive kind, const uint32_t *indices, int count) {
    draw.primitive = kind, draw.indices = indices, draw.index_count = count;
    return draw;
}

TEST(strips_fans_and_loops_are_their_lists) {
    test_vertex v[8];
    for (int i = 0; i < 8; i++)
        v[i] = at_pixel((float)(10 + (i & ~1) * 15), (float)(i % 2 ? 10 + i : 100 - i),
                        (frag_vec4){(float)i + 1, 0, 0, 1});
    frag_draw draw = draw_of(v, 8);
    draw.flat_count = 4, draw.cull = FRAG_CULL_BACK;
    const uint32_t cut[] = {0, 1, 2, 3, FRAG_RESTART, 7, FRAG_RESTART, 4, 5, 6};
    check_same(indexed(draw, FRAG_TRIANGLE_STRIP, cut, 10),
               indexed(draw, FRAG_TRIANGLES, (uint32_t[]){0, 1, 2, 2, 1, 3, 4, 5, 6}, 9));
    check_same(indexed(draw, FRAG_TRIANGLE_FAN, cut, 10),
               indexed(draw, FRAG_TRIANGLES, (uint32_t[]){0, 1, 2, 0, 2, 3, 4, 5, 6}, 9));
    const uint32_t lines[] = {0, 1, 1, 2, 2, 3, 4, 5, 5, 6, 3, 0, 6, 4};
    check_same(indexed(draw, FRAG_LINE_STRIP, cut, 10), indexed(draw, FRAG_LINES, lines, 10));
    check_same(indexed(draw, FRAG_LINE_LOOP, cut, 10), indexed(draw, FRAG_LINES, lines, 14));
    check_same(indexed(draw, FRAG_LINE_STRIP, NULL, 4), indexed(draw, FRAG_LINES, lines, 6));
}

TEST(instances_are_their_vertices_end_to_end) {
    enum { COUNT = 6 * 1500 };
    static test_vertex v[COUNT];
    for (int i = 0; i < COUNT; i++)
        v[i] = at_pixel((float)(i / 6 % 120) + random_float(0, 8),
                        floorf((float)i / 75) + random_float(0, 8), white);
    frag_draw instanced = draw_of(v, 6);
    instanced.instance_count = COUNT / 6;
    check_same(instanced, draw_of(v, COUNT));
}

TEST(glsl_reads_its_instance_and_a_matrix_for_each) {
    static const char vertex[] =
        "#version 300 es\nin mat2x3 place; in float shade; flat out vec4 tint;"
        "void main() { tint = vec4(gl_InstanceID, gl_VertexID, shade, 1); gl_PointSize = "
        "place[1].z;"
        "gl_Position = vec4(place * vec2(1, gl_VertexID) * vec3(1, 1, 0), 1); }";
    static const char fragment[] =
        "#version 300 es\nprecision highp float; flat in vec4 tint; out vec4 color;"
        "void main() { color = tint + vec4(0, 0, gl_PointCoord.x, 0); }";
    float places[3][6];
    for (int i = 0; i < 3; i++)
        memcpy(places[i], (float[]){-0.5f, 0.25f * (float)i, 0, 1, 0, 2}, sizeof *places);
    const frag_attribute arrays[] = {{"place", places[0], 6, .divisor = 1},
                                     {"shade", (float[]){10, 20}, 1, .divisor = 2}};
    for (int interpret = 0; interpret < 2; interpret++) {
        frag_draw draw = {.vertex_count = 2,
                          .attributes = arrays,
                          2,
                          .primitive = FRAG_POINTS,
                          .instance_count = 3};
        const frag_glsl glsl = {
            {"t.frag", fragment, 0}, .vertex = {"t.vert", vertex, 0}, .interpret = interpret};
        CHECK_OK(frag_glsl_compile(&draw.shader, &glsl, &test_error));
        frag_image image =
            render_scene((frag_scene){&draw, .draw_count = 1}, (frag_job){.width = 8, .height = 8});
        CHECK(is_near(pixel_of(&image, 1, 3), (frag_vec4){0, 0, 10.25f, 1}, 0));
        CHECK(is_near(pixel_of(&image, 6, 5), (frag_vec4){1, 1, 10.75f, 1}, 0));
        CHECK(is_near(pixel_of(&image, 5, 6), (frag_vec4){2, 1, 20.25f, 1}, 0));
        frag_image_free(&image);
        frag_glsl_free(draw.shader);
    }
}
