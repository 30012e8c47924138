/* The built-in types, and arrays. */
#include "glsl/front/parser.h"

#include "core/util.h"

#define NUMBERS(spelling, of, down, across)    \
    [(of)-GLSL_BOOL][(across)-1][(down)-1] = { \
        spelling,                              \
        of,                                    \
        down,                                  \
        across,                                \
        (down) * (across),                     \
        .element = (down) == 1 ? NULL : &numbers[(of)-GLSL_BOOL][0][(across) > 1 ? (down)-1 : 0]}
#define VECTORS(scalar, prefix, of)                                                                \
    NUMBERS(scalar, of, 1, 1), NUMBERS(prefix "vec2", of, 2, 1), NUMBERS(prefix "vec3", of, 3, 1), \
        NUMBERS(prefix "vec4", of, 4, 1)

/* By base, columns and rows. */
static const glsl_type numbers[4][4][4] = {
    VECTORS("bool", "b", GLSL_BOOL),     VECTORS("int", "i", GLSL_INT),
    VECTORS("uint", "u", GLSL_UINT),     VECTORS("float", "", GLSL_FLOAT),
    NUMBERS("mat2", GLSL_FLOAT, 2, 2),   NUMBERS("mat2x3", GLSL_FLOAT, 3, 2),
    NUMBERS("mat2x4", GLSL_FLOAT, 4, 2), NUMBERS("mat3x2", GLSL_FLOAT, 2, 3),
    NUMBERS("mat3", GLSL_FLOAT, 3, 3),   NUMBERS("mat3x4", GLSL_FLOAT, 4, 3),
    NUMBERS("mat4x2", GLSL_FLOAT, 2, 4), NUMBERS("mat4x3", GLSL_FLOAT, 3, 4),
    NUMBERS("mat4", GLSL_FLOAT, 4, 4),
};

#define SAMPLER(spelling, of, form, compares)                                               \
    {                                                                                       \
        spelling, GLSL_SAMPLER, .size = 1,                                                  \
                                .element = &numbers[(of)-GLSL_BOOL][0][(compares) ? 0 : 3], \
                                .shape = (form), .shadow = (compares), .opaque = true       \
    }
#define SAMPLERS(prefix, of)                                 \
    SAMPLER(prefix "sampler2D", of, GLSL_2D, false),         \
        SAMPLER(prefix "sampler3D", of, GLSL_3D, false),     \
        SAMPLER(prefix "samplerCube", of, GLSL_CUBE, false), \
        SAMPLER(prefix "sampler2DArray", of, GLSL_2D_ARRAY, false)

static const glsl_type samplers[] = {
    SAMPLERS("", GLSL_FLOAT),
    SAMPLERS("i", GLSL_INT),
    SAMPLERS("u", GLSL_UINT),
    SAMPLER("sampler2DShadow", GLSL_FLOAT, GLSL_2D, true),
    SAMPLER("samplerCubeShadow", GLSL_FLOAT, GLSL_CUBE, true),
    SAMPLER("sampler2DArrayShadow", GLSL_FLOAT, GLSL_2D_ARRAY, true),
};

static const glsl_type void_type = {.name = "void"};

const glsl_type *frag_glsl_type(glsl_base base, int rows, int columns) {
    return base == GLSL_VOID ? &void_type : &numbers[base - GLSL_BOOL][columns - 1][rows - 1];
}

static void bind(glsl_parser *p, const char *name, const glsl_type *type) {
    glsl_symbol *symbol = frag_glsl_bind(p, name, GLSL_IS_TYPE);
    symbol->type = type;
    /* ES 1.00 leaves the names of later types free. */
    symbol->reserved = p->program->version >= 130 ||
                       (type->base != GLSL_UINT && !type->opaque && !strchr(name, 'x'));
}

void frag_glsl_bind_types(glsl_parser *p) {
    for (glsl_base base = GLSL_BOOL; base <= GLSL_FLOAT; base++)
        for (int shape = 0; shape < 16; shape++) {
            const glsl_type *type = frag_glsl_type(base, shape % 4 + 1, shape / 4 + 1);
            if (type->name) bind(p, type->name, type);
        }
    for (int size = 2; size <= 4; size++)
        bind(p, frag_glsl_format(p->context, "mat%dx%d", size, size),
             frag_glsl_type(GLSL_FLOAT, size, size));
    for (int i = 0; i < FRAG_COUNT(samplers); i++) bind(p, samplers[i].name, &samplers[i]);
    bind(p, "samplerExternalOES", &samplers[0]);
    bind(p, "void", &void_type);
}

const glsl_type *frag_glsl_array(glsl_parser *p, glsl_place at, const glsl_type *element,
                                 int64_t length) {
    if (element->base == GLSL_ARRAY || element->base == GLSL_VOID)
        REFUSE(p, at, "there are no arrays of %s", element->base == GLSL_VOID ? "void" : "arrays");
    if (length * element->size > GLSL_MAX_SCALARS)
        GLSL_LIMIT(p->context, at, "this array is larger than the limit of %d scalars",
                   GLSL_MAX_SCALARS);

    /* Each is made once, and kept under a word that no token can spell. */
    const char *key = frag_glsl_format(p->context, "%p[%d]", (const void *)element, (int)length);
    glsl_word *word = frag_glsl_word(p->words, GLSL_STRAY, key);
    if (word->symbol) return word->symbol->type;
    glsl_type *array = GLSL_NEW(p->context, glsl_type, 1);
    *array = (glsl_type){frag_glsl_format(p->context, "%s[%.0d]", element->name, (int)length),
                         GLSL_ARRAY,
                         .size = (int)length * element->size,
                         .length = (int)length,
                         .element = element,
                         .opaque = element->opaque,
                         .depth = element->depth + 1};
    word->symbol = GLSL_NEW(p->context, glsl_symbol, 1);
    return word->symbol->type = array;
}
