#include "mirror.h"

#include "core/util.h"
#include "mirror_state.h"
#include "raster/names.h"

#include <softfrag/lanes/batch.h>

#include <stdlib.h>
#include <string.h>

void (*mirror_fail)(const char *message);
frag_isa mirror_isa;

#define MUST(call)                                         \
    do {                                                   \
        frag_error error;                                  \
        if ((call) != FRAG_OK) mirror_fail(error.message); \
    } while (0)

/* One of our objects, with llvmpipe's name for its twin. */
typedef struct owned {
    void *object;
    enum { MEMORY, SHADER, TEXTURE } kind;
    GLuint twin;
    struct owned *older;
} owned;

static owned *newest;

static void *own(owned item) {
    owned *kept = malloc(sizeof *kept);
    if (!kept || !item.object) abort();
    *kept = item, kept->older = newest, newest = kept;
    return item.object;
}

static GLuint twin_of(const void *object) {
    const owned *item = newest;
    while (item->object != object) item = item->older;
    return item->twin;
}

void mirror_free_all(void) {
    for (owned *item; (item = newest); free(item)) {
        newest = item->older;
        if (item->kind == SHADER) frag_glsl_free(item->object);
        if (item->kind == TEXTURE) frag_texture_free(item->object);
        if (item->kind != SHADER) free(item->object);
    }
}

void *mirror_alloc(size_t count, size_t size) {
    return own((owned){calloc(count, size), .kind = MEMORY});
}

const frag_shader *mirror_compile(const char *vertex, const char *fragment) {
    const frag_glsl glsl = {.source = {"scene.frag", fragment, 0},
                            .vertex = {"scene.vert", vertex, 0},
                            .isa = mirror_isa};
    const frag_shader *shader;
    GLuint program;
    MUST(frag_glsl_compile(&shader, &glsl, &error));
    MUST(llvmpipe_program(vertex, fragment, &program, &error));
    return own((owned){(void *)shader, SHADER, .twin = program});
}

static frag_texture *new_texture(GLuint twin) {
    return own((owned){calloc(1, sizeof(frag_texture)), TEXTURE, .twin = twin});
}

const frag_texture *mirror_texture(const frag_image *image, frag_filter filter) {
    frag_texture *texture = new_texture(llvmpipe_texture(image));
    MUST(frag_texture_from_images(texture, FRAG_TEXTURE_2D, image, 1, (frag_cpu){0}, &error));
    texture->sampler.filter = filter;
    mirror_sampler(texture->sampler);
    return texture;
}

void *mirror_params(const frag_shader *shader, const frag_camera *camera) {
    void *params = mirror_alloc(1, shader->params_size);
    frag_params_init(shader, params);
    if (camera) frag_camera_bind(camera, shader, params);
    return params;
}

static bool is_sampler(const frag_param *param) { return param->type == FRAG_PARAM_TEXTURE; }

void mirror_set(const frag_shader *shader, void *params, const char *name, const void *value) {
    const frag_param *param = frag_param_find(shader, name, NULL);
    if (!param) abort();
    memcpy((char *)params + param->offset, is_sampler(param) ? (const void *)&value : value,
           is_sampler(param) ? sizeof value : sizeof(float) * (size_t)param->count);
}

/* Arrays. */

static int vertex_count(const frag_draw *draw) {
    return draw->mesh ? draw->mesh->vertex_count : draw->vertex_count;
}

static const uint32_t *indices_of(const frag_draw *draw) {
    if (!draw->mesh) return draw->indices;
    return draw->primitive == FRAG_POINTS ? NULL : draw->mesh->indices;
}

static int index_count(const frag_draw *draw) {
    if (!indices_of(draw)) return vertex_count(draw);
    return draw->mesh ? 3 * draw->mesh->triangle_count : draw->index_count;
}

static void upload_buffer(GLenum kind, const void *words, int count) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(kind, buffer);
    glBufferData(kind, 4L * count, words, GL_STATIC_DRAW);
}

static void upload_attribute(const frag_draw *draw, frag_stage_input input) {
    frag_attribute data = frag_mesh_attribute(draw->mesh, input.name);
    for (int i = 0; i < draw->attribute_count; i++)
        if (strcmp(draw->attributes[i].name, input.name) == 0) data = draw->attributes[i];
    const int count =
        data.divisor ? frag_div_up(draw->instance_count, data.divisor) : vertex_count(draw);
    const int columns = frag_int_max(input.columns, 1), rows = data.size / columns;
    const GLint slot = glGetAttribLocation(twin_of(draw->shader), input.name);
    for (int column = 0; column < columns && slot >= 0; column++) {
        const GLuint at = (GLuint)(slot + column);
        upload_buffer(GL_ARRAY_BUFFER, data.values + column * rows,
                      count * data.size - column * rows);
        glVertexAttribPointer(at, rows, GL_FLOAT, GL_FALSE, 4 * data.size, NULL);
        glVertexAttribDivisor(at, (GLuint)data.divisor);
        glEnableVertexAttribArray(at);
    }
}

void mirror_upload(mirror_pass *pass, frag_scene scene) {
    if (scene.draw_count > MIRROR_MOST_DRAWS) mirror_fail("too many draws");
    pass->scene = scene;
    glGenVertexArrays(scene.draw_count, pass->arrays);
    for (int i = 0; i < scene.draw_count; i++) {
        const frag_draw *draw = &scene.draws[i];
        glBindVertexArray(pass->arrays[i]);
        for (int a = 0; a < draw->shader->vertex->input_count; a++)
            upload_attribute(draw, draw->shader->vertex->inputs[a]);
        if (indices_of(draw))
            upload_buffer(GL_ELEMENT_ARRAY_BUFFER, indices_of(draw), index_count(draw));
    }
}

/* Targets. */

static GLuint attach(const mirror_pass *pass, GLenum place, GLenum format, int samples) {
    const GLenum kind = samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(kind, texture);
    if (samples > 1)
        glTexImage2DMultisample(kind, samples, format, pass->width, pass->height, GL_TRUE);
    else
        glTexStorage2D(kind, 1, format, pass->width, pass->height);
    glFramebufferTexture2D(GL_FRAMEBUFFER, place, kind, texture, 0);
    return texture;
}

static int output_count(const mirror_pass *pass) {
    return pass->depth_only ? 0 : 1 + pass->extra_outputs;
}

/* Returns the depth texture, and leaves it bound. */
static GLuint make_framebuffer(const mirror_pass *pass, GLuint *framebuffer, int samples) {
    GLenum places[FRAG_MAX_OUTPUTS];
    glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    for (int i = 0; i < output_count(pass); i++)
        attach(pass, places[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i, GL_RGBA8, samples);
    glDrawBuffers(output_count(pass), places);
    if (pass->buffers & GL_STENCIL_BUFFER_BIT)
        return attach(pass, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH32F_STENCIL8, samples);
    return attach(pass, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
}

/* llvmpipe is spared the buffers that no draw uses. */
static GLbitfield buffers_for(const mirror_pass *pass) {
    GLbitfield buffers = pass->depth_only ? 0 : GL_COLOR_BUFFER_BIT;
    for (int i = 0; i < pass->scene.draw_count; i++) {
        if (pass->scene.draws[i].depth != FRAG_DEPTH_OFF) buffers |= GL_DEPTH_BUFFER_BIT;
        if (mirror_has_stencil(&pass->scene.draws[i])) buffers |= GL_STENCIL_BUFFER_BIT;
    }
    return buffers;
}

void mirror_open(mirror_pass *pass) {
    pass->buffers = buffers_for(pass);
    GLuint depth = make_framebuffer(pass, &pass->framebuffer, pass->msaa);
    pass->resolved = pass->framebuffer;
    if (pass->msaa > 1) depth = make_framebuffer(pass, &pass->resolved, 1);
    for (int i = 0; i < output_count(pass); i++)
        pass->colors[i] = (frag_image){mirror_alloc((size_t)pass->width * (size_t)pass->height, 4),
                                       pass->width, .height = pass->height};
    if (pass->depth_only || pass->keeps_depth) {
        const frag_texture_shape shape = {
            .width = pass->width, .height = pass->height, .format = FRAG_DEPTH32F};
        MUST(frag_texture_create(pass->depth = new_texture(depth), shape, &error));
        mirror_sampler(pass->depth->sampler = pass->depth_sampler);
        pass->depth_image = frag_texture_layer(pass->depth, 0);
    }
    mirror_upload(pass, pass->scene);
}

/* Drawing. */

void mirror_draw_ours(const mirror_pass *pass, int threads) {
    const frag_shader shader = frag_scene_shader(&pass->scene);
    frag_job job = {&shader, .cpu = {threads, mirror_isa}, .msaa = pass->msaa};
    job.attachments.load_color = job.attachments.load_depth = pass->loads;
    if (pass->keeps_depth) job.attachments.depth = &pass->depth_image;
    for (int i = 0; i < pass->extra_outputs; i++) job.attachments.colors[i] = &pass->colors[i + 1];
    MUST(frag_render(&job, pass->depth_only ? &pass->depth_image : pass->colors, &error));
}

static void bind_texture(const frag_param *param, const frag_texture *texture, GLint unit) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, twin_of(texture));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE,
                    strstr(param->help, "Shadow") ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
}

static void set_uniforms(const frag_draw *draw) {
    const frag_shader *shader = draw->shader;
    const GLuint program = twin_of(shader);
    glUseProgram(program);
    GLint unit = 0;
    for (const frag_param *p = shader->params; p < shader->params + shader->param_count; p++) {
        const GLint slot = glGetUniformLocation(program, p->name);
        const void *value = (const char *)draw->params + p->offset;
        if (slot < 0) continue;
        if (is_sampler(p))
            bind_texture(p, *(const frag_texture *const *)value, unit), glUniform1i(slot, unit++);
        if (p->count == 16) glUniformMatrix4fv(slot, 1, GL_FALSE, value);
        if (p->count == 9) glUniformMatrix3fv(slot, 1, GL_FALSE, value);
        if (p->count == 4) glUniform4fv(slot, 1, value);
    }
}

static void clear(const mirror_pass *pass) {
    const frag_scene *scene = &pass->scene;
    mirror_state(&(frag_draw){0}, pass->width, pass->height);
    for (int i = 0; i < output_count(pass) && !pass->loads; i++)
        glClearBufferfv(GL_COLOR, i, i == 0 ? (const float *)&scene->background : (float[4]){0});
    glClearDepth(scene->clear_depth ? (double)*scene->clear_depth : 1);
    glClearStencil(scene->clear_stencil);
    glClear(pass->buffers & (GL_STENCIL_BUFFER_BIT | (pass->loads ? 0 : GL_DEPTH_BUFFER_BIT)));
}

static void resolve(const mirror_pass *pass) {
    mirror_state(&(frag_draw){0}, pass->width, pass->height);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, pass->resolved);
    for (int i = 0; i < output_count(pass); i++) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i);
        glDrawBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i);
        glBlitFramebuffer(0, 0, pass->width, pass->height, 0, 0, pass->width, pass->height,
                          GL_COLOR_BUFFER_BIT | (pass->keeps_depth ? GL_DEPTH_BUFFER_BIT : 0),
                          GL_NEAREST);
    }
}

void mirror_draw_theirs(const mirror_pass *pass) {
    static const GLenum modes[] = {GL_TRIANGLES,    GL_LINES,      GL_POINTS,   GL_TRIANGLE_STRIP,
                                   GL_TRIANGLE_FAN, GL_LINE_STRIP, GL_LINE_LOOP};
    glBindFramebuffer(GL_FRAMEBUFFER, pass->framebuffer);
    clear(pass);
    for (int i = 0; i < pass->scene.draw_count; i++) {
        const frag_draw *draw = &pass->scene.draws[i];
        const GLenum mode = modes[draw->primitive];
        const int instances = frag_int_max(draw->instance_count, 1);
        mirror_state(draw, pass->width, pass->height);
        set_uniforms(draw);
        glBindVertexArray(pass->arrays[i]);
        if (indices_of(draw))
            glDrawElementsInstanced(mode, index_count(draw), GL_UNSIGNED_INT, NULL, instances);
        else
            glDrawArraysInstanced(mode, 0, index_count(draw), instances);
    }
    if (pass->msaa > 1) resolve(pass);
    if (glGetError() != GL_NO_ERROR) mirror_fail("OpenGL refused a call");
}

void *mirror_read(const mirror_pass *pass, int output) {
    uint32_t *pixels = mirror_alloc((size_t)pass->width * (size_t)pass->height, sizeof *pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, pass->resolved);
    if (output >= 0) glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)output);
    for (int y = 0; y < pass->height; y++)
        glReadPixels(0, pass->height - 1 - y, pass->width, 1,
                     output < 0 ? GL_DEPTH_COMPONENT : GL_RGBA,
                     output < 0 ? GL_FLOAT : GL_UNSIGNED_BYTE, pixels + y * pass->width);
    return pixels;
}
