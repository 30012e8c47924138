#include "glsl/passes/passes.h"

#include "glsl/ir/probes.h"

lir_program *frag_ir_run_passes(ir_shader *shader, const ir_target *target) {
    ir_module *module = &shader->module;
    frag_ir_find_live(module);
    frag_ir_number_values(module);
    frag_ir_find_divergence(module);
    frag_ir_tabulate(module);
    frag_shader descriptor = frag_ir_describe(shader);

    /* Masks and the plan depend on what the blocks cost, and then make more nodes to place. */
    frag_ir_schedule(module);
    frag_ir_add_masks(module);
    if (ir_is_probing(module, PROBE_BLOCKS)) frag_ir_tally(module);
    frag_ir_plan(module, target);
    frag_ir_find_live(module);
    frag_ir_canonicalize_nans(module);
    if (target->has) {
        frag_ir_find_live(module);
        frag_ir_find_specials(module);
    }
    if (target->scalarizes) frag_ir_find_steps(module);
    frag_ir_combine(module, target, 0);
    if (target->has) frag_ir_expand(module, target);
    frag_ir_find_live(module);
    frag_ir_schedule(module);
    if (target->separates && !shader->vertex) {
        frag_ir_separate(shader);
        frag_ir_find_live(module);
        frag_ir_schedule(module);
        if (target->widens) frag_ir_widen(shader);
    }
    if (target->scalarizes) frag_ir_find_regions(module);

    lir_program *program = frag_ir_linearize(shader);
    program->descriptor = descriptor;
    return program;
}
