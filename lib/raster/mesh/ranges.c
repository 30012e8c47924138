/* Numbers that scanners write in ranges of their own: map coordinates, and colours as bytes. */
#include "raster/mesh/model.h"

#include <float.h>

#include <softfrag/shader.h>

/* At this many radii from the origin, only 14 of a float's 24 bits are left for detail. */
enum { FAR_IN_RADII = 1024 };

bool frag_obj_needs_origin(const frag_obj *model, double origin[3]) {
    vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = scale3(low, -1);
    const size_t used = model->faceless ? model->parts[FRAG_POSITION].count : model->corners.count;
    for (size_t i = 0; i < used; i++) {
        size_t at = model->faceless ? i : (size_t)model->corners.items[i].index[FRAG_POSITION];
        vec3 p = model->parts[FRAG_POSITION].items[at];
        low = min3(low, p), high = max3(high, p);
    }
    vec3 center = mix3(low, high, 0.5f), half = sub3(high, center);
    float radius = max(half.x, max(half.y, half.z));
    if (max(abs(center.x), max(abs(center.y), abs(center.z))) <= FAR_IN_RADII * radius)
        return false;
    origin[0] = (double)center.x, origin[1] = (double)center.y, origin[2] = (double)center.z;
    return true;
}

static bool has_nan(vec3 v) { return v.x != v.x || v.y != v.y || v.z != v.z; }
static bool is_byte(float x) { return x >= 0 && x <= 255 && x == floor(x); }

/* Colours above 1 that are not all whole numbers are taken for bright light. */
static bool are_bytes(const vec3 *colors, size_t count) {
    bool above_one = false;
    for (const vec3 *c = colors; count--; c++) {
        if (has_nan(*c)) continue;
        if (!is_byte(c->x) || !is_byte(c->y) || !is_byte(c->z)) return false;
        above_one |= c->x > 1 || c->y > 1 || c->z > 1;
    }
    return above_one;
}

void frag_obj_normalize_colors(frag_obj *model) {
    float white = are_bytes(model->colors.items, model->colors.count) ? 255 : 1;
    for (size_t i = 0; i < model->colors.count; i++) {
        vec3 *c = &model->colors.items[i];
        *c = has_nan(*c) ? (vec3){1, 1, 1} : (vec3){c->x / white, c->y / white, c->z / white};
    }
}
