/* Characters to tokens. */
#include "glsl/front/token.h"

#include <ctype.h>

enum { END_OF_TEXT = -1 };

static int byte_at(const glsl_lexer *lexer, uint32_t offset) {
    return offset < lexer->source->size ? (unsigned char)lexer->source->text[offset] : END_OF_TEXT;
}

/* The length of the line break at `offset`, or 0. */
static uint32_t line_break(const glsl_lexer *lexer, uint32_t offset) {
    int c = byte_at(lexer, offset);
    return c == '\r' && byte_at(lexer, offset + 1) == '\n' ? 2 : c == '\r' || c == '\n';
}

/* The next character. A backslash joins two lines anywhere, even inside a token. */
static int peek(glsl_lexer *lexer) {
    while (byte_at(lexer, lexer->offset) == '\\' &&
           (line_break(lexer, lexer->offset + 1) || lexer->offset + 1 == lexer->source->size)) {
        lexer->offset += 1 + line_break(lexer, lexer->offset + 1);
        lexer->line++;
    }
    return line_break(lexer, lexer->offset) ? '\n' : byte_at(lexer, lexer->offset);
}

static int take(glsl_lexer *lexer) {
    int c = peek(lexer);
    lexer->offset += c == '\n' ? line_break(lexer, lexer->offset) : c != END_OF_TEXT;
    lexer->line += c == '\n';
    return c;
}

static int peek_second(const glsl_lexer *lexer) {
    glsl_lexer ahead = *lexer;
    take(&ahead);
    return peek(&ahead);
}

static bool skip(glsl_lexer *lexer, const char *bytes) {
    uint32_t length = 0;
    for (; bytes[length]; length++)
        if (byte_at(lexer, lexer->offset + length) != (unsigned char)bytes[length]) return false;
    lexer->offset += length;
    return true;
}

static glsl_place here(const glsl_lexer *lexer) {
    return (glsl_place){lexer->source, lexer->offset};
}

glsl_lexer frag_glsl_lexer(glsl_words *words, const glsl_source *source) {
    glsl_lexer lexer = {words, source, .line = 1, .first = true};
    if (source->size > GLSL_MAX_SOURCE)
        GLSL_LIMIT(words->context, (glsl_place){0}, "%s: larger than the limit of %d MB",
                   source->name, GLSL_MAX_SOURCE >> 20);
    if (skip(&lexer, "\xff\xfe") || skip(&lexer, "\xfe\xff") ||
        (byte_at(&lexer, 0) == 0) != (byte_at(&lexer, 1) == 0))
        GLSL_ERROR(words->context, (glsl_place){0}, "%s: the text is UTF-16; save it as UTF-8",
                   source->name);
    return lexer;
}

static void skip_block_comment(glsl_lexer *lexer) {
    glsl_place start = here(lexer);
    take(lexer);
    take(lexer);
    for (int c; (c = take(lexer)) != '*' || peek(lexer) != '/';)
        if (c == END_OF_TEXT) GLSL_ERROR(lexer->words->context, start, "this comment has no end");
    take(lexer);
}

/* What editors and web pages add: byte order marks, and no-break, zero-width and wide spaces. */
static bool skip_unicode_space(glsl_lexer *lexer) {
    return skip(lexer, "\xef\xbb\xbf") || skip(lexer, "\xc2\xa0") || skip(lexer, "\xe2\x80\x8b") ||
           skip(lexer, "\xe3\x80\x80");
}

bool frag_glsl_line_ends(glsl_lexer *lexer) {
    for (;;) {
        int c = peek(lexer), second = c == '/' ? peek_second(lexer) : 0;
        if (c == '\n' || c == END_OF_TEXT) return true;
        if (isspace(c))
            take(lexer);
        else if (second == '*')
            skip_block_comment(lexer);
        else if (second == '/')
            while (peek(lexer) != '\n' && peek(lexer) != END_OF_TEXT) take(lexer);
        else if (!skip_unicode_space(lexer))
            return false;
    }
}

static bool in_name(int c) { return isalnum(c) || c == '_'; }

static bool continues_number(const char *text, int length, int c) {
    bool exponent = tolower((unsigned char)text[length - 1]) == 'e' &&
                    tolower((unsigned char)text[length > 1]) != 'x';
    return in_name(c) || c == '.' || (exponent && (c == '+' || c == '-'));
}

static bool continues_punctuator(const char *text, int length, int c) {
    if (length > 1) return length == 2 && c == '=' && text[1] == text[0] && strchr("<>", text[0]);
    return (c == '=' && strchr("+-*/%<>=!&|^", text[0])) || (c == text[0] && strchr("+-<>&|^#", c));
}

static bool continues(glsl_token_kind kind, const char *text, int length, int c) {
    switch (kind) {
    case GLSL_IDENTIFIER: return in_name(c);
    case GLSL_NUMBER: return continues_number(text, length, c);
    case GLSL_PUNCTUATOR: return continues_punctuator(text, length, c);
    default: return length < 4 && (text[0] & 0x80) && c >= 0x80 && c < 0xc0;
    }
}

static glsl_token_kind kind_ahead(glsl_lexer *lexer) {
    int c = peek(lexer);
    if (c == END_OF_TEXT) return GLSL_END;
    if (isdigit(c) || (c == '.' && isdigit(peek_second(lexer)))) return GLSL_NUMBER;
    if (in_name(c)) return GLSL_IDENTIFIER;
    return c && strchr("+-*/%<>=!&|^~?:;,.()[]{}#", c) ? GLSL_PUNCTUATOR : GLSL_STRAY;
}

glsl_token frag_glsl_lex(glsl_lexer *lexer) {
    peek(lexer);
    uint32_t start = lexer->offset;
    while (frag_glsl_line_ends(lexer) && take(lexer) == '\n') lexer->first = true;
    glsl_token token = {.at = here(lexer),
                        .line = lexer->line,
                        .first = lexer->first,
                        .spaced = lexer->offset != start};
    lexer->first = false;

    glsl_token_kind kind = kind_ahead(lexer);
    char text[GLSL_MAX_NAME + 1];
    int length = 0;
    while (kind != GLSL_END && (length == 0 || continues(kind, text, length, peek(lexer)))) {
        if (length == GLSL_MAX_NAME)
            GLSL_LIMIT(lexer->words->context, token.at,
                       "longer than the limit of %d characters in a name or number", GLSL_MAX_NAME);
        int c = take(lexer);
        text[length++] = (char)(c ? c : '\1'); /* a zero would spell the end */
    }
    text[length] = 0;
    token.word = frag_glsl_word(lexer->words, kind, text);
    return token;
}
