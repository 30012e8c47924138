/* glslViewer's passes for a mesh: its shadow map, its G-buffers and its picture. */
#include "hosts/glslviewer/viewer.h"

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

static const frag_sampler blocky = {FRAG_FILTER_NEAREST, .wrap = FRAG_WRAP_CLAMP};
static const frag_sampler clamped = {FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP};

static void draw(host_build *b, frag_glsl glsl, const char *target) {
    frag_host_add_pass(b, frag_host_compile(b, glsl, b->options->mesh), target);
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
    draw(b, glsl, target.name);
}

static void add_scene_buffer(host_build *b, const char *macro, const char *sampler) {
    frag_host_add_target(b, (frag_target){sampler, FRAG_RGBA32F, .persistence = FRAG_PERSISTENT},
                         blocky);
    draw(b, frag_viewer_glsl(b, VIEWER_CAMERA, macro), sampler);
}

static void describe_camera(host_build *b) {
    static const double zero[] = {0};
    GLSL_PUSH(b->context, b->params,
              (frag_param){"scene.yaw", "degrees that the camera stands to the right",
                           FRAG_PARAM_FLOAT, 1, .initial = zero, .role = FRAG_ROLE_SCENE});
}

void frag_viewer_add_scene(host_build *b, const char *target) {
    static const char nothing[] = "void main() { gl_FragColor = vec4(0); }";
    if (!b->has_vertex) {
        b->glsl.vertex = (frag_glsl_source){GLSL_HOSTS_VERTEX_SHADER, .text = usual_vertex_shader};
        frag_source_scan(b->context, &b->vertex,
                         (glsl_source){b->glsl.vertex.name, usual_vertex_shader,
                                       .size = sizeof usual_vertex_shader - 1});
    }
    describe_camera(b);
    add_g_buffer(
        b, (frag_target){"u_lightShadowMap", FRAG_DEPTH32F, .width = SHADOW_SIDE, SHADOW_SIDE},
        clamped, VIEWER_LIGHT, nothing);
    add_g_buffer(b, (frag_target){"u_sceneDepth", .format = FRAG_DEPTH32F}, clamped, VIEWER_CAMERA,
                 nothing);
    add_g_buffer(b, (frag_target){"u_sceneNormal", .format = FRAG_RGBA32F}, blocky, VIEWER_CAMERA,
                 "in vec3 v_normal; void main() { gl_FragColor = vec4(normalize(mat3(camera_view_) "
                 "* v_normal), 1); }");
    add_g_buffer(b, (frag_target){"u_scenePosition", .format = FRAG_RGBA32F}, blocky, VIEWER_CAMERA,
                 "in vec4 v_position; void main() { gl_FragColor = camera_view_ * v_position; }");
    frag_viewer_for_each(b, "SCENE_BUFFER", "u_sceneBuffer", add_scene_buffer);
    draw(b, frag_viewer_glsl(b, VIEWER_CAMERA, NULL), target);
}
