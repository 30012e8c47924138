/* Names and scopes. A word points at its innermost meaning, so a look-up costs nothing. */
#include "glsl/front/parser.h"

#include "core/names.h"
#include "core/text.h"
#include "core/util.h"

#define RESERVED_IN_ES                                                                           \
    "asm|class|union|enum|typedef|template|this|goto|inline|noinline|volatile|public|static|"    \
    "extern|external|interface|long|short|double|half|fixed|unsigned|superp|input|output|hvec2|" \
    "hvec3|hvec4|dvec2|dvec3|dvec4|fvec2|fvec3|fvec4|sizeof|cast|namespace|using|sampler1D|"     \
    "sampler1DShadow|sampler2DRect|sampler3DRect|sampler2DRectShadow"
#define RESERVED_IN_300                                                                          \
    "attribute|varying|coherent|restrict|readonly|writeonly|resource|atomic_uint|noperspective|" \
    "patch|sample|subroutine|common|partition|active|filter"

void frag_glsl_open_scope(glsl_parser *p) { p->scope++; }

void frag_glsl_close_scope(glsl_parser *p) {
    p->scope--;
    while (p->symbols.items[p->symbols.count - 1]->scope > p->scope) {
        const glsl_symbol *symbol = p->symbols.items[--p->symbols.count];
        symbol->word->symbol = symbol->hidden;
    }
}

glsl_symbol *frag_glsl_bind(glsl_parser *p, const char *name, glsl_symbol_kind kind) {
    glsl_word *word = frag_glsl_word(p->words, GLSL_IDENTIFIER, name);
    glsl_symbol *symbol = GLSL_NEW(p->context, glsl_symbol, 1);
    *symbol = (glsl_symbol){kind, word, word->symbol, .scope = p->scope};
    GLSL_PUSH(p->context, p->symbols, symbol);
    return word->symbol = symbol;
}

void frag_glsl_bind_words(glsl_parser *p, const char *list, glsl_symbol_kind kind, bool reserved) {
    for (frag_word word = frag_first_word(list); word.text; word = frag_next_in_list(word)) {
        const char *name = frag_glsl_format(p->context, "%.*s", word.length, word.text);
        frag_glsl_bind(p, name, kind)->reserved = reserved;
    }
}

static bool is_reserved(const glsl_parser *p, const char *name) {
    return (p->scope != GLSL_BUILTIN_SCOPE && glsl_is_builtin_name(name)) ||
           (p->strict && glsl_among(name, RESERVED_IN_ES)) ||
           (p->program->version == 300 && glsl_among(name, RESERVED_IN_300));
}

glsl_symbol *frag_glsl_declare(glsl_parser *p, const glsl_token *name, glsl_symbol_kind kind) {
    const glsl_word *word = name->word;
    if (is_reserved(p, word->text)) REFUSE(p, name->at, "the name '%s' is reserved", word->text);
    if (word->symbol && word->symbol->scope == p->scope)
        REFUSE(p, name->at, "'%s' is already declared in this scope", word->text);
    return frag_glsl_bind(p, word->text, kind);
}

void frag_glsl_undeclared(const glsl_parser *p, const glsl_token *name) {
    static const char *const advice[][2] = {
        {"gl_TexCoord", "declare 'varying vec2 uv;' in its place"},
        {"gl_Position", "only a vertex shader has it"},
        {"gl_FragColor", "in ES 3.00, declare 'out vec4 color;' in the fragment shader"},
        {"texture2D", "ES 3.00 calls it 'texture'"},
    };
    if (glsl_is(name, "gl_Position")) frag_glsl_hinting(p->context, FRAG_HINT_VERTEX_SHADER);
    for (int i = 0; i < FRAG_COUNT(advice); i++)
        if (glsl_is(name, advice[i][0]))
            REFUSE(p, name->at, "'%s' is not declared; %s", advice[i][0], advice[i][1]);

    if (p->missing_extension)
        frag_glsl_fail(p->context, FRAG_ERROR_UNSUPPORTED, name->at,
                       "'%s' is not declared, and the extension %s is not supported",
                       name->word->text, p->missing_extension);

    frag_suggestion suggestion = {.word = name->word->text};
    for (int i = p->symbols.count - 1; i >= 0; i--)
        frag_suggest(&suggestion, p->symbols.items[i]->word->text);
    if (suggestion.nearest && strlen(suggestion.word) > 2)
        REFUSE(p, name->at, "'%s' is not declared; did you mean '%s'?", suggestion.word,
               suggestion.nearest);
    REFUSE(p, name->at, "'%s' is not declared", suggestion.word);
}
