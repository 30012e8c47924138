/* glslViewer's uniforms and macros: a camera that orbits the mesh, and one light. */
#include "hosts/glslviewer/viewer.h"

#include "core/util.h"
#include "system/text.h"

#include <math.h>

/* The field of view is glslViewer's, which takes its 45 degrees for radians. */
static const char camera[] =
    "struct Orbit_ { float yaw, pitch, spin, zoom; };\n"
    "uniform Orbit_ scene = Orbit_(0.0, 0.0, 0.0, 1.0);\n"
    "const float near_ = 0.01, far_ = 1000.0, exposure_ = 2.60417e-5;\n"
    "vec3 orbit_() {\n"
    "    float yaw = radians(scene.yaw + scene.spin * iTime);\n"
    "    float pitch = radians(clamp(scene.pitch, -89.0, 89.0));\n"
    "    return 2.0 * area_ * vec3(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch));\n"
    "}\n"
    "mat4 look_at_(vec3 eye, vec3 target) {\n"
    "    vec3 back = normalize(eye - target), right = normalize(cross(vec3(0, 1, 0), back));\n"
    "    mat3 turn = transpose(mat3(right, cross(back, right), back));\n"
    "    return mat4(turn[0], 0, turn[1], 0, turn[2], 0, turn * -eye, 1);\n"
    "}\n"
    "mat4 perspective_() {\n"
    "    float y = 1.79259098 * scene.zoom, x = y * iResolution.y / iResolution.x;\n"
    "    float range = near_ - far_;\n"
    "    return mat4(x, 0, 0, 0, 0, y, 0, 0, 0, 0, (far_ + near_) / range, -1,\n"
    "                0, 0, 2.0 * far_ * near_ / range, 0);\n"
    "}\n"
    "mat4 light_view_(vec3 light) { return look_at_(normalize(light), vec3(0)); }\n"
    "const mat4 light_projection_ = mat4(0.5 / area_, 0, 0, 0, 0, 0.5 / area_, 0, 0,\n"
    "                                    0, 0, -1.0 / (6.0 * area_), 0, 0, 0, -1.0 / 3.0, 1);\n"
    "const mat4 to_texture_ = mat4(.5, 0, 0, 0, 0, .5, 0, 0, 0, 0, .5, 0, .5, .5, .5, 1);\n";

static const host_name uniforms[] = {
    {"float", "u_sceneFps", "iFrameRate"},
    {"float", "u_sceneMs", "1000.0 * iTimeDelta"},
    {"uniform float", "u_pixelDensity", "1.0"},
    {"uniform mat3", "u_view2d", "mat3(1)"},
    {"uniform vec3", "u_cameraTarget", "center_"},
    {"vec3", "u_camera", "u_cameraTarget + orbit_()"},
    {"float", "u_cameraDistance", "distance(u_camera, u_cameraTarget)"},
    {"float", "u_cameraNearClip", "near_"},
    {"float", "u_cameraFarClip", "far_"},
    {"float", "u_cameraFov", "45.0"},
    {"bool", "u_cameraChange", "iFrame == 0 || scene.spin != 0.0"},
    {"uniform float", "u_cameraExposure", "exposure_"},
    {"uniform float", "u_cameraEv100", "14.9658"},
    {"uniform float", "u_cameraAperture", "16.0"},
    {"uniform float", "u_cameraShutterSpeed", "1.0 / 125.0"},
    {"uniform float", "u_cameraSensitivity", "100.0"},
    {"uniform float", "u_iblLuminance", "30000.0 * exposure_"},
    {"uniform vec3", "u_light", "vec3(0, sun_, sun_)"},
    {"uniform vec3", "u_lightColor", "vec3(1)"},
    {"uniform float", "u_lightIntensity", "1.0"},
    {"mat4", "u_lightMatrix", "to_texture_ * light_projection_ * light_view_(u_light)"},
    {"mat4", "camera_view_", "look_at_(u_camera, u_cameraTarget)"},
    {"mat4", "u_viewMatrix",
     "CANVAS_ ? mat4(1) : VIEW_ == 2 ? light_view_(u_light) : camera_view_"},
    {"mat4", "u_projectionMatrix",
     "CANVAS_ ? mat4(1) : VIEW_ == 2 ? light_projection_ : perspective_()"},
    {"mat4", "u_inverseViewMatrix", "inverse(camera_view_)"},
    {"mat4", "u_inverseProjectionMatrix", "inverse(perspective_())"},
    {"mat3", "u_normalMatrix", "mat3(camera_view_)"},
    {"mat4", "u_modelMatrix", "mat4(1)"},
    {"vec3", "u_model", "vec3(VIEW_ == 0)"},
    {"mat4", "u_modelViewProjectionMatrix",
     "VIEW_ == 0 ? mat4(1) : u_projectionMatrix * u_viewMatrix"},
    {0},
};
_Static_assert(VIEWER_FLAT == 0 && VIEWER_LIGHT == 2, "the values of VIEW_");

/* The outputs of glslViewer's vertex shader for a full frame. Those that it lacks read as zeros. */
static const host_name flat_inputs[] = {
    {"vec2", "v_texcoord", "gl_FragCoord.xy / iResolution.xy"},
    {"vec4", "v_position", "vec4(2.0 * v_texcoord - 1.0, 0, 1)"},
    {"vec3", "v_normal", "vec3(0)"},
    {"vec4", "v_color", "vec4(0)"},
    {"vec4", "v_lightCoord", "vec4(0)"},
    {"vec2", "u_pixel", "1.0 / iResolution.xy"},
    {0},
};

viewer_bounds frag_viewer_bounds(const frag_mesh *mesh) {
    if (!mesh || !mesh->vertex_count) return (viewer_bounds){.area = 1};
    frag_vec3 low = mesh->positions[0], high = low;
    for (const frag_vec3 *p = mesh->positions; p < mesh->positions + mesh->vertex_count; p++) {
        low = (frag_vec3){fminf(low.x, p->x), fminf(low.y, p->y), fminf(low.z, p->z)};
        high = (frag_vec3){fmaxf(high.x, p->x), fmaxf(high.y, p->y), fmaxf(high.z, p->z)};
    }
    const float farther = fmaxf(low.x * low.x + low.y * low.y + low.z * low.z,
                                high.x * high.x + high.y * high.y + high.z * high.z);
    return (viewer_bounds){{low.x / 2 + high.x / 2, low.y / 2 + high.y / 2, low.z / 2 + high.z / 2},
                           fminf(fmaxf(0.5f, sqrtf(farther)), 1e30f),
                           low.y};
}

static frag_decimal text_of(float value) { return frag_decimal_of((double)value, 9); }

/* The canvas is the picture's pass when there is no mesh. Other flat passes get the camera's view
 * and projection. */
static const char *scene_constants(const host_build *b, viewer_view view, bool is_canvas) {
    const viewer_bounds bounds = frag_viewer_bounds(b->options->mesh);
    return HOST_TEXT(b,
                     "const int VIEW_ = %d;\nconst bool CANVAS_ = bool(%d);\n"
                     "const vec3 center_ = vec3(%s, %s, %s);\n"
                     "const float area_ = float(%s), sun_ = %s;\n",
                     (int)view, is_canvas, text_of(bounds.center.x).text,
                     text_of(bounds.center.y).text, text_of(bounds.center.z).text,
                     text_of(bounds.area).text, b->options->mesh ? "10.0 * area_" : "1000.0");
}

/* NAMEResolution is the size of the image NAME. The compiler supplies those of u_tex0 to 3. */
static const char *image_sizes(const host_build *b) {
    const char *text = "";
    for (int i = 0; i < b->source.declarations.count && i < HOST_MAX_INPUTS; i++) {
        const host_declaration *image = &b->source.declarations.items[i];
        if (strcmp(image->type, "sampler2D") != 0 || frag_uniform_role(image->name, NULL)) continue;
        const char *size = HOST_TEXT(b, "%sResolution", image->name);
        if (frag_source_declares(&b->source, size) && !frag_host_is_set(b, size) &&
            frag_source_declares(&b->source, image->name) == image)
            text = HOST_TEXT(b, "%suniform sampler2D %s;\nvec2 %s = vec2(textureSize(%s, 0));\n",
                             text, image->name, size, image->name);
    }
    return text;
}

static frag_glsl with_macros(const host_build *b, viewer_view view) {
    static const char *const of_mesh[] = {"MODEL_VERTEX_POSITION=v_position",
                                          "MODEL_VERTEX_NORMAL=v_normal",
                                          "MODEL_PRIMITIVE_TRIANGLES"};
    frag_glsl glsl = frag_host_define(b, b->glsl, "GLSLVIEWER=352");
    glsl = frag_host_define(b, glsl, "MODEL_VERTEX_TEXCOORD=v_texcoord");
    if (frag_source_declares(&b->source, "u_cubeMap"))
        glsl = frag_host_define(b, glsl, "SCENE_CUBEMAP=u_cubeMap");
    if (frag_source_declares(&b->source, "u_SH"))
        glsl = frag_host_define(b, glsl, "SCENE_SH_ARRAY=u_SH");
    if (b->options->mesh) {
        glsl = frag_host_define(b, glsl, "LIGHT_SHADOWMAP=u_lightShadowMap");
        glsl = frag_host_define(b, glsl, "LIGHT_SHADOWMAP_SIZE=2048.0");
    }
    const frag_mesh *mesh = view == VIEWER_FLAT ? NULL : b->options->mesh;
    for (int i = 0; i < FRAG_COUNT(of_mesh) && mesh; i++)
        glsl = frag_host_define(b, glsl, of_mesh[i]);
    return mesh && mesh->colors ? frag_host_define(b, glsl, "MODEL_VERTEX_COLOR=v_color") : glsl;
}

frag_glsl frag_viewer_glsl(const host_build *b, viewer_view view, const char *macro) {
    frag_glsl glsl = with_macros(b, view);
    if (macro) glsl = frag_host_define(b, glsl, macro);
    const char *names = frag_host_declare(b, uniforms);
    const bool is_canvas = view == VIEWER_FLAT && !macro;
    if (*names) names = HOST_TEXT(b, "%s%s%s", scene_constants(b, view, is_canvas), camera, names);
    glsl.vertex_prelude = HOST_TEXT(b, "%s%s", names, frag_viewer_declare_harmonics(b));
    const bool has_vertex = view != VIEWER_FLAT || (is_canvas && b->has_vertex);
    if (!has_vertex) glsl.vertex = (frag_glsl_source){0};
    glsl.prelude = HOST_TEXT(b, "%s%s%s%s", glsl.prelude, glsl.vertex_prelude, image_sizes(b),
                             has_vertex ? "" : frag_host_declare(b, flat_inputs));
    return glsl;
}
