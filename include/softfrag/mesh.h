/* Triangle meshes, and reading them from Wavefront OBJ. <softfrag/scene.h> draws them. */
#ifndef SOFTFRAG_MESH_H
#define SOFTFRAG_MESH_H

#include <softfrag/base.h>

/* The most vertices, and the most triangles, of a mesh or a draw. */
#define FRAG_MAX_TRIANGLES (1 << 28)

/* Each array of vertices has `vertex_count` elements. The readers fill all but `colors`. */
typedef struct frag_mesh {
    int vertex_count, triangle_count;
    frag_vec3 *positions;
    frag_vec3 *normals;   /* of unit length; worked out where the file has none */
    frag_vec2 *texcoords; /* 0, 0 where the file has none */
    frag_vec3 *colors;    /* NULL unless the file has some */
    uint32_t *indices;    /* three a triangle, anticlockwise as seen from its front */
    frag_vec3 low, high;  /* the corners of the bounding box */
} frag_mesh;

/* Reads an OBJ file. Release the mesh with frag_mesh_free; after a failure it is zeroed. */
FRAG_API frag_status frag_mesh_load(frag_mesh *mesh, const char *path, frag_error *error);

/* The same from memory. The text needs no terminator, and `name` is for messages. */
FRAG_API frag_status frag_mesh_parse(frag_mesh *mesh, const char *text, size_t size,
                                     const char *name, frag_error *error);

/* Releases a mesh that the library read, and zeroes it. A zeroed mesh is harmless. */
FRAG_API void frag_mesh_free(frag_mesh *mesh);

#endif
