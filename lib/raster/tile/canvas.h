/* One tile while it is drawn.
 *
 * Its pixels are grouped in blocks, each a vector of 2x2 quads. cover.h finds the pieces of blocks
 * that triangles cover, and settles their depth. Only then does shade.h pack the quads that still
 * show into batches for the shader, and paint.h blend the results in, in their first order. */
#ifndef FRAG_RASTER_TILE_CANVAS_H
#define FRAG_RASTER_TILE_CANVAS_H

#include "raster/raster.h"

#define BLOCK_WIDTH FRAG_BLOCK_WIDTH(true)
#define BLOCK_HEIGHT FRAG_BLOCK_HEIGHT(true)
#define BLOCKS_ACROSS (FRAG_COLUMN_WIDTH / BLOCK_WIDTH)
#define BLOCK_COUNT (TILE_PIXELS / FRAG_LANES)
#define WHOLE_BLOCK ((1U << FRAG_LANES) - 1)

/* A block's lower left pixel, from the tile's. */
#define block_x(block) ((int)((unsigned)(block) % BLOCKS_ACROSS) * BLOCK_WIDTH)
#define block_y(block) ((int)((unsigned)(block) / BLOCKS_ACROSS) * BLOCK_HEIGHT)
#define block_at(x, y) \
    ((int)((unsigned)(y) / BLOCK_HEIGHT * BLOCKS_ACROSS + (unsigned)(x) / BLOCK_WIDTH))

#define LANE_BIT(i) (1 << (i))
#define mask_of(bits) (((vint){FRAG_EACH_LANE(LANE_BIT)} & (int)(bits)) != 0)

enum {
    TILE_PIXELS = FRAG_COLUMN_WIDTH * FRAG_STRIP_HEIGHT,
    MOST_LANES = 16,
    MOST_BLOCKS = TILE_PIXELS / 4,
    MOST_TRIANGLES = 512,
    MOST_PIECES = 2048,
};

/* A value that changes linearly across the screen, from its value at a triangle's first vertex. */
typedef struct incline {
    float x, y;
} incline;

typedef struct triangle {
    frag_vec2 origin;      /* the first vertex, in subpixels from the sample of the tile's corner */
    incline second, third; /* the weights of the other vertices */
    incline depth;
    float z;
    float inverse_w[3];
    int32_t front; /* a mask */
    const float *varyings[3];
} triangle;

typedef struct piece {
    uint16_t triangle, block;
    uint16_t bits;  /* the lanes that it covers */
    int16_t column; /* of its block's first lane in the batch, even if that quad was left out */
} piece;

typedef struct canvas {
    /* For each block, a vector of depths, and one of each channel. */
    _Alignas(FRAG_CACHE_LINE) float depth[TILE_PIXELS];
    float color[4 * TILE_PIXELS];
    frag_vec4 scratch[TILE_PIXELS]; /* rows, for a shader that fills rectangles */
    /* A piece may start before the batch's first column, hence the margin. */
    float margin[MOST_LANES], batch[(FRAG_ROW_VARYINGS + FRAG_MAX_VARYINGS) * FRAG_BATCH_STRIDE];

    const frag_raster *raster;
    frag_tile target;
    int x, y;                      /* of the lower left pixel */
    bool blank;                    /* no triangle has come yet, and nothing below is set */
    bool backed;                   /* the background is in */
    uint16_t painted[MOST_BLOCKS]; /* until then, the lanes that have a colour */

    /* The draw under way. */
    const frag_layer *layer;
    frag_box scissor;       /* from the lower left pixel */
    int sample_x, sample_y; /* that pixel's sample, in subpixels */
    int triangle_count, piece_count;
    triangle triangles[MOST_TRIANGLES];
    piece pieces[MOST_PIECES];
} canvas;

/* The pixel of each lane, with room to load a vector from any quad on. */
static const int32_t quad_x[2 * MOST_LANES] = {0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3};
static const int32_t quad_y[2 * MOST_LANES] = {0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};

static inline frag_box within_tile(const canvas *c, frag_box box) {
    return (frag_box){box.x0 - c->x, box.y0 - c->y, box.x1 - c->x, box.y1 - c->y};
}

static inline bool may_discard(const frag_layer *layer) {
    return layer->draw.shader->flags & FRAG_SHADER_DISCARDS;
}

static inline bool writes_depth(const frag_draw *draw) {
    return draw->depth != FRAG_DEPTH_OFF && !draw->keep_depth;
}

#endif
