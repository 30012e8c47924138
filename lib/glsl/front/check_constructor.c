/* vec3(...), Ray(...) and float[](...). */
#include "glsl/front/parser.h"

static void check_members(glsl_parser *p, glsl_place at, const glsl_type *type,
                          glsl_expressions arguments) {
    if (arguments.count != type->length)
        REFUSE(p, at, "%s takes %d value%s, not %d", type->name, type->length,
               type->length == 1 ? "" : "s", arguments.count);
    for (int i = 0; i < arguments.count; i++) {
        const glsl_type *member = type->fields ? type->fields[i].type : type->element;
        arguments.items[i] = frag_glsl_coerce(p, arguments.items[i], member, "this value");
    }
}

static glsl_expression *with_base(glsl_parser *p, glsl_expression *value, glsl_base base) {
    /* There are no integer matrices, and a vector can use only four of the components. */
    if (glsl_is_matrix(value->type) && base < GLSL_FLOAT)
        value = frag_glsl_node(p, GLSL_CONSTRUCT, frag_glsl_type(value->type->base, 4, 1),
                               value->at, 1, &value);
    return frag_glsl_convert(p, value, base);
}

static glsl_expression_kind check_components(glsl_parser *p, glsl_place at, const glsl_type *type,
                                             glsl_expressions arguments) {
    int given = 0;
    for (int i = 0; i < arguments.count; i++) {
        glsl_expression *argument = arguments.items[i];
        if (!argument->type->rows)
            REFUSE(p, argument->at, "%s cannot be made from %s", type->name, argument->type->name);
        if (given >= type->size)
            REFUSE(p, argument->at, "%s has all its components before this one", type->name);
        if (glsl_is_matrix(type) && glsl_is_matrix(argument->type)) {
            if (arguments.count == 1) return GLSL_RESIZE;
            REFUSE(p, argument->at, "a matrix that makes another must be the only argument");
        }
        given += argument->type->size;
        arguments.items[i] = with_base(p, argument, type->base);
    }
    if (given >= type->size) return GLSL_CONSTRUCT;
    if (given == 1) return GLSL_SPLAT;
    REFUSE(p, at, "%s needs %d components, but has %d here", type->name, type->size, given);
}

/* Vulkan's sampler2D(texture, sampler). The texture has its own filter and wrap. */
static bool joins_sampler(const glsl_type *type, glsl_expressions arguments) {
    if (type->base != GLSL_SAMPLER || arguments.count != 2) return false;
    const glsl_type *texture = arguments.items[0]->type, *sampler = arguments.items[1]->type;
    return texture->base == GLSL_SAMPLER && texture->form == type->form &&
           sampler->base == GLSL_HANDLE && !sampler->refusal;
}

glsl_expression *frag_glsl_check_constructor(glsl_parser *p, glsl_place at, const glsl_type *type,
                                             glsl_expressions arguments) {
    if (joins_sampler(type, arguments))
        return frag_glsl_node(p, GLSL_CONSTRUCT, type, at, 2, arguments.items);
    if (type->opaque || type->base == GLSL_VOID) REFUSE(p, at, "%s has no constructor", type->name);
    if (arguments.count == 0) REFUSE(p, at, "%s() needs a value", type->name);
    if (type->base == GLSL_ARRAY) frag_glsl_needs_300(p, at, "an array's value");
    if (glsl_is_unsized(type))
        type = frag_glsl_array(p, at,
                               frag_glsl_sized_like(p, at, type->element, arguments.items[0]->type),
                               type->length ? type->length : arguments.count);

    glsl_expression_kind kind = GLSL_CONSTRUCT;
    if (type->rows)
        kind = check_components(p, at, type, arguments);
    else
        check_members(p, at, type, arguments);
    return frag_glsl_fold_literals(
        p, frag_glsl_node(p, kind, type, at, arguments.count, arguments.items));
}
