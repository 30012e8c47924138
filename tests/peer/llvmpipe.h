/* Drives Mesa's llvmpipe with no display, for the peer checks and the benchmark. Once it is open,
 * any OpenGL call works too. Everything here is for one thread. */
#ifndef PEER_LLVMPIPE_H
#define PEER_LLVMPIPE_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <softfrag/image.h>

/* Makes a desktop OpenGL context current, which takes GLSL ES 1.00 and 3.00. Mesa comes from the
 * prefix in the environment variable MESA, or else from the system. Its shader cache is off, and,
 * as in a browser, variables start at zero and cubemaps are seamless. */
frag_status llvmpipe_open(int threads, frag_error *error);

/* Frees the context with everything in it, and ends its threads. It may be opened again. */
void llvmpipe_close(void);

/* Such as "Mesa 26.2.3". */
const char *llvmpipe_version(void);

/* Compiles and links two whole shaders, and makes the program current. */
frag_status llvmpipe_program(const char *vertex, const char *fragment, GLuint *program,
                             frag_error *error);

/* These leave the new texture bound, with mipmaps built, sampled bilinearly and repeating.
 * A 2D texture is upright: the image's bottom row is at t = 0. Faces are +X -X +Y -Y +Z -Z. */
GLuint llvmpipe_texture(const frag_image *image);
GLuint llvmpipe_cubemap(const frag_image faces[6]);

/* For the bound texture of this kind. `filter` is GL_NEAREST, GL_LINEAR or, for trilinear,
 * GL_LINEAR_MIPMAP_LINEAR. */
void llvmpipe_sampling(GLenum kind, GLint filter, GLint wrap);

typedef struct llvmpipe_target {
    GLuint framebuffer, texture;
    int width, height;
} llvmpipe_target;

/* Makes a target of zeros, in a format such as GL_RGBA8 or GL_RGBA32F, and draws to it. */
llvmpipe_target llvmpipe_target_create(int width, int height, GLenum format);
void llvmpipe_target_use(const llvmpipe_target *target);

/* Reads the current target into an image of its size. */
void llvmpipe_read(const frag_image *image);

/* Shaders in Shadertoy's style. */

typedef struct llvmpipe_toy {
    const char *source;
    GLenum channels[4]; /* GL_TEXTURE_CUBE_MAP or GL_TEXTURE_3D; anything else is 2D */
    enum { TOY_OPAQUE, TOY_ALPHA, TOY_CUBEMAP } output;
} llvmpipe_toy;

/* iChannelN reads texture unit N. */
frag_status llvmpipe_toy_program(const llvmpipe_toy *toy, GLuint *program, frag_error *error);

/* Starts to draw over the whole target, at 60 frames a second. glFinish waits for the end. */
void llvmpipe_toy_draw(GLuint program, const llvmpipe_target *target, double time, int frame);

#endif
