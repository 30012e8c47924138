#include "glsl/front/signature.h"

#include "core/text.h"
#include "core/util.h"

#include <ctype.h>
#include <string.h>

#define ENTRY(name, signatures) {#name, signatures},
static const struct { const char *name, *signatures; } builtins[] = {GLSL_BUILTINS(ENTRY)};

const char *frag_glsl_builtin_name(glsl_builtin builtin) { return builtins[builtin].name; }
const char *frag_glsl_signatures(glsl_builtin builtin) { return builtins[builtin].signatures; }

typedef struct reader {
    const char *text;
    int rows, columns; /* 0 until an argument has shown them */
    glsl_base real;    /* what stands for float */
    const glsl_type *sampler;
} reader;

static const glsl_type *read_sampler(reader *r, char code, const glsl_type *argument) {
    static const char forms[] = "2c3a1lrkbmns";
    r->sampler = argument;
    if (code == 'G' || code == 'H') {
        bool fits = argument->base == GLSL_HANDLE && argument->refusal;
        return fits && (argument->element != NULL) == (code == 'G') ? argument : NULL;
    }
    const char *listed = r->text;
    r->text = strchr(listed, ']') + 1;
    if (argument->base != GLSL_SAMPLER || code == (argument->shadow ? 'S' : 'Z')) return NULL;
    return memchr(listed, forms[argument->form], (size_t)(r->text - listed)) ? argument : NULL;
}

static const glsl_type *read_sampler_part(const glsl_type *sampler, char code,
                                          const glsl_type *argument) {
    int axes = sampler->axes, coordinates = axes + sampler->layered;
    bool cube = sampler->shape == GLSL_CUBE;
    const glsl_type *offset = frag_glsl_type(GLSL_INT, axes, 1);
    switch (code) {
    case 't': return sampler->element;
    case 'x': return sampler->element->element;
    case 'D': return frag_glsl_type(GLSL_FLOAT, axes, 1);
    case 'J': return frag_glsl_type(GLSL_FLOAT, axes + 1, 1);
    case 'O': return offset;
    case 'L': return argument->length == 4 && argument->element == offset ? argument : NULL;
    case 'N': return frag_glsl_type(GLSL_INT, cube ? 3 : coordinates, 1);
    case 'Y': return frag_glsl_type(GLSL_INT, coordinates - cube, 1);
    default:
        if (sampler->shadow) coordinates = frag_int_min(frag_int_max(coordinates, 2) + 1, 4);
        return frag_glsl_type(GLSL_FLOAT, coordinates, 1);
    }
}

static const glsl_type *read_matrix_part(reader *r, char code, const glsl_type *argument) {
    if (!r->rows && code != 'R') r->rows = argument->rows;
    if (!r->columns && code != 'C') r->columns = code == 'R' ? argument->rows : argument->columns;
    int rows = code == 'R' || code == 'T' ? r->columns : r->rows;
    int columns = code == 'T' ? r->rows : r->columns;
    if (rows < 2) return NULL;
    if (code == 'C' || code == 'R') return frag_glsl_type(r->real, rows, 1);
    if (columns < 2 || (code == 'Q' && rows != columns)) return NULL;
    return frag_glsl_type(r->real, rows, columns);
}

static const glsl_type *read_type(reader *r, const glsl_type *argument) {
    static const char bases[] = "biufd";
    char code = *r->text++;
    if (code == 'v') return frag_glsl_type(GLSL_VOID, 0, 0);
    if (strchr("SZAGH", code)) return read_sampler(r, code, argument);
    if (strchr("txPNDJOLY", code))
        return r->sampler ? read_sampler_part(r->sampler, code, argument) : NULL;
    if (strchr("MQTCR", code)) return read_matrix_part(r, code, argument);

    glsl_base base = (glsl_base)(GLSL_BOOL + (strchr(bases, frag_lower(code)) - bases));
    if (base == GLSL_FLOAT) base = r->real;
    if (islower(code)) return frag_glsl_type(base, isdigit(*r->text) ? *r->text++ - '0' : 1, 1);
    if (!r->rows) r->rows = argument->rows;
    return r->rows ? frag_glsl_type(base, r->rows, 1) : NULL;
}

bool frag_glsl_read_signature(const char *text, glsl_expression *const *arguments, int count,
                              glsl_signature *signature) {
    *signature = (glsl_signature){0};
    reader r = {.text = strchr(text, ':') + 1, .real = GLSL_FLOAT};
    for (int i = 0; i < count; i++)
        if (arguments[i]->type->base == GLSL_DOUBLE) r.real = GLSL_DOUBLE;
    for (int i = 0; i < count; i++) {
        if (!*r.text || *r.text == ' ') return false;
        if (ispunct(*r.text)) signature->marks[i] = *r.text++;
        signature->parameters[i] = read_type(&r, arguments[i]->type);
        if (!signature->parameters[i]) return false;
    }
    if (!strchr(" ?", *r.text) || (*text == '+' && r.rows < 2)) return false;
    r.text = text + (*text == '+');
    signature->result = read_type(&r, frag_glsl_type(GLSL_VOID, 0, 0));
    return true;
}
