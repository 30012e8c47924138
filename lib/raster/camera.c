/* Matrices, and a camera that frames a mesh. */
#include <softfrag/camera.h>

#include "raster/mesh/measure.h"

#include <softfrag/shader.h>

#define FRAMING_FOV 40
#define FRAMING_MARGIN 1.05f

static frag_mat4 from_columns(vec3 x, vec3 y, vec3 z, vec3 origin) {
    return (frag_mat4){
        {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
}

frag_mat4 frag_mat4_identity(void) { return frag_mat4_scaling((vec3){1, 1, 1}); }

frag_mat4 frag_mat4_translation(frag_vec3 by) {
    return from_columns((vec3){1, 0, 0}, (vec3){0, 1, 0}, (vec3){0, 0, 1}, by);
}

frag_mat4 frag_mat4_scaling(frag_vec3 by) {
    return (frag_mat4){{[0] = by.x, [5] = by.y, [10] = by.z, [15] = 1}};
}

/* Rodrigues' formula. */
static vec3 rotated(vec3 v, vec3 axis, float angle) {
    vec3 along = scale3(axis, dot3(axis, v));
    return add3(along,
                add3(scale3(sub3(v, along), cos(angle)), scale3(cross(axis, v), sin(angle))));
}

frag_mat4 frag_mat4_rotation(frag_vec3 axis, float angle) {
    axis = normalize3(axis), angle = radians(angle);
    return from_columns(rotated((vec3){1, 0, 0}, axis, angle),
                        rotated((vec3){0, 1, 0}, axis, angle),
                        rotated((vec3){0, 0, 1}, axis, angle), (vec3){0, 0, 0});
}

frag_mat4 frag_mat4_look_at(frag_vec3 eye, frag_vec3 target, frag_vec3 up) {
    vec3 back = normalize3(sub3(eye, target)), right = normalize3(cross(up, back));
    frag_mat4 facing = from_columns(right, cross(back, right), back, (vec3){0, 0, 0});
    return frag_mat4_multiply(frag_mat4_transpose(facing), frag_mat4_translation(scale3(eye, -1)));
}

frag_mat4 frag_mat4_perspective(float fov, float aspect, float near_plane, float far_plane) {
    float zoom = 1 / tan(radians(fov) / 2), range = near_plane - far_plane;
    return (frag_mat4){{[0] = zoom / aspect,
                        [5] = zoom,
                        [10] = (far_plane + near_plane) / range,
                        [11] = -1,
                        [14] = 2 * far_plane * near_plane / range}};
}

frag_mat4 frag_mat4_orthographic(float width, float height, float near_plane, float far_plane) {
    float range = near_plane - far_plane;
    frag_mat4 result = frag_mat4_scaling((vec3){2 / width, 2 / height, 2 / range});
    result.m[14] = (far_plane + near_plane) / range;
    return result;
}

frag_vec4 frag_mat4_apply(const frag_mat4 *a, frag_vec3 v, float w) {
    const float *m = a->m;
    return (vec4){m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12] * w,
                  m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13] * w,
                  m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14] * w,
                  m[3] * v.x + m[7] * v.y + m[11] * v.z + m[15] * w};
}

frag_mat4 frag_mat4_multiply(frag_mat4 a, frag_mat4 b) {
    for (float *column = b.m; column < b.m + 16; column += 4) {
        vec4 v = frag_mat4_apply(&a, (vec3){column[0], column[1], column[2]}, column[3]);
        column[0] = v.x, column[1] = v.y, column[2] = v.z, column[3] = v.w;
    }
    return b;
}

frag_mat4 frag_mat4_transpose(frag_mat4 a) {
    frag_mat4 result;
    for (int i = 0; i < 16; i++) result.m[i] = a.m[i % 4 * 4 + i / 4];
    return result;
}

/* The minor's rows and columns are taken in cyclic order, which keeps its determinant the same. */
static double cofactor(const frag_mat4 *a, int column, int row) {
    double m[3][3], sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            m[i][j] = (double)a->m[(column + 1 + i) % 4 * 4 + (row + 1 + j) % 4];
    for (int j = 0; j < 3; j++)
        sum += m[0][j] *
               (m[1][(j + 1) % 3] * m[2][(j + 2) % 3] - m[1][(j + 2) % 3] * m[2][(j + 1) % 3]);
    return (column + row) % 2 ? -sum : sum;
}

frag_mat4 frag_mat4_inverse(frag_mat4 a) {
    double determinant = 0;
    for (int row = 0; row < 4; row++) determinant += (double)a.m[row] * cofactor(&a, 0, row);
    frag_mat4 result = {{0}};
    for (int i = 0; i < 16 && determinant != 0; i++)
        result.m[i] = (float)(cofactor(&a, i % 4, i / 4) / determinant);
    return result;
}

frag_camera frag_camera_framing(const frag_mesh *mesh, float aspect, float yaw, float pitch) {
    frag_mesh measured = *mesh;
    if (measured.radius == 0) frag_mesh_measure(&measured);
    float scale = 1 / measured.radius;
    float opening = tan(radians(FRAMING_FOV) / 2) * min(aspect, 1) / FRAMING_MARGIN;
    float distance = sqrt(1 + 1 / (opening * opening));
    frag_mat4 orbit = frag_mat4_multiply(frag_mat4_rotation((vec3){1, 0, 0}, pitch),
                                         frag_mat4_rotation((vec3){0, 1, 0}, -yaw));
    /* The planes leave room for a vertex shader that moves things about. */
    return (frag_camera){
        frag_mat4_multiply(frag_mat4_scaling((vec3){scale, scale, scale}),
                           frag_mat4_translation(scale3(measured.center, -1))),
        frag_mat4_multiply(frag_mat4_translation((vec3){0, 0, -distance}), orbit),
        frag_mat4_perspective(FRAMING_FOV, aspect, distance / 8, distance * 8),
    };
}
