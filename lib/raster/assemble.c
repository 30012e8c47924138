/* Primitive assembly. Strips, fans, loops and a mesh's edges are unrolled into plain lists, and the
 * lists of a layer's draws and instances are joined into one. */
#include "raster/raster.h"

#include "core/error.h"
#include "raster/mesh/store.h"

#include <stdlib.h>

#define refuse(error, ...) frag_fail(error, FRAG_ERROR_ARGUMENT, __VA_ARGS__)

/* Indices as a draw gives them. */
typedef struct index_list {
    const uint32_t *indices; /* NULL counts from 0 */
    int64_t count;
    const uint8_t *hidden_sides; /* as in frag_mesh */
} index_list;

static uint32_t index_at(index_list list, int64_t i) {
    return list.indices ? list.indices[i] : (uint32_t)i;
}

/* Unrolls the indices from `start` to `end`, which hold no restart. Each primitive keeps its
 * winding, and ends with its provoking vertex. */
static uint32_t *unroll_run(uint32_t *to, frag_primitive kind, index_list list, int64_t start,
                            int64_t end) {
    const bool lines = frag_shape_of_primitive(kind) == FRAG_SHAPE_LINE;
    for (int64_t i = start + (lines ? 1 : 2); i < end; i++) {
        const bool swapped = kind == FRAG_TRIANGLE_STRIP && (i - start) % 2;
        if (!lines) *to++ = index_at(list, kind == FRAG_TRIANGLE_FAN ? start : i - 2 + swapped);
        *to++ = index_at(list, i - 1 - swapped);
        *to++ = index_at(list, i);
    }
    if (kind == FRAG_LINE_LOOP && end - start > 1)
        *to++ = index_at(list, end - 1), *to++ = index_at(list, start);
    return to;
}

static uint32_t *unroll_strips(uint32_t *to, frag_primitive kind, index_list list) {
    for (int64_t start = 0, end; start < list.count; start = end + 1) {
        for (end = start; end < list.count && index_at(list, end) != FRAG_RESTART;) end++;
        to = unroll_run(to, kind, list, start, end);
    }
    return to;
}

static uint32_t *unroll_sides(uint32_t *to, index_list triangles) {
    for (int64_t t = 0; t < triangles.count / 3; t++)
        for (int side = 0; side < 3; side++) {
            to[0] = index_at(triangles, 3 * t + side);
            to[1] = index_at(triangles, 3 * t + (side + 1) % 3);
            if (!triangles.hidden_sides || !(triangles.hidden_sides[t] >> side & 1)) to += 2;
        }
    return to;
}

static frag_status unroll(frag_geometry *g, const frag_draw *draw, index_list *list,
                          frag_error *error) {
    const frag_shape shape = frag_shape_of_primitive(draw->primitive);
    uint32_t *to = g->unrolled = malloc(((size_t)list->count + 1) * shape * sizeof *to);
    if (!to) return frag_fail_memory(error);
    const uint32_t *end =
        draw->mesh ? unroll_sides(to, *list) : unroll_strips(to, draw->primitive, *list);
    *list = (index_list){to, end - to, NULL};
    return FRAG_OK;
}

static bool is_within(int first, int count, int total) {
    return first >= 0 && count >= 0 && count <= total - first;
}

/* An OBJ file may hold only polylines, or only vertices. */
static bool is_faceless(const frag_mesh *mesh) { return mesh->store && !mesh->indices; }

static frag_status list_of_faceless(index_list *list, const frag_draw *draw, frag_error *error) {
    const struct frag_mesh_store *store = draw->mesh->store;
    *list = (index_list){0};
    if (draw->primitive == FRAG_POINTS) return FRAG_OK;
    if (store->segments.count == 0)
        return refuse(error, "the mesh has no faces or lines, only vertices: draw it as points "
                             "(scene.draw=points)");
    if (draw->primitive == FRAG_TRIANGLES)
        return refuse(error, "the mesh has no faces: draw it as lines or points "
                             "(scene.draw=lines)");
    *list = (index_list){store->segments.items, (int64_t)store->segments.count, NULL};
    return FRAG_OK;
}

static frag_status list_of_mesh(index_list *list, const frag_draw *draw, frag_error *error) {
    const frag_mesh *mesh = draw->mesh;
    const frag_group *group = draw->group;
    if (draw->primitive > FRAG_POINTS)
        return refuse(error, "a mesh is drawn as triangles, lines or points, and has no strips");
    if (!group && is_faceless(mesh)) return list_of_faceless(list, draw, error);
    *list = (index_list){mesh->indices, 3 * (int64_t)mesh->triangle_count, mesh->hidden_sides};
    if (!group && draw->primitive == FRAG_POINTS) *list = (index_list){0};
    if (!group) return FRAG_OK;
    if (!mesh->indices ||
        !is_within(group->first_triangle, group->triangle_count, mesh->triangle_count) ||
        !is_within(group->first_vertex, group->vertex_count, mesh->vertex_count))
        return refuse(error, "the group is not a part of the mesh");
    list->indices += 3 * (size_t)group->first_triangle;
    list->count = 3 * (int64_t)group->triangle_count;
    if (list->hidden_sides) list->hidden_sides += group->first_triangle;
    return FRAG_OK;
}

static frag_status list_of_arrays(index_list *list, const frag_draw *draw, frag_error *error) {
    if (draw->group) return refuse(error, "a group needs its mesh");
    if (draw->triangle_count && (draw->index_count || draw->primitive != FRAG_TRIANGLES))
        return refuse(error, "triangle_count is only for FRAG_TRIANGLES; give index_count alone");
    *list =
        (index_list){draw->indices, draw->index_count + 3 * (int64_t)draw->triangle_count, NULL};
    return FRAG_OK;
}

/* A group places only its own range of vertices. If even that has more than the group has corners,
 * each corner becomes a vertex, so that many small groups never cost more than their triangles. */
static frag_status narrow_to_group(frag_geometry *g, const frag_group *group, index_list list,
                                   frag_error *error) {
    g->first_id = (uint32_t)group->first_vertex, g->vertex_count = (uint32_t)group->vertex_count;
    if (list.count >= group->vertex_count) return FRAG_OK;
    for (int64_t i = 0; i < list.count; i++)
        if (list.indices[i] >= g->id_count)
            return refuse(error, "the group has the index %u, and there are %u vertices",
                          list.indices[i], g->id_count);
    g->ids = list.indices, g->indices = NULL;
    g->first_id = 0, g->vertex_count = (uint32_t)list.count;
    return FRAG_OK;
}

static frag_status check_size(int64_t vertices, int64_t primitives, frag_error *error) {
    if (vertices <= FRAG_MAX_TRIANGLES && primitives <= FRAG_MAX_TRIANGLES) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_LIMIT,
                     "a draw may have at most %d vertices, and as many primitives, counting all "
                     "its instances",
                     FRAG_MAX_TRIANGLES);
}

frag_status frag_geometry_init(frag_geometry *g, const frag_draw *draw, frag_error *error) {
    if ((unsigned)draw->primitive > FRAG_LINE_LOOP)
        return refuse(error, "primitive has an unknown value");
    index_list list;
    FRAG_TRY((draw->mesh ? list_of_mesh : list_of_arrays)(&list, draw, error));
    int64_t vertices = draw->mesh ? draw->mesh->vertex_count : draw->vertex_count;
    if (vertices < 0 || list.count < 0 || draw->instance_count < 0)
        return refuse(error, "vertices, primitives and instances cannot be counted below 0");
    if (!list.indices && !list.count) list.count = vertices;
    if (!list.indices && !vertices) vertices = list.count;

    const frag_shape shape = frag_shape_of_primitive(draw->primitive);
    const int instances = frag_int_max(draw->instance_count, 1);
    FRAG_TRY(check_size(vertices, list.count / shape, error));
    const bool sides = draw->primitive == FRAG_LINES && draw->mesh && !is_faceless(draw->mesh);
    if (draw->primitive > FRAG_POINTS || sides) FRAG_TRY(unroll(g, draw, &list, error));
    FRAG_TRY(check_size(vertices * instances, list.count / shape * instances, error));
    g->indices = list.indices;
    g->primitive_count = (uint32_t)(list.count / shape), g->instance_count = (uint32_t)instances;
    g->id_count = g->vertex_count = (uint32_t)vertices;
    return draw->group ? narrow_to_group(g, draw->group, list, error) : FRAG_OK;
}

frag_status frag_refuse_index(const frag_raster *raster, const frag_part *part, uint32_t primitive,
                              uint32_t index, frag_error *error) {
    static const char *const names[] = {"", "point", "line", "triangle"};
    frag_error_set(error, "%s %u has the index %u, and there are %u vertices%s",
                   names[part->layer->pipeline.shape], primitive, index,
                   part->geometry.vertex_count, part->draw->group ? " in the group" : "");
    return frag_name_failed_draw(raster, part, FRAG_ERROR_ARGUMENT, error);
}

static const frag_part *part_with(const frag_layer *layer, uint32_t primitive) {
    const frag_part *low = layer->parts;
    for (int count = layer->part_count; count > 1; count -= count / 2)
        if (low[count / 2].first_primitive <= primitive) low += count / 2;
    return low;
}

frag_status frag_assemble_primitives(const frag_raster *raster, const frag_layer *layer,
                                     uint32_t start, uint32_t end, frag_error *error) {
    const uint32_t corners = layer->pipeline.shape;
    uint32_t *to = layer->assembled + (size_t)start * corners;
    for (const frag_part *part = part_with(layer, start); start < end;) {
        const frag_geometry g = part->geometry;
        const uint32_t done = start - part->first_primitive;
        if (done == g.primitive_count * g.instance_count) {
            part++;
            continue;
        }
        /* What is wanted of one instance. */
        const uint32_t first = done % g.primitive_count, left = g.primitive_count - first;
        const uint32_t count = left < end - start ? left : end - start;
        const uint32_t base = part->first_vertex + done / g.primitive_count * g.vertex_count;
        for (uint32_t i = first * corners; i < (first + count) * corners; i++) {
            const uint32_t index = g.indices ? g.indices[i] : i;
            if (index - g.first_id >= g.vertex_count)
                return frag_refuse_index(raster, part, i / corners, index, error);
            *to++ = base + (index - g.first_id);
        }
        start += count;
    }
    return FRAG_OK;
}
