/* Declarations. */
#include "glsl/front/parser.h"

bool frag_glsl_at_declaration(const glsl_parser *p) {
    const glsl_token *token = p->token;
    if (glsl_is(token, "nonuniformEXT") && glsl_is(token + 1, "(")) return false;
    if (glsl_names(token, GLSL_IS_QUALIFIER) || glsl_is(token, "struct") ||
        glsl_is(token, "precision"))
        return true;
    if (!glsl_names(token++, GLSL_IS_TYPE)) return false;
    /* float[2](...) starts an expression. */
    for (int depth = 0; (depth || glsl_is(token, "[")) && token->word->kind != GLSL_END; token++)
        depth += glsl_is(token, "[") - glsl_is(token, "]");
    return !glsl_is(token, "(");
}

glsl_storage frag_glsl_storage(const glsl_parser *p, const glsl_qualifiers *qualifiers) {
    const glsl_token *said = qualifiers->storage;
    bool global = p->scope <= GLSL_GLOBAL_SCOPE, vertex = p->program->stage == GLSL_VERTEX_STAGE;
    if (!said) return global ? GLSL_GLOBAL : GLSL_LOCAL;
    if (!vertex && glsl_is(said, "attribute"))
        GLSL_ERROR(frag_glsl_hinting(p->context, FRAG_HINT_VERTEX_SHADER), said->at,
                   "only a vertex shader has attributes");
    /* NVIDIA's compiler takes `const uniform` for a uniform. */
    bool clashes = qualifiers->constant && (p->strict || !glsl_is(said, "uniform"));
    if (!global || clashes || glsl_is(said, "inout"))
        REFUSE(p, said->at, "'%s' cannot be used here", said->word->text);
    if (glsl_is(said, "uniform")) return GLSL_UNIFORM;
    if (glsl_is(said, "buffer")) return GLSL_GLOBAL;
    if (glsl_is(said, "varying")) return vertex ? GLSL_OUTPUT : GLSL_INPUT;
    if (!glsl_is(said, "attribute")) frag_glsl_needs_300(p, said->at, "a global 'in' or 'out'");
    return glsl_is(said, "out") ? GLSL_OUTPUT : GLSL_INPUT;
}

/* An array that was first declared with no size has been in use since, so this is an assignment. */
static glsl_statement *initialize_late(glsl_parser *p, glsl_variable *array,
                                       glsl_expression *value) {
    if (array->storage == GLSL_LOCAL) {
        glsl_statement *statement = frag_glsl_statement(p, GLSL_EVALUATE, value->at);
        statement->expression = frag_glsl_check_assign(
            p, value->at, frag_glsl_check_variable(p, array->at, array), value);
        return statement;
    }
    if (!value->constant || array->constant)
        REFUSE(p, value->at, "'%s' is declared earlier, so it cannot have this initializer",
               array->name);
    frag_glsl_initialize(p, array, value);
    return NULL;
}

/* The name comes into scope only after its initializer. NULL if there is nothing to run. */
static glsl_statement *parse_variable(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                      const glsl_type *type) {
    const glsl_token *name = frag_glsl_expect_name(p);
    type = frag_glsl_parse_brackets(p, type);
    glsl_expression *value = glsl_accept(p, "=") ? frag_glsl_parse_initializer(p, type) : NULL;
    if (value) type = frag_glsl_sized_like(p, name->at, type, value->type);
    if (qualifiers->constant && !value) REFUSE(p, name->at, "a constant needs a value");
    if (qualifiers->storage && glsl_is(qualifiers->storage, "buffer"))
        REFUSE(p, qualifiers->storage->at, "only a block can be a buffer");

    glsl_variable *variable =
        frag_glsl_new_variable(p, name, type, frag_glsl_storage(p, qualifiers));
    frag_glsl_qualify(p, variable, qualifiers);
    if (!value && frag_glsl_supplied_variable(p, variable)) return NULL;
    glsl_variable *declared = frag_glsl_declare_variable(p, variable);
    if (declared != variable) return value ? initialize_late(p, declared, value) : NULL;
    if (value) frag_glsl_initialize(p, variable, value);
    frag_glsl_check_interface(p, variable);
    glsl_statement *statement = frag_glsl_statement(p, GLSL_DECLARE, name->at);
    statement->variable = variable;
    return statement;
}

/* `invariant gl_Position;` or `layout(constant_id = 1) gl_MaxClipDistances;` */
static void parse_qualified_names(glsl_parser *p, const glsl_qualifiers *qualifiers) {
    do {
        if (!glsl_names(p->token, GLSL_IS_VARIABLE)) frag_glsl_expected(p, "a variable");
        p->token++->word->symbol->variable->precise |= qualifiers->precise != NULL;
    } while (glsl_accept(p, ","));
}

/* Reads a declaration that has qualifiers but no type, if this is one. */
static bool parse_untyped(glsl_parser *p, const glsl_qualifiers *qualifiers) {
    if (!qualifiers->storage) {
        bool qualifies =
            qualifiers->other || qualifiers->precise || (qualifiers->layout && !p->strict);
        if (!qualifies || !glsl_names(p->token, GLSL_IS_VARIABLE)) return false;
        parse_qualified_names(p, qualifiers);
        return true;
    }
    glsl_storage storage = frag_glsl_storage(p, qualifiers);
    if (glsl_is(p->token, ";")) return storage == GLSL_UNIFORM || !p->strict; /* layout(...) in; */
    if (p->token->word->kind != GLSL_IDENTIFIER || glsl_is(p->token, "struct") ||
        !glsl_is(p->token + 1, "{"))
        return false;
    frag_glsl_parse_interface(p, qualifiers);
    return true;
}

static glsl_statement *parse_variables(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                       const glsl_type *type) {
    glsl_statement *first = NULL, **last = &first;
    if (glsl_is(p->token, ";")) return NULL;
    glsl_accept(p, ","); /* the grammar allows `float, x;` */
    do {
        *last = parse_variable(p, qualifiers, type);
        if (*last) last = &(*last)->next;
    } while (glsl_accept(p, ","));
    return first;
}

glsl_statement *frag_glsl_parse_declaration(glsl_parser *p, const char *closing) {
    glsl_statement *declared = NULL;
    bool precision = glsl_accept(p, "precision");
    glsl_qualifiers qualifiers = precision ? (glsl_qualifiers){0} : frag_glsl_parse_qualifiers(p);
    if (precision) {
        frag_glsl_parse_precision(p);
    } else if (qualifiers.subroutine) {
        frag_glsl_parse_subroutine(p, &qualifiers);
        return NULL;
    } else if (!parse_untyped(p, &qualifiers)) {
        const glsl_type *type = frag_glsl_parse_type(p, &qualifiers);
        if (p->token->word->kind == GLSL_IDENTIFIER && glsl_is(p->token + 1, "(")) {
            if (qualifiers.storage)
                REFUSE(p, qualifiers.storage->at, "a function cannot be '%s'",
                       qualifiers.storage->word->text);
            frag_glsl_parse_function(p, &qualifiers, type);
            return NULL;
        }
        declared = parse_variables(p, &qualifiers, type);
    }
    frag_glsl_expect(p, closing);
    return declared;
}
