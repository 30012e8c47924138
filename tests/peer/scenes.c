#include "scenes.h"

#include <math.h>
#include <stdio.h>

#define LIT_VERTEX(declaration, statement)         \
    "#version 300 es\n"                            \
    "uniform mat4 uMVPMatrix;\n"                   \
    "uniform mat3 uNormalMatrix;\n"                \
    "in vec3 aPosition, aNormal;\n"                \
    "in vec2 aTexCoord;\n"                         \
    "out vec3 normal;\n"                           \
    "out vec2 uv;\n" declaration "void main() {\n" \
    "    normal = uNormalMatrix * aNormal;\n"      \
    "    uv = aTexCoord;\n"                        \
    "    gl_Position = uMVPMatrix * vec4(aPosition, 1.0);\n" statement "}\n"

#define LIT_FRAGMENT(alpha_declaration)                                                           \
    "#version 300 es\n"                                                                           \
    "precision highp float;\n"                                                                    \
    "uniform highp sampler2D uTexture;\n"                                                         \
    "in vec3 normal;\n"                                                                           \
    "in vec2 uv;\n" alpha_declaration "out vec4 color;\n"                                         \
    "void main() {\n"                                                                             \
    "    vec3 n = normalize(gl_FrontFacing ? normal : -normal);\n"                                \
    "    float diffuse = max(dot(n, vec3(0.48, 0.6, 0.64)), 0.0);\n"                              \
    "    float shine = pow(max(dot(n, vec3(0.265, 0.331, 0.905)), 0.0), 32.0);\n"                 \
    "    color = vec4(texture(uTexture, uv).rgb * (0.2 + 0.8 * diffuse) + 0.3 * shine, alpha);\n" \
    "}\n"

static const char lit_vertex[] = LIT_VERTEX("", "");
static const char lit_fragment[] = LIT_FRAGMENT("const float alpha = 1.0;\n");

static const char numbered_vertex[] =
    LIT_VERTEX("flat out float alpha;\n", "alpha = float(1 + gl_VertexID % 251) / 255.0;\n");
static const char numbered_fragment[] = LIT_FRAGMENT("flat in float alpha;\n");

static const char tinted_vertex[] = "#version 100\n"
                                    "attribute vec4 aPosition;\n"
                                    "attribute vec3 aColor;\n"
                                    "attribute vec2 aTexCoord;\n"
                                    "varying vec4 tint;\n"
                                    "void main() {\n"
                                    "    tint = vec4(aColor, aTexCoord.x);\n"
                                    "    gl_Position = aPosition;\n"
                                    "}\n";

static const char tinted_fragment[] = "#version 100\n"
                                      "precision highp float;\n"
                                      "varying vec4 tint;\n"
                                      "void main() { gl_FragColor = tint; }\n";

#define TURN 6.2831853f

/* Makes room for `sheets` grids of quads, and fills in their indices. */
static frag_mesh *make_grids(int sheets, int columns, int rows) {
    uint32_t row = (uint32_t)columns + 1, sheet = row * ((uint32_t)rows + 1);
    size_t count = (size_t)sheets * sheet;
    frag_mesh *mesh = mirror_alloc(1, sizeof *mesh);
    *mesh = (frag_mesh){(int)count,
                        2 * sheets * columns * rows,
                        mirror_alloc(count, sizeof(frag_vec3)),
                        mirror_alloc(count, sizeof(frag_vec3)),
                        mirror_alloc(count, sizeof(frag_vec2)),
                        mirror_alloc(count, sizeof(frag_vec3)),
                        .indices = mirror_alloc(count, 6 * sizeof(uint32_t))};
    uint32_t *next = mesh->indices;
    for (uint32_t i = 0; i < count; i++) {
        if (i % row == row - 1 || i % sheet >= sheet - row) continue;
        *next++ = i, *next++ = i + 1, *next++ = i + row;
        *next++ = i + row, *next++ = i + 1, *next++ = i + row + 1;
    }
    return mesh;
}

const frag_mesh *make_ring(int around, int across) {
    frag_mesh *mesh = make_grids(1, around, across);
    for (int i = 0; i < mesh->vertex_count; i++) {
        int column = i % (around + 1), row = i / (around + 1);
        float u = (float)column / (float)around, v = (float)row / (float)across;
        float a = TURN * (float)(column % around) / (float)around;
        float b = TURN * (float)(row % across) / (float)across;
        float thickness = 0.45f + 0.04f * sinf(5 * a);
        frag_vec3 n = {cosf(a) * cosf(b), sinf(a) * cosf(b), sinf(b)};
        mesh->positions[i] =
            (frag_vec3){cosf(a) + thickness * n.x, sinf(a) + thickness * n.y, thickness * n.z};
        mesh->normals[i] = n;
        mesh->texcoords[i] = (frag_vec2){4 * u, 2 * v};
    }
    return mesh;
}

frag_draw layers_draw(int count) {
    frag_mesh *mesh = make_grids(count, 1, 1);
    for (int i = 0; i < mesh->vertex_count; i++) {
        float t = (float)i;
        mesh->positions[i] = (frag_vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, 0};
        mesh->colors[i] = (frag_vec3){fabsf(sinf(t)), fabsf(sinf(2 * t + 1)), 1.5f * cosf(3 * t)};
        mesh->texcoords[i].x = 0.4f + 0.1f * sinf(5 * t);
    }
    return (frag_draw){mesh, .shader = mirror_compile(tinted_vertex, tinted_fragment),
                       .depth = FRAG_DEPTH_OFF, .blend = FRAG_BLEND_ALPHA};
}

static const frag_texture *make_tiles(frag_filter filter) {
    enum { SIDE = 512 };
    const frag_image image = {mirror_alloc(SIDE * SIDE, 4), SIDE, .height = SIDE};
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        float x = TURN * (float)column / SIDE, y = TURN * (float)row / SIDE;
        float tile = tanhf(4 * sinf(3 * x) * sinf(3 * y));
        uint8_t *texel = (uint8_t *)image.pixels + 4 * i;
        texel[0] = (uint8_t)(160 + 90 * tile), texel[1] = (uint8_t)(140 + 50 * tile + 40 * sinf(x));
        texel[2] = (uint8_t)(130 - 40 * tile + 70 * sinf(y)), texel[3] = 255;
    }
    return mirror_texture(&image, filter);
}

frag_draw lit_draw(const frag_mesh *mesh, const frag_camera *camera, frag_filter filter,
                   bool numbered) {
    const frag_shader *shader = numbered ? mirror_compile(numbered_vertex, numbered_fragment)
                                         : mirror_compile(lit_vertex, lit_fragment);
    void *params = mirror_params(shader, camera);
    mirror_set(shader, params, "uTexture", make_tiles(filter));
    return (frag_draw){mesh, .shader = shader, .params = params};
}

/* From -1 to 1. */
static float next_random(uint32_t *state) {
    *state = *state * 747796405 + 2891336453;
    const uint32_t word = (*state >> ((*state >> 28) + 4) ^ *state) * 277803737;
    return (float)(word >> 8) * 0x1p-23f - 1;
}

loose_vertices scatter(int count, int corners, frag_vec2 reach) {
    const size_t total = (size_t)count * (size_t)corners;
    const loose_vertices v = {mirror_alloc(total, sizeof *v.positions),
                              mirror_alloc(total, sizeof *v.colors),
                              mirror_alloc(total, sizeof *v.sizes)};
    uint32_t state = (uint32_t)total;
    float place[2] = {0}, r[8];
    for (size_t i = 0; i < total; i++) {
        for (int k = 0; k < 2 && i % (size_t)corners == 0; k++) place[k] = next_random(&state);
        for (int k = 0; k < 8; k++) r[k] = next_random(&state);
        const float w = 1.5f + 0.5f * r[3];
        v.positions[i] = (frag_vec4){(place[0] + reach.x * r[0]) * w,
                                     (place[1] + reach.y * r[1]) * w, r[2] * w, w};
        v.colors[i] = (frag_vec4){fabsf(r[4]), fabsf(r[5]), fabsf(r[6]), fabsf(r[7])};
        v.sizes[i] = 2;
    }
    return v;
}

frag_draw loose_draw(loose_vertices v, int count, const char *declarations,
                     const char *statements) {
    static const char vertex[] = "#version 300 es\n"
                                 "in vec4 position, paint; in float size;\n"
                                 "out vec4 tint; flat out vec4 flat_tint;\n"
                                 "void main() {\n"
                                 "    flat_tint = tint = paint;\n"
                                 "    gl_PointSize = size;\n"
                                 "    gl_Position = position;\n"
                                 "}\n";
    char fragment[1024];
    snprintf(fragment, sizeof fragment,
             "#version 300 es\nprecision highp float;\nin vec4 tint; flat in vec4 flat_tint;\n"
             "layout(location = 0) out vec4 color;\n%s\nvoid main() { %s }\n",
             declarations, statements);
    frag_attribute *arrays = mirror_alloc(3, sizeof *arrays);
    arrays[0] = (frag_attribute){"position", (const float *)v.positions, .size = 4};
    arrays[1] = (frag_attribute){"paint", (const float *)v.colors, .size = 4};
    arrays[2] = (frag_attribute){"size", v.sizes, .size = 1};
    return (frag_draw){.vertex_count = count,
                       .attributes = arrays,
                       .attribute_count = 3,
                       .shader = mirror_compile(vertex, fragment)};
}

const frag_mesh *make_cube(void) {
    frag_mesh *mesh = make_grids(6, 1, 1);
    for (int i = 0; i < mesh->vertex_count; i++) {
        const int axis = i / 8;
        const float side = i & 4 ? 1 : -1;
        float p[3], n[3] = {0};
        p[axis] = n[axis] = side, p[(axis + 1) % 3] = i & 1 ? side : -side,
        p[(axis + 2) % 3] = i & 2 ? 1 : -1;
        mesh->positions[i] = (frag_vec3){p[0], p[1], p[2]};
        mesh->normals[i] = (frag_vec3){n[0], n[1], n[2]};
    }
    return mesh;
}

const frag_mat4 *place_cubes(int side) {
    frag_mat4 *places = mirror_alloc((size_t)side * (size_t)side, sizeof *places);
    const float step = 2 / (float)side, size = 0.3f * step;
    for (int i = 0; i < side * side; i++) {
        const int column = i % side, row = i / side;
        const frag_vec3 at = {step * (float)column - 1, 0.1f * sinf(0.1f * (float)i),
                              step * (float)row - 1};
        const frag_mat4 turn = frag_mat4_rotation((frag_vec3){1, 2, 3}, 37 * (float)i);
        places[i] = frag_mat4_multiply(
            frag_mat4_translation(at),
            frag_mat4_multiply(turn, frag_mat4_scaling((frag_vec3){size, size, size})));
    }
    return places;
}

frag_camera field_camera(float aspect) {
    return (frag_camera){frag_mat4_identity(),
                         frag_mat4_look_at((frag_vec3){0, 1.9f, 1.9f}, (frag_vec3){0, 0, 0.15f},
                                           (frag_vec3){0, 1, 0}),
                         frag_mat4_perspective(36, aspect, 0.5f, 10)};
}

frag_draw instanced_draw(int side, float aspect) {
    static const char vertex[] =
        "#version 300 es\n"
        "uniform mat4 uViewProjection;\n"
        "in vec3 aPosition, aNormal; in mat4 place; in vec4 paint;\n"
        "out vec3 normal; flat out vec3 tint;\n"
        "void main() {\n"
        "    normal = mat3(place) * aNormal;\n"
        "    tint = paint.rgb * (0.6 + 0.1 * float(gl_InstanceID % 5));\n"
        "    gl_Position = uViewProjection * (place * vec4(aPosition, 1.0));\n"
        "}\n";
    static const char fragment[] =
        "#version 300 es\n"
        "precision highp float;\n"
        "in vec3 normal; flat in vec3 tint; out vec4 color;\n"
        "void main() {\n"
        "    float diffuse = max(dot(normalize(normal), vec3(0.48, 0.6, 0.64)), 0.0);\n"
        "    color = vec4(tint * (0.2 + 0.8 * diffuse), 1.0);\n"
        "}\n";
    frag_attribute *arrays = mirror_alloc(2, sizeof *arrays);
    arrays[0] = (frag_attribute){"place", (const float *)place_cubes(side), 16, .divisor = 1};
    arrays[1] = (frag_attribute){
        "paint", (const float *)scatter(side * side, 1, (frag_vec2){0}).colors, 4, .divisor = 3};
    const frag_shader *shader = mirror_compile(vertex, fragment);
    const frag_camera camera = field_camera(aspect);
    return (frag_draw){make_cube(),
                       .attributes = arrays,
                       .attribute_count = 2,
                       .shader = shader,
                       .params = mirror_params(shader, &camera),
                       .cull = FRAG_CULL_BACK,
                       .instance_count = side * side};
}

static const char caster_vertex[] =
    "#version 300 es\n"
    "uniform mat4 uLight;\n"
    "in vec3 aPosition;\n"
    "void main() { gl_Position = uLight * vec4(aPosition, 1.0); }\n";
static const char caster_fragment[] = "#version 300 es\nvoid main() {}\n";

static const char receiver_vertex[] =
    LIT_VERTEX("uniform mat4 uLight; out vec3 in_map;\n",
               "in_map = (uLight * vec4(aPosition, 1.0)).xyz * 0.5 + 0.5;\n");
static const char receiver_fragment[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform highp sampler2D uTexture; uniform highp sampler2DShadow uShadow;\n"
    "in vec3 normal, in_map; in vec2 uv; out vec4 color;\n"
    "void main() {\n"
    "    vec3 n = normalize(normal);\n"
    "    float lit = texture(uShadow, in_map);\n"
    "    float diffuse = max(dot(n, vec3(0.48, 0.6, 0.64)), 0.0) * lit;\n"
    "    float shine = pow(max(dot(n, vec3(0.265, 0.331, 0.905)), 0.0), 32.0) * lit;\n"
    "    color = vec4(texture(uTexture, uv).rgb * (0.3 + 0.7 * diffuse) + 0.3 * shine, 1.0);\n"
    "}\n";

static const frag_mesh *make_floor(void) {
    frag_mesh *mesh = make_grids(1, 1, 1);
    for (int i = 0; i < mesh->vertex_count; i++) {
        const frag_vec2 at = {i & 1 ? 3 : -3, i & 2 ? 3 : -3};
        mesh->positions[i] = (frag_vec3){at.x, at.y, -0.8f};
        mesh->normals[i].z = 1, mesh->texcoords[i] = (frag_vec2){at.x / 3, at.y / 3};
    }
    return mesh;
}

void open_shadowed_scene(mirror_pass *shadow, mirror_pass *picture, const frag_mesh *ring) {
    const frag_vec3 up = {0, 0, 1}, middle = {0, 0, -0.3f};
    const frag_mat4 light = frag_mat4_multiply(
        frag_mat4_orthographic(6, 6, 1, 12), frag_mat4_look_at((frag_vec3){3, -1, 5}, middle, up));
    const frag_camera camera = {
        frag_mat4_identity(), frag_mat4_look_at((frag_vec3){0, -2.5f, 3}, middle, up),
        frag_mat4_perspective(42, (float)picture->width / (float)picture->height, 1, 10)};
    const frag_shader *caster = mirror_compile(caster_vertex, caster_fragment);
    const frag_shader *receiver = mirror_compile(receiver_vertex, receiver_fragment);
    void *casting = mirror_params(caster, NULL), *receiving = mirror_params(receiver, &camera);
    frag_draw *draws = mirror_alloc(4, sizeof *draws);
    for (int i = 0; i < 2; i++) {
        const frag_mesh *mesh = i == 0 ? ring : make_floor();
        draws[i] = (frag_draw){mesh, .shader = caster, .params = casting, .cull = FRAG_CULL_BACK,
                               .polygon_offset = {2, 200}};
        draws[2 + i] =
            (frag_draw){mesh, .shader = receiver, .params = receiving, .cull = FRAG_CULL_BACK};
    }
    shadow->scene = (frag_scene){draws, .draw_count = 2}, shadow->depth_only = true;
    picture->scene = (frag_scene){draws + 2, 2, .background.w = 1};
    mirror_open(shadow);
    mirror_open(picture);
    mirror_set(caster, casting, "uLight", &light);
    mirror_set(receiver, receiving, "uLight", &light);
    mirror_set(receiver, receiving, "uShadow", shadow->depth);
    mirror_set(receiver, receiving, "uTexture", make_tiles(FRAG_FILTER_BILINEAR));
}
