/* Cutting a polygon into triangles: a fan if it is convex, and otherwise by clipping ears. */
#include "raster/mesh/model.h"

#include "core/error.h"
#include "raster/mesh/plane.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_CONCAVE_CORNERS = 1 << 16 };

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

typedef struct polygon {
    const frag_vec3 *positions;
    const frag_corner *corners;
    int count;
    frag_dvec3 normal;
} polygon;

/* A corner as seen along the axis nearest the normal, so that the polygon runs anticlockwise. */
static frag_vec2 flattened(const polygon *shape, int corner) {
    const frag_vec3 p = shape->positions[shape->corners[corner].index[FRAG_POSITION]];
    const frag_dvec3 n = shape->normal;
    if (fabs(n.x) > fabs(n.y) && fabs(n.x) > fabs(n.z))
        return (frag_vec2){p.y, n.x > 0 ? p.z : -p.z};
    if (fabs(n.y) > fabs(n.z)) return (frag_vec2){p.z, n.y > 0 ? p.x : -p.x};
    return (frag_vec2){p.x, n.z > 0 ? p.y : -p.y};
}

/* A repeated point is passed over, as it could hide a turn to the right. */
static bool is_convex(const polygon *shape) {
    frag_vec2 a = flattened(shape, shape->count - 1), b = a;
    for (int i = 0; i < 2 * shape->count; i++) {
        frag_vec2 c = flattened(shape, i < shape->count ? i : i - shape->count);
        if (frag_same_point(b, c)) continue;
        if (frag_orientation(a, b, c) < 0) return false;
        if (i >= shape->count) break;
        a = b, b = c;
    }
    return true;
}

static frag_status split_concave(const polygon *shape, uint32_t *triangles, frag_error *error) {
    int count = shape->count;
    if (count > MAX_CONCAVE_CORNERS)
        return frag_fail(error, FRAG_ERROR_LIMIT,
                         "a concave face has %d corners, and the limit is %d; export the model "
                         "as triangles",
                         count, MAX_CONCAVE_CORNERS);
    frag_vec2 *points = calloc((size_t)count, sizeof *points);
    if (!points) return frag_fail_memory(error);
    for (int i = 0; i < count; i++) points[i] = flattened(shape, i);
    frag_status status = frag_clip_ears(points, count, triangles, error);
    free(points);
    return status;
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
