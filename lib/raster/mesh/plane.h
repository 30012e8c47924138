/* A face laid flat, so that it runs anticlockwise. */
#ifndef FRAG_RASTER_MESH_PLANE_H
#define FRAG_RASTER_MESH_PLANE_H

#include <softfrag/base.h>

/* Positive if the way from a through b to c turns left. */
static inline double frag_orientation(frag_vec2 a, frag_vec2 b, frag_vec2 c) {
    const double x = (double)a.x, y = (double)a.y;
    return ((double)b.x - x) * ((double)c.y - y) - ((double)b.y - y) * ((double)c.x - x);
}

static inline bool frag_same_point(frag_vec2 a, frag_vec2 b) { return a.x == b.x && a.y == b.y; }

/* point_tree.c: a tree of boxes that tells quickly whether a triangle holds any of some points. */
typedef struct frag_point_tree {
    struct frag_bounds *boxes; /* box i holds boxes 2i and 2i + 1; the root is 1 */
    int *leaf_of;              /* each point */
    int64_t visits;
} frag_point_tree;

/* False if memory ran out. Free the tree also then. */
bool frag_point_tree_build(frag_point_tree *tree, const frag_vec2 *points, int count);
void frag_point_tree_free(frag_point_tree *tree);
void frag_point_tree_remove(frag_point_tree *tree, int point);

/* The triangle runs anticlockwise. Points on its edges count, and those on its corners do not. */
bool frag_point_tree_any_inside(frag_point_tree *tree, const frag_vec2 triangle[3]);

/* ears.c: as frag_polygon_split. */
frag_status frag_clip_ears(const frag_vec2 *points, int count, uint32_t *triangles,
                           frag_error *error);

#endif
