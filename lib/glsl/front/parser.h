/* What the parser and the checker share. The parser (parse*.c) reads tokens and knows the grammar.
 * It makes each node through the checker (check*.c), which knows the types and reads no tokens. */
#ifndef FRAG_GLSL_PARSER_H
#define FRAG_GLSL_PARSER_H

#include "glsl/parse.h"

typedef enum glsl_symbol_kind {
    GLSL_IS_KEYWORD,
    GLSL_IS_QUALIFIER,
    GLSL_IS_TYPE,
    GLSL_IS_VARIABLE,
    GLSL_IS_FUNCTION,
} glsl_symbol_kind;

/* What a name stands for in one scope. */
typedef struct glsl_symbol {
    glsl_symbol_kind kind;
    glsl_word *word;
    struct glsl_symbol *hidden; /* its meaning in the scopes outside */
    int scope;
    bool reserved; /* no scope may hide it */
    const glsl_type *type;
    glsl_variable *variable;
    GLSL_LIST(glsl_function *) overloads;
    bool has_builtin;
    glsl_builtin builtin;
    glsl_word *dispatcher; /* of a subroutine uniform or type: names the function that chooses */
} glsl_symbol;

enum { GLSL_BUILTIN_SCOPE, GLSL_PRELUDE_SCOPE, GLSL_GLOBAL_SCOPE };

enum { GLSL_MAX_SUBROUTINE_INDEX = 256 };

/* A default precision has a scope, so it is bound to a name that no token can spell. */
#define GLSL_FLOAT_PRECISION "precision float"

typedef GLSL_LIST(glsl_expression *) glsl_expressions;

typedef struct glsl_parser {
    glsl_context *context;
    glsl_words *words;
    const glsl_input *input;
    glsl_program *program;
    const glsl_token *token;
    const char *missing_extension;
    bool strict;
    bool asserts;                     /* Shadertoy's st_assert() is declared */
    GLSL_LIST(glsl_symbol *) symbols; /* those in scope, oldest first */
    int scope, nesting, chain;
    int loops, switches;     /* around the current statement */
    glsl_function *function; /* being read; outside one, `globals` */
    int lookaheads;          /* scans of the remaining text by frag_glsl_indexed_length */
    int next_index;          /* for a subroutine that states none */
    bool index_taken[GLSL_MAX_SUBROUTINE_INDEX + 1]; /* by a subroutine with layout(index) */
    bool in_buffer;                                  /* a storage buffer's members are being read */
    bool returns;                                    /* `function` has a return statement */
    glsl_function globals;                           /* collects the calls in their initializers */
} glsl_parser;

#define REFUSE(p, ...) GLSL_ERROR((p)->context, __VA_ARGS__)

static inline bool glsl_accept(glsl_parser *p, const char *text) {
    if (!glsl_is(p->token, text)) return false;
    p->token++;
    return true;
}

static inline bool glsl_names(const glsl_token *token, glsl_symbol_kind kind) {
    return token->word->symbol && token->word->symbol->kind == kind;
}

static inline bool glsl_is_integer(const glsl_type *type) {
    return type->base == GLSL_INT || type->base == GLSL_UINT;
}

static inline bool glsl_is_number(const glsl_type *type) {
    return type->base >= GLSL_INT && type->base <= GLSL_DOUBLE;
}

/* The shader states a version that is not ES. */
static inline bool glsl_is_desktop(const glsl_parser *p) {
    int version = p->program->version;
    return version > 100 && (version < 300 || version > 320);
}

static inline const glsl_type *glsl_scalar(glsl_base base) { return frag_glsl_type(base, 1, 1); }

/* parse.c */
const glsl_token *frag_glsl_lex_built_in(glsl_parser *p, const char *text);
void frag_glsl_parse_globals(glsl_parser *p, const glsl_token *tokens);
void frag_glsl_parse_built_in(glsl_parser *p, const char *text); /* both of those */
_Noreturn void frag_glsl_expected(const glsl_parser *p, const char *what);
void frag_glsl_expect(glsl_parser *p, const char *text);
const glsl_token *frag_glsl_expect_name(glsl_parser *p);
/* Counts a level of `nesting` or of `chain`, which the caller takes off again. */
void frag_glsl_nest(glsl_parser *p);
void frag_glsl_chain(glsl_parser *p);
/* Refuses a feature if the shader says #version 100. */
void frag_glsl_needs_300(const glsl_parser *p, glsl_place at, const char *feature);
/* The same, or #version 300 es. */
void frag_glsl_needs_desktop(const glsl_parser *p, glsl_place at, const char *feature);

/* parse_expression.c */
glsl_expression *frag_glsl_parse_expression(glsl_parser *p);
glsl_expression *frag_glsl_parse_assignment(glsl_parser *p);
glsl_expression *frag_glsl_parse_integer(glsl_parser *p, const char *what); /* a GLSL_CONSTANT */

/* parse_initializer.c: what follows the `=` of a declaration. */
glsl_expression *frag_glsl_parse_initializer(glsl_parser *p, const glsl_type *type);

/* parse_qualifier.c */
typedef struct glsl_qualifiers {
    /* The token that said each, or NULL. */
    const glsl_token *constant, *storage, *precision, *interpolation, *layout, *precise, *other;
    const glsl_token *subroutine;
    int location, component, index; /* -1, 0 and -1 if not given */
    bool upper_left, whole_center;
} glsl_qualifiers;

void frag_glsl_bind_qualifiers(glsl_parser *p);
glsl_qualifiers frag_glsl_parse_qualifiers(glsl_parser *p);
/* Adds what the qualifiers say, apart from the storage, to what a variable has. */
void frag_glsl_qualify(const glsl_parser *p, glsl_variable *variable,
                       const glsl_qualifiers *qualifiers);

/* parse_type.c */
const glsl_type *frag_glsl_parse_type(glsl_parser *p, const glsl_qualifiers *qualifiers);
const glsl_type *frag_glsl_parse_brackets(glsl_parser *p, const glsl_type *element);
/* `block` is NULL for a struct. A block's members start as copies of it. */
const glsl_type *frag_glsl_parse_fields(glsl_parser *p, const char *name,
                                        const glsl_variable *block);
/* For an array with no size: one more than the largest number that indexes this name from here on.
 */
int64_t frag_glsl_indexed_length(glsl_parser *p, const char *name);
void frag_glsl_parse_precision(glsl_parser *p);

/* parse_declaration.c. Returns a GLSL_DECLARE for each local variable. */
bool frag_glsl_at_declaration(const glsl_parser *p);
glsl_statement *frag_glsl_parse_declaration(glsl_parser *p, const char *closing);
glsl_storage frag_glsl_storage(const glsl_parser *p, const glsl_qualifiers *qualifiers);

/* parse_interface.c: an interface block, from its name on. */
void frag_glsl_parse_interface(glsl_parser *p, const glsl_qualifiers *qualifiers);

/* check_variable.c. The first makes a variable, which has no name if the token is NULL. The second
 * brings it into scope, and returns it or the one that it declares again. */
glsl_variable *frag_glsl_new_variable(glsl_parser *p, const glsl_token *name, const glsl_type *type,
                                      glsl_storage storage);
glsl_variable *frag_glsl_declare_variable(glsl_parser *p, glsl_variable *variable);
void frag_glsl_initialize(glsl_parser *p, glsl_variable *variable, glsl_expression *value);
void frag_glsl_check_interface(const glsl_parser *p, const glsl_variable *variable);

/* parse_function.c: from the name on. */
glsl_function *frag_glsl_parse_function(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                        const glsl_type *result);

/* parse_subroutine.c: the rest of a declaration with this qualifier. */
void frag_glsl_parse_subroutine(glsl_parser *p, const glsl_qualifiers *qualifiers);

/* parse_statement.c: { ... }, in the current scope. */
glsl_statement *frag_glsl_parse_block(glsl_parser *p);
glsl_statement *frag_glsl_statement(glsl_parser *p, glsl_statement_kind kind, glsl_place at);

/* scope.c */
void frag_glsl_open_scope(glsl_parser *p);
void frag_glsl_close_scope(glsl_parser *p);
glsl_symbol *frag_glsl_bind(glsl_parser *p, const char *name, glsl_symbol_kind kind);
void frag_glsl_bind_words(glsl_parser *p, const char *list, glsl_symbol_kind kind, bool reserved);
glsl_symbol *frag_glsl_declare(glsl_parser *p, const glsl_token *name, glsl_symbol_kind kind);
_Noreturn void frag_glsl_undeclared(const glsl_parser *p, const glsl_token *name);

/* types.c. An array of length 0 is unsized. */
void frag_glsl_bind_types(glsl_parser *p);
const glsl_type *frag_glsl_array(glsl_parser *p, glsl_place at, const glsl_type *element,
                                 int64_t length);
static inline bool glsl_is_unsized(const glsl_type *type) {
    return type->base == GLSL_ARRAY && type->size == 0;
}
/* `type`, with the lengths that it lacks taken from `model`. */
const glsl_type *frag_glsl_sized_like(glsl_parser *p, glsl_place at, const glsl_type *type,
                                      const glsl_type *model);
/* The sampler that stands for one of Vulkan's types such as texture2D, or NULL. */
const glsl_type *frag_glsl_texture_type(const char *name);

/* check.c */
glsl_expression *frag_glsl_node(glsl_parser *p, glsl_expression_kind kind, const glsl_type *type,
                                glsl_place at, int count, glsl_expression **operands);
glsl_expression *frag_glsl_literal(glsl_parser *p, glsl_place at, glsl_base base, glsl_value value);
const glsl_value *frag_glsl_values(glsl_parser *p, const glsl_expression *constant);
/* Each turns a node into a GLSL_CONSTANT; the second only if all its operands are such. */
glsl_expression *frag_glsl_fold(glsl_parser *p, glsl_expression *constant);
glsl_expression *frag_glsl_fold_literals(glsl_parser *p, glsl_expression *node);
bool frag_glsl_converts(const glsl_parser *p, const glsl_type *from, const glsl_type *to);
glsl_expression *frag_glsl_convert(glsl_parser *p, glsl_expression *value, glsl_base base);
glsl_expression *frag_glsl_coerce(glsl_parser *p, glsl_expression *value, const glsl_type *type,
                                  const char *what);
void frag_glsl_check_target(glsl_parser *p, const glsl_expression *target);
enum { GLSL_ALL_COMPONENTS = 0xf };
/* Adds some of a checked target's components to its variable's `written_components`. */
void frag_glsl_mark_written(const glsl_expression *target, unsigned components);
glsl_expression *frag_glsl_check_variable(glsl_parser *p, glsl_place at, glsl_variable *variable);
glsl_expression *frag_glsl_check_member(glsl_parser *p, glsl_expression *of,
                                        const glsl_token *name);
glsl_expression *frag_glsl_check_index(glsl_parser *p, glsl_expression *of, glsl_expression *index);

/* check_operator.c */
glsl_expression *frag_glsl_check_unary(glsl_parser *p, glsl_place at, char sign,
                                       glsl_expression *a);
glsl_expression *frag_glsl_check_binary(glsl_parser *p, glsl_place at, glsl_operator op,
                                        glsl_expression *a, glsl_expression *b);
glsl_expression *frag_glsl_check_assign(glsl_parser *p, glsl_place at, glsl_expression *a,
                                        glsl_expression *b);
glsl_expression *frag_glsl_check_update(glsl_parser *p, glsl_place at, glsl_operator op,
                                        glsl_expression *a, glsl_expression *b);
glsl_expression *frag_glsl_check_choice(glsl_parser *p, glsl_place at, glsl_expression *condition,
                                        glsl_expression *a, glsl_expression *b);

/* check_constructor.c */
glsl_expression *frag_glsl_check_constructor(glsl_parser *p, glsl_place at, const glsl_type *type,
                                             glsl_expressions arguments);

/* builtin_names.c */
void frag_glsl_bind_builtins(glsl_parser *p, glsl_tokens tokens);

/* desktop.c: declares those of desktop GLSL's variables that the text mentions. */
void frag_glsl_declare_desktop(glsl_parser *p);

/* check_call.c */
glsl_expression *frag_glsl_check_call(glsl_parser *p, const glsl_token *name,
                                      glsl_expressions arguments);

/* check_program.c: finds the entry, and orders the functions that it reaches. */
void frag_glsl_check_program(glsl_parser *p);

/* interface.c: the variables that every shader has. */
void frag_glsl_declare_interface(glsl_parser *p);
/* Defines a function that calls the entry and then shows what st_assert() found. Gives its name. */
const char *frag_glsl_show_asserts(glsl_parser *p);

/* roles.c */
bool frag_glsl_writes_color(const glsl_program *program);
void frag_glsl_assign_roles(glsl_program *program);

/* prelude.c. `tokens` may be NULL. The second gives the prelude's variable that a uniform, input or
 * output of the shader's stands for, or NULL. Call the third once the shader has been read. */
void frag_glsl_parse_prelude(glsl_parser *p, const glsl_token *tokens);
glsl_variable *frag_glsl_supplied_variable(const glsl_parser *p, const glsl_variable *declared);
void frag_glsl_count_prelude_uses(const glsl_program *program);

#endif
