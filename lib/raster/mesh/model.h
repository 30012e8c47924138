/* A model as OBJ describes it: polygons whose corners pick a position, a texture coordinate and a
 * normal from separate lists. obj.c reads one, and build.c turns it into a frag_mesh. */
#ifndef FRAG_RASTER_MESH_MODEL_H
#define FRAG_RASTER_MESH_MODEL_H

#include "raster/list.h"

#include <softfrag/scene.h>

enum { FRAG_POSITION, FRAG_TEXCOORD, FRAG_NORMAL, FRAG_CORNER_PARTS };
enum { FRAG_ABSENT = -1 };

typedef struct frag_corner {
    int index[FRAG_CORNER_PARTS]; /* from 0, or FRAG_ABSENT */
} frag_corner;

/* Smoothing groups count from 1. Faces before the first `s` line are smoothed by their angles. */
enum { FRAG_UNGROUPED = -1, FRAG_FLAT = 0 };

typedef struct frag_face {
    int corners; /* they follow those of the face before */
    int line;
    int smoothing_group;
} frag_face;

/* The name and the material of the faces from this one on. */
typedef struct frag_face_run {
    const char *name, *material;
    size_t first_face;
} frag_face_run;

typedef struct frag_obj {
    const char *name;
    FRAG_LIST(frag_vec3) parts[FRAG_CORNER_PARTS];
    FRAG_LIST(frag_vec3) colors; /* of the first so many positions */
    FRAG_LIST(frag_corner) corners;
    FRAG_LIST(frag_face) faces;
    FRAG_LIST(frag_face_run) runs;
    bool faceless; /* the file has no polygons, so `faces` holds its polylines, if any */
} frag_obj;

/* Sums of products of coordinates need more range and precision than a float has. */
typedef struct frag_dvec3 {
    double x, y, z;
} frag_dvec3;

/* Perpendicular to a polygon, on its anticlockwise side, and as long as twice its area. */
frag_dvec3 frag_polygon_normal(const frag_vec3 *positions, const frag_corner *corners, int count);

/* Cuts a polygon into count - 2 triangles of the same winding, and writes the numbers of their
 * corners, from 0 to count - 1. */
frag_status frag_polygon_split(const frag_vec3 *positions, const frag_corner *corners, int count,
                               uint32_t *triangles, frag_error *error);

/* Whether the model is so far from the origin that floats lose its detail. If so, gives its centre.
 */
bool frag_obj_needs_origin(const frag_obj *model, double origin[3]);

/* Brings colours that count to 255 into 0 to 1, and makes those with a NaN white. */
void frag_obj_normalize_colors(frag_obj *model);

/* Gives every corner a normal, and every normal unit length. */
frag_status frag_obj_complete_normals(frag_obj *model, frag_error *error);

/* Hides each side that an earlier triangle has too. `vertices` are the corners that became the
 * mesh's. False if memory ran out. */
bool frag_hide_shared_sides(frag_mesh *mesh, const frag_corner *vertices, size_t position_count);

/* On failure the caller frees what there is of the mesh. */
frag_status frag_obj_build(const frag_obj *model, frag_mesh *mesh, frag_error *error);

#endif
