#ifndef FRAG_RASTER_NAMES_H
#define FRAG_RASTER_NAMES_H

#include <softfrag/scene.h>

typedef enum frag_mesh_array {
    FRAG_NO_ARRAY,
    FRAG_POSITIONS,
    FRAG_NORMALS,
    FRAG_TEXCOORDS,
    FRAG_COLORS,
} frag_mesh_array;

/* The array of a mesh that feeds an attribute of this name. */
frag_mesh_array frag_mesh_array_named(const char *name);

/* Its `values` are NULL if there is no mesh, or no such array. */
frag_attribute frag_mesh_data(const frag_mesh *mesh, frag_mesh_array array);

static inline frag_attribute frag_mesh_attribute(const frag_mesh *mesh, const char *name) {
    return frag_mesh_data(mesh, frag_mesh_array_named(name));
}

/* Whether frag_camera_bind sets this parameter. */
bool frag_camera_supplies(const frag_param *param);

#endif
