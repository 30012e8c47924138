#include "raster/mesh/store.h"

#include <stdlib.h>
#include <string.h>

const char *frag_mesh_keep_text(frag_mesh *mesh, const char *start, const char *end) {
    char *copy = FRAG_ARENA_NEW(&mesh->store->arena, char, end - start + 1);
    return copy ? memcpy(copy, start, (size_t)(end - start)) : NULL;
}

static void free_store(struct frag_mesh_store *store) {
    for (size_t i = 0; i < store->textures.count; i++) frag_texture_free(store->textures.items[i]);
    free(store->textures.items);
    free(store->libraries.items);
    free(store->segments.items);
    free(store->notes.text);
    frag_arena_free(&store->arena);
    free(store);
}

void frag_mesh_free(frag_mesh *mesh) {
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->texcoords);
    free(mesh->colors);
    free(mesh->indices);
    free(mesh->hidden_sides);
    if (mesh->store) free_store(mesh->store);
    *mesh = (frag_mesh){0};
}
