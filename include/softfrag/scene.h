/* Drawing triangles, lines and points. A scene becomes a shader, which renders like any other:
 *
 *     frag_draw draw = {.mesh = &mesh, .place = place, .callback = paint, .varying_count = 3};
 *     frag_scene scene = {.draws = &draw, .draw_count = 1};
 *     frag_shader shader = frag_scene_shader(&scene);
 *     frag_render(&(frag_job){.shader = &shader}, &image, &error);
 *
 * Conventions are OpenGL's: what shows is -w <= x, y, z <= w, with y up and the near plane at
 * z = -w; depth runs from 0 to 1; a triangle's front is its anticlockwise side. */
#ifndef SOFTFRAG_SCENE_H
#define SOFTFRAG_SCENE_H

#include <softfrag/mesh.h>
#include <softfrag/render.h>

/* The most vertices, and the most primitives, of a draw with all its instances. */
#define FRAG_MAX_TRIANGLES (1 << 29)

/* The largest point and the widest line, in pixels. */
#define FRAG_MAX_POINT_SIZE 1024

/* A plain vertex shader, called once for each vertex in each frame, from several threads at once.
 * It returns the position in clip space, and writes all the varyings. For a point it may write the
 * size after them. With instances, `vertex` is instance * vertex_count + the vertex's own number.
 */
typedef frag_vec4 frag_vertex_callback(int vertex, const frag_frame *frame, void *user,
                                       float *varyings);

/* What a frag_callback finds in input->surface. */
typedef struct frag_surface {
    float z, w; /* as gl_FragCoord: the depth, and 1 over clip space's w */
    bool front_facing;
    const float *varyings;
    const float *dx, *dy;  /* their change from a pixel to the next, rightwards and upwards */
    frag_vec2 point_coord; /* as gl_PointCoord */
} frag_surface;

/* Data for the attribute of this name in a compiled vertex shader. */
typedef struct frag_attribute {
    const char *name;
    const float *values;
    int size;      /* floats a vertex: 1 to 4, filled up from 0, 0, 0, 1; or all of a matrix */
    int stride;    /* floats from a vertex to the next; 0 for packed */
    bool constant; /* every vertex has the first one's value */
    int divisor;   /* unless 0, the values are for instances, and so many in a row share one */
} frag_attribute;

typedef enum frag_primitive {
    FRAG_TRIANGLES,
    FRAG_LINES,
    FRAG_POINTS,
    FRAG_TRIANGLE_STRIP,
    FRAG_TRIANGLE_FAN,
    FRAG_LINE_STRIP,
    FRAG_LINE_LOOP,
} frag_primitive;

/* As an index, this ends a strip, a fan or a loop, and starts another. */
#define FRAG_RESTART UINT32_MAX

typedef enum frag_cull { FRAG_CULL_NONE, FRAG_CULL_BACK, FRAG_CULL_FRONT } frag_cull;

/* How a fragment's depth must compare with the one that is stored. */
typedef enum frag_depth {
    FRAG_DEPTH_LESS,
    FRAG_DEPTH_LESS_EQUAL,
    FRAG_DEPTH_OFF, /* neither tested nor written */
    FRAG_DEPTH_GREATER,
    FRAG_DEPTH_GREATER_EQUAL,
    FRAG_DEPTH_EQUAL,
    FRAG_DEPTH_NOT_EQUAL,
    FRAG_DEPTH_ALWAYS,
    FRAG_DEPTH_NEVER,
} frag_depth;

/* Added to a triangle's depth: `factor` times its slope, and `units` of its precision. */
typedef struct frag_polygon_offset {
    float factor, units;
} frag_polygon_offset;

typedef enum frag_stencil_op {
    FRAG_STENCIL_KEEP,
    FRAG_STENCIL_ZERO,
    FRAG_STENCIL_REPLACE,   /* with the reference */
    FRAG_STENCIL_INCREMENT, /* these two stop at 255 and at 0 */
    FRAG_STENCIL_DECREMENT,
    FRAG_STENCIL_INVERT,
    FRAG_STENCIL_INCREMENT_WRAP,
    FRAG_STENCIL_DECREMENT_WRAP,
} frag_stencil_op;

/* The stencil buffer has 8 bits. Zeros neither test nor change it. */
typedef struct frag_stencil {
    frag_comparison test; /* of the reference with the stored value; by default it always passes */
    unsigned reference;
    frag_stencil_op on_fail, on_depth_fail, on_pass;
    unsigned ignore_bits, keep_bits; /* those that are not compared, and not written */
} frag_stencil;

/* Blending clamps colours to 0..1, unless the target is linear. */
typedef enum frag_blend {
    FRAG_BLEND_NONE,
    FRAG_BLEND_ALPHA,   /* the fragment over what is there */
    FRAG_BLEND_ADD,     /* adds colour times alpha; like the last, it keeps alpha straight */
    FRAG_BLEND_FACTORS, /* as OpenGL does, by the draw's `blending` */
} frag_blend;

/* Each factor is followed by one minus itself. */
typedef enum frag_factor {
    FRAG_ZERO,
    FRAG_ONE,
    FRAG_SRC_COLOR,
    FRAG_ONE_MINUS_SRC_COLOR,
    FRAG_DST_COLOR,
    FRAG_ONE_MINUS_DST_COLOR,
    FRAG_SRC_ALPHA,
    FRAG_ONE_MINUS_SRC_ALPHA,
    FRAG_DST_ALPHA,
    FRAG_ONE_MINUS_DST_ALPHA,
    FRAG_CONSTANT_COLOR,
    FRAG_ONE_MINUS_CONSTANT_COLOR,
    FRAG_CONSTANT_ALPHA,
    FRAG_ONE_MINUS_CONSTANT_ALPHA,
    FRAG_SRC_ALPHA_SATURATE,
} frag_factor;

typedef enum frag_equation {
    FRAG_EQUATION_ADD,
    FRAG_EQUATION_SUBTRACT, /* the stored colour from the fragment's */
    FRAG_EQUATION_REVERSE_SUBTRACT,
    FRAG_EQUATION_MIN, /* these two ignore the factors */
    FRAG_EQUATION_MAX,
} frag_equation;

typedef struct frag_blend_function {
    frag_factor src, dst;
    frag_equation equation;
} frag_blend_function;

typedef struct frag_blending {
    frag_blend_function color, alpha;
    frag_vec4 constant;
} frag_blending;

enum frag_channels {
    FRAG_RED = 1,
    FRAG_GREEN = 2,
    FRAG_BLUE = 4,
    FRAG_ALPHA = 8,
    FRAG_ALL_CHANNELS = 15,
};

/* Primitives that share shaders and settings. Zero is the default of every field. */
typedef struct frag_draw { /* NOLINT(clang-analyzer-optin.performance.Padding): ordered by topic */
    /* A mesh, which also feeds attributes of the usual names; or else the three after it. */
    const frag_mesh *mesh;
    int vertex_count, triangle_count;
    const uint32_t *indices; /* NULL takes the vertices in order */

    /* The vertex side: a callback, or else the shader's own vertex stage. */
    frag_vertex_callback *place;
    int varying_count; /* floats that `place` writes, up to 64 */
    int flat_count;    /* so many at their end are copied from a triangle's last vertex */
    const frag_attribute *attributes; /* these win over the mesh's */
    int attribute_count;

    /* The fragment side: any shader, or a callback. One that keeps all channels needs neither. */
    const frag_shader *shader;
    const void *params; /* NULL for the job's if this is the first draw's shader, else defaults */
    frag_callback *callback;
    void *user; /* for both callbacks */

    frag_rect viewport; /* from the frame's top left; by default all of it */
    frag_cull cull;
    frag_depth depth;
    bool keep_depth; /* test the depth, but do not write it */
    frag_blend blend;

    /* In place of `shader` and `params`: a program's, with its keyframes. */
    const struct frag_program *program;

    /* Of a mesh, FRAG_LINES draws the edges and FRAG_POINTS the vertices. */
    frag_primitive primitive;
    int index_count;         /* for any primitive, in place of `triangle_count` */
    const frag_group *group; /* the part of the mesh to draw; NULL for all */
    int instance_count;      /* 0 draws it once, as 1 does */
    float point_size;        /* in pixels, unless the vertex side sets it; at least 1 */
    float line_width;        /* in pixels; at least 1 */

    frag_rect scissor; /* from the frame's top left; by default there is none */
    frag_polygon_offset polygon_offset;
    frag_stencil stencil;
    frag_stencil back_stencil; /* for back faces, with `two_sided_stencil` */
    bool two_sided_stencil;
    frag_blending blending;
    unsigned keep_channels; /* the frag_channels that are not written */
} frag_draw;

/* Draws run in order, as do their primitives, over a colour or a shader. */
typedef struct frag_scene {
    const frag_draw *draws;
    int draw_count;
    frag_vec4 background;
    const frag_shader *background_shader;
    const void *background_params;                 /* NULL for its defaults */
    const struct frag_program *background_program; /* in place of those two */

    const float *clear_depth; /* NULL for 1 */
    uint8_t clear_stencil;
} frag_scene;

/* A shader that draws the scene, and has the parameters of the first draw's `shader`. The scene and
 * all that it points to must outlive it. Any number of jobs may use it at once. */
FRAG_API frag_shader frag_scene_shader(const frag_scene *scene);

/* The same in three steps, for a shader that has primitives of its own. Its `prepare` calls the
 * first, which places the vertices and marks the frame exclusive; its `shade` entry calls the
 * second, from any thread. The scene and its draws are copied; what they point to is not. */
typedef struct frag_raster frag_raster;

FRAG_API frag_status frag_raster_create(frag_raster **raster, const frag_scene *scene,
                                        frag_setup *setup, frag_error *error);
FRAG_API frag_status frag_raster_shade(const frag_raster *raster, const frag_tile *tile,
                                       frag_error *error);
FRAG_API void frag_raster_free(frag_raster *raster); /* NULL is harmless */

#endif
