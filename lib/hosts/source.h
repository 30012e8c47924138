/* What a shader's text declares, found before it is compiled. Macros are not expanded, every branch
 * of an #if counts, and included files do not. */
#ifndef FRAG_HOSTS_SOURCE_H
#define FRAG_HOSTS_SOURCE_H

#include "glsl/parse.h"

/* For strspn, in comments that hold settings. Text from a web page has no-break spaces. */
#define HOST_BLANK " \t\xc2\xa0"

typedef struct host_declaration {
    const char *type, *name;
    bool uniform;    /* otherwise an input */
    glsl_place at;   /* of the name */
    const char *end; /* the text that follows the name */
} host_declaration;

typedef struct host_source {
    glsl_source file; /* a zero byte follows its text */
    glsl_words words;
    glsl_tokens code;       /* outside directives; the last is GLSL_END */
    glsl_tokens directives; /* the names in them */
    GLSL_LIST(host_declaration) declarations;
    glsl_strings functions;
    glsl_strings tested; /* the macros that an #if asks about */
} host_source;

/* `source` must not move afterwards. */
void frag_source_scan(glsl_context *context, host_source *source, glsl_source file);

/* In these lists, "first|second", # stands for any digits and a final * for anything. */
bool frag_name_among(const char *name, const char *patterns);
bool frag_words_have(glsl_strings words, const char *patterns);
const host_declaration *frag_source_declares(const host_source *source, const char *patterns);

bool frag_source_mentions(const host_source *source, const char *name);

/* The place of a character of the text. */
glsl_place frag_source_place(const host_source *source, const char *at);

#endif
