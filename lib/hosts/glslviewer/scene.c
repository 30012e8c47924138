/* glslViewer's passes for a mesh: its shadow map, its G-buffers and its picture. */
#include "hosts/glslviewer/viewer.h"

#include "core/util.h"
#include "system/text.h"

#define DEPTH_BUFFER "the depth buffer"

enum { SHADOW_SIDE = 2048 };

static const char usual_vertex_shader[] =
    "uniform mat4 u_modelViewProjectionMatrix, u_lightMatrix;\n"
    "in vec4 a_position, a_color;\nin vec3 a_normal;\nin vec2 a_texcoord;\n"
    "out vec4 v_position, v_color, v_lightCoord;\nout vec3 v_normal;\nout vec2 v_texcoord;\n"
    "void main() {\n"
    "    v_position = a_position, v_color = a_color, v_normal = a_normal, v_texcoord = "
    "a_texcoord;\n"
    "    v_lightCoord = u_lightMatrix * a_position;\n"
    "    gl_Position = u_modelViewProjectionMatrix * a_position;\n"
    "}\n";

static const frag_sampler clamped = {FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP};

static bool has_floor(const host_build *b) {
    return frag_words_have(b->source.tested, "FLOOR") || frag_words_have(b->vertex.tested, "FLOOR");
}

/* A dark grey square under the mesh, ten times its size. */
static const frag_mesh *make_floor(host_build *b) {
    const viewer_bounds bounds = frag_viewer_bounds(b->options->mesh);
    struct floor {
        frag_mesh mesh;
        frag_vec3 positions[4], normals[4], colors[4];
        frag_vec2 texcoords[4];
        uint32_t indices[6];
    } *made = frag_host_keep(b, &(struct floor){.indices = {0, 1, 3, 3, 2, 0}}, sizeof *made);
    for (int i = 0; i < 4; i++) {
        const frag_vec2 uv = made->texcoords[i] = (frag_vec2){(float)(i & 1), (float)(i >> 1)};
        made->positions[i] = (frag_vec3){(10 * uv.x - 5) * bounds.area, bounds.bottom,
                                         (10 * uv.y - 5) * bounds.area};
        made->normals[i] = (frag_vec3){0, 1, 0};
        made->colors[i] = (frag_vec3){0.251f, 0.251f, 0.251f};
    }
    made->mesh = (frag_mesh){4,
                             2,
                             made->positions,
                             made->normals,
                             made->texcoords,
                             made->colors,
                             .indices = made->indices};
    return &made->mesh;
}

static frag_glsl for_floor(const host_build *b, frag_glsl glsl) {
    const viewer_bounds bounds = frag_viewer_bounds(b->options->mesh);
    const char *const macros[] = {
        "FLOOR", "FLOOR_SUBD=0", "MODEL_VERTEX_COLOR=v_color",
        HOST_TEXT(b, "FLOOR_AREA=float(%s)", frag_decimal_of(10 * (double)bounds.area, 9).text),
        HOST_TEXT(b, "FLOOR_HEIGHT=float(%s)", frag_decimal_of((double)bounds.bottom, 9).text)};
    for (int i = 0; i < FRAG_COUNT(macros); i++) glsl = frag_host_define(b, glsl, macros[i]);
    return glsl;
}

/* How one picture of the scene is drawn. */
typedef struct drawing {
    const char *target;
    bool only_depth, is_picture, over_background;
} drawing;

/* Blending would clamp a G-buffer's values. */
static frag_pass *draw_mesh(host_build *b, frag_glsl glsl, const frag_mesh *mesh, drawing how) {
    host_pass *pass = frag_host_add_pass(b, frag_host_compile(b, glsl, mesh), how.target);
    if (!how.is_picture)
        frag_host_add_input(b, pass, (frag_pass_input){"scene.blend", .value = FRAG_BLEND_NONE});
    pass->pass.load_color = how.over_background;
    pass->pass.depth = has_floor(b) && !how.only_depth ? DEPTH_BUFFER : NULL;
    return &pass->pass;
}

static void draw(host_build *b, frag_glsl glsl, drawing how) {
    if (has_floor(b)) {
        draw_mesh(b, for_floor(b, glsl), make_floor(b), how);
        how.over_background = !how.only_depth;
    }
    draw_mesh(b, glsl, b->options->mesh, how)->load_depth = has_floor(b);
}

/* The mesh with a fragment shader of the host's own, if the shader asks for that picture. */
static void add_g_buffer(host_build *b, frag_target target, frag_sampler sampler, viewer_view view,
                         const char *text) {
    if (!frag_source_declares(&b->source, target.name) || frag_host_is_set(b, target.name)) return;
    frag_glsl glsl = frag_viewer_glsl(b, view, NULL);
    glsl.common = (frag_glsl_source){0};
    glsl.inspector = NULL;
    glsl.source = (frag_glsl_source){target.name, .text = text};
    target.persistence = FRAG_PERSISTENT;
    frag_host_add_target(b, target, sampler);
    draw(b, glsl, (drawing){target.name, .only_depth = target.format == FRAG_DEPTH32F});
}

static void add_scene_buffer(host_build *b, const char *macro, const char *sampler) {
    frag_host_add_target(b, (frag_target){sampler, FRAG_RGBA32F, .persistence = FRAG_PERSISTENT},
                         viewer_nearest);
    draw(b, frag_viewer_glsl(b, VIEWER_CAMERA, macro), (drawing){.target = sampler});
}

/* With a floor or a background, several passes draw into one target. */
static void draw_picture(host_build *b, const char *target) {
    const bool has_background = frag_words_have(b->source.tested, "BACKGROUND");
    if (!target && (has_background || has_floor(b)))
        frag_host_add_target(b, (frag_target){target = "the picture", .format = FRAG_RGBA32F},
                             clamped);
    if (has_background)
        frag_host_add_pass(
            b, frag_host_compile(b, frag_viewer_glsl(b, VIEWER_FLAT, "BACKGROUND"), NULL), target);
    draw(b, frag_viewer_glsl(b, VIEWER_CAMERA, NULL),
         (drawing){target, .is_picture = true, .over_background = has_background});
}

/* The usual settings of a mesh, with glslViewer's defaults: from the front, and blended. */
static void describe_settings(host_build *b) {
    static const double zero[] = {0}, blended[] = {FRAG_BLEND_ALPHA};
    const frag_shader *shader = b->passes.items[b->passes.count - 1].pass.shader;
    for (int i = 0; i < shader->param_count; i++) {
        frag_param param = shader->params[i];
        if (param.role != FRAG_ROLE_SCENE) continue;
        if (glsl_among(param.name, "scene.yaw|scene.pitch")) param.initial = zero;
        if (glsl_among(param.name, "scene.blend")) param.initial = blended;
        GLSL_PUSH(b->context, b->params, param);
    }
}

void frag_viewer_add_scene(host_build *b, const char *target) {
    static const char nothing[] = "void main() { gl_FragColor = vec4(0); }";
    if (!b->has_vertex) {
        b->glsl.vertex = (frag_glsl_source){GLSL_HOSTS_VERTEX_SHADER, .text = usual_vertex_shader};
        frag_source_scan(b->context, &b->vertex,
                         (glsl_source){b->glsl.vertex.name, usual_vertex_shader,
                                       .size = sizeof usual_vertex_shader - 1});
    }
    if (has_floor(b))
        frag_host_add_target(b, (frag_target){DEPTH_BUFFER, .format = FRAG_DEPTH32F}, clamped);
    add_g_buffer(
        b, (frag_target){"u_lightShadowMap", FRAG_DEPTH32F, .width = SHADOW_SIDE, SHADOW_SIDE},
        clamped, VIEWER_LIGHT, nothing);
    add_g_buffer(b, (frag_target){"u_sceneDepth", .format = FRAG_DEPTH32F}, clamped, VIEWER_CAMERA,
                 nothing);
    add_g_buffer(b, (frag_target){"u_sceneNormal", .format = FRAG_RGBA32F}, viewer_nearest,
                 VIEWER_CAMERA,
                 "in vec3 v_normal; void main() { gl_FragColor = vec4(normalize(mat3(camera_view_) "
                 "* v_normal), 1); }");
    add_g_buffer(b, (frag_target){"u_scenePosition", .format = FRAG_RGBA32F}, viewer_nearest,
                 VIEWER_CAMERA,
                 "in vec4 v_position; void main() { gl_FragColor = camera_view_ * v_position; }");
    frag_viewer_for_each(b, "SCENE_BUFFER", "u_sceneBuffer", add_scene_buffer);
    draw_picture(b, target);
    describe_settings(b);
}
