/* Tokens, and the lexer that makes them. */
#ifndef FRAG_GLSL_TOKEN_H
#define FRAG_GLSL_TOKEN_H

#include "core/text.h"
#include "glsl/tree.h"

typedef enum glsl_token_kind {
    GLSL_END,
    GLSL_IDENTIFIER,
    GLSL_NUMBER,
    GLSL_PUNCTUATOR,
    GLSL_STRAY, /* a character that GLSL has no use for: an error only if the parser sees it */
} glsl_token_kind;

/* An interned spelling. Equal tokens share one, so it also holds what a name means now. */
typedef struct glsl_word {
    struct glsl_word *next;
    struct glsl_macro *macro;
    struct glsl_symbol *symbol;
    glsl_token_kind kind;
    char text[];
} glsl_word;

typedef struct glsl_words {
    glsl_context *context;
    glsl_word **buckets;
    uint32_t count, capacity;
} glsl_words;

glsl_word *frag_glsl_word(glsl_words *words, glsl_token_kind kind, const char *text);
/* NULL if no text so far has spelled it. */
glsl_word *frag_glsl_find_word(const glsl_words *words, const char *text);

typedef struct glsl_token {
    glsl_word *word;
    glsl_place at;
    int line;       /* for __LINE__ */
    bool first;     /* on its line */
    bool spaced;    /* after white space */
    bool no_expand; /* met inside its own macro, so never to be expanded */
} glsl_token;

typedef GLSL_LIST(glsl_token) glsl_tokens;

static inline bool glsl_is(const glsl_token *token, const char *text) {
    return token->word->text[0] == text[0] && strcmp(token->word->text, text) == 0;
}

/* Whether `text` is one of "first|second". */
static inline bool glsl_among(const char *text, const char *list) {
    return frag_find_word(list, text, strlen(text)) >= 0;
}

bool frag_glsl_mentions(glsl_tokens tokens, const char *text);

typedef struct glsl_lexer {
    glsl_words *words;
    glsl_place at;
    uint32_t offset; /* of `at`, in bytes */
    int line_shift;  /* what #line adds to __LINE__ */
    bool first;
    bool utf8; /* all of the source is */
} glsl_lexer;

glsl_lexer frag_glsl_lexer(glsl_words *words, const glsl_source *source);
glsl_token frag_glsl_lex(glsl_lexer *lexer);

/* Skips white space and comments, and says whether the line has ended. */
bool frag_glsl_line_ends(glsl_lexer *lexer);

/* Gives a number's value and returns its base. */
glsl_base frag_glsl_number(glsl_context *context, const glsl_token *token, glsl_value *value);

/* C's precedence for a binary operator, from 1 for || upwards, or 0 for any other token. */
int frag_glsl_precedence(const char *text, glsl_operator *op);

#endif
