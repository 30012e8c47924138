/* The leaves are the points in Morton order, which keeps near ones together. */
#include "raster/mesh/plane.h"

#include <math.h>
#include <stdlib.h>

typedef struct frag_bounds {
    frag_vec2 low, high;
} bounds;

static const bounds empty = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static float lesser(float a, float b) { return a < b ? a : b; }
static float greater(float a, float b) { return a > b ? a : b; }

static bounds around(bounds a, bounds b) {
    return (bounds){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                    {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

static bounds bounds_of(const frag_vec2 *points, int count) {
    bounds all = empty;
    for (int i = 0; i < count; i++) all = around(all, (bounds){points[i], points[i]});
    return all;
}

/* Sixteen bits for x's place in a range, with a zero between each two. */
static uint32_t spread_bits(float x, float low, float high) {
    double share = high > low ? ((double)x - (double)low) / ((double)high - (double)low) : 0;
    uint32_t bits = (uint32_t)(share * 0xffff);
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static int by_value(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Each key has a point's Morton code above its number. */
static void sort_points(uint64_t *keys, const frag_vec2 *points, int count) {
    const bounds all = bounds_of(points, count);
    for (int i = 0; i < count; i++) {
        uint64_t code = spread_bits(points[i].x, all.low.x, all.high.x) |
                        spread_bits(points[i].y, all.low.y, all.high.y) << 1;
        keys[i] = code << 32 | (uint32_t)i;
    }
    qsort(keys, (size_t)count, sizeof *keys, by_value);
}

static void refit(bounds *boxes, int i) { boxes[i] = around(boxes[2 * i], boxes[2 * i + 1]); }

bool frag_point_tree_build(frag_point_tree *tree, const frag_vec2 *points, int count) {
    int leaves = 1;
    while (leaves < count) leaves *= 2;
    *tree = (frag_point_tree){calloc(2 * (size_t)leaves, sizeof(bounds)),
                              calloc((size_t)count, sizeof(int)), 0};
    uint64_t *keys = tree->boxes && tree->leaf_of ? calloc((size_t)count, sizeof *keys) : NULL;
    if (!keys) return false;
    sort_points(keys, points, count);
    for (int i = 0; i < count; i++) {
        uint32_t point = (uint32_t)keys[i];
        tree->leaf_of[point] = leaves + i;
        tree->boxes[leaves + i] = (bounds){points[point], points[point]};
    }
    for (int i = count; i < leaves; i++) tree->boxes[leaves + i] = empty;
    for (int i = leaves - 1; i > 0; i--) refit(tree->boxes, i);
    free(keys);
    return true;
}

void frag_point_tree_free(frag_point_tree *tree) {
    free(tree->boxes);
    free(tree->leaf_of);
}

void frag_point_tree_remove(frag_point_tree *tree, int point) {
    tree->boxes[tree->leaf_of[point]] = empty;
    for (int i = tree->leaf_of[point] / 2; i > 0; i /= 2) refit(tree->boxes, i);
}

/* Whether any of the box is on the edge from a to b, or to its left. */
static bool reaches(bounds box, frag_vec2 a, frag_vec2 b) {
    frag_vec2 leftmost = {b.y > a.y ? box.low.x : box.high.x, b.x > a.x ? box.high.y : box.low.y};
    return frag_orientation(a, b, leftmost) >= 0;
}

static bool any_inside(frag_point_tree *tree, int i, const frag_vec2 t[3], const bounds *reach) {
    const bounds box = tree->boxes[i];
    tree->visits++;
    if (box.low.x > reach->high.x || box.high.x < reach->low.x || box.low.y > reach->high.y ||
        box.high.y < reach->low.y)
        return false;
    if (!reaches(box, t[2], t[0]) || !reaches(box, t[0], t[1]) || !reaches(box, t[1], t[2]))
        return false;
    if (frag_same_point(box.low, box.high))
        return !frag_same_point(box.low, t[0]) && !frag_same_point(box.low, t[1]) &&
               !frag_same_point(box.low, t[2]);
    return any_inside(tree, 2 * i, t, reach) || any_inside(tree, 2 * i + 1, t, reach);
}

bool frag_point_tree_any_inside(frag_point_tree *tree, const frag_vec2 triangle[3]) {
    const bounds reach = bounds_of(triangle, 3);
    return any_inside(tree, 1, triangle, &reach);
}
