/* Any text is a library of materials, whose numbers are finite. */
#include "raster/mesh/mtl.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_finite(frag_vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

static bool is_sound(frag_mtl_entry *entry, size_t size) {
    frag_material *m = &entry->material;
    for (int kind = 0; kind < FRAG_MAP_KINDS; kind++) {
        const frag_map *map = frag_material_map(m, kind);
        if (!is_finite((frag_vec3){map->scale.x, map->scale.y, map->offset.x}) ||
            (entry->files[kind] && strlen(entry->files[kind]) > size))
            return false;
    }
    return strlen(m->name) < size && is_finite(m->ambient) && is_finite(m->diffuse) &&
           is_finite(m->specular) && is_finite(m->emission) && isfinite(m->shininess) &&
           m->opacity >= 0 && m->opacity <= 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    frag_mesh mesh = {.store = calloc(1, sizeof *mesh.store)};
    frag_mtl_entries entries = {0};
    if (!mesh.store) abort();
    const frag_status status =
        frag_mtl_parse(&entries, &mesh, (const char *)data, size, "fuzz.mtl", NULL);
    if (status != FRAG_OK && status != FRAG_ERROR_LIMIT) abort();
    for (size_t i = 0; i < entries.count; i++)
        if (!is_sound(&entries.items[i], size)) abort();
    free(entries.items);
    frag_mesh_free(&mesh);
    return 0;
}
