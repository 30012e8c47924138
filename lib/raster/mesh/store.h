/* What a mesh that the library read owns, besides its arrays of vertices and triangles. */
#ifndef FRAG_RASTER_MESH_STORE_H
#define FRAG_RASTER_MESH_STORE_H

#include "core/arena.h"
#include "core/notes.h"
#include "raster/list.h"

#include <softfrag/mesh.h>

struct frag_mesh_store {
    frag_arena arena;                  /* names, groups, materials and textures */
    FRAG_LIST(const char *) libraries; /* what each `mtllib` says */
    const char **material_names;       /* for each group; "" if it has none */
    FRAG_LIST(void *) textures;        /* to free */
    FRAG_LIST(uint32_t) segments;      /* of a mesh with no faces: two indices each */
    bool has_materials;
    frag_notes notes;
};

/* A copy with a terminator, or NULL if memory ran out. */
const char *frag_mesh_keep_text(frag_mesh *mesh, const char *start, const char *end);

#endif
