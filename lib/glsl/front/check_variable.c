/* The rules for variables: where they may be, what they may hold, and what they may start with. */
#include "glsl/front/parser.h"

glsl_variable *frag_glsl_new_variable(glsl_parser *p, const glsl_token *name, const glsl_type *type,
                                      glsl_storage storage) {
    glsl_variable *variable = GLSL_NEW(p->context, glsl_variable, 1);
    *variable = (glsl_variable){name ? name->word->text : "",
                                type,
                                name ? name->at : p->token[-1].at,
                                p->program->variable_count++,
                                storage,
                                .location = -1,
                                .read_only = storage == GLSL_UNIFORM || storage == GLSL_INPUT};
    return variable;
}

/* On the desktop, `float a[];` has one element until an index asks for more. */
static void size_implicitly(glsl_parser *p, glsl_variable *variable) {
    const glsl_type *element = variable->type->element;
    if (p->strict || variable->storage == GLSL_PARAMETER || glsl_is_unsized(element))
        REFUSE(p, variable->at, "this array needs a size");
    variable->type = frag_glsl_array(p, variable->at, element, 1);
    variable->implicit = true;
}

/* A built-in input or output may be declared again with qualifiers, and an array with its size. */
static bool declares_again(const glsl_parser *p, const glsl_symbol *symbol,
                           const glsl_variable *variable) {
    if (p->strict || !symbol || symbol->kind != GLSL_IS_VARIABLE) return false;
    const glsl_variable *earlier = symbol->variable;
    if (symbol->scope == p->scope)
        return earlier->implicit && !variable->implicit && earlier->storage == variable->storage;
    return p->scope == GLSL_GLOBAL_SCOPE && variable->storage >= GLSL_INPUT &&
           glsl_is_builtin_name(variable->name);
}

static glsl_variable *merge(const glsl_parser *p, glsl_variable *earlier,
                            const glsl_variable *later) {
    const glsl_type *type = later->type;
    bool sizes = earlier->implicit && type->element == earlier->type->element &&
                 (later->implicit || type->length >= earlier->type->length);
    if (type != earlier->type && !sizes)
        REFUSE(p, later->at, "'%s' is %s, not %s", later->name, earlier->type->name, type->name);
    if (!later->implicit) earlier->type = type, earlier->implicit = false;
    earlier->at = later->at;
    if (strcmp(later->name, "gl_ClipDistance") != 0)
        earlier->flat = later->flat, earlier->noperspective = later->noperspective;
    earlier->upper_left = later->upper_left, earlier->whole_center = later->whole_center;
    earlier->precise |= later->precise;
    return earlier;
}

glsl_variable *frag_glsl_declare_variable(glsl_parser *p, glsl_variable *variable) {
    glsl_storage storage = variable->storage;
    if (variable->type->base == GLSL_VOID) REFUSE(p, variable->at, "a variable cannot be void");
    if (variable->type->opaque && storage != GLSL_UNIFORM && storage != GLSL_PARAMETER)
        REFUSE(p, variable->at, "a sampler must be a uniform or a parameter");
    if (!variable->refusal && storage >= GLSL_GLOBAL) variable->refusal = variable->type->refusal;
    if (glsl_is_unsized(variable->type) && !p->in_buffer) size_implicitly(p, variable);
    if (!*variable->name) return variable;

    glsl_token name = {frag_glsl_word(p->words, GLSL_IDENTIFIER, variable->name),
                       .at = variable->at};
    if (declares_again(p, name.word->symbol, variable))
        return merge(p, name.word->symbol->variable, variable);
    frag_glsl_declare(p, &name, GLSL_IS_VARIABLE)->variable = variable;
    if (storage >= GLSL_GLOBAL && !variable->refusal)
        GLSL_PUSH(p->context, p->program->globals, variable);
    return variable;
}

static bool holds(const glsl_type *type, glsl_base base) {
    type = glsl_item(type);
    for (int i = 0; i < type->length; i++)
        if (holds(type->fields[i].type, base)) return true;
    return type->base == base;
}

static bool fits_interface(const glsl_parser *p, const glsl_variable *variable, bool varying) {
    const glsl_type *type = variable->type, *item = glsl_item(type);
    if (holds(type, GLSL_BOOL)) return false;
    if (varying) return type->depth <= 1 || !p->strict;
    if (variable->storage == GLSL_INPUT) return p->strict ? type->rows : item->rows;
    return item->columns == 1;
}

void frag_glsl_check_interface(const glsl_parser *p, const glsl_variable *variable) {
    if (variable->storage < GLSL_INPUT || glsl_is_builtin_name(variable->name)) return;
    const glsl_type *type = variable->type;
    bool fragment = p->program->stage == GLSL_FRAGMENT_STAGE;
    bool varying = (variable->storage == GLSL_INPUT) == fragment;
    if (!fits_interface(p, variable, varying))
        REFUSE(p, variable->at, "an input or output here cannot be %s", type->name);
    if (varying && (fragment || p->strict) && !variable->flat &&
        (holds(type, GLSL_INT) || holds(type, GLSL_UINT)))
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

void frag_glsl_initialize(glsl_parser *p, glsl_variable *variable, glsl_expression *value) {
    glsl_storage storage = variable->storage;
    if (storage == GLSL_INPUT || storage == GLSL_OUTPUT || (storage == GLSL_UNIFORM && p->strict))
        REFUSE(p, value->at, "'%s' cannot have an initializer", variable->name);
    if (variable->type->base == GLSL_ARRAY) frag_glsl_needs_300(p, value->at, "an array's value");
    value = frag_glsl_coerce(p, value, variable->type, "the initializer");
    if (variable->refusal) return;

    bool is_const = variable->read_only && storage != GLSL_UNIFORM;
    if (!value->constant && needs_constant(p, variable, value))
        REFUSE(p, value->at, "the initializer of '%s' must be constant", variable->name);
    variable->initializer = storage == GLSL_UNIFORM ? frag_glsl_fold(p, value) : value;
    variable->constant = is_const && value->constant;
    if (variable->constant) variable->value = frag_glsl_values(p, value);
}
