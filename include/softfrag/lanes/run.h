/* How compiled GLSL meets the engine, be it machine code, the interpreter or C from `softfrag
 * port`. Code written by hand has no use for it. */
#ifndef SOFTFRAG_LANES_RUN_H
#define SOFTFRAG_LANES_RUN_H

#include <softfrag/lanes/batch.h>
#include <softfrag/texture.h>

#define FRAG_PORTED_VERSION 2

enum {
    FRAG_PORTED_FUEL = 1 << 24,           /* instructions between two questions to the engine */
    FRAG_PORTED_MAX_ITERATIONS = 1 << 20, /* of a loop, each time that a pixel enters it */
    FRAG_PORTED_STACK = 32 << 10,         /* bytes of scratch; any more is allocated */
};

/* What a function of the shader returns. Each loop that might not end has a number of its own. */
enum frag_outcome { FRAG_FINISHED, FRAG_STOPPED, FRAG_FIRST_LOOP };

/* One call from the engine: a batch, or the per-frame work. */
typedef struct frag_ported_run {
    const float *inputs; /* rows of the batch */
    float *outputs;
    uint32_t *state;
    const char *params;
    const frag_frame *frame;
    frag_stop stop;
    int64_t fuel;
    frag_vec2 sample;
    int count;
    const float *y_inputs; /* more rows, which only the library's own code has */
} frag_ported_run;

static inline frag_ported_run frag_ported_batch(const frag_tile *tile, const float *inputs,
                                                float *outputs, int count) {
    return (frag_ported_run){inputs,           outputs,      (uint32_t *)tile->state,
                             tile->params,     tile->frame,  tile->stop,
                             FRAG_PORTED_FUEL, tile->sample, .count = count};
}

static inline frag_ported_run frag_ported_quads(const frag_quads *quads) {
    return frag_ported_batch(quads->tile, quads->rows, quads->rows, quads->count);
}

static inline frag_ported_run frag_ported_vertices(const frag_vertices *batch) {
    return frag_ported_batch(batch->tile, batch->inputs, batch->outputs, batch->count);
}

static inline frag_ported_run frag_ported_setup(const frag_setup *setup) {
    return (frag_ported_run){
        .state = setup->state, .params = setup->params, .frame = setup->frame, .count = 1};
}

/* Moves on by some columns, and tells whether any are left. */
static inline bool frag_ported_step(frag_ported_run *run, int columns) {
    if ((run->count -= columns) <= 0) return false;
    run->inputs += columns, run->outputs += columns;
    return true;
}

static __attribute__((noinline, cold, unused)) int frag_ported_refuel(frag_ported_run *run) {
    run->fuel = FRAG_PORTED_FUEL;
    return run->stop.requested && run->stop.requested(run->stop.user) ? FRAG_STOPPED
                                                                      : FRAG_FINISHED;
}

static inline frag_status frag_ported_fail(frag_error *error, frag_status status,
                                           const char *message) {
    for (size_t i = 0; (error->message[i] = i + 1 < sizeof error->message ? message[i] : 0);) i++;
    return status;
}

/* `loops` has the message for each loop that might not end. */
static inline frag_status frag_ported_status(int outcome, const char *const *loops,
                                             frag_error *error) {
    if (outcome < FRAG_FIRST_LOOP) return outcome == FRAG_STOPPED ? FRAG_ERROR_CANCELLED : FRAG_OK;
    return frag_ported_fail(error, FRAG_ERROR_LIMIT, loops[outcome - FRAG_FIRST_LOOP]);
}

static inline uint32_t frag_ported_word(const void *from) {
    uint32_t word;
    __builtin_memcpy(&word, from, sizeof word);
    return word;
}

static inline uint32_t frag_ported_float(float x) { return frag_ported_word(&x); }

/* How far the texture that a parameter points to has played. */
static inline float frag_ported_position(const void *param) {
    const frag_texture *texture = *(const frag_texture *const *)param;
    return texture ? texture->position : 0;
}

/* What the per-frame work starts from: X(name, its word). The first four are parameters. A
 * sampler is known by its offset plus one, so that zero stands for none. */
#define FRAG_SETTINGS(X)                                                       \
    X(WORD, frag_ported_word(run->params + offset))                            \
    X(FLAG, run->params[offset] ? UINT32_MAX : 0)                              \
    X(SAMPLER, (uint32_t)offset + 1)                                           \
    X(POSITION, frag_ported_float(frag_ported_position(run->params + offset))) \
    X(WIDTH, frag_ported_float((float)run->frame->width))                      \
    X(HEIGHT, frag_ported_float((float)run->frame->height))                    \
    X(TIME, frag_ported_float(run->frame->time))                               \
    X(TIME_DELTA, frag_ported_float((float)(1 / run->frame->fps)))             \
    X(FRAME_RATE, frag_ported_float((float)run->frame->fps))                   \
    X(FRAME, (uint32_t)run->frame->index)

#define FRAG_SETTING_NAME(name, word) FRAG_SETTING_##name,
#define FRAG_SETTING_CASE(name, word) \
    case FRAG_SETTING_##name: return word;
typedef enum frag_setting { FRAG_SETTINGS(FRAG_SETTING_NAME) } frag_setting;

static inline uint32_t frag_ported_setting(const frag_ported_run *run, frag_setting setting,
                                           int offset) {
    switch (setting) { FRAG_SETTINGS(FRAG_SETTING_CASE) }
    return 0;
}

/* The texture functions, as in sampling.h. Each lookup has its arguments in a row of cells, and
 * its results replace the first of them. */
typedef enum frag_lookup {
    FRAG_BY_QUADS,
    FRAG_BY_LEVEL,
    FRAG_BY_GRADIENT,
    FRAG_BY_COMPARISON,
    FRAG_BY_INDEX,
    FRAG_SIZE_OF_LEVEL,
} frag_lookup;

enum { FRAG_CELLS = 4, FRAG_GRADIENT_CELLS = 10 };

#endif
