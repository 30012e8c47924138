/* What C from `softfrag port` is written in; code written by hand has no use for it. A function
 * works on PORT_VECTORS vectors at once, and gives a frag_outcome. */
#include <softfrag/lanes/ported.h>

#ifndef SOFTFRAG_LANES_PORT_H
#define SOFTFRAG_LANES_PORT_H
#if PORT_VERSION != FRAG_PORTED_VERSION
#error "another version of softfrag ported this file: run `softfrag port` again"
#endif

/* Generated code keeps whatever the shader's author wrote. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-label"

/* NOLINTBEGIN(bugprone-macro-parentheses): these take names and types */
#define port_scratch FRAG_(port_scratch)
#define PORT_PARAMETERS \
    frag_ported_run *restrict run, uint32_t *restrict state, port_scratch *restrict scratch
#define PORT_FUNCTION(name) static __attribute__((noinline)) int name(PORT_PARAMETERS)
#define PORT_ENTRY(name) LANE_FN int name(PORT_PARAMETERS)

/* Control flow. */
#define PORT_LABEL(name) \
    name:
#define PORT_TRY(call) \
    for (int outcome = (call); __builtin_expect(outcome, FRAG_FINISHED);) return outcome
#define PORT_CALL(name) PORT_TRY(name(run, state, scratch))
#define PORT_SPEND(cost) (run->fuel -= (cost))
#define PORT_WATCH(cost) PORT_TRY(PORT_SPEND(cost) < 0 ? frag_ported_refuel(run) : FRAG_FINISHED)
#define PORT_COUNT(iterations, loop) \
    PORT_TRY(iterations++ > FRAG_PORTED_MAX_ITERATIONS ? FRAG_FIRST_LOOP + (loop) : FRAG_FINISHED)

/* Data. Each takes an instruction's two numbers and its vector's, and then its operands. */
#define PORT_COLUMN(row, v) ((row)*FRAG_BATCH_STRIDE + (v)*FRAG_LANES)
#define PORT_ARRAY(place, v) (scratch->arrays[v] + (place))
#define PORT_SETTING(offset, kind, v) frag_ported_setting(run, (frag_setting)(kind), offset)
#define PORT_ROW(row, kind, v) load_lanes(run->inputs + PORT_COLUMN(row, v))
#define PORT_SAMPLE_X(row, kind, v) frag_as_uint(run->sample.x)
#define PORT_SAMPLE_Y(row, kind, v) frag_as_uint(run->sample.y)
#define PORT_OUTPUT(row, unused, v, x) store_lanes(run->outputs + PORT_COLUMN(row, v), x)
#define PORT_LOOKUP(place, unused, v, index) state[(place) + (index)]
#define PORT_LOOKUP_EACH(place, unused, v, index) gather(state + (place), (vint)(index))
#define PORT_FILL(place, unused, v, index, x) state[(place) + (index)] = (x)
#define PORT_LOAD(place, unused, v, index) PORT_ARRAY(place, v)[index]
#define PORT_LOAD_EACH(place, unused, v, index) FRAG_(load_each)(PORT_ARRAY(place, v), index)
#define PORT_STORE(place, unused, v, ...) FRAG_(store_all)(PORT_ARRAY(place, v), __VA_ARGS__)
#define PORT_STORE_EACH(place, unused, v, ...) FRAG_(store_each)(PORT_ARRAY(place, v), __VA_ARGS__)
#define PORT_CLEAR(place, size, count) \
    for (int v = 0; v < (count); v++)  \
    __builtin_memset(PORT_ARRAY(place, v), 0, (size) * sizeof(vuint))
#define PORT_ARGUMENT(cell, row, v, x) scratch->cells[(v) * (row) + (cell)] = (x)
#define PORT_PART(cell, row, v) scratch->cells[(v) * (row) + (cell)]
#define PORT_LOOK_UP(kind, detail, count, sampler) \
    FRAG_(look_up)(run, (frag_lookup)(kind), sampler, detail, scratch->cells, count)

/* A file declares the library's long functions that it keeps out of line. */
#define PORT_APPLY(function, count) FRAG_(called_##function)(scratch->cells, count)
#define PORT_CALLED(name, call)                                                 \
    static __attribute__((noinline, unused)) void name(vuint *row, int count) { \
        for (; count--; row += FRAG_CELLS) row[0] = (vuint)(call);              \
    }
#define PORT_CALLED_1(function, type) \
    PORT_CALLED(FRAG_(called_##function), FRAG_(function)((type)row[0]))
#define PORT_CALLED_2(function, type) \
    PORT_CALLED(FRAG_(called_##function), FRAG_(function)((type)row[0], (type)row[1]))

/* The descriptor's functions. */
#define PORT_RUN(entry, start)                                                                  \
    frag_ported_run run = start;                                                                \
    port_scratch small[sizeof(port_scratch) <= FRAG_PORTED_STACK ? 1 : 0];                      \
    char *block = sizeof small ? NULL : malloc(sizeof(port_scratch) + 63);                      \
    port_scratch *scratch = sizeof small ? small : (void *)(((uintptr_t)block + 63) / 64 * 64); \
    if (!scratch) return frag_ported_fail(error, FRAG_ERROR_MEMORY, "out of memory");           \
    int outcome;                                                                                \
    do outcome = entry(&run, run.state, scratch);                                               \
    while (outcome == FRAG_FINISHED && frag_ported_step(&run, PORT_VECTORS * FRAG_LANES));      \
    if (block) free(block);                                                                     \
    return frag_ported_status(outcome, port_loops, error)
#define PORT_QUADS(entry)                                                              \
    static frag_status LANES(port_quads)(const frag_quads *quads, frag_error *error) { \
        PORT_RUN(entry, frag_ported_quads(quads));                                     \
    }
#define PORT_VERTICES(entry)                                                                 \
    static frag_status LANES(port_vertices)(const frag_vertices *batch, frag_error *error) { \
        PORT_RUN(entry, frag_ported_vertices(batch));                                        \
    }
#define PORT_TILE                                                                   \
    static frag_status LANES(port_tile)(const frag_tile *tile, frag_error *error) { \
        return tile->by_quads(tile, LANES(port_quads), PORT_FLAGS, error);          \
    }
#define PORT_PREPARE(entry, tables_at)                                                             \
    static frag_status port_prepare(frag_setup *setup, frag_error *error) {                        \
        __builtin_memcpy((uint32_t *)setup->state + (tables_at), port_tables, sizeof port_tables); \
        PORT_RUN(entry, frag_ported_setup(setup));                                                 \
    }
#define PORT_SHADER                                                             \
    .version = FRAG_SHADER_VERSION, .flags = PORT_FLAGS, .params = port_params, \
    .prepare = port_prepare, .canary = FRAG_EACH_TARGET(frag_canary)
/* NOLINTEND(bugprone-macro-parentheses) */
#endif

typedef struct port_scratch {
    vuint cells[PORT_VECTORS * FRAG_GRADIENT_CELLS];
    vuint arrays[PORT_VECTORS][PORT_ARRAY_SIZE + 1];
    PORT_SHARED
} port_scratch;

FRAG_CANARY_ENTRY
