/* Prototypes and definitions of functions. */
#include "glsl/front/parser.h"

static glsl_variable *parse_parameter(glsl_parser *p) {
    glsl_qualifiers qualifiers = frag_glsl_parse_qualifiers(p);
    const glsl_type *type = frag_glsl_parse_type(p, &qualifiers);
    const glsl_token *name =
        p->token->word->kind == GLSL_IDENTIFIER ? frag_glsl_expect_name(p) : NULL;
    glsl_variable *parameter =
        frag_glsl_new_variable(p, name, frag_glsl_parse_brackets(p, type), GLSL_PARAMETER);
    frag_glsl_qualify(p, parameter, &qualifiers);
    frag_glsl_declare_variable(p, parameter);

    const char *direction = qualifiers.storage ? qualifiers.storage->word->text : "in";
    parameter->in = glsl_among(direction, "in|inout");
    parameter->out = glsl_among(direction, "out|inout");
    if (parameter->out ? parameter->read_only || type->opaque : !parameter->in)
        REFUSE(p, parameter->at, "this parameter cannot be '%s'", direction);
    return parameter;
}

static void parse_parameters(glsl_parser *p, glsl_function *function) {
    frag_glsl_expect(p, "(");
    if (glsl_is(p->token, "void") && glsl_is(p->token + 1, ")")) p->token++;
    if (glsl_accept(p, ")")) return;
    do {
        if (function->parameters.count == GLSL_MAX_PARAMETERS)
            GLSL_LIMIT(p->context, p->token->at, "past the limit of %d parameters",
                       GLSL_MAX_PARAMETERS);
        GLSL_PUSH(p->context, function->parameters, parse_parameter(p));
    } while (glsl_accept(p, ","));
    frag_glsl_expect(p, ")");
}

/* The symbol that holds the overloads of `name`. They join a built-in of that name. */
static glsl_symbol *overloads_of(glsl_parser *p, const glsl_token *name) {
    glsl_symbol *symbol = name->word->symbol;
    if (!glsl_names(name, GLSL_IS_FUNCTION)) return frag_glsl_declare(p, name, GLSL_IS_FUNCTION);
    if (symbol->scope == p->scope) return symbol;
    if (p->program->version == 300 && symbol->has_builtin)
        REFUSE(p, name->at, "'%s' is a built-in function in ES 3.00", name->word->text);
    glsl_symbol *own = frag_glsl_declare(p, name, GLSL_IS_FUNCTION);
    /* In ES 3.00 and before, the names of later functions are the shader's to use. */
    own->has_builtin =
        symbol->has_builtin && (!glsl_is_later(symbol->builtin) || p->program->version >= 310);
    own->builtin = symbol->builtin;
    return own;
}

static bool same_parameters(const glsl_function *a, const glsl_function *b) {
    for (int i = 0; i < a->parameters.count && i < b->parameters.count; i++)
        if (a->parameters.items[i]->type != b->parameters.items[i]->type) return false;
    return a->parameters.count == b->parameters.count;
}

static void check_agreement(glsl_parser *p, const glsl_function *earlier,
                            const glsl_function *later) {
    if (earlier->defined && later->defined)
        REFUSE(p, later->at, "'%s' is already defined for these parameters", later->name);
    if (p->program->version == 100 && !earlier->defined && !later->defined)
        REFUSE(p, later->at, "ES 1.00 allows only one prototype of '%s'", later->name);
    if (earlier->result != later->result)
        REFUSE(p, later->at, "'%s' was declared to return %s", later->name, earlier->result->name);
    for (int i = 0; i < later->parameters.count; i++) {
        const glsl_variable *a = earlier->parameters.items[i], *b = later->parameters.items[i];
        if (a->in != b->in || a->out != b->out)
            REFUSE(p, b->at, "this parameter was declared with another of in, out and inout");
    }
}

/* Returns the one object that all declarations of this overload share. */
static glsl_function *merge(glsl_parser *p, glsl_symbol *symbol, glsl_function *function) {
    for (int i = 0; i < symbol->overloads.count; i++) {
        glsl_function *earlier = symbol->overloads.items[i];
        if (!same_parameters(earlier, function)) continue;
        check_agreement(p, earlier, function);
        function->id = earlier->id;
        if (function->defined) *earlier = *function;
        return earlier;
    }
    if (symbol->overloads.count == GLSL_MAX_OVERLOADS)
        GLSL_LIMIT(p->context, function->at, "past the limit of %d overloads", GLSL_MAX_OVERLOADS);
    function->id = p->program->function_count++;
    GLSL_PUSH(p->context, symbol->overloads, function);
    return function;
}

static void parse_body(glsl_parser *p, glsl_function *function) {
    /* Only ES 3.00 stops the body from hiding a parameter. */
    bool own_scope = p->program->version != 300;
    if (own_scope) frag_glsl_open_scope(p);
    p->function = function;
    p->returns = false;
    function->body = frag_glsl_parse_block(p);
    if (!p->returns && function->result->base != GLSL_VOID)
        REFUSE(p, function->at, "'%s' must return %s, but has no 'return'", function->name,
               function->result->name);
    p->function = &p->globals;
    if (own_scope) frag_glsl_close_scope(p);
}

glsl_function *frag_glsl_parse_function(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                        const glsl_type *result) {
    const glsl_token *name = frag_glsl_expect_name(p);
    if (p->scope > GLSL_GLOBAL_SCOPE)
        REFUSE(p, name->at, "a function cannot be declared inside another; is a '}' missing?");
    if (result->opaque || glsl_is_unsized(result))
        REFUSE(p, name->at, "a function cannot return %s", result->name);
    glsl_symbol *symbol = overloads_of(p, name);
    glsl_function *function = GLSL_NEW(p->context, glsl_function, 1);
    *function = (glsl_function){name->word->text, result, .at = name->at,
                                .precise = qualifiers->precise != NULL};

    frag_glsl_open_scope(p);
    parse_parameters(p, function);
    function->defined = !glsl_accept(p, ";");
    glsl_function *shared = merge(p, symbol, function);
    if (function->defined) parse_body(p, shared);
    frag_glsl_close_scope(p);
    return shared;
}
