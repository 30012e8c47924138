/* Prints the C file round the functions: the scratch memory, the tables and the descriptor. */
#include "glsl/port/print.h"

#include "system/text.h"

#include <softfrag/glsl.h>
#include <softfrag/lanes/run.h>

static void print_head(printer *p) {
    const lir_program *program = p->program;
    PRINT(FRAG_PORTED_BANNER " " FRAG_VERSION ". */\n"
                             "#ifndef PORT_VERSION\n"
                             "#define PORT_VERSION %d\n"
                             "#define PORT_VECTORS %d\n"
                             "#define PORT_ARRAY_SIZE %d\n"
                             "#define PORT_FLAGS %#xu\n"
                             "#define PORT_SHARED",
          FRAG_PORTED_VERSION, program->vectors, program->array_size, program->descriptor.flags);
    for (int r = 0; r < program->registers.count; r++) {
        const lir_register *shared = &program->registers.items[r];
        for (int v = 0; shared->shared && v < (shared->rate == IR_VARYING ? program->vectors : 1);
             v++) {
            PRINT(" \\\n    ");
            frag_print_declaration(p, r, v);
            PRINT(";");
        }
    }
    PRINT("\n#include <softfrag/shader.h>\n\n#include <softfrag/lanes/operations.h>\n"
          "#include <softfrag/lanes/run.h>\n\n"
          "static const char *const port_loops[] = {");
    for (int i = 0; i < program->loops.count; i++) {
        PRINT("\n    ");
        frag_print_string(p, program->loops.items[i]);
        PRINT(",");
    }
    PRINT("NULL};\n#endif\n\n#include <softfrag/lanes.h>\n\n#include <softfrag/lanes/port.h>\n\n");
}

/* Declares the library's long functions that the shader calls. */
static void print_called(printer *p) {
    bool printed[IR_OP_COUNT] = {0};
    for (int f = 0; f < p->program->functions.count; f++)
        for (int i = 0; i < p->program->functions.items[f].code.count; i++) {
            const lir_instruction *in = &p->program->functions.items[f].code.items[i];
            if (in->op != IR_APPLY || printed[in->value]) continue;
            const ir_operation *called = &frag_ir_operations[in->value];
            printed[in->value] = true;
            PRINT("PORT_CALLED_%d(%s, %s)\n", called->operands[1] ? 2 : 1, called->function,
                  called->result == IR_FLOAT ? "vfloat" : "vuint");
        }
}

static void print_param(printer *p, const frag_param *param) {
    PRINT("\n    {");
    frag_print_string(p, param->name);
    PRINT(", ");
    frag_print_string(p, param->help);
    PRINT(", (frag_param_type)%d, %d, %zu, 0, 0, ", param->type, param->count, param->offset);
    PRINT(param->initial ? "(const double[]){" : "NULL");
    for (int i = 0; param->initial && i < param->count; i++) {
        const double x = param->initial[i];
        if (x - x == 0)
            PRINT("%s%s", frag_decimal_of(x, 17).text, x == 0 ? "." : "");
        else
            PRINT(x != x ? "(double)FRAG_NAN" : "%c(double)FRAG_INFINITY", x < 0 ? '-' : '+');
        PRINT(i + 1 < param->count ? ", " : "}");
    }
    PRINT(", NULL, %d, %d, (frag_role)%d, %d, %d, %d},", param->columns, param->length, param->role,
          param->channel, param->unused, param->member);
}

static void print_vertex_stage(printer *p, const frag_vertex_stage *stage) {
    PRINT("\nstatic const frag_stage_input port_attributes[] = {");
    for (int i = 0; i < stage->input_count; i++) {
        PRINT("{");
        frag_print_string(p, stage->inputs[i].name);
        PRINT(", %d, %d}, ", stage->inputs[i].size, stage->inputs[i].columns);
    }
    PRINT("{0}};\nstatic const frag_vertex_stage port_vertex_stage = {\n"
          "    port_attributes, %d, %d, %d, FRAG_EACH_TARGET(port_vertices), %d, %d};\n",
          stage->input_count, stage->varying_count, stage->flat_count, stage->sets_point_size,
          stage->listed_vertices);
}

static void print_prepare(printer *p) {
    const lir_program *program = p->program;
    frag_print_function(p, LIR_PREPARE);
    PRINT("\nstatic const uint32_t port_tables[] = {");
    for (int i = 0; i < program->tables.count; i++)
        PRINT("%s%#x,", i % 8 ? " " : "\n    ", program->tables.items[i]);
    PRINT("0};\nPORT_PREPARE(");
    frag_print_function_name(p, LIR_PREPARE);
    PRINT(", %d)\n", program->frame_words);
}

/* The shader library's names are macros, and are not needed any more. */
static void print_descriptor(printer *p, const char *symbol) {
    const frag_shader *shader = &p->program->descriptor;
    PRINT("\nstatic const frag_param port_params[] = {");
    for (int i = 0; i < shader->param_count; i++) print_param(p, &shader->params[i]);
    PRINT("\n    {0}};\n");
    if (shader->vertex) print_vertex_stage(p, shader->vertex);
    PRINT("\n#undef %s\nconst frag_shader %s = {\n"
          "    PORT_SHADER, .name = \"%s\",\n"
          "    .param_count = %d, .params_size = %zu, .state_size = %d,\n",
          symbol, symbol, symbol, shader->param_count, shader->params_size,
          4 * p->program->state_words + 4);
    PRINT("    .shade_quads = FRAG_EACH_TARGET(port_quads),\n");
    PRINT(shader->vertex ? "    .vertex = &port_vertex_stage};\n"
                         : "    .shade = FRAG_EACH_TARGET(port_tile)};\n");
}

const char *frag_print_file(glsl_context *context, const lir_program *program, const char *symbol) {
    printer *p = &(printer){.text.context = context, .program = program};
    p->declared = GLSL_NEW(context, bool, program->registers.count);
    print_head(p);
    print_called(p);
    for (int f = LIR_PREPARE + 1; f < program->functions.count; f++) frag_print_function(p, f);
    PRINT("\nPORT_QUADS(");
    frag_print_function_name(p, program->entries[IR_FRAGMENT]);
    PRINT(program->entries[IR_VERTEX] ? ")\nPORT_VERTICES(" : ")\nPORT_TILE");
    if (program->entries[IR_VERTEX]) frag_print_function_name(p, program->entries[IR_VERTEX]);
    PRINT("%s\n\n#if FRAG_LAST_TARGET", program->entries[IR_VERTEX] ? ")" : "");
    print_prepare(p);
    print_descriptor(p, symbol);
    PRINT("#endif\n\n#include FRAG_NEXT_TARGET\n");
    return p->text.items;
}
