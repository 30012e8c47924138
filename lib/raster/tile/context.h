/* The state of one tile while it is drawn. Its pixels are grouped in blocks, each a vector of 2x2
 * quads. A triangle goes through these steps:
 *
 *   setup.h      works out its edge functions, and the plane equations of depth and barycentrics
 *   rasterize.h  tests coverage and depth a block at a time, and queues the covered blocks
 *   shade.h      packs the quads that are still visible into batches, and runs the shader on them
 *   blend.h      writes or blends the colours, in the order of submission */
#ifndef FRAG_RASTER_TILE_CONTEXT_H
#define FRAG_RASTER_TILE_CONTEXT_H

#include "raster/raster.h"

#include <string.h>

#define BLOCK_WIDTH FRAG_BLOCK_WIDTH(true)
#define BLOCK_HEIGHT FRAG_BLOCK_HEIGHT(true)
#define BLOCKS_ACROSS (FRAG_COLUMN_WIDTH / BLOCK_WIDTH)
#define BLOCK_COUNT (TILE_PIXELS / FRAG_LANES)
#define WHOLE_BLOCK ((1U << FRAG_LANES) - 1)

/* Convert between a block's number in the tile and its lower left pixel in the frame. */
#define block_x(c, block) ((c)->x + (int)((unsigned)(block) % BLOCKS_ACROSS) * BLOCK_WIDTH)
#define block_y(c, block) ((c)->y + (int)((unsigned)(block) / BLOCKS_ACROSS) * BLOCK_HEIGHT)
#define block_at(x, y)                                                        \
    ((int)((unsigned)(y) % FRAG_STRIP_HEIGHT / BLOCK_HEIGHT * BLOCKS_ACROSS + \
           (unsigned)(x) % FRAG_COLUMN_WIDTH / BLOCK_WIDTH))

#define LANE_BIT(i) (1 << (i))
#define mask_of(bits) (((vint){FRAG_EACH_LANE(LANE_BIT)} & (int)(bits)) != 0)

enum {
    TILE_PIXELS = FRAG_COLUMN_WIDTH * FRAG_STRIP_HEIGHT,
    MAX_LANES = 16,
    MAX_BLOCKS = TILE_PIXELS / 4,
    MAX_TRIANGLES = 1024,
    MAX_QUEUED = 2048,
    UNROLL = 4, /* vectors that are interpolated together */
    PLANE_SLOTS = MAX_TRIANGLES + MAX_LANES,
};

/* One edge of each triangle in a group: its value at the bounding box's corner, and the step from
 * one pixel to the next. */
typedef struct edge_function {
    int32_t value[FRAG_GROUP], step_x[FRAG_GROUP], step_y[FRAG_GROUP];
} edge_function;

/* The bounding boxes and edges of a group of triangles. */
typedef struct edge_table {
    _Alignas(FRAG_CACHE_LINE) int32_t x0[FRAG_GROUP]; /* rounded down to a block */
    int32_t y0[FRAG_GROUP], x1[FRAG_GROUP], y1[FRAG_GROUP];
    edge_function edges[3];
} edge_table;

/* A value's change for each subpixel, in each triangle. */
typedef struct gradients {
    float x[PLANE_SLOTS], y[PLANE_SLOTS];
} gradients;

/* Plane equations in screen space: a value at each triangle's first vertex, and its gradient. */
typedef struct plane_table {
    /* The first vertex, in subpixels from the sample of pixel 0, 0. */
    _Alignas(FRAG_CACHE_LINE) int32_t x[PLANE_SLOTS];
    int32_t y[PLANE_SLOTS];
    float z[PLANE_SLOTS], inverse_w[PLANE_SLOTS];
    gradients z_gradient, inverse_w_gradient;
    gradients b1, b2;           /* the barycentrics of vertices 1 and 2, divided by w */
    int32_t front[PLANE_SLOTS]; /* a mask */
    const float *varyings[PLANE_SLOTS][3];
} plane_table;

/* One triangle's depth: z at its first vertex x, y, and the gradient. */
typedef struct depth_plane {
    int x, y;
    float z;
    frag_vec2 gradient;
} depth_plane;

/* Everything that is interpolated across one triangle. */
typedef struct interpolants {
    depth_plane depth;
    frag_vec2 b1, b2, inverse_w_gradient;
    float inverse_w;
    int32_t front;
    int bits;                     /* of subpixel precision */
    int smooth;                   /* how many varyings are not flat */
    const float *first;           /* the varyings of vertex 0 */
    const float *delta1, *delta2; /* those of vertices 1 and 2, less those of vertex 0 */
} interpolants;

/* The early depth test, which runs during rasterisation. */
typedef struct depth_state {
    frag_depth test;
    bool writes;
    int bits; /* of subpixel precision */
} depth_state;

/* The fragments of one triangle in one block. */
typedef struct covered_block {
    uint16_t triangle, block;
    uint16_t coverage; /* a bit for each lane */
    int16_t column;    /* of its block's first lane in the batch, even if that quad was left out */
} covered_block;

typedef struct bin_entry {
    const frag_chunk *chunk;
    uint32_t number;
} bin_entry;

/* A chunk's entries for one strip. */
typedef struct bin {
    const frag_layer *layer;
    const frag_chunk *chunk;
    const uint32_t *columns, *triangles;
    int count;
} bin;

typedef struct tile_context {
    /* For each block, a vector of depths, and one of each channel. */
    _Alignas(FRAG_CACHE_LINE) float depth[TILE_PIXELS];
    float color[4 * TILE_PIXELS];
    frag_vec4 scratch[TILE_PIXELS]; /* rows, for a shader that fills rectangles */
    float batch[(FRAG_ROW_VARYINGS + FRAG_MAX_VARYINGS) * FRAG_BATCH_STRIDE];

    const frag_raster *raster;
    frag_tile target;
    int x, y;                     /* of the lower left pixel */
    bool empty;                   /* no triangle has arrived, so the buffers are not cleared yet */
    bool has_background;          /* the colour buffer holds the background */
    uint16_t written[MAX_BLOCKS]; /* until then, the lanes that a triangle has written */

    /* The current draw. */
    const frag_layer *layer;
    frag_tile for_shader;
    frag_box scissor;
    bool partial_blocks;    /* the scissor cuts through blocks */
    int sample_x, sample_y; /* in subpixels from a pixel's middle */
    int pending;            /* triangles in `entries` that are not set up yet */
    int triangle_count, queued;
    bin_entry entries[FRAG_GROUP];
    frag_corners corners;
    plane_table planes;
    covered_block queue[MAX_QUEUED];

    size_t bin_count;
    bin bins[]; /* those of this strip that are not empty, in order */
} tile_context;

/* Draws the tile `c->target` from the bins of its strip. */
frag_status frag_draw_tile(tile_context *c, frag_error *error);

/* The pixel of each lane, with room to load a vector from any quad on. */
static const int32_t quad_x[2 * MAX_LANES] = {0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3};
static const int32_t quad_y[2 * MAX_LANES] = {0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};

static inline frag_vec4 *scratch_at(tile_context *c, int x, int y) {
    return c->scratch + (y - c->y) * FRAG_COLUMN_WIDTH + (x - c->x);
}

static inline frag_vec2 gradient_of(const gradients *all, int i) {
    return (frag_vec2){all->x[i], all->y[i]};
}

static inline depth_plane depth_plane_of(const plane_table *all, int i) {
    return (depth_plane){all->x[i], all->y[i], all->z[i], gradient_of(&all->z_gradient, i)};
}

/* True for sprites and overlays, where w is 1 and the depth is constant. */
static inline bool is_2d(const interpolants *s) {
    return s->inverse_w == 1 && s->inverse_w_gradient.x == 0 && s->inverse_w_gradient.y == 0 &&
           s->depth.gradient.x == 0 && s->depth.gradient.y == 0;
}

/* Trivial accept: no edge function is negative at its worst corner of the tile. */
static inline bool covers_tile(const edge_table *b, int i) {
    if (b->x1[i] - b->x0[i] < FRAG_COLUMN_WIDTH || b->y1[i] - b->y0[i] < FRAG_STRIP_HEIGHT)
        return false;
    int least = 0;
    for (const edge_function *e = b->edges; e < b->edges + 3; e++)
        least |= e->value[i] + frag_int_min(e->step_x[i], 0) * (FRAG_COLUMN_WIDTH - 1) +
                 frag_int_min(e->step_y[i], 0) * (FRAG_STRIP_HEIGHT - 1);
    return least >= 0;
}

/* Returns the new end of the queue. A block with no coverage is overwritten by the next. */
static inline covered_block *enqueue(covered_block *end, int triangle, int block, unsigned bits) {
    *end = (covered_block){(uint16_t)triangle, (uint16_t)block, (uint16_t)bits, 0};
    return end + (bits != 0);
}

/* The lanes before the first covered quad, and the lanes up to the end of the last. */
static inline int lanes_before(covered_block p) { return __builtin_ctz(p.coverage) & ~3; }
static inline int lanes_through(covered_block p) {
    return ((31 - __builtin_clz(p.coverage)) | 3) + 1;
}
static inline int first_column(const covered_block *p) { return p->column + lanes_before(*p); }

/* A block's column can be negative, so `row` must not be the batch's first. */
static inline const float *in_batch(const tile_context *c, const covered_block *p, int row) {
    return c->batch + (row * FRAG_BATCH_STRIDE + p->column);
}

static inline void subtract_four(float *difference, const float *a, const float *b) {
    float x __attribute__((vector_size(16))), y __attribute__((vector_size(16)));
    memcpy(&x, a, sizeof x), memcpy(&y, b, sizeof y);
    x -= y;
    memcpy(difference, &x, sizeof x);
}

/* As in OpenGL, colours are kept to 0..1 while blending, unless the target has a high range. */
static inline bool blends_clamp(const tile_context *c) { return !c->raster->frame.linear; }

static inline bool may_discard(const frag_layer *layer) {
    return layer->draw.shader->flags & FRAG_SHADER_DISCARDS;
}

static inline bool writes_depth(const frag_draw *draw) {
    return draw->depth != FRAG_DEPTH_OFF && !draw->keep_depth;
}

#endif
