/* Follows one pixel or vertex: its quad runs alone, and a recorder takes the words of its lane. */
#include "glsl/inspect/trace.h"

#include "core/util.h"
#include "render/params.h"
#include "system/memory.h"

#include <stdlib.h>
#include <string.h>

static void probe(probed_run *run, int site, const uint32_t *words, const uint32_t *mask) {
    tracer *t = (tracer *)((inspect_batch *)run)->twin->query;
    if (!mask || mask[t->lane]) frag_record_word(&t->recorder, site, words[t->lane]);
}

/* A host may stretch its last target over the picture. This is the texel under a pixel's centre. */
static int stretch(int at, int from, int to) {
    return (int)((2 * (int64_t)at + 1) * to / from / 2);
}

static bool is_followed(const tracer *t, const inspect_batch *batch, int lane) {
    const frag_trace_options *o = &t->options;
    if (!batch->real[lane]) return false;
    if (o->of_vertex) return batch->rows[FRAG_ROW_VERTEX_ID][lane] == o->vertex;
    const frag_frame *frame = batch->tile->frame;
    const frag_job *job = &t->query.job;
    const int x = o->pass ? o->x : stretch(o->x, job->width, frame->width);
    const int y = o->pass ? o->y : stretch(o->y, job->height, frame->height);
    return batch->rows[FRAG_ROW_X][lane] == x &&
           frame->height - 1 - batch->rows[FRAG_ROW_Y][lane] == y;
}

/* Fills every quad of the copy with the lane's quad. */
static void isolate(inspect_batch *alone, const inspect_batch *batch, int lane) {
    *alone = *batch;
    for (int row = 0; row < batch->row_count; row++)
        for (int i = 0; i < FRAG_BATCH_SIZE; i++)
            alone->rows[row][i] = batch->rows[row][batch->vertices ? lane : (lane & ~3) + i % 4];
    alone->probed.probe = probe;
    alone->probed.run.inputs = (const float *)alone->rows;
    alone->probed.run.outputs = (float *)alone->outputs;
}

static invocation *add_invocation(tracer *t, const inspect_batch *batch) {
    recorder *r = &t->recorder;
    if (t->invocation_count && t->invocations[t->invocation_count - 1].provisional)
        r->size = t->invocations[--t->invocation_count].first;
    if ((r->full |= t->invocation_count == MOST_INVOCATIONS)) return NULL;
    r->twin = batch->twin;
    t->invocations[t->invocation_count] = (invocation){
        batch->twin, r->size, .sample = batch->tile->sample, .provisional = batch->failed};
    return &t->invocations[t->invocation_count++];
}

/* A sampler that only the twin reads, and that has no texture. */
static const char *find_unloaded(const inspect_batch *batch) {
    const frag_shader *twin = &batch->twin->program->descriptor;
    for (const frag_param *p = twin->params; p < twin->params + twin->param_count; p++) {
        if (!frag_param_is_sampler(p) || p->unused) continue;
        const frag_param *plain = frag_param_find(&batch->twin->pass->plain, p->name, NULL);
        if ((!plain || plain->unused) && !*frag_param_pointer(p, (void *)batch->tile->params))
            return p->name;
    }
    return NULL;
}

static frag_status follow(tracer *t, const inspect_batch *batch, int lane, frag_error *error) {
    invocation *run = add_invocation(t, batch);
    if (!run) return FRAG_OK;
    inspect_batch *alone = frag_aligned_alloc(_Alignof(inspect_batch), sizeof *alone);
    if (!alone) return frag_fail_memory(error);
    isolate(alone, batch, lane);
    t->trace.unloaded = find_unloaded(batch);
    t->lane = lane % 4;
    frag_error failure = {0};
    const frag_status status = frag_batch_run(alone, &failure);
    frag_record_end(&t->recorder);
    run->end = t->recorder.size;
    const bool discards =
        !batch->vertices && batch->twin->program->descriptor.flags & FRAG_SHADER_DISCARDS;
    run->has_result = status == FRAG_OK &&
                      (!discards || frag_ported_word(&alone->outputs[FRAG_ROW_KEEP][t->lane]));
    for (int i = 0; i < 4 && run->has_result; i++)
        run->result[i] =
            frag_ported_word(&alone->outputs[(batch->vertices ? 0 : FRAG_ROW_COLOR) + i][t->lane]);
    frag_aligned_free(alone);
    t->endless = status == FRAG_ERROR_LIMIT ? failure : (frag_error){0};
    return status == FRAG_ERROR_MEMORY  ? frag_fail_memory(error)
           : status == FRAG_ERROR_LIMIT ? FRAG_OK
                                        : status;
}

static frag_status observe(inspect_batch *batch, frag_error *error) {
    tracer *t = (tracer *)batch->twin->query;
    frag_status status = FRAG_OK;
    frag_mutex_lock(&t->query.inspector->lock);
    t->width = frag_int_max(t->width, batch->tile->frame->width);
    t->height = frag_int_max(t->height, batch->tile->frame->height);
    for (int lane = 0; lane < FRAG_BATCH_SIZE && batch->vertices == t->options.of_vertex; lane++)
        if (status == FRAG_OK && is_followed(t, batch, lane))
            status = follow(t, batch, lane, error);
    frag_mutex_unlock(&t->query.inspector->lock);
    return status;
}

static frag_status check_pixel(const frag_trace_options *o, int width, int height,
                               frag_error *error) {
    if (o->of_vertex || (o->x >= 0 && o->x < width && o->y >= 0 && o->y < height)) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "pixel %d,%d is outside the %dx%d frame", o->x,
                     o->y, width, height);
}

static frag_status keep_pixel(void *user, const frag_band *band, frag_error *error) {
    (void)error;
    memcpy(user, band->image.pixels, frag_pixel_size(band->image.format));
    return FRAG_OK;
}

/* Renders the pixel twice, as bytes and as floats. One cannot be derived from the other, because
 * samples are clamped before they are averaged or blended into bytes. */
static frag_status render(tracer *t, frag_error *error) {
    inspect_query *q = &t->query;
    frag_trace *trace = &t->trace;
    if (trace->has_color) {
        FRAG_TRY(check_pixel(&t->options, q->job.width, q->job.height, error));
        q->job.region = (frag_rect){t->options.x, t->options.y, 1, 1};
    } else {
        q->job.region = (frag_rect){0, 0, 1, 1};
    }
    const frag_status status = frag_query_render(
        q, &(frag_sink){FRAG_RGBA8, .write = keep_pixel, .user = trace->rgba8}, error);
    if (status == FRAG_ERROR_LIMIT && t->endless.message[0]) {
        trace->has_color = false;
        return FRAG_OK;
    }
    FRAG_TRY(status);
    if (!trace->has_color)
        return t->width ? check_pixel(&t->options, t->width, t->height, error) : FRAG_OK;
    return frag_render_frames(
        &q->job, &(frag_sink){FRAG_RGBA32F, .write = keep_pixel, .user = t->color}, error);
}

static frag_status trace_pixel(tracer *t, const frag_job *job, frag_error *error) {
    inspect_query *q = &t->query;
    const frag_trace_options *o = &t->options;
    const inspect_pass *picture = q->inspector ? frag_inspect_picture(q->inspector) : NULL;
    if (o->iterations < 0 || o->iterations > FRAG_PORTED_MAX_ITERATIONS)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "iterations must be from 0 to %d, not %d",
                         FRAG_PORTED_MAX_ITERATIONS, o->iterations);
    t->recorder.iterations = frag_int_max(o->iterations, 1);
    q->pass = o->pass || !picture ? o->pass : picture->name;
    FRAG_TRY(frag_query_begin(q, job, error));
    FRAG_TRY(frag_query_compile(q, error));
    if (o->of_vertex && !q->twins.items[0]->pass->plain.vertex)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s has no vertex shader",
                         q->twins.items[0]->pass->request.name);
    FRAG_TRY(frag_trace_check_lists(t, error));
    t->trace.has_color = !o->of_vertex && (!o->pass || q->twins.items[0]->pass->picture);
    FRAG_TRY(render(t, error));
    if (t->recorder.full)
        return frag_fail(error, FRAG_ERROR_LIMIT,
                         "the trace is too long; ask for some lines or names, fewer iterations or "
                         "fewer samples");
    return frag_query_run(q, frag_trace_report, error);
}

frag_status frag_inspect_pixel(const frag_trace **trace, frag_inspector *inspector,
                               const frag_job *job, const frag_trace_options *options,
                               frag_error *error) {
    *trace = NULL;
    tracer *t = calloc(1, sizeof *t);
    uint32_t *words = malloc(RECORD_MAX_WORDS * sizeof *words);
    frag_status status = t && words ? FRAG_OK : frag_fail_memory(error);
    if (status == FRAG_OK) {
        t->query = (inspect_query){
            inspector, {PROBE_STEPS}, 1, .set_up = frag_trace_filter, .observe = observe};
        t->options = *options;
        t->recorder.words = words;
        status = trace_pixel(t, job, error);
        *trace = t->answer;
    }
    free(words);
    free(t);
    return status;
}
