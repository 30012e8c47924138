/* Meshes, and drawing triangles. A scene becomes a shader, which renders like any other:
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

#include <softfrag/render.h>

/* The most vertices, and the most triangles, of a draw. */
#define FRAG_MAX_TRIANGLES (1 << 29)

/* Each array of vertices has `vertex_count` elements. */
typedef struct frag_mesh {
    int vertex_count, triangle_count;
    frag_vec3 *positions;
    frag_vec3 *normals;   /* of unit length; worked out where the file has none */
    frag_vec2 *texcoords; /* 0, 0 where the file has none */
    frag_vec3 *colors;    /* NULL unless the file has some */
    uint32_t *indices;    /* three a triangle, anticlockwise as seen from its front */
    frag_vec3 center;     /* of a sphere around it */
    float radius;         /* if this is 0, a camera measures the mesh each time */
    double origin[3]; /* add to a position to get the file's; 0 unless it is too far for floats */
} frag_mesh;

/* Reads a Wavefront OBJ file. Release the mesh with frag_mesh_free; after a failure it is zeroed.
 */
FRAG_API frag_status frag_mesh_load(frag_mesh *mesh, const char *path, frag_error *error);

/* The same from memory. The text needs no terminator, and `name` is for messages. */
FRAG_API frag_status frag_mesh_parse(frag_mesh *mesh, const char *text, size_t size,
                                     const char *name, frag_error *error);

/* Releases a mesh that the library read, and zeroes it. A zeroed mesh is harmless. */
FRAG_API void frag_mesh_free(frag_mesh *mesh);

/* A plain vertex shader, called once for each vertex in each frame, from several threads at once.
 * It returns the position in clip space, and writes all the varyings. */
typedef frag_vec4 frag_vertex_callback(int vertex, const frag_frame *frame, void *user,
                                       float *varyings);

/* What a frag_callback finds in input->surface. */
typedef struct frag_surface {
    float z, w; /* as gl_FragCoord: the depth, and 1 over clip space's w */
    bool front_facing;
    const float *varyings;
    const float *dx, *dy; /* their change from a pixel to the next, rightwards and upwards */
} frag_surface;

/* Data for the attribute of this name in a compiled vertex shader. */
typedef struct frag_attribute {
    const char *name;
    const float *values;
    int size;      /* floats a vertex, 1 to 4; the rest are as in 0, 0, 0, 1 */
    int stride;    /* floats from a vertex to the next; 0 for packed */
    bool constant; /* every vertex has the first one's value */
} frag_attribute;

typedef enum frag_cull { FRAG_CULL_NONE, FRAG_CULL_BACK, FRAG_CULL_FRONT } frag_cull;

/* The depth buffer starts at 1. */
typedef enum frag_depth {
    FRAG_DEPTH_LESS,
    FRAG_DEPTH_LESS_EQUAL,
    FRAG_DEPTH_OFF, /* neither tested nor written */
} frag_depth;

/* Alpha is straight. Blending clamps it to 0..1, and colours too unless the target is linear. */
typedef enum frag_blend {
    FRAG_BLEND_NONE,
    FRAG_BLEND_ALPHA, /* the fragment over what is there */
    FRAG_BLEND_ADD,   /* adds colour times alpha */
} frag_blend;

/* Triangles that share shaders and settings. Zero is the default of every field. */
typedef struct frag_draw {
    /* A mesh, which also feeds attributes of the usual names; or else the three after it. */
    const frag_mesh *mesh;
    int vertex_count, triangle_count;
    const uint32_t *indices; /* three a triangle; NULL takes the vertices in order */

    /* The vertex side: a callback, or else the shader's own vertex stage. */
    frag_vertex_callback *place;
    int varying_count; /* floats that `place` writes, up to 64 */
    int flat_count;    /* so many at their end are copied from a triangle's last vertex */
    const frag_attribute *attributes; /* these win over the mesh's */
    int attribute_count;

    /* The fragment side: any shader, or a callback. */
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
} frag_draw;

/* Draws run in order, as do their triangles, over a colour or a shader. */
typedef struct frag_scene {
    const frag_draw *draws;
    int draw_count;
    frag_vec4 background;
    const frag_shader *background_shader;
    const void *background_params;                 /* NULL for its defaults */
    const struct frag_program *background_program; /* in place of those two */
} frag_scene;

/* A shader that draws the scene, and has the parameters of the first draw's `shader`. The scene and
 * all that it points to must outlive it. Any number of jobs may use it at once. */
FRAG_API frag_shader frag_scene_shader(const frag_scene *scene);

/* The same in three steps, for a shader that has triangles of its own. Its `prepare` calls the
 * first, which places the vertices and marks the frame exclusive; its `shade` entry calls the
 * second, from any thread. The scene and its draws are copied; what they point to is not. */
typedef struct frag_raster frag_raster;

FRAG_API frag_status frag_raster_create(frag_raster **raster, const frag_scene *scene,
                                        frag_setup *setup, frag_error *error);
FRAG_API frag_status frag_raster_shade(const frag_raster *raster, const frag_tile *tile,
                                       frag_error *error);
FRAG_API void frag_raster_free(frag_raster *raster); /* NULL is harmless */

#endif
