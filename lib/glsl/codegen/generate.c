/* Runs the steps that machine.h lists. */
#include "glsl/codegen/machine.h"

#include "core/util.h"

/* Gives the label of a loop over a batch. */
static int add_entry(mir_program *p, int function) {
    const int label = p->label_count;
    p->label_count += 3;
    GLSL_PUSH(p->context, p->operations, (mir_operation){IR_LABEL, .label = label});
    GLSL_PUSH(p->context, p->operations,
              (mir_operation){IR_BATCH, .label = label + 1,
                              .detail = (uint32_t)(p->functions_label + function),
                              .value = (uint32_t)(p->linear->vectors * p->target->lanes)});
    return label;
}

static void place_in_scratch(mir_location *at, int arrays_at) {
    if (at->base == MIR_ARRAYS) at->base = MIR_SCRATCH, at->offset += arrays_at;
}

static void place_arrays(const mir_operations *operations, int arrays_at) {
    for (int n = 0; n < operations->count; n++) {
        place_in_scratch(&operations->items[n].result, arrays_at);
        for (int i = 0; i < 3; i++) place_in_scratch(&operations->items[n].operands[i], arrays_at);
    }
}

const machine_target *frag_machine_for(frag_isa isa) {
    static const machine_target *const targets[FRAG_ISA_COUNT] = {
        [FRAG_ISA_AVX2] = &frag_machine_avx2,
        [FRAG_ISA_AVX512] = &frag_machine_avx512,
        [FRAG_ISA_NEON] = &frag_machine_neon};
    return targets[isa];
}

machine_code frag_machine_generate(glsl_context *context, const machine_target *target,
                                   machine_abi abi, const lir_program *program) {
    mir_program *p = &(mir_program){.context = context, .target = target, .linear = program};
    frag_mir_start(p);
    int labels[IR_ENTRIES] = {0};
    for (int i = 0; i < IR_ENTRIES; i++)
        if (program->entries[i]) labels[i] = add_entry(p, program->entries[i]);
    for (int f = LIR_PREPARE + 1; f < program->functions.count; f++) {
        frag_mir_select(p, f);
        if (target->early_values) frag_mir_reorder(p);
        frag_mir_allocate(p);
    }
    const size_t arrays_at = frag_round_up((size_t)p->scratch_size, FRAG_CACHE_LINE);
    if (program->array_size) place_arrays(&p->operations, (int)arrays_at);
    assembler a = {.context = context, .target = target, .abi = abi};
    frag_assemble(&a, &p->operations, p->label_count);

    const int spread = target->broadcasts ? 0 : target->lanes;
    const int array_words = (program->array_size + 1) * program->vectors * target->lanes;
    machine_code code = {.bytes = a.code.items,
                         .constants = p->constants.items,
                         .size = (size_t)a.code.count,
                         .constants_size = 4 * (size_t)p->constants.count,
                         .spread = spread,
                         .frame_at = (size_t)p->frame_at,
                         .state_size =
                             (size_t)(spread ? p->frame_at + 4 * spread * program->frame_words
                                             : 4 * program->state_words),
                         .arrays_at = arrays_at,
                         .scratch_size = arrays_at + 4 * (size_t)array_words};
    for (int i = 0; i < IR_ENTRIES; i++) code.entries[i] = a.labels[labels[i]];
    return code;
}
