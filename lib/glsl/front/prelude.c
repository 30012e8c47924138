/* A host's prelude: GLSL in a scope between the built-ins' and the shader's. The shader may use its
 * names without declaring them, declare them again, or hide them with its own. */
#include "glsl/front/parser.h"

/* The prelude's uses of a variable are kept apart from the shader's, so that a uniform that only
 * the prelude names becomes a parameter only if it is read. */
void frag_glsl_parse_prelude(glsl_parser *p, const glsl_token *tokens) {
    const int builtin_count = p->program->globals.count;
    frag_glsl_open_scope(p);
    if (!tokens) return;
    frag_glsl_parse_globals(p, tokens);
    for (int i = 0; i < p->program->globals.count; i++) {
        glsl_variable *variable = p->program->globals.items[i];
        variable->supplied = i >= builtin_count;
        variable->for_prelude = variable->used;
        variable->used = false;
    }
}

glsl_variable *frag_glsl_supplied_variable(const glsl_parser *p, const glsl_variable *declared) {
    const glsl_symbol *symbol = frag_glsl_word(p->words, GLSL_IDENTIFIER, declared->name)->symbol;
    if (p->scope != GLSL_GLOBAL_SCOPE || declared->storage < GLSL_UNIFORM || !symbol ||
        symbol->scope != GLSL_PRELUDE_SCOPE || symbol->kind != GLSL_IS_VARIABLE)
        return NULL;
    glsl_variable *supplied = symbol->variable;
    if (supplied->type != declared->type ||
        (supplied->storage == GLSL_OUTPUT) != (declared->storage == GLSL_OUTPUT))
        return NULL;
    supplied->used |= supplied->storage == GLSL_UNIFORM; /* a parameter, even if it is never read */
    return supplied;
}

void frag_glsl_count_prelude_uses(const glsl_program *program) {
    for (int i = 0; i < program->globals.count; i++) {
        glsl_variable *variable = program->globals.items[i];
        variable->for_prelude &= !variable->used;
        variable->used |= variable->for_prelude;
    }
}
