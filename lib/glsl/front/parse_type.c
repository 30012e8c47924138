/* Types and structs. Precision is checked, and then all is computed as highp. */
#include "glsl/front/parser.h"

#include "core/util.h"

static const glsl_type *parse_type_name(glsl_parser *p) {
    const glsl_token *name = p->token;
    const glsl_symbol *symbol = name->word->symbol;
    const glsl_type *type = glsl_names(name, GLSL_IS_TYPE) ? symbol->type : NULL;
    /* Vulkan's texture2D is a type here, and still a function in an expression. */
    if (!type && !p->strict) type = frag_glsl_texture_type(name->word->text);
    if (!type && !symbol && name->word->kind == GLSL_IDENTIFIER) frag_glsl_undeclared(p, name);
    if (!type) frag_glsl_expected(p, "a type");
    p->token++;
    return type;
}

static void require_precision_type(const glsl_parser *p, glsl_place at, const glsl_type *type) {
    if (type->base < GLSL_INT || type->base > GLSL_HANDLE)
        REFUSE(p, at, "%s cannot have a precision", type->name);
}

void frag_glsl_parse_precision(glsl_parser *p) {
    if (!glsl_among(p->token->word->text, "lowp|mediump|highp"))
        frag_glsl_expected(p, "lowp, mediump or highp");
    p->token++;
    const glsl_place at = p->token->at;
    const glsl_type *type = parse_type_name(p);
    require_precision_type(p, at, type);
    if (type->size > 1) REFUSE(p, at, "expected float, int or a sampler, not '%s'", type->name);
    if (type->base == GLSL_FLOAT) frag_glsl_bind(p, GLSL_FLOAT_PRECISION, GLSL_IS_KEYWORD);
}

static void check_precision(glsl_parser *p, glsl_place at, const glsl_type *type,
                            const glsl_qualifiers *qualifiers) {
    if (qualifiers->precision)
        require_precision_type(p, qualifiers->precision->at, type);
    else if (p->strict && p->program->stage == GLSL_FRAGMENT_STAGE && type->base == GLSL_FLOAT &&
             !frag_glsl_word(p->words, GLSL_IDENTIFIER, GLSL_FLOAT_PRECISION)->symbol)
        REFUSE(p, at, "%s has no precision here; put 'precision highp float;' before it",
               type->name);
}

/* The first pair of brackets is the outermost array. */
const glsl_type *frag_glsl_parse_brackets(glsl_parser *p, const glsl_type *element) {
    if (!glsl_accept(p, "[")) return element;
    glsl_place at = p->token->at;
    int64_t length = 0;
    if (!glsl_is(p->token, "]")) {
        const glsl_expression *size = frag_glsl_parse_integer(p, "an array's size");
        length = size->type->base == GLSL_INT ? size->values->i : (int64_t)size->values->u;
        if (length <= 0) REFUSE(p, at, "an array's size must be above zero");
    }
    frag_glsl_expect(p, "]");
    frag_glsl_nest(p);
    element = frag_glsl_parse_brackets(p, element);
    p->nesting--;
    /* A storage buffer is never read, so a large array in one counts as unsized and meets no limit.
     */
    if (p->in_buffer && length * element->size > GLSL_MAX_SCALARS / GLSL_MAX_PARAMETERS) length = 0;
    return frag_glsl_array(p, at, element, length);
}

typedef GLSL_LIST(glsl_field) field_list;

int64_t frag_glsl_indexed_length(glsl_parser *p, const char *name) {
    if (++p->lookaheads > GLSL_MAX_NESTING)
        GLSL_LIMIT(p->context, p->token[-1].at,
                   "past the limit of %d arrays that need a size here; give them one",
                   GLSL_MAX_NESTING);
    int64_t length = 1;
    for (const glsl_token *t = p->token; t->word->kind != GLSL_END; t++) {
        glsl_value index;
        if (t->word->text == name && glsl_is(t + 1, "[") && t[2].word->kind == GLSL_NUMBER &&
            frag_glsl_number(p->context, t + 2, &index) < GLSL_FLOAT && index.u >= length)
            length = (int64_t)index.u + 1;
    }
    return length;
}

static glsl_field *add_field(glsl_parser *p, glsl_type *owner, field_list *fields,
                             const glsl_type *base) {
    const glsl_token *name = frag_glsl_expect_name(p);
    const glsl_type *type = frag_glsl_parse_brackets(p, base);
    /* The offsets of later members depend on its size, so look ahead for that now. */
    if (glsl_is_unsized(type) && owner->block && !p->strict && !p->in_buffer &&
        !glsl_is_builtin_name(name->word->text))
        type = frag_glsl_array(p, name->at, type->element,
                               frag_glsl_indexed_length(p, name->word->text));
    if (type->base == GLSL_VOID || (glsl_is_unsized(type) && (!owner->block || p->strict)))
        REFUSE(p, name->at, "a field cannot be %s", type->name);
    for (int i = 0; i < fields->count; i++)
        if (fields->items[i].name == name->word->text)
            REFUSE(p, name->at, "two fields are called '%s'", name->word->text);
    GLSL_PUSH(p->context, *fields, (glsl_field){name->word->text, type, .offset = owner->size});
    owner->size += type->size;
    owner->opaque |= type->opaque;
    owner->depth = frag_int_max(owner->depth, type->depth + 1);
    if (owner->size > GLSL_MAX_SCALARS || fields->count > GLSL_MAX_PARAMETERS ||
        owner->depth > GLSL_MAX_NESTING)
        GLSL_LIMIT(p->context, name->at,
                   "past a struct's limits of %d scalars, %d fields and %d levels",
                   GLSL_MAX_SCALARS, GLSL_MAX_PARAMETERS, GLSL_MAX_NESTING);
    return &fields->items[fields->count - 1];
}

static glsl_variable *new_member(glsl_parser *p, const glsl_variable *block,
                                 const glsl_field *field, glsl_place at,
                                 const glsl_qualifiers *qualifiers) {
    glsl_variable *member = GLSL_NEW(p->context, glsl_variable, 1);
    *member = *block;
    member->name = field->name, member->type = field->type, member->at = at;
    member->id = p->program->variable_count++;
    frag_glsl_qualify(p, member, qualifiers);
    return member;
}

static void check_field_qualifiers(const glsl_parser *p, const glsl_qualifiers *qualifiers,
                                   const glsl_variable *block) {
    const glsl_token *said = qualifiers->constant ? qualifiers->constant : qualifiers->storage;
    if (said &&
        (!block || qualifiers->constant || frag_glsl_storage(p, qualifiers) != block->storage))
        REFUSE(p, said->at, "a field cannot be '%s'", said->word->text);
    if (glsl_is(p->token, "struct") && p->strict)
        REFUSE(p, p->token->at, "a struct cannot be defined inside another; define it first");
}

const glsl_type *frag_glsl_parse_fields(glsl_parser *p, const char *name,
                                        const glsl_variable *block) {
    glsl_type *type = GLSL_NEW(p->context, glsl_type, 1);
    *type = (glsl_type){.name = name, .base = GLSL_STRUCT, .block = block != NULL};
    field_list fields = {0};
    frag_glsl_expect(p, "{");
    frag_glsl_nest(p);
    do {
        glsl_qualifiers qualifiers = frag_glsl_parse_qualifiers(p);
        check_field_qualifiers(p, &qualifiers, block);
        const glsl_type *base = frag_glsl_parse_type(p, &qualifiers);
        do {
            glsl_place at = p->token->at;
            glsl_field *field = add_field(p, type, &fields, base);
            if (block) field->member = new_member(p, block, field, at, &qualifiers);
        } while (glsl_accept(p, ","));
        frag_glsl_expect(p, ";");
    } while (!glsl_accept(p, "}"));
    p->nesting--;
    type->size = frag_int_max(type->size, 1); /* its one member may be unsized */
    type->fields = fields.items;
    type->length = fields.count;
    return type;
}

static const glsl_type *parse_struct(glsl_parser *p) {
    const glsl_token *name = glsl_is(p->token, "{") ? NULL : frag_glsl_expect_name(p);
    const glsl_type *type = frag_glsl_parse_fields(p, name ? name->word->text : "struct", NULL);
    if (name) frag_glsl_declare(p, name, GLSL_IS_TYPE)->type = type;
    return type;
}

const glsl_type *frag_glsl_parse_type(glsl_parser *p, const glsl_qualifiers *qualifiers) {
    const glsl_token *start = p->token;
    const glsl_type *type = glsl_accept(p, "struct") ? parse_struct(p) : parse_type_name(p);
    check_precision(p, start->at, type, qualifiers);
    return frag_glsl_parse_brackets(p, type);
}
