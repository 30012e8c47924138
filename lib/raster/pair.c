/* A GLSL pair with the mesh that it draws. The camera's and the draw's settings follow the uniforms
 * as parameters, so they are listed, set and animated like any other. */
#include "raster/pair.h"

#include "core/error.h"
#include "core/util.h"
#include "raster/raster.h"

#include <softfrag/camera.h>
#include <softfrag/lanes/batch.h>

#include <stdlib.h>
#include <string.h>

typedef struct settings {
    float yaw, pitch, spin, zoom;
    frag_cull cull;
    frag_depth depth;
    frag_blend blend;
    frag_vec4 background;
    frag_primitive draw;
    int instances;
    float point_size, line_width, clear_depth;
    frag_vec4 constants[FRAG_MAX_ATTRIBUTES]; /* for attributes that the mesh does not have */
} settings;

#define SETTING(member, kind, size, text, ...) \
    { "scene." #member, text, FRAG_PARAM_##kind, size, offsetof(settings, member), __VA_ARGS__ }

enum { CAMERA_SETTINGS = 4 };

static const frag_param setting_params[] = {
    SETTING(yaw, FLOAT, 1, "degrees that the camera stands to the right",
            .initial = (const double[]){30}),
    SETTING(pitch, FLOAT, 1, "degrees that it stands above", .initial = (const double[]){20}),
    SETTING(spin, FLOAT, 1, "degrees a second added to the yaw", .initial = NULL),
    SETTING(zoom, FLOAT, 1, "magnification", 0.001, 1000, .initial = (const double[]){1}),
    SETTING(cull, CHOICE, 1, "the faces to leave out", .choices = "none|back|front"),
    SETTING(depth, CHOICE, 1, "the depth test",
            .choices = "less|lequal|off|greater|gequal|equal|notequal|always|never"),
    SETTING(blend, CHOICE, 1, "how alpha is used", .choices = "none|alpha|add"),
    SETTING(background, FLOAT, 4, "colour and alpha where nothing is drawn", .initial = NULL),
    SETTING(clear_depth, FLOAT, 1, "the depth where nothing is drawn", 0, 1,
            .initial = (const double[]){1}),
    SETTING(draw, CHOICE, 1, "the faces, their edges or the vertices",
            .choices = "triangles|lines|points"),
    SETTING(instances, INT, 1, "how many times it is drawn", 1, FRAG_MAX_TRIANGLES,
            .initial = (const double[]){1}),
    SETTING(point_size, FLOAT, 1, "in pixels, unless the shader sets it", 1, FRAG_MAX_POINT_SIZE,
            .initial = (const double[]){1}),
    SETTING(line_width, FLOAT, 1, "in pixels", 1, FRAG_MAX_POINT_SIZE,
            .initial = (const double[]){1}),
};

typedef struct pair_scene {
    frag_shader shader;
    const frag_shader *pair;
    const frag_mesh *mesh;
    size_t settings_at; /* in the parameters, after the pair's */
    frag_stage_input constants[FRAG_MAX_ATTRIBUTES];
    int constant_count, constant_columns;
    double identities[4 * FRAG_MAX_ATTRIBUTES];
    frag_param params[];
} pair_scene;

typedef struct frame_state {
    frag_raster *raster; /* must be first */
    _Alignas(max_align_t) char uniforms[];
} frame_state;

/* In the order of a strip, so that a shader that makes its own corners from gl_VertexID works. */
static const frag_mesh quad = {4,
                               2,
                               (frag_vec3[]){{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}},
                               (frag_vec3[]){{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
                               (frag_vec2[]){{0, 0}, {1, 0}, {0, 1}, {1, 1}},
                               .indices = (uint32_t[]){0, 1, 2, 2, 1, 3},
                               .hidden_sides = (uint8_t[]){2, 1}};

static frag_camera camera_for(const pair_scene *s, const settings *set, const frag_frame *frame) {
    if (s->mesh == &quad)
        return (frag_camera){frag_mat4_identity(), frag_mat4_identity(), frag_mat4_identity()};
    frag_camera camera = frag_camera_framing(s->mesh, (float)frame->width / (float)frame->height,
                                             set->yaw + set->spin * frame->time, set->pitch);
    camera.projection = frag_mat4_multiply(frag_mat4_scaling((frag_vec3){set->zoom, set->zoom, 1}),
                                           camera.projection);
    return camera;
}

static bool is_all_zeros(const frag_param *p, const char *params) {
    for (int i = 0; i < p->count; i++)
        if (((const float *)(params + p->offset))[i] != 0) return false;
    return true;
}

/* A uniform that the user or the shader gave a value keeps it. */
static void bind_camera(const frag_shader *pair, const frag_camera *camera, const char *given,
                        char *bound) {
    memcpy(bound, given, pair->params_size);
    frag_camera_bind(camera, pair, bound);
    for (const frag_param *p = pair->params; p < pair->params + pair->param_count; p++)
        if (p->type == FRAG_PARAM_FLOAT && !is_all_zeros(p, given))
            memcpy(bound + p->offset, given + p->offset, (size_t)p->count * sizeof(float));
}

/* A shader with no attributes may hold its own triangles, in an array of their corners. */
static bool lists_triangles(const pair_scene *s) {
    const frag_vertex_stage *stage = s->pair->vertex;
    return s->mesh == &quad && !stage->input_count && stage->listed_vertices > quad.vertex_count &&
           stage->listed_vertices % 3 == 0;
}

static frag_status prepare(frag_setup *setup, frag_error *error) {
    const pair_scene *s = setup->job->shader->data;
    const settings *set = (const settings *)((const char *)setup->params + s->settings_at);
    frame_state *state = setup->state;
    frag_camera camera = camera_for(s, set, setup->frame);
    bind_camera(s->pair, &camera, setup->params, state->uniforms);

    frag_attribute constants[FRAG_MAX_ATTRIBUTES];
    for (int i = 0, column = 0; i < s->constant_count; i++) {
        const frag_stage_input input = s->constants[i];
        constants[i] = (frag_attribute){input.name, (const float *)&set->constants[column],
                                        input.size, .constant = true};
        column += frag_int_max(input.columns, 1);
    }
    frag_draw draw = {.mesh = s->mesh,
                      .attributes = constants,
                      .attribute_count = s->constant_count,
                      .shader = s->pair,
                      .params = state->uniforms,
                      .cull = set->cull,
                      .depth = set->depth,
                      .blend = set->blend,
                      .primitive = set->draw,
                      .instance_count = set->instances,
                      .point_size = set->point_size,
                      .line_width = set->line_width};
    if (lists_triangles(s)) {
        draw.mesh = NULL;
        draw.vertex_count = draw.index_count = s->pair->vertex->listed_vertices;
    }
    const frag_scene whole = {&draw, 1, set->background, .clear_depth = &set->clear_depth};
    return frag_raster_create(&state->raster, &whole, setup, error);
}

static void add_param(pair_scene *s, frag_role role, frag_param param) {
    param.role = role;
    param.offset += s->settings_at;
    s->params[s->shader.param_count++] = param;
}

/* A matrix starts as the identity. */
static void add_constant(pair_scene *s, frag_stage_input input, const double *vector) {
    const double *initial = vector;
    if (input.columns) {
        double *identity = &s->identities[4 * s->constant_columns];
        const int rows = input.size / input.columns;
        for (int i = 0; i < input.size; i++) identity[i] = i / rows == i % rows;
        initial = identity;
    }
    const size_t offset =
        offsetof(settings, constants) + (size_t)s->constant_columns * sizeof(frag_vec4);
    add_param(s, FRAG_ROLE_ATTRIBUTE,
              (frag_param){input.name, "an attribute, the same at every vertex", FRAG_PARAM_FLOAT,
                           input.size, offset, .initial = initial, .columns = input.columns});
    s->constants[s->constant_count++] = input;
    s->constant_columns += frag_int_max(input.columns, 1);
}

/* As in OpenGL, an attribute without an array has one value. It is never meant for the position. */
static frag_status add_attributes(pair_scene *s, const char *vertex_name, frag_error *error) {
    static const double usual[] = {0, 0, 0, 1}, white[] = {1, 1, 1, 1};
    const char *unknown = NULL;
    bool placed = false;
    for (int i = 0; i < s->pair->vertex->input_count; i++) {
        frag_stage_input input = s->pair->vertex->inputs[i];
        frag_attribute fed = frag_mesh_attribute(s->mesh, input.name);
        placed |= fed.values == (const float *)s->mesh->positions;
        if (fed.values && !fed.constant) continue;
        if (!fed.values && !unknown && !input.columns) unknown = input.name;
        add_constant(s, input, fed.values ? white : usual);
    }
    if (placed || !unknown) return FRAG_OK;
    return frag_fail_hinting(
        error, FRAG_ERROR_ARGUMENT, FRAG_HINT_POSITION, unknown,
        "%s: no attribute has a usual name for the position, such as aPosition",
        vertex_name ? vertex_name : "the vertex shader");
}

static void add_uniforms(pair_scene *s) {
    for (int i = 0; i < s->pair->param_count; i++) {
        frag_param *param = &s->params[s->shader.param_count++];
        *param = s->pair->params[i];
        if (frag_camera_supplies(param)) param->role = FRAG_ROLE_CAMERA;
    }
}

/* The quad has no camera, and by default no depth test. */
static void add_settings(pair_scene *s) {
    static const double no_test[] = {FRAG_DEPTH_OFF};
    for (int i = s->mesh == &quad ? CAMERA_SETTINGS : 0; i < FRAG_COUNT(setting_params); i++) {
        frag_param param = setting_params[i];
        if (s->mesh == &quad && param.offset == offsetof(settings, depth)) param.initial = no_test;
        add_param(s, FRAG_ROLE_SCENE, param);
    }
}

static void describe(pair_scene *s) {
    const frag_shader *pair = s->pair;
    s->settings_at = frag_round_up(pair->params_size, sizeof(frag_vec4));
    s->shader = (frag_shader){.version = FRAG_SHADER_VERSION,
                              .name = pair->name,
                              .flags = FRAG_SHADER_SCENE,
                              .params = s->params,
                              .params_size = s->settings_at + sizeof(settings),
                              .state_size = sizeof(frame_state) + pair->params_size,
                              .data = s,
                              .prepare = prepare,
                              .release = frag_release_raster_state,
                              .shade[FRAG_ISA_PORTABLE] = frag_shade_raster_state};
}

frag_status frag_pair_shader(frag_program *program, const frag_shader *pair, const frag_mesh *mesh,
                             const char *vertex_name, const frag_shader **shader,
                             frag_error *error) {
    int most = pair->param_count + FRAG_COUNT(setting_params) + FRAG_MAX_ATTRIBUTES;
    pair_scene *s = calloc(1, sizeof *s + (size_t)most * sizeof *s->params);
    if (!s) return frag_fail_memory(error);
    FRAG_TRY(frag_program_own(program, (frag_resource){s, free, .pinned = true}, error));
    s->pair = pair, s->mesh = mesh ? mesh : &quad;
    describe(s);
    add_uniforms(s);
    add_settings(s);
    FRAG_TRY(add_attributes(s, vertex_name, error));
    *shader = &s->shader;
    return FRAG_OK;
}
