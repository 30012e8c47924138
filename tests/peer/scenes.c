#include "scenes.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>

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

const char lit_vertex[] = LIT_VERTEX("", "");
const char lit_fragment[] = LIT_FRAGMENT("const float alpha = 1.0;\n");

const char numbered_vertex[] =
    LIT_VERTEX("flat out float alpha;\n", "alpha = float(1 + gl_VertexID % 251) / 255.0;\n");
const char numbered_fragment[] = LIT_FRAGMENT("flat in float alpha;\n");

const char tinted_vertex[] = "#version 100\n"
                             "attribute vec4 aPosition;\n"
                             "attribute vec3 aColor;\n"
                             "attribute vec2 aTexCoord;\n"
                             "varying vec4 tint;\n"
                             "void main() {\n"
                             "    tint = vec4(aColor, aTexCoord.x);\n"
                             "    gl_Position = aPosition;\n"
                             "}\n";

const char tinted_fragment[] = "#version 100\n"
                               "precision highp float;\n"
                               "varying vec4 tint;\n"
                               "void main() { gl_FragColor = tint; }\n";

#define TURN 6.2831853f

/* Makes room for `sheets` grids of quads, and fills in their indices. */
static frag_status make_grids(frag_mesh *mesh, int sheets, int columns, int rows,
                              frag_error *error) {
    uint32_t row = (uint32_t)columns + 1, sheet = row * ((uint32_t)rows + 1);
    size_t count = (size_t)sheets * sheet;
    *mesh = (frag_mesh){(int)count,
                        2 * sheets * columns * rows,
                        calloc(count, sizeof(frag_vec3)),
                        calloc(count, sizeof(frag_vec3)),
                        calloc(count, sizeof(frag_vec2)),
                        calloc(count, sizeof(frag_vec3)),
                        .indices = calloc(count, 6 * sizeof(uint32_t))};
    if (!mesh->positions || !mesh->normals || !mesh->texcoords || !mesh->colors || !mesh->indices)
        return frag_fail_memory(error);
    uint32_t *next = mesh->indices;
    for (uint32_t i = 0; i < count; i++) {
        if (i % row == row - 1 || i % sheet >= sheet - row) continue;
        *next++ = i, *next++ = i + 1, *next++ = i + row;
        *next++ = i + row, *next++ = i + 1, *next++ = i + row + 1;
    }
    return FRAG_OK;
}

frag_status make_ring(frag_mesh *mesh, int around, int across, frag_error *error) {
    FRAG_TRY(make_grids(mesh, 1, around, across, error));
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
    return FRAG_OK;
}

frag_status make_layers(frag_mesh *mesh, int count, frag_error *error) {
    FRAG_TRY(make_grids(mesh, count, 1, 1, error));
    for (int i = 0; i < mesh->vertex_count; i++) {
        float t = (float)i;
        mesh->positions[i] = (frag_vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, 0};
        mesh->colors[i] = (frag_vec3){fabsf(sinf(t)), fabsf(sinf(2 * t + 1)), 1.5f * cosf(3 * t)};
        mesh->texcoords[i].x = 0.4f + 0.1f * sinf(5 * t);
    }
    return FRAG_OK;
}

static frag_status make_texture(peer_scene *s, frag_error *error) {
    enum { SIDE = 512 };
    frag_image image;
    FRAG_TRY(frag_image_create(&image, SIDE, SIDE, FRAG_RGBA8, error));
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        float x = TURN * (float)column / SIDE, y = TURN * (float)row / SIDE;
        float tile = tanhf(4 * sinf(3 * x) * sinf(3 * y));
        uint8_t *texel = (uint8_t *)image.pixels + 4 * i;
        texel[0] = (uint8_t)(160 + 90 * tile), texel[1] = (uint8_t)(140 + 50 * tile + 40 * sinf(x));
        texel[2] = (uint8_t)(130 - 40 * tile + 70 * sinf(y)), texel[3] = 255;
    }
    s->gl_texture = llvmpipe_texture(&image);
    const GLint filters[] = {GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_NEAREST};
    llvmpipe_sampling(GL_TEXTURE_2D, filters[s->filter], GL_REPEAT);
    frag_status status =
        frag_texture_from_images(&s->texture, FRAG_TEXTURE_2D, &image, 1, (frag_cpu){0}, error);
    s->texture.sampler.filter = s->filter;
    frag_image_free(&image);
    return status;
}

static void upload_mesh(peer_scene *s) {
    const frag_mesh *mesh = &s->mesh;
    const char *names[] = {"aPosition", "aNormal", "aColor", "aTexCoord"};
    const void *arrays[] = {mesh->positions, mesh->normals, mesh->colors, mesh->texcoords};
    glGenBuffers(5, s->buffers);
    for (GLuint slot = 0; slot < 4; slot++) glDisableVertexAttribArray(slot);
    for (int i = 0; i < 4; i++) {
        GLint slot = glGetAttribLocation(s->program, names[i]), size = i < 3 ? 3 : 2;
        if (slot < 0) continue;
        glBindBuffer(GL_ARRAY_BUFFER, s->buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, 4L * size * mesh->vertex_count, arrays[i], GL_STATIC_DRAW);
        glVertexAttribPointer((GLuint)slot, size, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray((GLuint)slot);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, s->buffers[4]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 12L * mesh->triangle_count, mesh->indices,
                 GL_STATIC_DRAW);
}

static void set_uniforms(const peer_scene *s, const frag_shader *shader, char *params) {
    frag_params_init(shader, params);
    frag_camera_bind(&s->camera, shader, params);
    for (const frag_param *p = shader->params; p < shader->params + shader->param_count; p++) {
        GLint slot = glGetUniformLocation(s->program, p->name);
        void *value = params + p->offset;
        if (p->type == FRAG_PARAM_TEXTURE) *(const frag_texture **)value = &s->texture;
        if (p->count == 16) glUniformMatrix4fv(slot, 1, GL_FALSE, value);
        if (p->count == 9) glUniformMatrix3fv(slot, 1, GL_FALSE, value);
    }
}

static void set_state(const frag_draw *draw) {
    (draw->cull ? glEnable : glDisable)(GL_CULL_FACE);
    glCullFace(draw->cull == FRAG_CULL_FRONT ? GL_FRONT : GL_BACK);
    (draw->depth != FRAG_DEPTH_OFF ? glEnable : glDisable)(GL_DEPTH_TEST);
    (draw->blend ? glEnable : glDisable)(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glClearColor(0, 0, 0, draw->blend ? 1 : 0);
}

frag_status peer_scene_open(peer_scene *s, frag_error *error) {
    const frag_glsl glsl = {.source = {"scene.frag", s->fragment, 0},
                            .vertex = {"scene.vert", s->vertex, 0},
                            .isa = s->isa};
    FRAG_TRY(frag_glsl_compile(&s->draw.shader, &glsl, error));
    FRAG_TRY(llvmpipe_program(s->vertex, s->fragment, &s->program, error));
    FRAG_TRY(make_texture(s, error));
    char *params = malloc(s->draw.shader->params_size + 1);
    if (!params) return frag_fail_memory(error);
    set_uniforms(s, s->draw.shader, params);
    upload_mesh(s);
    set_state(&s->draw);
    s->draw.mesh = &s->mesh, s->draw.params = params;
    s->scene = (frag_scene){&s->draw, 1, .background.w = s->draw.blend ? 1 : 0};
    s->shader = frag_scene_shader(&s->scene);
    return FRAG_OK;
}

void peer_scene_draw(const peer_scene *s) {
    glClear(GL_COLOR_BUFFER_BIT | (s->draw.depth != FRAG_DEPTH_OFF ? GL_DEPTH_BUFFER_BIT : 0));
    glDrawElements(GL_TRIANGLES, 3 * s->mesh.triangle_count, GL_UNSIGNED_INT, NULL);
    glFinish();
}

void peer_scene_close(peer_scene *s) {
    glDeleteBuffers(5, s->buffers);
    glDeleteTextures(1, &s->gl_texture);
    glDeleteProgram(s->program);
    free((void *)s->draw.params);
    frag_glsl_free(s->draw.shader);
    frag_texture_free(&s->texture);
    frag_mesh_free(&s->mesh);
}
