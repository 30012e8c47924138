#include "convert/tally.h"

#include "core/cpu.h"
#include "core/util.h"

#include <string.h>

#include <softfrag/lanes.h>

/* Lanes past the row's end get zeros, which are equal in both images. */
LANE_FN vec4 pixels_at(frag_format format, const char *row, int x, int count) {
    const size_t size = FRAG_PIXEL_SIZE(format);
    if (count == FRAG_LANES) return load_pixels(format, row + (size_t)x * size);
    char padded[4 * sizeof(vuint)] = {0};
    memcpy(padded, row + (size_t)x * size, (size_t)count * size);
    return load_pixels(format, padded);
}

LANE_FN vfloat gap(vfloat a, vfloat b) {
    return select(a == b, 0, select(is_nan(a - b), FRAG_INFINITY, abs(a - b) * 255));
}

/* The first image in dim grey; over it, blue within the tolerance and red to yellow past it. */
LANE_FN vuint mark(vec4 under, vfloat distance, float tolerated) {
    vfloat grey = saturate((under.x + under.y + under.z) * under.w / 3) * (80 / 255.f);
    vec3 color = select3(distance > 0, make3(40 / 255.f, 80 / 255.f, 1), make3(grey, grey, grey));
    return pack_rgba8(
        with_alpha(select3(distance > tolerated, make3(1, distance / 255, 0), color), 1));
}

LANE_FN void add_lanes(frag_difference *sum, vfloat distance, float tolerated, int x, int y) {
    sum->unequal += __builtin_popcount(mask_bits(distance > 0));
    sum->different += __builtin_popcount(mask_bits(distance > tolerated));
    for (int i = 0; any(distance > sum->worst); i++)
        if (distance[i] > sum->worst)
            sum->worst = distance[i], sum->worst_x = x + i, sum->worst_y = y;
}

LANE_ENTRY(void, tally_rows, frag_difference *sum, const frag_image *a, const frag_image *b,
           float tolerated, const frag_image *map) {
    for (int y = 0; y < a->height; y++) {
        const char *row_a = frag_image_row(a, y), *row_b = frag_image_row(b, y);
        uint32_t *marks = map ? frag_image_row(map, y) : NULL;
        for (int x = 0; x < a->width; x += FRAG_LANES) {
            int count = frag_int_min(a->width - x, FRAG_LANES);
            vec4 p = pixels_at(a->format, row_a, x, count),
                 q = pixels_at(b->format, row_b, x, count);
            vfloat distance = greater(greater(gap(p.x, q.x), gap(p.y, q.y)),
                                      greater(gap(p.z, q.z), gap(p.w, q.w)));
            add_lanes(sum, distance, tolerated, x, y);
            if (marks)
                memcpy(marks + x, &(vuint[]){mark(p, distance, tolerated)}, 4 * (size_t)count);
        }
    }
}

#if FRAG_LAST_TARGET
void frag_tally(frag_difference *sum, const frag_image *a, const frag_image *b, float tolerated,
                const frag_image *map) {
    frag_dispatch(frag_isa_best(), tally_rows)(sum, a, b, tolerated, map);
}
#endif
