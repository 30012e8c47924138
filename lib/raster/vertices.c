/* The vertex stage. Shaders work on rows, a vertex in each lane; triangles need each vertex's
 * values side by side. */
#include "raster/raster.h"

#include "core/cpu.h"
#include "core/error.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

#define fetch_attribute LANES(fetch_attribute)
#define store_records LANES(store_records)
#define project LANES(project)
#define run_shader LANES(run_shader)
#define run_callback LANES(run_callback)
#define place_task LANES(place_task)

#ifndef TASK_VERTICES
#define TASK_VERTICES 4096

typedef struct placing {
    const frag_raster *raster;
    const frag_layer *layer;
} placing;

typedef struct vertex_batch {
    _Alignas(FRAG_CACHE_LINE) float inputs[4 * FRAG_MAX_ATTRIBUTES * FRAG_BATCH_STRIDE];
    float outputs[(4 + FRAG_MAX_VARYINGS) * FRAG_BATCH_STRIDE];
} vertex_batch;
#endif

/* Columns past the last vertex repeat it, so a shader never meets a value that is not there. */
static void fetch_attribute(const frag_attribute *from, int start, int count, float *rows) {
    const float *values = from->values + (size_t)start * (size_t)from->stride;
    for (int i = 0; i < (int)frag_round_up((size_t)count, FRAG_BATCH_STEP); i += FRAG_LANES) {
        vint vertex = i + lane_index();
        vint at = select_int(vertex < count, vertex, count - 1) * from->stride;
        for (int c = 0; c < 4; c++)
            store_row(rows + i, c,
                      c < from->size ? gather(values + c, at) : as_uint(c == 3 ? 1.0f : 0.0f));
    }
}

/* Writes each lane's four words together, `stride` words after those of the lane before. */
LANE_FN void store_records(void *to, size_t stride, vuint x, vuint y, vuint z, vuint w) {
    vuint xz[2], yw[2], records[4];
    FRAG_(zip)(x, z, xz);
    FRAG_(zip)(y, w, yw);
    FRAG_(zip)(xz[0], yw[0], records);
    FRAG_(zip)(xz[1], yw[1], records + 2);
#pragma GCC unroll 16
    for (size_t i = 0; i < FRAG_LANES; i++)
        memcpy((uint32_t *)to + i * stride, (char *)records + 16 * i, 16);
}

LANE_FN void project(const frag_viewport *view, vec4 clip, frag_point *points) {
    vfloat x = clip.x / clip.w, y = clip.y / clip.w, z = clip.z / clip.w;
    vmask inside = (abs(x) <= view->guard.x) & (abs(y) <= view->guard.y) & (abs(z) <= 1) &
                   (clip.w > 0) & (clip.w <= FLT_MAX);
    vint snapped_x = view->centre_x + to_index(round(select(inside, x, 0) * view->scale.x));
    vint snapped_y = view->centre_y + to_index(round(select(inside, y, 0) * view->scale.y));
    store_records(points, 4, (vuint)select_int(inside, snapped_x, FRAG_OUTSIDE), (vuint)snapped_y,
                  as_uint(z * 0.5f + 0.5f), as_uint(1 / clip.w));
}

static frag_status run_shader(const placing *p, vertex_batch *batch, int start, int count,
                              frag_error *error) {
    const frag_layer *layer = p->layer;
    for (int a = 0; a < layer->input_count; a++)
        fetch_attribute(&layer->inputs[a], start, count, batch->inputs + 4 * a * FRAG_BATCH_STRIDE);
    frag_tile tile = {&p->raster->frame, .isa = p->raster->cpu.isa, .stop = p->raster->stop};
    tile = frag_instance_tile(&layer->shader, tile);
    FRAG_TRY(
        layer->place(&(frag_vertices){&tile, start, count, batch->inputs, batch->outputs}, error));

    const size_t stride = layer->stride;
    for (int i = 0; i < count; i += FRAG_LANES) {
        const float *from = batch->outputs + i;
        for (int row = 0; row < 4 + (int)stride; row += 4) {
            void *to = row ? layer->varyings + (size_t)(start + i) * stride + row - 4
                           : (void *)(layer->positions + start + i);
            store_records(to, row ? stride : 4, load_row(from, row), load_row(from, row + 1),
                          load_row(from, row + 2), load_row(from, row + 3));
        }
    }
    return FRAG_OK;
}

static void run_callback(const placing *p, int start, int count) {
    const frag_layer *layer = p->layer;
    float *varyings = layer->varyings + (size_t)start * layer->stride;
    memset(varyings, 0, (size_t)count * layer->stride * sizeof *varyings);
    for (int i = start; i < start + count; i++, varyings += layer->stride)
        layer->positions[i] = layer->draw.place(i, &p->raster->frame, layer->draw.user, varyings);
    for (int i = start + count; i % FRAG_LANES; i++) layer->positions[i] = (frag_vec4){0};
}

static frag_status place_task(void *context, int index, int worker, frag_error *error) {
    (void)worker;
    const placing *p = context;
    const frag_layer *layer = p->layer;
    if (frag_stopped(p->raster->stop)) return FRAG_ERROR_CANCELLED;
    vertex_batch batch;
    memset(batch.outputs, 0, (4 + layer->stride) * FRAG_BATCH_STRIDE * sizeof(float));
    int end = frag_int_min((index + 1) * TASK_VERTICES, layer->draw.vertex_count);
    for (int start = index * TASK_VERTICES; start < end; start += FRAG_BATCH_SIZE) {
        int count = frag_int_min(FRAG_BATCH_SIZE, end - start);
        if (layer->place)
            FRAG_TRY(run_shader(p, &batch, start, count, error));
        else
            run_callback(p, start, count);
        for (int i = start; i < start + count; i += FRAG_LANES)
            project(&layer->viewport, load_pixels(FRAG_RGBA32F, layer->positions + i),
                    layer->points + i);
    }
    return FRAG_OK;
}

#if FRAG_LAST_TARGET
frag_status frag_place_vertices(const frag_raster *raster, frag_layer *layer, frag_error *error) {
    size_t room = frag_round_up((size_t)layer->draw.vertex_count + 1, FRAG_BATCH_STEP), size;
    layer->stride = frag_round_up((size_t)layer->draw.varying_count, 4);
    if (__builtin_mul_overflow(room, (8 + layer->stride) * sizeof(float), &size))
        return frag_fail_memory(error);
    layer->positions = aligned_alloc(FRAG_CACHE_LINE, size);
    if (!layer->positions) return frag_fail_memory(error);
    layer->points = (frag_point *)(layer->positions + room);
    layer->varyings = (float *)(layer->points + room);

    static frag_task *const task[] = FRAG_EACH_TARGET(place_task);
    return frag_parallel_for(frag_div_up(layer->draw.vertex_count, TASK_VERTICES),
                             raster->cpu.threads, task[raster->cpu.isa], &(placing){raster, layer},
                             error);
}
#endif

#include FRAG_NEXT_TARGET
