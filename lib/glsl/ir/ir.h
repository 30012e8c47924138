/* The compiler's picture of a shader: what one pixel does, as scalars in SSA form. lower/ makes it,
 * and passes/passes.h lists what is done to it.
 *
 * Arithmetic belongs to no block until it is scheduled, and equal nodes are one object. Control
 * flow is a tree of lists of blocks: every list ends in a jump to a scope or a loop around it. So
 * `while (a < b) a *= 2.;` is
 *
 *     SCOPE                                phi r
 *         LOOP from (a)                    phi x
 *             IF !(x < b)
 *                 JUMP to SCOPE with (x)
 *             JUMP to LOOP with (x * 2)
 *     ...                                  where `a` is now r
 */
#ifndef FRAG_GLSL_IR_H
#define FRAG_GLSL_IR_H

#include "glsl/ir/operations.h"
#include "glsl/tree.h"

enum {
    IR_MAX_NODES = 1 << 19,
    IR_MAX_MEMORY = 1 << 14 /* scalars, in all the arrays that are written by a computed index */
};

/* How often a value changes. Uniform is the same in all the lanes that are running. */
typedef enum ir_rate { IR_NEVER, IR_FRAME, IR_UNIFORM, IR_VARYING } ir_rate;

/* What passes/specials.c finds about a float. */
enum {
    IR_MAY_SIGNAL = 1, /* it may be a signalling NaN, which no arithmetic gives */
    IR_MAY_BE_MINUS_ZERO = 2,
    IR_MAY_BE_NAN = 4,
    IR_ZERO_SIGN_SHOWS = 8 /* a pixel could tell the two zeros apart */
};

typedef struct ir_node ir_node;
typedef struct ir_block ir_block;
typedef struct ir_function ir_function;
typedef GLSL_LIST(ir_node *) ir_nodes;
typedef GLSL_LIST(ir_block *) ir_blocks;

/* An array of 32-bit words for each pixel. All lie end to end. */
typedef struct ir_memory {
    int id, start, size;
} ir_memory;

/* Work in one block that is uniform whenever its varying inputs are. See passes/scalarize.c. */
typedef struct ir_region {
    ir_nodes nodes; /* each after its operands */
    ir_nodes inputs, outputs;
} ir_region;

struct ir_node {
    ir_op op;
    ir_type type;
    ir_rate rate;
    int id, count; /* operands are older, unless a pass put them there */
    glsl_value value;
    ir_node **operands;
    union { /* see operations.h */
        int place;
        ir_block *label;
        ir_function *function;
        ir_node *call;
        int length;
        ir_memory *memory;
    };
    const char *name; /* the author's, or NULL */
    const glsl_place
        *at;            /* in a module with probes: the user's line that first needed it, or NULL */
    ir_block *early;    /* the first block that can have it, or NULL if the frame can */
    ir_node *same_hash; /* the next in its bucket */
    int born;           /* how many blocks there were when it was made */

    /* What the passes that are named find. */
    bool live;
    unsigned specials;
    bool called;       /* plan: stays a call to the library's function */
    bool kept;         /* schedule: per-frame work that the pixels read */
    ir_block *block;   /* schedule: where it is worked out; NULL for once a frame */
    int uses;          /* schedule: by live nodes and by the control flow */
    bool stepwise;     /* scalarize: it varies only through floor() and its kin */
    ir_region *region; /* scalarize: the one that it is in, or NULL */
};

/* What follows a block's nodes. */
typedef enum ir_flow {
    IR_END,   /* return `arguments` */
    IR_PLAIN, /* `next` */
    IR_IF,    /* `body` if `condition`, else `next` */
    IR_SCOPE, /* `body`; a jump to this block goes on at `next`. `mask` gives it `arguments` too */
    IR_LOOP,  /* `body`, its phis starting at `arguments`; a jump to this block runs it again */
    IR_JUMP,  /* to `target`, whose phis take `arguments` */
} ir_flow;

struct ir_block {
    ir_flow flow;
    int id;
    ir_block *next, *body, *target;
    ir_node *condition;
    ir_nodes nodes, arguments, phis;
    ir_blocks jumps;            /* to here, in order */
    ir_block *dominator, *skip; /* its immediate dominator, and a farther one */
    ir_block *parent;           /* the one whose body this is in */
    int depth, loops;           /* in the dominator tree; how many loops are round it */
    int trip_count;             /* the most iterations of a loop, or 0 if it might not end */
    glsl_place at;              /* of a loop */
    bool live;

    /* From `diverge`. */
    bool splits;    /* an `if` that some lanes may take and others not */
    bool divergent; /* a scope whose end lanes may reach at different times */
    bool escaped;   /* a scope or loop that a jump passes out of */
    bool narrowed;  /* the same, while other lanes go on inside */

    /* From `mask`. It also makes the condition of an `if` that splits into the body's mask, or NULL
     * if the body is too cheap to skip. */
    ir_node *mask;  /* of the lanes that run this block; NULL for all */
    ir_node *lanes; /* a phi: those that have reached a narrowed scope's end or loop's start */
    ir_node *blend; /* a jump's: the lanes that it writes, which may be more than take it */
    ir_node *rest;  /* the mask of `next`, if that is worth skipping when it is empty */

    bool inverted; /* from `combine`: an `if` whose body runs where the condition fails */

    /* From `schedule`. */
    int certain_from; /* the depth of the first block that never runs without this one */
    double cost;  /* of the rest of its list, with one iteration of each loop that might not end */
    bool endless; /* such a loop is there */
};

struct ir_function {
    const char *name;
    int id;
    ir_block *first, *last;
    ir_nodes parameters;
    ir_nodes calls;   /* to it */
    ir_blocks blocks; /* in the order of the text */
    bool *needed;     /* for each result */
    int *outputs;     /* an entry's: the row that each result goes to */
    bool live;
    bool effects; /* it stores, or may not end */
    int loops;    /* the most that are round a call to it */
};

typedef struct ir_module {
    glsl_context *context;
    ir_nodes nodes;
    ir_node **buckets;
    int bucket_count, block_count;
    int64_t cost;                       /* of all the per-pixel nodes so far */
    GLSL_LIST(ir_function *) functions; /* each after all that it calls */
    ir_blocks blocks;                   /* of all those, in the same order */
    GLSL_LIST(ir_memory *) memories;
    int memory_size;
    ir_function *filler;      /* of the tables, or NULL; it follows the per-frame work */
    int vectors;              /* whose work is interleaved */
    ir_nodes frame;           /* the per-frame work, and the tables of constants */
    struct ir_probes *probes; /* or NULL: see probes.h */
    const glsl_place *at;     /* for new nodes */
} ir_module;

/* ir.c */

/* The node with the model's op, type, operands, value and place, made if there is none. */
ir_node *frag_ir_share(ir_module *module, const ir_node *model);

/* A node that is like no other and stays in `block`. */
ir_node *frag_ir_pin(ir_module *module, ir_block *block, const ir_node *model);

/* Changes a node in place, for all its users. The operands that it lacks are NULL. */
void frag_ir_rewrite(ir_module *module, ir_node *node, ir_op op, ir_node *a, ir_node *b,
                     ir_node *c);

/* Makes a node a copy of another. The nodes from id `first_new` on were made to that end, and will
 * be scheduled as it would have been. */
void frag_ir_replace(ir_module *module, ir_node *node, ir_node *by, int first_new);

ir_node *frag_ir_constant(ir_module *module, ir_type type, glsl_value value);
ir_block *frag_ir_block(ir_module *module, ir_block *dominator);
void frag_ir_jump(ir_module *module, ir_block *from, ir_block *target);

/* Lists a finished function's blocks, gives each its parent, and adds it to the module. */
void frag_ir_add_function(ir_module *module, ir_function *function);

/* About how many instructions a node takes. */
int frag_ir_cost(const ir_node *node);

/* Whether each lane's result follows from that lane's operands, with no other input. */
bool frag_ir_is_pointwise(const ir_node *node);

static inline bool ir_is_pinned(const ir_node *node) { return node->op >= IR_PARAMETER; }
static inline bool ir_is_constant(const ir_node *node) { return node->op == IR_CONSTANT; }
static inline bool ir_is_varying(const ir_node *node) { return node->rate == IR_VARYING; }
static inline ir_family ir_family_of(ir_op op) { return frag_ir_operations[op].family; }

static inline bool ir_is_sum_of_squares(const ir_node *x) {
    for (int terms = 0; terms < 4 && x->op == IR_FMA && x->operands[0] == x->operands[1]; terms++)
        x = x->operands[2];
    return x->op == IR_MUL && x->operands[0] == x->operands[1];
}

/* A phi of a scope or a loop. The caller adds its arguments. */
ir_node *frag_ir_phi(ir_module *module, ir_block *label, ir_type type);

ir_node *frag_ir_parameter(ir_module *module, ir_function *function, ir_type type);

/* The values that flow straight into a node, by number, and then NULL. For most those are the
 * operands; a phi, a result and a parameter get theirs from jumps, the callee and live calls. */
ir_node *frag_ir_source(const ir_node *node, int number);

/* For a jump to a scope and the number of a phi, after `mask`: whether the jump is the first to
 * write the phi; and the mask to blend by, or NULL if no other lane's value can be in it. */
bool frag_ir_starts(const ir_block *jump, int phi);
ir_node *frag_ir_blend(const ir_block *jump, int phi);

/* A block dominates itself. */
bool frag_ir_dominates(const ir_block *a, ir_block *b);
ir_block *frag_ir_common_dominator(ir_block *a, ir_block *b);

/* fold.c */

/* An operation on up to three operands, the rest NULL, or something simpler with the same bits. */
ir_node *frag_ir_operate(ir_module *module, ir_op op, ir_node *a, ir_node *b, ir_node *c);

/* values[index], for an index that is known to be in range: by selects, and in the best way. */
ir_node *frag_ir_choose(ir_module *module, ir_node **values, int count, ir_node *index);
ir_node *frag_ir_pick(ir_module *module, ir_node **values, int count, ir_node *index);

#endif
