/* What a shader takes from the engine and gives back: its parameters, and its entries. */
#ifndef FRAG_GLSL_INTERFACE_H
#define FRAG_GLSL_INTERFACE_H

#include "glsl/ir/ir.h"

/* A uniform, or a part of one that holds structs or samplers. */
typedef struct ir_param {
    const char *name;
    const glsl_type *type;
    int offset;
    const glsl_value *initial; /* or NULL */
    ir_node **value;
    bool optional;     /* is left out unless it is read */
    bool member;       /* of a block with an instance name */
    ir_node *position; /* how far a sampler's input has played, if the shader asks */
} ir_param;

/* One vector of an input or an output that passes between the stages. */
typedef struct ir_varying {
    const glsl_variable *variable;
    const glsl_variable *qualified; /* the variable again, or the member if it is a block */
    const char *name;               /* that the other stage knows it by */
    const glsl_type *type;
    int first, location; /* its first scalar in the variable; from `layout`, or -1 */
} ir_varying;

typedef GLSL_LIST(ir_varying) ir_varyings;

/* What an array is made of; any other type itself. */
static inline const glsl_type *ir_innermost(const glsl_type *type) {
    return type->base == GLSL_ARRAY ? type->element : type;
}

typedef struct ir_options {
    bool precise;  /* take the hashes' sine, and fuse nothing */
    bool alpha;    /* keep the alpha that mainImage gives */
    bool opaque;   /* keep none */
    bool generous; /* unroll longer loops */
} ir_options;

/* The most results of the function for x, and of that for y, which the runtime keeps on its stack
 * for each block of a column. See passes/separate.c. */
enum { IR_AXES = 2, IR_X_RESULTS = 32, IR_Y_RESULTS = 16 };

typedef struct ir_shader {
    ir_module module;
    ir_options options;
    GLSL_LIST(ir_param) params;
    int params_size;
    ir_function *fragment, *vertex, *axes[IR_AXES];
    GLSL_LIST(const glsl_variable *) attributes;
    ir_varyings varyings; /* in the order of their rows; clip distances come first */
    int clip_count, listed_vertices;
    int varying_count, flat_count; /* in floats */
    int attribute_slots;           /* a matrix takes one for each column */
    unsigned outputs;              /* a bit for each colour after the first, by its location */
    bool unrolled_generously;
    bool opaque, discards, sets_depth, sets_point_size;
} ir_shader;

/* Lowers both stages; `vertex` may be NULL. */
void frag_lower_shader(ir_shader *shader, const glsl_program *fragment, const glsl_program *vertex);

/* Fills in what a descriptor says about the shader, once its live nodes are known: the version,
 * the flags, the parameters and the vertex stage, but no entry. It points into the context. */
frag_shader frag_ir_describe(const ir_shader *shader);

#endif
