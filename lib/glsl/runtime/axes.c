/* Shades with a function for each axis, whose results are the fragment function's inputs. In a
 * strip, the one for y runs once for each row of blocks, and the one for x once for eight columns.
 */
#include "glsl/runtime/batch.h"

#include "core/error.h"
#include "render/blocks.h"

#include <limits.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

typedef float x_results[IR_X_RESULTS * FRAG_BATCH_STRIDE];
typedef float y_results[IR_Y_RESULTS * FRAG_BATCH_STRIDE];

typedef struct axes_run {
    _Alignas(FRAG_CACHE_LINE) float coordinates[(FRAG_ROW_Y + 1) * FRAG_BATCH_STRIDE];
    x_results along_x;
    batch_runner runner;
} axes_run;

typedef struct tile_run {
    axes_run axes;
    x_results by_column; /* the results for x, from `left` on */
    y_results along_y[FRAG_STRIP_BLOCKS];
    int left, x, y[FRAG_STRIP_BLOCKS]; /* where the results are for */
} tile_run;

/* These functions have no loop, so they cannot fail. */
LANE_FN void run_axis(const axes_run *run, ir_entry axis, float *results, int count) {
    frag_runner_call(&run->runner, axis, run->coordinates, results, count);
}

LANE_FN frag_status run_fragment(const axes_run *run, const float *along_y, float *rows, int count,
                                 frag_error *error) {
    run->runner.scratch->run.y_inputs = along_y;
    return frag_runner_run(&run->runner, IR_FRAGMENT, run->along_x, rows, count, error);
}

/* Code for a whole batch at once also runs on half of one, so that half is repeated. */
static frag_status shade_quads(const frag_quads *quads, frag_error *error) {
    axes_run run;
    _Alignas(FRAG_CACHE_LINE) y_results along_y;
    FRAG_TRY(frag_runner_open(&run.runner, quads->tile, error));
    const int wrap = (quads->count > FRAG_BATCH_STEP ? FRAG_BATCH_SIZE : FRAG_BATCH_STEP) - 1;
    for (int row = FRAG_ROW_X; row <= FRAG_ROW_Y; row++)
        for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES)
            store_row(run.coordinates + i, row, load_row(quads->rows + (i & wrap), row));
    for (int i = 0; i < quads->count; i += FRAG_LANES)
        store_row(quads->rows + i, FRAG_ROW_COLOR + 3, lanes(1)); /* unless the shader writes it */
    run_axis(&run, IR_ALONG_X, run.along_x, quads->count);
    run_axis(&run, IR_ALONG_Y, along_y, quads->count);
    const frag_status status = run_fragment(&run, along_y, quads->rows, quads->count, error);
    frag_runner_close(&run.runner);
    return status;
}

static void start_row_of_blocks(tile_run *run, int y, int slot) {
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES)
        store_row(run->axes.coordinates + i, FRAG_ROW_Y, y + (FRAG_MORTON_Y(i) + lane_y(true)));
    run_axis(&run->axes, IR_ALONG_Y, run->along_y[slot], FRAG_BATCH_SIZE);
    run->y[slot] = y;
}

static void start_columns(tile_run *run, int x) {
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES)
        store_row(run->axes.coordinates + i, FRAG_ROW_X, x + i + lane_index());
    run_axis(&run->axes, IR_ALONG_X, run->by_column, FRAG_BATCH_SIZE);
    run->left = x;
}

/* From one result for each column of a block to one for each of its pixels. */
LANE_FN void spread_columns(float *restrict pixels, const float *restrict columns) {
#pragma GCC unroll 32
    for (int i = 0; i < FRAG_BATCH_SIZE; i += FRAG_LANES) {
        const vuint window = load_lanes(columns + FRAG_MORTON_X(i));
        store_lanes(pixels + i, shuffle(window, window, FRAG_QUAD_X));
    }
}

static __attribute__((noinline)) void start_column_of_blocks(tile_run *run, int x) {
    if (x < run->left || x >= run->left + FRAG_BATCH_SIZE) start_columns(run, x);
    const float *columns = run->by_column + (x - run->left);
    const int count = run->axes.runner.compiled->x_results;
    for (int at = 0; at < count * FRAG_BATCH_STRIDE; at += FRAG_BATCH_STRIDE)
        spread_columns(run->axes.along_x + at, columns + at);
    run->x = x;
}

static frag_status shade_inside(void *user, int x, int y, float *rows, frag_error *error) {
    tile_run *run = user;
    const int slot = (int)((unsigned)y / FRAG_BLOCK_ROWS % FRAG_STRIP_BLOCKS);
    if (y != run->y[slot]) start_row_of_blocks(run, y, slot);
    if (x != run->x) start_column_of_blocks(run, x);
    return run_fragment(&run->axes, run->along_y[slot], rows, FRAG_BATCH_SIZE, error);
}

static frag_status shade_tile(const frag_tile *tile, frag_error *error) {
    tile_run run;
    run.left = run.x = INT_MAX;
    for (int i = 0; i < FRAG_STRIP_BLOCKS; i++) run.y[i] = INT_MAX;
    FRAG_TRY(frag_runner_open(&run.axes.runner, tile, error));
    const frag_block_shader blocks = {shade_quads, run.axes.runner.compiled->shader.flags,
                                      shade_inside, &run};
    const frag_status status = frag_tile_by_blocks(tile, &blocks, error);
    frag_runner_close(&run.axes.runner);
    return status;
}

LANE_ENTRY(void, connect_axes, frag_shader *shader) {
    shader->shade[FRAG_TARGET] = shade_tile;
    shader->shade_quads[FRAG_TARGET] = shade_quads;
}

#if FRAG_LAST_TARGET
void frag_compiled_connect_axes(compiled_shader *compiled) {
    frag_dispatch(compiled->isa, connect_axes)(&compiled->shader);
}
#endif
