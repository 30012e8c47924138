/* The front end's entry, and the small steps that all of the parser takes. */
#include "glsl/front/parser.h"

/* Shown because some characters look like others, or like nothing. */
static unsigned code_point(const unsigned char *utf8) {
    size_t length = strlen((const char *)utf8);
    unsigned code = length == 1 ? *utf8 : *utf8 & (0x7fU >> length);
    while (*++utf8) code = code << 6 | (*utf8 & 0x3fU);
    return code;
}

void frag_glsl_expected(const glsl_parser *p, const char *what) {
    const glsl_token *found = p->token;
    const char *text = found->word->text;
    if (found->word->kind == GLSL_END)
        REFUSE(p, found[-1].at, "expected %s after this, but the text ends", what);
    if (found->word->kind == GLSL_STRAY)
        REFUSE(p, found->at, "the character '%s' (U+%04X) has no meaning in GLSL", text,
               code_point((const unsigned char *)text));
    REFUSE(p, found->at, "expected %s, not '%s'", what, text);
}

void frag_glsl_expect(glsl_parser *p, const char *text) {
    if (glsl_accept(p, text)) return;
    /* What is missing at the end of a line is shown there, and not on the next. */
    if (p->token->first && p->token->word->kind != GLSL_STRAY)
        REFUSE(p, p->token[-1].at, "expected '%s' after this", text);
    frag_glsl_expected(p, frag_glsl_format(p->context, "'%s'", text));
}

const glsl_token *frag_glsl_expect_name(glsl_parser *p) {
    const glsl_word *word = p->token->word;
    if (word->kind != GLSL_IDENTIFIER || (word->symbol && word->symbol->reserved))
        frag_glsl_expected(p, "a name");
    return p->token++;
}

void frag_glsl_nest(glsl_parser *p) {
    if (++p->nesting > GLSL_MAX_NESTING)
        GLSL_LIMIT(p->context, p->token->at, "nested deeper than the limit of %d",
                   GLSL_MAX_NESTING);
}

void frag_glsl_chain(glsl_parser *p) {
    if (++p->chain > GLSL_MAX_HEIGHT)
        GLSL_LIMIT(p->context, p->token->at, "this chain is longer than the limit of %d",
                   GLSL_MAX_HEIGHT);
}

void frag_glsl_needs_300(const glsl_parser *p, glsl_place at, const char *feature) {
    if (p->strict && p->program->version == 100)
        REFUSE(p, at, "%s needs '#version 300 es', or no #version at all", feature);
}

void frag_glsl_needs_desktop(const glsl_parser *p, glsl_place at, const char *feature) {
    if (p->strict) REFUSE(p, at, "%s needs a later #version, or none at all", feature);
}

static void bind_keywords(glsl_parser *p) {
    frag_glsl_bind_words(
        p,
        "break|continue|do|for|while|switch|default|if|else|true|false|discard|return|"
        "struct|precision",
        GLSL_IS_KEYWORD, true);
    frag_glsl_bind_words(p, "case", GLSL_IS_KEYWORD, p->program->version >= 130);
}

void frag_glsl_parse_globals(glsl_parser *p, const glsl_token *tokens) {
    for (p->token = tokens; p->token->word->kind != GLSL_END;)
        if (!glsl_accept(p, ";")) frag_glsl_parse_declaration(p, ";");
}

const glsl_token *frag_glsl_lex_built_in(glsl_parser *p, const char *text) {
    glsl_source *source = GLSL_NEW(p->context, glsl_source, 1);
    *source = (glsl_source){"<built-in>", text, strlen(text), .supplied = true};
    glsl_lexer lexer = frag_glsl_lexer(p->words, source);
    glsl_tokens tokens = {0};
    do GLSL_PUSH(p->context, tokens, frag_glsl_lex(&lexer));
    while (tokens.items[tokens.count - 1].word->kind != GLSL_END);
    return tokens.items;
}

void frag_glsl_parse_built_in(glsl_parser *p, const char *text) {
    frag_glsl_parse_globals(p, frag_glsl_lex_built_in(p, text));
}

/* A channel that is not 2D stays even if it is unused, or iChannelResolution would take it for 2D.
 */
static bool is_needed(glsl_parser *p, const glsl_variable *builtin) {
    const glsl_symbol *symbol = frag_glsl_word(p->words, GLSL_IDENTIFIER, builtin->name)->symbol;
    return builtin->used || (builtin->type->shape != GLSL_2D && symbol->variable == builtin);
}

static void drop_unused(glsl_parser *p, int builtin_count) {
    glsl_program *program = p->program;
    int kept = 0;
    for (int i = 0; i < program->globals.count; i++)
        if (i >= builtin_count || is_needed(p, program->globals.items[i]))
            program->globals.items[kept++] = program->globals.items[i];
    program->globals.count = kept;
}

glsl_program *frag_glsl_parse(glsl_preprocessed *text, const glsl_input *input) {
    glsl_program *program = GLSL_NEW(text->words.context, glsl_program, 1);
    *program = (glsl_program){.stage = input->stage, .version = text->version};
    glsl_parser p = {text->words.context, &text->words, input, program, .function = &p.globals};
    p.missing_extension = text->missing_extension;
    program->nonuniform = frag_glsl_find_word(p.words, "nonuniformEXT") != NULL;
    /* Lexed first, as some built-ins are declared only if they are mentioned. */
    const glsl_token *prelude = input->prelude ? frag_glsl_lex_built_in(&p, input->prelude) : NULL;
    bind_keywords(&p);
    frag_glsl_bind_qualifiers(&p);
    frag_glsl_bind_types(&p);
    frag_glsl_bind_builtins(&p, text->tokens);
    bool for_shadertoy = frag_glsl_mentions(text->tokens, "mainImage") ||
                         frag_glsl_mentions(text->tokens, GLSL_MACRO_CALLER);
    p.asserts = for_shadertoy && frag_glsl_mentions(text->tokens, "st_assert");
    frag_glsl_declare_interface(&p);
    if (!glsl_is_strict(text->version)) frag_glsl_declare_desktop(&p);
    frag_glsl_parse_prelude(&p, prelude);
    int builtin_count = program->globals.count;

    p.strict = glsl_is_strict(text->version);
    if (for_shadertoy) /* the site states the precision */
        frag_glsl_bind(&p, GLSL_FLOAT_PRECISION, GLSL_IS_KEYWORD);
    frag_glsl_open_scope(&p);
    frag_glsl_parse_globals(&p, text->tokens.items);
    frag_glsl_check_program(&p);
    frag_glsl_count_prelude_uses(program);
    drop_unused(&p, builtin_count);
    frag_glsl_assign_roles(program);
    return program;
}
