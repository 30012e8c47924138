/* The checked program that the front end gives the back end. Every expression has its type, every
 * name and overload is resolved, and every conversion is a node, so a tree holds no mistakes. All
 * of it lives in the context's memory. Names match [A-Za-z_][A-Za-z0-9_]* and may be C's keywords.
 */
#ifndef FRAG_GLSL_TREE_H
#define FRAG_GLSL_TREE_H

#include "glsl/builtins.h"
#include "glsl/context.h"

#include <string.h>

enum {
    GLSL_CHANNELS = 4,
    GLSL_MAX_SOURCE = 16 << 20, /* bytes in a piece, and in all included files */
    GLSL_MAX_NAME = 1024,       /* characters */
    GLSL_MAX_NESTING = 256,     /* of statements, brackets, macros, structs and calls, each */
    GLSL_MAX_HEIGHT = 2048,     /* of an expression or an else-if chain; a + b + c counts 3 */
    GLSL_MAX_PARAMETERS = 512,  /* also a struct's fields */
    GLSL_MAX_OVERLOADS = 256,
    GLSL_MAX_SCALARS = 1 << 18, /* in one type */
};

/* Types. Equal types are the same object. */

typedef enum glsl_base {
    GLSL_VOID,
    GLSL_BOOL,
    GLSL_INT,
    GLSL_UINT,
    GLSL_FLOAT,
    GLSL_DOUBLE, /* is checked, but never computed */
    GLSL_SAMPLER,
    GLSL_HANDLE, /* an image, an atomic counter, or Vulkan's `sampler`: it holds nothing */
    GLSL_STRUCT,
    GLSL_ARRAY,
} glsl_base;

typedef enum glsl_shape { GLSL_2D, GLSL_CUBE, GLSL_3D, GLSL_2D_ARRAY } glsl_shape;

/* How a sampler or an image is addressed. Several forms read one shape of texture. */
typedef enum glsl_form {
    GLSL_FORM_2D,
    GLSL_FORM_CUBE,
    GLSL_FORM_3D,
    GLSL_FORM_2D_ARRAY,
    GLSL_FORM_1D,
    GLSL_FORM_1D_ARRAY,
    GLSL_FORM_RECTANGLE,
    GLSL_FORM_CUBE_ARRAY,
    GLSL_FORM_BUFFER,
    GLSL_FORM_MULTISAMPLE,
    GLSL_FORM_MULTISAMPLE_ARRAY,
    GLSL_FORM_SUBPASS,
} glsl_form;

typedef struct glsl_type glsl_type;
typedef struct glsl_variable glsl_variable;

typedef struct glsl_field {
    const char *name;
    const glsl_type *type;
    int offset;            /* in scalars */
    glsl_variable *member; /* in a block: the field as a variable, with its qualifiers and role */
} glsl_field;

struct glsl_type {
    const char *name; /* as GLSL spells it: "vec3", "Ray", "float[4]" */
    glsl_base base;
    int rows, columns;   /* 1 x 1 for a scalar, rows x 1 for a vector; 0 unless numbers or bools */
    int size;            /* in scalars, laid flat, a matrix by columns; a sampler counts one */
    int length;          /* of an array, or the number of a struct's fields */
    int depth;           /* of structs and arrays within each other */
    glsl_shape shape;    /* of a sampler */
    glsl_form form;      /* of a sampler or an image */
    int axes;            /* its coordinates, less any layer */
    bool layered;        /* a layer follows those */
    bool shadow;         /* a sampler that compares */
    bool block;          /* a struct that an interface block declares */
    bool opaque;         /* is or holds a sampler or a handle */
    const char *refusal; /* why no value of this type can be used, or NULL */
    const glsl_type *element; /* what [i] gives; for a sampler, its texel */
    const glsl_field *fields;
};

/* A scalar, vector or matrix. */
const glsl_type *frag_glsl_type(glsl_base base, int rows, int columns);

static inline bool glsl_is_scalar(const glsl_type *type) { return type->rows == 1; }
static inline bool glsl_is_matrix(const glsl_type *type) { return type->columns > 1; }
static inline bool glsl_is_vector(const glsl_type *type) {
    return type->rows > 1 && type->columns == 1;
}

/* The number of an array's elements, a struct's fields, a matrix's columns or a vector's
 * components. */
static inline int glsl_length(const glsl_type *type) {
    return glsl_is_matrix(type) ? type->columns : type->rows ? type->rows : type->length;
}

/* What an array, or an array of arrays, is made of; any other type itself. */
static inline const glsl_type *glsl_item(const glsl_type *type) {
    while (type->base == GLSL_ARRAY) type = type->element;
    return type;
}

/* The field of a struct that holds a scalar. */
static inline const glsl_field *glsl_field_at(const glsl_type *type, int offset) {
    const glsl_field *field = type->fields + type->length - 1;
    while (field->offset > offset) field--;
    return field;
}

/* The base type of one scalar. */
static inline glsl_base glsl_base_at(const glsl_type *type, int offset) {
    if (type->base == GLSL_ARRAY) return glsl_base_at(type->element, offset % type->element->size);
    if (type->base != GLSL_STRUCT) return type->base;
    const glsl_field *field = glsl_field_at(type, offset);
    return glsl_base_at(field->type, offset - field->offset);
}

/* How many locations an input or an output takes: one for each vector. */
int frag_glsl_locations(const glsl_type *type);

/* One scalar of a constant. A bool is 0 or 1. */
typedef union glsl_value {
    float f;
    int32_t i;
    uint32_t u;
} glsl_value;

/* Variables. One with no initializer starts at zero, as does an `out` parameter. */

typedef enum glsl_storage {
    GLSL_LOCAL,
    GLSL_PARAMETER,
    GLSL_GLOBAL,
    GLSL_UNIFORM, /* a uniform block's members too; one with an instance name is a struct */
    GLSL_INPUT,   /* an attribute, or a varying in the fragment stage */
    GLSL_OUTPUT,  /* a colour, or a varying in the vertex stage */
} glsl_storage;

/* What the renderer puts in a variable or takes from it. A uniform has a role by its name, if its
 * type fits: a vector may be shorter or longer than stated here, and int may stand for float. */
typedef enum glsl_role {
    GLSL_NO_ROLE,
    GLSL_FRAG_COORD,
    GLSL_FRONT_FACING,
    GLSL_HELPER,
    GLSL_POINT_COORD,
    GLSL_FRAG_DEPTH,
    GLSL_COLOR, /* gl_FragColor, gl_FragData or the output at location 0: its first scalars */
    GLSL_UV,    /* the only vec2 varying, for when there is no vertex stage */
    GLSL_POSITION,
    GLSL_POINT_SIZE,
    GLSL_VERTEX_ID,
    GLSL_INSTANCE_ID,
    GLSL_RESOLUTION, /* width, height, 1 */
    GLSL_TIME,
    GLSL_TIME_DELTA,
    GLSL_FRAME_RATE,
    GLSL_FRAME,
    GLSL_MOUSE,               /* iMouse */
    GLSL_UNIT_MOUSE,          /* iMouse.xy / iResolution.xy */
    GLSL_DATE,                /* iDate */
    GLSL_SAMPLE_RATE,         /* 44100 */
    GLSL_CHANNEL_TIMES,       /* float[4] */
    GLSL_CHANNEL_RESOLUTIONS, /* vec3[4] */
    GLSL_CHANNEL,             /* the sampler for `channel` */
    GLSL_CHANNEL_RESOLUTION,  /* the width, height and depth of `channel` */
} glsl_role;

typedef struct glsl_expression glsl_expression;

struct glsl_variable {
    const char *name; /* "" for a parameter without one */
    const glsl_type *type;
    glsl_place at;
    int id; /* below the program's variable_count */
    glsl_storage storage;
    glsl_role role;
    int channel;
    int location, component;       /* from `layout`, or -1 and 0 */
    const char *block;             /* the name of the block that it is a member of, or NULL */
    const char *refusal;           /* why it cannot be used, or NULL; it is then not a global */
    bool in, out;                  /* a parameter's directions */
    bool flat;                     /* a varying that is not interpolated */
    bool noperspective;            /* one that is interpolated in the window */
    bool upper_left, whole_center; /* gl_FragCoord's conventions */
    bool precise;                  /* nothing is fused in a function that writes it */
    bool implicit;                 /* an array as long as its constant indices need */
    bool read_only;                /* by `const`, or as a uniform or an input */
    bool constant;                 /* `const`, and its initializer is a constant expression */
    bool used, written;            /* anywhere in the source, its initializer apart */
    bool supplied;                 /* a prelude declares it */
    bool for_prelude;              /* nothing but a prelude uses it */
    unsigned written_components;   /* a bit for each of a vector, or of an array's first vector */
    glsl_expression *initializer;  /* or NULL; for a uniform, a constant that is its default */
    const glsl_value *value;       /* of a constant, as frag_glsl_evaluate gives it */
};

static inline uint32_t glsl_hash(const char *name) {
    uint64_t hash = 0;
    while (*name) hash = (hash ^ (hash >> 29) ^ (unsigned char)*name++) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(hash >> 32);
}

static inline bool glsl_is_builtin_name(const char *name) { return strncmp(name, "gl_", 3) == 0; }

/* Whether two outputs are different components of one location. */
static inline bool glsl_shares_location(const glsl_variable *a, const glsl_variable *b) {
    return a->storage == b->storage && a->location >= 0 && a->location == b->location &&
           a->component != b->component;
}

/* Expressions. Operands are evaluated from left to right. */

typedef enum glsl_operator {
    /* Both operands have one base. Either may be a scalar, which stands for every component; else
     * their shapes are equal. Shifts may mix int and uint. */
    GLSL_ADD,
    GLSL_SUBTRACT,
    GLSL_MULTIPLY,
    GLSL_DIVIDE,
    GLSL_REMAINDER,
    GLSL_BIT_AND,
    GLSL_BIT_OR,
    GLSL_BIT_XOR,
    GLSL_SHIFT_LEFT,
    GLSL_SHIFT_RIGHT,
    GLSL_PRODUCT, /* of linear algebra: a matrix with a matrix or a vector */
    /* Two scalars of one type. */
    GLSL_LESS,
    GLSL_LESS_EQUAL,
    GLSL_GREATER,
    GLSL_GREATER_EQUAL,
    /* Two of any one type, structs and arrays too; gives one bool. */
    GLSL_EQUAL,
    GLSL_NOT_EQUAL,
    /* Two bools. AND and OR skip the second if the first decides. */
    GLSL_AND,
    GLSL_OR,
    GLSL_XOR,
    /* One operand. */
    GLSL_NEGATE,
    GLSL_NOT,
    GLSL_BIT_NOT,
} glsl_operator;

const char *frag_glsl_operator_text(glsl_operator op);

/* a, b and c are the operands. A target is a VARIABLE under any FIELD, INDEX and SWIZZLE. */
typedef enum glsl_expression_kind {
    GLSL_CONSTANT,  /* `values`: a literal, or a constructor, conversion or negation of such */
    GLSL_VARIABLE,  /* `variable` */
    GLSL_FIELD,     /* a.field */
    GLSL_SWIZZLE,   /* a.swizzle, with as many components as the type has; a may be a scalar */
    GLSL_INDEX,     /* a[b], of an array, matrix or vector; b is an int or uint, not yet bounded */
    GLSL_CONVERT,   /* a, component by component, to another base */
    GLSL_CONSTRUCT, /* the operands' scalars end to end, less any that are left over */
    GLSL_SPLAT,     /* the scalar a in each component of a vector, or down a matrix's diagonal */
    GLSL_RESIZE,    /* the matrix a, cut down or filled out from the identity */
    GLSL_UNARY,     /* op a */
    GLSL_BINARY,    /* a op b */
    GLSL_CHOICE,    /* a ? b : c, of any type, void too */
    GLSL_SEQUENCE,  /* a, b */
    GLSL_ASSIGN,    /* a = b */
    GLSL_UPDATE,    /* a op= b, with the target worked out once; ++a is a += 1 */
    GLSL_POSTFIX,   /* the same, but it gives the old value: a++ */
    GLSL_CALL,      /* `function`; an operand has its parameter's type, or if `out` its shape */
    GLSL_BUILTIN,   /* `builtin`; the operands match one of its signatures exactly */
} glsl_expression_kind;

typedef struct glsl_function glsl_function;

struct glsl_expression {
    glsl_expression_kind kind;
    const glsl_type *type;
    glsl_place at;
    int count, height;
    glsl_expression **operands;
    bool constant; /* a constant expression, by the language's rules */
    bool effects;  /* it, or something under it, assigns or calls a user's function */
    union {
        const glsl_value *values;
        glsl_variable *variable;
        const glsl_field *field;
        uint8_t swizzle[4];
        glsl_operator op;
        glsl_function *function;
        glsl_builtin builtin;
    };
};

/* Statements. */

typedef enum glsl_statement_kind {
    GLSL_BLOCK,    /* `body` */
    GLSL_DECLARE,  /* `variable` takes its initializer, or zero, each time that this is reached */
    GLSL_EVALUATE, /* `expression` */
    GLSL_IF,       /* if (expression) body else otherwise */
    GLSL_LOOP,     /* for (; expression; step) body, with either NULL; a BLOCK holds the start */
    GLSL_DO,       /* do body while (expression) */
    GLSL_SWITCH,   /* switch (expression) body, which starts with a label and has all of them */
    GLSL_CASE,     /* the label `value` */
    GLSL_DEFAULT,  /* the label */
    GLSL_BREAK,
    GLSL_CONTINUE,
    GLSL_RETURN, /* `expression`, or NULL; a function that runs off its end gives zero */
    GLSL_DISCARD,
} glsl_statement_kind;

typedef struct glsl_statement {
    glsl_statement_kind kind;
    glsl_place at;
    struct glsl_statement *next;
    struct glsl_statement *body, *otherwise; /* lists, NULL if empty */
    glsl_expression *expression, *step;
    glsl_variable *variable;
    glsl_value value;
} glsl_statement;

static inline bool glsl_is_label(const glsl_statement *s) {
    return s->kind == GLSL_CASE || s->kind == GLSL_DEFAULT;
}

struct glsl_function {
    const char *name;
    const glsl_type *result;
    glsl_place at;
    int id; /* below the program's function_count */
    GLSL_LIST(glsl_variable *) parameters;
    GLSL_LIST(glsl_expression *) calls; /* every GLSL_CALL in the body */
    glsl_statement *body;               /* a list */
    bool defined, precise;
};

/* Programs. */

typedef enum glsl_stage { GLSL_FRAGMENT_STAGE, GLSL_VERTEX_STAGE } glsl_stage;

typedef enum glsl_entry {
    GLSL_MAIN,         /* void main() */
    GLSL_MAIN_IMAGE,   /* void mainImage(out vec4, vec2); any parameter may also be inout or in */
    GLSL_MAIN_CUBEMAP, /* void mainCubemap(out vec4, vec2, vec3, vec3) */
} glsl_entry;

typedef struct glsl_program {
    glsl_stage stage;
    int version; /* from #version, or 0 */
    glsl_entry entry;
    glsl_function *main;
    bool nonuniform;   /* the choice of a sampler may differ between pixels */
    bool early_tests;  /* depth is tested before the shader runs, so gl_FragDepth has no effect */
    bool writes_alpha; /* something assigns to the fourth component of the GLSL_COLOR variable */
    /* In order of declaration, which is the order to run their initializers in. Those need not be
     * constant, and may call functions. Built-in variables are here only if they are used. */
    GLSL_LIST(glsl_variable *) globals;
    /* Those that can be reached, each after all that it calls. There is no recursion. */
    GLSL_LIST(glsl_function *) functions;
    int variable_count, function_count;
    int listed_vertices; /* the length of the longest array that gl_VertexID indexes, or 0 */
} glsl_program;

/* Refuses a node that is valid, but needs doubles or unordered writes. The back end asks this of
 * each that it reaches, so a shader may declare anything. */
void frag_glsl_check_support(glsl_context *context, const glsl_expression *expression);

/* The scalars of an expression that is `constant`, worked out with nothing fused. The front end
 * uses this where the language needs a number: array sizes, case labels and constant indices. */
const glsl_value *frag_glsl_evaluate(glsl_context *context, const glsl_expression *expression);

#endif
