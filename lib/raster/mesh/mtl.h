/* The Wavefront MTL reader. It opens no file: materials.c finds the libraries and their maps. */
#ifndef FRAG_RASTER_MESH_MTL_H
#define FRAG_RASTER_MESH_MTL_H

#include "raster/mesh/store.h"

enum { FRAG_MAP_KINDS = 4, FRAG_MAX_MATERIALS = 1 << 16 };

typedef struct frag_mtl_entry {
    frag_material material;            /* with no textures yet */
    const char *files[FRAG_MAP_KINDS]; /* as written, or NULL */
    const char *library;
    bool has_diffuse, has_dissolve, is_matte;
} frag_mtl_entry;

typedef FRAG_LIST(frag_mtl_entry) frag_mtl_entries;

/* The map that goes with `files[kind]`. */
static inline frag_map *frag_material_map(frag_material *m, int kind) {
    return (frag_map *[]){&m->diffuse_map, &m->specular_map, &m->emission_map,
                          &m->opacity_map}[kind];
}

/* Appends the library's materials. The mesh keeps their names, and gets a note for each statement
 * that makes no sense. `path` must outlive the entries. */
frag_status frag_mtl_parse(frag_mtl_entries *entries, frag_mesh *mesh, const char *text,
                           size_t size, const char *path, frag_error *error);

#endif
