/* Normals for corners that have none. The faces around a position share one if they are in one
 * smoothing group. Without groups they do where they meet at a shallow angle, so that a scanned
 * statue comes out smooth and a cube keeps its edges. */
#include "raster/mesh/model.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>

#define CREASE_COSINE 0.6      /* 53 degrees */
#define FLAT_COSINE (1 - 1e-9) /* flat faces in one plane still share their vertices */
/* Even in a group, faces that lie back to back stay apart, as their normals would cancel. */
#define FOLD_COSINE (-0.99)

/* A position has up to about sixteen clusters in a group, but may be in any number of groups. */
enum { MOST_SEARCHED = 64 };

/* The faces that share a normal at one position. */
typedef struct cluster {
    frag_dvec3 facing; /* of its first face that has an area; of unit length */
    frag_dvec3 sum;    /* of its faces' normals, weighted by area */
    int group;
    int next;
} cluster;

/* Clusters count from 1, and 0 ends a chain. */
typedef struct smoother {
    FRAG_LIST(cluster) clusters;
    int *first; /* for each position */
} smoother;

static double dot(frag_dvec3 a, frag_dvec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static frag_dvec3 unit_or_zero(frag_dvec3 v) {
    double length = sqrt(dot(v, v));
    return length > 0 ? (frag_dvec3){v.x / length, v.y / length, v.z / length} : (frag_dvec3){0};
}

static frag_vec3 unit_normal(frag_dvec3 v) {
    v = unit_or_zero(v);
    return dot(v, v) > 0 ? (frag_vec3){(float)v.x, (float)v.y, (float)v.z} : (frag_vec3){0, 0, 1};
}

static bool may_join(const cluster *p, frag_dvec3 facing, int group) {
    if (p->group != group) return false;
    double cosine = dot(p->facing, facing);
    if (dot(p->facing, p->facing) == 0 || dot(facing, facing) == 0) return true;
    if (group == FRAG_FLAT) return cosine > FLAT_COSINE;
    return cosine > (group == FRAG_UNGROUPED ? CREASE_COSINE : FOLD_COSINE);
}

/* 0 if there is none that the face may join. */
static int find_cluster(const smoother *s, int position, frag_dvec3 facing, int group) {
    int at = s->first[position];
    for (int i = 0; at && i < MOST_SEARCHED; i++, at = s->clusters.items[at - 1].next)
        if (may_join(&s->clusters.items[at - 1], facing, group)) return at;
    return 0;
}

/* Adds a face to a cluster at `position`, and returns the cluster, or 0 if memory ran out. */
static int join_cluster(smoother *s, int position, frag_dvec3 normal, frag_dvec3 facing,
                        int group) {
    int found = find_cluster(s, position, facing, group);
    if (!found) {
        if (!frag_list_add(&s->clusters, (cluster){.group = group, .next = s->first[position]}))
            return 0;
        found = s->first[position] = (int)s->clusters.count;
    }
    cluster *p = &s->clusters.items[found - 1];
    if (dot(p->facing, p->facing) == 0) p->facing = facing;
    p->sum = (frag_dvec3){p->sum.x + normal.x, p->sum.y + normal.y, p->sum.z + normal.z};
    return found;
}

/* Some exporters write a normal of zeros where they have none. */
static bool has_normal(const frag_obj *model, frag_corner corner) {
    if (corner.index[FRAG_NORMAL] == FRAG_ABSENT) return false;
    frag_vec3 n = model->parts[FRAG_NORMAL].items[corner.index[FRAG_NORMAL]];
    return n.x != 0 || n.y != 0 || n.z != 0;
}

/* The clusters' normals will follow the file's own. */
static bool smooth_face(smoother *s, const frag_obj *model, frag_corner *corners, frag_face face) {
    int i = 0, count = face.corners;
    while (i < count && has_normal(model, corners[i])) i++;
    if (i == count) return true;
    frag_dvec3 normal = frag_polygon_normal(model->parts[FRAG_POSITION].items, corners, count);
    frag_dvec3 facing = unit_or_zero(normal);
    for (; i < count; i++) {
        if (has_normal(model, corners[i])) continue;
        int joined =
            join_cluster(s, corners[i].index[FRAG_POSITION], normal, facing, face.smoothing_group);
        if (!joined) return false;
        corners[i].index[FRAG_NORMAL] = (int)model->parts[FRAG_NORMAL].count + joined - 1;
    }
    return true;
}

static bool smooth(smoother *s, frag_obj *model) {
    frag_corner *corners = model->corners.items;
    const size_t polygons = model->faceless ? 0 : model->faces.count;
    for (size_t i = 0; i < polygons; corners += model->faces.items[i++].corners)
        if (!smooth_face(s, model, corners, model->faces.items[i])) return false;
    for (size_t i = 0; i < model->parts[FRAG_NORMAL].count; i++) {
        frag_vec3 *n = &model->parts[FRAG_NORMAL].items[i];
        *n = unit_normal((frag_dvec3){(double)n->x, (double)n->y, (double)n->z});
    }
    for (size_t i = 0; i < s->clusters.count; i++)
        if (!frag_list_add(&model->parts[FRAG_NORMAL], unit_normal(s->clusters.items[i].sum)))
            return false;
    return true;
}

frag_status frag_obj_complete_normals(frag_obj *model, frag_error *error) {
    smoother s = {.first = calloc(model->parts[FRAG_POSITION].count, sizeof *s.first)};
    bool done = s.first && frag_list_reserve(&s.clusters, 1) && smooth(&s, model);
    free(s.first);
    free(s.clusters.items);
    return done ? FRAG_OK : frag_fail_memory(error);
}
