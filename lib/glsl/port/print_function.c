/* Prints each instruction as a statement. <softfrag/lanes/port.h> has the macros. */
#include "glsl/port/print.h"

#include <softfrag/lanes/run.h>

enum { RUN_COST = 16 };

static const lir_register *register_of(const printer *p, int number) {
    return &p->program->registers.items[number];
}

static bool varies(const printer *p, int number) {
    return register_of(p, number)->rate == IR_VARYING;
}

void frag_print_function_name(printer *p, int number) {
    PRINT("LANES(%.64s_%df)", frag_print_stem(p->program->functions.items[number].name), number);
}

/* Starts an assignment from a C value, and gives the brackets to close after that. */
static int print_result(printer *p, int number, int vector, ir_type from) {
    const lir_register *r = register_of(p, number);
    if (r->shared) PRINT("scratch->");
    if (!r->shared && !r->variable) PRINT("const ");
    (r->shared || r->variable ? frag_print_name : frag_print_declaration)(p, number, vector);
    PRINT(" = ");
    return frag_print_conversion(p, from, varies(p, number), r->type, varies(p, number));
}

static void print_arithmetic(printer *p, const lir_instruction *in, int vector) {
    const ir_operation *operation = &frag_ir_operations[in->op];
    int brackets = print_result(p, in->result, vector, operation->result);
    PRINT(in->wide ? "FRAG_(%s)(" : "frag_%s(", operation->function);
    for (int i = 0; i < 3 && in->operands[i]; i++) {
        if (i) PRINT(", ");
        frag_print_value(p, in->operands[i], vector, operation->operands[i], in->wide);
    }
    PRINT("%.*s;", brackets + 1, ")))");
}

/* A macro takes `place`, `value` and the vector's number, and then the operands as words. Those
 * from `first_wide` on are vectors. It gives words, as a vector if `gives_vector`. */
static void print_macro(printer *p, const lir_instruction *in, int vector, const char *macro,
                        int first_wide, bool gives_vector) {
    int brackets = in->result ? print_result(p, in->result, vector, IR_INT) : 0;
    PRINT("%s(%d, %u, %d", macro, in->place, in->value, vector);
    for (int i = 0; i < 3 && in->operands[i]; i++) {
        PRINT(", ");
        frag_print_value(p, in->operands[i], vector, i == 2 ? IR_BOOL : IR_INT, i >= first_wide);
    }
    if (in->op == IR_STORE && !in->operands[2]) PRINT(", lanes_bool(true)");
    PRINT(")%s%.*s;", in->result && gives_vector && !in->wide ? "[0]" : "", brackets, "))");
}

static void print_branch(printer *p, const lir_instruction *in) {
    PRINT("if (%s%s(", in->op == IR_GOTO_UNLESS ? "!" : "", in->wide ? "any" : "");
    for (int v = 0; v < (in->wide ? p->program->vectors : 1); v++) {
        if (v) PRINT(" | ");
        frag_print_value(p, in->operands[0], v, IR_BOOL, in->wide);
    }
    PRINT(")) goto label_%d;", in->place);
}

/* Gives false for an instruction that moves no data. */
static bool print_data(printer *p, const lir_instruction *in, int vector) {
    const bool each = varies(p, in->operands[0]);
    switch (in->op) {
    case IR_SETTING: print_macro(p, in, vector, "PORT_SETTING", 3, false); break;
    case IR_INPUT:
        print_macro(p, in, vector,
                    in->value == IR_ROW        ? "PORT_ROW"
                    : in->value == IR_SAMPLE_X ? "PORT_SAMPLE_X"
                                               : "PORT_SAMPLE_Y",
                    3, false);
        break;
    case IR_OUTPUT: print_macro(p, in, vector, "PORT_OUTPUT", 0, false); break;
    case IR_LOOKUP:
        print_macro(p, in, vector, each ? "PORT_LOOKUP_EACH" : "PORT_LOOKUP", !each, false);
        break;
    case IR_FILL: print_macro(p, in, vector, "PORT_FILL", 3, false); break;
    case IR_LOAD:
        print_macro(p, in, vector, each ? "PORT_LOAD_EACH" : "PORT_LOAD", !each, true);
        break;
    case IR_STORE:
        print_macro(p, in, vector, each ? "PORT_STORE_EACH" : "PORT_STORE", !each, false);
        break;
    case IR_CLEAR: print_macro(p, in, p->program->vectors, "PORT_CLEAR", 3, false); break;
    case IR_ARGUMENT: print_macro(p, in, vector, "PORT_ARGUMENT", 0, false); break;
    case IR_PART: print_macro(p, in, vector, "PORT_PART", 3, true); break;
    default: return false;
    }
    return true;
}

static void print_other(printer *p, const lir_instruction *in, int vector) {
    const int count = in->wide ? p->program->vectors : 1;
    switch (in->op) {
    case IR_MOVE:
        print_result(p, in->result, vector, register_of(p, in->result)->type);
        frag_print_value(p, in->operands[0], vector, register_of(p, in->result)->type, in->wide);
        PRINT(";");
        break;
    case IR_APPLY:
        PRINT("PORT_APPLY(%s, %d);", frag_ir_operations[in->value].function, count);
        break;
    case IR_LABEL:
    case IR_HEADER: PRINT("PORT_LABEL(label_%d);", in->place); break;
    case IR_GOTO: PRINT("goto label_%d;", in->place); break;
    case IR_GOTO_IF:
    case IR_GOTO_UNLESS: print_branch(p, in); break;
    case IR_CALL:
        PRINT("PORT_CALL(");
        frag_print_function_name(p, in->place);
        PRINT(");");
        break;
    case IR_RETURN: PRINT("return FRAG_FINISHED;"); break;
    case IR_START_COUNT: PRINT("int iterations_%d = 0;", in->place); break;
    case IR_COUNT: PRINT("PORT_COUNT(iterations_%d, %d);", in->place, in->place); break;
    case IR_SPEND: PRINT("PORT_SPEND(%u);", in->value); break;
    case IR_WATCH: PRINT("PORT_WATCH(%u);", in->value); break;
    default:
        PRINT("PORT_LOOK_UP(%d, %#xu, %d, ", (int)(in->op - IR_TEXTURE), in->value, count);
        frag_print_value(p, in->operands[0], 0, IR_SAMPLER, false);
        PRINT(");");
    }
}

static void print_instruction(void *user, const lir_instruction *in, int vector) {
    printer *p = user;
    if (in->op == IR_KEEP || in->op == IR_DECLARE) return;
    PRINT("\n    ");
    if (ir_family_of(in->op) != IR_STRUCTURAL)
        print_arithmetic(p, in, vector);
    else if (!print_data(p, in, vector))
        print_other(p, in, vector);
}

/* A variable may be blended before any path has written it, which C does not allow. */
static void declare_variables(printer *p, const lir_function *function) {
    for (int i = 0; i < function->code.count; i++) {
        const int number = function->code.items[i].result;
        if (!register_of(p, number)->variable || p->declared[number]) continue;
        p->declared[number] = true;
        for (int v = 0; v < (varies(p, number) ? p->program->vectors : 1); v++) {
            PRINT("\n    ");
            frag_print_declaration(p, number, v);
            PRINT(" = {0};");
        }
    }
}

void frag_print_function(printer *p, int number) {
    const bool entry =
        number == p->program->entries[IR_FRAGMENT] || number == p->program->entries[IR_VERTEX];
    PRINT(entry || number == LIR_PREPARE ? "\nPORT_ENTRY(" : "\nPORT_FUNCTION(");
    frag_print_function_name(p, number);
    PRINT(") {");
    declare_variables(p, &p->program->functions.items[number]);
    frag_lir_interleave(p->program, &p->program->functions.items[number], RUN_COST,
                        print_instruction, p);
    PRINT("\n}\n");
}
