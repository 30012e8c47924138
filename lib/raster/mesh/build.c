/* From polygons to indexed triangles: corners that agree in every part become one vertex. */
#include "raster/mesh/model.h"

#include "core/error.h"
#include "core/util.h"
#include "raster/mesh/measure.h"
#include "raster/mesh/store.h"

#include <stdlib.h>
#include <string.h>

typedef struct welder {
    FRAG_LIST(frag_corner) vertices; /* in order of first use, which keeps neighbours close */
    uint32_t *vertex_of;             /* for each corner */
    /* These hold a vertex's number plus 1. Most positions have one vertex, which is found without
     * a jump in memory; the others are in a hash table that is at most half full. */
    uint32_t *first_at, *others;
    int hash_bits;
} welder;

static bool holds_another(const welder *w, uint32_t slot, frag_corner corner) {
    return slot && memcmp(&w->vertices.items[slot - 1], &corner, sizeof corner) != 0;
}

static uint32_t *find_slot(const welder *w, frag_corner corner) {
    uint32_t *first = &w->first_at[corner.index[FRAG_POSITION]];
    if (!holds_another(w, *first, corner)) return first;
    uint64_t hash = 0;
    for (int part = 0; part < FRAG_CORNER_PARTS; part++)
        hash = (hash ^ hash >> 32 ^ (uint32_t)corner.index[part]) * 0x9e3779b97f4a7c15U;
    size_t at = (size_t)(hash >> (64 - w->hash_bits)), mask = ((size_t)1 << w->hash_bits) - 1;
    while (holds_another(w, w->others[at], corner)) at = (at + 1) & mask;
    return &w->others[at];
}

static bool weld(welder *w, const frag_obj *model) {
    while (((size_t)1 << w->hash_bits) < 2 * model->corners.count) w->hash_bits++;
    w->others = calloc((size_t)1 << w->hash_bits, sizeof *w->others);
    w->first_at = calloc(model->parts[FRAG_POSITION].count, sizeof *w->first_at);
    w->vertex_of = calloc(model->corners.count, sizeof *w->vertex_of);
    if (!w->others || !w->first_at || !w->vertex_of ||
        !frag_list_reserve(&w->vertices, model->parts[FRAG_POSITION].count) || !w->vertices.items)
        return false;
    for (size_t i = 0; i < model->corners.count; i++) {
        uint32_t *slot = find_slot(w, model->corners.items[i]);
        if (!*slot) {
            if (!frag_list_add(&w->vertices, model->corners.items[i])) return false;
            *slot = (uint32_t)w->vertices.count;
        }
        w->vertex_of[i] = *slot - 1;
    }
    return w->vertices.count > 0;
}

static bool allocate(frag_mesh *mesh, size_t vertices, size_t triangles, bool colored) {
    mesh->vertex_count = (int)vertices, mesh->triangle_count = (int)triangles;
    mesh->positions = calloc(vertices, sizeof *mesh->positions);
    mesh->normals = calloc(vertices, sizeof *mesh->normals);
    mesh->texcoords = calloc(vertices, sizeof *mesh->texcoords);
    mesh->colors = colored ? calloc(vertices, sizeof *mesh->colors) : NULL;
    if (!mesh->positions || !mesh->normals || !mesh->texcoords || (colored && !mesh->colors))
        return false;
    if (triangles == 0) return true;
    mesh->indices = calloc(triangles, 3 * sizeof *mesh->indices);
    mesh->hidden_sides = calloc(triangles, sizeof *mesh->hidden_sides);
    return mesh->indices && mesh->hidden_sides;
}

static void set_vertex(frag_mesh *mesh, int i, const frag_obj *model, frag_corner corner) {
    size_t position = (size_t)corner.index[FRAG_POSITION];
    mesh->positions[i] = model->parts[FRAG_POSITION].items[position];
    mesh->normals[i] = corner.index[FRAG_NORMAL] == FRAG_ABSENT
                           ? (frag_vec3){0, 0, 1}
                           : model->parts[FRAG_NORMAL].items[corner.index[FRAG_NORMAL]];
    if (corner.index[FRAG_TEXCOORD] != FRAG_ABSENT) {
        frag_vec3 uv = model->parts[FRAG_TEXCOORD].items[corner.index[FRAG_TEXCOORD]];
        mesh->texcoords[i] = (frag_vec2){uv.x, uv.y};
    }
    if (mesh->colors)
        mesh->colors[i] =
            position < model->colors.count ? model->colors.items[position] : (frag_vec3){1, 1, 1};
}

/* The sides of a triangle that join corners which are not neighbours in their polygon. */
static uint8_t diagonals_of(const uint32_t corners[3], int count) {
    unsigned sides = 0;
    for (int i = 0; i < 3 && count > 3; i++)
        sides |= (unsigned)((corners[i] + 1) % (uint32_t)count != corners[(i + 1) % 3]) << i;
    return (uint8_t)sides;
}

static frag_status split_faces(const frag_obj *model, const uint32_t *vertex_of,
                               const frag_mesh *mesh, frag_error *error) {
    uint32_t *indices = mesh->indices;
    uint8_t *hidden = mesh->hidden_sides;
    const frag_corner *corners = model->corners.items;
    for (size_t i = 0; i < model->faces.count; i++) {
        frag_face face = model->faces.items[i];
        frag_status status = frag_polygon_split(model->parts[FRAG_POSITION].items, corners,
                                                face.corners, indices, error);
        if (status != FRAG_OK) {
            frag_error_prefix(error, "%s:%d", model->name, face.line);
            return status;
        }
        for (int k = 0; k < face.corners - 2; k++)
            *hidden++ = diagonals_of(indices + 3 * k, face.corners);
        for (int k = 0; k < 3 * (face.corners - 2); k++, indices++) *indices = vertex_of[*indices];
        corners += face.corners, vertex_of += face.corners;
    }
    return FRAG_OK;
}

static void find_vertex_range(frag_group *group, const uint32_t *indices) {
    int first = INT32_MAX, last = 0;
    indices += 3 * (size_t)group->first_triangle;
    for (size_t i = 0; i < 3 * (size_t)group->triangle_count; i++)
        first = frag_int_min(first, (int)indices[i]), last = frag_int_max(last, (int)indices[i]);
    group->first_vertex = first, group->vertex_count = last + 1 - first;
}

static bool make_groups(const frag_obj *model, frag_mesh *mesh) {
    struct frag_mesh_store *store = mesh->store;
    mesh->groups = FRAG_ARENA_NEW(&store->arena, frag_group, model->runs.count);
    store->material_names = FRAG_ARENA_NEW(&store->arena, const char *, model->runs.count);
    if (store->arena.failed) return false;
    int triangles = 0;
    for (size_t i = 0; i < model->runs.count; i++) {
        const frag_face_run run = model->runs.items[i];
        const size_t end =
            i + 1 < model->runs.count ? model->runs.items[i + 1].first_face : model->faces.count;
        if (run.first_face == end) continue;
        frag_group group = {run.name, .first_triangle = triangles};
        for (size_t face = run.first_face; face < end; face++)
            triangles += model->faces.items[face].corners - 2;
        group.triangle_count = triangles - group.first_triangle;
        find_vertex_range(&group, mesh->indices);
        store->material_names[mesh->group_count] = run.material;
        mesh->groups[mesh->group_count++] = group;
    }
    return true;
}

static frag_status build(welder *w, const frag_obj *model, frag_mesh *mesh, frag_error *error) {
    size_t triangles = model->corners.count - 2 * model->faces.count;
    if (!weld(w, model) || !allocate(mesh, w->vertices.count, triangles, model->colors.count > 0))
        return frag_fail_memory(error);
    for (int i = 0; i < mesh->vertex_count; i++) set_vertex(mesh, i, model, w->vertices.items[i]);
    frag_mesh_measure(mesh);
    FRAG_TRY(split_faces(model, w->vertex_of, mesh, error));
    free(w->vertex_of), w->vertex_of = NULL; /* which makes room for the next step */
    if (!frag_hide_shared_sides(mesh, w->vertices.items, model->parts[FRAG_POSITION].count) ||
        !make_groups(model, mesh))
        return frag_fail_memory(error);
    return FRAG_OK;
}

static bool split_polylines(const frag_obj *model, struct frag_mesh_store *store) {
    const frag_corner *corners = model->corners.items; /* NULL if every line is empty */
    for (size_t i = 0, first = 0; i < model->faces.count;
         first += (size_t)model->faces.items[i++].corners)
        for (size_t k = first + 1; k < first + (size_t)model->faces.items[i].corners; k++)
            if (!frag_list_add(&store->segments, (uint32_t)corners[k - 1].index[FRAG_POSITION]) ||
                !frag_list_add(&store->segments, (uint32_t)corners[k].index[FRAG_POSITION]))
                return false;
    return true;
}

/* With no faces, each position is a vertex. Point clouds pair their lists by order, so it takes a
 * normal or a texture coordinate if the file has one for each. */
static bool build_faceless(const frag_obj *model, frag_mesh *mesh) {
    const size_t count = model->parts[FRAG_POSITION].count;
    if (!allocate(mesh, count, 0, model->colors.count > 0)) return false;
    for (int i = 0; i < mesh->vertex_count; i++) {
        frag_corner corner;
        for (int part = 0; part < FRAG_CORNER_PARTS; part++)
            corner.index[part] = model->parts[part].count == count ? i : FRAG_ABSENT;
        set_vertex(mesh, i, model, corner);
    }
    frag_mesh_measure(mesh);
    return split_polylines(model, mesh->store);
}

frag_status frag_obj_build(const frag_obj *model, frag_mesh *mesh, frag_error *error) {
    if (model->faceless) return build_faceless(model, mesh) ? FRAG_OK : frag_fail_memory(error);
    welder w = {0};
    frag_status status = build(&w, model, mesh, error);
    free(w.vertices.items);
    free(w.vertex_of);
    free(w.first_at);
    free(w.others);
    return status;
}
