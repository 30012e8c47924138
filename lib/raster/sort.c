/* Sorting a chunk's surviving primitives by strip. */
#include "raster/raster.h"

#include <stdlib.h>
#include <string.h>

static uint32_t first_of(uint32_t range) { return range & 0xffff; }
static uint32_t last_of(uint32_t range) { return range >> 16; }

/* Uses the pool until it is full. Entries are read by whole groups, so they need padding. */
static uint32_t *allocate_entries(frag_raster *raster, frag_chunk *chunk, size_t words) {
    size_t at = atomic_fetch_add(&raster->pool_used, words);
    if (at + words <= raster->pool_size) return raster->pool + at;
    return chunk->memory = malloc((words + FRAG_GROUP) * sizeof(uint32_t));
}

/* Where the edge from a to b is at height y, which lies between theirs. */
static int crossing(frag_point a, frag_point b, int y) {
    return y == a.y ? a.x : a.x + (int)((double)(b.x - a.x) * (y - a.y) / (b.y - a.y));
}

/* A long slanting primitive misses most tiles of its bounding box. This finds the columns that it
 * crosses in the strip whose lowest row is `row`, with `margin` pixels on every side. */
static uint32_t columns_crossed(frag_assembled p, int bits, int margin, int row, uint32_t columns) {
    int bottom = (row - margin) * (1 << bits);
    int top = (row + FRAG_STRIP_HEIGHT - 1 + margin) * (1 << bits);
    int left = INT32_MAX, right = INT32_MIN;
    for (int i = 0; i < 3; i++) {
        frag_point a = *p.points[i], b = *p.points[i == 2 ? 0 : i + 1];
        if (frag_int_max(a.y, b.y) < bottom || frag_int_min(a.y, b.y) > top) continue;
        int from = crossing(a, b, frag_int_clamp(a.y, bottom, top));
        int to = crossing(b, a, frag_int_clamp(b.y, bottom, top));
        left = frag_int_min(left, frag_int_min(from, to));
        right = frag_int_max(right, frag_int_max(from, to));
    }
    int first = (int)first_of(columns), last = (int)last_of(columns);
    return (uint32_t)frag_int_clamp(((left >> bits) - margin) / FRAG_COLUMN_WIDTH, first, last) |
           (uint32_t)frag_int_clamp(((right >> bits) + margin) / FRAG_COLUMN_WIDTH, first, last)
               << 16;
}

static uint32_t columns_in_strip(const frag_raster *raster, const frag_chunk *chunk,
                                 frag_survivor s, uint32_t strip) {
    const frag_pipeline *pipeline = &chunk->layer->pipeline;
    /* One pixel of margin allows for the samples' offsets and for rounding. */
    const int margin = pipeline->shape == FRAG_SHAPE_LINE ? (int)pipeline->line_width / 2 + 3 : 1;
    const int row = (raster->region.y0 & -FRAG_STRIP_HEIGHT) + (int)strip * FRAG_STRIP_HEIGHT;
    return columns_crossed(frag_primitive_at(chunk->layer, chunk, pipeline->shape, s.primitive),
                           pipeline->viewport.bits, margin, row, s.columns);
}

/* A counting sort: `starts` holds the end of each strip, and has moved to its start once it is
 * full. */
static void add_entries(const frag_raster *raster, const frag_chunk *chunk, frag_span span,
                        frag_survivor s) {
    bool slants = last_of(s.strips) > first_of(s.strips) + 1 &&
                  last_of(s.columns) > first_of(s.columns) + 1 &&
                  chunk->layer->pipeline.shape != FRAG_SHAPE_POINT;
    for (uint32_t strip = first_of(s.strips); strip <= last_of(s.strips); strip++) {
        uint32_t at = --chunk->starts[strip - span.first];
        chunk->primitives[at] = s.primitive;
        chunk->columns[at] = slants ? columns_in_strip(raster, chunk, s, strip) : s.columns;
    }
}

/* Neighbours mostly lie in the same strips, so they are counted together. */
static void count_entries(uint32_t *counts, frag_span span, const frag_survivor *survivors,
                          size_t count) {
    memset(counts, 0, ((size_t)span.count + 1) * sizeof *counts);
    for (size_t i = 0, run; i < count; i += run) {
        uint32_t range = survivors[i].strips;
        for (run = 1; i + run < count && survivors[i + run].strips == range;) run++;
        for (uint32_t strip = first_of(range); strip <= last_of(range); strip++)
            counts[strip - span.first] += (uint32_t)run;
    }
}

bool frag_sort_by_strip(frag_raster *raster, frag_chunk *chunk, const frag_survivor *survivors,
                        size_t count) {
    frag_span *span = &raster->spans[chunk - raster->chunks];
    *span = (frag_span){0};
    if (count == 0) return true;
    size_t entries = 0;
    int lowest = INT32_MAX, highest = 0, left = INT32_MAX, right = 0;
    for (size_t i = 0; i < count; i++) {
        const int first = (int)first_of(survivors[i].strips),
                  last = (int)last_of(survivors[i].strips);
        entries += (size_t)(1 + last - first);
        lowest = frag_int_min(lowest, first), highest = frag_int_max(highest, last);
        left = frag_int_min(left, (int)first_of(survivors[i].columns));
        right = frag_int_max(right, (int)last_of(survivors[i].columns));
    }
    chunk->first_column = left, chunk->last_column = right;
    *span = (frag_span){(uint16_t)lowest, (uint16_t)(1 + highest - lowest)};
    chunk->columns = allocate_entries(raster, chunk, 2 * entries + span->count + 1);
    if (!chunk->columns) return false;
    chunk->primitives = chunk->columns + entries;
    uint32_t *starts = chunk->starts = chunk->primitives + entries;
    count_entries(starts, *span, survivors, count);
    for (size_t strip = 0; strip < span->count; strip++) starts[strip + 1] += starts[strip];
    for (size_t i = count; i-- > 0;) add_entries(raster, chunk, *span, survivors[i]);
    return true;
}
