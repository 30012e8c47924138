/* Instruction selection. A register that varies becomes a value for each vector. Whatever is in
 * memory becomes a resident value, so that loads and stores are moves, and the allocator can leave
 * an operand where it is. */
#include "glsl/codegen/machine.h"

#include "core/util.h"

typedef struct selector {
    mir_program *p;
    int exit;        /* the function's label for failures */
    const int bytes; /* in a vector */
    struct {
        int value, shift;
    } indices[MIR_INDICES]; /* what SET_INDEX has put in each */
    int next_index;         /* to replace */
} selector;

enum { LANE_INDICES = 1 }; /* the first value, and the first constant */

#define EMIT(opcode, ...) emit(s, (mir_instruction){IR_##opcode, __VA_ARGS__})

static void emit(selector *s, mir_instruction instruction) {
    for (int i = 0; i < MIR_INDICES && instruction.op != IR_SET_INDEX; i++)
        if (!instruction.result || instruction.result == s->indices[i].value)
            s->indices[i].value = 0;
    mir_value *result = &s->p->values.items[instruction.result];
    instruction.rewrites = result->written;
    result->written = instruction.result && !result->resident;
    GLSL_PUSH(s->p->context, s->p->code, instruction);
}

static int add_value(mir_program *p, mir_value value) {
    value.home.reg = MIR_IN_MEMORY;
    GLSL_PUSH(p->context, p->values, value);
    return p->values.count - 1;
}

static int temporary(selector *s, bool truth) {
    return add_value(s->p, (mir_value){.is_mask = truth && machine_has_masks(s->p->target)});
}

static int resident(selector *s, mir_location home) {
    return add_value(s->p, (mir_value){home, .resident = true});
}

static int vector_at(selector *s, mir_base base, int offset) {
    return resident(s, (mir_location){.base = (uint8_t)base, .offset = offset});
}

static int word_at(selector *s, mir_base base, size_t offset) {
    return resident(s, (mir_location){.base = (uint8_t)base, .splat = true, .offset = (int)offset});
}

static int constant(selector *s, uint32_t bits) {
    mir_program *p = s->p;
    const bool splat = p->target->broadcasts;
    mir_location home = {.base = MIR_CONSTANTS, .splat = splat, .offset = 4 * p->constants.count};
    for (int i = 0; i < (splat ? 1 : p->target->lanes); i++)
        GLSL_PUSH(p->context, p->constants, bits);
    return resident(s, home);
}

static int add_values(selector *s, const lir_register *r) {
    mir_program *p = s->p;
    if (r->rate == IR_NEVER) return constant(s, r->value);
    if (r->rate == IR_FRAME)
        return p->target->broadcasts
                   ? word_at(s, MIR_STATE, 4 * (size_t)r->value)
                   : vector_at(s, MIR_STATE, p->frame_at + s->bytes * (int)r->value);
    const int first = p->values.count;
    for (int v = 0; v < (r->rate == IR_VARYING ? p->linear->vectors : 1); v++) {
        if (!r->shared) {
            temporary(s, false);
            continue;
        }
        vector_at(s, MIR_SCRATCH, p->scratch_size);
        p->scratch_size += s->bytes;
    }
    return first;
}

static int value_of(selector *s, int number, int vector) {
    if (!number) return 0;
    mir_program *p = s->p;
    const lir_register *r = &p->linear->registers.items[number];
    if (!p->first_value[number]) {
        p->first_value[number] = add_values(s, r);
        for (int v = p->first_value[number]; v < p->values.count; v++)
            p->values.items[v].is_mask = r->type == IR_BOOL && machine_has_masks(p->target);
    }
    return p->first_value[number] + (r->rate == IR_VARYING ? vector : 0);
}

static const lir_register *operand_of(const selector *s, const lir_instruction *in, int i) {
    return &s->p->linear->registers.items[in->operands[i]];
}

static bool is_zero(const lir_register *r) { return r->rate == IR_NEVER && r->value == 0; }

static uint8_t find_index(selector *s, int value, int shift) {
    for (int i = 0; i < MIR_INDICES; i++)
        if (s->indices[i].value == value && s->indices[i].shift == shift) return (uint8_t)(i + 1);
    const int i = s->next_index++ % MIR_INDICES;
    s->indices[i].value = value, s->indices[i].shift = shift;
    EMIT(SET_INDEX, .operands = {value}, .value = (uint32_t)shift, .detail = (uint32_t)i + 1);
    return (uint8_t)(i + 1);
}

/* The entry at an index that all the lanes share, in a list of words or of vectors. */
static int entry_at(selector *s, const lir_instruction *in, mir_location list) {
    const lir_register *index = operand_of(s, in, 0);
    const int shift = list.splat ? 2 : __builtin_ctz((unsigned)s->bytes);
    if (index->rate == IR_NEVER)
        list.offset += (int)index->value << shift;
    else
        list.index = find_index(s, value_of(s, in->operands[0], 0), shift);
    return resident(s, list);
}

/* Each vector's arrays end with an entry for idle lanes to scatter to. */
static mir_location array_at(const selector *s, int place, int vector) {
    const int entry = vector * (s->p->linear->array_size + 1) + place;
    return (mir_location){.base = MIR_ARRAYS, .offset = entry * s->bytes};
}

/* From an entry of an array to each lane's own word in it. */
static int word_index(selector *s, int index) {
    int shifted = temporary(s, false), word = temporary(s, false);
    EMIT(SHL_BY, shifted, {index}, .value = (uint32_t)__builtin_ctz((unsigned)s->p->target->lanes));
    EMIT(IADD, word, .operands = {shifted, LANE_INDICES});
    return word;
}

static void select_read(selector *s, const lir_instruction *in, int result, int vector) {
    const bool words = in->op == IR_LOOKUP;
    const mir_location list =
        words ? (mir_location){.base = MIR_STATE, .splat = true, .offset = 4 * in->place}
              : array_at(s, in->place, vector);
    if (operand_of(s, in, 0)->rate != IR_VARYING) {
        EMIT(MOVE, result, .operands = {entry_at(s, in, list)});
        return;
    }
    int index = value_of(s, in->operands[0], vector);
    if (!words) index = word_index(s, index);
    EMIT(GATHER, result, .operands = {index, resident(s, list)});
}

static int blend(selector *s, int mask, int yes, int no) {
    if (!mask) return yes;
    int blended = temporary(s, false);
    EMIT(SELECT, blended, .operands = {mask, yes, no});
    return blended;
}

static void select_store(selector *s, const lir_instruction *in, int vector) {
    const mir_location list = array_at(s, in->place, vector);
    int x = value_of(s, in->operands[1], vector), mask = value_of(s, in->operands[2], vector);
    if (operand_of(s, in, 0)->rate != IR_VARYING) {
        if (mask) x = blend(s, mask, x, entry_at(s, in, list));
        EMIT(MOVE, entry_at(s, in, list), .operands = {x});
        return;
    }
    int index = value_of(s, in->operands[0], vector);
    if (mask)
        index =
            blend(s, mask, index, constant(s, (uint32_t)(s->p->linear->array_size - in->place)));
    index = word_index(s, index);
    EMIT(SCATTER, .operands = {index, x, resident(s, list)});
}

/* A few entries are not worth a call, which loses every register. */
static void select_clear(selector *s, const lir_instruction *in) {
    enum { MOST_STORED = 32 };
    const int size = (int)in->value, zero = size <= MOST_STORED ? constant(s, 0) : 0;
    for (int v = 0; v < s->p->linear->vectors; v++) {
        if (!zero)
            EMIT(SERVE, .value = MACHINE_REQUEST(IR_CLEAR, size * s->bytes),
                 .detail = (uint32_t)array_at(s, in->place, v).offset);
        for (int i = 0; zero && i < size; i++)
            EMIT(MOVE, resident(s, array_at(s, in->place + i, v)), .operands = {zero});
    }
}

static int row_offset(const selector *s, int row, int vector) {
    return 4 * row * FRAG_BATCH_STRIDE + vector * s->bytes;
}

static void select_input(selector *s, const lir_instruction *in, int result, int vector) {
    const size_t sample = offsetof(machine_run, run.sample);
    if (in->value == IR_ROW) { /* it is loaded when it is needed */
        mir_value *value = &s->p->values.items[result];
        value->resident = true;
        value->home.base = MIR_INPUTS, value->home.offset = row_offset(s, in->place, vector);
    } else {
        EMIT(MOVE, result,
             .operands = {word_at(s, MIR_SCRATCH, sample + (in->value == IR_SAMPLE_Y ? 4 : 0))});
    }
}

static int cell(selector *s, const lir_instruction *in, int vector) {
    return vector_at(s, MIR_SCRATCH,
                     MACHINE_CELLS_AT + (vector * (int)in->value + in->place) * s->bytes);
}

static int counter(selector *s, const lir_instruction *in) {
    const int cells = FRAG_GRADIENT_CELLS * s->p->linear->vectors * s->bytes;
    return word_at(s, MIR_SCRATCH, MACHINE_CELLS_AT + (size_t)cells + 4 * (size_t)in->place);
}

static void select_branch(selector *s, const lir_instruction *in) {
    int lanes = value_of(s, in->operands[0], 0);
    for (int v = 1; in->wide && v < s->p->linear->vectors; v++) {
        int more = value_of(s, in->operands[0], v), either = temporary(s, true);
        EMIT(OR, either, .operands = {lanes, more});
        lanes = either;
    }
    emit(s, (mir_instruction){in->op, .operands = {lanes}, .label = in->place});
}

static void select_service(selector *s, const lir_instruction *in) {
    const int count = in->wide ? s->p->linear->vectors : 1;
    if (in->op != IR_APPLY) {
        int sampler = value_of(s, in->operands[0], 0);
        EMIT(MOVE, vector_at(s, MIR_SCRATCH, MACHINE_SAMPLER_AT), .operands = {sampler});
    }
    EMIT(SERVE, .value = MACHINE_REQUEST(in->op, count), .detail = in->value);
}

/* Where a mask is a vector, choosing zero is a bitwise operation. */
static void select_arithmetic(selector *s, const lir_instruction *in, int result, int vector) {
    const lir_register *b = operand_of(s, in, 1), *c = operand_of(s, in, 2);
    mir_instruction out = {in->op, result, .value = in->value};
    int x[3] = {in->operands[0], in->operands[1], in->operands[2]};
    if (in->op >= IR_SHL && in->op <= IR_SAR && b->rate == IR_NEVER) {
        out.op = (ir_op)(IR_SHL_BY + (in->op - IR_SHL)), out.value = b->value, x[1] = 0;
    } else if (in->op == IR_SELECT && !machine_has_masks(s->p->target)) {
        if (is_zero(c))
            out.op = IR_AND, x[2] = 0;
        else if (is_zero(b))
            out.op = IR_AND_NOT, x[1] = x[0], x[0] = x[2], x[2] = 0;
    }
    for (int i = 0; i < 3; i++) out.operands[i] = value_of(s, x[i], vector);
    emit(s, out);
}

static void select_instruction(void *user, const lir_instruction *in, int vector) {
    selector *s = user;
    const int result = value_of(s, in->result, vector);
    switch (in->op) {
    case IR_INPUT: select_input(s, in, result, vector); break;
    case IR_OUTPUT:
    case IR_ARGUMENT: {
        int x = value_of(s, in->operands[0], vector);
        int to = in->op == IR_ARGUMENT
                     ? cell(s, in, vector)
                     : vector_at(s, MIR_OUTPUTS, row_offset(s, in->place, vector));
        EMIT(MOVE, to, .operands = {x});
        break;
    }
    case IR_PART: EMIT(MOVE, result, .operands = {cell(s, in, vector)}); break;
    case IR_LOOKUP:
    case IR_LOAD: select_read(s, in, result, vector); break;
    case IR_STORE: select_store(s, in, vector); break;
    case IR_CLEAR: select_clear(s, in); break;
    case IR_GOTO_IF:
    case IR_GOTO_UNLESS: select_branch(s, in); break;
    case IR_LABEL:
    case IR_HEADER:
    case IR_GOTO: emit(s, (mir_instruction){in->op, .label = in->place}); break;
    case IR_CALL:
        EMIT(CALL, .label = s->exit, .value = (uint32_t)(s->p->functions_label + in->place));
        break;
    case IR_RETURN:
    case IR_SPEND:
    case IR_WATCH: emit(s, (mir_instruction){in->op, .label = s->exit, .value = in->value}); break;
    case IR_START_COUNT:
    case IR_COUNT:
        emit(s, (mir_instruction){in->op, .operands = {counter(s, in)}, .label = s->exit,
                                  .value = (uint32_t)(FRAG_FIRST_LOOP + in->place)});
        break;
    default:
        if (in->op == IR_APPLY || lir_is_lookup(in->op))
            select_service(s, in);
        else
            select_arithmetic(s, in, result, vector);
    }
}

void frag_mir_select(mir_program *p, int function) {
    selector *s = &(selector){p, .exit = p->label_count++, .bytes = 4 * p->target->lanes};
    p->code.count = 0;
    EMIT(ENTER, .label = p->functions_label + function);
    frag_lir_interleave(p->linear, &p->linear->functions.items[function], p->target->run_cost,
                        select_instruction, s);
}

void frag_mir_start(mir_program *p) {
    const lir_program *linear = p->linear;
    const int lanes = p->target->lanes;
    p->first_value = GLSL_NEW(p->context, int, linear->registers.count);
    p->functions_label = linear->label_count + 1;
    p->label_count = p->functions_label + linear->functions.count;
    p->frame_at = (int)frag_round_up(4 * (size_t)linear->state_words, FRAG_CACHE_LINE);
    p->scratch_size = MACHINE_CELLS_AT + FRAG_GRADIENT_CELLS * linear->vectors * 4 * lanes +
                      (int)frag_round_up(4 * (size_t)linear->loops.count, FRAG_CACHE_LINE);
    add_value(p, (mir_value){0});
    add_value(p, (mir_value){{.base = MIR_CONSTANTS}, .resident = true});
    for (int i = 0; i < lanes; i++) GLSL_PUSH(p->context, p->constants, (uint32_t)i);
}
