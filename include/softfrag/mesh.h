/* Meshes with their materials, and reading them from Wavefront OBJ and MTL files. */
#ifndef SOFTFRAG_MESH_H
#define SOFTFRAG_MESH_H

#include <softfrag/texture.h>

/* A texture on a material. It is read at texcoord * scale + offset. */
typedef struct frag_map {
    const frag_texture *texture; /* NULL if there is none */
    frag_vec2 scale, offset;
    bool clamp; /* it does not repeat */
} frag_map;

/* MTL's names are in the comments. Colours are display values, and a map multiplies its colour. */
typedef struct frag_material {
    const char *name;
    frag_vec3 ambient, diffuse, specular, emission; /* Ka, Kd, Ks, Ke */
    float shininess;                                /* Ns: the highlight's exponent */
    float opacity;                                  /* d, or 1 - Tr */
    frag_map diffuse_map, specular_map, emission_map;
    frag_map opacity_map; /* its alpha if it has any, and else its red */
} frag_material;

/* A run of a mesh's triangles with one name and one material. */
typedef struct frag_group {
    const char *name;              /* of the latest `g` or `o`; "" before the first */
    const frag_material *material; /* NULL if it has none, or that was not found */
    int first_triangle, triangle_count;
    int first_vertex, vertex_count; /* a range that holds all of its vertices */
} frag_group;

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

    /* For each triangle, bit i is set if the side from corner i to the next is no edge to draw: it
     * cuts across a polygon, or an earlier triangle has it. NULL draws every side. */
    uint8_t *hidden_sides;
    frag_group *groups; /* in order; together they hold every triangle */
    int group_count;
    frag_material *materials; /* none until frag_mesh_load_materials */
    int material_count;
    const char *notes; /* a line for each library, material or map that is missing; or NULL */
    struct frag_mesh_store *store; /* the library's own */
} frag_mesh;

/* Reads a Wavefront OBJ file, and no other. Release the mesh with frag_mesh_free; after a failure
 * it is zeroed. */
FRAG_API frag_status frag_mesh_load(frag_mesh *mesh, const char *path, frag_error *error);

/* The same from memory. The text needs no terminator, and `name` is for messages. */
FRAG_API frag_status frag_mesh_parse(frag_mesh *mesh, const char *text, size_t size,
                                     const char *name, frag_error *error);

/* Reads the MTL libraries that a mesh from either of those names, and their maps. `path` is the
 * OBJ file's, and only files under its folder are read. What cannot be read is left out, and named
 * in the mesh's `notes`. */
FRAG_API frag_status frag_mesh_load_materials(frag_mesh *mesh, const char *path, frag_cpu cpu,
                                              frag_error *error);

/* Releases a mesh that the library read, and zeroes it. A zeroed mesh is harmless. */
FRAG_API void frag_mesh_free(frag_mesh *mesh);

#endif
