/* Giving a mesh's groups their materials: the libraries, then the names, then the maps in use. */
#include "core/cpu.h"
#include "core/error.h"
#include "core/text.h"
#include "core/threads.h"
#include "raster/mesh/find.h"
#include "raster/mesh/mtl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LIBRARY_BYTES = 64 << 20, MAX_FILES = 4096, MAX_CHANGES = 1 << 18 };

/* A library or a map, under one name by which it was asked for. */
typedef struct named_file {
    const char *name, *referrer;
    const char *path; /* NULL if it was not found */
    frag_texture *texture;
    bool is_first; /* no earlier name led to this path */
    char *failure; /* why it could not be read */
} named_file;

typedef struct loader {
    frag_mesh *mesh;
    const char *path;
    char root[FRAG_MAX_PATH];
    frag_cpu cpu;
    frag_mtl_entries entries;
    FRAG_LIST(named_file) files;
    bool lacks_library;
} loader;

/* Looks for each name only once, and says if it is new. */
static frag_status find_file(loader *l, const char *name, const char *referrer, named_file **file,
                             bool *is_new, frag_error *error) {
    *is_new = false;
    for (size_t i = 0; i < l->files.count; i++) {
        *file = &l->files.items[i];
        if ((*file)->referrer == referrer && strcmp((*file)->name, name) == 0) return FRAG_OK;
    }
    if (l->files.count == MAX_FILES)
        return frag_fail(error, FRAG_ERROR_LIMIT, "%s: names more than %d libraries and maps",
                         l->path, MAX_FILES);
    char path[FRAG_MAX_PATH];
    named_file found = {name, referrer,
                        .is_first = frag_find_model_file(path, name, referrer, l->root)};
    if (found.is_first && !(found.path = frag_arena_text(&l->mesh->store->arena, path)))
        return frag_fail_memory(error);
    for (size_t i = 0; i < l->files.count && found.is_first; i++) {
        const named_file *other = &l->files.items[i];
        if (other->path && strcmp(other->path, path) == 0)
            found.is_first = false, found.texture = other->texture;
    }
    if (!frag_list_add(&l->files, found)) return frag_fail_memory(error);
    *file = &l->files.items[l->files.count - 1], *is_new = true;
    return FRAG_OK;
}

/* Any other failure to read a file only gets a note. */
static bool is_fatal(frag_status status) {
    return status == FRAG_ERROR_MEMORY || status == FRAG_ERROR_CANCELLED ||
           status == FRAG_ERROR_TIMEOUT || status == FRAG_ERROR_ARGUMENT;
}

static frag_status read_library(loader *l, const char *path, frag_error *error) {
    frag_bytes text;
    frag_error why;
    const frag_status status = frag_text_read(path, MAX_LIBRARY_BYTES, &text, &why);
    if (is_fatal(status)) return frag_fail(error, status, "%s", why.message);
    if (status != FRAG_OK) {
        l->lacks_library = true;
        frag_note(&l->mesh->store->notes, "%s", why.message);
        return FRAG_OK;
    }
    const frag_status parsed =
        frag_mtl_parse(&l->entries, l->mesh, text.data, text.size, path, error);
    free(text.data);
    return parsed;
}

/* Where the first name ends: after a .mtl that a blank follows, or else at the end of the text. */
static const char *end_of_library(const char *names) {
    const char *end = names;
    for (; *end; end++) {
        char tail[5] = {0};
        if (end - names < 4 || (*end != ' ' && *end != '\t')) continue;
        if (frag_same_letters(memcpy(tail, end - 4, 4), ".mtl")) break;
    }
    return end;
}

/* One `mtllib` may name several, and a name may hold spaces. */
static frag_status read_libraries(loader *l, const char *names, frag_error *error) {
    for (const char *end; *names; names = end + strspn(end, " \t")) {
        const char *name = frag_mesh_keep_text(l->mesh, names, end = end_of_library(names));
        named_file *file;
        bool is_new;
        if (!name) return frag_fail_memory(error);
        FRAG_TRY(find_file(l, name, l->path, &file, &is_new, error));
        if (is_new && file->is_first) FRAG_TRY(read_library(l, file->path, error));
        if (file->path) continue;
        l->lacks_library = true;
        frag_note(&l->mesh->store->notes, "%s: its material library '%s' is not in its folder",
                  l->path, name);
    }
    return FRAG_OK;
}

/* As strcmp, but A to Z are equal to a to z. */
static int compare_folded(const char *a, const char *b) {
    while (*a && frag_lower(*a) == frag_lower(*b)) a++, b++;
    return (unsigned char)frag_lower(*a) - (unsigned char)frag_lower(*b);
}

/* Names that differ only in case are together, and equal ones keep the order of the files. */
static int by_name(const void *a, const void *b) {
    const frag_material *x = *(const frag_material *const *)a,
                        *y = *(const frag_material *const *)b;
    int order = compare_folded(x->name, y->name);
    if (order == 0) order = strcmp(x->name, y->name);
    return order ? order : (x > y) - (x < y);
}

/* The first material with exactly this name, or else one whose name differs only in case. */
static const frag_material *find_material(const frag_material *const *sorted, int count,
                                          const char *name) {
    int low = 0;
    for (int high = count; low < high;) {
        const int middle = low + (high - low) / 2,
                  order = compare_folded(sorted[middle]->name, name);
        if (order < 0 || (order == 0 && strcmp(sorted[middle]->name, name) < 0))
            low = middle + 1;
        else
            high = middle;
    }
    for (int i = low; i >= 0 && i >= low - 1; i--)
        if (i < count && frag_same_letters(sorted[i]->name, name)) return sorted[i];
    return NULL;
}

static frag_status assign_materials(loader *l, frag_error *error) {
    frag_mesh *mesh = l->mesh;
    frag_arena *arena = &mesh->store->arena;
    const int count = (int)l->entries.count;
    frag_material *materials = FRAG_ARENA_NEW(arena, frag_material, count);
    const frag_material **sorted = FRAG_ARENA_NEW(arena, const frag_material *, count);
    if (arena->failed) return frag_fail_memory(error);
    for (int i = 0; i < count; i++)
        materials[i] = l->entries.items[i].material, sorted[i] = materials + i;
    mesh->materials = materials, mesh->material_count = count;
    qsort(sorted, (size_t)count, sizeof(const frag_material *), by_name);
    for (int i = 0; i < mesh->group_count; i++) {
        const char *name = mesh->store->material_names[i];
        mesh->groups[i].material = find_material(sorted, count, name);
        /* Blender writes these two for no material. */
        const bool named = *name && strcmp(name, "(null)") != 0 && strcmp(name, "None") != 0;
        if (!mesh->groups[i].material && named && !l->lacks_library)
            frag_note(&mesh->store->notes, "%s: no library defines its material '%s'", l->path,
                      name);
    }
    return FRAG_OK;
}

/* Gives the map a texture that is yet to be read. */
static frag_status find_map(loader *l, frag_map *map, const char *name, const char *library,
                            frag_error *error) {
    struct frag_mesh_store *store = l->mesh->store;
    named_file *file;
    bool is_new;
    FRAG_TRY(find_file(l, name, library, &file, &is_new, error));
    if (!file->path)
        frag_note(&l->mesh->store->notes, "%s: its map '%s' is not in the model's folder", library,
                  name);
    if (is_new && file->is_first) {
        file->texture = FRAG_ARENA_NEW(&store->arena, frag_texture, 1);
        if (!file->texture || !frag_list_add(&store->textures, file->texture))
            return frag_fail_memory(error);
    }
    map->texture = file->texture;
    return FRAG_OK;
}

/* A library may hold far more than one model uses, so only the groups' materials get their maps. */
static frag_status find_maps(loader *l, frag_error *error) {
    const frag_mesh *mesh = l->mesh;
    for (int i = 0; i < mesh->group_count; i++)
        for (int kind = 0; mesh->groups[i].material && kind < FRAG_MAP_KINDS; kind++) {
            const ptrdiff_t at = mesh->groups[i].material - mesh->materials;
            frag_mtl_entry *entry = &l->entries.items[at];
            if (!entry->files[kind]) continue;
            FRAG_TRY(find_map(l, frag_material_map(mesh->materials + at, kind), entry->files[kind],
                              entry->library, error));
            entry->files[kind] = NULL;
        }
    return FRAG_OK;
}

/* Many files have an alpha channel that they do not use. */
static bool is_opaque(const frag_texture *texture) {
    const frag_image image = frag_texture_layer(texture, 0);
    if (image.opaque || image.format != FRAG_RGBA8) return image.opaque;
    for (int y = 0; y < image.height; y++)
        for (const uint8_t *at = frag_image_row(&image, y), *end = at + 4 * image.width; at < end;
             at += 4)
            if (at[3] != 255) return false;
    return true;
}

static frag_status read_map(void *context, int index, int worker, frag_error *error) {
    (void)worker;
    const loader *l = context;
    named_file *file = &l->files.items[index];
    if (!file->is_first || !file->texture) return FRAG_OK;
    const frag_status status = frag_texture_load(file->texture, file->path, l->cpu, error);
    if (is_fatal(status)) return status;
    if (status == FRAG_OK)
        file->texture->shape.opaque = is_opaque(file->texture);
    else if (!(file->failure = frag_strndup(error->message, strlen(error->message))))
        return frag_fail_memory(error);
    return FRAG_OK;
}

static void drop_unread_maps(const loader *l) {
    for (size_t i = 0; i < l->files.count; i++) {
        if (l->files.items[i].failure)
            frag_note(&l->mesh->store->notes, "%s", l->files.items[i].failure);
        free(l->files.items[i].failure);
    }
    for (int i = 0; i < l->mesh->material_count; i++)
        for (int kind = 0; kind < FRAG_MAP_KINDS; kind++) {
            frag_map *map = frag_material_map(l->mesh->materials + i, kind);
            if (map->texture && !map->texture->memory) map->texture = NULL;
        }
}

/* Each change of material costs a draw, and so about 2 KB, in every frame. */
static frag_status check_changes(const loader *l, frag_error *error) {
    const char *const *names = l->mesh->store->material_names;
    int changes = 0;
    for (int i = 1; i < l->mesh->group_count; i++) changes += strcmp(names[i - 1], names[i]) != 0;
    if (changes <= MAX_CHANGES) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_LIMIT,
                     "%s: changes its material %d times, and the limit is %d; export it with its "
                     "faces sorted by material",
                     l->path, changes, MAX_CHANGES);
}

/* As a task, so that the caller's rounding mode cannot change the numbers. */
static frag_status load(void *context, int index, int worker, frag_error *error) {
    (void)index, (void)worker;
    loader *l = context;
    const struct frag_mesh_store *store = l->mesh->store;
    FRAG_TRY(check_changes(l, error));
    for (size_t i = 0; i < store->libraries.count; i++)
        FRAG_TRY(read_libraries(l, store->libraries.items[i], error));
    FRAG_TRY(assign_materials(l, error));
    FRAG_TRY(find_maps(l, error));
    return frag_parallel_for((int)l->files.count, l->cpu.threads, read_map, l, error);
}

frag_status frag_mesh_load_materials(frag_mesh *mesh, const char *path, frag_cpu cpu,
                                     frag_error *error) {
    if (!mesh->store || mesh->store->has_materials)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "materials are loaded once, for a mesh that was read from OBJ");
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    mesh->store->has_materials = true;
    loader l = {mesh, path, .cpu = cpu};
    snprintf(l.root, sizeof l.root, "%s", path);
    frag_path_cut_to_folder(l.root);
    const frag_status status = frag_parallel_for(1, 1, load, &l, error);
    drop_unread_maps(&l);
    free(l.entries.items);
    free(l.files.items);
    mesh->notes = mesh->store->notes.text;
    return status == FRAG_OK && mesh->store->notes.failed ? frag_fail_memory(error) : status;
}
