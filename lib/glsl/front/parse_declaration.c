/* Declarations of variables and uniform blocks. */
#include "glsl/front/parser.h"

bool frag_glsl_at_declaration(const glsl_parser *p) {
    const glsl_token *token = p->token;
    if (glsl_names(token, GLSL_IS_QUALIFIER) || glsl_is(token, "struct") ||
        glsl_is(token, "precision"))
        return true;
    if (!glsl_names(token++, GLSL_IS_TYPE)) return false;
    /* float[2](...) starts an expression. */
    for (int depth = 0; (depth || glsl_is(token, "[")) && token->word->kind != GLSL_END; token++)
        depth += glsl_is(token, "[") - glsl_is(token, "]");
    return !glsl_is(token, "(");
}

glsl_variable *frag_glsl_new_variable(glsl_parser *p, const glsl_token *name, const glsl_type *type,
                                      glsl_storage storage) {
    glsl_place at = name ? name->at : p->token[-1].at;
    if (type->base == GLSL_VOID) REFUSE(p, at, "a variable cannot be void");
    if (glsl_is_unsized(type)) REFUSE(p, at, "this array needs a size");
    if (type->opaque && storage != GLSL_UNIFORM && storage != GLSL_PARAMETER)
        REFUSE(p, at, "a sampler must be a uniform or a parameter");
    glsl_variable *variable = GLSL_NEW(p->context, glsl_variable, 1);
    *variable = (glsl_variable){name ? name->word->text : "",
                                type,
                                at,
                                p->program->variable_count++,
                                storage,
                                .location = -1,
                                .read_only = storage == GLSL_UNIFORM || storage == GLSL_INPUT};
    if (name) frag_glsl_declare(p, name, GLSL_IS_VARIABLE)->variable = variable;
    if (storage >= GLSL_GLOBAL) GLSL_PUSH(p->context, p->program->globals, variable);
    return variable;
}

static glsl_storage storage_of(const glsl_parser *p, const glsl_qualifiers *qualifiers) {
    const glsl_token *said = qualifiers->storage;
    bool global = p->scope <= GLSL_GLOBAL_SCOPE, vertex = p->program->stage == GLSL_VERTEX_STAGE;
    if (!said) return global ? GLSL_GLOBAL : GLSL_LOCAL;
    if (!vertex && glsl_is(said, "attribute"))
        GLSL_ERROR(frag_glsl_hinting(p->context, FRAG_HINT_VERTEX_SHADER), said->at,
                   "only a vertex shader has attributes");
    if (!global || qualifiers->constant || glsl_is(said, "inout"))
        REFUSE(p, said->at, "'%s' cannot be used here", said->word->text);
    if (glsl_is(said, "uniform")) return GLSL_UNIFORM;
    if (glsl_is(said, "varying")) return vertex ? GLSL_OUTPUT : GLSL_INPUT;
    if (!glsl_is(said, "attribute")) frag_glsl_needs_300(p, said->at, "a global 'in' or 'out'");
    return glsl_is(said, "out") ? GLSL_OUTPUT : GLSL_INPUT;
}

static bool holds(const glsl_type *type, glsl_base base) {
    if (type->base == GLSL_ARRAY) return holds(type->element, base);
    for (int i = 0; i < type->length; i++)
        if (holds(type->fields[i].type, base)) return true;
    return type->base == base;
}

static void check_interface(const glsl_parser *p, const glsl_variable *variable) {
    const glsl_type *type = variable->type;
    bool varying = (variable->storage == GLSL_INPUT) == (p->program->stage == GLSL_FRAGMENT_STAGE);
    const glsl_type *item = type->base == GLSL_ARRAY ? type->element : type;
    bool fits = varying                           ? type->depth <= 1 && !holds(type, GLSL_BOOL)
                : variable->storage == GLSL_INPUT ? type->rows && type->base != GLSL_BOOL
                                                  : item->columns == 1 && item->base != GLSL_BOOL;
    if (!fits) REFUSE(p, variable->at, "an input or output here cannot be %s", type->name);
    if (varying && !variable->flat && (holds(type, GLSL_INT) || holds(type, GLSL_UINT)))
        REFUSE(p, variable->at, "integers cannot be interpolated; declare '%s' flat",
               variable->name);
}

static bool reads_input(const glsl_expression *e) {
    for (int i = 0; i < e->count; i++)
        if (reads_input(e->operands[i])) return true;
    return e->kind == GLSL_VARIABLE && e->variable->storage == GLSL_INPUT;
}

/* ES 1.00 wants a constant for every global, but WebGL 1 also allows uniforms and other globals. */
static bool needs_constant(const glsl_parser *p, const glsl_variable *variable,
                           const glsl_expression *value) {
    if (variable->storage == GLSL_UNIFORM) return true;
    if (!p->strict) return false;
    if (variable->read_only) return true;
    return variable->storage == GLSL_GLOBAL &&
           (p->program->version == 300 || value->effects || reads_input(value));
}

static void initialize(glsl_parser *p, glsl_variable *variable, glsl_expression *value) {
    glsl_storage storage = variable->storage;
    if (storage == GLSL_INPUT || storage == GLSL_OUTPUT || (storage == GLSL_UNIFORM && p->strict))
        REFUSE(p, value->at, "'%s' cannot have an initializer", variable->name);
    if (variable->type->base == GLSL_ARRAY) frag_glsl_needs_300(p, value->at, "an array's value");
    value = frag_glsl_coerce(p, value, variable->type, "the initializer");

    bool is_const = variable->read_only && storage != GLSL_UNIFORM;
    if (!value->constant && needs_constant(p, variable, value))
        REFUSE(p, value->at, "the initializer of '%s' must be constant", variable->name);
    variable->initializer = storage == GLSL_UNIFORM ? frag_glsl_fold(p, value) : value;
    variable->constant = is_const && value->constant;
    if (variable->constant) variable->value = frag_glsl_values(p, value);
}

/* The name comes into sight only after its initializer. */
static glsl_variable *parse_variable(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                     const glsl_type *type) {
    const glsl_token *name = frag_glsl_expect_name(p);
    type = frag_glsl_parse_brackets(p, type);
    if (glsl_is(p->token, "=") && glsl_is(p->token + 1, "{"))
        REFUSE(p, p->token[1].at, "GLSL ES has no {...} initializers; write %s(...)", type->name);
    glsl_expression *value = glsl_accept(p, "=") ? frag_glsl_parse_assignment(p) : NULL;
    if (value && glsl_is_unsized(type) && value->type->base == GLSL_ARRAY)
        type = frag_glsl_array(p, name->at, type->element, value->type->length);
    if (qualifiers->constant && !value) REFUSE(p, name->at, "a constant needs a value");

    glsl_storage storage = storage_of(p, qualifiers);
    glsl_variable *variable = frag_glsl_new_variable(p, name, type, storage);
    variable->read_only |= qualifiers->constant != NULL;
    variable->location = qualifiers->location;
    variable->flat = qualifiers->interpolation && glsl_is(qualifiers->interpolation, "flat");
    if (value) initialize(p, variable, value);
    if (storage < GLSL_INPUT && qualifiers->interpolation)
        REFUSE(p, qualifiers->interpolation->at, "only an input or an output is interpolated");
    if (storage >= GLSL_INPUT && p->scope != GLSL_BUILTIN_SCOPE) check_interface(p, variable);
    return variable;
}

static void parse_uniform_block(glsl_parser *p) {
    const glsl_token *name = frag_glsl_expect_name(p);
    frag_glsl_needs_300(p, name->at, "a uniform block");
    const glsl_type *type = frag_glsl_parse_fields(p, name->word->text, true);
    if (type->opaque) REFUSE(p, name->at, "a uniform block cannot hold a sampler");
    if (!glsl_is(p->token, ";")) {
        name = frag_glsl_expect_name(p);
        frag_glsl_new_variable(p, name, frag_glsl_parse_brackets(p, type), GLSL_UNIFORM);
        return;
    }
    for (int i = 0; i < type->length; i++) {
        glsl_word *word = frag_glsl_word(p->words, GLSL_IDENTIFIER, type->fields[i].name);
        frag_glsl_new_variable(p, &(glsl_token){word, .at = name->at}, type->fields[i].type,
                               GLSL_UNIFORM);
    }
}

/* Reads a declaration that has qualifiers but no type, if this is one. */
static bool parse_untyped(glsl_parser *p, const glsl_qualifiers *qualifiers) {
    if (qualifiers->other && glsl_names(p->token, GLSL_IS_VARIABLE) && !qualifiers->storage) {
        do frag_glsl_expect_name(p); /* invariant gl_Position; */
        while (glsl_accept(p, ","));
        return true;
    }
    if (!qualifiers->storage || storage_of(p, qualifiers) != GLSL_UNIFORM) return false;
    if (glsl_is(p->token, ";")) return true; /* layout(std140) uniform; */
    if (p->token->word->kind != GLSL_IDENTIFIER || glsl_is(p->token, "struct") ||
        !glsl_is(p->token + 1, "{"))
        return false;
    parse_uniform_block(p);
    return true;
}

static glsl_statement *parse_variables(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                       const glsl_type *type) {
    glsl_statement *first = NULL, **last = &first;
    if (glsl_is(p->token, ";")) return NULL;
    glsl_accept(p, ","); /* the grammar allows `float, x;` */
    do {
        *last = frag_glsl_statement(p, GLSL_DECLARE, p->token->at);
        (*last)->variable = parse_variable(p, qualifiers, type);
        last = &(*last)->next;
    } while (glsl_accept(p, ","));
    return first;
}

glsl_statement *frag_glsl_parse_declaration(glsl_parser *p, const char *closing) {
    glsl_statement *declared = NULL;
    bool precision = glsl_accept(p, "precision");
    glsl_qualifiers qualifiers = precision ? (glsl_qualifiers){0} : frag_glsl_parse_qualifiers(p);
    if (precision) {
        frag_glsl_parse_precision(p);
    } else if (!parse_untyped(p, &qualifiers)) {
        const glsl_type *type = frag_glsl_parse_type(p, &qualifiers);
        if (p->token->word->kind == GLSL_IDENTIFIER && glsl_is(p->token + 1, "(")) {
            if (qualifiers.storage) REFUSE(p, qualifiers.storage->at, "a function cannot be this");
            frag_glsl_parse_function(p, type);
            return NULL;
        }
        declared = parse_variables(p, &qualifiers, type);
    }
    frag_glsl_expect(p, closing);
    return declared;
}
