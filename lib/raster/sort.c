/* Sorting a chunk's surviving triangles by strip. */
#include "raster/raster.h"

#include <stdlib.h>
#include <string.h>

static uint32_t first_of(uint32_t range) { return range & 0xffff; }
static uint32_t last_of(uint32_t range) { return range >> 16; }

/* From the layer's pool while that lasts. */
static uint32_t *allocate_entries(frag_layer *layer, frag_chunk *chunk, size_t words) {
    size_t at = atomic_fetch_add(&layer->pool_used, words);
    if (at + words <= layer->pool_size) return layer->pool + at;
    return chunk->memory = malloc(words * sizeof(uint32_t));
}

/* Where the edge from a to b is at height y, which lies between theirs. */
static int crossing(frag_point a, frag_point b, int y) {
    return y == a.y ? a.x : a.x + (int)((double)(b.x - a.x) * (y - a.y) / (b.y - a.y));
}

/* A long slanting triangle misses most tiles of its bounding box. This finds the columns that it
 * crosses in the strip whose lowest row is `row`, with a pixel to spare for samples and rounding.
 */
static uint32_t columns_crossed(frag_triangle t, int bits, int row, uint32_t columns) {
    int bottom = (row - 1) * (1 << bits), top = (row + FRAG_STRIP_HEIGHT) * (1 << bits);
    int left = INT32_MAX, right = INT32_MIN;
    for (int i = 0; i < 3; i++) {
        frag_point a = *t.points[i], b = *t.points[i == 2 ? 0 : i + 1];
        if (frag_int_max(a.y, b.y) < bottom || frag_int_min(a.y, b.y) > top) continue;
        int from = crossing(a, b, frag_int_clamp(a.y, bottom, top));
        int to = crossing(b, a, frag_int_clamp(b.y, bottom, top));
        left = frag_int_min(left, frag_int_min(from, to));
        right = frag_int_max(right, frag_int_max(from, to));
    }
    int first = (int)first_of(columns), last = (int)last_of(columns);
    return (uint32_t)frag_int_clamp(((left >> bits) - 1) / FRAG_COLUMN_WIDTH, first, last) |
           (uint32_t)frag_int_clamp(((right >> bits) + 1) / FRAG_COLUMN_WIDTH, first, last) << 16;
}

/* Filling each strip from its end leaves `starts` as it should be. */
static void enter(const frag_raster *raster, const frag_layer *layer, const frag_chunk *chunk,
                  frag_survivor s) {
    bool slants =
        last_of(s.columns) > first_of(s.columns) && last_of(s.strips) > first_of(s.strips) + 1;
    for (uint32_t strip = first_of(s.strips); strip <= last_of(s.strips); strip++) {
        uint32_t at = --chunk->starts[strip];
        int row = (raster->region.y0 & -FRAG_STRIP_HEIGHT) + (int)strip * FRAG_STRIP_HEIGHT;
        chunk->triangles[at] = s.triangle;
        chunk->columns[at] = slants ? columns_crossed(frag_triangle_at(layer, chunk, s.triangle),
                                                      layer->viewport.bits, row, s.columns)
                                    : s.columns;
    }
}

bool frag_sort_by_strip(const frag_raster *raster, frag_layer *layer, frag_chunk *chunk,
                        const frag_survivor *survivors, size_t count) {
    size_t strips = (size_t)raster->strip_count, entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += 1 + last_of(survivors[i].strips) - first_of(survivors[i].strips);
    if (entries == 0) return true;
    /* The columns are read by whole vectors, so something must follow them. */
    chunk->columns = allocate_entries(layer, chunk, 2 * entries + strips + FRAG_GROUP);
    if (!chunk->columns) return false;
    chunk->triangles = chunk->columns + entries;
    uint32_t *starts = chunk->starts = chunk->triangles + entries;
    memset(starts, 0, (strips + FRAG_GROUP) * sizeof *starts);

    /* Neighbours mostly lie in the same strips, so they are counted together. */
    for (size_t i = 0, run; i < count; i += run) {
        uint32_t range = survivors[i].strips;
        for (run = 1; i + run < count && survivors[i + run].strips == range;) run++;
        for (uint32_t strip = first_of(range); strip <= last_of(range); strip++)
            starts[strip] += (uint32_t)run;
    }
    for (size_t strip = 0; strip < strips; strip++) starts[strip + 1] += starts[strip];
    for (size_t i = count; i-- > 0;) enter(raster, layer, chunk, survivors[i]);
    return true;
}
