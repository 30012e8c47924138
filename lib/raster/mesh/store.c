#include "raster/mesh/store.h"

#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NOTES = 20 };

const char *frag_mesh_keep_text(frag_mesh *mesh, const char *start, const char *end) {
    char *copy = FRAG_ARENA_NEW(&mesh->store->arena, char, end - start + 1);
    return copy ? memcpy(copy, start, (size_t)(end - start)) : NULL;
}

void frag_mesh_note(frag_mesh *mesh, const char *format, ...) {
    struct frag_mesh_store *store = mesh->store;
    if (store->note_count > MOST_NOTES) return;
    frag_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    frag_error_set(&line, "%s", line.message); /* which makes it safe to print */
    const char *before = mesh->notes ? mesh->notes : "";
    if (strstr(before, line.message)) return;
    if (store->note_count++ == MOST_NOTES)
        frag_error_set(&line, "more is wrong than is listed here");

    const size_t size = strlen(before) + strlen(line.message) + 2;
    char *notes = FRAG_ARENA_NEW(&store->arena, char, size);
    if (!notes) return;
    snprintf(notes, size, "%s%s\n", before, line.message);
    mesh->notes = notes;
}

static void free_store(struct frag_mesh_store *store) {
    for (size_t i = 0; i < store->textures.count; i++) frag_texture_free(store->textures.items[i]);
    free(store->textures.items);
    free(store->libraries.items);
    free(store->segments.items);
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
