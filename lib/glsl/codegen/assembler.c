/* Bytes and labels, for any instruction set. */
#include "glsl/codegen/machine.h"

mir_location frag_machine_pointer(mir_base base) {
    static const int offsets[] = {[MIR_CONSTANTS] = offsetof(machine_run, constants),
                                  [MIR_STATE] = offsetof(machine_run, run.state),
                                  [MIR_INPUTS] = offsetof(machine_run, run.inputs),
                                  [MIR_OUTPUTS] = offsetof(machine_run, run.outputs),
                                  [MIR_Y_INPUTS] = offsetof(machine_run, run.y_inputs)};
    return (mir_location){MIR_IN_MEMORY, MIR_SCRATCH, .offset = offsets[base]};
}

void frag_put_jump(assembler *a, uint32_t word, int label) {
    GLSL_PUSH(a->context, a->jumps, (jump_site){a->code.count, label});
    put_word(a, word);
}

static bool encode_all(assembler *a, const mir_operations *operations) {
    a->code.count = a->jumps.count = 0;
    for (int i = 0; i < operations->count; i++) {
        const mir_operation *operation = &operations->items[i];
        GLSL_RESERVE(a->context, a->code, a->code.count + MACHINE_LONGEST);
        if (operation->op == IR_LABEL)
            put_label(a, operation->label);
        else
            a->target->encode(a, operation);
    }
    for (int i = 0; i < a->jumps.count; i++) {
        jump_site jump = a->jumps.items[i];
        if (!a->target->patch(a->code.items + jump.at, a->labels[jump.label] - jump.at))
            return false;
    }
    return true;
}

void frag_assemble(assembler *a, const mir_operations *operations, int label_count) {
    a->labels = GLSL_NEW(a->context, int, label_count);
    GLSL_RESERVE(a->context, a->code, 8 * operations->count + MACHINE_LONGEST);
    if (encode_all(a, operations)) return;
    a->far = true;
    encode_all(a, operations);
}
