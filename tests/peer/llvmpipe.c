#include "llvmpipe.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/util.h"

/* The EGL dispatcher asks for Mesa by its soname, and so gets a copy that is already loaded.
 * LD_LIBRARY_PATH would also swap zlib, which the benchmark measures. */
static frag_status load_mesa(frag_error *error) {
    const char *prefix = getenv("MESA");
    if (!prefix || !*prefix) return FRAG_OK;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/libEGL_mesa.so.0", prefix);
    if (dlopen(path, RTLD_NOW)) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_SYSTEM, "MESA=%s: %s", prefix, dlerror());
}

static void configure_mesa(int threads) {
    char count[16];
    /* With 0 it draws on the calling thread, which is faster than handing over to one other. */
    snprintf(count, sizeof count, "%d", threads == 1 ? 0 : threads);
    setenv("LP_NUM_THREADS", count, 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("MESA_DEBUG", "silent", 1);
    setenv("glsl_zero_init", "true", 1);
}

frag_status llvmpipe_open(int threads, frag_error *error) {
    configure_mesa(threads);
    FRAG_TRY(load_mesa(error));
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return frag_fail(error, FRAG_ERROR_SYSTEM,
                         "cannot start EGL: install Mesa (libegl-mesa0 and libgl1-mesa-dri)");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return frag_fail(error, FRAG_ERROR_SYSTEM, "no OpenGL context: error %#x", eglGetError());
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    if (!strstr(renderer, "llvmpipe"))
        return frag_fail(error, FRAG_ERROR_SYSTEM, "the renderer is %s, not llvmpipe", renderer);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return FRAG_OK;
}

void llvmpipe_close(void) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
    eglTerminate(display);
}

const char *llvmpipe_version(void) { return strstr((const char *)glGetString(GL_VERSION), "Mesa"); }

static frag_status attach(GLuint program, GLenum stage, const char *const *parts, int count,
                          frag_error *error) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[512];
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? FRAG_OK : frag_fail(error, FRAG_ERROR_DATA, "llvmpipe: %s", log);
}

static frag_status build(const char *vertex, const char *const *fragment, int parts,
                         GLuint *program, frag_error *error) {
    *program = glCreateProgram();
    FRAG_TRY(attach(*program, GL_VERTEX_SHADER, &vertex, 1, error));
    FRAG_TRY(attach(*program, GL_FRAGMENT_SHADER, fragment, parts, error));
    glLinkProgram(*program);
    GLint linked = 0;
    glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[512];
        glGetProgramInfoLog(*program, sizeof log, NULL, log);
        return frag_fail(error, FRAG_ERROR_DATA, "llvmpipe: %s", log);
    }
    glUseProgram(*program);
    return FRAG_OK;
}

frag_status llvmpipe_program(const char *vertex, const char *fragment, GLuint *program,
                             frag_error *error) {
    return build(vertex, &fragment, 1, program, error);
}

static const struct {
    GLint storage;
    GLenum type;
} formats[] = {
    [FRAG_RGBA8] = {GL_RGBA8, GL_UNSIGNED_BYTE},
    [FRAG_RGBA16] = {GL_RGBA16, GL_UNSIGNED_SHORT},
    [FRAG_RGBA32F] = {GL_RGBA32F, GL_FLOAT},
};

static void upload(GLenum face, const frag_image *image, bool upright) {
    GLenum type = formats[image->format].type;
    glTexImage2D(face, 0, formats[image->format].storage, image->width, image->height, 0, GL_RGBA,
                 type, NULL);
    for (int y = 0; y < image->height; y++)
        glTexSubImage2D(face, 0, 0, upright ? image->height - 1 - y : y, image->width, 1, GL_RGBA,
                        type, frag_image_row(image, y));
}

static GLuint new_texture(GLenum kind) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(kind, texture);
    llvmpipe_sampling(kind, GL_LINEAR, GL_REPEAT);
    return texture;
}

GLuint llvmpipe_texture(const frag_image *image) {
    GLuint texture = new_texture(GL_TEXTURE_2D);
    upload(GL_TEXTURE_2D, image, true);
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

GLuint llvmpipe_cubemap(const frag_image faces[6]) {
    GLuint texture = new_texture(GL_TEXTURE_CUBE_MAP);
    for (GLenum i = 0; i < 6; i++) upload(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, &faces[i], false);
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    return texture;
}

void llvmpipe_sampling(GLenum kind, GLint filter, GLint wrap) {
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    if (kind == GL_TEXTURE_CUBE_MAP) wrap = GL_CLAMP_TO_EDGE;
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(kind, GL_TEXTURE_WRAP_R, wrap);
}

llvmpipe_target llvmpipe_target_create(int width, int height, GLenum format) {
    llvmpipe_target target = {.width = width, .height = height};
    GLint bound = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    target.texture = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
    glGenFramebuffers(1, &target.framebuffer);
    llvmpipe_target_use(&target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    return target;
}

void llvmpipe_target_use(const llvmpipe_target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

void llvmpipe_read(const frag_image *image) {
    for (int y = 0; y < image->height; y++)
        glReadPixels(0, image->height - 1 - y, image->width, 1, GL_RGBA,
                     formats[image->format].type, frag_image_row(image, y));
}

/* One triangle that covers the frame. */
static const char toy_vertex[] =
    "#version 300 es\n"
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);\n"
    "}\n";

/* Desktop GPUs ignore low precision. Mesa 26 takes 16-bit floats for it, and at times crashes. */
static const char toy_header[] =
    "#version 300 es\n"
    "#define HW_PERFORMANCE 1\n"
    "#define mediump highp\n"
    "#define lowp highp\n"
    "precision highp float; precision highp int;\n"
    "precision highp sampler2D; precision highp samplerCube; precision highp sampler3D;\n"
    "uniform vec3 iResolution, iChannelResolution[4];\n"
    "uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];\n"
    "uniform int iFrame;\n"
    "uniform vec4 iMouse, iDate;\n"
    "uniform mat3 toy_face;\n"
    "out vec4 toy_color;\n";

/* main comes after the shader's text, so its names keep clear of the shader's macros. */
static const char *const toy_mains[] = {
    [TOY_OPAQUE] = "mainImage(toy_c, gl_FragCoord.xy); toy_color = toy_c; toy_color[3] = 1.0; }",
    [TOY_ALPHA] = "mainImage(toy_c, gl_FragCoord.xy); toy_color = toy_c; }",
    [TOY_CUBEMAP] = "vec3 toy_st = vec3(2.0 * gl_FragCoord.xy / iResolution.xy - 1.0, 1);"
                    "mainCubemap(toy_c, gl_FragCoord.xy, vec3(0), normalize(toy_face * toy_st));"
                    "toy_color = toy_c; }",
};

static const char *sampler_type(GLenum kind) {
    if (kind == GL_TEXTURE_CUBE_MAP) return "samplerCube";
    return kind == GL_TEXTURE_3D ? "sampler3D" : "sampler2D";
}

frag_status llvmpipe_toy_program(const llvmpipe_toy *toy, GLuint *program, frag_error *error) {
    char channels[4][48];
    for (int i = 0; i < 4; i++)
        snprintf(channels[i], sizeof channels[i], "uniform %s iChannel%d;\n",
                 sampler_type(toy->channels[i]), i);
    const char *main_start = "\n\nvoid main() { vec4 toy_c = vec4(0);";
    const char *parts[] = {toy_header,  channels[0], channels[1],
                           channels[2], channels[3], "#line 1\n",
                           toy->source, main_start,  toy_mains[toy->output]};
    FRAG_TRY(build(toy_vertex, parts, FRAG_COUNT(parts), program, error));
    const char *names[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
    for (int i = 0; i < 4; i++) glUniform1i(glGetUniformLocation(*program, names[i]), i);
    glUniform1f(glGetUniformLocation(*program, "iTimeDelta"), 1.0F / 60);
    glUniform1f(glGetUniformLocation(*program, "iFrameRate"), 60);
    glUniform1f(glGetUniformLocation(*program, "iSampleRate"), 44100);
    return FRAG_OK;
}

void llvmpipe_toy_draw(GLuint program, const llvmpipe_target *target, double time, int frame) {
    llvmpipe_target_use(target);
    glUseProgram(program);
    glUniform3f(glGetUniformLocation(program, "iResolution"), (float)target->width,
                (float)target->height, 1);
    glUniform1f(glGetUniformLocation(program, "iTime"), (float)time);
    glUniform1i(glGetUniformLocation(program, "iFrame"), frame);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
