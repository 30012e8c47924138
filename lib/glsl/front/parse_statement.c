/* Statements. Each function returns a list, as one declaration may make several or none. */
#include "glsl/front/parser.h"

#include "core/util.h"

#include <stdlib.h>

static glsl_statement *statement(glsl_parser *p);

glsl_statement *frag_glsl_statement(glsl_parser *p, glsl_statement_kind kind, glsl_place at) {
    glsl_statement *node = GLSL_NEW(p->context, glsl_statement, 1);
    *node = (glsl_statement){.kind = kind, .at = at};
    return node;
}

/* Appends a list and returns the new end. */
static glsl_statement **append(glsl_statement **end, glsl_statement *list) {
    for (*end = list; *end;) end = &(*end)->next;
    return end;
}

static glsl_statement *list_of(glsl_parser *p, glsl_statement *(*item)(glsl_parser *)) {
    glsl_statement *first = NULL, **end = &first;
    glsl_place opening = p->token->at;
    frag_glsl_expect(p, "{");
    frag_glsl_nest(p);
    while (!glsl_accept(p, "}")) {
        if (p->token->word->kind == GLSL_END) REFUSE(p, opening, "this '{' has no '}'");
        end = append(end, item(p));
    }
    p->nesting--;
    return first;
}

glsl_statement *frag_glsl_parse_block(glsl_parser *p) { return list_of(p, statement); }

/* The body of an if or a loop, in the current scope. */
static glsl_statement *body(glsl_parser *p) {
    if (glsl_is(p->token, "{")) return frag_glsl_parse_block(p);
    frag_glsl_nest(p);
    glsl_statement *list = statement(p);
    p->nesting--;
    return list;
}

static glsl_statement *scoped_body(glsl_parser *p) {
    frag_glsl_open_scope(p);
    glsl_statement *list = body(p);
    frag_glsl_close_scope(p);
    return list;
}

static glsl_expression *as_condition(glsl_parser *p, glsl_expression *value) {
    return frag_glsl_coerce(p, value, glsl_scalar(GLSL_BOOL), "a condition");
}

static glsl_expression *in_parentheses(glsl_parser *p) {
    frag_glsl_expect(p, "(");
    glsl_expression *inside = frag_glsl_parse_expression(p);
    frag_glsl_expect(p, ")");
    return inside;
}

/* From an opening bracket to past the one that closes it. */
static void skip_group(glsl_parser *p, const char *opening, const char *closing) {
    frag_glsl_expect(p, opening);
    bool quoted = false;
    for (int depth = 1; depth; p->token++) {
        if (p->token->word->kind == GLSL_END) frag_glsl_expect(p, closing);
        quoted ^= glsl_is(p->token, "\"");
        if (!quoted) depth += glsl_is(p->token, opening) - glsl_is(p->token, closing);
    }
}

static glsl_statement *simple_statement(glsl_parser *p) {
    if (!p->token->word->symbol &&
        glsl_accept(p, "debugPrintfEXT")) /* prints only under a debugger */
        skip_group(p, "(", ")");
    if (glsl_accept(p, ";")) return NULL;
    if (frag_glsl_at_declaration(p)) return frag_glsl_parse_declaration(p, ";");
    glsl_statement *node = frag_glsl_statement(p, GLSL_EVALUATE, p->token->at);
    node->expression = frag_glsl_parse_expression(p);
    frag_glsl_expect(p, ";");
    return node;
}

static void parse_if(glsl_parser *p, glsl_statement *node) {
    node->expression = as_condition(p, in_parentheses(p));
    node->body = scoped_body(p);
    if (!glsl_accept(p, "else")) return;
    frag_glsl_chain(p);
    node->otherwise = glsl_is(p->token, "if") ? statement(p) : scoped_body(p);
    p->chain--;
}

/* `while (bool more = ...)` becomes `for (;;) { bool more = ...; if (more); else break; ... }`. */
static glsl_statement *declared_condition(glsl_parser *p, const char *closing) {
    glsl_place at = p->token->at;
    glsl_statement *declared = frag_glsl_parse_declaration(p, closing);
    if (!declared || declared->next || !declared->variable || !declared->variable->initializer)
        REFUSE(p, at, "a condition may declare only one bool, with its value");
    glsl_statement *test = declared->next = frag_glsl_statement(p, GLSL_IF, at);
    test->expression = as_condition(p, frag_glsl_check_variable(p, at, declared->variable));
    test->otherwise = frag_glsl_statement(p, GLSL_BREAK, at);
    return declared;
}

static void parse_loop_condition(glsl_parser *p, glsl_statement *loop, const char *closing) {
    if (frag_glsl_at_declaration(p)) {
        loop->body = declared_condition(p, closing);
        return;
    }
    loop->expression = as_condition(p, frag_glsl_parse_expression(p));
    frag_glsl_expect(p, closing);
}

static void parse_loop_body(glsl_parser *p, glsl_statement *loop) {
    p->loops++;
    glsl_statement *list = p->strict ? body(p) : scoped_body(p);
    append(append(&loop->body, loop->body), list);
    p->loops--;
}

static void parse_while(glsl_parser *p, glsl_statement *node) {
    frag_glsl_open_scope(p);
    frag_glsl_expect(p, "(");
    parse_loop_condition(p, node, ")");
    parse_loop_body(p, node);
    frag_glsl_close_scope(p);
}

static void parse_for(glsl_parser *p, glsl_statement *block) {
    glsl_statement *loop = frag_glsl_statement(p, GLSL_LOOP, block->at);
    frag_glsl_open_scope(p);
    frag_glsl_expect(p, "(");
    append(append(&block->body, simple_statement(p)), loop);
    if (!glsl_accept(p, ";")) parse_loop_condition(p, loop, ";");
    if (!glsl_is(p->token, ")")) loop->step = frag_glsl_parse_expression(p);
    frag_glsl_expect(p, ")");
    parse_loop_body(p, loop);
    frag_glsl_close_scope(p);
}

static void parse_do(glsl_parser *p, glsl_statement *node) {
    frag_glsl_open_scope(p);
    parse_loop_body(p, node);
    frag_glsl_close_scope(p);
    frag_glsl_expect(p, "while");
    node->expression = as_condition(p, in_parentheses(p));
    frag_glsl_expect(p, ";");
}

static glsl_statement *label_or_statement(glsl_parser *p) {
    bool is_case = glsl_is(p->token, "case");
    if (!is_case && !glsl_is(p->token, "default")) return statement(p);
    glsl_statement *label =
        frag_glsl_statement(p, is_case ? GLSL_CASE : GLSL_DEFAULT, p->token++->at);
    if (is_case) label->value = *frag_glsl_parse_integer(p, "a case label")->values;
    frag_glsl_expect(p, ":");
    return label;
}

static int64_t label_key(const glsl_statement *label) {
    return label->kind == GLSL_CASE ? (int64_t)label->value.u : -1;
}

static int compare_labels(const void *a, const void *b) {
    const glsl_statement *first = a, *second = b;
    if (label_key(first) != label_key(second)) return label_key(first) < label_key(second) ? -1 : 1;
    int lines = first->at.line - second->at.line;
    return lines ? lines : first->at.column - second->at.column;
}

static void check_labels(glsl_parser *p, const glsl_statement *list) {
    if (!glsl_is_label(list)) REFUSE(p, list->at, "a switch must start with a label");
    GLSL_LIST(glsl_statement) labels = {0};
    for (; list; list = list->next)
        if (glsl_is_label(list)) GLSL_PUSH(p->context, labels, *list);
    qsort(labels.items, (size_t)labels.count, sizeof *labels.items, compare_labels);
    for (int i = 1; i < labels.count; i++)
        if (label_key(&labels.items[i - 1]) == label_key(&labels.items[i]))
            REFUSE(p, labels.items[i].at, "the switch already has this label");
}

static void parse_switch(glsl_parser *p, glsl_statement *node) {
    frag_glsl_needs_300(p, node->at, "switch");
    node->expression = in_parentheses(p);
    const glsl_type *type = node->expression->type;
    if (!glsl_is_integer(type) || !glsl_is_scalar(type))
        REFUSE(p, node->expression->at, "a switch needs an int or a uint, not %s", type->name);
    frag_glsl_open_scope(p);
    p->switches++;
    node->body = list_of(p, label_or_statement);
    p->switches--;
    frag_glsl_close_scope(p);
    if (node->body)
        check_labels(p, node->body);
    else
        node->kind = GLSL_EVALUATE;
}

static void parse_return(glsl_parser *p, glsl_statement *node) {
    const glsl_type *result = p->function->result;
    p->returns = true;
    if (!glsl_is(p->token, ";"))
        node->expression = frag_glsl_coerce(p, frag_glsl_parse_expression(p), result, "the result");
    else if (result->base != GLSL_VOID)
        REFUSE(p, node->at, "'%s' must return %s", p->function->name, result->name);
    frag_glsl_expect(p, ";");
    if (result->base != GLSL_VOID || !node->expression) return;

    /* return f(); where both functions are void */
    if (p->strict) REFUSE(p, node->at, "a void function cannot return a value");
    node->kind = GLSL_EVALUATE;
    node->next = frag_glsl_statement(p, GLSL_RETURN, node->at);
}

static void parse_jump(glsl_parser *p, glsl_statement *node) {
    if (node->kind == GLSL_BREAK && !p->loops && !p->switches)
        REFUSE(p, node->at, "'break' is outside any loop or switch");
    if (node->kind == GLSL_CONTINUE && !p->loops)
        REFUSE(p, node->at, "'continue' is outside any loop");
    if (node->kind == GLSL_DISCARD && p->program->stage != GLSL_FRAGMENT_STAGE)
        REFUSE(p, node->at, "only a fragment shader can discard");
    frag_glsl_expect(p, ";");
}

static glsl_statement *statement(glsl_parser *p) {
    static const struct {
        const char *keyword;
        glsl_statement_kind kind;
        void (*parse)(glsl_parser *, glsl_statement *);
    } forms[] = {
        {"if", GLSL_IF, parse_if},
        {"for", GLSL_BLOCK, parse_for},
        {"while", GLSL_LOOP, parse_while},
        {"do", GLSL_DO, parse_do},
        {"switch", GLSL_SWITCH, parse_switch},
        {"return", GLSL_RETURN, parse_return},
        {"break", GLSL_BREAK, parse_jump},
        {"continue", GLSL_CONTINUE, parse_jump},
        {"discard", GLSL_DISCARD, parse_jump},
    };
    if (!p->strict && glsl_is(p->token, "[") && glsl_is(p->token + 1, "[")) /* [[unroll]] */
        skip_group(p, "[", "]");
    glsl_place at = p->token->at;
    for (int i = 0; i < FRAG_COUNT(forms); i++) {
        if (!glsl_accept(p, forms[i].keyword)) continue;
        glsl_statement *node = frag_glsl_statement(p, forms[i].kind, at);
        forms[i].parse(p, node);
        return node;
    }
    if (glsl_names(p->token, GLSL_IS_KEYWORD) && glsl_among(p->token->word->text, "case|default"))
        REFUSE(p, at, "a label must stand directly inside a switch");
    if (!glsl_is(p->token, "{")) return simple_statement(p);
    glsl_statement *block = frag_glsl_statement(p, GLSL_BLOCK, at);
    block->body = scoped_body(p);
    return block;
}
