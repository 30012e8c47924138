#include "llvmpipe_passes.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/file.h"

enum { CUBE_SIDE = 1024, FILE_LIMIT = 1 << 26 };

static frag_status read_beside(const char *folder, const char *name, frag_bytes *contents,
                               frag_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return frag_file_read(path, FILE_LIMIT, contents, error);
}

static GLenum parse_word(const char *word) {
    if (strcmp(word, "2d") == 0) return GL_TEXTURE_2D;
    if (strcmp(word, "cube") == 0) return GL_TEXTURE_CUBE_MAP;
    if (strcmp(word, "3d") == 0) return GL_TEXTURE_3D;
    if (strcmp(word, "nearest") == 0) return GL_NEAREST;
    if (strcmp(word, "linear") == 0) return GL_LINEAR;
    if (strcmp(word, "mipmap") == 0) return GL_LINEAR_MIPMAP_LINEAR;
    if (strcmp(word, "clamp") == 0) return GL_CLAMP_TO_EDGE;
    return strcmp(word, "repeat") == 0 ? GL_REPEAT : GL_NONE;
}

static GLuint make_texture(GLenum kind, GLint format, const int size[3], const char *texels) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(kind, texture);
    if (kind == GL_TEXTURE_3D)
        glTexImage3D(kind, 0, format, size[0], size[1], size[2], 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels);
    else if (kind == GL_TEXTURE_2D)
        glTexImage2D(kind, 0, format, size[0], size[1], 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    else
        for (GLenum face = 0; face < 6; face++)
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, format, size[0], size[1], 0,
                         GL_RGBA, GL_UNSIGNED_BYTE,
                         texels + (size_t)(size[0] * size[1]) * 4 * face);
    return texture;
}

/* Two passes may filter one buffer in different ways, so each channel has its own sampler. */
static GLuint make_sampler(GLint filter, GLint wrap) {
    GLuint sampler = 0;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? filter : GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, wrap);
    return sampler;
}

static llvmpipe_target make_cube_target(void) {
    llvmpipe_target target = {.width = CUBE_SIDE, .height = CUBE_SIDE};
    char *zeros = calloc((size_t)CUBE_SIDE * CUBE_SIDE * 6, 4);
    if (!zeros) abort();
    target.texture =
        make_texture(GL_TEXTURE_CUBE_MAP, GL_RGBA16F, (int[]){CUBE_SIDE, CUBE_SIDE, 1}, zeros);
    free(zeros);
    glGenFramebuffers(1, &target.framebuffer);
    return target;
}

static llvmpipe_target make_target(const llvmpipe_passes *project, int output) {
    if (output == PASS_CUBEMAP) return make_cube_target();
    return llvmpipe_target_create(project->width, project->height,
                                  output == PASS_IMAGE ? GL_RGBA8 : GL_RGBA32F);
}

static llvmpipe_output *need_output(llvmpipe_passes *project, int index) {
    llvmpipe_output *output = &project->outputs[index];
    if (!output->front.texture) {
        output->front = make_target(project, index);
        output->back = index == PASS_IMAGE ? output->front : make_target(project, index);
    }
    return output;
}

static GLenum output_kind(int output) {
    return output == PASS_CUBEMAP ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

static void rebuild_mipmaps(const llvmpipe_passes *project, int output) {
    if (!project->outputs[output].mipmaps) return;
    glBindTexture(output_kind(output), project->outputs[output].front.texture);
    glGenerateMipmap(output_kind(output));
}

static frag_status load_channel(llvmpipe_passes *project, const char *folder, FILE *plan,
                                llvmpipe_channel *channel, int size[3], frag_error *error) {
    char kind[8], filter[8], wrap[8], from[256];
    if (fscanf(plan, "%7s %7s %7s %d %d %d %255s", kind, filter, wrap, &size[0], &size[1], &size[2],
               from) != 7)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: a channel of the plan is cut", folder);
    *channel = (llvmpipe_channel){.kind = parse_word(kind), .output = from[0] - '0'};
    if (channel->kind == GL_NONE) return FRAG_OK;
    channel->sampler = make_sampler((GLint)parse_word(filter), (GLint)parse_word(wrap));
    bool mipmaps = parse_word(filter) == GL_LINEAR_MIPMAP_LINEAR;
    if (size[0] == 0) {
        llvmpipe_output *output = need_output(project, channel->output);
        output->mipmaps |= mipmaps;
        rebuild_mipmaps(project, channel->output);
        size[0] = output->front.width;
        size[1] = output->front.height;
        return FRAG_OK;
    }
    frag_bytes texels;
    FRAG_TRY(read_beside(folder, from, &texels, error));
    channel->texture = make_texture(channel->kind, GL_RGBA8, size, texels.data);
    free(texels.data);
    if (mipmaps) glGenerateMipmap(channel->kind);
    return FRAG_OK;
}

static frag_status load_pass(llvmpipe_passes *project, const char *folder, FILE *plan,
                             llvmpipe_pass *pass, const char *name, frag_error *error) {
    llvmpipe_toy toy = {.output = TOY_ALPHA};
    if (pass->output == PASS_IMAGE) toy.output = TOY_OPAQUE;
    if (pass->output == PASS_CUBEMAP) toy.output = TOY_CUBEMAP;
    need_output(project, pass->output);
    float resolutions[4][3];
    for (int i = 0; i < 4; i++) {
        int size[3];
        FRAG_TRY(load_channel(project, folder, plan, &pass->channels[i], size, error));
        toy.channels[i] = pass->channels[i].kind;
        for (int axis = 0; axis < 3; axis++) resolutions[i][axis] = (float)size[axis];
    }
    frag_bytes source;
    FRAG_TRY(read_beside(folder, name, &source, error));
    toy.source = source.data;
    frag_status status = llvmpipe_toy_program(&toy, &pass->program, error);
    free(source.data);
    FRAG_TRY(status);
    glUniform3fv(glGetUniformLocation(pass->program, "iChannelResolution"), 4, resolutions[0]);
    return FRAG_OK;
}

frag_status llvmpipe_passes_load(llvmpipe_passes *project, const char *folder, int width,
                                 int height, frag_error *error) {
    *project = (llvmpipe_passes){.width = width, .height = height};
    char path[PATH_MAX], name[256];
    snprintf(path, sizeof path, "%s/plan.txt", folder);
    FILE *plan = fopen(path, "r");
    if (!plan) return frag_fail_errno(error, "%s", path);
    frag_status status = FRAG_OK;
    while (status == FRAG_OK && project->count < PASS_COUNT) {
        llvmpipe_pass *pass = &project->passes[project->count];
        if (fscanf(plan, "%d %255s", &pass->output, name) != 2) break;
        project->count++;
        status = load_pass(project, folder, plan, pass, name, error);
    }
    fclose(plan);
    return status;
}

static void bind_channels(const llvmpipe_passes *project, const llvmpipe_pass *pass) {
    for (GLuint unit = 0; unit < 4; unit++) {
        const llvmpipe_channel *channel = &pass->channels[unit];
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, 0);
        if (channel->kind == GL_NONE) continue;
        glBindTexture(channel->kind, channel->texture
                                         ? channel->texture
                                         : project->outputs[channel->output].front.texture);
        glBindSampler(unit, channel->sampler);
    }
}

static void draw_cubemap(GLuint program, const llvmpipe_target *target, double time, int frame) {
    /* Each face's s axis, t axis and centre, from the table in OpenGL's specification. */
    static const float faces[6][9] = {
        {0, 0, -1, 0, -1, 0, 1, 0, 0}, {0, 0, 1, 0, -1, 0, -1, 0, 0},
        {1, 0, 0, 0, 0, 1, 0, 1, 0},   {1, 0, 0, 0, 0, -1, 0, -1, 0},
        {1, 0, 0, 0, -1, 0, 0, 0, 1},  {-1, 0, 0, 0, -1, 0, 0, 0, -1},
    };
    llvmpipe_target_use(target);
    for (GLenum face = 0; face < 6; face++) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, target->texture, 0);
        glUniformMatrix3fv(glGetUniformLocation(program, "toy_face"), 1, GL_FALSE, faces[face]);
        llvmpipe_toy_draw(program, target, time, frame);
    }
}

void llvmpipe_passes_draw(llvmpipe_passes *project, double time, int frame) {
    for (int i = 0; i < project->count; i++) {
        const llvmpipe_pass *pass = &project->passes[i];
        llvmpipe_output *output = &project->outputs[pass->output];
        bind_channels(project, pass);
        glUseProgram(pass->program);
        glUniform4f(glGetUniformLocation(pass->program, "iDate"), 2020, 0, 1, (float)time);
        llvmpipe_target drawn = output->back;
        if (pass->output == PASS_CUBEMAP)
            draw_cubemap(pass->program, &drawn, time, frame);
        else
            llvmpipe_toy_draw(pass->program, &drawn, time, frame);
        output->back = output->front;
        output->front = drawn;
        rebuild_mipmaps(project, pass->output);
    }
    glFinish();
}
