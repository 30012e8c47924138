/* Cutting a concave polygon into triangles, an ear at a time. An ear is a convex corner whose
 * triangle holds no other corner. A corner that coincides with one of the triangle's does not
 * count, as a polygon with a hole visits the ends of its bridge twice. */
#include "raster/mesh/plane.h"

#include "core/error.h"

#include <stdlib.h>

/* Bounds the visits to the tree's nodes, to keep the time linear. It is enough for a jagged star
 * with the most corners that a face may have. */
enum { MAX_VISITS_PER_CORNER = 1024 };

/* The corners that are left form a ring. */
typedef struct node {
    int before, after;
    int queued_at; /* its latest place in the queue, or -1 once it is cut off */
} node;

/* A corner is tried once, and again after each cut beside it. Sending those to the back goes round
 * the ring evenly, where trying them at once would make a fan of slivers. */
typedef struct clipper {
    const frag_vec2 *points;
    node *ring;
    int *queue, head, tail;
    frag_point_tree tree;
} clipper;

static void enqueue(clipper *c, int corner) {
    c->ring[corner].queued_at = c->tail;
    c->queue[c->tail++] = corner;
}

static bool is_ear(clipper *c, int tip) {
    const frag_vec2 t[] = {c->points[c->ring[tip].before], c->points[tip],
                           c->points[c->ring[tip].after]};
    if (frag_orientation(t[0], t[1], t[2]) > 0) return !frag_point_tree_any_inside(&c->tree, t);
    return frag_same_point(t[0], t[1]) || frag_same_point(t[1], t[2]) ||
           frag_same_point(t[0], t[2]);
}

static uint32_t *cut_off(clipper *c, int tip, uint32_t *triangles) {
    const int before = c->ring[tip].before, after = c->ring[tip].after;
    *triangles++ = (uint32_t)before, *triangles++ = (uint32_t)tip, *triangles++ = (uint32_t)after;
    c->ring[before].after = after, c->ring[after].before = before;
    c->ring[tip].queued_at = -1;
    frag_point_tree_remove(&c->tree, tip);
    enqueue(c, before), enqueue(c, after);
    return triangles;
}

static frag_status clip(clipper *c, int count, uint32_t *triangles, frag_error *error) {
    for (int i = 0; i < count; i++) {
        c->ring[i] = (node){(i + count - 1) % count, (i + 1) % count, 0};
        enqueue(c, i);
    }
    for (const uint32_t *end = triangles + 3 * (count - 2); triangles < end;) {
        const int at = c->head++, tip = c->queue[at];
        if (c->ring[tip].queued_at != at) continue;
        /* An outline that crosses itself may have no ear, and then the last one tried has to do. */
        if (c->head == c->tail || is_ear(c, tip)) triangles = cut_off(c, tip, triangles);
        if (c->tree.visits > (int64_t)count * MAX_VISITS_PER_CORNER)
            return frag_fail(error, FRAG_ERROR_LIMIT,
                             "a face of %d corners is too tangled to cut up; export the model as "
                             "triangles",
                             count);
    }
    return FRAG_OK;
}

frag_status frag_clip_ears(const frag_vec2 *points, int count, uint32_t *triangles,
                           frag_error *error) {
    clipper c = {points, calloc((size_t)count, sizeof(node)),
                 .queue = calloc((size_t)count, 3 * sizeof(int))};
    frag_status status;
    if (c.ring && c.queue && frag_point_tree_build(&c.tree, points, count))
        status = clip(&c, count, triangles, error);
    else
        status = frag_fail_memory(error);
    frag_point_tree_free(&c.tree);
    free(c.ring);
    free(c.queue);
    return status;
}
