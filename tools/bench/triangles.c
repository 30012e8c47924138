/* Triangles against llvmpipe, with the same GLSL. Each side clears, places the vertices and draws.
 */
#include "bench.h"

#include "tests/peer/scenes.h"

enum { WIDTH = 1920, HEIGHT = 1080 };

typedef struct work {
    peer_scene scene;
    frag_image image;
} work;

static void theirs(void *user) { peer_scene_draw(&((work *)user)->scene); }

static void ours(void *user) {
    work *w = user;
    frag_job job = {.shader = &w->scene.shader, .cpu.threads = BENCH_THREADS};
    BENCH_TRY(frag_render(&job, &w->image, &error));
}

static void compare(bench_table *table, const char *name, work *w) {
    BENCH_TRY(peer_scene_open(&w->scene, &error));
    BENCH_TRY(frag_image_create(&w->image, WIDTH, HEIGHT, FRAG_RGBA8, &error));
    bench_compare(table, name, (bench_side){theirs, w}, (bench_side){ours, w});
    frag_image_free(&w->image);
    peer_scene_close(&w->scene);
}

/* The camera is close, so that the ring covers most of the frame. */
static void compare_ring(bench_table *table, const char *name, int around, int across) {
    if (!bench_wanted(table, name)) return;
    work w = {.scene = {lit_vertex, lit_fragment, .draw.cull = FRAG_CULL_BACK}};
    BENCH_TRY(make_ring(&w.scene.mesh, around, across, &error));
    w.scene.camera = frag_camera_framing(&w.scene.mesh, (float)WIDTH / HEIGHT, 0, 55);
    w.scene.camera.projection = frag_mat4_perspective(23, (float)WIDTH / HEIGHT, 1, 10);
    compare(table, name, &w);
}

static void compare_layers(bench_table *table, const char *name, int count) {
    if (!bench_wanted(table, name)) return;
    work w = {.scene = {tinted_vertex, tinted_fragment,
                        .draw = {.depth = FRAG_DEPTH_OFF, .blend = FRAG_BLEND_ALPHA}}};
    BENCH_TRY(make_layers(&w.scene.mesh, count, &error));
    compare(table, name, &w);
}

BENCH_SUITE(triangles) {
    BENCH_TRY(llvmpipe_open(BENCH_THREADS, &error));
    llvmpipe_target target = llvmpipe_target_create(WIDTH, HEIGHT, GL_RGBA8);
    llvmpipe_target_add_depth(&target);
    bench_table table = {.title = "Triangles at 1080p", .peer = llvmpipe_version()};
    compare_ring(&table, "lit and textured, 1,000 triangles", 25, 20);
    compare_ring(&table, "lit and textured, 100,000 triangles", 250, 200);
    compare_ring(&table, "lit and textured, 1,000,000 triangles", 1000, 500);
    compare_layers(&table, "100 blended layers", 100);
    bench_finish(&table);
    llvmpipe_close();
}
