/* What the tests of triangles share. */
#ifndef TESTS_TRIANGLES_H
#define TESTS_TRIANGLES_H

#include "check.h"

#include <softfrag/scene.h>

#include <math.h>

/* A draw's `user` is an array of these, and the colour is its four varyings. */
typedef struct test_vertex {
    frag_vec4 position, color;
} test_vertex;

frag_vec4 place_test_vertex(int vertex, const frag_frame *frame, void *user, float *varyings);

extern const frag_shader show_varyings;
/* Mixes in every input that a triangle gives, and discards some pixels. */
extern const frag_shader show_everything;

static inline frag_draw draw_of(const test_vertex *vertices, int count) {
    return (frag_draw){.vertex_count = count,
                       .place = place_test_vertex,
                       .varying_count = 4,
                       .shader = &show_varyings,
                       .user = (void *)vertices};
}

static inline bool is_near(frag_vec4 a, frag_vec4 b, float within) {
    return fabsf(a.x - b.x) <= within && fabsf(a.y - b.y) <= within && fabsf(a.z - b.z) <= within &&
           fabsf(a.w - b.w) <= within;
}

/* A front face over the whole viewport. */
static inline frag_draw sheet(test_vertex v[3], float z, frag_vec4 color) {
    v[0] = (test_vertex){{-1, -1, z, 1}, color};
    v[1] = (test_vertex){{3, -1, z, 1}, color};
    v[2] = (test_vertex){{-1, 3, z, 1}, color};
    return draw_of(v, 3);
}

/* Renders into floats, at the size of the job's region if it has one. */
frag_image render_scene_as(frag_scene scene, frag_job job, bool linear);

/* Into linear light, where blending clamps no colour. */
static inline frag_image render_scene(frag_scene scene, frag_job job) {
    return render_scene_as(scene, job, true);
}

/* y counts upwards. */
static inline frag_vec4 pixel_of(const frag_image *image, int x, int y) {
    return ((const frag_vec4 *)frag_image_row(image, image->height - 1 - y))[x];
}

#endif
