/* Runs the back end's stages, which ir.h describes. */
#include "glsl/back/interface.h"

const char *frag_glsl_emit(glsl_context *context, const glsl_program *fragment,
                           const glsl_program *vertex, const glsl_emit_options *options) {
    ir_shader shader = {.module.context = context, .options = options};
    ir_module *module = &shader.module;
    frag_lower_shader(&shader, fragment, vertex);
    frag_ir_find_live(module);
    frag_ir_find_uniform(module);
    frag_ir_schedule(module);

    /* Masks depend on what the branches cost, and are then nodes to place like any others. */
    frag_ir_add_masks(module);
    frag_ir_find_live(module);
    frag_ir_schedule(module);
    return frag_ir_print(&shader);
}
