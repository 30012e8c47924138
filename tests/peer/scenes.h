/* Shaders, meshes and scenes for both the checks against llvmpipe and the benchmark. They last
 * until mirror_free_all. */
#ifndef PEER_SCENES_H
#define PEER_SCENES_H

#include "mirror.h"

/* A lit, textured model in ES 3.00. With `numbered`, alpha tells a triangle's last vertex. */
frag_draw lit_draw(const frag_mesh *mesh, const frag_camera *camera, frag_filter filter,
                   bool numbered);

/* A bumpy ring of 2 * around * across triangles. */
const frag_mesh *make_ring(int around, int across);

/* Translucent sheets that each cover the frame, in ES 1.00. */
frag_draw layers_draw(int count);

/* Vertices that are in clip space already, with a colour and a point's size. */
typedef struct loose_vertices {
    frag_vec4 *positions, *colors;
    float *sizes;
} loose_vertices;

/* Primitives of `corners` vertices, each within `reach` of a random place in clip space. Points
 * have a size of 2. */
loose_vertices scatter(int count, int corners, frag_vec2 reach);

/* `statements` make `color` from the varyings `tint` and `flat_tint`. They follow `declarations`.
 */
frag_draw loose_draw(loose_vertices vertices, int count, const char *declarations,
                     const char *statements);

/* A cube with 24 vertices, and the places of side * side of them in a field, with a camera. */
const frag_mesh *make_cube(void);
const frag_mat4 *place_cubes(int side);
frag_camera field_camera(float aspect);

/* Draws those cubes, each an instance with a matrix and a colour. */
frag_draw instanced_draw(int side, float aspect);

/* Opens two passes: a shadow map, and a ring on a floor that samples it. The caller gives their
 * sizes, and the first one's sampler. */
void open_shadowed_scene(mirror_pass *shadow, mirror_pass *picture, const frag_mesh *ring);

#endif
