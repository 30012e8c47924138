/* What the preprocessor's files share. */
#ifndef FRAG_GLSL_PREPROCESS_H
#define FRAG_GLSL_PREPROCESS_H

#include "glsl/parse.h"

enum {
    GLSL_MAX_TOKENS = 1 << 20,     /* in the result */
    GLSL_MAX_MACRO_WORK = 1 << 21, /* tokens that macros copy on the way there */
    GLSL_MAX_INCLUDE_DEPTH = 32,
    GLSL_MAX_INCLUDES = 4096,
};

#define GLSL_DESKTOP_VERSIONS "110|120|130|140|150|330|400|410|420|430|440|450|460"

typedef enum glsl_macro_origin {
    GLSL_FROM_SOURCE,
    GLSL_FROM_CALLER, /* -D, which wins over the shader's own #define */
    GLSL_PREDEFINED,
} glsl_macro_origin;

typedef struct glsl_macro {
    glsl_macro_origin origin;
    bool takes_arguments, expanding, used;
    glsl_tokens parameters, body;
    int *parameter_at;     /* for each token of the body: which parameter it is, or -1 */
    glsl_tokens expansion; /* the latest; there is one at a time, as no macro expands in itself */
} glsl_macro;

/* Tokens to be read before any more of the file. */
typedef struct glsl_pending {
    const glsl_token *next, *end;
    glsl_macro *macro; /* whose expansion this is, or NULL */
    bool fenced;       /* its end reads as the end of the text */
} glsl_pending;

typedef struct glsl_condition {
    glsl_place at;
    bool skipped; /* as a whole, by a condition round it */
    bool active, decided, after_else;
} glsl_condition;

typedef struct glsl_preprocessor {
    glsl_context *context;
    glsl_words *words;
    const glsl_input *input;
    glsl_preprocessed *result;
    int next_piece;
    GLSL_LIST(glsl_lexer) files; /* the last is being read */
    GLSL_LIST(glsl_pending) pending;
    GLSL_LIST(glsl_condition) conditions;
    GLSL_LIST(const char *) read_once; /* files that said #pragma once */
    int version, depth, work, includes;
    size_t included_size;
    bool started; /* a token or a directive has been read, so #version may not follow */
} glsl_preprocessor;

/* preprocess.c: the next token of the files, with directives obeyed. */
glsl_token frag_glsl_read_file(glsl_preprocessor *pp);
/* Defines "NAME", which is 1, or "NAME=TEXT". */
void frag_glsl_define_text(glsl_preprocessor *pp, const char *definition, glsl_macro_origin origin);

/* extension.c. The first defines the macros of a version's extensions, or takes them back. */
void frag_glsl_set_extensions(glsl_preprocessor *pp, const char *version, bool defined);
void frag_glsl_extension(glsl_preprocessor *pp, glsl_place at, glsl_tokens line);

/* macro.c. `line` is what follows the directive's name. */
glsl_word *frag_glsl_macro_name(const glsl_preprocessor *pp, glsl_place at, glsl_tokens line);
void frag_glsl_define(glsl_preprocessor *pp, glsl_place at, glsl_tokens line,
                      glsl_macro_origin origin);
glsl_token frag_glsl_read_raw(glsl_preprocessor *pp);
glsl_token frag_glsl_read_expanded(glsl_preprocessor *pp);
void frag_glsl_unread(glsl_preprocessor *pp, glsl_token token);

/* Between these two calls, `tokens` are all that can be read. They must be read to their end. */
void frag_glsl_fence(glsl_preprocessor *pp, glsl_place at, glsl_tokens tokens);
void frag_glsl_unfence(glsl_preprocessor *pp);

/* condition.c: whether the expression after #if holds. */
bool frag_glsl_condition(glsl_preprocessor *pp, glsl_place at, glsl_tokens line);

/* include.c: reads the file that #include names, or returns NULL if once was enough. */
const glsl_source *frag_glsl_include(glsl_preprocessor *pp, glsl_lexer *line);
void frag_glsl_include_once(glsl_preprocessor *pp, const glsl_source *file);

#endif
