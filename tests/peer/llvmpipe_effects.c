#include "llvmpipe_effects.h"

#include <limits.h>
#include <math.h>
#include <softfrag/params.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/file.h"

static frag_status compile(const char *name, const char *prelude, GLuint *program,
                           frag_error *error) {
    char path[PATH_MAX], source[8192];
    snprintf(path, sizeof path, "docs/shaders/%s.glsl", name);
    frag_bytes text;
    FRAG_TRY(frag_file_read(path, sizeof source / 2, &text, error));
    snprintf(source, sizeof source, "%s\n%s", prelude, text.data);
    free(text.data);
    llvmpipe_toy toy = {source, {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP}, TOY_ALPHA};
    return llvmpipe_toy_program(&toy, program, error);
}

frag_status llvmpipe_effect(const char *name, GLuint *program, frag_error *error) {
    return compile(name, "", program, error);
}

frag_status llvmpipe_skybox(float yaw, float pitch, GLuint *program, frag_error *error) {
    double a = (double)yaw * M_PI / 180, b = (double)pitch * M_PI / 180;
    char view[256]; /* its columns are the camera's right, up and forward */
    snprintf(view, sizeof view, "#define VIEW mat3(%.9f,0,%.9f, %.9f,%.9f,%.9f, %.9f,%.9f,%.9f)",
             cos(a), -sin(a), -sin(a) * sin(b), cos(b), -cos(a) * sin(b), sin(a) * cos(b), sin(b),
             cos(a) * cos(b));
    return compile("skybox", view, program, error);
}

frag_status llvmpipe_skies_load(frag_texture skies[2], const char *shared, frag_error *error) {
    const char *names[] = {"miramar", "nebulae"};
    for (GLenum unit = 0; unit < 2; unit++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/data/skies/%s", shared, names[unit]);
        FRAG_TRY(frag_cubemap_load(&skies[unit], path, (frag_cpu){0}, error));
        frag_image faces[6];
        for (int face = 0; face < 6; face++) faces[face] = frag_texture_layer(&skies[unit], face);
        glActiveTexture(GL_TEXTURE0 + unit);
        llvmpipe_cubemap(faces);
    }
    return FRAG_OK;
}

void llvmpipe_skybox_params(frag_skybox_params *params, const frag_texture skies[2]) {
    frag_params_init(&frag_skybox, params);
    params->sky = &skies[0];
    params->sky2 = &skies[1];
    params->fade = 0.5F;
}

void llvmpipe_skies_filter(frag_skybox_params *params, frag_filter filter) {
    const GLint filters[] = {
        [FRAG_FILTER_TRILINEAR] = GL_LINEAR_MIPMAP_LINEAR,
        [FRAG_FILTER_BILINEAR] = GL_LINEAR,
        [FRAG_FILTER_NEAREST] = GL_NEAREST,
    };
    params->filter = filter;
    for (GLenum unit = 0; unit < 2; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        llvmpipe_sampling(GL_TEXTURE_CUBE_MAP, filters[filter], GL_CLAMP_TO_EDGE);
    }
}
