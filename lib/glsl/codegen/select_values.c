/* The values that instructions are selected on, and where each lives. */
#include "glsl/codegen/select.h"

#include "core/util.h"

void frag_select_emit(selector *s, mir_instruction instruction) {
    for (int i = 0; i < MIR_INDICES && instruction.op != IR_SET_INDEX; i++)
        if (!instruction.result || instruction.result == s->indices[i].value)
            s->indices[i].value = 0;
    mir_value *result = &s->p->values.items[instruction.result];
    instruction.rewrites = result->written;
    result->written = instruction.result && !result->resident;
    GLSL_PUSH(s->p->context, s->p->code, instruction);
}

int frag_mir_value(mir_program *p, mir_value value) {
    value.home.reg = MIR_IN_MEMORY;
    GLSL_PUSH(p->context, p->values, value);
    return p->values.count - 1;
}

int frag_select_constant(selector *s, uint32_t bits) {
    mir_program *p = s->p;
    const bool splat = p->target->broadcasts;
    mir_location home = {.base = MIR_CONSTANTS, .splat = splat, .offset = 4 * p->constants.count};
    for (int i = 0; i < (splat ? 1 : p->target->lanes); i++)
        GLSL_PUSH(p->context, p->constants, bits);
    return resident(s, home);
}

static int add_values(selector *s, const lir_register *r) {
    mir_program *p = s->p;
    if (r->rate == IR_NEVER) return frag_select_constant(s, r->value);
    if (r->rate == IR_FRAME)
        return p->target->broadcasts
                   ? word_at(s, MIR_STATE, 4 * (size_t)r->value)
                   : vector_at(s, MIR_STATE, p->frame_at + s->bytes * (int)r->value);
    const int first = p->values.count;
    for (int v = 0; v < (r->rate == IR_VARYING ? p->linear->vectors : 1); v++) {
        if (!r->shared) {
            temporary(s);
            continue;
        }
        vector_at(s, MIR_SCRATCH, p->scratch_size);
        p->scratch_size += s->bytes;
    }
    return first;
}

int frag_select_value(selector *s, int number, int vector) {
    if (!number) return 0;
    mir_program *p = s->p;
    const lir_register *r = &p->linear->registers.items[number];
    if (!p->first_value[number]) p->first_value[number] = add_values(s, r);
    return p->first_value[number] + (r->rate == IR_VARYING ? vector : 0);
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
    frag_mir_value(p, (mir_value){0});
    frag_mir_value(p, (mir_value){{.base = MIR_CONSTANTS}, .resident = true});
    for (int i = 0; i < lanes; i++) GLSL_PUSH(p->context, p->constants, (uint32_t)i);
}
