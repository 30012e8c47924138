/* Characters to tokens. */
#include "glsl/front/token.h"

#include "core/text.h"

#include <ctype.h>

enum { END_OF_TEXT = -1 };

static int byte_at(const glsl_lexer *lexer, uint32_t offset) {
    const glsl_source *source = lexer->at.source;
    return offset < source->size ? (unsigned char)source->text[offset] : END_OF_TEXT;
}

static bool ends_line(int c) { return c == '\n' || c == '\r' || c == END_OF_TEXT; }

/* Moves past one byte, or both of a CR LF. */
static void step(glsl_lexer *lexer) {
    int c = byte_at(lexer, lexer->offset);
    if (c == END_OF_TEXT) return;
    lexer->offset += c == '\r' && byte_at(lexer, lexer->offset + 1) == '\n' ? 2 : 1;
    lexer->at.line += ends_line(c);
    lexer->at.column = ends_line(c) ? 1 : lexer->at.column + !glsl_continues_character(c);
}

/* The next character. A backslash joins two lines anywhere, even inside a token. */
static int peek(glsl_lexer *lexer) {
    int c;
    while ((c = byte_at(lexer, lexer->offset)) == '\\' &&
           ends_line(byte_at(lexer, lexer->offset + 1))) {
        step(lexer);
        step(lexer);
    }
    return c == '\r' ? '\n' : c;
}

static int take(glsl_lexer *lexer) {
    int c = peek(lexer);
    step(lexer);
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
    while (length--) step(lexer);
    return true;
}

/* Whether each lead byte has as many continuation bytes as it announces, and there are no others.
 */
static bool is_utf8(const glsl_source *source) {
    int expected = 0;
    for (size_t i = 0; i < source->size; i++) {
        int c = (unsigned char)source->text[i];
        if (glsl_continues_character(c) != (expected > 0)) return false;
        expected = expected ? expected - 1 : (c >= 0xc0) + (c >= 0xe0) + (c >= 0xf0);
    }
    return expected == 0;
}

glsl_lexer frag_glsl_lexer(glsl_words *words, const glsl_source *source) {
    glsl_lexer lexer = {words, {source, 1, 1}, .first = true, .utf8 = is_utf8(source)};
    glsl_place whole = {.source = source};
    if (source->size > GLSL_MAX_SOURCE)
        GLSL_LIMIT(words->context, whole, "larger than the limit of %d MB", GLSL_MAX_SOURCE >> 20);
    /* A file with a byte order mark has been converted by now. */
    if (skip(&lexer, "\xff\xfe") || skip(&lexer, "\xfe\xff") ||
        (byte_at(&lexer, 0) == 0) != (byte_at(&lexer, 1) == 0))
        GLSL_ERROR(words->context, whole, "the text is UTF-16; save it as UTF-8");
    return lexer;
}

static void skip_block_comment(glsl_lexer *lexer) {
    glsl_place start = lexer->at;
    take(lexer);
    take(lexer);
    for (int c; (c = take(lexer)) != '*' || peek(lexer) != '/';)
        if (c == END_OF_TEXT) GLSL_ERROR(lexer->words->context, start, "this comment has no end");
    take(lexer);
}

/* In Shift-JIS, Big5 and GBK, the second byte of a character may be ASCII's backslash. At the end
 * of a comment, that must not join the next line to it. */
static void skip_line_comment(glsl_lexer *lexer) {
    while (!ends_line(peek(lexer))) {
        bool may_lead = take(lexer) >= 0x80 && !lexer->utf8;
        if (may_lead) skip(lexer, "\\");
    }
}

/* What editors and web pages add: byte order marks, and no-break, zero-width and wide spaces. */
static bool skip_unicode_space(glsl_lexer *lexer) {
    return skip(lexer, "\xef\xbb\xbf") || skip(lexer, "\xc2\xa0") || skip(lexer, "\xe2\x80\x8b") ||
           skip(lexer, "\xe3\x80\x80");
}

bool frag_glsl_line_ends(glsl_lexer *lexer) {
    for (;;) {
        int c = peek(lexer), second = c == '/' ? peek_second(lexer) : 0;
        if (ends_line(c)) return true;
        if ((c < 0x80 && isspace(c)) || c == 0)
            take(lexer);
        else if (second == '*')
            skip_block_comment(lexer);
        else if (second == '/')
            skip_line_comment(lexer);
        else if (c < 0x80 || !skip_unicode_space(lexer))
            return false;
    }
}

/* ASCII alone, whatever letters the host's locale has. */
static bool in_name(int c) { return (c < 0x80 && isalnum(c)) || c == '_'; }

/* A point after anything but digits starts a swizzle, as in 0.5.xxx. */
static bool continues_number(const char *text, int length, int c) {
    for (int i = 0; c == '.' && i < length; i++)
        if (!isdigit(text[i])) return false;
    bool exponent = frag_lower(text[length - 1]) == 'e' && frag_lower(text[length > 1]) != 'x';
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
    default: return length < 4 && (text[0] & 0x80) && glsl_continues_character(c);
    }
}

static glsl_token_kind kind_ahead(glsl_lexer *lexer) {
    int c = peek(lexer);
    if (c == END_OF_TEXT) return GLSL_END;
    if (isdigit(c) || (c == '.' && isdigit(peek_second(lexer)))) return GLSL_NUMBER;
    if (in_name(c)) return GLSL_IDENTIFIER;
    return strchr("+-*/%<>=!&|^~?:;,.()[]{}#", c) ? GLSL_PUNCTUATOR : GLSL_STRAY;
}

glsl_token frag_glsl_lex(glsl_lexer *lexer) {
    peek(lexer);
    uint32_t start = lexer->offset;
    while (frag_glsl_line_ends(lexer) && take(lexer) == '\n') lexer->first = true;
    glsl_token token = {.at = lexer->at,
                        .line = lexer->at.line + lexer->line_shift,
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
        text[length++] = (char)take(lexer);
    }
    text[length] = 0;
    token.word = frag_glsl_word(lexer->words, kind, text);
    return token;
}
