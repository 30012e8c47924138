/* What small draws cost: 10,000 lit cubes as one mesh, and as a draw each. */
#include "frames.h"

#include "tests/peer/scenes.h"

#include <stdio.h>

enum { SIDE = 100, CUBES = SIDE * SIDE };

static const char vertex[] = "#version 100\n"
                             "uniform mat4 uMVPMatrix; uniform mat3 uNormalMatrix;\n"
                             "attribute vec3 aPosition, aNormal; varying vec3 normal;\n"
                             "void main() {\n"
                             "    normal = uNormalMatrix * aNormal;\n"
                             "    gl_Position = uMVPMatrix * vec4(aPosition, 1.0);\n"
                             "}\n";
static const char fragment[] =
    "#version 100\n"
    "precision highp float; varying vec3 normal;\n"
    "void main() {\n"
    "    float diffuse = max(dot(normalize(normal), vec3(0.48, 0.6, 0.64)), 0.0);\n"
    "    gl_FragColor = vec4(vec3(0.2 + 0.8 * diffuse), 1.0);\n"
    "}\n";

static frag_vec3 moved(const frag_mat4 *by, frag_vec3 v, float w) {
    const frag_vec4 p = frag_mat4_apply(by, v, w);
    return (frag_vec3){p.x, p.y, p.z};
}

/* All the cubes in their places, with a group for each. */
static const frag_mesh *join_cubes(const frag_mesh *cube, const frag_mat4 *places) {
    const int vertices = cube->vertex_count, triangles = cube->triangle_count;
    frag_mesh *all = mirror_alloc(1, sizeof *all);
    *all = (frag_mesh){CUBES * vertices,
                       CUBES * triangles,
                       mirror_alloc(CUBES * (size_t)vertices, sizeof(frag_vec3)),
                       mirror_alloc(CUBES * (size_t)vertices, sizeof(frag_vec3)),
                       .indices = mirror_alloc(CUBES * (size_t)triangles, 3 * sizeof(uint32_t)),
                       .groups = mirror_alloc(CUBES, sizeof(frag_group)),
                       .group_count = CUBES};
    for (int i = 0; i < CUBES; i++) {
        all->groups[i] = (frag_group){"", NULL, i * triangles, triangles, i * vertices, vertices};
        for (int v = 0; v < vertices; v++) {
            all->positions[i * vertices + v] = moved(places + i, cube->positions[v], 1);
            all->normals[i * vertices + v] = moved(places + i, cube->normals[v], 0);
        }
        for (int k = 0; k < 3 * triangles; k++)
            all->indices[3 * i * triangles + k] = cube->indices[k] + (uint32_t)(i * vertices);
    }
    return all;
}

static void compare(bench_table *table, const char *name, const frag_draw *one,
                    const frag_draw *many, frag_cpu cpu) {
    const frag_scene scenes[] = {{one, .draw_count = 1}, {many, .draw_count = CUBES}};
    const frag_shader shaders[] = {frag_scene_shader(scenes), frag_scene_shader(scenes + 1)};
    our_frame frames[] = {{{shaders, .cpu = cpu}, our_frame_image()},
                          {{shaders + 1, .cpu = cpu}, our_frame_image()}};
    bench_compare(table, name, our_frame_side(frames), our_frame_side(frames + 1));
    for (int i = 0; i < 2; i++) frag_image_free(&frames[i].image);
}

static void fail(const char *message) { bench_fail("%s", message); }

static void draws_table(const bench_setup *setup) {
    char title[160];
    snprintf(title, sizeof title, "10,000 small draws (%s)", setup->name);
    bench_table table = {.title = title, .peer = "one draw"};
    mirror_fail = fail, mirror_isa = setup->cpu.isa;
    const frag_shader *shader = mirror_compile(vertex, fragment);
    const frag_mesh *cube = make_cube();
    const frag_mat4 *places = place_cubes(SIDE);
    frag_camera camera = field_camera((float)bench_frame().width / (float)bench_frame().height);
    const frag_draw one = {join_cubes(cube, places), .shader = shader,
                           .params = mirror_params(shader, &camera), .cull = FRAG_CULL_BACK};
    frag_draw *many = mirror_alloc(CUBES, sizeof *many);
    for (int i = 0; i < CUBES; i++) many[i] = one, many[i].group = &one.mesh->groups[i];
    compare(&table, "the same uniforms", &one, many, setup->cpu);
    for (int i = 0; i < CUBES; i++) {
        camera.model = places[i];
        many[i].mesh = cube, many[i].group = NULL, many[i].params = mirror_params(shader, &camera);
    }
    compare(&table, "each with its own matrices", &one, many, setup->cpu);
    for (int i = 0; i < CUBES; i += 2) many[i].depth = FRAG_DEPTH_LESS_EQUAL;
    compare(&table, "and with another state than the last", &one, many, setup->cpu);
    bench_finish(&table);
    mirror_free_all();
}

BENCH_SUITE(draws) { bench_each_setup(draws_table); }
