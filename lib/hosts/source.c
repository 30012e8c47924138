#include "hosts/source.h"

#include "glsl/front/preprocess.h"

#define DIGITS "0123456789"

typedef struct scanner {
    glsl_context *context;
    host_source *source;
    glsl_lexer lexer;
    int depth;           /* of braces and brackets */
    const char *storage; /* of the global declaration being read, or NULL */
    const char *type;
    bool in_initializer;
} scanner;

static void scan_directive(scanner *s) {
    if (frag_glsl_line_ends(&s->lexer)) return;
    const bool tests = glsl_among(frag_glsl_lex(&s->lexer).word->text, "if|ifdef|ifndef|elif");
    for (glsl_lexer ahead = s->lexer; !frag_glsl_line_ends(&ahead); ahead = s->lexer) {
        glsl_token token = frag_glsl_lex(&s->lexer);
        if (token.word->kind != GLSL_IDENTIFIER) continue;
        GLSL_PUSH(s->context, s->source->directives, token);
        if (tests) GLSL_PUSH(s->context, s->source->tested, token.word->text);
    }
}

static void scan_global_name(scanner *s, const glsl_token *name) {
    const char *text = name->word->text;
    if (glsl_among(text, "uniform|varying|in"))
        s->storage = text, s->type = NULL;
    else if (!s->storage || s->in_initializer || glsl_among(text, "lowp|mediump|highp"))
        return;
    else if (!s->type)
        s->type = text;
    else
        GLSL_PUSH(s->context, s->source->declarations,
                  (host_declaration){s->type, text, s->storage[0] == 'u', name->at,
                                     s->source->file.text + s->lexer.offset});
}

/* Called at a global parenthesis. If two names come before it, the second is a function's. */
static void scan_function(const scanner *s) {
    const glsl_tokens *code = &s->source->code;
    if (code->count < 2) return;
    const glsl_token *end = code->items + code->count;
    if (end[-1].word->kind == GLSL_IDENTIFIER && end[-2].word->kind == GLSL_IDENTIFIER)
        GLSL_PUSH(s->context, s->source->functions, end[-1].word->text);
}

static void scan_code(scanner *s, const glsl_token *token) {
    const char first = token->word->text[0];
    if (s->depth == 0 && token->word->kind == GLSL_IDENTIFIER) scan_global_name(s, token);
    if (token->word->kind != GLSL_PUNCTUATOR) return;
    if (first == '(' && !s->depth) scan_function(s);
    if (s->depth == 0 && strchr(",;=", first)) s->in_initializer = first == '=';
    if (first == ';' || first == '{') s->storage = NULL;
    if (strchr("({[", first)) s->depth++;
    if (strchr(")}]", first) && s->depth > 0) s->depth--;
}

/* The compiler refuses more tokens than this, unless #if leaves them out. */
static bool is_full(const host_source *source) {
    return source->code.count + source->directives.count >= GLSL_MAX_TOKENS / 2;
}

void frag_source_scan(glsl_context *context, host_source *source, glsl_source file) {
    *source = (host_source){file, .words.context = context};
    scanner s = {context, source, frag_glsl_lexer(&source->words, &source->file), .depth = 0};
    for (glsl_token token; !is_full(source);) {
        token = frag_glsl_lex(&s.lexer);
        if (token.word->kind == GLSL_END) break;
        if (token.first && glsl_is(&token, "#")) {
            scan_directive(&s);
        } else {
            scan_code(&s, &token);
            GLSL_PUSH(context, source->code, token);
        }
    }
    GLSL_PUSH(context, source->code,
              (glsl_token){.word = frag_glsl_word(&source->words, GLSL_END, "")});
}

static bool matches(const char *name, const char *pattern) {
    for (; *pattern && *pattern != '|'; pattern++) {
        if (*pattern == '*') return true;
        size_t length = *pattern == '#' ? strspn(name, DIGITS) : *name == *pattern;
        if (!length) return false;
        name += length;
    }
    return !*name;
}

bool frag_name_among(const char *name, const char *patterns) {
    for (const char *at = patterns; at; at = strchr(at, '|'))
        if (matches(name, *at == '|' ? ++at : at)) return true;
    return false;
}

bool frag_words_have(glsl_strings words, const char *patterns) {
    for (int i = 0; i < words.count; i++)
        if (frag_name_among(words.items[i], patterns)) return true;
    return false;
}

const host_declaration *frag_source_declares(const host_source *source, const char *patterns) {
    for (int i = 0; i < source->declarations.count; i++)
        if (frag_name_among(source->declarations.items[i].name, patterns))
            return &source->declarations.items[i];
    return NULL;
}

bool frag_source_mentions(const host_source *source, const char *name) {
    return source->words.count && frag_glsl_find_word(&source->words, name);
}

glsl_place frag_source_place(const host_source *source, const char *at) {
    glsl_place place = {&source->file, 1, 1};
    for (const char *c = source->file.text; c < at; c++)
        if (*c == '\n' || (*c == '\r' && c[1] != '\n'))
            place.line++, place.column = 1;
        else
            place.column += !glsl_continues_character(*c);
    return place;
}
