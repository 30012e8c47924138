/* Subroutines. A subroutine uniform is an int, the index of a function. A subroutine type becomes a
 * function that takes such an index before its own parameters, and calls the one that has it. */
#include "glsl/front/parser.h"

static glsl_word *dispatcher_of(const glsl_parser *p, const glsl_token *name) {
    const glsl_symbol *symbol = name->word->symbol;
    if (!glsl_names(name, GLSL_IS_KEYWORD) || !symbol->dispatcher)
        REFUSE(p, name->at, "'%s' is not a subroutine type", name->word->text);
    return symbol->dispatcher;
}

static void declare_type(glsl_parser *p, const glsl_token *name, glsl_function *function) {
    glsl_symbol *symbol = name->word->symbol;
    GLSL_PUSH(p->context, function->parameters, NULL);
    glsl_variable **parameters = function->parameters.items;
    for (int i = function->parameters.count - 1; i > 0; i--) parameters[i] = parameters[i - 1];
    parameters[0] = frag_glsl_new_variable(p, NULL, glsl_scalar(GLSL_INT), GLSL_PARAMETER);
    parameters[0]->in = true;

    /* The function moves to a word that no token can spell. */
    const char *hidden = frag_glsl_format(p->context, "subroutine %s", function->name);
    glsl_word *dispatcher = frag_glsl_word(p->words, GLSL_STRAY, hidden);
    dispatcher->symbol = GLSL_NEW(p->context, glsl_symbol, 1);
    dispatcher->symbol->overloads = symbol->overloads;
    symbol->kind = GLSL_IS_KEYWORD;
    symbol->overloads.count = 0;
    symbol->dispatcher = dispatcher;
}

static bool implements(const glsl_function *function, const glsl_function *type) {
    if (function->parameters.count + 1 != type->parameters.count) return false;
    for (int i = 0; i < function->parameters.count; i++) {
        const glsl_variable *a = function->parameters.items[i], *b = type->parameters.items[i + 1];
        if (a->type != b->type || a->in != b->in || a->out != b->out) return false;
    }
    return function->result == type->result;
}

/* return NAME(the type's parameters); */
static glsl_statement *forward(glsl_parser *p, glsl_function *type, const glsl_token *name) {
    glsl_expressions arguments = {0};
    for (int i = 1; i < type->parameters.count; i++)
        GLSL_PUSH(p->context, arguments,
                  frag_glsl_check_variable(p, name->at, type->parameters.items[i]));
    glsl_statement *statement = frag_glsl_statement(p, GLSL_RETURN, name->at);
    p->function = type;
    statement->expression = frag_glsl_check_call(p, name, arguments);
    p->function = &p->globals;
    return statement;
}

/* The first function of a type also serves any index that no other has. */
static void add_choice(glsl_parser *p, glsl_function *type, const glsl_token *name, int index) {
    glsl_statement *choice = forward(p, type, name);
    if (type->defined) {
        glsl_statement *test = frag_glsl_statement(p, GLSL_IF, name->at);
        test->expression = frag_glsl_check_binary(
            p, name->at, GLSL_EQUAL,
            frag_glsl_check_variable(p, name->at, type->parameters.items[0]),
            frag_glsl_literal(p, name->at, GLSL_INT, (glsl_value){.i = index}));
        test->body = choice, test->next = type->body;
        choice = test;
    }
    type->body = choice;
    type->defined = true;
}

/* One that states no index gets its number in the file, or the next that has not been stated. */
static int choose_index(glsl_parser *p, int stated) {
    if (stated >= 0) p->index_taken[stated] = true;
    while (stated < 0 && p->next_index <= GLSL_MAX_SUBROUTINE_INDEX &&
           p->index_taken[p->next_index])
        p->next_index++;
    const int number = p->next_index++;
    return stated < 0 ? number : stated;
}

static void parse_uniforms(glsl_parser *p, const glsl_qualifiers *qualifiers) {
    glsl_word *dispatcher = dispatcher_of(p, p->token);
    p->token++;
    const glsl_type *type = frag_glsl_parse_brackets(p, glsl_scalar(GLSL_INT));
    if (frag_glsl_storage(p, qualifiers) != GLSL_UNIFORM)
        REFUSE(p, qualifiers->storage->at, "a subroutine variable must be a uniform");
    do {
        const glsl_token *name = frag_glsl_expect_name(p);
        frag_glsl_declare_variable(
            p, frag_glsl_new_variable(p, name, frag_glsl_parse_brackets(p, type), GLSL_UNIFORM));
        name->word->symbol->dispatcher = dispatcher;
    } while (glsl_accept(p, ","));
    frag_glsl_expect(p, ";");
}

void frag_glsl_parse_subroutine(glsl_parser *p, const glsl_qualifiers *qualifiers) {
    if (qualifiers->storage) {
        parse_uniforms(p, qualifiers);
        return;
    }
    const glsl_type *result = frag_glsl_parse_type(p, qualifiers);
    const glsl_token *name = p->token, *listed = qualifiers->subroutine + 1;
    const bool is_new = !name->word->symbol || name->word->symbol->scope < p->scope;
    glsl_function *function = frag_glsl_parse_function(p, qualifiers, result);
    if (!glsl_is(listed, "(")) {
        if (function->defined || !is_new)
            REFUSE(p, name->at, "a subroutine type has no body, and a name of its own");
        declare_type(p, name, function);
        return;
    }
    if (!function->defined) REFUSE(p, name->at, "a subroutine needs its body here");
    const int index = choose_index(p, qualifiers->index);
    for (; !glsl_is(listed, ")"); listed += 2) {
        glsl_function *type = dispatcher_of(p, listed + 1)->symbol->overloads.items[0];
        if (!implements(function, type))
            REFUSE(p, name->at, "'%s' does not have the form of '%s'", function->name, type->name);
        add_choice(p, type, name, index);
    }
}
