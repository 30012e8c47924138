/* Cutting a polygon into triangles: a fan if it is convex, and otherwise by clipping ears. */
#include "raster/mesh/model.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>

/* Clipping ears takes time in the square of the corners. */
enum { MAX_CONCAVE_CORNERS = 4096 };

frag_dvec3 frag_polygon_normal(const frag_vec3 *positions, const frag_corner *corners, int count) {
    frag_vec3 origin = positions[corners[0].index[FRAG_POSITION]];
    frag_dvec3 sum = {0}, a = {0};
    for (int i = 1; i < count; i++) {
        frag_vec3 p = positions[corners[i].index[FRAG_POSITION]];
        frag_dvec3 b = {(double)p.x - (double)origin.x, (double)p.y - (double)origin.y,
                        (double)p.z - (double)origin.z};
        sum.x += a.y * b.z - a.z * b.y;
        sum.y += a.z * b.x - a.x * b.z;
        sum.z += a.x * b.y - a.y * b.x;
        a = b;
    }
    return sum;
}

typedef struct point {
    double x, y;
} point;

typedef struct polygon {
    const frag_vec3 *positions;
    const frag_corner *corners;
    int count;
    frag_dvec3 normal;
} polygon;

/* A corner as seen along the axis nearest the normal, so that the polygon runs anticlockwise. */
static point flattened(const polygon *shape, int corner) {
    frag_vec3 v = shape->positions[shape->corners[corner].index[FRAG_POSITION]];
    frag_dvec3 p = {(double)v.x, (double)v.y, (double)v.z}, n = shape->normal;
    if (fabs(n.x) > fabs(n.y) && fabs(n.x) > fabs(n.z)) return (point){p.y, n.x > 0 ? p.z : -p.z};
    if (fabs(n.y) > fabs(n.z)) return (point){p.z, n.y > 0 ? p.x : -p.x};
    return (point){p.x, n.z > 0 ? p.y : -p.y};
}

/* Positive if the way from a through b to c turns left. */
static double turn(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool same(point a, point b) { return a.x == b.x && a.y == b.y; }

/* A repeated point is passed over, as it could hide a turn to the right. */
static bool is_convex(const polygon *shape) {
    point a = flattened(shape, shape->count - 1), b = a;
    for (int i = 0; i < 2 * shape->count; i++) {
        point c = flattened(shape, i < shape->count ? i : i - shape->count);
        if (same(b, c)) continue;
        if (turn(a, b, c) < 0) return false;
        if (i >= shape->count) break;
        a = b, b = c;
    }
    return true;
}

/* The corners that are left form a ring. */
typedef struct node {
    point at;
    int before, after;
    bool ear;
} node;

/* An ear is a convex corner whose triangle holds no other. A corner at the same place as one of
 * the three does not count: that is how an outline reaches a hole and comes back. */
static bool is_ear(const node *ring, int tip) {
    point a = ring[ring[tip].before].at, b = ring[tip].at, c = ring[ring[tip].after].at;
    if (turn(a, b, c) <= 0) return same(a, b) || same(b, c) || same(a, c);
    for (int i = ring[ring[tip].after].after; i != ring[tip].before; i = ring[i].after) {
        point p = ring[i].at;
        bool inside = turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0;
        if (inside && !same(p, a) && !same(p, b) && !same(p, c)) return false;
    }
    return true;
}

/* An outline that crosses itself may have no ear, and then any corner has to do. */
static int next_ear(const node *ring, int start) {
    int tip = start;
    while (!ring[tip].ear && ring[tip].after != start) tip = ring[tip].after;
    return tip;
}

static void clip_ears(node *ring, int count, uint32_t *triangles) {
    for (int i = 0; i < count; i++) ring[i].ear = is_ear(ring, i);
    for (int left = count, tip = 0; left >= 3; left--) {
        tip = next_ear(ring, tip);
        int before = ring[tip].before, after = ring[tip].after;
        *triangles++ = (uint32_t)before, *triangles++ = (uint32_t)tip;
        *triangles++ = (uint32_t)after;
        ring[before].after = after, ring[after].before = before;
        if (left > 3) {
            ring[before].ear = is_ear(ring, before);
            ring[after].ear = is_ear(ring, after);
        }
        tip = ring[after].after;
    }
}

static frag_status split_concave(const polygon *shape, uint32_t *triangles, frag_error *error) {
    int count = shape->count;
    if (count > MAX_CONCAVE_CORNERS)
        return frag_fail(error, FRAG_ERROR_LIMIT,
                         "a concave face has %d corners, and the limit is %d; export the model "
                         "as triangles",
                         count, MAX_CONCAVE_CORNERS);
    node *ring = calloc((size_t)count, sizeof *ring);
    if (!ring) return frag_fail_memory(error);
    for (int i = 0; i < count; i++)
        ring[i] = (node){flattened(shape, i), (i + count - 1) % count, (i + 1) % count, false};
    clip_ears(ring, count, triangles);
    free(ring);
    return FRAG_OK;
}

frag_status frag_polygon_split(const frag_vec3 *positions, const frag_corner *corners, int count,
                               uint32_t *triangles, frag_error *error) {
    if (count > 3) {
        polygon shape = {positions, corners, count, frag_polygon_normal(positions, corners, count)};
        if (!is_convex(&shape)) return split_concave(&shape, triangles, error);
    }
    for (uint32_t i = 2; i < (uint32_t)count; i++)
        *triangles++ = 0, *triangles++ = i - 1, *triangles++ = i;
    return FRAG_OK;
}
