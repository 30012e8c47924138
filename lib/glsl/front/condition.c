/* The expression after #if and #elif. */
#include "glsl/front/preprocess.h"

typedef struct condition {
    glsl_preprocessor *pp;
    glsl_place at; /* of the directive */
    glsl_token token;
    int depth;
} condition;

static void advance(condition *c) {
    c->token = frag_glsl_read_expanded(c->pp);
    if (c->token.word->kind == GLSL_END) c->token.at = c->at;
}

static _Noreturn void expected(const condition *c, const char *what) {
    GLSL_ERROR(c->pp->context, c->token.at, "expected %s in this condition", what);
}

static bool is_defined(condition *c) {
    glsl_token name = frag_glsl_read_raw(c->pp);
    bool bracketed = glsl_is(&name, "(");
    if (bracketed) name = frag_glsl_read_raw(c->pp);
    if (name.word->kind != GLSL_IDENTIFIER) expected(c, "a name after 'defined'");
    if (bracketed) {
        glsl_token closing = frag_glsl_read_raw(c->pp);
        if (!glsl_is(&closing, ")")) expected(c, "')' after the name");
    }
    return name.word->macro != NULL;
}

/* `evaluated` is false on the side of && or || that is not taken, where nothing is an error. */
static glsl_value binary(condition *c, int lowest, bool evaluated);

static glsl_value primary(condition *c, bool evaluated) {
    glsl_value value = {0};
    if (glsl_is(&c->token, "(")) {
        advance(c);
        value = binary(c, 1, evaluated);
        if (!glsl_is(&c->token, ")")) expected(c, "')'");
    } else if (glsl_is(&c->token, "defined")) {
        value.i = is_defined(c);
    } else if (c->token.word->kind == GLSL_IDENTIFIER) {
        if (evaluated && glsl_is_strict(c->pp->version))
            GLSL_ERROR(c->pp->context, c->token.at, "'%s' is not a macro; test it with defined()",
                       c->token.word->text);
    } else if (c->token.word->kind != GLSL_NUMBER ||
               frag_glsl_number(c->pp->context, &c->token, &value) >= GLSL_FLOAT) {
        expected(c, "a whole number");
    }
    advance(c);
    return value;
}

static glsl_value unary(condition *c, bool evaluated) {
    if (++c->depth > GLSL_MAX_NESTING)
        GLSL_LIMIT(c->pp->context, c->token.at, "nested deeper than the limit of %d",
                   GLSL_MAX_NESTING);
    char sign = *c->token.word->text;
    bool prefixed = glsl_among(c->token.word->text, "+|-|!|~");
    if (prefixed) advance(c);
    glsl_value value = prefixed ? unary(c, evaluated) : primary(c, evaluated);
    c->depth--;
    if (prefixed && sign != '+')
        value.u = sign == '-' ? -value.u : sign == '!' ? !value.u : ~value.u;
    return value;
}

/* Nothing overflows in 64 bits, and the caller keeps the low 32. */
static int64_t apply(glsl_operator op, int64_t a, int64_t b) {
    switch (op) {
    case GLSL_ADD: return a + b;
    case GLSL_SUBTRACT: return a - b;
    case GLSL_MULTIPLY: return a * b;
    case GLSL_DIVIDE: return b ? a / b : 0;
    case GLSL_REMAINDER: return b ? a % b : 0;
    case GLSL_BIT_AND: return a & b;
    case GLSL_BIT_OR: return a | b;
    case GLSL_BIT_XOR: return a ^ b;
    case GLSL_SHIFT_LEFT: return (uint32_t)a << (b & 31);
    case GLSL_SHIFT_RIGHT: return a >> (b & 31);
    case GLSL_LESS: return a < b;
    case GLSL_LESS_EQUAL: return a <= b;
    case GLSL_GREATER: return a > b;
    case GLSL_GREATER_EQUAL: return a >= b;
    case GLSL_EQUAL: return a == b;
    case GLSL_NOT_EQUAL: return a != b;
    case GLSL_AND: return a && b;
    case GLSL_OR: return a || b;
    default: return !a != !b;
    }
}

static glsl_value binary(condition *c, int lowest, bool evaluated) {
    glsl_value left = unary(c, evaluated);
    glsl_operator op;
    for (int level; (level = frag_glsl_precedence(c->token.word->text, &op)) >= lowest;) {
        glsl_place at = c->token.at;
        advance(c);
        bool decided = left.i ? op == GLSL_OR : op == GLSL_AND;
        glsl_value right = binary(c, level + 1, evaluated && !decided);
        if (evaluated && right.i == 0 && (op == GLSL_DIVIDE || op == GLSL_REMAINDER))
            GLSL_ERROR(c->pp->context, at, "this condition divides by zero");
        left.u = (uint32_t)apply(op, left.i, right.i);
    }
    return left;
}

bool frag_glsl_condition(glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    condition c = {.pp = pp, .at = at};
    frag_glsl_fence(pp, at, line);
    advance(&c);
    glsl_value value = binary(&c, 1, true);
    if (c.token.word->kind != GLSL_END) expected(&c, "an operator");
    frag_glsl_unfence(pp);
    return value.i != 0;
}
