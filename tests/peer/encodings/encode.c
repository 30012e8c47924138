/* Lets check.py drive an encoder. `encode TARGET list` prints what the target says of each
 * operation. `encode TARGET` reads an operation a line, and prints its bytes and where the labels
 * are from its start. */
#include "glsl/codegen/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Labels 1 and 2 are before and after the operation, and the next two are for its own use. */
enum { BEFORE = 1, AFTER, START = 5, END, LABELS };

typedef struct request {
    const machine_target *target;
    char *line;
} request;

static int number(request *r) { return (int)strtol(r->line, &r->line, 10); }

static mir_location location(request *r) {
    mir_location at = {.reg = (int8_t)number(r)};
    at.base = (uint8_t)number(r);
    at.splat = number(r);
    at.index = (uint8_t)number(r);
    at.offset = number(r);
    return at;
}

static mir_operation operation(request *r) {
    mir_operation o = {.op = (ir_op)number(r)};
    o.label = number(r);
    o.value = (uint32_t)number(r);
    o.detail = (uint32_t)number(r);
    o.result = location(r);
    for (int i = 0; i < 3; i++) o.operands[i] = location(r);
    return o;
}

static void add(glsl_context *context, mir_operations *list, int count, mir_operation o) {
    GLSL_RESERVE(context, *list, list->count + count);
    while (count-- > 0) list->items[list->count++] = o;
}

/* A line starts with the calling convention, and with how many other operations part this one from
 * the label before it and from the one after. */
static void encode_line(glsl_context *context, void *argument) {
    request *r = argument;
    assembler a = {.context = context, .target = r->target, .abi = (machine_abi)number(r)};
    const int before = number(r), after = number(r);
    const mir_operation filler = {.op = IR_IADD};
    mir_operations list = {0};
    GLSL_RESERVE(context, list, before + after + LABELS);
    add(context, &list, 1, (mir_operation){IR_LABEL, .label = BEFORE});
    add(context, &list, before, filler);
    add(context, &list, 1, (mir_operation){IR_LABEL, .label = START});
    add(context, &list, 1, operation(r));
    add(context, &list, 1, (mir_operation){IR_LABEL, .label = END});
    add(context, &list, after, filler);
    add(context, &list, 1, (mir_operation){IR_LABEL, .label = AFTER});
    frag_assemble(&a, &list, LABELS);

    if (a.labels[END] - a.labels[START] > MACHINE_LONGEST) abort();
    for (int label = BEFORE; label < START; label++)
        printf("%d ", a.labels[label] - a.labels[START]);
    for (int at = a.labels[START]; at < a.labels[END]; at++) printf("%02x", a.code.items[at]);
    putchar('\n');
}

#define SHOW(name, member) printf("offset " name " %zu\n", offsetof(machine_run, member))

static void list_operations(const machine_target *target) {
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        const mir_form form = target->form(target, op);
        printf("operation %s %d %d %d %d %d\n", frag_ir_operations[op].name, op,
               frag_ir_operations[op].family, target->passes.has(op), form.in_memory, form.apart);
    }
    SHOW("constants", constants), SHOW("state", run.state), SHOW("inputs", run.inputs);
    SHOW("outputs", run.outputs), SHOW("y_inputs", run.y_inputs), SHOW("serve", serve);
    SHOW("fuel", run.fuel), SHOW("count", run.count);
    printf("offset sampler %d\n", MACHINE_SAMPLER_AT);
}

int main(int argc, char **argv) {
    const machine_target *target = NULL;
    for (frag_isa isa = FRAG_ISA_PORTABLE; argc > 1 && isa < FRAG_ISA_COUNT; isa++)
        if (strcmp(argv[1], frag_isa_name(isa)) == 0) target = frag_machine_for(isa);
    if (!target) return 2;
    if (argc > 2) list_operations(target);
    char line[256];
    frag_error error;
    while (argc == 2 && fgets(line, sizeof line, stdin))
        if (frag_glsl_run(encode_line, &(request){target, line}, &error) != FRAG_OK) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    return 0;
}
