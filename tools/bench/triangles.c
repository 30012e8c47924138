/* The rasteriser against llvmpipe, with the same GLSL. Each side clears, places the vertices, draws
 * and resolves. */
#include "frames.h"

#include "tests/peer/scenes.h"

#include <stdio.h>

typedef struct passes {
    mirror_pass each[2];
    int count, threads;
} passes;

static void draw_theirs(void *user) {
    const passes *p = user;
    for (int i = 0; i < p->count; i++) mirror_draw_theirs(p->each + i);
    glFinish();
}

static void draw_ours(void *user) {
    const passes *p = user;
    for (int i = 0; i < p->count; i++) mirror_draw_ours(p->each + i, p->threads);
}

static float aspect(void) { return (float)bench_frame().width / (float)bench_frame().height; }

static mirror_pass frame_pass(void) {
    return (mirror_pass){.width = bench_frame().width, .height = bench_frame().height};
}

static void open_draw(passes *p, frag_draw draw, int msaa) {
    frag_draw *kept = mirror_alloc(1, sizeof draw);
    *kept = draw;
    p->each[0] = frame_pass(), p->count = 1;
    p->each[0].scene = (frag_scene){kept, 1, .background.w = draw.blend ? 1 : 0};
    p->each[0].msaa = msaa;
    mirror_open(p->each);
}

/* The camera is close, so that the ring covers most of the frame. */
static frag_draw ring(int around, int across) {
    const frag_mesh *mesh = make_ring(around, across);
    frag_camera camera = frag_camera_framing(mesh, aspect(), 0, 55);
    camera.projection = frag_mat4_perspective(23, aspect(), 1, 10);
    frag_draw draw = lit_draw(mesh, &camera, FRAG_FILTER_TRILINEAR, false);
    draw.cull = FRAG_CULL_BACK;
    return draw;
}

/* In no order, with a colour for each vertex and the depth test. */
static frag_draw scattered(frag_primitive kind, int count, int corners) {
    const frag_vec2 reach = {0.05f / aspect(), 0.05f};
    frag_draw draw =
        loose_draw(scatter(count, corners, reach), count * corners, "", "color = tint;");
    draw.primitive = kind;
    return draw;
}

static void open_coarse(passes *p) { open_draw(p, ring(25, 20), 1); }
static void open_fine(passes *p) { open_draw(p, ring(250, 200), 1); }
static void open_finest(passes *p) { open_draw(p, ring(1000, 500), 1); }
static void open_layers(passes *p) { open_draw(p, layers_draw(100), 1); }
static void open_multisampled(passes *p) { open_draw(p, ring(250, 200), 4); }
static void open_lines(passes *p) { open_draw(p, scattered(FRAG_LINES, 100000, 2), 1); }
static void open_points(passes *p) { open_draw(p, scattered(FRAG_POINTS, 1000000, 1), 1); }
static void open_instances(passes *p) { open_draw(p, instanced_draw(100, aspect()), 1); }

static void open_shadows(passes *p) {
    p->each[0] = (mirror_pass){.width = 2048,
                               .height = 2048,
                               .depth_sampler = {FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP}};
    p->each[1] = frame_pass(), p->count = 2;
    open_shadowed_scene(p->each, p->each + 1, make_ring(250, 200));
}

static void fail(const char *message) { bench_fail("%s", message); }

static void triangles_table(const bench_setup *setup) {
    static const struct {
        const char *name;
        void (*open)(passes *p);
    } rows[] = {
        {"lit and textured, 1,000 triangles", open_coarse},
        {"lit and textured, 100,000 triangles", open_fine},
        {"lit and textured, 1,000,000 triangles", open_finest},
        {"100 blended layers", open_layers},
        {"100,000 triangles and a floor, with a 2048x2048 shadow map", open_shadows},
        {"100,000 triangles, 4x multisampling", open_multisampled},
        {"100,000 lines", open_lines},
        {"1,000,000 points", open_points},
        {"10,000 instances of a cube", open_instances},
    };
    char title[160];
    snprintf(title, sizeof title, "Triangles (%s)", setup->name);
    bench_table table = {.title = title, .peer = "llvmpipe"};
    mirror_fail = fail, mirror_isa = setup->cpu.isa;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (!bench_wanted(&table, rows[i].name)) continue;
        passes p = {.threads = setup->cpu.threads};
        rows[i].open(&p);
        bench_compare(&table, rows[i].name, (bench_side){draw_theirs, &p},
                      (bench_side){draw_ours, &p});
        mirror_free_all();
    }
    bench_finish(&table);
}

BENCH_SUITE(triangles) { bench_each_setup(triangles_table); }
