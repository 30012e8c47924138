/* Clipping against the near and far planes and the guard band, by Sutherland and Hodgman's method.
 * Primitives that merely cross the frame's edge never come here. */
#include "raster/raster.h"

#include <math.h>
#include <string.h>

/* A plane adds at most one corner to a convex polygon. Rounding can dent it, so allow two. */
enum { PLANES = 6, MAX_CORNERS = 3 + 2 * PLANES };

typedef struct corner {
    double at[4];            /* in clip space */
    double weight[2];        /* of the primitive's second and third vertices */
    const frag_point *point; /* if it is one of those vertices, and inside */
} corner;

typedef struct polygon {
    corner corners[MAX_CORNERS];
    int count;
} polygon;

/* What is kept has side * at[axis] <= reach * w. */
typedef struct plane {
    int axis;
    double side, reach;
} plane;

static double inside_by(plane p, const corner *c) {
    return p.reach * c->at[3] - p.side * c->at[p.axis];
}

/* Always measured from the inside, so the two triangles on an edge get the very same point. */
static corner crossing(plane p, const corner *in, const corner *out) {
    double t = inside_by(p, in) / (inside_by(p, in) - inside_by(p, out));
    corner c = {0};
    for (int i = 0; i < 4; i++) c.at[i] = in->at[i] + t * (out->at[i] - in->at[i]);
    for (int i = 0; i < 2; i++) c.weight[i] = in->weight[i] + t * (out->weight[i] - in->weight[i]);
    c.at[p.axis] = p.side * p.reach * c.at[3];
    return c;
}

static void cut_polygon(plane p, const polygon *from, polygon *to) {
    to->count = 0;
    for (int i = 0; i < from->count && to->count + 2 <= MAX_CORNERS; i++) {
        const corner *a = &from->corners[i], *b = &from->corners[i + 1 < from->count ? i + 1 : 0];
        bool a_inside = inside_by(p, a) >= 0, b_inside = inside_by(p, b) >= 0;
        if (a_inside) to->corners[to->count++] = *a;
        if (a_inside != b_inside)
            to->corners[to->count++] = a_inside ? crossing(p, a, b) : crossing(p, b, a);
    }
}

static void cut_line(plane p, const polygon *from, polygon *to) {
    if ((to->count = from->count) == 0) return;
    memcpy(to->corners, from->corners, 2 * sizeof *to->corners);
    const bool inside[] = {inside_by(p, from->corners) >= 0, inside_by(p, from->corners + 1) >= 0};
    if (!inside[0] && !inside[1]) to->count = 0;
    for (int i = 0; i < 2; i++)
        if (inside[i] && !inside[1 - i])
            to->corners[1 - i] = crossing(p, from->corners + i, from->corners + 1 - i);
}

static int32_t snap(double x, float guard, float scale) {
    return (int32_t)rint(fmin(fmax(x, (double)-guard), (double)guard) * (double)scale);
}

static frag_point project(const frag_viewport *view, const corner *c) {
    if (c->point) return *c->point;
    double w = c->at[3];
    return (frag_point){view->center_x + snap(c->at[0] / w, view->guard.x, view->scale.x),
                        view->center_y + snap(c->at[1] / w, view->guard.y, view->scale.y),
                        (float)(c->at[2] / w * 0.5 + 0.5), (float)(1 / w)};
}

static bool add_vertex(frag_chunk *chunk, const uint32_t vertices[3], const corner *c) {
    const frag_pipeline *pipeline = &chunk->layer->pipeline;
    const size_t stride = pipeline->stride;
    size_t start = chunk->points.count * stride; /* varyings are read four at a time */
    if (!frag_list_reserve(&chunk->varyings, start + stride + 4)) return false;
    float *to = chunk->varyings.items + start;
    const float *from[3];
    for (int i = 0; i < 3; i++) from[i] = chunk->layer->varyings + vertices[i] * stride;
    memcpy(to, from[2], stride * sizeof *to); /* for the flat ones */
    for (int i = 0; i < pipeline->varying_count - pipeline->flat_count; i++) {
        double base = (double)from[0][i];
        to[i] = (float)(base + c->weight[0] * ((double)from[1][i] - base) +
                        c->weight[1] * ((double)from[2][i] - base));
    }
    return frag_list_add(&chunk->points, project(&pipeline->viewport, c));
}

static corner unproject(const frag_viewport *view, const frag_point *p) {
    double w = 1 / (double)p->inverse_w;
    return (corner){{(p->x - view->center_x) / (double)view->scale.x * w,
                     (p->y - view->center_y) / (double)view->scale.y * w,
                     (2 * (double)p->z - 1) * w, w},
                    .point = p};
}

/* False for a primitive with an infinity or a NaN, which is not drawn. */
static bool start_polygon(const frag_layer *layer, const uint32_t vertices[3], polygon *shape) {
    shape->count = layer->pipeline.shape == FRAG_SHAPE_LINE ? 2 : 3;
    for (int i = 0; i < shape->count; i++) {
        corner *c = &shape->corners[i];
        if (layer->points[vertices[i]].x == FRAG_OUTSIDE) {
            frag_vec4 p = layer->outside[vertices[i]];
            *c = (corner){.at = {(double)p.x, (double)p.y, (double)p.z, (double)p.w}};
        } else {
            *c = unproject(&layer->pipeline.viewport, &layer->points[vertices[i]]);
        }
        if (!isfinite(c->at[0] + c->at[1] + c->at[2] + c->at[3])) return false;
        c->weight[0] = i == 1, c->weight[1] = i == 2;
    }
    return true;
}

/* Adds a line, or a polygon as a fan of triangles. */
static bool add_primitives(frag_chunk *chunk, const uint32_t vertices[3], const polygon *shape) {
    const bool fan = chunk->layer->pipeline.shape == FRAG_SHAPE_TRIANGLE;
    for (int i = fan ? 2 : 1; i < shape->count; i++)
        if ((fan && !add_vertex(chunk, vertices, &shape->corners[0])) ||
            !add_vertex(chunk, vertices, &shape->corners[i - 1]) ||
            !add_vertex(chunk, vertices, &shape->corners[i]) ||
            !frag_list_add(&chunk->sources, vertices[0]))
            return false;
    return true;
}

bool frag_clip(frag_chunk *chunk, uint32_t primitive) {
    const frag_layer *layer = chunk->layer;
    const frag_shape kind = layer->pipeline.shape;
    uint32_t vertices[3];
    for (uint32_t i = 0; i < 3; i++)
        vertices[i] = frag_vertex_of(layer, kind, primitive, i < kind ? i : kind - 1);
    polygon shape, half_cut;
    if (!start_polygon(layer, vertices, &shape)) return true;
    const frag_vec2 guard = layer->pipeline.viewport.guard;
    const double reach[3] = {(double)guard.x, (double)guard.y, 1};
    void (*const cut)(plane, const polygon *, polygon *) =
        kind == FRAG_SHAPE_LINE ? cut_line : cut_polygon;
    /* The sides go first and remove all that is behind the eye. A sky drawn with z = w would
     * otherwise meet the near plane at w = 0, where rounding can put it beyond the far one. */
    for (int axis = 0; axis < 3 && shape.count > 0; axis++) {
        cut((plane){axis, -1, reach[axis]}, &shape, &half_cut);
        cut((plane){axis, 1, reach[axis]}, &half_cut, &shape);
    }
    /* Only the eye itself is left with w = 0, and from there the primitive is seen edge on. */
    for (int i = 0; i < shape.count; i++)
        if (shape.corners[i].at[3] <= 0) return true;
    return add_primitives(chunk, vertices, &shape);
}
