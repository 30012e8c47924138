/* The built-in types, and arrays. */
#include "glsl/front/parser.h"

#include "core/util.h"

static const char no_doubles[] = "doubles are not supported";
static const char no_images[] = "images are not supported, as they need unordered writes";
static const char no_counters[] =
    "atomic counters are not supported, as they need unordered writes";

// clang-format off
#define NUMBERS(spelling, of, down, across) \
    [(of) - GLSL_BOOL][(across) - 1][(down) - 1] = { \
        spelling, of, down, across, (down) * (across), \
        .refusal = (of) == GLSL_DOUBLE ? no_doubles : NULL, \
        .element = (down) == 1 ? NULL : &numbers[(of) - GLSL_BOOL][0][(across) > 1 ? (down) - 1 : 0]}
#define VECTORS(scalar, prefix, of) \
    NUMBERS(scalar, of, 1, 1), NUMBERS(prefix "vec2", of, 2, 1), \
    NUMBERS(prefix "vec3", of, 3, 1), NUMBERS(prefix "vec4", of, 4, 1)
#define MATRICES(stem, of) \
    NUMBERS(stem "2", of, 2, 2), NUMBERS(stem "2x3", of, 3, 2), NUMBERS(stem "2x4", of, 4, 2), \
    NUMBERS(stem "3x2", of, 2, 3), NUMBERS(stem "3", of, 3, 3), NUMBERS(stem "3x4", of, 4, 3), \
    NUMBERS(stem "4x2", of, 2, 4), NUMBERS(stem "4x3", of, 3, 4), NUMBERS(stem "4", of, 4, 4)

/* By base, columns and rows. */
static const glsl_type numbers[5][4][4] = {
    VECTORS("bool", "b", GLSL_BOOL), VECTORS("int", "i", GLSL_INT), VECTORS("uint", "u", GLSL_UINT),
    VECTORS("float", "", GLSL_FLOAT), MATRICES("mat", GLSL_FLOAT),
    VECTORS("double", "d", GLSL_DOUBLE), MATRICES("dmat", GLSL_DOUBLE),
};

/* X(suffix, form, the shape of texture that it reads, axes, layered) */
#define SHADOW_FORMS(X) \
    X("2D",        2D,                2D,       2, false) \
    X("Cube",      CUBE,              CUBE,     3, false) \
    X("2DArray",   2D_ARRAY,          2D_ARRAY, 2, true)  \
    X("1D",        1D,                2D,       1, false) \
    X("1DArray",   1D_ARRAY,          2D,       1, true)  \
    X("2DRect",    RECTANGLE,         2D,       2, false) \
    X("CubeArray", CUBE_ARRAY,        CUBE,     3, true)
#define FORMS(X) \
    SHADOW_FORMS(X) \
    X("3D",        3D,                3D,       3, false) \
    X("Buffer",    BUFFER,            2D,       1, false) \
    X("2DMS",      MULTISAMPLE,       2D,       2, false) \
    X("2DMSArray", MULTISAMPLE_ARRAY, 2D_ARRAY, 2, true)

#define OPAQUE_TYPE(spelling, kind, texel, compares, addressing, reads, dimensions, has_layers) \
    {spelling, kind, .size = 1, .shape = GLSL_##reads, .form = GLSL_FORM_##addressing, \
     .axes = (dimensions), .layered = (has_layers), .shadow = (compares), .opaque = true, \
     .refusal = (kind) == GLSL_HANDLE ? no_images : NULL, \
     .element = &numbers[(texel) - GLSL_BOOL][0][(compares) ? 0 : 3]},
#define FOR_TEXELS(spelling, kind, ...) \
    OPAQUE_TYPE(spelling, kind, GLSL_FLOAT, false, __VA_ARGS__) \
    OPAQUE_TYPE("i" spelling, kind, GLSL_INT, false, __VA_ARGS__) \
    OPAQUE_TYPE("u" spelling, kind, GLSL_UINT, false, __VA_ARGS__)
#define SAMPLERS(suffix, ...) FOR_TEXELS("sampler" suffix, GLSL_SAMPLER, __VA_ARGS__)
#define IMAGES(suffix, ...) FOR_TEXELS("image" suffix, GLSL_HANDLE, __VA_ARGS__)
#define SHADOW(suffix, ...) \
    OPAQUE_TYPE("sampler" suffix "Shadow", GLSL_SAMPLER, GLSL_FLOAT, true, __VA_ARGS__)

static const glsl_type opaques[] = {
    FORMS(SAMPLERS) SHADOW_FORMS(SHADOW) FORMS(IMAGES)
    FOR_TEXELS("subpassInput", GLSL_SAMPLER, SUBPASS, 2D, 2, false)
    FOR_TEXELS("subpassInputMS", GLSL_SAMPLER, SUBPASS, 2D, 2, false)
    {"atomic_uint", GLSL_HANDLE, .size = 1, .opaque = true, .refusal = no_counters},
    {"sampler", GLSL_HANDLE, .size = 1, .opaque = true},
    {"samplerShadow", GLSL_HANDLE, .size = 1, .opaque = true},
};
// clang-format on

static const glsl_type void_type = {.name = "void"};

const glsl_type *frag_glsl_type(glsl_base base, int rows, int columns) {
    return base == GLSL_VOID ? &void_type : &numbers[base - GLSL_BOOL][columns - 1][rows - 1];
}

static bool is_in_es(const glsl_type *type) {
    return type->base != GLSL_DOUBLE && type->base != GLSL_HANDLE &&
           type->form <= GLSL_FORM_2D_ARRAY;
}

static void bind(glsl_parser *p, const char *name, const glsl_type *type) {
    if (!is_in_es(type) && glsl_is_strict(p->program->version)) return;
    glsl_symbol *symbol = frag_glsl_bind(p, name, GLSL_IS_TYPE);
    symbol->type = type;
    /* Each version leaves the names of later types free. */
    bool in_100 = type->base != GLSL_UINT && !type->opaque && !strchr(name, 'x');
    symbol->reserved = is_in_es(type) && (in_100 || p->program->version >= 130);
}

void frag_glsl_bind_types(glsl_parser *p) {
    for (glsl_base base = GLSL_BOOL; base <= GLSL_DOUBLE; base++)
        for (int shape = 0; shape < 16; shape++) {
            const glsl_type *type = frag_glsl_type(base, shape % 4 + 1, shape / 4 + 1);
            if (type->name) bind(p, type->name, type);
            if (type->name && glsl_is_matrix(type) && type->rows == type->columns)
                bind(p, frag_glsl_format(p->context, "%sx%d", type->name, type->rows), type);
        }
    for (int i = 0; i < FRAG_COUNT(opaques); i++) bind(p, opaques[i].name, &opaques[i]);
    bind(p, "samplerExternalOES", &opaques[0]);
    bind(p, "void", &void_type);
}

const glsl_type *frag_glsl_texture_type(const char *name) {
    size_t prefix = *name == 'i' || *name == 'u';
    if (strncmp(name + prefix, "texture", 7) != 0) return NULL;
    for (const glsl_type *type = opaques; type < opaques + FRAG_COUNT(opaques); type++)
        if (type->base == GLSL_SAMPLER && strncmp(type->name, name, prefix) == 0 &&
            strncmp(type->name + prefix, "sampler", 7) == 0 &&
            strcmp(type->name + prefix + 7, name + prefix + 7) == 0)
            return type;
    return NULL;
}

const glsl_type *frag_glsl_sized_like(glsl_parser *p, glsl_place at, const glsl_type *type,
                                      const glsl_type *model) {
    if (!glsl_is_unsized(type) || model->base != GLSL_ARRAY) return type;
    return frag_glsl_array(p, at, frag_glsl_sized_like(p, at, type->element, model->element),
                           type->length ? type->length : model->length);
}

int frag_glsl_locations(const glsl_type *type) {
    if (type->base == GLSL_ARRAY) return type->length * frag_glsl_locations(type->element);
    int count = type->columns;
    for (int i = 0; i < type->length; i++) count += frag_glsl_locations(type->fields[i].type);
    return count;
}

const glsl_type *frag_glsl_array(glsl_parser *p, glsl_place at, const glsl_type *element,
                                 int64_t length) {
    if (element->base == GLSL_VOID) REFUSE(p, at, "there are no arrays of void");
    if (element->base == GLSL_ARRAY) frag_glsl_needs_desktop(p, at, "an array of arrays");
    if (element->depth >= GLSL_MAX_NESTING)
        GLSL_LIMIT(p->context, at, "arrays nest deeper than the limit of %d", GLSL_MAX_NESTING);
    if (length * frag_int_max(element->size, 1) > GLSL_MAX_SCALARS)
        GLSL_LIMIT(p->context, at, "this array is larger than the limit of %d scalars",
                   GLSL_MAX_SCALARS);

    /* Each is made once, and kept under a word that no token can spell. */
    const char *key = frag_glsl_format(p->context, "%p[%d]", (const void *)element, (int)length);
    glsl_word *word = frag_glsl_word(p->words, GLSL_STRAY, key);
    if (word->symbol) return word->symbol->type;
    glsl_type *array = GLSL_NEW(p->context, glsl_type, 1);
    int stem = (int)strcspn(element->name, "[");
    *array = (glsl_type){frag_glsl_format(p->context, "%.*s[%.0d]%s", stem, element->name,
                                          (int)length, element->name + stem),
                         GLSL_ARRAY,
                         .size = (int)length * element->size,
                         .length = (int)length,
                         .element = element,
                         .opaque = element->opaque,
                         .refusal = element->refusal,
                         .depth = element->depth + 1};
    word->symbol = GLSL_NEW(p->context, glsl_symbol, 1);
    return word->symbol->type = array;
}
