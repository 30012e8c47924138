/* Runs a Shadertoy project's passes on llvmpipe. It shares nothing with the library's reader of
 * projects: tests/corpus/cases.py turns the JSON into a plan, which has for each pass, in order,
 *
 *     OUTPUT SOURCE_FILE                          0 to 3 a buffer, 4 the cubemap, 5 the image
 *     KIND FILTER WRAP WIDTH HEIGHT DEPTH FROM    once for each of the four channels
 *
 * KIND is none, 2d, cube or 3d. FROM is a pass's OUTPUT if WIDTH is 0, and otherwise a file of
 * RGBA8 texels in OpenGL's order. Files are named from the plan's folder. */
#ifndef PEER_LLVMPIPE_PASSES_H
#define PEER_LLVMPIPE_PASSES_H

#include "llvmpipe.h"

enum { PASS_CUBEMAP = 4, PASS_IMAGE, PASS_COUNT };

typedef struct llvmpipe_channel {
    GLenum kind;
    GLuint sampler;
    GLuint texture; /* 0 to read `output` */
    int output;
} llvmpipe_channel;

typedef struct llvmpipe_pass {
    GLuint program;
    int output;
    llvmpipe_channel channels[4];
} llvmpipe_pass;

/* A pass draws to `back`, which then becomes `front`. */
typedef struct llvmpipe_output {
    llvmpipe_target front, back;
    bool mipmaps;
} llvmpipe_output;

typedef struct llvmpipe_passes {
    int width, height, count;
    llvmpipe_pass passes[PASS_COUNT];
    llvmpipe_output outputs[PASS_COUNT];
} llvmpipe_passes;

/* Loads `folder`/plan.txt. What it makes lasts until llvmpipe_close. */
frag_status llvmpipe_passes_load(llvmpipe_passes *project, const char *folder, int width,
                                 int height, frag_error *error);

/* Runs every pass once and waits for the end. The image is then the current target. */
void llvmpipe_passes_draw(llvmpipe_passes *project, double time, int frame);

#endif
