/* Directives, and the walk through the pieces and the files that they include. */
#include "glsl/front/preprocess.h"

#include "core/util.h"

static const char *const predefined[] = {
    "__LINE__",       "__FILE__=0", "__VERSION__=300", "GL_ES", "GL_FRAGMENT_PRECISION_HIGH",
    "HW_PERFORMANCE",
};

static glsl_lexer *current_file(const glsl_preprocessor *pp) {
    return &pp->files.items[pp->files.count - 1];
}

static bool is_active(const glsl_preprocessor *pp) {
    return pp->conditions.count == 0 || pp->conditions.items[pp->conditions.count - 1].active;
}

static void open_file(glsl_preprocessor *pp, const glsl_source *file) {
    GLSL_PUSH(pp->context, pp->files, frag_glsl_lexer(pp->words, file));
}

static void append(glsl_preprocessor *pp, glsl_tokens *list, glsl_token token) {
    if (list->count == GLSL_MAX_TOKENS)
        GLSL_LIMIT(pp->context, token.at, "past the limit of %d tokens", GLSL_MAX_TOKENS);
    GLSL_PUSH(pp->context, *list, token);
}

static glsl_tokens rest_of_line(glsl_preprocessor *pp, glsl_lexer *lexer) {
    glsl_tokens line = {0};
    for (glsl_lexer ahead = *lexer; !frag_glsl_line_ends(&ahead); ahead = *lexer)
        append(pp, &line, frag_glsl_lex(lexer));
    return line;
}

void frag_glsl_define_text(glsl_preprocessor *pp, const char *definition,
                           glsl_macro_origin origin) {
    int length = (int)strcspn(definition, "=");
    const char *text = frag_glsl_format(pp->context, "%.*s %s", length, definition,
                                        definition[length] ? definition + length + 1 : "1");
    glsl_source *source = GLSL_NEW(pp->context, glsl_source, 1);
    *source = (glsl_source){"-D", text, .size = strlen(text)};
    glsl_lexer lexer = frag_glsl_lexer(pp->words, source);
    frag_glsl_define(pp, lexer.at, rest_of_line(pp, &lexer), origin);
}

static glsl_word *word_for(const glsl_preprocessor *pp, const char *name) {
    return frag_glsl_word(pp->words, GLSL_IDENTIFIER, name);
}

/* `#ifdef A || B` and `#else if A` would otherwise quietly mean something else. */
static void refuse_rest(const glsl_preprocessor *pp, glsl_tokens line, int taken) {
    if (line.count > taken)
        GLSL_ERROR(pp->context, line.items[taken].at, "expected the end of the line, not '%s'",
                   line.items[taken].word->text);
}

static glsl_word *lone_name(const glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    refuse_rest(pp, line, 1);
    return frag_glsl_macro_name(pp, at, line);
}

static void refuse_reserved(const glsl_preprocessor *pp, glsl_place at, const glsl_word *name) {
    if (glsl_among(name->text, "defined|__LINE__|__FILE__|__VERSION__") ||
        (glsl_is_strict(pp->version) && strncmp(name->text, "GL_", 3) == 0))
        GLSL_ERROR(pp->context, at, "the name '%s' is reserved", name->text);
}

static void on_define(glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    refuse_reserved(pp, at, frag_glsl_macro_name(pp, at, line));
    frag_glsl_define(pp, at, line, GLSL_FROM_SOURCE);
}

static void on_undef(glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    glsl_word *name = lone_name(pp, at, line);
    refuse_reserved(pp, at, name);
    name->macro = NULL;
}

static void on_version(glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    if (pp->started) GLSL_ERROR(pp->context, at, "#version must come before everything else");
    const char *number = line.count ? line.items[0].word->text : "";
    const char *profile = line.count > 1 ? line.items[1].word->text : "core";
    bool es = strcmp(profile, "es") == 0;
    const char *known = es ? "300|310|320" : "100|" GLSL_DESKTOP_VERSIONS;
    if (line.count > 2 || !glsl_among(number, known) ||
        !glsl_among(profile, "es|core|compatibility"))
        GLSL_ERROR(pp->context, at,
                   "no such version; write one such as '#version 300 es' or '#version 460'");
    glsl_value version;
    frag_glsl_number(pp->context, line.items, &version);
    pp->version = version.i;
    frag_glsl_define_text(pp, frag_glsl_format(pp->context, "__VERSION__=%s", number),
                          GLSL_PREDEFINED);
    if (!es && pp->version != 100) word_for(pp, "GL_ES")->macro = NULL;
    if (strcmp(profile, "es") != 0 && pp->version >= 150)
        frag_glsl_define_text(pp, frag_glsl_format(pp->context, "GL_%s_profile", profile),
                              GLSL_PREDEFINED);
    frag_glsl_set_extensions(pp, "none", false);
    frag_glsl_set_extensions(pp, number, true);
}

static void on_error(glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    const char *text = "#error";
    for (int i = 0; i < line.count && strlen(text) < 400; i++)
        text = frag_glsl_format(pp->context, "%s%s%s", text, line.items[i].spaced ? " " : "",
                                line.items[i].word->text);
    GLSL_ERROR(pp->context, at, "%s", text);
}

static void on_pragma(glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    if (line.count == 1 && glsl_is(line.items, "once")) frag_glsl_include_once(pp, at.source);
    if (pp->version == 300 && pp->input->stage == GLSL_FRAGMENT_STAGE && line.count > 1 &&
        glsl_is(line.items, "STDGL") && glsl_is(line.items + 1, "invariant"))
        GLSL_ERROR(pp->context, at, "ES 3.00 allows this pragma only in a vertex shader");
}

static int line_number(const glsl_preprocessor *pp, glsl_place at, glsl_token number) {
    glsl_value value;
    if (number.word->kind != GLSL_NUMBER ||
        frag_glsl_number(pp->context, &number, &value) != GLSL_INT || value.u > 1 << 30)
        GLSL_ERROR(pp->context, at, "expected a line number");
    return value.i;
}

/* This sets __LINE__ and __FILE__ only. Messages keep the file's own lines, as an editor shows
 * them. A file's name in place of its number, as other preprocessors write, is passed over. */
static void on_line(glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    frag_glsl_fence(pp, at, line);
    int number = line_number(pp, at, frag_glsl_read_expanded(pp));
    const glsl_word *source = frag_glsl_read_expanded(pp).word;
    while (frag_glsl_read_raw(pp).word->kind != GLSL_END) continue;
    frag_glsl_unfence(pp);
    if (source->kind == GLSL_NUMBER)
        frag_glsl_define_text(pp, frag_glsl_format(pp->context, "__FILE__=%s", source->text),
                              GLSL_PREDEFINED);
    glsl_lexer *file = current_file(pp);
    file->line_shift = number - (file->at.line + 1);
}

static bool holds(glsl_preprocessor *pp, const glsl_token *name, glsl_tokens line) {
    if (glsl_is(name, "else")) return true;
    if (glsl_among(name->word->text, "if|elif")) return frag_glsl_condition(pp, name->at, line);
    return (lone_name(pp, name->at, line)->macro != NULL) == glsl_is(name, "ifdef");
}

static void on_conditional(glsl_preprocessor *pp, const glsl_token *name, glsl_tokens line) {
    if (name->word->text[0] == 'i')
        GLSL_PUSH(pp->context, pp->conditions,
                  (glsl_condition){name->at, .skipped = !is_active(pp)});
    if (pp->conditions.count == 0)
        GLSL_ERROR(pp->context, name->at, "this #%s has no #if", name->word->text);
    glsl_condition *top = &pp->conditions.items[pp->conditions.count - 1];
    if (glsl_is(name, "endif")) {
        pp->conditions.count--;
        return;
    }
    if (top->after_else) GLSL_ERROR(pp->context, name->at, "#%s after #else", name->word->text);
    top->after_else = glsl_is(name, "else");
    if (top->after_else && !top->skipped) refuse_rest(pp, line, 0);
    top->active = !top->skipped && !top->decided && holds(pp, name, line);
    top->decided |= top->active;
}

static void obey(glsl_preprocessor *pp, const glsl_token *name, glsl_tokens line) {
    static const struct {
        const char *name;
        void (*obey)(glsl_preprocessor *, glsl_place, glsl_tokens);
    } directives[] = {{"define", on_define},   {"undef", on_undef},
                      {"version", on_version}, {"extension", frag_glsl_extension},
                      {"error", on_error},     {"pragma", on_pragma},
                      {"line", on_line}};
    for (int i = 0; i < FRAG_COUNT(directives); i++) {
        if (!glsl_is(name, directives[i].name)) continue;
        directives[i].obey(pp, name->at, line);
        return;
    }
    GLSL_ERROR(pp->context, name->at, "there is no directive #%s", name->word->text);
}

static void read_directive(glsl_preprocessor *pp) {
    glsl_lexer *file = current_file(pp);
    if (frag_glsl_line_ends(file)) return;
    glsl_token name = frag_glsl_lex(file);
    if (is_active(pp) && glsl_is(&name, "include")) {
        const glsl_source *included = frag_glsl_include(pp, file);
        if (included) open_file(pp, included);
    } else if (glsl_among(name.word->text, "if|ifdef|ifndef|elif|else|endif")) {
        on_conditional(pp, &name, rest_of_line(pp, file));
    } else if (is_active(pp)) {
        obey(pp, &name, rest_of_line(pp, file));
    }
    pp->started = true;
}

/* Short shaders make mainImage a macro, and leave it to the site's main() to expand it. Others use
 * such a macro to rewrite the function's own heading, and need no call. */
static bool add_caller(glsl_preprocessor *pp) {
    static const char text[] = "void " GLSL_MACRO_CALLER "(out vec4 color_, vec2 coord_) {"
                               "    mainImage(color_, coord_); }";
    static const glsl_source caller = {"<the call of mainImage>", text, sizeof text - 1,
                                       .supplied = true};
    const glsl_macro *macro = word_for(pp, "mainImage")->macro;
    if (!macro || macro->parameters.count != 2 || current_file(pp)->at.source == &caller ||
        (macro->used && frag_glsl_mentions(pp->result->tokens, "mainImage")))
        return false;
    *current_file(pp) = frag_glsl_lexer(pp->words, &caller);
    return true;
}

/* Leaves a file that has ended. Returns false after the last. */
static bool next_file(glsl_preprocessor *pp) {
    if (pp->files.count == 1 && pp->next_piece == pp->input->piece_count) return add_caller(pp);
    if (--pp->files.count == 0) open_file(pp, &pp->input->pieces[pp->next_piece++]);
    return true;
}

glsl_token frag_glsl_read_file(glsl_preprocessor *pp) {
    for (;;) {
        glsl_token token = frag_glsl_lex(current_file(pp));
        if (token.word->kind == GLSL_END) {
            if (!next_file(pp)) return token;
        } else if (token.first && glsl_is(&token, "#")) {
            read_directive(pp);
        } else if (is_active(pp)) {
            pp->started = true;
            return token;
        }
    }
}

static glsl_token punctuator(const glsl_preprocessor *pp, const char *text, glsl_place at) {
    return (glsl_token){frag_glsl_word(pp->words, GLSL_PUNCTUATOR, text), .at = at};
}

/* Called after `layout(constant_id = 0) const int`. If -D defines the name that follows, its text
 * replaces the initializer, converted to the type, and the name stops being a macro. */
static void specialize(glsl_preprocessor *pp, glsl_token type) {
    glsl_tokens *tokens = &pp->result->tokens;
    const glsl_token name = frag_glsl_read_raw(pp);
    const glsl_macro *given = name.word->macro;
    if (!given || given->origin != GLSL_FROM_CALLER) {
        frag_glsl_unread(pp, name);
        return;
    }
    name.word->macro = NULL;
    append(pp, tokens, name);
    glsl_token end;
    do end = frag_glsl_read_expanded(pp);
    while (!glsl_is(&end, ";") && end.word->kind != GLSL_END);

    append(pp, tokens, punctuator(pp, "=", name.at));
    append(pp, tokens, type);
    append(pp, tokens, punctuator(pp, "(", name.at));
    for (int i = 0; i < given->body.count; i++) append(pp, tokens, given->body.items[i]);
    append(pp, tokens, punctuator(pp, ")", name.at));
    append(pp, tokens, end);
}

static void read_all(glsl_preprocessor *pp) {
    const glsl_word *constant_id = word_for(pp, "constant_id");
    const glsl_tokens *tokens = &pp->result->tokens;
    bool specializing = false;
    do {
        glsl_token token = frag_glsl_read_expanded(pp);
        append(pp, &pp->result->tokens, token);
        if (token.word == constant_id)
            specializing =
                tokens->count > 1 && glsl_among(tokens->items[tokens->count - 2].word->text, "(|,");
        specializing = specializing && !glsl_is(&token, ";");
        if (specializing && glsl_among(token.word->text, "bool|int|uint|float|double")) {
            specialize(pp, token);
            specializing = false;
        }
    } while (tokens->items[tokens->count - 1].word->kind != GLSL_END);
}

glsl_preprocessed *frag_glsl_preprocess(glsl_context *context, const glsl_input *input) {
    glsl_preprocessed *result = GLSL_NEW(context, glsl_preprocessed, 1);
    result->words.context = context;
    glsl_preprocessor pp = {context, &result->words, input, result, .next_piece = 1};
    for (int i = 0; i < FRAG_COUNT(predefined); i++)
        frag_glsl_define_text(&pp, predefined[i], GLSL_PREDEFINED);
    frag_glsl_set_extensions(&pp, "none", true);
    for (const char *const *define = input->defines; define && *define; define++)
        frag_glsl_define_text(&pp, *define, GLSL_FROM_CALLER);
    open_file(&pp, input->pieces);

    read_all(&pp);
    if (pp.conditions.count)
        GLSL_ERROR(context, pp.conditions.items[pp.conditions.count - 1].at,
                   "this #if has no #endif");
    result->version = pp.version;
    return result;
}
