/* Defining and expanding macros, by C's rules but with no # operator. */
#include "glsl/front/preprocess.h"

static int parameter_index(const glsl_macro *macro, const glsl_token *token) {
    for (int i = 0; i < macro->parameters.count; i++)
        if (macro->parameters.items[i].word == token->word) return i;
    return -1;
}

/* Returns where the body starts. */
static int read_parameters(glsl_preprocessor *pp, glsl_macro *macro, glsl_tokens line) {
    for (int i = 2; i < line.count; i += 2) {
        const glsl_token *name = &line.items[i], *after = name + 1;
        if (glsl_is(name, ")")) return i + 1;
        if (i + 1 == line.count) break;
        if (name->word->kind != GLSL_IDENTIFIER)
            GLSL_ERROR(pp->context, name->at, "expected the name of a parameter");
        if (parameter_index(macro, name) >= 0)
            GLSL_ERROR(pp->context, name->at, "two parameters are called '%s'", name->word->text);
        if (macro->parameters.count == GLSL_MAX_PARAMETERS)
            GLSL_LIMIT(pp->context, name->at, "past the limit of %d parameters",
                       GLSL_MAX_PARAMETERS);
        GLSL_PUSH(pp->context, macro->parameters, *name);
        if (glsl_is(after, ")")) return i + 2;
        if (!glsl_is(after, ",")) GLSL_ERROR(pp->context, after->at, "expected ',' or ')'");
    }
    GLSL_ERROR(pp->context, line.items[1].at, "this '(' has no ')'");
}

static bool same_tokens(glsl_tokens a, glsl_tokens b) {
    for (int i = 0; i < a.count && i < b.count; i++)
        if (a.items[i].word != b.items[i].word) return false;
    return a.count == b.count;
}

static bool same_macro(const glsl_macro *a, const glsl_macro *b) {
    return a->takes_arguments == b->takes_arguments && same_tokens(a->parameters, b->parameters) &&
           same_tokens(a->body, b->body);
}

glsl_word *frag_glsl_macro_name(const glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    if (line.count == 0 || line.items[0].word->kind != GLSL_IDENTIFIER)
        GLSL_ERROR(pp->context, at, "expected the name of a macro");
    return line.items[0].word;
}

void frag_glsl_define(glsl_preprocessor *pp, glsl_place at, glsl_tokens line,
                      glsl_macro_origin origin) {
    const glsl_macro *old = frag_glsl_macro_name(pp, at, line)->macro;
    const glsl_token *name = line.items;
    glsl_macro *macro = GLSL_NEW(pp->context, glsl_macro, 1);
    macro->origin = origin;
    macro->takes_arguments = line.count > 1 && glsl_is(name + 1, "(") && !name[1].spaced;
    int start = macro->takes_arguments ? read_parameters(pp, macro, line) : 1;
    macro->body = (glsl_tokens){.items = line.items + start, .count = line.count - start};
    if (start < line.count && (glsl_is(name + start, "##") || glsl_is(name + line.count - 1, "##")))
        GLSL_ERROR(pp->context, name->at, "a macro cannot start or end with ##");
    macro->parameter_at = GLSL_NEW(pp->context, int, macro->body.count);
    for (int i = 0; i < macro->body.count; i++)
        macro->parameter_at[i] = parameter_index(macro, &macro->body.items[i]);

    if (old && origin == GLSL_FROM_SOURCE) {
        if (old->origin == GLSL_FROM_CALLER) return;
        if (old->origin == GLSL_FROM_SOURCE && !same_macro(old, macro))
            GLSL_ERROR(pp->context, name->at,
                       "'%s' is already defined as something else; #undef it first",
                       name->word->text);
    }
    name->word->macro = macro;
}

static void push_pending(glsl_preprocessor *pp, glsl_tokens tokens, glsl_macro *macro,
                         bool fenced) {
    const glsl_token *end = tokens.count ? tokens.items + tokens.count : tokens.items;
    GLSL_PUSH(pp->context, pp->pending, (glsl_pending){tokens.items, end, macro, fenced});
    if (macro) macro->expanding = true;
}

void frag_glsl_fence(glsl_preprocessor *pp, glsl_place at, glsl_tokens tokens) {
    if (++pp->depth > GLSL_MAX_NESTING)
        GLSL_LIMIT(pp->context, at, "macros nest deeper than the limit of %d", GLSL_MAX_NESTING);
    push_pending(pp, tokens, NULL, true);
}

void frag_glsl_unfence(glsl_preprocessor *pp) {
    pp->pending.count--;
    pp->depth--;
}

glsl_token frag_glsl_read_raw(glsl_preprocessor *pp) {
    for (; pp->pending.count; pp->pending.count--) {
        glsl_pending *top = &pp->pending.items[pp->pending.count - 1];
        if (top->next != top->end) {
            glsl_token token = *top->next++;
            token.no_expand |= token.word->macro && token.word->macro->expanding;
            return token;
        }
        if (top->fenced) return (glsl_token){.word = frag_glsl_word(pp->words, GLSL_END, "")};
        if (top->macro) top->macro->expanding = false;
    }
    return frag_glsl_read_file(pp);
}

/* Every token that a macro reads, makes or moves is counted, which bounds both time and memory. */
static void count_work(glsl_preprocessor *pp, glsl_place at, int work) {
    if ((pp->work += work) > GLSL_MAX_MACRO_WORK)
        GLSL_LIMIT(pp->context, at, "macros grow past the limit of %d tokens", GLSL_MAX_MACRO_WORK);
}

static void append(glsl_preprocessor *pp, glsl_tokens *list, glsl_token token) {
    count_work(pp, token.at, 1);
    GLSL_PUSH(pp->context, *list, token);
}

void frag_glsl_unread(glsl_preprocessor *pp, glsl_token token) {
    glsl_tokens unread = {0};
    append(pp, &unread, token);
    push_pending(pp, unread, NULL, false);
}

static bool read_opening(glsl_preprocessor *pp) {
    glsl_token token = frag_glsl_read_raw(pp);
    if (glsl_is(&token, "(")) return true;
    if (token.word->kind != GLSL_END) frag_glsl_unread(pp, token);
    return false;
}

typedef struct argument {
    glsl_tokens written, expanded;
    bool is_expanded;
} argument;

/* Gives `name` the line of the closing bracket, which __LINE__ in the macro's body stands for. */
static argument *read_arguments(glsl_preprocessor *pp, glsl_token *name, int expected) {
    count_work(pp, name->at, expected);
    argument *arguments = GLSL_NEW(pp->context, argument, expected + 1);
    int last = 0;
    for (int depth = 0;;) {
        glsl_token token = frag_glsl_read_raw(pp);
        if (token.word->kind == GLSL_END)
            GLSL_ERROR(pp->context, name->at, "the arguments of '%s' have no ')'",
                       name->word->text);
        depth += glsl_is(&token, "(") - glsl_is(&token, ")");
        name->line = token.line;
        if (depth < 0) break;
        if (depth == 0 && glsl_is(&token, ","))
            last++;
        else
            append(pp, &arguments[last < expected ? last : expected].written, token);
    }
    int given = last + (last || expected || arguments[0].written.count);
    if (given != expected)
        GLSL_ERROR(pp->context, name->at, "the macro '%s' takes %d argument%s, not %d",
                   name->word->text, expected, expected == 1 ? "" : "s", given);
    return arguments;
}

static void expand_argument(glsl_preprocessor *pp, glsl_place at, argument *of) {
    frag_glsl_fence(pp, at, of->written);
    for (glsl_token token; (token = frag_glsl_read_expanded(pp)).word->kind != GLSL_END;)
        append(pp, &of->expanded, token);
    frag_glsl_unfence(pp);
    of->is_expanded = true;
}

static void paste(glsl_preprocessor *pp, glsl_token *left, const glsl_token *right) {
    const char *text = frag_glsl_format(pp->context, "%s%s", left->word->text, right->word->text);
    glsl_source joined = {"##", text, .size = strlen(text)};
    count_work(pp, left->at, (int)joined.size);
    glsl_lexer lexer = {pp->words, .at.source = &joined};
    bool lexes = joined.size <= GLSL_MAX_NAME && strcmp(text, "/*") != 0;
    left->word = lexes ? frag_glsl_lex(&lexer).word : NULL;
    left->no_expand = false;
    if (!lexes || strcmp(left->word->text, text) != 0)
        GLSL_ERROR(pp->context, left->at, "## makes '%.80s', which is not a token", text);
}

static bool is_paste(const glsl_macro *macro, int i) {
    return i >= 0 && i < macro->body.count && glsl_is(&macro->body.items[i], "##");
}

/* An operand of ## is taken as written. */
static bool is_pasted(const glsl_macro *macro, int i) {
    return is_paste(macro, i - 1) || is_paste(macro, i + 1);
}

static void expand_arguments(glsl_preprocessor *pp, glsl_place at, const glsl_macro *macro,
                             argument *arguments) {
    for (int i = 0; i < macro->body.count; i++) {
        int index = macro->parameter_at[i];
        if (index >= 0 && !arguments[index].is_expanded && !is_pasted(macro, i))
            expand_argument(pp, at, &arguments[index]);
    }
}

static void substitute(glsl_preprocessor *pp, const glsl_token *name, glsl_macro *macro,
                       const argument *arguments) {
    glsl_tokens *result = &macro->expansion;
    result->count = 0;
    int operand_start = 0; /* of what a ## would paste onto, which may be empty */
    for (int i = 0; i < macro->body.count; i++) {
        glsl_token token = {.word = macro->body.items[i].word, .at = name->at, .line = name->line};
        glsl_tokens part = {.items = &token, .count = !is_paste(macro, i)};
        int index = arguments ? macro->parameter_at[i] : -1;
        if (index >= 0)
            part = is_pasted(macro, i) ? arguments[index].written : arguments[index].expanded;
        if (!is_paste(macro, i) && !is_paste(macro, i - 1)) operand_start = result->count;

        if (part.count == 0) count_work(pp, name->at, 1);
        for (int j = 0; j < part.count; j++)
            if (j == 0 && result->count > operand_start)
                paste(pp, &result->items[result->count - 1], part.items);
            else
                append(pp, result, part.items[j]);
    }
}

static void expand(glsl_preprocessor *pp, glsl_token *name, glsl_macro *macro) {
    argument *arguments = NULL;
    if (macro->takes_arguments) {
        arguments = read_arguments(pp, name, macro->parameters.count);
        expand_arguments(pp, name->at, macro, arguments);
    }
    substitute(pp, name, macro, arguments);
    push_pending(pp, macro->expansion, macro, false);
    macro->used = true;
}

glsl_token frag_glsl_read_expanded(glsl_preprocessor *pp) {
    for (;;) {
        glsl_token token = frag_glsl_read_raw(pp);
        glsl_macro *macro = token.word->macro;
        if (!macro || token.no_expand || (macro->takes_arguments && !read_opening(pp)))
            return token;
        if (glsl_is(&token, "__LINE__")) {
            const char *line = frag_glsl_format(pp->context, "%d", token.line);
            token.word = frag_glsl_word(pp->words, GLSL_NUMBER, line);
            return token;
        }
        expand(pp, &token, macro);
    }
}
