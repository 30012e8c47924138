/* How the rasteriser hands vertices and fragments to compiled shaders. <softfrag/lanes/quads.h>
 * and the GLSL compiler are the other side; a program that draws needs only <softfrag/scene.h>.
 *
 * A batch is a table with a row for each quantity and a column for each vertex or fragment, so
 * that a shader loads and stores whole vectors. Rows are aligned to 64 bytes. A shader may run
 * past `count` to the next multiple of FRAG_BATCH_STEP; those columns repeat earlier ones. */
#ifndef SOFTFRAG_LANES_BATCH_H
#define SOFTFRAG_LANES_BATCH_H

#include <softfrag/descriptor.h>

#define FRAG_MAX_ATTRIBUTES 16 /* each column of a matrix counts */
#define FRAG_MAX_VARYINGS 64   /* floats */

enum {
    FRAG_BATCH_STEP = 64,
    FRAG_BATCH_SIZE = 128,
    FRAG_BATCH_STRIDE = FRAG_BATCH_SIZE + 32, /* from a row to the next, in 32-bit words */
};

/* Without triangles a batch is a block of 16 x 8 pixels, and column i holds this one. */
#define FRAG_MORTON_X(i) (((i)&1) | ((i) >> 1 & 2) | ((i) >> 2 & 4) | ((i) >> 3 & 8))
#define FRAG_MORTON_Y(i) (((i) >> 1 & 1) | ((i) >> 2 & 2) | ((i) >> 3 & 4))

/* The rows of frag_quads. A mask is -1 or 0. */
enum frag_quad_row {
    FRAG_ROW_X, /* int: the pixel, from the frame's lower left */
    FRAG_ROW_Y,
    FRAG_ROW_Z,           /* float: gl_FragCoord.z */
    FRAG_ROW_W,           /* float: gl_FragCoord.w */
    FRAG_ROW_FRONT,       /* mask: gl_FrontFacing */
    FRAG_ROW_POINT_COORD, /* two floats: gl_PointCoord */
    FRAG_ROW_KEEP = FRAG_ROW_POINT_COORD +
                    2, /* mask: false for a helper lane; with FRAG_SHADER_DISCARDS, a result too */
    FRAG_ROW_COLOR,    /* four floats for each output: the results */
    FRAG_ROW_DEPTH = FRAG_ROW_COLOR + 4 * FRAG_MAX_OUTPUTS, /* float: gl_FragDepth, a result */
    FRAG_ROW_VARYINGS,
};

/* The input rows of frag_vertices. */
enum frag_vertex_row {
    FRAG_ROW_VERTEX_ID, /* int */
    FRAG_ROW_INSTANCE_ID,
    FRAG_ROW_ATTRIBUTES, /* four floats for each attribute, or for each column of a matrix */
};

/* Fragments to shade. Four adjacent columns are a 2x2 quad of one primitive: lower left, lower
 * right, upper left, upper right. The next quad may be from anywhere. */
typedef struct frag_quads {
    const frag_tile *tile; /* for frame, params, state, sample and stop; it has no pixels */
    int count;             /* of columns */
    float *rows;
} frag_quads;

/* Vertices to place. */
typedef struct frag_vertices {
    const frag_tile *tile; /* for frame, params, state and stop */
    int count;             /* of columns */
    const float *inputs;
    float *outputs; /* gl_Position in rows 0 to 3, then the varyings, then gl_PointSize */
} frag_vertices;

typedef struct frag_stage_input {
    const char *name;
    int size;    /* floats, in all columns */
    int columns; /* of a matrix; otherwise 0 */
} frag_stage_input;

/* A compiled vertex shader. It belongs to a frag_shader, whose parameters and state it shares. */
typedef struct frag_vertex_stage {
    const frag_stage_input *inputs;
    int input_count;
    int varying_count, flat_count; /* as in frag_draw */
    frag_status (*place[FRAG_ISA_COUNT])(const frag_vertices *vertices, frag_error *error);
    bool sets_point_size;
    int listed_vertices; /* the length of an array that it indexes by gl_VertexID, or 0 */
} frag_vertex_stage;

#endif
