/* The interpreter's loop, over the same lane functions that shaders in C call. */
#include "glsl/interpreter/bytecode.h"
#include "glsl/interpreter/library.h"

#include <string.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/ported.h>

#include "glsl/ir/evaluate.h"

#define VECTORS (BYTECODE_LANES / FRAG_LANES)
#define FOR_EACH_VECTOR _Pragma("GCC unroll 16") for (int v = 0; v < VECTORS; v++)

typedef struct machine {
    char *scalars, *vectors;
    vuint *cells, *arrays;
    int array_size;
    int wrap; /* a mask for vectors' numbers: half a batch runs twice, as its rows end there */
    frag_ported_run *run;
    const glsl_library *library;
} machine;

typedef vuint evaluator(vuint a, vuint b, vuint c);

LANE_FN uint32_t *scalar_at(const machine *m, int at) { return (uint32_t *)(m->scalars + at); }
LANE_FN vuint *wide_at(const machine *m, int at) { return (vuint *)(m->vectors + at); }

/* Vector v of a step's operand, whether or not that varies. */
LANE_FN vuint operand(const machine *m, const bytecode_step *step, int i, int v) {
    return step->code >> i & 1 ? lanes_uint(*scalar_at(m, step->operands[i]))
                               : wide_at(m, step->operands[i])[v];
}

LANE_FN void give(const machine *m, const bytecode_step *step, int v, vuint x) {
    if (step->wide)
        wide_at(m, step->result)[v] = x;
    else
        *scalar_at(m, step->result) = x[0];
}

/* `evaluate` and `form` are constants, so each case gets a loop of its own. */
LANE_FN void arithmetic(const machine *m, const bytecode_step *step, evaluator *evaluate,
                        int form) {
    const int *at = step->operands;
    const vuint *a = wide_at(m, at[0]), *b = wide_at(m, at[1]), *c = wide_at(m, at[2]);
    const vuint x = lanes_uint(form & 1 ? *scalar_at(m, at[0]) : 0),
                y = lanes_uint(form & 2 ? *scalar_at(m, at[1]) : 0),
                z = lanes_uint(form & 4 ? *scalar_at(m, at[2]) : 0);
    if (form == BYTECODE_SCALAR) {
        *scalar_at(m, step->result) = evaluate(x, y, z)[0];
        return;
    }
    vuint *result = wide_at(m, step->result);
    FOR_EACH_VECTOR
        result[v] = evaluate(form & 1 ? x : a[v], form & 2 ? y : b[v], form & 4 ? z : c[v]);
}

LANE_FN void move_scalar(const machine *m, const bytecode_step *step) {
    const vuint x = operand(m, step, 0, 0);
    vuint *result = wide_at(m, step->result);
    if (!step->wide)
        *scalar_at(m, step->result) = x[0];
    else
        FOR_EACH_VECTOR
            result[v] = x;
}

LANE_FN void call_library(const machine *m, const bytecode_step *step) {
    const ir_op op = (ir_op)(step->code >> 3);
    if (step->wide) {
        m->library->apply(op, wide_at(m, step->result), wide_at(m, step->operands[0]),
                          wide_at(m, step->operands[1]), VECTORS, 1);
        return;
    }
    vuint x[2] = {operand(m, step, 0, 0), operand(m, step, 1, 0)};
    m->library->apply(op, x, x, x + 1, 1, 1);
    give(m, step, 0, x[0]);
}

LANE_FN bool is_any(const machine *m, const bytecode_step *step) {
    if (!step->wide) return *scalar_at(m, step->operands[0]);
    vuint lanes_set = {0};
    FOR_EACH_VECTOR
        lanes_set |= wide_at(m, step->operands[0])[v];
    return any((vmask)lanes_set);
}

LANE_FN vuint read_input(const frag_ported_run *run, const bytecode_step *step, int v) {
    const int at = step->place * FRAG_BATCH_STRIDE + v * FRAG_LANES;
    switch ((ir_input)step->value) {
    case IR_SAMPLE_X: return as_uint(run->sample.x);
    case IR_SAMPLE_Y: return as_uint(run->sample.y);
    case IR_Y_ROW: return load_lanes(run->y_inputs + at);
    default: return load_lanes(run->inputs + at);
    }
}

LANE_FN vuint load(const machine *m, const bytecode_step *step, int v) {
    const vuint *array = m->arrays + v * m->array_size + step->place;
    return step->code & 1 ? array[*scalar_at(m, step->operands[0])]
                          : FRAG_(load_each)(array, operand(m, step, 0, v));
}

/* A mask has been widened, so a third operand that is a scalar is none. */
LANE_FN void store(const machine *m, const bytecode_step *step, int v) {
    vuint *array = m->arrays + v * m->array_size + step->place;
    vuint index = operand(m, step, 0, v), x = operand(m, step, 1, v);
    vbool mask = step->code & 4 ? lanes_bool(true) : to_bool((vint)operand(m, step, 2, v));
    if (step->code & 1)
        FRAG_(store_all)(array, index[0], x, mask);
    else
        FRAG_(store_each)(array, index, x, mask);
}

LANE_FN void probe(const machine *m, const bytecode_step *step) {
    probed_run *run = (probed_run *)m->run;
    run->probe(run, step->place, (const uint32_t *)wide_at(m, step->operands[0]),
               step->code & 2 ? NULL : (const uint32_t *)wide_at(m, step->operands[1]));
}

/* The steps that are neither arithmetic nor control flow. */
static __attribute__((noinline)) void move_data(const machine *given, const bytecode_step *at) {
    const machine own = *given, *m = &own;
    const bytecode_step copy = *at, *step = &copy; /* no store can change these */
    const frag_ported_run *run = m->run;
    const ir_op op = (ir_op)(step->code >> 3);
    const int count = step->wide ? VECTORS : 1, place = step->place, row = (int)step->value;
#define EACH(statement)                          \
    for (int v = 0; v < count; v++) (statement); \
    break
    switch (op) {
    case IR_SETTING:
        EACH(give(m, step, v,
                  lanes_uint(frag_ported_setting(run, (frag_setting)step->value, place))));
    case IR_INPUT: EACH(give(m, step, v, read_input(run, step, v & m->wrap)));
    case IR_OUTPUT:
        EACH(store_lanes(run->outputs + place * FRAG_BATCH_STRIDE + (v & m->wrap) * FRAG_LANES,
                         operand(m, step, 0, v)));
    case IR_LOOKUP:
        EACH(give(m, step, v, gather(run->state + place, (vint)operand(m, step, 0, v))));
    case IR_LOAD: EACH(give(m, step, v, load(m, step, v)));
    case IR_STORE: EACH(store(m, step, v));
    case IR_CLEAR:
        EACH(memset(m->arrays + v * m->array_size + place, 0, step->value * sizeof(vuint)));
    case IR_ARGUMENT: EACH(m->cells[v * row + place] = operand(m, step, 0, v));
    case IR_PART: EACH(give(m, step, v, m->cells[v * row + place]));
    case IR_PROBE: probe(m, step); break;
    case IR_APPLY:
        m->library->apply((ir_op)step->value, m->cells, m->cells, m->cells + 1, count, FRAG_CELLS);
        break;
    default:
        if (lir_is_lookup(op))
            m->library->look_up(run, glsl_lookup_of(op), *scalar_at(m, step->operands[0]),
                                step->value, m->cells, count);
        else
            call_library(m, step);
    }
}

LANE_FN vuint FRAG_(evaluate_MOVE)(vuint a, vuint b, vuint c) { return (void)b, (void)c, a; }

/* An operand that an operation lacks counts as a scalar, which rules out some forms. */
#define FORM(name, form, second, third)                                                  \
    case BYTECODE(IR_##name, form):                                                      \
        if (((form)&2 || IR_##second != IR_NONE) && ((form)&4 || IR_##third != IR_NONE)) \
            arithmetic(&m, step, FRAG_(evaluate_##name), form);                          \
        break;
/* clang-format off */
#define FORMS(name, function, cost, result, first, b, c)                            \
    FORM(name, 0, b, c) FORM(name, 1, b, c) FORM(name, 2, b, c) FORM(name, 3, b, c) \
    FORM(name, 4, b, c) FORM(name, 5, b, c) FORM(name, 6, b, c) FORM(name, 7, b, c)
/* clang-format on */

/* NOLINTNEXTLINE(readability-function-size): FORMS makes the cases, which one switch must have */
static int run_function(const machine *given, const bytecode_step *steps, int entry) {
    const machine m = *given; /* which no store can change */
    for (const bytecode_step *next = steps + entry;;) {
        const bytecode_step *step = next++;
        uint32_t *word = scalar_at(&m, step->result);
        switch (step->code) {
            IR_PRIMITIVES(FORMS)
            IR_COMPOSITES(FORMS)
        case BYTECODE(IR_MOVE, BYTECODE_UNARY):
            arithmetic(&m, step, FRAG_(evaluate_MOVE), BYTECODE_UNARY);
            break;
        case BYTECODE(IR_MOVE, BYTECODE_SCALAR): move_scalar(&m, step); break;
        case BYTECODE(IR_LOOKUP, BYTECODE_SCALAR):
            *word = (m.run->state + step->place)[*scalar_at(&m, step->operands[0])];
            break;
        case BYTECODE(IR_FILL, BYTECODE_SCALAR):
            (m.run->state + step->place)[*scalar_at(&m, step->operands[0])] =
                *scalar_at(&m, step->operands[1]);
            break;
        case BYTECODE(IR_GOTO, BYTECODE_SCALAR): next = steps + step->place; break;
        case BYTECODE(IR_GOTO_IF, BYTECODE_UNARY):
        case BYTECODE(IR_GOTO_IF, BYTECODE_SCALAR):
            if (is_any(&m, step)) next = steps + step->place;
            break;
        case BYTECODE(IR_GOTO_UNLESS, BYTECODE_UNARY):
        case BYTECODE(IR_GOTO_UNLESS, BYTECODE_SCALAR):
            if (!is_any(&m, step)) next = steps + step->place;
            break;
        case BYTECODE(IR_CALL, BYTECODE_SCALAR):
            *word = (uint32_t)(next - steps);
            next = steps + step->place;
            break;
        case BYTECODE(IR_RETURN, BYTECODE_SCALAR):
            if (!*word) return FRAG_FINISHED; /* nothing has called an entry */
            next = steps + *word;
            break;
        case BYTECODE(IR_START_COUNT, BYTECODE_SCALAR): *word = 0; break;
        case BYTECODE(IR_COUNT, BYTECODE_SCALAR):
            if ((*word)++ > FRAG_PORTED_MAX_ITERATIONS) return FRAG_FIRST_LOOP + step->place;
            break;
        case BYTECODE(IR_SPEND, BYTECODE_SCALAR): m.run->fuel -= step->value; break;
        case BYTECODE(IR_WATCH, BYTECODE_SCALAR):
            if ((m.run->fuel -= step->value) < 0 && frag_ported_refuel(m.run)) return FRAG_STOPPED;
            break;
        default: move_data(given, step);
        }
    }
}

LANE_ENTRY(int, run_batch, const bytecode *code, int entry, frag_ported_run *run, char *scratch) {
    const machine m = {scratch,
                       scratch + code->vectors_at,
                       (vuint *)(scratch + code->cells_at),
                       (vuint *)(scratch + code->arrays_at),
                       code->array_size,
                       (run->count > FRAG_BATCH_STEP ? VECTORS : VECTORS / 2) - 1,
                       run,
                       frag_glsl_library(FRAG_TARGET)};
    memcpy(m.scalars, code->scalars.items, 4 * (size_t)code->scalars.count);
    memcpy(m.scalars, run->state, 4 * (size_t)code->frame_words);
    return run_function(&m, code->steps.items, entry);
}

#if FRAG_LAST_TARGET
int frag_bytecode_run(frag_isa isa, const bytecode *code, int entry, frag_ported_run *run,
                      void *scratch) {
    return frag_dispatch(isa, run_batch)(code, entry, run, scratch);
}
#endif
