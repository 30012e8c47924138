/* Expressions, by precedence climbing. */
#include "glsl/front/parser.h"

static glsl_expression *bracketed(glsl_parser *p, const char *closing) {
    frag_glsl_nest(p);
    glsl_expression *inside = frag_glsl_parse_expression(p);
    frag_glsl_expect(p, closing);
    p->nesting--;
    return inside;
}

static glsl_expressions arguments(glsl_parser *p) {
    glsl_expressions list = {0};
    frag_glsl_expect(p, "(");
    if (glsl_is(p->token, "void") && glsl_is(p->token + 1, ")")) p->token++;
    if (glsl_accept(p, ")")) return list;
    frag_glsl_nest(p);
    do GLSL_PUSH(p->context, list, frag_glsl_parse_assignment(p));
    while (glsl_accept(p, ","));
    frag_glsl_expect(p, ")");
    p->nesting--;
    return list;
}

static glsl_expression *number(glsl_parser *p) {
    const glsl_token *token = p->token++;
    glsl_value value;
    glsl_base base = frag_glsl_number(p->context, token, &value);
    if (base == GLSL_UINT) frag_glsl_needs_300(p, token->at, "an unsigned number");
    if (base == GLSL_DOUBLE) frag_glsl_needs_desktop(p, token->at, "a double");
    return frag_glsl_literal(p, token->at, base, value);
}

/* A call through a subroutine uniform calls its type's dispatcher, with the uniform as first
 * argument. */
static glsl_expression *subroutine(glsl_parser *p, const glsl_token *name) {
    const glsl_symbol *symbol = name->word->symbol;
    glsl_expression *index = frag_glsl_check_variable(p, name->at, symbol->variable);
    while (glsl_accept(p, "[")) index = frag_glsl_check_index(p, index, bracketed(p, "]"));
    if (index->type->base == GLSL_ARRAY && glsl_is(p->token, ".")) return index;
    glsl_expressions given = arguments(p), all = {0};
    GLSL_PUSH(p->context, all, index);
    for (int i = 0; i < given.count; i++) GLSL_PUSH(p->context, all, given.items[i]);
    return frag_glsl_check_call(p, &(glsl_token){symbol->dispatcher, .at = name->at}, all);
}

static glsl_expression *variable(glsl_parser *p, const glsl_token *name) {
    glsl_variable *named = name->word->symbol->variable;
    if (name->word->symbol->dispatcher) return subroutine(p, name);
    if (glsl_is(p->token, "("))
        REFUSE(p, name->at, "'%s' is a variable here, not a function", named->name);
    if (named->implicit && !glsl_is(p->token, "[") && !glsl_is(p->token, "."))
        REFUSE(p, name->at, "'%s' has no size, so it can only be indexed", named->name);
    return frag_glsl_check_variable(p, name->at, named);
}

static glsl_expression *primary(glsl_parser *p) {
    const glsl_token *token = p->token;
    if (token->word->kind == GLSL_NUMBER) return number(p);
    if (glsl_names(token, GLSL_IS_QUALIFIER)) glsl_accept(p, "nonuniformEXT");
    if (glsl_accept(p, "(")) return bracketed(p, ")");
    if (glsl_accept(p, "true") || glsl_accept(p, "false"))
        return frag_glsl_literal(p, token->at, GLSL_BOOL,
                                 (glsl_value){.i = glsl_is(token, "true")});
    if (token->word->kind != GLSL_IDENTIFIER || glsl_names(token, GLSL_IS_KEYWORD) ||
        glsl_names(token, GLSL_IS_QUALIFIER))
        frag_glsl_expected(p, "an expression");
    if (!token->word->symbol) frag_glsl_undeclared(p, token);

    p->token++;
    if (glsl_names(token, GLSL_IS_VARIABLE)) return variable(p, token);
    if (glsl_names(token, GLSL_IS_TYPE)) {
        const glsl_type *type = frag_glsl_parse_brackets(p, token->word->symbol->type);
        return frag_glsl_check_constructor(p, token->at, type, arguments(p));
    }
    if (!glsl_is(p->token, "("))
        REFUSE(p, token->at, "'%s' is a function, and has no arguments here", token->word->text);
    return frag_glsl_check_call(p, token, arguments(p));
}

static glsl_expression *member(glsl_parser *p, glsl_expression *of) {
    const glsl_token *name = frag_glsl_expect_name(p);
    if (!glsl_is(name, "length") || !glsl_accept(p, "("))
        return frag_glsl_check_member(p, of, name);

    frag_glsl_expect(p, ")");
    frag_glsl_needs_300(p, name->at, "length()");
    const glsl_type *type = of->type;
    if (type->base != GLSL_ARRAY && (p->strict || type->rows < 2))
        REFUSE(p, name->at, "%s has no length(); only an array has", type->name);
    int length = glsl_length(type);
    if (of->kind == GLSL_VARIABLE && of->variable->implicit) {
        int64_t later = frag_glsl_indexed_length(p, of->variable->name);
        if (later > length && later <= GLSL_MAX_SCALARS) length = (int)later;
    }
    glsl_expression *pair[] = {of,
                               frag_glsl_literal(p, of->at, GLSL_INT, (glsl_value){.i = length})};
    bool evaluated = of->effects || glsl_is_unsized(type);
    return evaluated ? frag_glsl_node(p, GLSL_SEQUENCE, pair[1]->type, of->at, 2, pair) : pair[1];
}

static glsl_expression *increment(glsl_parser *p, const glsl_token *sign, glsl_expression *target,
                                  glsl_expression_kind kind) {
    glsl_base base = target->type->base;
    if (!glsl_is_number(target->type))
        REFUSE(p, sign->at, "'%s' does not apply to %s", sign->word->text, target->type->name);
    glsl_value one = base >= GLSL_FLOAT ? (glsl_value){.f = 1} : (glsl_value){.i = 1};
    glsl_expression *node =
        frag_glsl_check_update(p, sign->at, glsl_is(sign, "++") ? GLSL_ADD : GLSL_SUBTRACT, target,
                               frag_glsl_literal(p, sign->at, base, one));
    node->kind = kind;
    return node;
}

static glsl_expression *postfix(glsl_parser *p) {
    for (glsl_expression *node = primary(p);;) {
        if (glsl_accept(p, "."))
            node = member(p, node);
        else if (glsl_accept(p, "["))
            node = frag_glsl_check_index(p, node, bracketed(p, "]"));
        else if (glsl_accept(p, "++") || glsl_accept(p, "--"))
            node = increment(p, p->token - 1, node, GLSL_POSTFIX);
        else
            return node;
    }
}

static glsl_expression *unary(glsl_parser *p) {
    const glsl_token *sign = p->token;
    if (sign->word->kind != GLSL_PUNCTUATOR || !glsl_among(sign->word->text, "-|+|!|~|++|--"))
        return postfix(p);
    p->token++;
    frag_glsl_nest(p);
    glsl_expression *operand = unary(p);
    p->nesting--;
    if (sign->word->text[1]) return increment(p, sign, operand, GLSL_UPDATE);
    return frag_glsl_check_unary(p, sign->at, sign->word->text[0], operand);
}

static glsl_expression *binary(glsl_parser *p, int lowest) {
    glsl_expression *left = unary(p);
    glsl_operator op;
    for (int level; (level = frag_glsl_precedence(p->token->word->text, &op)) >= lowest;) {
        glsl_place at = p->token++->at;
        left = frag_glsl_check_binary(p, at, op, left, binary(p, level + 1));
    }
    return left;
}

/* The right side of =, += and the like, or of the colon in ?:. */
static glsl_expression *chained(glsl_parser *p) {
    frag_glsl_chain(p);
    glsl_expression *right = frag_glsl_parse_assignment(p);
    p->chain--;
    return right;
}

glsl_expression *frag_glsl_parse_assignment(glsl_parser *p) {
    glsl_expression *left = binary(p, 1);
    const glsl_token *sign = p->token;
    if (glsl_accept(p, "?")) {
        glsl_expression *first = bracketed(p, ":");
        return frag_glsl_check_choice(p, sign->at, left, first, chained(p));
    }
    if (glsl_accept(p, "=")) return frag_glsl_check_assign(p, sign->at, left, chained(p));
    if (!strchr(sign->word->text, '=') || sign->word->kind != GLSL_PUNCTUATOR) return left;

    /* Comparisons have been read by now, so this is an operator and then =. */
    const char *both = sign->word->text;
    char text[] = {both[0], (char)(both[1] == '=' ? 0 : both[1]), 0};
    glsl_operator op = GLSL_ADD;
    frag_glsl_precedence(text, &op);
    p->token++;
    return frag_glsl_check_update(p, sign->at, op, left, chained(p));
}

glsl_expression *frag_glsl_parse_expression(glsl_parser *p) {
    glsl_expression *left = frag_glsl_parse_assignment(p);
    while (glsl_accept(p, ",")) {
        glsl_expression *pair[] = {left, frag_glsl_parse_assignment(p)};
        left = frag_glsl_node(p, GLSL_SEQUENCE, pair[1]->type, pair[1]->at, 2, pair);
        left->constant &= p->program->version != 300;
    }
    return left;
}

static void check_support_within(const glsl_parser *p, const glsl_expression *e) {
    frag_glsl_check_support(p->context, e);
    for (int i = 0; i < e->count; i++) check_support_within(p, e->operands[i]);
}

glsl_expression *frag_glsl_parse_integer(glsl_parser *p, const char *what) {
    frag_glsl_nest(p);
    glsl_expression *value = frag_glsl_parse_assignment(p);
    p->nesting--;
    if (!value->constant) check_support_within(p, value);
    if (!value->constant || !glsl_is_integer(value->type) || !glsl_is_scalar(value->type))
        REFUSE(p, value->at, "%s must be a constant int or uint", what);
    return frag_glsl_fold(p, value);
}
