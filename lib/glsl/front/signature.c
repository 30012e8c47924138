#include "glsl/front/signature.h"

#include <ctype.h>
#include <string.h>

#define ENTRY(name, signatures) {#name, signatures},
static const struct { const char *name, *signatures; } builtins[] = {GLSL_BUILTINS(ENTRY)};

const char *frag_glsl_builtin_name(glsl_builtin builtin) { return builtins[builtin].name; }
const char *frag_glsl_signatures(glsl_builtin builtin) { return builtins[builtin].signatures; }

typedef struct reader {
    const char *text;
    int rows, columns; /* 0 until an argument has shown them */
    const glsl_type *sampler;
} reader;

static const glsl_type *read_sampler(reader *r, const glsl_type *argument) {
    char code = *r->text++;
    if (argument->base != GLSL_SAMPLER) return NULL;
    r->sampler = argument;
    return (argument->shadow ? "de-g" : "2c3a")[argument->shape] == code ? argument : NULL;
}

static const glsl_type *read_matrix_part(reader *r, char code, const glsl_type *argument) {
    if (!r->rows && code != 'R') r->rows = argument->rows;
    if (!r->columns && code != 'C') r->columns = code == 'R' ? argument->rows : argument->columns;
    int rows = code == 'R' || code == 'T' ? r->columns : r->rows;
    int columns = code == 'T' ? r->rows : r->columns;
    if (rows < 2) return NULL;
    if (code == 'C' || code == 'R') return frag_glsl_type(GLSL_FLOAT, rows, 1);
    if (columns < 2 || (code == 'Q' && rows != columns)) return NULL;
    return frag_glsl_type(GLSL_FLOAT, rows, columns);
}

static const glsl_type *read_type(reader *r, const glsl_type *argument) {
    static const char bases[] = "biuf";
    char code = *r->text++;
    if (code == 'S') return read_sampler(r, argument);
    if (code == 't') return r->sampler ? r->sampler->element : NULL;
    if (strchr("MQTCR", code)) return read_matrix_part(r, code, argument);

    glsl_base base = (glsl_base)(GLSL_BOOL + (strchr(bases, tolower(code)) - bases));
    if (islower(code)) return frag_glsl_type(base, isdigit(*r->text) ? *r->text++ - '0' : 1, 1);
    if (!r->rows) r->rows = argument->rows;
    return r->rows ? frag_glsl_type(base, r->rows, 1) : NULL;
}

bool frag_glsl_read_signature(const char *text, glsl_expression *const *arguments, int count,
                              glsl_signature *signature) {
    *signature = (glsl_signature){0};
    reader r = {.text = strchr(text, ':') + 1};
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
