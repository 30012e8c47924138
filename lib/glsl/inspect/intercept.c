/* The entries of a shader that has an inspector. Each calls the shader's own entry, which makes the
 * pixels. In a watched frame it then passes a copy of the inputs to the query. */
#include "glsl/inspect/inspect.h"
#include "glsl/runtime/compiled.h"

#include "core/util.h"
#include "system/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct frame_state {
    inspect_pass *pass;
    uint64_t render; /* differs for each query, so a graph cannot reuse a cached frame */
    uint32_t *words[INSPECT_TWINS]; /* the state of each twin that watches, or NULL */
    _Alignas(FRAG_CACHE_LINE) char plain[];
} frame_state;

static int interpret(const inspect_twin *twin, const bytecode *code, int entry,
                     frag_ported_run *run) {
    void *scratch =
        frag_aligned_alloc(FRAG_CACHE_LINE, frag_round_up(code->scratch_size, FRAG_CACHE_LINE));
    if (!scratch) return -1;
    const int outcome = frag_bytecode_run(twin->pass->isa, code, entry, run, scratch);
    frag_aligned_free(scratch);
    return outcome;
}

static bool prepare_twin(inspect_twin *twin, const frag_setup *setup, uint32_t **words) {
    const lir_program *program = twin->program;
    if (!(*words = calloc((size_t)program->state_words + 1, sizeof **words))) return false;
    for (int i = 0; i < program->tables.count; i++)
        (*words)[program->frame_words + i] = program->tables.items[i];
    frag_ported_run run = frag_ported_setup(setup);
    run.state = *words;
    return interpret(twin, &twin->per_frame, 0, &run) == FRAG_FINISHED;
}

static void release(void *given) {
    frame_state *state = given;
    for (int i = 0; i < INSPECT_TWINS; i++) free(state->words[i]);
}

static frag_status prepare(frag_setup *setup, frag_error *error) {
    frame_state *state = setup->state;
    inspect_pass *pass = state->pass = ((compiled_shader *)setup->job->shader->data)->inspected;
    frag_setup plain = *setup;
    plain.state = state->plain;
    FRAG_TRY(pass->plain.prepare(&plain, error));
    pass->has_run = true;
    for (int i = 0; i < INSPECT_TWINS; i++) {
        inspect_twin *twin = pass->twins[i];
        if (!twin || twin->query->frame != setup->frame->index) continue;
        state->render = pass->inspector->renders;
        if (prepare_twin(twin, setup, &state->words[i])) continue;
        release(state);
        return frag_fail_memory(error);
    }
    return FRAG_OK;
}

static bool is_watched(const frame_state *state) {
    return state->render && state->render == state->pass->inspector->renders;
}

static frag_tile plain_tile(const frag_tile *tile) {
    frag_tile plain = *tile;
    plain.state = ((const frame_state *)tile->state)->plain;
    return plain;
}

/* Lanes past `count` are padded with copies of the first ones. */
static inspect_batch *copy_batch(const frag_tile *tile, const float *rows, int row_count,
                                 int count) {
    inspect_batch *batch = frag_aligned_alloc(_Alignof(inspect_batch), sizeof *batch);
    if (!batch) return NULL;
    batch->tile = tile, batch->row_count = row_count;
    batch->vertices = batch->failed = false;
    for (int row = 0; row < row_count; row++)
        for (int at = 0; at < FRAG_BATCH_SIZE; at += FRAG_BATCH_STEP)
            memcpy(&batch->rows[row][at], rows + row * FRAG_BATCH_STRIDE + (at < count ? at : 0),
                   FRAG_BATCH_STEP * sizeof *rows);
    for (int i = 0; i < FRAG_BATCH_SIZE; i++) batch->real[i] = i < count ? UINT32_MAX : 0;
    return batch;
}

/* Without triangles, a lane is real if it holds its own pixel of the block, within the tile. */
static void drop_helpers(inspect_batch *batch, bool triangles) {
    const int32_t *xs = batch->rows[FRAG_ROW_X], *ys = batch->rows[FRAG_ROW_Y];
    const frag_box box = batch->tile->box;
    for (int i = 0; i < FRAG_BATCH_SIZE; i++) {
        const int x = xs[i], y = ys[i];
        const bool real = triangles
                              ? batch->rows[FRAG_ROW_KEEP][i]
                              : x == xs[0] + FRAG_MORTON_X(i) && y == ys[0] + FRAG_MORTON_Y(i) &&
                                    x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
        if (!real) batch->real[i] = 0;
    }
}

/* Frees the batch. `status` is what the shader's own entry gave. */
static frag_status observe(inspect_batch *batch, frag_status status, frag_error *error) {
    const frame_state *state = batch->tile->state;
    frag_status seen = FRAG_OK;
    batch->failed = status == FRAG_ERROR_LIMIT;
    for (int i = 0; i < INSPECT_TWINS && seen == FRAG_OK && (!status || batch->failed); i++) {
        if (!state->words[i]) continue;
        batch->twin = state->pass->twins[i];
        batch->twin->has_run = true;
        batch->probed.run = frag_ported_batch(batch->tile, (const float *)batch->rows,
                                              (float *)batch->outputs, FRAG_BATCH_SIZE);
        batch->probed.run.state = state->words[i];
        seen = batch->twin->query->observe(batch, error);
    }
    frag_aligned_free(batch);
    return seen == FRAG_OK ? status : seen;
}

static frag_status shade_quads(const frag_quads *quads, frag_error *error) {
    const frame_state *state = quads->tile->state;
    const frag_shader *shader = &state->pass->plain;
    frag_quads_entry *entry = shader->shade_quads[state->pass->isa];
    const frag_tile tile = plain_tile(quads->tile);
    frag_quads plain = *quads;
    plain.tile = &tile;
    if (!is_watched(state)) return entry(&plain, error);
    const int varyings = shader->vertex ? shader->vertex->varying_count : 0;
    inspect_batch *batch =
        copy_batch(quads->tile, quads->rows, FRAG_ROW_VARYINGS + varyings, quads->count);
    if (!batch) return frag_fail_memory(error);
    drop_helpers(batch, shader->vertex);
    return observe(batch, entry(&plain, error), error);
}

static frag_status place(const frag_vertices *vertices, frag_error *error) {
    const frame_state *state = vertices->tile->state;
    const inspect_pass *pass = state->pass;
    const frag_tile tile = plain_tile(vertices->tile);
    frag_vertices plain = *vertices;
    plain.tile = &tile;
    if (!is_watched(state)) return pass->plain_place(&plain, error);
    const frag_vertex_stage *stage = pass->plain.vertex;
    int rows = FRAG_ROW_ATTRIBUTES;
    for (int i = 0; i < stage->input_count; i++)
        rows += 4 * frag_int_max(stage->inputs[i].columns, 1);
    inspect_batch *batch = copy_batch(vertices->tile, vertices->inputs, rows, vertices->count);
    if (!batch) return frag_fail_memory(error);
    batch->vertices = true;
    return observe(batch, pass->plain_place(&plain, error), error);
}

/* A twin keeps the derivatives that no result depends on, so its quads must be whole. */
static frag_status shade(const frag_tile *tile, frag_error *error) {
    const frame_state *state = tile->state;
    const inspect_pass *pass = state->pass;
    unsigned flags = pass->plain.flags;
    if (is_watched(state) && state->words[0])
        flags &= pass->twins[0]->program->descriptor.flags | ~(unsigned)FRAG_SHADER_NO_HELPERS;
    return tile->by_quads(tile, shade_quads, flags, error);
}

void frag_inspect_intercept(inspect_pass *pass, frag_shader *shader) {
    frag_vertex_stage *stage = (frag_vertex_stage *)shader->vertex; /* the compiler's own copy */
    pass->plain = *shader;
    shader->state_size += sizeof(frame_state);
    shader->prepare = prepare;
    shader->release = release;
    shader->shade_quads[pass->isa] = shade_quads;
    if (!stage) {
        shader->shade[pass->isa] = shade;
        return;
    }
    pass->plain_place = stage->place[pass->isa];
    stage->place[pass->isa] = place;
}

frag_status frag_batch_run(inspect_batch *batch, frag_error *error) {
    const inspect_twin *twin = batch->twin;
    const lir_program *program = twin->program;
    const int entry =
        twin->per_pixel.entries[program->entries[batch->vertices ? IR_VERTEX : IR_FRAGMENT]];
    const int outcome = interpret(twin, &twin->per_pixel, entry, &batch->probed.run);
    if (outcome < 0) return frag_fail_memory(error);
    return frag_ported_status(outcome, program->loops.items, error);
}

/* Whether any lane is left. */
static bool drop_outside_area(inspect_batch *batch) {
    const frag_frame *frame = batch->tile->frame;
    const frag_rect area = frag_query_area(batch->twin->query, frame);
    uint32_t any = 0;
    for (int i = 0; i < FRAG_BATCH_SIZE; i++) {
        const int x = batch->rows[FRAG_ROW_X][i] - area.x;
        const int y = frame->height - 1 - batch->rows[FRAG_ROW_Y][i] - area.y;
        if (!batch->vertices && (x < 0 || x >= area.width || y < 0 || y >= area.height))
            batch->real[i] = 0;
        any |= batch->real[i];
    }
    return any;
}

frag_status frag_batch_collect(inspect_batch *batch, size_t notes_size, inspect_gather *gather,
                               frag_error *error) {
    frag_mutex *lock = &batch->twin->query->inspector->lock;
    if (!(batch->notes = calloc(1, notes_size))) return frag_fail_memory(error);
    frag_status status =
        drop_outside_area(batch) && !batch->failed ? frag_batch_run(batch, error) : FRAG_OK;
    frag_mutex_lock(lock);
    if (status == FRAG_OK) status = gather(batch, error);
    frag_mutex_unlock(lock);
    free(batch->notes);
    return status;
}

size_t frag_batch_index(const inspect_batch *batch, frag_rect area, int lane) {
    const int y = batch->tile->frame->height - 1 - batch->rows[FRAG_ROW_Y][lane] - area.y;
    return (size_t)y * (size_t)area.width + (size_t)(batch->rows[FRAG_ROW_X][lane] - area.x);
}
