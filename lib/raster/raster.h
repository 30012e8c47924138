/* The rasteriser. A frame takes three steps, each of them in parallel:
 *
 *   vertices.c   places the vertices, and snaps them to fixed point
 *   bin.c        culls the triangles, clips a few (clip.c), and sorts them by strip (sort.c)
 *   tile/tile.c  draws one tile of a strip, all in cache, and stores its pixels once
 *
 * Here y counts upwards from the frame's bottom row, as in shaders. */
#ifndef FRAG_RASTER_RASTER_H
#define FRAG_RASTER_RASTER_H

#include "core/util.h"
#include "raster/list.h"
#include "render/instance.h"

#include <softfrag/lanes/batch.h>
#include <softfrag/program.h>

#include <stdatomic.h>

enum {
    FRAG_STRIP_HEIGHT = 16,
    FRAG_COLUMN_WIDTH = 64, /* a tile is where a strip and a column cross */
    FRAG_CHUNK_TRIANGLES = 8192,
    FRAG_GROUP = 64,
    /* A snapped vertex is nearer than this to its viewport's centre, in subpixels. So an edge
     * function changes by less than 2^30 across a tile, and any distance is exact as a float. */
    FRAG_GUARD_BAND = 1 << 22,
};

/* From clip space to subpixels. */
typedef struct frag_viewport {
    int bits;               /* of a coordinate's fraction: 8, or fewer on a huge viewport */
    int center_x, center_y; /* with the middle of pixel 0, 0 at 0, 0 */
    frag_vec2 scale;
    frag_vec2 guard;  /* x / w and y / w beyond these are clipped; powers of two, to be exact */
    frag_box scissor; /* the part of it that is being rendered */
} frag_viewport;

/* A vertex on the screen. */
typedef struct frag_point {
    int32_t x, y;
    float z, inverse_w;
} frag_point;

/* The x of a point that must be clipped away. Its y has a bit for each plane that it is beyond. */
#define FRAG_OUTSIDE (1 << 30)

/* A group of triangles, gathered to be loaded into lanes. */
typedef struct frag_corners {
    _Alignas(FRAG_CACHE_LINE) frag_point at[3][FRAG_GROUP];
} frag_corners;

/* A triangle that may show. Each range has its first in the low half and its last in the high. */
typedef struct frag_survivor {
    uint32_t triangle, columns, strips;
} frag_survivor;

/* A run of a draw's triangles, sorted by strip and otherwise in order. Each has one entry in each
 * strip that it touches, however wide it is. */
typedef struct frag_chunk {
    uint32_t *starts;    /* of each strip's entries, and of the end; NULL if there are none */
    uint32_t *triangles; /* a number in the draw, or FRAG_CLIPPED plus one in this chunk */
    uint32_t *columns;   /* a range */
    uint32_t *memory;    /* of those three, unless they are in the layer's pool */
    /* What clipping made, three vertices a triangle. */
    FRAG_LIST(frag_point) points;
    FRAG_LIST(float) varyings;
} frag_chunk;

#define FRAG_CLIPPED 0x80000000U

typedef frag_status frag_place_entry(const frag_vertices *vertices, frag_error *error);

/* A draw in one frame. */
typedef struct frag_layer {
    frag_draw draw; /* with its defaults spelled out */
    frag_viewport viewport;
    frag_instance shader;
    frag_quads_entry *shade_quads; /* NULL for a shader that only fills rectangles */
    frag_place_entry *place;       /* NULL for a callback */
    frag_attribute inputs[FRAG_MAX_ATTRIBUTES];
    int input_count;

    frag_point *points; /* for each vertex; the varyings and the pool are in the same block */
    frag_vec4 *outside; /* in clip space, and set only where the point is FRAG_OUTSIDE */
    float *varyings;
    size_t stride; /* floats from a vertex's varyings to the next's */
    frag_chunk *chunks;
    int chunk_count;
    uint32_t *pool; /* enough for the chunks of a fine mesh */
    size_t pool_size;
    atomic_size_t pool_used;
} frag_layer;

struct frag_raster {
    frag_frame frame;
    frag_box region;
    int strip_count; /* that the region touches */
    bool supersampled;
    frag_cpu cpu;
    frag_stop stop;
    frag_vec4 background;
    frag_instance backdrop;            /* the background shader, if there is one */
    size_t most_varyings, chunk_count; /* over all layers */
    int layer_count;
    frag_layer layers[];
};

static inline int frag_strip_at(const frag_raster *raster, int y) {
    return y / FRAG_STRIP_HEIGHT - raster->region.y0 / FRAG_STRIP_HEIGHT;
}

static inline uint32_t frag_vertex_of(const frag_draw *draw, uint32_t triangle, uint32_t corner) {
    return draw->indices ? draw->indices[3 * triangle + corner] : 3 * triangle + corner;
}

typedef struct frag_triangle {
    const frag_point *points[3];
    const float *varyings[3];
} frag_triangle;

static inline frag_triangle frag_triangle_at(const frag_layer *layer, const frag_chunk *chunk,
                                             uint32_t number) {
    const bool clipped = number & FRAG_CLIPPED;
    const frag_point *points = clipped ? chunk->points.items : layer->points;
    const float *varyings = clipped ? chunk->varyings.items : layer->varyings;
    frag_triangle t;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < 3; i++) {
        size_t vertex =
            clipped ? 3 * (number - FRAG_CLIPPED) + i : frag_vertex_of(&layer->draw, number, i);
        t.points[i] = points + vertex, t.varyings[i] = varyings + vertex * layer->stride;
    }
    return t;
}

static inline frag_box frag_box_meet(frag_box a, frag_box b) {
    return (frag_box){frag_int_max(a.x0, b.x0), frag_int_max(a.y0, b.y0), frag_int_min(a.x1, b.x1),
                      frag_int_min(a.y1, b.y1)};
}

static inline bool frag_box_empty(frag_box box) { return (box.x0 >= box.x1) | (box.y0 >= box.y1); }

static inline bool frag_stopped(frag_stop stop) {
    return stop.requested && stop.requested(stop.user);
}

/* Prepares a draw's or the background's program; or, if that is NULL, the shader. */
frag_status frag_prepare_in_scene(frag_instance *instance, const frag_program *program,
                                  const frag_shader *shader, const void *params,
                                  const frag_setup *setup, frag_error *error);

/* A layer starts from zeros, and is released even after a failure. */
frag_status frag_layer_prepare(frag_layer *layer, const frag_raster *raster, frag_draw draw,
                               const frag_setup *setup, frag_error *error);
void frag_layer_release(frag_layer *layer);

frag_status frag_place_vertices(const frag_raster *raster, frag_layer *layer, frag_error *error);
frag_status frag_bin_triangles(const frag_raster *raster, frag_layer *layer, frag_error *error);

/* These return false if memory ran out. Clipping appends to the chunk what is left of a triangle.
 */
bool frag_clip_triangle(const frag_layer *layer, uint32_t triangle, frag_chunk *chunk);
bool frag_sort_by_strip(const frag_raster *raster, frag_layer *layer, frag_chunk *chunk,
                        const frag_survivor *survivors, size_t count);

/* Runs a frag_callback over quads. Its parameters are the frag_draw. */
extern const frag_shader frag_surface_callback;

#endif
