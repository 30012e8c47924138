/* The names of the built-in functions. Many have several. */
#include "glsl/front/parser.h"

#include "core/names.h"
#include "core/util.h"

static const struct {
    const char *names;
    glsl_builtin builtin;
} synonyms[] = {
    /* GLSL lets a coarse derivative be a fine one. */
    {"dFdxFine|dFdxCoarse", GLSL_FN_dFdx},
    {"dFdyFine|dFdyCoarse", GLSL_FN_dFdy},
    {"fwidthFine|fwidthCoarse", GLSL_FN_fwidth},
    {"textureQueryLOD", GLSL_FN_textureQueryLod},
    {"truncate", GLSL_FN_trunc},
};

static void bind(glsl_parser *p, const char *name, glsl_builtin builtin) {
    glsl_symbol *symbol = frag_glsl_bind(p, name, GLSL_IS_FUNCTION);
    symbol->has_builtin = true;
    symbol->builtin = builtin;
}

/* Moves past the first of "a|b" that the text starts with, and gives its length; or gives 0. */
static int skip(const char **text, const char *list) {
    for (frag_word word = frag_first_word(list); word.text; word = frag_next_in_list(word)) {
        if (strncmp(*text, word.text, (size_t)word.length) != 0) continue;
        *text += word.length;
        return word.length;
    }
    return 0;
}

/* An old name has the sampler's form in it, and perhaps an extension's suffix:
 * shadow2DProjLod is textureProjLod, and textureCubeGradEXT is textureGrad. */
static const glsl_symbol *modern_function(glsl_parser *p, const char *old) {
    const char *rest = old;
    int stem = skip(&rest, "textureSize|texture|texelFetch|shadow");
    if (!stem || !skip(&rest, "1DArray|2DArray|2DRect|1D|2D|3D|Cube|Buffer")) return NULL;
    const char *variant = rest;
    int length = skip(&rest, "Proj");
    length += skip(&rest, "Lod|Grad");
    length += skip(&rest, "Offset");
    if (!glsl_among(rest, "|EXT|ARB")) return NULL;
    const char *start = *old == 's' ? "texture" : frag_glsl_format(p->context, "%.*s", stem, old);
    const glsl_word *word = frag_glsl_find_word(
        p->words, frag_glsl_format(p->context, "%s%.*s", start, length, variant));
    return word ? word->symbol : NULL;
}

static void bind_alias(glsl_parser *p, const glsl_word *name) {
    const glsl_symbol *modern = modern_function(p, name->text);
    if (modern) bind(p, name->text, modern->builtin);
    for (int i = 0; i < FRAG_COUNT(synonyms) && p->program->version != 100; i++)
        if (glsl_among(name->text, synonyms[i].names)) bind(p, name->text, synonyms[i].builtin);
}

/* The noise functions give 0. Outside desktop GLSL, a call to one more likely means that the
 * shader's own definition is missing, which should be an error. */
static bool is_available(const glsl_parser *p, glsl_builtin builtin) {
    if (glsl_is_noise(builtin)) return glsl_is_desktop(p);
    return !glsl_is_later(builtin) || !glsl_is_strict(p->program->version);
}

void frag_glsl_bind_builtins(glsl_parser *p, glsl_tokens tokens) {
    for (glsl_builtin builtin = 0; builtin < GLSL_BUILTIN_COUNT; builtin++)
        if (is_available(p, builtin)) bind(p, frag_glsl_builtin_name(builtin), builtin);
    for (int i = 1; i < tokens.count && p->program->version != 300; i++) {
        const glsl_word *name = tokens.items[i - 1].word;
        if (name->kind == GLSL_IDENTIFIER && !name->symbol && glsl_is(&tokens.items[i], "("))
            bind_alias(p, name);
    }
}
