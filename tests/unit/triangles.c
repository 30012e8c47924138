/* Which pixels triangles cover, and that nothing else changes them. */
#include "triangles.h"

#include <math.h>
#include <stdlib.h>

frag_vec4 place_test_vertex(int vertex, const frag_frame *frame, void *user, float *varyings) {
    (void)frame;
    const test_vertex *v = (const test_vertex *)user + vertex;
    memcpy(varyings, &v->color, sizeof v->color);
    return v->position;
}

frag_image render_scene_as(frag_scene scene, frag_job job, bool linear) {
    frag_shader shader = frag_scene_shader(&scene);
    job.shader = &shader;
    frag_image image;
    CHECK_OK(frag_image_create(&image, job.region.width ? job.region.width : job.width,
                               job.region.width ? job.region.height : job.height, FRAG_RGBA32F,
                               &test_error));
    image.linear = linear;
    CHECK_OK(frag_render(&job, &image, &test_error));
    return image;
}

static frag_isa random_isa(void) {
    frag_isa isa = (frag_isa)random_int(1, FRAG_ISA_COUNT - 1);
    return frag_isa_supported(isa) ? isa : FRAG_ISA_BEST;
}

static const frag_vec4 white = {1, 1, 1, 1};

/* Each pixel's red is the number of triangles that touch it. */
static frag_image count_touches(frag_draw draw, frag_job job) {
    draw.depth = FRAG_DEPTH_OFF, draw.blend = FRAG_BLEND_ADD;
    job.cpu.isa = random_isa();
    return render_scene((frag_scene){&draw, 1, .background = {0, 0, 0, 1}}, job);
}

enum { MOST_CELLS = 100 };

typedef struct grid {
    test_vertex vertices[(MOST_CELLS + 1) * (MOST_CELLS + 1)];
    uint32_t indices[6 * MOST_CELLS * MOST_CELLS];
} grid;

/* Vertices are shaken too little to fold a cell. Diagonals and windings are random. */
static frag_draw shaken_grid(grid *g, int cells, float reach) {
    float step = 2 * reach / (float)cells;
    for (int i = 0; i < (cells + 1) * (cells + 1); i++) {
        int x = i % (cells + 1), y = i / (cells + 1);
        g->vertices[i] =
            (test_vertex){{((float)x + random_float(-0.2f, 0.2f)) * step - reach,
                           ((float)y + random_float(-0.2f, 0.2f)) * step - reach, 0, 1},
                          white};
    }
    uint32_t *next = g->indices, row = (uint32_t)cells + 1;
    for (uint32_t cell = 0; cell < (uint32_t)(cells * cells); cell++) {
        uint32_t at = cell + cell / (uint32_t)cells, ring[] = {at, at + 1, at + row + 1, at + row};
        for (int half = random_int(0, 1); half < 4; half += 2) {
            int turn = random_int(0, 1) ? 1 : 3;
            *next++ = ring[(half + turn) % 4], *next++ = ring[half];
            *next++ = ring[(half + turn + 2) % 4];
        }
    }
    frag_draw draw = draw_of(g->vertices, (cells + 1) * (cells + 1));
    draw.indices = g->indices, draw.triangle_count = 2 * cells * cells;
    return draw;
}

static void check_touched_once(frag_draw draw, frag_job job) {
    frag_image image = count_touches(draw, job);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            CHECK_THAT(pixel_of(&image, x, y).x == 1, "%d, %d of %dx%d was touched %g times", x, y,
                       job.width, job.height, (double)pixel_of(&image, x, y).x);
    frag_image_free(&image);
}

static grid the_grid;

TEST(a_tiling_touches_every_pixel_once) {
    for (int i = 0; i < 40; i++) {
        frag_draw draw = shaken_grid(&the_grid, random_int(3, MOST_CELLS), 1.2f);
        for (test_vertex *v = the_grid.vertices; v < the_grid.vertices + draw.vertex_count; v++) {
            float w = random_float(0.1f, 10);
            v->position = (frag_vec4){v->position.x * w, v->position.y * w, 0, w};
        }
        check_touched_once(draw, (frag_job){.width = random_int(1, 200),
                                            .height = random_int(1, 99),
                                            .aa = random_int(1, 2)});
    }
}

TEST(so_does_one_whose_edges_run_through_pixel_centers) {
    for (int i = 0; i < 20; i++) {
        frag_draw draw = shaken_grid(&the_grid, random_int(4, 12), 1.3f);
        for (test_vertex *v = the_grid.vertices; v < the_grid.vertices + draw.vertex_count; v++) {
            v->position.x = (floorf(v->position.x * 64) + 0.5f) / 64;
            v->position.y = (floorf(v->position.y * 32) + 0.5f) / 32;
        }
        check_touched_once(draw, (frag_job){.width = 128, .height = 64});
    }
}

/* The eye looks down on a tilted floor that reaches far to every side, and behind it. */
TEST(so_does_one_that_needs_clipping) {
    for (int i = 0; i < 100; i++) {
        frag_draw draw = shaken_grid(&the_grid, random_int(2, 9), powf(10, random_float(1, 6)));
        float tilt_x = random_float(-0.3f, 0.3f), tilt_y = random_float(-0.3f, 0.3f);
        for (test_vertex *v = the_grid.vertices; v < the_grid.vertices + draw.vertex_count; v++) {
            v->position.w = 1 + tilt_x * v->position.x + tilt_y * v->position.y;
            v->position.z = v->position.w / 2 - 0.1f;
        }
        check_touched_once(draw, (frag_job){.width = 70, .height = 40});
    }
}

/* As a sky is drawn, with gl_Position = p.xyww. */
TEST(so_does_one_that_lies_in_the_far_or_the_near_plane) {
    for (int i = 0; i < 100; i++) {
        frag_draw draw = shaken_grid(&the_grid, 2, 10);
        float tilt_x = random_float(-0.3f, 0.3f), tilt_y = random_float(-0.3f, 0.3f);
        for (test_vertex *v = the_grid.vertices; v < the_grid.vertices + draw.vertex_count; v++) {
            v->position.w = 1 + tilt_x * v->position.x + tilt_y * v->position.y;
            v->position.z = i % 4 ? v->position.w : -v->position.w;
        }
        check_touched_once(draw, (frag_job){.width = 16, .height = 16});
    }
}

TEST(so_does_one_on_the_largest_frame) {
    for (int i = 0; i < 20; i++) {
        frag_draw draw = shaken_grid(&the_grid, 2 * random_int(1, 10), random_float(2, 9));
        frag_vec4 middle = the_grid.vertices[draw.vertex_count / 2].position;
        int side = FRAG_MAX_SIDE >> random_int(0, 5);
        frag_rect around = {(int)((1 + fmaxf(-0.9f, fminf(middle.x, 0.9f))) * (float)side / 2) - 40,
                            (int)((1 - fmaxf(-0.9f, fminf(middle.y, 0.9f))) * (float)side / 2) - 20,
                            80, 40};
        check_touched_once(draw, (frag_job){.width = side, .height = side, .region = around});
    }
}

TEST(top_and_left_edges_own_their_pixels) {
    /* From the centre of pixel 1, 1 to that of 5, 5. */
    const float low = 1.5f / 4 - 1, high = 5.5f / 4 - 1;
    const test_vertex v[] = {{{low, low, 0, 1}, white},
                             {{high, low, 0, 1}, white},
                             {{low, high, 0, 1}, white},
                             {{high, high, 0, 1}, white}};
    frag_draw draw = draw_of(v, 4);
    draw.indices = (uint32_t[]){0, 1, 2, 1, 2, 3}, draw.triangle_count = 2;
    frag_image image = count_touches(draw, (frag_job){.width = 8, .height = 8});
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            CHECK(pixel_of(&image, x, y).x == (x >= 1 && x < 5 && y > 1 && y <= 5 ? 1 : 0));
    frag_image_free(&image);
}

TEST(triangles_that_cannot_be_seen_leave_no_mark) {
    const frag_vec4 thirds[] = {{-1, -1, 0, 1}, {0, -1, 0, 1},      {NAN, 1, 0, 1},
                                {0, 1, NAN, 1}, {0, 1, 0, NAN},     {0, INFINITY, 0, 1},
                                {0, 0, 0, 0},   {0, 1, 0, INFINITY}};
    test_vertex v[3 * 11];
    for (int i = 0; i < 11; i++) {
        float w = i == 8 ? -1 : 1, z = i == 9 ? -1.01f : i == 10 ? 1.01f : 0;
        v[3 * i] = (test_vertex){{-1, -1, z, w}, white};
        v[3 * i + 1] = (test_vertex){{1, -1, z, w}, white};
        v[3 * i + 2] = (test_vertex){i < 8 ? thirds[i] : (frag_vec4){0, 1, z, w}, white};
    }
    frag_image image = count_touches(draw_of(v, 3 * 11), (frag_job){.width = 32, .height = 32});
    for (int i = 0; i < 32 * 32; i++) CHECK(pixel_of(&image, i % 32, i / 32).x == 0);
    frag_image_free(&image);
}

TEST(a_huge_triangle_covers_the_frame) {
    for (int exponent = 2; exponent < 128; exponent += 5) {
        float far = ldexpf(1, exponent);
        const test_vertex v[] = {
            {{-far, -far, 0, 1}, white}, {{far, -far, 0, 1}, white}, {{0, far, 0, 1}, white}};
        check_touched_once(draw_of(v, 3), (frag_job){.width = 33, .height = 17});
    }
}

static float wild_float(void) {
    static const float odd[] = {0, 1, -1, NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e-45f};
    switch (random_int(0, 39)) {
    case 0: return odd[random_int(0, 8)];
    case 1: return ldexpf(random_float(-1, 1), random_int(-149, 127));
    default: return random_float(-1.3f, 1.3f);
    }
}

/* Triangles of every size, with a few that are broken or reach behind the eye. */
static frag_draw random_draw(test_vertex *vertices, int triangles, float largest) {
    for (int i = 0; i < triangles; i++) {
        float x = random_float(-1, 1), y = random_float(-1, 1);
        float size = largest * powf(2, random_float(-6, 0));
        for (int k = 0; k < 3; k++)
            vertices[3 * i + k] = (test_vertex){
                {x + size * wild_float(), y + size * wild_float(), wild_float(),
                 1 + size * wild_float()},
                {wild_float(), random_float(0, 1), random_float(0, 1), random_float(0, 1)}};
    }
    frag_draw draw = draw_of(vertices, 3 * triangles);
    draw.shader = random_int(0, 1) ? &show_everything : &show_varyings;
    draw.cull = (frag_cull)random_int(0, 2), draw.depth = (frag_depth)random_int(0, 2);
    draw.blend = random_int(0, 1) ? FRAG_BLEND_NONE : (frag_blend)random_int(1, 2);
    draw.keep_depth = random_int(0, 3) == 0, draw.flat_count = random_int(0, 2);
    if (random_int(0, 2) == 0)
        draw.viewport = (frag_rect){random_int(-20, 50), random_int(-20, 30), 99, 51};
    return draw;
}

static frag_stencil random_stencil(void) {
    return (frag_stencil){(frag_comparison)random_int(0, 7),
                          (unsigned)random_int(0, 3),
                          (frag_stencil_op)random_int(0, 7),
                          (frag_stencil_op)random_int(0, 7),
                          (frag_stencil_op)random_int(0, 7),
                          random_bits(),
                          random_bits()};
}

static frag_blend_function random_function(void) {
    return (frag_blend_function){(frag_factor)random_int(0, 14), (frag_factor)random_int(0, 14),
                                 (frag_equation)random_int(0, 4)};
}

/* Each part of the state is set in one draw of three. */
static frag_draw with_random_state(frag_draw draw) {
    if (!random_int(0, 2)) draw.depth = (frag_depth)random_int(0, 7);
    if (!random_int(0, 2)) draw.polygon_offset = (frag_polygon_offset){random_float(-2, 2), 1000};
    if (!random_int(0, 2)) draw.keep_channels = (unsigned)random_int(0, 15);
    if (!random_int(0, 2))
        draw.scissor = (frag_rect){random_int(-9, 40), random_int(-9, 9), 77, 33};
    if (!random_int(0, 2))
        draw.stencil = random_stencil(), draw.back_stencil = random_stencil(),
        draw.two_sided_stencil = true;
    if (!random_int(0, 2))
        draw.blend = FRAG_BLEND_FACTORS,
        draw.blending =
            (frag_blending){random_function(), random_function(), {0.2f, 0.4f, 0.6f, 0.8f}};
    draw.primitive = (frag_primitive)random_int(FRAG_TRIANGLES, FRAG_POINTS);
    draw.point_size = random_float(0, 5), draw.line_width = random_float(0, 4);
    return draw;
}

static void check_part_of(const frag_image *whole, frag_scene scene, frag_job job) {
    frag_image part = render_scene_as(scene, job, whole->linear);
    frag_image expected = frag_image_view(whole, job.region);
    for (int y = 0; y < part.height; y++)
        CHECK_THAT(memcmp(frag_image_row(&part, y), frag_image_row(&expected, y),
                          (size_t)part.width * sizeof(frag_vec4)) == 0,
                   "row %d differs on %s", y, frag_isa_name(job.cpu.isa));
    frag_image_free(&part);
}

TEST(pixels_do_not_depend_on_instruction_set_threads_or_region) {
    static test_vertex small[3 * 9000], large[2][3 * 60];
    for (int i = 0; i < 30; i++) {
        frag_draw draws[] = {random_draw(large[0], 60, 2), random_draw(small, 9000, 0.3f),
                             random_draw(large[1], 60, 2)};
        for (int k = 0; k < 3 && i >= 12; k++) draws[k] = with_random_state(draws[k]);
        frag_scene scene = {draws,
                            3,
                            {0.1f, 0.2f, 0.3f, 0.4f},
                            .background_shader = i % 2 ? &show_everything : NULL};
        frag_job job = {.width = random_int(70, 150),
                        .height = random_int(40, 70),
                        .aa = i % 4 ? 1 : 2,
                        .msaa = i % 5 < 2 ? 4 : 1,
                        .cpu = {1, FRAG_ISA_PORTABLE}};
        frag_image whole = render_scene_as(scene, job, i % 3 == 1);
        for (frag_isa isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++) {
            if (!frag_isa_supported(isa)) continue;
            int x = random_int(0, 30), y = random_int(0, 18);
            job.region = (frag_rect){x, y, job.width - x - random_int(0, 30),
                                     job.height - y - random_int(0, 18)};
            job.cpu = (frag_cpu){random_int(1, 3), isa};
            check_part_of(&whole, scene, job);
        }
        frag_image_free(&whole);
    }
}

/* Queues, batches and chunks all end at other places then. */
TEST(one_draw_is_the_same_as_a_draw_for_each_triangle) {
    enum { COUNT = 1500 };
    static test_vertex vertices[3 * COUNT];
    static frag_draw singles[COUNT];
    for (int round = 0; round < 12; round++) {
        frag_draw all = random_draw(vertices, COUNT, 1);
        if (round >= 6) all = with_random_state(all);
        all.primitive = round % 3 ? FRAG_TRIANGLES : FRAG_POINTS;
        for (int i = 0; i < COUNT; i++) {
            singles[i] = all;
            /* Neither changes the picture, but they end a run of shared parameters, and a layer. */
            singles[i].params = &singles[i / 7],
            singles[i].back_stencil.ignore_bits ^= (unsigned)(i / 99 % 2) << 8;
            singles[i].user = vertices + 3 * i, singles[i].vertex_count = 3;
        }
        frag_job job = {
            .width = 70, .height = 20, .region = {0, 0, 70, 20}, .msaa = round % 4 ? 1 : 4};
        frag_image whole = render_scene_as((frag_scene){&all, .draw_count = 1}, job, round % 2);
        check_part_of(&whole, (frag_scene){singles, .draw_count = COUNT}, job);
        frag_image_free(&whole);
    }
}

/* Other processors and compilers must come to the same bits. Nothing here is random. */
TEST(a_scene_has_one_digest_everywhere) {
    test_vertex vertices[3 * 200];
    float values[8];
    uint32_t state = 1;
    for (int i = 0; i < 3 * 200; i++) {
        for (int k = 0; k < 8; k++)
            values[k] = (float)((state = state * 747796405 + 1) >> 16) / 32768 - 1;
        values[3] += 0.875f;
        memcpy(&vertices[i], values, sizeof values);
    }
    frag_draw draws[] = {draw_of(vertices, 3 * 100), draw_of(vertices + 3 * 100, 3 * 100)};
    draws[1].shader = &show_everything, draws[1].blend = FRAG_BLEND_ALPHA;
    frag_image image =
        render_scene((frag_scene){draws, .draw_count = 2}, (frag_job){.width = 90, .height = 50});
    uint32_t digest = 0;
    for (int i = 0; i < 90 * 50 * 16; i++)
        digest = (digest ^ ((uint8_t *)image.pixels)[i]) * 16777619;
    CHECK_THAT(digest == 0x6d04a831U, "the digest is %#x", digest);
    frag_image_free(&image);
}
