/* Spellings, and what those of numbers and operators mean. */
#include "glsl/front/token.h"

#include "core/util.h"
#include "system/text.h"

#include <stdlib.h>

static glsl_word **bucket_of(const glsl_words *words, const char *text) {
    return &words->buckets[glsl_hash(text) & (words->capacity - 1)];
}

static void insert(glsl_words *words, glsl_word *word) {
    glsl_word **bucket = bucket_of(words, word->text);
    word->next = *bucket;
    *bucket = word;
}

static void add_buckets(glsl_words *words) {
    glsl_words old = *words;
    words->capacity = old.capacity ? 4 * old.capacity : 1024;
    words->buckets = GLSL_NEW(words->context, glsl_word *, words->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        for (glsl_word *word = old.buckets[i], *next; word; word = next) {
            next = word->next;
            insert(words, word);
        }
}

glsl_word *frag_glsl_find_word(const glsl_words *words, const char *text) {
    glsl_word *word = *bucket_of(words, text);
    while (word && strcmp(word->text, text) != 0) word = word->next;
    return word;
}

glsl_word *frag_glsl_word(glsl_words *words, glsl_token_kind kind, const char *text) {
    if (words->count == words->capacity) add_buckets(words);
    glsl_word *word = frag_glsl_find_word(words, text);
    if (word) return word;

    size_t size = strlen(text) + 1;
    word = frag_glsl_alloc(words->context, 1, sizeof *word + size);
    word->kind = kind;
    memcpy(word->text, text, size);
    insert(words, word);
    words->count++;
    return word;
}

bool frag_glsl_mentions(glsl_tokens tokens, const char *text) {
    for (int i = 0; i < tokens.count; i++)
        if (glsl_is(&tokens.items[i], text)) return true;
    return false;
}

glsl_base frag_glsl_number(glsl_context *context, const glsl_token *token, glsl_value *value) {
    const char *text = token->word->text;
    bool hexadecimal = text[0] == '0' && (text[1] | 0x20) == 'x';
    char *suffix;
    if (!hexadecimal && strpbrk(text, ".eEfF")) {
        value->f = frag_strtof(text, &suffix);
        if (!*suffix || glsl_among(suffix, "f|F")) return GLSL_FLOAT;
        if (glsl_among(suffix, "lf|LF")) return GLSL_DOUBLE;
    } else {
        unsigned long long whole = strtoull(text, &suffix, 0);
        if (whole > UINT32_MAX) GLSL_ERROR(context, token->at, "%s does not fit in 32 bits", text);
        value->u = (uint32_t)whole;
        if (!*suffix) return GLSL_INT;
        if (glsl_among(suffix, "u|U")) return GLSL_UINT;
    }
    GLSL_ERROR(context, token->at, "'%s' is not a number", text);
}

static const struct {
    char text[3];
    int precedence;
} operators[] = {
    [GLSL_OR] = {"||", 1},         [GLSL_XOR] = {"^^", 2},         [GLSL_AND] = {"&&", 3},
    [GLSL_BIT_OR] = {"|", 4},      [GLSL_BIT_XOR] = {"^", 5},      [GLSL_BIT_AND] = {"&", 6},
    [GLSL_EQUAL] = {"==", 7},      [GLSL_NOT_EQUAL] = {"!=", 7},   [GLSL_LESS] = {"<", 8},
    [GLSL_LESS_EQUAL] = {"<=", 8}, [GLSL_GREATER] = {">", 8},      [GLSL_GREATER_EQUAL] = {">=", 8},
    [GLSL_SHIFT_LEFT] = {"<<", 9}, [GLSL_SHIFT_RIGHT] = {">>", 9}, [GLSL_ADD] = {"+", 10},
    [GLSL_SUBTRACT] = {"-", 10},   [GLSL_MULTIPLY] = {"*", 11},    [GLSL_DIVIDE] = {"/", 11},
    [GLSL_REMAINDER] = {"%", 11},  [GLSL_PRODUCT] = {"*", 0},      [GLSL_NEGATE] = {"-", 0},
    [GLSL_NOT] = {"!", 0},         [GLSL_BIT_NOT] = {"~", 0},
};

int frag_glsl_precedence(const char *text, glsl_operator *op) {
    for (int i = 0; i < FRAG_COUNT(operators); i++) {
        if (operators[i].text[0] != text[0] || strcmp(operators[i].text, text) != 0) continue;
        *op = (glsl_operator)i;
        return operators[i].precedence;
    }
    return 0;
}

const char *frag_glsl_operator_text(glsl_operator op) { return operators[op].text; }
