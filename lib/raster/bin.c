/* Binning. Each chunk of triangles is culled and sorted by itself, so threads share nothing, and
 * reading the chunks in turn gives the order of submission. */
#include "raster/raster.h"

#include "core/cpu.h"
#include "core/error.h"

#include <stdlib.h>

/* A triangle that may show. */
typedef struct survivor {
    uint32_t triangle, columns;
    uint16_t first_strip, last_strip;
} survivor;

typedef struct binner {
    const frag_raster *raster;
    const frag_layer *layer;
    FRAG_LIST(survivor) survivors;
} binner;

/* The list has room. Most triangles of a fine mesh fail one test or another, in no pattern, so
 * the result is written regardless and then counted or not. */
static inline void sift(binner *b, uint32_t triangle, const frag_point *p, const frag_point *q,
                        const frag_point *r) {
    const frag_viewport *view = &b->layer->viewport;
    int reach = b->raster->supersampled ? 1 << (view->bits - 1) : 0;
    frag_box box = frag_box_meet(frag_pixels_under(p, q, r, view->bits, reach), view->scissor);
    int64_t area = frag_signed_area(p, q, r);
    frag_cull cull = b->layer->draw.cull;
    bool faces = ((area > 0) & (cull != FRAG_CULL_FRONT)) | ((area < 0) & (cull != FRAG_CULL_BACK));
    uint32_t left = (uint32_t)box.x0 / FRAG_COLUMN_WIDTH;
    uint32_t right = (uint32_t)(box.x1 - 1) / FRAG_COLUMN_WIDTH;
    b->survivors.items[b->survivors.count] =
        (survivor){triangle, left | right << 16, (uint16_t)frag_strip_at(b->raster, box.y0),
                   (uint16_t)frag_strip_at(b->raster, box.y1 - 1)};
    b->survivors.count += faces & !frag_box_empty(box);
}

static bool clip_and_sift(binner *b, const uint32_t vertices[3], frag_chunk *chunk,
                          size_t to_come) {
    size_t start = chunk->points.count;
    if (!frag_clip_triangle(b->layer, vertices, chunk) ||
        !frag_list_reserve(&b->survivors,
                           b->survivors.count + (chunk->points.count - start) / 3 + to_come))
        return false;
    for (size_t i = start; i < chunk->points.count; i += 3) {
        const frag_point *p = chunk->points.items + i;
        sift(b, FRAG_CLIPPED | (uint32_t)(i / 3), p, p + 1, p + 2);
    }
    return true;
}

static frag_status find_survivors(binner *b, uint32_t start, uint32_t end, frag_chunk *chunk,
                                  frag_error *error) {
    const frag_draw *draw = &b->layer->draw;
    const frag_point *points = b->layer->points;
    if (!frag_list_reserve(&b->survivors, end - start)) return frag_fail_memory(error);
    for (uint32_t t = start; t < end; t++) {
        uint32_t v[3] = {frag_vertex_of(draw, t, 0), frag_vertex_of(draw, t, 1),
                         frag_vertex_of(draw, t, 2)};
        uint32_t count = (uint32_t)draw->vertex_count;
        if (v[0] >= count || v[1] >= count || v[2] >= count)
            return frag_fail(error, FRAG_ERROR_ARGUMENT,
                             "triangle %u has the indices %u, %u, %u, and there are %u vertices", t,
                             v[0], v[1], v[2], count);
        const frag_point *p = points + v[0], *q = points + v[1], *r = points + v[2];
        if (p->x != FRAG_OUTSIDE && q->x != FRAG_OUTSIDE && r->x != FRAG_OUTSIDE)
            sift(b, t, p, q, r);
        else if (!clip_and_sift(b, (uint32_t[]){v[0], v[1], v[2]}, chunk, end - t))
            return frag_fail_memory(error);
    }
    return FRAG_OK;
}

/* A counting sort. Filling each strip from its end leaves `starts` as it should be. */
static frag_status sort_by_strip(const binner *b, frag_chunk *chunk, frag_error *error) {
    const survivor *begin = b->survivors.items, *end = begin + b->survivors.count;
    if (begin == end) return FRAG_OK;
    size_t strips = (size_t)b->raster->strip_count, entries = 0;
    for (const survivor *s = begin; s < end; s++) entries += 1U + s->last_strip - s->first_strip;
    uint32_t *starts = calloc(strips + 1 + 2 * entries + FRAG_BATCH_STEP, sizeof *starts);
    if (!starts) return frag_fail_memory(error);
    chunk->starts = starts;
    chunk->triangles = starts + strips + 1;
    chunk->columns = chunk->triangles + entries;

    for (const survivor *s = begin; s < end; s++)
        for (int strip = s->first_strip; strip <= s->last_strip; strip++) starts[strip]++;
    for (size_t strip = 0; strip < strips; strip++) starts[strip + 1] += starts[strip];
    for (const survivor *s = end; s-- > begin;)
        for (int strip = s->first_strip; strip <= s->last_strip; strip++) {
            uint32_t at = --starts[strip];
            chunk->triangles[at] = s->triangle, chunk->columns[at] = s->columns;
        }
    return FRAG_OK;
}

static frag_status bin_chunk(void *context, int index, int worker, frag_error *error) {
    (void)worker;
    binner b = *(const binner *)context;
    if (frag_stopped(b.raster->stop)) return FRAG_ERROR_CANCELLED;
    frag_chunk *chunk = &b.layer->chunks[index];
    int start = index * FRAG_CHUNK_TRIANGLES;
    int end = frag_int_min(start + FRAG_CHUNK_TRIANGLES, b.layer->draw.triangle_count);
    frag_status status = find_survivors(&b, (uint32_t)start, (uint32_t)end, chunk, error);
    if (status == FRAG_OK) status = sort_by_strip(&b, chunk, error);
    free(b.survivors.items);
    return status;
}

frag_status frag_bin_triangles(const frag_raster *raster, frag_layer *layer, frag_error *error) {
    int count = frag_div_up(layer->draw.triangle_count, FRAG_CHUNK_TRIANGLES);
    if (count == 0) return FRAG_OK;
    layer->chunks = calloc((size_t)count, sizeof *layer->chunks);
    if (!layer->chunks) return frag_fail_memory(error);
    layer->chunk_count = count;
    return frag_parallel_for(count, raster->cpu.threads, bin_chunk, &(binner){raster, layer, {0}},
                             error);
}
