/* From a scene's draws to layers, with their memory and their prepared shaders. */
#include "raster/raster.h"

#include "core/error.h"
#include "core/threads.h"
#include "render/program.h"
#include "system/memory.h"

#include <stdlib.h>
#include <string.h>

enum { RECENT_LAYERS = 8, PARTS_PER_TASK = 128 };

frag_status frag_name_failed_draw(const frag_raster *raster, const frag_part *part,
                                  frag_status status, frag_error *error) {
    if (status == FRAG_ERROR_ARGUMENT && raster->part_count > 1)
        frag_error_prefix(error, "draw %d", (int)(part - raster->parts));
    return status;
}

/* Linking matches names, which is slow beside a small draw. So a recent result is reused. */
static frag_status link_shader(const frag_raster *raster, const frag_shader *shader,
                               frag_linkage *link, frag_error *error) {
    for (size_t back = 1; back <= RECENT_LAYERS && back <= raster->layers.count; back++) {
        *link = raster->layers.items[raster->layers.count - back].pipeline.link;
        if (link->shader == shader) return FRAG_OK;
    }
    return frag_link(link, shader, raster->cpu.isa, error);
}

static frag_status start_layer(frag_raster *raster, frag_part *part, frag_error *error) {
    frag_layer layer = {.parts = part, .vertices_before = raster->vertex_count};
    frag_pipeline *pipeline = &layer.pipeline;
    FRAG_TRY(link_shader(raster, frag_draw_shader(part->draw), &pipeline->link, error));
    FRAG_TRY(frag_pipeline_init(pipeline, part->draw, &raster->frame, raster->region, error));
    if (pipeline->stride > raster->most_varyings) raster->most_varyings = pipeline->stride;
    raster->has_stencil |= pipeline->late.stencil;
    return frag_list_add(&raster->layers, layer) ? FRAG_OK : frag_fail_memory(error);
}

/* Whether a part can use the prepared shader of the one before it in its layer. */
static bool shares_shader(const frag_part *part) {
    const frag_draw *draw = part->draw, *before = draw - 1;
    return draw->params == before->params && draw->callback == before->callback &&
           (!draw->callback || draw->user == before->user);
}

static bool owns_shader(const frag_part *part) {
    return part->layer->pipeline.link.shader &&
           (part == part->layer->parts || part->shader != part[-1].shader);
}

static frag_status add_part(frag_raster *raster, frag_part *part, frag_error *error) {
    frag_geometry *g = &part->geometry;
    FRAG_TRY(frag_geometry_init(g, part->draw, error));
    /* Vertices are stored by whole vectors, which must not reach into the next part's. */
    const uint32_t vertices =
        (uint32_t)frag_round_up((size_t)g->vertex_count * g->instance_count, FRAG_MOST_LANES);
    const uint32_t primitives = g->primitive_count * g->instance_count;
    frag_layer *layer =
        raster->layers.count ? &raster->layers.items[raster->layers.count - 1] : NULL;
    if (!layer || !frag_same_pipeline(part->draw, part->draw - 1) ||
        layer->vertex_count + vertices > FRAG_MAX_TRIANGLES ||
        layer->primitive_count + primitives > FRAG_MAX_TRIANGLES) {
        FRAG_TRY(start_layer(raster, part, error));
        layer = &raster->layers.items[raster->layers.count - 1];
    }
    if (layer->part_count++ > 0 && !shares_shader(part)) layer->mixes_shaders = true;
    part->first_vertex = layer->vertex_count, part->first_primitive = layer->primitive_count;
    layer->vertex_count += vertices, layer->primitive_count += primitives;
    raster->vertex_count += vertices;
    return FRAG_OK;
}

/* Hands out the pieces of one block. With no block, it only adds up their sizes. */
typedef struct layout {
    char *block;
    uint64_t used;
} layout;

static void *carve(layout *a, uint64_t size) {
    const uint64_t at = a->used;
    a->used += (size + FRAG_CACHE_LINE - 1) / FRAG_CACHE_LINE * FRAG_CACHE_LINE;
    return a->block ? a->block + at : NULL;
}

#define CARVE(a, pointer, count) ((pointer) = carve(a, (uint64_t)(count) * sizeof *(pointer)))

/* An instance is followed by its parameters and its state. */
#define INSTANCE_BYTES frag_round_up(sizeof(frag_instance), FRAG_CACHE_LINE)

static void carve_shaders(layout *a, frag_layer *layer) {
    const frag_shader *shader = layer->pipeline.link.shader;
    const size_t size = shader ? INSTANCE_BYTES + frag_instance_size(shader) : 0;
    for (frag_part *part = layer->parts; part < layer->parts + layer->part_count; part++) {
        const bool shares = part > layer->parts && shares_shader(part);
        part->layer = layer;
        part->shader = shares ? part[-1].shader : carve(a, size);
    }
    layer->shader = layer->parts->shader;
    if (layer->mixes_shaders)
        layer->shaders = carve(a, layer->vertex_count / FRAG_MOST_LANES * sizeof(void *));
}

static void carve_layer(layout *a, frag_layer *layer) {
    const frag_geometry *first = &layer->parts->geometry;
    CARVE(a, layer->points, layer->vertex_count);
    /* Varyings are read four at a time. */
    CARVE(a, layer->varyings, (uint64_t)layer->vertex_count * layer->pipeline.stride + 4);
    layer->indices = first->indices;
    if (layer->part_count > 1 || first->instance_count > 1 || first->first_id > 0)
        layer->indices =
            CARVE(a, layer->assembled, (uint64_t)layer->primitive_count * layer->pipeline.shape);
    carve_shaders(a, layer);
}

static int chunks_in(const frag_layer *layer) {
    return frag_div_up((int)layer->primitive_count, FRAG_CHUNK_PRIMITIVES);
}

static uint64_t carve_all(frag_raster *raster, layout a) {
    uint64_t chunks = 0, pool = 0;
    for (size_t i = 0; i < raster->layers.count; i++) {
        frag_layer *layer = &raster->layers.items[i];
        carve_layer(&a, layer);
        chunks += (uint64_t)chunks_in(layer);
        pool += 3 * (uint64_t)layer->primitive_count + 16 * (uint64_t)chunks_in(layer);
    }
    CARVE(&a, raster->chunks, chunks);
    CARVE(&a, raster->spans, chunks);
    CARVE(&a, raster->pool, pool + FRAG_GROUP); /* entries are read by whole groups */
    raster->pool_size = (size_t)pool;
    return a.used;
}

/* A large mesh's arrays are new in each frame, and faulting them in by small pages would take
 * longer than drawing it. So they are one block, which malloc can hand out again. */
static frag_status allocate(frag_raster *raster, frag_error *error) {
    const uint64_t size = carve_all(raster, (layout){0}) + FRAG_CACHE_LINE;
    if (size > SIZE_MAX / 2) return frag_fail_memory(error);
    char *block = raster->memory = malloc((size_t)size);
    raster->outside = malloc(((size_t)raster->vertex_count + 1) * sizeof *raster->outside);
    if (!block || !raster->outside) return frag_fail_memory(error);
    frag_prefer_huge_pages(block, (size_t)size);
    carve_all(raster, (layout){block + -(uintptr_t)block % FRAG_CACHE_LINE, 0});
    for (size_t i = 0; i < raster->layers.count; i++) {
        frag_layer *layer = &raster->layers.items[i];
        layer->outside = raster->outside + layer->vertices_before;
        for (uint32_t at = 0; at < layer->primitive_count; at += FRAG_CHUNK_PRIMITIVES)
            raster->chunks[raster->chunk_count++] = (frag_chunk){layer, .first_primitive = at};
    }
    return FRAG_OK;
}

frag_status frag_build_layers(frag_raster *raster, const frag_scene *scene, frag_error *error) {
    raster->parts = calloc((size_t)scene->draw_count + 1, sizeof *raster->parts);
    if (!raster->parts) return frag_fail_memory(error);
    raster->part_count = scene->draw_count;
    for (int i = 0; i < scene->draw_count; i++) {
        frag_part *part = &raster->parts[i];
        part->draw = &scene->draws[i];
        FRAG_TRY(frag_name_failed_draw(raster, part, add_part(raster, part, error), error));
    }
    return allocate(raster, error);
}

frag_status frag_prepare_in_scene(frag_instance *instance, void *memory,
                                  const frag_program *program, const frag_shader *shader,
                                  const void *params, const frag_setup *setup, frag_error *error) {
    if (!program && params) FRAG_TRY(frag_params_check(shader, params, error));
    frag_job job =
        program ? frag_program_inner_job(setup, program) : frag_inner_job(setup, shader, params);
    return frag_instance_prepare(instance, memory, &job, setup->frame, error);
}

typedef struct preparation {
    frag_raster *raster;
    const void *job_params;
    const frag_setup *setup;
} preparation;

static frag_status prepare_part(const preparation *p, frag_part *part, frag_error *error) {
    const frag_draw *draw = part->draw;
    const frag_pipeline *pipeline = &part->layer->pipeline;
    const frag_surface_call call = {draw->callback, draw->user, pipeline->varying_count,
                                    pipeline->shape == FRAG_SHAPE_POINT};
    const void *params = draw->callback ? &call : draw->params;
    if (!params && draw->shader == p->raster->parts->draw->shader) params = p->job_params;
    FRAG_TRY(frag_prepare_in_scene(part->shader, (char *)part->shader + INSTANCE_BYTES,
                                   draw->program, pipeline->link.shader, params, p->setup, error));
    part->must_release = pipeline->link.shader->release || part->shader->showing;
    return FRAG_OK;
}

/* The interface promises that a `prepare` never runs beside another. Compiled GLSL does not rely on
 * that, so it is prepared in parallel. */
static bool prepares_alone(const frag_part *part) { return !part->layer->pipeline.stage; }

static frag_status prepare_range(const preparation *p, int start, int end, bool alone,
                                 frag_error *error) {
    for (frag_part *part = p->raster->parts + start; part < p->raster->parts + end; part++)
        if (prepares_alone(part) == alone && owns_shader(part))
            FRAG_TRY(frag_name_failed_draw(p->raster, part, prepare_part(p, part, error), error));
    return FRAG_OK;
}

static frag_status prepare_task(void *context, int index, int worker, frag_error *error) {
    (void)worker;
    const preparation *p = context;
    const int start = index * PARTS_PER_TASK;
    return prepare_range(p, start, frag_int_min(start + PARTS_PER_TASK, p->raster->part_count),
                         false, error);
}

frag_status frag_prepare_shaders(frag_raster *raster, const void *job_params,
                                 const frag_setup *setup, frag_error *error) {
    preparation p = {raster, job_params, setup};
    FRAG_TRY(prepare_range(&p, 0, raster->part_count, true, error));
    return frag_parallel_for(frag_div_up(raster->part_count, PARTS_PER_TASK), raster->cpu.threads,
                             prepare_task, &p, error);
}

void frag_release_layers(frag_raster *raster) {
    for (frag_chunk *chunk = raster->chunks; raster->chunk_count-- > 0; chunk++) {
        free(chunk->memory);
        free(chunk->points.items);
        free(chunk->varyings.items);
        free(chunk->sources.items);
    }
    for (int i = 0; i < raster->part_count; i++) {
        if (raster->parts[i].must_release) frag_instance_release(raster->parts[i].shader);
        free(raster->parts[i].geometry.unrolled);
    }
    free(raster->parts);
    free(raster->layers.items);
    free(raster->memory);
    free(raster->outside);
}
