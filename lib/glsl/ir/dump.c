/* For tests and for people. A register is its rate's letter and its number, as in v12, with the
 * author's name after a dot: f is once a frame, u uniform and v varying. */
#include "glsl/ir/linear.h"
#include "glsl/text.h"

static void dump_register(glsl_text *text, const lir_program *program, int number) {
    const lir_register *r = &program->registers.items[number];
    glsl_value constant = {.u = r->value};
    const char letters[] = {[IR_FRAME] = 'f', [IR_UNIFORM] = 'u', [IR_VARYING] = 'v'};
    if (r->rate != IR_NEVER)
        frag_glsl_print(text, " %c%d%s%s", letters[r->rate], number, r->name ? "." : "",
                        r->name ? r->name : "");
    else if (r->type == IR_FLOAT)
        frag_glsl_print(text, " %#.9g", (double)constant.f);
    else
        frag_glsl_print(text, " %d", constant.i);
}

static void dump_instruction(glsl_text *text, const lir_program *program,
                             const lir_instruction *in) {
    frag_glsl_print(text, "   ");
    if (in->result) {
        dump_register(text, program, in->result);
        frag_glsl_print(text, " =");
    }
    frag_glsl_print(text, " %s", frag_ir_operations[in->op].name);
    for (int i = 0; i < 3 && in->operands[i]; i++) dump_register(text, program, in->operands[i]);
    if (in->op == IR_APPLY)
        frag_glsl_print(text, " %s", frag_ir_operations[in->value].name);
    else if (in->op == IR_CALL)
        frag_glsl_print(text, " %s", program->functions.items[in->place].name);
    else if (in->place || in->value)
        frag_glsl_print(text, " [%d, %u]", in->place, in->value);
    frag_glsl_print(text, "\n");
}

const char *frag_lir_dump(glsl_context *context, const lir_program *program) {
    glsl_text text = {.context = context};
    for (int f = 0; f < program->functions.count; f++) {
        const lir_function *function = &program->functions.items[f];
        frag_glsl_print(&text, "%s:\n", function->name);
        for (int i = 0; i < function->code.count; i++)
            dump_instruction(&text, program, &function->code.items[i]);
    }
    return text.items;
}
