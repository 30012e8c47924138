/* Draws a frag_scene with llvmpipe as well: each draw's GLSL, arrays and state are turned into
 * OpenGL calls. llvmpipe must be open, and everything here lasts until mirror_free_all. */
#ifndef PEER_MIRROR_H
#define PEER_MIRROR_H

#include "llvmpipe.h"

#include <softfrag.h>

/* What to do when a call fails. It does not return. */
extern void (*mirror_fail)(const char *message);
extern frag_isa mirror_isa;

/* Zeros. */
void *mirror_alloc(size_t count, size_t size);

/* Both sides get these. */
const frag_shader *mirror_compile(const char *vertex, const char *fragment);
const frag_texture *mirror_texture(const frag_image *image, frag_filter filter);

/* A shader's default parameters, with the camera's matrices unless that is NULL. */
void *mirror_params(const frag_shader *shader, const frag_camera *camera);
void mirror_set(const frag_shader *shader, void *params, const char *name, const void *value);

enum { MIRROR_MOST_DRAWS = 8 };

typedef struct mirror_pass {
    /* To fill in. The draws have shaders from mirror_compile, and parameters. */
    frag_scene scene;
    int width, height, msaa;
    int extra_outputs;
    bool depth_only,
        keeps_depth; /* with either, `depth` is drawn, and later passes may sample it */
    bool loads;      /* it draws over its colours and depths */
    frag_sampler depth_sampler;

    frag_image colors[FRAG_MAX_OUTPUTS], depth_image;
    frag_texture *depth;
    GLuint framebuffer, resolved, arrays[MIRROR_MOST_DRAWS];
    GLbitfield buffers; /* those that it has */
} mirror_pass;

/* Makes the targets, and uploads the scene. */
void mirror_open(mirror_pass *pass);

/* Gives the pass another scene, to draw into the same targets. */
void mirror_upload(mirror_pass *pass, frag_scene scene);

/* Each clears, draws and resolves. llvmpipe only starts to: glFinish waits for it. */
void mirror_draw_ours(const mirror_pass *pass, int threads);
void mirror_draw_theirs(const mirror_pass *pass);

/* What llvmpipe drew: RGBA8 from an output, or floats from the depth for -1. The top row is first.
 */
void *mirror_read(const mirror_pass *pass, int output);

void mirror_free_all(void);

#endif
