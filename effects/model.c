/* A mesh with its materials, lit and framed. What is solid is drawn first, and then what is
 * translucent, a triangle at a time from the back to the front. */
#include "model/paint.h"

#include <softfrag/camera.h>
#include <softfrag/error.h>
#include <softfrag/lanes/table.h>

#include <stdlib.h>
#include <string.h>

typedef frag_model_params params;

static const char icosahedron[] =
    "v -1 1.618 0\nv 1 1.618 0\nv -1 -1.618 0\nv 1 -1.618 0\nv 0 -1 1.618\nv 0 1 1.618\n"
    "v 0 -1 -1.618\nv 0 1 -1.618\nv 1.618 0 -1\nv 1.618 0 1\nv -1.618 0 -1\nv -1.618 0 1\ns off\n"
    "f 1 12 6\nf 1 6 2\nf 1 2 8\nf 1 8 11\nf 1 11 12\nf 2 6 10\nf 6 12 5\nf 12 11 3\nf 11 8 7\n"
    "f 8 2 9\nf 4 10 5\nf 4 5 3\nf 4 3 7\nf 4 7 9\nf 4 9 10\nf 5 10 6\nf 3 5 12\nf 7 3 11\n"
    "f 9 7 8\nf 10 9 2\n";

static const frag_material clay = {"", .diffuse = {0.8f, 0.8f, 0.8f},
                                   .specular = {0.2f, 0.2f, 0.2f}, .shininess = 40, .opacity = 1};
/* A mesh with colours of its own shows them as they are. */
static const frag_material bare = {"", .diffuse = {1, 1, 1}, .opacity = 1};

/* A translucent triangle. */
typedef struct sorted_triangle {
    float depth;
    int triangle;
    const frag_material *material;
} sorted_triangle;

/* What a draw points to. */
typedef struct draw_data {
    frag_group group;
    model_paint paint;
} draw_data;

/* One frame's draws, while they are built. */
typedef struct builder {
    const params *given;
    frag_mesh mesh;
    frag_group whole; /* for a mesh with no groups */
    frag_mat4 to_view, normal_to_view, projection;
    sorted_triangle *order;
    frag_mesh sorted; /* the mesh with only its translucent triangles, in that order */
    frag_draw *draws;
    draw_data *data;
    int draw_count;
} builder;

typedef struct model_state {
    frag_raster *raster;
    frag_mesh own;     /* the icosahedron */
    uint32_t *indices; /* of the sorted triangles */
} model_state;

static frag_vec4 place(int vertex, const frag_frame *frame, void *user, float *varyings) {
    (void)frame;
    const builder *s = user;
    const frag_mesh *mesh = &s->mesh;
    const frag_vec4 position = frag_mat4_apply(&s->to_view, mesh->positions[vertex], 1);
    const frag_vec4 normal = mesh->normals
                                 ? frag_mat4_apply(&s->normal_to_view, mesh->normals[vertex], 0)
                                 : (frag_vec4){0, 0, 1, 0};
    memcpy(varyings + MODEL_POSITION, &position, sizeof(frag_vec3));
    memcpy(varyings + MODEL_NORMAL, &normal, sizeof(frag_vec3));
    if (mesh->texcoords) memcpy(varyings + MODEL_UV, mesh->texcoords + vertex, sizeof(frag_vec2));
    memcpy(varyings + MODEL_COLOR, mesh->colors ? mesh->colors + vertex : &bare.diffuse,
           sizeof(frag_vec3));
    return frag_mat4_apply(&s->projection, (frag_vec3){position.x, position.y, position.z}, 1);
}

static const frag_material *material_of(const builder *s, const frag_group *group) {
    return group->material ? group->material : s->mesh.colors ? &bare : &clay;
}

static bool is_solid(const frag_material *m) {
    const frag_texture *picture = m->diffuse_map.texture;
    return m->opacity >= MODEL_SOLID && !m->opacity_map.texture &&
           (!picture || picture->shape.opaque);
}

/* Draws that follow each other with one material share their parameters, and so their batches. */
static void add_draw(builder *s, frag_group group, bool translucent) {
    const frag_material *material = material_of(s, &group);
    const int at = s->draw_count++;
    s->data[at] =
        (draw_data){group, {material, s->given->scene.draw == FRAG_TRIANGLES, translucent}};
    const model_paint *paint = &s->data[at].paint, *before = at ? s->draws[at - 1].params : NULL;
    if (before && before->material == material && before->translucent == translucent)
        paint = before;
    s->draws[at] =
        (frag_draw){translucent ? &s->sorted : &s->mesh,
                    .place = place,
                    .varying_count = MODEL_VARYINGS,
                    .shader = is_solid(material) ? &frag_model_solid_painter : &frag_model_painter,
                    .params = paint,
                    .user = s,
                    .cull = s->given->scene.cull,
                    .keep_depth = translucent,
                    .blend = translucent ? FRAG_BLEND_ALPHA : FRAG_BLEND_NONE,
                    .primitive = s->given->scene.draw,
                    .group = s->mesh.indices ? &s->data[at].group : NULL,
                    .point_size = s->given->scene.point_size,
                    .line_width = s->given->scene.line_width};
}

static int furthest_first(const void *a, const void *b) {
    const sorted_triangle *x = a, *y = b;
    return x->depth != y->depth ? (x->depth < y->depth ? -1 : 1) : x->triangle - y->triangle;
}

static float depth_of(const builder *s, int triangle) {
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum +=
            frag_mat4_apply(&s->to_view, s->mesh.positions[s->mesh.indices[3 * triangle + i]], 1).z;
    return sum == sum ? sum : 0;
}

static frag_status sort_translucent(builder *s, model_state *state, frag_error *error) {
    const frag_mesh *mesh = &s->mesh;
    const frag_group *const end = mesh->groups ? mesh->groups + mesh->group_count : NULL;
    size_t count = 0;
    for (const frag_group *g = mesh->groups; g != end; g++)
        if (!is_solid(material_of(s, g))) count += (size_t)g->triangle_count;
    s->sorted = *mesh, s->sorted.triangle_count = (int)count;
    s->sorted.indices = state->indices = calloc(count + 1, 3 * sizeof *state->indices);
    s->sorted.hidden_sides = calloc(count + 1, 1);
    sorted_triangle *next = s->order = calloc(count + 1, sizeof *s->order);
    if (!state->indices || !s->sorted.hidden_sides || !s->order) return frag_fail_memory(error);
    for (const frag_group *g = mesh->groups; g != end; g++)
        for (int i = 0; i < g->triangle_count && !is_solid(material_of(s, g)); i++)
            *next++ = (sorted_triangle){depth_of(s, g->first_triangle + i), g->first_triangle + i,
                                        g->material};
    qsort(s->order, count, sizeof *s->order, furthest_first);
    for (size_t i = 0; i < count; i++) {
        const size_t from = (size_t)s->order[i].triangle;
        memcpy(state->indices + 3 * i, mesh->indices + 3 * from, 3 * sizeof *mesh->indices);
        if (mesh->hidden_sides) s->sorted.hidden_sides[i] = mesh->hidden_sides[from];
    }
    return FRAG_OK;
}

/* How many sorted triangles from this one on have one material. */
static int run_length(const builder *s, int first) {
    int end = first + 1;
    while (end < s->sorted.triangle_count && s->order[end].material == s->order[first].material)
        end++;
    return end - first;
}

static frag_status add_draws(builder *s, frag_error *error) {
    size_t most = (size_t)s->mesh.group_count;
    for (int i = 0; i < s->sorted.triangle_count; i += run_length(s, i)) most++;
    s->draws = calloc(most, sizeof *s->draws), s->data = calloc(most, sizeof *s->data);
    if (!s->draws || !s->data) return frag_fail_memory(error);
    for (int i = 0; i < s->mesh.group_count; i++)
        if (material_of(s, s->mesh.groups + i)->opacity >= MODEL_SOLID)
            add_draw(s, s->mesh.groups[i], false);
    for (int i = 0, count; i < s->sorted.triangle_count; i += count) {
        count = run_length(s, i);
        add_draw(s, (frag_group){"", s->order[i].material, i, count, 0, s->mesh.vertex_count},
                 true);
    }
    return FRAG_OK;
}

static void set_camera(builder *s, const frag_frame *frame) {
    const params *p = s->given;
    const frag_camera camera =
        frag_camera_framing(&s->mesh, (float)frame->width / (float)frame->height,
                            p->scene.yaw + p->scene.spin * frame->time, p->scene.pitch);
    s->to_view = frag_mat4_multiply(camera.view, camera.model), s->normal_to_view = camera.view;
    s->projection = frag_mat4_multiply(
        frag_mat4_scaling((frag_vec3){p->scene.zoom, p->scene.zoom, 1}), camera.projection);
}

static frag_status build(builder *s, frag_setup *setup, frag_error *error) {
    model_state *state = setup->state;
    if (!s->given->mesh)
        FRAG_TRY(frag_mesh_parse(&state->own, icosahedron, sizeof icosahedron - 1, NULL, error));
    s->mesh = s->given->mesh ? *s->given->mesh : state->own;
    if (!s->mesh.positions || (!s->mesh.indices && s->mesh.triangle_count))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "the model's mesh needs positions and indices");
    s->whole = (frag_group){"", NULL, 0, s->mesh.triangle_count, 0, s->mesh.vertex_count};
    if (s->mesh.group_count < 1) s->mesh.groups = &s->whole, s->mesh.group_count = 1;
    set_camera(s, setup->frame);
    FRAG_TRY(sort_translucent(s, state, error));
    FRAG_TRY(add_draws(s, error));
    const frag_scene scene = {s->draws, s->draw_count, .background = s->given->scene.background};
    return frag_raster_create(&state->raster, &scene, setup, error);
}

static void release(void *memory) {
    model_state *state = memory;
    frag_raster_free(state->raster);
    frag_mesh_free(&state->own);
    free(state->indices);
}

static frag_status prepare(frag_setup *setup, frag_error *error) {
    builder s = {.given = setup->params};
    const frag_status status = build(&s, setup, error);
    free(s.order), free(s.sorted.hidden_sides), free(s.draws), free(s.data);
    if (status != FRAG_OK) release(setup->state);
    return status;
}

static frag_status shade(const frag_tile *tile, frag_error *error) {
    return frag_raster_shade(((const model_state *)tile->state)->raster, tile, error);
}

const frag_shader frag_model = {
    FRAG_SHADER_VERSION,
    .name = "model",
    .summary = "An OBJ model, lit and textured",
    .flags = FRAG_SHADER_SCENE | FRAG_SHADER_SRGB,
    .state_size = sizeof(model_state),
    .prepare = prepare,
    .release = release,
    .shade[FRAG_ISA_PORTABLE] = shade,
    FRAG_PARAMS(
        {"mesh", "the model, with its MTL files beside it; else an icosahedron", FRAG_PARAM_MESH, 1,
         offsetof(params, mesh), .role = FRAG_ROLE_MODEL},
        FRAG_PARAM(scene.yaw, "degrees that the camera stands to the right", 0, 0, 30),
        FRAG_PARAM(scene.pitch, "degrees that it stands above", 0, 0, 20),
        FRAG_PARAM(scene.spin, "degrees a second added to the yaw", 0, 0, 0),
        FRAG_PARAM(scene.zoom, "magnification", 0.001, 1000, 1),
        FRAG_CHOICE(scene.cull, "the faces to leave out", "none|back|front"),
        FRAG_CHOICE(scene.draw, "the faces, their edges or the vertices", "triangles|lines|points"),
        FRAG_PARAM(scene.point_size, "in pixels", 1, FRAG_MAX_POINT_SIZE, 1),
        FRAG_PARAM(scene.line_width, "in pixels", 1, FRAG_MAX_POINT_SIZE, 1),
        FRAG_PARAM(scene.background, "colour and alpha where nothing is drawn", 0, 0, 0)),
};
