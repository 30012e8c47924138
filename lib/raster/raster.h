/* The rasteriser. A frame takes these steps, all but the first in parallel:
 *
 *   layers.c     checks the draws (pipeline.c), and joins those with equal state into layers
 *   vertices.c   runs the vertex shader, and snaps the vertices to fixed point
 *   bin.c        assembles primitives (assemble.c), culls them, clips a few (clip.c), and sorts
 *                them by strip (sort.c)
 *   tile/tile.c  draws one tile of a strip, all in cache, and stores its pixels once
 *
 * Here y counts upwards from the frame's bottom row, as in shaders. */
#ifndef FRAG_RASTER_RASTER_H
#define FRAG_RASTER_RASTER_H

#include "raster/list.h"
#include "raster/pipeline.h"
#include "render/instance.h"
#include "system/handle.h"

#include <softfrag/program.h>

#include <stdatomic.h>

enum {
    FRAG_STRIP_HEIGHT = 16,
    FRAG_COLUMN_WIDTH = 64, /* a tile is where a strip and a column cross */
    FRAG_CHUNK_PRIMITIVES = 8192,
    FRAG_GROUP = 64,      /* primitives that are culled, or set up, together */
    FRAG_MOST_LANES = 16, /* of any instruction set */
    FRAG_MAX_SAMPLES = 4,
    FRAG_FEW_VERTICES = 24, /* what is prefetched of a layer, in case it is small */
};

/* A vertex on the screen. */
typedef struct frag_point {
    int32_t x, y;
    float z, inverse_w;
} frag_point;

/* The x of a point that must be clipped away. Its y has a bit for each plane that it is beyond. */
#define FRAG_OUTSIDE (1 << 30)

/* A group of primitives, gathered to be loaded into lanes. */
typedef struct frag_corners {
    _Alignas(FRAG_CACHE_LINE) frag_point at[3][FRAG_GROUP];
    float point_sizes[FRAG_GROUP];
} frag_corners;

/* One instance of a draw, as a plain list of primitives. */
typedef struct frag_geometry {
    const uint32_t *indices; /* NULL takes the vertices in order */
    uint32_t *unrolled;      /* the same, if they were made from strips or from a mesh's sides */
    uint32_t primitive_count, instance_count;
    /* The vertices to place: a range, or else one for each of a few scattered `ids`. */
    uint32_t first_id, vertex_count;
    const uint32_t *ids;
    uint32_t id_count; /* the vertices in the draw's arrays */
} frag_geometry;

/* A draw in one frame. */
typedef struct frag_part {
    const frag_draw *draw; /* the caller's, so it lasts only until the primitives are binned */
    struct frag_layer *layer;
    frag_instance *shader; /* shared with the part before, if that has the same parameters */
    frag_geometry geometry;
    uint32_t first_vertex, first_primitive; /* in its layer */
    bool must_release;                      /* its prepared shader owns resources */
} frag_part;

/* Draws that follow each other with one pipeline. Their instances are laid end to end in one list
 * of vertices and one of primitives, so the later steps see one large draw. */
typedef struct frag_layer {
    frag_pipeline pipeline;
    const frag_instance *shader; /* the first part's */
    frag_part *parts;
    int part_count;
    uint32_t vertex_count, primitive_count;
    uint64_t vertices_before; /* in all earlier layers */

    frag_point *points; /* for each vertex */
    frag_vec4 *outside; /* in clip space, and set only where the point is FRAG_OUTSIDE */
    float *varyings;
    const uint32_t *indices; /* a lone part's own, which may be NULL; or else `assembled` */
    uint32_t *assembled;
    /* If the parts' shaders differ: the one for each FRAG_MOST_LANES vertices. */
    const frag_instance **shaders;
    bool mixes_shaders;
} frag_layer;

/* A primitive that has survived culling. A range of columns or strips has the first in its low 16
 * bits, and the last in its high ones. */
typedef struct frag_survivor {
    uint32_t primitive, columns, strips;
} frag_survivor;

/* A run of a layer's primitives, sorted by strip and otherwise in order. Each has one entry in each
 * strip that it touches, however wide it is. */
typedef struct frag_chunk {
    const frag_layer *layer;
    uint32_t first_primitive;
    int first_column, last_column; /* that any of them touches */
    uint32_t *starts;     /* of the entries of each strip that it spans, and of their end */
    uint32_t *primitives; /* a number in the layer, or FRAG_CLIPPED plus one in this chunk */
    uint32_t *columns;    /* a range */
    uint32_t *memory;     /* of those three, unless they are in the pool */
    /* What clipping made, and for each primitive a vertex of the one that it was cut from. */
    FRAG_LIST(frag_point) points;
    FRAG_LIST(float) varyings;
    FRAG_LIST(uint32_t) sources;
} frag_chunk;

#define FRAG_CLIPPED 0x80000000U

/* The strips that a chunk spans. These are apart from the chunks, as each strip reads them all. */
typedef struct frag_span {
    uint16_t first, count;
} frag_span;

struct frag_raster {
    frag_frame frame;
    frag_box region;
    frag_cpu cpu;
    frag_stop stop;
    bool supersampled;
    int samples;

    /* What a tile starts from, and where it goes besides the job's own image. */
    bool load_color, load_depth, has_stencil;
    frag_vec4 background;
    frag_instance background_shader; /* the background shader, if there is one */
    float clear_depth;
    int clear_stencil;
    frag_image depth, colors[FRAG_MAX_OUTPUTS]; /* by location; with no pixels if there is none */
    int output_count;                           /* the last location with an image, plus 1 */

    FRAG_LIST(frag_layer) layers;
    frag_part *parts;
    int part_count;
    uint64_t vertex_count;
    size_t most_varyings;

    /* All of these, and the arrays of the layers, are in `memory`. */
    frag_chunk *chunks;
    frag_span *spans;
    int chunk_count;
    uint32_t *pool; /* enough for the chunks of a fine mesh */
    size_t pool_size;
    atomic_size_t pool_used;
    void *memory;
    frag_vec4 *outside; /* the layers'; apart, as it is seldom touched */
};

static inline int frag_strip_at(const frag_raster *raster, int y) {
    return y / FRAG_STRIP_HEIGHT - raster->region.y0 / FRAG_STRIP_HEIGHT;
}

static inline uint32_t frag_vertex_of(const frag_layer *layer, frag_shape shape, uint32_t primitive,
                                      uint32_t corner) {
    const uint32_t at = shape * primitive + corner;
    return layer->indices ? layer->indices[at] : at;
}

/* A line or a point repeats its last vertex, so that the third is always the provoking one. */
typedef struct frag_assembled {
    const frag_point *points[3];
    const float *varyings[3];
} frag_assembled;

static inline frag_assembled frag_primitive_at(const frag_layer *layer, const frag_chunk *chunk,
                                               frag_shape shape, uint32_t number) {
    const bool clipped = number & FRAG_CLIPPED;
    const frag_point *points = clipped ? chunk->points.items : layer->points;
    const float *varyings = clipped ? chunk->varyings.items : layer->varyings;
    frag_assembled p;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = i < shape ? i : shape - 1;
        const size_t vertex = clipped ? shape * (number - FRAG_CLIPPED) + corner
                                      : frag_vertex_of(layer, shape, number, corner);
        p.points[i] = points + vertex, p.varyings[i] = varyings + vertex * layer->pipeline.stride;
    }
    return p;
}

/* For a layer that mixes shaders. */
static inline const frag_instance *frag_shader_at(const frag_layer *layer, const frag_chunk *chunk,
                                                  uint32_t number) {
    const uint32_t vertex = number & FRAG_CLIPPED
                                ? chunk->sources.items[number - FRAG_CLIPPED]
                                : frag_vertex_of(layer, layer->pipeline.shape, number, 0);
    return layer->shaders[vertex / FRAG_MOST_LANES];
}

/* The range may pass the end of its array, so the addresses are computed as integers. */
static inline void frag_prefetch_bytes(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += FRAG_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)start + at)); /* NOLINT(*-no-int-to-ptr) */
}

/* Says which draw a failure is about, if the scene has several, and returns the status. */
frag_status frag_name_failed_draw(const frag_raster *raster, const frag_part *part,
                                  frag_status status, frag_error *error);

/* Prepares the background's or a draw's program; or, if that is NULL, the shader. `memory` is as
 * for frag_instance_prepare. */
frag_status frag_prepare_in_scene(frag_instance *instance, void *memory,
                                  const frag_program *program, const frag_shader *shader,
                                  const void *params, const frag_setup *setup, frag_error *error);

/* The `shade` and `release` of a shader whose state starts with a pointer to its raster. */
frag_status frag_shade_raster_state(const frag_tile *tile, frag_error *error);
void frag_release_raster_state(void *state);

/* The steps of a frame, in order. frag_release_layers follows, even after a failure. */
frag_status frag_build_layers(frag_raster *raster, const frag_scene *scene, frag_error *error);
frag_status frag_prepare_shaders(frag_raster *raster, const void *job_params,
                                 const frag_setup *setup, frag_error *error);
frag_status frag_place_vertices(const frag_raster *raster, frag_error *error);
frag_status frag_bin_primitives(frag_raster *raster, frag_error *error);
void frag_release_layers(frag_raster *raster);

frag_status frag_geometry_init(frag_geometry *geometry, const frag_draw *draw, frag_error *error);

/* Writes the layer's `assembled` indices for some of its primitives. */
frag_status frag_assemble_primitives(const frag_raster *raster, const frag_layer *layer,
                                     uint32_t start, uint32_t end, frag_error *error);
frag_status frag_refuse_index(const frag_raster *raster, const frag_part *part, uint32_t primitive,
                              uint32_t index, frag_error *error);

/* These return false if memory ran out. Clipping appends to the chunk what is left of a triangle or
 * a line. */
bool frag_clip(frag_chunk *chunk, uint32_t primitive);
bool frag_sort_by_strip(frag_raster *raster, frag_chunk *chunk, const frag_survivor *survivors,
                        size_t count);

#endif
