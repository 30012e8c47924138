/* The usual names under which shaders ask for a mesh's arrays and a camera's matrices. */
#include "raster/names.h"

#include "core/names.h"

#include <softfrag/camera.h>

#include <string.h>

#include <softfrag/shader.h>

static bool is_attribute(const char *name, const char *stems) {
    return frag_name_matches(
        name, (const char *[]){"|a|i|v|in|attr|gl", "|vert|vertex", stems, "|0", NULL});
}

static bool is_uniform(const frag_param *param, const char *stems, const char *suffixes) {
    return frag_name_matches(frag_param_stem(param),
                             (const char *[]){"|u|m|mat|matrix|gl", stems, suffixes, NULL});
}

frag_mesh_array frag_mesh_array_named(const char *name) {
    if (is_attribute(name, "position|pos|vertex|vert")) return FRAG_POSITIONS;
    if (is_attribute(name, "normal|norm")) return FRAG_NORMALS;
    if (is_attribute(
            name,
            "texcoord|texcoords|texturecoord|texturecoords|texcoordinate|uv|tex|multitexcoord"))
        return FRAG_TEXCOORDS;
    return is_attribute(name, "color|colour") ? FRAG_COLORS : FRAG_NO_ARRAY;
}

frag_attribute frag_mesh_data(const frag_mesh *mesh, frag_mesh_array array) {
    static const float white[] = {1, 1, 1};
    switch (mesh ? array : FRAG_NO_ARRAY) {
    case FRAG_POSITIONS: return (frag_attribute){.values = (float *)mesh->positions, .size = 3};
    case FRAG_NORMALS: return (frag_attribute){.values = (float *)mesh->normals, .size = 3};
    case FRAG_TEXCOORDS: return (frag_attribute){.values = (float *)mesh->texcoords, .size = 2};
    case FRAG_COLORS:
        return (frag_attribute){.values = mesh->colors ? (float *)mesh->colors : white,
                                .size = 3,
                                .constant = !mesh->colors};
    default: return (frag_attribute){0};
    }
}

/* Scaled back to keep the lengths of normals, as many shaders rely on that. */
static frag_mat4 for_normals(frag_mat4 m) {
    frag_mat4 n = frag_mat4_transpose(frag_mat4_inverse(m));
    float largest = max(abs(n.m[0]), max(abs(n.m[1]), abs(n.m[2])));
    float size = largest * length3(((vec3){n.m[0] / largest, n.m[1] / largest, n.m[2] / largest}));
    for (int i = 0; i < 15; i++) n.m[i] = i % 4 < 3 && i < 12 ? n.m[i] / size : 0;
    return n;
}

/* Names are tried in this order. "mv" and "mvp" come first, or their m would be read as a prefix.
 */
enum {
    MODEL_VIEW_PROJECTION,
    MODEL_VIEW,
    MODEL,
    VIEW,
    PROJECTION,
    VIEW_PROJECTION,
    NORMAL,
    MODEL_NORMAL,
    VIEW_INVERSE,
    TEXTURE,
    MATRIX_COUNT
};

static const char *const matrix_names[MATRIX_COUNT] = {
    [MODEL_VIEW_PROJECTION] =
        "modelviewprojection|modelviewproj|worldviewprojection|worldviewproj|mvp|matrix|transform",
    [MODEL_VIEW] = "modelview|worldview|mv",
    [MODEL] = "model|world|m",
    [VIEW] = "view|v",
    [PROJECTION] = "projection|proj|p",
    [VIEW_PROJECTION] = "viewprojection|viewproj|projectionview|projview|vp",
    [NORMAL] = "normal|n",
    [MODEL_NORMAL] = "worldinversetranspose|modelinversetranspose",
    [VIEW_INVERSE] = "viewinverse|inverseview",
    [TEXTURE] = "texture|tex|st|textransform|uvtransform",
};

/* MATRIX_COUNT if it is none of them. */
static int matrix_for(const frag_param *param) {
    if (param->type != FRAG_PARAM_FLOAT || (param->count != 9 && param->count != 16))
        return MATRIX_COUNT;
    int which = 0;
    while (which < MATRIX_COUNT && !is_uniform(param, matrix_names[which], "|matrix|mat")) which++;
    return which;
}

static bool is_eye(const frag_param *param) {
    return param->type == FRAG_PARAM_FLOAT && param->count == 3 &&
           is_uniform(param, "camera|cam|eye|view", "position|pos");
}

bool frag_camera_supplies(const frag_param *param) {
    return matrix_for(param) != MATRIX_COUNT || is_eye(param);
}

static frag_mat4 matrix_of(const frag_camera *camera, int which) {
    switch (which) {
    case MODEL_VIEW_PROJECTION:
        return frag_mat4_multiply(camera->projection, matrix_of(camera, MODEL_VIEW));
    case MODEL_VIEW: return frag_mat4_multiply(camera->view, camera->model);
    case MODEL: return camera->model;
    case VIEW: return camera->view;
    case PROJECTION: return camera->projection;
    case VIEW_PROJECTION: return frag_mat4_multiply(camera->projection, camera->view);
    case NORMAL: return for_normals(matrix_of(camera, MODEL_VIEW));
    case MODEL_NORMAL: return for_normals(camera->model);
    case VIEW_INVERSE: return frag_mat4_inverse(camera->view);
    default: return frag_mat4_identity();
    }
}

/* `wanted` has a bit for each kind of matrix. */
static bool takes_any(const frag_shader *shader, unsigned wanted, bool even_unused) {
    for (int i = 0; i < shader->param_count; i++)
        if (wanted >> matrix_for(&shader->params[i]) & 1 &&
            (even_unused || !shader->params[i].unused))
            return true;
    return false;
}

/* Without a model matrix, the shader's world is the mesh's own space. If it projects with no view,
 * its world is the camera's. */
static frag_camera as_seen_by(const frag_shader *shader, const frag_camera *camera) {
    const unsigned views =
        1U << VIEW | 1U << MODEL_VIEW | 1U << VIEW_PROJECTION | 1U << MODEL_VIEW_PROJECTION;
    const frag_mat4 identity = frag_mat4_identity(), both = matrix_of(camera, MODEL_VIEW);
    if (!takes_any(shader, 1U << MODEL, true))
        return (frag_camera){identity, both, camera->projection};
    if (takes_any(shader, 1U << PROJECTION, false) && !takes_any(shader, views, false))
        return (frag_camera){both, identity, camera->projection};
    return *camera;
}

void frag_camera_bind(const frag_camera *camera, const frag_shader *shader, void *params) {
    const frag_camera seen = as_seen_by(shader, camera);
    for (int i = 0; i < shader->param_count; i++) {
        const frag_param *param = &shader->params[i];
        char *to = (char *)params + param->offset;
        int which = matrix_for(param);
        if (which != MATRIX_COUNT) {
            size_t side = param->count == 9 ? 3 : 4, bytes = side * sizeof(float);
            frag_mat4 m = matrix_of(&seen, which);
            for (size_t column = 0; column < side; column++)
                memcpy(to + column * bytes, m.m + 4 * column, bytes);
        } else if (is_eye(param)) {
            frag_mat4 m = matrix_of(&seen, VIEW_INVERSE);
            memcpy(to, m.m + 12, sizeof(frag_vec3));
        }
    }
}
