/* The grammar of RFC 8259. */
#include "hosts/json.h"

#include "core/error.h"

#include <string.h>

typedef struct checker {
    const char *start, *at, *end;
    const char *problem;
} checker;

static frag_status refuse(checker *c, frag_status status, const char *reason) {
    c->problem = reason;
    return status;
}

static frag_status malformed(checker *c, const char *reason) {
    return refuse(c, FRAG_ERROR_DATA,
                  c->at < c->end ? reason : "the JSON ends too soon; was the file cut short?");
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static void skip_space(checker *c) {
    while (frag_json_is_space(*c->at)) c->at++;
}

static bool take(checker *c, char wanted) {
    if (*c->at != wanted) return false;
    c->at++;
    return true;
}

static bool take_word(checker *c, const char *word) {
    if (*c->at != *word || strncmp(c->at, word, strlen(word)) != 0) return false;
    c->at += strlen(word);
    return true;
}

static bool take_one_of(checker *c, const char *characters) {
    return *c->at && strchr(characters, *c->at) && take(c, *c->at);
}

static bool take_digits(checker *c) {
    const char *start = c->at;
    while (is_digit(*c->at)) c->at++;
    return c->at > start;
}

static bool take_number(checker *c) {
    take(c, '-');
    if (!take(c, '0') && !take_digits(c)) return false;
    if (take(c, '.') && !take_digits(c)) return false;
    if (!take(c, 'e') && !take(c, 'E')) return true;
    if (!take(c, '+')) take(c, '-');
    return take_digits(c);
}

static bool take_escape(checker *c) {
    if (!take(c, 'u')) return take_one_of(c, "\"\\/bfnrt");
    for (int i = 0; i < 4; i++)
        if (!take_one_of(c, "0123456789abcdefABCDEF")) return false;
    return true;
}

/* Starts after the opening quote. */
static frag_status check_string(checker *c) {
    for (;;) {
        if ((unsigned char)*c->at < ' ')
            return malformed(c, "a JSON string holds a line break or a control character; close "
                                "the string, or write \\n or \\t");
        char next = *c->at++;
        if (next == '"') return FRAG_OK;
        if (next == '\\' && !take_escape(c))
            return malformed(c, "this is no JSON escape; write a backslash as \\\\");
    }
}

static frag_status check_name(checker *c) {
    skip_space(c);
    if (!take(c, '"')) return malformed(c, "expected a JSON member's name in double quotes");
    FRAG_TRY(check_string(c));
    skip_space(c);
    return take(c, ':') ? FRAG_OK : malformed(c, "expected ':' after a JSON member's name");
}

static frag_status check_value(checker *c, int depth);

/* Starts after the opening bracket. */
static frag_status check_items(checker *c, bool named, int depth) {
    if (depth > JSON_MAX_DEPTH)
        return refuse(c, FRAG_ERROR_LIMIT, "the JSON nests deeper than the limit of 64 levels");
    const char closing = named ? '}' : ']';
    skip_space(c);
    if (take(c, closing)) return FRAG_OK;
    do {
        if (named) FRAG_TRY(check_name(c));
        FRAG_TRY(check_value(c, depth));
    } while (take(c, ','));
    if (take(c, closing)) return FRAG_OK;
    return malformed(c, named ? "expected ',' or '}' in JSON" : "expected ',' or ']' in JSON");
}

static frag_status check_value(checker *c, int depth) {
    skip_space(c);
    if (take(c, '{') || take(c, '['))
        FRAG_TRY(check_items(c, c->at[-1] == '{', depth + 1));
    else if (take(c, '"'))
        FRAG_TRY(check_string(c));
    else if (!take_word(c, "true") && !take_word(c, "false") && !take_word(c, "null") &&
             !take_number(c))
        return malformed(c, "expected a JSON value");
    skip_space(c);
    return FRAG_OK;
}

static frag_status check_text(checker *c, json *root) {
    if (take_word(c, "\xef\xbb\xbf")) c->start = c->at;
    skip_space(c);
    if (c->at == c->end) return refuse(c, FRAG_ERROR_DATA, "the JSON is empty");
    *root = (json)c->at;
    FRAG_TRY(check_value(c, 0));
    return c->at == c->end ? FRAG_OK : malformed(c, "more text follows the JSON's end");
}

const char *frag_json_find_mistake(json *root, const char *text, size_t size,
                                   const char **mistake) {
    checker c = {text, text, text + size, NULL};
    check_text(&c, root);
    *mistake = c.at;
    return c.problem;
}

frag_status frag_json_check(json *root, const char *text, size_t size, frag_error *error) {
    checker c = {text, text, text + size, NULL};
    frag_status status = check_text(&c, root);
    if (status == FRAG_OK) return FRAG_OK;
    size_t line = 1, column = 1;
    for (const char *each = c.start; each < c.at; each++) {
        column += (*each & 0xc0) != 0x80;
        if (*each == '\n') line++, column = 1;
    }
    return frag_fail(error, status, "%zu:%zu: %s", line, column, c.problem);
}
