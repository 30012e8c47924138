/* What the parts of `lower` share. Lowering executes the tree symbolically: each variable is bound
 * to the SSA nodes of its scalars, and where paths merge, those that differ become selects or phis.
 */
#ifndef FRAG_GLSL_LOWER_H
#define FRAG_GLSL_LOWER_H

#include "glsl/ir/interface.h"

/* A value of any type: its scalars, laid flat. Once shared, they never change. */
typedef ir_node **scalars;

typedef GLSL_LIST(const glsl_variable *) variable_list;

static inline bool is_among(const variable_list *list, const glsl_variable *variable) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == variable) return true;
    return false;
}

/* What a piece of the tree does, the functions that it calls included. */
typedef struct summary {
    variable_list used, written; /* of the variables that are declared outside it */
    int64_t weight;              /* about how many instructions it becomes */
    int64_t whole_weight;        /* the same, were every call inlined */
    bool discards, loops;
    bool unfused; /* its own text calls fract(), or writes what is `precise` */
} summary;

typedef struct function_facts {
    summary body;
    int call_count;
    bool inlined;            /* at every call */
    bool speculation_failed; /* inlining it speculatively has already failed to fold much */
    GLSL_LIST(struct specialization *) specializations;
} function_facts;

typedef struct binding {
    const char *name; /* or NULL */
    const glsl_type *type;
    scalars value;
    ir_memory *memory;             /* holds the value instead, for an array with computed stores */
    ir_memory *written_flags;      /* see unset.c; usually NULL */
    bool fixed;                    /* see frag_lower_is_fixed */
    bool in_exponent;              /* an exponent of pow() depends on it */
    int nesting;                   /* at which it was declared, or last assigned */
    scalars *by_jump;              /* while paths are merged: its value on each */
    int used_stamp, written_stamp; /* of the last summary that listed it */
    int writes;                    /* assignments to it in that summary */
} binding;

typedef GLSL_LIST(binding *) binding_list;

/* A variable as it was at some time. */
typedef struct change {
    binding *variable;
    scalars value;
    int nesting;
} change;

typedef GLSL_LIST(change) changes;

/* Where a `break`, a `continue`, a `return` or the end of a branch goes. */
typedef struct label {
    ir_block *block;
    int mark;                    /* the undo log's length as the scope began */
    int nesting, pinned;         /* the lowering's counts at that time */
    int64_t cost;                /* the module's cost at that time */
    GLSL_LIST(changes) incoming; /* the variables that each jump has changed */
    bool jumped_last;            /* the last jump ends the scope's own list */
} label;

/* What changes from one function's text to another's. */
typedef struct activation {
    label *on_break, *on_continue, *on_return;
    binding *result;
    struct deferred_exit *exits; /* of the innermost loop */
    int exit_count;
    int loop_site; /* of that loop's probes, or -1 */
    bool fuse;
} activation;

typedef struct lowering {
    glsl_context *context;
    ir_module *module;
    ir_shader *shader;
    bool precise, nonuniform;
    bool reads_quads;          /* the program has a derivative, or a lookup that takes one */
    bool paired, vertex;       /* the shader has a vertex stage; that stage is being lowered */
    binding *bindings;         /* by variable; NULL while evaluating a constant expression */
    function_facts *functions; /* by function */
    int stamp;
    bool *needs_memory;    /* by variable: it is written at a computed index */
    bool *restart;         /* set when the first attempt finds such a write; NULL in the second */
    uint16_t *param_table; /* hashes names to the shader's parameters, numbered from 1 */
    int params_indexed;

    ir_function *function;
    ir_block *block;
    bool unreachable;
    int nesting;      /* of scopes, branches, loops and functions */
    changes undo_log; /* the old values of outer variables that those have assigned to */
    activation in;
    label *on_discard;
    binding *kept;      /* false once the pixel is discarded */
    int pinned;         /* how many nodes and loops have been tied to blocks */
    int recursion;      /* of the lowering's own functions */
    int copies;         /* that unrolling makes of the current statement */
    int64_t speculated; /* the cost of all that has been inlined speculatively */
    int64_t work;
    glsl_place at; /* where to report that the limit on work is passed */
} lowering;

/* summary.c */

void frag_summarize_program(lowering *l, const glsl_program *program);

/* Of a list of statements and an expression, either of which may be NULL. */
summary frag_summarize(lowering *l, const glsl_statement *list, const glsl_expression *expression);

/* A value is fixed if it is effectively constant: made of constants, and of variables with such an
 * initializer that are never assigned to. A parameter is fixed in a call that gives it a fixed
 * value. */
bool frag_lower_is_fixed(const lowering *l, const glsl_expression *e);

/* Decides that for a variable, from its initializer. */
void frag_lower_note_if_fixed(lowering *l, const glsl_variable *variable);

/* variable.c */

scalars frag_lower_scalars(lowering *l, int count);
scalars frag_lower_constant(lowering *l, const glsl_type *type, const glsl_value *values);
scalars frag_lower_zero(lowering *l, const glsl_type *type);
scalars frag_lower_bool(lowering *l, bool value);
ir_type frag_lower_type_at(const glsl_type *type, int offset);

/* Brings a variable into scope. A NULL value is zero. */
void frag_lower_declare(lowering *l, const glsl_variable *variable, scalars value);

/* A nameless variable that starts at zero. */
binding *frag_lower_temporary(lowering *l, const glsl_type *type);

/* Gives a variable a new value, and its name to the scalars that have none. */
void frag_lower_assign(lowering *l, binding *variable, scalars value);

/* Takes back the assignments since the undo log was `mark` long. */
void frag_lower_undo(lowering *l, int mark);

/* flow.c */

ir_node *frag_lower_pin(lowering *l, const ir_node *model);

void frag_lower_open_scope(lowering *l, label *scope);
void frag_lower_close_scope(lowering *l, label *scope);
void frag_lower_jump(lowering *l, label *scope);

typedef struct branch {
    ir_block *block;
    int mark;
    bool reachable;
} branch;

/* What is lowered between these two runs if `condition` holds, and then jumps to `end`. */
branch frag_lower_open_branch(lowering *l, ir_node *condition);
void frag_lower_close_branch(lowering *l, const branch *taken, label *end);

/* Repeats what is lowered between these two, which changes only the `written` variables. */
ir_block *frag_lower_open_loop(lowering *l, const variable_list *written);
void frag_lower_close_loop(lowering *l, ir_block *loop, const variable_list *written);

/* What is lowered between these two is a function of its own. */
ir_function *frag_lower_open_function(lowering *l, const char *name);
void frag_lower_close_function(lowering *l, ir_nodes results);

/* statement.c */

void frag_lower_statements(lowering *l, const glsl_statement *list);

/* trip_count.c */

/* How many times a loop's body runs at most, but at least 1; or 0 if that is not known or too many.
 * `whole` is the loop's summary, and must be the latest. */
int frag_lower_trip_count(lowering *l, const glsl_statement *loop, const summary *whole);

/* loop.c */

void frag_lower_loop(lowering *l, const glsl_statement *s);

/* One side of an `if`, or a jump to it if the enclosing loop has deferred it. */
void frag_lower_branch(lowering *l, const glsl_statement *list);

/* lvalue.c */

/* Some of the scalars of a variable, or of a temporary value that is only read. */
typedef struct lvalue {
    binding *variable;
    const glsl_type *type;
    int first;
    bool swizzled;
    uint8_t swizzle[4];
    ir_node *choice; /* NULL, or a computed index into `offsets`; in memory, the offset itself */
    int *offsets, offset_count;
} lvalue;

lvalue frag_lower_lvalue(lowering *l, const glsl_expression *expression);
static inline lvalue frag_lower_whole(lowering *l, const glsl_variable *variable) {
    return (lvalue){.variable = &l->bindings[variable->id], .type = variable->type};
}
scalars frag_lower_read(lowering *l, lvalue from);
void frag_lower_write(lowering *l, lvalue to, scalars value);
ir_node *frag_lower_from_word(lowering *l, ir_node *word, ir_type type);

ir_memory *frag_lower_new_memory(lowering *l, int size);
/* Loads memory[offset + index], or stores `word` there. `index` may be NULL. */
ir_node *frag_lower_access(lowering *l, ir_memory *memory, int offset, ir_node *index,
                           ir_node *word);

/* inputs.c */

/* NULL stands for zero. */
scalars frag_lower_input(lowering *l, const glsl_variable *variable);
ir_node *frag_lower_row(lowering *l, ir_type type, int row);
ir_node *frag_lower_interpolated(lowering *l, int row);
scalars frag_lower_coord(lowering *l);
scalars frag_lower_uv(lowering *l);
scalars frag_lower_face_direction(lowering *l);

/* varyings.c */

/* An input that the shader reads, and that has no meaning of its own. */
static inline bool is_varying(const glsl_variable *v) {
    return v->storage == GLSL_INPUT && v->used && (!v->role || v->role == GLSL_UV);
}

/* Lists the varyings that the fragment stage reads, the flat ones last. */
void frag_lower_link_varyings(ir_shader *shader, const glsl_program *fragment,
                              const glsl_program *vertex);
scalars frag_lower_varying(lowering *l, const glsl_variable *variable);
/* Whether no gl_ClipDistance is negative at the pixel. */
ir_node *frag_lower_unclipped(lowering *l);
/* What the vertex stage gives for each row of those. `w` is its position's. */
ir_nodes frag_lower_vertex_outputs(lowering *l, const glsl_program *vertex, ir_node *w);

/* uniforms.c */

scalars frag_lower_uniform(lowering *l, const glsl_variable *uniform);
ir_node *frag_lower_resolution(lowering *l, int axis);

/* expression.c */

scalars frag_lower_expression(lowering *l, const glsl_expression *expression);
static inline ir_node *frag_lower_scalar(lowering *l, const glsl_expression *expression) {
    return *frag_lower_expression(l, expression);
}
ir_node *frag_lower_convert(lowering *l, ir_node *x, glsl_base from, glsl_base to);

/* These count against the limits on time and, until frag_lower_leave, on depth. */
void frag_lower_spend(lowering *l, int64_t work);
void frag_lower_enter(lowering *l, glsl_place at);
void frag_lower_leave(lowering *l);

/* arithmetic.c */

typedef struct operand {
    const glsl_type *type;
    scalars value;
    bool literal; /* a constant expression in the text */
} operand;

/* A component of a vector, or the scalar that stands for them all. */
static inline ir_node *component(operand x, int i) { return x.value[x.type->size == 1 ? 0 : i]; }

/* Authors switch a term off by multiplying it by 0, which on a GPU hides even a NaN. */
static inline bool is_literal_zero(operand x, int i) {
    return x.literal && component(x, i)->value.u == 0;
}

/* `b` is NULL for a unary operator. */
ir_node *frag_lower_operator(lowering *l, glsl_operator op, glsl_base base, ir_node *a, ir_node *b);
scalars frag_lower_binary(lowering *l, glsl_operator op, const glsl_type *type, operand a,
                          operand b);

/* a * b + c, fused if the text being lowered may be. */
ir_node *frag_lower_multiply_add(lowering *l, ir_node *a, ir_node *b, ir_node *c);
ir_node *frag_lower_dot(lowering *l, scalars a, int a_stride, scalars b, int count);

/* call.c, builtin.c, bits.c, geometry.c, packing.c and the texture functions */

/* Inlines a function's body, with these values for its parameters. They are replaced by
 * those that the parameters end with. */
scalars frag_lower_inline(lowering *l, const glsl_function *function, scalars *arguments);
scalars frag_lower_call(lowering *l, const glsl_expression *call);
scalars frag_lower_builtin(lowering *l, const glsl_expression *call);

/* Writes a function's `out` value to its argument, whose base may differ. */
void frag_lower_write_back(lowering *l, lvalue to, operand from);

/* One component of fma(), findMSB() or another of GLSL 4.00's functions of bits. It is followed
 * in `results` by those of the `out` parameters. */
void frag_lower_bits(lowering *l, glsl_builtin builtin, glsl_base base, scalars x, scalars results);

/* These fill in `result`. The first two give false for a built-in that is not theirs. */
bool frag_lower_geometry(lowering *l, glsl_builtin builtin, const operand *x, scalars result);
bool frag_lower_packing(lowering *l, glsl_builtin builtin, scalars x, scalars result);
void frag_lower_texture(lowering *l, const glsl_expression *call, const operand *x, scalars result);
/* Any texture function of any sampler, by way of frag_lower_texture, which knows ES 3.00's. */
void frag_lower_lookup(lowering *l, const glsl_expression *call, const operand *x, scalars result);
ir_node *frag_lower_texture_size(lowering *l, ir_node *sampler, int axis, ir_node *level);

/* `x`, with a value in every lane of a quad that has one in any. */
ir_node *frag_lower_in_quad(lowering *l, ir_node *x);

/* Shorthand, for code with `l` in scope. */

#define OP1(op, a) frag_ir_operate(l->module, IR_##op, a, NULL, NULL)
#define OP2(op, a, b) frag_ir_operate(l->module, IR_##op, a, b, NULL)
#define OP3(op, a, b, c) frag_ir_operate(l->module, IR_##op, a, b, c)
#define FLOAT(x) frag_ir_constant(l->module, IR_FLOAT, (glsl_value){.f = (x)})
#define INT(x) frag_ir_constant(l->module, IR_INT, (glsl_value){.u = (uint32_t)(x)})
#define BOOL(x) frag_ir_constant(l->module, IR_BOOL, (glsl_value){.u = (x)})

/* A texture function's name says which arguments it has, and they come in one order. */
static inline bool name_has(const glsl_expression *call, const char *word) {
    return strstr(frag_glsl_builtin_name(call->builtin), word) != NULL;
}

#endif
