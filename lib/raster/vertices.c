/* The vertex stage. Shaders work on rows, a vertex in each lane; triangles need each vertex's
 * values side by side. */
#include "raster/raster.h"

#include "core/error.h"
#include "core/threads.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

#include "raster/records.h"

#define TASK_VERTICES 4096

typedef struct vertex_job {
    const frag_layer *layer;
    frag_tile tile;
} vertex_job;

typedef struct vertex_batch {
    _Alignas(FRAG_CACHE_LINE) float inputs[(FRAG_ROW_ATTRIBUTES + 4 * FRAG_MAX_ATTRIBUTES) *
                                           FRAG_BATCH_STRIDE];
    float outputs[(5 + FRAG_MAX_VARYINGS) * FRAG_BATCH_STRIDE];
} vertex_batch;

/* Four floats are copied for each vertex, whatever its size, unless that could pass the array's
 * end. Columns past the last vertex repeat it, so that a shader sees only real vertices. */
static void fetch_attribute(frag_attribute from, int start, int left, float *rows) {
    const size_t stride = (size_t)from.stride;
    const float *values = from.values + (size_t)start * stride;
    frag_vec4 records[FRAG_BATCH_SIZE];
    if (stride > 0 && left >= FRAG_BATCH_SIZE + 3) {
        for (size_t i = 0; i < FRAG_BATCH_SIZE; i++)
            memcpy(records + i, values + i * stride, sizeof *records);
    } else {
        int count = stride > 0 ? frag_int_min(left, FRAG_BATCH_SIZE) : 1;
        memset(records, 0, sizeof records);
        for (size_t i = 0; i < (size_t)count; i++)
            memcpy(records + i, values + i * stride, (size_t)from.size * sizeof *values);
        for (int i = count; i < FRAG_BATCH_SIZE; i++) records[i] = records[count - 1];
    }
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        vec4 v = load_pixels(FRAG_RGBA32F, records + i);
        store_row(rows + i, 0, v.x);
        store_row(rows + i, 1, from.size > 1 ? v.y : lanes(0));
        store_row(rows + i, 2, from.size > 2 ? v.z : lanes(0));
        store_row(rows + i, 3, from.size > 3 ? v.w : lanes(1));
    }
}

LANE_FN vint outcode(vec4 clip) {
    return ((clip.x > clip.w) & 1) | ((clip.y > clip.w) & 2) | ((clip.z > clip.w) & 4) |
           ((clip.x < -clip.w) & 8) | ((clip.y < -clip.w) & 16) | ((clip.z < -clip.w) & 32);
}

/* The perspective division and the viewport transform. Clip-space positions are stored only when a
 * vertex is outside the guard band, so most frames never touch that memory. */
LANE_FN void project(const frag_layer *layer, const float *column, int vertex) {
    const frag_viewport *view = &layer->viewport;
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

static frag_status run_shader(const vertex_job *p, vertex_batch *batch, int start, int count,
                              frag_error *error) {
    const frag_layer *layer = p->layer;
    for (int a = 0; a < layer->input_count; a++)
        fetch_attribute(layer->inputs[a], start, layer->draw.vertex_count - start,
                        batch->inputs + (FRAG_ROW_ATTRIBUTES + 4 * a) * FRAG_BATCH_STRIDE);
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        store_row(batch->inputs + i, FRAG_ROW_VERTEX_ID, start + i + lane_index());
        store_row(batch->inputs + i, FRAG_ROW_INSTANCE_ID, lanes_int(0));
    }
    FRAG_TRY(layer->place(&(frag_vertices){&p->tile, count, batch->inputs, batch->outputs}, error));

    /* Varyings are copied four at a time. The last four may overlap those before. */
    const size_t stride = layer->stride;
    for (int i = 0; i < count; i += FRAG_LANES)
        for (size_t next = 0; next < stride; next += 4) {
            size_t row = next + 4 <= stride ? next : stride - 4;
            store_records(layer->varyings + (size_t)(start + i) * stride + row, stride,
                          load_four_rows(batch->outputs + i, 4 + (int)row));
        }
    return FRAG_OK;
}

static void run_callback(const vertex_job *p, vertex_batch *batch, int start, int count) {
    const frag_layer *layer = p->layer;
    float *varyings = layer->varyings + (size_t)start * layer->stride;
    memset(varyings, 0, (size_t)count * layer->stride * sizeof *varyings);
    for (int i = 0; i < count; i++, varyings += layer->stride) {
        frag_vec4 v = layer->draw.place(start + i, p->tile.frame, layer->draw.user, varyings);
        float *column = batch->outputs + i;
        column[0] = v.x, column[FRAG_BATCH_STRIDE] = v.y;
        column[2 * FRAG_BATCH_STRIDE] = v.z, column[3 * FRAG_BATCH_STRIDE] = v.w;
    }
}

LANE_ENTRY(frag_status, vertex_task, void *context, int index, int worker, frag_error *error) {
    (void)worker;
    const vertex_job *p = context;
    const frag_layer *layer = p->layer;
    if (frag_stopped(p->tile.stop)) return FRAG_ERROR_CANCELLED;
    vertex_batch batch;
    memset(batch.outputs, 0, (4 + layer->stride) * FRAG_BATCH_STRIDE * sizeof(float));
    int end = frag_int_min((index + 1) * TASK_VERTICES, layer->draw.vertex_count);
    for (int start = index * TASK_VERTICES; start < end; start += FRAG_BATCH_SIZE) {
        int count = frag_int_min(FRAG_BATCH_SIZE, end - start);
        if (layer->place)
            FRAG_TRY(run_shader(p, &batch, start, count, error));
        else
            run_callback(p, &batch, start, count);
        for (int i = 0; i < count; i += FRAG_LANES) project(layer, batch.outputs + i, start + i);
    }
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
frag_status frag_place_vertices(const frag_raster *raster, frag_layer *layer, frag_error *error) {
    frag_tile tile = {&raster->frame, .isa = raster->cpu.isa, .stop = raster->stop};
    vertex_job work = {layer, frag_instance_tile(&layer->shader, tile)};
    return frag_parallel_for(frag_div_up(layer->draw.vertex_count, TASK_VERTICES),
                             raster->cpu.threads, frag_dispatch(raster->cpu.isa, vertex_task),
                             &work, error);
}
#endif
