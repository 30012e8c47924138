/* What the parts of `linearize` share. */
#ifndef FRAG_GLSL_LINEARIZE_H
#define FRAG_GLSL_LINEARIZE_H

#include "glsl/passes/passes.h"

typedef struct open_loop {
    struct open_loop *outer;
    int header;            /* its position in the code */
    GLSL_LIST(int) needed; /* the registers from before it that it reads */
} open_loop;

typedef struct register_facts {
    const open_loop *needed_by; /* the last loop that listed it */
    int written_at;
} register_facts;

/* A function's number in the program, and the shared registers of its results. */
typedef struct callee {
    int number, *results;
} callee;

typedef struct linearizer {
    glsl_context *context;
    const ir_module *module;
    lir_program *program;
    lir_function *function;
    open_loop *loop;
    GLSL_LIST(register_facts) facts; /* by register */
    int *registers;                  /* by node, once it has one; for a table, its place plus one */
    int *parts;                      /* by node: a bit for each live channel of a texel */
    int *labels;                     /* by block: the label after its body, once it has one */
    callee *callees;                 /* by function */

    /* Those of coalesce.c. */
    GLSL_LIST(struct web) webs;
    GLSL_LIST(struct label_facts) label_facts;
} linearizer;

static inline lir_register *register_at(const linearizer *l, int number) {
    return &l->program->registers.items[number];
}

static inline bool varies(const linearizer *l, int number) {
    return register_at(l, number)->rate == IR_VARYING;
}

/* linearize_code.c */

int frag_linear_register(linearizer *l, lir_register model);

/* Adds an instruction. It is wide if it says so, or if any of its registers varies. */
void frag_linear_emit(linearizer *l, lir_instruction instruction);
#define EMIT(opcode, ...) frag_linear_emit(l, (lir_instruction){IR_##opcode, __VA_ARGS__})

void frag_linear_open_loop(linearizer *l, open_loop *loop, int label);

/* Gives a loop's phis their next values, all at once. */
void frag_linear_advance(linearizer *l, const int *phis, int *values, int count);
void frag_linear_close_loop(linearizer *l);

void frag_linear_open_function(linearizer *l, const char *name);

/* coalesce.c: for the function that has just been closed. */
void frag_linear_coalesce(linearizer *l);

/* linearize_nodes.c */

/* The register of a node that has been worked out, or of a constant. */
int frag_linear_value(linearizer *l, const ir_node *node);
int frag_linear_constant(linearizer *l, ir_type type, uint32_t bits);
void frag_linear_node(linearizer *l, const ir_node *node); /* whose operands have registers */
void frag_linear_nodes(linearizer *l, const ir_nodes *nodes);

/* linearize_region.c */
void frag_linear_region(linearizer *l, const ir_region *region);

#endif
