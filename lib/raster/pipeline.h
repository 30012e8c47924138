/* A draw's shaders and fixed-function state, checked and with its defaults spelled out. */
#ifndef FRAG_RASTER_PIPELINE_H
#define FRAG_RASTER_PIPELINE_H

#include "core/util.h"
#include "raster/names.h"

#include <softfrag/lanes/batch.h>
#include <softfrag/scene.h>

/* A snapped vertex is nearer than this to its viewport's centre, in subpixels. So an edge function
 * changes by less than 2^30 across a tile, and any distance is exact as a float. */
enum { FRAG_GUARD_BAND = 1 << 22 };

/* From clip space to subpixels. */
typedef struct frag_viewport {
    int bits;               /* of a coordinate's fraction: 8, or fewer on a huge viewport */
    int center_x, center_y; /* with the middle of pixel 0, 0 at 0, 0 */
    frag_vec2 scale;
    frag_vec2 guard;  /* x / w and y / w beyond these are clipped; powers of two, to be exact */
    frag_box scissor; /* the pixels that may be drawn */
} frag_viewport;

/* Each value is the shape's number of vertices. */
typedef enum frag_shape { FRAG_SHAPE_POINT = 1, FRAG_SHAPE_LINE, FRAG_SHAPE_TRIANGLE } frag_shape;

/* Compiles the statement for each shape, with `shape` as a constant, and runs the given one. */
#define FRAG_WITH_SHAPE(given, ...)                       \
    do {                                                  \
        if ((given) == FRAG_SHAPE_TRIANGLE) {             \
            const frag_shape shape = FRAG_SHAPE_TRIANGLE; \
            __VA_ARGS__;                                  \
        } else if ((given) == FRAG_SHAPE_LINE) {          \
            const frag_shape shape = FRAG_SHAPE_LINE;     \
            __VA_ARGS__;                                  \
        } else {                                          \
            const frag_shape shape = FRAG_SHAPE_POINT;    \
            __VA_ARGS__;                                  \
        }                                                 \
    } while (0)

/* The stencil and depth tests at one place in the pipeline. */
typedef struct frag_tests {
    frag_comparison depth;
    bool writes_depth, stencil;
    bool clamps_depth; /* an offset, or a line's end, can take it out of 0..1 */
} frag_tests;

typedef frag_status frag_place_entry(const frag_vertices *vertices, frag_error *error);

/* What follows from the shader alone. */
typedef struct frag_linkage {
    const frag_shader *shader;                /* NULL if the draw has no fragment side */
    unsigned flags;                           /* the shader's */
    frag_quads_entry *shade_quads;            /* NULL for a shader that only fills rectangles */
    frag_place_entry *place;                  /* NULL if it has no vertex stage */
    uint8_t mesh_arrays[FRAG_MAX_ATTRIBUTES]; /* the frag_mesh_array for each attribute */
} frag_linkage;

typedef struct frag_pipeline {
    frag_linkage link;
    const frag_vertex_stage *stage; /* NULL for a callback */
    int varying_count, flat_count;
    size_t stride; /* floats from a vertex's varyings to the next's; a point's size follows them */

    frag_shape shape;
    frag_viewport viewport;
    frag_cull cull;
    float line_width;
    frag_polygon_offset polygon_offset;

    /* The tests run before the shader, unless it may discard what they would write or it sets the
     * depth. Then they run after it, and `early` only rejects what is sure to fail. */
    frag_tests early, late;
    bool tests_late;
    frag_stencil stencils[2]; /* for back faces, and for all else */

    frag_blend blend;
    frag_blending blending;
    unsigned keep_channels;
} frag_pipeline;

/* The shader on a draw's fragment side, or NULL. */
const frag_shader *frag_draw_shader(const frag_draw *draw);

frag_status frag_link(frag_linkage *link, const frag_shader *shader, frag_isa isa,
                      frag_error *error);

/* The pipeline's `link` is filled in already. `region` is the part of the frame being rendered. */
frag_status frag_pipeline_init(frag_pipeline *pipeline, const frag_draw *draw,
                               const frag_frame *frame, frag_box region, frag_error *error);

/* Whether two draws would get the same pipeline. */
bool frag_same_pipeline(const frag_draw *a, const frag_draw *b);

/* The data for each attribute of the pipeline's vertex stage, with its stride spelled out. */
frag_status frag_find_attributes(const frag_pipeline *pipeline, const frag_draw *draw,
                                 frag_attribute *found, frag_error *error);

/* Runs a frag_callback over quads. Its parameters are a frag_surface_call. */
extern const frag_shader frag_surface_callback;

typedef struct frag_surface_call {
    frag_callback *callback;
    void *user;
    int varying_count;
    bool on_points;
} frag_surface_call;

static inline frag_shape frag_shape_of_primitive(frag_primitive primitive) {
    if (primitive == FRAG_POINTS) return FRAG_SHAPE_POINT;
    return primitive == FRAG_LINES || primitive >= FRAG_LINE_STRIP ? FRAG_SHAPE_LINE
                                                                   : FRAG_SHAPE_TRIANGLE;
}

static inline frag_box frag_box_intersection(frag_box a, frag_box b) {
    return (frag_box){frag_int_max(a.x0, b.x0), frag_int_max(a.y0, b.y0), frag_int_min(a.x1, b.x1),
                      frag_int_min(a.y1, b.y1)};
}

static inline bool frag_box_empty(frag_box box) { return (box.x0 >= box.x1) | (box.y0 >= box.y1); }

#endif
