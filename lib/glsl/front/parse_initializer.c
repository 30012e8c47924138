/* Initializers. A list in braces is a constructor whose type comes from the declaration. */
#include "glsl/front/parser.h"

static glsl_expression *parse_list(glsl_parser *p, glsl_place at, const glsl_type *type) {
    if (!type->fields && (!type->element || type->opaque))
        REFUSE(p, at, "%s has no parts to list in braces", type->name);
    int wanted = glsl_length(type); /* 0 if the list is to say */
    glsl_expressions items = {0};
    do {
        if (items.count && glsl_is(p->token, "}")) break;
        if (wanted && items.count == wanted)
            REFUSE(p, p->token->at, "%s has all its %d values before this one", type->name, wanted);
        const glsl_type *part = type->fields ? type->fields[items.count].type : type->element;
        glsl_expression *item = frag_glsl_parse_initializer(p, part);
        if (type->rows) item = frag_glsl_coerce(p, item, part, "this value");
        GLSL_PUSH(p->context, items, item);
    } while (glsl_accept(p, ","));
    frag_glsl_expect(p, "}");
    if (items.count < wanted)
        REFUSE(p, at, "%s takes %d values, not %d", type->name, wanted, items.count);
    return frag_glsl_check_constructor(p, at, type, items);
}

glsl_expression *frag_glsl_parse_initializer(glsl_parser *p, const glsl_type *type) {
    glsl_place at = p->token->at;
    if (!glsl_accept(p, "{")) return frag_glsl_parse_assignment(p);
    if (p->strict) REFUSE(p, at, "GLSL ES has no {...} initializers; write %s(...)", type->name);
    frag_glsl_nest(p);
    glsl_expression *value = parse_list(p, at, type);
    p->nesting--;
    return value;
}
