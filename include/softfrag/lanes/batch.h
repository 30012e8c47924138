/* How the rasteriser hands vertices and fragments to compiled shaders. <softfrag/lanes/quads.h>
 * and the GLSL compiler are the other side; a program that draws needs only <softfrag/scene.h>.
 *
 * A batch is a table with a row for each quantity and a column for each vertex or fragment, so
 * that a shader loads and stores whole vectors. Rows are aligned to 64 bytes. A shader may run
 * past `count` to the next multiple of FRAG_BATCH_STEP; those columns repeat earlier ones. */
#ifndef SOFTFRAG_LANES_BATCH_H
#define SOFTFRAG_LANES_BATCH_H

#include <softfrag/descriptor.h>

#define FRAG_MAX_ATTRIBUTES 16
#define FRAG_MAX_VARYINGS 64 /* floats */

enum {
    FRAG_BATCH_STEP = 64,
    FRAG_BATCH_SIZE = 128,
    FRAG_BATCH_STRIDE = FRAG_BATCH_SIZE + 32, /* from a row to the next, in 32-bit words */
};

/* The rows of frag_quads. A mask is -1 or 0. */
enum frag_quad_row {
    FRAG_ROW_X, /* int: the pixel, from the frame's lower left */
    FRAG_ROW_Y,
    FRAG_ROW_Z,     /* float: gl_FragCoord.z */
    FRAG_ROW_W,     /* float: gl_FragCoord.w */
    FRAG_ROW_FRONT, /* mask: gl_FrontFacing */
    FRAG_ROW_KEEP,  /* mask: false for a helper lane; with FRAG_SHADER_DISCARDS, a result too */
    FRAG_ROW_COLOR, /* four floats: the result */
    FRAG_ROW_VARYINGS = FRAG_ROW_COLOR + 4,
};

/* Fragments to shade. Four adjacent columns are a 2x2 quad of one triangle: lower left, lower
 * right, upper left, upper right. The next quad may be from anywhere. */
typedef struct frag_quads {
    const frag_tile *tile; /* for frame, params, state, sample and stop; it has no pixels */
    int count;             /* of columns */
    float *rows;
} frag_quads;

/* Vertices to place. */
typedef struct frag_vertices {
    const frag_tile *tile; /* for frame, params, state and stop */
    int first, count;      /* column i has gl_VertexID first + i */
    const float *inputs;   /* component c of attribute a is row 4 * a + c */
    float *outputs;        /* gl_Position in rows 0 to 3, and then the varyings */
} frag_vertices;

typedef struct frag_stage_input {
    const char *name;
    int size; /* 1 to 4 floats */
} frag_stage_input;

/* A compiled vertex shader. It belongs to a frag_shader, whose parameters and state it shares. */
typedef struct frag_vertex_stage {
    const frag_stage_input *inputs;
    int input_count;
    int varying_count, flat_count; /* as in frag_draw */
    frag_status (*place[FRAG_ISA_COUNT])(const frag_vertices *vertices, frag_error *error);
} frag_vertex_stage;

#endif
