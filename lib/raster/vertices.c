/* The vertex stage. Shaders work on rows, a vertex in each lane; primitives need each vertex's
 * values side by side. */
#include "raster/raster.h"

#include "core/error.h"
#include "core/threads.h"

#include <float.h>
#include <string.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/operations.h>
#include <softfrag/lanes/quads.h>

#include "raster/records.h"

#define TASK_VERTICES 4096
#define INPUT_ROWS (FRAG_ROW_ATTRIBUTES + 4 * FRAG_MAX_ATTRIBUTES)
#define OUTPUT_ROWS (4 + FRAG_MAX_VARYINGS + 1)

typedef struct vertex_batch {
    _Alignas(FRAG_CACHE_LINE) float inputs[INPUT_ROWS * FRAG_BATCH_STRIDE];
    float outputs[OUTPUT_ROWS * FRAG_BATCH_STRIDE];
    uint32_t vertex_ids[FRAG_BATCH_STRIDE], instance_ids[FRAG_BATCH_STRIDE];
    uint32_t first;    /* in the layer */
    int count, filled; /* the second in whole vectors */
} vertex_batch;

/* `start` counts through all of the part's instances. Lanes past the last vertex repeat it, so that
 * a shader sees only real vertices. */
static void number_vertices(vertex_batch *batch, const frag_geometry *g, uint32_t start) {
    uint32_t vertex = start % g->vertex_count, instance = start / g->vertex_count;
    for (int at = 0, end; at < batch->count; at = end, instance++, vertex = 0) {
        end = frag_int_min(batch->count, at + (int)(g->vertex_count - vertex));
        for (int i = 0; at + i < (end == batch->count ? batch->filled : end); i += FRAG_LANES) {
            const vint step = i + lane_index(), last = lanes_int(end - 1 - at);
            store_lanes(batch->vertex_ids + at + i,
                        g->first_id + vertex + (vuint)select_int(step < last, step, last));
            store_lanes(batch->instance_ids + at + i, lanes_uint(instance));
        }
    }
    for (int i = 0; g->ids && i < batch->filled; i++)
        batch->vertex_ids[i] = g->ids[batch->vertex_ids[i]];
}

LANE_FN vec4 in_every_lane(const float *v, int size) {
    return make4(v[0], v[size > 1], v[size > 2 ? 2 : 0], v[size - 1]);
}

/* Four floats are read for each vertex, whatever the attribute's size. Near the array's end that
 * could pass it, so the values from `safe_count` to `total` are read on their own. */
LANE_FN vec4 gather_vectors(const float *values, size_t stride, int size, const uint32_t *ids,
                            uint32_t safe_count, uint32_t total) {
    const vuint wanted = load_lanes(ids);
    if (all(wanted == ids[0])) /* as is usual for an instance's or a constant */
        return in_every_lane(values + ids[0] * stride, size);
    const vmask safe = (vint)wanted < (int)safe_count;
    if (all(safe)) return load_records(values, stride, ids);
    uint32_t safe_ids[FRAG_LANES];
    store_lanes(safe_ids, wanted & (vuint)safe);
    vec4 v = safe_count ? load_records(values, stride, safe_ids) : make4(0, 0, 0, 0);
    for (uint32_t id = safe_count; id < total; id++)
        v = select4(wanted == id, in_every_lane(values + id * stride, size), v);
    return v;
}

/* Components that the attribute lacks come from 0, 0, 0, 1. `total` is how many values it has. */
static void gather_rows(const vertex_batch *batch, float *rows, const float *values, size_t stride,
                        int size, const uint32_t *ids, uint32_t total) {
    const uint32_t unsafe = size == 4 ? 0 : stride + (size_t)size >= 4 ? 1 : 3;
    for (int i = 0; i < batch->count; i += FRAG_LANES) {
        const vec4 v = gather_vectors(values, stride, size, ids + i,
                                      total > unsafe ? total - unsafe : 0, total);
        store_row(rows + i, 0, v.x);
        store_row(rows + i, 1, size > 1 ? v.y : lanes(0));
        store_row(rows + i, 2, size > 2 ? v.z : lanes(0));
        store_row(rows + i, 3, size > 3 ? v.w : lanes(1));
    }
}

/* Fills four rows for each column of the attribute, and returns the next row. */
static float *fetch_attribute(const vertex_batch *batch, const frag_geometry *g,
                              const frag_attribute *from, int columns, float *rows) {
    uint32_t divided[FRAG_BATCH_SIZE], total = from->divisor ? g->instance_count : g->id_count;
    const uint32_t *ids = from->divisor ? batch->instance_ids : batch->vertex_ids;
    if (from->divisor > 1) {
        const uint32_t divisor = (uint32_t)from->divisor;
        for (int i = 0; i < batch->filled; i += FRAG_LANES)
            store_lanes(divided + i,
                        FRAG_(unsigned_quotient)(load_lanes(ids + i), lanes_uint(divisor)));
        ids = divided, total = (total - 1) / divisor + 1;
    }
    if (from->stride == 0) ids = memset(divided, 0, sizeof divided);
    const int size = from->size / columns;
    for (int column = 0; column < columns; column++, rows += 4 * FRAG_BATCH_STRIDE)
        gather_rows(batch, rows, from->values + column * size, (size_t)from->stride, size, ids,
                    total);
    return rows;
}

/* A shader processes FRAG_BATCH_STEP vertices at a time, so the last vector is repeated to fill. */
static void pad_inputs(vertex_batch *batch, const float *end) {
    const int padded = (int)frag_round_up((size_t)batch->count, FRAG_BATCH_STEP);
    for (float *row = batch->inputs; batch->filled < padded && row < end;
         row += FRAG_BATCH_STRIDE) {
        const vuint last = load_lanes(row + batch->filled - FRAG_LANES);
        for (int i = batch->filled; i < padded; i += FRAG_LANES) store_lanes(row + i, last);
    }
}

LANE_FN vint outcode(vec4 clip) {
    return ((clip.x > clip.w) & 1) | ((clip.y > clip.w) & 2) | ((clip.z > clip.w) & 4) |
           ((clip.x < -clip.w) & 8) | ((clip.y < -clip.w) & 16) | ((clip.z < -clip.w) & 32);
}

/* The perspective division and the viewport transform. Clip-space positions are stored only when a
 * vertex is outside the guard band, so most frames never touch that memory. */
LANE_FN void project(const frag_layer *layer, const float *column, uint32_t vertex) {
    const frag_viewport *view = &layer->pipeline.viewport;
    vec4 clip = load_four_rows(column, 0);
    vfloat x = clip.x / clip.w, y = clip.y / clip.w, z = clip.z / clip.w;
    vmask inside = (abs(x) <= view->guard.x) & (abs(y) <= view->guard.y) & (abs(z) <= 1) &
                   (clip.w > 0) & (clip.w <= FLT_MAX);
    vint snapped_x = view->center_x + to_index(round(select(inside, x, 0) * view->scale.x));
    vint snapped_y = view->center_y + to_index(round(select(inside, y, 0) * view->scale.y));
    if (!all(inside)) {
        snapped_x = select_int(inside, snapped_x, FRAG_OUTSIDE);
        snapped_y = select_int(inside, snapped_y, outcode(clip));
        store_records(layer->outside + vertex, 4, clip);
    }
    store_records(layer->points + vertex, 4,
                  (vec4){(vfloat)snapped_x, (vfloat)snapped_y, z * 0.5f + 0.5f, 1 / clip.w});
}

/* Varyings are copied four at a time. The last four may overlap those before. */
static void store_varyings(const frag_part *part, vertex_batch *batch) {
    const frag_pipeline *pipeline = &part->layer->pipeline;
    const size_t stride = pipeline->stride;
    float *to = part->layer->varyings + batch->first * stride;
    for (int i = 0; i < batch->count; i += FRAG_LANES, to += FRAG_LANES * stride) {
        if (pipeline->shape == FRAG_SHAPE_POINT && !pipeline->stage->sets_point_size)
            store_row(batch->outputs + i, 4 + pipeline->varying_count,
                      lanes(part->draw->point_size));
        for (size_t next = 0; next < stride; next += 4) {
            size_t row = next + 4 <= stride ? next : stride - 4;
            store_records(to + row, stride, load_four_rows(batch->outputs + i, 4 + (int)row));
        }
    }
}

static frag_status run_shader(const frag_part *part, const frag_attribute *attributes,
                              const frag_tile *tile, vertex_batch *batch, frag_error *error) {
    const frag_pipeline *pipeline = &part->layer->pipeline;
    for (int i = 0; i < batch->filled; i += FRAG_LANES) {
        store_row(batch->inputs + i, FRAG_ROW_VERTEX_ID, load_lanes(batch->vertex_ids + i));
        store_row(batch->inputs + i, FRAG_ROW_INSTANCE_ID, load_lanes(batch->instance_ids + i));
    }
    float *rows = batch->inputs + FRAG_ROW_ATTRIBUTES * FRAG_BATCH_STRIDE;
    for (int a = 0; a < pipeline->stage->input_count; a++)
        rows = fetch_attribute(batch, &part->geometry, attributes + a,
                               frag_int_max(pipeline->stage->inputs[a].columns, 1), rows);
    pad_inputs(batch, rows);
    const frag_vertices vertices = {tile, batch->count, batch->inputs, batch->outputs};
    FRAG_TRY(pipeline->link.place(&vertices, error));
    store_varyings(part, batch);
    return FRAG_OK;
}

static void run_callback(const frag_part *part, const frag_frame *frame, vertex_batch *batch) {
    const frag_pipeline *pipeline = &part->layer->pipeline;
    const frag_draw *draw = part->draw;
    float *varyings = part->layer->varyings + batch->first * pipeline->stride;
    memset(varyings, 0, (size_t)batch->count * pipeline->stride * sizeof *varyings);
    for (int i = 0; i < batch->count; i++, varyings += pipeline->stride) {
        if (pipeline->shape == FRAG_SHAPE_POINT)
            varyings[pipeline->varying_count] = draw->point_size;
        uint32_t vertex = batch->instance_ids[i] * part->geometry.id_count + batch->vertex_ids[i];
        frag_vec4 v = draw->place((int)vertex, frame, draw->user, varyings);
        float *column = batch->outputs + i;
        column[0] = v.x, column[FRAG_BATCH_STRIDE] = v.y;
        column[2 * FRAG_BATCH_STRIDE] = v.z, column[3 * FRAG_BATCH_STRIDE] = v.w;
    }
}

/* Places the part's vertices from `start` to `end`. */
static frag_status place_part(const frag_raster *raster, const frag_part *part, uint32_t start,
                              uint32_t end, vertex_batch *batch, frag_error *error) {
    const frag_layer *layer = part->layer;
    frag_attribute attributes[FRAG_MAX_ATTRIBUTES];
    frag_tile tile = {&raster->frame, .isa = raster->cpu.isa, .stop = raster->stop};
    if (layer->pipeline.stage) {
        FRAG_TRY(frag_find_attributes(&layer->pipeline, part->draw, attributes, error));
        tile.params = part->shader->params, tile.state = part->shader->state;
    }
    for (uint32_t i = start; layer->mixes_shaders && i < end; i += FRAG_MOST_LANES)
        layer->shaders[(part->first_vertex + i) / FRAG_MOST_LANES] = part->shader;
    for (; start < end; start += FRAG_BATCH_SIZE) {
        batch->first = part->first_vertex + start;
        batch->count = frag_int_min(FRAG_BATCH_SIZE, (int)(end - start));
        batch->filled = (int)frag_round_up((size_t)batch->count, FRAG_LANES);
        number_vertices(batch, &part->geometry, start);
        if (layer->pipeline.stage)
            FRAG_TRY(run_shader(part, attributes, &tile, batch, error));
        else
            run_callback(part, &raster->frame, batch);
        for (int i = 0; i < batch->count; i += FRAG_LANES)
            project(layer, batch->outputs + i, batch->first + (uint32_t)i);
    }
    return FRAG_OK;
}

static uint64_t vertices_before(const frag_part *part) {
    return part->layer->vertices_before + part->first_vertex;
}

/* Tasks are equal shares of all the scene's vertices, so one may hold many parts. */
LANE_ENTRY(frag_status, vertex_task, void *context, int index, int worker, frag_error *error) {
    (void)worker;
    const frag_raster *raster = context;
    if (frag_is_stopped(raster->stop)) return FRAG_ERROR_CANCELLED;
    vertex_batch batch;
    memset(batch.vertex_ids, 0, sizeof batch.vertex_ids);
    memset(batch.instance_ids, 0, sizeof batch.instance_ids);
    memset(batch.outputs, 0, (4 + raster->most_varyings) * FRAG_BATCH_STRIDE * sizeof(float));
    const uint64_t start = (uint64_t)index * TASK_VERTICES, end = start + TASK_VERTICES;
    const frag_part *part = raster->parts;
    for (int count = raster->part_count; count > 1; count -= count / 2)
        if (vertices_before(part + count / 2) <= start) part += count / 2;
    for (; part < raster->parts + raster->part_count && vertices_before(part) < end; part++) {
        const uint64_t first = vertices_before(part);
        const uint64_t count =
            (uint64_t)part->geometry.vertex_count * part->geometry.instance_count;
        frag_status status =
            place_part(raster, part, (uint32_t)(start > first ? start - first : 0),
                       (uint32_t)(end - first < count ? end - first : count), &batch, error);
        FRAG_TRY(frag_name_failed_draw(raster, part, status, error));
    }
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
frag_status frag_place_vertices(const frag_raster *raster, frag_error *error) {
    const int tasks = (int)((raster->vertex_count + TASK_VERTICES - 1) / TASK_VERTICES);
    return frag_parallel_for(tasks, raster->cpu.threads,
                             frag_dispatch(raster->cpu.isa, vertex_task), (void *)raster, error);
}
#endif
