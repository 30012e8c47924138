/* The state of one tile while it is drawn. Its pixels are grouped in blocks, each a vector of 2x2
 * quads. A primitive goes through these steps:
 *
 *   setup.h          works out its plane equations, with edges.h its edge functions, and its spans
 *   rasterize.h      finds its coverage a block at a time, and queues the covered blocks
 *   depth_stencil.h  tests them, early if the shader allows that and otherwise late
 *   shade.h          packs the quads that are still visible into batches, fills those in
 *                    (interpolate.h), and runs the shader on them
 *   blend.h          writes or blends the colours, in the order of submission
 *
 * framebuffer.h clears or loads the tile first, and resolves and stores it last. */
#ifndef FRAG_RASTER_TILE_CONTEXT_H
#define FRAG_RASTER_TILE_CONTEXT_H

#include "raster/raster.h"

#include <string.h>

#define BLOCK_WIDTH FRAG_BLOCK_WIDTH(true)
#define BLOCK_HEIGHT FRAG_BLOCK_HEIGHT(true)
#define BLOCKS_ACROSS (FRAG_COLUMN_WIDTH / BLOCK_WIDTH)
#define BLOCKS_UP (FRAG_STRIP_HEIGHT / BLOCK_HEIGHT)
#define BLOCK_COUNT (TILE_PIXELS / FRAG_LANES)
#define WHOLE_BLOCK ((1U << FRAG_LANES) - 1)

/* Convert between a block's number in the tile and its lower left pixel in the frame. */
#define block_x(c, block) ((c)->x + (int)((unsigned)(block) % BLOCKS_ACROSS) * BLOCK_WIDTH)
#define block_y(c, block) ((c)->y + (int)((unsigned)(block) / BLOCKS_ACROSS) * BLOCK_HEIGHT)
#define block_at(x, y)                                                        \
    ((int)((unsigned)(y) % FRAG_STRIP_HEIGHT / BLOCK_HEIGHT * BLOCKS_ACROSS + \
           (unsigned)(x) % FRAG_COLUMN_WIDTH / BLOCK_WIDTH))

/* A block's vector in one of the tile's buffers. */
#define depths_of(c, sample, block) ((vfloat *)(c)->depth[sample] + (block))
#define stencils_of(c, sample, block) ((vint *)(c)->stencil[sample] + (block))
#define colors_of(c, output, sample, block) \
    ((vec4 *)(c)->color[(output) * (c)->samples + (sample)] + (block))

#define LANE_BIT(i) (1 << (i))
#define mask_of(bits) (((vint){FRAG_EACH_LANE(LANE_BIT)} & (int)(bits)) != 0)

enum {
    TILE_PIXELS = FRAG_COLUMN_WIDTH * FRAG_STRIP_HEIGHT,
    MAX_BLOCKS = TILE_PIXELS / 4,
    MAX_BLOCKS_UP = FRAG_STRIP_HEIGHT / 2,
    MAX_PRIMITIVES = 1024,
    MAX_QUEUED = 2048,
    MAX_EDGES = 4,
    BATCH_ROWS = FRAG_ROW_VARYINGS + FRAG_MAX_VARYINGS,
    PLANE_SLOTS = MAX_PRIMITIVES + FRAG_MOST_LANES,
};

/* The standard pattern of four samples, in eighths of a pixel from its middle. */
static const int sample_dx[FRAG_MAX_SAMPLES] = {-1, 3, -3, 1};
static const int sample_dy[FRAG_MAX_SAMPLES] = {-3, -1, 1, 3};

/* Sixteen bits for each sample, of which one for each lane. */
typedef uint64_t sample_mask;

/* One edge of each primitive in a group: its value at the tile's corner, and the step from
 * one pixel to the next. With several samples, `value` is the largest of theirs. */
typedef struct edge_function {
    int32_t value[FRAG_GROUP], step_x[FRAG_GROUP], step_y[FRAG_GROUP];
    int32_t to_sample[FRAG_MAX_SAMPLES][FRAG_GROUP];
} edge_function;

/* The run of blocks that each primitive of a group may cover in one of its rows. */
typedef struct block_span {
    int32_t first[FRAG_GROUP], count[FRAG_GROUP];
} block_span;

/* The spans and edges of a group of primitives. A line or a point has four edges. */
typedef struct edge_table {
    _Alignas(FRAG_CACHE_LINE) block_span spans[MAX_BLOCKS_UP];
    int32_t block_count[FRAG_GROUP]; /* in all its spans */
    edge_function edges[MAX_EDGES];
    int span_count[FRAG_GROUP /
                   4]; /* for each vector of primitives: as many as its tallest needs */
} edge_table;

/* A value's change for each subpixel, in each primitive. */
typedef struct gradients {
    float x[PLANE_SLOTS], y[PLANE_SLOTS];
} gradients;

/* Plane equations in screen space: a value at each primitive's first vertex, and its gradient. */
typedef struct plane_table {
    /* The first vertex, in subpixels from the sample of pixel 0, 0. */
    _Alignas(FRAG_CACHE_LINE) int32_t x[PLANE_SLOTS];
    int32_t y[PLANE_SLOTS];
    float z[PLANE_SLOTS], inverse_w[PLANE_SLOTS];
    gradients z_gradient, inverse_w_gradient;
    gradients b1, b2; /* the barycentrics of vertices 1 and 2, divided by w; or a point's s and t */
    int32_t front[PLANE_SLOTS]; /* a mask */
    const float *varyings[PLANE_SLOTS][3];
    const frag_instance *shaders[PLANE_SLOTS]; /* only if the layer mixes them */
} plane_table;

/* One primitive's depth: z at its first vertex x, y, and the gradient. */
typedef struct depth_plane {
    int x, y;
    float z;
    frag_vec2 gradient;
    int bits; /* of subpixel precision */
} depth_plane;

/* The fragments of one primitive in one block. */
typedef struct covered_block {
    uint16_t primitive;
    uint16_t coverage; /* a bit for each lane in which any sample is covered */
    uint16_t samples;  /* with multisampling, where its sample_mask is kept */
    uint8_t block;
    int8_t column; /* of its block's first lane in the batch, even if that quad was left out */
} covered_block;

typedef struct bin_entry {
    const frag_chunk *chunk;
    uint32_t number;
} bin_entry;

/* A chunk's entries for one strip. */
typedef struct bin {
    const frag_layer *layer;
    const frag_chunk *chunk;
    const uint32_t *columns, *primitives;
    const frag_point *points; /* the layer's, to prefetch without waiting for it */
    int count;
    uint16_t first_column, last_column; /* the chunk's */
} bin;

/* Where a tile goes. Each has the same box, and no pixels if it is not wanted. */
typedef struct tile_targets {
    frag_tile depth, colors[FRAG_MAX_OUTPUTS];
} tile_targets;

typedef struct tile_context {
    _Alignas(FRAG_CACHE_LINE) float depth[FRAG_MAX_SAMPLES][TILE_PIXELS];
    int32_t stencil[FRAG_MAX_SAMPLES][TILE_PIXELS];
    frag_vec4 scratch[TILE_PIXELS]; /* rows, for what comes in rectangles */
    float batch[BATCH_ROWS * FRAG_BATCH_STRIDE];

    const frag_raster *raster;
    int samples, outputs; /* a depth-only pass has no outputs */
    tile_targets targets; /* all that this call fills, of which the tile is `box` */
    frag_box box;
    frag_tile for_shader;
    int x, y;                     /* of the lower left pixel */
    bool empty;                   /* no primitive has arrived, so the buffers are not filled yet */
    bool has_background;          /* the first colour buffer holds the background */
    uint16_t written[MAX_BLOCKS]; /* until then, the lanes that a primitive has written */
    /* The block's samples may differ in colour. Until they do, only the first is kept. */
    bool expanded[MAX_BLOCKS];

    /* The current layer. */
    const frag_layer *layer;
    const frag_pipeline *pipeline;
    bool writes_color;
    frag_vec2 block_offsets[MAX_BLOCKS];                /* from the tile's corner, in subpixels */
    int32_t block_xs[MAX_BLOCKS], block_ys[MAX_BLOCKS]; /* the same in pixels */
    int offset_bits; /* the precision that those have; 0 at first */
    frag_box scissor;
    bool partial_blocks;    /* the scissor cuts through blocks */
    int sample_x, sample_y; /* when supersampling, in subpixels from a pixel's middle */
    int pending;            /* primitives in `entries` that are not set up yet */
    int primitive_count, queued;
    bin_entry entries[FRAG_GROUP];
    frag_corners corners;
    plane_table planes;
    covered_block queue[MAX_QUEUED];
    sample_mask sample_masks[MAX_QUEUED];

    size_t bin_count;
    bin *bins; /* those of this strip that are not empty, in order */

    _Alignas(FRAG_CACHE_LINE) float color[][4 * TILE_PIXELS]; /* for each output and sample */
} tile_context;

/* Draws the tile `c->box` from the bins of its strip. */
frag_status frag_draw_tile(tile_context *c, frag_error *error);

static inline frag_vec4 *scratch_at(tile_context *c, int x, int y) {
    return c->scratch + (y - c->y) * FRAG_COLUMN_WIDTH + (x - c->x);
}

static inline frag_vec2 gradient_of(const gradients *all, int i) {
    return (frag_vec2){all->x[i], all->y[i]};
}

static inline depth_plane depth_plane_of(const tile_context *c, int i) {
    const plane_table *all = &c->planes;
    return (depth_plane){all->x[i], all->y[i], all->z[i], gradient_of(&all->z_gradient, i),
                         c->pipeline->viewport.bits};
}

static inline unsigned lanes_of_sample(sample_mask mask, int sample) {
    return (uint16_t)(mask >> 16 * sample);
}

static inline sample_mask in_all_samples(unsigned coverage, int samples) {
    return samples == 1 ? coverage : coverage * 0x0001000100010001U;
}

static inline sample_mask samples_of(const tile_context *c, covered_block p, int samples) {
    return samples == 1 ? p.coverage : c->sample_masks[p.samples];
}

static inline covered_block with_samples(tile_context *c, covered_block p, sample_mask mask,
                                         int samples) {
    if (samples > 1) {
        c->sample_masks[p.samples] = mask;
        mask |= mask >> 32, mask |= mask >> 16;
    }
    p.coverage = (uint16_t)mask;
    return p;
}

#endif
